//! Prefix sums of a multiplicative function by sieving, on all threads.

use std::ops::Range;

use super::factor_sieve::{FactorSieve, Scratch};
use super::formula::Formula;
use super::function::Multiplicative;
use super::moebius::{self, MoebiusSieve};
use super::series::Series;
use super::wheel::Wheel;
use crate::base::control::{Interrupt, Meter};
use crate::math::sums::jobs::each;
use crate::math::sums::word_ring::{Kind, WordRing};

/// No sieve goes further than this, so floats hold its numbers exactly.
pub const MOST_SIEVED: u64 = 1 << 50;
const MOST_JOBS: u64 = 512;

// These costs are nanoseconds on one core.
const MOEBIUS_COST: f64 = 0.9;
const FACTORING_COST: f64 = 4.0;
pub const POINT_COST: f64 = 8.0;

pub struct Sieve<R: WordRing> {
    pub ring: R,
    pub wheel: Wheel,
    source: Source<R>,
    /// The nanoseconds for each of the wheel's numbers.
    cost: f64,
}

enum Source<R: WordRing> {
    /// The series is the inverse of one factor, so its coefficient is μ(n) times that factor's. The
    /// formula is None if the factor is ζ(s).
    Moebius(MoebiusSieve, Option<Formula<R>>),
    Factors(FactorSieve<R>),
}

#[derive(Default)]
struct Segment<E> {
    signs: Vec<i8>,
    values: Vec<E>,
    scratch: Scratch<E>,
}

/// The nanoseconds to sieve a series, for each integer.
pub fn series_cost(series: &Series, kind: Kind) -> f64 {
    series.wheel.density()
        * match (&series.numerator[..], &series.denominator[..]) {
            ([], [factor]) if series.terms(factor).are_ones() => MOEBIUS_COST,
            ([], [factor]) => MOEBIUS_COST + series.terms(factor).cost(kind) / 2.0,
            _ => factoring_cost(
                series.factors().map(|it| (1.0 + it.power as f64).log2()).sum(),
                kind,
            ),
        }
}

/// The nanoseconds to sieve one number, if the value at a prime takes this many products.
pub fn factoring_cost(products: f64, kind: Kind) -> f64 {
    FACTORING_COST + (3.0 + products) * kind.product_cost()
}

impl<R: WordRing> Sieve<R> {
    pub fn of_series(
        ring: R,
        series: &Series,
        bound: u64,
        meter: &Meter,
    ) -> Result<Self, Interrupt> {
        let cost = series_cost(series, ring.kind()) / series.wheel.density();
        let ([], [factor]) = (&series.numerator[..], &series.denominator[..]) else {
            let sieve =
                Self::of_function(ring, &series.function(bound), series.wheel, bound, meter)?;
            return Ok(Self { cost, ..sieve });
        };
        let terms = Some(series.terms(factor)).filter(|terms| !terms.are_ones());
        let twist = terms.map(|terms| Formula::new(ring, terms, &mut meter.clone())).transpose()?;
        let source = Source::Moebius(MoebiusSieve::new(bound, meter.control)?, twist);
        Ok(Self { ring, wheel: series.wheel, source, cost })
    }

    pub fn of_function(
        ring: R,
        f: &Multiplicative,
        wheel: Wheel,
        bound: u64,
        meter: &Meter,
    ) -> Result<Self, Interrupt> {
        let source =
            Source::Factors(FactorSieve::new(f.in_ring(ring), wheel, bound, meter.control)?);
        Ok(Self { ring, wheel, source, cost: factoring_cost(f.products(1), ring.kind()) })
    }

    /// The sieve for μ, if that is the function.
    pub fn as_moebius(&self) -> Option<&MoebiusSieve> {
        if let Source::Moebius(sieve, None) = &self.source { Some(sieve) } else { None }
    }

    fn segment(&self) -> usize {
        match &self.source {
            Source::Moebius(..) => moebius::SEGMENT,
            Source::Factors(sieve) => sieve.segment(),
        }
    }

    fn fill(
        &self,
        first: u64,
        values: &mut [R::E],
        signs: &mut Vec<i8>,
        scratch: &mut Scratch<R::E>,
    ) {
        let (sieve, twist) = match &self.source {
            Source::Factors(sieve) => return sieve.fill(first, values, scratch),
            Source::Moebius(sieve, twist) => (sieve, twist),
        };
        signs.resize(values.len(), 0);
        sieve.fill(first, signs);
        for ((value, &sign), rank) in values.iter_mut().zip(&*signs).zip(first..) {
            let sign = self.ring.signed(sign.into());
            *value = twist
                .as_ref()
                .map_or(sign, |it| self.ring.mul(sign, it.term(self.wheel.number(rank))));
        }
    }

