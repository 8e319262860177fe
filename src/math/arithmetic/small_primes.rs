//! The primes below 2048, prepared for trial division without a division instruction.
//!
//! The test is Granlund and Montgomery's (1994). An odd `p` divides `n` exactly when `n` times the
//! inverse of `p` modulo 2^64 is at most `u64::MAX / p`, and that product is then the quotient.

use super::bits::inverse;

/// The odd primes below [`TRIAL_LIMIT`], ascending.
pub static DIVISORS: [Divisor; 308] = divisors();
pub const TRIAL_LIMIT: u64 = 2048;

#[derive(Clone, Copy)]
pub struct Divisor {
    pub prime: u64,
    inverse: u64,
    max_quotient: u64,
}

impl Divisor {
    /// `n` divided by this prime, if it divides exactly.
    #[inline]
    pub fn exact_quotient(&self, n: u64) -> Option<u64> {
        Some(n.wrapping_mul(self.inverse)).filter(|&quotient| quotient <= self.max_quotient)
    }
}

/// The primes below [`TRIAL_LIMIT`], from 2.
pub fn trial_primes() -> impl Iterator<Item = u64> {
    std::iter::once(2).chain(DIVISORS.iter().map(|divisor| divisor.prime))
}

const fn divisors<const COUNT: usize>() -> [Divisor; COUNT] {
    let mut table = [Divisor { prime: 0, inverse: 0, max_quotient: 0 }; COUNT];
    let (mut found, mut n) = (0, 3);
    while n < TRIAL_LIMIT {
        let mut d = 3;
        while d * d <= n && n % d != 0 {
            d += 2;
        }
        if d * d > n {
            table[found] = Divisor { prime: n, inverse: inverse(n), max_quotient: u64::MAX / n };
            found += 1;
        }
        n += 2;
    }
    assert!(found == COUNT);
    table
}
