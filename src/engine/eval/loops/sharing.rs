//! Shares a long loop among threads.
//!
//! Workers run parts of the loop and buffer the items in a *spool*. The statement's own thread, the
//! *leader*, hands those to the sink in order. A worker's failure is never reported: the leader
//! runs that part itself, and so meets exactly the error that a plain loop would.

use std::collections::VecDeque;
use std::ops::ControlFlow::Continue;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use dashu_int::IBig;

use super::{Block, Feed, Loop, LoopState};
use crate::base::control::{Control, Oldest, Orders, Pipeline};
use crate::base::error::{Error, Result};
use crate::engine::eval::sink::Best;
use crate::engine::eval::{Evaluator, Flow, Sink, Statistics, or_break};
use crate::lang::builtins::Fold;
use crate::lang::column::Column;
use crate::lang::value::{MAX_BYTES, Value, integer};
use crate::lang::workspace::Workspace;

/// The most memory that the spools of all the workers may take together.
const SPOOL_BYTES: usize = 128 << 20;
/// At most this many loops are shared at one time: one loop, and another that feeds it.
const MAX_PIPELINES: usize = 2;
/// An item that costs this many jobs is heavy. Unless there are enough heavy items for every
/// thread, it is better to share their inner loops.
const HEAVY_ITEM: f64 = 50.0;
/// A running job may already hold the item that the sink would stop at. After waiting this many
/// times for such a job, the leader takes it back.
const PATIENCE: u32 = 10;

struct Job {
    blocks: Vec<Block>,
    items: u64,
    has_yielded: AtomicBool,
}

struct Outcome {
    pieces: Vec<Piece>,
    cost: u64,
    statistics: Statistics,
}

enum Piece {
    Item(Value),
    Column(Column),
    Total(IBig),
}

/// A worker's sink, which buffers the items of one job for the leader.
struct Spool<'j> {
    job: &'j Job,
    pieces: Vec<Piece>,
    room: usize,
    fold: Option<Fold>,
    best: Best,
    needs_end: bool,
    rounds_fractions: bool,
}

impl Spool<'_> {
    fn keep(&mut self, piece: Piece, bytes: usize) -> Flow {
        self.job.has_yielded.store(true, Relaxed);
        let room = self.room.checked_sub(size_of::<Piece>() + bytes);
        self.room = room.ok_or_else(|| Error::new("the spool is full"))?;
        self.pieces.push(piece);
        Ok(Continue(()))
    }
}

impl Sink for Spool<'_> {
    fn item(&mut self, evaluator: &mut Evaluator, item: Value) -> Flow {
        let bytes = item.bytes();
        evaluator.work.charge(bytes)?;
        self.keep(Piece::Item(item), bytes)
    }

    fn column(&mut self, evaluator: &mut Evaluator, items: &Column) -> Flow {
        if items.lanes() == 0 {
            return Ok(Continue(()));
        }
        let items = match items {
            Column::Fractions(all) if self.rounds_fractions => all.rounded(),
            _ => self.fold.and_then(|fold| fold.condense(items)).unwrap_or_else(|| items.clone()),
        };
        let bytes = items.bytes();
        evaluator.work.charge(bytes)?;
        self.keep(Piece::Column(items), bytes)
    }

    fn needs_end(&self) -> bool {
        self.needs_end
    }

    fn fold(&self) -> Option<Fold> {
        self.fold
    }

    fn best(&self) -> Best {
        self.best
    }

    fn total(&mut self, total: IBig) -> Result<()> {
        let bytes = integer::bytes(&total);
        self.keep(Piece::Total(total), bytes).map(drop)
    }
}

type Orderer<'p> = &'p mut Pipeline<Arc<Job>, Option<Outcome>>;

