//! A multiplicative function, given by its values at prime powers.

use std::collections::BTreeMap;

use super::wheel::Wheel;
use crate::math::arithmetic::euclid::gcd_u64;
use crate::math::sums::polynomial::{Polynomial, add_logarithms};
use crate::math::sums::power_sums::classes::prime_divisors;

/// The prime, or the residue class of primes, for which a function's value is requested.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prime {
    /// Every ordinary (not exceptional) prime with this remainder, which is coprime to the modulus.
    Class(u64),
    /// An *exceptional* prime, which has values of its own instead of those of its class.
    Exactly(u64),
}

impl Prime {
    /// The prime itself, or a number in its class.
    pub fn representative(self) -> u64 {
        let (Self::Class(n) | Self::Exactly(n)) = self;
        n
    }
}

/// The values at p^0, p^1 and so on, as polynomials in p.
pub type Row = Vec<Polynomial>;

/// A multiplicative function on the integers from 1 to `limit`.
#[derive(Clone, Debug)]
pub struct Multiplicative {
    pub(super) limit: u64,
    pub(super) modulus: u64,
    /// A row for each remainder that is prime to the modulus.
    pub(super) classes: BTreeMap<u64, Row>,
    pub(super) exceptions: BTreeMap<u64, Row>,
}

impl Multiplicative {
    pub const MOST_CLASSES: u64 = 1024;

    /// Makes the function on 1 to `limit` whose value at p^e, for e ≥ 1, is the polynomial in p
    /// that `value` returns. `value` is called for each `exceptional` prime and each prime factor
    /// of `modulus`, and for each residue class of the other primes. `modulus` is from 1 to
    /// [`Self::MOST_CLASSES`].
    pub fn new(
        limit: u64,
        modulus: u64,
        exceptional: &[u64],
        mut value: impl FnMut(Prime, u32) -> Polynomial,
    ) -> Self {
        assert!((1..=Self::MOST_CLASSES).contains(&modulus));
        let mut row = |prime: Prime, least: u64| {
            let values = (1..=limit.max(2).ilog(least)).map(|e| value(prime, e));
            (
                prime.representative(),
                std::iter::once(Polynomial::constant(1)).chain(values).collect(),
            )
        };
        let units = (0..modulus).filter(|&rest| gcd_u64(rest, modulus) == 1);
        let classes = units.map(|rest| row(Prime::Class(rest), 2)).collect();
        let primes = prime_divisors(modulus).chain(exceptional.iter().copied());
        let exceptions = primes.map(|p| row(Prime::Exactly(p), p)).collect();
        Self { limit, modulus, classes, exceptions }
    }

    /// Gives an exceptional prime a value at p^0, which multiplies f(n) wherever p does not divide
    /// n. This lets f(c·n) be written as a function of n: if p^v exactly divides c, its value at
    /// p^e is f(p^(e + v)), even for e = 0.
    pub fn with_absent(mut self, p: u64, value: Polynomial) -> Self {
        self.exceptions.get_mut(&p).expect("the prime is exceptional")[0] = value;
        self
    }

    pub fn modulus(&self) -> u64 {
        self.modulus
    }

    /// The values at p^0, p^1 and so on, for each class and then for each exceptional prime.
    pub fn rows(&self) -> impl Iterator<Item = (Prime, &Row)> {
        let classes = self.classes.iter().map(|(&rest, row)| (Prime::Class(rest), row));
        classes.chain(self.exceptions.iter().map(|(&p, row)| (Prime::Exactly(p), row)))
    }

    /// The identity of convolution, which is 1 at 1 and 0 elsewhere.
    pub(super) fn identity(limit: u64, modulus: u64) -> Self {
        Self::new(limit, modulus, &[], |_, _| Polynomial::default())
    }

    /// Restricts the function to the integers from 1 to `limit`.
    pub(super) fn up_to(&self, limit: u64) -> Self {
        let mut part = Self { limit, ..self.clone() };
        let len = |p: u64| limit.max(2).ilog(p) as usize + 1;
        part.classes.values_mut().for_each(|row| row.truncate(len(2)));

        part.exceptions.iter_mut().for_each(|(&p, row)| row.truncate(len(p)));
        part
    }

    /// This function times n^`power`.
    pub fn times_power(&self, power: u32) -> Self {
        let mut product = self.clone();
        for row in product.classes.values_mut().chain(product.exceptions.values_mut()) {
            for (e, value) in (0..).zip(row) {
                let factor = std::mem::take(value);
                value.add_multiple(&factor, 1, e * u64::from(power));
            }
        }
        product
    }

