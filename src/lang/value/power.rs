//! Powers and roots of exact numbers. The result is exact if it is a fraction within the limits.
//! Otherwise it is a real that compares with every multiple of 1/2 as the true value does, so
//! `floor` and `round` of it are right.

use std::cmp::Ordering;

use dashu_int::ops::{Abs, BitTest, SquareRootRem, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::Number;
use super::double::Double;
use super::fraction::{MAX_DENOMINATOR_BITS, Words};
use super::integer::{check_estimate, log2};
use super::real::{self, LARGE_REAL, PLAIN_ROOT};
use crate::base::control::Control;
use crate::base::error::Result;
use crate::math::arithmetic::roots::floor_root;

/// The bits that an approximation carries beyond those that its inputs call for.
const GUARD_BITS: usize = 128;

/// Raises `base` to `exponent`. Neither may be a real, and zero must not have a negative exponent.
pub fn power(base: &Number, exponent: &Number) -> Result<Number> {
    if let Some(real) =
        base.as_words().zip(exponent.as_words()).and_then(|(x, y)| power_of_words(x, y))
    {
        return Number::real(real);
    }
    let (x, y) = (base.to_ratio(), exponent.to_ratio());
    let (p, q) = (y.numerator(), y.denominator());
    if x.is_zero() {
        return Ok(Number::Small(p.is_zero().into()));
    } else if base.is_negative() {
        let magnitude =
            if q.bit(0) { power(&base.abs(), exponent) } else { Number::real(f64::NAN) };
        return magnitude.map(|it| if p.unsigned_abs().bit(0) { it.negate() } else { it });
    } else if let (Some(integer), Some((1, 2))) = (base.as_integer(), exponent.as_words()) {
        return square_root(&integer.as_ref().unsigned_abs());
    }
    let invert_if_negative = |x: RBig| if exponent.is_negative() { RBig::ONE / x } else { x };
    match exact_root(&x, q) {
        Some(root) => whole_power(&invert_if_negative(root), &p.unsigned_abs()),
        None => Number::real(match estimate(base.nearest_real(), exponent.nearest_real()) {
            Some(real) => real,
            None => refined_power(&invert_if_negative(x.into_owned()), &y.into_owned().abs()),
        }),
    }
}

/// A fast path for [`power`] on fractions of machine integers. It returns None unless the result is
/// certain to be a real.
#[inline]
pub fn power_of_words((a, b): Words, (p, q): Words) -> Option<f64> {
    if q == 1 {
        return quick_whole_power((a, b), p);
    }
    let may_have_root = |n: i64| {
        let root = real::power(n as f64, 1.0 / q as f64);
        (root - root.round()).abs() < 1e-5
    };
    let real = estimate(real::nearest_to_words(a, b), real::nearest_to_words(p, q))?;
    // A rational positive power of an integer is whole, and `estimate` has already ruled out a
    // whole result below 2^51. In the other cases, test whether both terms may be q-th powers.
    let is_inexact =
        b == 1 && p > 0 && real < LARGE_REAL || !(may_have_root(a) && may_have_root(b));
    (is_inexact && (p, q) != (1, 2)).then_some(real)
}

/// Computes a whole power in double-double arithmetic, if its exact denominator would be past the
/// limit. Returns None if the result is too close to a rounding boundary.
fn quick_whole_power((a, b): Words, exponent: i64) -> Option<f64> {
    let (above, below) = if exponent < 0 { (b, a) } else { (a, b) };
    if below == 1 {
        return None;
    }
    let (times, twos) = (u32::try_from(exponent.unsigned_abs()).ok()?, |n: i64| (n as f64).log2());
    let is_applicable = (1..=real::EXACT_INTEGERS as i64).contains(&a.min(b))
        && a.max(b) as u64 <= real::EXACT_INTEGERS
        && twos(below) * f64::from(times) > MAX_DENOMINATOR_BITS as f64 + 1.0
        && (twos(above) - twos(below)).abs() * f64::from(times) < 900.0;
    let base = is_applicable.then(|| Double(above as f64, 0.0).over(Double(below as f64, 0.0)))?;
    let Double(high, low) = (0..times.ilog2()).rev().fold(base, |so_far, bit| {
        let square = so_far.times(so_far);
        if times >> bit & 1 == 1 { square.times(base) } else { square }
    });
    // The relative error is below 2^-68, so `high` is correctly rounded if `low` is clearly under
    // half a unit in its last place.
    (high + 1.001 * low == high && ((2.0 * high).fract() != 0.0 || high > LARGE_REAL))
        .then_some(high)
}

fn square_root(n: &UBig) -> Result<Number> {
    if let Ok(short @ ..PLAIN_ROOT) = u64::try_from(n) {
        let root = (short as f64).sqrt();
        return Ok(if root.fract() == 0.0 {
            Number::Small(root as i64)
        } else {
            Number::Real(root)
        });
    }
    match n.sqrt_rem() {
        (root, rest) if rest.is_zero() => Ok(root.into()),
        _ => Number::real(real::square_root(n)),
    }
}

fn exact_root(x: &RBig, degree: &UBig) -> Option<RBig> {
    let root = |n: &UBig| {
        if n.is_one() {
            return Some(UBig::ONE);
        }
        let degree = usize::try_from(degree).ok().filter(|&it| it < n.bit_len())?;
        let (root, is_exact) = floor_root(n, degree, &Control::default()).ok()?;
        is_exact.then_some(root)
    };
    if degree.is_one() {
        return Some(x.clone());
    }
    let denominator = root(x.denominator())?;
    Some(RBig::from_parts(root(&x.numerator().unsigned_abs())?.into(), denominator))
}

/// Raises a positive number to a whole power that is not negative.
fn whole_power(x: &RBig, exponent: &UBig) -> Result<Number> {
    if x.is_one() {
        return Ok(Number::Small(1));
    }
    let times = isize::try_from(exponent).unwrap_or(isize::MAX);
    let [above, below] = [x.numerator(), x.denominator().as_ibig()].map(log2);
    if below * times as f64 <= MAX_DENOMINATOR_BITS as f64 {
        check_estimate(above * times as f64)?;
        return Number::of_ratio(x.pow(times));
    }
    let is_clear_of_one = (above - below).abs() > 1e-6;
    if is_clear_of_one && (above - below).abs() * times as f64 > 1100.0
        || is_huge_exponent(exponent)
    {
        return Number::real(out_of_range(x));
    }
    let bits = GUARD_BITS + exponent.bit_len() + (below as usize).min(MAX_DENOMINATOR_BITS);
    let Float { mantissa, exponent } = Float::power(x, exponent, bits);
    let exponent = i32::try_from(&exponent).unwrap_or(i32::MAX * exponent.sign());
    let exponent = exponent.clamp(-2000 - bits as i32, 2000);
    Number::real(real::nudge_off_halves(real::nearest(&mantissa, true, exponent.into())))
}

/// Whether an exponent with this numerator takes the power of any number but 1 out of the range of
/// the reals.
fn is_huge_exponent(numerator: &UBig) -> bool {
    numerator.bit_len() > 3 * MAX_DENOMINATOR_BITS
}

fn out_of_range(x: &RBig) -> f64 {
    if *x > RBig::ONE { f64::INFINITY } else { 0.0 }
}

/// Computes the power in floating point. Returns None if its error could put it on the wrong side
/// of a multiple of 1/2.
#[inline]
pub fn estimate(base: f64, exponent: f64) -> Option<f64> {
    let power = real::power(base, exponent);
    // The error of the exponent is magnified by the logarithm of the result.
    let twos = ((power.to_bits() >> 52) as f64 - 1023.0).abs();
    let error = (exponent.abs() + twos + 2.0) * f64::EPSILON * power;
    let is_clear = (power - (2.0 * power).round() / 2.0).abs() > error || power >= 2.0 * LARGE_REAL;
    (base.is_normal() && power.is_normal() && exponent.abs() < 1e4 && is_clear).then_some(power)
}

/// Finds x^(p/q), for positive x and p, by correcting a guess r until r^q matches x^p.
fn refined_power(x: &RBig, y: &RBig) -> f64 {
    let (p, q) = (y.numerator().unsigned_abs(), y.denominator());
    let twos = (log2(x.numerator()) - log2(x.denominator().as_ibig())) * real::nearest_to_ratio(y);
    if is_huge_exponent(&p) {
        return out_of_range(x);
    }
    let compared = |guess: f64, bits: usize| {
        let bits = bits + GUARD_BITS + p.bit_len() + q.bit_len();
        let guess = RBig::try_from(guess).expect("the guess is finite");
        Float::power(x, &p, bits).log_of_root_over(&Float::power(&guess, q, bits), q)
    };
    let mut guess = real::power_of_two(twos.clamp(-1000.0, 1000.0) as i64);
    for _ in 0..2 {
        guess += guess * pxfm::f_expm1(compared(guess, 0).0);
        if !guess.is_normal() {
            return if guess > 1.0 { f64::INFINITY } else { 0.0 };
        }
    }
    let half = (2.0 * guess).round() / 2.0;
    if (guess - half).abs() > 4.0 * f64::EPSILON * guess || half > LARGE_REAL {
        return guess;
    }
    let true_side = compared(half, x.numerator().bit_len() + x.denominator().bit_len()).1;
    if guess.total_cmp(&half) == true_side {
        guess
    } else {
        real::nudge_off_halves((half, true_side))
    }
}

/// A positive number, mantissa * 2^exponent, whose mantissa is cut to a chosen number of bits.
struct Float {
    mantissa: UBig,
    exponent: IBig,
}

impl Float {
    fn power(x: &RBig, times: &UBig, bits: usize) -> Self {
        let shift = bits + x.denominator().bit_len();
        let base = (x.numerator().unsigned_abs() << shift) / x.denominator();
        let base = Self::cut(base, -IBig::from(shift), bits);
        let product = |a: &Self, b: &Self| {
            Self::cut(&a.mantissa * &b.mantissa, &a.exponent + &b.exponent, bits)
        };
        (0..times.bit_len()).rev().fold(Self::cut(UBig::ONE, IBig::ZERO, bits), |so_far, bit| {
            let square = product(&so_far, &so_far);
            if times.bit(bit) { product(&square, &base) } else { square }
        })
    }

    fn cut(mantissa: UBig, exponent: IBig, bits: usize) -> Self {
        let dropped = mantissa.bit_len().saturating_sub(bits);
        Self { mantissa: mantissa >> dropped, exponent: exponent + dropped }
    }

    /// Returns ln(self / other) / degree. Its sign is returned separately, since the value may
    /// underflow to zero.
    fn log_of_root_over(&self, other: &Self, degree: &UBig) -> (f64, Ordering) {
        let over = |a: IBig, b: &UBig| real::nearest_quotient(&a, b.as_ibig()).0;
        let twos = &self.exponent - &other.exponent;
        let Ok(twos @ -1..=1) = i8::try_from(&twos) else {
            let rest = pxfm::f_log(over(self.mantissa.clone().into(), &other.mantissa));
            let log = over(twos.clone(), degree) * std::f64::consts::LN_2;
            return (log + rest / degree.to_f64().value(), twos.cmp(&IBig::ZERO));
        };
        let (a, b) = (&self.mantissa << (twos + 1) as usize, &other.mantissa << 1);
        let excess = IBig::from(a) - b.as_ibig();
        let side = excess.cmp(&IBig::ZERO);
        let share = over(excess.clone(), &b);
        let bend = if share.is_normal() { pxfm::f_log1p(share) / share } else { 1.0 };
        (over(excess, &(b * degree)) * bend, side)
    }
}
