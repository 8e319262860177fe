//! Writes primes in decimal, one on each line.
//!
//! Neighbouring primes share all but their last four digits. So one line is copied many times, and
//! each prime then costs only a table look-up and a store.
//!
//! The calling thread does the first, small windows itself. Worker threads then take the windows in
//! rotation, and each queues a bounded amount of text for the calling thread to write.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::cost_model::cost;
use super::eratosthenes::BATCH_WORDS;
use super::wheel::wheel_primes;
use super::windows::{Bitmap, Windows};
use crate::base::control::{Control, Interrupt};

/// The sink gets text in chunks of about this many bytes.
const CHUNK_BYTES: usize = 128 << 10;
/// A worker may be this many chunks ahead of the sink.
const QUEUED_CHUNKS: usize = 8;
/// More workers than this would only wait for the sink.
const MOST_WORKERS: usize = 8;
/// Workers take over once a window takes this many nanoseconds to sieve.
const WORKER_COST: f64 = 200_000.0;
/// The calling thread checks for an interrupt this often while it waits for text.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

type Sink<'a> = dyn FnMut(&[u8]) -> io::Result<()> + 'a;

enum Stop {
    Interrupt(Interrupt),
    Sink(io::Error),
}

impl From<Interrupt> for Stop {
    fn from(interrupt: Interrupt) -> Self {
        Self::Interrupt(interrupt)
    }
}

/// Gives the range's primes to `sink`, on this thread, in order and in chunks of whole lines.
/// The sink's first error ends the work and is the inner result.
pub fn write_lines(
    lo: u64,
    hi: u64,
    control: &Control,
    sink: &mut Sink,
) -> Result<io::Result<()>, Interrupt> {
    let mut windows = Windows::new(lo, hi, false).peekable();
    let mut output = Output { lo, hi, control, sink };
    let small = std::iter::from_fn(|| windows.next_if(|&(lo, hi)| cost(lo, hi) < WORKER_COST));
    match output.write_alone(small).and_then(|()| output.write_with_workers(windows)) {
        Ok(()) => Ok(Ok(())),
        Err(Stop::Sink(error)) => Ok(Err(error)),
        Err(Stop::Interrupt(interrupt)) => Err(interrupt),
    }
}

/// The sink and the range, which the calling thread keeps.
struct Output<'a, 'sink> {
    lo: u64,
    hi: u64,
    control: &'a Control,
    sink: &'a mut Sink<'sink>,
}

impl Output<'_, '_> {
    fn write(&mut self, text: &[u8]) -> Result<(), Stop> {
        self.control.check()?;
        (self.sink)(text).map_err(Stop::Sink)
    }

    fn report(&self, reached: u64) {
        self.control.report((reached - self.lo) as f64 / ((self.hi - self.lo) as f64 + 1.0));
    }

    fn write_alone(&mut self, windows: impl Iterator<Item = (u64, u64)>) -> Result<(), Stop> {
        let mut printer = Printer::default();
        for window in windows {
            printer.print(window, self.control, |text| self.write(text))?;
            self.report(window.1);
        }
        Ok(())
    }

    fn write_with_workers(
        &mut self,
        windows: impl Iterator<Item = (u64, u64)> + Clone + Send,
    ) -> Result<(), Stop> {
        if windows.clone().nth(1).is_none() || self.control.threads() == 1 {
            return self.write_alone(windows);
        }
        let count = self.control.threads().min(MOST_WORKERS);
        // The workers have their own control, so that a failed sink can stop them without
        // cancelling the caller.
        let worker_control = &Control::default();
        thread::scope(|scope| {
            let _stop_workers = CancelOnDrop(worker_control);
            let workers: io::Result<Vec<_>> = (0..count)
                .map(|first| {
                    Worker::start(scope, windows.clone().skip(first).step_by(count), worker_control)
                })
                .collect();
            let Ok(workers) = workers else { return self.write_alone(windows) };
            for (window, worker) in windows.zip(workers.iter().cycle()) {
                while let Some(text) = worker.receive(self.control)? {
                    self.write(&text)?;
                    // Sending the buffer back fails if the worker has finished, which does no harm.
                    worker.recycle.send(text).ok();
                }
                self.report(window.1);
            }
            Ok(())
        })
    }
}

