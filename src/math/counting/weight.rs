//! The weight of a number, which is 1 in a count and the number itself in a sum. The algorithms are
//! generic over it, so the same code counts and sums.

use std::num::Wrapping;

use super::lanes::{Lanes, WINDOW_WORDS};
use crate::math::sieve::wheel::WORD_SPAN;

/// A total weight, modulo 2^128. That holds any count, and the sum of the primes up to 1.7e20.
/// [`crate::math::arithmetic::estimate::whole_sum`] restores the top bits of a larger sum.
pub type Total = Wrapping<u128>;

pub const ZERO: Total = Wrapping(0);
pub const ONE: Total = Wrapping(1);

/// A *tally* packs the weight of some numbers of one window into 64 bits, so that it fits a vector
/// lane. The low bits count the numbers. For a sum, the bits from this one up hold the sum of their
/// offsets from the start of the window. Tallies are added as plain integers.
pub const OFFSET_SHIFT: u32 = 21;

// These ensure that neither part of a tally overflows.
const _: () = assert!(64 * WINDOW_WORDS < 1 << OFFSET_SHIFT);
const _: () = assert!(64 * WORD_SPAN * (WINDOW_WORDS as u64).pow(2) < 1 << (64 - OFFSET_SHIFT));

pub trait Weight {
    const SUMS: bool;

    #[inline(always)]
    fn of(n: u64) -> Total {
        Wrapping(if Self::SUMS { n.into() } else { 1 })
    }

    /// Whether to count the bits of one word at a time, and use the vectors only for division.
    #[inline(always)]
    fn is_scalar<L: Lanes>(_: L) -> bool {
        L::SCALAR_COUNTS && !Self::SUMS
    }

    /// The tally of each word, given its index in the window.
    #[inline(always)]
    fn tallies<L: Lanes>(l: L, words: L::Vector, indices: L::Vector) -> L::Vector {
        let counts = l.popcounts(words);
        if !Self::SUMS {
            return counts;
        }
        let starts = l.mul(indices, l.splat(WORD_SPAN));
        l.add(counts, l.shl(l.add(l.mul(counts, starts), l.offset_sums(words)), OFFSET_SHIFT))
    }

    /// The weight of a tally from the window that starts at `low`.
    #[inline(always)]
    fn value(tally: u64, low: u64) -> Total {
        if !Self::SUMS {
            return Wrapping(tally.into());
        }
        Self::of(tally % (1 << OFFSET_SHIFT)) * Self::of(low) + Self::of(tally >> OFFSET_SHIFT)
    }
}

pub struct Count;
pub struct Sum;

impl Weight for Count {
    const SUMS: bool = false;
}

impl Weight for Sum {
    const SUMS: bool = true;
}
