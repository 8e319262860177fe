//! Writes primes in decimal, one on each line.
//!
//! Neighbouring primes share all but their last four digits. So one line is copied many times, and
//! each prime then costs only a table look-up and a store.
//!
//! The calling thread does the first, small windows itself. Worker threads then take one window
//! each at a time, and queue a bounded amount of its text for the calling thread to write.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::Duration;

use super::cost_model::cost;
use super::eratosthenes::BATCH_WORDS;
use super::wheel::wheel_primes;
use super::windows::{Bitmap, Windows};
use crate::base::control::{Control, Interrupt, Oldest, Orders};
use crate::base::error::Result;

/// The sink gets text in chunks of about this many bytes.
const CHUNK_BYTES: usize = 128 << 10;
/// This many chunks of one window may wait for the sink.
const QUEUED_CHUNKS: usize = 8;
/// More workers than this would only wait for the sink.
const MOST_WORKERS: usize = 8;
/// Workers take over once a window takes this many nanoseconds to sieve.
const WORKER_COST: f64 = 200_000.0;
/// The calling thread checks for an interrupt this often while it waits for text.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// The least and the greatest integer of a window.
type Window = (u64, u64);

/// Gives the range's primes to `sink`, on this thread, in order and in chunks of whole lines.
/// The sink's first error ends the work.
pub fn write_lines(
    lo: u64,
    hi: u64,
    control: &Control,
    sink: &mut dyn FnMut(&[u8]) -> io::Result<()>,
) -> Result<()> {
    let mut write = |text: &[u8], (start, _): Window| -> Result<()> {
        control.check()?;
        control.report((start - lo) as f64 / ((hi - lo) as f64 + 1.0));
        Ok(sink(text)?)
    };
    let (mut windows, mut printer) = (Windows::new(lo, hi, false).peekable(), Printer::default());
    while let Some(&window @ (first, last)) = windows.peek() {
        let is_shared = cost(first, last) >= WORKER_COST && last < hi && control.threads() > 1;
        if is_shared && let Some(written) = write_with_workers(&mut windows, control, &mut write) {
            return written;
        }
        printer.print(window, control, |text| write(text, window))?;
        windows.next();
    }
    Ok(())
}

/// Returns None, and takes no window, if no thread can be started.
fn write_with_workers(
    windows: &mut impl Iterator<Item = Window>,
    control: &Control,
    write: &mut impl FnMut(&[u8], Window) -> Result<()>,
) -> Option<Result<()>> {
    // The buffers that have been written go back to the workers for reuse.
    let (recycle, recycled) = mpsc::channel();
    let recycled = Mutex::new(recycled);
    let spare = || recycled.lock().ok().and_then(|it| it.try_recv().ok()).unwrap_or_default();
    let worker = |control: &Control, orders: &Orders<(Window, SyncSender<Vec<u8>>), _>| {
        let mut printer = Printer::default();
        orders.serve(|(window, queue)| {
            printer.print(window, control, |text| {
                queue.send(std::mem::replace(text, spare())).map_err(|_| Interrupt::Cancelled)
            })
        })
    };
    let team = control.clone().with_threads(control.threads().min(MOST_WORKERS));
    team.pipeline(worker, |pipeline| {
        let mut queues = VecDeque::new();
        loop {
            while pipeline.has_room()
                && let Some(window) = windows.next()
            {
                let (queue, chunks) = mpsc::sync_channel(QUEUED_CHUNKS);
                pipeline.submit((window, queue));
                queues.push_back((window, chunks));
            }
            let Some((window, chunks)) = queues.front() else { return Ok(()) };
            match chunks.recv_timeout(POLL_INTERVAL) {
                Ok(text) => write(&text, *window).map(|()| _ = recycle.send(text))?,
                Err(RecvTimeoutError::Timeout) => control.check()?,
                // The worker has left the window, and its result says whether it reached the end.
                Err(RecvTimeoutError::Disconnected) => {
                    if let Oldest::Done(printed) = pipeline.oldest() {
                        printed?;
                        queues.pop_front();
                    }
                }
            }
        }
    })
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
        (lo, hi): Window,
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
