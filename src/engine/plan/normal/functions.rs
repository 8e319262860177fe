//! Executes the built-in functions on symbols, from the [`Facts`] on their rows.

use std::rc::Rc;

use dashu_int::IBig;

use super::case::{Split, value_at_signature};
use super::combination::{Atom, Combination};
use super::execution::{Execution, Result};
use super::form::{Factoring, Need};
use super::polynomial::Polynomial;
use super::symbol::{Symbol, Times};
use crate::engine::plan::divisibility::MAX_LISTED_BITS;
use crate::engine::plan::tabulation::Tabulation;
use crate::lang::builtins::{Facts, Fold, Gives, Rounding, SQRT};
use crate::lang::program::{Apply, Kind, Node};
use crate::lang::value::real::PLAIN_ROOT;
use crate::lang::value::{End, Operator};
use crate::math::arithmetic::functions::{ArithmeticFunction, Definition, Factors, OfPower};

/// The most polynomials that a case has assumptions about.
const MAX_ASSUMPTIONS: usize = 30;
/// A guess at the cost of a function that is not followed.
const COST_OF_FUNCTION: f64 = 10.0;
/// The square root of an integer that a real cannot hold takes long arithmetic.
const COST_OF_LONG_ROOT: f64 = 400.0;
/// The cost of one term of a tabulated function, where the sieve has no column for it.
const COST_OF_TERM: f64 = 50.0;

/// The arithmetic function that a fold spells, as `count factor n` spells Ω, and its argument.
pub fn arithmetic_function(fold: Fold, operand: &Node) -> Option<(ArithmeticFunction, &Node)> {
    fn factored(node: &Node) -> Option<&Node> {
        let Kind::Apply(apply) = &node.kind else { return None };
        (apply.function.facts == Facts::PrimeFactors).then(|| &apply.arguments[0])
    }
    let (list, argument) = match &operand.kind {
        Kind::Divisors(n) => (Factors::Divisors, &**n),
        Kind::Unique(inner) => (Factors::DistinctPrimes, factored(inner)?),
        _ => (Factors::Primes, factored(operand)?),
    };
    Some((function_of_fold(fold, list)?, argument))
}

pub fn function_of_fold(fold: Fold, list: Factors) -> Option<ArithmeticFunction> {
    ArithmeticFunction::defined_as(match fold {
        Fold::Count => Definition::SumOf(list, 0),
        Fold::Sum => Definition::SumOf(list, 1),
        Fold::Product => Definition::ProductOf(list),
        _ if list == Factors::Divisors => return None,
        Fold::Min | Fold::Pick(End::First) => Definition::LeastPrime,
        Fold::Max | Fold::Pick(End::Last) => Definition::GreatestPrime,
        _ => return None,
    })
}

fn cost_to_test(bits: usize, is_prime: bool) -> f64 {
    let bits = bits as f64;
    let of_a_prime = if bits <= 64.0 { 6.0 * bits } else { 4000.0 * (bits / 100.0).powi(2) };
    if is_prime { of_a_prime } else { 10.0 + of_a_prime / 20.0 }
}

pub fn cost_to_factor(bits: usize) -> f64 {
    // Small numbers are looked up in a table.
    if bits <= 26 { 30.0 } else { 150.0 * ((bits.min(128) as f64 - 30.0) / 5.0).exp2() }
}

impl Execution<'_, '_> {
    pub fn apply(&mut self, Apply { function, arguments }: &Apply) -> Result<Symbol> {
        let arguments = &self.symbols(arguments)?;
        self.estimate(2.0);
        if arguments.iter().all(|it| it.as_known().is_some()) {
            let call = |nodes: Vec<_>| Apply { function, arguments: nodes.into() };
            return self.speculate(arguments, |nodes| Kind::Apply(Box::new(call(nodes))));
        }
        if let (Facts::Rounds(rounding), [Symbol::Fraction(x)]) = (function.facts, &arguments[..]) {
            return self.round(rounding, x);
        }
        let Some(bits) = arguments.iter().map(|it| self.bits(it)).collect::<Option<Vec<_>>>()
        else {
            return Ok(Symbol::Opaque);
        };
        match (function.facts, &arguments[..]) {
            (Facts::Rounds(_), [n]) => Ok(n.clone()),
            (Facts::Arithmetic(function), [n]) => self.function(function, n),
            (Facts::PrimeFactors, [n]) => self.factors(Factors::Primes, n),
            (Facts::Primality, [n]) => self.primality(n, bits[0]),
            (Facts::Binomial, [n, k]) => self.binomial(n, k),
            (Facts::AbsoluteValue, [n]) => match self.is_less(n, &Symbol::integer(0))? {
                Some(true) => self.arithmetic(&Symbol::integer(0), Operator::Subtract, n),
                Some(false) => Ok(n.clone()),
                None => Ok(Symbol::Integer(bits[0])),
            },
            (Facts::Total { least, gives }, _) => {
                // A second argument is an exponent, which takes a step for each bit. A negative one
                // needs an inverse, which takes a step for each bit of the modulus.
                let is_inverse = arguments
                    .get(1)
                    .and_then(Symbol::as_constant)
                    .is_some_and(|it| it < IBig::ZERO);
                let steps = if is_inverse { bits.last() } else { bits.get(1) };
                self.estimate(steps.map_or(COST_OF_FUNCTION, |&bits| 5.0 * bits as f64));
                for (argument, least) in arguments.iter().zip(least) {
                    if let Some(least) = *least
                        && !self.is_at_least(argument, least)?
                    {
                        return Ok(Symbol::Opaque);
                    }
                }
                Ok(match gives {
                    Gives::AtMost(index) => Symbol::Integer(bits[index]),
                    Gives::Digits => Symbol::Many(
                        Rc::new(Symbol::Integer(bits.get(1).map_or(4, |&base| base))),
                        Times::Unknown,
                    ),
                })
            }
            _ => {
                let is_long_root = function.is(&SQRT) && bits[0] > 1 + PLAIN_ROOT.ilog2() as usize;
                self.estimate(if is_long_root { COST_OF_LONG_ROOT } else { COST_OF_FUNCTION });
                Ok(Symbol::Opaque)
            }
        }
    }

