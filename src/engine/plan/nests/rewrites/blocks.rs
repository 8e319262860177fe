//! Sums over the values of a quotient or a root, where those are far fewer than the variable's. Each
//! value stands for a block of the variable, which is then summed over.

use std::collections::BTreeSet;

use dashu_int::IBig;

use super::{Rewrite, Ways};
use crate::engine::plan::nests::algebra::{
    Atom, Expr, Interval, Monomial, Operation, Sum, Variable,
};

pub struct Blocks;

impl Rewrite for Blocks {
    fn name(&self) -> &'static str {
        "blocks"
    }

    fn describe(&self) -> &'static str {
        "Sum over the blocks in which a quotient or a root stays the same"
    }

    fn apply<'s>(&self, sum: &'s Sum) -> Ways<'s> {
        Box::new(sum.variables().into_iter().flat_map(move |variable| {
            let atoms = BTreeSet::from_iter(sum.all_atoms());
            let quotients: BTreeSet<_> = atoms
                .iter()
                .filter_map(|atom| {
                    let (Operation::Floor, [dividend, divisor]) = atom.parts() else { return None };
                    Some((dividend.as_constant()?, *divisor.common().get(&variable.into())?))
                })
                .collect();
            let by_quotient = quotients
                .into_iter()
                .filter_map(move |(n, power)| by_quotient(sum, variable, &n, power));
            let is_slow = move |atom: &&Atom| match atom.parts() {
                (Operation::Floor, [a, b])
                    if b.as_constant().is_none() && !b.mentions(variable) =>
                {
                    a.mentions(variable)
                }
                (Operation::Floor | Operation::Root(_), _)
                    if atom.variables() == variable.bit() =>
                {
                    sum.bounds.of_atom(atom).width() * 4 < sum.bounds.0[&variable].width()
                }
                _ => false,
            };
            by_quotient.chain(atoms.into_iter().filter(is_slow).filter_map(move |atom| {
                by_value(sum, variable, atom, &|it, q| (it == atom).then(|| q.clone()))
            }))
        }))
    }
}

/// The quotient is `n // v^power`. Each v up to the (`power` + 1)th root of n has a quotient of its
/// own, so only the larger v are taken in blocks.
fn by_quotient(sum: &Sum, variable: Variable, n: &IBig, power: u32) -> Option<Vec<Sum>> {
    let Interval { low, high } = sum.bounds.0[&variable].clone();
    let [turn, last] = [power + 1, power]
        .map(|it| sum.bounds.of(&sum.bounds.root(&Expr::constant(n.clone()), it)).low);
    (low > IBig::ZERO && turn > IBig::ZERO && high > &turn * 4 && low <= last).then_some(())?;
    let part = |from: IBig, to: &IBig| {
        sum.with_interval(variable, Interval::new(from.max(low.clone()), to.min(&high).clone()))
    };
    let (divisor, middle) = (Monomial::from([(variable.into(), power)]), part(&turn + 1, &last));
    let quotient =
        Atom::new(Operation::Floor, vec![Expr::constant(n.clone()), divisor.clone().into()]);
    let cofactor = |expr: &Expr| {
        let is_multiple = expr.common().get(&variable.into()) == Some(&power);
        is_multiple.then(|| expr.without(&divisor)).filter(|it| !it.mentions(variable))
    };
    let through = |atom: &Atom, q: &Expr| match atom.parts() {
        (Operation::Floor, [a, b]) if a.as_constant().as_ref() == Some(n) => {
            let rest = cofactor(b).filter(|it| sum.bounds.is_positive(it))?;
            Some(Atom::new(Operation::Floor, vec![q.clone(), rest]).into())
        }
        (Operation::NotNegative, [it]) => {
            Some(Atom::new(Operation::NotNegative, vec![q - cofactor(&(-it + n))?]).into())
        }
        _ => None,
    };
    (!middle.bounds.0[&variable].is_empty()).then_some(())?;
    let mut sums = by_value(&middle, variable, &quotient, &through)?;
    sums.extend([part(low.clone(), &turn), part(last + 1, &high)]);
    Some(sums)
}

/// Brings in a variable q for the atom's value. `through` writes an atom in terms of q, if it can.
fn by_value(
    sum: &Sum,
    variable: Variable,
    atom: &Atom,
    through: &dyn Fn(&Atom, &Expr) -> Option<Expr>,
) -> Option<Vec<Sum>> {
    let q = sum.new_variable('q')?;
    let (bounds, q) = (sum.bounds.with(q, sum.bounds.of_atom(atom)), &Expr::from(q));
    let excess = Expr::from(atom.clone()) - q;
    let is_in_block = bounds.not_negative(&excess) * bounds.not_negative(&-excess);
    let sum = sum.rebuilt(bounds, &|it| through(it, q)).times(&is_in_block).simplified()?;
    sum.bounds.0.contains_key(&variable).then_some(())?;
    sum.in_closed_form(variable).or_else(|| sum.as_totals(variable))
}
