//! Gourdon's term D: the hard leaves. A leaf φ(t, p) is read from a sieve just before it crosses
//! off the multiples of p, as in the method of Lagarias, Miller and Odlyzko (1985).
//!
//! Each job sieves its own interval without knowing what survives before it. For each prime it
//! returns the sum of the leaves within the interval, and the weight of the interval's survivors.
//! Joining the results in order supplies the missing weights (see [`LeafSum`]).

use std::ops::Range;

use super::cofactors::Batch;
use super::leaf_run::{LeafRun, total_cost};
use super::phi_sieve::{Multiples, Patterns, PhiSieve};
use super::tables::Tables;
use super::weight::{Total, Weight};
use super::window::{LeafSum, WINDOW_SPAN};
use crate::base::control::{Interrupt, Meter};

/// The fixed nanoseconds that a prime takes in each segment, apart from its multiples and leaves.
const PRIME_COST: f64 = 50.0;

/// The nanoseconds for this many leaves of one prime in one segment. [`PhiSieve`] answers them in
/// the cheaper of its two ways.
fn leaves_cost<W: Weight>(leaves: f64) -> f64 {
    let (sparse, index, dense) = if W::SUMS { (14.0, 6000.0, 2.4) } else { (7.0, 4000.0, 1.6) };
    100.0 + (leaves * sparse).min(index + leaves * dense)
}

/// One prime's leaves in an interval, and the weight of the interval's survivors just before that
/// prime is crossed off.
#[derive(Clone, Copy, Default)]
pub struct PrimeTotals {
    leaves: LeafSum,
    survivors: Total,
}

impl PrimeTotals {
    /// Adds the totals of the interval that follows.
    pub fn append(&mut self, next: Self) {
        self.leaves += next.leaves.after(self.survivors);
        self.survivors += next.survivors;
    }
}

/// A prime that the sieve crosses off, with its leaves.
struct SievingPrime {
    run: LeafRun,
    /// Neither this prime nor a larger one has a leaf in a segment that starts after this integer.
    last_low: u64,
    /// The nanoseconds for each integer to cross off this prime and all the smaller ones.
    sieving_cost: f64,
}

/// The primes and patterns that every job of D reads.
pub struct HardLeaves<'a> {
    tables: &'a Tables,
    patterns: Patterns,
    /// The primes from 7 to the fourth root of x. No larger prime has a hard leaf.
    primes: Vec<SievingPrime>,
}

impl<'a> HardLeaves<'a> {
    pub fn new<W: Weight>(tables: &'a Tables) -> Self {
        let (params, z) = (tables.params, tables.params.z);
        let primes = tables.primes_in(5, params.x_star().min(params.x.isqrt().isqrt() as u64));
        let (patterns, mut sieving_cost) = (Patterns::new::<W>(primes, tables.cpu), 0.0);
        let sieving = |(index, &p): (usize, &u32)| {
            let p = u64::from(p);
            let most = z.min(params.x_over(p * p * p));
            let run = LeafRun::new(p, params.x / u128::from(p), p.max(z / p), most);
            sieving_cost += patterns.removal_cost::<W>(index, p) + PRIME_COST / WINDOW_SPAN as f64;
            SievingPrime { run, last_low: params.x_over(p * p).saturating_add(1), sieving_cost }
        };
        let primes = primes.iter().enumerate().map(sieving).collect();
        Self { tables, patterns, primes }
    }

    /// The nanoseconds that [`Self::answer`] charges in all, for the intervals up to `end`.
    pub fn cost<W: Weight>(&self, end: u64) -> f64 {
        let (mut total, mut low) = (total_cost(&self.primes, |it| &it.run, leaves_cost::<W>), 0);
        for prime in self.primes.iter().rev() {
            let high = prime.last_low.min(end);
            total += (high - std::mem::replace(&mut low, high)) as f64 * prime.sieving_cost;
        }
        total
    }

    /// Sieves `span`, and returns its totals for each prime that may have a leaf in it.
    pub fn answer<W: Weight>(
        &self,
        span: Range<u64>,
        sieve: &mut PhiSieve<W>,
        batch: &mut Batch,
        meter: &mut Meter,
    ) -> Result<Vec<PrimeTotals>, Interrupt> {
        let active = |low| &self.primes[..self.primes.partition_point(|it| low <= it.last_low)];
        let start = |(index, prime): (usize, &SievingPrime)| {
            Multiples::new(&self.patterns, index, prime.run.p, span.start)
        };
        let mut multiples: Vec<_> = active(span.start).iter().enumerate().map(start).collect();
        let mut per_prime = vec![PrimeTotals::default(); multiples.len()];
        for low in span.clone().step_by(WINDOW_SPAN as usize) {
            let (segment, active) = (low..span.end.min(low + WINDOW_SPAN), active(low));
            let cost_per_integer = active.last().map_or(0.0, |it| it.sieving_cost);
            meter.charge((segment.end - low) as f64 * cost_per_integer)?;
            sieve.fill(&segment);
            for ((SievingPrime { run, .. }, totals), multiples) in
                active.iter().zip(&mut per_prime).zip(&mut multiples)
            {
                let (bounds, mut leaves) = (run.cofactors_for(&segment), LeafSum::default());
                if bounds.0 < bounds.1 {
                    meter.charge(run.cost(bounds, leaves_cost::<W>))?;
                    self.tables.visit_cofactors(run.p.into(), bounds, batch, |[odd, even]| {
                        sieve.prepare_for(odd.len() + even.len());
                        leaves += sieve.leaves(run.n, odd);
                        leaves -= sieve.leaves(run.n, even);
                    });
                }
                totals.append(PrimeTotals { leaves, survivors: sieve.total() });
                sieve.remove(multiples);
            }
        }
        Ok(per_prime)
    }

    /// The totals before the first interval, which are all zero.
    pub fn start(&self) -> Vec<PrimeTotals> {
        vec![PrimeTotals::default(); self.primes.len()]
    }

    /// D, from the joined totals of all the intervals.
    pub fn total<W: Weight>(&self, per_prime: &[PrimeTotals]) -> Total {
        let weights = self.primes.iter().map(|prime| W::of(prime.run.p.into()));
        per_prime.iter().zip(weights).map(|(totals, weight)| weight * totals.leaves.partial).sum()
    }
}
