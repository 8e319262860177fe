//! The state of one reading, and the ways in which it can stop. The sibling files add what is read.

use std::rc::Rc;

use super::scope::{Scope, Sites};
use crate::base::error::Error;
use crate::engine::plan::query::{Query, Speculator};
use crate::lang::program::Node;

pub const COST_PER_NODE: usize = 100;
/// This leaves room for a definition that finds an exponent by recursion.
const MAX_DEPTH: usize = 300;
/// The stack that one level may need, and the size of a further segment.
const STACK: (usize, usize) = (128 << 10, 1 << 20);

pub enum Stop {
    Declined,
    /// The reading must start again, with the primes told apart by these too.
    Refine {
        modulus: u64,
        primes: Vec<u64>,
    },
    Interrupted(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Interrupted(error)
    }
}

pub type Result<T> = std::result::Result<T, Stop>;

pub fn require(holds: bool) -> Result<()> {
    if holds { Ok(()) } else { Err(Stop::Declined) }
}

/// Turns `Stop::Declined` into None, so that another way can be tried.
pub fn attempt<T>(result: Result<T>) -> Result<Option<T>> {
    if let Err(Stop::Declined) = result { Ok(None) } else { result.map(Some) }
}

pub struct Reader<'p, 'a> {
    pub query: &'p Query<'p>,
    pub sites: &'p Sites,
    pub speculator: &'p mut dyn Speculator<'a>,
    /// The open scopes, from the root on.
    pub scopes: Vec<Rc<Scope>>,
    /// In a loop over primes, the state of the present prime.
    pub at: Option<usize>,
    /// Whether n is known to be above 1 here, so that it has a prime factor.
    pub is_above_one: bool,
    /// If this is set, any value that is congruent modulo it will do for the next node.
    pub modulus: Option<u64>,
    /// How many remainders by the modulus have been dropped.
    pub dropped: usize,
    /// How many loops over ranges have been met.
    pub ranges: usize,
    /// Whether a loop over the primes or the divisors of a number has been read.
    pub has_met_loop: bool,
    /// If only a part of a body is read, this expression stands for n, and the evaluator's slots are
    /// not used.
    pub argument: Option<&'p Node>,
    deadline: u64,
    depth: usize,
}

impl<'p, 'a> Reader<'p, 'a> {
    pub fn new(
        query: &'p Query<'p>,
        sites: &'p Sites,
        speculator: &'p mut dyn Speculator<'a>,
        deadline: u64,
    ) -> Self {
        let scopes = vec![Rc::new(Scope::root(sites))];
        let (at, is_above_one, modulus, dropped, ranges, depth) = Default::default();
        Self {
            query,
            sites,
            speculator,
            scopes,
            at,
            is_above_one,
            modulus,
            dropped,
            ranges,
            has_met_loop: false,
            argument: None,
            deadline,
            depth,
        }
    }

    pub fn scope(&self) -> Rc<Scope> {
        self.scopes[self.scopes.len() - 1].clone()
    }

    /// Accounts for work that is about to be done, and declines once the budget is spent.
    pub fn spend(&mut self, cost: usize) -> Result<()> {
        let work = self.speculator.work();
        require(work.cost().saturating_add(cost as u64) <= self.deadline)?;
        Ok(work.charge(cost)?)
    }

    pub fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.spend(COST_PER_NODE)?;
        require(self.depth < MAX_DEPTH)?;
        self.depth += 1;
        let result = stacker::maybe_grow(STACK.0, STACK.1, || work(self));
        self.depth -= 1;
        result
    }

    /// Does the work with this modulus in force.
    pub fn modulo<T>(&mut self, modulus: Option<u64>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.modulus, modulus);
        let result = work(self);
        self.modulus = outer;
        result
    }
}
