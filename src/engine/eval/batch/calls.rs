//! Calls of the user's functions in a batch.
//!
//! A function's body is evaluated for all the lanes at once. That serves a shallow recursion too,
//! such as a digit sum. A deeper one goes to the register machine, lane by lane. At first the machine
//! remembers nothing, which is quickest while the recursion is short, and lets any thread run it.

use std::rc::Rc;

use super::{Batch, BatchEvaluator, Halt, Result};
use crate::engine::eval::machine::Mode;
use crate::lang::builtins::each_lane;
use crate::lang::column::{Column, Scalar};
use crate::lang::program::{Node, Recursion};

/// Past this cost for each lane, a recursion goes to the register machine.
const SHALLOW_RECURSION: u64 = 500;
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
        let (function, lanes) = (&self.outer.program.functions[index], batch.lanes);
        let arguments = self.each(arguments, batch)?;
        if function.recursion == Recursion::None || self.frame.is_none() {
            return self.body_of(&function.body, lanes, arguments, modulus);
        }
        if !self.outer.profiles[index].is_deep {
            // The lanes thin out, and then the fixed cost of each node counts for more.
            let own = self.outer.work.cost() + SHALLOW_RECURSION * (lanes as u64 + 256);
            let (deadline, frame) = (self.deadline, self.frame.take());
            self.deadline = deadline.min(own);
            let results = self.body_of(&function.body, lanes, arguments.clone(), modulus);
            (self.deadline, self.frame) = (deadline, frame);
            match results {
                Err(Halt::TooMuch) => self.outer.profiles[index].is_deep = true,
                results => return results,
            }
        }
        self.recurse(index, lanes, &arguments).map(Rc::new)
    }

    fn body_of(
        &mut self,
        body: &Node,
        lanes: usize,
        arguments: Vec<Rc<Column>>,
        modulus: Option<&Column>,
    ) -> Result<Rc<Column>> {
        // An argument that fails makes the call fail, even if the body does not use it.
        let fallbacks: Vec<_> = arguments.iter().flat_map(|it| it.fallback_lanes()).collect();
        let frame = Batch::over(&[], lanes, arguments.into_iter().enumerate().collect());
        let results = match modulus {
            Some(modulus) => self.reduced(body, modulus, &frame)?,
            None => self.evaluate(body, &frame)?,
        };
        Ok(match fallbacks[..] {
            [] => results,
            _ => Rc::new(Rc::unwrap_or_clone(results).with_fallbacks(&fallbacks)),
        })
    }

    /// Makes the call of each lane on the register machine.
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
