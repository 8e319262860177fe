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
mod pig;
mod prime_game;
mod row;
pub mod status;
mod terminal_note;
#[cfg(test)]
mod tests;
mod text;
pub mod theme;

use std::io;

pub use json::JsonOutput;
#[cfg(target_arch = "wasm32")]
pub use pig::name as seat_name;
pub use text::TextOutput;
use theme::{Page, Theme};

use crate::app::event::{Report, Sink};
use crate::base::error::{Error, counted};
use crate::lang::syntax::Source;

/// A sink that also shows what surrounds a statement's events.
pub trait Output: Sink {
    /// A statement from `file` is about to run.
    fn begin(&mut self, file: &str, source: &Source) -> io::Result<()>;

    /// `fire` asks for the next line.
    fn ask(&mut self, question: &str) -> io::Result<()>;

    /// The statement has failed.
    fn fail(&mut self, error: &Error, file: &str, source: &Source) -> io::Result<()>;

    /// The terminal is now this wide.
    fn resize(&mut self, _width: usize) {}
}

fn tell(report: Report, theme: Theme) -> Page {
    let mut page = Page::new(theme);
    match report {
        Report::Pig(report) => pig::tell(&mut page, report),
        Report::Cannon(report) => cannon::tell(&mut page, report),
        Report::Primes(report) => prime_game::tell(&mut page, report),
        Report::Chart(drawn, into) => chart::tell(&mut page, drawn, into),
        Report::Round { number, n, primes } => prime_game::round(&mut page, number, n, primes),
        Report::Winner { tally, explained } => prime_game::winner(&mut page, tally, explained),
        Report::Status(session, values) => status::status(&mut page, session, values),
        Report::Help(topic) => help::tell(&mut page, topic),
        Report::Definition(definition) => help::definition(&mut page, definition),
        Report::Plan(loops) => explanation::tell(&mut page, loops),
    }
    page
}

fn percent(chance: f64, decimals: usize) -> String {
    format!("{:.decimals$}%", 100.0 * chance.clamp(0.0, 1.0))
}
