//! Factors the arithmetic progressions that a loop's body factors, a window at a time.

use std::sync::Arc;

use dashu_int::IBig;
use dashu_int::ops::{Abs, DivRem};

use crate::base::control::{Control, Interrupt};
use crate::engine::plan::IS_COMPLETE;
use crate::engine::plan::method::{Limits, Method, Run, Task};
use crate::engine::plan::normal::{Class, Need, Polynomial};
use crate::engine::plan::window_sieve::{Window, WindowSieve};
use crate::engine::plan::wording::Wording;
use crate::math::sieve::factors::{FactorSieve, Wanted};

/// Polynomials whose values are at most this many steps apart share a sieve.
const MAX_SPREAD: u64 = 4096;
const MAX_PROGRESSIONS: usize = 8;

pub struct FactorAhead(Vec<Progression>);

/// The values that some parallel linear polynomials take on a class.
struct Progression {
    polynomials: Vec<Polynomial>,
    class: Class,
    step: u64,
    wanted: Wanted,
    /// The cost of factoring the values one by one.
    saving: f64,
    cost: f64,
}

impl Method for FactorAhead {
    fn name() -> &'static str {
        "factor_sieve"
    }

    fn plan(task: Task, limits: Limits) -> Option<Self> {
        let Task::Factorings { leaves, hull } = task else { return None };
        let mut all: Vec<Progression> = Vec::new();
        let factorings =
            leaves.iter().flat_map(|leaf| leaf.factorings.iter().map(move |it| (leaf, it)));
        for (leaf, factoring) in factorings.filter(|it| it.1.of.degree() == 1) {
            let polynomial = &factoring.of;
            // The values are whole in just one class modulo the denominator.
            let class = match u64::try_from(polynomial.denominator()) {
                Ok(modulus) if !hull.modulus.is_multiple_of(modulus) => {
                    Class { modulus, residue: leaf.case.class.residue % modulus, ..hull.clone() }
                }
                _ => hull.clone(),
            };
            let index = all.iter().position(|it| it.class == class && it.is_near(polynomial));
            let index = index.unwrap_or(all.len());
            if index == all.len() && index < MAX_PROGRESSIONS {
                all.extend(Progression::new(polynomial, class));
            }
            let Some(Progression { polynomials, wanted, saving, .. }) = all.get_mut(index) else {
                continue;
            };
            if !polynomials.contains(polynomial) {
                polynomials.push(polynomial.clone());
            }
            match &factoring.need {
                Need::List => wanted.lists = true,
                Need::Function(it) if !wanted.functions.contains(it) => wanted.functions.push(*it),
                Need::Tabulated(it) if !wanted.tabulated.iter().any(|own| Arc::ptr_eq(own, it)) => {
                    wanted.tabulated.push(it.clone())
                }
                _ => {}
            }
            *saving += leaf.case.expected() * factoring.cost;
        }
        all.retain_mut(|it| {
            let Some((greatest, terms)) = it.extent() else { return false };
            // A function whose values outgrow a column is worked out from the lists.
            it.wanted.lists |=
                it.wanted.functions.iter().any(|it| greatest > it.growth().most_in_i64);
            let (bits, count) = (greatest.ilog2() as usize + 1, it.wanted.tabulated.len());
            it.wanted.tabulated.retain(|it| it.degree() * bits < 64);
            it.wanted.lists |= it.wanted.tabulated.len() < count;
            let Some(cost) = FactorSieve::cost(it.step, greatest, terms, &it.wanted) else {
                return false;
            };
            it.cost = cost;
            cost < it.saving || limits.forced == Some(Self::name())
        });
        (!all.is_empty()).then_some(Self(all))
    }

    fn cost(&self) -> f64 {
        self.0.iter().map(|it| it.cost).sum()
    }

    fn saving(&self) -> f64 {
        self.0.iter().map(|it| it.saving).sum()
    }

    fn describe(&self, wording: &Wording) -> String {
        let factored: Vec<_> = self.0.iter().flat_map(|it| it.polynomials.clone()).collect();
        let (name, forms) = (wording.0, wording.list(&factored, "and"));
        format!(
            "Factor sieve: it factors {forms} for a whole block of {name} at once, by stepping through the multiples of each prime."
        )
    }

    fn run(self: Box<Self>, run: &mut Run, control: &Control) -> Result<(), Interrupt> {
        for it in self.0 {
            let (greatest, terms) = it.extent().expect("it has a cost");
            let sieve = FactorSieve::new(it.step, greatest, terms, it.wanted.clone(), control)?;
            run.sieves.push(Box::new((it, sieve)));
        }
        Ok(())
    }
}

impl WindowSieve for (Progression, FactorSieve) {
    fn width(&self) -> u64 {
        self.1.window().saturating_mul(self.0.class.modulus)
    }

    fn bytes(&self) -> usize {
        self.1.bytes()
    }

    fn fill(&self, window: &mut Window, control: &Control) -> Result<(), Interrupt> {
        let Some((first, terms)) = self.0.values(&window.low, &window.high) else { return Ok(()) };
        let Wanted { functions, tabulated, lists } = &self.0.wanted;
        if *lists || !functions.is_empty() {
            window.factored.push(Arc::new(self.1.segment(first, terms as usize, control)?));
        }
        if IS_COMPLETE && !tabulated.is_empty() {
            window.factored.push(Arc::new(self.1.tabulate(first, terms as usize, control)?));
        }
        Ok(())
    }
}

impl Progression {
    /// Returns None if the step does not fit a word.
    fn new(of: &Polynomial, class: Class) -> Option<Self> {
        let step = (of.at(&(class.first() + class.modulus)) - of.at(&class.first())).abs();
        let (polynomials, wanted, saving, cost) = Default::default();
        Some(Self { polynomials, class, step: step.try_into().ok()?, wanted, saving, cost })
    }

    fn is_near(&self, polynomial: &Polynomial) -> bool {
        let difference = polynomial.plus(&self.polynomials[0].negated());
        let (steps, rest) = difference.at(&IBig::ZERO).abs().div_rem(IBig::from(self.step));
        difference.degree() == 0
            && difference.denominator().is_one()
            && rest.is_zero()
            && steps <= MAX_SPREAD.into()
    }

    /// Returns the least positive value that the n from `low` to `high` give, and how many terms
    /// cover the rest. Returns None if no value is positive, or if one reaches 2^63.
    fn values(&self, low: &IBig, high: &IBig) -> Option<(u64, u64)> {
        let class = Class { low: low.clone(), high: high.clone(), ..self.class };
        let ends = Some([class.first(), class.last()]).filter(|[first, last]| first <= last)?;
        let values = || self.polynomials.iter().flat_map(|it| ends.iter().map(|n| it.at(n)));
        let greatest =
            u64::try_from(i64::try_from(values().max()?).ok()?).ok().filter(|&it| it > 0)?;
        let least = u64::try_from(values().min()?).unwrap_or(0).max(1);
        let steps = (greatest - least) / self.step;
        Some((greatest - steps * self.step, steps + 1))
    }

    /// The greatest value over the whole class, and how many terms there are.
    fn extent(&self) -> Option<(u64, u64)> {
        let (first, terms) = self.values(&self.class.low, &self.class.high)?;
        Some((first + (terms - 1) * self.step, terms))
    }
}
