//! Sums a polynomial in k and `N // k`, times a multiplicative weight, over the blocks of equal
//! quotient.

use dashu_int::IBig;

use super::in_powers;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::engine::plan::nests::algebra::{Expr, Operation, Sum};
use crate::engine::plan::nests::method::{Method, Planning, Runner};
use crate::math::sums::dirichlet::{QuotientQuery, QuotientSum};

pub struct Quotients {
    query: QuotientQuery,
    plan: QuotientSum,
    memory: usize,
}

/// Returns the query without its weight, and the weight as a function.
fn query(sum: &Sum) -> Option<(QuotientQuery, Expr)> {
    let (variable, summand) = (sum.only_variable()?, sum.summand());
    let (quotient, n) = summand.atoms().into_iter().find_map(|atom| match atom.parts() {
        (Operation::Floor, [n, k]) if *k == variable.into() => {
            Some((atom, n.as_constant()?.try_into().ok()?))
        }
        _ => None,
    })?;
    let mut weight = summand.common();
    weight.retain(|atom, _| !atom.is_variable() && atom != quotient);
    let terms = in_powers(&summand.without(&weight), variable, quotient)?;
    let ks = &sum.bounds.0[&variable];
    let ks = u64::try_from(&ks.low).ok()?..=u64::try_from(&ks.high).ok()?;
    let query = QuotientQuery { n, ks, terms, weight: None, modulus: None };
    Some((query, sum.bounds.function_of(&weight.into(), variable)))
}

impl Method for Quotients {
    fn name() -> &'static str {
        "quotient_blocks"
    }

    fn plan(sum: &Sum, planning: &mut dyn Planning) -> Result<Option<Self>> {
        let Some((mut query, weight)) = query(sum) else { return Ok(None) };
        if !weight.is_one() {
            let Some(weight) = planning.multiplicative(&weight, query.n)? else { return Ok(None) };
            query.weight = Some(weight);
        }
        let memory = planning.memory();
        Ok(QuotientSum::new(&query, memory).ok().map(|plan| Self { query, plan, memory }))
    }

    fn cost(&self) -> f64 {
        self.plan.cost()
    }

    fn describe(&self) -> String {
        let weight = match self.query.weight {
            Some(_) => " The weight is multiplicative, so its sums come from its Dirichlet series.",
            None => "",
        };
        format!(
            "Quotient blocks: it takes all the terms that have the same quotient at once.{weight}"
        )
    }

    fn run(&self, _: &mut dyn Runner, modulus: Option<u64>, control: &Control) -> Result<IBig> {
        let reduced = modulus.and_then(|_| {
            QuotientSum::new(&QuotientQuery { modulus, ..self.query.clone() }, self.memory).ok()
        });
        Ok(reduced
            .as_ref()
            .filter(|it| it.cost() < self.cost())
            .unwrap_or(&self.plan)
            .run(control)?)
    }
}
