//! Runs the clauses of a comprehension. A loop gives its items to the batch evaluator where it can,
//! and to the plain one where it cannot. The outcome is always that of the plain loop.

mod planned;
mod rewritten;
mod sharing;
mod sizer;
mod structured;

use std::ops::ControlFlow::Continue;

pub use sizer::BatchSizer;
use sizer::{NARROWEST, WIDEST};
pub use structured::History;

use super::batch::{Item, Yield};
use super::feed::{Block, Feed};
use super::{Evaluator, Flow, Sink, UNSET, or_break};
use crate::base::error::{Error, Place};
use crate::engine::plan::{self, Windows};
use crate::engine::sequence::Sequence;
use crate::lang::column::Column;
use crate::lang::program::{Clause, Comprehension, Node};
use crate::lang::value::{Number, Value};

/// The clauses that are still to be run, and the item.
#[derive(Clone, Copy)]
pub struct Body<'e> {
    pub clauses: &'e [Clause],
    pub item: &'e Node,
    pub frame: usize,
    cost: usize,
    /// All the comprehension's clauses, whose variables an error names.
    all_clauses: &'e [Clause],
    /// With a modulus, any integer that is congruent to the item will do.
    modulus: Option<&'e Number>,
}

impl<'e> Body<'e> {
    pub fn of(code: &'e Comprehension, frame: usize, modulus: Option<&'e Number>) -> Self {
        let Comprehension { clauses, item, cost } = code;
        Self { clauses, item, frame, cost: *cost, all_clauses: clauses, modulus }
    }
}

/// A `for` clause, with what comes after it.
#[derive(Clone, Copy)]
struct Loop<'e> {
    id: usize,
    slot: usize,
    body: Body<'e>,
    /// If a plan cuts the range into windows, the loop runs over the windows' numbers. The second
    /// field is the cost of sieving one window.
    windows: Option<(&'e Windows, f64)>,
}

/// How far a loop has come.
#[derive(Clone, Copy, Default)]
struct LoopState {
    done: u64,
    /// Whether the loop around it has come far enough for full batches.
    is_under_way: bool,
    is_planned: bool,
    /// Only the outermost loop reports progress. These are the shares of the whole work that come
    /// before this feed and that are in it.
    progress: Option<(f64, f64)>,
}

impl LoopState {
    fn under_way() -> Self {
        Self { is_under_way: true, ..Self::default() }
    }

    fn part(self, start: f64, share: f64) -> Self {
        Self { is_under_way: start > 0.0, progress: self.progress.map(|_| (start, share)), ..self }
    }
}

