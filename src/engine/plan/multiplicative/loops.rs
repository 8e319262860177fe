//! Loops over the divisors or the primes of a number, and over ranges that come down to those.

use std::rc::Rc;

use super::folds::{Partial, Visit, identity, is_neutral};
use super::function::Term;
use super::local::Local;
use super::numbers::each_pair;
use super::reader::{Reader, Result, Stop, attempt, require};
use super::scope::Exponents;
use super::symbol::{Symbol, Variables};
use crate::lang::builtins::Fold;
use crate::lang::program::{Bounds, Kind};
use crate::lang::value::{Comparison, Members, Operator, Value};
use crate::math::arithmetic::functions::ArithmeticFunction::Totient;

/// The upper end of a range, in terms of a number X that has the exponents `of`. The range reaches
/// the `degree`th root of X. If `is_proper` is set, it has all the divisors of X but X itself.
struct End {
    of: Exponents,
    degree: u32,
    is_proper: bool,
    /// Whether the range has every integer below the number.
    is_full: bool,
}

impl<'p, 'a> Reader<'p, 'a> {
    pub fn each_divisor(
        &mut self,
        fold: Fold,
        of: &Exponents,
        visit: Visit<'_, 'p, 'a>,
    ) -> Result<Partial<'p>> {
        self.over_divisors(fold, of, |it, d| {
            let d = Symbol::of_function(it.number(&d)?)?;
            visit(it, d)
        })
    }

    /// A divisor has any exponent up to the number's, for each prime independently. So a sum of
    /// products over the divisors is a product of sums, which is Dirichlet's convolution.
    fn over_divisors(
        &mut self,
        fold: Fold,
        of: &Exponents,
        items: impl FnOnce(&mut Self, Exponents) -> Result<Partial<'p>>,
    ) -> Result<Partial<'p>> {
        self.has_met_loop = true;
        let cases = |index: usize| of[index] + 1;
        if let Fold::Max | Fold::Min = fold {
            return self.best_within(fold, cases, items);
        }
        require(matches!(fold, Fold::Sum | Fold::All))?;
        let (function, inner) = self.within(cases, |it, d| {
            let item = items(it, d)?.map_or_else(|| identity(fold), Ok)?;
            if fold == Fold::Sum {
                it.function_of(&item)
            } else {
                it.not(&item).and_then(|fails| it.indicator_of(&fails))
            }
        })?;
        let sum = Symbol::of_function(self.sum_over(&inner, &function)?)?;
        if fold == Fold::Sum {
            Ok(Some(sum))
        } else {
            self.compare(&sum, Comparison::Equal, &Symbol::integer(0)).map(Some)
        }
    }

    /// Reads `max` or `min` over the cases of each state. The items are products of prime powers
    /// whose exponents are chosen independently, so the greatest item has the greatest exponent at
    /// each prime, and the least has the least.
    pub fn best_within(
        &mut self,
        fold: Fold,
        cases: impl Fn(usize) -> u32,
        items: impl FnOnce(&mut Self, Exponents) -> Result<Partial<'p>>,
    ) -> Result<Partial<'p>> {
        let (exponents, inner) =
            self.within(cases, |it, case| match items(it, case)?.ok_or(Stop::Declined)? {
                Symbol::Best(best) => Ok(best),
                item => Ok(it.exponents_of(&item)?.iter().copied().map(Some).collect()),
            })?;
        let pick = if fold == Fold::Max { u32::max } else { u32::min };
        let mut best = vec![None; self.scope().states.len()];
        for (state, &exponent) in inner.states.iter().zip(&*exponents) {
            best[state.parent] = best[state.parent].into_iter().chain(exponent).reduce(pick);
        }
        Ok(Some(Symbol::Best(best.into())))
    }

    /// Reads the loop's body once for each state. A prime comes as often as it divides the number if
    /// `repeats` is set. With `in_rows`, it comes with its exponent, as `tally` gives it.
    pub fn each_prime(
        &mut self,
        fold: Fold,
        of: &Exponents,
        repeats: bool,
        in_rows: bool,
        visit: Visit<'_, 'p, 'a>,
    ) -> Result<Partial<'p>> {
        require(self.at.is_none())?;
        self.has_met_loop = true;
        let items = self.table(|it, index, state| {
            if of[index] == 0 {
                return Ok(None);
            }
            let p = Symbol::of_local(state.power(1))?;
            it.at = Some(index);
            let item = visit(
                it,
                if in_rows { Symbol::Items([p, Symbol::integer(of[index])].into()) } else { p },
            );
            it.at = None;
            item
        })?;
        let times = |index: usize| if repeats { of[index] } else { 1 };
        let term = match fold {
            Fold::Sum => self.additive_term(&items, times)?,
            Fold::Product => Term::of(self.table(|it, index, _| match &items[index] {
                Some(item) => it.power(&item.as_local()?, times(index)),
                None => Ok(Local::of(1)),
            })?),
            Fold::All => {
                let holds = self.indicator(|_, index| match &items[index] {
                    Some(Symbol::Known(Value::Bool(truth))) => Ok(*truth),
                    other => require(other.is_none()).map(|()| true),
                })?;
                return Ok(Some(Symbol::of_truth(holds)));
            }
            Fold::Max | Fold::Min => {
                // An n above 1 has a prime, and each of its primes gives an item.
                require(self.is_above_one)?;
                let items = self.table(|_, index, state| {
                    require(state.exponent == 0 || items[index].is_some())?;
                    items[index].as_ref().map(Symbol::as_local).transpose()
                })?;
                return Ok(Some(Symbol::Extreme { is_greatest: fold == Fold::Max, items }));
            }
            _ => return Err(Stop::Declined),
        };
        Symbol::of_function(self.function([term], false)?).map(Some)
    }

    /// Adds up what each prime gives. An item such as `n / p` is a multiple of the part of n that
    /// is prime to p. The term's values are then those of n, so that the other primes supply that
    /// part.
    fn additive_term(
        &mut self,
        items: &[Partial<'p>],
        times: impl Fn(usize) -> u32,
    ) -> Result<Term> {
        let of = items
            .iter()
            .find_map(|it| if let Some(Symbol::Multiple(of, _)) = it { Some(of) } else { None });
        let slopes = self.table(|it, index, _| {
            let item = match &items[index] {
                item if is_neutral(Fold::Sum, item) => Local::of(0),
                Some(Symbol::Multiple(same, local)) if Some(same) == of => local.clone(),
                Some(item) if of.is_none() => item.as_local()?,
                _ => return Err(Stop::Declined),
            };
            it.product(&item, &Local::of(times(index)))
        })?;
        let values = self.table(|_, index, state| Ok(state.power(of.map_or(0, |of| of[index]))))?;
        Ok(Term { slopes: Some(slopes), ..Term::of(values) })
    }

    /// Reads a loop over a range that ends at some X, such as `1..n` or `primes <= isqrt(n)`. Either
    /// only the divisors of X may matter, or the body may know the variable only by its gcd with X.
    pub fn each_up_to(
        &mut self,
        fold: Fold,
        source: &'p Kind,
        variables: &Variables<'p>,
        visit: Visit<'_, 'p, 'a>,
    ) -> Result<Partial<'p>> {
        let (low, high) = match source {
            Kind::Range(ends) => {
                (Some(self.symbol(&ends[0], variables)?.as_integer::<u8>()?), &ends[1])
            }
            Kind::Primes(Members::Primes, bounds)
                if let Bounds::One(Comparison::LessOrEqual, high) = &**bounds =>
            {
                (None, high)
            }
            _ => return Err(Stop::Declined),
        };
        require(self.at.is_none() && matches!(low, None | Some(1 | 2)))?;
        let End { of, degree, is_proper, is_full } =
            self.symbol(high, variables).and_then(|it| self.end(it))?;
        self.ranges += 1;
        let other = Symbol::NonDivisor { id: self.ranges, of: of.clone(), degree, power: 1 };
        let divisors_suffice = attempt(visit(self, other))?.is_some_and(|it| is_neutral(fold, &it));
        if low.is_none() {
            require(divisors_suffice && !is_proper)?;
            return self.each_prime(
                fold,
                &of.iter().map(|it| it / degree).collect(),
                false,
                false,
                visit,
            );
        }
        require(divisors_suffice || is_full && low == Some(1) && matches!(fold, Fold::Sum))?;
        self.over_divisors(fold, &of.iter().map(|it| it / degree).collect(), |it, d| {
            let of = it.scope().lift(&of);
            let item = match divisors_suffice {
                true => it.number(&d).and_then(|d| visit(it, Symbol::Function(d)))?,
                false => {
                    // φ(X / d) of the numbers up to X have the gcd d with it.
                    let item = visit(it, Symbol::Residue { of: of.clone(), gcd: d.clone() })?;
                    let count =
                        it.arithmetic_function(Totient, &each_pair(&of, &d, |x, d| x - d))?;
                    let count = Symbol::of_function(count)?;
                    item.map(|item| it.arithmetic(&item, Operator::Multiply, &count)).transpose()?
                }
            };
            let ends =
                [(low == Some(2)).then(|| Rc::from(vec![0; d.len()])), is_proper.then_some(of)];
            ends.into_iter().flatten().try_fold(item, |item, end| it.without(fold, item, &d, &end))
        })
    }

    /// Leaves out of a loop over divisors the item for which `d` is `end`.
    fn without(
        &mut self,
        fold: Fold,
        item: Partial<'p>,
        d: &[u32],
        end: &[u32],
    ) -> Result<Partial<'p>> {
        let Some(item) = item else { return Ok(None) };
        let is_end = self.indicator(|_, index| Ok(d[index] == end[index]))?;
        let is_kept = self.complement(&is_end)?;
        Ok(Some(match fold {
            Fold::Sum => Symbol::of_function(
                self.function_of(&item).and_then(|it| self.times(&it, &is_kept))?,
            )?,
            Fold::All => {
                let holds = self.indicator_of(&item).and_then(|it| self.times(&it, &is_kept))?;
                Symbol::of_truth(self.plus(&holds, &is_end)?)
            }
            _ => return Err(Stop::Declined),
        }))
    }

    fn end(&mut self, symbol: Symbol<'p>) -> Result<End> {
        let (of, degree, is_proper, is_full) = match symbol {
            Symbol::Root { of, degree, power: 1 } => (of, degree, false, false),
            // Every proper divisor of X is at most X // 2.
            Symbol::Periodic(half)
                if half.step == 1
                    && half.values == [0i64.into(), 0i64.into()]
                    && half.is_integer() =>
            {
                (half.of.clone(), 1, true, false)
            }
            Symbol::Function(x) => match attempt(self.exponents(&x))? {
                Some(of) => (of, 1, false, true),
                None => (
                    self.plus(&x, &self.constant(1)).and_then(|it| self.exponents(&it))?,
                    1,
                    true,
                    true,
                ),
            },
            _ => return Err(Stop::Declined),
        };
        Ok(End { of, degree, is_proper, is_full })
    }
}
