//! Joins two variables that meet only in their product, or in one times a power of the other. Their
//! own factors are then convolved.

use super::{Rewrite, Ways};
use crate::engine::plan::nests::algebra::{
    Atom, Expr, Interval, Monomial, Operation, Sum, Variable,
};

const MAX_POWER: u32 = 3;

pub struct Convolution;

impl Rewrite for Convolution {
    fn name(&self) -> &'static str {
        "convolution"
    }

    fn describe(&self) -> &'static str {
        "Sum over the product of two variables"
    }

    fn apply<'s>(&self, sum: &'s Sum) -> Ways<'s> {
        let pairs = sum
            .variables()
            .into_iter()
            .flat_map(|u| sum.variables().into_iter().map(move |v| (u, v)));
        let products = pairs.flat_map(|(u, v)| (1..=MAX_POWER).map(move |power| (u, v, power)));
        let products = products.filter(|&(u, v, power)| u < v || u > v && power > 1);
        Box::new(products.filter_map(|(u, v, power)| Some(vec![joined(sum, u, v, power)?])))
    }
}

/// Whether the atom depends on the two variables only through the first times a power of the second.
pub fn is_of_product(atom: &Atom, pair: &[Atom; 2], power: u32) -> bool {
    let mut terms = atom.operands().iter().flat_map(Expr::terms);
    terms.all(|(monomial, _)| {
        monomial.get(&pair[0]).map(|it| it * power) == monomial.get(&pair[1]).copied()
            && monomial.keys().all(|it| is_of_product(it, pair, power))
    })
}

/// The product u·v^`power` takes the place of `u`.
pub fn joined(sum: &Sum, u: Variable, v: Variable, power: u32) -> Option<Sum> {
    let (pair, [first, second]) = ([u.into(), v.into()], [u, v].map(|it| &sum.bounds.0[&it]));
    (first.low.is_one() && second.low.is_one()).then_some(())?;
    let is_own = |atom: &Atom| [u.bit(), v.bit()].contains(&atom.variables());
    let summand = sum.summand();
    let mut shared = summand.atoms().into_iter().filter(|it| !is_own(it));
    shared.all(|it| is_of_product(it, &pair, power)).then_some(())?;
    let products = Interval::new(1, &first.high * second.high.pow(power as usize));
    let bounds = sum.bounds.with(u, products).with(v, Interval::new(1, 1));
    // The convolution takes every divisor, so the conditions must keep each within its old bound.
    let mut reach = bounds.clone();
    sum.conditions.iter().filter(|it| !is_own(it)).try_for_each(|test| reach.narrow(test))?;
    let most = &reach.0[&u].high;
    (*most <= first.high && *most < (&second.high + 1u8).pow(power as usize)).then_some(())?;
    let mut weight = Expr::constant(0);
    for (own, shared) in summand.collected(is_own) {
        // A weight over primes is not multiplicative, so nothing would be gained.
        own.keys().all(|it| *it.operation() != Operation::Prime).then_some(())?;
        let [of_u, of_v] = [0, 1].map(|it| own.get(&pair[it]).copied().unwrap_or(0));
        let (n, degree) = (Expr::from(u), of_u.min(of_v / power));
        let own =
            Expr::from(own).without(&(&n * Expr::from(v).power(power)).power(degree).common());
        let [f, g] = [v, u].map(|variable| {
            let factor: Monomial =
                own.common().into_iter().filter(|it| it.0.mentions(variable)).collect();
            sum.bounds.function_of(&factor.into(), variable)
        });
        let convolution = bounds.apply(Operation::Convolution(f, g, power), vec![n.clone()]);
        weight = weight + convolution * n.power(degree) * shared;
    }
    Some(Sum::new(bounds, weight))
}
