//! Gourdon's algorithm: the weight of the primes up to x, in about x^(2/3) / (log x)² steps.
//!
//! All the terms share one set of tables and one queue of jobs, so no thread waits for a phase to
//! end. `docs/counting.md` defines the terms.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::cofactors::Batch;
use super::easy::{Easy, Sweep};
use super::hard::{Hard, Stage};
use super::ordinary::{ordinary_leaves, sigma};
use super::plan::{Plan, Tables, cost};
use super::survivors::{GRAIN, Survivors};
use super::weight::{Total, Weight, ZERO};
use super::window::Window;
use crate::control::{Control, Interrupt};
use crate::cpu::Cpu;

/// The nanoseconds of work that repay starting a thread.
const THREAD_COST: f64 = 400_000.0;
/// Shorter work leaves the progress of its caller alone.
const REPORTED_COST: f64 = 5e7;
/// Long work is cut about this finely whatever the threads, so that its progress moves.
const PIECE_COST: f64 = 2e9;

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
    Ok(terms::<W>(Plan::fitted(x), Cpu::best(), &control)?.total())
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

/// The results of the first jobs, joined in order, and those that finished ahead of their turn.
struct Joined {
    jobs: usize,
    waiting: BTreeMap<usize, Part>,
    stages: Vec<Stage>,
    easy: Easy,
    phi0: Total,
}

impl Joined {
    fn add(&mut self, job: usize, part: Part) {
        self.waiting.insert(job, part);
        while let Some(part) = self.waiting.remove(&self.jobs) {
            self.jobs += 1;
            match part {
                Part::Hard(next) => {
                    self.stages.iter_mut().zip(next).for_each(|(all, next)| all.append(next))
                }
                Part::Easy(next) => self.easy.append(*next),
                Part::Ordinary(leaves) => self.phi0 += leaves,
            }
        }
    }
}

pub fn terms<W: Weight>(plan: Plan, cpu: Cpu, control: &Control) -> Result<Terms, Interrupt> {
    let tables = Tables::new(plan, cpu, control)?;
    let (hard, sweep) = (Hard::new::<W>(&tables), Sweep::new::<W>(&tables));
    let cost = cost::<W>(plan.x);
    let jobs = jobs(plan, control.threads(), cost);
    let joined = Mutex::new(Joined {
        jobs: 0,
        waiting: BTreeMap::new(),
        stages: hard.start(),
        easy: Easy::start::<W>(),
        phi0: ZERO,
    });
    control.share(jobs.len(), |queue| {
        let (sieve, window, batch) =
            (&mut Survivors::<W>::new(cpu), &mut Window::<W>::new(cpu), &mut Batch::new());
        while let Some(job) = queue.take() {
            control.check()?;
            let part = match &jobs[job] {
                Job::Hard(span) => Part::Hard(hard.stretch(span.clone(), sieve, batch, control)?),
                Job::Easy(span) => {
                    Part::Easy(sweep.stretch(span.clone(), window, batch, control)?.into())
                }
                Job::Ordinary(m) => {
                    Part::Ordinary(ordinary_leaves::<W>(&tables, (m.start, m.end), batch))
                }
            };
            let mut joined = joined.lock().unwrap_or_else(PoisonError::into_inner);
            joined.add(job, part);
            if cost > REPORTED_COST {
                control.report(joined.jobs as f64 / jobs.len() as f64);
            }
        }
        Ok(())
    })?;
    let Joined { stages, easy, phi0, .. } =
        joined.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(Terms {
        a: easy.a.known,
        b: easy.b.known,
        c: easy.c.known + sweep.c_rest,
        d: hard.total::<W>(&stages),
        phi0,
        sigma: sigma::<W>(&tables, easy.b.coefficient, easy.b_squares),
    })
}

/// All the jobs, with the longest first so that the threads finish together.
fn jobs(plan: Plan, threads: usize, cost: f64) -> Vec<Job> {
    let Plan { x, y, z, .. } = plan;
    let pieces = match threads as u64 {
        threads if cost > REPORTED_COST => (8 * threads).max((cost / PIECE_COST) as u64).max(16),
        1 => 1,
        threads => 4 * threads,
    };
    // A leaf belongs where the number after it lies.
    let hard = cut(x / z + 2, pieces).map(Job::Hard);
    let easy = cut(x / y + 2, pieces).map(Job::Easy);
    let step = z.div_ceil(pieces.div_ceil(4));
    let ordinary = (0..z).step_by(step as usize).map(|m| Job::Ordinary(m..z.min(m + step)));
    easy.chain(hard).chain(ordinary).collect()
}

/// Cuts `0..end`, rounded up to a grain. Leaves crowd at the low end, so the stretches start short
/// and grow with their height until `pieces` of them would cover it all.
fn cut(end: u64, pieces: u64) -> impl Iterator<Item = Range<u64>> {
    let end = end.next_multiple_of(GRAIN);
    let mut low = 0;
    std::iter::from_fn(move || {
        let growing =
            if pieces == 1 { end } else { (low * 8 / pieces).max(end.isqrt() * 192 / pieces) };
        let start = low;
        low = end.min(low + growing.min(end / pieces).max(1).next_multiple_of(GRAIN));
        (start < end).then_some(start..low)
    })
}
