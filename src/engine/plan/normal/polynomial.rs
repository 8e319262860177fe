//! Polynomials in the loop's variable, with rational coefficients.

use std::ops::{Add, Mul};

use dashu_int::IBig;
use dashu_int::ops::{BitTest, DivEuclid, Gcd};

use crate::base::error::Result;
use crate::lang::workspace::Workspace;
use crate::math::arithmetic::functions::Ring;

/// A polynomial is kept in lowest terms, so that equal polynomials compare equal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Polynomial {
    /// The numerators, starting with the constant term. The last one is not zero.
    coefficients: Vec<IBig>,
    /// The denominator is positive.
    denominator: IBig,
}

impl Polynomial {
    pub const ZERO: Self = Self { coefficients: Vec::new(), denominator: IBig::ONE };

    fn new(mut coefficients: Vec<IBig>, mut denominator: IBig) -> Self {
        while coefficients.pop_if(|last| last.is_zero()).is_some() {}
        if !denominator.is_one() {
            let common = coefficients.iter().fold(denominator.clone(), |a, b| a.gcd(b).into());
            let common = common.into_parts().1 * denominator.signum();
            coefficients.iter_mut().chain([&mut denominator]).for_each(|it| *it /= &common);
        }
        Self { coefficients, denominator }
    }

    pub fn constant(value: impl Into<IBig>) -> Self {
        Self::new(vec![value.into()], IBig::ONE)
    }

    pub fn linear(slope: impl Into<IBig>, constant: impl Into<IBig>) -> Self {
        Self::new(vec![constant.into(), slope.into()], IBig::ONE)
    }

    pub fn variable() -> Self {
        Self::linear(1, 0)
    }

    pub fn numerators(&self) -> &[IBig] {
        &self.coefficients
    }

    pub fn denominator(&self) -> &IBig {
        &self.denominator
    }

    pub fn degree(&self) -> usize {
        self.coefficients.len().saturating_sub(1)
    }

    pub fn is_zero(&self) -> bool {
        self.coefficients.is_empty()
    }

    /// Returns k if the polynomial is n^k.
    pub fn as_power(&self) -> Option<usize> {
        let (leading, lower) = self.coefficients.split_last()?;
        (leading.is_one() && self.denominator.is_one() && lower.iter().all(IBig::is_zero))
            .then_some(lower.len())
    }

    pub fn is_variable(&self) -> bool {
        self.as_power() == Some(1)
    }

    /// A bound on the bits of a numerator's value, where the variable has at most `variable_bits`.
    pub fn bits(&self, variable_bits: usize) -> usize {
        let terms = self.coefficients.iter().enumerate();
        let largest = terms.map(|(power, it)| it.bit_len() + power * variable_bits).max();
        largest.unwrap_or(0) + self.coefficients.len().next_power_of_two().ilog2() as usize
    }

    pub fn numerator_at(&self, n: &IBig) -> IBig {
        self.coefficients.iter().rfold(IBig::ZERO, |value, coefficient| value * n + coefficient)
    }

    /// The value, rounded down.
    pub fn at(&self, n: &IBig) -> IBig {
        match self.numerator_at(n) {
            value if self.denominator.is_one() => value,
            value => value.div_euclid(&self.denominator),
        }
    }

    pub fn plus(&self, other: &Self) -> Self {
        let mut sum = vec![IBig::ZERO; self.coefficients.len().max(other.coefficients.len())];
        for (part, scale) in [(self, &other.denominator), (other, &self.denominator)] {
            sum.iter_mut().zip(&part.coefficients).for_each(|(sum, it)| *sum += it * scale);
        }
        Self::new(sum, &self.denominator * &other.denominator)
    }

    pub fn shifted(&self, by: impl Into<IBig>) -> Self {
        self.plus(&Self::constant(by))
    }

    pub fn negated(&self) -> Self {
        self.over(&IBig::NEG_ONE)
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut product = vec![IBig::ZERO; self.coefficients.len() + other.coefficients.len()];
        for (power, a) in self.coefficients.iter().enumerate() {
            product[power..].iter_mut().zip(&other.coefficients).for_each(|(sum, b)| *sum += a * b);
        }
        Self::new(product, &self.denominator * &other.denominator)
    }

    /// Divides by an integer that is not zero.
    pub fn over(&self, divisor: &IBig) -> Self {
        Self::new(self.coefficients.clone(), &self.denominator * divisor)
    }

    /// Substitutes `inner` for the variable.
    pub fn of(&self, inner: &Self) -> Self {
        let step =
            |value: Self, coefficient: &IBig| value.times(inner).shifted(coefficient.clone());
        self.coefficients.iter().rfold(Self::ZERO, step).over(&self.denominator)
    }

