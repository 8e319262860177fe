//! The arithmetic progressions that a loop's body factors, where sieving them pays.

use dashu_int::IBig;
use dashu_int::ops::{Abs, DivRem};

use super::normal::{Class, Leaf, Polynomial};
use super::{Method, Terms};
use crate::base::control::{Control, Interrupt};
use crate::math::sieve::factors::{FactorSieve, Factored, Wanted};

/// Polynomials whose values are at most this many steps apart share a sieve.
const MAX_SPREAD: u64 = 4096;
const MAX_PROGRESSIONS: usize = 8;

/// The values of parallel linear polynomials on a class.
pub struct Progression {
    pub polynomials: Vec<Polynomial>,
    class: Class,
    step: u64,
    wanted: Wanted,
    /// The cost of factoring the values one by one.
    pub saving: f64,
    pub cost: f64,
}

/// Nearly every n that is visited is a member of `hull`, and all lie between its ends.
pub(super) fn progressions(leaves: &[Leaf], hull: &Class, terms: Terms) -> Vec<Progression> {
    let mut all: Vec<Progression> = Vec::new();
    for (leaf, factoring) in
        leaves.iter().flat_map(|leaf| leaf.factorings.iter().map(move |it| (leaf, it)))
    {
        let polynomial = &factoring.of;
        // The values are whole in just one class modulo the denominator.
        let class = match u64::try_from(polynomial.denominator()) {
            Ok(modulus) if !hull.modulus.is_multiple_of(modulus) => {
                Class { modulus, residue: leaf.case.class.residue % modulus, ..hull.clone() }
            }
            _ => hull.clone(),
        };
        let known = all.iter().position(|it| it.class == class && it.is_near(polynomial));
        let index = known.or_else(|| {
            let step = (polynomial.at(&(class.first() + class.modulus))
                - polynomial.at(&class.first()))
            .abs();
            let (step, wanted) = (
                u64::try_from(step).ok().filter(|_| all.len() < MAX_PROGRESSIONS)?,
                Wanted::default(),
            );
            all.push(Progression {
                polynomials: Vec::new(),
                class,
                step,
                wanted,
                saving: 0.0,
                cost: 0.0,
            });
            Some(all.len() - 1)
        });
        let Some(Progression { polynomials, wanted, saving, .. }) =
            index.map(|index| &mut all[index])
        else {
            continue;
        };
        if !polynomials.contains(polynomial) {
            polynomials.push(polynomial.clone());
        }
        wanted.lists |= factoring.feature.is_none();
        wanted.features.extend(factoring.feature.filter(|it| !wanted.features.contains(it)));
        *saving += leaf.case.expected() * factoring.cost;
    }
    all.retain_mut(|it| {
        let cost = |(greatest, terms)| FactorSieve::cost(it.step, greatest, terms, &it.wanted);
        let sieve = it.extent().and_then(cost);
        it.cost = sieve.unwrap_or(f64::INFINITY);
        sieve.is_some() && (it.cost < it.saving || terms.forced == Some(Method::FactorSieve))
    });
    all
}

impl Progression {
    fn is_near(&self, polynomial: &Polynomial) -> bool {
        let difference = polynomial.plus(&self.polynomials[0].negated());
        let (steps, rest) = difference.at(&IBig::ZERO).abs().div_rem(IBig::from(self.step));
        difference.degree() == 0
            && difference.denominator().is_one()
            && rest.is_zero()
            && steps <= MAX_SPREAD.into()
    }

    /// The first positive value that the n from `low` to `high` give, and how many terms cover the
    /// rest. None if there is none, or they pass 2^63.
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

    pub fn sieve(&self, control: &Control) -> Result<FactorSieve, Interrupt> {
        let (greatest, terms) = self.extent().expect("it has a cost");
        FactorSieve::new(self.step, greatest, terms, self.wanted.clone(), control)
    }

    /// The width in n that suits the sieve.
    pub fn window(&self, sieve: &FactorSieve) -> u64 {
        sieve.window().saturating_mul(self.class.modulus)
    }

    /// The factorisations that the n from `low` to `high` need.
    pub fn segment(
        &self,
        sieve: &FactorSieve,
        low: &IBig,
        high: &IBig,
        control: &Control,
    ) -> Result<Option<Factored>, Interrupt> {
        let segment = |(first, terms): (u64, u64)| sieve.segment(first, terms as usize, control);
        self.values(low, high).map(segment).transpose()
    }
}
