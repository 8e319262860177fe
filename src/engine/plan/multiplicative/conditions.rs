//! `not`, `and`, `or`, conditionals, and what is read under a condition.

use std::cell::Cell;
use std::rc::Rc;

use dashu_ratio::RBig;

use super::function::{Function, Term};
use super::local::Local;
use super::reader::{Reader, Result, Stop, attempt, require};
use super::scope::{Scope, State, Table};
use super::symbol::{Symbol, Variables};
use crate::lang::program::Node;
use crate::lang::value::Value;

/// A scope has at most this many states, which bounds the memory of a table.
const MOST_STATES: usize = 1 << 17;

type Branch<'b, 'p, 'a> = &'b dyn Fn(&mut Reader<'p, 'a>) -> Result<Symbol<'p>>;

impl<'p, 'a> Reader<'p, 'a> {
    /// Runs `work` in a new scope, which splits the state with each index into `cases(index)`
    /// states. `work` is told which case each new state is, counting from 0. Returns its result and
    /// the scope.
    pub fn within<T>(
        &mut self,
        cases: impl Fn(usize) -> u32,
        work: impl FnOnce(&mut Self, Rc<[u32]>) -> Result<T>,
    ) -> Result<(T, Rc<Scope>)> {
        let outer = self.scope();
        let count: usize = (0..outer.states.len()).map(|index| cases(index) as usize).sum();
        require(count <= MOST_STATES && self.at.is_none())?;
        self.spend(20 * count)?;
        let of = |(parent, state): (usize, &State)| {
            let state = State { parent, ..*state };
            (0..cases(parent)).map(move |case| (state, case))
        };
        let (states, numbers): (_, Vec<_>) = outer.states.iter().enumerate().flat_map(of).unzip();
        let scope = Rc::new(Scope::new(states));
        self.scopes.push(scope.clone());
        let result = work(self, numbers.into());
        self.scopes.pop();
        Ok((result?, scope))
    }

    /// Adds up a function of an inner scope over all the cases of each state.
    pub fn sum_over(&mut self, inner: &Scope, function: &Function) -> Result<Function> {
        let mut terms = Vec::new();
        for Term { coefficient, values, slopes } in &*function.terms {
            let mut add_up = |table: &Table| -> Result<Table> {
                let mut sums = vec![Local::of(0); self.scope().states.len()];
                for (state, cell) in inner.states.iter().zip(&**table) {
                    sums[state.parent] = self.sum(&sums[state.parent], cell)?;
                }
                Ok(sums.into())
            };
            let (values, slopes) = (add_up(values)?, slopes.as_ref().map(&mut add_up).transpose()?);
            terms.push(Term { coefficient: coefficient.clone(), values, slopes });
        }
        self.function(terms, function.is_integer())
    }

    /// For a condition that is one term, says which states are possible where it holds.
    pub fn possible_states(&mut self, condition: &Function) -> Result<Rc<[bool]>> {
        let values = &condition.as_term()?.values;
        self.table(|it, index, state| Ok(it.sign(state, &values[index])?.is_ne()))
    }

    /// Returns the function that `work` gives where the condition holds, and 0 elsewhere.
    pub fn provided(
        &mut self,
        condition: &Function,
        work: impl FnOnce(&mut Self) -> Result<Function>,
    ) -> Result<Function> {
        let is_above_one = self.is_above_one;
        self.is_above_one |= self.excludes_one(condition);
        let result = (|| match attempt(self.possible_states(condition))? {
            Some(possible) => {
                let (function, inner) =
                    self.within(|index| possible[index].into(), |it, _| work(it))?;
                self.sum_over(&inner, &function)
            }
            None => work(self).and_then(|function| self.times(condition, &function)),
        })();
        self.is_above_one = is_above_one;
        result
    }

    /// Whether a condition on n alone is false at n = 1.
    fn excludes_one(&self, condition: &Function) -> bool {
        let scope = self.scope();
        let at_one = |term: &Term| {
            let mut values = scope.sites.iter().map(|site| term.values[site.start].as_constant());
            let product =
                values.try_fold(term.coefficient.clone(), |product, it| Some(product * it?));
            product.filter(|_| term.slopes.is_none())
        };
        self.scopes.len() == 1
            && condition.terms.iter().try_fold(RBig::ZERO, |sum, it| Some(sum + at_one(it)?))
                == Some(RBig::ZERO)
    }

