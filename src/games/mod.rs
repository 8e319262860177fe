//! The three games, as plain state machines, and their solvers.

pub(crate) mod cannon;
pub(crate) mod dice;
mod log;
pub(crate) mod pig;
pub(crate) mod prime_game;
