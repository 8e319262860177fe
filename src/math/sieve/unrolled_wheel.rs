//! Crosses off the multiples of small and medium primes, a whole turn of the wheel at a time.
//!
//! The cofactors 30c + 1, ..., 30c + 29 of a prime p give eight hits within p bytes, with masks
//! that depend only on p mod 30. A turn that starts in a stretch is always finished, even where it
//! spills past the end. So the loop is eight stores and one test, with no entry or exit cases.

use super::wheel::{RESIDUES, TWIN_BITS, bit_index};

/// The prime `30 * quotient + residue`, whose next turn starts at byte `next`.
struct Prime {
    quotient: u32,
    next: u32,
}

/// Sieving primes, filed by residue.
#[derive(Default)]
pub struct UnrolledWheel {
    by_residue: [Vec<Prime>; 8],
    largest: usize,
}

/// The byte, from the start of the turn, and the mask of each hit of `30 * quotient + residue`.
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
    /// Adds a prime above 30 whose square is not past `bytes`, which start at byte `position` and
    /// number at least `p`. A turn that is under way there is finished at once.
    pub fn add(&mut self, p: u32, position: u64, bytes: &mut [u8]) {
        let (quotient, residue) = (p / 30, p % 30);
        let first_turn = u64::from(quotient) * u64::from(p);
        let next = if first_turn >= position {
            (first_turn - position) as u32
        } else {
            let done = (position % u64::from(p)) as u32;
            for (offset, mask) in hits(quotient as usize, residue as u8) {
                // A hit that is past becomes a no-op, which is cheaper than a branch.
                let past = offset < done as usize;
                bytes[offset.saturating_sub(done as usize)] &= mask | u8::from(past).wrapping_neg();
            }
            p - done
        };
        self.by_residue[bit_index(residue.into())].push(Prime { quotient, next });
        self.largest = self.largest.max(p as usize);
    }

    /// Makes every turn that starts before byte `end`. There must be room for the spill.
    /// With `twins_only`, the quarter of the hits that are not on `TWIN_BITS` are left out.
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

    /// Moves the origin forward, to an `end` that has been crossed off.
    pub fn advance(&mut self, end: usize) {
        for prime in self.by_residue.iter_mut().flatten() {
            prime.next -= end as u32;
        }
    }
}
