//! Estimates the size of a walk, by counting its nodes on a logarithmic grid.

use super::signatures::Signature;
use crate::math::sums::power_sums::plan::prime_count;

/// The steps of the grid from 1 to the limit.
const STEPS: usize = 60;

/// What the wanted signatures have in common.
pub struct Census {
    /// A bit for each exponent that occurs.
    exponents: u64,
    most_primes: usize,
    /// The least power of a prime that bounds n from below, if it is repeated or not the greatest.
    inner_power: Option<u32>,
    /// Whether some signature has a 1 and something else.
    pub has_single_beside_others: bool,
}

impl Census {
    pub fn new(signatures: &[Signature]) -> Self {
        let mut census = Self {
            exponents: 0,
            most_primes: 0,
            inner_power: None,
            has_single_beside_others: false,
        };
        for signature in signatures {
            census.exponents |=
                signature.iter().fold(0, |bits, exponent| bits | 1 << exponent.min(&63));
            census.most_primes = census.most_primes.max(signature.len());
            let inner_power = match signature[..] {
                [] | [1] => continue,
                [.., 1, 1] => 2,
                [.., exponent, 1] | [.., exponent] => exponent.into(),
            };
            census.inner_power = Some(inner_power.min(census.inner_power.unwrap_or(u32::MAX)));
            census.has_single_beside_others |= signature.ends_with(&[1]);
        }
        census
    }

    pub fn has_exponent(&self, exponent: usize) -> bool {
        self.exponents >> exponent & 1 == 1
    }

    /// A bound on the primes of a wanted n that are repeated, or are not its greatest.
    pub fn greatest_inner_prime(&self, limit: u64) -> u64 {
        let root = |power| (limit as f64).powf(1.0 / f64::from(power)) as u64 + 1;
        self.inner_power.map_or(0, root).min(limit.isqrt())
    }

    /// About how many nodes there are, and how many q in all their pairs, if inner primes run from
    /// `least` to `greatest`.
    pub fn estimate(&self, limit: u64, least: u64, greatest: u64) -> (f64, f64) {
        let step = (limit as f64).ln() / STEPS as f64;
        let primes_through = |x: f64| {
            let x = x.min(greatest as f64).max((least - 1) as f64);
            let small = [2.0, 3.0, 5.0, 7.0, 11.0, 13.0, 17.0, 19.0, 23.0, 29.0, 31.0, 37.0];
            if x < 41.0 {
                small.partition_point(|&p| p <= x) as f64
            } else {
                prime_count(x).max(13.0)
            }
        };
        // The least exponent that the last prime can have.
        let last = self.exponents.trailing_zeros() as usize;
        // The nodes m so far, by their number of primes and their logarithm.
        let mut counts = vec![[0.0; STEPS + 1]; self.most_primes.clamp(1, 15)];
        counts[0][0] = 1.0;
        let (mut nodes, mut pairs, mut before) = (1.0, 0.0, primes_through(0.0));
        for size in 1..=STEPS / 2 {
            let through = primes_through(((size as f64 + 0.5) * step).exp());
            let primes = through - std::mem::replace(&mut before, through);
            // A node may take several primes of one size, so they come in a few rounds.
            let rounds = primes.ceil().min(3.0);
            for _ in 0..rounds as usize {
                for length in (1..counts.len()).rev() {
                    let ends_in_pair = length + 1 == counts.len() && last == 1;
                    let (shorter, longer) = counts.split_at_mut(length);
                    let exponents = (1..(STEPS / size + 1).saturating_sub(last))
                        .filter(|&e| self.has_exponent(e));
                    for exponent in exponents {
                        let room = STEPS - (exponent + last) * size;
                        for log in 0..=room {
                            // The last cell straddles the limit.
                            let share = if log == room { 0.5 } else { 1.0 };
                            let count = shorter[length - 1][log] * share * primes / rounds;
                            if exponent == 1 && (ends_in_pair || log + size > room) {
                                pairs += count;
                            } else {
                                nodes += count;
                                longer[0][log + exponent * size] += count;
                            }
                        }
                    }
                }
            }
        }
        (nodes, pairs)
    }
}
