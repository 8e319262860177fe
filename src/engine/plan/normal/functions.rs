//! The built-in functions of numbers, on symbols.

use std::rc::Rc;

use dashu_int::IBig;

use super::case::{Split, feature_of_signature};
use super::execution::{Execution, Factoring, Result};
use super::symbol::{Factors, Symbol};
use super::{Combination, Polynomial};
use crate::lang::builtins::{
    ABS, BINOMIAL, CEIL, DIGITS, FACTOR, FLOOR, Fold, Function, ISPRIME, ISQRT, MOEBIUS, POWMOD,
    TOTIENT,
};
use crate::lang::program::{Apply, Kind, Node};
use crate::lang::value::{End, Operator};
use crate::math::arithmetic::functions::Feature;

/// The most polynomials that a case has assumptions about.
const MAX_ASSUMPTIONS: usize = 30;
/// The divisors of a larger number may be too many to list.
const MAX_LISTED_BITS: usize = 80;
/// Features of a higher power of n may not fit 128 bits.
const MAX_POWER: usize = 8;
/// A guess at the cost of a function that is not followed.
const COST_OF_FUNCTION: f64 = 10.0;

/// The feature that a fold spells, as `count factor n` does, and its argument.
pub fn feature_of(fold: Fold, operand: &Node) -> Option<(Feature, &Node)> {
    fn factored(node: &Node) -> Option<&Node> {
        let Kind::Apply(apply) = &node.kind else { return None };
        apply.function.is(&FACTOR).then(|| &apply.arguments[0])
    }
    let (factors, argument) = match &operand.kind {
        Kind::Divisors(n) => (Factors::Divisors, &**n),
        Kind::Unique(inner) => (Factors::DistinctPrimes, factored(inner)?),
        _ => (Factors::Primes, factored(operand)?),
    };
    Some((factors.feature(fold)?, argument))
}

impl Factors {
    pub fn feature(self, fold: Fold) -> Option<Feature> {
        Some(match (self, fold) {
            (Self::Divisors, Fold::Count) => Feature::DivisorCount,
            (Self::Divisors, Fold::Sum) => Feature::DivisorSum,
            (Self::Divisors, _) => return None,
            (Self::Primes, Fold::Count) => Feature::FactorCount,
            (Self::Primes, Fold::Sum) => Feature::FactorSum,
            (Self::DistinctPrimes, Fold::Count) => Feature::DistinctCount,
            (Self::DistinctPrimes, Fold::Sum) => Feature::DistinctSum,
            (Self::DistinctPrimes, Fold::Product) => Feature::Radical,
            (_, Fold::Min | Fold::Pick(End::First)) => Feature::LeastFactor,
            (_, Fold::Max | Fold::Pick(End::Last)) => Feature::GreatestFactor,
            _ => return None,
        })
    }
}

fn cost_to_test(bits: usize, is_prime: bool) -> f64 {
    let bits = bits as f64;
    let of_a_prime = if bits <= 64.0 { 6.0 * bits } else { 4000.0 * (bits / 100.0).powi(2) };
    if is_prime { of_a_prime } else { 10.0 + of_a_prime / 20.0 }
}

fn cost_to_factor(bits: usize) -> f64 {
    // Small numbers are looked up in a table.
    if bits <= 26 { 30.0 } else { 150.0 * ((bits.min(128) as f64 - 30.0) / 5.0).exp2() }
}

impl Execution<'_, '_> {
    pub fn apply(&mut self, Apply { function, arguments }: &Apply) -> Result<Symbol> {
        let arguments = self.symbols(arguments)?;
        self.estimate(2.0);
        match &arguments[..] {
            all if all.iter().all(|it| it.as_known().is_some()) => {
                self.apply_to_known(function, all)
            }
            [Symbol::Fraction(x)] if function.is(&FLOOR) => self.floor(x),
            [Symbol::Fraction(x)] if function.is(&CEIL) => {
                let floor = self.floor(&x.negated())?;
                self.arithmetic(&Symbol::integer(0), Operator::Subtract, &floor)
            }
            [n] if let Some(bits) = self.bits(n) => self.of_an_integer(function, n, bits),
            [n, k] if function.is(&BINOMIAL) && self.bits(n).is_some() => self.binomial(n, k),
            [base, exponent, modulus]
                if function.is(&POWMOD)
                    && let [Some(_), Some(steps), Some(bits)] =
                        [base, exponent, modulus].map(|it| self.bits(it)) =>
            {
                self.estimate(5.0 * steps as f64);
                let is_defined = self.is_at_least(exponent, 0)? && self.is_at_least(modulus, 1)?;
                Ok(if is_defined { Symbol::Integer(bits) } else { Symbol::Opaque })
            }
            _ => Ok(Symbol::Opaque),
        }
    }

