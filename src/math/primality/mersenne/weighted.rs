//! Squares modulo 2^p - 1 by the irrational-base discrete weighted transform (Crandall and Fagin,
//! 1994).
//!
//! A residue is cut into n signed digits, and digit j starts at bit ⌈pj / n⌉. Each digit is
//! multiplied by the weight 2^(⌈pj / n⌉ - pj / n). A cyclic convolution of the weighted digits is
//! then the square modulo 2^p - 1, with no zero padding and no separate reduction. The digits are
//! stored down one column after another.

use std::array;

use dashu_int::ops::RemEuclid;
use dashu_int::{IBig, UBig};

use super::convolution::{COLUMNS, Convolution, Row, each, keep_rows_apart};
use crate::base::cpu::Cpu;
use crate::math::arithmetic::bits::ROUNDER;

/// The carry out of one column is absorbed within this many digits of the next.
const CARRIED_ROWS: usize = 4;

/// The rows of the transform for 2^p - 1. It is the least power of two that makes the digits short
/// enough for the rounding errors to stay small.
pub fn rows(p: usize) -> usize {
    let fits = |log: &u32| p as f64 <= (23.4 - 0.3 * f64::from(*log)) * (COLUMNS << log) as f64;
    1 << (3..).find(fits).expect("longer transforms hold more bits")
}

/// A number modulo 2^p - 1, as digits.
pub struct Residue {
    p: usize,
    digits: Vec<Row>,
    constants: Vec<RowConstants>,
    convolution: Convolution,
}

/// The constants for the digits of one row.
struct RowConstants {
    weights: Row,
    inverse_weights: Row,
    /// The base of each digit, which is 2 to the power of its width in bits.
    bases: Row,
    inverse_bases: Row,
}

impl RowConstants {
    /// Splits each value into a digit of at most half the base in size, and a carry.
    #[inline(always)]
    fn carry(&self, values: Row) -> [Row; 2] {
        let carries = each(values, self.inverse_bases, |value, inverse| round(value * inverse));
        [each(values, each(carries, self.bases, |a, b| a * b), |a, b| a - b), carries]
    }
}

#[inline(always)]
fn round(x: f64) -> f64 {
    x + ROUNDER - ROUNDER
}

/// The bit at which a digit starts.
fn first_bit(p: usize, rows: usize, digit: usize) -> u64 {
    (p as u64 * digit as u64).div_ceil((COLUMNS * rows) as u64)
}

impl Residue {
    /// `value` must be a small integer.
    pub fn new(p: usize, rows: usize, value: f64) -> Self {
        let (start, length) = (|digit| first_bit(p, rows, digit), (COLUMNS * rows) as u64);
        let constants = (0..rows).map(|row| {
            let digits: [usize; _] = array::from_fn(|column| column * rows + row);
            let excess = |j| (start(j) * length - p as u64 * j as u64) as f64 / length as f64;
            let weights = digits.map(|j| excess(j).exp2());
            let bases = digits.map(|j| (1u64 << (start(j + 1) - start(j))) as f64);
            let [inverse_weights, inverse_bases] = [weights, bases].map(|row| row.map(f64::recip));
            RowConstants { weights, inverse_weights, bases, inverse_bases }
        });
        let mut digits = vec![Row::default(); rows];
        digits[0][0] = value;
        Self { p, digits, constants: constants.collect(), convolution: Convolution::new(rows) }
    }

    /// Takes one step of the Lucas-Lehmer sequence, and returns the greatest rounding error: the
    /// distance of a computed digit from the nearest integer.
    pub fn square_and_subtract_two(&mut self, cpu: Cpu) -> f64 {
        cpu.vectorised(
            #[inline(always)]
            || {
                for (row, constants) in self.digits.iter_mut().zip(&self.constants) {
                    *row = self.convolution.residues(each(*row, constants.weights, |a, b| a * b));
                    keep_rows_apart();
                }
                self.convolution.square(&mut self.digits);
                let [carries, errors] = self.round_and_carry();
                self.carry_between_columns(carries);
                errors.into_iter().fold(0.0, f64::max)
            },
        )
    }

    /// Rounds the square's digits and carries down each column. Returns each column's last carry
    /// and greatest rounding error.
    #[inline(always)]
    fn round_and_carry(&mut self) -> [Row; 2] {
        let (mut carries, mut errors) = (Row::default(), Row::default());
        for (row, constants) in self.digits.iter_mut().zip(&self.constants) {
            let weighted = self.convolution.coefficients(*row);
            let inexact = each(weighted, constants.inverse_weights, |a, b| a * b);
            let whole = inexact.map(round);
            let error = each(inexact, whole, |a, b| (a - b).abs());
            errors = each(errors, error, |a, b| if a > b { a } else { b });
            [*row, carries] = constants.carry(each(whole, carries, |a, b| a + b));
            keep_rows_apart();
        }
        [carries, errors]
    }

    /// Carries from each column into the next, and subtracts 2. The last column carries into the
    /// first, since 2^p is 1.
    fn carry_between_columns(&mut self, mut carries: Row) {
        carries[..COLUMNS].rotate_right(1);
        carries[0] -= 2.0;
        for (row, constants) in self.digits.iter_mut().zip(&self.constants).take(CARRIED_ROWS) {
            [*row, carries] = constants.carry(each(*row, carries, |a, b| a + b));
        }
        self.digits[CARRIED_ROWS] = each(self.digits[CARRIED_ROWS], carries, |a, b| a + b);
    }

    /// The residue as an integer from 0 to 2^p - 2.
    pub fn value(&self) -> UBig {
        self.join(0, COLUMNS * self.digits.len()).rem_euclid((IBig::ONE << self.p) - 1)
    }

    /// The number made of `count` digits from `from` on. Joining halves avoids quadratic time.
    fn join(&self, from: usize, count: usize) -> IBig {
        let (rows, half) = (self.digits.len(), count / 2);
        if count == 1 {
            return (self.digits[from % rows][from / rows] as i64).into();
        }
        let shift = first_bit(self.p, rows, from + half) - first_bit(self.p, rows, from);
        self.join(from, half) + (self.join(from + half, count - half) << shift as usize)
    }
}
