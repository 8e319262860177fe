//! The resources of a running statement: the prime engines, and the accounts of its cost and
//! memory.

use std::cell::Cell;
use std::io::{self, Read};
use std::rc::Rc;
use std::sync::Arc;

use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::games::draws::Draws;
use crate::games::pig::Solver;
use crate::lang::value::{
    Allowance, List, ListBuilder, ListIndexes, MAX_BYTES, Value, too_many_bytes,
};
use crate::math::counting::Counter;
use crate::math::factoring::Factorer;
use crate::math::sieve::factors::Factored;

/// The cost between two polls: about a millisecond.
const COST_BETWEEN_POLLS: u64 = 1 << 20;

/// The engines last from one statement to the next. A clone shares the tables that they build.
#[derive(Clone, Default)]
pub struct Engines {
    pub counter: Counter,
    pub factorer: Factorer,
    pub solver: Solver,
}

/// The world outside the evaluator. Only the thread that runs the statement can reach it.
pub trait Outside {
    /// Shows the output so far.
    fn flush(&self) -> io::Result<()>;

    /// Opens a file for `read`.
    fn open(&self, name: &str, control: &Control) -> Result<Box<dyn Read>>;
}

pub struct Workspace<'a> {
    pub control: &'a Control,
    pub engines: &'a mut Engines,
    /// A worker thread has no access to the outside.
    pub outside: Option<&'a dyn Outside>,
    /// The memory that the variables and the unfinished work take.
    held: Rc<Cell<usize>>,
    /// The factorisations that the enclosing planned loops have sieved. The innermost loop's come
    /// last.
    pub factored: Vec<Arc<Factored>>,
    pub indexes: ListIndexes,
    /// The generator for `random`. A worker thread has none, and neither has a Pig rule.
    pub draws: Option<Draws>,
    /// An estimate of the nanoseconds worked so far, which is the same on every machine.
    cost: u64,
    next_poll: u64,
}

impl<'a> Workspace<'a> {
    pub fn new(
        control: &'a Control,
        engines: &'a mut Engines,
        outside: Option<&'a dyn Outside>,
        held: usize,
    ) -> Self {
        Self {
            control,
            engines,
            outside,
            held: Rc::new(held.into()),
            factored: Vec::new(),
            indexes: ListIndexes::default(),
            draws: None,
            cost: 0,
            next_poll: COST_BETWEEN_POLLS,
        }
    }

    /// Makes a workspace for another program that runs within this one, such as a Pig rule.
    pub fn reborrow(&mut self) -> Workspace<'_> {
        let held = self.held();
        Workspace::new(self.control, self.engines, self.outside, held)
    }

    /// Only a rule shows this error: after any error, a worker's job is done again by the leader.
    #[inline]
    pub fn draws(&mut self) -> Result<&mut Draws> {
        self.draws.as_mut().ok_or_else(random_in_a_rule)
    }

    pub fn cost(&self) -> u64 {
        self.cost
    }

    /// Accounts for work that is about to be done, and polls now and then.
    #[inline]
    pub fn charge(&mut self, cost: usize) -> Result<()> {
        self.cost += cost as u64;
        if self.cost < self.next_poll { Ok(()) } else { self.poll() }
    }

    /// Shows the output so far, and fails if the statement must stop.
    #[cold]
    pub fn poll(&mut self) -> Result<()> {
        self.next_poll = self.cost + COST_BETWEEN_POLLS;
        self.outside.map_or(Ok(()), Outside::flush)?;
        Ok(self.control.check()?)
    }

    #[inline]
    pub fn held(&self) -> usize {
        self.held.get()
    }

    /// Counts `bytes` against the limit on memory, until the guard is dropped.
    #[inline]
    pub fn hold(&self, bytes: usize) -> Held {
        self.held.set(self.held() + bytes);
        Held { total: self.held.clone(), bytes }
    }

    pub fn allowance(&self) -> Allowance {
        Allowance::new(self.held())
    }

    pub fn list_builder(&self) -> ListBuilder {
        ListBuilder::new(self.allowance())
    }

    pub fn list_of(&self, items: impl IntoIterator<Item = Value>) -> Result<Arc<List>> {
        let mut list = self.list_builder();
        items.into_iter().try_for_each(|item| list.push(item))?;
        Ok(list.finish())
    }

    /// Halves a long slice about its median first, so that no step is too long to cancel.
    pub fn sort(&mut self, items: &mut [Value]) -> Result<()> {
        self.charge(50 * items.len())?;
        if items.len() <= 1 << 18 {
            items.sort();
        } else if !items.is_sorted() {
            let (below, _, above) = items.select_nth_unstable(items.len() / 2);
            self.sort(below)?;
            self.sort(above)?;
        }
        Ok(())
    }
}

pub fn random_in_a_rule() -> Error {
    Error::new("a Pig rule cannot use `random`")
        .help("a rule makes the same choice whenever it sees the same scores")
}

/// Memory that counts against the limit for as long as this guard lives.
#[must_use]
pub struct Held {
    total: Rc<Cell<usize>>,
    bytes: usize,
}

impl Held {
    /// Holds `bytes` more, and fails if the total then passes the limit.
    #[inline]
    pub fn grow(&mut self, bytes: usize) -> Result<()> {
        self.resize(self.bytes + bytes);
        if self.total.get() > MAX_BYTES { Err(too_many_bytes()) } else { Ok(()) }
    }

    #[inline]
    pub fn resize(&mut self, bytes: usize) {
        self.total.set(self.total.get() + bytes - std::mem::replace(&mut self.bytes, bytes));
    }
}

impl Drop for Held {
    #[inline]
    fn drop(&mut self) {
        self.resize(0);
    }
}
