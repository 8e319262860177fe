//! Cancellation, the deadline, progress and the thread budget of running work.

mod meter;
mod pipeline;
mod polled;
mod stage;

use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

pub(crate) use meter::{Meter, REPORTED_COST, Steps};
pub(crate) use pipeline::{Oldest, Orders, Pipeline};
pub(crate) use polled::Polled;

/// Why work stopped before its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interrupt {
    Cancelled,
    TimedOut(Duration),
}

/// A handle that cancels an interpreter's running statement, from any thread.
#[derive(Clone, Debug, Default)]
pub struct Control {
    cancelled: Arc<AtomicBool>,
    /// The flags of the controls that this one is a child of, the outermost first. Each of them
    /// cancels it too.
    ancestors: Vec<Arc<AtomicBool>>,
    /// The share of the work that is done, as the bits of an `f32`. It is zero while unknown.
    progress: Arc<AtomicU32>,
    /// Whether the progress is that of a loop that takes every item in turn.
    is_looping: Arc<AtomicBool>,
    /// What the work is doing, in words, if it has stages.
    stage: Arc<Mutex<Option<String>>>,
    /// If this controls a part of the work, the share of the whole before that part, and its own
    /// share.
    part: Option<(f64, f64)>,
    /// The thread budget. It is filled on first use, since counting cores reads several files.
    threads: OnceLock<usize>,
    time_limit: Option<Duration>,
    deadline: Option<Instant>,
    /// See [`Control::cancelled_after`].
    #[cfg(test)]
    checks_left: Option<Arc<AtomicUsize>>,
}

impl Control {
    /// Makes the running statement fail, leaving the session as it was.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub(crate) fn with_threads(mut self, threads: usize) -> Self {
        self.threads = OnceLock::from(threads.max(1));
        self
    }

    pub(crate) fn with_time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = Some(limit);
        self
    }

    /// A control for two threads that cancels itself after so many checks. With it, a test
    /// interrupts work that is under way without reading a clock.
    #[cfg(test)]
    pub(crate) fn cancelled_after(checks: usize) -> Self {
        Self { checks_left: Some(Arc::new(checks.into())), ..Self::default().with_threads(2) }
    }

    /// The flag that a signal handler sets in place of calling [`Control::cancel`].
    pub(crate) fn cancel_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.cancelled)
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed) || self.ancestors.iter().any(|it| it.load(Relaxed))
    }

    /// Clears a cancellation, so that the next statement can run.
    pub(crate) fn resume(&self) {
        self.cancelled.store(false, Relaxed);
    }

    /// Starts the clock for the next statement.
    pub(crate) fn begin(&mut self) {
        self.report(0.0);
        self.deadline = self.time_limit.and_then(|limit| Instant::now().checked_add(limit));
    }

    /// Fails if the work must stop. This reads the clock, so long work calls it every few
    /// milliseconds, and not for every item.
    #[inline]
    pub(crate) fn check(&self) -> Result<(), Interrupt> {
        #[cfg(target_arch = "wasm32")]
        crate::base::browser::progress(self.progress());
        #[cfg(test)]
        if self.checks_left.as_ref().is_some_and(|left| left.fetch_sub(1, Relaxed) == 0) {
            self.ancestors.first().unwrap_or(&self.cancelled).store(true, Relaxed);
        }
        if self.is_cancelled() {
            return Err(Interrupt::Cancelled);
        }
        match (self.deadline, self.time_limit) {
            (Some(deadline), Some(limit)) if Instant::now() >= deadline => {
                Err(Interrupt::TimedOut(limit))
            }
            _ => Ok(()),
        }
    }

    /// A control whose progress from 0 to 1 fills `share` of this one's, from `start` on. With a
    /// share of 0 it reports no progress.
    pub(crate) fn part(&self, start: f64, share: f64) -> Self {
        let (before, whole) = self.part.unwrap_or((0.0, 1.0));
        let part = Some((before + whole * start, whole * share));
        Self { part, threads: self.threads().into(), ..self.clone() }
    }

    /// A control for work whose results may become unwanted. Cancelling it leaves this one running.
    pub(crate) fn child(&self) -> Self {
        let mut child = self.part(0.0, 1.0);
        child.ancestors.push(std::mem::take(&mut child.cancelled));
        child
    }

    /// Records the share of the work that is done, from 0 to 1.
    pub(crate) fn report(&self, done: f64) {
        self.report_of_loop(done, false);
    }

    #[inline]
    pub(crate) fn report_of_loop(&self, done: f64, is_looping: bool) {
        let (start, share) = self.part.unwrap_or((0.0, 1.0));
        if share > 0.0 {
            self.progress.store(((start + share * done) as f32).to_bits(), Relaxed);
            self.is_looping.store(is_looping, Relaxed);
        }
    }

    pub(crate) fn is_looping(&self) -> bool {
        self.is_looping.load(Relaxed)
    }

    pub(crate) fn progress(&self) -> f32 {
        f32::from_bits(self.progress.load(Relaxed))
    }

    pub(crate) fn threads(&self) -> usize {
        *self.threads.get_or_init(|| thread::available_parallelism().map_or(1, NonZeroUsize::get))
    }

    /// Shares the jobs `0..jobs` among the threads, the caller's included, and returns each
    /// thread's result. `work` runs once a thread and takes jobs, in rising order, until none is
    /// left. A single job starts no thread.
    pub(crate) fn share<T: Send>(
        &self,
        jobs: usize,
        work: impl Fn(&Jobs) -> Result<T, Interrupt> + Sync,
    ) -> Result<Vec<T>, Interrupt> {
        let queue = Jobs { next: AtomicUsize::new(0), end: jobs };
        let threads = if jobs > 1 { self.threads().min(jobs) } else { 1 };
        let results = Mutex::new(Vec::new());
        on_threads(threads, &|| {
            let result = work(&queue);
            results.lock().expect(UNPOISONED).push(result);
        });
        results.into_inner().expect(UNPOISONED).into_iter().collect()
    }

    /// Shares the jobs `0..jobs` among the threads, and returns their results in that order.
    pub(crate) fn map<T: Send>(
        &self,
        jobs: usize,
        work: impl Fn(usize) -> Result<T, Interrupt> + Sync,
    ) -> Result<Vec<T>, Interrupt> {
        let results = Mutex::new(Vec::from_iter((0..jobs).map(|_| None)));
        self.share(jobs, |queue| {
            while let Some(job) = queue.take() {
                let result = work(job)?;
                results.lock().expect(UNPOISONED)[job] = Some(result);
            }
            Ok(())
        })?;
        Ok(results.into_inner().expect(UNPOISONED).into_iter().flatten().collect())
    }
}

