//! The primes of a range above 2^64, one at a time.
//!
//! A window of odd numbers is sieved only as deep as a further prime costs less than the tests it
//! saves, and the survivors take the Baillie-PSW test when they are asked for.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::baillie_psw::passes_baillie_psw;
use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::poll::poller;

/// From this size the search for one prime outlasts the start of a thread many times over.
const SHARED_BITS: usize = 512;

pub(crate) struct BigCursor {
    /// The part of the range that no window has covered. `lo` is odd.
    lo: UBig,
    hi: Option<UBig>,
    descending: bool,
    /// The window's first number.
    base: UBig,
    /// Offsets from `base` in the order of travel: known primes, then untested survivors.
    primes: VecDeque<usize>,
    survivors: VecDeque<usize>,
}

impl BigCursor {
    /// Ascends through `lo..=hi`, or without end. `lo` is at least 2^64.
    pub(crate) fn new(lo: UBig, hi: Option<UBig>) -> Self {
        let (primes, survivors) = Default::default();
        Self { lo: lo | 1u8, hi, descending: false, base: UBig::ZERO, primes, survivors }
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
        let remaining = self.hi.as_ref().map(|hi| (hi - &self.lo) / 2u8 + 1u8);
        let last = remaining.as_ref().filter(|_| self.descending).map(|n| &self.lo + n * 2u8 - 2u8);
        let bits = last.as_ref().unwrap_or(&self.lo).bit_len();
        // A window holds about six primes.
        let odds = remaining.and_then(|n| n.try_into().ok()).unwrap_or(usize::MAX).min(2 * bits);
        let base = last.map_or_else(|| self.lo.clone(), |last| last - 2 * (odds - 1));

        let depth = (bits.saturating_mul(bits).saturating_mul(odds) >> 13).clamp(512, 1 << 24);
        let mut is_sieving_prime = vec![true; depth / 2 + 1];
        let mut survives = vec![true; odds];
        let mut poll = poller(&base, None, control);
        for p in (3..depth).step_by(2) {
            if is_sieving_prime[p / 2] {
                poll()?;
                cross_off(&mut is_sieving_prime, p.saturating_mul(p) / 2, p);
                let gap = (p - &base % p) % p;
                cross_off(&mut survives, (gap + gap % 2 * p) / 2, p);
            }
        }

        let offsets = (0..odds).filter(|&index| survives[index]).map(|index| 2 * index);
        if self.descending {
            self.survivors = offsets.rev().collect();
            self.hi = Some(&base - 1u8);
        } else {
            self.survivors = offsets.collect();
            self.lo += 2 * odds;
        }
        self.base = base;
        Ok(())
    }

    /// Tests the leading survivors: one if that is quick, or else on all threads up to a prime.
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
        // Every job that is taken is finished, so the verdicts have no gaps.
        let mut verdicts = verdicts.concat();
        verdicts.sort_unstable();
        let tested = self.survivors.drain(..verdicts.len()).zip(verdicts);
        self.primes.extend(tested.filter_map(|(offset, (_, is_prime))| is_prime.then_some(offset)));
        Ok(())
    }
}

fn cross_off(flags: &mut [bool], first: usize, step: usize) {
    flags.iter_mut().skip(first).step_by(step).for_each(|flag| *flag = false);
}
