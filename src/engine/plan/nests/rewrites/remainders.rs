//! Turns bounds on a remainder into a weight: `x % m` lies from a to b exactly if
//! `(x - a) // m - (x - b - 1) // m` is 1. Otherwise that difference is 0.

use dashu_int::IBig;
use dashu_int::ops::Abs;

use super::{Rewrite, Ways};
use crate::engine::plan::nests::algebra::{Atom, Bounds, Expr, Operation, Sum};

pub struct Remainders;

impl Rewrite for Remainders {
    fn name(&self) -> &'static str {
        "remainders"
    }

    fn describe(&self) -> &'static str {
        "Write the condition on a remainder as a difference of quotients"
    }

    fn apply<'s>(&self, sum: &'s Sum) -> Ways<'s> {
        Box::new(sum.only_variable().and_then(|_| as_quotients(sum)).into_iter())
    }
}

fn as_quotients(sum: &Sum) -> Option<Vec<Sum>> {
    let (bounds, mut rest) = (&sum.bounds, sum.clone());
    let (x, m, _) = sum.conditions.iter().find_map(|test| on_remainder(test, bounds))?;
    let (mut low, mut high) = (IBig::ZERO, &m - 1u8);
    for test in &sum.conditions {
        let same = on_remainder(test, bounds).filter(|it| it.0 == x && it.1 == m);
        if let Some((.., [from, to])) = same {
            (low, high) = (low.max(from), high.min(to));
            rest.conditions.remove(test);
        }
    }
    let quotient = |start: &IBig| bounds.floor(&(&x - start), &Expr::constant(m.clone()));
    let weight = (low <= high).then(|| quotient(&low) - quotient(&(high + 1u8)));
    Some(Vec::from_iter(weight.map(|it| rest.times(&it))))
}

/// If the test compares `x % m` with a constant, returns x, m, and the ends of the values that pass.
fn on_remainder(test: &Atom, bounds: &Bounds) -> Option<(Expr, IBig, [IBig; 2])> {
    let (Operation::NotNegative | Operation::Zero, [excess]) = test.parts() else { return None };
    excess.atoms().into_iter().find_map(|atom| {
        let (Operation::Floor, [dividend, divisor]) = atom.parts() else { return None };
        let [rest, scale] = excess.coefficients(atom).try_into().ok()?;
        let scale = scale.as_constant()?;
        let (sign, m) = (-scale.signum(), scale.abs());
        // Where x is itself a quotient, the atom has its dividend and not x.
        let offset = divisor.as_constant().map_or(IBig::ZERO, |_| dividend.offset());
        let x = rest.varying() * &sign + &offset;
        (bounds.floor(&x, &Expr::constant(m.clone())).as_atom() == Some(atom)).then_some(())?;
        // The excess is `sign * (x % m - edge)`.
        let edge = offset - rest.offset() * &sign;
        let ends = match test.operation() {
            Operation::Zero => [edge.clone(), edge],
            _ if sign.is_one() => [edge, m.clone()],
            _ => [IBig::ZERO, edge],
        };
        Some((x, m, ends))
    })
}
