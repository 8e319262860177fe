//! Estimates how many nodes the search visits, by counting them on a logarithmic grid.

use super::signatures::Signature;
use crate::math::arithmetic::estimate::prime_count;
use crate::math::arithmetic::functions::FIRST_PRIMES;

/// The grid has this many steps from 1 to the limit.
const STEPS: usize = 60;

/// The facts about the wanted signatures that decide the size of the search.
pub struct SizeEstimate {
    /// Bit e is set if some signature has the exponent e.
    exponents: u64,
    most_primes: usize,
    /// Every inner prime p of a wanted n has p^`inner_power` ≤ n. An *inner* prime is one that is
    /// repeated, or is not the greatest.
    inner_power: Option<u32>,
    /// Whether some signature, other than that of a prime, has an exponent of 1.
    pub has_single_prime: bool,
}

impl SizeEstimate {
    pub fn new(signatures: &[Signature]) -> Self {
        let mut size =
            Self { exponents: 0, most_primes: 0, inner_power: None, has_single_prime: false };
        for signature in signatures {
            size.exponents |=
                signature.iter().fold(0, |bits, exponent| bits | 1 << exponent.min(&63));
            size.most_primes = size.most_primes.max(signature.len());
            let inner_power = match signature[..] {
                [] | [1] => continue,
                [.., 1, 1] => 2,
                [.., exponent, 1] | [.., exponent] => exponent.into(),
            };
            size.inner_power = Some(inner_power.min(size.inner_power.unwrap_or(u32::MAX)));
            size.has_single_prime |= signature.ends_with(&[1]);
        }
        size
    }

    pub fn has_exponent(&self, exponent: usize) -> bool {
        self.exponents >> exponent & 1 == 1
    }

    /// A bound on the inner primes of the wanted n.
    pub fn greatest_inner_prime(&self, limit: u64) -> u64 {
        let root = |power| (limit as f64).powf(1.0 / f64::from(power)) as u64 + 1;
        self.inner_power.map_or(0, root).min(limit.isqrt())
    }

    /// Estimates the number of nodes, and the number of primes q in all their tails q·p, if the
    /// inner primes run from `least` to `greatest`.
    pub fn estimate(&self, limit: u64, least: u64, greatest: u64) -> (f64, f64) {
        let step = (limit as f64).ln() / STEPS as f64;
        let primes_through = |x: f64| {
            let x = x.min(greatest as f64).max((least - 1) as f64);
            let listed = FIRST_PRIMES.partition_point(|&p| p as f64 <= x) as f64;
            if x < 41.0 { listed } else { prime_count(x).max(13.0) }
        };
        // The last prime of n has at least this exponent.
        let last = self.exponents.trailing_zeros() as usize;
        // This counts the nodes m so far, by their number of primes and their logarithm.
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
