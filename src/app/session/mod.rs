//! What lasts from one statement to the next: variables, definitions, games and the dice.

mod changed;
pub mod file;
mod games;
#[cfg(test)]
mod mutations;
mod names;
mod stored_definitions;
mod stored_games;
pub mod stored_value;

use std::fmt;
use std::sync::Arc;

pub use changed::Changed;
pub use games::{AnyGame, GameKind, Games, Record};
pub use names::{ANS, Captured, Found, Lookup, Names, Variable};

use crate::base::error::clip;
use crate::games::pig;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Session {
    pub names: Names,
    pub games: Games,
}

/// A Pig strategy as the user names it, for any goal.
#[derive(Clone, Debug, PartialEq)]
pub enum Strategy {
    Hold(u32),
    Optimal,
    Best,
    Pace,
    Rule(Arc<Rule>),
}

impl Strategy {
    pub fn built_in(name: &str) -> Option<Self> {
        [Self::Optimal, Self::Best, Self::Pace]
            .into_iter()
            .find(|known| known.to_string().eq_ignore_ascii_case(name))
    }

    /// The strategy as the solver knows it, with a rule worked out by `table`.
    pub fn for_solver<E>(
        &self,
        table: impl FnOnce(&Arc<Rule>) -> Result<pig::RuleTable, E>,
    ) -> Result<pig::Strategy, E> {
        Ok(match self {
            Self::Hold(limit) => pig::Strategy::Hold(*limit),
            Self::Optimal => pig::Strategy::Optimal,
            Self::Best => pig::Strategy::Best,
            Self::Pace => pig::Strategy::Pace,
            Self::Rule(rule) => pig::Strategy::Rule(table(rule)?),
        })
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Hold(limit) => write!(f, "hold {limit}"),
            Self::Optimal => f.write_str("optimal"),
            Self::Best => f.write_str("best"),
            Self::Pace => f.write_str("pace"),
            Self::Rule(rule) => {
                let words: Vec<_> = rule.condition.split_whitespace().collect();
                write!(f, "hold when {}", clip(&words.join(" ")))
            }
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct Rule {
    pub condition: String,
    pub captured: Captured,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PigGame {
    pub game: pig::Game,
    /// None against a second human.
    pub computer: Option<Player>,
}

/// A strategy, and what the user called it.
#[derive(Clone, Debug, PartialEq)]
pub struct Player {
    pub name: Arc<str>,
    pub strategy: Strategy,
}

impl Player {
    /// A strategy that no variable holds goes by its own text.
    pub fn unnamed(strategy: Strategy) -> Self {
        Self { name: strategy.to_string().into(), strategy }
    }
}
