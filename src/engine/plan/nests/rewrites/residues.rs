//! Splits a sum by a variable's remainder, where the variable is divided by small constants.

use super::{Rewrite, Ways};
use crate::engine::plan::nests::algebra::{Atom, Expr, Operation, Sum, Variable};
use crate::math::arithmetic::euclid::lcm_u64;

const MAX_CLASSES: u64 = 12;

pub struct Residues;

impl Rewrite for Residues {
    fn name(&self) -> &'static str {
        "residues"
    }

    fn describe(&self) -> &'static str {
        "Take a variable by its remainders"
    }

    fn apply<'s>(&self, sum: &'s Sum) -> Ways<'s> {
        Box::new(sum.variables().into_iter().filter_map(|variable| by_classes(sum, variable)))
    }
}

fn by_classes(sum: &Sum, variable: Variable) -> Option<Vec<Sum>> {
    let atoms = sum.conditions.iter().chain(sum.weight.atoms());
    let divisions: Vec<_> = atoms.filter_map(|it| Some((it, division(it, variable)?.0))).collect();
    // The rewrite leaves one congruence on the variable, and must not apply to that again.
    if let [(test, _)] = divisions[..]
        && test.variables() == variable.bit()
        && sum.bounds.congruence(test, variable).is_some()
    {
        return None;
    }
    let modulus = divisions.iter().try_fold(1, |all, &(_, divisor)| lcm_u64(all, divisor))?;
    (2..=MAX_CLASSES).contains(&modulus).then_some(())?;
    Some((0..modulus).map(|residue| class(sum, variable, residue, modulus)).collect())
}

/// If the atom divides a polynomial in the variable by a constant, returns the two.
fn division(atom: &Atom, variable: Variable) -> Option<(u64, &Expr)> {
    let ((Operation::Floor, [dividend, divisor]) | (Operation::Divides, [divisor, dividend])) =
        atom.parts()
    else {
        return None;
    };
    let divisor = u64::try_from(divisor.as_constant()?).ok().filter(|&it| it > 1)?;
    (dividend.polynomial_in(variable)?.len() > 1).then_some((divisor, dividend))
}

fn class(sum: &Sum, variable: Variable, residue: u64, modulus: u64) -> Sum {
    let (bounds, residue) = (&sum.bounds, &Expr::constant(residue));
    let is_member = bounds.divides(&Expr::constant(modulus), &(Expr::from(variable) - residue));
    let weight = sum.summand().map(|atom| {
        let Some((divisor, dividend)) = division(atom, variable) else {
            return atom.clone().into();
        };
        let (reduced, by) =
            (bounds.substitute(dividend, variable, residue), &Expr::constant(divisor));
        match atom.is_test() {
            true => bounds.divides(by, &reduced),
            false => (dividend - &reduced).over(&divisor.into()) + bounds.floor(&reduced, by),
        }
    });
    Sum::new(bounds.clone(), weight * is_member)
}
