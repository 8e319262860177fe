//! The functions, such as `sqrt(2)` and `sort(xs)`.

use dashu_int::ops::{RemEuclid, SquareRoot};

use super::evaluate::{Operand, integer};
use super::evaluator::Evaluator;
use super::sequence::Sequence;
use crate::fault::{Fault, Place, Result};
use crate::games::cannon::calculate_distance;
use crate::primes::primality::{powmod, powmod_u64};
use crate::syntax::tree::{Expr, Function};
use crate::value::integer::{factorial, gcd, gcd_u64};
use crate::value::{Number, Operator, Value};

impl Evaluator<'_> {
    /// The grammar has checked the number of arguments.
    pub fn call<'e>(&mut self, function: Function, arguments: &'e [Expr]) -> Result<Operand<'e>> {
        let argument = &arguments[0];
        let number = match function {
            Function::Abs => self.number(argument)?.abs(),
            Function::Sqrt => self.number(argument)?.sqrt()?,
            Function::Isqrt => match self.integer_from(argument, 0, "the argument of `isqrt`")? {
                Number::Small(small) => small.isqrt().into(),
                big => big.magnitude().sqrt().into(),
            },
            Function::Ln => self.number(argument)?.ln()?,
            Function::Round(rounding) => self.number(argument)?.round(rounding)?,
            Function::Powmod => self.powmod(argument, &arguments[1], &arguments[2])?,
            Function::Factorial => {
                let n = self
                    .integer_from(argument, 0, "the argument of `factorial`")?
                    .as_u64()
                    .unwrap_or(u64::MAX);
                self.spend(100 * n.min(1 << 20) as usize)?;
                factorial(n, self.control)?.into()
            }
            Function::Totient => self.totient(argument)?,
            Function::Distance => {
                let aim = self.aim(argument, &arguments[1])?;
                Number::real(calculate_distance(aim.angle(), aim.powder()))?
            }
            Function::Gcd => self.fold_integers(arguments, 0, Self::gcd)?,
            Function::Lcm => self.fold_integers(arguments, 1, Self::lcm)?,
            Function::Digits => {
                let digits =
                    self.integer_from(argument, 0, "the argument of `digits`")?.to_string();
                let digits = digits.bytes().map(|digit| i64::from(digit - b'0').into());
                return Ok(Value::List(self.list_of(digits)?).into());
            }
            Function::Sort => {
                let sequence = self.finite(argument)?;
                let mut list = self.gather(&sequence)?;
                self.sort(list.items_mut())?;
                list.items_mut()
                    .windows(2)
                    .try_for_each(|pair| pair[0].compare(&pair[1]).map(drop))?;
                return Ok(Value::List(list.finish()).into());
            }
            Function::Unique => {
                return Ok(Operand::Sequence(Sequence::Unique(Box::new(self.sequence(argument)?))));
            }
        };
        self.spend(8 * number.heap_bytes())?;
        Ok(Operand::Single(number.into()))
    }

    /// Halves a long slice about its median first, so that no step is too long to cancel.
    pub fn sort(&mut self, items: &mut [Value]) -> Result<()> {
        self.spend(50 * items.len())?;
        if items.len() <= 1 << 18 {
            items.sort();
        } else if !items.is_sorted() {
            let (below, _, above) = items.select_nth_unstable(items.len() / 2);
            self.sort(below)?;
            self.sort(above)?;
        }
        Ok(())
    }

    fn powmod(&mut self, base: &Expr, exponent: &Expr, modulus: &Expr) -> Result<Number> {
        let base = self.integer(base)?;
        let exponent = self.integer_from(exponent, 0, "the exponent")?;
        let modulus = self.integer_from(modulus, 1, "the modulus")?;
        self.spend(500)?;
        if let (Some(base), Some(exponent), Some(modulus)) =
            (base.as_u64(), exponent.as_u64(), modulus.as_u64())
        {
            return Ok(powmod_u64(base, exponent, modulus).into());
        }
        let base = base.floor().rem_euclid(modulus.floor());
        Ok(powmod(&base, &exponent.magnitude(), &modulus.magnitude(), self.control)?.into())
    }

    /// Combines the integers given as arguments, or the items of a single sequence.
    fn fold_integers(
        &mut self,
        arguments: &[Expr],
        start: i64,
        step: fn(&mut Self, &Number, &Number) -> Result<Number>,
    ) -> Result<Number> {
        let mut total = Number::Small(start);
        for argument in arguments {
            let mut add = |evaluator: &mut Self, item| {
                total = step(evaluator, &total, &integer(item).at(argument.span)?)?;
                evaluator.spend(50 + 8 * total.heap_bytes())
            };
            match self.evaluate(argument)? {
                Operand::Single(item) => add(self, item)?,
                Operand::Sequence(sequence) if arguments.len() == 1 => {
                    sequence.check_finite().at(argument.span)?;
                    self.all(&sequence, add)?;
                }
                Operand::Sequence(_) => {
                    return Err(Fault::new("give either numbers or one sequence").at(argument.span));
                }
            }
        }
        Ok(total)
    }

    fn gcd(&mut self, a: &Number, b: &Number) -> Result<Number> {
        Ok(match (a, b) {
            (Number::Small(a), Number::Small(b)) => {
                gcd_u64(a.unsigned_abs(), b.unsigned_abs()).into()
            }
            _ => gcd(&a.floor(), &b.floor(), self.control)?.into(),
        })
    }

    fn lcm(&mut self, a: &Number, b: &Number) -> Result<Number> {
        if a.is_zero() || b.is_zero() {
            return Ok(Number::Small(0));
        }
        let missing = Operator::FloorDivide.apply(&b.abs(), &self.gcd(a, b)?)?;
        Operator::Multiply.apply(a, &missing)
    }
}
