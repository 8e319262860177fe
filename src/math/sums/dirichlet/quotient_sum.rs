//! Sums of w(k)·P(N // k), for a polynomial P and a weight w whose prefix sums are cheap.
//!
//! The quotient takes only 2√N values, so each block of equal quotients is one term. Over all the k
//! up to N there is often a quicker way. P(N // k) is P(0) plus the sum of ΔP(m) over k·m ≤ N,
//! where ΔP(m) = P(m) - P(m - 1). So the sum is a prefix sum of the convolution of w with ΔP, which
//! needs no table.

use std::ops::{Range, RangeInclusive};

use dashu_int::IBig;

use super::formula::{Formula, Terms};
use super::function::Multiplicative;
use super::hyperbola::{half_cost, shared_half};
use super::series::Declined;
use super::sum::Sum;
use super::table::Table;
use super::wheel::Wheel;
use crate::base::control::{Control, Interrupt, Meter, Steps};
use crate::math::sums::jobs::{cut, each, in_batches};
use crate::math::sums::polynomial::Polynomial;
use crate::math::sums::word_ring::{Kind, Rings, WordRing, reduced, with_word_ring};

const MOST_DEGREE: u64 = 1 << 12;
/// The convolution takes one [`Sum`] for each power in ΔP, so it is tried only up to this degree.
const MOST_CONVOLVED: u64 = 8;

/// A request for a sum over the k in `ks`, which lie from 1 to `n`.
#[derive(Clone, Debug)]
pub struct QuotientQuery {
    pub n: u64,
    pub ks: RangeInclusive<u64>,
    /// The summand is the sum of these terms, each a power of k times a polynomial in `n // k`.
    pub terms: Vec<(u32, Polynomial)>,
    /// A function whose value at k multiplies the summand.
    pub weight: Option<Multiplicative>,
    /// A positive modulus for the result, or None for the exact sum.
    pub modulus: Option<u64>,
}

/// A plan for a [`QuotientQuery`].
#[derive(Clone, Debug)]
pub struct QuotientSum {
    parts: Vec<Part>,
    modulus: Option<u64>,
}

#[derive(Clone, Debug)]
enum Part {
    /// A multiple of the sum of a multiplicative function.
    Multiple(IBig, Sum),
    /// A sum whose weight is a power of k, by the hyperbola method.
    Plain(Blocks, Terms, Rings),
    /// A sum whose weight has its prefix sums in a table. If an end of the range is not in the
    /// table, its term is a separate [`Part::Multiple`].
    Tabled(Blocks, Box<Table>),
}

/// The k from `first` to `last`, as blocks of equal `n // k`, and the polynomial P.
#[derive(Clone, Debug)]
struct Blocks {
    n: u64,
    first: u64,
    last: u64,
    polynomial: Polynomial,
}

impl QuotientSum {
    /// Plans the sum within `memory` bytes.
    pub fn new(query: &QuotientQuery, memory: usize) -> Result<Self, Declined> {
        let (n, first, last, modulus) =
            (query.n, *query.ks.start(), *query.ks.end(), query.modulus);
        let mut parts = Vec::new();
        for (power, polynomial) in query.terms.iter().filter(|it| first <= last && !it.1.is_zero())
        {
            if first == 0 || last > n {
                return Err(Declined::OutOfRange);
            } else if polynomial.degree().max((*power).into()) > MOST_DEGREE {
                return Err(Declined::TooLarge);
            }
            let blocks = Blocks { n, first, last, polynomial: polynomial.clone() };
            let Some(weight) = &query.weight else {
                parts.push(blocks.plain(*power, modulus)?);
                continue;
            };
            let weight = weight.times_power(*power);
            let convolved = blocks.convolved(&weight, modulus, memory);
            parts.extend(match (convolved, blocks.tabled(&weight, modulus, memory)) {
                (Ok(convolved), Ok(tabled)) if cost(&convolved) < cost(&tabled) => convolved,
                (Ok(convolved), Err(_)) => convolved,
                (_, tabled) => tabled?,
            });
        }
        Ok(Self { parts, modulus })
    }

    /// Estimates the nanoseconds on one core.
    pub fn cost(&self) -> f64 {
        cost(&self.parts)
    }

