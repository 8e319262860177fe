//! The self-initialising quadratic sieve, whose time depends on the size of `n` and not on that
//! of its factors. It takes over from the curves when a number has no small factor.
//!
//! It gathers squares that are, modulo `n`, products of a base of small primes and of up to two
//! large ones. Some of these relations multiply to a square on both sides, x² ≡ y², and then
//! gcd(x + y, n) is a proper divisor at least half the time. `docs/quadratic-sieve.md` shows how
//! the parts fit.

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

/// The sizes served, up to every number of 100 digits. Curves are faster below them.
pub const BITS: RangeInclusive<usize> = 72..=333;
/// The share of the time that is spent after the sieve.
const ALGEBRA_SHARE: f64 = 0.04;
/// If every square of an attempt is trivial, the next has more relations and a new seed.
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

/// Polls now and then in a loop of short steps.
#[inline]
fn poll(step: usize, control: &Control) -> Result<(), Interrupt> {
    if step.is_multiple_of(1024) { control.check() } else { Ok(()) }
}
