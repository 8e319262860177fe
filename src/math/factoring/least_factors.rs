//! A table of least prime factors, which factors a small number with one look-up for each prime.
//!
//! It starts empty, and grows only once the calls that missed it have cost about as much as growing
//! will. So a single call builds nothing, and a million calls build it once.

use std::convert::Infallible;

use crate::math::arithmetic::shared_table::SharedTable;

/// The table stops at this number. It takes one byte for each integer.
const MAX_LIMIT: u64 = 1 << 25;
/// A miss costs about as much as tabulating this many integers.
const MISS_COST: u64 = 128;
/// This many entries are sieved together, within the L1 cache.
const SEGMENT: usize = 1 << 14;

#[derive(Clone, Default)]
pub struct LeastFactors {
    /// The entry at `n / 2` is the least prime factor of an odd composite `n`, or 0 for 1 and
    /// primes.
    table: SharedTable<Vec<u16>>,
    misses: u64,
}

impl LeastFactors {
    /// Whether the table holds `odd`, after growing if that has become worthwhile.
    #[inline]
    pub fn covers(&mut self, odd: u64) -> bool {
        odd / 2 < self.table.len() as u64 || (odd < MAX_LIMIT && self.miss(odd))
    }

    #[inline]
    pub fn each_prime(&self, odd: u64, mut visit: impl FnMut(u64)) {
        let mut rest = odd as u32;
        while let least @ 1.. = self.table[rest as usize / 2] {
            visit(least.into());
            rest /= u32::from(least);
        }
        if rest > 1 {
            visit(rest.into());
        }
    }

    /// Records a call that the table did not cover, and returns whether the table has now grown.
    fn miss(&mut self, odd: u64) -> bool {
        self.misses += 1;
        let limit = odd.next_power_of_two().max(2 * SEGMENT as u64);
        let worthwhile = self.misses * MISS_COST >= limit - 2 * self.table.len() as u64;
        if worthwhile {
            self.misses = 0;
            let is_enough = |table: &Vec<u16>| 2 * table.len() as u64 >= limit;
            let Ok(()) = self.table.grow(is_enough, |table| extend(table, limit));
        }
        worthwhile
    }
}

fn extend(table: &mut Vec<u16>, limit: u64) -> Result<(), Infallible> {
    let primes: Vec<_> = super::trial_division::small_primes(limit.isqrt()).skip(1).collect();
    let len = limit as usize / 2;
    table.reserve_exact(len - table.len());
    for start in (table.len()..len).step_by(SEGMENT) {
        table.resize(start + SEGMENT, 0);
        // The primes descend, so that a number's least factor writes its entry last.
        for p in primes.iter().rev().map(|&p| p as usize) {
            let mut index = (p * p / 2).max((start + p / 2) / p * p + p / 2);
            while let Some(entry) = table.get_mut(index) {
                *entry = p as u16;
                index += p;
            }
        }
    }
    Ok(())
}
