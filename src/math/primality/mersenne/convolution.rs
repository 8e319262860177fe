//! Cyclic convolution: squares a real polynomial modulo x^7m - 1 by a fast Fourier transform.
//!
//! The coefficients are laid out in seven columns of m rows. The first step reduces the polynomial
//! modulo x^m - w for each seventh root of unity w, which is one small matrix product for each row.
//! Conjugate roots give conjugate residues, so only four are kept, one in each lane of a vector.
//!
//! The other steps split each modulus in two, as x^2m - w = (x^m - √w)(x^m + √w), until the
//! residues are single numbers. Those are squared, and the steps are undone. It is fast because the
//! lanes never mix and the results need no reordering.

use std::array;
use std::f64::consts::{PI, TAU};
use std::hint::black_box;

pub const COLUMNS: usize = 7;
const LANES: usize = 4;

/// Before the first step, a row holds seven coefficients and a zero. After it, a row holds the real
/// parts of the four lanes and then their imaginary parts.
pub type Row = [f64; 2 * LANES];

pub struct Convolution {
    to_residues: [Row; 2 * LANES],
    from_residues: [Row; 2 * LANES],
    /// √w for each modulus x^m - w, in the order of a binary heap: modulus k splits into 2k and
    /// 2k + 1.
    roots: Vec<Row>,
}

impl Convolution {
    /// Prepares the transform for this many rows, a power of two.
    pub fn new(rows: usize) -> Self {
        let turned = |angles: [f64; LANES]| -> Row {
            array::from_fn(|i| if i < LANES { angles[i].cos() } else { angles[i - LANES].sin() })
        };
        let sevenths = |count| array::from_fn(|lane| TAU * (lane * count % COLUMNS) as f64 / 7.0);
        let to_residues: [Row; 2 * LANES] = array::from_fn(|column| {
            turned(sevenths(column)).map(|x| x * f64::from(column < COLUMNS))
        });
        // The scale counts each lane but the first twice, for its conjugate, and undoes the factor
        // of 2 that each `join` adds.
        let scale = |part| if part == 0 { 1.0 } else { 2.0 } / (COLUMNS * rows) as f64;
        let from_residues = array::from_fn(|part| to_residues.map(|it| it[part] * scale(part)));
        let mut angles = vec![sevenths(1); 2];
        for node in 2..rows {
            angles.push(angles[node / 2].map(|angle| angle / 2.0 + PI * (node % 2) as f64));
        }
        let roots = angles.into_iter().map(|angles| turned(angles.map(|it| it / 2.0))).collect();
        Self { to_residues, from_residues, roots }
    }

    /// The first step: a row's part of the four residues.
    #[inline(always)]
    pub fn residues(&self, coefficients: Row) -> Row {
        combine(&self.to_residues, coefficients)
    }

    /// The inverse of [`Self::residues`], for the result of [`Self::square`].
    #[inline(always)]
    pub fn coefficients(&self, residues: Row) -> Row {
        combine(&self.from_residues, residues)
    }

    /// Squares the residues in place. The result is multiplied by the number of rows.
    #[inline(always)]
    pub fn square(&self, residues: &mut [Row]) {
        let last = residues.len().ilog2() - 1;
        for level in 0..last {
            self.each_pair(level, residues, split);
        }
        self.each_pair(last, residues, |low, high, root| {
            let [low, high] = split(low, high, root);
            join(times(low, low), times(high, high), root)
        });
        for level in (0..last).rev() {
            self.each_pair(level, residues, join);
        }
    }

    /// Applies a butterfly to the low and high halves of every residue of a level.
    #[inline(always)]
    fn each_pair(
        &self,
        level: u32,
        rows: &mut [Row],
        butterfly: impl Fn(Row, Row, Row) -> [Row; 2],
    ) {
        let half = rows.len() >> (level + 1);
        for (residue, &root) in rows.chunks_exact_mut(2 * half).zip(&self.roots[1 << level..]) {
            let (low, high) = residue.split_at_mut(half);
            for (low, high) in low.iter_mut().zip(high) {
                [*low, *high] = butterfly(*low, *high, root);
                keep_rows_apart();
            }
        }
    }
}

/// An optimisation barrier. Without it the compiler vectorises across rows, which needs many
/// shuffles.
#[inline(always)]
pub fn keep_rows_apart() {
    black_box(());
}

/// Applies `operation` to each pair of entries.
#[inline(always)]
pub fn each(a: Row, b: Row, operation: impl Fn(f64, f64) -> f64) -> Row {
    array::from_fn(|i| operation(a[i], b[i]))
}

/// The product of a vector and a matrix.
#[inline(always)]
fn combine(matrix: &[Row; 2 * LANES], vector: Row) -> Row {
    let mut sum = matrix[0].map(|entry| entry * vector[0]);
    for i in 1..matrix.len() {
        sum = each(sum, matrix[i], |sum, entry| sum + entry * vector[i]);
    }
    sum
}

/// The forward butterfly: low ± root · high.
#[inline(always)]
fn split(low: Row, high: Row, root: Row) -> [Row; 2] {
    let turned = times(high, root);
    [each(low, turned, |a, b| a + b), each(low, turned, |a, b| a - b)]
}

/// The inverse butterfly, which gives twice the inputs of [`split`].
#[inline(always)]
fn join(low: Row, high: Row, root: Row) -> [Row; 2] {
    let conjugate = array::from_fn(|i| if i < LANES { root[i] } else { -root[i] });
    [each(low, high, |a, b| a + b), times(each(low, high, |a, b| a - b), conjugate)]
}

/// The complex product in each lane.
#[inline(always)]
fn times(a: Row, b: Row) -> Row {
    let mut product = Row::default();
    for (real, imaginary) in (0..LANES).zip(LANES..) {
        product[real] = a[real] * b[real] - a[imaginary] * b[imaginary];
        product[imaginary] = a[real] * b[imaginary] + a[imaginary] * b[real];
    }
    product
}
