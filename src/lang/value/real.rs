//! Quotients, roots, powers and logarithms as reals, rounded only once.

use std::cmp::Ordering;

use dashu_int::ops::{BitTest, DivRem, SquareRootRem, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

/// From here on, reals no longer tell neighbouring integers apart.
pub const EXACT_INTEGERS: u64 = 1 << 53;
/// Below this, the `f64` square root of an integer is a multiple of 1/2 only if it is exact.
pub const PLAIN_ROOT: u64 = 1 << 50;
/// From here on, reals are at least a half apart, so a real that looks whole may stand for a number
/// that is not.
pub const LARGE_REAL: f64 = (1u64 << 51) as f64;

/// Returns a / b as a real that rounds as the true quotient does. Neither integer may be zero.
pub fn quotient(a: &IBig, b: &IBig) -> f64 {
    let (real, true_side) = nearest_quotient(a, b);
    nudge_off_halves((real.abs(), true_side)).copysign(real)
}

/// Returns the real nearest to a / b, and the side on which the true magnitude lies.
pub fn nearest_quotient(a: &IBig, b: &IBig) -> (f64, Ordering) {
    let sign = if a.sign() == b.sign() { 1.0 } else { -1.0 };
    let (a, b) = (a.unsigned_abs(), b.unsigned_abs());
    let shift = 66 + b.bit_len() as i64 - a.bit_len() as i64;
    let (scaled, remainder) = match shift {
        0.. => (a << shift as usize).div_rem(b),
        _ => a.div_rem(b << shift.unsigned_abs() as usize),
    };
    let (magnitude, true_side) = nearest(&scaled, !remainder.is_zero(), -shift);
    (sign * magnitude, true_side)
}

pub fn nearest_to_ratio(ratio: &RBig) -> f64 {
    match (ratio.numerator().try_into(), ratio.denominator().try_into()) {
        (Ok(a), Ok(b)) => nearest_to_words(a, b),
        _ => nearest_quotient(ratio.numerator(), ratio.denominator().as_ibig()).0,
    }
}

/// Returns the real nearest to a / b, where b is positive.
#[inline]
pub fn nearest_to_words(a: i64, b: i64) -> f64 {
    if a.unsigned_abs().max(b as u64) <= EXACT_INTEGERS || a == 0 {
        return a as f64 / b as f64;
    }
    let shift = u128::from(a.unsigned_abs()).leading_zeros();
    let (scaled, remainder) = (u128::from(a.unsigned_abs()) << shift).div_rem(b as u128);
    // The quotient has over 64 bits, so its last one can stand for the remainder.
    let magnitude = (scaled | u128::from(remainder != 0)) as f64;
    magnitude.copysign(a as f64) * power_of_two(-i64::from(shift))
}

pub fn square_root(n: &UBig) -> f64 {
    let shift = 132usize.saturating_sub(n.bit_len()) / 2;
    let (scaled, remainder) = (n << (2 * shift)).sqrt_rem();
    nudge_off_halves(nearest(&scaled, !remainder.is_zero(), -(shift as i64)))
}

/// If an inexact result has been rounded to a multiple of 1/2, this moves it one step towards the
/// true value. Then `floor`, `ceil` and `round` give the true answer.
pub fn nudge_off_halves((real, true_side): (f64, Ordering)) -> f64 {
    match true_side {
        _ if real == 0.0 || (2.0 * real).fract() != 0.0 => real,
        Ordering::Less if real <= LARGE_REAL => real.next_down(),
        Ordering::Greater if real < LARGE_REAL => real.next_up(),
        _ => real,
    }
}

/// Returns the real nearest to `mantissa * 2^exponent`, and the side on which the true value lies.
/// `sticky` says that the mantissa, which then has over 53 bits, was rounded down.
pub fn nearest(mantissa: &UBig, sticky: bool, exponent: i64) -> (f64, Ordering) {
    const LEAST_EXPONENT: i64 = -1074;
    let dropped = (mantissa.bit_len() as i64 - 53).max(LEAST_EXPONENT - exponent).max(0) as usize;
    let kept = (mantissa >> dropped).to_f64().value();
    let half = dropped > 0 && mantissa.bit(dropped - 1);
    let rest = sticky || mantissa.trailing_zeros().is_some_and(|zeros| zeros + 1 < dropped);
    let (kept, true_side) = match (half, rest) {
        (false, false) => (kept, Ordering::Equal),
        (true, _) if rest || mantissa.bit(dropped) => (kept + 1.0, Ordering::Less),
        _ => (kept, Ordering::Greater),
    };
    // The scaling takes two steps, since the power of two alone may be out of range.
    let exponent = (exponent + dropped as i64).min(2046);
    (kept * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2), true_side)
}

