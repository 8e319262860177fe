//! The self-initialising quadratic sieve (Pomerance, 1982; Alford and Pomerance, 1995), with two
//! large primes. Its time depends on the size of `n` and not on that of the factors, so it takes
//! over from the curves when a number has no small factor.
//!
//! A *relation* is a square that is congruent modulo `n` to a product of primes from the *factor
//! base*, and of up to two *large primes*. A sieve finds relations among the values of quadratic
//! polynomials. Linear algebra then picks relations whose product is a square on both sides,
//! x² ≡ y², and gcd(x + y, n) is a proper divisor at least half the time.
//! `docs/internals/quadratic-sieve.md` shows how the parts fit.

mod buckets;
mod cofactor;
mod collector;
mod congruence;
mod factor_base;
mod forecast;
mod graph;
mod kernels;
mod matrix;
mod medium_primes;
mod parameters;
mod polynomial;
mod relations;
mod rho;
mod roots;
mod sieve;
mod storage;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::base::control::{Control, Interrupt};
use collector::Collector;
use factor_base::FactorBase;
use parameters::Parameters;

/// The sizes that the sieve takes, which include every number of 100 digits. Curves are faster on
/// smaller numbers.
pub const BITS: RangeInclusive<usize> = 72..=333;
/// The share of the time that is spent after the sieve.
const ALGEBRA_SHARE: f64 = 0.04;
/// If an attempt gives only trivial divisors, the next has more relations and a new seed.
const ATTEMPTS: usize = 6;

/// A proper divisor of `n`, an odd composite that is no perfect power. `None` is very rare.
pub fn split(n: &UBig, control: &Control) -> Result<Option<UBig>, Interrupt> {
    let base = &FactorBase::new(n, Parameters::for_bits(n.bit_len()), control)?;
    if let Some(prime) = base.divisor_of(n) {
        return Ok(Some(prime.into()));
    }
    let sieving = control.part(0.0, 1.0 - ALGEBRA_SHARE);
    let solving = control.part(1.0 - ALGEBRA_SHARE, ALGEBRA_SHARE);
    let (mut collector, mut divisor) = (Collector::new(base), None);
    for attempt in 1..=ATTEMPTS {
        collector.gather(base.columns() + attempt * matrix::surplus(base.columns()), &sieving)?;
        divisor = congruence::find_divisor(n, base, &collector, attempt as u64, &solving)?;
        if divisor.is_some() {
            break;
        }
    }
    control.report(0.0);
    Ok(divisor)
}

/// Checks for an interrupt on every 1024th step of a loop.
#[inline]
fn poll(step: usize, control: &Control) -> Result<(), Interrupt> {
    if step.is_multiple_of(1024) { control.check() } else { Ok(()) }
}
