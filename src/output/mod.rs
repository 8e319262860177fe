//! Turns events and errors into text or JSON Lines. It writes to streams, never to a terminal
//! itself.

mod cannon;
mod chart;
mod columns;
pub mod diagnostic;
mod explanation;
mod game;
pub mod help;
mod json;
mod json_report;
mod markdown;
pub mod page;
mod pig;
mod prime_game;
mod report;
mod row;
pub mod status;
mod terminal_note;
#[cfg(test)]
mod tests;
mod text;
pub mod theme;
mod working;

use std::io;

pub use json::JsonOutput;
pub use markdown::MarkdownOutput;
#[cfg(target_arch = "wasm32")]
pub use pig::name as seat_name;
pub use text::TextOutput;

use crate::app::event::Sink;
use crate::base::error::Error;
use crate::lang::syntax::{Comment, Source};

/// A sink that also shows each statement, its questions and its error.
pub trait Output: Sink {
    /// Notes that a statement from `file` is about to run.
    fn begin(&mut self, file: &str, source: &Source) -> io::Result<()>;

    /// Takes a comment that stands between statements.
    fn comment(&mut self, _comment: Comment) -> io::Result<()> {
        Ok(())
    }

    /// Shows a question from `fire`, which the next statement answers.
    fn ask(&mut self, question: &str) -> io::Result<()>;

    /// Shows the error of a statement that has failed.
    fn fail(&mut self, error: &Error, file: &str, source: &Source) -> io::Result<()>;

    /// Takes the terminal's new width.
    fn resize(&mut self, _width: usize) {}
}
