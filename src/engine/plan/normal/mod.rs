//! Finds the normal form of a loop: its range as disjoint cases, and what the body does in each.
//!
//! The body is executed symbolically, with the loop's variable n left unknown. Where the next step
//! depends on a fact about n that a plan can use, the case is split on that fact, and each part is
//! executed afresh. So calls, conditionals and short inner loops vanish, however they are spelt.
//! The order of evaluation is kept: nothing after a step that may fail is relied on.

mod arithmetic;
mod case;
mod class;
mod combination;
mod comparison;
mod execution;
mod folds;
mod form;
mod functions;
mod polynomial;
mod sequences;
mod spellings;
mod symbol;
mod trial_division;

pub use arithmetic::MAX_DEGREE;
pub use case::Case;
pub use class::Class;
pub use combination::{Atom, Combination};
pub use form::{Detail, Leaf, Need, NormalForm};
pub use functions::{arithmetic_function, cost_to_factor, function_of_fold};
pub use polynomial::Polynomial;

use dashu_int::IBig;

use super::query::{Query, Speculator};
use crate::base::error::Result;
use crate::lang::program::{Node, Program};
use crate::lang::value::{Members, Value};
use case::Split;
use execution::{Execution, Stop};

/// This bounds the memory of a normal form.
const MAX_CASES: usize = 1 << 18;
/// The least cost of making a case and executing it.
const COST_PER_CASE: u64 = 500;

impl NormalForm {
    /// Finds the normal form. Cases are not split further once that would cost more than `budget`.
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
}

/// The value of an expression, given the speculator's slots, if it is quick to find.
pub fn constant(
    program: &Program,
    item: &Node,
    speculator: &mut dyn Speculator,
) -> Result<Option<Value>> {
    const BUDGET: u64 = 1 << 24;
    let query = &Query::of(program, usize::MAX, &[], item, 0);
    let case = &Case::new(Members::Integers, IBig::ZERO, IBig::ZERO);
    match Execution::new(query, case, speculator, &mut NormalForm::default(), BUDGET).symbol(item) {
        Ok(symbol) => Ok(symbol.as_known().cloned()),
        Err(Stop::Interrupted(error)) => Err(error),
        Err(Stop::Split(_)) => unreachable!("no split is allowed"),
    }
}
