//! Columns of reals with a few exact numbers among them, as `sqrt(n)` gives at the squares.
//!
//! Arithmetic runs the vector kernels for reals on every lane, and then corrects those few.

use super::kernel::{self, to_int, to_whole};
use super::{Column, Scalar};
use crate::lang::value::Operator;

/// At most one lane in this many may be an exception.
const RARITY: usize = 8;

#[derive(Clone, Debug)]
pub struct MostlyReals {
    /// A real for every lane. In the lane of an exception it is only a placeholder.
    pub reals: Vec<f64>,
    /// The lanes that are not reals, in rising order, with their values.
    pub exceptions: Vec<(usize, Scalar)>,
}

impl MostlyReals {
    #[inline(never)]
    pub fn scalar(&self, lane: usize) -> Scalar {
        match self.exceptions.binary_search_by_key(&lane, |it| it.0) {
            Ok(index) => self.exceptions[index].1,
            Err(_) => Scalar::Real(self.reals[lane]),
        }
    }
}

impl Column {
    /// Makes a column in which each whole real becomes an integer. The reals must be below 2^50 in
    /// magnitude, and a whole one must be exact.
    pub fn of_exact_reals(reals: Vec<f64>) -> Self {
        let is_whole = |real| to_whole(real) == real;
        if kernel::map(&reals, |real| ((), is_whole(real))).is_some() {
            return Self::Reals(reals);
        }
        let wholeness = kernel::map(&reals, |real| (is_whole(real), false)).unwrap_or_default();
        let whole_lanes = kernel::select(&wholeness, true);
        if whole_lanes.len() == reals.len() {
            return Self::Ints(reals.into_iter().map(to_int).collect());
        }
        let exception = |lane| (lane as usize, Scalar::Int(to_int(reals[lane as usize])));
        let exceptions = whole_lanes.into_iter().map(exception).collect();
        Self::of_reals_except(reals, exceptions)
    }

    fn of_reals_except(reals: Vec<f64>, exceptions: Vec<(usize, Scalar)>) -> Self {
        if exceptions.is_empty() {
            Self::Reals(reals)
        } else if exceptions.len() * RARITY <= reals.len() {
            Self::MostlyReals(Box::new(MostlyReals { reals, exceptions }))
        } else {
            let mut all: Vec<_> = reals.into_iter().map(Scalar::Real).collect();
            exceptions.into_iter().for_each(|(lane, scalar)| all[lane] = scalar);
            Self::Mixed(all)
        }
    }

    /// Finishes `self operator other`. `reals` holds the results with every lane taken as a real,
    /// and the lanes of the exceptions are recomputed exactly.
    pub(super) fn corrected(&self, operator: Operator, other: &Self, mut reals: Vec<f64>) -> Self {
        let mut lanes = Vec::new();
        for side in [self, other] {
            if let Self::MostlyReals(all) = side {
                lanes.extend(all.exceptions.iter().map(|it| it.0));
            }
        }
        lanes.sort_unstable();
        lanes.dedup();
        let mut exceptions = Vec::new();
        for lane in lanes {
            match self.scalar(lane).apply(operator, other.scalar(lane)) {
                Scalar::Real(real) => reals[lane] = real,
                scalar => exceptions.push((lane, scalar)),
            }
        }
        Self::of_reals_except(reals, exceptions)
    }
}
