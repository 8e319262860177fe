//! What lasts from one statement to the next: variables, definitions, games and the dice.

pub mod file;
#[cfg(test)]
mod fuzz_tests;
mod games;
mod names;
mod stored_definitions;
mod stored_games;
mod stored_strategy;
pub mod stored_value;

pub use games::{AnyGame, GameKind, Games, Record};
pub use names::{Bindings, Names, Variable};

use crate::games::pig;
use crate::lang::names::Player;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Session {
    pub names: Names,
    pub games: Games,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PigGame {
    pub game: pig::Game,
    /// The computer's strategy, or None in a game of two humans.
    pub computer: Option<Player>,
}
