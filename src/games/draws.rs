//! The draws of `random` in one statement. Like the dice, they are the same for a seed on every
//! platform and in every release.
//!
//! The generator is SplitMix64, whose whole state is one word. So the evaluator can cheaply go back
//! to an earlier draw when it has to work out an expression a second time.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Draws(pub u64);

impl Draws {
    #[inline]
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// Draws an exactly uniform number below a positive bound, by Lemire's method.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        loop {
            let (rest, number) = self.next().carrying_mul(bound, 0);
            if rest >= bound || rest >= bound.wrapping_neg() % bound {
                return number;
            }
        }
    }

    pub fn below_big(&mut self, bound: &UBig) -> UBig {
        if let Ok(word) = u64::try_from(bound) {
            return self.below(word).into();
        }
        loop {
            let words = 0..bound.bit_len().div_ceil(64);
            let bytes: Vec<u8> = words.flat_map(|_| self.next().to_le_bytes()).collect();
            let number = UBig::from_le_bytes(&bytes) >> (8 * bytes.len() - bound.bit_len());
            if number < *bound {
                return number;
            }
        }
    }
}