    pub fn run(&self, control: &Control) -> Result<IBig, Interrupt> {
        let mut steps = Steps::new(control, self.cost());
        let sums = self.parts.iter().map(|part| part.run(&steps.next(part.cost())));
        Ok(reduced(sums.sum::<Result<_, _>>()?, self.modulus))
    }
}

fn cost(parts: &[Part]) -> f64 {
    parts.iter().map(Part::cost).sum()
}

impl Part {
    fn cost(&self) -> f64 {
        let over = |rings: &Rings, cost: &dyn Fn(Kind) -> f64| {
            rings.kinds.iter().map(|&it| cost(it)).sum::<f64>()
        };
        match self {
            Self::Multiple(_, sum) => sum.cost(),
            Self::Plain(blocks, weight, rings) => {
                // Only the degree of ΔP matters here.
                let delta =
                    Terms::of(Polynomial::new([(blocks.polynomial.degree().max(1) as u32 - 1, 1)]));
                over(rings, &|kind| {
                    let half = |a, b, xs| half_cost(a, b, blocks.n, &xs, kind) + a.setup_cost(kind);
                    half(weight, &delta, blocks.columns()) + half(&delta, weight, blocks.rows())
                })
            }
            Self::Tabled(blocks, table) => {
                table.cost()
                    + over(&table.rings, &|kind| {
                        2.0 * (blocks.n as f64).sqrt() * blocks.block_cost(kind)
                    })
            }
        }
    }

    fn run(&self, control: &Control) -> Result<IBig, Interrupt> {
        let (meter, mut values) = (&Meter::open_ended(control, self.cost()), Vec::new());
        let rings = match self {
            Self::Multiple(factor, sum) => return Ok(factor * sum.run(control)?),
            Self::Plain(_, _, rings) => rings,
            Self::Tabled(_, table) => &table.rings,
        };
        for &kind in &rings.kinds {
            values.push(with_word_ring!(kind, |ring| ring.value(match self {
                Self::Plain(blocks, weight, _) => blocks.sum_plain(ring, weight, meter)?,
                Self::Tabled(blocks, table) => blocks.sum_tabled(ring, table, meter)?,
                Self::Multiple(..) => unreachable!("it has no rings"),
            })));
        }
        Ok(rings.combine(values))
    }
}

impl Blocks {
    /// The k up to √N, each of which is a block.
    fn columns(&self) -> Range<u64> {
        self.first..self.first.max(self.last.min(self.n.isqrt()) + 1)
    }

    /// The quotients `n // k` of the k above √N, except the least one, whose block may be cut
    /// short.
    fn rows(&self) -> Range<u64> {
        let least = self.n / self.last;
        if self.columns().end > self.last {
            1..1
        } else {
            least + 1..self.n / self.columns().end + 1
        }
    }

    fn block_cost(&self, kind: Kind) -> f64 {
        8.0 + 2.0 * self.polynomial.products() * kind.product_cost()
    }

    fn plain(self, power: u32, modulus: Option<u64>) -> Result<Part, Declined> {
        // The sum of k^j (N / k)^l is at most N^max(j + 1, l) times 2 + ln N.
        let (n, degree) = (self.n as f64, self.polynomial.degree().max(u64::from(power) + 1));
        let bits = self.polynomial.bits_at(1.0) + degree as f64 * n.log2() + (2.0 + n.ln()).log2();
        let rings = Rings::new(bits, modulus).ok_or(Declined::TooLarge)?;
        Ok(Part::Plain(self, Terms::of(Polynomial::new([(power, 1)])), rings))
    }

    fn convolved(
        &self,
        weight: &Multiplicative,
        modulus: Option<u64>,
        memory: usize,
    ) -> Result<Vec<Part>, Declined> {
        if self.first > 1 || self.last < self.n || self.polynomial.degree() > MOST_CONVOLVED {
            return Err(Declined::OutOfRange);
        }
        let part = |factor: &IBig, f: &Multiplicative| {
            Ok(Part::Multiple(factor.clone(), Sum::new(f, self.n, modulus, memory)?))
        };
        let of_power = |(power, coefficient)| {
            let mut product = weight.clone();
            product.convolve((power, &[1]), 1, Wheel::All, false);
            part(coefficient, &product)
        };
        let constant = Some(self.polynomial.coefficient(0)).filter(|it| !it.is_zero());
        self.polynomial
            .difference()
            .terms()
            .map(of_power)
            .chain(constant.map(|it| part(it, weight)))
            .collect()
    }