    fn apply_to_known(
        &mut self,
        function: &'static Function,
        arguments: &[Symbol],
    ) -> Result<Symbol> {
        self.speculate(arguments, |nodes| {
            Kind::Apply(Box::new(Apply { function, arguments: nodes.into() }))
        })
    }

    fn of_an_integer(&mut self, function: &Function, n: &Symbol, bits: usize) -> Result<Symbol> {
        match function {
            _ if function.is(&ISPRIME) => self.primality(n, bits),
            _ if function.is(&TOTIENT) => self.feature(Feature::Totient, n),
            _ if function.is(&MOEBIUS) => self.feature(Feature::Moebius, n),
            _ if function.is(&FACTOR) => self.factors(Factors::Primes, n),
            _ if function.is(&FLOOR) || function.is(&CEIL) => Ok(n.clone()),
            _ if function.is(&ABS) => match self.is_less(n, &Symbol::integer(0))? {
                Some(true) => self.arithmetic(&Symbol::integer(0), Operator::Subtract, n),
                Some(false) => Ok(n.clone()),
                None => Ok(Symbol::Integer(bits)),
            },
            _ => {
                self.estimate(COST_OF_FUNCTION);
                Ok(match function {
                    _ if function.is(&ISQRT) && self.is_at_least(n, 0)? => Symbol::Integer(bits),
                    _ if function.is(&DIGITS) && self.is_at_least(n, 0)? => {
                        Symbol::Many(Rc::new(Symbol::Integer(4)))
                    }
                    _ => Symbol::Opaque,
                })
            }
        }
    }

    fn floor(&mut self, x: &Polynomial) -> Result<Symbol> {
        let numerator = x.times(&Polynomial::constant(x.denominator().clone()));
        let denominator = Symbol::integer(x.denominator().clone());
        self.arithmetic(&numerator.into(), Operator::FloorDivide, &denominator)
    }

    fn binomial(&mut self, n: &Symbol, k: &Symbol) -> Result<Symbol> {
        let k = k.as_constant().and_then(|k| u8::try_from(k).ok());
        let (Some(k), true) = (k, self.is_at_least(n, 0)?) else { return Ok(Symbol::Opaque) };
        (0..k).try_fold(Symbol::integer(1), |so_far, done| {
            let factor = self.arithmetic(n, Operator::Subtract, &Symbol::integer(done))?;
            let product = self.arithmetic(&so_far, Operator::Multiply, &factor)?;
            self.arithmetic(&product, Operator::FloorDivide, &Symbol::integer(done + 1))
        })
    }

    fn primality(&mut self, n: &Symbol, bits: usize) -> Result<Symbol> {
        if let Some(polynomial) = n.as_polynomial() {
            if let Some(truth) = self.case.is_prime(&polynomial) {
                self.costs.testing += self.reach * cost_to_test(bits, truth);
                self.relies_on_negation |= !truth;
                return Ok(Symbol::truth(Some(truth)));
            }
            // A sieve needs whole coefficients.
            let denominator = polynomial.denominator();
            if !denominator.is_one()
                && !polynomial.of(&self.case.class.member()).denominator().is_one()
            {
                self.split_by_period(denominator)?;
            } else if self.case.primality.len() < MAX_ASSUMPTIONS {
                self.split(2, || Split::Primality(polynomial))?;
            }
        }
        self.estimate(2.0 * cost_to_test(bits, false));
        Ok(Symbol::Truth)
    }

    pub fn divisors(&mut self, n: &Node) -> Result<Symbol> {
        match self.symbol(n)? {
            known @ Symbol::Known(_) => {
                self.speculate(&[known], |mut nodes| Kind::Divisors(Box::new(nodes.remove(0))))
            }
            n => self.factors(Factors::Divisors, &n),
        }
    }

