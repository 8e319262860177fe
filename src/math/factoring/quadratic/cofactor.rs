//! Splits a cofactor, which is what remains of a value after the factor base is divided out, into
//! at most two large primes.

use super::factor_base::FactorBase;
use super::rho;
use crate::base::cpu::Cpu;
use crate::math::arithmetic::modular::{Montgomery64, Ring};
use crate::math::factoring::word::WordSplitter;

/// Whether an odd cofactor is 1, a large prime, or a composite that may be two of them.
pub fn may_split(base: &FactorBase, cofactor: u64) -> bool {
    let is_composite = || {
        let ring = Montgomery64::new(cofactor);
        ring.pow([ring.small(2)], cofactor - 1) != [ring.one()]
    };
    let pairs = u64::from(base.largest()).pow(2)..base.cofactor_limit();
    cofactor < base.large_limit().into() || pairs.contains(&cofactor) && is_composite()
}

/// Writes each cofactor as an ascending pair of factors below `limit`, if it can. A factor may be
/// 1.
pub fn split_all(
    cpu: Cpu,
    cofactors: &[u64],
    limit: u32,
    splitter: &mut WordSplitter,
) -> Vec<Option<[u32; 2]>> {
    let limit = u64::from(limit);
    let divisors = rho::divisors(cpu, cofactors, limit);
    let split = |(&cofactor, mut divisor): (&u64, u64)| {
        if divisor == 1 && cofactor >= limit {
            splitter.each_prime(cofactor, |prime| divisor = prime);
        }
        let other = cofactor / divisor;
        (divisor.max(other) < limit)
            .then_some([divisor.min(other) as u32, divisor.max(other) as u32])
    };
    cofactors.iter().zip(divisors).map(split).collect()
}
