//! Greatest common divisors and modular inverses.
//!
//! dashu's own gcd takes quadratic time and cannot be interrupted. So huge operands are first
//! shortened by Lehmer's algorithm (1938), which works out many of Euclid's steps from the leading
//! bits alone, and which polls as it goes.

use dashu_int::ops::{BitTest, DivRem, ExtendedGcd, Gcd, RemEuclid};
use dashu_int::{IBig, UBig};

use super::poll::Poll;

/// dashu finishes operands of this size within a few hundredths of a second.
const DIRECT_BITS: usize = 1 << 16;
/// One step of Lehmer's algorithm looks at this many leading bits, and removes about half as many.
const LEADING_BITS: usize = 16_384;

/// The least common multiple of two positive numbers, or `None` if it does not fit.
pub fn lcm_u64(a: u64, b: u64) -> Option<u64> {
    a.checked_mul(b / gcd_u64(a, b))
}

/// The greatest common divisor, by Stein's binary algorithm.
#[inline]
pub fn gcd_u64(mut a: u64, mut b: u64) -> u64 {
    if a == 0 || b == 0 {
        return a | b;
    }
    let twos = (a | b).trailing_zeros();
    (a, b) = (a >> a.trailing_zeros(), b >> b.trailing_zeros());
    while a != b {
        // The difference has the same trailing zeros whichever way it is taken.
        (a, b) = (a.min(b), a.abs_diff(b) >> a.wrapping_sub(b).trailing_zeros());
    }
    a << twos
}

/// The inverse of `value` modulo a number below 2^63 that is coprime to it, by the extended
/// Euclidean algorithm. A small value takes few steps.
#[inline]
pub fn invert_u64(value: u64, modulus: u64) -> u64 {
    let (mut a, mut b) = (modulus, if value < modulus { value } else { value % modulus });
    let (mut of_a, mut of_b) = (0, 1);
    while b > 1 {
        (of_a, of_b) = (of_b, of_a - (a / b) as i64 * of_b);
        (a, b) = (b, a % b);
    }
    if of_b < 0 { modulus.wrapping_add_signed(of_b) } else { of_b as u64 * b }
}

pub fn gcd<Stop>(a: UBig, b: UBig, poll: &mut impl Poll<Stop>) -> Result<UBig, Stop> {
    let [a, b] = shorten([a, b], None, poll)?;
    Ok(if b.is_zero() { a } else { a.gcd(b) })
}

/// The inverse of `value` modulo a positive `modulus`. If there is none, the inner error is their
/// gcd.
pub fn invert<Stop>(
    value: UBig,
    modulus: UBig,
    poll: &mut impl Poll<Stop>,
) -> Result<Result<UBig, UBig>, Stop> {
    let mut cofactors = [IBig::ZERO, IBig::ONE];
    let [a, b] = shorten([modulus.clone(), value], Some(&mut cofactors), poll)?;
    let (divisor, x, y) = a.gcd_ext(b);
    if !divisor.is_one() {
        return Ok(Err(divisor));
    }
    let [of_a, of_b] = cofactors;
    Ok(Ok((x * of_a + y * of_b).rem_euclid(IBig::from(modulus))))
}

/// Returns a pair with the same gcd, of which one number has at most [`DIRECT_BITS`] bits. The same
/// linear steps are applied to `cofactors`, which an inverse needs.
fn shorten<Stop>(
    mut pair: [UBig; 2],
    mut cofactors: Option<&mut [IBig; 2]>,
    poll: &mut impl Poll<Stop>,
) -> Result<[UBig; 2], Stop> {
    while pair.iter().all(|n| n.bit_len() > DIRECT_BITS) {
        poll()?;
        let rows = lehmer_matrix(&pair);
        let apply = |[a, b]: &[IBig; 2]| rows.each_ref().map(|[x, y]| x * a + y * b);
        // The matrix is invertible, so it keeps the gcd even if its last steps are wrong.
        let [(a_sign, a), (b_sign, b)] = apply(&pair.map(IBig::from)).map(IBig::into_parts);
        // One ordinary division follows, so the pair shrinks whatever its leading bits are.
        let (quotient, remainder) =
            if b.is_zero() { (UBig::ZERO, a.clone()) } else { a.div_rem(&b) };
        if let Some(cofactors) = cofactors.as_deref_mut() {
            let [of_a, of_b] = apply(cofactors);
            let (of_a, of_b) = (of_a * a_sign, of_b * b_sign);
            *cofactors = [of_b.clone(), of_a - quotient * of_b];
        }
        pair = [b, remainder];
    }
    Ok(pair)
}

/// Runs Euclid's algorithm on the leading bits of the pair, and returns its steps as a matrix.
fn lehmer_matrix(pair: &[UBig; 2]) -> [[IBig; 2]; 2] {
    let dropped = pair[0].bit_len().max(pair[1].bit_len()) - LEADING_BITS;
    let [mut x, mut y] = pair.each_ref().map(|n| IBig::from(n >> dropped));
    let (mut upper, mut lower) = ([IBig::ONE, IBig::ZERO], [IBig::ZERO, IBig::ONE]);
    while y.bit_len() > LEADING_BITS / 2 + 64 {
        let (quotient, remainder) = x.div_rem(&y);
        (x, y) = (y, remainder);
        let next = [0, 1].map(|i| &upper[i] - &quotient * &lower[i]);
        (upper, lower) = (lower, next);
    }
    [upper, lower]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::arithmetic::poll::never_stop;

    fn power(base: u8, exponent: usize) -> UBig {
        UBig::from(base).pow(exponent)
    }

    #[test]
    fn the_gcd_of_huge_numbers_is_their_common_part() {
        for common in [power(7, 9_000) + 2u8, power(7, 40_000) + 4u8] {
            let (a, b) = (power(3, 170_000) * &common, power(5, 120_000) * &common);
            assert_eq!(gcd(a.clone(), b.clone(), &mut never_stop), Ok(common.clone()));
            assert_eq!(invert(a, b, &mut never_stop), Ok(Err(common)));
        }
    }

    #[test]
    fn a_huge_inverse_multiplies_to_one() {
        let (value, modulus) = (power(3, 90_000), power(5, 70_000));
        let inverse = invert(value.clone(), modulus.clone(), &mut never_stop).unwrap().unwrap();
        assert_eq!(inverse * value % modulus, UBig::ONE);
    }

    #[test]
    fn a_word_times_its_inverse_is_one() {
        for modulus in (1..60).chain([3u64.pow(39), i64::MAX as u64]) {
            let values = (1..200).chain([u64::MAX, modulus / 2, modulus - 1]);
            for value in values.filter(|&value| gcd_u64(value, modulus) == 1) {
                let (inverse, wide) = (invert_u64(value, modulus), u128::from(modulus));
                assert!(inverse < modulus);
                assert_eq!(u128::from(value) * u128::from(inverse) % wide, 1 % wide);
            }
        }
    }

    #[test]
    fn the_gcd_of_zeros_is_zero() {
        assert_eq!(gcd(UBig::ZERO, UBig::ZERO, &mut never_stop), Ok(UBig::ZERO));
        assert_eq!([gcd_u64(0, 0), gcd_u64(0, 6), gcd_u64(48, 180)], [0, 6, 12]);
    }
}
