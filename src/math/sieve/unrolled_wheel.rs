//! Crosses off the multiples of small and medium primes, with the wheel modulo 30 fully unrolled.
//!
//! One turn of the wheel is the eight multiples p · (30c + 1), ..., p · (30c + 29). They lie within
//! p bytes, and their bit masks depend only on p modulo 30. A turn that starts before the end of
//! the bytes being sieved is always finished, even if it overruns that end. So the inner loop is
//! eight stores and one comparison, with no special cases on entry or exit.

use super::wheel::{RESIDUES, TWIN_BITS, bit_index};

/// The prime `30 * quotient + residue`, whose next turn starts at byte `next`.
struct Prime {
    quotient: u32,
    next: u32,
}

/// The sieving primes, grouped by their residue modulo 30.
#[derive(Default)]
pub struct UnrolledWheel {
    by_residue: [Vec<Prime>; 8],
    largest: usize,
}

/// The eight multiples in a turn of the prime `30 * quotient + residue`. Each is an offset in bytes
/// from the start of the turn, and the mask that clears its bit.
#[inline(always)]
fn hits(quotient: usize, residue: u8) -> [(usize, u8); 8] {
    let mut hits = [(0, 0); 8];
    for (hit, cofactor) in hits.iter_mut().zip(RESIDUES) {
        let bit = bit_index(u64::from(residue) * u64::from(cofactor));
        *hit = (quotient * usize::from(cofactor) + bit / 8, !(1 << (bit % 8)));
    }
    hits
}

impl UnrolledWheel {
    /// Adds a prime above 30. `bytes` starts at byte `position` of the whole sieve, is at least `p`
    /// long, and reaches p². If one of the prime's turns began before `position`, it is finished
    /// now.
    pub fn add(&mut self, p: u32, position: u64, bytes: &mut [u8]) {
        let (quotient, residue) = (p / 30, p % 30);
        let first_turn = u64::from(quotient) * u64::from(p);
        let next = if first_turn >= position {
            (first_turn - position) as u32
        } else {
            let done = (position % u64::from(p)) as u32;
            for (offset, mask) in hits(quotient as usize, residue as u8) {
                // A multiple before `position` gets a mask of all ones, which is cheaper than a
                // branch.
                let past = offset < done as usize;
                bytes[offset.saturating_sub(done as usize)] &= mask | u8::from(past).wrapping_neg();
            }
            p - done
        };
        self.by_residue[bit_index(residue.into())].push(Prime { quotient, next });
        self.largest = self.largest.max(p as usize);
    }

    /// Crosses off every turn that starts before byte `end`. `bytes` must go on past `end` for as
    /// many bytes as the largest prime. With `twins_only`, it skips the quarter of the multiples
    /// that are outside `TWIN_BITS`.
    pub fn cross_off(&mut self, bytes: &mut [u8], end: usize, twins_only: bool) {
        if twins_only {
            self.cross_off_bits::<TWIN_BITS>(bytes, end);
        } else {
            self.cross_off_bits::<{ u8::MAX }>(bytes, end);
        }
    }

    fn cross_off_bits<const BITS: u8>(&mut self, bytes: &mut [u8], end: usize) {
        self.cross_off_residue::<0, BITS>(bytes, end);
        self.cross_off_residue::<1, BITS>(bytes, end);
        self.cross_off_residue::<2, BITS>(bytes, end);
        self.cross_off_residue::<3, BITS>(bytes, end);
        self.cross_off_residue::<4, BITS>(bytes, end);
        self.cross_off_residue::<5, BITS>(bytes, end);
        self.cross_off_residue::<6, BITS>(bytes, end);
        self.cross_off_residue::<7, BITS>(bytes, end);
    }

    #[inline(never)]
    fn cross_off_residue<const R: usize, const BITS: u8>(&mut self, bytes: &mut [u8], end: usize) {
        assert!(end <= bytes.len() && self.largest <= bytes.len() - end);
        for prime in &mut self.by_residue[R] {
            let p = 30 * prime.quotient as usize + usize::from(RESIDUES[R]);
            let hits = hits(prime.quotient as usize, RESIDUES[R]);
            let mut next = prime.next as usize;
            while next < end {
                for (offset, mask) in hits {
                    if !mask & BITS != 0 {
                        // SAFETY: `next < end` and `offset < p <= largest`; see the assertion.
                        unsafe { *bytes.get_unchecked_mut(next + offset) &= mask };
                    }
                }
                next += p;
            }
            prime.next = next as u32;
        }
    }

    /// Makes the offsets count from byte `end`, up to which the primes have been crossed off.
    pub fn advance(&mut self, end: usize) {
        for prime in self.by_residue.iter_mut().flatten() {
            prime.next -= end as u32;
        }
    }
}
