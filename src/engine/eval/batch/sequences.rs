//! Makes, folds and indexes the short sequences that lanes hold.

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use super::{Batch, BatchEvaluator, Halt, Result};
use crate::base::control::Control;
use crate::engine::plan;
use crate::lang::builtins::{self, Fold};
use crate::lang::column::{Column, Extent, MAX_CELLS, Rows, Scalar, Store};
use crate::lang::program::{Bounds, Kind, Node};
use crate::lang::value::{Comparison, End, Members, Value};
use crate::math::sieve::primes_up_to;

/// Longer inner loops run faster as batches of their own.
pub const LONGEST_MEAN_ROW: usize = 200;
/// A range of primes that ends beyond this is a fallback.
const LISTED_PRIMES_END: u32 = 1 << 20;

static LISTED_PRIMES: LazyLock<Arc<Column>> = LazyLock::new(|| {
    let primes = primes_up_to(LISTED_PRIMES_END, &Control::default())
        .expect("nothing else holds the control");
    Arc::new(Column::Ints(primes.into_iter().map(i64::from).collect()))
});

pub fn is_listed_primes(store: &Store) -> bool {
    let listed = LazyLock::get(&LISTED_PRIMES);
    matches!(store, Store::Column(cells) if listed.is_some_and(|it| Arc::ptr_eq(it, cells)))
}

/// Replaces each range of integers by the primes within it.
fn primes_within(ranges: &Rows) -> Column {
    let Column::Ints(primes) = &**LISTED_PRIMES else {
        unreachable!("they are listed as integers")
    };
    let last = std::cell::Cell::new((Extent::FALLBACK, None));
    let rows = ranges.cut(|_, range| {
        if last.get().0 != range {
            let end =
                range.start.checked_add(range.len).filter(|&end| end <= LISTED_PRIMES_END.into());
            let before = |bound| primes.partition_point(|&prime| prime < bound);
            last.set((
                range,
                end.map(|end| Extent::new(before(range.start), before(end) - before(range.start))),
            ));
        }
        last.get().1
    });
    Column::Rows(Rows { store: Store::Column(LISTED_PRIMES.clone()), ..rows })
}

/// Makes a column with the value in every lane.
pub fn constant(value: &Value, lanes: usize) -> Column {
    match value {
        Value::Range(range)
            if let (Members::Primes, Some((low, high))) =
                (range.members, range.machine_bounds()) =>
        {
            primes_within(&Rows {
                extents: vec![Extent::between(low, high); lanes],
                store: Store::Integers,
            })
        }
        _ => Column::repeat(value, lanes),
    }
}

fn ranges(lanes: usize, bounds: impl Fn(usize) -> (Scalar, Scalar)) -> Rows {
    let extent = |lane| match bounds(lane) {
        (Scalar::Int(low), Scalar::Int(high)) => Extent::between(low, high),
        _ => Extent::FALLBACK,
    };
    Rows { extents: (0..lanes).map(extent).collect(), store: Store::Integers }
}

/// Converts an index to an offset in a sequence of `len` items, if it lies within.
#[inline]
fn offset(index: Scalar, len: i64) -> Option<i64> {
    let Scalar::Int(index) = index else { return None };
    Some(if index > 0 { index - 1 } else { len.checked_add(index)? })
        .filter(|at| (0..len).contains(at))
}

impl BatchEvaluator<'_, '_> {
    /// Evaluates a sequence in each lane. A lane that holds anything else is a fallback.
    pub(super) fn rows(&mut self, node: &Node, batch: &Batch) -> Result<Rows> {
        Ok(match Rc::unwrap_or_clone(self.evaluate(node, batch)?) {
            Column::Rows(rows) => rows,
            _ => Rows { extents: vec![Extent::FALLBACK; batch.lanes], store: Store::Integers },
        })
    }

