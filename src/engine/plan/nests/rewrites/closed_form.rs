//! Solves the conditions for the ends of a variable, and sums a polynomial in it by a formula.

use super::{Rewrite, Ways};
use crate::engine::plan::nests::algebra::Sum;

pub struct ClosedForm;

impl Rewrite for ClosedForm {
    fn name(&self) -> &'static str {
        "closed_form"
    }

    fn describe(&self) -> &'static str {
        "Solve for the ends of a loop, and sum it by a formula"
    }

    fn apply<'s>(&self, sum: &'s Sum) -> Ways<'s> {
        Box::new(sum.variables().into_iter().filter_map(|variable| sum.in_closed_form(variable)))
    }
}
