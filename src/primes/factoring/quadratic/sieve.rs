//! Finds the values of one polynomial that factor over the base, but for one larger prime.
//!
//! Each prime adds its logarithm to a byte for every value that it divides, and only the few
//! values whose bytes come near their whole size are divided out. The bytes fit the processor's
//! nearest caches, which is affordable because a new polynomial costs so little.

use std::hint::select_unpredictable;

use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::base::Base;
use super::polynomial::Family;

/// Bytes past the end, which take the hits that miss so that large primes need no branch.
const SPARE: usize = 64;
/// The first primes cost many hits and say little, so they are not sieved.
const UNSIEVED: usize = 20;
/// A relation's one large prime may be this many times the base's largest.
const LARGE_RATIO: u64 = 100;
/// The primes that are tested together for a hit on a value.
const LANES: usize = 32;

/// `root`² is, modulo the number, the product of `large` and the base entries in `factors`.
pub struct Relation {
    pub root: UBig,
    pub factors: Vec<u32>,
    pub large: u64,
}

pub struct Sieve<'a> {
    base: &'a Base,
    bytes: Vec<u8>,
    logs: Vec<u8>,
    /// Where the bytes start, so that reaching the threshold sets the top bit.
    start: u8,
    large_limit: u64,
}

impl<'a> Sieve<'a> {
    pub fn new(base: &'a Base) -> Self {
        let large_limit = u64::from(base.largest()) * LARGE_RATIO;
        let value_bits = (base.multiple.bit_len() as f64 - 5.0) / 2.0 + (base.width as f64).log2();
        // The allowance is for the primes and powers not sieved, and for values below the largest.
        let allowance = 5.0 + value_bits / 12.0;
        let threshold = value_bits - (large_limit as f64).log2() - allowance;
        let log = |(&p, &root)| if root == 0 { 0 } else { f64::from(p).log2().round() as u8 };
        Self {
            base,
            bytes: vec![0; base.width + SPARE],
            logs: base.primes.iter().zip(&base.square_roots).map(log).collect(),
            start: 128u8.saturating_sub(threshold as u8),
            large_limit,
        }
    }

    pub fn relations(&mut self, family: &Family) -> Vec<Relation> {
        self.bytes.fill(self.start);
        self.add_logs(family);
        let mut relations = Vec::new();
        for (index, chunk) in self.bytes[..self.base.width].as_chunks::<64>().0.iter().enumerate() {
            if chunk.iter().fold(0, |all, byte| all | byte) >= 128 {
                let places = (64 * index..).zip(chunk).filter(|(_, byte)| **byte >= 128);
                relations.extend(places.filter_map(|(place, _)| self.divide_out(family, place)));
            }
        }
        relations
    }

    fn add_logs(&mut self, family: &Family) {
        let (primes, width) = (&self.base.primes, self.base.width);
        let [first_roots, second_roots] = &family.roots;
        let entries = |from: usize, to: usize| {
            let roots = first_roots[from..to].iter().zip(&second_roots[from..to]);
            let primes = primes[from..to].iter().zip(&self.logs[from..to]);
            primes
                .zip(roots)
                .map(|((&p, &log), (&a, &b))| (p as usize, log, a as usize, b as usize))
        };
        let bytes = &mut self.bytes[..width + SPARE];
        let mut add = |place: usize, log: u8| bytes[place] = bytes[place].wrapping_add(log);
        let clamp =
            |place: usize| select_unpredictable(place < width, place, width + place % SPARE);
        let single = primes.partition_point(|&p| (p as usize) < width);
        for (p, log, a, b) in entries(UNSIEVED, single) {
            // The count of sure hits changes slowly from prime to prime, so it is well predicted.
            let mut offset = 0;
            while offset + p <= width {
                add(a + offset, log);
                add(b + offset, log);
                offset += p;
            }
            add(clamp(a + offset), log);
            add(clamp(b + offset), log);
        }
        for (_, log, a, b) in entries(single, primes.len()) {
            add(clamp(a), log);
            add(clamp(b), log);
        }
    }

    fn divide_out(&self, family: &Family, place: usize) -> Option<Relation> {
        let base = self.base;
        let x = place as i64 - base.width as i64 / 2;
        let root = (IBig::from(family.a.clone()) * (2 * x) + &family.b).unsigned_abs();
        let difference = IBig::from(root.sqr()) - &base.multiple;
        let mut factors = Vec::with_capacity(32);
        if difference < IBig::ZERO {
            factors.push(base.primes.len() as u32);
        }
        let mut value = difference.unsigned_abs() / &family.a;
        let twos = value.trailing_zeros()?;
        value >>= twos;
        factors.extend(std::iter::repeat_n(0, twos));
        factors.extend(family.a_columns.iter().map(|&column| column as u32));

        let mut divide = |column: usize| {
            while let (quotient, 0) = (&value).div_rem(base.primes[column]) {
                value = quotient;
                factors.push(column as u32);
            }
        };
        family.a_columns.iter().for_each(|&column| divide(column));
        for from in (1..base.primes.len()).step_by(LANES) {
            let lanes = from..base.primes.len().min(from + LANES);
            let [a, b] = family.roots.each_ref().map(|roots| &roots[lanes.clone()]);
            let [primes, inverses, limits] =
                [&base.primes, &base.inverses, &base.max_quotients].map(|all| &all[lanes.clone()]);
            let hits = |i: usize| {
                let hit = |root: u32| {
                    (place as u32 + primes[i] - root).wrapping_mul(inverses[i]) <= limits[i]
                };
                hit(a[i]) | hit(b[i])
            };
            if (0..lanes.len()).fold(false, |any, i| any | hits(i)) {
                (0..lanes.len()).filter(|&i| hits(i)).for_each(|i| divide(from + i));
            }
        }
        let large = u64::try_from(value).ok().filter(|&large| large < self.large_limit)?;
        Some(Relation { root, factors, large })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::control::Control;
    use crate::primes::factoring::quadratic::BITS;
    use crate::primes::primality::tests::{random, seeded};

    #[test]
    fn relations_hold_at_every_size() {
        for bits in BITS.rev().step_by(23) {
            let n = random(&mut seeded(), bits) | 1u8;
            let base = &Base::new(&n, &Control::default()).unwrap();
            let (mut sieve, mut family) = (Sieve::new(base), Family::new(base, 0));
            let mut seen = 0;
            while seen < 10 && family.advance() {
                for Relation { root, factors, large } in sieve.relations(&family) {
                    let entry = |i: u32| base.primes.get(i as usize).map_or(-1, |&p| i64::from(p));
                    let product = factors.into_iter().fold(IBig::from(large), |x, i| x * entry(i));
                    assert_eq!(IBig::from(root.sqr()) - &base.multiple, product);
                    seen += 1;
                }
            }
            assert!(seen > 0, "{bits} bits");
        }
    }
}