    /// Any rounding of a / m is (a + shift) // m, for some shift from 0 to m - 1.
    fn round(&mut self, rounding: Rounding, x: &Polynomial) -> Result<Symbol> {
        let m = x.denominator();
        let shift = match rounding {
            Rounding::Down => IBig::ZERO,
            Rounding::Up => m - 1,
            Rounding::Nearest => match self.is_negative(x)? {
                Some(is_negative) => (m - u8::from(is_negative)) / 2,
                None => return Ok(Symbol::Integer(x.bits(self.case.class.bits()) + 1)),
            },
        };
        let dividend = x.times(&Polynomial::constant(m.clone())).shifted(shift);
        self.arithmetic(&dividend.into(), Operator::FloorDivide, &Symbol::integer(m.clone()))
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

    pub fn primality(&mut self, n: &Symbol, bits: usize) -> Result<Symbol> {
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

    pub fn factors(&mut self, factors: Factors, n: &Symbol) -> Result<Symbol> {
        self.note_factoring(n, Need::List);
        let is_listed = self.bits(n).is_some_and(|bits| bits <= MAX_LISTED_BITS);
        Ok(match n.as_polynomial() {
            Some(polynomial) if is_listed && self.is_at_least(n, 1)? => {
                Symbol::Factors(factors, Rc::new(polynomial))
            }
            _ => Symbol::Opaque,
        })
    }

    fn note_factoring(&mut self, n: &Symbol, need: Need) {
        let terms = if let Need::Tabulated(it) = &need { it.terms.len() } else { 0 };
        let cost = cost_to_factor(self.bits(n).unwrap_or(0)) + COST_OF_TERM * terms as f64;
        self.estimate(cost);
        let cost = self.reach * cost;
        let varying = n.as_polynomial().filter(|it| it.degree() > 0);
        self.factorings.extend(varying.map(|of| Factoring { of, need, cost }));
    }

    /// Executes an arithmetic function that the evaluator works out without a list of factors.
    pub fn function(&mut self, function: ArithmeticFunction, n: &Symbol) -> Result<Symbol> {
        self.note_factoring(n, Need::Function(function));
        self.value_of(function, n)
    }

    /// Executes a node that the evaluator takes from its values at prime powers. It means what it
    /// says, but costs only the factoring of its argument.
    pub fn tabulated(&mut self, tabulation: &Tabulation, node: &Node) -> Result<Symbol> {
        let argument = self.symbol(tabulation.argument(node))?;
        let (reach, known) = (std::mem::take(&mut self.reach), self.factorings.len());
        let symbol = self.symbol(node)?;
        self.reach = reach;
        self.factorings.truncate(known);
        self.note_factoring(&argument, Need::Tabulated(tabulation.function.clone()));
        Ok(symbol)
    }

    pub fn value_of(&mut self, function: ArithmeticFunction, n: &Symbol) -> Result<Symbol> {
        if let Some(constant) = n.as_constant() {
            let Ok(word @ 1..) = u64::try_from(constant) else { return Ok(Symbol::Opaque) };
            self.charge(1000)?;
            let factors = self.speculator.work().engines.factorer.factor_u64(word);
            return Ok(function.of::<IBig>(&factors).map_or(Symbol::Opaque, Symbol::integer));
        }
        let (Some(polynomial), Some(bits)) = (n.as_polynomial(), self.bits(n)) else {
            return Ok(Symbol::Opaque);
        };
        if self.case.is_prime(&polynomial) == Some(true) {
            return Ok(function.at(&polynomial, 1).into());
        }
        let is_defined_at_one = function.of::<i128>(&[]).is_some();
        if !self.is_at_least(n, if is_defined_at_one { 1 } else { 2 })? {
            return Ok(Symbol::Opaque);
        }
        let power =
            polynomial.as_power().map(|it| it as u32).filter(|&it| it <= OfPower::MAX_POWER);
        let followed = match power.filter(|_| self.case.class.bits() < 64 && !self.may_fail) {
            Some(power) if self.detail.factorisation => {
                self.of_power(OfPower { function, power })?
            }
            Some(_) => {
                self.form.missed.factorisation |= self.room > 0;
                None
            }
            None => None,
        };
        Ok(followed.unwrap_or_else(|| Symbol::Integer(function.growth().bits(bits))))
    }

    /// A function of a power of n. It is a constant if the exponents of n decide it, and otherwise
    /// an atom.
    fn of_power(&mut self, function: OfPower) -> Result<Option<Symbol>> {
        if self.case.class.low < IBig::from(2) {
            if self.case.class.high >= IBig::from(2) {
                self.split(2, || Split::At(2.into()))?;
            }
            return Ok(None);
        }
        if !function.growth().ignores_primes {
            let atom = Combination::term(&[Atom::Function(function)], &Polynomial::constant(1));
            return Ok(Some(atom.into()));
        }
        let signatures = self.case.shape.signatures.as_deref().unwrap_or_default();
        let mut values = signatures.iter().map(|it| value_at_signature(function, it));
        let value = values.next().filter(|first| values.all(|it| it == *first)).flatten();
        self.charge(30 * signatures.len())?;
        if value.is_none() {
            self.split(2, || Split::Signature(function))?;
        }
        Ok(value.map(Symbol::integer))
    }
}
