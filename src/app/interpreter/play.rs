//! The state of a game statement while it runs, and what the games' statements have in common.

use super::context::Context;
use crate::app::event::{Event, TerminalNote};
use crate::app::session::{GameKind, Games};
use crate::base::error::{Error, Result};
use crate::lang::syntax::tree::Quantity;

/// A question that `fire` asks when it is typed with no angle and powder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question {
    Angle,
    Powder { angle: f64 },
}

impl Question {
    pub fn quantity(self) -> Quantity {
        if self == Self::Angle { Quantity::Angle } else { Quantity::Powder }
    }

    pub fn text(self) -> &'static str {
        if self == Self::Angle { "Angle in degrees?" } else { "Powder in kg?" }
    }
}

/// A running game statement. It changes a copy of the games, which is stored if it succeeds.
pub struct Play<'c, 'a> {
    pub context: Context<'c, 'a>,
    pub games: Games,
    /// The question that `fire` asks next, if any.
    pub question: Option<Question>,
}

/// One game's handlers for the commands that every game has.
pub struct CommonCommands {
    pub hint: fn(&mut Play) -> Result<()>,
    pub review: fn(&mut Play) -> Result<()>,
    pub stop: fn(&mut Play) -> Result<()>,
}

pub fn not_begun(message: &str, kind: GameKind) -> Error {
    Error::new(message).help(format!("start one with `play {}`", kind.word()))
}

impl Play<'_, '_> {
    /// Tells the player if a new game is about to replace an unfinished one of the same kind.
    pub fn announce_replacement(&self, kind: GameKind) -> Result<()> {
        let dropped = self.games.in_play(kind);
        dropped.map_or(Ok(()), |game| {
            self.context.world.emit(Event::TerminalNote(TerminalNote::Dropped(game)))
        })
    }
}
