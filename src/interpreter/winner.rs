//! `winner` and `explain winner`.

use super::context::{Context, World};
use crate::control::{Control, Interrupt};
use crate::event::Report;
use crate::fault::{Fault, Place, Result};
use crate::games::prime_game::{Tally, round_winner};
use crate::primes::counting::Counter;
use crate::sequence::Sequence;
use crate::syntax::tree::{Expr, Kind};
use crate::value::{End, Value};
use crate::workspace::Workspace;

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
    let n = item.into_integer()?;
    n.as_u64()
        .ok_or_else(|| Fault::new(format!("a round must be 0 to 2^64 - 1, found {}", n.brief())))
}

impl Context<'_, '_> {
    pub fn winner(&mut self, rounds: &Expr, explained: bool) -> Result<()> {
        let (world, mut score, mut batch) = (self.world, Tally::default(), Vec::new());
        let audience = Some(world).filter(|_| explained);
        self.evaluate(rounds, |evaluator, node| {
            let sequence = evaluator.finite(node, 0)?;
            if let Sequence::Range(_) = sequence {
                evaluator.end_item(End::Last, &sequence)?.map(round).transpose()?;
            }
            evaluator.all(&sequence, |evaluator, item| {
                let index = (score.maria + score.ben) as usize + batch.len();
                let span = if let Kind::List(items) = &rounds.kind {
                    items.0[index].span
                } else {
                    rounds.span
                };
                batch.push(round(item).at(span)?);
                if batch.len() < BATCH {
                    return Ok(());
                }
                play_rounds(&mut evaluator.work, &std::mem::take(&mut batch), &mut score, audience)
            })?;
            play_rounds(&mut evaluator.work, &batch, &mut score, audience)
        })?;
        world.report(Report::Winner { tally: score, explained })
    }
}

/// With an `audience`, each round is reported.
fn play_rounds(
    work: &mut Workspace,
    rounds: &[u64],
    score: &mut Tally,
    audience: Option<&World>,
) -> Result<()> {
    let numbers = score.maria + score.ben + 1..;
    let counts = tally(rounds, score, &mut work.engines.counter, work.control)?;
    let Some(world) = audience else { return Ok(()) };
    let mut played = numbers.zip(rounds).zip(counts);
    played.try_for_each(|((number, &n), primes)| world.report(Report::Round { number, n, primes }))
}