    pub fn not(&mut self, truth: &Symbol<'p>) -> Result<Symbol<'p>> {
        if let Symbol::Truth(function) = truth {
            return self.complement(function).map(Symbol::of_truth);
        }
        self.pointwise(std::slice::from_ref(truth), |_, values| match values[0] {
            Value::Bool(truth) => Ok(Value::Bool(!truth)),
            _ => Err(Stop::Declined),
        })
    }

    /// Checks that the symbol is a truth.
    pub fn truth(&mut self, symbol: Symbol<'p>) -> Result<Symbol<'p>> {
        require(is_truth(&symbol)).map(|()| symbol)
    }

    pub fn logic(
        &mut self,
        decisive: bool,
        operands: &'p [Node],
        variables: &Variables<'p>,
    ) -> Result<Symbol<'p>> {
        let [first, rest @ ..] = operands else { return Ok(Symbol::truth(!decisive)) };
        let first = self.symbol(first, variables)?;
        if rest.is_empty() {
            return self.truth(first);
        }
        let stop: Branch<'_, 'p, 'a> = &|_| Ok(Symbol::truth(decisive));
        let go_on: Branch<'_, 'p, 'a> = &|it| it.deeper(|it| it.logic(decisive, rest, variables));
        if decisive { self.choose(&first, stop, go_on) } else { self.choose(&first, go_on, stop) }
    }

    pub fn conditional(
        &mut self,
        arms: &'p [[Node; 2]],
        otherwise: &'p Node,
        variables: &Variables<'p>,
    ) -> Result<Symbol<'p>> {
        let [[condition, value], rest @ ..] = arms else {
            return self.congruent(otherwise, variables);
        };
        let condition = self.symbol(condition, variables)?;
        let others = |it: &mut Self| it.deeper(|it| it.conditional(rest, otherwise, variables));
        self.choose(&condition, &|it| it.congruent(value, variables), &others)
    }

    /// Reads one branch where the condition holds, and the other elsewhere. Each may be read in an
    /// inner scope, so a branch must make its own result, unless that is a known value: a table
    /// from the outer scope would have the wrong states.
    pub fn choose(
        &mut self,
        condition: &Symbol<'p>,
        then: Branch<'_, 'p, 'a>,
        otherwise: Branch<'_, 'p, 'a>,
    ) -> Result<Symbol<'p>> {
        match condition {
            Symbol::Known(Value::Bool(truth)) => {
                return if *truth { then(self) } else { otherwise(self) };
            }
            Symbol::Periodic(_) => {
                let pick = |_: &mut Self, mut values: Vec<Value>| match values[0] {
                    Value::Bool(truth) => Ok(values.swap_remove(if truth { 1 } else { 2 })),
                    _ => Err(Stop::Declined),
                };
                let operands =
                    then(self).and_then(|then| Ok([condition.clone(), then, otherwise(self)?]));
                if let Some(picked) = attempt(operands.and_then(|it| self.pointwise(&it, pick)))? {
                    return Ok(picked);
                }
            }
            _ => {}
        }
        let (holds, truths) = (self.indicator_of(condition)?, Cell::new(0));
        let read = |it: &mut Self, branch: Branch<'_, 'p, 'a>| match branch(it)? {
            truth if is_truth(&truth) => {
                truths.set(truths.get() + 1);
                it.indicator_of(&truth)
            }
            number => it.function_of(&number),
        };
        let fails = self.complement(&holds)?;
        let then = self.provided(&holds, |it| read(it, then))?;
        let otherwise = self.provided(&fails, |it| read(it, otherwise))?;
        let sum = self.plus(&then, &otherwise)?;
        match truths.get() {
            0 => Symbol::of_function(sum),
            2 => Ok(Symbol::of_truth(sum)),
            _ => Err(Stop::Declined),
        }
    }
}

fn is_truth(symbol: &Symbol) -> bool {
    match symbol {
        Symbol::Periodic(it) => it.values.iter().all(|it| matches!(it, Value::Bool(_))),
        other => matches!(other, Symbol::Truth(_) | Symbol::Known(Value::Bool(_))),
    }
}
