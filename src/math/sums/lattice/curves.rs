//! The hyperbola and the ellipse, and the number of lattice points under their steep parts. A
//! *column* is an integer x, and its *height* is the curve's y there, rounded down.

use std::ops::{Range, RangeInclusive};

use super::hull::follow;
use crate::base::control::{Interrupt, Meter};
use crate::base::cpu::Cpu;
use crate::math::arithmetic::bits::ROUNDER;
use crate::math::sums::jobs::in_batches;

/// Below this, floats give every quotient exactly, and the sum of a batch of them fits a word.
const FLOAT_LIMIT: u128 = 1 << 50;

/// Following a hull takes this many nanoseconds a column, times the cube root of the curve's
/// second derivative.
const HULL_COST: f64 = 28.0;
const START_COST: f64 = 100.0;

/// A decreasing curve in the first quadrant.
#[derive(Clone, Copy, Debug)]
pub enum Curve {
    /// The height is `n // x`, for x from 1. `n` is below 2^90.
    Hyperbola { n: u128 },
    /// The height is `isqrt((n - a*x^2) // b)`, for x from 0. `n` is below 2^100, and `a` and `b`
    /// are above 0.
    Ellipse { n: u128, a: u64, b: u64 },
}

impl Curve {
    /// The columns that have a height, or None if the curve is too large.
    pub(super) fn domain(self) -> Option<RangeInclusive<u128>> {
        match self {
            Self::Hyperbola { n } => (n >> 90 == 0).then_some(1..=n),
            Self::Ellipse { n, a, b } => {
                (n >> 100 == 0 && a > 0 && b > 0).then(|| 0..=self.transposed().height(0))
            }
        }
    }

    pub(super) fn transposed(self) -> Self {
        match self {
            Self::Hyperbola { .. } => self,
            Self::Ellipse { n, a, b } => Self::Ellipse { n, a: b, b: a },
        }
    }

    pub(super) fn height(self, x: u128) -> u128 {
        match self {
            Self::Hyperbola { n } => n / x,
            Self::Ellipse { n, a, b } => ((n - u128::from(a) * x * x) / u128::from(b)).isqrt(),
        }
    }

    /// Splits the columns where the slope is about -1.
    pub(super) fn steep_and_flat(self, columns: Range<u128>) -> (Range<u128>, Range<u128>) {
        let before = |split: u128| columns.start..columns.end.min(split);
        let after = |split: u128| columns.start.max(split)..columns.end;
        match self {
            Self::Hyperbola { n } => (before(n.isqrt() + 1), after(n.isqrt() + 1)),
            Self::Ellipse { n, a, b } => {
                let (a, b) = (a as f64, b as f64);
                let split = (n as f64 * b / (a * (a + b))).sqrt() as u128 + 1;
                (after(split), before(split))
            }
        }
    }

    /// Estimates the nanoseconds for [`Curve::sum`].
    pub(super) fn cost(self, columns: &Range<u64>) -> f64 {
        match self {
            Self::Hyperbola { n } => hyperbola_cost(n, columns, 1),
            Self::Ellipse { n, a, b } => {
                // The hull's edges are evenly spread in the angle t, where x is the width times
                // sin t.
                let (width, height) = ((n as f64 / a as f64).sqrt(), (n as f64 / b as f64).sqrt());
                let angle = |x: u64| (x as f64 / width).min(1.0).asin();
                let sweep = angle(columns.end) - angle(columns.start);
                let by_column = HULL_COST * (columns.end - columns.start) as f64;
                START_COST + by_column.min(HULL_COST * (width * height).cbrt() * sweep)
            }
        }
    }

    /// The sum of the heights of steep columns.
    pub(super) fn sum(self, columns: Range<u64>, meter: &mut Meter) -> Result<u128, Interrupt> {
        let [sum] = match self {
            _ if columns.is_empty() => [0],
            Self::Hyperbola { n } => hyperbola_sums(n, columns, meter)?,
            Self::Ellipse { n, a, b } => {
                // `follow` needs a curve that rises, so it is given the mirror image.
                let ends = (1 - columns.end as i64, -(columns.start as i64));
                let height = |x: i64| self.height(x.unsigned_abs().into()) as i64;
                let term = |factor: u64, x: i64| i128::from(factor) * i128::from(x).pow(2);
                let level = |x, y| n as i128 - term(a, x) - term(b, y);
                follow(ends, height, level, meter)?.map(|sum| sum as u128)
            }
        };
        Ok(sum)
    }
}

