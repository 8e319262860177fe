//! Montgomery multiplication (1985) on a fixed number of 64-bit limbs. It reduces a product by
//! adding the multiple of the modulus that clears the low limb, so it never divides.
//!
//! Because the length is a constant, the loops unroll, residues stay off the heap and nothing
//! branches on the data. Each row of a product is added in two carry chains, one for the low halves
//! of the limb products and one for the high halves.

use std::array;
use std::hint::select_unpredictable;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::Ring;
use crate::base::cpu::{Cpu, Level};
use crate::math::arithmetic::bits::inverse;

/// The integers modulo an odd `n`. The value x is held as x · 2^(64 N) modulo `n`.
pub struct Montgomery<const N: usize> {
    n: [u64; N],
    one: [u64; N],
    /// Minus the inverse of `n`, modulo 2^64.
    negated_inverse: u64,
    cpu: Cpu,
}

impl<const N: usize> Montgomery<N> {
    pub fn suits(n: &UBig) -> bool {
        n.bit(0) && n.bit_len() <= 64 * N
    }

    #[inline(never)]
    pub fn new(n: &UBig, cpu: Cpu) -> Self {
        let (one, n) = (to_limbs(&((UBig::ONE << (64 * N)) % n)), to_limbs(n));
        Self { n, one, negated_inverse: inverse(n[0]).wrapping_neg(), cpu }
    }

    #[inline(always)]
    fn product(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        let (mut sum, mut top) = ([0; N], 0);
        for &limb in b {
            let overflow = add_row(&mut sum, &mut top, a, limb);
            let clearing = sum[0].wrapping_mul(self.negated_inverse);
            let overflow = overflow + add_row(&mut sum, &mut top, &self.n, clearing);
            sum = array::from_fn(|i| if i + 1 < N { sum[i + 1] } else { top });
            top = overflow;
        }
        self.reduce_once(sum, top != 0)
    }

    #[inline(never)]
    fn product_portable(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        self.product(a, b)
    }

    /// The product with BMI2, whose `mulx` leaves the carry flag alone and writes to any register.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "bmi2")]
    fn product_mulx(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        self.product(a, b)
    }

    /// Subtracts `n` from a value below `2 n` if the value is at least `n`. `carry` is the value's
    /// bit above the top limb.
    #[inline(always)]
    fn reduce_once(&self, value: [u64; N], carry: bool) -> [u64; N] {
        let (less, borrow) = chain(&value, &self.n, u64::borrowing_sub);
        array::from_fn(|i| select_unpredictable(borrow & !carry, value[i], less[i]))
    }
}

/// Adds `row * factor` to the number made of `sum` and `top`, and returns what overflows.
#[inline(always)]
fn add_row<const N: usize>(sum: &mut [u64; N], top: &mut u64, row: &[u64; N], factor: u64) -> u64 {
    let (mut high, mut carry) = (0, false);
    let mut product = [0; N];
    for i in 0..N {
        let (low, next_high) = row[i].carrying_mul(factor, 0);
        (product[i], carry) = low.carrying_add(high, carry);
        high = next_high;
    }
    high += u64::from(carry);
    (*sum, carry) = chain(sum, &product, u64::carrying_add);
    (*top, carry) = top.carrying_add(high, carry);
    u64::from(carry)
}

/// Adds or subtracts limb by limb, and returns the last carry.
#[inline(always)]
fn chain<const N: usize>(
    a: &[u64; N],
    b: &[u64; N],
    step: impl Fn(u64, u64, bool) -> (u64, bool),
) -> ([u64; N], bool) {
    let (mut result, mut carry) = ([0; N], false);
    for i in 0..N {
        (result[i], carry) = step(a[i], b[i], carry);
    }
    (result, carry)
}

#[inline(never)]
fn to_limbs<const N: usize>(value: &UBig) -> [u64; N] {
    let mut bytes = [[0; 8]; N];
    bytes.as_flattened_mut().iter_mut().zip(value.to_le_bytes()).for_each(|(to, from)| *to = from);
    bytes.map(u64::from_le_bytes)
}

#[inline(never)]
fn from_limbs<const N: usize>(limbs: [u64; N]) -> UBig {
    UBig::from_le_bytes(limbs.map(u64::to_le_bytes).as_flattened())
}

impl<const N: usize> Ring for Montgomery<N> {
    type Residue = [u64; N];

    fn modulus(&self) -> UBig {
        from_limbs(self.n)
    }

    fn residue(&self, value: &UBig) -> [u64; N] {
        to_limbs(&((value << (64 * N)) % self.modulus()))
    }

    fn value(&self, residue: &[u64; N]) -> UBig {
        from_limbs(self.mul(residue, &array::from_fn(|i| u64::from(i == 0))))
    }

    fn one(&self) -> [u64; N] {
        self.one
    }

    #[inline]
    fn add(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        let (sum, carry) = chain(a, b, u64::carrying_add);
        self.reduce_once(sum, carry)
    }

    #[inline]
    fn sub(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        let (difference, borrow) = chain(a, b, u64::borrowing_sub);
        let correction = array::from_fn(|i| select_unpredictable(borrow, self.n[i], 0));
        chain(&difference, &correction, u64::carrying_add).0
    }

    #[inline]
    fn mul(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        match self.cpu.level() {
            // A product of two limbs is faster inlined than called.
            _ if N == 2 => self.product(a, b),
            Level::Portable | Level::Simd128 => self.product_portable(a, b),
            // SAFETY: a `Cpu` of either level exists only where the processor has BMI2.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 | Level::Avx512 => unsafe { self.product_mulx(a, b) },
        }
    }
}
