//! Euclid's algorithm against the modulus, which is where rho and the curves find their divisors.
//!
//! dashu's is quadratic and cannot be interrupted, so plain steps shorten huge operands first.

use dashu_int::ops::{BitTest, DivRem, ExtendedGcd, Gcd, RemEuclid};
use dashu_int::{IBig, UBig};

use crate::primes::primality::ring::Pace;

/// dashu finishes operands of this size within a few hundredths of a second.
const DIRECT_BITS: usize = 1 << 16;

pub fn gcd<Stop>(value: UBig, modulus: UBig, pace: &mut impl Pace<Stop>) -> Result<UBig, Stop> {
    let (mut a, mut b) = (modulus, value);
    while b.bit_len() > DIRECT_BITS {
        pace()?;
        (b, a) = (a % &b, b);
    }
    Ok(a.gcd(b))
}

/// The inverse of `value`, or else the divisor that it shares with the modulus.
pub fn invert<Stop>(
    value: UBig,
    modulus: UBig,
    pace: &mut impl Pace<Stop>,
) -> Result<Result<UBig, UBig>, Stop> {
    let (mut a, mut b) = (modulus.clone(), value);
    // The multiples of `value` that `a` and `b` are congruent to.
    let (mut a_times, mut b_times) = (IBig::ZERO, IBig::ONE);
    while b.bit_len() > DIRECT_BITS {
        pace()?;
        let (quotient, remainder) = a.div_rem(&b);
        (a, b) = (b, remainder);
        (b_times, a_times) = (a_times - quotient * &b_times, b_times);
    }
    let (divisor, x, y) = a.gcd_ext(b);
    if !divisor.is_one() {
        return Ok(Err(divisor));
    }
    Ok(Ok((x * a_times + y * b_times).rem_euclid(IBig::from(modulus))))
}
