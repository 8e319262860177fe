//! Reads a script piece by piece, running each statement as it arrives.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use encoding_rs::UTF_8;

use super::arguments::Input;
use super::runner::{Runner, Stop};
use crate::base::control::Control;
use crate::base::error::{Error, clip};
use crate::lang::syntax::tree::Statement;
use crate::lang::syntax::{self, Splitter};
use crate::lang::words;

/// Refuses the command line before anything runs, if one of its files cannot be read.
pub fn check(inputs: &[Input]) -> Result<(), Error> {
    let mut follows_a_script = false;
    for input in inputs {
        let Input::File(path) = input else { continue };
        if let Err(error) = probe(path) {
            let name = path.to_string_lossy();
            let hint =
                advice(&name, follows_a_script).filter(|_| error.kind() == ErrorKind::NotFound);
            return Err(Error::unreadable(error).about(name).maybe_help(hint));
        }
        follows_a_script = true;
    }
    Ok(())
}

/// A pipe is not opened, since that would wait for its writer, and closing it would lose its text.
fn probe(path: &Path) -> io::Result<()> {
    match fs::metadata(path)? {
        metadata if metadata.is_dir() => Err(ErrorKind::IsADirectory.into()),
        metadata if metadata.is_file() => File::open(path).map(drop),
        _ => Ok(()),
    }
}

/// What an argument that names no file may have been meant as.
fn advice(argument: &str, follows_a_script: bool) -> Option<String> {
    let parsed = syntax::statement(argument, &Control::default());
    let is_number = argument.starts_with(|c: char| c.is_ascii_digit()) && parsed.is_ok();
    let assignment = match parsed {
        _ if argument.contains('\'') => None,
        Ok(Statement::Assign(..)) => Some(argument.into()),
        _ => (is_number && follows_a_script).then(|| format!("n = {argument}")),
    };
    let is_statement = is_number
        || argument.contains(' ')
        || words::find(argument).is_some()
        || words::is_reserved(argument);
    match assignment {
        Some(assignment) => Some(format!(
            "a script takes no arguments: set a variable before it, with `-e '{}'`",
            clip(&assignment)
        )),
        None => is_statement.then(|| "to run a statement, put it in quotes after `-e`".into()),
    }
}

pub fn run(runner: &mut Runner, input: &Input) -> Result<(), Stop> {
    let (name, outcome) = match input {
        Input::Text(text) => ("-e".into(), read(runner, "-e", text.as_encoded_bytes())),
        Input::Stdin => ("<stdin>".into(), read(runner, "<stdin>", io::stdin())),
        Input::File(path) => {
            let name = path.to_string_lossy();
            let opened = runner.screen.signals.waiting(|| File::open(path));
            (name.clone(), opened.and_then(|file| read(runner, &name, file)))
        }
    };
    outcome.unwrap_or_else(|error| {
        runner.screen.notice("error", &Error::unreadable(error).about(name));
        Err(Stop::Unreadable)
    })
}

fn read(runner: &mut Runner, name: &str, mut source: impl Read) -> io::Result<Result<(), Stop>> {
    const PIECE: usize = 1 << 16;
    // It follows a byte-order mark to UTF-16, and holds no short line back.
    let mut decoder = UTF_8.new_decoder();
    let (mut bytes, mut splitter) = (vec![0; PIECE], Splitter::default());
    loop {
        let control = &runner.interpreter.control;
        let Some(length) = runner
            .screen
            .signals
            .waiting(|| (!control.is_cancelled()).then(|| source.read(&mut bytes)))
        else {
            return Ok(Err(Stop::Interrupted));
        };
        let (length, mut text) = (length?, String::new());
        text.reserve(decoder.max_utf8_buffer_length(length).unwrap_or_default());
        let _ = decoder.decode_to_string(&bytes[..length], &mut text, length == 0);
        splitter.feed(&text);
        if length == 0 {
            splitter.end();
        }
        let outcome = runner.run(name, &mut splitter);
        if length == 0 || outcome.is_err() {
            return Ok(outcome);
        }
    }
}
