//! The rounds of the prime game, for `winner`.

use std::sync::Arc;

use crate::base::control::{Control, Interrupt};
use crate::base::error::{Error, Place, Result, Span};
use crate::engine::eval::Evaluator;
use crate::engine::sequence::Sequence;
use crate::games::prime_game::{Player, Tally, round_winner};
use crate::lang::builtins::prime_range::at_the_limit;
use crate::lang::program::Node;
use crate::lang::value::{End, Value};
use crate::lang::workspace::Workspace;
use crate::math::counting::{Counter, LIMIT, LIMIT_NAME};

/// Of one short round, counted by itself.
const ROUND_COST: usize = 1000;
/// The rounds that share one sieve. More come in further batches, so memory stays bounded.
const BATCH: usize = 1 << 20;
/// A round is sorted with its index in this many bits below it.
const INDEX_BITS: u32 = LIMIT.leading_zeros();

/// Adds the rounds to `tally`, and returns how many primes each has.
pub fn tally(
    rounds: &[u128],
    tally: &mut Tally,
    counter: &mut Counter,
    control: &Control,
) -> std::result::Result<Vec<u128>, Interrupt> {
    let mut order: Vec<_> =
        rounds.iter().zip(0..).map(|(n, index)| n << INDEX_BITS | index).collect();
    order.sort_unstable();
    let bounds: Vec<_> = order.iter().map(|key| key >> INDEX_BITS).collect();
    let mut counts = vec![0; rounds.len()];
    for (key, primes) in order.iter().zip(counter.count_each(&bounds, control)?) {
        tally.record(round_winner(primes));
        counts[(key % (1 << INDEX_BITS)) as usize] = primes;
    }
    Ok(counts)
}

fn round(item: Value) -> Result<u128> {
    let n = item.into_integer()?;
    n.as_u128().filter(|&n| n <= LIMIT).ok_or_else(|| {
        let message = format!("a round must be 0 to {LIMIT_NAME}, found {}", n.brief());
        if n.is_negative() { Error::new(message) } else { at_the_limit(message) }
    })
}

/// A round's number, its n, and how many primes it has.
pub type Round = (u64, u128, u128);

impl Evaluator<'_> {
    pub(super) fn winner(&mut self, rounds: &Node, frame: usize) -> Result<Value> {
        self.work.charge(ROUND_COST)?;
        let score = self.play_rounds(rounds, frame, &|_| rounds.span, &|_| Ok(()))?;
        Ok(Value::Text(Arc::new(score.winner().map_or("None", Player::name).into())))
    }

    /// `place` is where the round with an index is written, and `tell` hears of each.
    pub fn play_rounds(
        &mut self,
        rounds: &Node,
        frame: usize,
        place: &dyn Fn(usize) -> Span,
        tell: &dyn Fn(Round) -> Result<()>,
    ) -> Result<Tally> {
        let (mut score, mut batch) = (Tally::default(), Vec::new());
        let sequence = self.finite(rounds, frame)?;
        if let Sequence::Range(_) = sequence {
            self.end_item(End::Last, &sequence)?.map(round).transpose().at(rounds.span)?;
        }
        self.all(&sequence, |evaluator, item| {
            let index = (score.maria + score.ben) as usize + batch.len();
            batch.push(round(item).at(place(index))?);
            if batch.len() < BATCH {
                return Ok(());
            }
            play_batch(&mut evaluator.work, &std::mem::take(&mut batch), &mut score, tell)
        })?;
        play_batch(&mut self.work, &batch, &mut score, tell)?;
        Ok(score)
    }
}

fn play_batch(
    work: &mut Workspace,
    rounds: &[u128],
    score: &mut Tally,
    tell: &dyn Fn(Round) -> Result<()>,
) -> Result<()> {
    let numbers = score.maria + score.ben + 1..;
    let counts = tally(rounds, score, &mut work.engines.counter, work.control)?;
    numbers.zip(rounds).zip(counts).try_for_each(|((number, &n), primes)| tell((number, n, primes)))
}
