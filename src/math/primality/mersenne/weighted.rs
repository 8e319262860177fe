//! Squares modulo 2^p - 1 by Crandall and Fagin's irrational-base discrete weighted transform.
//!
//! A residue is cut into n signed digits, of which the j-th starts at bit ⌈pj / n⌉. Weighting each
//! by the power of two that the ceiling added makes a cyclic convolution of the digits their square
//! modulo 2^p - 1, with no padding and no reduction. The digits run down one column after another.

use std::array;

use dashu_int::ops::RemEuclid;
use dashu_int::{IBig, UBig};

use super::convolution::{COLUMNS, Convolution, Row, each, keep_rows_apart};
use crate::base::cpu::Cpu;
use crate::math::arithmetic::bits::ROUNDER;

/// The carry out of a column has died down after so many digits of the next.
const CARRIED_ROWS: usize = 4;

/// The least power of two at which the digits are short enough for rounding errors to stay small.
pub fn rows(p: usize) -> usize {
    let fits = |log: &u32| p as f64 <= (23.4 - 0.3 * f64::from(*log)) * (COLUMNS << log) as f64;
    1 << (3..).find(fits).expect("longer transforms hold more bits")
}

pub struct Residue {
    p: usize,
    digits: Vec<Row>,
    places: Vec<Places>,
    convolution: Convolution,
}

/// What is fixed about the digits of a row.
struct Places {
    weights: Row,
    inverse_weights: Row,
    /// Two to the width of each digit.
    bases: Row,
    inverse_bases: Row,
}

impl Places {
    /// Returns the balanced digits of `values`, and what they carry.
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

fn first_bit(p: usize, rows: usize, digit: usize) -> u64 {
    (p as u64 * digit as u64).div_ceil((COLUMNS * rows) as u64)
}

impl Residue {
    /// `value` is small and whole.
    pub fn new(p: usize, rows: usize, value: f64) -> Self {
        let (start, length) = (|digit| first_bit(p, rows, digit), (COLUMNS * rows) as u64);
        let places = (0..rows).map(|row| {
            let digits: [usize; _] = array::from_fn(|column| column * rows + row);
            let excess = |j| (start(j) * length - p as u64 * j as u64) as f64 / length as f64;
            let weights = digits.map(|j| excess(j).exp2());
            let bases = digits.map(|j| (1u64 << (start(j + 1) - start(j))) as f64);
            let [inverse_weights, inverse_bases] = [weights, bases].map(|row| row.map(f64::recip));
            Places { weights, inverse_weights, bases, inverse_bases }
        });
        let mut digits = vec![Row::default(); rows];
        digits[0][0] = value;
        Self { p, digits, places: places.collect(), convolution: Convolution::new(rows) }
    }

    /// Returns the greatest distance of a digit of the square from a whole number.
    pub fn square_and_subtract_two(&mut self, cpu: Cpu) -> f64 {
        cpu.vectorised(
            #[inline(always)]
            || {
                for (row, places) in self.digits.iter_mut().zip(&self.places) {
                    *row = self.convolution.residues(each(*row, places.weights, |a, b| a * b));
                    keep_rows_apart();
                }
                self.convolution.square(&mut self.digits);
                let [carries, errors] = self.round_and_carry();
                self.carry_between_columns(carries);
                errors.into_iter().fold(0.0, f64::max)
            },
        )
    }

    /// Returns each column's last carry and greatest error.
    #[inline(always)]
    fn round_and_carry(&mut self) -> [Row; 2] {
        let (mut carries, mut errors) = (Row::default(), Row::default());
        for (row, places) in self.digits.iter_mut().zip(&self.places) {
            let weighted = self.convolution.coefficients(*row);
            let inexact = each(weighted, places.inverse_weights, |a, b| a * b);
            let whole = inexact.map(round);
            let error = each(inexact, whole, |a, b| (a - b).abs());
            errors = each(errors, error, |a, b| if a > b { a } else { b });
            [*row, carries] = places.carry(each(whole, carries, |a, b| a + b));
            keep_rows_apart();
        }
        [carries, errors]
    }

    /// The last column carries into the first, since 2^p is 1.
    fn carry_between_columns(&mut self, mut carries: Row) {
        carries[..COLUMNS].rotate_right(1);
        carries[0] -= 2.0;
        for (row, places) in self.digits.iter_mut().zip(&self.places).take(CARRIED_ROWS) {
            [*row, carries] = places.carry(each(*row, carries, |a, b| a + b));
        }
        self.digits[CARRIED_ROWS] = each(self.digits[CARRIED_ROWS], carries, |a, b| a + b);
    }

    /// From 0 to 2^p - 2.
    pub fn value(&self) -> UBig {
        self.join(0, COLUMNS * self.digits.len()).rem_euclid((IBig::ONE << self.p) - 1)
    }

    /// The number that these digits make, by halves so that the time is not quadratic.
    fn join(&self, from: usize, count: usize) -> IBig {
        let (rows, half) = (self.digits.len(), count / 2);
        if count == 1 {
            return (self.digits[from % rows][from / rows] as i64).into();
        }
        let shift = first_bit(self.p, rows, from + half) - first_bit(self.p, rows, from);
        self.join(from, half) + (self.join(from + half, count - half) << shift as usize)
    }
}
