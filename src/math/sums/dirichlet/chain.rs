//! Prefix sums of a series with an inverse or with three or more factors, in about N^(2/3) steps.
//!
//! The series is built up one factor b at a time. If c is the convolution of a and b, then
//!
//! ```text
//! C(v) = Σ b(k)·A(v // k)
//! ```
//!
//! gives C from A, and, solved for its first term, gives A from C. Only the *large* points, above a
//! bound u near N^(2/3), need this. A sieve gives A at the others. The points nearest to u are kept
//! in a table by index, and the rest are the leaves of [`super::leaves`].

use super::formula::Formula;
use super::hyperbola::{product_cost, product_sums};
use super::leaves::{Blocks, LEAF_COST, SHARE_COST, leaves};
use super::mertens::{self, MERTENS_COST};
use super::points::{Points, floor_root};
use super::series::{Factor, Series};
use super::sieve::{MOST_SIEVED, POINT_COST, Sieve, series_cost};
use super::wheel::Wheel::PrimeToSix;
use crate::base::control::{Interrupt, Meter};
use crate::math::sums::jobs::{each_item, in_batches};
use crate::math::sums::word_ring::{Kind, WordRing};

/// The table has at most this many entries for each large point. A longer table shortens the sieve
/// for the leaves, every block of which is visited by every large point.
const TABLE_RATIO: u64 = 16;
const LONGEST_BLOCK: u64 = 1 << 21;
/// The nanoseconds for a term that is read from the table.
const TABLE_COST: f64 = 3.0;

#[derive(Clone, Copy, Debug)]
pub struct Chain {
    points: Points,
    /// The number of large points.
    large: u64,
    blocks: Blocks,
    /// The nanoseconds, apart from those for each wanted point.
    pub cost: f64,
}

/// One factor, and the series that is sieved to apply it.
struct Link<'a> {
    factor: &'a Factor,
    divides: bool,
    sieved: Series,
}

/// Splits a series into three: its first factors, which need no sieve; the links that follow; and
/// the last factor. The last has the costliest formula, so it is applied only at the wanted points.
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
        // The last link reads the table of a division just before it.
        let tabled = all().take(links.len() + usize::from(series.denominator.is_empty()));
        let sieving: f64 = tabled.map(|link| series_cost(&link.sieved, kind)).sum();
        let resieving: f64 = all().map(|link| series_cost(&link.sieved, kind) + 1.5).sum();
        let mut per_root: f64 = links.iter().map(|link| link.leaves_cost(kind)).sum();
        if let [a, b] = first {
            per_root += product_cost(&series.terms(a), &series.terms(b), 1 << 40, kind)
                / f64::from(1 << 20);
        }
        let setup: f64 =
            series.factors().map(|it| 3e4 + 2.0 * series.terms(it).setup_cost(kind)).sum();
        let len = ((memory / 4.0 / 24.0) as u64).clamp(1, LONGEST_BLOCK);
        let plan = |bound: u64| {
            let large = points.above(bound);
            let room = (0.75 * memory - large as f64 * (32.0 + kind.bytes())) / kind.bytes();
            let entries = large.saturating_mul(TABLE_RATIO).min(room as u64).min(points.n - 1);
            let blocks = Blocks { bound: points.at(entries + 1), len };
            let (count, exponent) = (large as f64, 1.0 - 0.5 / f64::from(points.root));
            let roots = (top as f64).sqrt() * count.powf(exponent) / exponent;
            let per_link = entries as f64 * (POINT_COST + TABLE_COST * (count + 1.0).ln() / 3.0)
                + count * SHARE_COST * blocks.count();
            let cost = bound as f64 * sieving + blocks.bound as f64 * resieving + roots * per_root;
            let cost = setup + cost + per_link * links.len().max(1) as f64;
            (entries >= large).then_some(Self { points, large, blocks, cost })
        };
        let bounds = std::iter::successors(Some(top.min(MOST_SIEVED)), |bound| Some(bound * 3 / 4));
        let plans = bounds.take_while(|&bound| bound >= top.isqrt().max(1)).filter_map(plan);
        plans.min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    /// The nanoseconds for each wanted point v, divided by √v.
    pub fn point_cost(series: &Series, kind: Kind) -> f64 {
        links(series).2.map_or(0.0, |link| link.leaves_cost(kind))
    }

    /// Returns the prefix sums at the `wanted` points, which are in falling order. If they have
    /// `weights`, then only the weighted total of the results is right, since the parts that cancel
    /// in it are left out.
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
        let a = self.extend(
            ring,
            last.as_ref().map_or(series, |link| &link.sieved),
            &mut table,
            meter,
        )?;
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

    /// Sieves what is missing from the table, and returns the sieve.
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

    /// The sum of b(k)·A(v // k) over the tabled terms from the rank `first` on, where v has this
    /// index. `table` holds the entries after the first `skipped`.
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

    /// C at the falling `points`, given the table of A.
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
            *sum = a
                .ring
                .add(*sum, self.tabled(b, self.points.index(points[at]), 0, (0, table), meter)?);
            meter.charge(POINT_COST)
        })?;
        Ok(sums)
    }

    /// Whether the leaves of each large point count in a weighted total of A. For the Mertens
    /// function they do only at the squarefree indexes, a saving that Hurst uses too.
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

    /// Replaces C with A at the `large` points of the table, with the leaves that are `needed`.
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
            // The least k after 1 is 5, so these points need only later ones.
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
