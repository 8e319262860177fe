//! Exact division in floating point, of numbers that may pass 2^64.
//!
//! Integer division takes several times as long on many processors, and has no vector form.

/// A float quotient below this is within 1/3 of the true quotient.
pub const MAX_QUOTIENT: u64 = 1 << 50;

/// Adding 2^52 to a float rounds it to an integer, which then fills the low bits.
pub const ROUNDER: f64 = (1u64 << 52) as f64;

/// A number below 2^100. Its top bits estimate a quotient, and its low bits give the remainder,
/// which corrects the estimate.
#[derive(Clone, Copy, Debug)]
pub struct Dividend {
    /// The top 53 bits, rounded down.
    pub float: f64,
    /// The number modulo 2^64.
    pub wrapped: u64,
}

impl Dividend {
    pub fn new(n: u128) -> Self {
        let dropped = (u128::BITS - n.leading_zeros()).saturating_sub(f64::MANTISSA_DIGITS);
        Self { float: (n >> dropped) as i64 as f64 * (1i64 << dropped) as f64, wrapped: n as u64 }
    }

    /// The number minus `float`.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn rest(self) -> f64 {
        let dropped = self.float.to_bits().saturating_sub(ROUNDER.to_bits()) >> 52;
        (self.wrapped & ((1 << dropped) - 1)) as i64 as f64
    }

    /// The quotient by a divisor below 2^62, or [`MAX_QUOTIENT`] if that is less.
    #[inline(always)]
    pub fn over(self, divisor: u64) -> u64 {
        let estimate = self.float / divisor as i64 as f64;
        if estimate >= MAX_QUOTIENT as f64 {
            return MAX_QUOTIENT;
        }
        // The nearest integer is the quotient or one more. In the second case the remainder is
        // negative.
        let nearest = (estimate + ROUNDER).to_bits() - ROUNDER.to_bits();
        nearest - (self.wrapped.wrapping_sub(nearest.wrapping_mul(divisor)) >> 63)
    }
}
