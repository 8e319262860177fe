//! The prefix sums of a series at a set of points, by the cheapest mix of methods.
//!
//! The lowest points are looked up in a table of every prefix sum. The middle ones are read from a
//! segmented sieve as it passes them. The highest are computed by the hyperbola method or a
//! [`Chain`].

use super::chain::Chain;
use super::formula::Formula;
use super::hyperbola::{product_cost, product_sums};
use super::points::{Density, Points};
use super::series::Series;
use super::sieve::{MOST_SIEVED, POINT_COST, Sieve, series_cost};
use super::wheel::Wheel;
use crate::base::control::{Interrupt, Meter};
use crate::math::sums::word_ring::{Kind, WordRing};

/// The nanoseconds to list a point, and to sort it.
const LISTING_COST: f64 = 30.0;
/// The nanoseconds to store an entry of the table.
const ENTRY_COST: f64 = 3.0;

#[derive(Clone, Debug)]
pub struct Plan {
    pub series: Series,
    points: Points,
    /// The table reaches this bound.
    pub tabled: u64,
    /// The points above the table and up to this bound are read from a sieve.
    sieved: u64,
    chain: Option<Chain>,
    /// The nanoseconds for all the sums, and for one look-up.
    pub cost: f64,
    pub lookup_cost: f64,
}

/// The summatory function of a series, ready for look-ups.
pub enum Summatory<R: WordRing> {
    /// The series is 1, and so is every prefix sum.
    One(R::E),
    Closed(Formula<R>),
    Tabled(Tables<R>),
}

pub struct Tables<R: WordRing> {
    ring: R,
    wheel: Wheel,
    points: Points,
    tabled: u64,
    /// The sum before each rank.
    table: Vec<R::E>,
    /// The sums at the points above the table, by index.
    sums: Vec<R::E>,
}

impl Plan {
    /// The quickest plan for the points of `indexes` that fits in `memory` bytes.
    pub fn new(
        series: Series,
        points: Points,
        indexes: &Density,
        kind: Kind,
        memory: f64,
    ) -> Option<Self> {
        let terms: Vec<_> = series.factors().map(|factor| series.terms(factor)).collect();
        let setup = terms.iter().map(|it| it.setup_cost(kind)).sum();
        if series.is_closed() {
            let lookup_cost = terms.first().map_or(0.0, |it| it.cost(kind));
            return Some(Self {
                series,
                points,
                tabled: u64::MAX,
                sieved: 0,
                chain: None,
                cost: setup,
                lookup_cost,
            });
        }
        let chain = match series.needs_chain() {
            true => Some(Chain::new(&series, points, kind, memory / 2.0)?),
            false => None,
        };
        let per_root = chain.map(|_| Chain::point_cost(&series, kind));
        let point_cost = |v: u64| match per_root {
            Some(per_root) => per_root * (v as f64).sqrt(),
            None => product_cost(&terms[0], &terms[1], v, kind),
        };
        let (top, sieving, density) =
            (points.at(1), series_cost(&series, kind), series.wheel.density());
        let mut groups = indexes.groups(points).peekable();
        // As the bound falls, these are the number and the cost of the points above it.
        let (mut count, mut above) = (0.0, 0.0);
        let (mut best_sieve, mut best) = ((f64::INFINITY, 0), (f64::INFINITY, 0, 0));
        for bound in (0..=top.ilog2()).map(|shift| top >> shift) {
            while let Some((v, members)) = groups.next_if(|group| group.0 > bound) {
                let started = chain.filter(|_| count == 0.0).map_or(0.0, |chain| chain.cost);
                (count, above) = (count + members, above + started + members * point_cost(v));
            }
            if bound <= MOST_SIEVED && above + bound as f64 * sieving < best_sieve.0 {
                best_sieve = (above + bound as f64 * sieving, bound);
            }
            let (rest, sieved) = if above < best_sieve.0 { (above, bound) } else { best_sieve };
            let entries = bound as f64 * density;
            let cost = rest
                + bound as f64 * sieving
                + entries * ENTRY_COST
                + count * (LISTING_COST + POINT_COST);
            // A list of points is dropped before the table is made, so only the larger of the two
            // counts. The sums at all the points, where those are wanted, stay beside the table.
            let bytes = (entries + count) * kind.bytes();
            let bytes = bytes.max(2.0 * count * (8.0 + kind.bytes()));
            if bytes <= memory / 2.0 && cost < best.0 {
                best = (cost, bound, sieved);
            }
        }
        let (cost, tabled, sieved) = (best.0 + setup + 2e4, best.1, best.2);
        cost.is_finite().then_some(Self {
            series,
            points,
            tabled,
            sieved,
            chain,
            cost,
            lookup_cost: 1.0,
        })
    }

