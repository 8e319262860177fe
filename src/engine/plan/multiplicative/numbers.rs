//! Positive integers whose factorisations are known, such as n², 6·d and gcd(d, n / d).

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::function::{Function, MOST_BITS, Term};
use super::local::Local;
use super::reader::{Reader, Result, Stop, require};
use super::scope::{Exponents, State};
use crate::lang::value::MAX_ITEMS;
use crate::math::arithmetic::functions::{ArithmeticFunction, Combine, FIRST_PRIMES};
use crate::math::arithmetic::small_primes::trial_primes;
use crate::math::sums::dirichlet::Prime;

const LARGEST_EXPONENT: u32 = 1 << 10;

/// Returns k if the value is the state's prime to the power k.
pub fn as_power(state: &State, value: &Local) -> Option<u32> {
    let Prime::Exactly(p) = state.prime else { return value.as_power_of_p() };
    let mut rest = natural(value.as_constant()?)?;
    let exponent = rest.remove(&p.into())?;
    rest.is_one().then_some(exponent as u32)
}

fn natural(value: &RBig) -> Option<UBig> {
    value.numerator().as_ubig().filter(|it| value.is_int() && !it.is_zero()).cloned()
}

pub fn divides(a: &[u32], b: &[u32]) -> bool {
    a.iter().zip(b).all(|(a, b)| a <= b)
}

pub fn each_pair(a: &[u32], b: &[u32], combine: fn(u32, u32) -> u32) -> Exponents {
    a.iter().zip(b).map(|(&a, &b)| combine(a, b)).collect()
}

impl Reader<'_, '_> {
    pub fn number(&mut self, exponents: &Exponents) -> Result<Function> {
        let values = self.table(|_, index, state| Ok(state.power(exponents[index])))?;
        let function = self.function([Term::of(values)], true)?;
        function.exponents.get_or_init(|| exponents.clone());
        Ok(function)
    }

    /// Proves that each prime's factor of a function is a power of that prime.
    pub fn exponents(&mut self, function: &Function) -> Result<Exponents> {
        if let Some(known) = function.exponents.get() {
            return Ok(known.clone());
        }
        let Term { coefficient, values, .. } = function.as_term()?;
        let mut rest = natural(coefficient).ok_or(Stop::Declined)?;
        let mut shifts = std::collections::BTreeMap::new();
        shifts.extend(self.sites.exceptional.iter().map(|&p| (p, rest.remove(&p.into()))));
        let exponents = self.table(|_, index, state| {
            let shift = match state.prime {
                Prime::Exactly(p) => shifts[&p].unwrap_or(0) as u32,
                Prime::Class(_) => 0,
            };
            let exponent = as_power(state, &values[index]).map(|it| it + shift);
            exponent.filter(|&it| it <= LARGEST_EXPONENT).ok_or(Stop::Declined)
        })?;
        // A constant that is too large to factor may still be a product of small primes.
        let Ok(word) = u64::try_from(&rest) else {
            self.spend(20_000)?;
            let primes: Vec<_> = trial_primes().filter(|&p| &rest % p == 0).collect();
            return Err(if primes.is_empty() {
                Stop::Declined
            } else {
                Stop::Refine { modulus: 1, primes }
            });
        };
        self.tell_apart(1, word)?;
        Ok(function.exponents.get_or_init(|| exponents).clone())
    }

    /// Makes sure that the sites tell the primes apart by their remainders modulo `modulus`, and
    /// that each prime of `modulus` and of `number` is exceptional. If not, the reading starts
    /// again with such sites.
    pub fn tell_apart(&mut self, modulus: u64, number: u64) -> Result<()> {
        let mut primes = Vec::new();
        for n in [modulus, number].into_iter().filter(|&n| n > 1) {
            self.spend(if n >> 32 == 0 { 100 } else { 10_000 })?;
            self.speculator.work().engines.factorer.each_prime(n, |p| primes.push(p));
        }
        primes.retain(|p| !self.sites.exceptional.contains(p));
        if primes.is_empty() && self.sites.modulus.is_multiple_of(modulus) {
            return Ok(());
        }
        Err(Stop::Refine { modulus, primes })
    }

    /// Reads a row of the table of arithmetic functions at the number with these exponents. The
    /// row's values must multiply or add.
    pub fn arithmetic_function(&mut self, row: ArithmeticFunction, of: &[u32]) -> Result<Function> {
        let is_product = row.combine() == Combine::Product;
        require(is_product || row.combine() == Combine::Sum)?;
        let (mut known, mut site) = (Vec::<Option<Local>>::new(), None);
        let table = self.table(|it, index, state| {
            if site.replace(state.prime) != Some(state.prime) {
                known = vec![Some(Local::of(u8::from(is_product)))];
            }
            let exponent = of[index] as usize;
            known.resize(known.len().max(exponent + 1), None);
            if known[exponent].is_none() {
                it.spend(100 * exponent)?;
            }
            let value = known[exponent].get_or_insert_with(|| row.at(&state.power(1), of[index]));
            require(value.bits() <= MOST_BITS).map(|()| value.clone())
        })?;
        let additive =
            |slopes| Term { slopes: Some(slopes), ..Term::of(self.scope().ones.clone()) };
        let term = if is_product { Term::of(table) } else { additive(table) };
        self.function([term], true)
    }

    /// A number is prime if one prime has the exponent 1, and all the others have 0.
    pub fn primality(&mut self, of: &[u32]) -> Result<Function> {
        let mut has =
            |exponent| self.table(|_, index, _| Ok(Local::of(u8::from(of[index] == exponent))));
        let term = Term { slopes: Some(has(1)?), ..Term::of(has(0)?) };
        self.function([term], true)
    }

    /// Proves that a number's divisors are never too many to list, by Rankin's trick: for any δ,
    /// their count is at most n^δ times the product, over all primes, of the largest (x + 1) /
    /// p^(e·δ). Here e is a prime's exponent in n, and x its exponent in the number.
    pub fn check_listed(&mut self, of: &[u32]) -> Result<()> {
        let (scope, limit) = (self.scope(), self.sites.limit);
        let (mut fixed, mut most) = (0.0, vec![0; limit.ilog2() as usize + 1]);
        for site in &scope.sites {
            let extra =
                site.clone().filter(|&i| scope.states[i].exponent == 0).map(|i| of[i]).max();
            fixed += f64::from(extra.unwrap_or(0) + 1).log2();
            for index in site.clone() {
                let most = &mut most[scope.states[index].exponent as usize];
                *most = of[index].saturating_sub(extra.unwrap_or(0)).max(*most);
            }
        }
        // An n with fewer or larger primes does no better than one with the first of them.
        let bound = |delta: f64| {
            let gain = |p: &u64| {
                let at = |(e, &x): (u32, &u32)| {
                    f64::from(x + 1).log2() - delta * f64::from(e) * (*p as f64).log2()
                };
                (0..).zip(&most).map(at).fold(0.0, f64::max)
            };
            delta * (limit as f64).log2() + FIRST_PRIMES.iter().map(gain).sum::<f64>()
        };
        let is_within =
            |step: u8| fixed + bound(f64::from(step) / 10.0) < (MAX_ITEMS as f64).log2() - 0.01;
        self.spend(10_000)?;
        require((3..20).any(is_within))
    }
}
