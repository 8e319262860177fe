//! Splits integers of any size into primes.
//!
//! The methods run from the cheapest up: trial division, perfect powers, special forms, Pollard's
//! rho, p - 1, elliptic curves, and the quadratic sieve. Whatever a method splits off is tested,
//! and split again until it is prime. `docs/internals/factoring.md` shows how the parts fit.

mod algebraic;
mod binomial;
mod ecm;
mod fermat;
mod least_factors;
mod montgomery_curve;
mod p_minus_one;
mod perfect_power;
mod quadratic;
mod rho;
mod rounds;
mod second_stage;
mod strategy;
#[cfg(test)]
mod tests;
mod trial_division;
mod word;

use least_factors::LeastFactors;
pub(crate) use strategy::{Factoring, Part, SIEVE_DIGITS, Stage};
pub(crate) use word::SmallFactors;
use word::WordSplitter;

/// Factors numbers below 2^64. It builds tables once enough calls have come to make them
/// worthwhile.
#[derive(Clone, Default)]
pub(crate) struct Factorer {
    least_factors: LeastFactors,
    splitter: WordSplitter,
}

impl Factorer {
    /// The primes of `n`, which is at least 1.
    pub(crate) fn factor_u64(&mut self, n: u64) -> SmallFactors {
        let mut factors = SmallFactors::default();
        self.each_prime(n, |prime| factors.insert(prime));
        factors
    }

    /// Visits the primes of `n` in ascending order, each as often as it divides.
    #[inline]
    pub(crate) fn each_prime(&mut self, n: u64, mut visit: impl FnMut(u64)) {
        let twos = n.trailing_zeros();
        (0..twos).for_each(|_| visit(2));
        let odd = n >> twos;
        if self.least_factors.covers(odd) {
            self.least_factors.each_prime(odd, visit);
        } else {
            self.splitter.each_prime(odd, visit);
        }
    }
}
