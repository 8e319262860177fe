//! Fractions in columns, as a column of numerators and one of denominators.
//!
//! They are not kept in lowest terms, since a gcd costs more than all the rest of an operation. So
//! arithmetic is a few vector kernels on integers. If one overflows, the operation is done again
//! lane by lane, which reduces the terms.

use std::borrow::Cow;

use super::kernel::{Side, is_short, to_real, zip};
use super::{Column, Scalar};
use crate::lang::value::Operator::{
    self, Add, Divide, FloorDivide, Multiply, Power, Remainder, Subtract,
};
use crate::lang::value::fraction::{Words, lowest_terms};
use crate::lang::value::real::nearest_to_words;

/// Both columns hold machine integers, and the denominators are positive. A lane's fraction may
/// equal an integer.
#[derive(Clone, Debug)]
pub struct Fractions {
    numerators: Column,
    denominators: Column,
}

type Part<'c> = Cow<'c, Column>;

impl Fractions {
    pub fn lanes(&self) -> usize {
        self.numerators.lanes()
    }

    pub fn bytes(&self) -> usize {
        self.numerators.bytes() + self.denominators.bytes()
    }

    /// Returns a lane's terms, which may have a common factor.
    #[inline]
    pub fn terms(&self, lane: usize) -> Words {
        match (self.numerators.scalar(lane), self.denominators.scalar(lane)) {
            (Scalar::Int(a), Scalar::Int(b)) => (a, b),
            _ => unreachable!("the terms are machine integers"),
        }
    }

    #[inline(never)]
    pub fn scalar(&self, lane: usize) -> Scalar {
        Scalar::of_words(lowest_terms(self.terms(lane)))
    }

    pub fn gather(&self, lanes: &[usize]) -> Column {
        let [numerators, denominators] =
            [&self.numerators, &self.denominators].map(|it| it.gather(lanes.iter().copied()));
        Column::Fractions(Box::new(Self { numerators, denominators }))
    }

    /// Rounds each fraction to its nearest real. A whole lane stays an integer.
    pub fn rounded(&self) -> Column {
        self.to_reals().map(Column::of_exact_reals).unwrap_or_else(|| {
            Column::from_fn(self.lanes(), |lane| match self.terms(lane) {
                (a, b) if a % b == 0 => Scalar::Int(a / b),
                (a, b) => Scalar::Real(nearest_to_words(a, b)),
            })
        })
    }

    /// Returns the nearest real in each lane, if the terms are [short](is_short). Such a real is
    /// whole only if its fraction is.
    pub fn to_reals(&self) -> Option<Vec<f64>> {
        let sides = self.numerators.ints().zip(self.denominators.ints())?;
        zip(sides, |a, b| (to_real(a) / to_real(b), !(is_short(a) & is_short(b))))
    }
}

impl Column {
    /// Splits a column of exact numbers into numerators and denominators, if they fit in words.
    fn parts(&self) -> Option<[Part<'_>; 2]> {
        let same = |n| Cow::Owned(Self::Same(Scalar::Int(n), self.lanes()));
        Some(match self {
            Self::Ints(_) => [Cow::Borrowed(self), same(1)],
            Self::Fractions(all) => [&all.numerators, &all.denominators].map(Cow::Borrowed),
            Self::Same(one, _) => <[_; 2]>::from(one.as_words()?).map(same),
            Self::Mixed(all) => {
                let terms: Option<(Vec<_>, Vec<_>)> = all.iter().map(|it| it.as_words()).collect();
                <[_; 2]>::from(terms?).map(|it| Cow::Owned(Self::Ints(it)))
            }
            _ => return None,
        })
    }

    /// Applies an operator to columns of exact numbers. Returns None if any lane overflows or fails.
    pub(super) fn on_fractions(&self, operator: Operator, other: &Self) -> Option<Self> {
        let ([a, b], [c, d]) = (self.parts()?, other.parts()?);
        let (numerators, denominators) = match operator {
            Add | Subtract | Remainder => {
                (times(&a, &d)?.on_integers(operator, &*times(&c, &b)?)?, times(&b, &d)?)
            }
            Multiply => (times(&a, &c)?.into_owned(), times(&b, &d)?),
            Divide => (times(&a, &d)?.into_owned(), times(&b, &c)?),
            FloorDivide => return times(&a, &d)?.on_integers(operator, &*times(&c, &b)?),
            Power => {
                let Self::Same(Scalar::Int(exponent), lanes) = *other else { return None };
                let (a, b) = if exponent < 0 { (&b, &a) } else { (&a, &b) };
                let exponent = Self::Same(Scalar::Int(exponent.checked_abs()?), lanes);
                (a.on_integers(Power, &exponent)?, Cow::Owned(b.on_integers(Power, &exponent)?))
            }
        };
        Self::quotients(numerators, &denominators)
    }

    /// Returns two columns of integers that compare as these two of exact numbers do.
    pub(super) fn cross_multiplied(&self, other: &Self) -> Option<[Self; 2]> {
        let ([a, b], [c, d]) = (self.parts()?, other.parts()?);
        Some([times(&a, &d)?.into_owned(), times(&c, &b)?.into_owned()])
    }

    /// Makes a column of quotients, which holds integers if they are all whole. Returns None unless
    /// every denominator is positive.
    fn quotients(numerators: Self, denominators: &Self) -> Option<Self> {
        let denominators = match denominators.ints()? {
            Side::One(1..) => denominators.clone(),
            _ => Self::Ints(denominators.map_ints(|b| (b, b <= 0))?),
        };
        let all = Fractions { numerators, denominators };
        // A division such as `n * (n + 1) / 2` is whole throughout, and integers are quicker.
        let is_whole = |lane| matches!(all.terms(lane), (a, b) if a % b == 0);
        if (0..all.lanes().min(4)).all(is_whole) {
            let remainders = all.numerators.on_integers(Remainder, &all.denominators)?;
            if remainders.map_ints(|rest| ((), rest != 0)).is_some() {
                return all.numerators.on_integers(FloorDivide, &all.denominators);
            }
        }
        Some(Self::Fractions(Box::new(all)))
    }

    /// Replaces fractions by their nearest reals, for a function that would do so anyway.
    pub fn rounded_to_reals(&self) -> Cow<'_, Self> {
        match self {
            Self::Fractions(all) if let Some(reals) = all.to_reals() => {
                Cow::Owned(Self::Reals(reals))
            }
            _ => Cow::Borrowed(self),
        }
    }
}

fn times<'c>(a: &'c Column, b: &'c Column) -> Option<Part<'c>> {
    match (a, b) {
        (Column::Same(Scalar::Int(1), _), other) | (other, Column::Same(Scalar::Int(1), _)) => {
            Some(Cow::Borrowed(other))
        }
        _ => a.on_integers(Multiply, b).map(Cow::Owned),
    }
}
