//! The value of a function at one prime power, as a rational function of the prime p.

use std::ops::{Add, Mul};
use std::rc::Rc;

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use dashu_ratio::RBig;

use crate::math::arithmetic::functions::Ring;
use crate::math::sums::polynomial::Polynomial;

/// A long division is given up once it has taken this many products.
const LONGEST_DIVISION: usize = 1 << 14;

/// Rising powers of p, which may be negative, each with a coefficient that is not zero.
pub type Terms = Vec<(i64, RBig)>;

/// A numerator, and a denominator if that does not divide it. Equal values may differ in form.
#[derive(Clone, PartialEq, Eq)]
pub struct Local(Rc<(Terms, Option<Terms>)>);

fn collected(mut terms: Terms) -> Terms {
    terms.sort_by_key(|term| term.0);
    terms.dedup_by(|next, term| {
        next.0 == term.0 && {
            term.1 += &next.1;
            true
        }
    });
    terms.retain(|term| !term.1.is_zero());
    terms
}

fn product(a: &[(i64, RBig)], b: &[(i64, RBig)]) -> Terms {
    collected(a.iter().flat_map(|(i, x)| b.iter().map(move |(j, y)| (i + j, x * y))).collect())
}

fn scaled(terms: &Terms, by: &Option<Terms>) -> Terms {
    by.as_ref().map_or_else(|| terms.clone(), |by| product(terms, by))
}

fn exact_quotient(above: &Terms, below: &Terms) -> Option<Terms> {
    let (top, leading) = below.last()?;
    if below.len() == 1 || above.is_empty() {
        return Some(product(above, &[(-top, RBig::ONE / leading)]));
    }
    let (mut rest, mut quotient, mut steps) = (above.clone(), Vec::new(), 0);
    while let Some((power, coefficient)) = rest.last() {
        steps += rest.len().min(64) + below.len();
        (power - top >= above[0].0 - below[0].0 && steps <= LONGEST_DIVISION).then_some(())?;
        let (power, coefficient) = (power - top, coefficient / leading);
        rest.extend(product(below, &[(power, -&coefficient)]));
        rest = collected(rest);
        quotient.push((power, coefficient));
    }
    Some(collected(quotient))
}

impl Local {
    fn new(above: Terms, below: Option<Terms>) -> Self {
        Self(Rc::new(match below.as_ref().and_then(|below| exact_quotient(&above, below)) {
            Some(quotient) => (quotient, None),
            None => (above, below),
        }))
    }

    pub fn of(value: impl Into<RBig>) -> Self {
        Self::new(collected(vec![(0, value.into())]), None)
    }

    pub fn power_of_p(exponent: u32) -> Self {
        Self::new(vec![(exponent.into(), RBig::ONE)], None)
    }

    pub fn above(&self) -> &Terms {
        &self.0.0
    }

    pub fn below(&self) -> Option<&Terms> {
        self.0.1.as_ref()
    }

    fn terms(&self) -> impl Iterator<Item = &(i64, RBig)> {
        self.above().iter().chain(self.below().into_iter().flatten())
    }

    pub fn is_zero(&self) -> bool {
        self.above().is_empty()
    }

    pub fn is_one(&self) -> bool {
        self.as_constant().is_some_and(RBig::is_one)
    }

    pub fn as_constant(&self) -> Option<&RBig> {
        match &*self.0 {
            (above, _) if above.is_empty() => Some(const { &RBig::ZERO }),
            (above, None) if let [(0, constant)] = &above[..] => Some(constant),
            _ => None,
        }
    }

    /// Returns k if this is p^k.
    pub fn as_power_of_p(&self) -> Option<u32> {
        let ([(power, coefficient)], None) = (&self.above()[..], self.below()) else { return None };
        u32::try_from(*power).ok().filter(|_| coefficient.is_one())
    }

    /// Whether this is a polynomial, whose coefficients may be fractions.
    pub fn is_polynomial(&self) -> bool {
        self.below().is_none() && self.above().first().is_none_or(|term| term.0 >= 0)
    }

    /// Whether this is a polynomial with integer coefficients.
    pub fn is_integer(&self) -> bool {
        self.is_polynomial() && self.above().iter().all(|term| term.1.is_int())
    }

    pub fn as_polynomial(&self) -> Option<Polynomial> {
        let terms = self.above().iter().map(|(power, it)| (*power as u32, it.numerator().clone()));
        self.is_integer().then(|| Polynomial::new(terms))
    }

    pub fn length(&self) -> usize {
        self.above().len() + self.below().map_or(0, Vec::len)
    }

    pub fn degree(&self) -> u64 {
        self.terms().map(|term| term.0.unsigned_abs()).max().unwrap_or(0)
    }

    /// The bits of the longest coefficient.
    pub fn bits(&self) -> usize {
        let bits = |it: &RBig| it.numerator().bit_len().max(it.denominator().bit_len());
        self.terms().map(|term| bits(&term.1)).max().unwrap_or(0)
    }

    /// Returns a k such that the value's denominator is at most p^k, at every prime p.
    pub fn denominator_degree(&self) -> usize {
        let bits = |it: &RBig| if it.is_int() { 0 } else { it.denominator().bit_len() };
        let lowest = self.above().first().map_or(0, |term| term.0.min(0).unsigned_abs());
        let below = self.below().map_or(0, |below| {
            let top = below[below.len() - 1].0 - below[0].0.min(0);
            top as usize + below.iter().map(|it| it.1.numerator().bit_len()).sum::<usize>()
        });
        lowest as usize + below + self.terms().map(|term| bits(&term.1)).sum::<usize>()
    }

    pub fn plus(&self, other: &Self) -> Self {
        let ((a, b), (c, d)) = (&*self.0, &*other.0);
        match () {
            _ if a.is_empty() => other.clone(),
            _ if c.is_empty() => self.clone(),
            _ if b == d => Self::new(collected([&a[..], c].concat()), b.clone()),
            _ => Self::new(collected([scaled(a, d), scaled(c, b)].concat()), both(b, d)),
        }
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.times(&Self::of(-1)))
    }

    pub fn times(&self, other: &Self) -> Self {
        let ((a, b), (c, d)) = (&*self.0, &*other.0);
        match () {
            _ if self.is_one() || other.is_zero() => other.clone(),
            _ if other.is_one() || self.is_zero() => self.clone(),
            _ => Self::new(product(a, c), both(b, d)),
        }
    }

    /// The value must not be zero.
    pub fn reciprocal(&self) -> Self {
        let above = self.below().cloned().unwrap_or_else(|| vec![(0, RBig::ONE)]);
        Self::new(above, Some(self.above().clone()))
    }
}

fn both(a: &Option<Terms>, b: &Option<Terms>) -> Option<Terms> {
    a.as_ref().map(|a| scaled(a, b)).or_else(|| b.clone())
}

/// The value of the terms at p, divided by the lowest power of p among them.
pub fn shifted_value(terms: &Terms, p: u64) -> RBig {
    let term = |(power, it): &(i64, RBig)| it * IBig::from(p).pow((power - terms[0].0) as usize);
    terms.iter().map(term).fold(RBig::ZERO, Add::add)
}

impl Ring for Local {
    fn constant(n: i64) -> Self {
        Self::of(n)
    }
}

impl Add for Local {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.plus(&other)
    }
}

impl Mul for Local {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.times(&other)
    }
}
