//! Progress and cancellation, by estimated nanoseconds of work.
//!
//! The work comes in pieces of very different cost, so a count of pieces would forecast nothing.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::base::control::{Control, Interrupt};

/// Shorter work leaves the progress of its caller alone.
pub const REPORTED_COST: f64 = 5e7;
/// The work between two checks for an interrupt.
const POLL_COST: f64 = 1e6;

/// Adds up the work that is done. Each thread has a clone.
#[derive(Clone)]
pub struct Meter<'a> {
    pub control: &'a Control,
    total: f64,
    done: Arc<AtomicU64>,
    unreported: f64,
}

impl<'a> Meter<'a> {
    pub fn new(control: &'a Control, total: f64) -> Self {
        Self { control, total, done: Arc::default(), unreported: 0.0 }
    }

    /// One that only checks for interrupts.
    pub fn silent(control: &'a Control) -> Self {
        Self::new(control, 0.0)
    }

    #[inline]
    pub fn charge(&mut self, cost: f64) -> Result<(), Interrupt> {
        self.unreported += cost;
        if self.unreported < POLL_COST { Ok(()) } else { self.poll() }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Interrupt> {
        let cost = std::mem::take(&mut self.unreported) as u64;
        let done = self.done.fetch_add(cost, Relaxed) + cost;
        if self.total > REPORTED_COST {
            self.control.report((done as f64 / self.total).min(1.0));
        }
        self.control.check()
    }
}

/// Shares the progress among steps that run in turn, each of which reports from 0 to 1.
pub struct Steps<'a> {
    control: &'a Control,
    total: f64,
    done: f64,
}

impl<'a> Steps<'a> {
    pub fn new(control: &'a Control, total: f64) -> Self {
        Self { control, total, done: 0.0 }
    }

    /// The control of the next step.
    pub fn next(&mut self, cost: f64) -> Cow<'a, Control> {
        if self.total <= REPORTED_COST {
            return Cow::Borrowed(self.control);
        }
        let (start, cost) = (self.done, cost.min(self.total - self.done));
        self.done += cost;
        Cow::Owned(self.control.part(start / self.total, cost / self.total))
    }
}
