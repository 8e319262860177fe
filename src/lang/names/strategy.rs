//! The Pig strategies that a name can hold.

use std::fmt;
use std::sync::Arc;

use super::Captured;
use crate::base::error::clip;
use crate::games::pig;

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

    /// Converts the strategy for the solver. `table` works out the choices of a rule.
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

/// A `hold when` rule is kept as its text, with the values that it used when it was written.
#[derive(Debug, PartialEq)]
pub struct Rule {
    pub condition: String,
    pub captured: Captured,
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
