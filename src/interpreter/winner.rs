//! `winner` and `explain winner`.

use super::evaluate::integer;
use super::evaluator::Evaluator;
use super::sequence::Sequence;
use crate::control::{Control, Interrupt};
use crate::event::Report;
use crate::fault::{Fault, Place, Result};
use crate::games::prime_game::{Tally, round_winner};
use crate::primes::counting::Counter;
use crate::syntax::tree::{End, Expr, Kind};
use crate::value::Value;

/// The rounds that share one sieve. More come in further batches, so memory stays bounded.
const BATCH: usize = 1 << 20;

/// Adds the rounds to `tally`, and returns how many primes each has.
pub fn tally(
    rounds: &[u64],
    tally: &mut Tally,
    counter: &mut Counter,
    control: &Control,
) -> std::result::Result<Vec<u64>, Interrupt> {
    let mut order: Vec<_> = rounds.iter().copied().zip(0..).collect();
    order.sort_unstable();
    let bounds: Vec<_> = order.iter().map(|&(n, _)| n).collect();
    let mut counts = vec![0; rounds.len()];
    for (&(_, index), primes) in order.iter().zip(counter.count_each(&bounds, control)?) {
        tally.record(round_winner(primes));
        counts[index] = primes;
    }
    Ok(counts)
}

fn round(item: Value) -> Result<u64> {
    let n = integer(item)?;
    n.as_u64()
        .ok_or_else(|| Fault::new(format!("a round must be 0 to 2^64 - 1, found {}", n.brief())))
}

impl Evaluator<'_> {
    pub fn winner(&mut self, rounds: Expr, explained: bool) -> Result<()> {
        let rounds = self.resolve(rounds)?;
        let sequence = self.finite(&rounds)?;
        if let Sequence::Range(_) = sequence {
            self.end_item(End::Last, &sequence)?.map(round).transpose().at(rounds.span)?;
        }
        let (mut score, mut batch) = (Tally::default(), Vec::new());
        self.all(&sequence, |evaluator, item| {
            let index = (score.maria + score.ben) as usize + batch.len();
            let span = if let Kind::List(items) = &rounds.kind {
                items.0[index].span
            } else {
                rounds.span
            };
            batch.push(round(item).at(span)?);
            if batch.len() == BATCH {
                evaluator.play_rounds(&std::mem::take(&mut batch), &mut score, explained)
            } else {
                Ok(())
            }
        })?;
        self.play_rounds(&batch, &mut score, explained)?;
        self.report(Report::Winner { tally: score, explained })
    }

    fn play_rounds(&mut self, rounds: &[u64], score: &mut Tally, explained: bool) -> Result<()> {
        let numbers = score.maria + score.ben + 1..;
        let counts = tally(rounds, score, &mut self.caches.counter, self.control)?;
        if explained {
            for ((number, &n), primes) in numbers.zip(rounds).zip(counts) {
                self.report(Report::Round { number, n, primes })?;
            }
        }
        Ok(())
    }
}
