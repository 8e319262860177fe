//! Arithmetic on the symbols of a multiplicative reading.

use std::cmp::Ordering;

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::function::{Function, MOST_BITS, Term};
use super::local::Local;
use super::numbers::divides;
use super::reader::{Reader, Result, Stop, attempt, require};
use super::symbol::Symbol;
use crate::lang::value::{Operator, Value};
use crate::math::primality::is_prime;

/// A sum of terms is multiplied out only up to this power.
const HIGHEST_POWER: u32 = 16;

impl<'p> Reader<'p, '_> {
    /// Applies an operator as the evaluator does, unless that fails or the result is huge.
    pub fn on_values(&mut self, a: &Value, operator: Operator, b: &Value) -> Result<Value> {
        let (Value::Number(a), Value::Number(b)) = (a, b) else { return Err(Stop::Declined) };
        let mut bits = 8.0 * (a.heap_bytes() + b.heap_bytes()) as f64;
        if operator == Operator::Power && !a.is_real() {
            let size = Local::of(RBig::clone(&a.to_ratio())).bits();
            bits += if size > 1 { size as f64 * b.nearest_real().abs() } else { 0.0 };
        }
        require(bits <= 2.0 * MOST_BITS as f64)?;
        self.spend(20 + bits as usize / 4)?;
        operator.apply(a, b).map(Value::from).map_err(|_| Stop::Declined)
    }

    pub fn arithmetic(
        &mut self,
        a: &Symbol<'p>,
        operator: Operator,
        b: &Symbol<'p>,
    ) -> Result<Symbol<'p>> {
        use Operator::{Multiply, Power, Remainder};
        use Symbol::{Known, NonDivisor, Periodic, Root};
        let raised = |power: u32| b.as_integer::<u32>()?.checked_mul(power).ok_or(Stop::Declined);
        let added = |a: u32, b: u32| a.checked_add(b).ok_or(Stop::Declined);
        match (a, operator, b) {
            (Known(a), _, Known(b)) => self.on_values(a, operator, b).map(Known),
            _ if self.at.is_some() => self.arithmetic_at_prime(a, operator, b),
            (&Root { ref of, degree, power }, Power, _) => {
                Ok(Root { of: of.clone(), degree, power: raised(power)? })
            }
            (&Root { ref of, degree, power }, Multiply, Root { of: x, degree: k, power: more })
                if (of, degree) == (x, *k) =>
            {
                Ok(Root { of: of.clone(), degree, power: added(power, *more)? })
            }
            (&NonDivisor { id, ref of, degree, power }, Power, _) => {
                Ok(NonDivisor { id, of: of.clone(), degree, power: raised(power)? })
            }
            (
                &NonDivisor { id, ref of, degree, power },
                Multiply,
                NonDivisor { id: same, power: more, .. },
            ) if id == *same => {
                Ok(NonDivisor { id, of: of.clone(), degree, power: added(power, *more)? })
            }
            (_, Remainder, NonDivisor { of, degree, power, .. }) => {
                require(power >= degree && divides(&self.exponents_of(a)?, of))?;
                Ok(Symbol::Positive)
            }
            (_, Power, _)
                if a.as_integer::<i8>().is_ok_and(|it| it == -1) && self.is_integer(b) =>
            {
                let odd = self.arithmetic(b, Remainder, &Symbol::integer(2))?;
                let twice = self.arithmetic(&odd, Multiply, &Symbol::integer(2))?;
                self.arithmetic(&Symbol::integer(1), Operator::Subtract, &twice)
            }
            (Periodic(a), ..)
                if a.step != 0
                    && let Ok(b) = b.as_integer()
                    && let Some(result) = attempt(self.stepped(a, operator, b))? =>
            {
                Ok(result)
            }
            _ => {
                let apply = |it: &mut Self, values: Vec<Value>| {
                    it.on_values(&values[0], operator, &values[1])
                };
                if let Some(result) = attempt(self.pointwise(&[a.clone(), b.clone()], apply))? {
                    return Ok(result);
                }
                let (a, b) = (self.function_of(a)?, self.function_of(b)?);
                self.on_functions(&a, operator, &b)
            }
        }
    }

    fn on_functions(
        &mut self,
        a: &Function,
        operator: Operator,
        b: &Function,
    ) -> Result<Symbol<'p>> {
        Symbol::of_function(match operator {
            Operator::Add => self.plus(a, b)?,
            Operator::Subtract => self.minus(a, b)?,
            Operator::Multiply => self.times(a, b)?,
            Operator::Divide => self.reciprocal(b).and_then(|it| self.times(a, &it))?,
            Operator::Remainder => {
                self.check_never_zero(b)?;
                return Ok(Symbol::Remainder(a.clone(), b.clone()));
            }
            Operator::FloorDivide => {
                let reciprocal = self.reciprocal(b)?;
                let quotient = self.times(a, &reciprocal)?;
                if quotient.is_integer() {
                    return Symbol::of_function(quotient);
                }
                if let Some(linear) = attempt(self.linear(a))? {
                    let b = Symbol::of_function(b.clone())?.as_integer()?;
                    return self.stepped(&linear, operator, b);
                }
                let rest = self.function_of(&Symbol::Remainder(a.clone(), b.clone()))?;
                self.minus(a, &rest).and_then(|it| self.times(&it, &reciprocal))?.whole()
            }
            Operator::Power => match Symbol::of_function(b.clone())?.as_integer::<i32>() {
                Ok(exponent @ 0..) => self.raised(a, exponent as u32)?,
                Ok(exponent) => {
                    self.reciprocal(a).and_then(|it| self.raised(&it, exponent.unsigned_abs()))?
                }
                Err(_) => self.exponential(&Symbol::of_function(a.clone())?, b)?,
            },
        })
    }

    fn check_never_zero<'f>(&mut self, function: &'f Function) -> Result<&'f Term> {
        let term = function.as_term()?;
        self.table(|it, index, state| {
            require(it.sign(state, &term.values[index])? != Ordering::Equal)
        })?;
        Ok(term)
    }

    fn reciprocal(&mut self, function: &Function) -> Result<Function> {
        let Term { coefficient, values, .. } = self.check_never_zero(function)?;
        let values = self.table(|_, index, _| Ok(values[index].reciprocal()))?;
        self.function([Term { coefficient: RBig::ONE / coefficient, ..Term::of(values) }], false)
    }

    fn raised(&mut self, base: &Function, exponent: u32) -> Result<Function> {
        let Ok(Term { coefficient, values, .. }) = base.as_term() else {
            require(exponent <= HIGHEST_POWER)?;
            return (0..exponent).try_fold(self.constant(1), |power, _| self.times(&power, base));
        };
        let values = self.table(|it, index, _| it.power(&values[index], exponent))?;
        let coefficient = self.power(&Local::of(coefficient.clone()), exponent)?;
        let coefficient = coefficient.as_constant().ok_or(Stop::Declined)?.clone();
        self.function([Term { coefficient, ..Term::of(values) }], base.is_integer())
    }

    /// A constant to the power of an additive function is multiplicative.
    fn exponential(&mut self, base: &Symbol<'p>, exponent: &Function) -> Result<Function> {
        let (constant, slopes) = self.additive(exponent)?;
        base.as_rational()?;
        let power = |it: &mut Self, exponent: &Local| {
            let exponent =
                Symbol::integer(Symbol::of_local(exponent.clone())?.as_integer::<i32>()?);
            it.arithmetic(base, Operator::Power, &exponent)?.as_rational()
        };
        let values = self.table(|it, index, _| power(it, &slopes[index]).map(Local::of))?;
        let coefficient = power(self, &Local::of(constant))?;
        self.function([Term { coefficient, ..Term::of(values) }], false)
    }

    /// Works out a remainder by a constant, as a known value, a periodic one or a function.
    pub fn remainder(&mut self, a: &Function, b: &Function) -> Result<Symbol<'p>> {
        if let Some(zero) = attempt(self.is_multiple(a, b))?
            && matches!(Symbol::of_truth(zero), Symbol::Known(Value::Bool(true)))
        {
            return Ok(Symbol::integer(0));
        }
        let divisor = Symbol::of_function(b.clone())?;
        let (modulus, scope) = (divisor.as_integer::<i64>()?, self.scope());
        if let known @ Symbol::Known(_) = Symbol::of_function(a.clone())? {
            return self.arithmetic(&known, Operator::Remainder, &divisor);
        }
        if let Some(linear) = attempt(self.linear(a))? {
            return self.stepped(&linear, Operator::Remainder, modulus);
        }
        if let Ok(Term { coefficient, values, .. }) = a.as_term()
            && let [site] = &scope.sites_where(|index| !values[index].is_one())[..]
            && scope.states[site.start].is_exceptional()
        {
            let values = self.table(|it, index, _| match site.contains(&index) {
                true => {
                    let value =
                        Symbol::of_local(values[index].times(&Local::of(coefficient.clone())))?;
                    it.arithmetic(&value, Operator::Remainder, &divisor)?.as_local()
                }
                false => Ok(values[index].clone()),
            })?;
            return Symbol::of_function(self.function([Term::of(values)], false)?);
        }
        require(modulus == 2)?;
        if let Some(odd) = attempt(self.is_not_multiple(a, 2))? {
            return Symbol::of_function(odd);
        }
        // An additive function is odd where -1 to its power is -1.
        let (constant, slopes) = self.additive(a)?;
        let sign = |is_odd: bool| if is_odd { -1 } else { 1 };
        let values = self.table(|it, index, state| {
            require(slopes[index].is_integer())?;
            Ok(Local::of(sign(!it.residue(state, &slopes[index], 2)?.is_zero())))
        })?;
        let is_odd = Symbol::rational(&constant)?.as_integer::<IBig>()? % 2 != 0;
        let signs =
            self.function([Term { coefficient: sign(is_odd).into(), ..Term::of(values) }], true)?;
        Symbol::of_function(
            self.complement(&signs)?.scaled(&RBig::from_parts(1.into(), 2u8.into())).whole(),
        )
    }

    /// The truth of `a % b == 0`, where the factorisations of both are known.
    pub fn is_multiple(&mut self, a: &Function, b: &Function) -> Result<Function> {
        let (a, b) = (self.exponents(a)?, self.exponents(b)?);
        self.indicator(|_, index| Ok(b[index] <= a[index]))
    }

    /// Returns the truth of `a % prime != 0`. It is one term, since a prime divides a product of
    /// integers only if it divides one of them.
    pub fn is_not_multiple(&mut self, a: &Function, prime: u64) -> Result<Function> {
        let term = a.as_term()?;
        require(term.is_integer() && is_prime(prime))?;
        if (term.coefficient.numerator() % IBig::from(prime)).is_zero() {
            return Ok(self.constant(0));
        }
        let scope = self.scope();
        self.indicator(|it, index| {
            Ok(!it.residue(&scope.states[index], &term.values[index], prime)?.is_zero())
        })
    }
}
