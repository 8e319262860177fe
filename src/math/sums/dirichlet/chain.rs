//! Prefix sums of a series with an inverse or with three or more factors, in about N^(2/3) steps.
//!
//! The series is built up one factor b at a time. If c is the convolution of a and b, then
//!
//! ```text
//! C(v) = Σ b(k)·A(v // k)
//! ```
//!
//! gives the prefix sum C from the prefix sum A. Solved for its first term, it gives A from C,
//! which divides the series by b. This recurrence is needed only at the *large* points, those above
//! a bound u near N^(2/3), since a sieve gives A at the others. The terms that it reads are of two
//! kinds. The greatest v // k are looked up in a table by index (see [`Points`]), and the smaller
//! ones are the leaves of [`super::leaves`].

use super::formula::Formula;
use super::hyperbola::{product_cost, product_sums};
use super::leaves::{BLOCK_VISIT_COST, Blocks, LEAF_COST, leaves};
use super::mertens::{self, MERTENS_COST};
use super::points::{Points, floor_root};
use super::series::{Factor, Series};
use super::sieve::{MOST_SIEVED, POINT_COST, Sieve, series_cost};
use super::wheel::Wheel::PrimeToSix;
use crate::base::control::{Interrupt, Meter};
use crate::math::sums::jobs::{each_item, in_batches};
use crate::math::sums::word_ring::{Kind, WordRing};

/// The table has at most this many entries for each large point. A longer table shortens the sieve
/// for the leaves, which matters because every large point visits every block of that sieve.
const TABLE_RATIO: u64 = 16;
const LONGEST_BLOCK: u64 = 1 << 21;
/// The nanoseconds for a term that is read from the table.
const TABLE_COST: f64 = 3.0;

/// A plan for the prefix sums of a series, built up one factor at a time.
#[derive(Clone, Copy, Debug)]
pub struct Chain {
    points: Points,
    /// The number of large points.
    large: u64,
    blocks: Blocks,
    /// The estimated nanoseconds, not counting [`Chain::point_cost`] for each wanted point.
    pub cost: f64,
}

/// One step of a chain, which multiplies or divides by `factor`. `sieved` is the series whose
/// prefix sum is A in that step: the operand of a product, or the result of a division.
struct Link<'a> {
    factor: &'a Factor,
    divides: bool,
    sieved: Series,
}

/// Splits a series into up to two first factors, whose product needs no sieve, the middle links,
/// and the last link. The last link's factor has the costliest formula, so it is applied only at
/// the wanted points.
fn links(series: &Series) -> (&[Factor], Vec<Link<'_>>, Option<Link<'_>>) {
    let part = |above: usize, below: usize| Series {
        numerator: series.numerator[..above].to_vec(),
        denominator: series.denominator[..below].to_vec(),
        wheel: series.wheel,
    };
    let early = series.numerator.len().saturating_sub(1);
    let product =
        |at, below| Link { factor: &series.numerator[at], divides: false, sieved: part(at, below) };
    let quotient = |(at, factor)| Link { factor, divides: true, sieved: part(early, at + 1) };
    let links = (2..early)
        .map(|at| product(at, 0))
        .chain(series.denominator.iter().enumerate().map(quotient));
    let last = (early < series.numerator.len()).then(|| product(early, series.denominator.len()));
    (&series.numerator[..early.min(2)], links.collect(), last)
}

impl Link<'_> {
    /// The nanoseconds for the leaves of v, divided by √v.
    fn leaves_cost(&self, kind: Kind) -> f64 {
        let terms = self.sieved.terms(self.factor);
        let is_mertens =
            terms.are_ones() && self.sieved.factors().eq([self.factor]) && self.divides;
        if is_mertens { MERTENS_COST } else { (2.0 * LEAF_COST + terms.cost(kind)) / 3.0 }
    }
}

