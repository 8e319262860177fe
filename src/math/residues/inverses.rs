//! Inverses modulo a word, one at a time and many at once.

use crate::math::arithmetic::euclid::invert_u64;
use crate::math::arithmetic::modular::{Montgomery64, Ring};

/// The product modulo a number above zero. The factors may have any size.
#[inline]
pub fn multiply(a: u64, b: u64, modulus: u64) -> u64 {
    match a.checked_mul(b) {
        Some(product) => product % modulus,
        None => (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64,
    }
}

/// The inverse modulo a number from 1 to below 2^63, if there is one.
#[inline]
pub fn inverse(value: u64, modulus: u64) -> Option<u64> {
    Some(invert_u64(value, modulus)).filter(|&it| multiply(it, value, modulus) == 1 % modulus)
}

/// The inverses of values below an odd modulus, if they all have one. Montgomery's trick inverts
/// only their product, and takes three multiplications for each.
pub fn all_inverses(values: &[u64], modulus: u64) -> Option<Vec<u64>> {
    // Each Montgomery product also divides by 2^64. Those factors cancel in the results, so the
    // values need no conversion to Montgomery form.
    let (ring, mut product) = (Montgomery64::new(modulus), 1 % modulus);
    let mut results = Vec::with_capacity(values.len());
    for value in values {
        results.push(product);
        product = ring.mul(&product, value);
    }
    let mut rest = inverse(product, modulus)?;
    for (result, value) in results.iter_mut().zip(values).rev() {
        (*result, rest) = (ring.mul(result, &rest), ring.mul(&rest, value));
    }
    Some(results)
}
