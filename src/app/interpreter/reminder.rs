//! Answers a player who is unsure what to type, and presses Enter or says yes or no.

use std::io;

use super::Interpreter;
use crate::app::event::{Event, Listing, Sink, TerminalNote};
use crate::app::session::AnyGame;
use crate::lang::words;

impl Interpreter {
    /// Lists the moves of the game in play on a terminal, if the line is empty, or is a yes or a no
    /// in Pig. Returns whether it did, in which case the line must not be run.
    pub fn remind(&self, line: &str, sink: &mut dyn Sink) -> io::Result<bool> {
        let (line, games) = (line.trim(), &self.session.games);
        let Some(game) = games.shown().and_then(|kind| games.in_play(kind)) else {
            return Ok(false);
        };
        let is_yes_or_no = matches!(game, AnyGame::Pig(_))
            && words::is_among(line, &["y", "n", "yes", "no"])
            && self.session.names.variable(line).is_none();
        let is_terminal = matches!(sink.listing(), Listing::AtMost(_));
        if !(is_terminal && self.question.is_none() && (line.is_empty() || is_yes_or_no)) {
            return Ok(false);
        }
        sink.emit(Event::TerminalNote(TerminalNote::Moves(game)))?;
        sink.flush().map(|()| true)
    }
}
