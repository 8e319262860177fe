//! Gourdon's terms A, B and C: the easy leaves, which need only F(t), the weight of the primes up
//! to t.
//!
//! One sieve of the primes up to x / y serves all three terms. The leaves of a prime p that fall in
//! one window of that sieve have consecutive cofactors, so they are answered together.
//!
//! Each job sieves its own interval without knowing the weight of the primes before it. That weight
//! is added when the results are joined (see [`LeafSum`]), so jobs may run in any order.

use std::ops::Range;

use super::cofactors::Batch;
use super::dividend::Dividend;
use super::lanes::WINDOW_WORDS;
use super::large_primes::LargePrimes;
use super::leaf_run::{LeafRun, total_cost};
use super::tables::Tables;
use super::weight::{ONE, Total, Weight, ZERO};
use super::window::{LeafSum, WINDOW_SPAN, Window, divisors_for};
use crate::base::control::{Interrupt, Meter};
use crate::math::arithmetic::roots::cube_root;
use crate::math::sieve::wheel::WHEEL_PRIMES;
use crate::math::sieve::{self, Sieve};

/// The nanoseconds to set up a [`LeafRun`].
const RUN_COST: f64 = 100.0;
/// The nanoseconds to see whether a run has leaves in a window.
const CHECK_COST: f64 = 10.0;
/// The nanoseconds that B takes for each integer in (y, √x].
const LARGE_COST: f64 = 1.0;

/// The nanoseconds for this many leaves of one prime in one window.
fn leaves_cost<W: Weight>(leaves: f64) -> f64 {
    70.0 + leaves * if W::SUMS { 2.2 } else { 1.5 }
}

fn sieve_cost(span: &Range<u64>) -> f64 {
    sieve::cost(span.start, span.end - 1)
}

/// The sums of the leaves that belong to one interval of the sieve.
#[derive(Clone, Copy, Default)]
pub struct EasyTotals {
    pub a: LeafSum,
    pub b: LeafSum,
    pub c: LeafSum,
    /// The sum of the squares of the weights of B's primes.
    pub b_squares: Total,
    /// The weight of the primes in the interval.
    primes: Total,
}

impl EasyTotals {
    /// The totals before the first interval, which hold only the primes 2, 3 and 5.
    pub fn start<W: Weight>() -> Self {
        Self { primes: WHEEL_PRIMES.map(W::of).iter().sum(), ..Self::default() }
    }

    /// Adds the totals of the interval that follows.
    pub fn append(&mut self, next: Self) {
        self.a += next.a.after(self.primes);
        self.b += next.b.after(self.primes);
        self.c += next.c.after(self.primes);
        self.b_squares += next.b_squares;
        self.primes += next.primes;
    }
}

struct EasyRun {
    run: LeafRun,
    /// If this is set, the run has been shortened by symmetry. Its cofactors are all primes, and
    /// those above this bound count twice.
    double_above: Option<u32>,
}

/// The runs of leaves of A and C, which every job reads.
pub struct EasyLeaves<'a> {
    tables: &'a Tables,
    a: Vec<EasyRun>,
    c: Vec<EasyRun>,
    /// The terms of C that have a closed form once the runs are shortened by symmetry.
    pub c_closed_form: Total,
}

impl<'a> EasyLeaves<'a> {
    pub fn new<W: Weight>(tables: &'a Tables, meter: &mut Meter) -> Result<Self, Interrupt> {
        let params = tables.params;
        let (y, z, x_star) = (params.y, params.z, params.x_star());
        let f = |t| tables.pi.total::<W>(t);
        // `root` must be at most y, so that all the run's bounds are within the tables.
        let symmetric = |p, n, above, root| EasyRun {
            run: LeafRun::new(p, n, above, root),
            double_above: Some(params.x_over(p * y) as u32),
        };
        let primes = tables.each_prime(x_star, cube_root(params.x));
        let mut a = Vec::with_capacity(primes.len());
        for p in primes {
            let n = params.x / u128::from(p);
            a.push(symmetric(p, n, p, n.isqrt() as u64));
            meter.charge(RUN_COST)?;
        }
        let (mut c, mut c_closed_form) = (Vec::new(), ZERO);
        for p in tables.each_prime(5, x_star) {
            let n = params.x / u128::from(p);
            let above = params.x_over(u128::from(p).pow(3)).max(z / p).max(p);
            let (root, double_above) = (n.isqrt() as u64, params.x_over(p * y));
            if p * p > z && root < y && above <= double_above {
                // The cofactors are primes q, and a leaf counts the primes r with q r ≤ n. By
                // symmetry in q and r, the leaves with q above √n are replaced by counting some
                // below it twice.
                let past_root = f(y) * f(double_above) - f(root) * f(root);
                let constants = (ONE - f(p - 1)) * (f(y) - f(above));
                c_closed_form += W::of(p) * (past_root + constants);
                c.push(symmetric(p, n, above, root));
            } else if above < z {
                c.push(EasyRun { run: LeafRun::new(p, n, above, z), double_above: None });
            }
            meter.charge(RUN_COST)?;
        }
        Ok(Self { tables, a, c, c_closed_form })
    }