/// Returns the nanoseconds for one column by plain division, and the first column at which
/// following the hull is quicker.
fn division_cost(n: u128, sums: usize) -> (f64, u64) {
    let cost = match n {
        ..FLOAT_LIMIT if sums == 1 => 0.4,
        _ if n >> 64 == 0 => 2.5,
        _ => 6.0,
    };
    (cost, (hull_cost(n, sums) / cost + START_COST) as u64)
}

/// The nanoseconds that a hyperbola's hull takes, for each unit of ln x.
fn hull_cost(n: u128, sums: usize) -> f64 {
    HULL_COST * (2.0 * n as f64).cbrt() * if sums == 1 { 1.0 } else { 1.8 }
}

/// Estimates the nanoseconds for [`hyperbola_sums`] with this many sums.
pub fn hyperbola_cost(n: u128, columns: &Range<u64>, sums: usize) -> f64 {
    let (cost, split) = division_cost(n, sums);
    let split = split.min(columns.end).max(columns.start).max(1) as f64;
    let followed = (columns.end as f64 / split).max(1.0).ln();
    START_COST + cost * (split - columns.start as f64) + hull_cost(n, sums) * followed
}

/// Returns the first K of three sums over the `columns`: those of y, x·y and y(y + 1) / 2, where y
/// is `n // x`. The columns lie from 1 to √n. If K is above 1, `n` must fit in 64 bits.
pub fn hyperbola_sums<const K: usize>(
    n: u128,
    columns: Range<u64>,
    meter: &mut Meter,
) -> Result<[u128; K], Interrupt> {
    let (cost, split) = division_cost(n, K);
    let split = split.min(columns.end).max(columns.start);
    let mut sums = [0u128; K];
    let mut add = |terms: [u128; 3]| (0..K).for_each(|k| sums[k] = sums[k].wrapping_add(terms[k]));
    in_batches(columns.start..split, cost, meter, |batch| match u64::try_from(n) {
        Ok(word) if K == 1 && n < FLOAT_LIMIT => add([quotients(word, batch).into(), 0, 0]),
        Ok(word) => batch.for_each(|x| {
            let y = u128::from(word / x);
            add([y, u128::from(x) * y, y * (y + 1) / 2]);
        }),
        Err(_) => add([batch.map(|x| n / u128::from(x)).sum(), 0, 0]),
    })?;
    if split < columns.end {
        // `follow` needs a concave curve that rises. The points above the hyperbola are a convex
        // set, so they are reflected in the x axis, which gives the heights -1 - y.
        let height = |x: i64| -1 - (n / x as u128) as i64;
        let level = |x: i64, y: i64| -(i128::from(x) * i128::from(y)) - n as i128 - 1;
        let turned = follow::<K>((split as i64, columns.end as i64 - 1), height, level, meter)?;
        let count = i128::from(columns.end - split);
        let of_columns = count * i128::from(split + columns.end - 1) / 2;
        add(std::array::from_fn(|k| match (k, turned.get(k).copied().unwrap_or(0)) {
            (0, sum) => -sum - count,
            (1, sum) => -sum - of_columns,
            (_, sum) => sum,
        } as u128));
    }
    Ok(sums)
}

/// The sum of `n // x` over a batch of columns, a vector at a time.
fn quotients(n: u64, batch: Range<u64>) -> u64 {
    // The half keeps each quotient away from the integers, so rounding cannot cross one.
    let n = n as f64 + 0.5;
    let floor =
        |x: i32| (n / f64::from(x) - 0.5 + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits());
    let columns = batch.start as i32..batch.end as i32;
    Cpu::best().vectorised(
        #[inline(always)]
        || columns.map(floor).fold(0, u64::wrapping_add),
    )
}
