//! The words that ask about one integer: whether it is prime, its neighbours, its factors.

use dashu_int::IBig;

use super::evaluator::Evaluator;
use super::prime_range::beyond_the_counter;
use crate::fault::{Fault, Result};
use crate::primes::primality::{is_prime, is_prime_big};
use crate::syntax::tree::{End, Expr};
use crate::value::integer::Product;
use crate::value::{
    Factorization, MAX_ITEMS, Members, Number, Operator, Range, Value, too_many_items,
};

impl Evaluator<'_> {
    pub fn is_prime(&mut self, operand: &Expr) -> Result<bool> {
        let n = self.integer(operand)?;
        self.spend(200)?;
        match n.as_u64() {
            Some(word) => Ok(is_prime(word)),
            None if n.is_negative() => Ok(false),
            None => {
                self.poll()?;
                Ok(is_prime_big(&n.magnitude(), self.control)?)
            }
        }
    }

    pub fn nth_prime(&mut self, operand: &Expr) -> Result<Number> {
        let n = self.integer_from(operand, 1, "a prime's position")?.as_u64().unwrap_or(u64::MAX);
        self.spend(100 + n.min(1 << 30) as usize)?;
        self.caches
            .counter
            .nth(0, n, self.control)?
            .map(Number::from)
            .ok_or_else(beyond_the_counter)
    }

    /// The operand is a bound, so it may be a real.
    pub fn neighbouring_prime(&mut self, operand: &Expr, above: bool) -> Result<Value> {
        let n = self.bound(operand)?;
        let (low, high, end) = if above {
            (n.floor() + 1, None, End::First)
        } else {
            (IBig::ZERO, Some(n.ceil() - 1), End::Last)
        };
        let prime = self.end_prime(&Range { members: Members::Primes, low, high }, end)?;
        prime.ok_or_else(|| {
            Fault::new(format!("there is no prime below {}", n.brief()))
                .help("the least prime is 2")
        })
    }

    /// The operand's primes, in rising order and with their exponents.
    pub fn factors(&mut self, operand: &Expr) -> Result<Vec<(Number, u32)>> {
        let n = self.integer_from(operand, 1, "a number to be factored")?;
        self.factors_of(&n)
    }

    fn factors_of(&mut self, n: &Number) -> Result<Vec<(Number, u32)>> {
        if let Some(word) = n.as_u64() {
            self.spend(effort_to_factor(word))?;
            return Ok(self
                .caches
                .factorer
                .factor_u64(word)
                .iter()
                .map(|&(prime, times)| (prime.into(), times))
                .collect());
        }
        self.poll()?;
        let factors = self.caches.factorer.factor(&n.magnitude(), self.control)?;
        Ok(factors.into_iter().map(|(prime, times)| (prime.into(), times)).collect())
    }

    pub fn factor_list(&mut self, operand: &Expr) -> Result<Value> {
        let factors = Factorization(self.factors(operand)?);
        self.list_of(factors.primes().cloned().map(Value::Number)).map(Value::List)
    }

    pub fn totient(&mut self, operand: &Expr) -> Result<Number> {
        let n = self.integer_from(operand, 1, "the argument of `totient`")?;
        if let Some(word) = n.as_u64() {
            self.spend(effort_to_factor(word))?;
            return Ok(self.caches.factorer.totient_u64(word).into());
        }
        let factors = self.factors_of(&n)?;
        multiplicative(&factors, |prime, times| prime.pow(times - 1) * (prime - 1))
    }

    pub fn divisor_count(&mut self, operand: &Expr) -> Result<Number> {
        multiplicative(&self.factors(operand)?, |_, times| (times + 1).into())
    }

    pub fn divisor_sum(&mut self, operand: &Expr) -> Result<Number> {
        multiplicative(&self.factors(operand)?, |prime, times| {
            (prime.pow(times + 1) - 1) / (prime - 1)
        })
    }

    pub fn divisors(&mut self, operand: &Expr) -> Result<Value> {
        let factors = self.factors(operand)?;
        if factors
            .iter()
            .fold(1usize, |count, &(_, times)| count.saturating_mul(times as usize + 1))
            > MAX_ITEMS
        {
            return Err(too_many_items());
        }
        let mut list = self.list_builder();
        list.push(1i64.into())?;
        for (prime, times) in factors {
            // Each pass over the divisors so far appends them once more, times the prime.
            for index in 0..list.items_mut().len() * times as usize {
                if let Value::Number(divisor) = &list.items_mut()[index] {
                    let multiple = Value::from(Operator::Multiply.apply(divisor, &prime)?);
                    self.spend(multiple.bytes())?;
                    list.push(multiple)?;
                }
            }
        }
        self.sort(list.items_mut())?;
        Ok(Value::List(list.finish()))
    }
}

fn effort_to_factor(n: u64) -> usize {
    if n >> 32 == 0 { 200 } else { 10_000 }
}

/// The product of `of_power(p, k)` over the prime powers p^k.
fn multiplicative(
    factors: &[(Number, u32)],
    of_power: impl Fn(&IBig, usize) -> IBig,
) -> Result<Number> {
    let mut product = Product::default();
    factors.iter().try_for_each(|(prime, times)| {
        product.multiply(of_power(&prime.floor(), *times as usize))
    })?;
    Ok(product.finish()?.into())
}
