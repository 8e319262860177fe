//! A multiplicative function with its polynomials converted to one ring, ready to evaluate.

use std::collections::BTreeMap;

use super::function::{Multiplicative, Row};
use crate::math::sums::polynomial::Horner;
use crate::math::sums::word_ring::WordRing;

/// A multiplicative function over a ring.
pub struct Values<R: WordRing> {
    pub ring: R,
    classes: Vec<Vec<Horner<R>>>,
    exceptions: BTreeMap<u64, Vec<Horner<R>>>,
    /// The exceptional primes whose value at p^0 is not 1, each with that value.
    absent: Vec<(u64, R::E)>,
}

impl Multiplicative {
    pub(in crate::math::sums) fn in_ring<R: WordRing>(&self, ring: R) -> Values<R> {
        let convert = |row: &Row| row.iter().map(|value| value.in_ring(ring)).collect();
        let class = |rest| self.classes.get(&rest).map(convert).unwrap_or_default();
        let exceptions = self.exceptions.iter().map(|(&p, row)| (p, convert(row))).collect();
        let absent = self.exceptions.iter().map(|(&p, row)| (p, row[0].in_ring(ring).at(ring, p)));
        let absent = absent.filter(|it| it.1 != ring.of(1)).collect();
        Values { ring, classes: (0..self.modulus).map(class).collect(), exceptions, absent }
    }
}

impl<R: WordRing> Values<R> {
    pub fn exceptional_primes(&self) -> impl Iterator<Item = u64> {
        self.exceptions.keys().copied()
    }

    pub fn is_exceptional(&self, p: u64) -> bool {
        self.exceptions.contains_key(&p)
    }

    /// An exceptional prime's value at p^0.
    pub fn at_one(&self, p: u64) -> R::E {
        self.exceptions[&p][0].at(self.ring, p)
    }

    /// Returns f(n), given the `product` of the values at its prime powers. It multiplies in the
    /// values at p^0 of the primes that do not divide n.
    #[inline(always)]
    pub fn completed(&self, n: u64, product: R::E) -> R::E {
        let absent = self.absent.iter().filter(|it| !n.is_multiple_of(it.0));
        absent.fold(product, |product, it| self.ring.mul(product, it.1))
    }

    /// The value at p^e, for a prime that is not exceptional.
    #[inline(always)]
    pub fn ordinary(&self, p: u64, e: u32) -> R::E {
        let class = if self.classes.len() == 1 { 0 } else { p % self.classes.len() as u64 };
        self.classes[class as usize][e as usize].at(self.ring, p)
    }

    /// The powers of any prime up to `bound`, each with its value.
    pub fn powers(&self, p: u64, bound: u64) -> impl Iterator<Item = (u64, R::E)> {
        let row = self
            .exceptions
            .get(&p)
            .unwrap_or(&self.classes[(p % self.classes.len() as u64) as usize]);
        let powers = std::iter::successors(Some(p), move |power| power.checked_mul(p));
        let values = row.iter().skip(1).map(move |value| value.at(self.ring, p));
        powers.take_while(move |&power| power <= bound).zip(values)
    }
}
