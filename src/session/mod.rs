//! What lasts from one statement to the next: variables, definitions, games and the dice.

mod changed;
pub mod file;
#[cfg(test)]
mod mutations;
mod names;
mod stored_definitions;
mod stored_games;
pub mod stored_value;

use std::fmt;
use std::sync::Arc;

pub use changed::Changed;
pub use names::{ANS, Captured, Found, Lookup, Names, Variable};

use crate::fault::clip;
use crate::games::dice::Dice;
use crate::games::{cannon, pig};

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

    /// The game that the prompt shows: the one played last, or if that is over, another in play.
    pub fn shown(&self) -> Option<GameKind> {
        let is_in_play = |kind: &GameKind| match kind {
            GameKind::Pig => self.pig_in_play().is_some(),
            GameKind::Cannon => self.cannon_in_play().is_some(),
        };
        self.played_last.into_iter().chain([GameKind::Pig, GameKind::Cannon]).find(is_in_play)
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
