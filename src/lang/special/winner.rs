//! The rounds of the prime game, for `winner`.

use std::sync::Arc;

use crate::base::control::{Control, Interrupt};
use crate::base::error::{Error, Place, Result, Span};
use crate::games::prime_game::{Player, Tally, round_winner};
use crate::lang::builtins::prime_range::at_the_limit;
use crate::lang::program::{Evaluate, Node, SpecialForm};
use crate::lang::value::Value;
use crate::lang::workspace::Workspace;
use crate::math::counting::{Counter, LIMIT, LIMIT_NAME};

/// The cost of counting one short round without a shared sieve.
const ROUND_COST: usize = 1000;
/// At most this many rounds share one sieve, so that memory stays bounded.
const BATCH: usize = 1 << 20;
/// The sort key of a round has the round's index in this many low bits.
const INDEX_BITS: u32 = LIMIT.leading_zeros();

/// Adds the rounds to `tally`, and returns how many primes each has.
pub fn tally(
    rounds: &[u128],
    tally: &mut Tally,
    counter: &mut Counter,
    control: &Control,
) -> Result<Vec<u128>, Interrupt> {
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

/// `winner ROUNDS` in an expression, where it gives the winner's name.
pub struct Winner;

impl SpecialForm for Winner {
    fn evaluate(&self, operands: &[Node], evaluator: &mut dyn Evaluate) -> Result<Value> {
        evaluator.work().charge(self.cost())?;
        let score = play_rounds(evaluator, &operands[0], &|_| operands[0].span, &|_| Ok(()))?;
        Ok(Value::Text(Arc::new(score.winner().map_or("None", Player::name).into())))
    }

    fn cost(&self) -> usize {
        ROUND_COST
    }
}

/// `place` gives the span of the round with an index, for errors. `report` is told of each round.
pub fn play_rounds(
    evaluator: &mut dyn Evaluate,
    rounds: &Node,
    place: &dyn Fn(usize) -> Span,
    report: &dyn Fn(Round) -> Result<()>,
) -> Result<Tally> {
    let (mut score, mut batch) = (Tally::default(), Vec::new());
    evaluator.each_item(rounds, |last| round(last).map(drop), &mut |work, item| {
        let index = (score.maria + score.ben) as usize + batch.len();
        batch.push(round(item).at(place(index))?);
        if batch.len() < BATCH {
            return Ok(());
        }
        play_batch(work, &std::mem::take(&mut batch), &mut score, report)
    })?;
    play_batch(evaluator.work(), &batch, &mut score, report)?;
    Ok(score)
}

fn play_batch(
    work: &mut Workspace,
    rounds: &[u128],
    score: &mut Tally,
    report: &dyn Fn(Round) -> Result<()>,
) -> Result<()> {
    let numbers = score.maria + score.ben + 1..;
    let counts = tally(rounds, score, &mut work.engines.counter, work.control)?;
    numbers
        .zip(rounds)
        .zip(counts)
        .try_for_each(|((number, &n), primes)| report((number, n, primes)))
}
