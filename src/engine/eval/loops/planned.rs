//! Runs a loop over a range in the way that the planner chooses.

use std::ops::ControlFlow::Continue;

use dashu_int::IBig;

use super::{Block, Body, Feed, Loop, LoopState};
use crate::base::error::Result;
use crate::engine::eval::{Evaluator, Flow, Sink, or_break};
use crate::engine::plan::{self, Goal, Items, Plan, Query, Speculator, Windows};
use crate::lang::column::Column;
use crate::lang::program::Node;
use crate::lang::value::{Members, Number, Range, Value};
use crate::lang::workspace::Workspace;

/// A search takes this many integers in the ordinary way, and then stretches that grow.
const FIRST_STRETCH: u64 = 1 << 12;
const GROWTH: u64 = 8;
const LONGEST_STRETCH: u64 = 1 << 60;
/// Finding where `first N primes` ends takes a moment up to this N.
const MOST_NARROWED: i64 = 1 << 42;
/// Integers that do not fit a machine word are made this many at a time.
const BIG_ITEMS: usize = 256;

impl<'a> Speculator<'a> for Evaluator<'a> {
    fn work(&mut self) -> &mut Workspace<'a> {
        &mut self.work
    }

    fn speculate(&mut self, node: &Node) -> Result<Option<Value>> {
        self.try_quickly(node)
    }
}

impl Evaluator<'_> {
    /// Whether `first N` of this range is worth turning into a range, which can be planned.
    pub(super) fn is_worth_narrowing(&self, n: &Number, range: &Range) -> bool {
        let sizes = Number::Small(FIRST_STRETCH as i64)..Number::Small(MOST_NARROWED);
        sizes.contains(n) && range.members == Members::Primes && range.low < IBig::from(1u64 << 62)
    }

    /// Whether the loop is long enough to be given to [`Self::run_range`].
    #[inline]
    pub(super) fn wants_plan(&mut self, it: Loop, range: &Range, needs_end: bool) -> bool {
        let width = range.approximate_width();
        match self.settings.forced {
            _ if !self.settings.optimise || needs_end && range.high.is_none() => false,
            Some(_) => true,
            None if needs_end => self.planners[it.id].is_due(width, it.body.cost),
            None => width > 2.0 * FIRST_STRETCH as f64,
        }
    }

    #[inline(never)]
    pub(super) fn run_range(&mut self, it: Loop, range: &Range, sink: &mut dyn Sink) -> Flow {
        let state = self.state();
        if sink.needs_end() {
            return self.run_planned(it, range, state, sink);
        }
        let is_forced = self.settings.forced.is_some();
        let first_stretch = if is_forced { GROWTH } else { FIRST_STRETCH };
        let (mut low, mut stretch, whole) =
            (range.low.clone(), first_stretch, range.approximate_width());
        while range.high.as_ref().is_none_or(|high| low <= *high) {
            let is_due = is_forced
                || low > range.low && self.planners[it.id].is_due(stretch as f64, it.body.cost);
            if is_due {
                // After a gap the stretches start small again, since a sieve is set up for a whole one.
                let next = self.asking(it, Goal::Search, |query, it| {
                    plan::next_candidate(query, range, &low, it)
                })?;
                if next > &low + first_stretch {
                    (low, stretch) = (next, first_stretch);
                    continue;
                }
            }
            let (end, before) = (&low + (stretch - 1), (&low - &range.low).to_f64().value());
            let high = Some(range.high.as_ref().map_or(&end, |high| high.min(&end)).clone());
            let part = Range { members: range.members, low, high };
            let mut state = state.part(before / whole, part.approximate_width() / whole);
            or_break!(match is_due {
                true => self.run_planned(it, &part, state, sink),
                false => self.run_feed(it, Feed::of_range(&part), &mut state, sink),
            });
            (low, stretch) = (end + 1, stretch.saturating_mul(GROWTH).min(LONGEST_STRETCH));
        }
        Ok(Continue(()))
    }

    /// Puts a question about the loop to the planner.
    fn asking<T>(
        &mut self,
        it: Loop,
        goal: Goal,
        ask: impl FnOnce(&Query, &mut Self) -> Result<T>,
    ) -> Result<T> {
        let Body { clauses, item, frame, cost, .. } = it.body;
        let slots = self.stack[frame..].to_vec();
        let frame = &|slot: usize| slots.get(slot).cloned();
        let query =
            Query { program: self.program, slot: it.slot, clauses, item, cost, frame, goal };
        self.with_stack(|evaluator| ask(&query, evaluator))
    }

    fn plan(&mut self, it: Loop, range: &Range, goal: Goal) -> Result<Option<Plan>> {
        let (mut planner, forced) =
            (std::mem::take(&mut self.planners[it.id]), self.settings.forced);
        let plan =
            self.asking(it, goal, |query, it| planner.choose(query, range, forced, it))?.plan;
        self.planners[it.id] = planner;
        for method in plan.iter().flat_map(Plan::methods) {
            self.statistics.plans[method as usize] += 1;
        }
        Ok(plan)
    }

    /// The range is finite.
    fn run_planned(
        &mut self,
        it: Loop,
        range: &Range,
        mut state: LoopState,
        sink: &mut dyn Sink,
    ) -> Flow {
        let (start, share) = state.progress.unwrap_or_default();
        let control = self.work.control.part(start, share);
        match self.plan(it, range, Goal::new(sink.fold(), sink.needs_end()))? {
            None => self.run_feed(it, Feed::of_range(range), &mut state, sink),
            Some(Plan::Total(total)) => {
                let total = total.run(&mut self.work, &control)?;
                sink.total(total).map(Continue)
            }
            Some(Plan::Windows(scheme)) => {
                self.work.poll()?;
                let windows = &scheme.start(&control.part(0.0, 0.0))?;
                let blocks: Vec<_> =
                    windows.numbers().into_iter().map(Block::of_integers).collect();
                let mut feed = Feed::of_blocks(&blocks);
                let cost = windows.scheme.cost / feed.expected.max(1.0);
                let body = Body { clauses: &windows.scheme.residual, ..it.body };
                let it =
                    Loop { body, windows: Some((windows, cost * windows.sieving_share())), ..it };
                state.is_planned = true;
                self.holding(windows.bytes(), |evaluator| {
                    or_break!(evaluator.share(it, &mut feed, cost, &mut state, sink));
                    evaluator.run_feed(it, feed, &mut state, sink)
                })
            }
        }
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
        let (items, factored) = windows.open(number, &self.work.control.part(0.0, 0.0))?;
        let outer = self.work.factored.len();
        self.work.factored.extend(factored);
        let flow = self.run_items(Loop { windows: None, ..it }, windows.origin(), items, sink);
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
