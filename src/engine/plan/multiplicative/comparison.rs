//! Comparisons of symbols.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use dashu_ratio::RBig;

use super::function::{Function, Term};
use super::local::Local;
use super::numbers::divides;
use super::reader::{Reader, Result, Stop, attempt, require};
use super::symbol::Symbol;
use crate::lang::value::{Comparison, Operator, Value};
use crate::math::arithmetic::functions::Factors;

/// Each order that two numbers may be in, with the function that is 1 where they are.
type Orders = Vec<(Ordering, Function)>;

impl<'p> Reader<'p, '_> {
    pub fn compare(
        &mut self,
        a: &Symbol<'p>,
        sign: Comparison,
        b: &Symbol<'p>,
    ) -> Result<Symbol<'p>> {
        let is_special = |it: &Symbol| {
            use Symbol::{Extreme, OtherPrimes, Positive, Remainder, Root};
            matches!(it, Positive | OtherPrimes | Extreme { .. } | Root { .. } | Remainder(..))
        };
        if is_special(b) && !is_special(a) {
            return self.compare(b, sign.mirrored(), a);
        }
        let is_with_zero = b.as_rational().is_ok_and(|it| it.is_zero());
        let orders = match a {
            Symbol::Positive => {
                return require(is_with_zero).map(|()| Symbol::truth(sign.holds(Greater)));
            }
            Symbol::OtherPrimes => {
                require(!sign.needs_order() && self.logarithm(b)? == 1)?;
                return Ok(Symbol::truth(sign.holds(Greater)));
            }
            Symbol::Factors(list, x) if !sign.needs_order() && self.at.is_none() => {
                self.equals_list(*list, x, b).and_then(|are_equal| self.either(are_equal, Less))?
            }
            Symbol::Extreme { is_greatest, items } => {
                self.orders_of_extreme(*is_greatest, items, b)?
            }
            &Symbol::Root { ref of, degree, power } => {
                require(power == degree && self.exponents_of(b)? == *of)?;
                let is_exact = self.indicator(|_, index| Ok(of[index].is_multiple_of(degree)))?;
                self.either(is_exact, Less)?
            }
            Symbol::Remainder(a, b)
                if is_with_zero && let Some(zero) = attempt(self.is_multiple(a, b))? =>
            {
                self.either(zero, Greater)?
            }
            Symbol::Remainder(a, b)
                if is_with_zero
                    && let Ok(prime) = Symbol::of_function(b.clone())?.as_integer()
                    && let Some(rest) = attempt(self.is_not_multiple(a, prime))? =>
            {
                self.complement(&rest).and_then(|zero| self.either(zero, Greater))?
            }
            _ if let Some(truth) = attempt(self.compare_values(a, sign, b))? => return Ok(truth),
            _ if self.at.is_some() => {
                let difference = self.arithmetic(a, Operator::Subtract, b)?.as_local()?;
                return Ok(Symbol::truth(sign.holds(self.sign(&self.state()?, &difference)?)));
            }
            _ => {
                let (a, b) = (self.function_of(a)?, self.function_of(b)?);
                if let Some(truth) = attempt(self.compare_functions(&a, sign, &b))? {
                    return Ok(truth);
                }
                let (difference, test) =
                    (self.minus(&a, &b)?, |it: RBig| sign.holds(it.cmp(&RBig::ZERO)));
                if let Some(truth) = attempt(self.test_additive(&difference, test))? {
                    return Ok(Symbol::of_truth(truth));
                }
                require(!sign.needs_order())?;
                self.test_product(&difference).and_then(|are_equal| self.either(are_equal, Less))?
            }
        };
        self.verdict(orders, sign)
    }

    /// Returns the truth of `primes == other`, where `primes` lists those of x.
    fn equals_list(&mut self, list: Factors, x: &[u32], other: &Symbol<'p>) -> Result<Function> {
        match other {
            Symbol::Factors(other, y) if ![list, *other].contains(&Factors::Divisors) => {
                let times = |list, e: u32| if list == Factors::Primes { e } else { e.min(1) };
                self.indicator(|_, i| Ok(times(list, x[i]) == times(*other, y[i])))
            }
            // A list of one prime is the list of that prime's factors.
            Symbol::Items(items) if let [only] = &items[..] => {
                let y = self.exponents_of(only)?;
                let is_prime = self.primality(&y)?;
                let is_same = self.equals_list(list, x, &Symbol::Factors(Factors::Primes, y))?;
                self.times(&is_prime, &is_same)
            }
            _ => Err(Stop::Declined),
        }
    }

    fn compare_values(
        &mut self,
        a: &Symbol<'p>,
        sign: Comparison,
        b: &Symbol<'p>,
    ) -> Result<Symbol<'p>> {
        self.pointwise(&[a.clone(), b.clone()], |_, values| match &values[..] {
            [a @ Value::Number(_), b @ Value::Number(_)] => {
                sign.on_values(a, b).map(Value::Bool).map_err(|_| Stop::Declined)
            }
            [Value::Bool(a), Value::Bool(b)] if !sign.needs_order() => {
                Ok(Value::Bool(sign.holds(a.cmp(b))))
            }
            _ => Err(Stop::Declined),
        })
    }

    fn compare_functions(
        &mut self,
        a: &Function,
        sign: Comparison,
        b: &Function,
    ) -> Result<Symbol<'p>> {
        if let Some(orders) = attempt(self.orders(a, b, sign.needs_order()))? {
            return self.verdict(orders, sign);
        }
        // Between integers, `a >= b` is `a > b - 1`, and that may be easier.
        let (sign, shift) = match sign {
            Comparison::Less => (Comparison::LessOrEqual, -1),
            Comparison::GreaterOrEqual => (Comparison::Greater, -1),
            Comparison::LessOrEqual => (Comparison::Less, 1),
            Comparison::Greater => (Comparison::GreaterOrEqual, 1),
            _ => return Err(Stop::Declined),
        };
        require(a.is_integer() && b.is_integer())?;
        let b = self.plus(b, &self.constant(shift))?;
        self.orders(a, &b, true).and_then(|orders| self.verdict(orders, sign))
    }

    fn verdict(&mut self, orders: Orders, sign: Comparison) -> Result<Symbol<'p>> {
        let held = orders.iter().filter(|(order, _)| sign.holds(*order));
        Ok(Symbol::of_truth(self.function(held.flat_map(|it| it.1.terms.to_vec()), true)?))
    }

    /// The orders of two numbers that are either equal or in the `other` order.
    fn either(&mut self, are_equal: Function, other: Ordering) -> Result<Orders> {
        Ok(vec![(other, self.complement(&are_equal)?), (Equal, are_equal)])
    }

    /// Writes the greatest or the least of some constant items as a function. With the values
    /// v₀ > v₁ > …, the greatest is v₀ + Σ (vᵢ − vᵢ₋₁)·[no prime's item is above vᵢ].
    pub fn extreme(&mut self, is_greatest: bool, items: &[Option<Local>]) -> Result<Function> {
        let constants = items.iter().flatten().map(|it| it.as_constant().cloned());
        let mut values: Vec<_> = constants.collect::<Option<_>>().ok_or(Stop::Declined)?;
        values.sort_by(|a, b| if is_greatest { b.cmp(a) } else { a.cmp(b) });
        values.dedup();
        let mut terms = self.constant(values.first().ok_or(Stop::Declined)?.clone()).terms.to_vec();
        for passed in 1..values.len() {
            let is_remaining =
                |it: &Local| it.as_constant().is_some_and(|it| values[passed..].contains(it));
            let all_remain =
                self.indicator(|_, index| Ok(items[index].as_ref().is_none_or(is_remaining)))?;
            terms.extend_from_slice(
                &all_remain.scaled(&(&values[passed] - &values[passed - 1])).terms,
            );
        }
        self.function(terms, values.iter().all(RBig::is_int))
    }

    fn orders_of_extreme(
        &mut self,
        is_greatest: bool,
        items: &[Option<Local>],
        bound: &Symbol<'p>,
    ) -> Result<Orders> {
        let (bound, beyond) = (bound.as_local()?, if is_greatest { Greater } else { Less });
        let orders = self.table(|it, index, state| {
            items[index].as_ref().map(|item| it.sign(state, &item.minus(&bound))).transpose()
        })?;
        let within = self.indicator(|_, index| Ok(orders[index] != Some(beyond)))?;
        let short =
            self.indicator(|_, index| Ok(orders[index].is_none_or(|it| it == beyond.reverse())))?;
        let (over, equal) = (self.complement(&within)?, self.minus(&within, &short)?);
        Ok(vec![(beyond, over), (Equal, equal), (beyond.reverse(), short)])
    }

    /// Finds where `a` is less than, equal to and greater than `b`. Unless `needs_order` is set,
    /// only equality is exact, and two numbers that differ may be put in either order.
    fn orders(&mut self, a: &Function, b: &Function, needs_order: bool) -> Result<Orders> {
        let difference = self.minus(a, b)?;
        let (constant, terms) = difference.parts();
        match terms[..] {
            [] => return Ok(vec![(constant.cmp(&RBig::ZERO), self.constant(1))]),
            [term] if let Some(orders) = attempt(self.orders_by_sign(term, &constant))? => {
                return Ok(orders);
            }
            _ => {}
        }
        if let Some((x, y)) = attempt(self.exponents(a).and_then(|x| Ok((x, self.exponents(b)?))))?
            && (!needs_order || divides(&x, &y) || divides(&y, &x))
        {
            let are_equal = self.indicator(|_, index| Ok(x[index] == y[index]))?;
            return self.either(are_equal, if divides(&x, &y) { Less } else { Greater });
        }
        // The last resort is an additive difference, or a difference of two products. If the gap at
        // each prime has the same sign or is zero, the numbers are equal only where every gap is
        // zero.
        let (leans, gaps) = match (attempt(self.additive(&difference))?, &*difference.terms) {
            (Some((constant, slopes)), _) if constant.is_zero() => (Greater, slopes),
            (_, [x @ Term { slopes: None, .. }, y @ Term { slopes: None, .. }])
                if x.coefficient == -&y.coefficient =>
            {
                let gaps = self.table(|it, index, state| {
                    let (x, y) = (&x.values[index], &y.values[index]);
                    require(it.sign(state, x)?.is_gt() && it.sign(state, y)?.is_gt())?;
                    it.sum(x, &y.times(&Local::of(-1)))
                })?;
                (x.coefficient.cmp(&RBig::ZERO), gaps)
            }
            _ => return Err(Stop::Declined),
        };
        let signs = self.table(|it, index, state| it.sign(state, &gaps[index]))?;
        require(!(signs.contains(&Less) && signs.contains(&Greater)))?;
        let are_equal = self.indicator(|_, index| Ok(signs[index] == Equal))?;
        self.either(are_equal, if signs.contains(&Less) { leans.reverse() } else { leans })
    }

    /// The orders of `term` + `constant` and zero, if the signs of the term's values decide them.
    fn orders_by_sign(&mut self, term: &Term, constant: &RBig) -> Result<Orders> {
        require(term.slopes.is_none())?;
        let is_unit =
            |it: &Local| it.as_constant().is_some_and(|it| it.is_zero() || it.sqr().is_one());
        require(constant.is_zero() || term.values.iter().all(is_unit))?;
        let signs = self
            .table(|it, index, state| Ok(Local::of(it.sign(state, &term.values[index])? as i8)))?;
        let sign = self.function([Term::of(signs)], true)?;
        let (square, half) = (self.times(&sign, &sign)?, RBig::from_parts(1.into(), 2u8.into()));
        let order = |unit: i8| (&term.coefficient * RBig::from(unit) + constant).cmp(&RBig::ZERO);
        Ok(vec![
            (order(1), self.plus(&square, &sign)?.scaled(&half)),
            (order(-1), self.minus(&square, &sign)?.scaled(&half)),
            (order(0), self.complement(&square)?),
        ])
    }
}
