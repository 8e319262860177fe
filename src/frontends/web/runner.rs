//! Runs the page's statements, and records each change in the journal.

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
use crate::games::dice::Dice;
use crate::lang::syntax::{Source, Splitter};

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
            // No entry may follow an empty, older or torn file, so the document is written afresh.
            None => {
                if let Err(error) = self.journal.compact(session) {
                    return abandon(&error.to_string());
                }
            }
        }
        self.finish();
    }

    /// A `seed` takes effect at the first statement that uses the dice, and again after a `reset`.
    /// So a script that never uses them leaves the session's own dice alone.
    pub fn run(&mut self, text: &str, width: Option<usize>, seed: Option<u64>, files: Vec<String>) {
        let (mut transcript, mut files) = (Transcript::new(width), Files::new(files));
        let (mut splitter, mut unused_seed) = (Splitter::whole(text), seed);
        let Self { interpreter, journal } = self;
        if width.is_none() {
            // A script's first statement must not answer a question that `fire` asked at the prompt.
            interpreter.question = None;
        }
        if text.trim().is_empty()
            && interpreter.remind(text, &mut transcript).is_ok_and(|told| told)
        {
            transcript.end(None);
        }
        while let Some(source) = splitter.next() {
            transcript.begin(&source);
            if interpreter.remind(source.text, &mut transcript).is_ok_and(|told| told) {
                transcript.end(None);
                continue;
            }
            let before = view::contents(&interpreter.session);
            let ran = with_seed(interpreter, &mut unused_seed, &source, |interpreter| {
                interpreter.run(&source, &mut transcript, &mut files)
            });
            match ran {
                Ok(Effect::None) => {}
                Ok(Effect::Quit) => break,
                Ok(Effect::Changed) => match journal.record(&mut interpreter.session, &before) {
                    Ok(true) if view::contents(&interpreter.session).is_empty() => {
                        unused_seed = seed
                    }
                    Ok(_) => {}
                    Err(error) => return abandon(&error.to_string()),
                },
                Err(error) => {
                    transcript.fail(error, &source);
                    splitter.skip_line();
                }
            }
            transcript.end(interpreter.question);
        }
        self.finish();
    }

    pub fn finish(&self) {
        send(json!({ "kind": "done", "view": view::of(&self.interpreter) }), []);
    }
}

/// Runs a statement on freshly seeded dice. If it uses or sets them, that clears `seed`. If not,
/// the session gets its own dice back.
fn with_seed<T>(
    interpreter: &mut Interpreter,
    seed: &mut Option<u64>,
    source: &Source,
    run: impl FnOnce(&mut Interpreter) -> T,
) -> T {
    let Some(seeded) = seed.map(Dice::seeded) else { return run(interpreter) };
    let own = std::mem::replace(&mut interpreter.session.games.dice, seeded.clone());
    let ran = run(interpreter);
    // A `seed` statement with the same number leaves the dice equal, and yet has set them.
    let sets_seed = source.text.split(' ').next().is_some_and(|it| it.eq_ignore_ascii_case("seed"));
    if interpreter.session.games.dice == seeded && !sets_seed {
        interpreter.session.games.dice = own;
    } else {
        *seed = None;
    }
    ran
}

/// Tells the page to end this worker, whose session differs from the one that the page holds.
fn abandon(reason: &str) {
    send(json!({ "kind": "abandoned", "reason": reason }), []);
}
