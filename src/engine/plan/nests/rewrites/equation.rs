//! Solves an equation that is linear in a variable, which takes that variable away.

use super::{Rewrite, Ways};
use crate::engine::plan::nests::algebra::{Change, Expr, Operation, Sum};

pub struct Equation;

impl Rewrite for Equation {
    fn name(&self) -> &'static str {
        "equation"
    }

    fn describe(&self) -> &'static str {
        "Solve the equation for one variable"
    }

    fn apply<'s>(&self, sum: &'s Sum) -> Ways<'s> {
        let equations = sum.conditions.iter().filter(|it| *it.operation() == Operation::Zero);
        let solutions = equations.flat_map(|test| {
            sum.variables().into_iter().filter_map(|variable| {
                let [rest, slope]: [Expr; 2] =
                    test.operands()[0].polynomial_in(variable)?.try_into().ok()?;
                let sign =
                    [1, -1].into_iter().find(|&sign| sum.bounds.is_positive(&(&slope * sign)))?;
                // The equation stays, and comes to say that the division is exact.
                let (value, is_unit) =
                    (sum.bounds.floor(&(rest * -sign), &(&slope * sign)), (slope * sign).is_one());
                Some((!is_unit, Change { variable, value, interval: None }))
            })
        });
        let best = solutions.min_by_key(|it| it.0);
        Box::new(best.and_then(|(_, change)| Some(vec![sum.changed(&[change])?])).into_iter())
    }

    fn is_decisive(&self) -> bool {
        true
    }
}
