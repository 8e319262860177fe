//! The loops and filters of a comprehension.

use std::ops::ControlFlow::Continue;
use std::ops::RangeInclusive;

use super::block::Block;
use super::evaluate::effort_of;
use super::evaluator::Evaluator;
use super::sequence::{Consumer, Walk, pass};
use crate::fault::Result;
use crate::syntax::tree::{Clause, Expr, Kind};
use crate::value::Value;

/// Fewer values than this do not repay a block's allocations.
const LEAST_BLOCK: usize = 16;
/// More effort than this for each value would make a block too long a step to cancel.
const MOST_EFFORT: usize = 10_000;

impl<'a> Evaluator<'a> {
    /// Runs the clauses, and gives `consumer` the item each time that all of them pass.
    pub fn clauses(&mut self, clauses: &[Clause], item: &Expr, consumer: Consumer<'_, 'a>) -> Walk {
        for (index, clause) in clauses.iter().enumerate() {
            match clause {
                Clause::If(condition) => {
                    if !self.condition(condition)? {
                        return Ok(Continue(()));
                    }
                }
                // `for t in [EXPR]` needs no list.
                Clause::For { slot, source: Expr { kind: Kind::List(items), .. }, .. }
                    if items.0.len() == 1 =>
                {
                    let value = self.item(&items.0[0])?;
                    let row = if let Value::List(row) = &value { Some(row.bytes()) } else { None };
                    self.slots[*slot] = value;
                    if let Some(bytes) = row {
                        let inner = &clauses[index + 1..];
                        let walk = self
                            .holding(bytes, |evaluator| evaluator.clauses(inner, item, consumer));
                        return self.release(*slot, walk);
                    }
                }
                Clause::For { slot, source, .. } => {
                    let (source, inner) = (self.sequence(source)?, &clauses[index + 1..]);
                    let walk = match source.machine_integers() {
                        Some(integers) => self.nested(&source, |evaluator| {
                            evaluator.each_block(integers, |evaluator, block| {
                                evaluator.block(*slot, block, inner, item, consumer)
                            })
                        }),
                        None => self.each(&source, &mut |evaluator, value| {
                            evaluator.slots[*slot] = value;
                            evaluator.clauses(inner, item, consumer)
                        }),
                    };
                    return self.release(*slot, walk);
                }
            }
        }
        let item = self.item(item)?;
        consumer(self, item)
    }

    /// Ends a loop. Its last value may be a long row, which nothing accounts for any more.
    fn release(&mut self, slot: usize, walk: Walk) -> Walk {
        self.slots[slot] = Value::Bool(false);
        walk
    }

    /// Runs a loop for a block of integers: the filters and the item for all of them at once, as
    /// far as that goes, and the rest value by value.
    fn block(
        &mut self,
        slot: usize,
        block: RangeInclusive<i64>,
        mut clauses: &[Clause],
        item: &Expr,
        consumer: Consumer<'_, 'a>,
    ) -> Walk {
        let mut values: Vec<_> = block.collect();
        while let [Clause::If(condition), rest @ ..] = clauses
            && let Some(truths) =
                self.at_once(condition, slot, &values, |block| block.truths(condition))?
        {
            let mut kept = 0;
            // Without a branch, which a filter would make unpredictable.
            for (index, truth) in truths.into_iter().enumerate() {
                values[kept] = values[index];
                kept += usize::from(truth);
            }
            values.truncate(kept);
            clauses = rest;
        }
        if clauses.is_empty()
            && let Some(items) = self.at_once(item, slot, &values, |block| block.integers(item))?
        {
            for item in items {
                pass!(consumer(self, item.into()));
            }
            return Ok(Continue(()));
        }
        for value in values {
            self.slots[slot] = value.into();
            pass!(self.clauses(clauses, item, consumer));
        }
        Ok(Continue(()))
    }

    fn at_once<T>(
        &mut self,
        expr: &Expr,
        slot: usize,
        values: &[i64],
        work: impl FnOnce(Block) -> Option<T>,
    ) -> Result<Option<T>> {
        if values.len() < LEAST_BLOCK || effort_of(expr) > MOST_EFFORT {
            return Ok(None);
        }
        self.spend(effort_of(expr) * values.len())?;
        Ok(work(Block { slot, values, slots: &self.slots }))
    }
}
