//! Progress and polling for work in many parts, each of which counts the nanoseconds that the
//! cost model allows for what it has done.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::base::control::{Control, Interrupt};

/// The nanoseconds of work that repay starting a thread.
const THREAD_COST: f64 = 1e6;
const POLL_INTERVAL: f64 = 1e6;

pub struct Progress<'a> {
    pub control: &'a Control,
    cost: f64,
    spent: AtomicU64,
}

impl<'a> Progress<'a> {
    pub fn new(control: &'a Control, cost: f64) -> Self {
        Self { control, cost, spent: AtomicU64::new(0) }
    }

    /// The control for a part of the work, with as many threads as pay and fit in `memory`.
    pub fn team(&self, memory: usize, bytes_each: f64) -> Control {
        let most = (self.cost / THREAD_COST).min(memory as f64 / bytes_each) as usize;
        let threads = if most > 1 { self.control.threads().min(most) } else { 1 };
        self.control.clone().with_threads(threads)
    }

    pub fn meter(&self) -> Meter<'_> {
        Meter { progress: self, unreported: 0.0 }
    }
}

/// One thread's account with a [`Progress`].
pub struct Meter<'a> {
    progress: &'a Progress<'a>,
    unreported: f64,
}

impl Meter<'_> {
    #[inline(always)]
    pub fn charge(&mut self, nanoseconds: f64) -> Result<(), Interrupt> {
        self.unreported += nanoseconds;
        if self.unreported < POLL_INTERVAL { Ok(()) } else { self.poll() }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Interrupt> {
        let Progress { control, cost, spent } = self.progress;
        let more = std::mem::take(&mut self.unreported);
        let share = (spent.fetch_add(more as u64, Relaxed) as f64 + more) / cost;
        // The cost is an estimate, so the last fifth is stretched to have no end.
        control.report(if share < 0.8 { share } else { 1.0 - 0.04 / (share - 0.6) });
        control.check()
    }
}
