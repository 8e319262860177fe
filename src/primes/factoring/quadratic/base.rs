//! The factor base: the primes modulo which the number is a square, with those square roots.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::control::{Control, Interrupt};
use crate::primes::primality::small::{DIVISORS, inverse};
use crate::primes::primality::word::Word;
use crate::primes::primality::{jacobi, square_root};
use crate::primes::sieve::primes_up_to;

/// The best number of primes for a number of so many bits, between which it is interpolated.
const SIZES: [(usize, usize); 8] = [
    (70, 80),
    (100, 200),
    (130, 560),
    (150, 1050),
    (170, 1900),
    (190, 3500),
    (220, 9000),
    (256, 20000),
];

/// One array for each property of the primes, so that loops over them vectorise.
pub struct Base {
    /// A small multiple of the number, which is 1 modulo 8.
    pub multiple: UBig,
    /// Ascending, from 2.
    pub primes: Vec<u32>,
    pub square_roots: Vec<u32>,
    pub rings: Vec<Word>,
    /// The inverse of each odd prime modulo 2^32, and `u32::MAX` over it.
    pub inverses: Vec<u32>,
    pub max_quotients: Vec<u32>,
    /// How many values of each polynomial are sieved, centred on zero.
    pub width: usize,
}

impl Base {
    pub fn new(n: &UBig, control: &Control) -> Result<Self, Interrupt> {
        let bits = n.bit_len();
        let above = SIZES.partition_point(|size| size.0 < bits).clamp(1, SIZES.len() - 1);
        let ((low_bits, low), (high_bits, high)) = (SIZES[above - 1], SIZES[above]);
        let size = low + (high - low) * bits.saturating_sub(low_bits) / (high_bits - low_bits);

        let multiple = n * multiplier(n);
        // Half of all primes qualify, and there are well over twice `size` of these.
        let candidates = primes_up_to(size as u32 * (2 * size.ilog2() + 6), control)?;
        let with_root = |p: u32| Some((p, square_root((&multiple % p).into(), p.into())? as u32));
        let (primes, square_roots): (Vec<_>, _) =
            candidates.into_iter().filter_map(with_root).take(size).unzip();
        Ok(Self {
            rings: primes.iter().map(|&p| Word::new(u64::from(p | 1))).collect(),
            inverses: primes.iter().map(|&p| inverse(u64::from(p | 1)) as u32).collect(),
            max_quotients: primes.iter().map(|p| u32::MAX / p).collect(),
            width: match bits {
                ..100 => 1 << 13,
                100..135 => 1 << 14,
                135..175 => 1 << 15,
                _ => 1 << 16,
            },
            multiple,
            primes,
            square_roots,
        })
    }

    /// A relation has a column for each prime, and a last one for its sign.
    pub fn columns(&self) -> usize {
        self.primes.len() + 1
    }

    pub fn largest(&self) -> u32 {
        self.primes[self.primes.len() - 1]
    }
}

/// Knuth and Schroeppel's choice: the k for which small primes are expected to take the most out
/// of each value, less the growth of the values by √k.
fn multiplier(n: &UBig) -> u64 {
    let primes = DIVISORS[..48].iter().map(|divisor| divisor.prime);
    let remainders: Vec<_> = primes.map(|p| (p, n % p, (p as f64).ln())).collect();
    let merit = |k: u64| {
        let gains = remainders.iter().map(|&(p, rest, log)| match jacobi(k * rest % p, p) {
            1 => 2.0 * log / (p - 1) as f64,
            0 => log / p as f64,
            _ => 0.0,
        });
        gains.sum::<f64>() - (k as f64).ln() / 2.0
    };
    // Every odd number is its own inverse modulo 8.
    let choices = (n % 8u64..200).step_by(8).map(|k| (k, merit(k)));
    choices.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(1, |(k, _)| k)
}
