//! Lazy sequences. Items are pushed to a consumer, which can stop the walk at any point.

use std::collections::HashSet;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::RangeInclusive;
use std::sync::Arc;

use dashu_int::IBig;

use super::evaluator::Evaluator;
use crate::fault::{Fault, Result};
use crate::syntax::tree::{Bounds, Clause, Comprehension, End, Expr, Function, Kind};
use crate::value::{List, ListBuilder, MAX_ITEMS, Members, Range, Value, too_many_items};

/// Walks nest on the stack, and comprehensions that feed each other can nest more of them than
/// the text has levels.
const MAX_WALKS: usize = 300;

pub type Walk = Result<ControlFlow<()>>;
pub type Consumer<'c, 'a> = &'c mut dyn FnMut(&mut Evaluator<'a>, Value) -> Walk;

pub enum Sequence<'e> {
    Range(Arc<Range>),
    List(Arc<List>),
    Comprehension(&'e Comprehension),
    First(u64, Box<Sequence<'e>>),
    Unique(Box<Sequence<'e>>),
}

impl Sequence<'_> {
    pub fn is_endless(&self) -> bool {
        match self {
            Self::Range(range) => range.high.is_none(),
            Self::List(_) | Self::First(..) => false,
            Self::Comprehension(comprehension) => loops_without_end(comprehension),
            Self::Unique(inner) => inner.is_endless(),
        }
    }

    pub fn check_finite(&self) -> Result<()> {
        if !self.is_endless() {
            return Ok(());
        }
        Err(Fault::new("this sequence is endless, and its end is needed here").help(
            "give it a bound, as in `primes <= 1000`, or take a part, as in `first 10 primes`",
        ))
    }

    /// A number of items that the sequence is known to have at least, without walking it.
    pub fn least_length(&self) -> u64 {
        match self {
            Self::List(list) => list.items().len() as u64,
            Self::First(limit, inner) => inner.least_length().min(*limit),
            Self::Range(range) => match range.width() {
                None => u64::MAX,
                Some(width) if range.members == Members::Integers => {
                    u64::try_from(width).unwrap_or(u64::MAX)
                }
                Some(_) => 0,
            },
            Self::Comprehension(_) | Self::Unique(_) => 0,
        }
    }

    pub fn machine_integers(&self) -> Option<RangeInclusive<i64>> {
        if let Self::Range(range) = self { range.machine_integers() } else { None }
    }

    /// The memory that no variable accounts for.
    pub fn unshared_bytes(&self) -> usize {
        match self {
            Self::List(list) if Arc::strong_count(list) == 1 => list.bytes(),
            _ => 0,
        }
    }
}

/// A row is always finite, so this never depends on what the slots hold.
fn loops_without_end(comprehension: &Comprehension) -> bool {
    fn is_endless(expr: &Expr) -> bool {
        match &expr.ungrouped().kind {
            Kind::Constant(Value::Range(range)) => range.high.is_none(),
            Kind::Primes(_, bounds) => match &**bounds {
                Bounds::None => true,
                Bounds::One(sign, _) => sign.is_lower_bound(),
                Bounds::Within(_) => false,
            },
            Kind::Comprehension(inner) => loops_without_end(inner),
            Kind::Call(Function::Unique, arguments) => arguments.0.iter().any(is_endless),
            _ => false,
        }
    }
    comprehension
        .clauses
        .iter()
        .any(|clause| matches!(clause, Clause::For { source, .. } if is_endless(source)))
}

/// Leaves the function if the consumer has had enough.
macro_rules! pass {
    ($walk:expr) => {
        if $walk?.is_break() {
            return Ok(std::ops::ControlFlow::Break(()));
        }
    };
}
pub(super) use pass;

impl<'a> Evaluator<'a> {
    /// Gives each item to `consumer`, and says whether that broke off.
    pub fn each(&mut self, sequence: &Sequence, consumer: Consumer<'_, 'a>) -> Walk {
        self.nested(sequence, |evaluator| evaluator.walk(sequence, consumer))
    }

    /// Accounts for the stack and the memory that a walk over `sequence` takes.
    pub fn nested(&mut self, sequence: &Sequence, walk: impl FnOnce(&mut Self) -> Walk) -> Walk {
        if self.walks == MAX_WALKS {
            return Err(Fault::new(format!(
                "at most {MAX_WALKS} sequences may run nested in each other"
            )));
        }
        self.walks += 1;
        let walk = self.holding(sequence.unshared_bytes(), walk);
        self.walks -= 1;
        walk
    }

    /// [`Self::each`] to the very end.
    pub fn all(
        &mut self,
        sequence: &Sequence,
        mut consumer: impl FnMut(&mut Self, Value) -> Result<()>,
    ) -> Result<()> {
        self.each(sequence, &mut |evaluator, item| consumer(evaluator, item).map(Continue))
            .map(drop)
    }

    fn walk(&mut self, sequence: &Sequence, consumer: Consumer<'_, 'a>) -> Walk {
        match sequence {
            Sequence::Range(range) if range.members == Members::Integers => {
                self.each_integer(range, consumer)
            }
            Sequence::Range(range) => self.each_prime(range, End::First, consumer),
            Sequence::List(list) => {
                for item in list.items() {
                    self.spend(item.bytes())?;
                    pass!(consumer(self, item.clone()));
                }
                Ok(Continue(()))
            }
            Sequence::Comprehension(comprehension) => {
                self.clauses(&comprehension.clauses, &comprehension.item, consumer)
            }
            Sequence::First(0, _) => Ok(Continue(())),
            Sequence::First(limit, inner) => {
                let (mut left, mut outcome) = (*limit, Continue(()));
                let _ = self.each(inner, &mut |evaluator, item| {
                    outcome = consumer(evaluator, item)?;
                    left -= 1;
                    Ok(if left == 0 { Break(()) } else { outcome })
                })?;
                Ok(outcome)
            }
            Sequence::Unique(inner) => {
                let (mut seen, mut allowance) = (HashSet::new(), self.allowance());
                let mut held = 0;
                let walk = self.each(inner, &mut |evaluator, item| {
                    evaluator.spend(64)?;
                    if !seen.insert(item.clone()) {
                        return Ok(Continue(()));
                    }
                    allowance.take(&item)?;
                    held += item.bytes();
                    evaluator.hold(item.bytes())?;
                    consumer(evaluator, item)
                });
                self.held -= held;
                walk
            }
        }
    }

    fn each_integer(&mut self, range: &Range, consumer: Consumer<'_, 'a>) -> Walk {
        if let Some(integers) = range.machine_integers() {
            return self.each_block(integers, |evaluator, block| {
                for n in block {
                    pass!(consumer(evaluator, n.into()));
                }
                Ok(Continue(()))
            });
        }
        let mut next = range.low.clone();
        while range.high.as_ref().is_none_or(|high| next <= *high) {
            let item = Value::from(next.clone());
            self.spend(item.bytes())?;
            pass!(consumer(self, item));
            next += IBig::ONE;
        }
        Ok(Continue(()))
    }

    /// Cuts a range into blocks. They start short, since a `first` may want only a few items.
    pub fn each_block(
        &mut self,
        integers: RangeInclusive<i64>,
        mut visit: impl FnMut(&mut Self, RangeInclusive<i64>) -> Walk,
    ) -> Walk {
        let (low, high) = integers.into_inner();
        let mut next = Some(low);
        while let Some(start) = next.filter(|&start| start <= high) {
            let done = start.abs_diff(low);
            // Only the outermost loop knows how far the statement is; its comprehension is a walk too.
            if self.walks <= 2 {
                self.control.report(done as f64 / (high.abs_diff(low) as f64 + 1.0));
            }
            let end = start.saturating_add(done.clamp(8, 512) as i64 - 1).min(high);
            self.spend(16 * (end - start + 1) as usize)?;
            pass!(visit(self, start..=end));
            next = end.checked_add(1);
        }
        Ok(Continue(()))
    }

    pub fn collect(&mut self, sequence: &Sequence) -> Result<Arc<List>> {
        match sequence {
            Sequence::List(list) => Ok(Arc::clone(list)),
            _ => Ok(self.gather(sequence)?.finish()),
        }
    }

    /// The items in a list of their own.
    pub fn gather(&mut self, sequence: &Sequence) -> Result<ListBuilder> {
        sequence.check_finite()?;
        if sequence.least_length() > MAX_ITEMS as u64 {
            return Err(too_many_items());
        }
        let mut list = self.list_builder();
        self.all(sequence, |_, item| list.push(item))?;
        Ok(list)
    }
}