struct CancelOnDrop<'a>(&'a Control);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// The calling thread's ends of the channels to a worker.
struct Worker {
    /// This carries chunks of text, with `None` after each window.
    printed: Receiver<Option<Vec<u8>>>,
    /// This returns written buffers to the worker for reuse.
    recycle: mpsc::Sender<Vec<u8>>,
}

impl Worker {
    fn start<'scope>(
        scope: &'scope thread::Scope<'scope, '_>,
        mut windows: impl Iterator<Item = (u64, u64)> + Send + 'scope,
        worker_control: &'scope Control,
    ) -> io::Result<Self> {
        let (queue, printed) = mpsc::sync_channel(QUEUED_CHUNKS);
        let (recycle, recycled) = mpsc::channel();
        thread::Builder::new().spawn_scoped(scope, move || {
            let send = |text| queue.send(text).map_err(|_| Interrupt::Cancelled);
            let mut printer = Printer::default();
            windows.try_for_each(|window| {
                printer.print(window, worker_control, |text| {
                    send(Some(std::mem::replace(text, recycled.try_recv().unwrap_or_default())))
                })?;
                send(None)
            })
        })?;
        Ok(Self { printed, recycle })
    }

    fn receive(&self, control: &Control) -> Result<Option<Vec<u8>>, Interrupt> {
        loop {
            match self.printed.recv_timeout(POLL_INTERVAL) {
                Ok(text) => return Ok(text),
                Err(RecvTimeoutError::Timeout) => control.check()?,
                // Only a panic ends a worker early, and the scope passes it on.
                Err(RecvTimeoutError::Disconnected) => return Err(Interrupt::Cancelled),
            }
        }
    }
}

/// Turns windows into text, keeping its buffers from one to the next.
#[derive(Default)]
struct Printer {
    bitmap: Bitmap,
    primes: Vec<u64>,
    text: Vec<u8>,
}

impl Printer {
    /// Calls `emit` with the window's text, a chunk at a time. The whole window is sieved first,
    /// which a worker can do while the sink is still busy with earlier windows.
    fn print<E: From<Interrupt>>(
        &mut self,
        (lo, hi): (u64, u64),
        control: &Control,
        mut emit: impl FnMut(&mut Vec<u8>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.bitmap.fill(lo, hi, control)?;
        self.primes.extend(wheel_primes(lo, hi));
        let mut pieces = self.bitmap.segment().pieces(BATCH_WORDS).peekable();
        while let Some(piece) = pieces.next() {
            piece.append_to(&mut self.primes);
            push_lines(&mut self.text, &self.primes);
            self.primes.clear();
            if self.text.len() >= CHUNK_BYTES || (!self.text.is_empty() && pieces.peek().is_none())
            {
                emit(&mut self.text)?;
                self.text.clear();
            }
        }
        Ok(())
    }
}

/// The four digits of each odd number below 10,000.
static LAST_DIGITS: [[u8; 4]; 5000] = {
    let mut table = [[0; 4]; _];
    let mut i = 0;
    while i < 4 * table.len() {
        let (n, place) = (i / 4 * 2 + 1, i % 4);
        table[i / 4][3 - place] = b'0' + (n / 10usize.pow(place as u32) % 10) as u8;
        i += 1;
    }
    table
};

/// Appends a line for each of `primes`, which ascend.
fn push_lines(text: &mut Vec<u8>, mut primes: &[u64]) {
    while let [first, rest @ ..] = primes {
        let start = text.len();
        writeln!(text, "{first}").expect("a vector takes any write");
        let (width, base) = (text.len() - start, first - first % 10_000);
        let alike;
        (alike, primes) = rest.split_at(rest.partition_point(|p| base > 0 && p - base < 10_000));
        let end = text.len() + alike.len() * width;
        while text.len() < end {
            text.extend_from_within(start..text.len().min(start + end - text.len()));
        }
        for (line, p) in text[start + width..].chunks_exact_mut(width).zip(alike) {
            line[width - 5..width - 1].copy_from_slice(&LAST_DIGITS[(p - base) as usize / 2]);
        }
    }
}
