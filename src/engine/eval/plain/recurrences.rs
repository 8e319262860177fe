//! Calls of a definition that is a linear recurrence. A distant term is found by the Bostan-Mori
//! algorithm, in a logarithmic number of steps. A near one is left to ordinary calls, whose results
//! are remembered.

use std::sync::Arc;

use dashu_int::IBig;
use dashu_int::ops::Abs;

use crate::base::error::Result;
use crate::engine::eval::memo::{MAX_WORDS, as_words};
use crate::engine::eval::{Evaluator, Operand};
use crate::engine::plan::{Recurrence, Technique};
use crate::lang::program::Recursion;
use crate::lang::value::{Number, Operator, Value};

/// A definition is not analysed until a call has an argument of at least this size.
const LEAST_ARGUMENT: i64 = 100;

/// What is known of whether a definition is a linear recurrence.
#[derive(Clone, Default)]
pub enum Linearity {
    #[default]
    Unknown,
    /// The definition is not a linear recurrence, or a call further up the stack has borrowed its
    /// recurrence.
    Declined,
    Linear(Box<Known>),
}

/// A definition's recurrence, and what its calls have found so far.
#[derive(Clone)]
pub struct Known {
    recurrence: Arc<Recurrence>,
    /// The arguments of the call for which it was analysed. One is the index, and the others are
    /// constants of the recurrence.
    arguments: Vec<Value>,
    /// The index of the first initial term, and the values of all the initial terms.
    initial_terms: Option<(IBig, Vec<IBig>)>,
    /// The modulus of the latest call. The fields below are about the calls under it.
    modulus: Option<IBig>,
    /// Ordinary calls have been made up to the index `reached`. Since then, Bostan-Mori has `spent`
    /// this many nanoseconds.
    reached: IBig,
    spent: f64,
    /// From this index on, Bostan-Mori is not tried without a modulus, since its numbers would be
    /// too large.
    limit: Option<IBig>,
}

impl Known {
    fn applies_to(&self, arguments: &[Value]) -> bool {
        let is_same = |(at, (a, b)): (usize, (&Value, &Value))| {
            matches!(a, Value::Number(number) if number.is_integer())
                && (at == self.recurrence.position || a == b)
        };
        arguments.iter().zip(&self.arguments).enumerate().all(is_same)
    }

    fn index(&self, arguments: &[Value]) -> IBig {
        let Value::Number(n) = &arguments[self.recurrence.position] else {
            unreachable!("the index is an integer")
        };
        n.floor()
    }
}

impl<'a> Evaluator<'a> {
    /// Gives the result of a call whose arguments are on the stack from `base`. Returns None if the
    /// call is to be made in the ordinary way.
    #[inline(always)]
    pub(super) fn by_recurrence(
        &mut self,
        function: usize,
        base: usize,
        modulus: Option<&Number>,
    ) -> Result<Option<Number>> {
        if let Linearity::Declined = self.linearities[function] {
            return Ok(None);
        }
        self.with_recurrence(function, base, |it, known| {
            it.distant_term(known, function, base, modulus)
        })
    }

    /// Returns a lower bound on the result of a call, if the function is an increasing linear
    /// recurrence.
    pub(super) fn bound_by_recurrence(
        &mut self,
        function: usize,
        base: usize,
    ) -> Result<Option<IBig>> {
        self.with_recurrence(function, base, |it, known| {
            let n = known.index(&it.stack[base..]);
            let initial_terms = it.initial_terms(known, function, base, &n)?;
            Ok(initial_terms
                .and_then(|(start, terms)| known.recurrence.lower_bound(&n, &start, terms)))
        })
    }

