//! A set of values of the loop's variable n, and the ways to split one.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use dashu_int::IBig;

use super::Polynomial;
use super::class::{Class, Congruence};
use crate::lang::value::{End, Members, integer};
use crate::math::arithmetic::euclid::gcd_u64;
use crate::math::arithmetic::functions::Feature;
use crate::math::primality::is_prime;
use crate::math::sums::min25::{self, Signature};

/// The members of a class that meet some assumptions.
#[derive(Clone)]
pub struct Case {
    pub class: Class,
    /// Congruences that n does not meet, though some members of the class do.
    pub excluded: Vec<Congruence>,
    /// Polynomials in n, and whether each is prime.
    pub primality: Vec<(Polynomial, bool)>,
    /// Only for n from 2 to below 2^63.
    pub shape: Shape,
}

/// What is assumed of the factorisation of n. None assumes nothing.
#[derive(Clone, Default)]
pub struct Shape {
    pub signatures: Option<Arc<[Signature]>>,
    least: Option<RangeInclusive<u64>>,
    greatest: Option<RangeInclusive<u64>>,
}

impl Shape {
    pub fn is_free(&self) -> bool {
        self.signatures.is_none() && self.least.is_none() && self.greatest.is_none()
    }

    /// Where the least or the greatest prime factor lies.
    pub fn factor(&self, end: End) -> RangeInclusive<u64> {
        let bounds = if end == End::First { &self.least } else { &self.greatest };
        bounds.clone().unwrap_or(2..=u64::MAX)
    }
}

/// What has to be known about n before its case can be taken further.
pub enum Split {
    /// Whether n is below this.
    At(IBig),
    /// The residue modulo this multiple of the present modulus.
    Modulus(u64),
    /// Whether n meets this, for which the class can be narrowed.
    Congruence(Congruence),
    Primality(Polynomial),
    /// A feature of this power of n, which the signature of n decides.
    Signature(Feature, u32),
    /// Whether the least or the greatest prime factor is below this.
    Factor(End, u64),
}

/// A feature of a power of the numbers that have this signature.
pub fn feature_of_signature(feature: Feature, signature: &Signature, power: u32) -> Option<i128> {
    let factors: Vec<_> = signature.iter().map(|&times| (2, u32::from(times) * power)).collect();
    feature.of(&factors)
}

impl Case {
    /// The members of a range.
    pub fn new(members: Members, low: IBig, high: IBig) -> Self {
        let offsets: &[i8] = match members {
            Members::Integers => &[],
            Members::Primes => &[0],
            Members::TwinPrimes => &[0, 2],
        };
        Self {
            class: Class { low, high, modulus: 1, residue: 0 },
            excluded: Vec::new(),
            primality: offsets.iter().map(|&by| (Polynomial::linear(1, by), true)).collect(),
            shape: Shape::default(),
        }
    }

    pub fn is_prime(&self, polynomial: &Polynomial) -> Option<bool> {
        self.primality.iter().find(|(known, _)| known == polynomial).map(|&(_, truth)| truth)
    }

    /// The polynomials that are assumed to be prime, or not to be, sorted.
    pub fn assumed(&self, truth: bool) -> Vec<Polynomial> {
        let assumed = self.primality.iter().filter(|(_, it)| *it == truth);
        let mut polynomials: Vec<_> = assumed.map(|(it, _)| it.clone()).collect();
        polynomials.sort();
        polynomials
    }

    /// The signatures that n may have.
    pub fn signatures(&self) -> Arc<[Signature]> {
        let all = || min25::signatures(u64::try_from(&self.class.high).unwrap_or(0)).into();
        self.shape.signatures.clone().unwrap_or_else(all)
    }

    /// Roughly how many members there are, by the prime number theorem.
    pub fn expected(&self) -> f64 {
        let (first, last) = (self.class.first(), self.class.last());
        let chance = |(polynomial, _): &(Polynomial, bool)| {
            let bits =
                integer::log2(&polynomial.at(&first)).max(integer::log2(&polynomial.at(&last)));
            let clustering =
                if polynomial.is_variable() && self.class.modulus == 1 { 1.0 } else { 2.0 };
            (clustering / (0.69 * bits - 1.0).max(1.0)).min(1.0)
        };
        let primes = self.primality.iter().filter(|(_, truth)| *truth);
        let spared = |it: &Congruence| {
            1.0 - gcd_u64(self.class.modulus, it.modulus) as f64 / it.modulus as f64
        };
        let share: f64 = primes.map(chance).chain(self.excluded.iter().map(spared)).product();
        self.class.len().to_f64().value().min(1e200) * share
    }

