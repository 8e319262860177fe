//! What one statement has at hand while it runs.

use std::sync::Arc;

use super::rule_tables::RuleTables;
use crate::control::Control;
use crate::event::{Event, Report, Sink};
use crate::fault::Result;
use crate::games::pig::Solver;
use crate::primes::counting::Counter;
use crate::primes::factoring::Factorer;
use crate::session::Variables;
use crate::value::{Allowance, List, ListBuilder, MAX_BYTES, Value, too_many_bytes};

/// The effort between two looks at the clock. A unit is about a nanosecond or two.
const EFFORT_BETWEEN_POLLS: usize = 1 << 20;

/// Work kept from one statement to the next. It changes no result, so a failure need not undo it.
#[derive(Default)]
pub struct Caches {
    pub counter: Counter,
    pub factorer: Factorer,
    pub solver: Solver,
    pub rule_tables: RuleTables,
}

pub struct Evaluator<'a> {
    /// The text that the spans point into.
    pub text: &'a str,
    pub variables: &'a Variables,
    pub caches: &'a mut Caches,
    pub control: &'a Control,
    pub sink: &'a mut dyn Sink,
    /// The current value of each name that a `for` or a Pig rule binds.
    pub slots: Vec<Value>,
    /// The memory that the variables and the unfinished work take.
    pub held: usize,
    /// How many sequences are being walked, one inside another.
    pub walks: usize,
    effort: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        text: &'a str,
        variables: &'a Variables,
        caches: &'a mut Caches,
        control: &'a Control,
        sink: &'a mut dyn Sink,
    ) -> Self {
        Self {
            text,
            variables,
            caches,
            control,
            sink,
            slots: Vec::new(),
            held: variables.bytes(),
            walks: 0,
            effort: 0,
        }
    }

    /// Accounts for work that is about to be done, and now and then shows the output so far and
    /// looks for a reason to stop.
    #[inline]
    pub fn spend(&mut self, effort: usize) -> Result<()> {
        self.effort = self.effort.saturating_add(effort);
        if self.effort < EFFORT_BETWEEN_POLLS { Ok(()) } else { self.poll() }
    }

    #[cold]
    pub fn poll(&mut self) -> Result<()> {
        self.effort = 0;
        self.sink.flush()?;
        Ok(self.control.check()?)
    }

    /// Runs `work` with `bytes` less memory to spare.
    pub fn holding<T>(&mut self, bytes: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        self.held += bytes;
        let result = work(self);
        self.held -= bytes;
        result
    }

    /// Sets `bytes` aside until they are taken off `held` again.
    pub fn hold(&mut self, bytes: usize) -> Result<()> {
        self.held += bytes;
        if self.held > MAX_BYTES { Err(too_many_bytes()) } else { Ok(()) }
    }

    pub fn allowance(&self) -> Allowance {
        Allowance::new(self.held)
    }

    pub fn list_builder(&self) -> ListBuilder {
        ListBuilder::new(self.allowance())
    }

    pub fn list_of(&self, items: impl IntoIterator<Item = Value>) -> Result<Arc<List>> {
        let mut list = self.list_builder();
        items.into_iter().try_for_each(|item| list.push(item))?;
        Ok(list.finish())
    }

    /// Reports a result, unless it comes too late.
    pub fn emit(&mut self, event: Event) -> Result<()> {
        self.control.check()?;
        Ok(self.sink.emit(event)?)
    }

    pub fn report(&mut self, report: Report) -> Result<()> {
        self.emit(Event::Report(report))
    }
}
