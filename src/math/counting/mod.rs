//! Counts and sums of primes up to 10^24, in far less time than it takes to list them.
//!
//! [`Counter`] answers each query in the cheapest of three ways: from a table, by sieving, or as
//! the difference of two runs of Gourdon's algorithm. `gourdon.rs` defines the terms that this
//! folder uses, and `docs/internals/counting.md` shows how the parts fit.

mod bitmap;
pub mod by_factors;
mod by_sieve;
mod cofactors;
mod dividend;
mod easy_leaves;
mod gourdon;
mod hard_leaves;
#[cfg(test)]
mod kernel_tests;
mod lanes;
mod large_primes;
mod leaf_run;
mod legendre;
mod limits;
mod many_bounds;
mod nth;
mod ordinary_leaves;
mod parameters;
mod phi_sieve;
mod prime_table;
mod tables;
#[cfg(test)]
mod tests;
mod weight;
#[cfg(test)]
mod wide_tests;
mod window;

use dashu_int::UBig;

use crate::base::control::{Control, Interrupt, Meter, Steps};
use crate::math::arithmetic::estimate;
use crate::math::arithmetic::shared_table::SharedTable;
pub use limits::{IS_SHORT_OF_MEMORY, LIMIT, LIMIT_NAME, PRIMES_BELOW_2_64, PRIMES_TO_LIMIT};
use prime_table::{PrimeTable, TABLE_COST};
use weight::{Count, Sum, Total, Weight, ZERO};

/// The table grows no further than this, at which it takes 45 MB.
const TABLE_LIMIT: u128 = 1 << 29;

/// Answers queries about ranges of primes, and speeds up when small ones keep coming. Every range
/// includes both ends and is empty when `hi < lo`. No bound may pass [`LIMIT`].
#[derive(Clone, Default)]
pub struct Counter {
    table: SharedTable<PrimeTable>,
    /// The nanoseconds that a larger table would have saved the queries so far.
    missed_savings: f64,
}

impl Counter {
    /// The number of primes in the range.
    pub fn count(&mut self, lo: u128, hi: u128, control: &Control) -> Result<u128, Interrupt> {
        Ok(self.total::<Count>(lo, hi, control)?.0)
    }

    /// The sum of the primes in the range.
    pub fn sum(&mut self, lo: u128, hi: u128, control: &Control) -> Result<UBig, Interrupt> {
        let wrapped = self.total::<Sum>(lo, hi, control)?.0;
        let may_wrap = lo <= hi && hi > u64::MAX.into();
        Ok(if may_wrap { estimate::whole_sum(lo, hi, wrapped, 128) } else { wrapped.into() })
    }

    /// About how many nanoseconds the count or the sum of the range takes on one core.
    pub fn cost(lo: u128, hi: u128, sums: bool) -> f64 {
        let by_gourdon = if sums { gourdon::cost::<Sum> } else { gourdon::cost::<Count> };
        let up_to = |x| by_sieve::cost(0, x).min(by_gourdon(x));
        by_sieve::cost(lo, hi).min(up_to(hi) + if lo > 2 { up_to(lo - 1) } else { 0.0 })
    }

    #[inline]
    fn total<W: Weight>(
        &mut self,
        lo: u128,
        hi: u128,
        control: &Control,
    ) -> Result<Total, Interrupt> {
        if hi < lo {
            Ok(ZERO)
        } else if self.table.covers(hi) {
            let up_to = |bound: u128| self.table.total::<W>(bound as u64);
            Ok(up_to(hi) - up_to(lo.saturating_sub(1)))
        } else {
            self.compute::<W>(lo, hi, control)
        }
    }

    /// Answers a query that the table does not cover.
    fn compute<W: Weight>(
        &mut self,
        lo: u128,
        hi: u128,
        control: &Control,
    ) -> Result<Total, Interrupt> {
        let below = lo.saturating_sub(1);
        let (by_sieve, upper) = (by_sieve::cost(lo, hi), gourdon::cost::<W>(hi));
        let lower = match self.table.covers(below) {
            true => 0.0,
            false => gourdon::cost::<W>(below).min(by_sieve::cost(0, below)),
        };
        let by_gourdon = lower + upper;
        self.consider_table(hi, by_sieve.min(by_gourdon), control)?;
        if self.table.covers(hi) {
            self.total::<W>(lo, hi, control)
        } else if by_gourdon < by_sieve {
            let mut steps = Steps::new(control, by_gourdon);
            let before =
                if below < 2 { ZERO } else { self.total::<W>(0, below, &steps.next(lower))? };
            Ok(gourdon::total::<W>(hi, &steps.next(upper))? - before)
        } else {
            by_sieve::total::<W>(lo, hi, control)
        }
    }

    /// Extends the table past `hi` once the queries that missed it have cost as much as extending
    /// it will. So no series of queries takes more than a few times the least possible time.
    fn consider_table(&mut self, hi: u128, cost: f64, control: &Control) -> Result<(), Interrupt> {
        if hi > TABLE_LIMIT || self.table.covers(hi) {
            return Ok(());
        }
        let bound = hi.max(parameters::MIN_X).next_power_of_two();
        if self.missed_savings < bound as f64 * TABLE_COST {
            self.missed_savings += cost;
            return Ok(());
        }
        self.missed_savings = 0.0;
        let meter = &mut Meter::silent(control);
        self.table.grow(|table| table.covers(bound), |table| table.extend(bound as u32, meter))
    }
}
