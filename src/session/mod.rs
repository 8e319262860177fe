//! What lasts from one statement to the next: variables, games and the dice.

pub mod file;
#[cfg(test)]
mod mutations;
mod stored_games;
pub mod stored_value;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::fault::{Result, clip};
use crate::games::dice::Dice;
use crate::games::{cannon, pig};
use crate::value::{MAX_BYTES, Value, too_many_bytes};

/// The variable that holds the last number shown.
pub const ANS: &str = "ans";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Session {
    pub variables: Variables,
    pub games: Games,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variables {
    by_name: BTreeMap<String, Variable>,
    bytes: usize,
}

impl Variables {
    pub fn get(&self, name: &str) -> Option<&Variable> {
        self.by_name.get(name)
    }

    /// In the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Variable)> {
        self.by_name.iter().map(|(name, variable)| (name.as_str(), variable))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(name, _)| name)
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Changes nothing if the variables would pass the limit on memory.
    pub fn set(&mut self, name: &str, variable: Variable) -> Result<()> {
        let size = |variable: &Variable| name.len() + variable.bytes();
        let bytes = self.bytes + size(&variable) - self.get(name).map_or(0, size);
        if bytes > MAX_BYTES {
            return Err(too_many_bytes());
        }
        self.by_name.insert(name.to_owned(), variable);
        self.bytes = bytes;
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Variable {
    Value(Value),
    Strategy(Strategy),
}

impl Variable {
    fn bytes(&self) -> usize {
        match self {
            Self::Value(value) => value.bytes(),
            Self::Strategy(Strategy::Rule(rule)) => {
                rule.condition.len() + rule.captured.values().map(Value::bytes).sum::<usize>()
            }
            Self::Strategy(_) => size_of::<Self>(),
        }
    }

    pub fn brief(&self) -> String {
        match self {
            Self::Value(value) => value.brief(),
            Self::Strategy(strategy) => strategy.to_string(),
        }
    }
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
    /// The variables that it uses, as they were when it was written.
    pub captured: BTreeMap<String, Value>,
}

/// Cheap to clone, so a statement works on a copy that is kept only if it succeeds.
#[derive(Clone, Debug, PartialEq)]
pub struct Games {
    pub dice: Dice,
    pub pig: Option<PigGame>,
    pub cannon: Option<cannon::Game>,
    pub played_last: Option<GameKind>,
    pub record: Record,
}

impl Default for Games {
    fn default() -> Self {
        Self {
            dice: Dice::from_entropy(),
            pig: None,
            cannon: None,
            played_last: None,
            record: Record::default(),
        }
    }
}

impl Games {
    pub fn pig_in_play(&self) -> Option<&PigGame> {
        self.pig.as_ref().filter(|pig| pig.game.state().outcome.is_none())
    }

    pub fn cannon_in_play(&self) -> Option<&cannon::Game> {
        self.cannon.as_ref().filter(|game| !game.is_over())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameKind {
    Pig,
    Cannon,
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// Pig counts only games against the computer.
    pub pig_wins: u64,
    pub pig_losses: u64,
    pub cannon_wins: u64,
    pub cannon_losses: u64,
    pub fewest_shots: Option<u64>,
}