    /// Charges for a pass over every item of the rows, and abandons the batch if they are too long.
    pub(super) fn check_short(&mut self, rows: &Rows) -> Result<()> {
        let total = rows.total_len();
        if total > MAX_CELLS || total > LONGEST_MEAN_ROW * rows.extents.len().max(8) {
            return Err(Halt::TooMuch);
        }
        self.charge(2 * total)
    }

    pub(super) fn packed(&mut self, rows: &Rows) -> Result<Rows> {
        self.check_short(rows)?;
        Ok(rows.packed())
    }

    pub(super) fn range(&mut self, [low, high]: &[Node; 2], batch: &Batch) -> Result<Column> {
        let (low, high) = (self.evaluate(low, batch)?, self.evaluate(high, batch)?);
        Ok(Column::Rows(ranges(batch.lanes, |lane| {
            (builtins::ceil(low.scalar(lane)), builtins::floor(high.scalar(lane)))
        })))
    }

    pub(super) fn primes(
        &mut self,
        members: Members,
        bounds: &Bounds,
        batch: &Batch,
    ) -> Result<Column> {
        let within = match (members, bounds) {
            (Members::Primes, Bounds::One(sign, bound)) if sign.is_upper_bound() => {
                let bound = self.evaluate(bound, batch)?;
                let high = |bound| match (sign, builtins::ceil(bound)) {
                    (Comparison::Less, Scalar::Int(above)) => Scalar::Int(above.saturating_sub(1)),
                    _ => builtins::floor(bound),
                };
                ranges(batch.lanes, |lane| (Scalar::Int(2), high(bound.scalar(lane))))
            }
            (Members::Primes, Bounds::Within(range @ Node { kind: Kind::Range(_), .. })) => {
                self.rows(range, batch)?
            }
            _ => return Ok(Column::fallbacks(batch.lanes)),
        };
        self.charge(20 * batch.lanes)?;
        Ok(primes_within(&within))
    }

    pub(super) fn list(&mut self, items: &[Rc<Column>], lanes: usize) -> Result<Rows> {
        let len = items.len();
        let extents = (0..lanes).map(|lane| Extent::new(lane * len, len)).collect();
        let shape = Rows { extents, store: Store::Integers };
        self.check_short(&shape)?;
        let places: Vec<Vec<_>> = (0..len)
            .map(|item| (0..lanes).map(|lane| (lane * len + item) as u32).collect())
            .collect();
        let parts: Vec<_> =
            places.iter().zip(items).map(|(places, item)| (&places[..], &**item)).collect();
        let cells = match Column::scatter(lanes * len, &parts) {
            // Rows of rows are left to the plain evaluator, which checks that they are flat.
            Column::Rows(_) => Column::fallbacks(lanes * len),
            cells => cells,
        };
        Ok(Rows::new(shape.extents, cells))
    }

    pub(super) fn fold(&mut self, fold: Fold, operand: &Node, batch: &Batch) -> Result<Column> {
        if let Some((function, n)) = plan::arithmetic_function(fold, operand) {
            let n = self.evaluate(n, batch)?;
            return Ok(builtins::arithmetic_column(&mut self.outer.work, function, &n)?);
        }
        match (&operand.kind, fold) {
            (Kind::List(items), _) if items.0.len() == 2 && fold.takes_several() => {
                let pair = self.each(&items.0, batch)?;
                return match fold.of_pair(&pair[0], &pair[1]) {
                    Some(folded) => Ok(folded),
                    None => Ok(fold.of_rows(&self.list(&pair, batch.lanes)?)),
                };
            }
            (Kind::Comprehension(code), _) if !fold.needs_end() => {
                if let Some(found) = self.search(fold, code, batch)? {
                    return Ok(found);
                }
            }
            _ => {}
        }
        let rows = self.rows(operand, batch)?;
        Ok(match fold {
            Fold::Count => Column::from_fn(batch.lanes, |lane| match rows.extents[lane] {
                extent if extent.fits() => Scalar::Int(extent.len),
                _ => Scalar::Fallback,
            }),
            Fold::Pick(end) => {
                rows.pick(|_, len| Some(if end == End::First { 0 } else { len - 1 }))
            }
            _ => fold.of_rows(&self.packed(&rows)?),
        })
    }

