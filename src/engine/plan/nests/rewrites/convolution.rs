//! Joins two variables that meet only in their product. Their own factors are then convolved.

use super::{Rewrite, Ways};
use crate::engine::plan::nests::algebra::{
    Atom, Expr, Interval, Monomial, Operation, Sum, Variable,
};

pub struct Convolution;

impl Rewrite for Convolution {
    fn name(&self) -> &'static str {
        "convolution"
    }

    fn describe(&self) -> &'static str {
        "Sum over the product of two variables"
    }

    fn apply<'s>(&self, sum: &'s Sum) -> Ways<'s> {
        let variables = sum.variables();
        let pairs = variables
            .clone()
            .into_iter()
            .flat_map(move |u| variables.clone().into_iter().map(move |v| (u, v)));
        Box::new(pairs.filter(|(u, v)| u < v).filter_map(|(u, v)| Some(vec![joined(sum, u, v)?])))
    }
}

/// Whether the atom depends on the two variables only through their product.
fn is_of_product(atom: &Atom, pair: &[Atom; 2]) -> bool {
    let mut terms = atom.operands().iter().flat_map(Expr::terms);
    terms.all(|(monomial, _)| {
        monomial.get(&pair[0]) == monomial.get(&pair[1])
            && monomial.keys().all(|it| is_of_product(it, pair))
    })
}

/// The product takes the place of `u`.
pub fn joined(sum: &Sum, u: Variable, v: Variable) -> Option<Sum> {
    let (pair, [first, second]) = ([u.into(), v.into()], [u, v].map(|it| &sum.bounds.0[&it]));
    (first.low.is_one() && second.low.is_one()).then_some(())?;
    let is_own = |atom: &Atom| [u.bit(), v.bit()].contains(&atom.variables());
    let summand = sum.summand();
    let mut shared = summand.atoms().into_iter().filter(|it| !is_own(it));
    shared.all(|it| is_of_product(it, &pair)).then_some(())?;
    let products = Interval::new(1, &first.high * &second.high);
    let bounds = sum.bounds.with(u, products).with(v, Interval::new(1, 1));
    let mut weight = Expr::constant(0);
    for (mut own, shared) in summand.collected(is_own) {
        // A weight over primes is not multiplicative, so nothing would be gained.
        own.keys().all(|it| *it.operation() != Operation::Prime).then_some(())?;
        let power = pair.iter().map(|it| own.get(it).copied().unwrap_or(0)).min()?;
        own = Expr::from(own).without(&pair.clone().map(|it| (it, power)).into()).common();
        let [f, g] = [u, v].map(|variable| {
            let factor: Monomial =
                own.clone().into_iter().filter(|it| it.0.mentions(variable)).collect();
            sum.bounds.function_of(&factor.into(), variable)
        });
        let n = Expr::from(u);
        weight = weight + bounds.convolution(&f, &g, &n) * n.power(power) * shared;
    }
    // The convolution takes every divisor, so the conditions must keep each within its old bound.
    let mut reach = bounds.clone();
    sum.conditions.iter().filter(|it| !is_own(it)).try_for_each(|test| reach.narrow(test))?;
    (reach.0[&u].high <= *(&first.high).min(&second.high)).then(|| Sum::new(bounds, weight))
}
