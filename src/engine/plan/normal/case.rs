//! A set of values of the loop's variable n, and the ways to split one.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use dashu_int::IBig;

use super::class::{Class, Congruence};
use super::polynomial::Polynomial;
use crate::lang::value::{End, Members, integer};
use crate::math::arithmetic::euclid::gcd_u64;
use crate::math::arithmetic::functions::OfPower;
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
    /// Only a case whose n are from 2 to below 2^63 may assume a shape.
    pub shape: Shape,
}

/// What a case assumes about the factorisation of n: its possible *signatures*, which are its
/// sorted exponents, and the ranges of its least and greatest prime. A field that is None assumes
/// nothing.
#[derive(Clone, Default)]
pub struct Shape {
    pub signatures: Option<Arc<[Signature]>>,
    pub least: Option<RangeInclusive<u64>>,
    pub greatest: Option<RangeInclusive<u64>>,
    /// How the greatest prime compares with √n.
    pub against_root: Option<Ordering>,
}

impl Shape {
    pub fn is_free(&self) -> bool {
        self.signatures.is_none()
            && self.least.is_none()
            && self.greatest.is_none()
            && self.against_root.is_none()
    }

    /// The range in which the least or the greatest prime factor lies.
    pub fn factor(&self, end: End) -> RangeInclusive<u64> {
        let bounds = if end == End::First { &self.least } else { &self.greatest };
        bounds.clone().unwrap_or(2..=u64::MAX)
    }
}

/// A question about n that must be answered before execution can go on.
pub enum Split {
    /// Is n below this?
    At(IBig),
    /// What is n modulo this multiple of the present modulus?
    Modulus(u64),
    /// Does n meet this congruence? The class must be able to narrow to it.
    Congruence(Congruence),
    Primality(Polynomial),
    /// What is this function of n? The signature of n decides it.
    Signature(OfPower),
    /// Is the least or the greatest prime factor below this?
    Factor(End, u64),
    /// How does the greatest prime factor compare with √n?
    Root,
}

/// The value of a function that ignores the primes, at the numbers that have this signature.
pub fn value_at_signature(function: OfPower, signature: &Signature) -> Option<IBig> {
    let factors = signature.iter().map(|&times| (2, u32::from(times) * function.power));
    function.function.of(&Vec::from_iter(factors))
}

impl Case {
    /// The case of all the members of a range.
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

    /// Estimates the number of members, by the prime number theorem.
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

    /// A changed copy, without the assumptions that have become trivial. Returns None if it is
    /// plainly empty.
    pub fn with(&self, change: impl FnOnce(&mut Self)) -> Option<Self> {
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

    /// Splits the case into disjoint cases, one for each answer to the question.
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
            Split::Signature(function) => {
                let mut groups = BTreeMap::<_, Vec<_>>::new();
                for signature in self.signatures().iter() {
                    let value = value_at_signature(function, signature);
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
            Split::Root => [Ordering::Less, Ordering::Equal, Ordering::Greater]
                .map(|order| self.with(|part| part.shape.against_root = Some(order)))
                .into(),
        };
        parts.into_iter().flatten().collect()
    }
}
