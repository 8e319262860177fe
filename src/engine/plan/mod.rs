//! Chooses how to answer a question about a sequence without visiting every item. This is the only
//! place that looks for shapes; whatever it declines, the evaluator walks. `docs/planner.md` says
//! what is planned.

mod candidates;
mod choice;
mod explain;
mod normal;
mod progressions;
mod ranges;
mod shortcuts;
mod totals;
mod windows;
mod wording;

pub use choice::{Plan, Planner, next_candidate};
pub use explain::{Explained, explain};
pub use normal::feature_of;
pub use ranges::item_of_range;
pub use shortcuts::{Answer, equality, fold, narrow, take};
pub use windows::{Items, Windows};

use crate::base::error::Result;
use crate::lang::builtins::Fold;
use crate::lang::program::{Clause, Node, Program};
use crate::lang::value::Value;
use crate::lang::workspace::Workspace;

/// A `for` clause over a range, with what comes after it.
#[derive(Clone, Copy)]
pub struct Query<'q> {
    pub program: &'q Program<'q>,
    /// Of the loop's variable.
    pub slot: usize,
    pub clauses: &'q [Clause],
    pub item: &'q Node,
    /// Of one pass through the clauses and the item, in the plain evaluator.
    pub cost: usize,
    /// The values of the other slots, where they are known.
    pub frame: &'q dyn Fn(usize) -> Option<Value>,
    pub goal: Goal,
}

/// What is wanted of a loop's items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Sum,
    Count,
    /// Each of them, in order.
    Every,
    /// They come in order until the sink has had enough.
    Search,
}

impl Goal {
    pub fn new(fold: Option<Fold>, needs_end: bool) -> Self {
        match fold {
            Some(Fold::Sum) => Self::Sum,
            Some(Fold::Count) => Self::Count,
            _ if needs_end => Self::Every,
            _ => Self::Search,
        }
    }

    fn is_total(self) -> bool {
        matches!(self, Self::Sum | Self::Count)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Method {
    /// Item by item, on all the items.
    Loop,
    /// Item by item, on the intervals and residue classes that can yield.
    Stride,
    Formula,
    PolynomialSieve,
    FactorSieve,
    CountingEngine,
    Tables,
    Walk,
}

impl Method {
    pub const COUNT: usize = Self::Walk as usize + 1;

    /// In JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Loop => "loop",
            Self::Stride => "stride",
            Self::Formula => "formula",
            Self::PolynomialSieve => "polynomial_sieve",
            Self::FactorSieve => "factor_sieve",
            Self::CountingEngine => "counting_engine",
            Self::Tables => "prime_tables",
            Self::Walk => "factor_walk",
        }
    }
}

/// What planning needs of the evaluator.
pub trait Speculator<'a> {
    fn work(&mut self) -> &mut Workspace<'a>;

    /// The value of an expression with no variable in it. None if it fails or would take long.
    fn speculate(&mut self, node: &Node) -> Result<Option<Value>>;
}

/// What a plan is chosen under.
#[derive(Clone, Copy)]
struct Terms {
    /// The bytes that it may take.
    memory: usize,
    /// The nanoseconds that working it out may take.
    budget: f64,
    /// For tests: a method to be used wherever it applies, whatever it costs.
    forced: Option<Method>,
}

impl Terms {
    /// The least of these is the best way.
    fn rank(self, mut methods: impl Iterator<Item = Method>, cost: f64) -> (bool, u64) {
        (!methods.any(|method| Some(method) == self.forced), cost.abs().to_bits())
    }
}