    /// The nanoseconds that [`Self::answer`] charges in all, given all the intervals.
    pub fn cost<W: Weight>(&self, spans: &[Range<u64>]) -> f64 {
        let root = self.tables.params.x.isqrt() as f64;
        let reach = |it: &EasyRun| root.min(it.run.n.float / f64::from(it.run.p));
        let of_runs = |runs: &[EasyRun]| {
            let checks = runs.iter().map(reach).sum::<f64>() / WINDOW_SPAN as f64;
            checks * CHECK_COST + total_cost(runs, |it| &it.run, leaves_cost::<W>)
        };
        of_runs(&self.a)
            + of_runs(&self.c)
            + (root - self.tables.params.y as f64) * LARGE_COST
            + spans.iter().map(sieve_cost).sum::<f64>()
    }

    /// Sieves `span` and adds up the leaves that belong to it. Its ends are multiples of
    /// [`super::phi_sieve::SPAN_UNIT`].
    pub fn answer<W: Weight>(
        &self,
        span: Range<u64>,
        window: &mut Window<W>,
        batch: &mut Batch,
        meter: &mut Meter,
    ) -> Result<EasyTotals, Interrupt> {
        let params = self.tables.params;
        let (x, root) = (Dividend::new(params.x), params.x.isqrt() as u64);
        let large_for = |span: &Range<u64>| {
            let (above, most) = divisors_for(x, span);
            (above.clamp(params.y, root), most.clamp(params.y, root))
        };
        let mut large = LargePrimes::new(large_for(&span), params.largest_in_lanes);
        let mut sieve = Sieve::new(span.start, span.end - 1);
        let cost_per_integer = sieve_cost(&span) / (span.end - span.start) as f64;
        let mut all = EasyTotals::default();
        while let Some(segment) = sieve.next_segment(meter.control)? {
            for piece in segment.pieces(WINDOW_WORDS) {
                let mut easy = EasyTotals {
                    primes: window.fill(piece.low, piece.words),
                    ..EasyTotals::default()
                };
                if piece.low <= root + 1 {
                    easy.a = self.runs::<W>(&self.a, window, batch, meter)?;
                    easy.c = self.runs::<W>(&self.c, window, batch, meter)?;
                }
                let span = window.span();
                let (above, most) = large_for(&span);
                (easy.b, easy.b_squares) = large.leaves_above(above, x, window, meter.control)?;
                let sieving = (span.end - span.start) as f64 * cost_per_integer;
                meter.charge(sieving + (most - above) as f64 * LARGE_COST)?;
                all.append(easy);
            }
        }
        Ok(all)
    }

    /// Adds up the leaves of `runs` that belong to `window`.
    fn runs<W: Weight>(
        &self,
        runs: &[EasyRun],
        window: &Window<W>,
        batch: &mut Batch,
        meter: &mut Meter,
    ) -> Result<LeafSum, Interrupt> {
        let (tables, span) = (self.tables, window.span());
        let mut all = LeafSum::default();
        for EasyRun { run, double_above } in runs {
            let (p, divisors) = (u64::from(run.p), divisors_for(run.n, &span));
            // Every cofactor exceeds p, so neither this prime nor a larger one has a leaf this
            // high.
            if divisors.1 <= p {
                break;
            }
            let (above, most) = run.clip(divisors);
            if above >= most {
                meter.charge(CHECK_COST)?;
                continue;
            }
            meter.charge(CHECK_COST + run.cost((above, most), leaves_cost::<W>))?;
            let mut leaves = LeafSum::default();
            if let Some(double_above) = double_above.map(u64::from) {
                leaves = window.leaves(run.n, tables.primes_in(above.max(double_above), most));
                leaves += leaves;
                leaves += window.leaves(run.n, tables.primes_in(above, most.min(double_above)));
            } else {
                tables.visit_cofactors(p, (above, most), batch, |[odd, even]| {
                    leaves += window.leaves(run.n, odd);
                    leaves -= window.leaves(run.n, even);
                });
                // Each leaf is φ(t, p) = F(t) - F(p - 1) + 1, since the primes below p are gone and
                // 1 remains.
                leaves = leaves.after(ONE - tables.pi.total::<W>(p - 1));
            }
            all += leaves.times(W::of(p));
        }
        Ok(all)
    }
}
