//! Tricks with the bits of machine words: inverses modulo powers of two, rounding, and iteration.

use dashu_int::ops::BitTest;

/// Adding this to a float below 2^51 in size rounds it to an integer, which is then in the low bits
/// of the sum. Subtracting it again gives the rounded float.
pub const ROUNDER: f64 = (3u64 << 51) as f64;

/// The inverse of an odd number modulo 2^64, by Newton's method. The first guess has five correct
/// bits, and each step doubles that.
#[inline]
pub const fn inverse(odd: u64) -> u64 {
    let mut x = odd.wrapping_mul(3) ^ 2;
    let mut error = 1u64.wrapping_sub(odd.wrapping_mul(x));
    let mut bits = 5;
    while bits < 64 {
        x = x.wrapping_mul(error.wrapping_add(1));
        error = error.wrapping_mul(error);
        bits *= 2;
    }
    x
}

/// The inverse of an odd number modulo 2^128, which takes one more step of Newton's method.
#[inline]
pub fn wide_inverse(odd: u128) -> u128 {
    let half = u128::from(inverse(odd as u64));
    half.wrapping_mul(2u128.wrapping_sub(odd.wrapping_mul(half)))
}

/// The positions of the set bits, from the lowest up.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// The bits of a number from its highest set bit down.
#[inline]
pub fn bits_downward(n: &impl BitTest) -> impl Iterator<Item = bool> {
    (0..n.bit_len()).rev().map(|index| n.bit(index))
}
