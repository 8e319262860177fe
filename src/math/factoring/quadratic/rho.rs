//! Pollard's rho method on 16 cofactors at once, one in each lane of a vector.
//!
//! The residues are floats of either sign. A fused multiply-add recovers the low half of a product,
//! which rounding drops, so the modular products are exact.

use crate::base::cpu::{Cpu, Level};
use crate::math::arithmetic::bits::ROUNDER;
use crate::math::arithmetic::euclid::gcd_u64;

const LANES: usize = 16;
/// The moduli are below this. With larger ones, a quotient could be too far off for an exact
/// remainder.
const LIMIT: u64 = 1 << 50;
/// A round has this many steps, which share a gcd.
const STEPS: usize = 256;
/// A number is given up after this many rounds.
const MAX_ROUNDS: u32 = 128;

struct Sequences {
    moduli: [f64; LANES],
    hares: [f64; LANES],
    tortoises: [f64; LANES],
    products: [f64; LANES],
}

/// Whether the processor has a fused multiply-add, which is very slow to emulate.
pub fn is_fast(cpu: Cpu) -> bool {
    cpu.level() > Level::Simd128 || cfg!(target_arch = "aarch64")
}

/// Returns a proper divisor of each odd number, or 1 if none is found. Numbers below `least` are
/// skipped, and the rest must be composite. All are skipped unless [`is_fast`].
pub fn divisors(cpu: Cpu, numbers: &[u64], least: u64) -> Vec<u64> {
    let mut divisors = vec![1; numbers.len()];
    if !is_fast(cpu) {
        return divisors;
    }
    let mut waiting = (0..numbers.len()).filter(|&index| (least..LIMIT).contains(&numbers[index]));
    let ones = [1.0; LANES];
    let mut sequences = Sequences { moduli: ones, hares: ones, tortoises: ones, products: ones };
    // Each busy lane has the index of its number, and how many rounds it has run.
    let mut jobs: [Option<(usize, u32)>; LANES] = [None; LANES];
    loop {
        for (lane, job) in jobs.iter_mut().enumerate().filter(|(_, job)| job.is_none()) {
            let Some(index) = waiting.next() else { break };
            *job = Some((index, 0));
            sequences.moduli[lane] = numbers[index] as f64;
            (sequences.hares[lane], sequences.tortoises[lane], sequences.products[lane]) =
                (2.0, 2.0, 1.0);
        }
        if jobs.iter().all(Option::is_none) {
            return divisors;
        }
        cpu.vectorised(
            #[inline(always)]
            || sequences.round(),
        );
        for (lane, job) in jobs.iter_mut().enumerate() {
            let Some((index, rounds)) = job else { continue };
            *rounds += 1;
            let divisor = gcd_u64(sequences.products[lane].abs() as u64, numbers[*index]);
            if divisor > 1 || *rounds == MAX_ROUNDS {
                // If one round found both primes, the caller must split the number another way.
                divisors[*index] = if divisor == numbers[*index] { 1 } else { divisor };
                *job = None;
            } else if rounds.is_power_of_two() {
                sequences.tortoises[lane] = sequences.hares[lane];
            }
        }
    }
}

impl Sequences {
    #[inline(always)]
    fn round(&mut self) {
        let Self { moduli, mut hares, tortoises, mut products } = *self;
        let reciprocals = moduli.map(f64::recip);
        for _ in 0..STEPS {
            for lane in 0..LANES {
                let mul = |a: f64, b: f64| {
                    let high = a * b;
                    let quotient = high.mul_add(reciprocals[lane], ROUNDER) - ROUNDER;
                    (-quotient).mul_add(moduli[lane], high) + a.mul_add(b, -high)
                };
                hares[lane] = mul(hares[lane], hares[lane]) + 1.0;
                products[lane] = mul(products[lane], hares[lane] - tortoises[lane]);
            }
        }
        (self.hares, self.products) = (hares, products);
    }
}
