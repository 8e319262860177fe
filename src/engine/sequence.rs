//! A lazy sequence: a description of its items, which the planner can read.

use std::ops;
use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::lang::builtins::Divisors;
use crate::lang::program::Comprehension;
use crate::lang::reader::Request;
use crate::lang::value::{List, Members, Number, Range, Value};

/// Definitions can wrap a sequence more often than a statement can nest.
const MAX_WRAPPERS: usize = 1000;

#[derive(Clone)]
pub enum Sequence<'p> {
    Range(Arc<Range>),
    /// Some or all of a list's items.
    List(Arc<List>, ops::Range<usize>),
    Divisors(Arc<Divisors>),
    Comprehension(&'p Comprehension, Frame),
    File(Arc<Request>),
    /// The first items of another sequence, up to this number.
    First(Number, Box<Sequence<'p>>),
    Unique(Box<Sequence<'p>>),
    /// The members of a finite range, from the last to the first.
    Reversed(Arc<Range>),
    Joined(Vec<Sequence<'p>>),
}

/// Where a comprehension's slots are.
#[derive(Clone)]
pub enum Frame {
    /// The slots are on the evaluator's stack, from this position.
    Live(usize),
    /// The slots were copied from a call that has returned.
    Captured(Arc<[Value]>),
}

pub fn endless() -> Error {
    Error::too_long("this sequence is endless, and its end is needed here")
        .help("give it a bound, as in `primes <= 1000`, or take a part, as in `first 10 primes`")
}

impl Sequence<'_> {
    pub fn list(list: Arc<List>) -> Self {
        let all = 0..list.items().len();
        Self::List(list, all)
    }

    pub fn range(range: Range) -> Self {
        Self::Range(Arc::new(range))
    }

    pub fn first(&self, n: Number) -> Result<Self> {
        Ok(Self::First(n, self.clone().wrapped()?))
    }

    /// Boxes the sequence for another to wrap, unless the wrappers are nested too deep.
    pub fn wrapped(self) -> Result<Box<Self>> {
        if self.depth() > MAX_WRAPPERS {
            return Err(Error::new(format!(
                "`first`, `unique` and `join` may be nested at most {MAX_WRAPPERS} deep"
            )));
        }
        Ok(Box::new(self))
    }

    fn depth(&self) -> usize {
        1 + self.parts().iter().map(Self::depth).max().unwrap_or(0)
    }

    /// Returns the sequences that this one takes its items from.
    fn parts(&self) -> &[Self] {
        match self {
            Self::First(_, inner) | Self::Unique(inner) => std::slice::from_ref(inner),
            Self::Joined(parts) => parts,
            _ => &[],
        }
    }

    /// Gives each comprehension its own copy of the slots of a call that is about to return.
    pub fn capture(&mut self, slots: &[Value]) {
        match self {
            Self::Comprehension(_, frame @ Frame::Live(_)) => {
                *frame = Frame::Captured(slots.into())
            }
            Self::First(_, inner) | Self::Unique(inner) => inner.capture(slots),
            Self::Joined(parts) => parts.iter_mut().for_each(|part| part.capture(slots)),
            _ => {}
        }
    }

    /// Fails for an endless range. An endless comprehension is found out only when it is iterated.
    pub fn check_finite(&self) -> Result<()> {
        match self {
            Self::Range(range) if range.high.is_none() => Err(endless()),
            Self::Unique(_) | Self::Joined(_) => {
                self.parts().iter().try_for_each(Self::check_finite)
            }
            _ => Ok(()),
        }
    }

    /// Returns a lower bound on the number of items, without doing any work.
    pub fn least_length(&self) -> u64 {
        match self {
            Self::List(_, part) => part.len() as u64,
            Self::First(limit, inner) => {
                inner.least_length().min(limit.as_u64().unwrap_or(u64::MAX))
            }
            Self::Joined(parts) => {
                parts.iter().map(Self::least_length).fold(0, u64::saturating_add)
            }
            Self::Range(range) | Self::Reversed(range) => match range.width() {
                None => u64::MAX,
                Some(width) if range.members == Members::Integers => {
                    u64::try_from(width).unwrap_or(u64::MAX)
                }
                Some(_) => 0,
            },
            Self::Divisors(_) | Self::Comprehension(..) | Self::File(_) | Self::Unique(_) => 0,
        }
    }

    /// Returns the memory that is not already counted as a variable's.
    pub fn unshared_bytes(&self) -> usize {
        match self {
            Self::List(list, _) if Arc::strong_count(list) == 1 => list.bytes(),
            Self::Range(range) | Self::Reversed(range) => range.bytes(),
            Self::Comprehension(_, Frame::Captured(slots)) => {
                slots.iter().map(Value::unshared_bytes).sum()
            }
            _ => self.parts().iter().map(Self::unshared_bytes).sum(),
        }
    }
}