/// Returns 2^`exponent`. The exponent must be from -1022 to 1023.
pub fn power_of_two(exponent: i64) -> f64 {
    debug_assert!((-1022..=1023).contains(&exponent));
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

#[inline]
pub fn power(base: f64, exponent: f64) -> f64 {
    match exponent {
        2.0 => base * base,
        0.5 => base.sqrt(),
        _ => pxfm::f_pow(base, exponent),
    }
}

/// Returns the natural logarithm of a positive integer of any size.
pub fn ln_of_integer(n: &UBig) -> f64 {
    const PLACES: usize = 192;
    let real = n.to_f64().value();
    // If the reals on either side of n have the same rounded logarithm, so does n.
    let log = pxfm::f_log(real.next_down());
    if real.is_finite() && log == pxfm::f_log(real.next_up()) {
        return log;
    }
    // ln x = 2 atanh((x - 1) / (x + 1)), in fixed point, for x from 1 to 2.
    let one = UBig::ONE << PLACES;
    let ln = |x: UBig| {
        let mut power = ((&x - &one) << PLACES) / (x + &one);
        let (square, mut sum) = (power.sqr() >> PLACES, UBig::ZERO);
        for odd in (1u32..).step_by(2) {
            if power.is_zero() {
                break;
            }
            sum += &power / odd;
            power = (power * &square) >> PLACES;
        }
        sum << 1
    };
    let twos = n.bit_len() - 1;
    let log = ln((n << PLACES) >> twos) + ln(&one << 1) * twos;
    nearest(&log, false, -(PLACES as i64)).0
}

/// Rounds the number as it prints, so 2.675 becomes 2.68. Halves go away from zero. The result is
/// NaN if it would keep digits that a large real has lost.
pub fn round_to_places(real: f64, places: i64) -> f64 {
    if real.abs() >= LARGE_REAL
        && real.abs() / 10f64.powi(-places.clamp(-308, 0) as i32) >= LARGE_REAL
    {
        return f64::NAN;
    }
    if let 0..=15 = places {
        let unit = 10i64.pow(places as u32) as f64;
        let scaled = real * unit;
        let whole = scaled.round();
        // The rounding error in `scaled` cannot matter this far from a half.
        if scaled.abs() < 1e12 && (scaled - whole).abs() < 0.499 {
            return whole / unit;
        }
    }
    let text = format!("{:e}", real.abs());
    let (digits, exponent) = text.split_once('e').expect("the format has an exponent");
    let digits = digits.replace('.', "");
    let kept = places.saturating_add(exponent.parse::<i64>().expect("it is an integer") + 1);
    let Ok(kept) = usize::try_from(kept) else { return 0.0 };
    let Some(&next) = digits.as_bytes().get(kept) else { return real };
    let whole = digits[..kept].parse().unwrap_or(0u64) + u64::from(next >= b'5');
    format!("{whole}e{}", -places).parse::<f64>().expect("it is a number").copysign(real)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn a_quotient_is_the_nearest_real(a: i32, b in 1..i32::MAX, scale in 0usize..2000) {
            let scaled = |n: i32| IBig::from(n) * IBig::from(3).pow(scale);
            prop_assume!(a != 0);
            prop_assert_eq!(quotient(&scaled(a), &scaled(b)), f64::from(a) / f64::from(b));
        }

        #[test]
        fn a_quotient_stays_on_the_true_side_of_a_half(halves in 1u64..1 << 52, b in 2u128..1 << 70) {
            let half = halves as f64 / 2.0;
            let near = |step: i8| quotient(&(IBig::from(halves) * b + step), &IBig::from(2 * b));
            prop_assert!(near(-1) < half && near(0) == half && near(1) > half);
        }

        #[test]
        fn a_root_stays_on_the_true_side_of_a_half(root in 2u128..1 << 51) {
            let (whole, square) = (root as f64, root * root);
            let of = |n: u128| square_root(&n.into());
            prop_assert!(of(square - 1) < whole && whole < of(square + 1));
            prop_assert!(of(square + root) < whole + 0.5 && whole + 0.5 < of(square + root + 1));
        }

        #[test]
        fn a_small_root_is_that_of_the_processor(n in 1..PLAIN_ROOT) {
            prop_assert_eq!(square_root(&n.into()), (n as f64).sqrt());
        }

        #[test]
        fn the_series_for_ln_agrees_with_the_library(mantissa in 2u64..1 << 53, twos in 0usize..900) {
            let n = UBig::from(mantissa) << twos;
            prop_assert_eq!(ln_of_integer(&n), pxfm::f_log(n.to_f64().value()));
        }

        #[test]
        fn thousandths_round_as_on_paper(thousandths in -1_000_000_000i64..1_000_000_000) {
            let hundredths = (thousandths + 5 * thousandths.signum()) / 10;
            let rounded = round_to_places(thousandths as f64 / 1000.0, 2);
            prop_assert_eq!(rounded, hundredths as f64 / 100.0);
        }
    }

    #[test]
    fn the_least_and_the_greatest_reals_round_once() {
        let of = |mantissa: u8, exponent| nearest(&mantissa.into(), false, exponent).0;
        assert_eq!(
            [of(1, -1074), of(1, -1075), of(3, -1076), of(1, -9999)],
            [5e-324, 0.0, 5e-324, 0.0]
        );
        assert_eq!(
            [of(1, 1023), of(1, 1024), of(1, 9999)].map(f64::is_finite),
            [true, false, false]
        );
    }
}
