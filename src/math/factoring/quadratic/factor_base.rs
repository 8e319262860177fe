//! The factor base: the primes modulo which kn is a square, with those square roots. No other prime
//! can divide a value of the polynomials.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::kernels::{BLOCK, U16_LANES};
use super::parameters::Parameters;
use super::poll;
use super::storage::Aligned;
use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::modular::{jacobi, square_root};
use crate::math::arithmetic::small_primes::DIVISORS;
use crate::math::sieve::primes_up_to;

pub struct FactorBase {
    pub parameters: Parameters,
    /// kn, the number times a small multiplier k. It is 1 modulo 4.
    pub multiple: UBig,
    /// The primes in ascending order, from 2. A prime's index here is called its *column*.
    pub primes: Aligned<u32>,
    /// A square root of kn modulo each prime.
    pub square_roots: Vec<u32>,
    /// The first this many primes are sieved block by block, and the rest through buckets.
    pub medium: usize,
}

impl FactorBase {
    pub fn new(n: &UBig, parameters: Parameters, control: &Control) -> Result<Self, Interrupt> {
        let (multiple, size) = (n * multiplier(n), parameters.primes);
        let (mut primes, mut square_roots) = (Vec::new(), Vec::new());
        // Half of all primes qualify, so the first limit is nearly always enough.
        let (mut tried, mut limit) = (0, size as u32 * (2 * size.ilog2() + 6));
        while primes.len() < size {
            for &p in &primes_up_to(limit, control)?[tried..] {
                poll(tried, control)?;
                tried += 1;
                if let Some(root) = square_root((&multiple % p).into(), p.into()) {
                    primes.push(p);
                    square_roots.push(root as u32);
                }
                if primes.len() == size {
                    break;
                }
            }
            limit *= 2;
        }
        let medium = primes.partition_point(|&p| (p as usize) < BLOCK) / U16_LANES * U16_LANES;
        let primes = Aligned::mapped(&primes, |p| p);
        Ok(Self { parameters, multiple, primes, square_roots, medium })
    }

    /// A prime of the base that divides `n`.
    pub fn divisor_of(&self, n: &UBig) -> Option<u32> {
        let mut pairs = self.primes.iter().zip(&self.square_roots);
        pairs.find(|&(&p, &root)| root == 0 && n % p == 0).map(|(&p, _)| p)
    }

    /// The number of columns. There is one for each prime, and a last one for the sign.
    pub fn columns(&self) -> usize {
        self.primes.len() + 1
    }

    pub fn largest(&self) -> u32 {
        self.primes[self.primes.len() - 1]
    }

    /// The bound on a large prime. A number below it with no factor in the base is prime.
    pub fn large_limit(&self) -> u32 {
        self.largest() * self.parameters.large_ratio.min(self.largest())
    }

    /// The bound on a cofactor, which is what remains of a value after the base is divided out.
    pub fn cofactor_limit(&self) -> u64 {
        u64::from(self.large_limit()).max(1 << self.parameters.pair_bits)
    }
}

/// log₂ p rounded to an integer, which is what a prime adds to the sieve.
pub fn rounded_log(p: u32) -> u8 {
    (u64::from(p).pow(2) * 2).ilog2() as u8 / 2
}

/// The Knuth-Schroeppel multiplier k. It maximises the expected logarithm of the small prime
/// factors of a value, less ln √k for the growth of the values.
fn multiplier(n: &UBig) -> u64 {
    // A larger number is worth a longer search.
    let search_size = n.bit_len().pow(2) / 200;
    let primes = DIVISORS.iter().take(search_size).map(|divisor| divisor.prime);
    let with_symbol = |p| (p, jacobi(n % p, p), (p as f64).ln());
    let primes: Vec<_> = primes.map(with_symbol).collect();
    let n_mod_8 = n % 8u64;
    let merit = |k: u64| {
        let gains = primes.iter().map(|&(p, symbol, log)| match symbol * jacobi(k, p) {
            1 => 2.0 * log / (p - 1) as f64,
            0 => log / p as f64,
            _ => 0.0,
        });
        // The values are all odd unless kn is 1 modulo 8. Then 2 divides them twice on average.
        let twos = if k * n_mod_8 % 8 == 1 { 4f64.ln() } else { 0.0 };
        twos + gains.sum::<f64>() - (k as f64).ln() / 2.0
    };
    let choices = (n_mod_8 % 4..2 * search_size.min(250) as u64).step_by(4).map(|k| (k, merit(k)));
    choices.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(n_mod_8, |(k, _)| k)
}
