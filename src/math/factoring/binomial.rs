//! Recognises a number of the form (k·a^n ± b) / c from its value alone.
//!
//! For a small base a, the number divided by a nearby power of a is then very close to a simple
//! fraction k / c, which a continued fraction finds. For a large base, some root of the number is
//! very close to an integer. In a^n ± b^n both terms may be large, so the difference between the
//! number and a^n is also tested for being an nth power.

use dashu_int::ops::{BitTest, EstimatedLog2, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::trial_division::small_primes;
use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::roots::floor_root;

const LARGEST_BASE: u32 = 1000;
/// The coefficients k and c are below this.
const COEFFICIENT_LIMIT: u128 = 1 << 32;
/// A match must be this many bits closer than chance would give.
const MARGIN_BITS: usize = 24;
/// The continued fraction is computed from this many leading bits.
const LEADING_BITS: usize = 120;

/// Two terms whose sum is a small multiple of the number.
#[derive(Debug, PartialEq)]
pub struct Binomial {
    pub power: UBig,
    pub offset: IBig,
}

/// The ways to write a small multiple of `n` as such a sum. `n` is at least 2^128.
pub fn forms(n: &UBig, control: &Control) -> Result<Vec<Binomial>, Interrupt> {
    let mut forms = Vec::new();
    let mut add = |multiple: UBig, power: UBig| {
        let form = Binomial { offset: IBig::from(multiple) - &power, power };
        if !form.offset.is_zero() && !forms.contains(&form) {
            forms.push(form);
        }
    };
    for base in 2..=LARGEST_BASE {
        control.check()?;
        let exponent = (n.bit_len() as f64 / f64::from(base).log2()) as usize;
        let power = UBig::from(base).pow(exponent);
        if let Some((k, c)) = simple_ratio(n, &power) {
            add(n * c, &power * k);
        }
        for (power, exponent) in [(&power * base, exponent + 1), (power, exponent)] {
            if is_small_power(&(IBig::from(n.clone()) - &power).unsigned_abs(), exponent) {
                add(n.clone(), power);
            }
        }
    }
    for exponent in small_primes(n.bit_len() as u64 / u64::from(LARGEST_BASE.ilog2())) {
        let (exponent, doubled) = (exponent as usize, n << exponent as usize);
        let nearest = (floor_root(&doubled, exponent, control)?.0 + 1u8) >> 1usize;
        let power = nearest.pow(exponent);
        let offset = (IBig::from(n.clone()) - &power).unsigned_abs();
        if offset.bit_len() + nearest.bit_len() + MARGIN_BITS < n.bit_len() {
            add(n.clone(), power);
        }
    }
    Ok(forms)
}

/// Whether `n` is a small integer raised to `exponent`.
fn is_small_power(n: &UBig, exponent: usize) -> bool {
    let base = (n.log2_est() / exponent as f32).exp2().round() as u32;
    base > 1 && n % base == 0 && UBig::from(base).pow(exponent) == *n
}

/// The k and c for which `n / power` is very nearly k / c. `n` and `power` are of similar length.
fn simple_ratio(n: &UBig, power: &UBig) -> Option<(u128, u128)> {
    let dropped = n.bit_len().max(power.bit_len()) - LEADING_BITS;
    let leading = |x: &UBig| u128::try_from(x >> dropped).ok();
    let (mut dividend, mut divisor) = (leading(n)?, leading(power)?);
    let (mut before, mut fraction) = ((0, 1), (1, 0));
    loop {
        let term = dividend.checked_div(divisor).unwrap_or(u128::MAX);
        // A huge partial quotient means that the last convergent is far closer than chance would
        // give.
        if term >> MARGIN_BITS > 0 && fraction.0 > 0 {
            return Some(fraction);
        }
        let next = (term * fraction.0 + before.0, term * fraction.1 + before.1);
        if next.0.max(next.1) >= COEFFICIENT_LIMIT {
            return None;
        }
        (before, fraction) = (fraction, next);
        (dividend, divisor) = (divisor, dividend % divisor);
    }
}
