//! Inclusion and exclusion: the sum over the n at which a polynomial is not prime is the sum over
//! all the n, less the sum over those at which it is prime.

use super::Rewrite;
use crate::engine::plan::sums::Sum;

pub struct NotPrime;

impl Rewrite for NotPrime {
    fn apply(&self, sum: &Sum) -> Option<Vec<Sum>> {
        // A sum over factorisations can leave out the primes by their signature.
        (!sum.needs_factorisation()).then_some(())?;
        let index = sum.case.primality.iter().position(|(_, is_prime)| !is_prime)?;
        let mut all = sum.clone();
        let mut prime = Sum { case: sum.case.clone(), weight: sum.weight.negated() };
        all.case.primality.remove(index);
        prime.case.primality[index].1 = true;
        Some(vec![all, prime])
    }
}
