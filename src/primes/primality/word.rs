//! Montgomery arithmetic on one word, and the exact primality test built on it.
//!
//! A modular product costs three multiplications and no division. Below 2^32 the strong test to
//! bases 2, 7 and 61 is exact (Jaeschke), and its three chains overlap in the processor. Up to
//! 2^64 Baillie-PSW is exact, as Feitsma's list of base-2 pseudoprimes shows.

use std::hint::select_unpredictable;

use super::small::{DIVISORS, inverse};

/// The residues modulo an odd `n`, each held as its multiple by 2^64, below `n`.
#[derive(Clone, Copy)]
pub struct Word {
    pub n: u64,
    pub one: u64,
    inverse: u64,
}

impl Word {
    #[inline]
    pub fn new(n: u64) -> Self {
        Self { n, one: n.wrapping_neg() % n, inverse: inverse(n) }
    }

    #[inline]
    pub fn mul(&self, a: u64, b: u64) -> u64 {
        let (low, high) = a.carrying_mul(b, 0);
        self.sub(high, low.wrapping_mul(self.inverse).carrying_mul(self.n, 0).1)
    }

    #[inline]
    pub fn sub(&self, a: u64, b: u64) -> u64 {
        let (difference, borrow) = a.overflowing_sub(b);
        select_unpredictable(borrow, difference.wrapping_add(self.n), difference)
    }

    #[inline]
    pub fn add(&self, a: u64, b: u64) -> u64 {
        self.sub(a, self.n - b)
    }

    /// The residue of a small integer, by doubling and adding.
    #[inline]
    pub fn residue(&self, small: u64) -> u64 {
        (0..u64::BITS - small.leading_zeros()).rev().fold(0, |x, bit| {
            self.add(self.add(x, x), if small >> bit & 1 == 1 { self.one } else { 0 })
        })
    }

    /// Raises each base, from the low bit up so that products overlap with the squarings.
    #[inline]
    fn pow<const K: usize>(&self, mut bases: [u64; K], mut exp: u64) -> [u64; K] {
        let mut powers = [self.one; K];
        while exp != 0 {
            for (power, base) in powers.iter_mut().zip(&mut bases) {
                *power = self.mul(*power, select_unpredictable(exp & 1 == 1, *base, self.one));
                *base = self.mul(*base, *base);
            }
            exp >>= 1;
        }
        powers
    }

    #[inline]
    fn passes_strong_test<const K: usize>(&self, bases: [u64; K]) -> bool {
        let twos = (self.n - 1).trailing_zeros();
        let minus_one = self.n - self.one;
        self.pow(bases.map(|base| self.residue(base)), self.n >> twos).into_iter().all(|mut x| {
            x == self.one
                || x == minus_one
                || (1..twos).any(|_| {
                    x = self.mul(x, x);
                    x == minus_one
                })
        })
    }

    /// The extra strong Lucas test, with Q = 1. Needs `n < u64::MAX`.
    fn passes_lucas_test(&self) -> bool {
        let is_square = || self.n.isqrt().pow(2) == self.n;
        let Some(p) = lucas_parameter(|d| self.n % d, is_square) else { return false };
        let (p, two) = (self.residue(p), self.add(self.one, self.one));
        let twos = (self.n + 1).trailing_zeros();
        let odd = (self.n + 1) >> twos;
        let (mut v, mut next) = (two, p);
        for bit in (0..=odd.ilog2()).rev() {
            let set = odd >> bit & 1 == 1;
            let half = select_unpredictable(set, next, v);
            let (even, odd) = (self.sub(self.mul(half, half), two), self.sub(self.mul(v, next), p));
            (v, next) = select_unpredictable(set, (odd, even), (even, odd));
        }
        if (v == two && next == p) || (v == self.n - two && next == self.n - p) {
            return true;
        }
        (1..twos).any(|_| {
            let zero = v == 0;
            v = self.sub(self.mul(v, v), two);
            zero
        })
    }
}

/// Whether `n` is prime. The answer is exact.
pub fn is_prime(n: u64) -> bool {
    if n & 1 == 0 || n == 1 {
        return n == 2;
    }
    for divisor in &DIVISORS[..24] {
        if let Some(quotient) = divisor.exact_quotient(n) {
            return quotient == 1;
        }
    }
    n < DIVISORS[24].prime.pow(2) || is_rough_prime(n)
}

/// [`is_prime`] for an odd `n` above 61 that has no factor below 7.
pub fn is_rough_prime(n: u64) -> bool {
    let ring = Word::new(n);
    if n >> 32 == 0 {
        ring.passes_strong_test([2, 7, 61])
    } else {
        ring.passes_strong_test([2]) && ring.passes_lucas_test()
    }
}

/// The least P from 3 whose P² - 4 has the Jacobi symbol -1 modulo a large odd number, which is
/// given by its remainders. `None` shows that the number is composite.
pub fn lucas_parameter(rem: impl Fn(u64) -> u64, is_square: impl Fn() -> bool) -> Option<u64> {
    let mut p = 3;
    loop {
        // The symbol of d has the period 4d in the modulus.
        let d = p * p - 4;
        match jacobi(d, rem(4 * d)) {
            -1 => return Some(p),
            0 => return None,
            // Only a square has no such P, and few other numbers come this far.
            _ if p == 20 && is_square() => return None,
            _ => p += 1,
        }
    }
}

fn jacobi(mut a: u64, mut odd: u64) -> i32 {
    let mut flips = 0;
    while a != 0 {
        let twos = a.trailing_zeros();
        a >>= twos;
        flips ^= u64::from(twos) & (odd >> 1 ^ odd >> 2);
        if a < odd {
            flips ^= (a & odd) >> 1;
            (a, odd) = (odd, a);
        }
        a -= odd;
    }
    if odd == 1 { 1 - 2 * (flips & 1) as i32 } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_an_oracle_around_every_power_of_two() {
        let around = (17..=64).flat_map(|bits| {
            let top = u64::MAX >> (64 - bits);
            top - 3000..=top.saturating_add(3000)
        });
        for n in (0..300_000).chain(around) {
            assert_eq!(is_prime(n), machine_prime::is_prime(n), "{n}");
        }
    }
}
