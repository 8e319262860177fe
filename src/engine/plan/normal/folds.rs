//! `sum`, `all` and the other folds, on symbols.

use dashu_int::IBig;

use super::combination::{Atom, Combination, FactorLoop};
use super::execution::{Execution, MAX_DEPTH, Result, copied};
use super::form::Need;
use super::functions::{arithmetic_function, function_of_fold};
use super::polynomial::Polynomial;
use super::symbol::{Symbol, Times};
use crate::lang::builtins::Fold;
use crate::lang::program::{Clause, Comprehension, Kind, Node};
use crate::lang::value::{End, Operator};
use crate::math::arithmetic::functions::ArithmeticFunction::{self, GreatestFactor, LeastFactor};
use crate::math::arithmetic::functions::{Definition, Factors};

/// The length of a sequence has fewer bits than this, even for the deepest nest of loops.
const MANY_BITS: usize = 64 * MAX_DEPTH;
const COST_OF_GCD: f64 = 20.0;

impl Execution<'_, '_> {
    pub fn fold(&mut self, fold: Fold, operand: &Node) -> Result<Symbol> {
        if let Some((function, argument)) = arithmetic_function(fold, operand) {
            let argument = self.symbol(argument)?;
            return self.function(function, &argument);
        }
        if let Kind::Comprehension(code) = &operand.kind
            && let Some(folded) = self.trial_division(fold, code)?
        {
            return Ok(folded);
        }
        let decisive = match (fold, &operand.kind) {
            (Fold::All | Fold::Any, Kind::List(items)) => {
                return self.logic(fold == Fold::Any, &items.0);
            }
            (Fold::All | Fold::Any, Kind::Comprehension(code))
                if let Some(truth) = self.bound_on_factors(fold == Fold::Any, code)? =>
            {
                return Ok(truth);
            }
            (Fold::All | Fold::Any, _) => fold == Fold::Any,
            (Fold::Sum | Fold::Count, Kind::Range(ends))
                if let Some(total) = self.total_of_range(fold, ends)? =>
            {
                return Ok(total);
            }
            (Fold::Sum | Fold::Count, Kind::Comprehension(code))
                if let Some(source) = copied(&code.clauses, &code.item) =>
            {
                return self.fold_of_copy(fold, source);
            }
            _ => {
                let sequence = self.symbol(operand)?;
                return self.fold_of(fold, &sequence);
            }
        };
        let mut result = Some(!decisive);
        let _ = self.each_of(operand, &mut |it, item, times| {
            let truth =
                it.truth_of(&item).filter(|&truth| times == Times::Once || truth != decisive);
            Ok(Self::decide(&mut result, decisive, truth))
        })?;
        Ok(Symbol::truth(result))
    }

    /// Executes the fold of `[x for x in source]`.
    pub fn fold_of_copy(&mut self, fold: Fold, source: &Node) -> Result<Symbol> {
        let known = self.factorings.len();
        let folded = self.deeper(|it| it.fold(fold, source))?.unwrap_or(Symbol::Opaque);
        // The evaluator iterates over the list here, so the factor sieve must supply the list.
        if arithmetic_function(fold, source).is_some() {
            self.factorings[known..].iter_mut().for_each(|factoring| factoring.need = Need::List);
        }
        Ok(self.noted(folded, source.span))
    }

    /// The sum or the count of a range. Returns None unless its ends are polynomials, and it is
    /// known whether it is empty.
    fn total_of_range(&mut self, fold: Fold, [low, high]: &[Node; 2]) -> Result<Option<Symbol>> {
        let (low, high) = (self.symbol(low)?, self.symbol(high)?);
        let (Some(first), Some(last)) = (low.as_polynomial(), high.as_polynomial()) else {
            return Ok(None);
        };
        let count = Symbol::from(last.plus(&first.negated()).shifted(1));
        Ok(match self.is_less(&count, &Symbol::integer(0))? {
            None => None,
            Some(true) => Some(Symbol::integer(0)),
            Some(false) if fold == Fold::Count => Some(count),
            Some(false) => {
                let twice =
                    self.arithmetic(&count, Operator::Multiply, &first.plus(&last).into())?;
                Some(self.arithmetic(&twice, Operator::FloorDivide, &Symbol::integer(2))?)
            }
        })
    }