impl Evaluator<'_> {
    /// Runs the rest of the feed on all threads, if that pays. What it leaves is still in the feed.
    #[inline(never)]
    pub(super) fn share(
        &mut self,
        it: Loop,
        feed: &mut Feed,
        cost_per_item: f64,
        state: &mut LoopState,
        sink: &mut dyn Sink,
    ) -> Flow {
        let (control, settings) = (self.work.control, self.settings);
        let (threads, job) = (control.threads(), settings.job_cost as f64);
        let left = feed.expected - state.done as f64;
        let is_heavy = cost_per_item > HEAVY_ITEM * job && it.windows.is_none();
        let pays = left * cost_per_item >= 2.0 * job
            && left >= if is_heavy { 4.0 * threads as f64 } else { 2.0 };
        if !(settings.optimise
            && threads > 1
            && pays
            && feed.is_quick()
            && self.open_pipelines < MAX_PIPELINES)
        {
            return Ok(Continue(()));
        }
        let (program, engines, depth) = (self.program, self.work.engines.clone(), self.calls.depth);
        let (slots, sizers) = (self.stack[it.body.frame..].to_vec(), self.sizers.clone());
        let (factored, indexes) = (self.work.factored.clone(), self.work.indexes.clone());
        let (profiles, rounds_fractions) = (self.profiles.clone(), sink.rounds_fractions());
        let held = MAX_BYTES - MAX_BYTES.saturating_sub(self.work.held()) / threads;
        let (fold, needs_end, room) = (sink.fold(), sink.needs_end(), SPOOL_BYTES / (4 * threads));
        let invariants = self.invariants.for_worker(it.body.frame);
        let (linearities, tabulations) = (self.linearities.clone(), self.tabulations.clone());
        // An earlier job may yield anything, unless a number is already there to refuse it.
        let best = if sink.best() == Best::Number { Best::Number } else { Best::Other };
        let worker = |control: &Control, orders: &Orders<Arc<Job>, Option<Outcome>>| {
            let mut engines = engines.clone();
            let mut evaluator = Evaluator::new(
                program,
                Workspace::new(control, &mut engines, None, held),
                settings,
            );
            (evaluator.stack, evaluator.sizers, evaluator.calls.depth) =
                (slots.clone(), sizers.clone(), depth);
            (evaluator.work.factored, evaluator.work.indexes) = (factored.clone(), indexes.clone());
            (evaluator.invariants, evaluator.linearities) =
                (invariants.clone(), linearities.clone());
            (evaluator.profiles, evaluator.tabulations) = (profiles.clone(), tabulations.clone());
            let it = Loop { body: super::Body { frame: 0, ..it.body }, ..it };
            orders.serve(|job| {
                let (job, pieces) = (&job, Vec::new());
                evaluator
                    .do_job(
                        it,
                        Spool { job, pieces, room, fold, best, needs_end, rounds_fractions },
                    )
                    .ok()
            });
        };
        let mut pending = VecDeque::new();
        self.open_pipelines += 1;
        let flow = control.pipeline(worker, |pipeline| {
            self.lead(pipeline, &mut pending, feed, cost_per_item, state, sink)
        });
        self.open_pipelines -= 1;
        pending.iter().rev().for_each(|job| feed.give_back(&job.blocks));
        flow.unwrap_or(Ok(Continue(())))
    }

    fn do_job(&mut self, it: Loop, mut spool: Spool) -> Result<Outcome> {
        let start = self.work.cost();
        let state = &mut LoopState::under_way();
        let _ = self.run_feed(it, Feed::of_blocks(&spool.job.blocks), state, &mut spool)?;
        let statistics = std::mem::take(&mut self.statistics);
        Ok(Outcome { pieces: spool.pieces, cost: self.work.cost() - start, statistics })
    }

    /// Returns at the end of the feed, or as soon as the jobs in `pending` have to be taken back.
    fn lead(
        &mut self,
        pipeline: Orderer,
        pending: &mut VecDeque<Arc<Job>>,
        feed: &mut Feed,
        mut cost_per_item: f64,
        state: &mut LoopState,
        sink: &mut dyn Sink,
    ) -> Flow {
        let mut waits = 0;
        loop {
            while pipeline.has_room() && feed.is_quick() {
                let size = (self.settings.job_cost as f64 / cost_per_item.max(1.0)) as u64;
                let Some(job) = self.next_job(feed, size.max(1))? else { break };
                pending.push_back(job.clone());
                pipeline.submit(job);
            }
            let outcome = match pipeline.oldest() {
                Oldest::Done(Some(outcome)) => outcome,
                Oldest::Done(None) | Oldest::None => return Ok(Continue(())),
                Oldest::Running => {
                    self.work.poll()?;
                    waits += u32::from(!sink.needs_end() && pending[0].has_yielded.load(Relaxed));
                    if waits > PATIENCE {
                        return Ok(Continue(()));
                    }
                    continue;
                }
            };
            let items = pending.pop_front().map_or(1, |job| job.items);
            (waits, cost_per_item) = (0, outcome.cost as f64 / items as f64);
            state.done += items;
            self.statistics += outcome.statistics;
            self.statistics.shared_jobs += 1;
            for piece in outcome.pieces {
                or_break!(match piece {
                    Piece::Item(item) => sink.item(self, item),
                    Piece::Column(items) => sink.column(self, &items),
                    Piece::Total(total) => sink.total(total).map(Continue),
                });
            }
            self.report(state, feed);
            self.work.charge(outcome.cost.min(1 << 30) as usize)?;
        }
    }

    fn next_job(&mut self, feed: &mut Feed, size: u64) -> Result<Option<Arc<Job>>> {
        let (mut blocks, mut items) = (Vec::new(), 0);
        while items < size
            && feed.is_quick()
            && let Some(block) = feed.block(&mut self.work)?
        {
            blocks.push(block.split_off(size - items));
            items += blocks[blocks.len() - 1].len();
        }
        Ok((items > 0)
            .then(|| Arc::new(Job { blocks, items, has_yielded: AtomicBool::new(false) })))
    }
}
