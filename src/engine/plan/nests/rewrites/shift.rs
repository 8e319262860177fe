//! Makes the argument of a function a variable of its own, so `f(n + 1)` becomes `f(n)` on a shifted
//! range, `f(2*n + 1)` a sum over the odd numbers, and `f(a + b)` a sum over a + b.

use std::collections::BTreeSet;

use dashu_int::ops::Abs;

use super::{Rewrite, Ways};
use crate::engine::plan::nests::algebra::{Atom, Change, Expr, Operation, Sum, Variable};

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
                let shifted = over_argument(sum, variable, argument)?;
                (offset_arguments(&shifted).len() < count).then(|| vec![shifted])
            })
        }))
    }
}

/// Gives the variable the argument's meaning, if the argument is linear in it.
fn over_argument(sum: &Sum, variable: Variable, argument: &Expr) -> Option<Sum> {
    let [rest, slope]: [Expr; 2] = argument.polynomial_in(variable)?.try_into().ok()?;
    let (slope, interval) = (slope.as_constant()?, sum.bounds.of(argument));
    let multiple = (Expr::from(variable) - &rest) * &slope.signum();
    let step = slope.abs();
    let value = multiple.over(&step);
    if step.is_one() {
        return sum.changed(&[Change { variable, value, interval: Some(interval) }]);
    }
    // With a constant offset, the new interval's ends are those of the old one. An atom's operands
    // must keep their integer coefficients, and the weight must stay short.
    rest.as_constant()?;
    let value_of = |atom: &Atom| (*atom == variable.into()).then(|| value.clone());
    let is_whole = |operand: &Expr| {
        operand.map(|it| value_of(it).unwrap_or_else(|| it.clone().into())).denominator().is_one()
    };
    let mut operands = sum.all_atoms().into_iter().flat_map(Atom::operands);
    (operands.all(is_whole) && value.can_raise(sum.weight.degree())).then_some(())?;
    let bounds = sum.bounds.with(variable, interval);
    let is_value = bounds.divides(&Expr::constant(step), &multiple);
    Some(sum.rebuilt(bounds, &value_of).times(&is_value))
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
