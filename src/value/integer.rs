//! Big integers: the limit on their size, and the long operations in steps that can be cancelled.

use std::sync::LazyLock;

use dashu_int::ops::{BitTest, DivRem, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};

use crate::control::Control;
use crate::fault::{Fault, Result};

pub const MAX_DIGITS: usize = 1_000_000;
const MAX_BITS: f64 = MAX_DIGITS as f64 * std::f64::consts::LOG2_10;

pub fn too_many_digits() -> Fault {
    Fault::new("an integer may have at most 1,000,000 digits")
}

pub fn check_digits(value: &IBig) -> Result<()> {
    static TOO_LARGE: LazyLock<UBig> = LazyLock::new(|| UBig::from(10u8).pow(MAX_DIGITS));
    let bits = value.bit_len() as f64;
    if bits > MAX_BITS + 2.0 || bits > MAX_BITS - 2.0 && value.unsigned_abs() >= *TOO_LARGE {
        return Err(too_many_digits());
    }
    Ok(())
}

/// Refuses a result of about 2^`bits` before it is worked out, if it is clearly too large.
pub fn check_estimate(bits: f64) -> Result<()> {
    if bits > MAX_BITS + 1.0 { Err(too_many_digits()) } else { Ok(()) }
}

/// The binary logarithm of the magnitude, at any size.
pub fn log2(value: &IBig) -> f64 {
    let dropped = value.bit_len().saturating_sub(128);
    (value >> dropped).to_f64().value().abs().log2() + dropped as f64
}

pub fn bytes(value: &IBig) -> usize {
    // The rest is the shared allocation that holds the digits.
    size_of_val(value.as_sign_words().1) + 40
}

/// A product that multiplies factors of like size, so that a long one is not quadratic.
#[derive(Default)]
pub struct Product {
    /// Falling in size.
    partial: Vec<IBig>,
    bits: f64,
}

impl Product {
    pub fn multiply(&mut self, mut factor: IBig) -> Result<()> {
        // After a zero this stays at minus infinity, and no size is refused.
        self.bits += log2(&factor);
        check_estimate(self.bits)?;
        if self.bits == f64::NEG_INFINITY {
            self.partial = vec![IBig::ZERO];
            return Ok(());
        }
        while let Some(last) =
            self.partial.pop_if(|last| last.bit_len() <= 2 * factor.bit_len() + 64)
        {
            factor *= last;
        }
        self.partial.push(factor);
        Ok(())
    }

    pub fn finish(self) -> Result<IBig> {
        let product = self.partial.into_iter().rev().product();
        check_digits(&product)?;
        Ok(product)
    }
}

pub fn factorial(n: u64, control: &Control) -> Result<IBig> {
    // n! is at least (n / e)^n.
    check_estimate(n as f64 * (n as f64 / std::f64::consts::E).log2())?;
    let mut product = Product::default();
    for factor in 2..=n {
        if factor % 256 == 0 {
            control.check()?;
        }
        product.multiply(factor.into())?;
    }
    product.finish()
}

pub fn gcd_u64(mut a: u64, mut b: u64) -> u64 {
    if a == 0 || b == 0 {
        return a | b;
    }
    let twos = (a | b).trailing_zeros();
    a >>= a.trailing_zeros();
    while b != 0 {
        b >>= b.trailing_zeros();
        (a, b) = (a.min(b), a.abs_diff(b));
    }
    a << twos
}

pub fn gcd(a: &IBig, b: &IBig, control: &Control) -> Result<UBig> {
    /// Up to here the library's own routine, which cannot be cancelled, is over in a moment.
    const QUICK_BITS: usize = 200_000;
    let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
    loop {
        if a < b {
            (a, b) = (b, a);
        }
        if b.is_zero() {
            return Ok(a);
        }
        if a.bit_len() <= QUICK_BITS {
            return Ok(a.gcd(b));
        }
        control.check()?;
        a %= &b;
        (a, b) = lehmer_step(b, a);
    }
}

/// Runs Euclid's algorithm on the leading bits of `a` > `b`, and applies its steps to the whole
/// numbers at once. The steps are invertible, so they keep the gcd even if the last ones are wrong.
fn lehmer_step(a: UBig, b: UBig) -> (UBig, UBig) {
    const LEADING_BITS: usize = 16_384;
    let dropped = a.bit_len().saturating_sub(LEADING_BITS);
    let (mut x, mut y) = (IBig::from(&a >> dropped), IBig::from(&b >> dropped));
    let (mut upper, mut lower) = ([IBig::ONE, IBig::ZERO], [IBig::ZERO, IBig::ONE]);
    while y.bit_len() > LEADING_BITS / 2 + 64 {
        let (quotient, remainder) = x.div_rem(&y);
        (x, y) = (y, remainder);
        let next = [0, 1].map(|i| &upper[i] - &quotient * &lower[i]);
        (upper, lower) = (lower, next);
    }
    let apply = |[of_a, of_b]: [IBig; 2]| (of_a * &a + of_b * &b).unsigned_abs();
    (apply(upper), apply(lower))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gcd_of_huge_numbers_is_their_common_part() {
        let power = |base: u8, exponent| IBig::from(base).pow(exponent);
        let common: IBig = power(7, 9_000) + 2;
        let (a, b) = (power(3, 170_000) * &common, power(5, 120_000) * &common);
        assert_eq!(IBig::from(gcd(&a, &-b, &Control::default()).unwrap()), common);
    }

    #[test]
    fn the_gcd_of_zeros_is_zero() {
        assert_eq!(gcd(&IBig::ZERO, &IBig::ZERO, &Control::default()).unwrap(), UBig::ZERO);
        assert_eq!([gcd_u64(0, 0), gcd_u64(0, 6), gcd_u64(48, 180)], [0, 6, 12]);
    }

    #[test]
    fn the_limit_on_digits_is_exact() {
        let limit = IBig::from(10).pow(MAX_DIGITS);
        assert!(check_digits(&(&limit - 1)).is_ok() && check_digits(&(1 - &limit)).is_ok());
        assert!(check_digits(&limit).is_err() && check_digits(&-limit).is_err());
    }
}
