//! `X in SEQUENCE` in lanes. A lane in which X is no machine integer is a fallback.

use super::{Batch, BatchEvaluator, Result};
use crate::lang::builtins::membership::{is_in_range, is_member};
use crate::lang::builtins::{ceil, each_lane, floor};
use crate::lang::column::{Column, Extent, Scalar, Store};
use crate::lang::program::{Bounds, Kind, Node};
use crate::lang::value::{Comparison, Value};

impl BatchEvaluator<'_, '_> {
    pub(super) fn are_members(
        &mut self,
        items: &Column,
        sequence: &Node,
        batch: &Batch,
    ) -> Result<Column> {
        let lanes = batch.lanes;
        let integers = items.map(|it| if let Scalar::Int(_) = it { it } else { Scalar::Fallback });
        Ok(match &sequence.kind {
            Kind::From(low) => {
                integers.compare(Comparison::GreaterOrEqual, &self.evaluate(low, batch)?.map(ceil))
            }
            Kind::Primes(members, bounds) => {
                let within = match &**bounds {
                    Bounds::None => integers.compare(Comparison::Equal, &integers),
                    Bounds::One(sign, bound) => {
                        let is_open_above =
                            matches!(sign, Comparison::Less | Comparison::GreaterOrEqual);
                        let whole = self.evaluate(bound, batch)?.map(if is_open_above {
                            ceil
                        } else {
                            floor
                        });
                        integers.compare(*sign, &whole)
                    }
                    Bounds::Within(range @ Node { kind: Kind::Range(_) | Kind::From(_), .. }) => {
                        self.are_members(items, range, batch)?
                    }
                    Bounds::Within(_) => Column::fallbacks(lanes),
                };
                each_lane(lanes, |lane| match (within.scalar(lane), integers.scalar(lane)) {
                    (Scalar::Truth(true), Scalar::Int(n)) => {
                        is_member(&mut self.outer.work, &n.into(), *members).map(Scalar::Truth)
                    }
                    (verdict, _) => Ok(verdict),
                })?
            }
            Kind::Constant(Value::Range(range)) => each_lane(lanes, |lane| {
                let Scalar::Int(n) = integers.scalar(lane) else { return Ok(Scalar::Fallback) };
                is_in_range(&mut self.outer.work, &n.into(), range).map(Scalar::Truth)
            })?,
            _ => self.are_in_rows(&integers, sequence, batch)?,
        })
    }

    fn are_in_rows(&mut self, items: &Column, sequence: &Node, batch: &Batch) -> Result<Column> {
        let (rows, held) = (self.rows(sequence, batch)?, self.outer.work.held());
        let is_whole = |len| rows.extents.iter().all(|&it| it == Extent::new(0, len));
        Ok(match &rows.store {
            Store::Integers => Column::from_fn(batch.lanes, |lane| {
                match (items.scalar(lane), rows.extents[lane]) {
                    (Scalar::Int(n), Extent { start, len: len @ 0.. }) => {
                        Scalar::Truth(n >= start && n.abs_diff(start) < len as u64)
                    }
                    _ => Scalar::Fallback,
                }
            }),
            Store::List(list)
                if is_whole(list.items().len())
                    && let Some(index) = self.outer.work.indexes.get(list, batch.lanes, held) =>
            {
                items.map(|it| {
                    if let Scalar::Int(n) = it { Scalar::Truth(index.contains_word(n)) } else { it }
                })
            }
            _ => {
                let rows = self.packed(&rows)?;
                Column::from_dyn(batch.lanes, &mut |lane| match items.scalar(lane) {
                    item @ Scalar::Int(_) if rows.extents[lane].fits() => {
                        let mut verdicts =
                            rows.cells(lane).map(|it| it.compare(Comparison::Equal, item));
                        verdicts
                            .find(|&it| it != Scalar::Truth(false))
                            .unwrap_or(Scalar::Truth(false))
                    }
                    _ => Scalar::Fallback,
                })
            }
        })
    }
}
