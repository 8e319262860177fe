//! Counts and sums by sieving, for ranges on either side of 2^64 or across it.

use std::num::Wrapping;

use super::weight::{Total, Weight, ZERO};
use crate::base::control::{Control, Interrupt, Steps};
use crate::math::sieve::{self, Sieve, wide};

const FIRST_WIDE: u128 = 1 << 64;

/// The estimated nanoseconds that one thread takes for the range.
pub fn cost(lo: u128, hi: u128) -> f64 {
    match u64::try_from(hi) {
        _ if hi < lo => 0.0,
        Ok(hi) => sieve::cost(lo as u64, hi),
        Err(_) => cost(lo, FIRST_WIDE - 1) + wide::cost(lo.max(FIRST_WIDE), hi),
    }
}

/// The count or the sum of the primes in the range.
pub fn total<W: Weight>(lo: u128, hi: u128, control: &Control) -> Result<Total, Interrupt> {
    match u64::try_from(hi) {
        _ if hi < lo => Ok(ZERO),
        Ok(hi) if W::SUMS => sieve::sum(lo as u64, hi, control).map(Wrapping),
        Ok(hi) => sieve::count(lo as u64, hi, control).map(|count| Wrapping(count.into())),
        Err(_) => {
            let (mut steps, start) = (Steps::new(control, cost(lo, hi)), lo.max(FIRST_WIDE));
            let mut all = total::<W>(lo, start - 1, &steps.next(cost(lo, start - 1)))?;
            wide::for_each_segment(start, hi, &steps.next(cost(start, hi)), &mut |segment| {
                let count = Wrapping(segment.count().into());
                all += match W::SUMS {
                    true => count * Wrapping(start - start % 30) + Wrapping(segment.sum()),
                    false => count,
                };
            })?;
            Ok(all)
        }
    }
}

/// The bitmap of the primes in a short range, from the multiple of 30 at or below `lo`.
pub fn bitmap(lo: u128, hi: u128, control: &Control) -> Result<Vec<u64>, Interrupt> {
    let Ok(hi) = u64::try_from(hi) else { return wide::block(lo, hi, control) };
    let mut words = Vec::new();
    Sieve::new(lo as u64, hi).for_each_segment(control, |it| words.extend_from_slice(it.words))?;
    Ok(words)
}

/// The most integers for one [`bitmap`] near `height`.
pub fn longest_bitmap(height: u128) -> u64 {
    if height < FIRST_WIDE { 1 << 28 } else { wide::block_span(height) }
}
