//! Arithmetic inside a loop over the primes of a number, where the loop's prime p is unknown.
//! Whatever is decided here holds for every prime of the present site. If some primes differ, the
//! reading starts again with those as sites of their own.

use std::cmp::Ordering;

use dashu_int::IBig;
use dashu_int::ops::{Gcd, RemEuclid};
use dashu_ratio::RBig;

use super::local::{Local, Terms, shifted_value};
use super::numbers::as_power;
use super::reader::{Reader, Result, Stop, require};
use super::scope::State;
use super::symbol::Symbol;
use crate::lang::value::fraction::MAX_DENOMINATOR_BITS;
use crate::lang::value::{Operator, integer};
use crate::math::arithmetic::functions::Factors;
use crate::math::arithmetic::modular::powmod_u64;
use crate::math::arithmetic::small_primes::{TRIAL_LIMIT, trial_primes};
use crate::math::sums::dirichlet::{Multiplicative, Prime};

impl<'p> Reader<'p, '_> {
    /// The state of the present prime.
    pub fn state(&self) -> Result<State> {
        self.at.map(|index| self.scope().states[index]).ok_or(Stop::Declined)
    }

    /// Rewrites a symbol from outside the loop in terms of the present prime p. A number becomes a
    /// power of p times an unknown part that is prime to p.
    pub fn localise(&mut self, symbol: Symbol<'p>) -> Result<Symbol<'p>> {
        let (state, index) = (self.state()?, self.at.ok_or(Stop::Declined)?);
        Ok(match symbol {
            Symbol::Known(_)
            | Symbol::Local(_)
            | Symbol::Multiple(..)
            | Symbol::OtherPrimes
            | Symbol::Positive => symbol,
            Symbol::Function(function) => {
                let of = self.exponents(&function)?;
                let power = state.power(of[index]);
                Symbol::Multiple(of, power)
            }
            Symbol::Items(items) => Symbol::Items(
                items.iter().map(|it| self.localise(it.clone())).collect::<Result<_>>()?,
            ),
            Symbol::Factors(list @ (Factors::Primes | Factors::DistinctPrimes), of) => {
                self.factors_at_prime(list, &Symbol::Multiple(of.clone(), state.power(of[index])))?
            }
            _ => return Err(Stop::Declined),
        })
    }

    /// Returns k if the symbol is p^k, or p^k times a number that is prime to p.
    pub fn valuation(&self, symbol: &Symbol) -> Result<u32> {
        let local = if let Symbol::Multiple(_, local) = symbol {
            local.clone()
        } else {
            symbol.as_local()?
        };
        as_power(&self.state()?, &local).ok_or(Stop::Declined)
    }

    /// Returns k if the symbol is p^k.
    pub fn logarithm(&self, symbol: &Symbol) -> Result<u32> {
        symbol.as_local().and(self.valuation(symbol))
    }

    pub fn factors_at_prime(&mut self, list: Factors, of: &Symbol<'p>) -> Result<Symbol<'p>> {
        let (state, exponent) = (self.state()?, self.valuation(of)?);
        self.spend(50 * exponent as usize)?;
        let powers = match list {
            Factors::Primes => vec![1; exponent as usize],
            Factors::DistinctPrimes => vec![1; exponent.min(1) as usize],
            Factors::Divisors => (0..=self.logarithm(of)?).collect(),
        };
        // The other primes come first, so that no search can stop before it has looked at them.
        let others = matches!(of, Symbol::Multiple(..)).then_some(Ok(Symbol::OtherPrimes));
        let powers = powers.into_iter().map(|it| Symbol::of_local(state.power(it)));
        let items = others.into_iter().chain(powers);
        Ok(Symbol::Items(items.collect::<Result<_>>()?))
    }

    /// The sign that a value has at every prime of the state's site.
    pub fn sign(&mut self, state: &State, value: &Local) -> Result<Ordering> {
        let above = self.sign_of_terms(state, value.above())?;
        let below = value.below().map(|below| self.sign_of_terms(state, below)).transpose()?;
        Ok(if below == Some(Ordering::Less) { above.reverse() } else { above })
    }

    fn sign_of_terms(&mut self, state: &State, terms: &Terms) -> Result<Ordering> {
        let Some((top, leading)) = terms.last() else { return Ok(Ordering::Equal) };
        let sign = leading.cmp(&RBig::ZERO);
        let log =
            |it: &RBig| integer::log2(it.numerator()) - integer::log2(it.denominator().as_ibig());
        // By Kioustelidis's bound, no root is above twice the largest of these.
        let opposed = terms.iter().filter(|term| term.1.cmp(&RBig::ZERO) != sign);
        let reach =
            opposed.map(|(power, it)| ((log(it) - log(leading)) / (top - power) as f64).exp2());
        let bound = (2.001 * reach.fold(0.0, f64::max)).min(self.sites.limit as f64) as u64;
        require(bound < TRIAL_LIMIT)?;
        let mut primes = Vec::new();
        for p in trial_primes().take_while(|&p| p <= bound) {
            if state.prime == Prime::Class(p % self.sites.modulus)
                && !self.sites.exceptional.contains(&p)
            {
                self.spend(terms.len().saturating_mul(150 + (top - terms[0].0) as usize))?;
                primes.extend((shifted_value(terms, p).cmp(&RBig::ZERO) != sign).then_some(p));
            }
        }
        if primes.is_empty() { Ok(sign) } else { Err(Stop::Refine { modulus: 1, primes }) }
    }

    /// The remainder of a polynomial by a constant, which follows from the class of the prime.
    pub fn residue(&mut self, state: &State, value: &Local, modulus: u64) -> Result<RBig> {
        require(value.is_polynomial() && modulus > 0)?;
        let denominators = value.above().iter().map(|term| term.1.denominator().as_ibig());
        let common = denominators.fold(IBig::ONE, |all, it| &all / (&all).gcd(it) * it);
        let period = u64::try_from(&common * modulus).map_err(|_| Stop::Declined)?;
        if value.as_constant().is_none() {
            require(period <= Multiplicative::MOST_CLASSES)?;
            self.tell_apart(period, 1)?;
        }
        self.spend(100 * value.length())?;
        let term = |(power, it): &(i64, RBig)| {
            (it * &common).into_parts().0
                * powmod_u64(state.prime.representative() % period, *power as u64, period)
        };
        let sum = value.above().iter().map(term).sum::<IBig>().rem_euclid(IBig::from(period));
        Ok(RBig::from_parts_signed(sum.into(), common))
    }

    /// Whether a value is an integer at every prime of the site.
    pub fn is_whole_at_prime(&mut self, value: &Local) -> Result<bool> {
        Ok(value.is_integer() || self.residue(&self.state()?, value, 1)?.is_zero())
    }

    pub fn arithmetic_at_prime(
        &mut self,
        a: &Symbol<'p>,
        operator: Operator,
        b: &Symbol<'p>,
    ) -> Result<Symbol<'p>> {
        use Operator::{Add, Divide, FloorDivide, Multiply, Remainder, Subtract};
        let (of, x, y) = match (a, operator, b) {
            (Symbol::Multiple(..), Remainder, _) => {
                let divides = self.logarithm(b)? <= self.valuation(a)?;
                return Ok(if divides { Symbol::integer(0) } else { Symbol::Positive });
            }
            (Symbol::Multiple(of, x), Add | Subtract, Symbol::Multiple(same, y)) if of == same => {
                (Some(of), x.clone(), y.clone())
            }
            (Symbol::Multiple(of, x), Multiply | Divide | FloorDivide, _) => {
                (Some(of), x.clone(), b.as_local()?)
            }
            (_, Multiply, Symbol::Multiple(of, y)) => (Some(of), a.as_local()?, y.clone()),
            _ => (None, a.as_local()?, b.as_local()?),
        };
        let result = self.on_locals(&x, operator, &y)?;
        // A denominator past the language's limit would make the value a real.
        let bits = result.denominator_degree() * (self.sites.limit.ilog2() as usize + 1);
        require(bits < MAX_DENOMINATOR_BITS * self.state()?.exponent.max(1) as usize)?;
        let Some(of) = of else { return Symbol::of_local(result) };
        require(operator != FloorDivide || self.product(&result, &y)? == x)?;
        Ok(Symbol::Multiple(of.clone(), result))
    }

    fn on_locals(&mut self, a: &Local, operator: Operator, b: &Local) -> Result<Local> {
        let state = self.state()?;
        match operator {
            Operator::Add => self.sum(a, b),
            Operator::Subtract => self.sum(a, &b.times(&Local::of(-1))),
            Operator::Multiply => self.product(a, b),
            Operator::Divide => {
                require(self.sign(&state, b)? != Ordering::Equal)?;
                self.spend(2000)?;
                self.product(a, &b.reciprocal())
            }
            Operator::Power => match Symbol::of_local(b.clone())?.as_integer::<i32>() {
                Ok(exponent @ 0..) => self.power(a, exponent as u32),
                Ok(exponent) => {
                    let power = self.power(a, exponent.unsigned_abs())?;
                    self.on_locals(&Local::of(1), Operator::Divide, &power)
                }
                Err(_) => {
                    require(*a == Local::of(-1) && self.is_whole_at_prime(b)?)?;
                    Ok(Local::of(if self.residue(&state, b, 2)?.is_zero() { 1 } else { -1 }))
                }
            },
            Operator::FloorDivide => {
                let rest = self.on_locals(a, Operator::Remainder, b)?;
                self.on_locals(&a.minus(&rest), Operator::Divide, b)
            }
            Operator::Remainder => {
                if self.on_locals(a, Operator::Divide, b)?.is_integer() {
                    return Ok(Local::of(0));
                }
                if let Ok(modulus) = Symbol::of_local(b.clone())?.as_integer() {
                    return self.residue(&state, a, modulus).map(Local::of);
                }
                let gap = self.on_locals(b, Operator::Subtract, a)?;
                require(self.sign(&state, a)?.is_ge() && self.sign(&state, &gap)?.is_gt())?;
                Ok(a.clone())
            }
        }
    }
}