impl Evaluator<'_> {
    /// Gives the sink the item each time that all the clauses pass.
    pub(super) fn clauses(&mut self, mut body: Body, sink: &mut dyn Sink) -> Flow {
        let frame = body.frame;
        while let [clause, rest @ ..] = body.clauses {
            body.clauses = rest;
            let (slot, flow) = match *clause {
                Clause::If(ref condition) => match self.truth(condition, frame) {
                    Ok(true) => continue,
                    Ok(false) => return Ok(Continue(())),
                    Err(error) => return Err(self.with_variables(error, body)),
                },
                Clause::Let { slot, ref value } => {
                    let value =
                        self.item(value, frame).map_err(|it| self.with_variables(it, body))?;
                    let bytes = value.unshared_bytes();
                    self.stack[frame + slot] = value;
                    if bytes == 0 {
                        continue;
                    }
                    (slot, self.holding(bytes, |it| it.clauses(body, sink)))
                }
                Clause::For { id, slot, ref source, .. } => {
                    let it = Loop { id, slot, body, windows: None };
                    (
                        slot,
                        self.with_invariants(it, |evaluator| evaluator.run_loop(it, source, sink)),
                    )
                }
            };
            // The last value may be a long row, which nothing accounts for any more.
            self.stack[frame + slot] = UNSET;
            return flow;
        }
        let item = match body.modulus {
            None => self.item(body.item, frame),
            Some(modulus) => self
                .under_modulus(body.item, frame, modulus)
                .and_then(|it| self.as_item(it, body.item)),
        };
        let item = item.map_err(|error| self.with_variables(error, body))?;
        sink.item(self, item)
    }

    /// Adds to an error the values that the comprehension's variables have.
    #[cold]
    fn with_variables(&self, error: Error, body: Body) -> Error {
        body.all_clauses.iter().fold(error, |error, clause| match *clause {
            Clause::For { slot, name, .. }
                if let value = &self.stack[body.frame + slot]
                    && *value != UNSET =>
            {
                error.with_variable(self.program.text_of(name), || value.brief())
            }
            _ => error,
        })
    }

    #[inline(never)]
    fn run_loop(&mut self, it: Loop, source: &Node, sink: &mut dyn Sink) -> Flow {
        let mut sequence = self
            .sequence(source, it.body.frame)
            .map_err(|error| self.with_variables(error, it.body))?;
        if let Sequence::First(n, inner) = &sequence
            && let Sequence::Range(range) = &**inner
            && self.settings.optimise
            && sink.needs_end()
            && plan::is_worth_narrowing(n, range)
        {
            sequence = plan::narrow(&mut self.work, &sequence, None)?.unwrap_or(sequence);
        }
        let bytes = sequence.unshared_bytes();
        if let Sequence::Range(range) = &sequence
            && let Some(flow) = self.run_structured(it, range, sink)?
        {
            return Ok(flow);
        }
        if let Sequence::Range(range) = &sequence
            && let Some(flow) = self.rewritten_total(it, range, sink)?
        {
            return Ok(flow);
        }
        if let Sequence::Range(range) = &sequence
            && let Some(schedule) = self.schedule(it, range, sink.needs_end())
        {
            return self.holding(bytes, |evaluator| evaluator.run_schedule(it, schedule, sink));
        }
        match Feed::new(&mut self.work, &sequence, sink.needs_end()).at(source.span)? {
            Some(feed) => {
                let state = &mut self.state();
                self.holding(bytes, |evaluator| evaluator.run_feed(it, feed, state, sink))
            }
            None => self.push_through(it, &sequence, sink),
        }
    }

    /// Returns the state of a loop that is about to start.
    fn state(&self) -> LoopState {
        LoopState { progress: (self.open_loops == 0).then_some((0.0, 1.0)), ..LoopState::default() }
    }

    #[inline]
    fn report(&self, state: &LoopState, feed: &Feed) {
        if let Some((start, share)) = state.progress {
            let done = start + share * state.done as f64 / feed.expected;
            self.work.control.report_of_loop(done, !state.is_planned);
        }
    }

    fn run_feed(
        &mut self,
        it: Loop,
        mut feed: Feed,
        state: &mut LoopState,
        sink: &mut dyn Sink,
    ) -> Flow {
        self.open_loops += 1;
        let flow = self.run_feed_open(it, &mut feed, state, sink);
        self.open_loops -= 1;
        flow
    }

    #[inline]
    fn run_feed_open(
        &mut self,
        it: Loop,
        feed: &mut Feed,
        state: &mut LoopState,
        sink: &mut dyn Sink,
    ) -> Flow {
        let (start, before) = (self.work.cost(), state.done);
        let mut share_at = 2 * self.settings.job_cost;
        let is_eager = sink.needs_end() || state.is_under_way;
        let batches = self.settings.optimise && it.windows.is_none();
        while let Some(block) = feed.block(&mut self.work)? {
            // A sink that may stop gets batches that grow, so little is worked out in vain.
            let available = if is_eager { block.len() } else { block.len().min(2 * state.done) };
            let width = self.sizers[it.id].next_width(available).filter(|_| batches);
            if let Some(width) = width {
                or_break!(self.batch(it, block, width, state, sink));
            } else {
                let item = block.item(0);
                block.advance(1);
                state.done += 1;
                or_break!(self.run_item(it, item, sink));
            }
            self.report(state, feed);
            let spent = self.work.cost() - start;
            if spent >= share_at && state.done > before {
                or_break!(self.share(
                    it,
                    feed,
                    spent as f64 / (state.done - before) as f64,
                    state,
                    sink
                ));
                share_at = 2 * (self.work.cost() - start);
            }
        }
        Ok(Continue(()))
    }

    #[inline]
    fn run_item(&mut self, it: Loop, item: Value, sink: &mut dyn Sink) -> Flow {
        if let (Some((windows, cost)), Value::Number(Number::Small(number))) = (it.windows, &item) {
            self.work.charge(it.body.cost + cost.min(1e12) as usize)?;
            return self.window(it, windows, *number, sink);
        }
        self.work.charge(it.body.cost)?;
        self.stack[it.body.frame + it.slot] = item;
        self.clauses(it.body, sink)
    }

    /// Tries the first `width` items of the block as a batch, and takes them off it if that works.
    #[inline(never)]
    fn batch(
        &mut self,
        it: Loop,
        block: &mut Block,
        width: usize,
        state: &mut LoopState,
        sink: &mut dyn Sink,
    ) -> Flow {
        self.work.charge(50 + 2 * width)?;
        let Body { clauses, item, frame, modulus, .. } = it.body;
        let variable = (it.slot, block.column(width));
        let Some(Yield { items, owners, fallbacks }) =
            self.run_batch(clauses, Item { node: item, modulus }, frame, variable)?
        else {
            self.sizers[it.id].narrow(width);
            return Ok(Continue(()));
        };
        if 2 * fallbacks.len() > width {
            self.sizers[it.id].back_off();
            return Ok(Continue(()));
        }
        self.sizers[it.id].succeed();
        self.statistics.batched_items += (width - fallbacks.len()) as u64;
        state.done += width as u64;
        let block = block.split_off(width as u64);
        if fallbacks.is_empty() {
            return sink.column(self, &items);
        }
        let owners = owners.unwrap_or_else(|| (0..width as u32).collect());
        let mut next = 0;
        for fallback in fallbacks {
            let before = next..owners.partition_point(|&owner| owner < fallback);
            if !before.is_empty() {
                or_break!(sink.column(self, &items.gather(before)));
            }
            or_break!(self.run_item(it, block.item(fallback as usize), sink));
            next = owners.partition_point(|&owner| owner <= fallback);
        }
        sink.column(self, &items.gather(next..owners.len()))
    }

    /// Runs a loop over a sequence that has no feed, by making the loop its sink.
    fn push_through(&mut self, it: Loop, source: &Sequence, next: &mut dyn Sink) -> Flow {
        self.iterate(source, &mut Pushed { it, next, state: LoopState::default() })
    }

    /// Gives a feed's items to the sink as they are.
    pub(super) fn drain(&mut self, mut feed: Feed, sink: &mut dyn Sink) -> Flow {
        let (reports, mut done) = (self.open_loops == 0, 0);
        while let Some(block) = feed.block(&mut self.work)? {
            let block = block.split_off(if sink.needs_end() {
                WIDEST as u64
            } else {
                done.clamp(1, WIDEST as u64)
            });
            let lanes = block.len() as usize;
            done += block.len();
            if reports && done > WIDEST as u64 {
                self.work.control.report(done as f64 / feed.expected);
            }
            self.work.charge(8 * lanes)?;
            let is_worthwhile =
                self.settings.optimise && lanes >= NARROWEST && !block.item(0).is_sequence();
            match is_worthwhile
                .then(|| block.column(lanes))
                .filter(|it| it.fallback_lanes().is_empty())
            {
                Some(column) => or_break!(sink.column(self, &column)),
                None => {
                    for item in (0..lanes).map(|offset| block.item(offset)) {
                        self.work.charge(item.bytes())?;
                        or_break!(sink.item(self, item));
                    }
                }
            }
        }
        Ok(Continue(()))
    }
}

/// A sink that runs a loop's body on each item that it is given.
struct Pushed<'e, 'c> {
    it: Loop<'e>,
    next: &'c mut dyn Sink,
    state: LoopState,
}

impl Sink for Pushed<'_, '_> {
    fn item(&mut self, evaluator: &mut Evaluator, item: Value) -> Flow {
        self.state.done += 1;
        let bytes = item.unshared_bytes();
        // Loops that feed each other nest on the stack as they consume, too.
        evaluator.with_stack(|it| it.holding(bytes, |it| it.run_item(self.it, item, self.next)))
    }

    fn column(&mut self, evaluator: &mut Evaluator, items: &Column) -> Flow {
        let mut feed = Feed::of(Block::of_column(items.clone()));
        feed.expected += self.state.done as f64;
        evaluator.with_stack(|it| it.run_feed(self.it, feed, &mut self.state, self.next))
    }

    fn needs_end(&self) -> bool {
        self.next.needs_end()
    }
}
