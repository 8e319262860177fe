//! The members of a class at which some polynomials are all prime.

use std::ops::RangeInclusive;

use dashu_int::IBig;
use dashu_int::ops::DivEuclid;

use super::normal::{Class, Polynomial};
use super::wording::Wording;
use crate::base::control::{Control, Interrupt};
use crate::math::sieve::polynomials::PolynomialSieve;

/// The sieve's positions stay below this.
pub const MAX_POSITION: i64 = 1 << 62;

pub struct Candidates {
    pub class: Class,
    /// Polynomials in n.
    pub primes: Vec<Polynomial>,
    /// The first member of the class is at position 0.
    pub last_position: i64,
    /// The coefficients of each polynomial, in the position.
    in_position: Vec<Vec<IBig>>,
    /// Of finding them.
    pub cost: f64,
    pub expected: f64,
    /// The largest sieving prime, and whether what the sieve leaves has to be tested.
    depth: (u64, bool),
}

impl Candidates {
    /// None if the class has too many members. It has at least one.
    pub fn new(class: Class, primes: Vec<Polynomial>) -> Option<Self> {
        let last_position = i64::try_from(class.len() - 1).ok().filter(|&it| it < MAX_POSITION)?;
        let in_position = |polynomial: &Polynomial| {
            let polynomial = polynomial.of(&class.member());
            debug_assert!(polynomial.denominator().is_one());
            polynomial.numerators().to_vec()
        };
        let (in_position, members): (Vec<_>, _) =
            (primes.iter().map(in_position).collect(), last_position as f64 + 1.0);
        let (cost, expected, depth) = match primes.is_empty() {
            true => (members, members, (0, false)),
            false => {
                let cost = PolynomialSieve::cost(&in_position, 0, last_position);
                (cost.nanoseconds, cost.found, (cost.depth, cost.tests_survivors))
            }
        };
        Some(Self { class, primes, last_position, in_position, cost, expected, depth })
    }

    /// None if every member of the class is a candidate.
    pub fn sieve(&self, control: &Control) -> Result<Option<PolynomialSieve>, Interrupt> {
        let sieve = || PolynomialSieve::new(&self.in_position, 0, self.last_position, control);
        (!self.primes.is_empty()).then(sieve).transpose()
    }

    /// The positions of the members from `low` to `high`, if there are any.
    pub fn positions(&self, low: &IBig, high: &IBig) -> Option<RangeInclusive<i64>> {
        let (first, modulus) = (self.class.first(), IBig::from(self.class.modulus));
        let from = (-(&first - low).div_euclid(&modulus)).max(IBig::ZERO);
        let to = (high - first).div_euclid(&modulus).min(self.last_position.into());
        (from <= to).then_some(i64::try_from(from).ok()?..=i64::try_from(to).ok()?)
    }

    pub fn describe(&self, wording: &Wording) -> String {
        wording.polynomial_sieve(&self.primes, self.depth.0, self.depth.1)
    }
}
