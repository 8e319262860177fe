//! Pig: roll to build a turn total, hold to bank it, and lose it on a 1.
//!
//! A [`Strategy`] is what a user names. The [`Solver`] turns it into a [`Policy`], which has a
//! choice ready for every position and is what a [`Game`] and [`simulate`] play by.

mod game;
mod rules;
mod simulation;
mod solution;
mod solver;
mod strategy;
#[cfg(test)]
mod tests;

pub(crate) use game::{Decision, Event, Game, Opponent, Outcome, Seat, State};
pub(crate) use rules::{Choice, Goal, Position, STANDARD_HOLD, Start};
pub use rules::{computer_turn, human_turn};
pub(crate) use simulation::{Simulation, simulate};
pub(crate) use solution::Chances;
pub(crate) use solver::{League, Mistake, Odds, OpeningTurn, Solver, Standing};
pub(crate) use solver::{best_unopposed, check_league_size};
pub(crate) use strategy::{Policy, RuleTable, Strategy};
