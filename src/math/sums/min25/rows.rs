//! Finds the row of a table that holds the sum over the primes up to N / m.
//!
//! Row j, from 0, is for the first j primes. After those comes a row for each m of the *band*. If
//! memory allows, the band has every m for which N / m is above the listed primes. If not, the search
//! runs once for each of several bands, and the results add up.

use std::ops::Range;

use crate::base::control::{Interrupt, Meter};
use crate::math::arithmetic::estimate::prime_count;
use crate::math::sieve::primes_up_to;

/// This many odd numbers share a count of the primes below them. The rest of a count fits a byte.
const BLOCK: usize = 256;

pub struct Rows {
    pub limit: u64,
    pub listed: u64,
    /// All the primes up to `listed`.
    pub primes: Vec<u32>,
    pub band: Range<u64>,
    /// π(2i − 1) is `bases[i / BLOCK] + offsets[i]`, except that the one for 1 is π(2).
    bases: Vec<u32>,
    offsets: Vec<u8>,
}

impl Rows {
    pub fn bytes(listed: u64) -> f64 {
        0.51 * listed as f64 + 4.0 * prime_count(listed as f64)
    }

    /// At first, the band has every m for which `limit / m` is above `listed`.
    pub fn new(limit: u64, listed: u64, meter: &mut Meter) -> Result<Self, Interrupt> {
        let primes = primes_up_to(listed as u32, meter.control)?;
        let length = listed as usize / 2 + 2;
        let (mut bases, mut offsets) = (Vec::new(), Vec::with_capacity(length));
        let ends = primes.iter().map(|&p| p.div_ceil(2) as usize).chain([length]);
        for (rank, end) in (0..).zip(ends) {
            while offsets.len() < end {
                bases.extend(offsets.len().is_multiple_of(BLOCK).then_some(rank));
                let offset = (rank - bases[bases.len() - 1]) as u8;
                offsets.resize(end.min(bases.len() * BLOCK), offset);
            }
            meter.charge(20.0)?;
        }
        Ok(Self { limit, listed, primes, band: 1..limit / (listed + 1) + 1, bases, offsets })
    }

    /// The number of primes up to `n`, which is from 2 to `listed`.
    #[inline(always)]
    pub fn rank(&self, n: u64) -> usize {
        let index = (n as usize + 1) >> 1;
        self.bases[index / BLOCK] as usize + usize::from(self.offsets[index])
    }

    /// The row of `quotient`, which is N / `m` and at least 2. Outside the band, that row has only
    /// the listed primes.
    #[inline(always)]
    pub fn of(&self, quotient: u64, m: u64) -> usize {
        if quotient <= self.listed {
            self.rank(quotient)
        } else if self.band.contains(&m) {
            self.primes.len() + 1 + (m - self.band.start) as usize
        } else {
            self.primes.len()
        }
    }

    pub fn count(&self) -> usize {
        self.primes.len() + 1 + (self.band.end - self.band.start) as usize
    }
}
