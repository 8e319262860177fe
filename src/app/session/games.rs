//! The last game of each kind, and what all kinds have in common.

use super::PigGame;
use crate::games::dice::Dice;
use crate::games::{cannon, prime_game};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameKind {
    Pig,
    Cannon,
    Primes,
}

impl GameKind {
    pub const ALL: [Self; 3] = [Self::Pig, Self::Cannon, Self::Primes];

    /// The word after `play`, which also names the game in JSON and in a session's file.
    pub fn word(self) -> &'static str {
        match self {
            Self::Pig => "pig",
            Self::Cannon => "cannon",
            Self::Primes => "primes",
        }
    }
}

/// A game of any kind.
#[derive(Clone, Copy)]
pub enum AnyGame<'a> {
    Pig(&'a PigGame),
    Cannon(&'a cannon::Game),
    Primes(&'a prime_game::Game),
}

impl AnyGame<'_> {
    fn is_over(self) -> bool {
        match self {
            Self::Pig(pig) => pig.game.state().outcome.is_some(),
            Self::Cannon(game) => game.is_over(),
            Self::Primes(game) => game.winner().is_some(),
        }
    }
}

/// The games and the dice. They are cheap to clone, so a statement works on a copy, which is kept
/// only if the statement succeeds.
#[derive(Clone, Debug, PartialEq)]
pub struct Games {
    pub dice: Dice,
    pub pig: Option<PigGame>,
    pub cannon: Option<cannon::Game>,
    pub primes: Option<prime_game::Game>,
    pub played_last: Option<GameKind>,
    pub record: Record,
}

impl Default for Games {
    fn default() -> Self {
        let (pig, cannon, primes, played_last, record) = Default::default();
        Self { dice: Dice::from_entropy(), pig, cannon, primes, played_last, record }
    }
}

impl Games {
    /// The last game of a kind, over or not.
    pub fn last(&self, kind: GameKind) -> Option<AnyGame<'_>> {
        match kind {
            GameKind::Pig => self.pig.as_ref().map(AnyGame::Pig),
            GameKind::Cannon => self.cannon.as_ref().map(AnyGame::Cannon),
            GameKind::Primes => self.primes.as_ref().map(AnyGame::Primes),
        }
    }

    pub fn in_play(&self, kind: GameKind) -> Option<AnyGame<'_>> {
        self.last(kind).filter(|game| !game.is_over())
    }

    /// The game that the prompt shows: the one played last, or if that is over, another in play.
    pub fn shown(&self) -> Option<GameKind> {
        self.played_last.into_iter().chain(GameKind::ALL).find(|&kind| self.in_play(kind).is_some())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// The wins and the losses in each kind of game. Pig counts only games against the computer.
    results: [[u64; 2]; GameKind::ALL.len()],
    /// The fewest shots in which a cannon game has been won without `hint` or `aim`.
    pub fewest_shots: Option<u64>,
}

impl Record {
    /// `results` are in the order of [`GameKind::ALL`].
    pub fn new(results: [[u64; 2]; GameKind::ALL.len()], fewest_shots: Option<u64>) -> Self {
        Self { results, fewest_shots }
    }

    /// The wins and the losses in one kind of game.
    pub fn of(&self, kind: GameKind) -> [u64; 2] {
        self.results[kind as usize]
    }

    pub fn add(&mut self, kind: GameKind, is_win: bool) {
        let count = &mut self.results[kind as usize][usize::from(!is_win)];
        *count = count.saturating_add(1);
    }
}
