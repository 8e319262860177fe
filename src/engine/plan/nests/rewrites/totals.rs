//! Solves the conditions for the ends of a variable, and takes out the sum of its own factor. That
//! is then a count of primes, or another sum over one variable.

use super::{Rewrite, Ways};
use crate::engine::plan::nests::algebra::Sum;

pub struct Totals;

impl Rewrite for Totals {
    fn name(&self) -> &'static str {
        "totals"
    }

    fn describe(&self) -> &'static str {
        "Solve for the ends of a loop, and sum its own factor"
    }

    fn apply<'s>(&self, sum: &'s Sum) -> Ways<'s> {
        // A sum with nothing else in it would only turn into itself.
        let variables = sum.variables().into_iter().filter(|_| sum.bounds.0.len() > 1);
        let is_new = |&variable: &_| sum.in_closed_form(variable).is_none();
        Box::new(variables.filter(is_new).filter_map(|variable| sum.as_totals(variable)))
    }
}
