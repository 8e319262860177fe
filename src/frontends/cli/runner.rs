//! The one path that every statement takes, from the prompt, a pipe, a file or `-e`.

use std::io::ErrorKind;
use std::path::Path;

use super::autosave::{Autosave, Closed};
use super::backups;
use super::disk::Disk;
use super::screen::Screen;
use crate::app::interpreter::{Effect, Interpreter};
use crate::base::error::{Cause, Error, Result};
use crate::lang::syntax::{Piece, Source, Splitter};
use crate::output::Output;
use crate::output::diagnostic::escape;

/// Why no more statements are run.
pub enum Stop {
    /// `quit` ends the script that it is in, or the prompt.
    Quit,
    /// The reader of the output has closed the pipe.
    PipeClosed,
    FailedFast,
    Interrupted,
    Unreadable(Error),
    Unwritable(Error),
}

impl Stop {
    /// A reader that closes the pipe has all it wants; any other loss of the output is an error.
    pub fn lost_output(error: impl Into<Error>) -> Self {
        match error.into() {
            error if error.cause() == Cause::Output(ErrorKind::BrokenPipe) => Self::PipeClosed,
            error => Self::Unwritable(error),
        }
    }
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
        while let Some(piece) = splitter.next_piece() {
            match piece {
                Piece::Comment(comment) => {
                    self.output.comment(comment).map_err(Stop::lost_output)?
                }
                Piece::Statement(source) => {
                    if !self.statement(file, &source)? {
                        splitter.skip_line();
                    }
                }
            }
        }
        self.save();
        self.output.flush().map_err(Stop::lost_output)
    }

    /// Runs one statement, and says whether it succeeded.
    fn statement(&mut self, file: &str, source: &Source) -> Result<bool, Stop> {
        self.output
            .begin(file, source)
            .and_then(|()| self.output.flush())
            .map_err(Stop::lost_output)?;
        let result =
            self.screen.working(|| self.interpreter.run(source, &mut *self.output, &mut self.disk));
        let outcome = match result {
            Ok(Effect::None) => Ok(true),
            Ok(Effect::Quit) => Err(Stop::Quit),
            Ok(Effect::Changed) => {
                let is_saved = self.record();
                if let Some(backup) = self.disk.new_backup.take() {
                    self.announce(&backup, is_saved);
                }
                if self.fail_fast && !is_saved { Err(Stop::FailedFast) } else { Ok(true) }
            }
            Err(error) if matches!(error.cause(), Cause::Output(_)) => {
                return Err(Stop::lost_output(error));
            }
            Err(error) => {
                self.failed = true;
                self.output.fail(&error, file, source).map_err(Stop::lost_output)?;
                match error.cause() {
                    Cause::Cancelled => Err(Stop::Interrupted),
                    _ if self.fail_fast => Err(Stop::FailedFast),
                    _ => Ok(false),
                }
            }
        };
        if let (Ok(_), Some(question)) = (&outcome, self.interpreter.question) {
            self.output.ask(question.text()).map_err(Stop::lost_output)?;
        }
        self.output.flush().map_err(Stop::lost_output).and(outcome)
    }

    /// Tells a terminal how to get back the session that `reset` or `load` has replaced.
    fn announce(&self, backup: &Path, is_saved: bool) {
        let here = std::env::current_dir().unwrap_or_default();
        let name = backup.strip_prefix(here).unwrap_or(backup).to_string_lossy();
        self.screen.greet(&format!("To get the old session back: load \"{}\"\n", escape(&name)));
        // Until the new session is saved, its only copy may be the old backup that it came from.
        if let Some(autosave) = self.disk.autosave.as_ref().filter(|_| is_saved) {
            backups::prune(&autosave.path);
        }
    }

    /// Saves the change that has just been made, and says whether that went well.
    pub fn record(&mut self) -> bool {
        let Some(autosave) = &self.disk.autosave else { return true };
        let saved = self.screen.working(|| autosave.record(&mut self.interpreter.session));
        self.report(saved)
    }

    /// Brings the session's file up to date, if it has one.
    pub fn save(&mut self) {
        self.report(self.disk.autosave.as_ref().map_or(Ok(()), Autosave::catch_up));
    }

    pub fn close(&mut self) {
        self.save();
        match self.screen.working(|| self.disk.autosave.as_ref().map(Autosave::close)) {
            None | Some(Closed::Saved) => {}
            Some(Closed::Untidy(error)) => {
                let hint = "nothing is lost, but the file ends with a journal of changes";
                self.screen.notice("warning", &error.help(hint))
            }
            // The failure was reported when it first happened.
            Some(Closed::Unsaved) => self.failed = true,
        }
    }

    fn report(&mut self, saved: Result<()>) -> bool {
        if let Err(error) = &saved {
            self.screen.notice("error", error);
            self.failed = true;
        }
        saved.is_ok()
    }
}
