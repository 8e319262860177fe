//! Counts and sums of primes below 2^64, in far less time than it takes to list them.
//!
//! [`Counter`] answers each query in the cheapest of three ways: from a table, by the sieve, or as
//! the difference of two runs of Gourdon's algorithm. `docs/counting.md` shows how the parts fit.

mod bitmap;
mod cofactors;
mod easy;
mod gaps;
mod gourdon;
mod hard;
#[cfg(test)]
mod kernel_tests;
mod lanes;
mod nth;
mod ordinary;
mod plan;
mod survivors;
mod table;
#[cfg(test)]
mod tests;
mod weight;
mod window;

use std::num::Wrapping;

use crate::control::{Control, Interrupt};
use crate::primes::shared::SharedTable;
use crate::primes::sieve;
use table::PrimeTable;
use weight::{Count, Sum, Total, Weight, ZERO};

/// The position of the largest prime below 2^64.
pub const PRIMES_BELOW_2_64: u64 = 425_656_284_035_217_743;

/// The table grows no further than this, at which it takes 45 MB.
const TABLE_LIMIT: u64 = 1 << 29;
/// The nanoseconds for each integer that the table covers.
const TABLE_COST: f64 = 0.25;
/// So few primes are found sooner by listing than by counting.
const LISTED_PRIMES: u64 = 64;
/// Below 2^64, π(x) and its estimate differ by less than this (Büthe, 2016).
const ESTIMATE_ERROR: f64 = 1e10;

/// Answers queries about ranges of primes, and speeds up when small ones keep coming. Every range
/// includes both ends and is empty when `hi < lo`.
#[derive(Clone, Default)]
pub struct Counter {
    table: SharedTable<PrimeTable>,
    /// The nanoseconds that a larger table would have saved.
    regret: f64,
}

impl Counter {
    /// The number of primes in the range.
    pub fn count(&mut self, lo: u64, hi: u64, control: &Control) -> Result<u64, Interrupt> {
        Ok(self.total::<Count>(lo, hi, control)?.0 as u64)
    }

    /// The sum of the primes in the range.
    pub fn sum(&mut self, lo: u64, hi: u64, control: &Control) -> Result<u128, Interrupt> {
        Ok(self.total::<Sum>(lo, hi, control)?.0)
    }

    /// About how many nanoseconds the count or the sum of the range takes on one core.
    pub fn cost(lo: u64, hi: u64, sums: bool) -> f64 {
        let up_to = |x| {
            sieve::cost(0, x).min(if sums { plan::cost::<Sum>(x) } else { plan::cost::<Count>(x) })
        };
        sieve::cost(lo, hi).min(up_to(hi) + if lo > 2 { up_to(lo - 1) } else { 0.0 })
    }

    /// The number of primes up to each of `bounds`, which are sorted.
    pub fn count_each(&mut self, bounds: &[u64], control: &Control) -> Result<Vec<u64>, Interrupt> {
        let is_close = |&lo: &u64, &hi: &u64| {
            hi - lo < plan::MIN_X || sieve::cost(lo, hi) < plan::cost::<Count>(hi)
        };
        let (known, rest) = bounds.split_at(bounds.partition_point(|&hi| self.table.covers(hi)));
        let mut counts: Vec<_> = known.iter().map(|&hi| self.table.count(hi) as u64).collect();
        for group in rest.chunk_by(is_close) {
            let (lo, hi) = (group[0], group[group.len() - 1]);
            let first = self.count(0, lo, control)?;
            counts.push(first);
            counts.extend(gaps::counts(group, control)?.iter().map(|count| first + count));
            self.consider_table(hi, sieve::cost(lo, hi), control)?;
        }
        Ok(counts)
    }

    /// The `n`th prime from `lo` on, counting from 1, or `None` if it is not below 2^64.
    pub fn nth(&mut self, lo: u64, n: u64, control: &Control) -> Result<Option<u64>, Interrupt> {
        if self.table.covers(lo) {
            let before = self.table.count(lo.saturating_sub(1)) as u64;
            if let Some(prime) = self.table.nth(before.saturating_add(n)) {
                return Ok(Some(prime));
            }
        }
        if n <= LISTED_PRIMES {
            return nth::list(lo, n, control);
        }
        let fewest_before = nth::estimated_count(lo as f64) - ESTIMATE_ERROR;
        if n > PRIMES_BELOW_2_64.saturating_sub(fewest_before as u64) || n > u64::MAX - lo {
            return Ok(None);
        }
        let guess = nth::guess(lo, n);
        let count = self.count(lo, guess, control)?;
        match guess.checked_add(1) {
            _ if count >= n => nth::walk(guess, count - n + 1, false, control),
            Some(next) => nth::walk(next, n - count, true, control),
            None => Ok(None),
        }
    }

    /// The `n`th prime from `hi` down, counting from 1, if there are that many.
    pub fn nth_down(
        &mut self,
        hi: u64,
        n: u64,
        control: &Control,
    ) -> Result<Option<u64>, Interrupt> {
        let span = n as f64 * (hi as f64 + 2.0).ln();
        // Far from the start of the primes, so the walk cannot run into it.
        if span < hi as f64 / 1024.0 && sieve::cost(hi - span as u64, hi) < plan::cost::<Count>(hi)
        {
            return nth::walk(hi, n, false, control);
        }
        match self.count(0, hi, control)?.checked_sub(n) {
            Some(before) => self.nth(0, before + 1, control),
            None => Ok(None),
        }
    }

    #[inline]
    fn total<W: Weight>(
        &mut self,
        lo: u64,
        hi: u64,
        control: &Control,
    ) -> Result<Total, Interrupt> {
        if hi < lo {
            Ok(ZERO)
        } else if self.table.covers(hi) {
            Ok(self.table.total::<W>(hi) - self.table.total::<W>(lo.saturating_sub(1)))
        } else {
            self.compute::<W>(lo, hi, control)
        }
    }

    fn compute<W: Weight>(
        &mut self,
        lo: u64,
        hi: u64,
        control: &Control,
    ) -> Result<Total, Interrupt> {
        let below = lo.saturating_sub(1);
        let by_sieve = sieve::cost(lo, hi);
        let mut by_engine = plan::cost::<W>(hi);
        if !self.table.covers(below) {
            by_engine += plan::cost::<W>(below).min(sieve::cost(0, below));
        }
        self.consider_table(hi, by_sieve.min(by_engine), control)?;
        if self.table.covers(hi) {
            self.total::<W>(lo, hi, control)
        } else if by_engine < by_sieve {
            let before = if below < 2 { ZERO } else { self.total::<W>(0, below, control)? };
            Ok(gourdon::total::<W>(hi, control)? - before)
        } else if W::SUMS {
            sieve::sum(lo, hi, control).map(Wrapping)
        } else {
            sieve::count(lo, hi, control).map(|count| Wrapping(count.into()))
        }
    }

    /// Extends the table past `hi` once the earlier queries have cost as much as that does, so that
    /// no run of queries takes more than a few times the best possible.
    fn consider_table(&mut self, hi: u64, cost: f64, control: &Control) -> Result<(), Interrupt> {
        if hi > TABLE_LIMIT || self.table.covers(hi) {
            return Ok(());
        }
        let bound = hi.max(plan::MIN_X).next_power_of_two();
        if self.regret < bound as f64 * TABLE_COST {
            self.regret += cost;
            return Ok(());
        }
        self.regret = 0.0;
        self.table.grow(|table| table.covers(bound), |table| table.extend(bound as u32, control))
    }
}
