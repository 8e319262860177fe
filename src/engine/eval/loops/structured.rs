//! Runs a loop in the ways that its structure allows: with its invariants kept, over divisors or a
//! progression, from one end, or on just enough items to determine a total.

use std::ops::ControlFlow::{self, Break, Continue};

use dashu_int::IBig;
use dashu_int::ops::RemEuclid;

use super::{Body, Feed, Loop, LoopState};
use crate::base::error::Result;
use crate::engine::eval::sink::{Best, Each, Limit};
use crate::engine::eval::{Evaluator, Flow, Sink, or_break};
use crate::engine::plan::{
    self, Divisibility, Goal, Plan, Planner, Progression, Schedule, Technique,
};
use crate::lang::builtins::Fold;
use crate::lang::builtins::membership::is_member;
use crate::lang::column::Column;
use crate::lang::program::{Clause, Kind};
use crate::lang::value::{End, Members, Range, Value};

/// A run of a loop is short if it costs less than `LONG_RUN`. After `RUNS_AFTER_A_LONG_ONE` short
/// runs in a row, the loop stops looking for invariants, until a run is long again.
const LONG_RUN: u64 = 5000;
const RUNS_AFTER_A_LONG_ONE: u32 = 256;
/// This many members of a progression are visited with no plan, before the rest is planned.
const SEARCHED_MEMBERS: u64 = 4096;
/// A loop that needs all its items steps through a progression only if that is this short.
const FEW_MEMBERS: u64 = 256;
/// After a proof has failed, this many times its cost is spent before the next attempt.
const BACK_OFF: u64 = 200;
const COST_OF_READING: usize = 300;

/// What earlier runs of a loop have shown.
#[derive(Clone, Default)]
pub struct History {
    has_no_invariants: bool,
    short_runs: u32,
    /// Nothing is proved about the loop until the statement's cost passes this.
    next_proof: u64,
    /// The loop has another body under `all` and under `any`, so each has a planner of its own.
    pub(super) search_planners: [Planner; 2],
}

/// Passes items on, and notes whether there were any.
struct Watcher<'w> {
    next: &'w mut dyn Sink,
    has_item: bool,
}

impl Sink for Watcher<'_> {
    fn item(&mut self, evaluator: &mut Evaluator, item: Value) -> Flow {
        self.has_item = true;
        self.next.item(evaluator, item)
    }

    fn column(&mut self, evaluator: &mut Evaluator, items: &Column) -> Flow {
        self.has_item |= items.lanes() > 0;
        self.next.column(evaluator, items)
    }

    fn needs_end(&self) -> bool {
        true
    }
}

