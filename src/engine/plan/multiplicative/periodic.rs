//! Values that follow from the remainder of a number, and their expansion in real characters.

use std::rc::Rc;

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::function::{Function, Term};
use super::local::Local;
use super::reader::{Reader, Result, Stop, require};
use super::symbol::{Periodic, Symbol};
use crate::lang::value::{Operator, Value};
use crate::math::arithmetic::euclid::{gcd_u64, lcm_u64};
use crate::math::sums::dirichlet::{Multiplicative, Prime, real_characters};

impl Periodic {
    fn into_symbol<'p>(self) -> Symbol<'p> {
        // Values that compare equal may still differ, as 2.0 and 2 do, so reals are never merged.
        let is_same =
            |it: &Value| *it == self.values[0] && !matches!(it, Value::Number(x) if x.is_real());
        if self.step == 0 && self.values.iter().all(is_same) && !self.values[0].is_sequence() {
            return Symbol::Known(self.values[0].clone());
        }
        Symbol::Periodic(Rc::new(self))
    }
}

fn longest(period: Option<u64>) -> Result<usize> {
    let period = period.filter(|&it| it <= Multiplicative::MOST_CLASSES);
    period.map(|it| it as usize).ok_or(Stop::Declined)
}

impl<'p> Reader<'p, '_> {
    /// Reads a·X + b, for integers a and b.
    pub fn linear(&mut self, function: &Function) -> Result<Periodic> {
        let (constant, terms) = function.parts();
        let [term] = terms[..] else { return Err(Stop::Declined) };
        let base = self.function([Term { coefficient: RBig::ONE, ..term.clone() }], false)?;
        let step = Symbol::rational(&term.coefficient)?.as_integer()?;
        let constant = Symbol::rational(&constant)?.as_integer::<IBig>()?;
        Ok(Periodic { of: self.exponents(&base)?, values: vec![constant.into()], step })
    }

    /// Applies an operation to operands that are known, or that have periods in the same number.
    pub fn pointwise(
        &mut self,
        operands: &[Symbol<'p>],
        mut operation: impl FnMut(&mut Self, Vec<Value>) -> Result<Value>,
    ) -> Result<Symbol<'p>> {
        let (mut of, mut period, mut cycles) = (None, 1, Vec::new());
        for operand in operands {
            let operand = match operand {
                Symbol::Remainder(a, b) => self.remainder(a, b)?,
                other => other.clone(),
            };
            cycles.push(match operand {
                Symbol::Known(value) => vec![value],
                Symbol::Periodic(it)
                    if it.step == 0 && *of.get_or_insert(it.of.clone()) == it.of =>
                {
                    period = longest(lcm_u64(period as u64, it.values.len() as u64))?;
                    it.values.clone()
                }
                _ => return Err(Stop::Declined),
            });
        }
        self.spend(100 * period)?;
        let at = |rest: usize| {
            operation(self, cycles.iter().map(|it| it[rest % it.len()].clone()).collect())
        };
        let mut values = (0..period).map(at).collect::<Result<Vec<_>>>()?;
        Ok(match of {
            Some(of) => {
                require(!values.iter().any(Value::is_sequence))?;
                Periodic { of, values, step: 0 }.into_symbol()
            }
            None => Symbol::Known(values.swap_remove(0)),
        })
    }

    /// Applies an operator to a value with a step and an integer.
    pub fn stepped(&mut self, a: &Periodic, operator: Operator, b: i64) -> Result<Symbol<'p>> {
        let (periods, step) = match operator {
            Operator::Add | Operator::Subtract => (1, Some(a.step)),
            Operator::Multiply => (1, a.step.checked_mul(b)),
            Operator::Power => return Err(Stop::Declined),
            _ => {
                require(b > 0)?;
                let common = gcd_u64(a.step.unsigned_abs(), b as u64);
                let step = if operator == Operator::Remainder { 0 } else { a.step / common as i64 };
                (b as u64 / common, Some(step))
            }
        };
        let (length, step) = (a.values.len(), step.ok_or(Stop::Declined)?);
        let at = |rest: usize| {
            let gain = (i128::from(a.step) * (rest / length) as i128).into();
            let value = self.on_values(&a.values[rest % length], Operator::Add, &gain)?;
            self.on_values(&value, operator, &b.into())
        };
        let values = (0..longest(periods.checked_mul(length as u64))?)
            .map(at)
            .collect::<Result<Vec<_>>>()?;
        require(!values.iter().any(|it| matches!(it, Value::Number(x) if x.is_real())))?;
        Ok(Periodic { of: a.of.clone(), values, step }.into_symbol())
    }

    /// Expands a periodic number or truth. Where gcd(X, period) is g, it is a function of X / g
    /// on the units modulo period / g, which has to be a combination of real characters.
    pub fn characters(&mut self, periodic: &Periodic, is_truth: bool) -> Result<Function> {
        let Periodic { of, values, step } = periodic;
        let period = values.len() as u64;
        let slope = RBig::from_parts((*step).into(), period.into());
        let value = |(rest, value): (u64, &Value)| match value {
            Value::Bool(truth) if is_truth => Ok(u8::from(*truth).into()),
            _ => require(!is_truth)
                .and(Symbol::Known(value.clone()).as_rational())
                .map(|it| it - &slope * RBig::from(rest)),
        };
        let values = (0..).zip(values).map(value).collect::<Result<Vec<RBig>>>()?;
        let mut expansion = Vec::new();
        for common in (1..=period).filter(|&it| period.is_multiple_of(it)) {
            let modulus = period / common;
            let units = (0..modulus).filter(|&it| gcd_u64(it, modulus) == 1);
            let mut left: Vec<_> =
                units.map(|it| (it as usize, values[(it * common) as usize].clone())).collect();
            for signs in real_characters(modulus) {
                self.spend(200 * left.len())?;
                let sign = |unit: usize| RBig::from(signs[unit % signs.len()]);
                let product =
                    left.iter().fold(RBig::ZERO, |sum, (unit, it)| sum + it * sign(*unit));
                let coefficient = product / RBig::from(left.len());
                left.iter_mut().for_each(|(unit, it)| *it -= &coefficient * sign(*unit));
                expansion.extend((!coefficient.is_zero()).then_some((common, signs, coefficient)));
            }
            require(left.iter().all(|it| it.1.is_zero()))?;
        }
        let conductor = expansion.iter().try_fold(1, |all, it| lcm_u64(all, it.1.len() as u64));
        self.tell_apart(conductor.ok_or(Stop::Declined)?, period)?;
        let mut terms = self.number(of)?.scaled(&slope).terms.to_vec();
        for (common, signs, coefficient) in expansion {
            let values = self.table(|_, index, state| {
                let (p, x) = (state.prime.representative(), of[index]);
                let times_in = |n: u64| {
                    (1..).take_while(|&k| n.is_multiple_of(p.saturating_pow(k))).count() as u32
                };
                let (taken, most) = match state.prime {
                    Prime::Exactly(_) => (times_in(common), times_in(period)),
                    Prime::Class(_) => (0, 0),
                };
                Ok(Local::of(match x.checked_sub(taken) {
                    Some(0) => 1,
                    Some(left) if taken == most => {
                        signs[(p % signs.len() as u64) as usize].pow(left)
                    }
                    _ => 0,
                }))
            })?;
            terms.push(Term { coefficient, ..Term::of(values) });
        }
        self.function(terms, is_truth || periodic.is_integer())
    }
}
