//! Reports progress and checks for interrupts, by the estimated nanoseconds of the work done.
//!
//! Work comes in pieces of very different cost, so a count of pieces would forecast nothing.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Control, Interrupt};

/// Work of fewer nanoseconds than this reports no progress, which leaves its caller's in place.
pub(crate) const REPORTED_COST: f64 = 5e7;
/// A meter checks for an interrupt after this many nanoseconds of work.
pub(crate) const POLL_COST: f64 = 1e6;
/// A thread is worth starting for this many nanoseconds of work.
const THREAD_COST: f64 = 400_000.0;

impl Control {
    /// This control, with no more threads than work of `cost` nanoseconds is worth.
    pub(crate) fn for_cost(&self, cost: f64) -> Self {
        self.clone().with_threads(self.threads_for(cost))
    }

    /// How many threads work of `cost` nanoseconds is worth. Short work never counts the cores.
    pub(crate) fn threads_for(&self, cost: f64) -> usize {
        let worthwhile = (cost / THREAD_COST) as usize;
        if worthwhile < 2 { 1 } else { worthwhile.min(self.threads()) }
    }
}

/// Adds up the work that is done. Each thread charges its own clone, and the clones share a sum.
#[derive(Clone)]
pub(crate) struct Meter<'a> {
    pub(crate) control: &'a Control,
    total: f64,
    is_open_ended: bool,
    done: Arc<AtomicU64>,
    unreported: f64,
}

impl<'a> Meter<'a> {
    /// A meter for work whose charges add up to `total` nanoseconds.
    pub(crate) fn new(control: &'a Control, total: f64) -> Self {
        Self { control, total, is_open_ended: false, done: Arc::default(), unreported: 0.0 }
    }

    /// A meter whose charges may overrun `total`. Its progress slows down and never reaches 1.
    pub(crate) fn open_ended(control: &'a Control, total: f64) -> Self {
        Self { is_open_ended: true, ..Self::new(control, total) }
    }

    /// A meter that only checks for interrupts.
    pub(crate) fn silent(control: &'a Control) -> Self {
        Self::new(control, 0.0)
    }

    /// A control with as many threads as the work is worth and as fit in `memory` bytes.
    pub(crate) fn team(&self, memory: usize, bytes_each: f64) -> Control {
        self.control.for_cost(self.total.min(memory as f64 / bytes_each * THREAD_COST))
    }

    /// Records `cost` nanoseconds of work, and fails if the work must stop.
    #[inline(always)]
    pub(crate) fn charge(&mut self, cost: f64) -> Result<(), Interrupt> {
        self.unreported += cost;
        if self.unreported < POLL_COST { Ok(()) } else { self.poll() }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Interrupt> {
        let cost = std::mem::take(&mut self.unreported) as u64;
        let share = (self.done.fetch_add(cost, Relaxed) + cost) as f64 / self.total;
        if self.total > REPORTED_COST {
            // The hyperbola meets the straight line at 0.8, with the same slope.
            let slows = self.is_open_ended && share > 0.8;
            self.control.report(if slows { 1.0 - 0.04 / (share - 0.6) } else { share.min(1.0) });
        }
        self.control.check()
    }
}

/// Divides the progress among steps that run in turn, each of which reports from 0 to 1.
pub(crate) struct Steps<'a> {
    control: &'a Control,
    total: f64,
    done: f64,
}

impl<'a> Steps<'a> {
    pub(crate) fn new(control: &'a Control, total: f64) -> Self {
        Self { control, total, done: 0.0 }
    }

    /// The control for the next step, which takes `cost` of the total.
    pub(crate) fn next(&mut self, cost: f64) -> Cow<'a, Control> {
        if self.total <= REPORTED_COST {
            return Cow::Borrowed(self.control);
        }
        let (start, cost) = (self.done, cost.min(self.total - self.done));
        self.done += cost;
        Cow::Owned(self.control.part(start / self.total, cost / self.total))
    }
}
