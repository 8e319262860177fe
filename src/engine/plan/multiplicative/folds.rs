//! Folds, and the clauses of a comprehension. `loops.rs` has the loops that are not unrolled.

use std::cell::Cell;

use dashu_int::IBig;

use super::reader::{Reader, Result, Stop, attempt, require};
use super::symbol::{Symbol, Variables};
use crate::engine::plan::normal::function_of_fold;
use crate::lang::builtins::Fold;
use crate::lang::program::{Bounds, Clause, Kind, Node};
use crate::lang::value::{Comparison, End, Members, Operator, Range, Value};
use crate::math::arithmetic::functions::Factors;
use crate::math::primality::is_prime;

const MAX_UNROLLED: usize = 256;
/// A range of primes is searched for its members over at most this many integers.
const WIDEST_RANGE: usize = 2048;

/// The fold of some items, or None if there are none. While items are gathered, `count` is a sum of
/// ones, and `any` is `all` of the negations.
pub type Partial<'p> = Option<Symbol<'p>>;
/// Reads the rest of a comprehension for one item of its sequence.
pub type Visit<'v, 'p, 'a> = &'v dyn Fn(&mut Reader<'p, 'a>, Symbol<'p>) -> Result<Partial<'p>>;

/// The fold of no items, where there is one.
pub fn identity<'p>(fold: Fold) -> Result<Symbol<'p>> {
    match fold {
        Fold::Sum => Ok(Symbol::integer(0)),
        Fold::Product => Ok(Symbol::integer(1)),
        Fold::All => Ok(Symbol::truth(true)),
        _ => Err(Stop::Declined),
    }
}

/// Whether the items add nothing to the fold: there are none, or they fold to its identity.
pub fn is_neutral(fold: Fold, partial: &Partial) -> bool {
    match (partial, identity(fold)) {
        (Some(Symbol::Known(Value::Number(real))), _) if real.is_real() => false,
        (Some(Symbol::Known(value)), Ok(Symbol::Known(identity))) => *value == identity,
        _ => partial.is_none(),
    }
}

impl<'p, 'a> Reader<'p, 'a> {
    pub fn fold(
        &mut self,
        fold: Fold,
        operand: &'p Node,
        variables: &Variables<'p>,
    ) -> Result<Symbol<'p>> {
        match &operand.kind {
            Kind::Comprehension(code) => {
                self.fold_clauses(fold, &code.clauses, &code.item, variables)
            }
            Kind::List(items) if matches!(fold, Fold::All | Fold::Any) => {
                self.logic(fold == Fold::Any, &items.0, variables)
            }
            _ => self.symbol(operand, variables).and_then(|sequence| self.fold_of(fold, sequence)),
        }
    }

    pub fn fold_of(&mut self, fold: Fold, sequence: Symbol<'p>) -> Result<Symbol<'p>> {
        let call = |mut nodes: Vec<Node>| Kind::Fold(fold, Box::new(nodes.remove(0)));
        let fold = match (&sequence, fold) {
            (Symbol::Items(items), Fold::Gcd | Fold::Lcm)
                if let [first, rest @ ..] = &**items
                    && !rest.is_empty() =>
            {
                return rest.iter().try_fold(first.clone(), |all, it| self.common(fold, &all, it));
            }
            (Symbol::Known(_), _)
                if let Some(known) =
                    attempt(self.speculate(std::slice::from_ref(&sequence), call))? =>
            {
                return Ok(known);
            }
            (Symbol::Factors(..), Fold::Pick(End::First)) => Fold::Min,
            (Symbol::Factors(..), Fold::Pick(End::Last)) => Fold::Max,
            _ => fold,
        };
        if let Symbol::Factors(list, of) = &sequence
            && let Some(row) = function_of_fold(fold, *list)
            && let Some(function) = attempt(self.arithmetic_function(row, of))?
        {
            return Symbol::of_function(function);
        }
        self.modulo(None, |it| it.gather(fold, |it, fold, visit| it.each_of(fold, sequence, visit)))
    }

    pub fn fold_clauses(
        &mut self,
        fold: Fold,
        clauses: &'p [Clause],
        item: &'p Node,
        variables: &Variables<'p>,
    ) -> Result<Symbol<'p>> {
        let modulus = self.modulus.filter(|_| matches!(fold, Fold::Sum | Fold::Product));
        self.modulo(modulus, |it| {
            it.gather(fold, |it, fold, visit| it.clauses(fold, clauses, item, variables, visit))
        })
    }

    /// Folds the items that one n gives to the loop's own sum or count. If there may be several, each
    /// must be an integer. Otherwise their denominators could pass the language's limit over the
    /// whole range, though they cancel for each n.
    pub fn fold_loop(
        &mut self,
        fold: Fold,
        clauses: &'p [Clause],
        item: &'p Node,
        variables: &Variables<'p>,
    ) -> Result<Symbol<'p>> {
        let are_added =
            fold == Fold::Sum && clauses.iter().any(|it| matches!(it, Clause::For { .. }));
        self.gather(fold, |it, fold, visit| {
            it.clauses(fold, clauses, item, variables, &|it, item| {
                require(!are_added || it.is_integer(&item))?;
                visit(it, item)
            })
        })
    }

    /// Folds the items that `iterate` visits.
    fn gather(
        &mut self,
        fold: Fold,
        iterate: impl FnOnce(&mut Self, Fold, Visit<'_, 'p, 'a>) -> Result<Partial<'p>>,
    ) -> Result<Symbol<'p>> {
        let (before, are_integers) = (self.dropped, Cell::new(true));
        let visit = |it: &mut Self, item: Symbol<'p>| {
            Ok(Some(match fold {
                Fold::Count => Symbol::integer(1),
                Fold::All => it.truth(item)?,
                Fold::Any => it.not(&item)?,
                // The order in which reals are combined shows in the last bits, so they are declined.
                _ => {
                    let is_integer = it.is_integer(&item);
                    are_integers.set(are_integers.get() && is_integer);
                    let is_fraction = matches!(
                        item,
                        Symbol::Function(_) | Symbol::Local(_) | Symbol::Multiple(..)
                    ) || item.as_rational().is_ok();
                    require(is_integer || is_fraction)?;
                    item
                }
            }))
        };
        let gathered = match fold {
            Fold::Count => Fold::Sum,
            Fold::Any => Fold::All,
            Fold::Gcd | Fold::Lcm => return Err(Stop::Declined),
            other => other,
        };
        let partial = iterate(self, gathered, &visit)?;
        require(self.dropped == before || are_integers.get())?;
        match (fold, partial.map_or_else(|| identity(gathered), Ok)?) {
            (Fold::Any, truth) => self.not(&truth),
            (_, Symbol::Best(best)) => {
                let exponents =
                    best.iter().copied().collect::<Option<_>>().ok_or(Stop::Declined)?;
                Symbol::of_function(self.number(&exponents)?)
            }
            (_, result) => Ok(result),
        }
    }

    fn clauses(
        &mut self,
        fold: Fold,
        clauses: &'p [Clause],
        item: &'p Node,
        variables: &Variables<'p>,
        visit: Visit<'_, 'p, 'a>,
    ) -> Result<Partial<'p>> {
        let [clause, rest @ ..] = clauses else {
            return self.item(item, variables).and_then(|item| visit(self, item));
        };
        let with = |it: &mut Self, slot: usize, value: Symbol<'p>| {
            let variables = it.bind(variables, slot, value);
            it.clauses(fold, rest, item, &variables, visit)
        };
        self.deeper(|it| match clause {
            Clause::Let { slot, value } => it
                .modulo(None, |it| it.item(value, variables))
                .and_then(|value| with(it, *slot, value)),
            Clause::If(condition) => {
                let condition = it.symbol(condition, variables)?;
                it.filter(fold, &condition, &|it| it.clauses(fold, rest, item, variables, visit))
            }
            Clause::For { slot, source, .. } => {
                let visit = |it: &mut Self, value| with(it, *slot, value);
                match attempt(it.symbol(source, variables))? {
                    Some(sequence) => it.each_of(fold, sequence, &visit),
                    None => it.each_up_to(fold, &source.kind, variables, &visit),
                }
            }
        })
    }

    /// Reads items that come only if the condition holds.
    pub fn filter(
        &mut self,
        fold: Fold,
        condition: &Symbol<'p>,
        items: &dyn Fn(&mut Self) -> Result<Partial<'p>>,
    ) -> Result<Partial<'p>> {
        match (condition, fold) {
            (Symbol::Known(Value::Bool(truth)), _) => {
                if *truth {
                    items(self)
                } else {
                    Ok(None)
                }
            }
            (_, Fold::Max | Fold::Min) => {
                let possible =
                    self.indicator_of(condition).and_then(|it| self.possible_states(&it))?;
                self.best_within(fold, |index| possible[index].into(), |it, _| items(it))
            }
            _ => {
                let then = |it: &mut Self| items(it)?.map_or_else(|| identity(fold), Ok);
                self.choose(condition, &then, &|_| identity(fold)).map(Some)
            }
        }
    }

    pub fn each_of(
        &mut self,
        fold: Fold,
        sequence: Symbol<'p>,
        visit: Visit<'_, 'p, 'a>,
    ) -> Result<Partial<'p>> {
        match sequence {
            Symbol::Lazy(code, variables) => {
                // The items are worked out exactly, and only what they lead to may be congruent.
                let modulus = self.modulus;
                let visit = |it: &mut Self, item| it.modulo(modulus, |it| visit(it, item));
                self.modulo(None, |it| {
                    it.clauses(fold, &code.clauses, &code.item, &variables, &visit)
                })
            }
            Symbol::Factors(Factors::Divisors, of) => {
                self.check_listed(&of)?;
                self.each_divisor(fold, &of, visit)
            }
            Symbol::Factors(list, of) => {
                self.each_prime(fold, &of, list == Factors::Primes, false, visit)
            }
            Symbol::Tally(of) => self.each_prime(fold, &of, false, true, visit),
            Symbol::Items(items) => self.unroll(fold, &mut items.iter().cloned().map(Ok), visit),
            Symbol::Known(Value::List(list)) => self.unroll(
                fold,
                &mut list.items().iter().map(|it| Ok(Symbol::Known(it.clone()))),
                visit,
            ),
            Symbol::Known(Value::Range(range)) => {
                let Range { members, low, high } = &*range;
                require(*members != Members::TwinPrimes && (high.is_some() || !fold.needs_end()))?;
                let first = i64::try_from(low).map_err(|_| Stop::Declined)?;
                let is_within = |n: i64| high.as_ref().is_none_or(|high| IBig::from(n) <= *high);
                let is_member = |n: i64| *members == Members::Integers || is_prime(n.max(0) as u64);
                // A fold that reaches a `None` has run past what may be unrolled, and is declined.
                let mut items = (0..WIDEST_RANGE as i64)
                    .map(|step| first.checked_add(step))
                    .chain([None])
                    .take_while(|n| n.is_none_or(is_within))
                    .filter(|n| n.is_none_or(is_member))
                    .map(|n| n.map(Symbol::integer).ok_or(Stop::Declined));
                self.unroll(fold, &mut items, visit)
            }
            _ => Err(Stop::Declined),
        }
    }

    fn unroll(
        &mut self,
        fold: Fold,
        items: &mut dyn Iterator<Item = Result<Symbol<'p>>>,
        visit: Visit<'_, 'p, 'a>,
    ) -> Result<Partial<'p>> {
        let mut total = None;
        for (count, item) in items.enumerate() {
            let item = require(count < MAX_UNROLLED).and(item)?;
            let (is_several, next) = (item.is_several(), visit(self, item)?);
            require(!is_several || is_neutral(fold, &next))?;
            total = match (total, next) {
                (Some(a), Some(b)) => Some(self.combine(fold, &a, &b)?),
                (a, b) => a.or(b),
            };
            if let (Fold::Pick(End::First), Some(_))
            | (Fold::All, Some(Symbol::Known(Value::Bool(false)))) = (fold, &total)
            {
                break;
            }
        }
        Ok(total)
    }

    fn combine(&mut self, fold: Fold, a: &Symbol<'p>, b: &Symbol<'p>) -> Result<Symbol<'p>> {
        match fold {
            Fold::Sum => self.arithmetic(a, Operator::Add, b),
            Fold::Product => self.arithmetic(a, Operator::Multiply, b),
            Fold::Pick(_) => Ok(b.clone()),
            Fold::Max | Fold::Min => {
                let sign = if fold == Fold::Max { Comparison::Greater } else { Comparison::Less };
                let is_better = self.compare(b, sign, a)?;
                let share = self
                    .choose(&is_better, &|_| Ok(Symbol::integer(1)), &|_| Ok(Symbol::integer(0)))?;
                let gain = self.arithmetic(b, Operator::Subtract, a)?;
                let gain = self.arithmetic(&gain, Operator::Multiply, &share)?;
                self.arithmetic(a, Operator::Add, &gain)
            }
            _ => {
                let both = |_: &mut Self, truths: Vec<Value>| {
                    Ok(Value::Bool(!truths.contains(&Value::Bool(false))))
                };
                if let Some(truth) = attempt(self.pointwise(&[a.clone(), b.clone()], both))? {
                    return Ok(truth);
                }
                let (a, b) = (self.indicator_of(a)?, self.indicator_of(b)?);
                self.times(&a, &b).map(Symbol::of_truth)
            }
        }
    }

    /// Reads a range whose ends are known integers.
    pub fn known_range(&mut self, kind: &'p Kind, variables: &Variables<'p>) -> Result<Symbol<'p>> {
        let mut end = |node| self.symbol(node, variables)?.as_integer::<IBig>();
        let range = match kind {
            Kind::Range(ends) => Range::integers(end(&ends[0])?, end(&ends[1])?),
            Kind::From(low) => Range::integers_from(end(low)?),
            Kind::Primes(members, bounds) => match &**bounds {
                Bounds::One(sign, bound) => {
                    Range::primes(*members).bounded(*sign, &end(bound)?.into())
                }
                Bounds::Within(Node { kind: Kind::Range(ends), .. }) => {
                    Range { members: *members, ..Range::integers(end(&ends[0])?, end(&ends[1])?) }
                }
                _ => return Err(Stop::Declined),
            },
            _ => return Err(Stop::Declined),
        };
        Ok(Symbol::Known(Value::Range(range.into())))
    }
}
