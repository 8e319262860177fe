//! Offers a `sum` or a `count` to the rewrites over several variables, and runs what they write.

use dashu_int::IBig;

use super::{Body, Loop};
use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::engine::eval::{Evaluator, Settings, Sink};
use crate::engine::plan::{Goal, IS_COMPLETE, Nest, Runner, STEPS, step_name};
use crate::lang::program::{Clause, Node, Program};
use crate::lang::value::{Number, Range, Value};
use crate::lang::workspace::Workspace;

/// The inner loops of a rewritten sum are rewritten in turn, but only this deep.
const MAX_REWRITES: u8 = 4;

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
    /// Returns None if the loop is to run as it is.
    #[inline]
    pub(super) fn rewritten_total(
        &mut self,
        it: Loop,
        range: &Range,
        sink: &dyn Sink,
    ) -> Result<Option<IBig>> {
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
            Some(Some(step)) => self.rewrite(it, range, goal, Some(step)),
            None if self.rewriters[it.id].is_due(range.approximate_width(), it.body.cost) => {
                self.rewrite(it, range, goal, None)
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
    ) -> Result<Option<IBig>> {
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
            Ok(total) => Ok(total.map(|(total, steps)| {
                (0..STEPS)
                    .for_each(|step| self.statistics.steps[step] += u64::from(steps >> step & 1));
                total
            })),
            // The rewritten sum has met a limit, which the loop itself may not.
            Err(error) if error.is_refusal() && forced.is_none() => {
                self.rewriters[it.id].give_up();
                Ok(None)
            }
            Err(error) => Err(Error::unplaced(error)),
        }
    }
}
