//! The two weights: each number adds 1 to a count, or itself to a sum.

use std::num::Wrapping;

use super::lanes::{Lanes, WINDOW_WORDS};
use crate::math::sieve::wheel::WORD_SPAN;

/// Arithmetic is modulo 2^128, whatever the terms do. That holds any count, and any sum up to
/// 1.7e20; [`super::estimate::whole_sum`] restores the top bits of a larger one.
pub type Total = Wrapping<u128>;

pub const ZERO: Total = Wrapping(0);
pub const ONE: Total = Wrapping(1);

/// A *tally* weighs some numbers of one window in 64 bits, and tallies add. The low bits count
/// them; for a sum, the bits from here up add their offsets from the start of the window.
pub const OFFSET_SHIFT: u32 = 21;

// No tally overflows.
const _: () = assert!(64 * WINDOW_WORDS < 1 << OFFSET_SHIFT);
const _: () = assert!(64 * WORD_SPAN * (WINDOW_WORDS as u64).pow(2) < 1 << (64 - OFFSET_SHIFT));

pub trait Weight {
    const SUMS: bool;

    #[inline(always)]
    fn of(n: u64) -> Total {
        Wrapping(if Self::SUMS { n.into() } else { 1 })
    }

    /// Whether words are weighed one at a time, with the lanes used only to divide.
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
