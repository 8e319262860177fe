//! Executes trial division as the function of X that it spells out. For example,
//! `all [n % d != 0 for d in 2..isqrt(n)]` is `isprime n` from n = 2 on.

use dashu_int::IBig;

use super::case::Split;
use super::execution::{Execution, Result};
use super::polynomial::Polynomial;
use super::symbol::Symbol;
use crate::engine::plan::divisibility::Divisibility;
use crate::lang::builtins::{Facts, Fold, ISQRT, Rounding, SQRT};
use crate::lang::program::{Bounds, Clause, Comprehension, Kind, Node};
use crate::lang::value::{Comparison, End, Members, Number, Operator, Value};
use crate::math::arithmetic::functions::ArithmeticFunction::{DivisorCount, LeastFactor};
use crate::math::arithmetic::functions::Factors;

/// Above this size, `isprime` is not proved to agree with trial division.
const MAX_BITS: usize = 64;
/// From this X on, a bound a little above √X is still below X. A smaller X is taken one at a time.
const LEAST_WITH_ROOT: i64 = 16;
/// The nanoseconds of listing the divisors of a number that has been factored.
const COST_OF_LISTING: f64 = 100.0;

/// The last value that d may take. Each is rounded down.
enum Last {
    Constant(IBig),
    /// This is √X, or if it is not exact then up to three more.
    Root {
        is_exact: bool,
    },
    Varying(Polynomial),
}

/// The values that d takes.
struct Trials {
    are_primes: bool,
    /// Whether they start at 1. If not, they start at 2.
    has_one: bool,
    last: Last,
}

impl Execution<'_, '_> {
    /// Returns None unless the fold is trial division, in a form that is known here.
    pub fn trial_division(&mut self, fold: Fold, code: &Comprehension) -> Result<Option<Symbol>> {
        let [Clause::For { slot, source, .. }, rest @ ..] = &code.clauses[..] else {
            return Ok(None);
        };
        let is_search = matches!(fold, Fold::All | Fold::Any);
        let (test, otherwise) = match (rest, &code.item.kind) {
            ([], _) if is_search => (&code.item, fold == Fold::All),
            ([Clause::If(test)], Kind::Slot(item)) if item == slot && !is_search => (test, false),
            ([Clause::If(test)], Kind::Constant(Value::Number(_))) if fold == Fold::Count => {
                (test, false)
            }
            _ => return Ok(None),
        };
        let test = Divisibility::new(self.query.program, *slot).test(test);
        let Some(test) = test.filter(|it| it.is_exact && it.otherwise == otherwise) else {
            return Ok(None);
        };
        let symbol = self.symbol(test.dividend)?;
        let is_word = self.bits(&symbol).is_some_and(|bits| bits <= MAX_BITS);
        let Some(x) = symbol.as_polynomial().filter(|_| is_word) else { return Ok(None) };
        let Some(trials) = self.trials(source, &x)? else { return Ok(None) };
        if !self.is_at_least(&symbol, 1)? {
            return Ok(None);
        }
        let folded = match is_search {
            true => self
                .has_divisor(&x, &trials)?
                .map(|it| Symbol::truth(Some(it == (fold == Fold::Any)))),
            false => self.fold_of_divisors(fold, &x, &trials)?,
        };
        if folded.is_none() && self.case.class.len() <= LEAST_WITH_ROOT.into() && x.degree() > 0 {
            self.split(2, || Split::At(&self.ends[0] + 1))?;
        }
        Ok(folded)
    }

    fn trials(&mut self, source: &Node, x: &Polynomial) -> Result<Option<Trials>> {
        let (members, low, last) = match &source.kind {
            Kind::Range(ends) => {
                (Members::Integers, self.symbol(&ends[0])?.as_constant(), self.last(&ends[1], x)?)
            }
            Kind::Primes(members, bounds)
                if let Bounds::One(Comparison::LessOrEqual, bound) = &**bounds =>
            {
                (*members, Some(2.into()), self.last(bound, x)?)
            }
            _ => {
                let Symbol::Known(Value::Range(range)) = self.symbol(source)? else {
                    return Ok(None);
                };
                (range.members, Some(range.low.clone()), range.high.clone().map(Last::Constant))
            }
        };
        let (are_primes, has_one) = match (members, low.and_then(|it| i64::try_from(it).ok())) {
            (Members::Integers, Some(low @ (1 | 2))) => (false, low == 1),
            (Members::Primes, Some(..=2)) => (true, false),
            _ => return Ok(None),
        };
        Ok(last.map(|last| Trials { are_primes, has_one, last }))
    }

    fn last(&mut self, node: &Node, x: &Polynomial) -> Result<Option<Last>> {
        let (root, has_excess) = match &node.kind {
            Kind::Chain(chain)
                if let [(Operator::Add, excess)] = &chain.rest[..]
                    && let Some(1 | 2) = excess.small_constant() =>
            {
                (&chain.first, true)
            }
            _ => (node, false),
        };
        if let Some((square, is_exact)) = under_root(root)
            && x.degree() > 0
            && self.symbol(square)?.as_polynomial().as_ref() == Some(x)
        {
            return Ok(Some(Last::Root { is_exact: is_exact && !has_excess }));
        }
        Ok(match self.symbol(node)? {
            Symbol::Known(Value::Number(last)) => {
                last.into_roundable().ok().map(|it| Last::Constant(it.floor()))
            }
            Symbol::Fraction(last) => Some(Last::Varying(Polynomial::clone(&last))),
            last => last.as_polynomial().map(Last::Varying),
        })
    }

