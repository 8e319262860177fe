//! Plans a sum or a count that never visits its items. Each case of the normal form is a sum of a
//! weight. The sums are rewritten and sorted into tasks, and each task goes to its cheapest method.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::method::{Limits, Task};
use super::methods::Step;
use super::multiplicative::Reading;
use super::normal::{NormalForm, Polynomial};
use super::rewrites::rewrite;
use super::sums::{Prefix, PrimeSums, Sum, Term};

/// Plans the sum of each term of a multiplicative reading over a range, as the difference of two
/// sums from 1. The steps add up to the total times the reading's denominator.
pub fn plan_reading(
    reading: &Reading,
    range: RangeInclusive<u64>,
    modulus: Option<u64>,
    limits: Limits,
) -> Option<Vec<Step>> {
    let modulus = modulus
        .filter(|_| reading.is_whole)
        .and_then(|it| u64::try_from(&reading.denominator * it).ok());
    let mut steps = Vec::new();
    for term in &reading.terms {
        let ends =
            [(*range.end(), term.coefficient.clone()), (range.start() - 1, -&term.coefficient)];
        for (limit, coefficient) in ends.iter().filter(|end| end.0 > 0) {
            let prefix = Prefix { term, coefficient, limit: *limit, modulus };
            steps.push(Step::cheapest(Task::Multiplicative(prefix), limits)?);
        }
    }
    if steps.is_empty() {
        steps.push(Step::cheapest(Task::Polynomials(&[]), limits)?);
    }
    // A method that does a sliver of the work is not worth a sentence.
    let most = steps.iter().map(|step| step.method.cost()).fold(0.0, f64::max);
    steps.iter_mut().for_each(|step| step.is_minor = step.method.cost() < most / 1000.0);
    Some(steps)
}

/// Returns None unless every case has a weight, and every task has a method.
pub fn plan_total(form: &NormalForm, limits: Limits) -> Option<Vec<Step>> {
    form.leaves.iter().all(|leaf| leaf.weight.is_some()).then_some(())?;
    let sums = form.leaves.iter().filter_map(|leaf| {
        let weight = leaf.weight.clone().filter(|it| it.terms().any(|(_, it)| !it.is_zero()))?;
        Some(Sum { case: leaf.case.clone(), weight })
    });
    let (mut weights, mut factorisations) = (BTreeMap::new(), Vec::new());
    for sum in rewrite(sums.collect(), limits.budget)? {
        // No method takes an excluded class, a comparison with √n or a "not prime", so the rewrites
        // must have removed them.
        (sum.case.excluded.is_empty() && sum.case.shape.against_root.is_none()).then_some(())?;
        if sum.needs_factorisation() {
            factorisations.push(sum.is_one_sided().then_some(sum)?);
        } else {
            sum.case.assumed(false).is_empty().then_some(())?;
            let primes = sum.case.assumed(true);
            let like = weights.entry((sum.case.class, primes)).or_insert(Polynomial::ZERO);
            *like = like.plus(&sum.weight.plain);
        }
    }
    let (mut polynomials, mut by_bounds) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for ((class, primes), weight) in weights.into_iter().filter(|(_, weight)| !weight.is_zero()) {
        let term = Term { class, primes, weight };
        match term.prime_bounds() {
            _ if term.primes.is_empty() => polynomials.push(term),
            Some((low, high)) if low > high => {}
            bounds => by_bounds.entry(bounds).or_default().push(term),
        }
    }
    let mut steps = Vec::new();
    for (bounds, terms) in &by_bounds {
        let sums = bounds.and_then(|bounds| PrimeSums::new(bounds, terms));
        steps.push(Step::cheapest(Task::Primes(terms, sums.as_ref()), limits)?);
    }
    if !factorisations.is_empty() {
        steps.push(Step::cheapest(Task::Factorisations(&factorisations), limits)?);
    }
    if steps.is_empty() || !polynomials.is_empty() {
        // A few single values, such as n = 1, are not worth a sentence beside another method.
        let is_minor = polynomials.iter().all(|term| term.class.len().is_one());
        steps.push(Step { is_minor, ..Step::cheapest(Task::Polynomials(&polynomials), limits)? });
    }
    Some(steps)
}
