//! The polynomials ((2ax + b)² - kn) / 4a, whose values are small integers. With an odd b they can
//! be divided by 4a and not just by a, which halves the values.
//!
//! When `a` is a product of s primes of the base, kn has 2^(s-1) square roots `b` modulo 4a, apart
//! from their signs. These make a *family* of polynomials. In Gray code order each `b` differs from
//! the last by one term, so the next polynomial's roots modulo each prime cost one addition. This
//! is the self-initialisation of Alford and Pomerance.

use std::num::NonZeroUsize;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use rand::Rng;

use super::factor_base::FactorBase;
use crate::math::arithmetic::euclid::invert_u64;

/// The primes of `a` are at most about this large. Smaller ones give a family more polynomials, but
/// the sieve cannot use the primes of `a`, and loses more by smaller ones.
const A_PRIME: u32 = 2000;

/// A family of polynomials with the same `a`, and the current one among them.
pub struct Family {
    /// The columns of the primes of `a`.
    pub a_columns: Vec<u32>,
    /// `b` is a sum of terms with either sign. Each prime q of `a` has the term a / q times its
    /// weight.
    pub weights: Vec<u32>,
    /// Whether `a` is added to that sum to make it odd.
    pub adds_a: bool,
    terms: Vec<IBig>,
    a: IBig,
    /// Half of the odd number `b`, rounded down.
    half_b: IBig,
    /// a, (b - 1) / 2 and (kn - 1) / 4, modulo 2^128.
    wrapped: [u128; 3],
    pub index: usize,
}

/// The step from one polynomial to the next, in which one term of `b` changes its sign.
#[derive(Clone, Copy)]
pub struct Flip {
    pub term: usize,
    pub is_negated: bool,
}

impl Flip {
    /// The flip that leads to the polynomial with this index, or `None` for the first polynomial.
    pub fn to(index: usize) -> Option<Self> {
        let term = NonZeroUsize::new(index)?.trailing_zeros() as usize;
        Some(Self { term, is_negated: index >> (term + 1) & 1 == 0 })
    }
}

impl Family {
    /// The first polynomial of a family, in which every term is positive.
    pub fn new(base: &FactorBase, a_columns: Vec<u32>) -> Self {
        let prime = |column: u32| u64::from(base.primes[column as usize]);
        let a = a_columns.iter().fold(UBig::ONE, |a, &column| a * prime(column));
        // Each term is a root of kn modulo its own prime, and zero modulo the others.
        let weigh = |&column: &u32| {
            let (q, root) = (prime(column), u64::from(base.square_roots[column as usize]));
            let weight = invert_u64(&a / q % q, q) * root % q;
            (weight as u32, IBig::from(&a / q * weight))
        };
        let (weights, terms): (Vec<_>, Vec<_>) = a_columns.iter().map(weigh).unzip();
        let (a, sum) = (IBig::from(a), terms.iter().sum::<IBig>());
        let adds_a = !sum.bit(0);
        let half_b = if adds_a { sum + &a } else { sum } >> 1;
        let wrapped = [&a, &half_b, &(&base.multiple >> 2).into()].map(wrap);
        Self { a_columns, weights, adds_a, terms, a, half_b, wrapped, index: 0 }
    }

    /// Moves to the next polynomial, if there is one.
    pub fn advance(&mut self) -> bool {
        self.index += 1;
        // The last term keeps its sign, since negating all of `b` would only mirror a polynomial.
        let flip = Flip::to(self.index).filter(|flip| flip.term + 1 < self.terms.len());
        let Some(Flip { term, is_negated }) = flip else { return false };
        if is_negated {
            self.half_b -= &self.terms[term];
        } else {
            self.half_b += &self.terms[term];
        }
        self.wrapped[1] = wrap(&self.half_b);
        true
    }

    /// The root of the relation at `x`, which is |2ax + b|.
    pub fn root(&self, x: i32) -> UBig {
        (((&self.a * x + &self.half_b) << 1) + IBig::ONE).unsigned_abs()
    }

    /// The value at `x` as a numerator and a denominator, both modulo 2^128.
    pub fn wrapped_value(&self, x: i32) -> (u128, u128) {
        let [a, half_b, quarter] = self.wrapped;
        let half_root = a.wrapping_mul(x as u128).wrapping_add(half_b);
        (half_root.wrapping_mul(half_root.wrapping_add(1)).wrapping_sub(quarter), a)
    }
}

fn wrap(value: &IBig) -> u128 {
    u128::try_from(value & IBig::from(u128::MAX)).expect("the mask leaves 128 bits")
}

/// Chooses random medium primes whose product is near the `a` that minimises the values. Returns
/// their columns in ascending order.
pub fn choose_a(base: &FactorBase, rng: &mut impl Rng) -> Vec<u32> {
    let primes = &base.primes[..base.medium];
    let mut wanted = (base.multiple.to_f64().value() * 2.0).sqrt() / base.parameters.width as f64;
    // At least three primes are needed, for a family to fill one `GROUP` of four polynomials.
    let count = wanted.log(f64::from(primes[primes.len() / 2].min(A_PRIME))).ceil().max(3.0);
    let position = |size: f64| primes.partition_point(|&p| f64::from(p) < size);

    let mut chosen = Vec::new();
    for left in (1..=count as u32).rev() {
        let typical = wanted.powf(f64::from(left).recip());
        let pool = position(typical * 0.6)..position(typical * 1.6) + 8;
        let random = pool.start + rng.next_u32() as usize % pool.len();
        let first = if left == 1 { position(wanted) } else { random }.min(primes.len());
        // Skip 2 and the primes of the multiplier, modulo which kn has only one square root.
        let is_free =
            |&i: &usize| i > 0 && base.square_roots[i] != 0 && !chosen.contains(&(i as u32));
        let column = (first..primes.len()).chain((0..first).rev()).find(is_free).unwrap_or(1);
        wanted /= f64::from(primes[column]);
        chosen.push(column as u32);
    }
    chosen.sort_unstable();
    chosen
}
