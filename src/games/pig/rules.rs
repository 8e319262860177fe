//! The rules of a turn, and the types that the rest of Pig shares.

use crate::base::error::{Error, Result};

/// The turn total at which the computer holds unless told otherwise.
pub(crate) const STANDARD_HOLD: u32 = 20;

const MAX_GOAL: u32 = 250;

/// The score that wins: 1 to 250.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Goal(u32);

impl Goal {
    pub(crate) const STANDARD: Self = Self(100);

    pub(crate) fn new(goal: u32) -> Result<Self> {
        let goal = (1..=MAX_GOAL).contains(&goal).then_some(Self(goal));
        goal.ok_or_else(|| Error::new(format!("the goal must be 1 to {MAX_GOAL}")))
    }

    pub(crate) fn get(self) -> u32 {
        self.0
    }

    /// Every pair of scores in an unfinished game, in the order of [`Goal::index`].
    pub(super) fn score_pairs(self) -> impl DoubleEndedIterator<Item = (u32, u32)> {
        (0..self.0).flat_map(move |me| (0..self.0).map(move |opp| (me, opp)))
    }

    pub(super) fn pair_count(self) -> usize {
        (self.0 * self.0) as usize
    }

    /// The index of a pair of scores in a table that has an entry for every pair.
    pub(super) fn index(self, me: u32, opp: u32) -> usize {
        (me * self.0 + opp) as usize
    }
}

/// The goal of a game, and the two scores that it starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Start {
    pub(super) goal: Goal,
    pub(super) scores: [u32; 2],
}

impl Start {
    pub(crate) fn new(goal: Goal, scores: [u32; 2]) -> Result<Self> {
        if scores.iter().any(|&score| score >= goal.0) {
            let most = goal.0 - 1;
            return Err(Error::new(format!(
                "a starting score must be 0 to {most}, below the goal"
            )));
        }
        Ok(Self { goal, scores })
    }
}

impl From<Goal> for Start {
    fn from(goal: Goal) -> Self {
        Self { goal, scores: [0, 0] }
    }
}

/// The game as the player to move sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) me: u32,
    pub(crate) opp: u32,
    pub(crate) turn: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    Roll,
    Hold,
}

/// The turn total after a roll, or `None` if the roll loses the turn.
pub(super) fn after_roll(turn: u32, die: u8) -> Option<u32> {
    (die != 1).then(|| turn.saturating_add(die.into()))
}

/// Plays one turn of Pig for a player who decides as they go, and returns the points it banks.
///
/// `roll` throws the die. After each 2 to 6, `hold` gets the turn total and says whether to bank
/// it. A 1 ends the turn with 0 points.
pub fn human_turn(mut roll: impl FnMut() -> u8, mut hold: impl FnMut(u32) -> bool) -> u32 {
    let mut turn = 0;
    while let Some(total) = after_roll(turn, roll()) {
        if hold(total) {
            return total;
        }
        turn = total;
    }
    0
}

/// Plays one turn of Pig for the computer, and returns the points it banks.
///
/// It throws the die with `roll` until the turn total is `hold_at` or more, or a 1 ends the turn
/// with 0 points. The classic computer holds at 20, or at the points it needs to win if fewer.
pub fn computer_turn(roll: impl FnMut() -> u8, hold_at: u32) -> u32 {
    human_turn(roll, |turn| turn >= hold_at)
}
