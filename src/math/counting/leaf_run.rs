//! All the leaves of one prime, called its *run*, and an estimate of what they cost.

use std::ops::Range;

use super::dividend::Dividend;
use super::window::{WINDOW_SPAN, divisors_for};

/// The nanoseconds for each integer to pick out the cofactors by their keys.
const SCAN_COST: f64 = 0.05;
/// The cost of a long list of runs is estimated from about this many.
const SAMPLED_RUNS: usize = 1 << 10;

/// The leaves x / (p m) of one prime p. The struct is kept small, since there is one for each prime
/// up to ∛x.
#[derive(Clone, Copy)]
pub struct LeafRun {
    /// The dividend x / p, which all the leaves share.
    pub n: Dividend,
    pub p: u32,
    /// The cofactors m are those in `(above, most]`.
    above: u32,
    most: u32,
    /// The estimated share of the integers in that range that are cofactors.
    density: f32,
}

impl LeafRun {
    /// `n` is x / p, and `most` is at most z.
    pub fn new(p: u64, n: u128, above: u64, most: u64) -> Self {
        // The density is 0.56 / ln p by Mertens's theorem, or 1 / ln(most) if all the cofactors are
        // primes. The logarithm is taken roughly, for speed.
        let (share, of) = if p * p < most { (0.56, p) } else { (1.0, most) };
        let density = share / (0.35 + 0.69 * of.max(2).ilog2() as f32);
        let (p, above, most) = (p as u32, above.min(most) as u32, most as u32);
        Self { n: Dividend::new(n), p, above, most, density }
    }

    /// The part of `(above, most]` that lies within the run's cofactors.
    #[inline]
    pub fn clip(&self, (above, most): (u64, u64)) -> (u64, u64) {
        (above.max(self.above.into()), most.min(self.most.into()))
    }

    /// The bounds of the cofactors whose leaves belong to `span`.
    #[inline]
    pub fn cofactors_for(&self, span: &Range<u64>) -> (u64, u64) {
        self.clip(divisors_for(self.n, span))
    }

    /// The nanoseconds for the cofactors in `(above, most]`, whose leaves lie in one window.
    /// `leaves_cost` gives the nanoseconds for a number of such leaves.
    #[inline]
    pub fn cost(&self, (above, most): (u64, u64), leaves_cost: impl Fn(f64) -> f64) -> f64 {
        self.cost_of_width((most - above) as i64 as f64, most, leaves_cost)
    }

    #[inline]
    fn cost_of_width(&self, width: f64, most: u64, leaves_cost: impl Fn(f64) -> f64) -> f64 {
        let scan = if u64::from(self.p).pow(2) < most { SCAN_COST } else { 0.0 };
        width * scan + leaves_cost(width * f64::from(self.density))
    }

    /// [`LeafRun::cost`] added up over all windows. The cofactors are taken in ranges that grow by
    /// an eighth, within which all windows cost about the same.
    fn total_cost(&self, leaves_cost: fn(f64) -> f64) -> f64 {
        let (mut above, mut total) = (u64::from(self.above), 0.0);
        while above < self.most.into() {
            let most = (above + above / 8 + 1).min(self.most.into());
            let width = (most - above) as f64;
            let windows = self.n.float * width / (above * most) as f64 / WINDOW_SPAN as f64;
            let visits = windows.min(width);
            total += visits * self.cost_of_width(width / visits, most, leaves_cost);
            above = most;
        }
        total
    }
}

/// Estimates the nanoseconds for all of `runs` from a sample, since neighbouring runs cost about
/// the same.
pub fn total_cost<T>(runs: &[T], run: fn(&T) -> &LeafRun, leaves_cost: fn(f64) -> f64) -> f64 {
    let alike = runs.chunks(runs.len() / SAMPLED_RUNS + 1);
    alike
        .map(|alike| alike.len() as f64 * run(&alike[alike.len() / 2]).total_cost(leaves_cost))
        .sum()
}
