//! Sinks receive the items of a sequence as it is iterated, and may stop it.

use std::ops::ControlFlow::{Break, Continue};

use dashu_int::IBig;

use super::{Evaluator, Flow, or_break};
use crate::base::error::Result;
use crate::lang::builtins::Fold;
use crate::lang::column::Column;
use crate::lang::value::{Allowance, LargeNumbers, Value, ValueSet};
use crate::lang::workspace::{Held, Workspace};

pub trait Sink {
    fn item(&mut self, evaluator: &mut Evaluator, item: Value) -> Flow;

    /// Receives each lane in turn. The column has no fallbacks, and any rows are packed.
    fn column(&mut self, evaluator: &mut Evaluator, items: &Column) -> Flow {
        for lane in 0..items.lanes() {
            or_break!(self.item(evaluator, items.item(lane)));
        }
        Ok(Continue(()))
    }

    /// Whether the sink needs every item. If so, an endless sequence is refused. If not, a loop
    /// works only a little ahead.
    fn needs_end(&self) -> bool;

    /// If the sink is a fold, a worker thread can condense items before sending them.
    fn fold(&self) -> Option<Fold> {
        None
    }

    /// What `min` or `max` will compare the next item with.
    fn best(&self) -> Best {
        Best::Other
    }

    /// Whether the sink now takes each fraction as its nearest real, which a worker can work out.
    fn rounds_fractions(&self) -> bool {
        false
    }

    /// Whether the sink folds the items of one comprehension, and has had none yet.
    fn awaits_comprehension(&self) -> bool {
        false
    }

    /// Receives the sum or the count of some items, in place of the items.
    fn total(&mut self, _total: IBig) -> Result<()> {
        unreachable!("only a sum or a count is given totals")
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Best {
    None,
    Number,
    /// It is of another kind, or is not known.
    Other,
}

/// Makes a closure into a sink.
pub struct Each<F> {
    pub needs_end: bool,
    pub item: F,
}

impl<F: FnMut(&mut Evaluator, Value) -> Flow> Sink for Each<F> {
    fn item(&mut self, evaluator: &mut Evaluator, item: Value) -> Flow {
        (self.item)(evaluator, item)
    }

    fn needs_end(&self) -> bool {
        self.needs_end
    }
}

/// `first N`: passes on at most `left` items, which is at least one.
pub struct Limit<'c> {
    pub left: u64,
    pub next: &'c mut dyn Sink,
    /// Whether `next` stopped the iteration before the limit did.
    pub next_is_done: bool,
}

impl Limit<'_> {
    fn after(&mut self, passed: usize, flow: Flow) -> Flow {
        self.left -= passed as u64;
        self.next_is_done = flow?.is_break();
        Ok(if self.left == 0 || self.next_is_done { Break(()) } else { Continue(()) })
    }
}

impl Sink for Limit<'_> {
    fn item(&mut self, evaluator: &mut Evaluator, item: Value) -> Flow {
        let flow = self.next.item(evaluator, item);
        self.after(1, flow)
    }

    fn column(&mut self, evaluator: &mut Evaluator, items: &Column) -> Flow {
        let passed = self.left.min(items.lanes() as u64) as usize;
        let flow = match passed == items.lanes() {
            true => self.next.column(evaluator, items),
            false => self.next.column(evaluator, &items.gather(0..passed)),
        };
        self.after(passed, flow)
    }

    fn needs_end(&self) -> bool {
        false
    }
}

/// `unique`: passes on each item the first time that it comes.
pub struct Distinct<'c> {
    seen: ValueSet,
    large: LargeNumbers,
    allowance: Allowance,
    held: Held,
    next: &'c mut dyn Sink,
}

impl<'c> Distinct<'c> {
    pub fn new(work: &Workspace, next: &'c mut dyn Sink) -> Self {
        let (allowance, held) = (work.allowance(), work.hold(0));
        Self { seen: ValueSet::default(), large: LargeNumbers::default(), allowance, held, next }
    }

    #[inline]
    fn keep(&mut self, item: &Value) -> Result<()> {
        let hint = "`unique` has to hold each different item that it has seen";
        self.allowance.take(item).map_err(|error| error.help(hint))?;
        self.held.grow(item.bytes())
    }
}

impl Sink for Distinct<'_> {
    fn item(&mut self, evaluator: &mut Evaluator, item: Value) -> Flow {
        evaluator.work.charge(32 + item.bytes())?;
        self.large.admit(&item)?;
        if !self.seen.insert(&item) {
            return Ok(Continue(()));
        }
        self.keep(&item)?;
        self.next.item(evaluator, item)
    }

    fn column(&mut self, evaluator: &mut Evaluator, items: &Column) -> Flow {
        let ints = match items {
            Column::Ints(ints) if self.large.admits_all(ints) => ints,
            _ => {
                let item = |evaluator: &mut Evaluator, item| self.item(evaluator, item);
                return Each { needs_end: false, item }.column(evaluator, items);
            }
        };
        evaluator.work.charge(8 * ints.len())?;
        // With nothing between the look-ups, their cache misses overlap.
        let mut new: Vec<_> = ints.iter().copied().filter(|&n| self.seen.insert_word(n)).collect();
        let refused = new
            .iter()
            .enumerate()
            .find_map(|(at, &n)| self.keep(&n.into()).err().map(|error| (at, error)));
        new.truncate(refused.as_ref().map_or(usize::MAX, |&(at, _)| at));
        or_break!(self.next.column(evaluator, &Column::Ints(new)));
        refused.map_or(Ok(Continue(())), |(_, error)| Err(error))
    }

    fn needs_end(&self) -> bool {
        self.next.needs_end()
    }
}
