//! Calls of definitions, for all the lanes at once.
//!
//! A recursion is first tried on the whole batch without remembering, which is quickest while it is
//! short. Once it has proved long, the lanes go one by one to the memo and the register machine.

use std::rc::Rc;

use super::trampoline::frame;
use super::{BatchEvaluator, Halt, Result};
use crate::engine::eval::machine::Setting;
use crate::engine::eval::memo::from_word;
use crate::lang::builtins::each_lane;
use crate::lang::column::{Column, Scalar};
use crate::lang::program::Recursion;

/// The cost for each lane beyond which remembering is likely to be quicker. It seldom helps tail
/// calls, which carry their totals along.
const SHORT_RECURSION: u64 = 400;
const SHORT_LOOP: u64 = 10_000;

impl BatchEvaluator<'_, '_> {
    pub(super) fn call(
        &mut self,
        index: usize,
        arguments: Vec<Rc<Column>>,
        lanes: usize,
    ) -> Result<Rc<Column>> {
        let function = &self.program.functions[index];
        // An argument is evaluated even if the body does not use it.
        let fallbacks: Vec<_> =
            arguments.iter().flat_map(|argument| argument.fallback_lanes()).collect();
        let results = match function.recursion {
            Recursion::None => self.evaluate(&function.body, &frame(lanes, arguments))?,
            Recursion::Tail => self.recurse(index, lanes, arguments, SHORT_LOOP)?,
            Recursion::Nested if self.is_long[index] => {
                Rc::new(self.one_by_one(index, lanes, &arguments)?)
            }
            Recursion::Nested => {
                let results = self.recurse(index, lanes, arguments, SHORT_RECURSION);
                self.is_long[index] = matches!(results, Err(Halt::TooMuch));
                results?
            }
        };
        Ok(if fallbacks.is_empty() {
            results
        } else {
            Rc::new(Rc::unwrap_or_clone(results).with_fallbacks(&fallbacks))
        })
    }

    /// [`Self::run`], with a cost of at most `allowed` for each lane.
    fn recurse(
        &mut self,
        function: usize,
        lanes: usize,
        arguments: Vec<Rc<Column>>,
        allowed: u64,
    ) -> Result<Rc<Column>> {
        // The lanes thin out, and then each node's own cost counts for more.
        let (outer, own) = (self.deadline, self.work.cost() + allowed * (lanes as u64 + 256));
        self.deadline = outer.min(own);
        let results = self.run(function, lanes, arguments);
        self.deadline = outer;
        results
    }

    fn one_by_one(
        &mut self,
        function: usize,
        lanes: usize,
        arguments: &[Rc<Column>],
    ) -> Result<Column> {
        self.charge(10 * lanes)?;
        let Self { program, work, memo, machine, open_calls, deadline, depth, .. } = self;
        let setting = &mut Setting {
            program,
            work,
            memo,
            open_calls: *open_calls + *depth,
            deadline: *deadline,
        };
        let mut key = vec![0; arguments.len()];
        Ok(each_lane(lanes, |lane| {
            for (word, argument) in key.iter_mut().zip(arguments) {
                let Scalar::Int(n) = argument.scalar(lane) else { return Ok(Scalar::Fallback) };
                *word = n;
            }
            match setting.memo.word(function, &key) {
                Some(word) => Ok(from_word(word)),
                None => Ok(machine.call(setting, function, &key)?.unwrap_or(Scalar::Fallback)),
            }
        })?)
    }
}