    pub(super) fn take(
        &mut self,
        end: End,
        [n, operand]: &[Node; 2],
        batch: &Batch,
    ) -> Result<Column> {
        let n = self.evaluate(n, batch)?;
        Ok(Column::Rows(self.rows(operand, batch)?.cut(|lane, Extent { start, len }| {
            let Scalar::Int(n @ 0..) = n.scalar(lane) else { return None };
            let skipped = if end == End::First { 0 } else { len - n.min(len) };
            Some(Extent { start: start.checked_add(skipped)?, len: n.min(len) })
        })))
    }

    pub(super) fn compare_rows(
        &mut self,
        sign: Comparison,
        left: &Rows,
        right: &Rows,
    ) -> Result<Column> {
        let (left, right) = (self.packed(left)?, self.packed(right)?);
        Ok(Column::from_dyn(left.extents.len(), &mut |lane| {
            let (a, b) = (left.extents[lane], right.extents[lane]);
            if sign.needs_order() || !a.fits() || !b.fits() {
                return Scalar::Fallback;
            }
            let pairs = left.cells(lane).zip(right.cells(lane));
            let mut verdicts = pairs.map(|(a, b)| a.compare(Comparison::Equal, b));
            let first_difference = verdicts.find(|&verdict| verdict != Scalar::Truth(true));
            first_difference
                .unwrap_or(Scalar::Truth(a.len == b.len))
                .compare(sign, Scalar::Truth(true))
        }))
    }

    pub(super) fn indexed(&mut self, parts: &[Node], batch: &Batch) -> Result<Rc<Column>> {
        let (mut column, mut indexes) = (self.evaluate(&parts[0], batch)?, &parts[1..]);
        while let ([index, rest @ ..], Column::Rows(rows)) = (indexes, &*column) {
            self.charge(2 * batch.lanes)?;
            (column, indexes) = match (&index.kind, &rows.store, rest) {
                (Kind::Range(ends), ..) => (Rc::new(self.part(rows, ends, batch)?), rest),
                // A cell of a table is read in place, without copying its row.
                (_, Store::List(table), [cell, rest @ ..])
                    if !matches!(cell.kind, Kind::Range(_)) =>
                {
                    let (row_at, cell_at) =
                        (self.evaluate(index, batch)?, self.evaluate(cell, batch)?);
                    let cell = |lane: usize| {
                        let Extent { start, len } = rows.extents[lane];
                        let row =
                            &table.items()[(start + offset(row_at.scalar(lane), len)?) as usize];
                        let Value::List(row) = row else { return None };
                        row.items()
                            .get(offset(cell_at.scalar(lane), row.items().len() as i64)? as usize)
                    };
                    (
                        Rc::new(Column::from_fn(batch.lanes, |lane| {
                            cell(lane).map_or(Scalar::Fallback, Scalar::of)
                        })),
                        rest,
                    )
                }
                _ => {
                    let at = self.evaluate(index, batch)?;
                    (Rc::new(rows.pick(|lane, len| offset(at.scalar(lane), len))), rest)
                }
            };
        }
        Ok(if indexes.is_empty() { column } else { Rc::new(Column::fallbacks(batch.lanes)) })
    }

    fn part(&mut self, rows: &Rows, [first, last]: &[Node; 2], batch: &Batch) -> Result<Column> {
        let (first, last) = (self.evaluate(first, batch)?, self.evaluate(last, batch)?);
        Ok(Column::Rows(rows.cut(|lane, Extent { start, len }| {
            let first = offset(builtins::ceil(first.scalar(lane)), len)?;
            let last = offset(builtins::floor(last.scalar(lane)), len)?;
            Some(Extent::between(start + first, start + last))
        })))
    }
}
