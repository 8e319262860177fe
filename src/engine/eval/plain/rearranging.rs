//! The functions that rearrange the items of sequences: `sort`, `reverse`, `tally`, `join` and
//! `undigits`.

use std::ops::ControlFlow::Continue;
use std::slice::from_ref;

use foldhash::HashMap;

use crate::base::error::{Cause, Place, Result};
use crate::engine::eval::{Evaluator, Flow, Sink};
use crate::engine::sequence::Sequence;
use crate::lang::builtins::digits;
use crate::lang::program::Node;
use crate::lang::value::{Allowance, LargeNumbers, List, MAX_ITEMS, Number, Value, too_many_items};
use crate::lang::workspace::Held;

impl<'a> Evaluator<'a> {
    pub(super) fn sorted(&mut self, operand: &Node, frame: usize) -> Result<Value> {
        let sequence = self.sequence(operand, frame)?;
        let mut list = self
            .gather(&sequence)
            .map_err(|error| match error.cause() {
                Cause::TooLong if sequence.check_finite().is_ok() => {
                    error.help("`sort` has to hold every item; `min` and `max` need no sorting")
                }
                _ => error,
            })
            .at(operand.span)?;
        self.work.sort(list.items_mut())?;
        list.items_mut().windows(2).try_for_each(|pair| pair[0].compare(&pair[1]).map(drop))?;
        Ok(Value::List(list.finish()))
    }

    pub(super) fn reversed(&mut self, operand: &Node, frame: usize) -> Result<Sequence<'a>> {
        Ok(match self.finite(operand, frame)? {
            Sequence::Range(range) => Sequence::Reversed(range),
            Sequence::Reversed(range) => Sequence::Range(range),
            other => {
                let mut list = self.gather(&other).at(operand.span)?;
                list.items_mut().reverse();
                Sequence::list(list.finish())
            }
        })
    }

    /// Makes a sorted table of the distinct items, each followed by its count.
    pub(super) fn tally(&mut self, operand: &Node, frame: usize) -> Result<Value> {
        let sequence = self.finite(operand, frame)?;
        if let Sequence::Range(_) | Sequence::Reversed(_) = sequence
            && sequence.least_length() > MAX_ITEMS as u64 / 2
        {
            return Err(too_many_items().help(TALLY_HINT).at(operand.span));
        }
        let (allowance, held) = (self.work.allowance(), self.work.hold(0));
        let mut tally =
            Tally { counts: HashMap::default(), large: LargeNumbers::default(), allowance, held };
        let _ = self.iterate(&sequence, &mut tally).at(operand.span)?;
        let mut rows = self.work.list_builder();
        for (item, count) in tally.counts {
            self.work.charge(100)?;
            let cells = if let Value::List(row) = &item { row.items() } else { from_ref(&item) };
            rows.push(Value::List(List::short(
                cells.iter().cloned().chain([count.into()]).collect(),
            )))?;
        }
        self.work.sort(rows.items_mut())?;
        // If the rows differ in length, the sort above has compared counts with cells, so sort
        // again without the counts.
        let width = |row: &Value| without_count(row).len();
        if rows.items_mut().array_windows().any(|[a, b]| width(a) != width(b)) {
            rows.items_mut().sort_by(|a, b| without_count(a).cmp(without_count(b)));
        }
        Ok(Value::List(rows.finish()))
    }

    pub(super) fn joined<'e>(&mut self, parts: &'e [Node], frame: usize) -> Result<Sequence<'e>>
    where
        'a: 'e,
    {
        let (mut sequences, mut held) = (Vec::new(), self.work.hold(0));
        for part in parts {
            let sequence = self.evaluate(part, frame)?.into_sequence();
            let sequence =
                sequence.unwrap_or_else(|single| Sequence::list(List::short([single].into())));
            held.grow(size_of::<Sequence>() + sequence.unshared_bytes())?;
            sequences.push(*sequence.wrapped()?);
        }
        Ok(Sequence::Joined(sequences))
    }

    pub(super) fn undigits(&mut self, [operand, base]: &[Node; 2], frame: usize) -> Result<Number> {
        let sequence = self.sequence(operand, frame)?;
        let list = self.collect(&sequence).at(operand.span)?;
        let base = self.holding(list.bytes(), |it| it.argument(base, frame, digits::BASE))?;
        digits::undigits(&mut self.work, list.items(), &base).at(operand.span)
    }
}

const TALLY_HINT: &str = "`tally` has to hold a row for each different item";

fn without_count(row: &Value) -> &[Value] {
    match row {
        Value::List(row) if let [cells @ .., _] = row.items() => cells,
        _ => &[],
    }
}

struct Tally {
    counts: HashMap<Value, u64>,
    large: LargeNumbers,
    allowance: Allowance,
    held: Held,
}

impl Sink for Tally {
    #[inline]
    fn item(&mut self, evaluator: &mut Evaluator, item: Value) -> Flow {
        evaluator.work.charge(item.bytes())?;
        self.large.admit(&item)?;
        if let Some(count) = self.counts.get_mut(&item) {
            *count += 1;
        } else {
            for cell in [&item, &Value::from(0i64)] {
                self.allowance.take(cell).map_err(|error| error.help(TALLY_HINT))?;
            }
            self.held.resize(self.allowance.bytes());
            self.counts.insert(item, 1);
        }
        Ok(Continue(()))
    }

    fn needs_end(&self) -> bool {
        true
    }
}