    /// The part from `low` to `high`, unless that is plainly empty.
    pub fn within(&self, low: &IBig, high: &IBig) -> Option<Self> {
        self.with(|part| {
            part.class.low = low.max(&self.class.low).clone();
            part.class.high = high.min(&self.class.high).clone();
        })
    }

    fn with(&self, change: impl FnOnce(&mut Self)) -> Option<Self> {
        let mut part = self.clone();
        change(&mut part);
        let Self { class, excluded, primality, .. } = &mut part;
        if primality.iter().any(|(it, truth)| *truth && it.is_variable()) {
            // A class whose members share a factor holds no prime but that one.
            let common = gcd_u64(class.modulus, class.residue);
            class.low = class.low.clone().max(common.max(2).into());
            if common > 1 {
                class.high = class.high.clone().min(common.into());
            }
        }
        let (first, last) = (class.first(), class.last());
        let mut holds = first <= last;
        excluded.retain(|&congruence| {
            let of_one =
                || ((&first - congruence.residue) % IBig::from(congruence.modulus)).is_zero();
            let meets = if first == last { Some(of_one()) } else { class.meets(congruence) };
            meets.inspect(|meets| holds &= !meets).is_none()
        });
        if first == last {
            primality.retain(|(polynomial, truth)| {
                let value = u64::try_from(polynomial.at(&first).max(IBig::ZERO));
                value.inspect(|&value| holds &= is_prime(value) == *truth).is_err()
            });
        }
        holds.then_some(part)
    }

    /// Cases that exclude nothing, and whether each is to be added or taken away to make this one.
    /// Each that it makes takes one from `room`. None if that runs out.
    pub fn without_exclusions(&self, room: &mut usize) -> Option<Vec<(Self, bool)>> {
        let (mut open, mut done) = (vec![(self.clone(), true)], Vec::new());
        while let Some((mut case, is_added)) = open.pop() {
            let Some(congruence) = case.excluded.pop() else {
                done.push((case, is_added));
                continue;
            };
            *room = room.checked_sub(1)?;
            let class = case.class.narrowed(congruence)?;
            open.extend(case.with(|part| part.class = class).map(|part| (part, !is_added)));
            open.push((case, is_added));
        }
        Some(done)
    }

    /// Disjoint cases that make up this one.
    pub fn split(&self, split: Split) -> Vec<Self> {
        let Class { low, high, modulus, residue } = &self.class;
        let parts: Vec<_> = match split {
            Split::At(at) => vec![self.within(low, &(&at - 1)), self.within(&at, high)],
            Split::Modulus(finer) => (0..finer / modulus)
                .map(|index| {
                    self.with(|part| {
                        (part.class.modulus, part.class.residue) =
                            (finer, residue + index * modulus)
                    })
                })
                .collect(),
            Split::Congruence(congruence) => vec![
                self.class
                    .narrowed(congruence)
                    .and_then(|class| self.with(|part| part.class = class)),
                self.with(|part| part.excluded.push(congruence)),
            ],
            Split::Primality(polynomial) => [false, true]
                .map(|truth| self.with(|part| part.primality.push((polynomial.clone(), truth))))
                .into(),
            Split::Signature(feature, power) => {
                let mut groups = BTreeMap::<_, Vec<_>>::new();
                for signature in self.signatures().iter() {
                    let value = feature_of_signature(feature, signature, power);
                    groups.entry(value).or_default().push(signature.clone());
                }
                let part = |group: Vec<_>| self.with(|it| it.shape.signatures = Some(group.into()));
                groups.into_values().map(part).collect()
            }
            Split::Factor(end, at) => {
                let (least, most) = self.shape.factor(end).into_inner();
                let part = |bounds| {
                    self.with(|Self { shape, .. }| match end {
                        End::First => shape.least = Some(bounds),
                        End::Last => shape.greatest = Some(bounds),
                    })
                };
                vec![part(least..=at - 1), part(at..=most)]
            }
        };
        parts.into_iter().flatten().collect()
    }
}
