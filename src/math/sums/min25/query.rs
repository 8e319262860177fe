//! What the Min_25 sieve is asked to add up.

use std::ops::RangeInclusive;

use super::signatures::Signature;
use crate::math::arithmetic::functions::OfPower;

/// A power of n times a product of arithmetic functions of n.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Monomial {
    pub power: u32,
    pub functions: Vec<OfPower>,
}

/// Asks for the sum of each monomial over the n from 2 to `limit`, by signature and by residue.
#[derive(Clone, Debug)]
pub struct Query {
    pub limit: u64,
    /// An n counts only if all its primes lie in this range.
    pub primes: RangeInclusive<u64>,
    pub modulus: u64,
    /// No signature may be listed twice.
    pub signatures: Vec<Signature>,
    pub monomials: Vec<Monomial>,
}
