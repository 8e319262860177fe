//! An ordered thread pool. The calling thread, the leader, submits jobs to worker threads and takes
//! their results in the same order.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::Duration;

use super::Control;

/// How long the leader waits for a result before it gets the chance to poll.
const WAIT: Duration = Duration::from_millis(20);

type Order<J, R> = (J, SyncSender<R>);

/// The leader's end of the pool, which submits jobs and takes results.
pub(crate) struct Pipeline<J, R> {
    orders: Sender<Order<J, R>>,
    pending: VecDeque<Receiver<R>>,
    workers: usize,
    of_workers: Control,
}

/// The workers' end of the pool: a shared queue of jobs.
pub(crate) struct Orders<J, R>(Mutex<Receiver<Order<J, R>>>);

/// The state of the oldest job whose result the leader has not taken.
pub(crate) enum Oldest<R> {
    Done(R),
    Running,
    None,
}

impl Control {
    /// Runs `worker` on each new thread and `leader` on this one. A worker's control allows it one
    /// thread, and is cancelled once the leader returns. Returns None if no thread can be started.
    pub(crate) fn pipeline<J: Send, R: Send, T>(
        &self,
        worker: impl Fn(&Control, &Orders<J, R>) + Sync,
        leader: impl FnOnce(&mut Pipeline<J, R>) -> T,
    ) -> Option<T> {
        let (orders, received) = mpsc::channel();
        let received = Orders(Mutex::new(received));
        let control = self.part(0.0, 0.0).with_threads(1).child();
        thread::scope(|scope| {
            let start =
                |_| thread::Builder::new().spawn_scoped(scope, || worker(&control, &received)).ok();
            let workers = (0..self.threads()).map_while(start).count();
            let (pending, of_workers) = (VecDeque::new(), control.clone());
            let mut pipeline = Pipeline { orders, pending, workers, of_workers };
            (workers > 0).then(|| leader(&mut pipeline))
        })
    }
}

impl<J, R> Pipeline<J, R> {
    /// Whether another job would keep the workers busy, without running far ahead of the leader.
    pub(crate) fn has_room(&self) -> bool {
        self.pending.len() < 4 * self.workers
    }

    pub(crate) fn submit(&mut self, job: J) {
        let (reply, result) = mpsc::sync_channel(1);
        self.orders.send((job, reply)).expect("the orders outlive the leader");
        self.pending.push_back(result);
    }

    pub(crate) fn oldest(&mut self) -> Oldest<R> {
        let Some(oldest) = self.pending.front() else { return Oldest::None };
        match oldest.recv_timeout(WAIT) {
            Ok(result) => {
                self.pending.pop_front();
                Oldest::Done(result)
            }
            Err(RecvTimeoutError::Timeout) => Oldest::Running,
            Err(RecvTimeoutError::Disconnected) => panic!("a worker has panicked"),
        }
    }
}

impl<J, R> Drop for Pipeline<J, R> {
    fn drop(&mut self) {
        self.of_workers.cancel();
    }
}

impl<J, R> Orders<J, R> {
    /// Does jobs until the leader has returned.
    pub(crate) fn serve(&self, mut work: impl FnMut(J) -> R) {
        let next = || self.0.lock().ok()?.recv().ok();
        while let Some((job, reply)) = next() {
            if reply.send(work(job)).is_err() {
                return;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_and_unwanted_work_is_cancelled() {
        let worker = |control: &Control, orders: &Orders<u64, u64>| {
            orders.serve(|job| {
                while job >= 100 && control.check().is_ok() {}
                job * job
            });
        };
        let squares = Control::default().with_threads(3).pipeline(worker, |pipeline| {
            let (mut jobs, mut squares) = (0.., Vec::new());
            while squares.len() < 100 {
                if pipeline.has_room() {
                    pipeline.submit(jobs.next().unwrap());
                } else if let Oldest::Done(square) = pipeline.oldest() {
                    squares.push(square);
                }
            }
            squares
        });
        assert_eq!(squares, Some((0..100).map(|n| n * n).collect()));
    }
}
