//! Calls of definitions: frames, tail calls and remembered results.

use super::{into_truth, small};
use crate::base::error::{Cause, Error, Place, Result, Span, clip};
use crate::engine::eval::machine::Setting;
use crate::engine::eval::memo::{Arguments, MAX_WORDS, as_words, from_word, to_word};
use crate::engine::eval::{Evaluator, Operand, UNSET};
use crate::engine::sequence::Frame;
use crate::lang::column::Scalar;
use crate::lang::program::{Kind, Node, Recursion, UserFunction};
use crate::lang::value::Value;

pub const MAX_CALLS: usize = 100_000;
const COST_TO_REMEMBER: usize = 60;

impl<'a> Evaluator<'a> {
    #[inline(never)]
    pub(super) fn call(
        &mut self,
        index: usize,
        arguments: &[Node],
        span: Span,
        frame: usize,
    ) -> Result<Operand<'a>> {
        let (base, held) = (self.stack.len(), self.work.held);
        let result = self.push_arguments(arguments, frame).and_then(|()| self.enter(index, base));
        self.stack.truncate(base);
        self.work.held = held;
        match result {
            Ok(small!(n)) => Ok(small!(n)),
            other => other.at(span),
        }
    }

    #[inline(always)]
    fn push_arguments(&mut self, arguments: &[Node], frame: usize) -> Result<()> {
        for argument in arguments {
            match self.operand(argument, frame) {
                Ok(small!(n)) => self.stack.push(n.into()),
                other => {
                    let value = self.keep(other?).at(argument.span)?;
                    self.work.hold(value.unshared_bytes())?;
                    self.stack.push(value);
                }
            }
        }
        Ok(())
    }

    /// The arguments are on the stack, from `base`.
    #[inline(always)]
    fn enter(&mut self, index: usize, base: usize) -> Result<Operand<'a>> {
        let function = &self.program.functions[index];
        if function.recursion == Recursion::None {
            return self.nested(function, base);
        }
        self.work.charge(COST_TO_REMEMBER)?;
        let buffer = &mut [0; MAX_WORDS];
        let words = as_words(&self.stack[base..], buffer);
        if let Some(result) = self.remembered(index, words, base) {
            return Ok(result);
        }
        // How deep a call goes depends on what is remembered, so one thread must make them all.
        if function.recursion == Recursion::Nested && self.work.outside.is_none() {
            return Err(Error::new("a worker thread leaves recursion to the leader"));
        }
        let Some(words) = words else {
            let arguments = Arguments::of(&self.stack[base..]);
            let result = self.nested(function, base)?;
            self.memo.insert(index, arguments, &result, self.work.held);
            return Ok(result);
        };
        if let Some(result) = self.on_the_machine(index, words)? {
            return Ok(result);
        }
        let result = self.nested(function, base)?;
        match &result {
            Operand::Value(value) if let Some(word) = to_word(Scalar::of(value)) => {
                self.memo.insert_word(index, words, word, self.work.held)
            }
            _ => self.memo.insert(index, Arguments::of_words(words), &result, self.work.held),
        }
        Ok(result)
    }

    #[inline(never)]
    fn on_the_machine(
        &mut self,
        function: usize,
        arguments: &[i64],
    ) -> Result<Option<Operand<'a>>> {
        if !self.settings.optimise {
            return Ok(None);
        }
        let Self { program, work, memo, machine, open_calls, statistics, .. } = self;
        let setting =
            &mut Setting { program, work, memo, open_calls: *open_calls, deadline: u64::MAX };
        let result = machine.call(setting, function, arguments)?.and_then(Scalar::value);
        statistics.machine_calls += u64::from(result.is_some());
        Ok(result.map(Operand::Value))
    }

    #[inline(always)]
    fn remembered(&self, index: usize, words: Option<&[i64]>, base: usize) -> Option<Operand<'a>> {
        match words.and_then(|words| self.memo.word(index, words)) {
            Some(word) => from_word(word).value().map(Operand::Value),
            None => self.memo.general(index, &self.stack[base..]).cloned(),
        }
    }

    #[inline(always)]
    fn nested(&mut self, function: &'a UserFunction, base: usize) -> Result<Operand<'a>> {
        if self.open_calls > MAX_CALLS {
            return Err(too_deep(function));
        }
        self.work.hold(function.slots * size_of::<Value>())?;
        self.open_calls += 1;
        let result = match self.with_stack(|it| it.run(function, base)) {
            Ok(small!(n)) => Ok(small!(n)),
            Ok(lazy @ Operand::Lazy(_)) if function.recursion != Recursion::None => {
                self.with_stack(|it| it.stored(lazy))
            }
            other => other,
        };
        self.open_calls -= 1;
        result
    }

    /// Remembering a lazy sequence would save nothing, so its items are kept if they can be.
    fn stored(&mut self, result: Operand<'a>) -> Result<Operand<'a>> {
        let Operand::Lazy(sequence) = &result else { return Ok(result) };
        match self.collect(sequence) {
            Err(error) if error.cause() == Cause::TooLong => Ok(result),
            list => Ok(Operand::Value(Value::List(list?))),
        }
    }

    /// Evaluates the body. A call in tail position that may lead back here takes over the frame.
    fn run(&mut self, mut function: &'a UserFunction, base: usize) -> Result<Operand<'a>> {
        let held = self.work.held;
        // The last operand of an `and` or an `or` is in tail position, but must be a truth.
        let mut must_be_truth = None;
        let mut node = self.begin(function, base)?;
        let mut result = loop {
            node = match &node.kind {
                Kind::Conditional(conditional) => self.side(conditional, base)?,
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
                    self.work.held = held;
                    let top = self.stack.len();
                    self.push_arguments(&arguments.0, base).at(node.span)?;
                    (0..arguments.0.len()).for_each(|at| self.stack.swap(base + at, top + at));
                    self.stack.truncate(base + arguments.0.len());
                    let buffer = &mut [0; MAX_WORDS];
                    let words = as_words(&self.stack[base..], buffer);
                    if let Some(result) = self.remembered(index as usize, words, base) {
                        break result;
                    }
                    function = &self.program.functions[index as usize];
                    self.begin(function, base)?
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
        if let Operand::Lazy(sequence) = &mut result
            && let Some(frame @ Frame::Live(_)) = sequence.frame_mut()
        {
            *frame = Frame::Captured(self.stack[base..].into());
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
}

#[cold]
fn too_deep(function: &UserFunction) -> Error {
    let name = clip(function.definition.name());
    Error::new(format!("`{name}` goes too deep: calls may nest at most 100,000 deep")).help(
        "check that it reaches a case with no further call; a call that is the whole result, as in `go(n - 1, total + n)`, has no limit",
    )
}
