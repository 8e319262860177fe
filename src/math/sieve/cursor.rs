//! Lists primes lazily, in either direction.
//!
//! Most callers want only a few primes, so the first ones come from testing one integer after
//! another, which needs no set-up. After those, the cursor sieves windows of growing size.

use std::ops::Range;

use super::eratosthenes::{BATCH_WORDS, Sieve};
use super::wheel::{Segment, WHEEL_PRIMES, WORD_SPAN, wheel_primes};
use super::windows::{Bitmap, Windows};
use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::estimate::prime_count;
use crate::math::primality::is_prime;

/// At least this many primes are found by testing before the first window is sieved.
const TESTED_PRIMES: usize = 32;

/// All the primes up to `n`.
pub fn primes_up_to(n: u32, control: &Control) -> Result<Vec<u32>, Interrupt> {
    let mut primes: Vec<_> = wheel_primes(0, n.into()).map(|p| p as u32).collect();
    primes.reserve(prime_count(n.into()) as usize);
    Sieve::new(0, n.into()).for_each_batch(control, |batch| {
        primes.extend(batch.iter().map(|&p| p as u32));
        Ok(())
    })?;
    Ok(primes)
}

/// Yields the primes of a range in batches. It must not be used again after an interrupt.
pub struct Cursor {
    windows: Windows,
    tested: usize,
    bitmap: Bitmap,
    /// The words of the bitmap that are still to be listed.
    unread: Range<usize>,
    /// Those of 2, 3 and 5 in the window that are still to be listed.
    unread_wheel_primes: Vec<u64>,
    batch: Vec<u64>,
}

impl Cursor {
    pub fn new(lo: u64, hi: u64) -> Self {
        Self::over(Windows::new(lo, hi, false))
    }

    pub fn descending(lo: u64, hi: u64) -> Self {
        Self::over(Windows::new(lo, hi, true))
    }

    fn over(windows: Windows) -> Self {
        Self {
            windows,
            tested: 0,
            bitmap: Bitmap::default(),
            unread: 0..0,
            unread_wheel_primes: Vec::new(),
            batch: Vec::new(),
        }
    }

    /// The next primes in the cursor's order: at least one, or `None` at the end.
    pub fn next_batch(&mut self, control: &Control) -> Result<Option<&[u64]>, Interrupt> {
        self.batch.clear();
        if self.tested < TESTED_PRIMES {
            self.test();
        }
        while self.batch.is_empty() {
            if !self.unread.is_empty() {
                control.check()?;
                self.read();
            } else if let Some((lo, hi)) = self.windows.next() {
                self.bitmap.fill(lo, hi, control)?;
                self.unread = 0..self.bitmap.segment().words.len();
                self.unread_wheel_primes.extend(wheel_primes(lo, hi));
            } else {
                return Ok(None);
            }
        }
        Ok(Some(&self.batch))
    }

    /// Fills the batch by testing. It gets one more prime than all the earlier batches together.
    fn test(&mut self) {
        self.batch.reserve(TESTED_PRIMES);
        while self.batch.len() <= self.tested
            && let Some((n, _)) = self.windows.cut(1)
        {
            if (n % 2 == 1 || n == WHEEL_PRIMES[0]) && is_prime(n) {
                self.batch.push(n);
            }
        }
        self.tested += self.batch.len();
    }

    /// Fills the batch from the next unread words of the bitmap.
    fn read(&mut self) {
        let Range { start, end } = self.unread;
        let len = BATCH_WORDS.min(end - start);
        let first = if self.windows.descending { end - len } else { start };
        self.unread = if self.windows.descending { start..first } else { first + len..end };
        if first == 0 {
            self.batch.append(&mut self.unread_wheel_primes);
        }
        let Segment { low, words } = self.bitmap.segment();
        Segment { low: low + first as u64 * WORD_SPAN, words: &words[first..first + len] }
            .append_to(&mut self.batch);
        if self.windows.descending {
            self.batch.reverse();
        }
    }
}
