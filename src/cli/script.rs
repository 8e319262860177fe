//! Reads a script piece by piece, running each statement as it arrives.

use std::fs::File;
use std::io::{self, ErrorKind, Read};

use encoding_rs::UTF_8;

use super::arguments::Input;
use super::runner::{Runner, Stop};
use crate::fault::Fault;
use crate::syntax::Splitter;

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
        let statement = error.kind() == ErrorKind::NotFound
            && (name.contains(' ') || crate::words::is_reserved(&name));
        let hint = statement.then(|| "to run a statement, put it in quotes after `-e`".into());
        runner.screen.notice("error", &Fault::unreadable(error).about(name).maybe_help(hint));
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
