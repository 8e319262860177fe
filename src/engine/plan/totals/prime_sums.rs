//! A total over the primes of a linear polynomial, which are the primes of a range in a residue
//! class. It comes from the sums of their powers.

use std::collections::BTreeMap;

use dashu_int::ops::RemEuclid;
use dashu_int::{IBig, UBig};

use super::{Part, Sieved, Term};
use crate::base::control::{Control, Interrupt};
use crate::engine::plan::normal::Polynomial;
use crate::engine::plan::wording::Wording;
use crate::engine::plan::{Method, Terms};
use crate::math::arithmetic::euclid::lcm_u64;
use crate::math::counting::{Counter, LIMIT};
use crate::math::sums::power_sums::Query;

/// A weight on the primes of a residue class.
struct Weighted {
    modulus: u64,
    residue: u64,
    /// A polynomial in the prime.
    weight: Polynomial,
}

pub struct PrimeSums {
    bounds: (u128, u128),
    modulus: u64,
    powers: Vec<u32>,
    classes: Vec<Weighted>,
    pub cost: f64,
}

/// The bounds of the term's primes, and their class and weight. None if they are too large.
fn in_primes(Term { class, primes, weight }: &Term) -> Option<((u128, u128), Weighted)> {
    let (prime, rounded_up) = (&primes[0], |n| -primes[0].negated().at(n));
    let first = prime.at(&class.first());
    let step = prime.at(&(class.first() + class.modulus)) - &first;
    let (low, high) =
        if step > IBig::ZERO { (&class.low, &class.high) } else { (&class.high, &class.low) };
    let counted =
        |bound: IBig| u128::try_from(bound.max(IBig::ZERO)).ok().filter(|&it| it <= LIMIT);
    let modulus = u64::try_from(step.into_parts().1).ok()?;
    let residue = u64::try_from(first.rem_euclid(IBig::from(modulus))).ok()?;
    let weighted = Weighted { modulus, residue, weight: weight.of(&prime.inverse()) };
    Some(((counted(rounded_up(low))?, counted(prime.at(high))?), weighted))
}

/// Terms that have the same bounds share one set of tables, unless sieving each is cheaper.
pub(super) fn parts(linear: Vec<Term>, terms: Terms) -> Option<Vec<Part>> {
    let (mut groups, mut parts) = (BTreeMap::<_, (Vec<_>, Vec<_>)>::new(), Vec::new());
    for term in linear {
        match in_primes(&term) {
            Some((bounds, weighted)) => {
                groups.entry(bounds).or_default().extend([(term, weighted)])
            }
            None => parts.push(Part::Sieved(Sieved::new(term)?)),
        }
    }
    for ((low, high), (group, classes)) in groups.into_iter().filter(|((low, high), _)| low <= high)
    {
        let tabled =
            PrimeSums::new(low, high, classes, terms.memory).map(|it| vec![Part::PrimeSums(it)]);
        let sieved = group.into_iter().map(|term| Sieved::new(term).map(Part::Sieved)).collect();
        let rank = |way: &Vec<Part>| {
            terms.rank(way.iter().map(Part::method), way.iter().map(Part::cost).sum())
        };
        parts.extend([tabled, sieved].into_iter().flatten().min_by_key(rank)?);
    }
    Some(parts)
}

impl PrimeSums {
    fn new(lo: u128, hi: u128, classes: Vec<Weighted>, memory: usize) -> Option<Self> {
        let modulus = classes.iter().try_fold(1, |modulus, it| lcm_u64(modulus, it.modulus))?;
        let degree = classes.iter().map(|it| it.weight.degree()).max()?;
        let has = |&power: &usize| {
            classes
                .iter()
                .any(|it| it.weight.numerators().get(power).is_some_and(|it| !it.is_zero()))
        };
        let powers = (0..=degree).filter(has).map(|power| power as u32).collect();
        let mut sums = Self { bounds: (lo, hi), modulus, powers, classes, cost: 0.0 };
        sums.cost = match sums.method() {
            Method::Tables => sums.query()?.cost(memory)?,
            _ => sums.powers.iter().map(|&power| Counter::cost(lo, hi, power == 1)).sum(),
        };
        Some(sums)
    }

    /// None if the bounds do not fit words.
    fn query(&self) -> Option<Query> {
        let (lo, hi) = (self.bounds.0.try_into().ok()?, self.bounds.1.try_into().ok()?);
        Some(Query { lo, hi, modulus: self.modulus, powers: self.powers.clone() })
    }

    pub fn method(&self) -> Method {
        if self.modulus <= 2 && self.powers.last() <= Some(&1) {
            Method::CountingEngine
        } else {
            Method::Tables
        }
    }

    /// What the tables would give, for a modulus of 1 or 2.
    fn count(&self, counter: &mut Counter, control: &Control) -> Result<Vec<Vec<UBig>>, Interrupt> {
        let &Self { bounds: (lo, hi), modulus, ref powers, .. } = self;
        let mut by_class = |(index, &power): (usize, &u32)| {
            let control =
                &control.part(index as f64 / powers.len() as f64, 1.0 / powers.len() as f64);
            let all = if power == 0 {
                counter.count(lo, hi, control)?.into()
            } else {
                counter.sum(lo, hi, control)?
            };
            let even = UBig::from((lo..=hi).contains(&2)) << power as usize;
            Ok(if modulus == 1 { vec![all] } else { vec![even.clone(), all - even] })
        };
        powers.iter().enumerate().map(&mut by_class).collect()
    }

    pub fn run(
        &self,
        memory: usize,
        counter: &mut Counter,
        control: &Control,
    ) -> Result<IBig, Interrupt> {
        let sums = match (self.method(), self.query()) {
            (Method::Tables, Some(query)) => query.run(memory, control)?,
            _ => self.count(counter, control)?,
        };
        let total = |Weighted { modulus, residue, weight }: &Weighted| {
            let of_power = |(&power, by_class): (&u32, &Vec<UBig>)| {
                let sum: UBig =
                    by_class.iter().skip(*residue as usize).step_by(*modulus as usize).sum();
                Some(weight.numerators().get(power as usize)? * sum)
            };
            self.powers.iter().zip(&sums).filter_map(of_power).sum::<IBig>() / weight.denominator()
        };
        Ok(self.classes.iter().map(total).sum())
    }

    pub fn describe(&self, wording: &Wording) -> String {
        match self.method() {
            Method::Tables => wording.tables(self.modulus, &self.powers),
            _ => wording.counting_engine(),
        }
    }
}
