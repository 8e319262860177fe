//! The Lucas-Lehmer test, which proves whether the Mersenne number 2^p - 1 is prime.
//!
//! Start from 4, then square and subtract 2, p - 2 times. The number is prime exactly when it
//! divides the result. Every prime factor has the form 2kp + 1, so a short trial division comes
//! first and settles many exponents.

mod convolution;
#[cfg(test)]
mod tests;
mod weighted;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::is_prime;
use crate::base::control::{Control, Interrupt};
use crate::base::cpu::Cpu;
use crate::math::arithmetic::modular::{Montgomery64, Ring};
use weighted::Residue;

/// From this exponent, a transform squares faster than long multiplication does.
const TRANSFORM_FROM: usize = 1000;
/// The search for a factor takes about this share of the whole time.
const SEARCH_SHARE: f64 = 0.02;

/// The `p` for which `n` is 2^p - 1.
pub fn exponent(n: &UBig) -> Option<usize> {
    n.trailing_ones().filter(|&p| p == n.bit_len())
}

/// Whether 2^p - 1 is prime, for `p` above 64.
pub fn is_mersenne_prime(p: usize, control: &Control) -> Result<bool, Interrupt> {
    if !is_prime(p as u64) || small_factor(p as u64, &control.part(0.0, SEARCH_SHARE))?.is_some() {
        return Ok(false);
    }
    let control = &control.part(SEARCH_SHARE, 1.0 - SEARCH_SHARE);
    let last = if p < TRANSFORM_FROM {
        last_term_by_shifts(p)
    } else {
        last_term_by_transform(p, weighted::rows(p), Cpu::best(), control)?
    };
    Ok(last.is_zero())
}

/// Looks for a factor 2kp + 1 of 2^p - 1, for as long as the chance of one is worth the time.
pub fn small_factor(p: u64, control: &Control) -> Result<Option<u64>, Interrupt> {
    const STEP: u64 = 1 << 16;
    let last_k = 64 + p * p / 2000;
    for from in (1..=last_k).step_by(STEP as usize) {
        control.check()?;
        control.report(from as f64 / last_k as f64);
        let candidates = (from..(from + STEP).min(last_k + 1)).map(|k| 2 * k * p + 1);
        // 2 is a square modulo a factor, which makes the factor ±1 modulo 8.
        let mut candidates = candidates
            .filter(|q| matches!(q % 8, 1 | 7) && [3, 5, 7, 11, 13].iter().all(|r| q % r != 0));
        let divides = |&q: &u64| {
            let ring = Montgomery64::new(q);
            ring.pow([ring.small(2)], p) == [ring.one()]
        };
        if let Some(factor) = candidates.find(divides) {
            return Ok(Some(factor));
        }
    }
    Ok(None)
}

/// The last term of the Lucas-Lehmer sequence, by long multiplication. Since 2^p is 1 modulo the
/// number, a square is reduced by adding its high bits to its low ones.
fn last_term_by_shifts(p: usize) -> UBig {
    let n = (UBig::ONE << p) - 1u8;
    let minus_two = &n - 2u8;
    let fold = |x: UBig| {
        let (low, high) = x.split_bits(p);
        low + high
    };
    (2..p).fold(UBig::from(4u8), |term, _| fold(fold(term.sqr() + &minus_two))) % n
}

/// The last term of the Lucas-Lehmer sequence, by Fourier transforms. It starts again with twice
/// the `rows` if a rounding error comes close to changing a digit.
fn last_term_by_transform(
    p: usize,
    rows: usize,
    cpu: Cpu,
    control: &Control,
) -> Result<UBig, Interrupt> {
    const SAFE_ERROR: f64 = 0.4;
    let mut term = Residue::new(p, rows, 4.0);
    for step in 2..p {
        if step % (1 + (1 << 16) / rows) == 0 {
            control.check()?;
            control.report(step as f64 / p as f64);
        }
        if term.square_and_subtract_two(cpu) > SAFE_ERROR {
            return last_term_by_transform(p, 2 * rows, cpu, control);
        }
    }
    Ok(term.value())
}
