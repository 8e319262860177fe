//! Families of polynomials ((2ax + b)² - kn) / 4a, whose values are small integers.
//!
//! When `a` is a product of s base primes, kn has 2^(s-1) essentially different square roots `b`
//! modulo 4a. Taken in Gray code order, each differs from the last by one term, so the roots of
//! the next polynomial modulo every prime cost one addition each (Alford and Pomerance).

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::base::Base;
use crate::primes::primality::powmod_u64;
use crate::primes::primality::ring::Ring;

pub struct Family<'a> {
    base: &'a Base,
    pub a: UBig,
    /// The places in the base of the primes of `a`.
    pub a_columns: Vec<usize>,
    pub b: IBig,
    /// The two first places in the sieve where each prime divides, save for 2 and those of `a`.
    pub roots: [Vec<u32>; 2],
    /// `b` is a signed sum of these; with each, how far its change of sign moves the roots.
    terms: Vec<(UBig, Vec<u32>)>,
    index: usize,
}

impl<'a> Family<'a> {
    /// The first polynomial of a family that `seed` picks.
    pub fn new(base: &'a Base, seed: u64) -> Self {
        let a_columns = choose_primes(base, seed);
        let a_primes: Vec<u64> = a_columns.iter().map(|&i| base.primes[i].into()).collect();
        let a = a_primes.iter().fold(UBig::ONE, |a, &q| a * q);
        // Each term is a root of kn modulo its own prime q, and is a / q times its weight.
        let weigh = |(&q, &column): (&u64, &usize)| {
            powmod_u64(&a / q % q, q - 2, q) * u64::from(base.square_roots[column]) % q
        };
        let weights: Vec<_> = a_primes.iter().zip(&a_columns).map(weigh).collect();
        let term = |(&q, &weight)| (&a / q * weight, vec![0; base.primes.len()]);
        let mut terms: Vec<(UBig, _)> = a_primes.iter().zip(&weights).map(term).collect();
        let sum: UBig = terms.iter().map(|(term, _)| term).sum();
        let is_even = !sum.bit(0);
        let b = if is_even { sum + &a } else { sum }.into();

        let mut roots = [(); 2].map(|()| vec![0; base.primes.len()]);
        let mut partial = vec![0; terms.len()];
        for (column, (&p, ring)) in base.primes.iter().zip(&base.rings).enumerate().skip(1) {
            // Montgomery's trick turns one inversion of `a` into that of each of its primes. Plain
            // integers stand in for residues, so each brings a stray 2^-64. Those cancel in a
            // weight over its prime, and `leave` takes them out of the root one at a time.
            let mut product = ring.one();
            for ((partial, q), weight) in partial.iter_mut().zip(&a_primes).zip(&weights) {
                *partial = ring.mul(&product, weight);
                product = ring.mul(&product, q);
            }
            let [mut inverse] = ring.pow([product], u64::from(p) - 2);
            let mut root_over_a = ring.mul(&inverse, &base.square_roots[column].into());
            let mut b_over_a = u64::from(is_even);
            for (((_, moves), q), partial) in terms.iter_mut().zip(&a_primes).zip(&partial).rev() {
                let term_over_a = ring.leave(ring.mul(&inverse, partial));
                moves[column] = term_over_a as u32;
                b_over_a = ring.add(&b_over_a, &term_over_a);
                inverse = ring.mul(&inverse, q);
                root_over_a = ring.leave(root_over_a);
            }
            let centre = ring.sub(&(base.width as u32 % p).into(), &b_over_a);
            let doubled = [ring.add(&centre, &root_over_a), ring.sub(&centre, &root_over_a)];
            for (roots, doubled) in roots.iter_mut().zip(doubled.map(|x| x as u32)) {
                roots[column] = (doubled + doubled % 2 * p) / 2;
            }
        }
        Self { base, a, a_columns, b, roots, terms, index: 0 }
    }

    /// Moves to the next polynomial, if there is one.
    pub fn advance(&mut self) -> bool {
        self.index += 1;
        let changed = self.index.trailing_zeros() as usize;
        // Negating the last term too would only mirror the polynomials so far.
        if changed == self.terms.len() - 1 {
            return false;
        }
        let (term, moves) = &self.terms[changed];
        let negated = self.index >> (changed + 1) & 1 == 0;
        self.b += IBig::from(term.clone()) * if negated { -2 } else { 2 };
        for roots in &mut self.roots {
            for ((root, &step), &p) in roots.iter_mut().zip(moves).zip(&self.base.primes) {
                let moved = (*root + if negated { step } else { p - step }) as i32 - p as i32;
                *root = (moved + (moved >> 31 & p as i32)) as u32;
            }
        }
        true
    }
}

/// The places of distinct base primes whose product is near the `a` that makes the values least.
fn choose_primes(base: &Base, seed: u64) -> Vec<usize> {
    let primes = &base.primes;
    let mut wanted = (base.multiple.to_f64().value() * 2.0).sqrt() / base.width as f64;
    // Small primes make for more polynomials in a family, but are missed in the sieve.
    let count = wanted.log(f64::from(primes[primes.len() / 3].min(3000))).ceil();
    let place = |size: f64| primes.partition_point(|&p| f64::from(p) < size);
    let typical = wanted.powf(count.recip());
    let pool = place(typical * 0.6)..place(typical * 1.6) + 8;

    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut chosen = Vec::new();
    for left in (0..count as usize).rev() {
        let random = pool.start + rng.next_u32() as usize % pool.len();
        let first = if left == 0 { place(wanted) } else { random };
        // 2 and the primes of the multiplier have no two roots to choose between.
        let is_free = |&i: &usize| i > 0 && base.square_roots[i] != 0 && !chosen.contains(&i);
        let column = (first..primes.len()).chain((0..first).rev()).find(is_free).unwrap_or(1);
        wanted /= f64::from(primes[column]);
        chosen.push(column);
    }
    chosen
}
