//! The integers that a series is summed over. Leaving out the multiples of 2 and 3 cuts the work of
//! both a sieve and a sum to a third.

/// A number's *rank* is its position among the wheel's numbers, from 0 for the number 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wheel {
    All,
    PrimeToSix,
}

impl Wheel {
    /// The primes whose multiples are left out.
    pub fn primes(self) -> &'static [u64] {
        if self == Self::All { &[] } else { &[2, 3] }
    }

    /// The share of all numbers that are on the wheel.
    pub fn density(self) -> f64 {
        if self == Self::All { 1.0 } else { 1.0 / 3.0 }
    }

    #[inline(always)]
    pub fn number(self, rank: u64) -> u64 {
        if self == Self::All { rank + 1 } else { (3 * rank + 1) | 1 }
    }

    /// How many of the wheel's numbers are at most `bound`.
    #[inline(always)]
    pub fn count(self, bound: u64) -> u64 {
        // The constant packs, in two bits each, the counts up to the remainders 0 to 5.
        if self == Self::All {
            bound
        } else {
            bound / 6 * 2 + (0b10_01_01_01_01_00 >> (bound % 6 * 2) & 3)
        }
    }

    /// Visits the multiples of `of`, which is on the wheel, among the `len` ranks from `first` on.
    /// `visit` gets each one's offset from `first`.
    #[inline(always)]
    pub fn each_multiple(self, of: u64, first: u64, len: usize, mut visit: impl FnMut(usize)) {
        let stride = if self == Self::All { of } else { 2 * of };
        let past = first % stride;
        let offset = |rank: u64| if rank < past { rank + stride - past } else { rank - past };
        let (mut at, mut other) = match self {
            Self::All => (offset(of - 1), u64::MAX),
            Self::PrimeToSix => (offset(of / 3), offset(5 * of / 3)),
        };
        (at, other) = (at.min(other), at.max(other));
        while other < len as u64 {
            visit(at as usize);
            visit(other as usize);
            (at, other) = (at + stride, other + stride);
        }
        while at < len as u64 {
            visit(at as usize);
            at += stride;
        }
    }
}
