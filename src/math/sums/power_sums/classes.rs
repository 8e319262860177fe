//! The residue classes prime to a modulus. A *row* holds one sum for each of them.

use super::wide::Wide;
use crate::base::control::{Interrupt, Meter};
use crate::math::arithmetic::euclid::gcd_u64;

const LARGEST_MODULUS: u64 = 1 << 15;

pub struct Classes {
    pub modulus: u64,
    /// The residue of each class.
    pub residues: Vec<u32>,
    /// The class of each residue that is prime to the modulus.
    by_residue: Vec<u16>,
    products: Vec<u16>,
    /// ⌈2^64 / modulus⌉, for Lemire's remainder by two multiplications.
    reciprocal: u64,
}

impl Classes {
    /// The number of classes. Returns None if the modulus is 0 or too large.
    pub fn count(modulus: u64) -> Option<usize> {
        let served = (1..=LARGEST_MODULUS).contains(&modulus);
        served.then(|| prime_divisors(modulus).fold(modulus, |n, p| n / p * (p - 1)) as usize)
    }

    pub fn new(modulus: u64, meter: &mut Meter) -> Result<Self, Interrupt> {
        let residues: Vec<_> =
            (0..modulus as u32).filter(|&r| gcd_u64(r.into(), modulus) == 1).collect();
        let mut by_residue = vec![u16::MAX; modulus as usize];
        for (class, &residue) in residues.iter().enumerate() {
            by_residue[residue as usize] = class as u16;
        }
        let reciprocal = (u64::MAX / modulus).wrapping_add(1);
        let mut products = Vec::with_capacity(residues.len().pow(2));
        let classes = Self { modulus, residues, by_residue, products: Vec::new(), reciprocal };
        for a in &classes.residues {
            products.extend(classes.residues.iter().map(|b| classes.of(a * b) as u16));
            meter.charge(classes.width() as f64)?;
        }
        Ok(Self { products, ..classes })
    }

    /// The length of a row.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.residues.len()
    }

    #[inline(always)]
    pub fn remainder(&self, n: u32) -> u32 {
        let fraction = self.reciprocal.wrapping_mul(n.into());
        ((u128::from(fraction) * u128::from(self.modulus)) >> 64) as u32
    }

    /// The class of `n`, which is prime to the modulus.
    #[inline(always)]
    pub fn of(&self, n: u32) -> usize {
        if self.width() == 1 { 0 } else { self.by_residue[self.remainder(n) as usize].into() }
    }

    /// Whether the rows leave this prime out: it is 2, 3 or 5, or divides the modulus.
    pub fn sets_aside(&self, prime: u32) -> bool {
        prime <= 5 || (self.modulus as u32).is_multiple_of(prime)
    }

    /// Says which class each class becomes when it is multiplied by `class`.
    #[inline(always)]
    pub fn times(&self, class: usize) -> &[u16] {
        &self.products[class * self.width()..][..self.width()]
    }

    /// Takes the row of some numbers, and adds to `sums` the row of their products with one number,
    /// which has this `class` and this `weight`.
    #[inline(always)]
    pub fn add_multiples<const L: usize>(
        &self,
        sums: &mut [Wide<L>],
        class: usize,
        weight: Wide<L>,
        row: impl IntoIterator<Item = Wide<L>>,
    ) {
        for (&to, value) in self.times(class).iter().zip(row) {
            sums[usize::from(to)] += value * weight;
        }
    }

    /// For each j, takes the numbers that `row(j, width)` sums, and adds the row of their products
    /// with `primes[j]`. That prime is weighed by its `power`.
    #[inline(always)]
    pub fn convolve<const L: usize, Row: Iterator<Item = Wide<L>>>(
        &self,
        sums: &mut [Wide<L>],
        primes: &[u32],
        power: u32,
        row: impl Fn(usize, usize) -> Row,
    ) {
        let primes = primes.iter().map(|&p| u64::from(p)).enumerate();
        // The usual cases get loops of their own, where the sum stays in registers.
        let mut sum = Wide::ZERO;
        match (self.width(), power) {
            (1, 0) => {
                for (j, _) in primes {
                    sum += row(j, 1).next().unwrap_or(Wide::ZERO);
                }
            }
            (1, _) => {
                for (j, p) in primes {
                    let value = row(j, 1).next().unwrap_or(Wide::ZERO) * p;
                    sum += if power == 1 { value } else { value.times_power(p, power - 1) };
                }
            }
            (width, _) => {
                for (j, p) in primes {
                    self.add_multiples(
                        sums,
                        self.of(p as u32),
                        Wide::power(p, power),
                        row(j, width),
                    );
                }
            }
        }
        sums[0] += sum;
    }
}

/// The distinct primes of a small `n`, rising.
pub fn prime_divisors(mut n: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let mut candidates = (2..).take_while(|d| d * d <= n);
        let prime = candidates.find(|&d| n.is_multiple_of(d)).or((n > 1).then_some(n))?;
        while n.is_multiple_of(prime) {
            n /= prime;
        }
        Some(prime)
    })
}
