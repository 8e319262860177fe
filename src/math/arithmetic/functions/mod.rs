//! The arithmetic functions, such as φ and σ, as a table of their values at prime powers.
//!
//! A row is written once for any [`Ring`], so its value is always a polynomial in p. The built-ins,
//! the factor sieve, the Min_25 sieve and the bounds on overflow all evaluate that same row.

mod growth;

use std::ops::{Add, Mul};

use dashu_int::IBig;

pub use growth::FIRST_PRIMES;

/// Declares [`ArithmeticFunction`]. In a row's value, `p(k)` is p^k and `c(n)` is the constant n.
macro_rules! table {
    (|$p:ident, $e:ident, $c:ident|
        $($(#[$doc:meta])* $name:ident: $combine:ident, $value:expr, $definition:expr;)*
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum ArithmeticFunction { $($(#[$doc])* $name,)* }

        impl ArithmeticFunction {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            #[inline(always)]
            pub fn combine(self) -> Combine {
                match self { $(Self::$name => Combine::$combine,)* }
            }

            /// The value at `prime` to the power `exponent`, which is at least 1.
            #[inline(always)]
            pub fn at<R: Ring>(self, prime: &R, exponent: u32) -> R {
                let ($p, $e, $c) = (|k| prime.raised(k), exponent, R::constant);
                match self { $(Self::$name => $value,)* }
            }

            pub fn definition(self) -> Definition {
                use {Definition::*, Factors::*};
                match self { $(Self::$name => $definition,)* }
            }
        }
    };
}

// A row has a name, how values combine, the value at p^e, and how the language writes it.
table! { |p, e, c|
    /// φ(n).
    Totient: Product, p(e - 1) * (p(1) + c(-1)), Named;
    /// μ(n).
    Moebius: Product, c(if e == 1 { -1 } else { 0 }), Named;
    /// τ(n).
    DivisorCount: Product, c(i64::from(e) + 1), SumOf(Divisors, 0);
    /// σ(n).
    DivisorSum: Product, geometric(p(1), e), SumOf(Divisors, 1);
    /// σ₂(n).
    DivisorSquareSum: Product, geometric(p(2), e), SumOf(Divisors, 2);
    /// Ω(n).
    FactorCount: Sum, c(e.into()), SumOf(Primes, 0);
    FactorSum: Sum, c(e.into()) * p(1), SumOf(Primes, 1);
    /// ω(n).
    DistinctCount: Sum, c(1), SumOf(DistinctPrimes, 0);
    DistinctSum: Sum, p(1), SumOf(DistinctPrimes, 1);
    Radical: Product, p(1), ProductOf(DistinctPrimes);
    LeastFactor: Least, p(1), LeastPrime;
    GreatestFactor: Greatest, p(1), GreatestPrime;
}

/// How the values at the prime powers of n make the value at n.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Combine {
    Product,
    Sum,
    /// The least prime gives the value. This and `Greatest` are only for the value p.
    Least,
    Greatest,
}

/// How the language writes a function of n.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Definition {
    /// The function is a built-in with a name of its own.
    Named,
    /// The function adds up this power of each item of a list.
    SumOf(Factors, u32),
    ProductOf(Factors),
    LeastPrime,
    GreatestPrime,
}

/// A list that comes from the factorisation of n.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Factors {
    Primes,
    DistinctPrimes,
    Divisors,
}

impl ArithmeticFunction {
    pub fn defined_as(definition: Definition) -> Option<Self> {
        Self::ALL.iter().copied().find(|it| it.definition() == definition)
    }

    /// The value at the number with these rising primes and their exponents. It is None for the
    /// least or the greatest factor of 1.
    #[inline]
    pub fn of<R: Ring + From<u64>>(self, factors: &[(u64, u32)]) -> Option<R> {
        let mut values = factors.iter().map(|&(prime, exponent)| self.at(&prime.into(), exponent));
        match self.combine() {
            Combine::Product => Some(values.fold(R::constant(1), R::mul)),
            Combine::Sum => Some(values.fold(R::constant(0), R::add)),
            Combine::Least => values.next(),
            Combine::Greatest => values.next_back(),
        }
    }
}

/// The function n ↦ f(n^`power`), which has the value f(p^(e·`power`)) at p^e.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct OfPower {
    pub function: ArithmeticFunction,
    /// The power is from 1 to [`Self::MAX_POWER`].
    pub power: u32,
}

impl OfPower {
    pub const MAX_POWER: u32 = 8;

    #[inline(always)]
    pub fn at<R: Ring>(self, prime: &R, exponent: u32) -> R {
        self.function.at(prime, exponent * self.power)
    }
}

impl From<ArithmeticFunction> for OfPower {
    fn from(function: ArithmeticFunction) -> Self {
        Self { function, power: 1 }
    }
}

/// Anything that a polynomial with integer coefficients can be evaluated in.
pub trait Ring: Clone + Add<Output = Self> + Mul<Output = Self> {
    fn constant(n: i64) -> Self;

    #[inline(always)]
    fn raised(&self, exponent: u32) -> Self {
        let Some(top) = exponent.checked_ilog2() else { return Self::constant(1) };
        (0..top).rev().fold(self.clone(), |power, bit| {
            let square = power.clone() * power;
            if exponent >> bit & 1 == 1 { square * self.clone() } else { square }
        })
    }
}

impl Ring for i128 {
    fn constant(n: i64) -> Self {
        n.into()
    }
}

impl Ring for IBig {
    fn constant(n: i64) -> Self {
        n.into()
    }

    fn raised(&self, exponent: u32) -> Self {
        self.pow(exponent as usize)
    }
}

/// Returns 1 + x + … + x^e, for e ≥ 1, in about log e steps.
#[inline]
fn geometric<R: Ring>(x: R, e: u32) -> R {
    match e {
        1 => x + R::constant(1),
        _ if e % 2 == 1 => geometric(x.raised(2), e / 2) * (x + R::constant(1)),
        _ => geometric(x.clone(), e - 1) * x + R::constant(1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::factoring::Factorer;

    #[test]
    fn each_row_matches_its_definition_and_keeps_within_its_bounds() {
        let mut factorer = Factorer::default();
        for n in (2..600).chain([1 << 12, 6561, 5040]) {
            let factors = factorer.factor_u64(n);
            let list = |list| -> Vec<u64> {
                let repeated = |&(p, times): &(u64, u32)| vec![p; times as usize];
                match list {
                    Factors::Primes => factors.iter().flat_map(repeated).collect(),
                    Factors::DistinctPrimes => factors.iter().map(|it| it.0).collect(),
                    Factors::Divisors => (1..=n).filter(|d| n % d == 0).collect(),
                }
            };
            for &function in ArithmeticFunction::ALL {
                let expected: u64 = match function.definition() {
                    Definition::Named => continue,
                    Definition::SumOf(of, power) => list(of).iter().map(|it| it.pow(power)).sum(),
                    Definition::ProductOf(of) => list(of).iter().product(),
                    Definition::LeastPrime => factors[0].0,
                    Definition::GreatestPrime => factors[factors.len() - 1].0,
                };
                assert_eq!(function.of(&factors), Some(i128::from(expected)), "{function:?} {n}");
                let (degree, bits) = OfPower::from(function).bound(n, factors[factors.len() - 1].0);
                let bound = f64::from(degree) * (n as f64).log2() + bits;
                assert!((expected as f64).log2() <= bound + 1e-9, "{function:?} {n}");
            }
        }
    }

    #[test]
    fn the_limits_of_machine_integers_follow_from_the_rows() {
        use ArithmeticFunction::*;
        assert!(Totient.growth().most_in_i64 > 9_223_372_000_000_000_000);
        assert!((1 << 60..i64::MAX as u64 / 7).contains(&DivisorSum.growth().most_in_i64));
        assert!((2_300_000_000..2_400_000_000).contains(&DivisorSquareSum.growth().most_in_i64));
        assert_eq!(DivisorSum.growth().most_in_i128, u64::MAX);
        assert!(DivisorSquareSum.growth().most_in_i128 < u64::MAX / 3 * 2);
    }
}