    /// Convolves this function with g, or with g's Dirichlet inverse. g(d^`root`) is χ(d)·d^`power`
    /// for each d on the wheel, and g is 0 elsewhere. `signs` is one period of χ, whose length
    /// divides the modulus.
    pub(super) fn convolve(
        &mut self,
        (power, signs): (u64, &[i8]),
        root: usize,
        wheel: Wheel,
        is_inverse: bool,
    ) {
        let (limit, modulus) = (self.limit, self.modulus);
        for &p in wheel.primes().iter().filter(|&&p| p <= limit) {
            let row = || self.classes[&(p % modulus)][..=limit.ilog(p) as usize].to_vec();
            self.exceptions.entry(p).or_insert_with(row);
        }
        let exceptions = self.exceptions.iter_mut().filter(|(p, _)| !wheel.primes().contains(p));
        for (&p, row) in self.classes.iter_mut().chain(exceptions) {
            let (sign, len) = (signs[(p % signs.len() as u64) as usize], row.len());
            // The local factor is 1 / (1 - χ(p) p^power x^root).
            for step in root..len {
                let (e, sign) =
                    if is_inverse { (len - 1 + root - step, -sign) } else { (step, sign) };
                let (lower, rest) = row.split_at_mut(e);
                rest[0].add_multiple(&lower[e - root], sign, power);
            }
        }
    }

    /// Whether f(p^e) is nonzero for some class of ordinary primes.
    pub(super) fn has_exponent(&self, e: usize) -> bool {
        self.classes.values().any(|row| row.get(e).is_some_and(|value| !value.is_zero()))
    }

    /// The least e ≥ 1 for which f(p^e) is nonzero for some class of ordinary primes.
    pub(super) fn least_exponent(&self) -> Option<u32> {
        (1..64).find(|&e| self.has_exponent(e as usize))
    }

    /// Estimates the multiplications that it takes to evaluate f(p^e).
    pub(super) fn products(&self, e: usize) -> f64 {
        self.classes
            .values()
            .filter_map(|row| row.get(e))
            .map(Polynomial::products)
            .fold(1.0, f64::max)
    }

    /// A proven bound on log₂ of the sum of |f(n)| up to the limit N.
    ///
    /// Let f(p^e) have a degree of at most d·e. The sum is then at most N^(d+1) times the largest
    /// |f(n)| / n^d. By Rankin's trick it is also at most N^(d+1) times the sum of |f(n)| / n^(d+1).
    /// Both are bounded by Euler products.
    pub fn bits(&self) -> f64 {
        const SMALL_PRIMES: [u64; 11] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31];
        let limit = self.limit.max(2);
        let values = || self.classes.values().flat_map(|row| (0u32..).zip(row).skip(1));
        let degree = values().map(|(e, it)| it.degree() as f64 / f64::from(e)).fold(0.0, f64::max);
        let ordinary =
            SMALL_PRIMES.iter().filter(|&&p| p <= limit && !self.exceptions.contains_key(&p));
        let ordinary = ordinary.filter_map(|p| Some((p, self.classes.get(&(p % self.modulus))?)));
        // These are log₂ of the two Euler products, over the small and the exceptional primes.
        let (mut of_sum, mut of_largest) = (0.0, 0.0);
        for (&p, row) in self.exceptions.iter().chain(ordinary) {
            let (log, mut sum, mut largest) = ((p as f64).log2(), f64::NEG_INFINITY, 0f64);
            for (e, value) in (0..=limit.ilog(p)).map(f64::from).zip(row) {
                let size = value.bits_at(p as f64) - degree * e * log;
                (sum, largest) = (add_logarithms(sum, size - e * log), largest.max(size));
            }
            (of_sum, of_largest) = (of_sum + sum, of_largest + largest);
        }
        // For the other primes, the sizes of the coefficients bound |f(p^e)| / p^(d·e).
        let (log, mut series, mut per_factor) = ((limit as f64).log2(), 0.0, 0f64);
        for e in 1..=limit.ilog(37) {
            let sizes = self.classes.values().map(|row| row[e as usize].bits_at(1.0));
            let size = sizes.fold(f64::NEG_INFINITY, f64::max);
            // This bounds the sum of 1 / p^e over the primes from 37 to the limit.
            let primes =
                if e == 1 { (limit as f64).ln().ln() - 1.2 } else { 36f64.powi(1 - e as i32) };
            series += size.exp2() * primes * std::f64::consts::LOG2_E;
            per_factor = per_factor.max(size / f64::from(e));
        }
        // An n up to the limit has at most log₃₇ N prime factors from 37 on.
        let of_factors = per_factor * log / 37f64.log2();
        (degree + 1.0) * log + (of_sum + series.min(of_factors)).min(of_largest + of_factors)
    }
}
