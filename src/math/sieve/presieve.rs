//! The presieve, which removes the multiples of the primes up to 199 with repeating bit patterns.
//!
//! The multiples of p repeat every p bytes. For a small p, a vector AND with that pattern costs
//! less than clearing the bits one by one. A stripe of the sieve stays in registers while all the
//! patterns are applied to it. The patterns are built at compile time, and fit the L1 cache.

use std::ops::Range;

use super::wheel::{bit_index, number};
use crate::base::cpu::Cpu;
use crate::math::arithmetic::small_primes::DIVISORS;

/// The indices in [`DIVISORS`] of the primes that have patterns, which are 7 to 199.
const PRIMES: Range<usize> = 2..45;
/// The largest prime that has a pattern.
pub const LIMIT: u64 = DIVISORS[PRIMES.end - 1].prime;

/// The bytes that are held in registers at once.
pub const STRIPE: usize = 256;

/// The periods of the first patterns, which serve several primes each.
const SHARED: [usize; 3] = [7 * 11 * 13, 17 * 19, 23 * 29];
/// The index in [`DIVISORS`] of 31, the first prime with a pattern of its own.
const FIRST_UNSHARED: usize = 9;
const COUNT: usize = SHARED.len() + PRIMES.end - FIRST_UNSHARED;

/// The period in bytes of the pattern with this index.
const fn period(index: usize) -> usize {
    match index.checked_sub(SHARED.len()) {
        Some(unshared) => DIVISORS[FIRST_UNSHARED + unshared].prime as usize,
        None => SHARED[index],
    }
}

/// The bytes of the first `count` patterns. Each is stored for a stripe past its period.
const fn bytes_before(count: usize) -> usize {
    if count == 0 { 0 } else { bytes_before(count - 1) + period(count - 1) + STRIPE }
}

struct Patterns {
    periods: [u16; COUNT],
    /// The patterns, end to end.
    bytes: [u8; bytes_before(COUNT)],
    /// The bits of the primes themselves, which their patterns clear.
    primes: [u8; LIMIT as usize / 30 + 1],
}

static PATTERNS: Patterns = {
    let mut all = Patterns { periods: [0; _], bytes: [0xff; _], primes: [0; _] };
    let (mut prime, mut index) = (PRIMES.start, 0);
    while prime < PRIMES.end {
        let p = DIVISORS[prime].prime;
        index += !period(index).is_multiple_of(p as usize) as usize;
        all.periods[index] = period(index) as u16;
        all.primes[bit_index(p) / 8] |= 1 << (bit_index(p) % 8);
        let (start, mut cofactor) = (bytes_before(index), 0);
        while let bit = bit_index(p * number(cofactor))
            && bit / 8 < period(index) + STRIPE
        {
            all.bytes[start + bit / 8] &= !(1 << (bit % 8));
            cofactor += 1;
        }
        prime += 1;
    }
    all
};

/// A sieve's position in each pattern.
pub struct Presieve {
    phases: [u16; COUNT],
    /// The number of patterns in use. A sieve of small numbers needs only the first few.
    used: usize,
    /// The index of the next byte, counted from the integer 0.
    position: u64,
}

impl Presieve {
    /// Starts at byte `position`, for a sieve that needs no prime above `depth`.
    pub fn new(position: u64, depth: u64) -> Self {
        let unshared = &PATTERNS.periods[SHARED.len()..];
        let used = SHARED.len() + unshared.partition_point(|&p| u64::from(p) <= depth);
        let mut phases = [0; COUNT];
        for (phase, &period) in phases.iter_mut().zip(&PATTERNS.periods[..used]) {
            *phase = (position % u64::from(period)) as u16;
        }
        Self { phases, used, position }
    }

    /// Sieves the next bytes, which must be whole stripes.
    pub fn apply(&mut self, cpu: Cpu, bytes: &mut [u8]) {
        and_patterns(cpu, &mut self.phases[..self.used], bytes);
        if self.position < PATTERNS.primes.len() as u64 {
            for (byte, primes) in bytes.iter_mut().zip(&PATTERNS.primes[self.position as usize..]) {
                *byte |= primes;
            }
        }
        self.position += bytes.len() as u64;
    }
}

/// How far a stripe moves the phase of each pattern.
const STEPS: [u16; COUNT] = {
    let mut steps = [0; _];
    let mut index = 0;
    while index < COUNT {
        steps[index] = (STRIPE % period(index)) as u16;
        index += 1;
    }
    steps
};

for_each_level! {
    fn and_patterns(phases: &mut [u16], bytes: &mut [u8]) {
        for stripe in bytes.as_chunks_mut::<STRIPE>().0 {
            let mut kept = *stripe;
            let mut start = 0;
            for (&phase, &period) in phases.iter().zip(&PATTERNS.periods) {
                let pattern = &PATTERNS.bytes[start + usize::from(phase)..][..STRIPE];
                for i in 0..STRIPE {
                    kept[i] &= pattern[i];
                }
                start += usize::from(period) + STRIPE;
            }
            *stripe = kept;
            for ((phase, period), step) in phases.iter_mut().zip(PATTERNS.periods).zip(STEPS) {
                let moved = *phase + step;
                *phase = moved.min(moved.wrapping_sub(period));
            }
        }
    }
}
