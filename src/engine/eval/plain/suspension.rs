//! Keeps deep recursion off the native stack, which is small in a browser.
//!
//! When the stack is full, the open calls are *suspended*: each unwinds, and leaves its function
//! and arguments on the heap. An outer call then makes them again, the innermost first. Each finds
//! the result that it was waiting for, so it gets further than before. This is sound because a call
//! has no effect but its draws for `random`, which are replayed. Build systems such as Bazel
//! restart their tasks in this way.

use foldhash::HashMap;

use crate::base::error::{Cause, Error, Result};
use crate::engine::eval::memo::Arguments;
use crate::engine::eval::{Evaluator, Operand};
use crate::games::draws::Draws;
use crate::lang::program::UserFunction;
use crate::lang::value::Number;
use crate::lang::workspace::Held;

/// A function's place in the program, its arguments, and the state of `random` when it is called.
type Call = (usize, Arguments, Option<Draws>);

/// The state of the open calls.
pub struct Calls<'p> {
    /// How many calls are open, on the native stack and on the heap.
    pub depth: usize,
    /// The native stack that the open calls take, measured in levels of nested expressions, and the
    /// limit on it.
    levels: usize,
    max_levels: usize,
    /// Unwinding stops at the first call that began at or below this level. That call resumes the
    /// suspended ones.
    resuming_levels: usize,
    /// The calls that have unwound so far, the innermost first.
    unwound: Vec<Suspended<'p>>,
    /// The outcomes of the inner calls that the call being resumed was waiting for.
    finished: HashMap<Call, Outcome<'p>>,
}

struct Suspended<'p> {
    call: Call,
    depth: usize,
    finished: HashMap<Call, Outcome<'p>>,
    held: Held,
}

#[derive(Clone)]
struct Outcome<'p> {
    result: Result<Operand<'p>>,
    /// How much the call added to the evaluator's count of reductions.
    reductions: u64,
    draws: Option<Draws>,
}

#[inline(always)]
pub fn is_suspended<T>(result: &Result<T>) -> bool {
    result.as_ref().is_err_and(|error| error.cause() == Cause::Suspended)
}

fn suspension() -> Error {
    Error::caused(Cause::Suspended, String::new())
}

impl Calls<'_> {
    pub fn new(max_levels: usize) -> Self {
        let (depth, levels, unwound, finished) = Default::default();
        Self { depth, levels, max_levels, resuming_levels: max_levels / 8, unwound, finished }
    }

    /// Opens a call on the native stack, or starts a suspension if there is no room for it.
    #[inline(always)]
    pub(super) fn push(&mut self, function: &UserFunction) -> Result<()> {
        if self.levels + function.nesting > self.max_levels && !self.resumes_here() {
            return Err(suspension());
        }
        (self.depth, self.levels) = (self.depth + 1, self.levels + function.nesting);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn pop(&mut self, function: &UserFunction) {
        (self.depth, self.levels) = (self.depth - 1, self.levels - function.nesting);
    }

    #[inline(always)]
    fn resumes_here(&self) -> bool {
        self.levels <= self.resuming_levels
    }
}

impl<'a> Evaluator<'a> {
    /// Makes a call whose arguments are on the stack from `base`, however deep it goes.
    #[inline(always)]
    pub(super) fn enter(
        &mut self,
        function: usize,
        base: usize,
        modulus: Option<&Number>,
    ) -> Result<Operand<'a>> {
        if !self.calls.finished.is_empty()
            && let Some(outcome) = self.calls.finished.get(&(
                function,
                Arguments::new(&self.stack[base..], modulus),
                self.work.draws,
            ))
        {
            self.reductions += outcome.reductions;
            self.work.draws = outcome.draws;
            return outcome.result.clone();
        }
        match self.attempt(function, base, modulus) {
            result if is_suspended(&result) && self.calls.resumes_here() => self.resume(base),
            result => result,
        }
    }

    #[cold]
    pub(super) fn suspend(&mut self, function: usize, arguments: Arguments, draws: Option<Draws>) {
        let held = self.work.hold(size_of::<Suspended>() + arguments.bytes);
        let (depth, finished) = (self.calls.depth, HashMap::default());
        let call = (function, arguments, draws);
        self.calls.unwound.push(Suspended { call, depth, finished, held });
    }

    /// Finishes the calls that have unwound, and returns the result of the outermost.
    #[inline(never)]
    fn resume(&mut self, base: usize) -> Result<Operand<'a>> {
        let Calls { depth, levels, max_levels, resuming_levels, .. } = self.calls;
        let (outer_finished, mut waiting) = (std::mem::take(&mut self.calls.finished), Vec::new());
        let result = loop {
            waiting.extend(self.calls.unwound.drain(..).rev());
            let Suspended { call, depth, finished, held } = waiting.pop().expect("a call waits");
            // Let a restarted call resume its own inner calls. Otherwise one that loops over many
            // deep calls would be restarted for each of them. If the stack has no room for that,
            // unwind further: to an eighth of the stack once half is used, so that this is rare.
            self.calls.resuming_levels = match levels + self.program.functions[call.0].nesting {
                _ if finished.is_empty() => resuming_levels,
                inside if inside <= max_levels / 2 => inside.max(resuming_levels),
                _ => max_levels / 8,
            };
            (self.calls.depth, self.calls.finished) = (depth, finished);
            let outcome = self.restart(&call, base);
            #[allow(clippy::mutable_key_type, reason = "a list only caches its hash")]
            let finished = std::mem::take(&mut self.calls.finished);
            if is_suspended(&outcome.result) {
                let again = self.calls.unwound.last_mut().expect("the call has unwound");
                (again.finished, again.held) = (finished, held);
                if !self.calls.resumes_here() {
                    self.calls.unwound.extend(waiting.into_iter().rev());
                    break outcome.result;
                }
                continue;
            }
            let is_stopped = outcome.result.as_ref().is_err_and(|error| !error.is_refusal());
            match waiting.last_mut().filter(|_| !is_stopped) {
                Some(caller) => _ = caller.finished.insert(call, outcome),
                None => {
                    self.calls.resuming_levels = resuming_levels;
                    self.reductions += outcome.reductions;
                    break outcome.result;
                }
            }
        };
        (self.calls.depth, self.calls.finished) = (depth, outer_finished);
        result
    }

    fn restart(&mut self, (function, arguments, draws): &Call, base: usize) -> Outcome<'a> {
        let before = self.reductions;
        self.work.draws = *draws;
        self.stack.truncate(base);
        self.stack.extend_from_slice(&arguments.values);
        let result = self.attempt(*function, base, arguments.modulus.as_ref());
        Outcome {
            result,
            reductions: std::mem::replace(&mut self.reductions, before) - before,
            draws: self.work.draws,
        }
    }
}
