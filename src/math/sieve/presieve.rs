//! Removes the multiples of the tiniest primes with repeating patterns.
//!
//! The multiples of p repeat every p bytes. While p is small, a vector AND with that pattern costs
//! less than clearing the bits one by one. A stripe of the sieve stays in registers while all the
//! patterns pass over it, and the patterns, built at compile time, are short enough to stay in L1.

use super::wheel::{RESIDUES, bit_index};
use crate::base::cpu::Cpu;

/// The primes from 7 to this one have patterns.
pub const LIMIT: u64 = 199;

/// The bytes handled at once.
pub const STRIPE: usize = 256;

/// The first patterns serve several primes each; every later prime has its own.
const SHARED: [usize; 3] = [7 * 11 * 13, 17 * 19, 23 * 29];
const FIRST_UNSHARED: usize = 31;

const fn has_pattern(n: usize) -> bool {
    let mut divisor = 2;
    while divisor * divisor <= n && !n.is_multiple_of(divisor) {
        divisor += 1;
    }
    n >= 7 && n <= LIMIT as usize && divisor * divisor > n
}

/// The period of the pattern with this index, or 0 past the last.
const fn period(index: usize) -> usize {
    if index < SHARED.len() {
        return SHARED[index];
    }
    let (mut n, mut seen) = (FIRST_UNSHARED, SHARED.len());
    while n <= LIMIT as usize {
        if has_pattern(n) {
            if seen == index {
                return n;
            }
            seen += 1;
        }
        n += 1;
    }
    0
}

/// The number of patterns, and their bytes in all. Each runs a stripe past its period.
const SIZE: (usize, usize) = {
    let (mut count, mut bytes) = (0, 0);
    while period(count) != 0 {
        bytes += period(count) + STRIPE;
        count += 1;
    }
    (count, bytes)
};

struct Patterns {
    periods: [u16; SIZE.0],
    /// The patterns, end to end.
    bytes: [u8; SIZE.1],
    /// The bits of the primes themselves, which their patterns clear.
    primes: [u8; LIMIT as usize / 30 + 1],
}

static PATTERNS: Patterns = {
    let mut all = Patterns { periods: [0; _], bytes: [0xff; _], primes: [0; _] };
    let (mut index, mut start) = (0, 0);
    while index < SIZE.0 {
        let period = period(index);
        all.periods[index] = period as u16;
        let mut p = 7;
        while p <= LIMIT as usize {
            if period.is_multiple_of(p) && has_pattern(p) {
                all.primes[p / 30] |= 1 << (bit_index(p as u64) % 8);
                let (mut multiple, mut step) = (p, 0);
                while multiple / 30 < period + STRIPE {
                    all.bytes[start + multiple / 30] &= !(1 << (bit_index(multiple as u64) % 8));
                    step += 1;
                    multiple = p * (step / 8 * 30 + RESIDUES[step % 8] as usize);
                }
            }
            p += 2;
        }
        start += period + STRIPE;
        index += 1;
    }
    all
};

/// Where a sieve stands in each pattern.
pub struct Presieve {
    phases: [u16; SIZE.0],
    /// A sieve of small numbers needs only the first few patterns.
    used: usize,
    /// The index of the next byte, counted from the integer 0.
    position: u64,
}

impl Presieve {
    /// Starts at byte `position`, for a sieve that needs no prime above `depth`.
    pub fn new(position: u64, depth: u64) -> Self {
        let unshared = &PATTERNS.periods[SHARED.len()..];
        let used = SHARED.len() + unshared.partition_point(|&p| u64::from(p) <= depth);
        let mut phases = [0; SIZE.0];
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
const STEPS: [u16; SIZE.0] = {
    let mut steps = [0; _];
    let mut index = 0;
    while index < SIZE.0 {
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
