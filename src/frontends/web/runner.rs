//! Runs the page's statements, and has each change kept.

use serde_json::json;

use super::files::Files;
use super::journal::Journal;
use super::transcript::Transcript;
use super::view;
use crate::app::interpreter::{Effect, Interpreter};
use crate::app::session::Session;
use crate::app::session::file::{self, Layout};
use crate::base::browser::send;
use crate::base::control::Control;
use crate::lang::syntax::Splitter;

#[derive(Default)]
pub struct Runner {
    interpreter: Interpreter,
    journal: Journal,
}

impl Runner {
    pub fn restore(&mut self, text: &str) {
        *self = Self::default();
        let session = &mut self.interpreter.session;
        let read = match text {
            "" => Ok((Session::default(), None)),
            _ => file::read(text, &Control::default()).map(|(read, layout)| (read, Some(layout))),
        };
        let journal_bytes = match read {
            Err(error) => return abandon(&format!("the stored session {}", error.message())),
            Ok((read, layout)) => {
                *session = read;
                match layout {
                    Some(Layout::Document) => Some(0),
                    Some(Layout::Journal(bytes)) => Some(bytes as usize),
                    None | Some(Layout::OlderFormat | Layout::Torn) => None,
                }
            }
        };
        match journal_bytes {
            Some(bytes) => self.journal = Journal::resume(session, text.len() - bytes, bytes),
            // No entry may follow such a file, so it is written afresh.
            None => {
                if let Err(error) = self.journal.record(session) {
                    return abandon(&error.to_string());
                }
            }
        }
        self.finish();
    }

    pub fn run(&mut self, text: &str, width: Option<usize>, files: Vec<String>) {
        let (mut transcript, mut files) = (Transcript::new(width), Files::new(files));
        let mut splitter = Splitter::whole(text);
        if width.is_none() {
            // A script's first statement is no answer to what `fire` asked at the prompt.
            self.interpreter.question = None;
        }
        while let Some(source) = splitter.next() {
            transcript.begin(&source);
            match self.interpreter.run(&source, &mut transcript, &mut files) {
                Ok(Effect::None) => {}
                Ok(Effect::Quit) => break,
                Ok(Effect::Changed) => {
                    if let Err(error) = self.journal.record(&mut self.interpreter.session) {
                        return abandon(&error.to_string());
                    }
                }
                Err(error) => {
                    transcript.fail(error, &source);
                    splitter.skip_line();
                }
            }
            transcript.end(self.interpreter.question);
        }
        self.finish();
    }

    fn finish(&self) {
        send(json!({ "kind": "done", "view": view::of(&self.interpreter) }), []);
    }
}

/// This session is not the one that the page holds, so the page must end the worker.
fn abandon(reason: &str) {
    send(json!({ "kind": "abandoned", "reason": reason }), []);
}
