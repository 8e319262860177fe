//! Estimates of the count and the sum of the primes, with proven bounds on their errors.
//!
//! Büthe (2016) showed that |π(x) − li(x)| < √x ln x / 8π from 2657 to 1.4e25.

use dashu_int::UBig;

/// Up to 1e24, π(x) and [`count`] differ by less than this.
pub const COUNT_ERROR: f64 = 2.3e12;

/// The logarithmic integral of e^`log`, by its power series.
fn li(log: f64) -> f64 {
    let (mut term, mut sum) = (1.0, std::f64::consts::EULER_GAMMA + log.ln());
    for k in (1..3 * log as u32 + 12).map(f64::from) {
        term *= log / k;
        sum += term / k;
    }
    sum
}

/// About the number of primes up to `x`: the leading terms of Riemann's function.
pub fn count(x: f64) -> f64 {
    let log = x.max(2.0).ln();
    li(log) - li(log / 2.0) / 2.0 - li(log / 3.0) / 3.0
}

/// The sum of the primes in `lo..=hi`, from its lowest `bits` bits.
///
/// By partial summation, the sum up to x is within 2x · [`COUNT_ERROR`] of li(x²), and rounding
/// adds under a thousandth of that. So up to 1e24 the estimate for a range is off by less than
/// 2^123, and only one number with the given 128 bits is that near.
pub fn whole_sum(lo: u128, hi: u128, low_bits: u128, bits: usize) -> UBig {
    let up_to = |x: u128| li(2.0 * (x.max(2) as f64).ln());
    let wraps = (up_to(hi) - up_to(lo) - low_bits as f64) / 2f64.powi(bits as i32);
    (UBig::from(wraps.round() as u64) << bits) + low_bits
}