    /// The inverse function of a polynomial of degree 1.
    pub fn inverse(&self) -> Self {
        let [constant, slope] = &self.coefficients[..] else { panic!("the degree is not 1") };
        Self::linear(self.denominator.clone(), -constant).over(slope)
    }

    /// The polynomial of least degree that has these values at 0, 1, 2 and so on, by Newton's forward
    /// differences.
    pub fn through(mut values: Vec<IBig>) -> Self {
        let (mut total, mut binomial) = (Self::ZERO, Self::constant(1));
        for order in 0..values.len() as i64 {
            total = total.plus(&binomial.times(&Self::constant(values[0].clone())));
            binomial = binomial.times(&Self::linear(1, -order)).over(&(order + 1).into());
            values = values.windows(2).map(|pair| &pair[1] - &pair[0]).collect();
        }
        total
    }

    /// Adds up the values at `terms` points, `step` apart from `first` on, by Newton's forward
    /// differences.
    pub fn sum(&self, first: &IBig, step: u64, terms: &IBig) -> IBig {
        let value = |index| self.numerator_at(&(first + IBig::from(step) * index));
        let mut differences: Vec<_> = (0..self.coefficients.len()).map(value).collect();
        let (mut total, mut binomial) = (IBig::ZERO, IBig::ONE);
        for order in 0..differences.len() {
            binomial = binomial * (terms - order) / (order + 1);
            total += &differences[0] * &binomial;
            for at in 1..differences.len() - order {
                differences[at - 1] = &differences[at] - &differences[at - 1];
            }
        }
        total / &self.denominator
    }

    /// Finds each n above `low`, and up to `high`, at which the value turns negative or stops being
    /// so.
    pub fn sign_changes(&self, low: &IBig, high: &IBig, work: &mut Workspace) -> Result<Vec<IBig>> {
        if self.degree() == 0 || low >= high {
            return Ok(Vec::new());
        }
        // Between the sign changes of its differences, a polynomial is monotonic.
        let mut ends = match self.degree() {
            1 => Vec::new(),
            degree => {
                work.charge(100 * degree * degree)?;
                let differences = self.of(&Self::linear(1, 1)).plus(&self.negated());
                differences.sign_changes(low, &(high - 1), work)?
            }
        };
        ends.push(high.clone());
        let is_negative = |n: &IBig| self.numerator_at(n) < IBig::ZERO;
        let (mut changes, mut start) = (Vec::new(), low);
        for end in &ends {
            let (before, mut below, mut above) = (is_negative(start), start.clone(), end.clone());
            start = end;
            if before == is_negative(end) {
                continue;
            }
            while &above - &below > IBig::ONE {
                let middle: IBig = (&below + &above) >> 1;
                work.charge(self.degree() * (20 + self.bits(middle.bit_len()) / 8))?;
                if is_negative(&middle) == before { below = middle } else { above = middle }
            }
            changes.push(above);
        }
        Ok(changes)
    }
}

impl Ring for Polynomial {
    fn constant(n: i64) -> Self {
        Self::constant(n)
    }
}

impl Add for Polynomial {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.plus(&other)
    }
}

impl Mul for Polynomial {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.times(&other)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::control::Control;
    use crate::lang::workspace::Engines;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn sums_and_sign_changes_match_the_values(
            roots in prop::collection::vec(-30i64..30, 0..6),
            scale in -3i64..=3,
            shift in -9i64..9,
            (low, terms, step) in (-40i64..10, 0i64..70, 1i64..4),
        ) {
            let factors = roots.iter().map(|&root| Polynomial::linear(1, -root));
            let polynomial = factors.fold(Polynomial::constant(scale), |a, b| a.times(&b)).shifted(shift);
            let value = |n: i64| scale * roots.iter().map(|root| n - root).product::<i64>() + shift;
            let sum: i64 = (0..terms).map(|k| value(low + step * k)).sum();
            prop_assert_eq!(polynomial.sum(&low.into(), step as u64, &terms.into()), sum.into());

            let (control, mut engines) = (Control::default(), Engines::default());
            let work = &mut Workspace::new(&control, &mut engines, None, 0);
            let changes = (low + 1..=low + terms).filter(|&n| (value(n) < 0) != (value(n - 1) < 0));
            prop_assert_eq!(
                polynomial.sign_changes(&low.into(), &(low + terms).into(), work).unwrap(),
                changes.map(IBig::from).collect::<Vec<_>>()
            );
        }
    }
}
