//! The prefix sums of a multiplicative function f at every quotient N // i, from one run.
//!
//! A sieve of f gives the sums at the low quotients. Each of the others is a sum of
//! h(n)·G(N // (i·n)), as in [`super::sum`], and they share one table of G.

use dashu_int::IBig;

use super::function::Multiplicative;
use super::points::{Density, Points};
use super::series::{Declined, Series};
use super::sieve::{MOST_SIEVED, POINT_COST, Sieve, factoring_cost};
use super::summatory::Plan;
use super::support::{Support, VISIT_COST, density};
use super::wheel::Wheel;
use crate::base::control::{Control, Interrupt, Meter};
use crate::math::sums::jobs::in_batches;
use crate::math::sums::word_ring::{Kind, Rings, WordRing, with_word_ring};

/// The nanoseconds for one term, apart from its look-up.
const TERM_COST: f64 = 4.0;

/// A plan for the prefix sums of a multiplicative function at all the quotients of N.
#[derive(Clone, Debug)]
pub struct Table {
    pub(super) rings: Rings,
    f: Multiplicative,
    h: Multiplicative,
    g: Plan,
    /// The sums up to this bound come from a sieve.
    sieved: u64,
    memory: usize,
    cost: f64,
}

/// The prefix sums over one ring.
pub struct Sums<E> {
    n: u64,
    /// The sums up to 0, 1, 2 and so on to √N.
    low: Vec<E>,
    /// The sums up to N, N // 2 and so on, above √N.
    high: Vec<E>,
}

/// The prefix sums that a [`Table`] has computed.
pub struct Quotients {
    rings: Rings,
    runs: Vec<Box<dyn Fn(u64) -> u128 + Send + Sync>>,
}

impl Quotients {
    /// The sum from 1 to `bound`, which is a quotient `N // i` or at most √N.
    pub fn sum_to(&self, bound: u64) -> IBig {
        self.rings.combine(self.runs.iter().map(|run| run(bound)))
    }
}

impl<E: Copy> Sums<E> {
    #[inline]
    pub fn at(&self, bound: u64) -> E {
        if bound < self.low.len() as u64 {
            return self.low[bound as usize];
        }
        let index = self.n / bound;
        assert!(self.n / index == bound, "the bound is a quotient");
        self.high[index as usize - 1]
    }
}

impl Table {
    /// Plans the table for `n`, within `memory` bytes. If a `modulus` above 0 is given, the sums
    /// are remainders by it.
    pub fn new(
        f: &Multiplicative,
        n: u64,
        modulus: Option<u64>,
        memory: usize,
    ) -> Result<Self, Declined> {
        Self::with_room(f, n, 0.0, modulus, memory)
    }

    /// As [`Table::new`], in rings that have room for `more_bits` than the sums need.
    pub(super) fn with_room(
        f: &Multiplicative,
        n: u64,
        more_bits: f64,
        modulus: Option<u64>,
        memory: usize,
    ) -> Result<Self, Declined> {
        if n > f.limit || n == 0 {
            return Err(Declined::OutOfRange);
        }
        let f = f.up_to(n);
        let rings = Rings::new(f.bits() + more_bits, modulus).ok_or(Declined::TooLarge)?;
        let (mut h, points, root) = (f.clone(), Points::quotients(n), n.isqrt());
        let g = Series::take_from(&mut h, 1)?;
        // The plan is made for the first ring, which is the widest. Memory is set aside for the
        // results in the other rings.
        let (kind, runs) = (rings.kinds[0], rings.kinds.len() as f64);
        let bytes = 2.0 * root as f64 * kind.bytes();
        let left = memory as f64 - (runs - 1.0) * bytes;
        let g = Plan::new(g, points, &Density::new(|t| t), kind, left * 0.75);
        let g = g.filter(|_| bytes <= left).ok_or(Declined::TooLarge)?;
        let (support, per_term) = (density(&h), TERM_COST + g.lookup_cost);
        let cost = |sieved: u64| {
            let visit = |x: u64| VISIT_COST + per_term * points.above(sieved).min(x) as f64;
            let visits: f64 = support.groups(points).map(|(x, count)| count * visit(x)).sum();
            let sieving = (sieved + root) as f64 * factoring_cost(f.products(1), kind);
            sieving + root as f64 * POINT_COST + if sieved < n { g.cost + visits } else { 0.0 }
        };
        let bounds = (0..64).map(|shift| n >> shift).filter(|it| (root..=MOST_SIEVED).contains(it));
        let sieved = bounds.min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap_or(root);
        let ratio = |it: &Kind| (it.product_cost() / kind.product_cost()).sqrt();
        let cost = cost(sieved) * rings.kinds.iter().map(ratio).sum::<f64>();
        Ok(Self { rings, f, h, g, sieved, memory: (left / 4.0) as usize, cost })
    }

    /// Estimates the nanoseconds on one core.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    pub fn run(&self, control: &Control) -> Result<Quotients, Interrupt> {
        let (meter, mut runs) = (&Meter::open_ended(control, self.cost), Vec::new());
        for &kind in &self.rings.kinds {
            runs.push(with_word_ring!(kind, |ring| {
                let sums = self.sums(ring, meter)?;
                Box::new(move |bound| ring.value(sums.at(bound)))
                    as Box<dyn Fn(u64) -> u128 + Send + Sync>
            }));
        }
        Ok(Quotients { rings: self.rings.clone(), runs })
    }

    pub(super) fn sums<R: WordRing>(
        &self,
        ring: R,
        meter: &Meter,
    ) -> Result<Sums<R::E>, Interrupt> {
        let (n, zero) = (self.f.limit, R::E::default());
        let (points, root) = (Points::quotients(n), n.isqrt());
        let (known, len) = (points.above(self.sieved) as usize, points.above(root) as usize);
        let mut high = if known > 0 { self.highest(ring, known, meter)? } else { Vec::new() };
        high.reserve_exact(len - known);
        high.resize(len, zero);
        let sieve = Sieve::of_function(ring, &self.f, Wheel::All, self.sieved, meter)?;
        sieve.sums_at(&mut high[known..], &|at| points.at((known + at) as u64 + 1), meter)?;
        Ok(Sums { n, low: sieve.running_sums(0..root, zero, meter)?, high })
    }

    /// The sums at the first `count` quotients.
    fn highest<R: WordRing>(
        &self,
        ring: R,
        count: usize,
        meter: &Meter,
    ) -> Result<Vec<R::E>, Interrupt> {
        let (g, support) =
            (self.g.everywhere(ring, meter)?, Support::new(ring, &self.h, meter.control)?);
        let team = meter.team(self.memory, count as f64 * ring.kind().bytes());
        let add = |sums: &mut Vec<R::E>, x: u64, value, meter: &mut Meter| {
            in_batches(0..x.min(count as u64), TERM_COST + self.g.lookup_cost, meter, |batch| {
                for (sum, at) in sums[batch.start as usize..].iter_mut().zip(batch) {
                    *sum = ring.add_product(*sum, value, g.at(x / (at + 1)));
                }
            })
        };
        let shares =
            support.visit(self.f.limit, (&team, meter), || vec![R::E::default(); count], add)?;
        Ok((0..count).map(|at| ring.total(shares.iter().map(|share| share[at]))).collect())
    }
}
