//! One lane in plain Rust, for any processor.

use super::{Entries, EntryOffsets, KeyGroup, Lanes, MAX_WIDTH};
use crate::math::counting::bitmap;
use crate::math::counting::dividend::Dividend;
use crate::math::sieve::wheel::rank;

#[derive(Clone, Copy)]
pub struct Portable;

impl Lanes for Portable {
    type Vector = u64;
    const WIDTH: usize = 1;
    const SCALAR_COUNTS: bool = true;

    #[inline(never)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline]
    fn splat(self, value: u64) -> u64 {
        value
    }

    #[inline]
    fn load(self, values: &[u64]) -> u64 {
        values[0]
    }

    #[inline]
    fn store(self, vector: u64, values: &mut [u64]) {
        values[0] = vector;
    }

    #[inline]
    fn widen(self, values: &[u32]) -> u64 {
        values.first().map_or(0, |&value| value.into())
    }

    #[inline]
    fn gather(self, entries: &Entries, offsets: &EntryOffsets) -> [u64; 2] {
        *entries.at(offsets, 0)
    }

    #[inline]
    fn store_entries(self, halves: [u64; 2], entries: &mut [[u64; 2]]) {
        entries[0] = halves;
    }

    #[inline]
    fn add(self, a: u64, b: u64) -> u64 {
        a.wrapping_add(b)
    }

    #[inline]
    fn sub(self, a: u64, b: u64) -> u64 {
        a.wrapping_sub(b)
    }

    #[inline]
    fn and(self, a: u64, b: u64) -> u64 {
        a & b
    }

    #[inline]
    fn shl(self, a: u64, bits: u32) -> u64 {
        a << bits
    }

    #[inline]
    fn shr(self, a: u64, bits: u32) -> u64 {
        a >> bits
    }

    #[inline]
    fn mul(self, a: u64, b: u64) -> u64 {
        u64::from(a as u32) * u64::from(b as u32)
    }

    #[inline]
    fn saturating_sub(self, a: u64, b: u64) -> u64 {
        a.saturating_sub(b)
    }

    #[inline]
    fn low_bits(self, word: u64, count: u64) -> u64 {
        word & !u64::MAX.unbounded_shl(count as u32)
    }

    #[inline]
    fn quotients(self, n: Dividend, divisor: u64) -> u64 {
        n.over(divisor.max(1))
    }

    #[inline]
    fn popcounts(self, word: u64) -> u64 {
        word.count_ones().into()
    }

    #[inline]
    fn offset_sums(self, word: u64) -> u64 {
        bitmap::offset_sum(word)
    }

    #[inline]
    fn ranks(self, bound: u64) -> u64 {
        rank(bound) as u64
    }

    #[inline]
    fn prefix_sums(self, vector: u64) -> u64 {
        vector
    }

    #[inline]
    fn splat_last(self, vector: u64) -> u64 {
        vector
    }

    #[inline]
    fn total(self, vector: u64) -> u64 {
        vector
    }

    #[inline]
    fn totals(self, vectors: &[u64; MAX_WIDTH]) -> u64 {
        vectors[0]
    }

    #[inline]
    fn compare_keys(self, keys: &KeyGroup, bound: i16) -> [u16; 2] {
        keys.iter().rev().fold([0, 0], |[below, above], &key| {
            [below << 1 | u16::from(key < -bound), above << 1 | u16::from(key > bound)]
        })
    }

    #[inline]
    fn unpack(self, bits: u16, low: u32, out: &mut [u32; 16]) {
        let [first, second] = bits.to_le_bytes();
        for (byte, low, start) in [(first, low, 0), (second, low + 30, first.count_ones())] {
            let residues = bitmap::BYTE_RESIDUES[usize::from(byte)];
            out[start as usize..][..8].copy_from_slice(&residues.map(|r| low + u32::from(r)));
        }
    }
}
