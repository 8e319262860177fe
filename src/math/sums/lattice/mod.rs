//! Counts the lattice points under a line, a hyperbola or an ellipse, without visiting each column.
//! `docs/internals/dirichlet.md` describes the methods.

mod curves;
mod floor_sum;
mod hull;
#[cfg(test)]
mod tests;

use std::ops::{Range, RangeInclusive};

use super::jobs::{cut, each};
use crate::base::control::{Control, Interrupt, Meter};
pub use curves::Curve;
pub(super) use curves::{hyperbola_cost, hyperbola_sums};
pub use floor_sum::FloorSum;

/// The sum of a curve's heights over a range of columns.
///
/// The steep part of the curve is summed by columns. The flat part is summed by rows, which are the
/// steep columns of the transposed curve.
#[derive(Clone, Debug)]
pub struct Columns {
    arcs: [(Curve, Range<u64>); 2],
    /// The total minus the sum over the arcs.
    rest: i128,
}

impl Columns {
    /// Plans the sum, or returns None if the curve is too large. Columns outside the curve's domain
    /// add nothing.
    pub fn new(curve: Curve, columns: RangeInclusive<u128>) -> Option<Self> {
        let domain = curve.domain()?;
        let (first, last) =
            (*columns.start().max(domain.start()), *columns.end().min(domain.end()));
        let mut sum = Self { arcs: [(curve, 0..0), (curve.transposed(), 0..0)], rest: 0 };
        let (steep, flat) = curve.steep_and_flat(first..last + 1);
        if !steep.is_empty() {
            sum.arcs[0].1 = steep.start as u64..steep.end as u64;
        }
        if !flat.is_empty() {
            let (top, bottom) = (curve.height(flat.start), curve.height(flat.end - 1));
            sum.arcs[1].1 = bottom as u64 + 1..top as u64 + 1;
            // Each row above `bottom` runs from the first flat column to the curve.
            let skipped = (top - bottom) as i128 * (flat.start as i128 - 1);
            sum.rest = (bottom * (flat.end - flat.start)) as i128 - skipped;
        }
        Some(sum)
    }

    /// Estimates the nanoseconds on one core.
    pub fn cost(&self) -> f64 {
        self.arcs.iter().map(|(curve, columns)| curve.cost(columns)).sum()
    }

    pub fn run(&self, control: &Control) -> Result<u128, Interrupt> {
        self.share(&Meter::open_ended(control, self.cost()))
    }

    /// Does [`Columns::run`] on all threads, and charges the caller's meter.
    pub(super) fn share(&self, meter: &Meter) -> Result<u128, Interrupt> {
        let pieces = self.arcs.iter().flat_map(|(curve, columns)| {
            cut(columns.clone(), curve.cost(columns)).into_iter().map(|piece| (*curve, piece))
        });
        let sums = each(meter, pieces.collect(), |(curve, piece), meter| curve.sum(piece, meter))?;
        Ok(sums.iter().sum::<u128>().wrapping_add_signed(self.rest))
    }

    /// As [`Columns::share`], on this thread.
    pub(super) fn sum(&self, meter: &mut Meter) -> Result<u128, Interrupt> {
        let sums = self.arcs.iter().map(|(curve, columns)| curve.sum(columns.clone(), meter));
        Ok(sums.sum::<Result<u128, _>>()?.wrapping_add_signed(self.rest))
    }
}