    /// Whether `a` is proved to be at least `b` throughout the case.
    fn reaches(&mut self, a: &Polynomial, b: &Polynomial) -> Result<bool> {
        Ok(self.is_negative(&a.plus(&b.negated()))? == Some(false))
    }

    /// Says whether one of the trials divides X, if that is known.
    fn has_divisor(&mut self, x: &Polynomial, trials: &Trials) -> Result<Option<bool>> {
        let symbol = Symbol::from(x.clone());
        let finds_composites = match &trials.last {
            _ if trials.has_one => false,
            Last::Constant(_) if symbol.as_constant() == Some(IBig::ONE) => return Ok(Some(false)),
            Last::Constant(last) if self.is_at_least(&symbol, 2)? => {
                let least = self.value_of(LeastFactor, &symbol)?;
                return Ok(self.is_less(&Symbol::integer(last.clone()), &least)?.map(|it| !it));
            }
            Last::Constant(_) => false,
            Last::Root { .. } => self.is_at_least(&symbol, LEAST_WITH_ROOT)?,
            Last::Varying(last) => {
                self.reaches(last, &Polynomial::constant(2))?
                    && self.reaches(&last.times(last), x)?
                    && self.reaches(x, &last.shifted(1))?
            }
        };
        if !finds_composites {
            return Ok(None);
        }
        let is_prime = self.primality(&symbol, x.bits(self.case.class.bits()))?;
        Ok(self.truth_of(&is_prime).map(|it| !it))
    }

    /// Folds the trials that divide X.
    fn fold_of_divisors(
        &mut self,
        fold: Fold,
        x: &Polynomial,
        Trials { are_primes, has_one, last }: &Trials,
    ) -> Result<Option<Symbol>> {
        let (symbol, one) = (Symbol::from(x.clone()), Symbol::integer(1));
        let has_x = match last {
            Last::Varying(last) if self.reaches(last, x)? => true,
            Last::Varying(last) if !are_primes && self.covers_proper_divisors(last, x)? => false,
            Last::Root { is_exact: true } if fold == Fold::Count && !are_primes => false,
            _ => return Ok(None),
        };
        self.estimate(COST_OF_LISTING);
        let list = if *are_primes { Factors::DistinctPrimes } else { Factors::Divisors };
        let all = self.factors(list, &symbol)?;
        let mut total = match (fold, last) {
            _ if *are_primes || *has_one && has_x => return self.fold_of(fold, &all).map(Some),
            (Fold::Min | Fold::Pick(End::First), _) if has_x => {
                return self.value_of(LeastFactor, &symbol).map(Some);
            }
            // The divisors pair off across the root, and a square's root pairs with itself.
            (_, Last::Root { .. }) => {
                let count = self.value_of(DivisorCount, &symbol)?;
                let paired = self.arithmetic(&count, Operator::Add, &one)?;
                self.arithmetic(&paired, Operator::FloorDivide, &Symbol::integer(2))?
            }
            (Fold::Sum | Fold::Count, _) if has_x => self.fold_of(fold, &all)?,
            (Fold::Sum | Fold::Count, _) => {
                let total = self.fold_of(fold, &all)?;
                let of_x = if fold == Fold::Sum { &symbol } else { &one };
                self.arithmetic(&total, Operator::Subtract, of_x)?
            }
            _ => return Ok(None),
        };
        if !has_one {
            total = self.arithmetic(&total, Operator::Subtract, &one)?;
        }
        Ok(Some(total))
    }

    /// Whether the trials up to `last` take in 1 and every other divisor of X but X itself.
    fn covers_proper_divisors(&mut self, last: &Polynomial, x: &Polynomial) -> Result<bool> {
        // A whole bound of at least (X - 1) / 2 is at least X // 2.
        let is_whole = last.of(&self.case.class.member()).denominator().is_one();
        let half = x.shifted(-i8::from(is_whole)).over(&2.into());
        Ok(self.reaches(last, &Polynomial::constant(1))?
            && self.reaches(last, &half)?
            && self.reaches(x, &last.shifted(1))?)
    }
}

/// Returns X, if the node is its square root or a rounding of that. The flag says whether the whole
/// part is that of the true root.
fn under_root(node: &Node) -> Option<(&Node, bool)> {
    match &node.kind {
        Kind::Chain(chain) if let [(Operator::Power, exponent)] = &chain.rest[..] => {
            let is_half =
                matches!(exponent.kind, Kind::Constant(Value::Number(Number::SmallFraction(1, 2))));
            is_half.then_some((&chain.first, true))
        }
        Kind::Apply(apply) if let [argument] = &apply.arguments[..] => match apply.function.facts {
            Facts::Rounds(rounding) => {
                let (square, is_exact) = under_root(argument)?;
                Some((square, is_exact && rounding == Rounding::Down))
            }
            _ => {
                (apply.function.is(&ISQRT) || apply.function.is(&SQRT)).then_some((argument, true))
            }
        },
        _ => None,
    }
}
