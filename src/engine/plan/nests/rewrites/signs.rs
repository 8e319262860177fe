//! Makes a variable positive where its sign matters: a product or a power is monotone only then, and
//! a region such as |x| + |y| + |z| <= N has far fewer faces.

use dashu_int::IBig;

use super::{Rewrite, Ways};
use crate::engine::plan::nests::algebra::{Atom, Change, Expr, Interval, Operation, Sum, Variable};

/// A bound on one `abs(x)` gives two conditions, which are just the loop's ends and need no split.
const LEAST_MIRRORED: usize = 4;

pub struct Signs;

impl Rewrite for Signs {
    fn name(&self) -> &'static str {
        "signs"
    }

    fn describe(&self) -> &'static str {
        "Take the negative values, zero and the positive values apart"
    }

    fn apply<'s>(&self, sum: &'s Sum) -> Ways<'s> {
        let atoms = sum.all_atoms();
        let is_wanted = move |&variable: &Variable| {
            !sum.bounds.0[&variable].is_positive()
                && (atoms.iter().any(|atom| needs_sign(atom, variable))
                    || mirrored_conditions(sum, variable) >= LEAST_MIRRORED)
        };
        Box::new(sum.variables().into_iter().filter(is_wanted).filter_map(|variable| {
            let Interval { low, high } = &sum.bounds.0[&variable];
            let part =
                |from: &IBig, to: &IBig| Interval::new(low.max(from).clone(), high.min(to).clone());
            let mut parts = Vec::new();
            for part in [part(&IBig::ZERO, &IBig::ZERO), part(&IBig::ONE, high)] {
                parts.push(sum.with_interval(variable, part));
            }
            let negative = part(low, &IBig::NEG_ONE);
            if !negative.is_empty() {
                let interval = Some(Interval::new(-&negative.high, -&negative.low));
                let change = Change { variable, value: -Expr::from(variable), interval };
                parts.push(sum.with_interval(variable, negative).changed(&[change])?);
            }
            Some(parts)
        }))
    }

    fn is_decisive(&self) -> bool {
        true
    }
}

fn needs_sign(atom: &Atom, variable: Variable) -> bool {
    match atom.parts() {
        (Operation::Gcd, _) => atom.mentions(variable),
        (Operation::NotNegative | Operation::Zero | Operation::Root(_), [operand]) => {
            let powers = operand.coefficients(&variable.into());
            powers.len() > 2 || powers.get(1).is_some_and(|it| it.as_constant().is_none())
        }
        _ => false,
    }
}

/// Counts the linear conditions whose image under a change of the variable's sign is a condition too.
fn mirrored_conditions(sum: &Sum, variable: Variable) -> usize {
    let sides: Vec<_> = sum
        .conditions
        .iter()
        .filter(|it| *it.operation() == Operation::NotNegative)
        .filter_map(|it| <[Expr; 2]>::try_from(it.operands()[0].polynomial_in(variable)?).ok())
        .collect();
    sides.iter().filter(|[rest, slope]| sides.contains(&[rest.clone(), -slope])).count()
}
