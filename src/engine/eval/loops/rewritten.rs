//! Offers a `sum` or a `count` to the rewrites over several variables, and runs what they write.

use std::ops::ControlFlow::{self, Break, Continue};

use dashu_int::IBig;

use super::{Body, Feed, Loop, LoopState};
use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::engine::eval::sink::Each;
use crate::engine::eval::{Evaluator, Settings, Sink};
use crate::engine::plan::{Goal, IS_COMPLETE, Nest, Runner, STEPS, Total, step_name};
use crate::lang::program::{Clause, Node, Program};
use crate::lang::value::{Number, Range, Value};
use crate::lang::workspace::Workspace;

/// The inner loops of a rewritten sum are rewritten in turn, but only this deep.
const MAX_REWRITES: u8 = 4;
/// Where a trial has failed, the loop is run on this many numbers to find its error.
const PROBED: u64 = 2000;

impl<'a> Runner<'a> for Evaluator<'a> {
    fn run(&mut self, program: &Program, control: &Control) -> Result<Value> {
        let rewrites = self.settings.rewrites + 1;
        let (settings, held) =
            (Settings { forced: None, rewrites, ..self.settings }, self.work.held());
        let work = Workspace::new(control, self.work.engines, self.work.outside, held);
        let mut evaluator = Evaluator::new(program, work, settings);
        let value = evaluator.kept(&program.roots[0], 0);
        self.statistics += evaluator.statistics;
        value
    }

    fn call(&mut self, node: &Node, frame: Vec<Value>) -> Result<Value> {
        let base = self.stack.len();
        self.stack.extend(frame);
        let value = self.kept(node, base);
        self.stack.truncate(base);
        value
    }
}

impl Evaluator<'_> {
    /// Gives the sink the loop's total, or returns None if the loop is to run as it is.
    #[inline]
    pub(super) fn rewritten_total(
        &mut self,
        it: Loop,
        range: &Range,
        sink: &mut dyn Sink,
    ) -> Result<Option<ControlFlow<()>>> {
        let Settings { optimise, forced, rewrites, .. } = self.settings;
        let goal = Goal::new(sink.fold(), true);
        let is_own_result = rewrites > 0 && self.open_loops == 0;
        if !(IS_COMPLETE
            && optimise
            && goal.is_total()
            && range.high.is_some()
            && !is_own_result
            && rewrites < MAX_REWRITES)
        {
            return Ok(None);
        }
        match forced.map(|name| (0..STEPS).find(|&step| step_name(step) == name)) {
            Some(Some(step)) => self.rewrite(it, range, goal, Some(step), sink),
            None if self.rewriters[it.id].is_due(range.approximate_width(), it.body.cost) => {
                self.rewrite(it, range, goal, None, sink)
            }
            _ => Ok(None),
        }
    }

    #[inline(never)]
    fn rewrite(
        &mut self,
        it: Loop,
        range: &Range,
        goal: Goal,
        forced: Option<usize>,
        sink: &mut dyn Sink,
    ) -> Result<Option<ControlFlow<()>>> {
        let (Body { all_clauses, modulus, .. }, program) = (it.body, self.program);
        let name = all_clauses.iter().find_map(|clause| match *clause {
            Clause::For { id, name, .. } if id == it.id => Some(program.text_of(name)),
            _ => None,
        });
        let query = &self.query(it, goal);
        let nest = Nest {
            query,
            name: name.unwrap_or("n"),
            range,
            modulus: modulus.map(Number::magnitude),
        };
        let (mut rewriter, is_outermost) =
            (std::mem::take(&mut self.rewriters[it.id]), self.open_loops == 0);
        let total =
            self.with_stack(|evaluator| rewriter.total(&nest, forced, evaluator, is_outermost));
        self.rewriters[it.id] = rewriter;
        match total {
            Ok(Total::Found(total, steps)) => {
                (0..STEPS)
                    .for_each(|step| self.statistics.steps[step] += u64::from(steps >> step & 1));
                match total.is_integer() {
                    true => sink.total(total.floor()).map(|()| Some(Continue(()))),
                    false => sink.item(self, total.into()).map(Some),
                }
            }
            Ok(Total::Declined) => Ok(None),
            Ok(Total::FailsFrom(start)) => {
                // An error here is the loop's first, unless the sum refuses an item before it.
                let low = range.low.clone().max(IBig::from(start));
                let high = range.high.clone().map(|high| high.min(&low + PROBED));
                let item = |_: &mut Evaluator, item| {
                    Ok(if matches!(item, Value::Number(it) if it.is_integer()) {
                        Continue(())
                    } else {
                        Break(())
                    })
                };
                let (part, sink) =
                    (Range { low, high, ..*range }, &mut Each { needs_end: false, item });
                self.run_feed(it, Feed::of_range(&part), &mut LoopState::default(), sink)
                    .map(|_| None)
            }
            // The rewritten sum has met a limit, which the loop itself may not.
            Err(error) if error.is_refusal() && forced.is_none() => {
                self.rewriters[it.id].give_up();
                Ok(None)
            }
            Err(error) => Err(Error::unplaced(error)),
        }
    }
}
