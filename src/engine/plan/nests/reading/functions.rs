//! Reads the built-in functions, and the folds of a few numbers.

use dashu_int::IBig;

use super::reader::{MAX_DEGREE, MAX_SQUARE_BITS, Meaning, Reader, Result, known, require};
use crate::engine::plan::nests::algebra::{Expr, least_argument};
use crate::engine::plan::normal::arithmetic_function;
use crate::lang::builtins::{Facts, Fold, IROOT, ISQRT, SQRT};
use crate::lang::program::{Apply, Kind, Node};
use crate::lang::value::Operator;
use crate::math::arithmetic::functions::ArithmeticFunction;

/// The divisors of a larger number may be too many to list.
const MAX_FACTORED_BITS: usize = 80;

impl Reader<'_, '_> {
    fn at_least(&self, meaning: &Meaning, least: u8) -> Result<Expr> {
        known(Some(self.integer(meaning)?).filter(|it| self.is_at_least(it, least.into())))
    }

    /// Reads a number that is to be factored.
    pub fn factored(&self, meaning: &Meaning, least: u8) -> Result<Expr> {
        known(
            Some(self.at_least(meaning, least)?)
                .filter(|it| self.bounds.of(it).bits() <= MAX_FACTORED_BITS),
        )
    }

    fn function(&self, function: ArithmeticFunction, argument: &Meaning) -> Result<Meaning> {
        Ok(self
            .bounds
            .function(function, &self.factored(argument, least_argument(function))?)
            .into())
    }

    /// Reads a constant from 1 to the highest degree.
    fn degree(&self, meaning: &Meaning) -> Result<u32> {
        let degree = self.integer(meaning)?.as_constant().and_then(|it| it.try_into().ok());
        known(degree.filter(|it| (1..=MAX_DEGREE).contains(it)))
    }

    pub fn apply(&mut self, Apply { function, arguments }: &Apply) -> Result<Meaning> {
        let (arguments, function) = (self.meanings(arguments)?, *function);
        if arguments.iter().all(|it| it.as_value().is_some()) {
            let apply =
                |nodes: Vec<_>| Kind::Apply(Box::new(Apply { function, arguments: nodes.into() }));
            return self.speculate(&arguments, apply);
        }
        let bounds = &self.bounds;
        let value = match (function.facts, &arguments[..]) {
            (Facts::Rounds(rounding), [x]) => self.rounded(x, rounding)?,
            (Facts::Arithmetic(function), [n]) => return self.function(function, n),
            (Facts::Primality, [n]) => return Ok(Meaning::Truth(bounds.prime(&self.integer(n)?))),
            (Facts::AbsoluteValue, [x]) => match self.integer(x)? {
                x if bounds.of(&x).magnitude().is_one() => x.power(2),
                x => -bounds.min(&x, &-&x),
            },
            (Facts::Binomial, [n, k]) => {
                let (n, k) = (self.at_least(n, 0)?, self.degree(k)? as i32);
                require((&n + 1).can_raise(k as u32))?;
                (1..=k).fold(Expr::constant(1), |all, j| (all * (&n + 1 - j)).over(&IBig::from(j)))
            }
            (_, [n]) if function.is(&ISQRT) => bounds.root(&self.at_least(n, 0)?, 2),
            (_, [n, k]) if function.is(&IROOT) => {
                bounds.root(&self.at_least(n, 0)?, self.degree(k)?)
            }
            (_, [n]) if function.is(&SQRT) => {
                let square = self.at_least(n, 0)?;
                require(bounds.of(&square).bits() <= MAX_SQUARE_BITS)?;
                return Ok(Meaning::SquareRoot(square));
            }
            _ => return known(None),
        };
        Ok(self.limited(value)?.into())
    }

    pub fn fold(&mut self, fold: Fold, operand: &Node) -> Result<Meaning> {
        if let Some((function, argument)) = arithmetic_function(fold, operand) {
            return self.read(argument, |it, argument| it.function(function, argument));
        }
        match (&operand.kind, fold) {
            (Kind::List(items), _) if fold.takes_several() => {
                let mut items = self.meanings(&items.0)?.into_iter();
                let first = known(items.next().filter(|_| items.len() > 0))?;
                items.try_fold(first, |total, item| self.fold_pair(fold, &total, &item))
            }
            (_, Fold::Sum | Fold::Count) => self.inner_total(fold, operand),
            _ => {
                let sequence = self.meaning(operand)?;
                self.speculate(&[sequence], |mut nodes| Kind::Fold(fold, Box::new(nodes.remove(0))))
            }
        }
    }

    fn fold_pair(&mut self, fold: Fold, a: &Meaning, b: &Meaning) -> Result<Meaning> {
        match fold {
            Fold::Sum => {
                return self.arithmetic(
                    &self.summand(a)?.into(),
                    Operator::Add,
                    &self.summand(b)?.into(),
                );
            }
            Fold::Product => {
                return self.arithmetic(
                    &self.summand(a)?.into(),
                    Operator::Multiply,
                    &self.summand(b)?.into(),
                );
            }
            _ => {}
        }
        let (a, b, bounds) = (self.integer(a)?, self.integer(b)?, &self.bounds);
        let value = match fold {
            Fold::Min => bounds.min(&a, &b),
            Fold::Max => -bounds.min(&-a, &-b),
            Fold::Gcd => bounds.gcd(vec![a, b]),
            _ => {
                require(fold == Fold::Lcm && self.is_at_least(&a, 1) && self.is_at_least(&b, 1))?;
                bounds.floor(&(&a * &b), &bounds.gcd(vec![a, b]))
            }
        };
        Ok(self.limited(value)?.into())
    }
}
