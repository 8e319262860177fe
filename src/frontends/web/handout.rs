//! Sends the page a script's handout: each of its pictures, and then its Markdown.

use std::io::{Cursor, Read};
use std::time::Duration;

use serde_json::json;

use super::files::Files;
use crate::app::interpreter::{Environment, Interpreter};
use crate::base::browser::send;
use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::frontends::handout;
use crate::games::dice::Dice;

/// This limit on the Markdown is what ends an endless sequence.
const MAX_BYTES: usize = 10_000_000;

pub fn send_handout(text: &str, name: &str, seed: u64, files: Vec<String>) {
    let (mut interpreter, mut files) = (Interpreter::default(), Enclosing(Files::new(files)));
    interpreter.session.games.dice = Dice::seeded(seed);
    let (mut markdown, mut failures) =
        (Cursor::new(vec![0; MAX_BYTES].into_boxed_slice()), Vec::new());
    let written =
        handout::write(&mut interpreter, [text, name], &mut markdown, &mut files, |_, source| {
            failures.push(source.line)
        });
    match written {
        Ok(()) => send(
            json!({ "kind": "handout", "name": name, "failures": failures }),
            &markdown.get_ref()[..markdown.position() as usize],
        ),
        Err(_) => send(
            json!({ "kind": "no-handout", "reason": "a handout may hold at most 10 MB of text in the page" }),
            [],
        ),
    }
}

/// The page's files, except that a picture goes into the handout's archive.
struct Enclosing(Files);

impl Environment for Enclosing {
    fn save(&mut self, name: &str, text: &str, control: &Control) -> Result<()> {
        self.0.save(name, text, control)
    }

    fn load(&mut self, name: &str, control: &Control) -> Result<String> {
        self.0.load(name, control)
    }

    fn save_picture(&mut self, name: &str, svg: &str) -> Result<()> {
        if name.contains(['\\', ':']) || name.split('/').any(|part| matches!(part, "" | "..")) {
            let error = Error::new("would lie outside the handout's folder");
            return Err(error.help("give the picture a plain name").about(name));
        }
        send(json!({ "kind": "enclosure", "name": name.trim_start_matches("./") }), svg);
        Ok(())
    }

    fn open(&mut self, name: &str, control: &Control) -> Result<Box<dyn Read>> {
        self.0.open(name, control)
    }

    fn clock(&self) -> Duration {
        self.0.clock()
    }
}
