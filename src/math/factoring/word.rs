//! Factors a number below 2^64 that the table of least factors does not cover.
//!
//! Trial division, by multiplying with inverses, removes the primes below 2048. Rho splits what
//! remains if it is small. Elliptic curves with tiny bounds split a larger number, several times
//! faster than rho would.

use std::ops::Deref;

use super::ecm::Ecm;
use super::rho::rho;
use crate::base::control::Control;
use crate::math::arithmetic::modular::Montgomery64;
use crate::math::arithmetic::poll::never_stop;
use crate::math::arithmetic::small_primes::{DIVISORS, TRIAL_LIMIT};
use crate::math::primality::is_rough_prime;

/// Below this, rho is faster than curves.
const RHO_LIMIT: u64 = 1 << 35;
/// The bound B1 of each curve in turn. All later curves use the last one.
const BOUNDS: [u64; 5] = [35, 60, 100, 130, 170];
/// The ratio of B2 to B1.
const STAGE_RATIO: u64 = 40;
/// Rho, which always ends, takes over after this many curves.
const CURVES: usize = 64;

/// The primes of a word, ascending and with their exponents.
#[derive(Default)]
pub(crate) struct SmallFactors {
    /// Fifteen entries suffice, as the product of the first sixteen primes is above 2^64.
    powers: [(u64, u32); 15],
    len: usize,
}

impl SmallFactors {
    /// Multiplies by a prime that is no less than those before it.
    #[inline]
    pub(crate) fn insert(&mut self, prime: u64) {
        self.len += usize::from(self.last().is_none_or(|&(last, _)| last != prime));
        let power = &mut self.powers[self.len - 1];
        *power = (prime, power.1 + 1);
    }
}

impl Deref for SmallFactors {
    type Target = [(u64, u32)];

    fn deref(&self) -> &Self::Target {
        &self.powers[..self.len]
    }
}

/// Factors words, and keeps the data for each of the curves' bounds from one call to the next.
#[derive(Clone, Default)]
pub struct WordSplitter {
    ecms: [Option<Ecm>; BOUNDS.len()],
}

impl WordSplitter {
    /// Visits the primes of an odd number in ascending order, each as often as it divides.
    pub fn each_prime(&mut self, mut rest: u64, mut visit: impl FnMut(u64)) {
        for group in DIVISORS.chunks(7) {
            if group[0].prime.pow(2) > rest {
                break;
            }
            for divisor in group {
                while let Some(quotient) = divisor.exact_quotient(rest) {
                    visit(divisor.prime);
                    rest = quotient;
                }
            }
        }
        if rest == 1 {
            return;
        }
        // Five parts suffice, as six factors above the trial limit do not fit in a word.
        let (mut parts, mut len) = ([rest; 5], 1);
        let mut index = 0;
        while index < len {
            while parts[index] >= TRIAL_LIMIT.pow(2) && !is_rough_prime(parts[index]) {
                parts[len] = self.split(parts[index]);
                parts[index] /= parts[len];
                len += 1;
            }
            index += 1;
        }
        parts[..len].sort_unstable();
        parts[..len].iter().for_each(|&prime| visit(prime));
    }

    /// A proper divisor of an odd composite.
    fn split(&mut self, n: u64) -> u64 {
        if n.isqrt().pow(2) == n {
            return n.isqrt();
        }
        let ring = &Montgomery64::new(n);
        let curves = if n < RHO_LIMIT { 0 } else { CURVES };
        let divisor = (0..curves).find_map(|curve| {
            let level = curve.min(BOUNDS.len() - 1);
            let (b1, b2) = (BOUNDS[level], BOUNDS[level] * STAGE_RATIO);
            let ecm = self.ecms[level].get_or_insert_with(|| {
                Ecm::new(b1, b2, &Control::default()).expect("nothing cancels a new control")
            });
            let Ok(divisor) = ecm.try_curve(ring, curve, &mut never_stop);
            divisor
        });
        divisor
            .or_else(|| {
                (1..).find_map(|constant| rho(ring, constant, u64::MAX, &mut never_stop).ok()?)
            })
            .and_then(|divisor| divisor.try_into().ok())
            .expect("rho splits a composite word with some constant")
    }
}
