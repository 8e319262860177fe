//! Exact winning chances, without value iteration.
//!
//! Scores never fall, so pairs of scores are solved from the top down, keeping only the chance at
//! the start of each turn. Within a pair, one backward pass over the turn totals prices a turn.
//! The only cycle, both players rolling a 1, is a 2×2 linear system. A side that chooses freely
//! picks its plan for the chances found so far, and the pair is solved again until plans settle.
//!
//! Only `+ - * /` are used, in a fixed order, so every platform makes the same choices.

use std::sync::Arc;

use super::rules::{Choice, Goal, MAX_GOAL, Position};
use super::strategy::{Plan, Policy, RuleTable};
use crate::control::{Control, Interrupt};

const SIXTH: f64 = 1.0 / 6.0;

/// Plans settle within a few rounds, unless two that differ only by rounding alternate.
const MAX_ROUNDS: usize = 20;

/// The chance to win after each choice, with best play from then on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Chances {
    pub(crate) roll: f64,
    pub(crate) hold: f64,
}

impl Chances {
    /// A tie holds, so that a won game is ended.
    pub(crate) fn best(self) -> Choice {
        if self.hold >= self.roll { Choice::Hold } else { Choice::Roll }
    }
}

/// How the rest of a turn goes.
#[derive(Clone, Copy)]
struct Prospect {
    /// The chance that it ends in a hold.
    banks: f64,
    /// The chance that it ends in a hold and the game is then won.
    wins: f64,
}

impl Prospect {
    fn holding(wins: f64) -> Self {
        Self { banks: 1.0, wins }
    }

    /// One more roll, given the prospects after a 2 to 6. The nearest is added last, since it is
    /// the one that the processor is still waiting for.
    #[inline]
    fn rolling(after: &[Self]) -> Self {
        let mean = |part: fn(&Self) -> f64| {
            let [two, three, four, five, six] = [0, 1, 2, 3, 4].map(|face| part(&after[face]));
            (six + five + four + three + two) * SIXTH
        };
        Self { banks: mean(|next| next.banks), wins: mean(|next| next.wins) }
    }

    /// The chance to win, given the chance to win after losing the turn.
    fn chance(self, after_bust: f64) -> f64 {
        self.wins + (1.0 - self.banks) * after_bust
    }

    /// The mover's chance when this turn and the `reply` alternate until one of them banks.
    fn against(self, reply: Self) -> f64 {
        let busts = 1.0 - self.banks;
        (self.wins + busts * (reply.banks - reply.wins)) / (self.banks + busts * reply.banks)
    }
}

/// Working space: the prospect at each turn total.
struct Turn([Prospect; MAX_GOAL as usize + 7]);

impl Turn {
    fn new() -> Self {
        Self([Prospect::holding(1.0); _])
    }

    /// The prospect of rolling at total `from`. `replies[t]` is the opponent's chance once `t`
    /// is banked, and ends where banking wins. Every total from `top` holds, and `holds` decides
    /// the others from the prospect of rolling and the chance after holding.
    #[inline]
    fn price(
        &mut self,
        replies: &[f64],
        from: usize,
        top: usize,
        mut holds: impl FnMut(u32, Prospect, f64) -> bool,
    ) -> Prospect {
        for turn in top..top + 6 {
            self.0[turn] = Prospect::holding(replies.get(turn).map_or(1.0, |reply| 1.0 - reply));
        }
        for turn in (from + 2..top).rev() {
            let (roll, hold) =
                (Prospect::rolling(&self.0[turn + 2..turn + 7]), 1.0 - replies[turn]);
            self.0[turn] =
                if holds(turn as u32, roll, hold) { Prospect::holding(hold) } else { roll };
        }
        Prospect::rolling(&self.0[from + 2..from + 7])
    }

    fn follow(&mut self, replies: &[f64], plan: Plan) -> Prospect {
        self.price(replies, 0, plan.always_holds_from() as usize, |turn, _, _| plan.holds(turn))
    }

    /// The best plan from total `from` on, and the prospect of rolling there.
    fn optimise(&mut self, replies: &[f64], from: usize, after_bust: f64) -> (Plan, Prospect) {
        let mut plan = Plan::from_limit(replies.len() as u32);
        let prospect = self.price(replies, from, replies.len(), |turn, roll, hold| {
            let holds = Chances { roll: roll.chance(after_bust), hold }.best() == Choice::Hold;
            if holds {
                plan.add(turn, true);
            }
            holds
        });
        (plan, prospect)
    }
}