    /// The sum of each weight times the prefix sum at its point. The points are in falling order.
    pub fn weighted_total<R: WordRing>(
        &self,
        ring: R,
        points: &[u64],
        weights: &[R::E],
        meter: &Meter,
    ) -> Result<R::E, Interrupt> {
        let sums = self.sums_at(ring, points, Some(weights), meter)?;
        Ok(ring.total(sums.into_iter().zip(weights).map(|(sum, &weight)| ring.mul(sum, weight))))
    }

    /// The prefix sums at all the points.
    pub fn everywhere<R: WordRing>(
        &self,
        ring: R,
        meter: &Meter,
    ) -> Result<Summatory<R>, Interrupt> {
        let high: Vec<_> =
            (1..=self.points.above(self.tabled)).map(|index| self.points.at(index)).collect();
        self.with_table(ring, self.sums_at(ring, &high, None, meter)?, meter)
    }

    /// Builds the table of prefix sums up to [`Plan::tabled`]. `sums` are those at the points above
    /// it, by index, and may be empty if none will be looked up.
    pub fn with_table<R: WordRing>(
        &self,
        ring: R,
        sums: Vec<R::E>,
        meter: &Meter,
    ) -> Result<Summatory<R>, Interrupt> {
        let Self { ref series, points, tabled, .. } = *self;
        if series.is_closed() {
            return match series.numerator[..] {
                [] => Ok(Summatory::One(ring.of(1))),
                _ => self.formula(ring, 0, meter).map(Summatory::Closed),
            };
        }
        let (sieve, wheel) = (Sieve::of_series(ring, series, tabled, meter)?, series.wheel);
        let table = sieve.running_sums(0..wheel.count(tabled), R::E::default(), meter)?;
        Ok(Summatory::Tabled(Tables { ring, wheel, points, tabled, table, sums }))
    }

    fn formula<R: WordRing>(
        &self,
        ring: R,
        at: usize,
        meter: &Meter,
    ) -> Result<Formula<R>, Interrupt> {
        Formula::new(ring, self.series.terms(&self.series.numerator[at]), &mut meter.clone())
    }

    /// The sums at falling points above the table. [`Chain::run`] explains the `weights`.
    fn sums_at<R: WordRing>(
        &self,
        ring: R,
        points: &[u64],
        weights: Option<&[R::E]>,
        meter: &Meter,
    ) -> Result<Vec<R::E>, Interrupt> {
        let (high, low) = points.split_at(points.partition_point(|&v| v > self.sieved));
        let mut sums = match &self.chain {
            _ if high.is_empty() => Vec::new(),
            Some(chain) => chain.run(ring, &self.series, (high, weights), meter)?,
            None => {
                let formula = |at| self.formula(ring, at, meter);
                product_sums(&formula(0)?, &formula(1)?, high, meter)?
            }
        };
        if let Some(&top) = low.first() {
            sums.reserve_exact(low.len());
            sums.resize(points.len(), R::E::default());
            let sieve = Sieve::of_series(ring, &self.series, top, meter)?;
            sieve.sums_at(&mut sums[high.len()..], &|at| low[at], meter)?;
        }
        Ok(sums)
    }
}

impl<R: WordRing> Summatory<R> {
    /// The prefix sum at one of the points, or at any number from 1 to the table's bound.
    #[inline(always)]
    pub fn at(&self, v: u64) -> R::E {
        match self {
            Self::One(one) => *one,
            Self::Closed(formula) => formula.sum(v),
            Self::Tabled(it) if v <= it.tabled => it.table[it.wheel.count(v) as usize],
            Self::Tabled(it) => it.sums[it.points.index(v) as usize - 1],
        }
    }

    /// The term at one of the wheel's numbers, up to the table's bound.
    #[inline(always)]
    pub fn term(&self, n: u64) -> R::E {
        match self {
            Self::One(one) if n == 1 => *one,
            Self::One(_) => R::E::default(),
            Self::Closed(formula) => formula.term(n),
            Self::Tabled(it) => it.ring.sub(self.at(n), it.table[it.wheel.count(n) as usize - 1]),
        }
    }
}