impl Evaluator<'_> {
    #[inline]
    pub(super) fn history(&mut self, id: usize) -> &mut History {
        if self.histories.len() <= id {
            self.histories.resize_with(id + 1, History::default);
        }
        &mut self.histories[id]
    }

    /// Runs a loop, and keeps its invariants for as long as it is open.
    #[inline]
    pub(super) fn with_invariants(
        &mut self,
        it: Loop,
        run: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        if !self.settings.optimise || self.history(it.id).has_no_invariants {
            return run(self);
        }
        let (outer, start) = (self.invariants.count(), self.work.cost());
        if self.history(it.id).short_runs < RUNS_AFTER_A_LONG_ONE {
            let has_any =
                self.open_invariants(it.slot, (it.body.clauses, it.body.item), it.body.frame);
            self.history(it.id).has_no_invariants = !has_any && it.windows.is_none();
        }
        let flow = run(self);
        self.invariants.truncate(outer);
        let is_short = self.work.cost() - start < LONG_RUN;
        let short_runs = &mut self.history(it.id).short_runs;
        *short_runs = if is_short { short_runs.saturating_add(1) } else { 0 };
        flow
    }

    /// Returns None if the range is to be run in the ordinary way.
    #[inline]
    pub(super) fn run_structured(
        &mut self,
        it: Loop,
        range: &Range,
        sink: &mut dyn Sink,
    ) -> Result<Option<ControlFlow<()>>> {
        let is_due = self.settings.forced.is_some()
            || self.settings.optimise
                && range.approximate_width() >= plan::LEAST_PROVED_WIDTH
                && self.work.cost() >= self.history(it.id).next_proof;
        if !is_due || sink.needs_end() && range.high.is_none() {
            return Ok(None);
        }
        self.with_stack(|evaluator| evaluator.prove_and_run(it, range, sink))
    }

    #[inline(never)]
    fn prove_and_run(
        &mut self,
        it: Loop,
        range: &Range,
        sink: &mut dyn Sink,
    ) -> Result<Option<ControlFlow<()>>> {
        let start = self.work.cost();
        self.work.charge(COST_OF_READING)?;
        for attempt in [
            Self::run_on_divisors,
            Self::run_from_an_end,
            Self::run_series_sum,
            Self::run_unreduced,
            Self::run_progression,
        ] {
            if let Some(flow) = attempt(self, it, range, sink)? {
                return Ok(Some(flow));
            }
        }
        let now = self.work.cost();
        self.history(it.id).next_proof = now + BACK_OFF * (now - start);
        Ok(None)
    }

    /// Runs a part of a loop's range, with a plan if one pays.
    fn run_part(&mut self, it: Loop, range: &Range, sink: &mut dyn Sink) -> Flow {
        match self.schedule(it, range, sink.needs_end()) {
            Some(schedule) => self.run_schedule(it, schedule, sink),
            None => self.run_feed(it, Feed::of_range(range), &mut LoopState::default(), sink),
        }
    }

    /// Runs a loop that does trial division on just the divisors that it would find. Like the other
    /// attempts below, it returns None if it does not apply.
    fn run_on_divisors(
        &mut self,
        it: Loop,
        range: &Range,
        sink: &mut dyn Sink,
    ) -> Result<Option<ControlFlow<()>>> {
        let Body { clauses, item, frame, .. } = it.body;
        let dividend =
            Divisibility::new(self.program, it.slot).dividend(clauses, item, sink.fold());
        let x = match dividend.map(|node| self.item(node, frame)) {
            Some(Ok(Value::Number(x))) if plan::has_listed_divisors(&x, range) => x,
            Some(Err(error)) if !error.is_refusal() => return Err(error),
            _ => return Ok(None),
        };
        if !plan::pays_to_factor(&x, range) && !self.is_forced(Technique::Divisors) {
            return Ok(None);
        }
        self.statistics.techniques[Technique::Divisors as usize] += 1;
        let feed = Feed::of_list(plan::divisors_within(&mut self.work, &x, range)?);
        let flow = self.run_feed(it, feed, &mut LoopState::default(), sink)?;
        if flow.is_break() || range.high.is_some() {
            return Ok(Some(flow));
        }
        // A search that can find nothing more in an endless range is left to run, as it was written.
        let rest = Range { low: range.low.clone().max(x.floor() + 1), ..range.clone() };
        self.run_part(it, &rest, sink).map(Some)
    }

    /// Runs `min`, `max` or `last` from the end of the range where its result lies.
    fn run_from_an_end(
        &mut self,
        it: Loop,
        range: &Range,
        sink: &mut dyn Sink,
    ) -> Result<Option<ControlFlow<()>>> {
        let Some(fold @ (Fold::Min | Fold::Max | Fold::Pick(End::Last))) = sink.fold() else {
            return Ok(None);
        };
        // If the fold already holds an item of another kind, the error must name this loop's first
        // item, so the loop has to run in order.
        let can_compare = match sink.best() {
            _ if fold == Fold::Pick(End::Last) => true,
            Best::None => true,
            Best::Number => !matches!(it.body.item.kind, Kind::List(_)),
            Best::Other => false,
        };
        let is_due = plan::is_long(range, it.body.cost) || self.is_forced(Technique::FromTheEnd);
        if !(can_compare && is_due) {
            return Ok(None);
        }
        let query = self.query(it, Goal::Every);
        let Some((end, hull)) = plan::deciding_end(&query, fold, range, self)? else {
            return Ok(None);
        };
        self.statistics.techniques[Technique::FromTheEnd as usize] += 1;
        if end == End::First {
            let _ =
                self.run_part(it, &hull, &mut Limit { left: 1, next: sink, next_is_done: false })?;
            return Ok(Some(Continue(())));
        }
        let (mut watcher, mut length) = (Watcher { next: sink, has_item: false }, IBig::from(8));
        let mut high = hull.high.expect("the range is finite");
        while !watcher.has_item && high >= hull.low {
            let low = (&high - &length + IBig::ONE).max(hull.low.clone());
            let stretch = Range { members: hull.members, low, high: Some(high) };
            let _ = self.run_part(it, &stretch, &mut watcher)?;
            (high, length) = (stretch.low - 1, length * 4);
        }
        Ok(Some(Continue(())))
    }

    /// Finds the sum of a polynomial or a recurrent series under a modulus from its first few items.
    fn run_series_sum(
        &mut self,
        it: Loop,
        range: &Range,
        sink: &mut dyn Sink,
    ) -> Result<Option<ControlFlow<()>>> {
        let (Some(modulus), Some(Fold::Sum)) = (it.body.modulus, sink.fold()) else {
            return Ok(None);
        };
        let frame = |slot| self.stack.get(it.body.frame + slot).cloned();
        let sum = plan::series_sum(&self.query(it, Goal::Sum), range, modulus, &frame);
        let Some(mut sum) = sum.filter(|it| it.pays() || self.is_forced(it.technique())) else {
            return Ok(None);
        };
        let (mut values, divisor) = (Vec::new(), modulus.floor());
        let item = |_: &mut Evaluator, item| match item {
            Value::Number(number) if number.is_integer() => {
                values.push(number.floor().rem_euclid(&divisor));
                Ok(Continue(()))
            }
            _ => Ok(Break(())),
        };
        let first_values = &mut Each { needs_end: true, item };
        let needed = sum.items_needed as u64;
        if self
            .run_members(it, &mut sum.members, Members::Integers, needed, first_values)?
            .is_break()
        {
            return Ok(None);
        }
        self.statistics.techniques[sum.technique() as usize] += 1;
        let total = sum.total(&values, &modulus.magnitude(), self.work.control)?;
        sink.total(total).map(|()| Some(Continue(())))
    }

    /// Runs a sum under a modulus as a total of its item with no inner `%`, if that has a plan.
    fn run_unreduced(
        &mut self,
        it: Loop,
        range: &Range,
        sink: &mut dyn Sink,
    ) -> Result<Option<ControlFlow<()>>> {
        let is_due =
            plan::is_long(range, it.body.cost) || self.is_forced(Technique::InnerRemainder);
        let (Some(modulus), Some(Fold::Sum), true) = (it.body.modulus, sink.fold(), is_due) else {
            return Ok(None);
        };
        let frame = |slot| self.stack.get(it.body.frame + slot).cloned();
        let item = plan::without_remainders(&self.query(it, Goal::Sum), &modulus.floor(), &frame);
        let Some(item) = &item else { return Ok(None) };
        // The loop's own planner and rewriter keep what they know of the item as it was written.
        let (it, planner) =
            (Loop { body: Body { item, ..it.body }, ..it }, &mut Planner::default());
        let rewriter = std::mem::take(&mut self.rewriters[it.id]);
        let flow = self.rewritten_total(it, range, sink);
        self.rewriters[it.id] = rewriter;
        if let Some(flow) = flow? {
            self.statistics.techniques[Technique::InnerRemainder as usize] += 1;
            return Ok(Some(flow));
        }
        let query = self.query(it, Goal::Sum);
        let schedule = Schedule::new(planner, range, true, it.body.cost, self.settings.forced);
        let stretch = schedule.map(|mut it| it.next(planner, &query, self)).transpose()?;
        let Some(plan) = stretch.and_then(|it| it.choice?.plan).filter(Plan::is_total) else {
            return Ok(None);
        };
        self.statistics.techniques[Technique::InnerRemainder as usize] += 1;
        self.run_plan(it, plan, self.state(), sink).map(Some)
    }

    /// Steps through the integers that pass the loop's leading conditions, and skips the others.
    fn run_progression(
        &mut self,
        it: Loop,
        range: &Range,
        sink: &mut dyn Sink,
    ) -> Result<Option<ControlFlow<()>>> {
        if !it.body.clauses.iter().any(|clause| matches!(clause, Clause::If(_))) {
            return Ok(None);
        }
        let frame = |slot| self.stack.get(it.body.frame + slot).cloned();
        let mut members = plan::progression(self.program, it.slot, it.body.clauses, range, &frame);
        let is_few = members.count().is_some_and(|count| count <= IBig::from(FEW_MEMBERS));
        let pays = match self.settings.forced {
            Some(_) => self.is_forced(Technique::Progression) && members.solved > 0,
            None => is_few || !sink.needs_end() && members.is_sparse_in(range),
        };
        // A search that can find nothing more in an endless range is left to run, as it was written.
        if !pays || range.high.is_none() && members.high.is_some() {
            return Ok(None);
        }
        self.statistics.techniques[Technique::Progression as usize] += 1;
        let most = if self.settings.forced.is_some() { 9 } else { SEARCHED_MEMBERS };
        if self.run_members(it, &mut members, range.members, most, sink)?.is_break() {
            return Ok(Some(Break(())));
        }
        let rest = Range { members: range.members, low: members.first, high: members.high };
        self.run_part(it, &rest, sink).map(Some)
    }

    /// Runs the body on up to `most` members of the progression, and takes them off it. Only those of
    /// the given `kind` are items.
    fn run_members(
        &mut self,
        it: Loop,
        members: &mut Progression,
        kind: Members,
        most: u64,
        sink: &mut dyn Sink,
    ) -> Flow {
        let count = members.count().and_then(|count| u64::try_from(count).ok());
        let (mut left, state) = (count.map_or(most, |it| it.min(most)), &mut LoopState::default());
        let mut length = 1;
        while left > 0 {
            let mut items = Vec::new();
            for _ in 0..length.min(left) {
                if is_member(&mut self.work, &members.first, kind)? {
                    items.push(members.first.clone().into());
                }
                members.first += &members.step;
            }
            (left, length) = (left.saturating_sub(length), (4 * length).min(1 << 16));
            let feed = Feed::of_list(self.work.list_of(items)?);
            or_break!(self.run_feed(it, feed, state, sink));
        }
        Ok(Continue(()))
    }
}
