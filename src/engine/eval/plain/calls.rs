//! Calls of the user's functions: frames, tail calls and remembered results.

use super::suspension::is_suspended;
use super::{into_truth, small};
use crate::base::error::{Cause, Error, Place, Result, Span, clip};
use crate::engine::eval::machine::Mode;
use crate::engine::eval::memo::{Arguments, MAX_WORDS, as_words, from_word, to_word};
use crate::engine::eval::{Evaluator, MAX_CALLS, Operand, UNSET};
use crate::lang::column::Scalar;
use crate::lang::program::{Kind, Node, Recursion, UserFunction};
use crate::lang::value::{Number, Value};
use crate::lang::workspace::Held;

const COST_TO_REMEMBER: usize = 60;

impl<'a> Evaluator<'a> {
    /// Evaluates the arguments and calls the function. With a modulus, an integer result need only
    /// be congruent to the true one.
    #[inline(never)]
    pub(super) fn call(
        &mut self,
        function: usize,
        arguments: &[Node],
        span: Span,
        frame: usize,
        modulus: Option<&Number>,
    ) -> Result<Operand<'a>> {
        let (base, mut held) = (self.stack.len(), self.work.hold(0));
        let result =
            self.push_arguments(arguments, frame, &mut held).and_then(|()| match modulus {
                _ if let Some(term) = self.by_recurrence(function, base, modulus)? => {
                    Ok(Operand::Value(term.into()))
                }
                Some(modulus) => self.enter_under_modulus(function, base, modulus),
                None => self.enter(function, base, None),
            });
        self.stack.truncate(base);
        match result {
            Ok(small!(n)) => Ok(small!(n)),
            other => other.at(span),
        }
    }

    #[inline(always)]
    pub(super) fn push_arguments(
        &mut self,
        arguments: &[Node],
        frame: usize,
        held: &mut Held,
    ) -> Result<()> {
        for argument in arguments {
            match self.operand(argument, frame) {
                Ok(small!(n)) => self.stack.push(n.into()),
                other => {
                    let value = self.keep(other?).at(argument.span)?;
                    held.grow(value.unshared_bytes())?;
                    self.stack.push(value);
                }
            }
        }
        Ok(())
    }

    /// Makes a call whose arguments are on the stack from `base`, and consults and fills the memo.
    /// If the call is suspended, it is recorded for an outer call to resume.
    #[inline(always)]
    pub(super) fn attempt(
        &mut self,
        index: usize,
        base: usize,
        modulus: Option<&Number>,
    ) -> Result<Operand<'a>> {
        let (function, draws) = (&self.program.functions[index], self.work.draws);
        if function.recursion == Recursion::None {
            let top = self.stack.len();
            let result = self.run_in_frame(function, base, modulus);
            if is_suspended(&result) {
                self.suspend(index, Arguments::new(&self.stack[base..top], modulus), draws);
            }
            return result;
        }
        self.work.charge(COST_TO_REMEMBER)?;
        let buffer = &mut [0; MAX_WORDS];
        let words = as_words(&self.stack[base..], buffer);
        if let Some(result) = self.remembered(index, words, base, modulus) {
            return Ok(result);
        }
        // Whether a call passes the limit on depth depends on the memo. Only the main thread makes
        // such calls, so that the outcome does not depend on the number of threads.
        if function.recursion == Recursion::Nested && self.work.outside.is_none() {
            return Err(Error::new("a worker thread leaves recursion to the leader"));
        }
        if let Some(words) = words.filter(|_| self.settings.optimise)
            && let Some(result) = self.on_machine(index, words, Mode::REACHED)?.value()
        {
            return Ok(Operand::Value(result));
        }
        // A tail call overwrites the frame, so the key is taken first.
        let key = words.ok_or_else(|| Arguments::new(&self.stack[base..], modulus));
        let reductions = self.reductions;
        let result = self.run_in_frame(function, base, modulus);
        // A call that has used `random` would give another result next time, so it is not
        // remembered.
        if self.work.draws != draws && result.is_ok() {
            return result;
        }
        let is_exact = modulus.is_none() || self.reductions == reductions;
        if let (Ok(Operand::Value(value)), Ok(words), true) = (&result, &key, is_exact)
            && let Some(word) = to_word(Scalar::of(value))
        {
            self.memo.insert_word(index, words, word, self.work.held());
            return result;
        }
        let mut key = key.map_or_else(|values| values, |words| Arguments::of_words(words, modulus));
        if let Ok(result) = &result {
            key.modulus.take_if(|_| is_exact);
            self.memo.insert(index, key, result, self.work.held());
        } else if is_suspended(&result) {
            self.suspend(index, key, draws);
        }
        result
    }

    /// Looks a call up in the memo. It prefers an exact result, which is valid under any modulus.
    #[inline(always)]
    fn remembered(
        &mut self,
        index: usize,
        words: Option<&[i64]>,
        base: usize,
        modulus: Option<&Number>,
    ) -> Option<Operand<'a>> {
        if let Some(word) = words.and_then(|words| self.memo.word(index, words)) {
            return from_word(word).value().map(Operand::Value);
        }
        let arguments = &self.stack[base..];
        if let Some(exact) = self.memo.general(index, arguments, None) {
            return Some(exact.clone());
        }
        let residue = self.memo.general(index, arguments, Some(modulus?))?;
        self.reductions += 1;
        Some(residue.clone())
    }

    /// Runs the function's body in a new frame, within the limits on depth and memory.
    #[inline(always)]
    fn run_in_frame(
        &mut self,
        function: &'a UserFunction,
        base: usize,
        modulus: Option<&Number>,
    ) -> Result<Operand<'a>> {
        if self.calls.depth > MAX_CALLS {
            return Err(self.too_deep(function, base));
        }
        let mut held = self.work.hold(0);
        held.grow(function.slots * size_of::<Value>())?;
        self.calls.push(function)?;
        let result = match self.with_stack(|it| it.run(function, base, modulus)) {
            Ok(small!(n)) => Ok(small!(n)),
            Ok(lazy @ Operand::Lazy(_)) if function.recursion != Recursion::None => {
                self.with_stack(|it| it.stored(lazy))
            }
            other => other,
        };
        self.calls.pop(function);
        result
    }

    /// Stores a lazy result as a list if it fits, since remembering a lazy one would save no work.
    fn stored(&mut self, result: Operand<'a>) -> Result<Operand<'a>> {
        let Operand::Lazy(sequence) = &result else { return Ok(result) };
        match self.collect(sequence) {
            Err(error) if error.cause() == Cause::TooLong => Ok(result),
            list => Ok(Operand::Value(Value::List(list?))),
        }
    }

    /// Evaluates the body. A call in tail position that may lead back here takes over the frame.
    fn run(
        &mut self,
        mut function: &'a UserFunction,
        base: usize,
        modulus: Option<&Number>,
    ) -> Result<Operand<'a>> {
        let mut held = self.work.hold(0);
        // The last operand of an `and` or an `or` is in tail position, but its result must still be
        // checked to be true or false.
        let mut must_be_truth = None;
        let mut node = self.begin(function, base)?;
        let mut result = loop {
            node = match &node.kind {
                Kind::Conditional(conditional) => self.branch(conditional, base)?,
                Kind::Logic(decisive, operands) if let [others @ .., last] = &*operands.0 => {
                    if self.decides(*decisive, others, base)? {
                        return Ok(Operand::Value(Value::Bool(*decisive)));
                    }
                    must_be_truth = Some(last.span);
                    last
                }
                &Kind::Call(index, ref arguments)
                    if self.program.functions[index as usize].cycle == function.cycle =>
                {
                    held.resize(0);
                    let top = self.stack.len();
                    self.push_arguments(&arguments.0, base, &mut held).at(node.span)?;
                    (0..arguments.0.len()).for_each(|at| self.stack.swap(base + at, top + at));
                    self.stack.truncate(base + arguments.0.len());
                    let buffer = &mut [0; MAX_WORDS];
                    let words = as_words(&self.stack[base..], buffer);
                    if let Some(result) = self.remembered(index as usize, words, base, None) {
                        break result;
                    }
                    function = &self.program.functions[index as usize];
                    self.begin(function, base)?
                }
                _ if let (Some(modulus), None) = (modulus, must_be_truth) => {
                    break self.under_modulus(node, base, modulus)?;
                }
                _ => match self.operand(node, base) {
                    Ok(small!(n)) if must_be_truth.is_none() => return Ok(small!(n)),
                    other => break other?,
                },
            }
        };
        if let Some(span) = must_be_truth {
            return into_truth(result).map(|truth| Operand::Value(Value::Bool(truth))).at(span);
        }
        if let Operand::Lazy(sequence) = &mut result {
            sequence.capture(&self.stack[base..]);
        }
        Ok(result)
    }

    #[inline(always)]
    fn begin(&mut self, function: &'a UserFunction, base: usize) -> Result<&'a Node> {
        self.work.charge(20 + function.cost)?;
        if self.stack.len() < base + function.slots {
            self.stack.resize(base + function.slots, UNSET);
        }
        Ok(&function.body)
    }

    #[cold]
    fn too_deep(&self, function: &UserFunction, base: usize) -> Error {
        let name = clip(function.definition.name());
        let is_choice = |kind: &Kind| {
            matches!(kind, Kind::Conditional(_) | Kind::Logic(..) | Kind::Comprehension(_))
        };
        let mut cycle = self.program.functions.iter().filter(|it| it.cycle == function.cycle);
        let can_end =
            function.recursion == Recursion::None || cycle.any(|it| it.body.contains(&is_choice));
        let hint = if can_end {
            let arguments: Vec<_> = self.stack[base..].iter().map(Value::brief).collect();
            format!(
                "it had come to `{name}({})`. If that is on its way, take longer steps, such as halving; \
                 or make the call the whole result, which has no limit",
                clip(&arguments.join(", "))
            )
        } else {
            "every call of it makes another: give it a base case, with `if` and `else`".into()
        };
        Error::new(format!("`{name}` goes too deep: calls may nest at most 100,000 deep"))
            .help(hint)
    }
}