    fn factors(&mut self, factors: Factors, n: &Symbol) -> Result<Symbol> {
        self.note_factoring(n, None);
        let is_listed = self.bits(n).is_some_and(|bits| bits <= MAX_LISTED_BITS);
        Ok(match n.as_polynomial() {
            Some(polynomial) if is_listed && self.is_at_least(n, 1)? => {
                Symbol::Factors(factors, Rc::new(polynomial))
            }
            _ => Symbol::Opaque,
        })
    }

    fn note_factoring(&mut self, n: &Symbol, feature: Option<Feature>) {
        let cost = cost_to_factor(self.bits(n).unwrap_or(0));
        self.estimate(cost);
        let cost = self.reach * cost;
        let linear = n.as_polynomial().filter(|it| it.degree() == 1);
        self.factorings.extend(linear.map(|of| Factoring { of, feature, cost }));
    }

    /// A feature that the evaluator works out by itself, without a list of factors.
    pub fn feature(&mut self, feature: Feature, n: &Symbol) -> Result<Symbol> {
        self.note_factoring(n, Some(feature));
        self.value_of_feature(feature, n)
    }

    pub fn value_of_feature(&mut self, feature: Feature, n: &Symbol) -> Result<Symbol> {
        if let Some(constant) = n.as_constant() {
            let Ok(word @ 1..) = u64::try_from(constant) else { return Ok(Symbol::Opaque) };
            self.charge(1000)?;
            let factors = self.speculator.work().engines.factorer.factor_u64(word);
            return Ok(feature.of(&factors).map_or(Symbol::Opaque, Symbol::integer));
        }
        let least =
            if matches!(feature, Feature::LeastFactor | Feature::GreatestFactor) { 2 } else { 1 };
        let (Some(polynomial), Some(bits)) = (n.as_polynomial(), self.bits(n)) else {
            return Ok(Symbol::Opaque);
        };
        if self.case.is_prime(&polynomial) == Some(true) {
            // Each feature is linear in a prime, so two primes tell which line it is.
            let [of_2, of_3] = [2, 3].map(|prime| feature.of(&[(prime, 1)]).unwrap_or(0));
            return Ok(Polynomial::linear(of_3 - of_2, 3 * of_2 - 2 * of_3).of(&polynomial).into());
        }
        if !self.is_at_least(n, least)? {
            return Ok(Symbol::Opaque);
        }
        let power = polynomial.as_power().filter(|&power| power <= MAX_POWER);
        let followed = match power.filter(|_| self.case.class.bits() < 64 && !self.may_fail) {
            Some(power) if self.detail.features => self.feature_of_power(feature, power)?,
            Some(_) => {
                self.form.missed.features |= self.room > 0;
                None
            }
            None => None,
        };
        Ok(followed.unwrap_or(Symbol::Integer(2 * bits)))
    }

    /// A feature of n^power, in the terms that the walk over factorisations knows.
    fn feature_of_power(&mut self, feature: Feature, power: usize) -> Result<Option<Symbol>> {
        if self.case.class.low < IBig::from(2) {
            if self.case.class.high >= IBig::from(2) {
                self.split(2, || Split::At(2.into()))?;
            }
            return Ok(None);
        }
        let coefficient = match feature {
            Feature::Moebius
            | Feature::DivisorCount
            | Feature::FactorCount
            | Feature::DistinctCount => {
                let signatures = self.case.shape.signatures.as_deref().unwrap_or_default();
                let mut values =
                    signatures.iter().map(|it| feature_of_signature(feature, it, power as u32));
                let value =
                    values.next().flatten().filter(|&first| values.all(|it| it == Some(first)));
                self.charge(30 * signatures.len())?;
                if value.is_none() {
                    self.split(2, || Split::Signature(feature, power as u32))?;
                }
                return Ok(value.map(Symbol::integer));
            }
            Feature::DivisorSum if power > 1 => return Ok(None),
            Feature::Totient => {
                (1..power).fold(Polynomial::constant(1), |it, _| it.times(&Polynomial::variable()))
            }
            Feature::FactorSum => Polynomial::constant(power),
            Feature::DivisorSum
            | Feature::DistinctSum
            | Feature::Radical
            | Feature::LeastFactor
            | Feature::GreatestFactor => Polynomial::constant(1),
        };
        Ok(Some(Combination::term(feature, coefficient).into()))
    }
}
