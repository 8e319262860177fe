//! The words and functions that reduce a sequence to one value, and their forms on columns.
//! Their general form is the [`Accumulator`](super::Accumulator).

use std::cmp::Ordering;

use crate::lang::column::kernel::{self, zip};
use crate::lang::column::{Column, MAX_CELLS, Rows, Scalar};
use crate::lang::value::fraction::MAX_DENOMINATOR_BITS;
use crate::lang::value::{End, Operator};
use crate::math::arithmetic::euclid::gcd_u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Sum,
    Count,
    Product,
    Min,
    Max,
    Pick(End),
    Gcd,
    Lcm,
    All,
    Any,
}

impl Fold {
    /// Whether several arguments may stand for a list of them, as in `max(3, 5)`.
    pub fn takes_several(self) -> bool {
        matches!(self, Self::Sum | Self::Product | Self::Min | Self::Max | Self::Gcd | Self::Lcm)
    }

    /// Whether every item counts, so that an endless sequence is refused.
    pub fn needs_end(self) -> bool {
        !matches!(self, Self::Pick(End::First) | Self::All | Self::Any)
    }

    /// For `min` and `max`: an item replaces the best so far if it compares with it in this way.
    pub fn improvement(self) -> Ordering {
        if self == Self::Max { Ordering::Greater } else { Ordering::Less }
    }

    /// Folds two machine integers, if the result is a machine integer too.
    #[inline]
    pub fn of_words(self, a: i64, b: i64) -> Option<i64> {
        let gcd = || {
            let (a, b) = (a.unsigned_abs(), b.unsigned_abs());
            // One division brings the two to a like size, which the binary algorithm is slow to do.
            let rest = a.max(b).checked_rem(a.min(b)).unwrap_or(a | b);
            i64::try_from(gcd_u64(a.min(b), rest)).ok()
        };
        match self {
            Self::Sum => Operator::Add.on_small(a, b),
            Self::Product => Operator::Multiply.on_small(a, b),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Gcd => gcd(),
            Self::Lcm => (a / gcd()?.max(1)).checked_mul(b)?.checked_abs(),
            _ => None,
        }
    }

    /// Folds two columns lane by lane, if there is a vector kernel for their types.
    pub fn of_pair(self, a: &Column, b: &Column) -> Option<Column> {
        let (ints, reals) = (a.ints().zip(b.ints()), a.reals().zip(b.reals()));
        match self {
            Self::Min if let Some(ints) = ints => {
                zip(ints, |a, b| (a.min(b), false)).map(Column::Ints)
            }
            Self::Max if let Some(ints) = ints => {
                zip(ints, |a, b| (a.max(b), false)).map(Column::Ints)
            }
            Self::Min => zip(reals?, |a, b| (if b < a { b } else { a }, false)).map(Column::Reals),
            Self::Max => zip(reals?, |a, b| (if b > a { b } else { a }, false)).map(Column::Reals),
            Self::Gcd => a.gcd(b),
            Self::Lcm => {
                let multiples =
                    a.apply(Operator::FloorDivide, &a.gcd(b)?).apply(Operator::Multiply, b);
                multiples.map_ints(|n| (n.wrapping_abs(), n == i64::MIN)).map(Column::Ints)
            }
            _ => None,
        }
    }

    /// Folds each of the rows, which are [packed](Rows::packed).
    pub fn of_rows(self, rows: &Rows) -> Column {
        let (lanes, fits) = (rows.extents.len(), |lane: usize| rows.extents[lane].fits());
        match rows.packed_cells() {
            // Running totals make each sum a difference, with no loop whose length varies.
            Column::Ints(cells)
                if self == Self::Sum
                    && cells.len() <= MAX_CELLS
                    && let Some(totals) = running_totals(cells) =>
            {
                Column::from_fn(lanes, |lane| match rows.extents[lane].positions() {
                    row if fits(lane) => Scalar::Int(totals[row.end] - totals[row.start]),
                    _ => Scalar::Fallback,
                })
            }
            Column::Ints(cells) => Column::from_dyn(lanes, &mut |lane| match fits(lane) {
                true => self.of_ints(&cells[rows.extents[lane].positions()]),
                false => Scalar::Fallback,
            }),
            _ => Column::from_dyn(lanes, &mut |lane| {
                self.of_scalars(rows.cells(lane)).filter(|_| fits(lane)).unwrap_or(Scalar::Fallback)
            }),
        }
    }

