//! Runs a loop over a range in the way that the planner chooses.

use std::ops::ControlFlow::Continue;

use dashu_int::IBig;

use super::{Block, Body, Feed, Loop, LoopState};
use crate::base::error::Result;
use crate::engine::eval::{Evaluator, Flow, Sink, or_break};
use crate::engine::plan::{
    self, Choice, Goal, Items, Outcome, Plan, Planner, Query, Schedule, Speculator, Stretch,
    Windows,
};
use crate::lang::builtins::Fold;
use crate::lang::column::Column;
use crate::lang::program::{Clause, Node};
use crate::lang::value::{Number, Range, Value};
use crate::lang::workspace::Workspace;

/// Integers that do not fit a machine word are made this many at a time.
const BIG_ITEMS: usize = 256;
/// A total that would take more nanoseconds than this, which is months, is refused if it runs over
/// more primes than `count` serves.
const HOPELESS: f64 = 1e16;
/// A loop of more nanoseconds than this is planned again once its invariants are known.
const WORTH_A_SECOND_PLAN: f64 = 1e7;

impl<'a> Speculator<'a> for Evaluator<'a> {
    fn work(&mut self) -> &mut Workspace<'a> {
        &mut self.work
    }

    fn slot(&self, index: usize) -> Option<Value> {
        self.stack.get(index).cloned()
    }

    fn is_invariant(&self, node: &Node, frame: usize) -> bool {
        self.invariants.find(node, frame).is_some()
    }

    fn settled(&self, node: &Node, frame: usize) -> Option<Value> {
        self.invariants.kept(self.invariants.find(node, frame)?).exact.get()?.clone()
    }

    fn speculate(&mut self, node: &Node) -> Result<Option<Value>> {
        self.try_quickly(node)
    }
}

impl<'a> Evaluator<'a> {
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
        let (goal, state) = (Goal::new(sink.fold(), sink.needs_end()), self.state());
        let (mut may_settle, mut is_started) =
            (goal != Goal::Search, self.settings.forced.is_some());
        let mut search = None;
        while !schedule.is_over() {
            // Most searches end in their first stretch, which has no plan.
            if std::mem::replace(&mut is_started, true) && search.is_none() {
                let Body { clauses, item, .. } = it.body;
                search = sink
                    .fold()
                    .and_then(|fold| plan::as_a_search(self.program, fold, clauses, item));
            }
            let (planned, fold) = match &search {
                Some((clauses, item)) => {
                    (Loop { body: Body { clauses, item, ..it.body }, ..it }, sink.fold())
                }
                None => (it, None),
            };
            let loops = |clauses: &[Clause]| {
                clauses.iter().filter(|it| matches!(it, Clause::For { .. })).count()
            };
            let allows_fraction = sink.awaits_comprehension()
                && loops(it.body.all_clauses) == loops(it.body.clauses) + 1;
            let query = Query { allows_fraction, ..self.query(planned, goal) };
            let mut planner = std::mem::take(self.planner(it.id, fold));
            let Stretch { range, progress: (start, share), choice } =
                self.with_stack(|evaluator| schedule.next(&mut planner, &query, evaluator))?;
            *self.planner(it.id, fold) = planner;
            let Choice { plan, cost_of_loop, obstacle, tabulations, .. } =
                choice.unwrap_or_default();
            let cost = plan.as_ref().map_or(cost_of_loop, Plan::cost);
            if goal.is_total() && cost > HOPELESS {
                self.with_stack(|evaluator| plan::check_countable(&query, &range, evaluator))?;
            }
            // The expression that stopped the planner may be an invariant. Running the first few
            // items gives it a value, and the rest is then planned again.
            if std::mem::take(&mut may_settle)
                && obstacle.is_some()
                && cost > WORTH_A_SECOND_PLAN
                && plan.as_ref().is_none_or(|plan| !plan.is_total())
                && self.invariants.any_unsettled()
            {
                let head = Feed::of_range(&schedule.restart_after_head());
                or_break!(self.run_feed(it, head, &mut LoopState::default(), sink));
                self.planners[it.id] = Planner::default();
                continue;
            }
            let (mut state, outer) = (state.part(start, share), self.tabulations.len());
            let it = if tabulations.is_empty() { it } else { planned };
            self.tabulations.extend(tabulations);
            let flow = match plan {
                Some(plan) => self.run_plan(planned, plan, state, sink),
                None => self.run_feed(it, Feed::of_range(&range), &mut state, sink),
            };
            self.tabulations.truncate(outer);
            or_break!(flow);
        }
        Ok(Continue(()))
    }

    pub(super) fn query<'q>(&self, it: Loop<'q>, goal: Goal) -> Query<'q>
    where
        'a: 'q,
    {
        let Body { clauses, item, frame, cost, .. } = it.body;
        let modulus = it.body.modulus.and_then(Number::as_u64).filter(|_| goal == Goal::Sum);
        Query { frame, goal, modulus, ..Query::of(self.program, it.slot, clauses, item, cost) }
    }

    /// The planner of a loop, or of the search that it becomes under `all` or `any`.
    fn planner(&mut self, id: usize, search: Option<Fold>) -> &mut Planner {
        match search {
            Some(fold) => &mut self.history(id).search_planners[usize::from(fold == Fold::Any)],
            None => &mut self.planners[id],
        }
    }

    pub(super) fn run_plan(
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
            Outcome::Fraction(total) => return sink.item(self, total.into()),
            Outcome::Windows(windows) => windows,
        };
        let blocks: Vec<_> = windows.numbers().into_iter().map(Block::of_integers).collect();
        let mut feed = Feed::of_blocks(&blocks);
        let [cost, sieving_cost] =
            [windows.cost, windows.sieving_cost].map(|it| it / feed.expected.max(1.0));
        let body = Body { clauses: &windows.residual, ..it.body };
        let it = Loop { body, windows: Some((windows, sieving_cost)), ..it };
        state.is_planned = true;
        let _held = self.work.hold(windows.bytes());
        // The clauses that are left are copies, whose invariants have new addresses.
        self.with_invariants(it, |evaluator| {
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
