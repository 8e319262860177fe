//! The operations that all the vector instruction sets build from a byte shuffle, which looks each
//! nibble up in a table of 16 bytes held in a register.

use super::Lanes;
use crate::math::counting::bitmap::BYTE_RESIDUES;
use crate::math::sieve::wheel::rank;

/// If the dividend is below this, a float quotient is never rounded up to the next integer.
pub const EXACT: f64 = (1u64 << 52) as f64;

/// Implements the named methods of [`Lanes`] by the functions of this file.
macro_rules! operations_from_bytes {
    ($($name:ident),*) => {$(
        #[inline(always)]
        fn $name(self, vector: Self::Vector) -> Self::Vector {
            super::bytes::$name(self, vector)
        }
    )*};
}
pub(super) use operations_from_bytes;

pub trait ByteLanes: Lanes {
    /// Replaces each byte, which is below 16, by its entry in `table`.
    fn look_up(self, table: [u8; 16], bytes: Self::Vector) -> Self::Vector;
    /// The sum of the eight bytes of each lane.
    fn byte_sums(self, bytes: Self::Vector) -> Self::Vector;
    /// Multiplies the bytes of `a` and `b`, and adds neighbours into 16 bits.
    fn byte_products(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
}

/// A constant table with an entry for each value of a nibble.
macro_rules! nibble_table {
    (|$nibble:ident| $entry:expr) => {
        const {
            let (mut table, mut $nibble) = ([0; 16], 0);
            while $nibble < 16 {
                table[$nibble] = $entry as u8;
                $nibble += 1;
            }
            table
        }
    };
}

/// The sum of the residues of a byte that has at most four bits set.
const fn residue_sum(byte: usize) -> u8 {
    let [a, b, c, d, ..] = BYTE_RESIDUES[byte];
    a + b + c + d
}

/// For each byte, the entry of its low nibble in `low` plus that of its high nibble in `high`.
#[inline(always)]
fn by_nibbles<L: ByteLanes>(l: L, words: L::Vector, low: [u8; 16], high: [u8; 16]) -> L::Vector {
    let nibbles = l.splat(0x0f0f_0f0f_0f0f_0f0f);
    l.add(l.look_up(low, l.and(words, nibbles)), l.look_up(high, l.and(l.shr(words, 4), nibbles)))
}

#[inline(always)]
fn byte_popcounts<L: ByteLanes>(l: L, words: L::Vector) -> L::Vector {
    let ones = nibble_table!(|nibble| nibble.count_ones());
    by_nibbles(l, words, ones, ones)
}

/// Only x86 needs this, as NEON and WebAssembly have an instruction that counts each byte's bits.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn popcounts<L: ByteLanes>(l: L, words: L::Vector) -> L::Vector {
    l.byte_sums(byte_popcounts(l, words))
}

#[inline(always)]
pub fn offset_sums<L: ByteLanes>(l: L, words: L::Vector) -> L::Vector {
    let low = nibble_table!(|nibble| residue_sum(nibble));
    let high = nibble_table!(|nibble| residue_sum(nibble << 4));
    let residues = l.byte_sums(by_nibbles(l, words, low, high));
    // Byte b adds 30 b for each set bit. A pair of products is at most 8 * (6 + 7), so it fits a
    // byte.
    let turns = l.byte_products(byte_popcounts(l, words), l.splat(0x0706_0504_0302_0100));
    l.add(residues, l.mul(l.byte_sums(turns), l.splat(30)))
}

#[inline(always)]
pub fn ranks<L: ByteLanes>(l: L, bounds: L::Vector) -> L::Vector {
    // A turn of the wheel spans 30 integers, 15 of them odd. `scaled` is the count of odd numbers
    // below the bound, divided by 15, with four fractional bits. Its integer part is the number of
    // whole turns, and its four fractional bits equal the remainder by 15.
    let scaled = l.shr(l.mul(l.shr(bounds, 1), l.splat((1 << 32) / 15 + 1)), 28);
    let odds = l.and(scaled, l.splat(15));
    let in_turn = l.look_up(nibble_table!(|odds| rank(2 * odds as u64)), odds);
    l.add(l.shr(l.sub(scaled, odds), 1), in_turn)
}
