//! Builds one arithmetic function of every term from the prime powers that divide it.
//!
//! A hit of p^e replaces the function's value at p^(e-1) by its value at p^e. In a product that is
//! an exact division, which is done by a shift and a multiplication by an inverse modulo 2^64.

use std::cell::Cell;

use super::hits::{BLOCK, Hits, Terms};
use crate::base::cpu::Cpu;
use crate::math::arithmetic::bits::inverse;
use crate::math::arithmetic::functions::{ArithmeticFunction, Combine};

/// A hit shifts a value right, and then combines it with the operand.
#[derive(Clone, Copy)]
struct Change {
    shift: u32,
    operand: i64,
}

pub struct Column {
    /// None stands for the product of the sieved prime powers.
    function: Option<ArithmeticFunction>,
    combine: Combine,
    /// The change that each run makes.
    changes: Vec<Change>,
    /// The values of a block once the periodic runs, and no others, have been applied.
    pattern: Vec<i64>,
    /// Whether a factor of 0 had to be divided out of a product, which leaves the values wrong.
    pub is_spoiled: Cell<bool>,
}

impl Column {
    pub fn new(function: Option<ArithmeticFunction>, hits: &Hits) -> Self {
        let combine = function.map_or(Combine::Product, ArithmeticFunction::combine);
        let empty = match combine {
            Combine::Product => 1,
            Combine::Sum | Combine::Greatest => 0,
            Combine::Least => i64::MAX,
        };
        let (changes, pattern, is_spoiled) = Default::default();
        let mut column = Self { function, combine, changes, pattern, is_spoiled };
        column.changes =
            hits.runs.iter().map(|run| column.change(run.prime.into(), run.exponent)).collect();
        let mut pattern = vec![empty; hits.len.min(BLOCK)];
        column.apply(hits, true, &[], &mut pattern);
        Self { pattern, ..column }
    }

    fn at(&self, prime: i64, exponent: u32) -> i64 {
        let of_function = |it: ArithmeticFunction| it.at(&i128::from(prime), exponent) as i64;
        self.function.map_or_else(|| prime.pow(exponent), of_function)
    }

    fn change(&self, prime: i64, exponent: u32) -> Change {
        let new = self.at(prime, exponent);
        match (self.combine, (exponent > 1).then(|| self.at(prime, exponent - 1))) {
            (Combine::Sum, Some(old)) => Change { shift: 0, operand: new.wrapping_sub(old) },
            (Combine::Product, Some(0)) => {
                self.is_spoiled.update(|is_spoiled| is_spoiled || new != 0);
                Change { shift: 0, operand: 0 }
            }
            (Combine::Product, Some(old)) => {
                let shift = old.trailing_zeros();
                Change { shift, operand: new.wrapping_mul(inverse((old >> shift) as u64) as i64) }
            }
            _ => Change { shift: 0, operand: new },
        }
    }

    /// Appends the values of the current block. A cofactor is 1, or a prime that no hit covers.
    pub fn append(&self, hits: &Hits, cofactors: &[i64], values: &mut Vec<i64>) {
        let start = values.len();
        values.extend_from_slice(&self.pattern[..hits.block.len]);
        self.apply(hits, false, cofactors, &mut values[start..]);
    }

    fn apply(&self, hits: &Hits, periodic: bool, cofactors: &[i64], block: &mut [i64]) {
        Cpu::best().vectorised(
            #[inline(always)]
            move || match self.combine {
                Combine::Sum => self.fold_in(hits, periodic, cofactors, block, i64::wrapping_add),
                Combine::Product => {
                    self.fold_in(hits, periodic, cofactors, block, i64::wrapping_mul)
                }
                Combine::Least => self.fold_in(hits, periodic, cofactors, block, i64::min),
                Combine::Greatest => self.fold_in(hits, periodic, cofactors, block, i64::max),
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
        // Most functions of a prime p are b or p + b, and those get loops with no branch.
        let (constant, slope) = (self.at(0, 1), self.at(1, 1) - self.at(0, 1));
        if self.function.is_none_or(|it| it.growth().is_linear) && matches!(slope, 0 | 1) {
            self.fold_large(hits, cofactors, block, fold, |p| constant.wrapping_add(p & -slope));
        } else {
            self.fold_large(hits, cofactors, block, fold, |p| self.at(p, 1));
        }
    }

    /// Folds in the large primes: the hits in the block's bucket, and the cofactors.
    #[inline(always)]
    fn fold_large(
        &self,
        hits: &Hits,
        cofactors: &[i64],
        block: &mut [i64],
        fold: impl Fn(i64, i64) -> i64,
        at_prime: impl Fn(i64) -> i64,
    ) {
        for hit in &hits.bucket {
            let Change { shift, operand } = match hit.exponent {
                1 => Change { shift: 0, operand: at_prime(hit.prime.into()) },
                exponent => self.change(hit.prime.into(), exponent.into()),
            };
            let value = &mut block[usize::from(hit.position)];
            *value = fold(*value >> shift, operand);
        }
        for (value, &cofactor) in block.iter_mut().zip(cofactors) {
            let folded = fold(*value, at_prime(cofactor));
            *value = if cofactor > 1 { folded } else { *value };
        }
    }
}

/// Replaces a divisor of each term by its cofactor.
pub fn divide_terms(terms: Terms, divisors: &mut [i64]) {
    /// Adding this float to a smaller integer leaves that integer in the low bits of the sum.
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
