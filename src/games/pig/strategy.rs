//! Strategies, and the choices they make. Whatever its kind, a strategy comes down to one
//! [`Plan`] for each pair of scores, so that the solver and the simulation know only plans.

use std::sync::Arc;

use super::rules::{Choice, Goal, Position};

/// A way to play. Every strategy rolls at turn total 0, and holds when holding wins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    /// Holds at this turn total or more.
    Hold(u32),
    /// Plays by minimax.
    Optimal,
    /// Keeps pace with the opponent, and races for the goal near the end.
    Pace,
    /// The best response to the other side.
    Best,
    Rule(RuleTable),
}

/// The turn totals at which to hold, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Plan([u64; 4]);

impl Plan {
    /// Holds at `limit` and at every total above it.
    pub(super) fn from_limit(limit: u32) -> Self {
        Self([0, 64, 128, 192].map(|low| u64::MAX.unbounded_shl(limit.saturating_sub(low))))
    }

    /// Adds `turn` to the totals that hold.
    pub(super) fn add(&mut self, turn: u32) {
        self.0[turn as usize / 64] |= 1 << (turn % 64);
    }

    pub(super) fn holds(&self, turn: u32) -> bool {
        self.0.get(turn as usize / 64).is_none_or(|word| word >> (turn % 64) & 1 == 1)
    }

    /// Whether a turn ends at `points`, which must be below 64; 0 means a bust. The test is
    /// branch-free.
    pub(super) fn ends_short_turn(&self, points: u32) -> bool {
        (self.0[0] | 1) >> points & 1 == 1
    }

    /// The lowest turn total at which the plan holds.
    pub(super) fn first_hold(&self) -> u32 {
        let word = self.0.iter().position(|&word| word != 0).unwrap_or(3);
        64 * word as u32 + self.0[word].trailing_zeros()
    }

    /// The turn total from which the plan always holds.
    pub(super) fn always_holds_from(&self) -> u32 {
        let word = self.0.iter().rposition(|&word| word != u64::MAX).unwrap_or(0);
        64 * (word as u32 + 1) - self.0[word].leading_ones()
    }
}

/// A choice for every position of a game to one goal. It need not be monotone in the turn total.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RuleTable {
    pub(super) goal: Goal,
    /// One plan for each pair of scores, in the order of [`Goal::index`].
    pub(super) plans: Arc<Vec<Plan>>,
}

impl RuleTable {
    /// Asks `holds(me, opp, turn)` about every position with a real choice, lowest first: the
    /// turn total is 2 or more and holding does not win. That is 7.7 million at goal 250, so a
    /// slow rule checks for cancellation itself.
    pub(crate) fn build<E>(
        goal: Goal,
        mut holds: impl FnMut(u32, u32, u32) -> Result<bool, E>,
    ) -> Result<Self, E> {
        let mut plans = Vec::with_capacity(goal.pair_count());
        for (me, opp) in goal.score_pairs() {
            let needed = goal.get() - me;
            let mut plan = Plan::from_limit(needed);
            for turn in 2..needed {
                if holds(me, opp, turn)? {
                    plan.add(turn);
                }
            }
            plans.push(plan);
        }
        Ok(Self { goal, plans: Arc::new(plans) })
    }
}

/// A strategy made ready to play to one goal, by [`Solver::policy`](super::Solver::policy).
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Policy {
    Hold(u32),
    Pace,
    Table(RuleTable),
}

impl Policy {
    pub(super) fn plan(&self, goal: Goal, me: u32, opp: u32) -> Plan {
        let needed = goal.get() - me;
        let limit = match self {
            Self::Table(table) if table.goal == goal => return table.plans[goal.index(me, opp)],
            // The solver never hands out a table for another goal.
            Self::Table(_) => needed,
            Self::Hold(limit) => *limit,
            Self::Pace if me.max(opp) + 29 >= goal.get() => needed,
            Self::Pace => {
                let eighths = (me.abs_diff(opp) + 4) / 8;
                if opp > me { 21 + eighths } else { 21u32.saturating_sub(eighths) }
            }
        };
        Plan::from_limit(limit.clamp(1, needed))
    }

    /// The least turn total at which the policy holds, which is at most the points needed to win.
    pub(crate) fn first_hold(&self, goal: Goal, me: u32, opp: u32) -> u32 {
        self.plan(goal, me, opp).first_hold()
    }

    pub(super) fn choose(&self, goal: Goal, at: Position) -> Choice {
        if self.plan(goal, at.me, at.opp).holds(at.turn) { Choice::Hold } else { Choice::Roll }
    }
}
