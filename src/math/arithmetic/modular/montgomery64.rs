//! Montgomery multiplication (1985) on one word. A modular product takes three multiplications and
//! no division.

use std::hint::select_unpredictable;

use dashu_int::UBig;

use super::Ring;
use crate::math::arithmetic::bits::inverse;

/// The integers modulo an odd `n`. The value x is held as x · 2^64 modulo `n`.
pub struct Montgomery64 {
    n: u64,
    one: u64,
    inverse: u64,
}

impl Montgomery64 {
    #[inline]
    pub fn new(n: u64) -> Self {
        Self { n, one: n.wrapping_neg() % n, inverse: inverse(n) }
    }

    /// Converts an integer to Montgomery form.
    pub fn encode(&self, value: u64) -> u64 {
        ((u128::from(value) << 64) % u128::from(self.n)) as u64
    }

    /// Converts a residue back from Montgomery form.
    pub fn decode(&self, residue: u64) -> u64 {
        self.mul(&residue, &1)
    }

    /// Raises each base to the power `exp`. Going from the low bit up lets the processor run each
    /// product alongside the next squaring.
    #[inline]
    pub fn pow<const K: usize>(&self, mut bases: [u64; K], mut exp: u64) -> [u64; K] {
        let mut powers = [self.one; K];
        while exp != 0 {
            for (power, base) in powers.iter_mut().zip(&mut bases) {
                *power = self.mul(power, &select_unpredictable(exp & 1 == 1, *base, self.one));
                *base = self.square(base);
            }
            exp >>= 1;
        }
        powers
    }
}

impl Ring for Montgomery64 {
    type Residue = u64;

    fn modulus(&self) -> UBig {
        self.n.into()
    }

    fn residue(&self, value: &UBig) -> u64 {
        self.encode(u64::try_from(value).unwrap_or_else(|_| value % self.n))
    }

    fn value(&self, residue: &u64) -> UBig {
        self.decode(*residue).into()
    }

    #[inline]
    fn one(&self) -> u64 {
        self.one
    }

    #[inline]
    fn add(&self, a: &u64, b: &u64) -> u64 {
        self.sub(a, &(self.n - b))
    }

    #[inline]
    fn sub(&self, a: &u64, b: &u64) -> u64 {
        let (difference, borrow) = a.overflowing_sub(*b);
        select_unpredictable(borrow, difference.wrapping_add(self.n), difference)
    }

    #[inline]
    fn mul(&self, a: &u64, b: &u64) -> u64 {
        let (low, high) = a.carrying_mul(*b, 0);
        self.sub(&high, &low.wrapping_mul(self.inverse).carrying_mul(self.n, 0).1)
    }
}
