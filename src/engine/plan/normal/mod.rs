//! The normal form of a loop: its range as disjoint cases, and what the body does in each.
//!
//! The body is executed symbolically, with the loop's variable n left unknown. Where the next step
//! depends on something about n that a plan can use, the case is split on it, and each part is
//! executed afresh. So calls, conditionals and short inner loops vanish, however they are spelt,
//! and the order of evaluation is kept: nothing after a step that may fail is relied on.

mod arithmetic;
mod case;
mod class;
mod combination;
mod comparison;
mod execution;
mod folds;
mod functions;
mod polynomial;
mod sequences;
mod symbol;

pub use case::Case;
pub use class::Class;
pub use combination::Combination;
pub use functions::feature_of;
pub use polynomial::Polynomial;

use dashu_int::IBig;

use super::{Goal, Query, Speculator};
use crate::base::error::{Result, Span};
use crate::lang::program::{Node, Program};
use crate::lang::value::{Members, Value};
use case::Split;
use execution::{Costs, Execution, Factoring, Stop};

/// Bounds the memory of a normal form.
const MAX_CASES: usize = 1 << 18;
/// The least cost of making a case and executing it.
const COST_PER_CASE: u64 = 500;

/// Which splits are made, beside those on comparisons and primality.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Detail {
    /// On residue classes.
    pub classes: bool,
    /// On the factorisation of n.
    pub features: bool,
}

/// A case that may yield an item, or fail.
#[derive(Clone)]
pub struct Leaf {
    pub case: Case,
    /// What each n adds to the sum or the count, if that is known and nothing can fail.
    pub weight: Option<Combination>,
    /// A bit for each leading clause that is true wherever the case's polynomials are prime.
    pub proven: u64,
    /// A bit for each leading clause that tests one of those polynomials.
    pub tested: u64,
    pub costs: Costs,
    pub factorings: Vec<Factoring>,
}

#[derive(Clone, Default)]
pub struct NormalForm {
    pub leaves: Vec<Leaf>,
    /// The cost of the ordinary loop on the cases that yield nothing.
    pub skipped_cost: f64,
    /// The splits that were wanted and not allowed.
    pub missed: Detail,
    /// The first expression that could not be followed.
    pub obstacle: Option<Span>,
    /// The slots of the frame that were read.
    pub reads: Vec<usize>,
}

impl NormalForm {
    /// Splits no further once it would take more than `budget`.
    pub fn new(
        query: &Query,
        whole: Case,
        detail: Detail,
        budget: u64,
        speculator: &mut dyn Speculator,
    ) -> Result<Self> {
        let (mut form, deadline) = (Self::default(), speculator.work().cost() + budget);
        let mut pending = Vec::from_iter(whole.within(&whole.class.low, &whole.class.high));
        let mut cost_per_case = COST_PER_CASE;
        while let Some(case) = pending.pop() {
            speculator.work().charge(COST_PER_CASE as usize)?;
            let start = speculator.work().cost();
            let affordable = (deadline.saturating_sub(start) / cost_per_case) as usize;
            let room = affordable.min(MAX_CASES - form.leaves.len()).saturating_sub(pending.len());
            let execution = Execution::new(query, &case, speculator, &mut form, budget);
            match execution.allowing(detail, room).run() {
                Ok(Ok(leaf)) => form.leaves.push(leaf),
                Ok(Err(costs)) => form.skipped_cost += case.expected() * costs.total(),
                Err(Stop::Interrupted(error)) => return Err(error),
                Err(Stop::Split(split)) => {
                    if let Split::Signature(..) = split {
                        speculator.work().charge(100 * case.signatures().len())?;
                    }
                    pending.extend(case.split(split).into_iter().rev());
                }
            }
            let spent = COST_PER_CASE + speculator.work().cost() - start;
            cost_per_case = (3 * cost_per_case + spent) / 4;
        }
        Ok(form)
    }

    /// The form of a loop over a part of the range, which is this share of the whole.
    pub fn within(&self, low: &IBig, high: &IBig, share: f64) -> Self {
        let part = |leaf: &Leaf| {
            let (case, weight) = (leaf.case.within(low, high)?, leaf.weight.clone());
            Some(Leaf { case, weight, factorings: leaf.factorings.clone(), ..*leaf })
        };
        Self {
            leaves: self.leaves.iter().filter_map(part).collect(),
            skipped_cost: self.skipped_cost * share,
            reads: Vec::new(),
            ..*self
        }
    }

    /// Roughly how many n may yield.
    pub fn expected(&self) -> f64 {
        self.leaves.iter().map(|leaf| leaf.case.expected()).sum()
    }

    /// The cost of the ordinary loop, apart from making its items.
    pub fn cost(&self) -> f64 {
        let costs = self.leaves.iter().map(|leaf| leaf.case.expected() * leaf.costs.total());
        self.skipped_cost + costs.sum::<f64>()
    }
}

/// The value of an expression in a frame, if it is quick to find.
pub fn constant(
    program: &Program,
    item: &Node,
    frame: &dyn Fn(usize) -> Option<Value>,
    speculator: &mut dyn Speculator,
) -> Result<Option<Value>> {
    const BUDGET: u64 = 1 << 24;
    let query =
        &Query { program, slot: usize::MAX, clauses: &[], item, cost: 0, frame, goal: Goal::Every };
    let case = &Case::new(Members::Integers, IBig::ZERO, IBig::ZERO);
    match Execution::new(query, case, speculator, &mut NormalForm::default(), BUDGET).symbol(item) {
        Ok(symbol) => Ok(symbol.as_known().cloned()),
        Err(Stop::Interrupted(error)) => Err(error),
        Err(Stop::Split(_)) => unreachable!("no split is allowed"),
    }
}
