//! Makes the argument of a function a variable of its own, so `f(n + 1)` becomes `f(n)` on a shifted
//! range, and `f(a + b)` a sum over a + b.

use std::collections::BTreeSet;

use super::{Rewrite, Ways};
use crate::engine::plan::nests::algebra::{Change, Expr, Operation, Sum};

pub struct Shift;

impl Rewrite for Shift {
    fn name(&self) -> &'static str {
        "shift"
    }

    fn describe(&self) -> &'static str {
        "Shift a variable"
    }

    fn apply<'s>(&self, sum: &'s Sum) -> Ways<'s> {
        let arguments = offset_arguments(sum);
        let count = arguments.len();
        Box::new(arguments.into_iter().flat_map(move |argument| {
            sum.variables().into_iter().filter_map(move |variable| {
                let [rest, sign]: [Expr; 2] = argument.polynomial_in(variable)?.try_into().ok()?;
                sign.power(2).is_one().then_some(())?;
                let (value, interval) =
                    ((Expr::from(variable) - rest) * sign, Some(sum.bounds.of(argument)));
                let shifted = sum.changed(&[Change { variable, value, interval }])?;
                (offset_arguments(&shifted).len() < count).then(|| vec![shifted])
            })
        }))
    }
}

/// The arguments and the divisors that have several terms.
fn offset_arguments(sum: &Sum) -> BTreeSet<&Expr> {
    let arguments = sum.all_atoms().into_iter().filter_map(|atom| match atom.parts() {
        (Operation::Function(_) | Operation::Written(_) | Operation::Prime, [argument])
        | (Operation::Floor, [_, argument]) => Some(argument),
        _ => None,
    });
    arguments.filter(|it| it.terms().len() > 1).collect()
}
