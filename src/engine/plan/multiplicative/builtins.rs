//! The built-in functions, and the lists that come from a factorisation.

use dashu_int::IBig;

use super::function::Term;
use super::local::Local;
use super::numbers::{divides, each_pair};
use super::reader::{Reader, Result, Stop, attempt, require};
use super::symbol::Symbol;
use crate::lang::builtins::{FACTOR, Facts, Fold, Function, IROOT, ISQRT};
use crate::lang::program::{Apply, Kind, Node, Nodes};
use crate::lang::value::{Comparison, Operator};
use crate::math::arithmetic::functions::Factors;
use crate::math::primality::is_prime;
use crate::math::sums::dirichlet::Prime;

impl<'p> Reader<'p, '_> {
    pub fn apply(
        &mut self,
        function: &'static Function,
        arguments: &[Symbol<'p>],
    ) -> Result<Symbol<'p>> {
        let call =
            |nodes: Vec<_>| Kind::Apply(Box::new(Apply { function, arguments: nodes.into() }));
        if let Some(result) = attempt(self.speculate(arguments, call))? {
            return Ok(result);
        }
        match (function.facts, arguments) {
            (Facts::PrimeFactors, [x]) => self.factors(Factors::Primes, x),
            (Facts::Rounds(_), [x]) => {
                require(self.is_integer(x) || self.is_whole_at_prime(&x.as_local()?)?)
                    .map(|()| x.clone())
            }
            (Facts::AbsoluteValue, [x]) => {
                let is_negative = self.compare(x, Comparison::Less, &Symbol::integer(0))?;
                let sign = self.choose(&is_negative, &|_| Ok(Symbol::integer(-1)), &|_| {
                    Ok(Symbol::integer(1))
                })?;
                self.arithmetic(x, Operator::Multiply, &sign)
            }
            (facts, _) if self.at.is_some() => self.apply_at_prime(facts, arguments),
            (Facts::Arithmetic(row), [x]) => {
                let of = self.exponents_of(x)?;
                Symbol::of_function(self.arithmetic_function(row, &of)?)
            }
            (Facts::Primality, [x]) => {
                self.exponents_of(x).and_then(|of| self.primality(&of)).map(Symbol::of_truth)
            }
            (Facts::Valuation, [x, p]) => {
                let (of, p) = (self.exponents_of(x)?, p.as_integer()?);
                require(is_prime(p)).and_then(|()| self.tell_apart(1, p))?;
                let values = self.table(|_, index, state| {
                    Ok(Local::of(if state.prime == Prime::Exactly(p) { of[index] } else { 1 }))
                })?;
                Symbol::of_function(self.function([Term::of(values)], true)?)
            }
            (_, [x]) if function.is(&ISQRT) => self.root(x, 2),
            (_, [x, degree]) if function.is(&IROOT) => self.root(x, degree.as_integer()?),
            _ => Err(Stop::Declined),
        }
    }

    fn apply_at_prime(&mut self, facts: Facts, arguments: &[Symbol<'p>]) -> Result<Symbol<'p>> {
        match (facts, arguments) {
            (Facts::Arithmetic(row), [x]) => {
                let exponent = self.logarithm(x)?;
                require((1..=1 << 10).contains(&exponent))?;
                Symbol::of_local(row.at(&self.state()?.power(1), exponent))
            }
            (Facts::Primality, [x]) => Ok(Symbol::truth(self.logarithm(x)? == 1)),
            (Facts::Valuation, [x, p]) => {
                let times = self.valuation(x)?.checked_div(self.logarithm(p)?);
                times.map(Symbol::integer).ok_or(Stop::Declined)
            }
            _ => Err(Stop::Declined),
        }
    }

    fn root(&mut self, x: &Symbol<'p>, degree: u32) -> Result<Symbol<'p>> {
        require(degree > 0)?;
        let of = self.exponents_of(x)?;
        if !of.iter().all(|it| it.is_multiple_of(degree)) {
            return Ok(Symbol::Root { of, degree, power: 1 });
        }
        Symbol::of_function(self.number(&of.iter().map(|it| it / degree).collect())?)
    }

    pub fn factors(&mut self, list: Factors, of: &Symbol<'p>) -> Result<Symbol<'p>> {
        let operation = |mut nodes: Vec<Node>| match list {
            Factors::Divisors => Kind::Divisors(Box::new(nodes.remove(0))),
            _ => Kind::Apply(Box::new(Apply { function: &FACTOR, arguments: nodes.into() })),
        };
        match of {
            Symbol::Known(_) => self.speculate(std::slice::from_ref(of), operation),
            _ if self.at.is_some() => self.factors_at_prime(list, of),
            _ => Ok(Symbol::Factors(list, self.exponents_of(of)?)),
        }
    }

    /// Reads `unique`, `tally` or `sort`.
    pub fn rearranged(&mut self, kind: &Kind, list: Symbol<'p>) -> Result<Symbol<'p>> {
        let operation: fn(Box<Node>) -> Kind = match kind {
            Kind::Unique(_) => Kind::Unique,
            Kind::Tally(_) => Kind::Tally,
            _ => Kind::Sort,
        };
        Ok(match (kind, list) {
            (Kind::Unique(_), Symbol::Factors(Factors::Primes, of)) => {
                Symbol::Factors(Factors::DistinctPrimes, of)
            }
            (Kind::Tally(_), Symbol::Factors(Factors::Primes, of)) => Symbol::Tally(of),
            (Kind::Unique(_) | Kind::Sort(_), sorted @ Symbol::Factors(..)) => sorted,
            (_, list) => {
                self.speculate(&[list], |mut nodes| operation(Box::new(nodes.remove(0))))?
            }
        })
    }

    /// Reads `gcd` or `lcm` of two integers.
    pub fn common(&mut self, fold: Fold, a: &Symbol<'p>, b: &Symbol<'p>) -> Result<Symbol<'p>> {
        let call = |nodes: Vec<Node>| {
            let (span, kind) = (nodes[0].span, Kind::List(Box::new(Nodes(nodes.into()))));
            Kind::Fold(fold, Box::new(Node { span, kind }))
        };
        let (is_gcd, pick) =
            (fold == Fold::Gcd, if fold == Fold::Gcd { u32::min } else { u32::max });
        match (a, b) {
            (Symbol::Known(_), Symbol::Known(_)) => {
                return self.speculate(&[a.clone(), b.clone()], call);
            }
            (Symbol::Known(_), _)
            | (Symbol::Function(_), Symbol::Residue { .. })
            | (Symbol::Local(_), Symbol::Multiple(..)) => {
                return self.common(fold, b, a);
            }
            (Symbol::Residue { of, gcd }, _) => {
                let other = self.exponents_of(b)?;
                require(is_gcd && divides(&other, of))?;
                return Symbol::of_function(self.number(&each_pair(gcd, &other, pick))?);
            }
            _ if self.at.is_some() => {
                let first = if is_gcd { self.valuation(a) } else { self.logarithm(a) };
                if let (Ok(a), Ok(b)) = (first, self.logarithm(b)) {
                    return Symbol::of_local(self.state()?.power(pick(a, b)));
                }
            }
            _ if let Some(x) = attempt(self.exponents_of(a))? => {
                let y = self.exponents_of(b)?;
                return Symbol::of_function(self.number(&each_pair(&x, &y, pick))?);
            }
            _ => {}
        }
        require(is_gcd && self.is_integer(a) && b.as_integer::<IBig>()? > IBig::ZERO)?;
        let rest = self.arithmetic(a, Operator::Remainder, b)?;
        self.speculate(&[rest, b.clone()], call)
    }
}
