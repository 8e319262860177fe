//! Runs a loop over a range in the way that the planner chooses.

use std::ops::ControlFlow::Continue;

use dashu_int::IBig;

use super::{Block, Body, Feed, Loop, LoopState};
use crate::base::error::Result;
use crate::engine::eval::{Evaluator, Flow, Sink, or_break};
use crate::engine::plan::{
    Goal, Items, Outcome, Plan, Query, Schedule, Speculator, Stretch, Windows,
};
use crate::lang::column::Column;
use crate::lang::program::Node;
use crate::lang::value::{Range, Value};
use crate::lang::workspace::Workspace;

/// Integers that do not fit a machine word are made this many at a time.
const BIG_ITEMS: usize = 256;

impl<'a> Speculator<'a> for Evaluator<'a> {
    fn work(&mut self) -> &mut Workspace<'a> {
        &mut self.work
    }

    fn slot(&self, index: usize) -> Option<Value> {
        self.stack.get(index).cloned()
    }

    fn speculate(&mut self, node: &Node) -> Result<Option<Value>> {
        self.try_quickly(node)
    }
}

impl Evaluator<'_> {
    /// Returns None if the loop is to run with no plan.
    #[inline]
    pub(super) fn schedule<'r>(
        &mut self,
        it: Loop,
        range: &'r Range,
        needs_end: bool,
    ) -> Option<Schedule<'r>> {
        let planner = self.settings.optimise.then(|| &mut self.planners[it.id])?;
        Schedule::new(planner, range, needs_end, it.body.cost, self.settings.forced)
    }

    #[inline(never)]
    pub(super) fn run_schedule(
        &mut self,
        it: Loop,
        mut schedule: Schedule,
        sink: &mut dyn Sink,
    ) -> Flow {
        let (Body { clauses, item, frame, cost, .. }, state) = (it.body, self.state());
        let goal = Goal::new(sink.fold(), sink.needs_end());
        let query =
            Query { program: self.program, frame, slot: it.slot, clauses, item, cost, goal };
        while !schedule.is_over() {
            let mut planner = std::mem::take(&mut self.planners[it.id]);
            let Stretch { range, progress: (start, share), choice } =
                self.with_stack(|evaluator| schedule.next(&mut planner, &query, evaluator))?;
            self.planners[it.id] = planner;
            let mut state = state.part(start, share);
            or_break!(match choice.and_then(|choice| choice.plan) {
                Some(plan) => self.run_plan(it, plan, state, sink),
                None => self.run_feed(it, Feed::of_range(&range), &mut state, sink),
            });
        }
        Ok(Continue(()))
    }

    fn run_plan(
        &mut self,
        it: Loop,
        plan: Plan,
        mut state: LoopState,
        sink: &mut dyn Sink,
    ) -> Flow {
        plan.methods().into_iter().for_each(|index| self.statistics.plans[index] += 1);
        let (start, share) = state.progress.unwrap_or_default();
        let control = self.work.control.part(start, share);
        let windows = &match plan.run(&mut self.work, &control)? {
            Outcome::Total(total) => return sink.total(total).map(Continue),
            Outcome::Windows(windows) => windows,
        };
        let blocks: Vec<_> = windows.numbers().into_iter().map(Block::of_integers).collect();
        let mut feed = Feed::of_blocks(&blocks);
        let [cost, sieving_cost] =
            [windows.cost, windows.sieving_cost].map(|it| it / feed.expected.max(1.0));
        let body = Body { clauses: &windows.residual, ..it.body };
        let it = Loop { body, windows: Some((windows, sieving_cost)), ..it };
        state.is_planned = true;
        self.holding(windows.bytes(), |evaluator| {
            or_break!(evaluator.share(it, &mut feed, cost, &mut state, sink));
            evaluator.run_feed(it, feed, &mut state, sink)
        })
    }

    /// Runs the body on the candidates of one window.
    #[inline(never)]
    pub(super) fn window(
        &mut self,
        it: Loop,
        windows: &Windows,
        number: i64,
        sink: &mut dyn Sink,
    ) -> Flow {
        let window = windows.open(number, &self.work.control.part(0.0, 0.0))?;
        let outer = self.work.factored.len();
        self.work.factored.extend(window.factored);
        let flow = self.run_items(Loop { windows: None, ..it }, window.origin, window.items, sink);
        self.work.factored.truncate(outer);
        flow
    }

    fn run_items(&mut self, it: Loop, origin: &IBig, items: Items, sink: &mut dyn Sink) -> Flow {
        let state = &mut LoopState::under_way();
        let mut offsets = match items {
            Items::Some(offsets) => offsets,
            Items::All(offsets) => {
                let range = Range::integers(origin + offsets.start, origin + (offsets.end - 1));
                return self.run_feed(it, Feed::of_range(&range), state, sink);
            }
        };
        let last = offsets.last().copied().unwrap_or(0);
        if let Some(origin) = i64::try_from(origin).ok().filter(|it| it.checked_add(last).is_some())
        {
            offsets.iter_mut().for_each(|offset| *offset += origin);
            return self.run_feed(
                it,
                Feed::of(Block::of_column(Column::Ints(offsets))),
                state,
                sink,
            );
        }
        for offsets in offsets.chunks(BIG_ITEMS) {
            let items =
                self.work.list_of(offsets.iter().map(|&offset| (origin + offset).into()))?;
            or_break!(self.run_feed(it, Feed::of_list(items), state, sink));
        }
        Ok(Continue(()))
    }
}
