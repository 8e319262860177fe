//! Scalar helpers for bitmaps in the layout of [`crate::math::sieve::wheel`].

use crate::math::sieve::wheel::{RESIDUES, WORD_SPAN, rank};

/// For each value of a byte, the residues whose bits are set, padded with zeros.
pub static BYTE_RESIDUES: [[u8; 8]; 256] = {
    let (mut table, mut at) = ([[0; 8]; 256], 0);
    while at < 256 * 8 {
        let (byte, bit) = (at / 8, at % 8);
        if byte >> bit & 1 == 1 {
            table[byte][(byte & ((1usize << bit) - 1)).count_ones() as usize] = RESIDUES[bit];
        }
        at += 1;
    }
    table
};

/// The index of the word in which `bound` lies, and the mask of that word's numbers below `bound`.
/// `bound` is below 2^20.
#[inline(always)]
pub fn word_and_bits_below(bound: u64) -> (usize, u64) {
    // This is `bound / 240` with eight fractional bits. Its integer part is the word, and its
    // fraction is different for each of the 240 offsets.
    const fn scaled(bound: u64) -> usize {
        ((bound * (1u64 << 32).div_ceil(WORD_SPAN)) >> 24) as usize
    }
    static BELOW: [u64; 256] = {
        let (mut table, mut offset) = ([0; _], 0);
        while offset < WORD_SPAN {
            table[scaled(offset)] = (1 << rank(offset)) - 1;
            offset += 1;
        }
        table
    };
    debug_assert!(bound < 1 << 20);
    (scaled(bound) / 256, BELOW[scaled(bound) % 256])
}

/// The sum of the offsets, from 1 to 239, of the set bits of a word.
#[inline(always)]
pub fn offset_sum(word: u64) -> u64 {
    /// For each value of a byte, its popcount in the high half and the sum of its residues in the
    /// low half.
    static BYTES: [u32; 256] = {
        let (mut table, mut byte) = ([0; 256], 1usize);
        while byte < 256 {
            let lowest = RESIDUES[byte.trailing_zeros() as usize] as u32;
            table[byte] = table[byte & (byte - 1)] + (1 << 16) + lowest;
            byte += 1;
        }
        table
    };
    // Byte b must add 30 b for each set bit. Summing the running totals from the top byte down
    // counts byte b exactly b times.
    let (mut above, mut turns) = (0, 0);
    for byte in word.to_be_bytes() {
        turns += above;
        above += BYTES[usize::from(byte)];
    }
    u64::from(30 * (turns >> 16) + (above & 0xffff))
}
