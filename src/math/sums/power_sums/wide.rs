//! Integers of a few words that wrap around. A result that fits is exact, even if steps on the way
//! to it overflowed.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use dashu_int::UBig;

use crate::math::arithmetic::functions::Ring;

/// An integer modulo 2^(64·L), with its lowest word first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wide<const L: usize>(pub [u64; L]);

/// The fewest words, of 1, 2 or 4, that hold every integer up to 2^`bits`.
pub fn words_for(bits: f64) -> Option<usize> {
    // The margin covers the rounding in `bits`.
    [1, 2, 4].into_iter().find(|&words| bits + 0.01 < 64.0 * words as f64)
}

pub fn to_big(words: &[u64]) -> UBig {
    words.iter().rev().fold(UBig::ZERO, |high, &word| (high << 64) + word)
}

impl<const L: usize> Wide<L> {
    pub const ZERO: Self = Self([0; L]);
    pub const ONE: Self = Self::of(1);

    #[inline(always)]
    pub const fn of(n: u64) -> Self {
        let mut words = [0; L];
        words[0] = n;
        Self(words)
    }

    #[inline(always)]
    pub fn power(base: u64, exponent: u32) -> Self {
        if exponent == 0 { Self::ONE } else { Self::of(base).times_power(base, exponent - 1) }
    }

    #[inline(always)]
    pub fn times_power(mut self, base: u64, exponent: u32) -> Self {
        for _ in 0..exponent {
            self = self * base;
        }
        self
    }

    /// Inverts an odd number by Newton's method, where each step doubles the bits that are right.
    pub fn inverse(odd: u64) -> Self {
        (0..6 + L.ilog2()).fold(Self::ONE, |inverse, _| inverse * (Self::of(2) - inverse * odd))
    }
}

impl<const L: usize> Ring for Wide<L> {
    #[inline(always)]
    fn constant(n: i64) -> Self {
        Self(std::array::from_fn(|word| if word == 0 { n } else { n >> 63 } as u64))
    }
}

impl<const L: usize> Add for Wide<L> {
    type Output = Self;

    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        let mut carry = false;
        for i in 0..L {
            (self.0[i], carry) = self.0[i].carrying_add(other.0[i], carry);
        }
        self
    }
}

impl<const L: usize> Sub for Wide<L> {
    type Output = Self;

    #[inline(always)]
    fn sub(mut self, other: Self) -> Self {
        let mut borrow = false;
        for i in 0..L {
            (self.0[i], borrow) = self.0[i].borrowing_sub(other.0[i], borrow);
        }
        self
    }
}

impl<const L: usize> Mul<u64> for Wide<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(mut self, other: u64) -> Self {
        let mut carry = 0;
        for i in 0..L {
            (self.0[i], carry) = self.0[i].carrying_mul(other, carry);
        }
        self
    }
}

impl<const L: usize> Mul for Wide<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let mut product = [0; L];
        for i in 0..L {
            let mut carry = 0;
            for (sum, word) in product[i..].iter_mut().zip(self.0) {
                (*sum, carry) = word.carrying_mul_add(other.0[i], *sum, carry);
            }
        }
        Self(product)
    }
}

impl<const L: usize> Neg for Wide<L> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl<const L: usize> AddAssign for Wide<L> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<const L: usize> SubAssign for Wide<L> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl<'a, const L: usize> Sum<&'a Self> for Wide<L> {
    #[inline(always)]
    fn sum<I: Iterator<Item = &'a Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, |sum, &term| sum + term)
    }
}

/// Adds each term to the sum at the same index.
#[inline(always)]
pub fn add_each<const L: usize>(sums: &mut [Wide<L>], terms: &[Wide<L>]) {
    sums.iter_mut().zip(terms).for_each(|(sum, &term)| *sum += term);
}

/// Returns `n / divisor`. It divides in floating point where that is exact, since that is quicker.
#[inline(always)]
pub fn divide(n: u64, divisor: u64) -> u64 {
    if n >= 1 << 52 {
        return n / divisor;
    }
    assert!(divisor as i64 > 0);
    // SAFETY: the quotient is from 0 to 2^52.
    unsafe { (n as i64 as f64 / divisor as i64 as f64).to_int_unchecked::<i64>() as u64 }
}