impl Chain {
    /// The quickest plan that fits in `memory` bytes.
    pub fn new(series: &Series, points: Points, kind: Kind, memory: f64) -> Option<Self> {
        let (top, (first, links, last)) = (points.at(1), links(series));
        let all = || links.iter().chain(&last);
        // After a division the table already holds A, so the last link needs no sieve to fill it.
        let tabled = all().take(links.len() + usize::from(series.denominator.is_empty()));
        // The costs are nanoseconds: `sieving` and `resieving` for each number that is sieved for the
        // table and for the leaves, and `per_root` for each large point v, divided by √v.
        let sieving: f64 = tabled.map(|link| series_cost(&link.sieved, kind)).sum();
        let resieving: f64 = all().map(|link| series_cost(&link.sieved, kind) + 1.5).sum();
        let mut per_root: f64 = links.iter().map(|link| link.leaves_cost(kind)).sum();
        if let [a, b] = first {
            per_root += product_cost(&series.terms(a), &series.terms(b), 1 << 40, kind)
                / f64::from(1 << 20);
        }
        let setup: f64 =
            series.factors().map(|it| 3e4 + 2.0 * series.terms(it).setup_cost(kind)).sum();
        // A quarter of the memory goes to the sieve's blocks, and the rest to the table.
        let len = ((memory / 4.0 / 24.0) as u64).clamp(1, LONGEST_BLOCK);
        let plan = |bound: u64| {
            let large = points.above(bound);
            let room = (0.75 * memory - large as f64 * (32.0 + kind.bytes())) / kind.bytes();
            let entries = large.saturating_mul(TABLE_RATIO).min(room as u64).min(points.n - 1);
            let blocks = Blocks { bound: points.at(entries + 1), len };
            let (count, exponent) = (large as f64, 1.0 - 0.5 / f64::from(points.root));
            // This is the sum of √v over the large points, taken as an integral.
            let roots = (top as f64).sqrt() * count.powf(exponent) / exponent;
            let per_link = entries as f64 * (POINT_COST + TABLE_COST * (count + 1.0).ln() / 3.0)
                + count * BLOCK_VISIT_COST * blocks.count();
            let cost = bound as f64 * sieving + blocks.bound as f64 * resieving + roots * per_root;
            let cost = setup + cost + per_link * links.len().max(1) as f64;
            (entries >= large).then_some(Self { points, large, blocks, cost })
        };
        // Candidates for u fall by a quarter each, down to √N.
        let bounds = std::iter::successors(Some(top.min(MOST_SIEVED)), |bound| Some(bound * 3 / 4));
        let plans = bounds.take_while(|&bound| bound >= top.isqrt().max(1)).filter_map(plan);
        plans.min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    /// The nanoseconds for each wanted point v, divided by √v.
    pub fn point_cost(series: &Series, kind: Kind) -> f64 {
        links(series).2.map_or(0.0, |link| link.leaves_cost(kind))
    }

    /// Returns the prefix sums at the `wanted` points, which are in descending order. If `weights`
    /// are given, only the weighted total of the results is right, since the parts that cancel in
    /// that total are skipped.
    pub fn run<R: WordRing>(
        &self,
        ring: R,
        series: &Series,
        (wanted, weights): (&[u64], Option<&[R::E]>),
        meter: &Meter,
    ) -> Result<Vec<R::E>, Interrupt> {
        let formula = |factor| Formula::new(ring, series.terms(factor), &mut meter.clone());
        let (first, links, last) = links(series);
        let large: Vec<_> = (1..=self.large).map(|index| self.points.at(index)).collect();
        let mut table = match first {
            [] => vec![ring.of(1); large.len()],
            [a] => {
                let (a, mut sums) = (formula(a)?, vec![R::E::default(); large.len()]);
                each_item(meter, &mut sums, |at, sum, meter| {
                    *sum = a.sum(large[at]);
                    meter.charge(a.cost)
                })?;
                sums
            }
            [a, b, ..] => product_sums(&formula(a)?, &formula(b)?, &large, meter)?,
        };
        for (at, link) in links.iter().enumerate() {
            table.truncate(large.len());
            let (a, b) =
                (self.extend(ring, &link.sieved, &mut table, meter)?, formula(link.factor)?);
            if link.divides {
                let needed = match weights.filter(|_| last.is_none() && at + 1 == links.len()) {
                    Some(weights) => self.needed(&b, wanted, weights, meter)?,
                    None => vec![true; large.len()],
                };
                self.divide(&a, &b, &mut table, (&large, &needed), meter)?;
            } else {
                table = self.multiply(&a, &b, &table, &large, meter)?;
            }
        }
        let sieved = last.as_ref().map_or(series, |link| &link.sieved);
        let a = self.extend(ring, sieved, &mut table, meter)?;
        if let Some(link) = last {
            return self.multiply(&a, &formula(link.factor)?, &table, wanted, meter);
        }
        let (tabled, small) = wanted.split_at(wanted.partition_point(|&v| v > self.blocks.bound));
        let mut sums: Vec<_> =
            tabled.iter().map(|&v| table[self.points.index(v) as usize - 1]).collect();
        sums.resize(wanted.len(), R::E::default());
        a.sums_at(&mut sums[tabled.len()..], &|at| small[at], meter)?;
        Ok(sums)
    }

    /// Extends the table from the large points to its full length by sieving `series`, and returns
    /// the sieve.
    fn extend<R: WordRing>(
        &self,
        ring: R,
        series: &Series,
        table: &mut Vec<R::E>,
        meter: &Meter,
    ) -> Result<Sieve<R>, Interrupt> {
        let sieve = Sieve::of_series(ring, series, self.points.at(self.large + 1), meter)?;
        let (known, len) = (table.len(), self.points.above(self.blocks.bound) as usize);
        table.reserve_exact(len - known);
        table.resize(len, R::E::default());
        sieve.sums_at(&mut table[known..], &|at| self.points.at((known + at) as u64 + 1), meter)?;
        Ok(sieve)
    }

    fn leaves<R: WordRing>(
        &self,
        a: &Sieve<R>,
        b: &Formula<R>,
        points: &[u64],
        meter: &Meter,
    ) -> Result<Vec<R::E>, Interrupt> {
        let Some(sieve) = a.as_moebius().filter(|_| b.terms.are_ones()) else {
            return leaves(a, b, points, self.blocks, meter);
        };
        let ring = a.ring;
        let convert =
            |sum: i128| ring.mul(ring.signed(sum.signum() as i64), ring.wide(sum.unsigned_abs()));
        Ok(mertens::leaves(sieve, points, self.blocks, meter)?.into_iter().map(convert).collect())
    }

    /// Adds up b(k)·A(v // k) over the k from the rank `first` on whose v // k is in the table. v
    /// is the point of `index`, and `table` lacks the first `skipped` entries.
    fn tabled<R: WordRing>(
        &self,
        b: &Formula<R>,
        index: u64,
        first: u64,
        (skipped, table): (usize, &[R::E]),
        meter: &mut Meter,
    ) -> Result<R::E, Interrupt> {
        let (root, mut sum) = (self.points.root, R::E::default());
        let end = PrimeToSix.count(floor_root((skipped + table.len()) as u64 / index, root));
        in_batches(first..end, TABLE_COST + b.cost / 2.0, meter, |ranks| {
            for k in ranks.map(|rank| PrimeToSix.number(rank)) {
                let multiple = index * if root == 1 { k } else { k.pow(root) };
                sum = b.ring.add_product(sum, b.term(k), table[multiple as usize - 1 - skipped]);
            }
        })?;
        Ok(sum)
    }

    /// Computes C at the `points`, which are in descending order, from the table of A.
    fn multiply<R: WordRing>(
        &self,
        a: &Sieve<R>,
        b: &Formula<R>,
        table: &[R::E],
        points: &[u64],
        meter: &Meter,
    ) -> Result<Vec<R::E>, Interrupt> {
        let mut sums = self.leaves(a, b, points, meter)?;
        each_item(meter, &mut sums, |at, sum, meter| {
            let tabled = self.tabled(b, self.points.index(points[at]), 0, (0, table), meter)?;
            *sum = a.ring.add(*sum, tabled);
            meter.charge(POINT_COST)
        })?;
        Ok(sums)
    }

    /// Finds the large points whose leaves do not cancel in the weighted total of A. For the
    /// Mertens function those are the squarefree indexes, a saving that Hurst uses too.
    fn needed<R: WordRing>(
        &self,
        b: &Formula<R>,
        wanted: &[u64],
        weights: &[R::E],
        meter: &Meter,
    ) -> Result<Vec<bool>, Interrupt> {
        let (ring, zero, root, meter) =
            (b.ring, R::E::default(), self.points.root, &mut meter.clone());
        let mut totals = vec![zero; self.large as usize];
        for (&v, &weight) in wanted.iter().zip(weights) {
            let Some(total) = totals.get_mut(self.points.index(v) as usize - 1) else { break };
            *total = ring.add(*total, weight);
        }
        // Each point passes its weight on to the points that its recurrence reads.
        for index in 1..=self.large {
            let (weight, end) = (totals[index as usize - 1], floor_root(self.large / index, root));
            in_batches(1..PrimeToSix.count(end), TABLE_COST + b.cost / 2.0, meter, |ranks| {
                for k in ranks.map(|rank| PrimeToSix.number(rank)) {
                    let total = &mut totals[(index * k.pow(root)) as usize - 1];
                    *total = ring.sub(*total, ring.mul(b.term(k), weight));
                }
            })?;
        }
        Ok(totals.into_iter().map(|total| total != zero).collect())
    }

    /// Replaces C with A at the `large` points of the table. It skips the leaves of the points that
    /// are not `needed`.
    fn divide<R: WordRing>(
        &self,
        a: &Sieve<R>,
        b: &Formula<R>,
        table: &mut [R::E],
        (large, needed): (&[u64], &[bool]),
        meter: &Meter,
    ) -> Result<(), Interrupt> {
        let chosen = || (0..large.len()).filter(|&at| needed[at]);
        let points: Vec<_> = chosen().map(|at| large[at]).collect();
        for (at, leaves) in chosen().zip(self.leaves(a, b, &points, meter)?) {
            table[at] = a.ring.sub(table[at], leaves);
        }
        let mut end = large.len();
        while end > 0 {
            // Index i reads the indexes from 5i on, since the least k after 1 is 5. So the top four
            // fifths of the unsolved indexes can be solved in parallel.
            let (start, (unsolved, solved)) = (end / 5, table.split_at_mut(end));
            each_item(meter, &mut unsolved[start..], |at, sum, meter| {
                let tabled = self.tabled(b, (start + at) as u64 + 1, 1, (end, solved), meter)?;
                *sum = a.ring.sub(*sum, tabled);
                meter.charge(POINT_COST)
            })?;
            end = start;
        }
        Ok(())
    }
}
