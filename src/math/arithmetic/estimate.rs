//! Estimates of how the primes are distributed, for cost models, allocations and first guesses.

use dashu_int::UBig;

/// About π(x), the number of primes up to `x`, by Legendre's formula. It is quick, and its
/// constant errs on the high side, so that it can size an allocation.
#[inline]
pub fn prime_count(x: f64) -> f64 {
    if x < 30.0 { (x / 2.0).max(0.0) } else { x / (x.ln() - 1.12) }
}

/// About the sum of 1/p over the primes in `(above, most]`, by Mertens's second theorem. This is
/// how many times those primes cross off each integer of a sieve.
#[inline]
pub fn reciprocal_sum(above: f64, most: f64) -> f64 {
    (most.ln() / above.ln()).max(1.0).ln()
}

/// The constant e^-γ of Mertens's third theorem.
pub const MERTENS: f64 = 0.5615;

/// About the share of all integers that have no prime factor up to `depth`.
#[inline]
pub fn surviving_share(depth: f64) -> f64 {
    MERTENS / depth.ln()
}

/// Up to 1e24, π(x) and [`riemann_count`] differ by less than this. Büthe (2016) showed that
/// |π(x) − li(x)| < √x ln x / 8π from 2657 to 1.4e25.
pub const RIEMANN_ERROR: f64 = 2.3e12;

/// π(x) with about half its digits right, from the leading terms of Riemann's function R(x).
pub fn riemann_count(x: f64) -> f64 {
    let log = x.max(2.0).ln();
    li(log) - li(log / 2.0) / 2.0 - li(log / 3.0) / 3.0
}

/// Recovers the exact sum of the primes in `lo..=hi` from its lowest `bits` bits.
///
/// By partial summation, the sum up to x is within 2x · [`RIEMANN_ERROR`] of li(x²), and rounding
/// adds under a thousandth of that. So up to 1e24 the estimate for a range is off by less than
/// 2^123, and only one number with the given 128 bits is that near.
pub fn whole_sum(lo: u128, hi: u128, low_bits: u128, bits: usize) -> UBig {
    let up_to = |x: u128| li(2.0 * (x.max(2) as f64).ln());
    let wraps = (up_to(hi) - up_to(lo) - low_bits as f64) / 2f64.powi(bits as i32);
    (UBig::from(wraps.round() as u64) << bits) + low_bits
}

/// The logarithmic integral of e^`log`, by its power series.
fn li(log: f64) -> f64 {
    let (mut term, mut sum) = (1.0, std::f64::consts::EULER_GAMMA + log.ln());
    for k in (1..3 * log as u32 + 12).map(f64::from) {
        term *= log / k;
        sum += term / k;
    }
    sum
}