/// A game solved for two sides, "mine" and "theirs".
pub(super) struct Solution {
    goal: Goal,
    /// For each side, its chance at the start of its turn, indexed by its score and the other's.
    starts: [Vec<f64>; 2],
    /// My plans, if I choose freely.
    my_plans: Arc<Vec<Plan>>,
}

impl Solution {
    /// Each side follows its policy, or plays as well as it can if it has none.
    pub(super) fn new(
        goal: Goal,
        policies: [Option<&Policy>; 2],
        control: &Control,
    ) -> Result<Self, Interrupt> {
        let mut starts = [vec![0.0; goal.pair_count()], vec![0.0; goal.pair_count()]];
        let free_pairs = if policies[0].is_none() { goal.pair_count() } else { 0 };
        let mut my_plans = vec![Plan::default(); free_pairs];
        let symmetric = policies[0] == policies[1];
        let mut turn = Turn::new();
        for me in (0..goal.get()).rev() {
            control.check()?;
            let mut guess = [0.5; 2];
            for opp in (0..if symmetric { me + 1 } else { goal.get() }).rev() {
                let views = [(me, opp), (opp, me)];
                let sides = [0, 1].map(|side| {
                    let (me, opp) = views[side];
                    let fixed = policies[side].map(|policy| policy.plan(goal, me, opp));
                    (replies(goal, &starts[1 - side], me, opp), fixed)
                });
                let (plans, chances) = solve_pair(&mut turn, sides, guess);
                guess = chances;
                for (side, (me, opp)) in views.into_iter().enumerate() {
                    let index = goal.index(me, opp);
                    starts[side][index] = chances[side];
                    if symmetric {
                        starts[1 - side][index] = chances[side];
                    }
                    if free_pairs > 0 && (side == 0 || symmetric) {
                        my_plans[index] = plans[side];
                    }
                }
            }
        }
        Ok(Self { goal, starts, my_plans: Arc::new(my_plans) })
    }

    /// My chance to win a whole game moving first, and moving second.
    pub(super) fn opening(&self) -> [f64; 2] {
        [self.starts[0][0], 1.0 - self.starts[1][0]]
    }

    /// How I play, for a solution in which I choose freely.
    pub(super) fn my_policy(&self) -> Policy {
        Policy::Table(RuleTable { goal: self.goal, plans: Arc::clone(&self.my_plans) })
    }

    /// My chances at a position, for a solution in which I choose freely.
    pub(super) fn chances(&self, at: Position) -> Chances {
        let replies = replies(self.goal, &self.starts[1], at.me, at.opp);
        let after_bust = 1.0 - replies[0];
        // Past the goal, more points change nothing.
        let from = (at.turn as usize).min(replies.len());
        let (_, roll) = Turn::new().optimise(replies, from, after_bust);
        let hold = replies.get(from).map_or(1.0, |reply| 1.0 - reply);
        Chances { roll: roll.chance(after_bust).clamp(0.0, 1.0), hold }
    }
}

/// The opponent's chance after I bank 0, 1, 2 and so on, up to where banking wins.
fn replies(goal: Goal, their_starts: &[f64], me: u32, opp: u32) -> &[f64] {
    &their_starts[goal.index(opp, me)..goal.index(opp, goal.get())]
}

/// Each side's plan and chance when it starts a turn at one pair of scores. A side comes with
/// its replies, and with its plan unless it chooses freely.
fn solve_pair(
    turn: &mut Turn,
    sides: [(&[f64], Option<Plan>); 2],
    guess: [f64; 2],
) -> ([Plan; 2], [f64; 2]) {
    let mut turns = [0, 1].map(|side| match sides[side] {
        (replies, Some(plan)) => (plan, turn.follow(replies, plan)),
        (replies, None) => turn.optimise(replies, 0, 1.0 - guess[1 - side]),
    });
    let mut chances = guess;
    for _ in 0..MAX_ROUNDS {
        chances = [0, 1].map(|side| turns[side].1.against(turns[1 - side].1).clamp(0.0, 1.0));
        let mut settled = true;
        for side in 0..2 {
            if let (replies, None) = sides[side] {
                let better = turn.optimise(replies, 0, 1.0 - chances[1 - side]);
                settled &= better.0 == turns[side].0;
                turns[side] = better;
            }
        }
        if settled {
            break;
        }
    }
    (turns.map(|(plan, _)| plan), chances)
}
