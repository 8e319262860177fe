//! Gourdon's algorithm (2001), the last refinement of the Meissel-Lehmer method. It counts or sums
//! the primes up to x in about x^(2/3) / (log x)² steps.
//!
//! These terms are used throughout the folder:
//! - The *weight* of a number is 1 for a count, and the number itself for a sum. F(t) is the weight
//!   of the primes up to t.
//! - φ(t, p) is the weight of the numbers up to t that have no prime factor below p.
//! - Expanding φ by inclusion and exclusion gives a tree of terms ±φ(x / (p m), p). These are the
//!   *leaves*, and m is a leaf's *cofactor*.
//! - A leaf is *ordinary* if it has a closed form, *easy* if F gives its value, and *hard* if it
//!   needs a partly finished sieve.
//!
//! Then F(x) = A - B + C + D + Φ0 + Σ, where A, B and C are the easy leaves, D the hard ones, Φ0
//! the ordinary ones, and Σ a correction. All the terms share one set of tables and one queue of
//! jobs, so no thread waits for a phase to end.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::cofactors::Batch;
use super::easy_leaves::{EasyLeaves, EasyTotals};
use super::hard_leaves::{HardLeaves, PrimeTotals};
use super::ordinary_leaves::{ORDINARY_COST, ordinary_leaves, sigma};
use super::parameters::{MIN_X, Parameters};
use super::phi_sieve::{PhiSieve, SPAN_UNIT};
use super::tables::Tables;
use super::weight::{Total, Weight, ZERO};
use super::window::Window;
use crate::base::control::{Control, Interrupt, Meter, REPORTED_COST, Steps};
use crate::base::cpu::Cpu;

/// Long work is cut into jobs of about this many nanoseconds, so that the threads finish together.
const PIECE_COST: f64 = 2e9;
/// A sieve is cut into at most this many jobs for each thread, since each job has a set-up cost.
const MOST_PIECES: u64 = 64;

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

/// The estimated nanoseconds that one thread takes for `x`, on the scale of the sieve's cost model.
pub fn cost<W: Weight>(x: u128) -> f64 {
    if x < MIN_X {
        return f64::INFINITY;
    }
    // The time grows faster past 1e20, where more sieving primes miss a segment and y nears its
    // limit.
    let leaves = (x as f64).powf(0.6) * (x as f64 / 1e20).max(1.0).powf(0.12);
    250_000.0 + leaves * if W::SUMS { 1.1 } else { 0.75 }
}

/// The weight of the primes up to `x`, which is at least [`MIN_X`].
pub fn total<W: Weight>(x: u128, control: &Control) -> Result<Total, Interrupt> {
    Ok(terms::<W>(Parameters::fitted(x), Cpu::best(), &control.for_cost(cost::<W>(x)))?.total())
}

/// Joins the results of a sieve's intervals in order. A result that arrives before its predecessor
/// waits in a list.
struct InOrder<T> {
    joined: T,
    end: u64,
    waiting: Vec<(Range<u64>, T)>,
}

impl<T> InOrder<T> {
    fn new(start: T) -> Self {
        Self { joined: start, end: 0, waiting: Vec::new() }
    }

    fn add(&mut self, span: &Range<u64>, part: T, append: impl Fn(&mut T, T)) {
        self.waiting.push((span.clone(), part));
        while let Some(at) = self.waiting.iter().position(|(span, _)| span.start == self.end) {
            let (span, part) = self.waiting.swap_remove(at);
            append(&mut self.joined, part);
            self.end = span.end;
        }
    }
}

struct Results {
    easy: InOrder<EasyTotals>,
    per_prime: InOrder<Vec<PrimeTotals>>,
    phi0: Total,
}

