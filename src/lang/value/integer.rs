//! Big integers: the limit on their size.

use std::sync::LazyLock;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use crate::base::error::{Error, Result};

pub const MAX_DIGITS: usize = 1_000_000;
const MAX_BITS: f64 = MAX_DIGITS as f64 * std::f64::consts::LOG2_10;

pub fn too_many_digits() -> Error {
    Error::new("an integer may have at most 1,000,000 digits")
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

/// Returns the binary logarithm of the magnitude, even past the range of a real.
pub fn log2(value: &IBig) -> f64 {
    let dropped = value.bit_len().saturating_sub(128);
    (value >> dropped).to_f64().value().abs().log2() + dropped as f64
}

/// Formats a short integer in full, and a long one as its first and last digits and its length.
pub fn brief(value: &IBig) -> String {
    const LONGEST: usize = 50;
    const END: usize = 12;
    let (magnitude, sign) = (value.unsigned_abs(), if *value < IBig::ZERO { "-" } else { "" });
    let dropped =
        ((value.bit_len() as f64 * std::f64::consts::LOG10_2) as usize).saturating_sub(LONGEST + 2);
    // Dividing by 10^k is a shift, and a division by the shorter 5^k.
    let head = format!("{sign}{}", (&magnitude >> dropped) / UBig::from(5u8).pow(dropped));
    match head.len() - sign.len() + dropped {
        ..=LONGEST => head,
        digits => {
            let tail = magnitude % 10u64.pow(END as u32);
            format!("{}...{tail:0END$} ({digits} digits)", &head[..END])
        }
    }
}

pub fn bytes(value: &IBig) -> usize {
    // The 40 bytes are the header of the shared allocation.
    size_of_val(value.as_sign_words().1) + 40
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_integer_is_shown_by_its_ends() {
        for digits in (45..70).chain([3000]) {
            let power = IBig::from(10).pow(digits);
            for value in [&power - 1, &power / 7, -&power, power + 5] {
                let text: String = IBig::to_string(&value);
                let expected = match text.trim_start_matches('-').len() {
                    ..=50 => text,
                    n => format!("{}...{} ({n} digits)", &text[..12], &text[text.len() - 12..]),
                };
                assert_eq!(brief(&value), expected);
            }
        }
    }

    #[test]
    fn the_limit_on_digits_is_exact() {
        let limit = IBig::from(10).pow(MAX_DIGITS);
        assert!(check_digits(&(&limit - 1)).is_ok() && check_digits(&(1 - &limit)).is_ok());
        assert!(check_digits(&limit).is_err() && check_digits(&-limit).is_err());
    }
}
