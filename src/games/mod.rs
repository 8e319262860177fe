//! The three games, as plain state machines, and their solvers.

pub(crate) mod cannon;
pub(crate) mod dice;
pub(crate) mod draws;
mod log;
pub(crate) mod pig;
pub(crate) mod prime_game;

use crate::base::error::Error;

/// The error for a move in a game that has ended. `word` is the game's word after `play`.
fn over(game: &str, word: &str) -> Error {
    Error::new(format!("{game} is over")).help(format!("start another with `play {word}`"))
}