/// Computes the six terms, on all the threads of `control`.
pub fn terms<W: Weight>(
    params: Parameters,
    cpu: Cpu,
    control: &Control,
) -> Result<Terms, Interrupt> {
    let (cost, threads) = (cost::<W>(params.x), control.threads());
    // One thread makes the tables while the others wait.
    let waiting = Tables::cost(params) * threads as f64;
    let mut steps = Steps::new(control, waiting + cost);
    let (setting_up, working) = (steps.next(waiting), steps.next(cost));
    let tables = Tables::new(params, cpu, &mut Meter::new(&setting_up, Tables::cost(params)))?;
    let silent = &mut Meter::silent(control);
    let (hard, easy_leaves) =
        (HardLeaves::new::<W>(&tables), EasyLeaves::new::<W>(&tables, silent)?);

    let jobs = Jobs::new(params, threads as u64, cost);
    let meter = match cost > REPORTED_COST {
        true => Meter::new(&working, jobs.cost::<W>(&easy_leaves, &hard)),
        false => Meter::silent(control),
    };
    let results = Mutex::new(Results {
        easy: InOrder::new(EasyTotals::start::<W>()),
        per_prime: InOrder::new(hard.start()),
        phi0: ZERO,
    });
    let lock = || results.lock().unwrap_or_else(PoisonError::into_inner);
    control.share(jobs.easy.len() + jobs.hard.len() + jobs.ordinary.len(), |queue| {
        let (sieve, window) = (&mut PhiSieve::<W>::new(cpu), &mut Window::<W>::new(cpu));
        let (batch, meter) = (&mut Batch::new(), &mut meter.clone());
        // The easy leaves take longest, so they go first, and the threads finish together.
        while let Some(job) = queue.take() {
            control.check()?;
            if let Some(span) = jobs.easy.get(job) {
                let easy = easy_leaves.answer(span.clone(), window, batch, meter)?;
                lock().easy.add(span, easy, EasyTotals::append);
            } else if let Some(span) = jobs.hard.get(job - jobs.easy.len()) {
                let per_prime = hard.answer(span.clone(), sieve, batch, meter)?;
                lock().per_prime.add(span, per_prime, |all, next| {
                    all.iter_mut().zip(next).for_each(|(all, next)| all.append(next))
                });
            } else {
                let range = jobs.ordinary[job - jobs.easy.len() - jobs.hard.len()];
                let leaves = ordinary_leaves::<W>(&tables, range, batch, meter)?;
                lock().phi0 += leaves;
            }
        }
        Ok(())
    })?;
    let Results { easy: InOrder { joined: easy, .. }, per_prime, phi0 } = &*lock();
    Ok(Terms {
        a: easy.a.partial,
        b: easy.b.partial,
        c: easy.c.partial + easy_leaves.c_closed_form,
        d: hard.total::<W>(&per_prime.joined),
        phi0: *phi0,
        sigma: sigma::<W>(&tables, easy.b.coefficient, easy.b_squares, silent)?,
    })
}

/// The intervals of the sieves for the easy and the hard leaves, and the ranges of Φ0's cofactors.
struct Jobs {
    easy: Vec<Range<u64>>,
    hard: Vec<Range<u64>>,
    ordinary: Vec<(u64, u64)>,
}

impl Jobs {
    fn new(params: Parameters, threads: u64, cost: f64) -> Self {
        let pieces = match threads {
            _ if cost > REPORTED_COST => {
                ((cost / PIECE_COST) as u64).clamp(8 * threads.max(2), MOST_PIECES * threads)
            }
            1 => 1,
            _ => 4 * threads,
        };
        let (z, step) = (params.z, params.z.div_ceil(pieces.div_ceil(4)));
        Self {
            // A leaf t belongs to the interval that holds t + 1, so the sieves must include that.
            easy: cut(params.x_over(params.y) + 2, pieces).collect(),
            hard: cut(params.x_over(z) + 2, pieces).collect(),
            ordinary: (0..z).step_by(step as usize).map(|m| (m, z.min(m + step))).collect(),
        }
    }

    /// The nanoseconds that the jobs charge to their meter in all.
    fn cost<W: Weight>(&self, easy_leaves: &EasyLeaves, hard: &HardLeaves) -> f64 {
        let (end, z) =
            (self.hard[self.hard.len() - 1].end, self.ordinary[self.ordinary.len() - 1].1);
        easy_leaves.cost::<W>(&self.easy) + hard.cost::<W>(end) + z as f64 * ORDINARY_COST
    }
}

/// Cuts `0..end` into intervals whose ends are multiples of [`SPAN_UNIT`]. Leaves are densest at
/// the low end, so the intervals start short, and grow until each is `end / pieces` long.
pub fn cut(end: u64, pieces: u64) -> impl Iterator<Item = Range<u64>> {
    let end = end.next_multiple_of(SPAN_UNIT);
    let mut low = 0;
    std::iter::from_fn(move || {
        let growing =
            if pieces == 1 { end } else { (low * 8 / pieces).max(end.isqrt() * 192 / pieces) };
        let start = low;
        low = end.min(low + growing.min(end / pieces).max(1).next_multiple_of(SPAN_UNIT));
        (start < end).then_some(start..low)
    })
}
