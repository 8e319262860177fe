//! Splits what the base leaves of a value into at most two large primes.

use super::base::Base;
use crate::cpu::Cpu;
use crate::primes::factoring::word::WordSplitter;
use crate::primes::primality::ring::Ring;
use crate::primes::primality::word::Word;

/// Whether an odd cofactor is 1, a large prime, or a composite that may be two of them.
pub fn may_split(base: &Base, cofactor: u64) -> bool {
    let is_composite = || {
        let ring = Word::new(cofactor);
        ring.pow([ring.small(2)], cofactor - 1) != [ring.one()]
    };
    let pairs = u64::from(base.largest()).pow(2)..base.cofactor_limit();
    cofactor < base.large_limit().into() || pairs.contains(&cofactor) && is_composite()
}

/// Each cofactor as a product of two numbers below `limit`, if it is one. Either may be 1.
pub fn split_all(_cpu: Cpu, cofactors: &[u64], limit: u32) -> Vec<Option<[u32; 2]>> {
    let mut splitter = WordSplitter::default();
    cofactors
        .iter()
        .map(|&c| {
            if c < limit.into() {
                return Some([1, c as u32]);
            }
            let mut last = 1;
            splitter.each_prime(c, |p| last = p);
            (last < limit.into() && c / last < limit.into())
                .then_some([(c / last) as u32, last as u32])
        })
        .collect()
}
