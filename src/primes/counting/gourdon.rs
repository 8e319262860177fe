//! Gourdon's algorithm: the weight of the primes up to x, in about x^(2/3) / (log x)² steps.
//!
//! All the terms share one set of tables and one queue of jobs, so no thread waits for a phase to
//! end. `docs/counting.md` defines the terms.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::cofactors::Batch;
use super::easy::{Easy, Sweep};
use super::hard::{Hard, Stage};
use super::ordinary::{ordinary_leaves, sigma};
use super::plan::{Plan, Tables, cost};
use super::survivors::GRAIN;
use super::weight::{Total, Weight, ZERO};
use crate::control::{Control, Interrupt};
use crate::primes::cpu::Cpu;

/// The nanoseconds of work that repay starting a thread.
const THREAD_COST: f64 = 400_000.0;
/// Shorter work leaves the progress of its caller alone.
const REPORTED_COST: f64 = 5e7;

#[derive(Debug, PartialEq)]
pub struct Terms {
    pub a: Total,
    pub b: Total,
    pub c: Total,
    pub d: Total,
    pub phi0: Total,
    pub sigma: Total,
}

impl Terms {
    pub fn total(&self) -> Total {
        self.a - self.b + self.c + self.d + self.phi0 + self.sigma
    }
}

/// The weight of the primes up to `x`, which is at least [`super::plan::MIN_X`].
pub fn total<W: Weight>(x: u64, control: &Control) -> Result<Total, Interrupt> {
    let worthwhile = (cost::<W>(x) / THREAD_COST) as usize;
    let threads = if worthwhile < 2 { 1 } else { worthwhile.min(control.threads()) };
    let control = control.clone().with_threads(threads);
    Ok(terms::<W>(Plan::fitted::<W>(x), Cpu::best(), &control)?.total())
}

enum Job {
    Hard(Range<u64>),
    Easy(Range<u64>),
    Ordinary(Range<u64>),
}

enum Part {
    Hard(Vec<Stage>),
    Easy(Box<Easy>),
    Ordinary(Total),
}

pub fn terms<W: Weight>(plan: Plan, cpu: Cpu, control: &Control) -> Result<Terms, Interrupt> {
    let tables = Tables::new(plan, cpu, control)?;
    let (hard, sweep) = (Hard::new::<W>(&tables), Sweep::new::<W>(&tables));
    let reported = cost::<W>(plan.x) > REPORTED_COST;
    let jobs = jobs(plan, control.threads(), reported);
    let done = AtomicUsize::new(0);
    let parts = control.share(jobs.len(), |queue| {
        let (mut parts, mut batch) = (Vec::new(), Batch::new());
        while let Some(index) = queue.take() {
            control.check()?;
            let batch = &mut batch;
            let part = match &jobs[index] {
                Job::Hard(span) => Part::Hard(hard.stretch::<W>(span.clone(), batch, control)?),
                Job::Easy(span) => {
                    Part::Easy(sweep.stretch::<W>(span.clone(), batch, control)?.into())
                }
                Job::Ordinary(m) => {
                    Part::Ordinary(ordinary_leaves::<W>(&tables, (m.start, m.end), batch))
                }
            };
            parts.push((index, part));
            if reported {
                control.report((done.fetch_add(1, Relaxed) + 1) as f64 / jobs.len() as f64);
            }
        }
        Ok(parts)
    })?;

    let mut parts: Vec<_> = parts.into_iter().flatten().collect();
    parts.sort_unstable_by_key(|&(index, _)| index);
    let (mut stages, mut stretches, mut phi0) = (Vec::new(), Vec::new(), ZERO);
    for (_, part) in parts {
        match part {
            Part::Hard(part) => stages.push(part),
            Part::Easy(part) => stretches.push(*part),
            Part::Ordinary(part) => phi0 += part,
        }
    }
    let easy = Easy::join::<W>(stretches.into_iter());
    Ok(Terms {
        a: easy.a.known,
        b: easy.b.known,
        c: easy.c.known + sweep.c_rest,
        d: hard.join::<W>(stages.into_iter()),
        phi0,
        sigma: sigma::<W>(&tables, easy.b.coefficient, easy.b_squares),
    })
}

/// All the jobs, with the evenest last so that the threads finish together.
fn jobs(plan: Plan, threads: usize, reported: bool) -> Vec<Job> {
    let Plan { x, y, z, .. } = plan;
    let pieces = match threads as u64 {
        threads if reported => 8 * threads.max(4),
        1 => 1,
        threads => 2 * threads,
    };
    let hard = cut(x / z + 2, pieces).map(Job::Hard);
    let easy = cut(x / y + 2, pieces).map(Job::Easy);
    let ordinary = (0..z).step_by(1 << 20).map(|m| Job::Ordinary(m..z.min(m + (1 << 20))));
    hard.chain(easy).chain(ordinary).collect()
}

/// Cuts `0..end`, rounded up to a grain. Leaves crowd at the low end, so the stretches start short
/// and grow with their height until `pieces` of them would cover it all.
fn cut(end: u64, pieces: u64) -> impl Iterator<Item = Range<u64>> {
    let end = end.next_multiple_of(GRAIN);
    let mut low = 0;
    std::iter::from_fn(move || {
        let growing =
            if pieces == 1 { end } else { (low * 8 / pieces).max(end.isqrt() * 512 / pieces) };
        let start = low;
        low = end.min(low + growing.min(end / pieces).max(1).next_multiple_of(GRAIN));
        (start < end).then_some(start..low)
    })
}
