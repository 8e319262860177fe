//! The one path that every statement takes, from the prompt, a pipe, a file or `-e`.

use std::io::{self, ErrorKind};

use super::autosave::Disk;
use super::screen::Screen;
use crate::fault::{Cause, Fault};
use crate::interpreter::{Effect, Interpreter};
use crate::render::Output;
use crate::syntax::{Source, Splitter};

/// Why no more statements are run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// `quit`, or the reader has closed the pipe.
    Finished,
    FailedFast,
    Interrupted,
    Unreadable,
    Unwritable,
}

pub struct Runner {
    pub interpreter: Interpreter,
    pub output: Box<dyn Output>,
    pub disk: Disk,
    pub screen: Screen,
    pub fail_fast: bool,
    pub failed: bool,
}

impl Runner {
    /// Runs every statement that has arrived, and saves the session.
    pub fn run(&mut self, file: &str, splitter: &mut Splitter) -> Result<(), Stop> {
        while let Some(source) = splitter.next() {
            let outcome = self
                .statement(file, &source)
                .unwrap_or_else(|error| Err(self.lose_output(error.into())));
            if !outcome? {
                splitter.skip_line();
            }
        }
        self.save();
        Ok(())
    }

    /// Says whether the statement succeeded.
    fn statement(&mut self, file: &str, source: &Source) -> io::Result<Result<bool, Stop>> {
        self.output.begin(file, source)?;
        self.output.flush()?;
        let result =
            self.screen.working(|| self.interpreter.run(source, &mut *self.output, &mut self.disk));
        let outcome = match result {
            Ok(Effect::None) => Ok(true),
            Ok(Effect::Quit) => Err(Stop::Finished),
            Ok(Effect::Changed) => {
                self.disk.note_change();
                if self.disk.has_time_to_save() {
                    self.save();
                }
                if self.fail_fast && self.disk.has_failed() {
                    Err(Stop::FailedFast)
                } else {
                    Ok(true)
                }
            }
            Err(fault) if matches!(fault.cause(), Cause::Output(_)) => {
                return Ok(Err(self.lose_output(fault)));
            }
            Err(fault) => {
                self.failed = true;
                self.output.fail(&fault, file, source)?;
                match fault.cause() {
                    Cause::Cancelled => Err(Stop::Interrupted),
                    _ if self.fail_fast => Err(Stop::FailedFast),
                    _ => Ok(false),
                }
            }
        };
        if let (Ok(_), Some(question)) = (outcome, self.interpreter.question) {
            self.output.ask(question.text())?;
        }
        self.output.flush()?;
        Ok(outcome)
    }

    /// A reader that closes the pipe has all it wants; any other loss of the output is an error.
    fn lose_output(&self, fault: Fault) -> Stop {
        if fault.cause() == Cause::Output(ErrorKind::BrokenPipe) {
            return Stop::Finished;
        }
        self.screen.notice("error", &fault);
        Stop::Unwritable
    }

    /// Brings the session's file up to date, if it has one.
    pub fn save(&mut self) {
        if let Err(fault) = self.disk.catch_up(&self.interpreter.session) {
            self.screen.notice("error", &fault);
            self.failed = true;
        }
    }
}
