//! Big integers: the limit on their size.

use std::sync::LazyLock;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_on_digits_is_exact() {
        let limit = IBig::from(10).pow(MAX_DIGITS);
        assert!(check_digits(&(&limit - 1)).is_ok() && check_digits(&(1 - &limit)).is_ok());
        assert!(check_digits(&limit).is_err() && check_digits(&-limit).is_err());
    }
}