    /// Runs `work` with the function's recurrence, if it has one. Meanwhile the function is marked
    /// as declined, so any call of it that `work` makes is an ordinary one.
    #[inline(never)]
    fn with_recurrence<T>(
        &mut self,
        function: usize,
        base: usize,
        work: impl FnOnce(&mut Self, &mut Known) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let (arguments, is_forced) = (&self.stack[base..], self.is_forced(Technique::Recurrence));
        let is_large = |argument: &Value| match argument {
            Value::Number(n) => n.is_integer() && *n >= Number::Small(LEAST_ARGUMENT),
            _ => false,
        };
        let is_recursive = self.program.functions[function].recursion != Recursion::None;
        let may_be_linear = is_recursive && self.settings.optimise;
        if may_be_linear && !is_forced && !arguments.iter().any(is_large) {
            return Ok(None);
        }
        let mut known =
            match std::mem::replace(&mut self.linearities[function], Linearity::Declined) {
                Linearity::Linear(known) if known.applies_to(arguments) => known,
                Linearity::Unknown | Linearity::Linear(_)
                    if may_be_linear
                        && let Some(it) = Recurrence::of(self.program, function, arguments) =>
                {
                    Box::new(Known {
                        reached: it.threshold.clone(),
                        recurrence: it.into(),
                        arguments: arguments.to_vec(),
                        initial_terms: None,
                        modulus: None,
                        spent: 0.0,
                        limit: None,
                    })
                }
                _ => return Ok(None),
            };
        let result = work(self, &mut known);
        self.linearities[function] = Linearity::Linear(known);
        result
    }

    fn distant_term(
        &mut self,
        known: &mut Known,
        function: usize,
        base: usize,
        outer: Option<&Number>,
    ) -> Result<Option<Number>> {
        let n = known.index(&self.stack[base..]);
        let own = known.recurrence.divisor().cloned();
        let modulus = own.clone().map(Abs::abs).or_else(|| outer.map(Number::floor));
        if known.modulus != modulus {
            if !known.recurrence.holds_modulo(modulus.as_ref()) {
                return Ok(None);
            }
            (known.modulus, known.spent) = (modulus.clone(), 0.0);
            known.reached = known.recurrence.threshold.clone();
        } else if n <= known.reached || !known.recurrence.holds_modulo(modulus.as_ref()) {
            return Ok(None);
        }
        if !self.is_forced(Technique::Recurrence) {
            let buffer = &mut [0; MAX_WORDS];
            let words = as_words(&self.stack[base..], buffer);
            let distance = (&n - &known.reached).to_f64().value();
            if !known.recurrence.pays(&n, distance, known.spent)
                || words.is_some_and(|words| self.memo.word(function, words).is_some())
            {
                (known.reached, known.spent) = (n, 0.0);
                return Ok(None);
            }
        }
        if modulus.is_none() && known.limit.as_ref().is_some_and(|limit| n >= *limit) {
            return Ok(None);
        }
        let Some((start, terms)) = self.initial_terms(known, function, base, &n)? else {
            return Ok(None);
        };
        known.spent += known.recurrence.cost(&n);
        let Some(value) =
            known.recurrence.value(&mut self.work, &n, (&start, terms), modulus.as_ref())?
        else {
            // The ordinary calls that follow would each try halving again. The numbers outgrew the
            // limit at some step, and a last step doubles their length, so skip the upper half.
            known.limit = Some((n + start) / 2);
            return Ok(None);
        };
        self.statistics.techniques[Technique::Recurrence as usize] += 1;
        self.reductions += u64::from(own.is_none() && modulus.is_some());
        let value = Number::checked(value)?;
        own.map_or(Ok(value.clone()), |it| Operator::Remainder.apply(&value, &it.into())).map(Some)
    }

    /// Returns the index of the first initial term that f(n) depends on, and the values of all
    /// those terms. Returns None unless they are integers.
    fn initial_terms(
        &mut self,
        known: &mut Known,
        function: usize,
        base: usize,
        n: &IBig,
    ) -> Result<Option<(IBig, Vec<IBig>)>> {
        let Some(indexes) = known.recurrence.bases(n) else { return Ok(None) };
        if known.initial_terms.as_ref().is_none_or(|(start, _)| *start != indexes[0]) {
            let (top, mut values) = (self.stack.len(), Vec::new());
            for index in &indexes {
                self.stack.extend_from_within(base..top);
                self.stack[top + known.recurrence.position] = index.clone().into();
                let result = self.enter(function, top, None);
                self.stack.truncate(top);
                match result {
                    Ok(Operand::Value(Value::Number(it))) if it.is_integer() => {
                        values.push(it.floor())
                    }
                    Err(error) if !error.is_refusal() => return Err(error),
                    _ => {
                        // Mark n as reached, so that the ordinary calls below it do not try the
                        // recurrence again.
                        known.reached = n.clone();
                        return Ok(None);
                    }
                }
            }
            known.initial_terms = Some((indexes[0].clone(), values));
        }
        Ok(known.initial_terms.clone())
    }
}
