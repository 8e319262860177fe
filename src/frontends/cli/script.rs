//! Reads a script piece by piece, running each statement as it arrives.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use encoding_rs::UTF_8;

use super::arguments::Input;
use super::runner::{Runner, Stop};
use super::stdin::WholeLines;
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

/// Checks that a file can be read. A pipe is not opened: that would wait for its writer, and closing
/// it would lose its text.
fn probe(path: &Path) -> io::Result<()> {
    match fs::metadata(path)? {
        metadata if metadata.is_dir() => Err(ErrorKind::IsADirectory.into()),
        metadata if metadata.is_file() => File::open(path).map(drop),
        _ => Ok(()),
    }
}

/// Gives a hint for an argument that names no file, but looks like a statement or a parameter.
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

/// Runs the scripts in order. A `quit` ends only the script that it is in.
pub fn run_all(runner: &mut Runner, inputs: &[Input]) -> Result<(), Stop> {
    // Stdin may be named twice, and what follows a `quit` in it must not run the second time.
    let mut stdin_has_quit = false;
    for input in inputs {
        let outcome = match input {
            Input::Text(text) => read(runner, "-e", Ok(text.as_encoded_bytes())),
            Input::Stdin if stdin_has_quit => continue,
            Input::Stdin => read(runner, "<stdin>", Ok(WholeLines)),
            Input::File(path) => {
                let opened = runner.screen.waiting.on(|| File::open(path));
                read(runner, &path.to_string_lossy(), opened)
            }
        };
        match outcome {
            Err(Stop::Quit) => stdin_has_quit |= matches!(input, Input::Stdin),
            outcome => outcome?,
        }
    }
    Ok(())
}

fn read(runner: &mut Runner, name: &str, opened: io::Result<impl Read>) -> Result<(), Stop> {
    const PIECE: usize = 1 << 16;
    let unreadable = |error| Stop::Unreadable(Error::unreadable(error).about(name));
    // The decoder switches to UTF-16 at a byte-order mark, and holds no complete line back.
    let (mut source, mut decoder) = (opened.map_err(unreadable)?, UTF_8.new_decoder());
    let (mut bytes, mut splitter) = (vec![0; PIECE], Splitter::default());
    loop {
        let length =
            runner.screen.waiting.on(|| match runner.interpreter.control.is_cancelled() {
                true => Err(Stop::Interrupted),
                false => source.read(&mut bytes).map_err(unreadable),
            })?;
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(length).unwrap_or(0));
        let _ = decoder.decode_to_string(&bytes[..length], &mut text, length == 0);
        splitter.feed(&text);
        if length == 0 {
            splitter.end();
            return runner.run(name, &mut splitter);
        }
        runner.run(name, &mut splitter)?;
    }
}