    /// Returns fewer items that have the same effect on an accumulator, errors included.
    pub fn condense(self, items: &Column) -> Option<Column> {
        let (lanes, scalars) = (items.lanes(), (0..items.lanes()).map(|lane| items.scalar(lane)));
        let folded = match (self, items) {
            _ if lanes < 3 => return None,
            (Self::Count, _) => return Some(Column::Same(Scalar::Int(0), lanes)),
            (Self::Pick(End::Last), _) => return Some(items.gather(lanes - 1..lanes)),
            (Self::Sum | Self::Min | Self::Max, Column::Ints(ints)) => self.of_ints(ints),
            (Self::Sum, Column::Same(Scalar::Int(int), _)) => {
                Scalar::wide(i128::from(*int) * lanes as i128)
            }
            // Only integers are condensed: the order of the others may show in the last bits.
            (Self::Sum, Column::Mixed(all)) if all.iter().all(|it| it.as_i128().is_some()) => {
                self.of_scalars(scalars)?
            }
            (Self::Min | Self::Max | Self::All | Self::Any, _) => self.of_scalars(scalars)?,
            _ => return None,
        };
        Some(match self {
            // The first item stays, since the error names it if an earlier item has another type.
            Self::Min | Self::Max => Column::Mixed(vec![items.scalar(0), folded]),
            _ => Column::Same(folded, 1),
        })
    }

    #[inline]
    fn of_ints(self, ints: &[i64]) -> Scalar {
        let items = ints.iter().copied();
        let folded = match self {
            Self::Sum => Some(Scalar::wide(kernel::sum(ints))),
            Self::Min => items.min().map(Scalar::Int),
            Self::Max => items.max().map(Scalar::Int),
            Self::Gcd => {
                let gcd = items.map(i64::unsigned_abs).reduce(gcd_u64).unwrap_or(0);
                Some(Scalar::wide(gcd.into()))
            }
            _ => self.of_scalars(items.map(Scalar::Int)),
        };
        folded.unwrap_or(Scalar::Fallback)
    }

    /// Returns None if the lane must fall back.
    fn of_scalars(self, mut items: impl ExactSizeIterator<Item = Scalar>) -> Option<Scalar> {
        let word = |item: Scalar| u64::try_from(item.as_i128()?.unsigned_abs()).ok();
        let folded = match self {
            Self::Count => Scalar::Int(items.len() as i64),
            Self::Pick(End::First) => items.next()?,
            Self::Pick(End::Last) => items.last()?,
            Self::Sum => sum_or_product(items, Operator::Add, 0)?,
            Self::Product => sum_or_product(items, Operator::Multiply, 1)?,
            Self::Min | Self::Max => {
                let first = items.next()?;
                items.try_fold(first, |best, item| {
                    Some(if item.order(best)? == self.improvement() { item } else { best })
                })?
            }
            Self::Gcd => {
                Scalar::wide(items.try_fold(0, |gcd, it| Some(gcd_u64(gcd, word(it)?)))?.into())
            }
            Self::Lcm => {
                let step = |lcm: u64, item| lcm.checked_mul(item / gcd_u64(lcm, item).max(1));
                Scalar::wide(items.try_fold(1, |lcm, item| step(lcm, word(item)?))?.into())
            }
            Self::All | Self::Any => {
                let undecided = Scalar::Truth(self == Self::All);
                let decider = items.find(|&item| item != undecided).unwrap_or(undecided);
                Some(decider).filter(|it| matches!(it, Scalar::Truth(_)))?
            }
        };
        Some(folded).filter(|&it| it != Scalar::Fallback)
    }
}

/// Returns the prefix sums of up to [`MAX_CELLS`] cells, if they cannot overflow.
fn running_totals(cells: &[i64]) -> Option<Vec<i64>> {
    kernel::map(cells, |cell| ((), cell.unsigned_abs() > i64::MAX as u64 / MAX_CELLS as u64))?;
    let (mut totals, mut total) = (vec![0; cells.len() + 1], 0);
    for (place, cell) in totals[1..].iter_mut().zip(cells) {
        total += cell;
        *place = total;
    }
    Some(totals)
}

/// Sums or multiplies a short row as [`super::totals`] does.
#[inline(always)]
fn sum_or_product(
    items: impl Iterator<Item = Scalar>,
    operator: Operator,
    unit: i64,
) -> Option<Scalar> {
    let (mut integers, mut fractions, mut reals) =
        (Scalar::Int(unit), Scalar::Int(unit), unit as f64);
    let (mut has_real, mut denominator_bits) = (false, 0);
    let checked = |a: f64, b: f64| {
        let result = operator.on_reals(a, b);
        // The general product has a wider exponent.
        (operator == Operator::Add || result.is_normal() || a == 0.0 || b == 0.0).then_some(result)
    };
    for item in items {
        match item {
            Scalar::Real(real) => (reals, has_real) = (checked(reals, real)?, true),
            Scalar::Fraction(_, denominator) => {
                (reals, fractions) =
                    (checked(reals, item.to_f64()?)?, fractions.apply(operator, item));
                denominator_bits += denominator.ilog2() as usize + 1;
            }
            _ => integers = integers.apply(operator, item),
        }
    }
    match denominator_bits {
        _ if has_real => Some(Scalar::real(checked(integers.to_f64()?, reals)?)),
        0 => Some(integers),
        1..MAX_DENOMINATOR_BITS => Some(integers.apply(operator, fractions)),
        _ => None,
    }
}
