//! Counts and sums the primes of a range by sieving, on all threads if the range is long enough.
//!
//! The range is cut into equal chunks. Each has a sieve of its own, so the threads never wait for
//! each other.

use std::iter::Sum;
use std::ops::AddAssign;

use super::cost_model::{cost, efficient_span};
use super::eratosthenes::Sieve;
use super::wheel::{Segment, WORD_SPAN, count_twin_bits, wheel_primes};
use crate::base::control::{Control, Interrupt, Meter};
use crate::base::cpu::Cpu;

/// The number of primes in the range.
pub fn count(lo: u64, hi: u64, control: &Control) -> Result<u64, Interrupt> {
    let sieved = total(lo, hi, Sieve::new, control, |_, segment| segment.count())?;
    Ok(sieved + wheel_primes(lo, hi).count() as u64)
}

/// The sum of the primes in the range.
pub fn sum(lo: u64, hi: u64, control: &Control) -> Result<u128, Interrupt> {
    let sieved = total(lo, hi, Sieve::new, control, |_, segment| segment.sum())?;
    Ok(sieved + wheel_primes(lo, hi).map(u128::from).sum::<u128>())
}

/// The number of primes p in the range for which p + 2, in the range or not, is prime too.
pub fn count_twins(lo: u64, hi: u64, control: &Control) -> Result<u64, Interrupt> {
    let sieve = |lo, hi: u64| Sieve::for_twins(lo, hi.saturating_add(2));
    let twins = |before, segment: Segment| count_twin_bits(Cpu::best(), before, segment.words);
    Ok(total(lo, hi, sieve, control, twins)? + wheel_primes(lo.max(3), hi).count() as u64)
}

/// Adds up `measure` over all the segments of the range. `measure` also gets the word before the
/// segment, which a twin pair may start in. `sieve` makes the sieve for each chunk.
fn total<T: Default + AddAssign + Sum + Send>(
    lo: u64,
    hi: u64,
    sieve: fn(u64, u64) -> Sieve,
    control: &Control,
    measure: impl Fn(u64, Segment) -> T + Sync,
) -> Result<T, Interrupt> {
    if hi < lo {
        return Ok(T::default());
    }
    let cost = cost(lo, hi);
    let (meter, word_cost) = (Meter::new(control, cost), cost / ((hi - lo) / WORD_SPAN + 1) as f64);
    let chunk_total = |lo: u64, hi: u64| {
        let (mut sieve, mut meter) = (sieve(lo, hi), meter.clone());
        let (mut total, mut before) = (T::default(), 0);
        while let Some(segment) = sieve.next_segment(control)? {
            total += measure(before, segment);
            before = segment.words[segment.words.len() - 1];
            meter.charge(segment.words.len() as f64 * word_cost)?;
        }
        Ok(total)
    };
    let threads = control.threads_for(cost);
    if threads == 1 {
        return chunk_total(lo, hi);
    }
    // A long range has several chunks for each thread, which evens out the threads' speeds.
    let each = (hi - lo) / threads as u64 / (4 * efficient_span(hi));
    let (chunks, span) = (threads * each.clamp(1, 256) as usize, u128::from(hi - lo) + 1);
    let border = |chunk: usize| u128::from(lo) + span * chunk as u128 / chunks as u128;
    let totals = control.map(chunks, |i| chunk_total(border(i) as u64, (border(i + 1) - 1) as u64));
    Ok(totals?.into_iter().sum())
}
