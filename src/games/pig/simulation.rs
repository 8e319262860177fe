//! Monte Carlo simulation of many games.
//!
//! A loop over single rolls mispredicts a branch in most turns. Here one random draw gives eight
//! dice, one in each byte of a word. A multiplication forms all eight running totals, and the
//! lowest flagged byte is the roll that ends the turn: the first 1, or the first total that may
//! hold. The few turns that go further are finished roll by roll.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::rules::{Goal, human_turn};
use super::strategy::{Plan, Policy};
use crate::base::control::{Control, Interrupt};
use crate::base::error::{Error, Result};
use crate::games::dice::{fair_digits, fair_roll};

const MAX_GAMES: u64 = 1_000_000_000_000;
/// Each batch has its own generator, so the result does not depend on which thread plays it.
const GAMES_PER_BATCH: u64 = 4096;
const TURNS_PER_CHECK: u64 = 1 << 18;

const EACH_BYTE: u64 = u64::MAX / 0xff;
const FLAGS: u64 = 0x80 * EACH_BYTE;

/// Every throw of four dice, a byte each. A 1 is stored as the byte's top bit, with no points.
static THROWS: [u32; 1296] = {
    let mut throws = [0; 1296];
    let mut die = 0;
    while die < 4 * throws.len() {
        let (throw, byte) = (die / 4, die as u32 % 4);
        let face = throw as u32 / 6u32.pow(byte) % 6 + 1;
        throws[throw] |= if face == 1 { 0x80 } else { face } << (8 * byte);
        die += 1;
    }
    throws
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Simulation {
    pub(crate) games: u64,
    /// The games won by the side that moves first.
    pub(crate) wins: u64,
}

impl Simulation {
    pub(crate) fn rate(self) -> f64 {
        self.wins as f64 / self.games as f64
    }

    /// Wilson's 95% interval for the chance to win.
    pub(crate) fn interval(self) -> (f64, f64) {
        const Z: f64 = 1.959_963_984_540_054;
        let (games, wins, rate) = (self.games as f64, self.wins as f64, self.rate());
        let centre = (wins + Z * Z / 2.0) / (games + Z * Z);
        let radius = Z * (wins * (1.0 - rate) + Z * Z / 4.0).sqrt() / (games + Z * Z);
        ((centre - radius).clamp(0.0, rate), (centre + radius).clamp(rate, 1.0))
    }
}

/// Plays `games` games in which `a` moves first.
pub(crate) fn simulate(
    games: u64,
    a: &Policy,
    b: &Policy,
    goal: Goal,
    seed: u64,
    control: &Control,
) -> Result<Simulation> {
    if !(1..=MAX_GAMES).contains(&games) {
        return Err(Error::new(format!("the number of games must be 1 to {MAX_GAMES:e}")));
    }
    let players = [a, b].map(|policy| Player::new(policy, goal));
    let wins = control.share(games.div_ceil(GAMES_PER_BATCH) as usize, |batches| {
        let mut wins = 0;
        while let Some(batch) = batches.take() {
            let played = batch as u64 * GAMES_PER_BATCH;
            control.check()?;
            control.report(played as f64 / games as f64);
            let generator = Xoshiro256PlusPlus::seed_from_u64(seed.wrapping_add(batch as u64));
            let count = GAMES_PER_BATCH.min(games - played);
            wins += play_batch(count, &players, goal, generator, control)?;
        }
        Ok(wins)
    })?;
    Ok(Simulation { games, wins: wins.iter().sum() })
}

fn play_batch(
    games: u64,
    [a, b]: &[Player; 2],
    goal: Goal,
    mut generator: Xoshiro256PlusPlus,
    control: &Control,
) -> Result<u64, Interrupt> {
    let (mut wins, mut turns) = (0, 0);
    for _ in 0..games {
        let (mut a_score, mut b_score) = (0, 0);
        while b_score < goal.get() {
            a_score += a.turn(goal.index(a_score, b_score), &mut generator);
            if a_score >= goal.get() {
                wins += 1;
                break;
            }
            b_score += b.turn(goal.index(b_score, a_score), &mut generator);
            turns += 2;
        }
        // Two players who hardly ever hold need tens of thousands of turns for one game.
        if turns >= TURNS_PER_CHECK {
            control.check()?;
            turns = 0;
        }
    }
    Ok(wins)
}

/// A policy as tables, indexed by the pair of scores.
struct Player {
    plans: Vec<Plan>,
    /// 128 minus the lowest total that holds. Adding it to a total that high sets the byte's top
    /// bit.
    headroom: Vec<u8>,
}

impl Player {
    fn new(policy: &Policy, goal: Goal) -> Self {
        let plans: Vec<_> =
            goal.score_pairs().map(|(me, opp)| policy.plan(goal, me, opp)).collect();
        let headroom = plans.iter().map(|plan| 128u32.saturating_sub(plan.first_hold()) as u8);
        Self { headroom: headroom.collect(), plans }
    }

    /// The points that one turn banks.
    #[inline(always)]
    fn turn(&self, pair: usize, generator: &mut Xoshiro256PlusPlus) -> u32 {
        let [low, high] = fair_digits::<1296, 2>(|| generator.next_u64());
        let dice = u64::from(THROWS[low]) | u64::from(THROWS[high]) << 32;
        let totals = (dice & !FLAGS).wrapping_mul(EACH_BYTE);
        let enough = totals + u64::from(self.headroom[pair]) * EACH_BYTE;
        let last_flag = ((dice | enough) & FLAGS | 1 << 63).trailing_zeros();
        let total = u32::from((totals >> (last_flag - 7)) as u8);
        let bust = dice >> last_flag & 1 == 1;
        let plan = &self.plans[pair];
        let points = std::hint::select_unpredictable(bust, 0, total);
        if plan.ends_short_turn(points) { points } else { finish_turn(points, plan, generator) }
    }
}

/// The points banked by a turn that rolls on from a total of `start`.
#[inline(always)]
fn finish_turn(start: u32, plan: &Plan, generator: &mut Xoshiro256PlusPlus) -> u32 {
    match human_turn(|| fair_roll(|| generator.next_u64()), |more| plan.holds(start + more)) {
        0 => 0,
        more => start + more,
    }
}