    /// Whether the table has the prefix sum up to `bound`.
    fn is_tabled(&self, bound: u64) -> bool {
        bound == 0 || self.n / (self.n / bound) == bound
    }

    /// By Abel summation, the total is the sum of W(k)·(P(N // k) - P(N // (k + 1))), where W is
    /// the prefix sum of w, plus a boundary term ±W(bound)·P(quotient) for each end of the range.
    /// This returns the bound, the sign and the quotient of both.
    fn ends(&self) -> [(u64, i8, u64); 2] {
        [(self.first - 1, -1, self.n / self.first), (self.last, 1, self.n / self.last)]
    }

    fn tabled(
        &self,
        weight: &Multiplicative,
        modulus: Option<u64>,
        memory: usize,
    ) -> Result<Vec<Part>, Declined> {
        let more_bits = self.polynomial.bits_at((self.n / self.first) as f64) + 2.0;
        let table = Table::with_room(weight, self.n, more_bits, modulus, memory)?;
        let mut parts = vec![Part::Tabled(self.clone(), Box::new(table))];
        for (bound, sign, quotient) in self.ends().into_iter().filter(|end| !self.is_tabled(end.0))
        {
            let sum = Sum::new(weight, bound, modulus, memory)?;
            parts.push(Part::Multiple(self.polynomial.at(quotient) * sign, sum));
        }
        Ok(parts)
    }

    fn sum_plain<R: WordRing>(
        &self,
        ring: R,
        weight: &Terms,
        meter: &Meter,
    ) -> Result<R::E, Interrupt> {
        let formula = |terms| Formula::new(ring, terms, &mut meter.clone());
        let (w, delta) =
            (formula(weight.clone())?, formula(Terms::of(self.polynomial.difference()))?);
        let (columns, rows) = (self.columns(), self.rows());
        let between =
            |of: &Formula<R>, above: u64, most: u64| ring.sub(of.sum(most), of.sum(above));
        let (split, least) = (columns.end - 1, self.n / self.last);
        // The two halves need three corrections. They leave out P(0), they leave out the rows up to
        // the least quotient, and they start each row at k = 1 instead of after the columns.
        let constant = ring
            .mul(ring.big(self.polynomial.coefficient(0)), between(&w, self.first - 1, self.last));
        let low_rows = ring.mul(delta.sum(least), between(&w, split, self.last));
        let excess = ring.mul(w.sum(split), between(&delta, rows.start - 1, rows.end - 1));
        let halves = [
            shared_half(&w, &delta, self.n, columns, meter)?,
            shared_half(&delta, &w, self.n, rows, meter)?,
        ];
        Ok(ring.sub(ring.total([constant, low_rows, halves[0], halves[1]]), excess))
    }

    fn sum_tabled<R: WordRing>(
        &self,
        ring: R,
        table: &Table,
        meter: &Meter,
    ) -> Result<R::E, Interrupt> {
        let (n, sums, polynomial) =
            (self.n, table.sums(ring, meter)?, self.polynomial.in_ring(ring));
        let (cost, at) = (self.block_cost(ring.kind()), |quotient| polynomial.at(ring, quotient));
        // Each step is one term of the Abel sum, at the last k of a block. The columns come first,
        // and then the rows.
        let (columns, rows) = (self.first..self.columns().end.min(self.last), self.rows());
        let split = columns.end.max(columns.start);
        let steps = columns.start..split + (rows.end - rows.start);
        let step = |step: u64| {
            let k = if step < split { step } else { n / (rows.start + step - split) };
            ring.mul(sums.at(k), ring.sub(at(n / k), at(n / (k + 1))))
        };
        let pieces = cut(steps.clone(), (steps.end - steps.start) as f64 * cost);
        let inner = each(meter, pieces, |steps, meter| {
            let mut sum = R::E::default();
            in_batches(steps, cost, meter, |steps| {
                sum = ring.add(sum, ring.total(steps.map(step)))
            })?;
            Ok(sum)
        })?;
        let ends = self.ends().into_iter().filter(|end| self.is_tabled(end.0));
        let ends = ends.map(|(bound, sign, quotient)| {
            ring.mul(ring.signed(sign.into()), ring.mul(sums.at(bound), at(quotient)))
        });
        Ok(ring.total(inner.into_iter().chain(ends)))
    }
}
