//! Factors the values of the polynomials of degree 2 or more that a loop's body factors, a window at
//! a time.

use std::collections::BTreeMap;
use std::sync::Arc;

use dashu_int::ops::UnsignedAbs;

use crate::base::control::{Control, Interrupt};
use crate::engine::plan::method::{Limits, Method, Run, Task};
use crate::engine::plan::normal::{Polynomial, cost_to_factor};
use crate::engine::plan::window_sieve::{Window, WindowSieve};
use crate::engine::plan::wording::Wording;
use crate::math::factoring::Factorer;
use crate::math::sieve::factors::ValueSieve;

const MAX_POLYNOMIALS: usize = 4;
/// If the sieve leaves a piece of the polynomial partly factored, finishing it takes this share of
/// the time that it would take with no sieve.
const UNFINISHED_SHARE: f64 = 0.6;

pub struct FactorValues {
    sieves: Vec<(Polynomial, ValueSieve)>,
    cost: f64,
    saving: f64,
}

impl Method for FactorValues {
    fn name() -> &'static str {
        "value_sieve"
    }

    fn plan(task: Task, limits: Limits) -> Option<Self> {
        let Task::PolynomialFactorings { leaves, hull } = task else { return None };
        let mut savings = BTreeMap::<_, f64>::new();
        for leaf in leaves {
            for factoring in leaf.factorings.iter().filter(|it| it.of.degree() > 1) {
                *savings.entry(&factoring.of).or_default() += leaf.case.expected() * factoring.cost;
            }
        }
        let reach =
            u64::try_from((&hull.low).unsigned_abs().max((&hull.high).unsigned_abs())).ok()?;
        let terms = u64::try_from(&hull.high - &hull.low + 1).ok()?;
        let mut plan = Self { sieves: Vec::new(), cost: 0.0, saving: 0.0 };
        for (of, saving) in savings.into_iter().take(MAX_POLYNOMIALS) {
            let denominator = u64::try_from(of.denominator()).ok();
            let Some(sieve) =
                denominator.and_then(|it| ValueSieve::new(of.numerators(), it, reach, terms))
            else {
                continue;
            };
            let cost = sieve.cost
                + terms as f64 * UNFINISHED_SHARE * cost_to_factor(sieve.unfinished_bits);
            if cost < saving || limits.forced == Some(Self::name()) {
                (plan.cost, plan.saving) = (plan.cost + cost, plan.saving + saving);
                plan.sieves.push((of.clone(), sieve));
            }
        }
        (!plan.sieves.is_empty()).then_some(plan)
    }

    fn cost(&self) -> f64 {
        self.cost
    }

    fn saving(&self) -> f64 {
        self.saving
    }

    fn describe(&self, wording: &Wording) -> String {
        let factored: Vec<_> = self.sieves.iter().map(|it| it.0.clone()).collect();
        let (name, forms) = (wording.0, wording.list(&factored, "and"));
        format!(
            "Sieve of values: it factors {forms} for a whole block of {name} at once. It splits off the linear factors, and steps through the roots modulo each prime."
        )
    }

    fn run(self: Box<Self>, run: &mut Run, control: &Control) -> Result<(), Interrupt> {
        for (_, mut sieve) in self.sieves {
            sieve.prepare(control)?;
            run.sieves.push(Box::new((sieve, run.engines.factorer.clone())));
        }
        Ok(())
    }
}

impl WindowSieve for (ValueSieve, Factorer) {
    fn width(&self) -> u64 {
        ValueSieve::WINDOW
    }

    fn bytes(&self) -> usize {
        self.0.bytes()
    }

    fn fill(&self, window: &mut Window, control: &Control) -> Result<(), Interrupt> {
        let [low, high] =
            [&window.low, &window.high].map(|it| i64::try_from(it).expect("its square fits"));
        let mut factorer = self.1.clone();
        let finish = |n, primes: &mut Vec<u64>| factorer.each_prime(n, |prime| primes.push(prime));
        window.factored.push(Arc::new(self.0.segment(
            low,
            (high - low + 1) as usize,
            finish,
            control,
        )?));
        Ok(())
    }
}
