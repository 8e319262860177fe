//! Builds one feature of every term from the prime powers that divide it.
//!
//! A feature is a sum, a product, a least or a greatest over the term's prime powers. A hit of p^e
//! replaces the share of p^(e-1) by that of p^e. In a product that is an exact division, which is a
//! shift and a multiplication by an inverse modulo 2^64.

use super::hits::{BLOCK, Hits, Terms};
use crate::base::cpu::Cpu;
use crate::math::arithmetic::bits::inverse;
use crate::math::arithmetic::functions::Feature;

#[derive(Clone, Copy, PartialEq)]
enum Fold {
    Sum,
    Product,
    Least,
    Greatest,
}

/// What a hit does to a value: it is shifted right, then folded with the operand.
#[derive(Clone, Copy)]
struct Change {
    shift: u32,
    operand: i64,
}

pub struct Column {
    /// None for the product of the sieved prime powers.
    feature: Option<Feature>,
    fold: Fold,
    /// One for each run.
    changes: Vec<Change>,
    /// A block after the periodic runs alone.
    pattern: Vec<i64>,
}

impl Column {
    pub fn new(feature: Option<Feature>, hits: &Hits) -> Self {
        use Feature::*;
        let (fold, empty) = match feature {
            None | Some(Totient | Moebius | DivisorCount | DivisorSum | Radical) => {
                (Fold::Product, 1)
            }
            Some(FactorCount | DistinctCount | FactorSum | DistinctSum) => (Fold::Sum, 0),
            Some(LeastFactor) => (Fold::Least, i64::MAX),
            Some(GreatestFactor) => (Fold::Greatest, 0),
        };
        let mut column = Self { feature, fold, changes: Vec::new(), pattern: Vec::new() };
        column.changes =
            hits.runs.iter().map(|run| column.change(run.prime, run.exponent)).collect();
        let mut pattern = vec![empty; hits.len.min(BLOCK)];
        column.apply(hits, true, &[], &mut pattern);
        Self { pattern, ..column }
    }

    fn share(&self, prime: u32, exponent: u32) -> i64 {
        let share = self.feature.and_then(|feature| feature.of(&[(prime.into(), exponent)]));
        share.map_or_else(|| i64::from(prime).pow(exponent), |share| share as i64)
    }

    fn change(&self, prime: u32, exponent: u32) -> Change {
        let new = self.share(prime, exponent);
        let old = (exponent > 1).then(|| self.share(prime, exponent - 1));
        match (self.fold, old) {
            (Fold::Sum, Some(old)) => Change { shift: 0, operand: new - old },
            (Fold::Product, Some(old)) if old != 0 => {
                let shift = old.trailing_zeros();
                Change { shift, operand: new.wrapping_mul(inverse((old >> shift) as u64) as i64) }
            }
            _ => Change { shift: 0, operand: new },
        }
    }

    /// Appends the values of the current block. Each cofactor is 1 or a prime that is still to count.
    pub fn append(&self, hits: &Hits, cofactors: &[i64], values: &mut Vec<i64>) {
        let start = values.len();
        values.extend_from_slice(&self.pattern[..hits.block.len]);
        self.apply(hits, false, cofactors, &mut values[start..]);
    }

    fn apply(&self, hits: &Hits, periodic: bool, cofactors: &[i64], block: &mut [i64]) {
        Cpu::best().vectorised(
            #[inline(always)]
            move || match self.fold {
                Fold::Sum => self.fold_in(hits, periodic, cofactors, block, i64::wrapping_add),
                Fold::Product => self.fold_in(hits, periodic, cofactors, block, i64::wrapping_mul),
                Fold::Least => self.fold_in(hits, periodic, cofactors, block, i64::min),
                Fold::Greatest => self.fold_in(hits, periodic, cofactors, block, i64::max),
            },
        );
    }

    #[inline(always)]
    fn fold_in(
        &self,
        hits: &Hits,
        periodic: bool,
        cofactors: &[i64],
        block: &mut [i64],
        fold: impl Fn(i64, i64) -> i64,
    ) {
        for (run, &Change { shift, operand }) in hits.runs.iter().zip(&self.changes) {
            if run.is_periodic() == periodic {
                run.each(block, |value| *value = fold(*value >> shift, operand));
            }
        }
        // The share of a prime is a constant, or a constant plus the prime.
        let mask = self.share(2, 1) - self.share(3, 1);
        let constant = self.share(2, 1) - (2 & mask);
        for hit in &hits.bucket {
            let Change { shift, operand } = match hit.exponent {
                1 => Change { shift: 0, operand: constant + (i64::from(hit.prime) & mask) },
                exponent => self.change(hit.prime, exponent.into()),
            };
            let value = &mut block[usize::from(hit.position)];
            *value = fold(*value >> shift, operand);
        }
        for (value, &cofactor) in block.iter_mut().zip(cofactors) {
            let folded = fold(*value, constant.wrapping_add(cofactor & mask));
            *value = if cofactor > 1 { folded } else { *value };
        }
    }
}

/// Replaces a divisor of each term by its cofactor.
pub fn divide_terms(terms: Terms, divisors: &mut [i64]) {
    /// An integer below this float, added to it, is the low bits of the sum.
    const BIAS: f64 = (1u64 << 52) as f64;
    if terms.at(terms.len - 1) >= BIAS as u64 {
        for (position, divisor) in divisors.iter_mut().enumerate() {
            *divisor = (terms.at(position) / *divisor as u64) as i64;
        }
        return;
    }
    Cpu::best().vectorised(
        #[inline(always)]
        move || {
            let float = |n: u64| f64::from_bits(n | BIAS.to_bits()) - BIAS;
            let mut term = terms.first;
            for divisor in divisors {
                let quotient = float(term) / float(*divisor as u64);
                *divisor = ((quotient + BIAS).to_bits() ^ BIAS.to_bits()) as i64;
                term = term.wrapping_add(terms.step);
            }
        },
    );
}
