//! A sum or a count without its items. Each case of the normal form has a polynomial weight, and
//! goes to the method that its assumptions allow.

mod factorisations;
mod prime_sums;
mod sieved;

use std::collections::BTreeMap;

use dashu_int::IBig;

use super::normal::{Class, NormalForm, Polynomial};
use super::wording::Wording;
use super::{Method, Terms};
use crate::base::control::Control;
use crate::base::error::Result;
use crate::lang::workspace::{Engines, Workspace};
use factorisations::Walk;
use prime_sums::PrimeSums;
use sieved::Sieved;

/// Of the terms that inclusion and exclusion adds, which double with each thing that n is not.
const LEAST_TERMS: f64 = 64.0;
const MOST_TERMS: f64 = 131_072.0;
/// The nanoseconds of making one.
const COST_PER_TERM: f64 = 3000.0;

/// The sum of a weight over the members of a class at which all the polynomials are prime.
#[derive(Clone)]
struct Term {
    class: Class,
    primes: Vec<Polynomial>,
    weight: Polynomial,
}

enum Part {
    Formula(Term),
    Sieved(Sieved),
    PrimeSums(PrimeSums),
    Walk(Walk),
}

pub struct Total {
    parts: Vec<Part>,
    memory: usize,
}

impl Total {
    /// None unless every case has a weight and a method.
    pub(super) fn new(form: &NormalForm, terms: Terms) -> Option<Self> {
        form.leaves.iter().all(|leaf| leaf.weight.is_some()).then_some(())?;
        let (mut weights, mut walked) = (BTreeMap::new(), Vec::new());
        let mut room = (terms.budget / COST_PER_TERM).clamp(LEAST_TERMS, MOST_TERMS) as usize;
        let mut cases = Vec::new();
        for leaf in &form.leaves {
            let weight = leaf.weight.as_ref()?;
            if weight.terms().any(|(_, coefficient)| !coefficient.is_zero()) {
                let signed = |(case, is_added)| {
                    (case, if is_added { weight.clone() } else { weight.negated() })
                };
                cases.extend(leaf.case.without_exclusions(&mut room)?.into_iter().map(signed));
            }
        }
        for (case, weight) in &cases {
            let Some(weight) = weight.as_plain().filter(|_| case.shape.is_free()) else {
                walked.push((case, weight));
                continue;
            };
            let composites = case.assumed(false);
            room = room.checked_sub(1usize.checked_shl(composites.len() as u32)? - 1)?;
            for subset in 0..1u32 << composites.len() {
                let mut primes = case.assumed(true);
                let chosen =
                    composites.iter().enumerate().filter(|(bit, _)| subset >> bit & 1 == 1);
                primes.extend(chosen.map(|(_, polynomial)| polynomial.clone()));
                primes.sort();
                let sum = weights.entry((case.class.clone(), primes)).or_insert(Polynomial::ZERO);
                *sum = if subset.count_ones() % 2 == 0 {
                    sum.plus(weight)
                } else {
                    sum.plus(&weight.negated())
                };
            }
        }
        let (mut parts, mut linear) = (Vec::new(), Vec::new());
        for ((class, primes), weight) in weights.into_iter().filter(|(_, weight)| !weight.is_zero())
        {
            let term = Term { class, primes, weight };
            match &term.primes[..] {
                [] => parts.push(Part::Formula(term)),
                [only] if only.degree() == 1 => linear.push(term),
                _ => parts.push(Part::Sieved(Sieved::new(term)?)),
            }
        }
        parts.extend(prime_sums::parts(linear, terms)?);
        parts.extend(factorisations::walks(&walked, terms)?.into_iter().map(Part::Walk));
        Some(Self { parts, memory: terms.memory })
    }

    pub fn cost(&self) -> f64 {
        self.parts.iter().map(Part::cost).sum()
    }

    pub fn methods(&self) -> impl Iterator<Item = Method> {
        self.parts.iter().map(Part::method).chain(self.parts.is_empty().then_some(Method::Formula))
    }

    /// Progress goes to `control`.
    pub fn run(&self, work: &mut Workspace, control: &Control) -> Result<IBig> {
        let (mut total, mut done, cost) = (IBig::ZERO, 0.0, self.cost());
        for part in &self.parts {
            work.charge(part.cost().min(1e9) as usize)?;
            let share = part.cost() / cost;
            total += part.run(self.memory, work.engines, &control.part(done, share))?;
            done += share;
        }
        Ok(total)
    }

    /// A sentence for each method, the costliest first.
    pub(super) fn describe(&self, wording: &Wording) -> Vec<String> {
        let mut parts: Vec<_> = self.parts.iter().collect();
        parts.sort_by(|a, b| b.cost().total_cmp(&a.cost()));
        let mut told = Vec::new();
        // A formula beside a costlier method is as a rule a detail, such as n = 1.
        parts.retain(|part| {
            let is_detail = matches!(part, Part::Formula(term) if term.class.len().is_one());
            let is_new = !told.contains(&part.method()) && (told.is_empty() || !is_detail);
            told.extend(is_new.then(|| part.method()));
            is_new
        });
        let formulas = self.parts.iter().filter(|part| matches!(part, Part::Formula(_))).count();
        let sentence = |part: &Part| match part {
            Part::Formula(_) => wording.formula(formulas),
            Part::Sieved(sieved) => sieved.describe(wording),
            Part::PrimeSums(sums) => sums.describe(wording),
            Part::Walk(walk) => walk.describe(wording),
        };
        let sentences: Vec<_> = parts.into_iter().map(sentence).collect();
        if sentences.is_empty() { vec![wording.nothing()] } else { sentences }
    }
}

impl Part {
    fn method(&self) -> Method {
        match self {
            Self::Formula(_) => Method::Formula,
            Self::Sieved(_) => Method::PolynomialSieve,
            Self::PrimeSums(sums) => sums.method(),
            Self::Walk(_) => Method::Walk,
        }
    }

    fn cost(&self) -> f64 {
        match self {
            Self::Formula(term) => 100.0 + 30.0 * (term.weight.degree() + 1).pow(2) as f64,
            Self::Sieved(sieved) => sieved.cost,
            Self::PrimeSums(sums) => sums.cost,
            Self::Walk(walk) => walk.cost,
        }
    }

    fn run(&self, memory: usize, engines: &mut Engines, control: &Control) -> Result<IBig> {
        Ok(match self {
            Self::Formula(Term { class, weight, .. }) => {
                weight.sum(&class.first(), class.modulus, &class.len())
            }
            Self::Sieved(sieved) => sieved.run(control)?,
            Self::PrimeSums(sums) => sums.run(memory, &mut engines.counter, control)?,
            Self::Walk(walk) => walk.run(memory, control)?,
        })
    }
}
