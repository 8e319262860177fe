//! Polynomials in one variable with integer coefficients. They are sparse, because the value of a
//! multiplicative function at p^e has a high degree in p and few terms.

use std::collections::BTreeMap;

use dashu_int::IBig;
use dashu_int::ops::{BitTest, UnsignedAbs};

use super::word_ring::{WordRing, power};

/// The coefficient of each power, where that is not zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Polynomial(BTreeMap<u64, IBig>);

impl Polynomial {
    /// The sum of the terms, each of which is a power and its coefficient.
    pub fn new<C: Into<IBig>>(terms: impl IntoIterator<Item = (u32, C)>) -> Self {
        let mut sum = Self::default();
        terms.into_iter().for_each(|(power, it)| sum.add_term(power.into(), it.into()));
        sum
    }

    pub fn constant(value: impl Into<IBig>) -> Self {
        Self::new([(0, value)])
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn degree(&self) -> u64 {
        self.0.last_key_value().map_or(0, |(&power, _)| power)
    }

    /// The powers, rising, with their coefficients.
    pub fn terms(&self) -> impl DoubleEndedIterator<Item = (u64, &IBig)> {
        self.0.iter().map(|(&power, coefficient)| (power, coefficient))
    }

    pub fn coefficient(&self, power: u64) -> &IBig {
        self.0.get(&power).unwrap_or(const { &IBig::ZERO })
    }

    pub fn at(&self, x: u64) -> IBig {
        self.terms().map(|(power, it)| it * IBig::from(x).pow(power as usize)).sum()
    }

    fn add_term(&mut self, power: u64, coefficient: IBig) {
        let sum = self.0.remove(&power).unwrap_or_default() + coefficient;
        if !sum.is_zero() {
            self.0.insert(power, sum);
        }
    }

    /// Adds `other` times `factor` times x^`shift`.
    pub(super) fn add_multiple(&mut self, other: &Self, factor: i8, shift: u64) {
        other.terms().for_each(|(power, it)| self.add_term(power + shift, it * factor));
    }

    /// P(x) - P(x - 1), where P is this polynomial.
    pub(super) fn difference(&self) -> Self {
        let mut difference = Self::default();
        for (power, coefficient) in self.terms() {
            let mut term = -coefficient;
            for lower in (0..power).rev() {
                term = -term * (lower + 1) / (power - lower);
                difference.add_term(lower, term.clone());
            }
        }
        difference
    }

    /// The base-2 logarithm of the sum of the terms' sizes at `x`, which is at least 1.
    pub(super) fn bits_at(&self, x: f64) -> f64 {
        let bits = |(power, coefficient): (u64, &IBig)| {
            let size = coefficient.unsigned_abs();
            let log = size.to_f64().value().log2().min(size.bit_len() as f64);
            log + power as f64 * x.log2()
        };
        self.terms().map(bits).fold(f64::NEG_INFINITY, add_logarithms)
    }

    /// About how many products one evaluation takes.
    pub(super) fn products(&self) -> f64 {
        let terms = self.0.len().max(1) as f64;
        terms * (1.0 + (1.0 + self.degree() as f64 / terms).log2())
    }

    pub(super) fn in_ring<R: WordRing>(&self, ring: R) -> Horner<R> {
        let mut terms = self.terms().rev().map(|(power, it)| (power, ring.big(it)));
        let (mut above, leading) = terms.next().unwrap_or_default();
        let constant = (self.coefficient(0).is_zero() && above > 0).then(Default::default);
        let step = |(power, it)| (std::mem::replace(&mut above, power) - power, it);
        Horner { leading, steps: terms.chain(constant).map(step).collect() }
    }
}

/// Returns log₂(2^a + 2^b).
pub(super) fn add_logarithms(a: f64, b: f64) -> f64 {
    if a.min(b).is_infinite() {
        a.max(b)
    } else {
        a.max(b) + (1.0 + (-(a - b).abs()).exp2()).log2()
    }
}

/// A polynomial over a ring, prepared for Horner's rule.
pub(super) struct Horner<R: WordRing> {
    leading: R::E,
    /// Each step multiplies by a power of x, and adds a coefficient.
    steps: Vec<(u64, R::E)>,
}

impl<R: WordRing> Horner<R> {
    #[inline(always)]
    pub fn at(&self, ring: R, x: u64) -> R::E {
        self.steps.iter().fold(self.leading, |high, &(gap, coefficient)| {
            ring.add_product(coefficient, high, power(ring, ring.of(x), gap))
        })
    }
}