    /// Returns the running sums over `ranks`, starting from `before`, which is the first entry.
    pub fn running_sums(
        &self,
        ranks: Range<u64>,
        before: R::E,
        meter: &Meter,
    ) -> Result<Vec<R::E>, Interrupt> {
        let mut sums = vec![R::E::default(); (ranks.end - ranks.start) as usize + 1];
        let (segment, span) = (self.segment(), 4 * self.segment());
        let jobs = sums[1..].chunks_mut(span).zip((ranks.start..).step_by(span)).collect();
        each(meter, jobs, |(values, first): (&mut [R::E], u64), meter| {
            let Segment { signs, scratch, .. } = &mut Segment::default();
            for (values, first) in values.chunks_mut(segment).zip((first..).step_by(segment)) {
                self.fill(first, values, signs, scratch);
                meter.charge(values.len() as f64 * self.cost)?;
            }
            Ok(())
        })?;
        sums.iter_mut().fold(before, |total, sum| {
            *sum = self.ring.add(total, *sum);
            *sum
        });
        Ok(sums)
    }

    /// Sets `sums[i]` to the prefix sum at `point(i)`. The points are in descending order, and are
    /// at least 1.
    pub fn sums_at(
        &self,
        mut sums: &mut [R::E],
        point: &(dyn Fn(usize) -> u64 + Sync),
        meter: &Meter,
    ) -> Result<(), Interrupt> {
        let end_of = |position| self.wheel.count(point(position));
        let end = if sums.is_empty() { 0 } else { end_of(0) };
        let span = end.div_ceil(MOST_JOBS).max(1).next_multiple_of(self.segment() as u64);
        let mut jobs = Vec::new();
        for ranks in (0..end.div_ceil(span)).map(|job| job * span..end.min((job + 1) * span)) {
            let (mut start, mut within) = (0, sums.len());
            while start < within {
                let middle = start.midpoint(within);
                if end_of(middle) > ranks.end { start = middle + 1 } else { within = middle }
            }
            let own_sums = sums.split_off_mut(start..).expect("the search stays within the sums");
            jobs.push((ranks, start, own_sums));
        }
        // Each job sums from the start of its own span, and the earlier spans are added afterwards.
        let mut spans = each(meter, jobs, |(ranks, start, sums), meter| {
            let waiting =
                sums.iter_mut().enumerate().rev().map(|(at, sum)| (end_of(start + at), sum));
            Ok((self.sum_span(ranks, waiting, meter)?, sums))
        })?;
        spans.iter_mut().fold(R::E::default(), |before, (total, sums)| {
            sums.iter_mut().for_each(|sum| *sum = self.ring.add(*sum, before));
            self.ring.add(before, *total)
        });
        Ok(())
    }

    /// Returns the sum over `ranks`. Each item of `waiting` is a rank, and a place to store the
    /// running sum before that rank.
    fn sum_span<'a>(
        &self,
        ranks: Range<u64>,
        waiting: impl Iterator<Item = (u64, &'a mut R::E)>,
        meter: &mut Meter,
    ) -> Result<R::E, Interrupt> {
        let (ring, mut waiting, mut total) = (self.ring, waiting.peekable(), R::E::default());
        let Segment { signs, values, scratch } = &mut Segment::default();
        for first in ranks.clone().step_by(self.segment()) {
            let len = (ranks.end - first).min(self.segment() as u64) as usize;
            if let Some(sieve) = self.as_moebius() {
                signs.resize(len, 0);
                sieve.fill(first, signs);
            } else {
                values.resize(len, R::E::default());
                self.fill(first, values, signs, scratch);
            }
            let part = |range: Range<usize>| match self.as_moebius() {
                Some(_) => ring.signed(moebius::total(&signs[range])),
                None => ring.total(values[range].iter().copied()),
            };
            let mut summed = 0;
            while let Some((end, sum)) = waiting.next_if(|it| it.0 <= first + len as u64) {
                total = ring.add(total, part(summed..(end - first) as usize));
                (*sum, summed) = (total, (end - first) as usize);
                meter.charge(POINT_COST)?;
            }
            total = ring.add(total, part(summed..len));
            meter.charge(len as f64 * self.cost)?;
        }
        Ok(total)
    }
}
