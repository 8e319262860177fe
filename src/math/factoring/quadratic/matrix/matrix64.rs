//! Matrices of 64 by 64 bits, and their products with blocks of 64 vectors. Both hold each row in
//! one word. Products use the Method of Four Russians: they look up a byte at a time in a table.
//!
//! The operations unroll into long code, so they are not inlined.

use std::array::from_fn;
use std::ops::{Add, Mul};

use crate::math::arithmetic::bits::set_bits;

#[derive(Clone, Copy, PartialEq)]
pub struct Matrix64(pub [u64; 64]);

/// The sums of a matrix's rows for every value of each byte of a word.
pub struct Table([[u64; 256]; 8]);

impl Matrix64 {
    pub const ZERO: Self = Self([0; 64]);

    #[inline(never)]
    pub fn identity() -> Self {
        Self(from_fn(|row| 1 << row))
    }

    /// The product leftᵀ · right of two blocks.
    #[inline(never)]
    pub fn inner_product(left: &[u64], right: &[u64]) -> Self {
        let mut sums = [[0; 256]; 8];
        for (left, right) in left.iter().zip(right) {
            for (sums, byte) in sums.iter_mut().zip(left.to_le_bytes()) {
                sums[usize::from(byte)] ^= right;
            }
        }
        let mut rows = [0; 64];
        for (rows, sums) in rows.chunks_mut(8).zip(&mut sums) {
            for (bit, row) in rows.iter_mut().enumerate().rev() {
                let (without, with) = sums[..2 << bit].split_at_mut(1 << bit);
                *row = with.iter().fold(0, |sum, word| sum ^ word);
                without.iter_mut().zip(with).for_each(|(to, from)| *to ^= *from);
            }
        }
        Self(rows)
    }

    /// Zeroes the columns outside `mask`.
    #[inline(never)]
    pub fn masked(self, mask: u64) -> Self {
        Self(self.0.map(|row| row & mask))
    }

    #[inline(never)]
    pub fn transposed(self) -> Self {
        Self(from_fn(|column| {
            self.0.iter().rev().fold(0, |bits, row| bits << 1 | row >> column & 1)
        }))
    }

    #[inline(never)]
    pub fn table(&self) -> Table {
        let mut table = [[0; 256]; 8];
        for (sums, rows) in table.iter_mut().zip(self.0.chunks(8)) {
            for (bit, row) in rows.iter().enumerate() {
                let (without, with) = sums.split_at_mut(1 << bit);
                with.iter_mut().zip(without).for_each(|(to, from)| *to = *from ^ row);
            }
        }
        Table(table)
    }

    /// Inverts a largest invertible submatrix of a symmetric matrix. Returns the inverse, and the
    /// mask of the rows and columns chosen, which includes as many of `preferred` as it can.
    pub fn partial_inverse(self, preferred: u64) -> (Self, u64) {
        let order: Vec<_> = set_bits(preferred).chain(set_bits(!preferred)).collect();
        let mut rows: [[u64; 2]; 64] = from_fn(|row| [self.0[row], 1 << row]);
        let mut mask = 0;
        for (step, &column) in order.iter().enumerate() {
            let pivot_in = |half: usize| {
                let row = order[step..].iter().find(|&&row| rows[row][half] >> column & 1 == 1);
                row.map(|&row| (half, row))
            };
            let Some((half, row)) = pivot_in(0).or_else(|| pivot_in(1)) else { continue };
            rows.swap(column, row);
            let pivot = rows[column];
            for row in &mut rows {
                let chosen = (row[half] >> column & 1).wrapping_neg();
                *row = [row[0] ^ pivot[0] & chosen, row[1] ^ pivot[1] & chosen];
            }
            if half == 0 {
                rows[column] = pivot;
                mask |= 1 << column;
            }
        }
        (Self(rows.map(|row| row[1])), mask)
    }
}

impl Table {
    /// The product of a row vector and the matrix.
    #[inline]
    pub fn times(&self, row: u64) -> u64 {
        self.0
            .iter()
            .zip(row.to_le_bytes())
            .fold(0, |sum, (sums, byte)| sum ^ sums[usize::from(byte)])
    }
}

impl Add for Matrix64 {
    type Output = Self;

    #[inline(never)]
    fn add(self, other: Self) -> Self {
        Self(from_fn(|row| self.0[row] ^ other.0[row]))
    }
}

impl Mul for Matrix64 {
    type Output = Self;

    #[inline(never)]
    fn mul(self, other: Self) -> Self {
        let table = other.table();
        Self(self.0.map(|row| table.times(row)))
    }
}
