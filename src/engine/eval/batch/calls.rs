//! Calls of the user's functions in a batch.
//!
//! The body of a function that does not recurse is evaluated for all the lanes at once. A recursive
//! one goes to the register machine, lane by lane. At first the machine remembers nothing, which is
//! quickest while the recursion is short, and lets any thread run it.

use std::rc::Rc;

use super::{Batch, BatchEvaluator, Halt, Result};
use crate::engine::eval::machine::Mode;
use crate::lang::builtins::each_lane;
use crate::lang::column::{Column, Scalar};
use crate::lang::program::{Node, Recursion};

/// Past this cost for each lane, remembering results is likely to be quicker.
const SHORT_RECURSION: u64 = 2000;
/// Remembering seldom helps a loop of tail calls, which carries its total along.
const SHORT_LOOP: u64 = 30_000;

impl BatchEvaluator<'_, '_> {
    /// With a modulus, an integer result need only be congruent to the true one.
    pub(super) fn call(
        &mut self,
        index: usize,
        arguments: &[Node],
        batch: &Batch,
        modulus: Option<&Column>,
    ) -> Result<Rc<Column>> {
        let (function, arguments) =
            (&self.outer.program.functions[index], self.each(arguments, batch)?);
        if function.recursion != Recursion::None {
            return self.recurse(index, batch.lanes, &arguments).map(Rc::new);
        }
        // An argument that fails makes the call fail, even if the body does not use it.
        let fallbacks: Vec<_> = arguments.iter().flat_map(|it| it.fallback_lanes()).collect();
        let frame = Batch::over(&[], batch.lanes, arguments.into_iter().enumerate().collect());
        let results = match modulus {
            Some(modulus) => self.reduced(&function.body, modulus, &frame)?,
            None => self.evaluate(&function.body, &frame)?,
        };
        Ok(match fallbacks[..] {
            [] => results,
            _ => Rc::new(Rc::unwrap_or_clone(results).with_fallbacks(&fallbacks)),
        })
    }

    fn recurse(
        &mut self,
        function: usize,
        lanes: usize,
        arguments: &[Rc<Column>],
    ) -> Result<Column> {
        self.charge(10 * lanes)?;
        let is_nested = self.outer.program.functions[function].recursion == Recursion::Nested;
        let remembers = self.outer.profiles[function].is_long;
        let allowed = (lanes as u64 + 64) * if is_nested { SHORT_RECURSION } else { SHORT_LOOP };
        let own_deadline = if remembers { u64::MAX } else { self.outer.work.cost() + allowed };
        let mode = Mode { remembers, deadline: Some(self.deadline.min(own_deadline)) };
        let mut words = vec![0; arguments.len()];
        self.outer.calls.depth += self.depth;
        let results = each_lane(lanes, |lane| {
            for (word, argument) in words.iter_mut().zip(arguments) {
                let Scalar::Int(n) = argument.scalar(lane) else { return Ok(Scalar::Fallback) };
                *word = n;
            }
            self.outer.on_machine(function, &words, mode)
        });
        self.outer.calls.depth -= self.depth;
        if self.outer.work.cost() > own_deadline {
            self.outer.profiles[function].is_long = is_nested;
            return results.map_err(Halt::from).and(Err(Halt::TooMuch));
        }
        Ok(results?)
    }
}