const UNPOISONED: &str = "no work runs while the results are locked";

/// Runs `work` on so many threads at once, the caller's included. It is not generic, since the code
/// that starts a thread is large and would be compiled again for each caller.
fn on_threads(threads: usize, work: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        // A thread that the system refuses leaves its jobs to the others.
        let start = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let others: Vec<_> = (1..threads).map_while(start).collect();
        work();
        others.into_iter().for_each(|it| it.join().unwrap_or_else(|panic| resume_unwind(panic)));
    });
}

/// The queue of job numbers behind [`Control::share`].
pub(crate) struct Jobs {
    next: AtomicUsize,
    end: usize,
}

impl Jobs {
    pub(crate) fn take(&self) -> Option<usize> {
        Some(self.next.fetch_add(1, Relaxed)).filter(|&job| job < self.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_job_is_taken_once() {
        let control = Control::default().with_threads(3);
        let taken =
            control.share(1000, |jobs| Ok(std::iter::from_fn(|| jobs.take()).collect::<Vec<_>>()));
        let mut taken = taken.unwrap().concat();
        taken.sort_unstable();
        assert_eq!(taken, (0..1000).collect::<Vec<_>>());
    }

    #[test]
    fn a_clone_cancels_and_a_deadline_expires() {
        let mut control = Control::default().with_time_limit(Duration::ZERO);
        assert_eq!(control.check(), Ok(()));
        control.clone().cancel();
        assert_eq!(control.check(), Err(Interrupt::Cancelled));
        control.resume();
        control.begin();
        assert_eq!(control.check(), Err(Interrupt::TimedOut(Duration::ZERO)));
    }
}
