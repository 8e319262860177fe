//! Sums a polynomial in k and `N // k`, times a multiplicative weight, over the blocks of equal
//! quotient.

use dashu_int::IBig;

use super::in_powers;
use crate::base::control::{Control, Steps};
use crate::base::error::Result;
use crate::engine::plan::nests::algebra::{Expr, Operation, Sum};
use crate::engine::plan::nests::method::{Method, Planning, Runner};
use crate::math::sums::dirichlet::{QuotientQuery, QuotientSum};

pub struct Quotients {
    /// Each term of the weight has a coefficient, a query and a plan.
    terms: Vec<(IBig, QuotientQuery, QuotientSum)>,
    denominator: IBig,
    memory: usize,
}

/// Returns the query without its weight, and the weight as a function.
fn query(sum: &Sum) -> Option<(QuotientQuery, Expr)> {
    let (variable, summand) = (sum.only_variable()?, sum.summand());
    let (quotient, n) = summand.atoms().into_iter().find_map(|atom| match atom.parts() {
        (Operation::Floor, [n, k]) if *k == variable.into() => {
            Some((atom, u64::try_from(n.as_constant()?).ok()?))
        }
        _ => None,
    })?;
    let mut weight = summand.common();
    weight.retain(|atom, _| !atom.is_variable() && atom != quotient);
    let terms = in_powers(&summand.without(&weight), variable, quotient)?;
    let ks = &sum.bounds.0[&variable];
    let ks = u64::try_from(&ks.low).ok()?..=u64::try_from(&ks.high).ok()?;
    // The weight is read only from 1 to n, and may be 0 there but not beyond.
    (*ks.start() > 0 && *ks.end() <= n).then_some(())?;
    let query = QuotientQuery { n, ks, terms, weight: None, modulus: None };
    Some((query, sum.bounds.function_of(&weight.into(), variable)))
}

impl Method for Quotients {
    fn name() -> &'static str {
        "quotient_blocks"
    }

    fn plan(sum: &Sum, planning: &mut dyn Planning) -> Result<Option<Self>> {
        let Some((query, function)) = query(sum) else { return Ok(None) };
        let (mut weights, mut denominator) = (vec![(IBig::ONE, None)], IBig::ONE);
        if !function.is_one() {
            let Some(weight) = planning.weight(&function, query.n)? else { return Ok(None) };
            weights = weight
                .terms
                .iter()
                .cloned()
                .map(|(coefficient, it)| (coefficient, Some(it)))
                .collect();
            denominator = weight.denominator.clone();
        }
        let memory = planning.memory();
        let terms = weights.into_iter().map(|(coefficient, weight)| {
            let query = QuotientQuery { weight, ..query.clone() };
            QuotientSum::new(&query, memory).ok().map(|plan| (coefficient, query, plan))
        });
        Ok(terms.collect::<Option<_>>().map(|terms| Self { terms, denominator, memory }))
    }

    fn cost(&self) -> f64 {
        self.terms.iter().map(|it| it.2.cost()).sum()
    }

    fn describe(&self) -> String {
        let weight = match self.terms.iter().any(|it| it.1.weight.is_some()) {
            true => " The sums of the weight come from its Dirichlet series.",
            false => "",
        };
        format!(
            "Quotient blocks: it takes all the terms that have the same quotient at once.{weight}"
        )
    }

    fn run(&self, _: &mut dyn Runner, modulus: Option<u64>, control: &Control) -> Result<IBig> {
        let modulus = modulus.and_then(|it| u64::try_from(&self.denominator * it).ok());
        let (mut steps, mut total) = (Steps::new(control, self.cost()), IBig::ZERO);
        for (coefficient, query, exact) in &self.terms {
            let reduced = modulus.and_then(|_| {
                QuotientSum::new(&QuotientQuery { modulus, ..query.clone() }, self.memory).ok()
            });
            let plan = reduced.as_ref().filter(|it| it.cost() < exact.cost()).unwrap_or(exact);
            total += coefficient * plan.run(&steps.next(exact.cost()))?;
        }
        Ok(total / &self.denominator)
    }
}