    /// Executes `all` or `any` of `[p <= BOUND for p in factor X]`, which the least or the greatest
    /// factor decides. The square of p may stand for p. Returns None for any other comprehension.
    fn bound_on_factors(&mut self, is_any: bool, code: &Comprehension) -> Result<Option<Symbol>> {
        let ([Clause::For { slot, source, .. }], Kind::Compare(sign, sides)) =
            (&code.clauses[..], &code.item.kind)
        else {
            return Ok(None);
        };
        let is_prime = |kind: &Kind| matches!(kind, Kind::Slot(it) if it == slot);
        let is_factor = |node: &Node| match &node.kind {
            Kind::Chain(chain) if let [(operator, last)] = &chain.rest[..] => {
                let is_two = last.small_constant() == Some(2);
                is_prime(&chain.first.kind)
                    && (*operator == Operator::Power && is_two
                        || *operator == Operator::Multiply && is_prime(&last.kind))
            }
            kind => is_prime(kind),
        };
        let is_other = |node: &Node| !node.contains(&is_prime);
        let is_upper_bound = match &**sides {
            _ if !sign.needs_order() => return Ok(None),
            [left, right] if is_factor(left) && is_other(right) => sign.is_upper_bound(),
            [left, right] if is_other(left) && is_factor(right) => sign.is_lower_bound(),
            _ => return Ok(None),
        };
        let function = if is_upper_bound == is_any { LeastFactor } else { GreatestFactor };
        let Symbol::Factors(Factors::Primes | Factors::DistinctPrimes, of) = self.symbol(source)?
        else {
            return Ok(None);
        };
        let n = Symbol::from(Polynomial::clone(&of));
        if !self.is_at_least(&n, 2)? {
            return Ok(None);
        }
        let factor = self.value_of(function, &n)?;
        self.bind(*slot, factor);
        self.symbol(&code.item).map(Some)
    }

    pub fn fold_of(&mut self, fold: Fold, sequence: &Symbol) -> Result<Symbol> {
        match (sequence, fold) {
            (Symbol::Known(_), _) => self.speculate(std::slice::from_ref(sequence), |mut nodes| {
                Kind::Fold(fold, Box::new(nodes.remove(0)))
            }),
            (Symbol::Items(items), _) => self.fold_of_items(fold, items),
            (Symbol::Factors(factors, of), _) => {
                let n = Symbol::from(Polynomial::clone(of));
                match (function_of_fold(fold, *factors), factors, fold) {
                    (Some(function), ..) => self.value_of(function, &n),
                    (_, Factors::Primes, Fold::Product) => Ok(n),
                    (_, Factors::Divisors, Fold::Max | Fold::Pick(End::Last)) => Ok(n),
                    (_, Factors::Divisors, Fold::Min | Fold::Pick(End::First)) => {
                        Ok(Symbol::integer(1))
                    }
                    _ => Ok(Symbol::Opaque),
                }
            }
            (&Symbol::Many(_, Times::ForEach(inner)), Fold::Count) => {
                self.sum_over(inner, &Symbol::integer(1))
            }
            (&Symbol::Many(ref item, Times::ForEach(inner)), Fold::Sum) => {
                self.sum_over(inner, item)
            }
            (Symbol::Many(item, _), Fold::Count) if item.is_single() => {
                Ok(Symbol::Integer(MANY_BITS))
            }
            (Symbol::Many(item, _), Fold::Sum) if let Some(bits) = self.bits(item) => {
                Ok(Symbol::Integer(bits + MANY_BITS))
            }
            _ => Ok(Symbol::Opaque),
        }
    }

