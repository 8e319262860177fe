//! Calls of definitions: frames, tail calls and remembered results.

use super::into_truth;
use crate::eval::memo::Key;
use crate::eval::{Evaluator, Operand, UNSET};
use crate::fault::{Cause, Fault, Place, Result, clip};
use crate::program::{Kind, Node, Recursion, Routine};
use crate::sequence::Frame;
use crate::value::{Number, Value};

pub const MAX_CALLS: usize = 100_000;
const EFFORT_TO_REMEMBER: usize = 60;

impl<'a> Evaluator<'a> {
    #[inline(never)]
    pub(super) fn call(
        &mut self,
        index: usize,
        arguments: &[Node],
        frame: usize,
    ) -> Result<Operand<'a>> {
        let (base, held) = (self.stack.len(), self.work.held);
        let result = self.push_arguments(arguments, frame).and_then(|()| self.enter(index, base));
        self.stack.truncate(base);
        self.work.held = held;
        result
    }

    #[inline]
    fn push_arguments(&mut self, arguments: &[Node], frame: usize) -> Result<()> {
        for argument in arguments {
            let value = self.kept(argument, frame)?;
            self.work.hold(value.unshared_bytes())?;
            self.stack.push(value);
        }
        Ok(())
    }

    /// The arguments are on the stack, from `base`.
    #[inline]
    fn enter(&mut self, index: usize, base: usize) -> Result<Operand<'a>> {
        let routine = &self.program.routines[index];
        if routine.recursion == Recursion::None {
            return self.nested(routine, |it| it.run(routine, base));
        }
        let key = Key::new(&self.stack[base..]);
        self.work.spend(EFFORT_TO_REMEMBER)?;
        if let Some(result) = self.memo.get(index, &key) {
            return Ok(result.clone());
        }
        // How deep a call goes depends on what is remembered, so one thread must make them all.
        if routine.recursion == Recursion::Nested && self.work.outside.is_none() {
            return Err(Fault::new("a worker thread leaves recursion to the leader"));
        }
        let result =
            self.nested(routine, |it| it.run(routine, base).and_then(|result| it.stored(result)))?;
        let bytes = match &result {
            Operand::Value(Value::Number(Number::Small(_))) => 0,
            result => result.unshared_bytes(),
        };
        self.memo.insert(index, key, result.clone(), bytes, self.work.held);
        Ok(result)
    }

    #[inline]
    fn nested<T>(
        &mut self,
        routine: &Routine,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.open_calls > MAX_CALLS {
            return Err(too_deep(routine));
        }
        self.work.hold(routine.slots * size_of::<Value>())?;
        self.open_calls += 1;
        let result = self.with_stack(work);
        self.open_calls -= 1;
        result
    }

    /// Remembering a lazy sequence would save nothing, so its items are kept if they can be.
    fn stored(&mut self, result: Operand<'a>) -> Result<Operand<'a>> {
        let Operand::Lazy(sequence) = &result else { return Ok(result) };
        match self.collect(sequence) {
            Err(fault) if fault.cause() == Cause::TooLong => Ok(result),
            list => Ok(Operand::Value(Value::List(list?))),
        }
    }

    /// Evaluates the body. A call in tail position that may lead back here takes over the frame.
    fn run(&mut self, mut routine: &'a Routine, base: usize) -> Result<Operand<'a>> {
        let held = self.work.held;
        // The last operand of an `and` or an `or` is in tail position, but must be a truth.
        let mut must_be_truth = None;
        let mut node = self.begin(routine, base)?;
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
                    if self.program.routines[index as usize].cycle == routine.cycle =>
                {
                    self.work.held = held;
                    let top = self.stack.len();
                    self.push_arguments(&arguments.0, base).at(node.span)?;
                    self.stack.drain(base..top);
                    if let Some(result) =
                        self.memo.get(index as usize, &Key::new(&self.stack[base..]))
                    {
                        break result.clone();
                    }
                    routine = &self.program.routines[index as usize];
                    self.begin(routine, base)?
                }
                _ => break self.evaluate(node, base)?,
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

    #[inline]
    fn begin(&mut self, routine: &'a Routine, base: usize) -> Result<&'a Node> {
        self.work.spend(20 + routine.effort)?;
        if self.stack.len() < base + routine.slots {
            self.stack.resize(base + routine.slots, UNSET);
        }
        Ok(&routine.body)
    }
}

#[cold]
fn too_deep(routine: &Routine) -> Fault {
    let name = clip(routine.definition.name());
    Fault::new(format!("`{name}` goes too deep: calls may nest at most 100,000 deep")).help(
        "check that it reaches a case with no further call; a call that is the whole result, as in `go(n - 1, total + n)`, has no limit",
    )
}
