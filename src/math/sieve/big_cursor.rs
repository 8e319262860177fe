//! Lists the primes of a range above 2^64, one at a time.
//!
//! A short window is sieved by the small primes, for as long as one more prime costs less than the
//! tests that it saves. A survivor takes the Baillie-PSW test only when the next prime is asked
//! for.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::wheel::Segment;
use super::wide::Block;
use crate::base::control::{Control, Interrupt, Meter};
use crate::math::primality::passes_baillie_psw;

/// From this many bits on, finding one prime takes long enough to share among threads.
const SHARED_BITS: usize = 512;

pub(crate) struct BigCursor {
    /// `lo..=hi` is the part of the range that has not been sieved yet.
    lo: UBig,
    hi: Option<UBig>,
    descending: bool,
    /// The offsets below count from this number.
    base: UBig,
    /// The window's primes that have not been returned yet, in the cursor's order.
    primes: VecDeque<u64>,
    /// The survivors that come after those primes, and are still untested.
    survivors: VecDeque<u64>,
}

impl BigCursor {
    /// Ascends through `lo..=hi`, or without end. `lo` is at least 2^64.
    pub(crate) fn new(lo: UBig, hi: Option<UBig>) -> Self {
        let (primes, survivors) = Default::default();
        Self { lo, hi, descending: false, base: UBig::ZERO, primes, survivors }
    }

    /// Descends through `lo..=hi`. `lo` is at least 2^64.
    pub(crate) fn descending(lo: UBig, hi: UBig) -> Self {
        Self { descending: true, ..Self::new(lo, Some(hi)) }
    }

    pub(crate) fn next(&mut self, control: &Control) -> Result<Option<UBig>, Interrupt> {
        loop {
            if let Some(offset) = self.primes.pop_front() {
                return Ok(Some(&self.base + offset));
            } else if !self.survivors.is_empty() {
                self.test_survivors(control)?;
            } else if self.hi.as_ref().is_some_and(|hi| *hi < self.lo) {
                return Ok(None);
            } else {
                self.sieve_window(control)?;
            }
        }
    }

    fn sieve_window(&mut self, control: &Control) -> Result<(), Interrupt> {
        let last = self.hi.as_ref().filter(|_| self.descending);
        let bits = last.unwrap_or(&self.lo).bit_len() as u64;
        let remaining = self.hi.as_ref().and_then(|hi| (hi - &self.lo + 1u8).try_into().ok());
        // A window of this length holds about six primes.
        let span = remaining.unwrap_or(u64::MAX).min(4 * bits);
        let first = last.map_or_else(|| self.lo.clone(), |last| last - (span - 1));
        let depth = (bits.saturating_mul(bits).saturating_mul(span) >> 14).clamp(512, 1 << 24);

        let block = Block::sieved(&first, span, depth, Meter::silent(control))?;
        let mut offsets = Vec::new();
        self.base = block.low.clone();
        Segment { low: 0, words: &block.into_words() }.append_to(&mut offsets);
        if self.descending {
            offsets.reverse();
            self.hi = Some(first - 1u8);
        } else {
            self.lo += span;
        }
        self.survivors = offsets.into();
        Ok(())
    }

    /// Tests the next survivor. Long numbers are instead tested on all threads until one is prime.
    fn test_survivors(&mut self, control: &Control) -> Result<(), Interrupt> {
        let count = if self.base.bit_len() < SHARED_BITS { 1 } else { self.survivors.len() };
        let found = AtomicBool::new(false);
        let verdicts = control.share(count, |jobs| {
            let mut verdicts = Vec::new();
            while !found.load(Relaxed)
                && let Some(job) = jobs.take()
            {
                let is_prime = passes_baillie_psw(&(&self.base + self.survivors[job]), control)?;
                found.fetch_or(is_prime, Relaxed);
                verdicts.push((job, is_prime));
            }
            Ok(verdicts)
        })?;
        // Jobs are taken in order and always finished, so the verdicts are for the first survivors.
        let mut verdicts = verdicts.concat();
        verdicts.sort_unstable();
        let tested = self.survivors.drain(..verdicts.len()).zip(verdicts);
        self.primes.extend(tested.filter_map(|(offset, (_, is_prime))| is_prime.then_some(offset)));
        Ok(())
    }
}
