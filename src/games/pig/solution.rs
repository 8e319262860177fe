//! Exact winning chances, without value iteration.
//!
//! Scores never fall, so pairs of scores are solved from the top down, keeping only the chance at
//! the start of each turn. Within a pair, one backward pass over the turn totals evaluates a turn.
//! The only cycle, both players rolling a 1, is a 2×2 linear system. A side with no fixed policy
//! chooses its plan from an estimate of the chances. It chooses again only if the solved chances
//! are far enough from the estimate to change a choice.
//!
//! Only `+ - * /` are used, in a fixed order, so every platform makes the same choices.

use std::sync::Arc;

use super::rules::{Choice, Goal, Position};
use super::strategy::{Plan, Policy, RuleTable};
use crate::base::control::{Control, Interrupt};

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

/// The probabilities for the rest of a turn.
#[derive(Clone, Copy)]
struct Prospect {
    /// The chance that the turn ends in a hold.
    banks: f64,
    /// The chance that the turn ends in a hold and the game is then won.
    wins: f64,
}

impl Prospect {
    fn holding(wins: f64) -> Self {
        Self { banks: 1.0, wins }
    }

    /// The prospect of rolling, given those after a 2 to 6. The one after a 2 was computed most
    /// recently, so it is added last to shorten the dependency chain.
    #[inline]
    fn rolling([two, three, four, five, six]: [Self; 5]) -> Self {
        Self {
            banks: (six.banks + five.banks + four.banks + three.banks + two.banks) * SIXTH,
            wins: (six.wins + five.wins + four.wins + three.wins + two.wins) * SIXTH,
        }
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

/// A plan for one turn, and the prospect of following it.
#[derive(Clone, Copy)]
struct Turn {
    plan: Plan,
    prospect: Prospect,
    /// The chance after a bust that the plan was chosen for.
    after_bust: f64,
    /// How far `after_bust` can change before any choice in the plan does.
    margin: f64,
}

impl Turn {
    fn following(plan: Plan, replies: &[f64]) -> Self {
        let top = plan.always_holds_from() as usize;
        let prospect = price(replies, 0, top, |turn, _, _| plan.holds(turn));
        Self { plan, prospect, after_bust: 0.0, margin: f64::INFINITY }
    }

    /// The best plan for a player who rolls at total `from`.
    fn best(replies: &[f64], from: usize, after_bust: f64) -> Self {
        let mut plan = Plan::from_limit(replies.len() as u32);
        let mut margin = f64::INFINITY;
        let prospect = price(replies, from, replies.len(), |turn, roll, hold| {
            let chances = Chances { roll: roll.chance(after_bust), hold };
            let gap = (chances.roll - hold).abs();
            margin = if gap < margin { gap } else { margin };
            let holds = chances.best() == Choice::Hold;
            if holds {
                plan.add(turn);
            }
            holds
        });
        Self { plan, prospect, after_bust, margin }
    }
}

/// The prospect of rolling at total `from`. `replies[t]` is the opponent's chance once `t` is
/// banked, and ends where banking wins. Every total from `top` holds, and `holds` decides the
/// others from the prospect of rolling and the chance after holding.
#[inline]
fn price(
    replies: &[f64],
    from: usize,
    top: usize,
    mut holds: impl FnMut(u32, Prospect, f64) -> bool,
) -> Prospect {
    let holding = |turn| Prospect::holding(replies.get(turn).map_or(1.0, |reply| 1.0 - reply));
    // The prospects at the next six totals, few enough to stay in registers.
    let lowest = top.max(from + 1);
    let mut ahead: [Prospect; 6] = std::array::from_fn(|step| holding(lowest + step));
    for turn in (from + 1..top).rev() {
        let [one, two, three, four, five, six] = ahead;
        let (roll, hold) = (Prospect::rolling([two, three, four, five, six]), 1.0 - replies[turn]);
        let here = if holds(turn as u32, roll, hold) { Prospect::holding(hold) } else { roll };
        ahead = [here, one, two, three, four, five];
    }
    let [_, after_die @ ..] = ahead;
    Prospect::rolling(after_die)
}

/// A game solved for two sides. The names here call side 0 "my" and side 1 "their".
pub(super) struct Solution {
    goal: Goal,
    /// For each side, its chance at the start of its turn, indexed by its score and the other's.
    starts: [Vec<f64>; 2],
    /// The best plans of side 0. This is empty if that side follows a policy.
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
        for me in (0..goal.get()).rev() {
            control.check()?;
            for opp in (0..if symmetric { me + 1 } else { goal.get() }).rev() {
                let views = [(me, opp), (opp, me)];
                let replies = [0, 1].map(|side| replies(goal, &starts[1 - side], views[side]));
                let mut turns = [0, 1].map(|side| {
                    let (me, opp) = views[side];
                    match policies[side] {
                        Some(policy) => Turn::following(policy.plan(goal, me, opp), replies[side]),
                        None => {
                            let reply = estimate(goal, &starts[1 - side], opp, me);
                            Turn::best(replies[side], 0, 1.0 - reply)
                        }
                    }
                });
                let chances = settle(&mut turns, replies);
                for (side, (me, opp)) in views.into_iter().enumerate() {
                    let index = goal.index(me, opp);
                    starts[side][index] = chances[side];
                    if symmetric {
                        starts[1 - side][index] = chances[side];
                    }
                    if free_pairs > 0 && (side == 0 || symmetric) {
                        my_plans[index] = turns[side].plan;
                    }
                }
            }
        }
        Ok(Self { goal, starts, my_plans: Arc::new(my_plans) })
    }

    /// The chance that side 0 wins from these scores, moving first and moving second.
    pub(super) fn opening(&self, [me, opp]: [u32; 2]) -> [f64; 2] {
        [self.starts[0][self.goal.index(me, opp)], 1.0 - self.starts[1][self.goal.index(opp, me)]]
    }

    /// The best policy for side 0, which must have been solved without one.
    pub(super) fn my_policy(&self) -> Policy {
        Policy::Table(RuleTable { goal: self.goal, plans: Arc::clone(&self.my_plans) })
    }

    /// The chances of side 0 at a position. That side must have been solved without a policy.
    pub(super) fn chances(&self, at: Position) -> Chances {
        let replies = replies(self.goal, &self.starts[1], (at.me, at.opp));
        let after_bust = 1.0 - replies[0];
        // Past the goal, more points change nothing.
        let from = (at.turn as usize).min(replies.len());
        let roll = Turn::best(replies, from, after_bust).prospect;
        let hold = replies.get(from).map_or(1.0, |reply| 1.0 - reply);
        Chances { roll: roll.chance(after_bust).clamp(0.0, 1.0), hold }
    }
}

/// The opponent's chances after the mover banks 0, 1, 2 and so on, up to where banking wins.
fn replies(goal: Goal, their_starts: &[f64], (me, opp): (u32, u32)) -> &[f64] {
    &their_starts[goal.index(opp, me)..goal.index(opp, goal.get())]
}

/// Extrapolates an unsolved chance from three neighbours. A poor estimate costs only time.
fn estimate(goal: Goal, starts: &[f64], me: u32, opp: u32) -> f64 {
    if me.max(opp) + 1 == goal.get() {
        return 0.5;
    }
    let at = |me, opp| starts[goal.index(me, opp)];
    at(me + 1, opp) + at(me, opp + 1) - at(me + 1, opp + 1)
}

/// Improves both plans for a pair of scores until neither changes, and returns each side's chance
/// at the start of its turn.
fn settle(turns: &mut [Turn; 2], replies: [&[f64]; 2]) -> [f64; 2] {
    let mut chances = [0.0; 2];
    for _ in 0..MAX_ROUNDS {
        let [mine, theirs] = [turns[0].prospect, turns[1].prospect];
        chances = [mine.against(theirs).clamp(0.0, 1.0), theirs.against(mine).clamp(0.0, 1.0)];
        let mut settled = true;
        for (side, turn) in turns.iter_mut().enumerate() {
            let after_bust = 1.0 - chances[1 - side];
            if (after_bust - turn.after_bust).abs() > turn.margin {
                let better = Turn::best(replies[side], 0, after_bust);
                settled &= better.plan == turn.plan;
                *turn = better;
            }
        }
        if settled {
            break;
        }
    }
    chances
}