    /// Adds up an item over a loop through the primes or the divisors d of some X. If the item is a
    /// polynomial in d and X / d, the sum of each power is an arithmetic function of X, such as σ₂.
    pub fn sum_over(&mut self, inner: FactorLoop, item: &Symbol) -> Result<Symbol> {
        let unknown = self.bits(item).map_or(Symbol::Opaque, |it| Symbol::Integer(it + MANY_BITS));
        let Some(item) = item.as_combination() else { return Ok(unknown) };
        let (list, x) = self.factor_loops[inner.index].clone();
        let (x, mut total) = (Symbol::from(Polynomial::clone(&x)), Symbol::integer(0));
        let own = [Atom::Factor(inner), Atom::Cofactor(inner)];
        for (atoms, coefficient) in item.terms().filter(|(_, it)| !it.is_zero()) {
            let [i, j] = own.map(|atom| atoms.iter().filter(|&&it| it == atom).count());
            // d times X / d is X, and X / d runs through the same divisors as d.
            let definition = Definition::SumOf(list, i.abs_diff(j) as u32);
            let Some(function) = ArithmeticFunction::defined_as(definition) else {
                return Ok(unknown);
            };
            let others = Vec::from_iter(atoms.iter().copied().filter(|it| !own.contains(it)));
            let (others, mut term) =
                (Combination::term(&others, coefficient).into(), self.value_of(function, &x)?);
            for factor in std::iter::repeat_n(&x, i.min(j)).chain([&others]) {
                term = self.arithmetic(&term, Operator::Multiply, factor)?;
            }
            total = self.arithmetic(&total, Operator::Add, &term)?;
        }
        Ok(if self.bits(&total).is_some() { total } else { unknown })
    }

    /// Folds a short list, in which at least one item is not known.
    fn fold_of_items(&mut self, fold: Fold, items: &[Symbol]) -> Result<Symbol> {
        match fold {
            Fold::Count => return Ok(Symbol::integer(items.len())),
            Fold::Pick(End::First) => return Ok(items[0].clone()),
            Fold::Pick(End::Last) => return Ok(items[items.len() - 1].clone()),
            _ if items.iter().any(|item| self.bits(item).is_none()) => return Ok(Symbol::Opaque),
            Fold::Gcd if let [a, b] = items => return self.gcd(a, b),
            Fold::Gcd | Fold::Lcm => {
                self.estimate(COST_OF_GCD * (items.len() - 1) as f64);
                return Ok(Symbol::Opaque);
            }
            Fold::All | Fold::Any => return Ok(Symbol::Opaque),
            Fold::Sum | Fold::Product | Fold::Min | Fold::Max => {}
        }
        let variable_bits = self.case.class.bits();
        items[1..].iter().try_fold(items[0].clone(), |so_far, item| match fold {
            Fold::Sum => self.arithmetic(&so_far, Operator::Add, item),
            Fold::Product => self.arithmetic(&so_far, Operator::Multiply, item),
            _ => Ok(match self.is_less(item, &so_far)? {
                Some(is_less) if is_less == (fold == Fold::Min) => item.clone(),
                Some(_) => so_far,
                None => so_far.either(item, variable_bits),
            }),
        })
    }

    fn gcd(&mut self, a: &Symbol, b: &Symbol) -> Result<Symbol> {
        self.estimate(COST_OF_GCD);
        let (varying, constant) = if a.as_known().is_some() { (b, a) } else { (a, b) };
        if let (Some(varying), Some(modulus)) = (varying.as_polynomial(), constant.as_constant())
            && modulus != IBig::ZERO
            && let Some(remainder) = self.remainder(&varying, &modulus)?
        {
            let known = Symbol::list(vec![Symbol::integer(remainder), constant.clone()]);
            return self.fold_of(Fold::Gcd, &known);
        }
        Ok(a.either(b, self.case.class.bits()))
    }
}
