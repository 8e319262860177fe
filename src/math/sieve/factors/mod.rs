//! Factors an arithmetic progression a segment at a time, keeping only what is asked for.
//!
//! The multiples of a prime power among the terms are evenly spaced, so each is reached without a
//! division. Once the primes up to the square root are out, what is left of a term is 1 or a prime.
//! `docs/internals/planner-sieves.md` has the reasons.

mod column;
mod factored;
mod hits;
mod lists;
mod tabulated;
#[cfg(test)]
mod tests;
mod values;

use std::sync::Arc;

use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::estimate::{prime_count, reciprocal_sum};
use crate::math::arithmetic::functions::ArithmeticFunction;
use column::Column;
pub use factored::Factored;
use hits::{BLOCK, Hits, LargePrimes, Terms};
use lists::Lists;
pub use tabulated::{Checked, Tabulated, Term};
pub use values::ValueSieve;

/// The primes up to this are stored, and larger ones are sieved again for each segment.
const LARGEST_STORED: u64 = 1 << 26;
const WINDOW_BYTES: u64 = 8 << 20;

// These costs are nanoseconds on one core.
const SEGMENT_COST: f64 = 500.0;
const SMALL_PRIME_COST: f64 = 50.0;
const SIEVED_PRIME_COST: f64 = 2.0;
const INVERSE_COST_PER_BIT: f64 = 2.0;
const FIRST_HIT_COST: f64 = 5.0;
const LARGE_HIT_COST: f64 = 7.0;
const COLUMN_COST: f64 = 1.5;
const LISTS_COST: f64 = 4.0;
/// A term of a tabulated function costs as much as this many columns.
const COLUMNS_PER_TERM: usize = 6;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wanted {
    pub functions: Vec<ArithmeticFunction>,
    pub tabulated: Vec<Arc<Tabulated>>,
    /// Whether whole factorisations are wanted too.
    pub lists: bool,
}

/// A sieve for the progressions with one step, whose terms are from 1 to `greatest`, below 2^63.
pub struct FactorSieve {
    step: u64,
    greatest: u64,
    wanted: Wanted,
    large_primes: LargePrimes,
}

impl FactorSieve {
    /// Estimates the nanoseconds that one core takes for so many terms, set-up included. Returns
    /// None for a step of 0, or for terms that reach 2^63.
    pub fn cost(step: u64, greatest: u64, terms: u64, wanted: &Wanted) -> Option<f64> {
        if step == 0 || greatest >> 63 != 0 {
            return None;
        }
        let root = greatest.isqrt();
        let [small, stored, all] = [hits::SMALL_LIMIT, LARGEST_STORED, root]
            .map(|limit| prime_count(limit.min(root) as f64));
        let per_prime = SIEVED_PRIME_COST + INVERSE_COST_PER_BIT * f64::from(step.ilog2().min(26));
        let passes: usize = wanted.tabulated.iter().map(|it| it.terms.len()).sum();
        let columns = (1 + wanted.functions.len() + COLUMNS_PER_TERM * passes) as f64;
        let per_segment = SEGMENT_COST
            + small * SMALL_PRIME_COST * columns
            + (all - small) * FIRST_HIT_COST * if step == 1 { 1.0 } else { 1.5 }
            + (all - stored) * per_prime;
        let large_hits = reciprocal_sum(hits::SMALL_LIMIT as f64, root as f64);
        let per_term = columns * (COLUMN_COST + large_hits)
            + large_hits * LARGE_HIT_COST
            + if wanted.lists { LISTS_COST * (1.0 + 4.0 * large_hits) } else { 0.0 };
        let segments = terms.div_ceil(window(step, greatest, wanted)) as f64;
        Some((stored - small) * per_prime + segments * per_segment + terms as f64 * per_term)
    }

    /// `terms` is about how many terms will be factored in all.
    pub fn new(
        step: u64,
        greatest: u64,
        terms: u64,
        mut wanted: Wanted,
        control: &Control,
    ) -> Result<Self, Interrupt> {
        assert!(step >= 1 && greatest >> 63 == 0);
        wanted.functions.sort_unstable();
        wanted.functions.dedup();
        wanted.functions.retain(|function| greatest <= function.growth().most_in_i64);
        // One segment reads each prime once, so storing many would gain nothing.
        let is_reused = terms > window(step, greatest, &wanted);
        let stored = greatest.isqrt().min(if is_reused { LARGEST_STORED } else { 1 << 20 });
        Ok(Self { step, greatest, wanted, large_primes: LargePrimes::new(step, stored, control)? })
    }

    pub fn bytes(&self) -> usize {
        self.large_primes.bytes()
    }

    /// The number of terms at which `segment` is efficient.
    pub fn window(&self) -> u64 {
        window(self.step, self.greatest, &self.wanted)
    }

    /// Factors `len` terms from `first`, on this thread.
    pub fn segment(
        &self,
        first: u64,
        len: usize,
        control: &Control,
    ) -> Result<Factored, Interrupt> {
        let (terms, hits) = self.hits(first, len, control)?;
        let new_column = |&it| (it, Column::new(Some(it), &hits), Vec::with_capacity(len));
        let mut columns: Vec<_> = self.wanted.functions.iter().map(new_column).collect();
        let mut lists = self.wanted.lists.then(|| Lists::new(len));
        each_block(hits, control, |hits, cofactors| {
            for (_, column, values) in &mut columns {
                column.append(hits, cofactors, values);
            }
            if let Some(lists) = &mut lists {
                lists.append(hits, cofactors);
            }
        })?;
        columns.retain(|(_, column, _)| !column.is_spoiled.get());
        let mut columns: Vec<_> = columns.into_iter().map(|(it, _, values)| (it, values)).collect();
        for (function, values) in columns.iter_mut().filter(|_| first == 1) {
            values[0] = function.of::<i128>(&[]).unwrap_or(0) as i64;
        }
        Ok(Factored::of_progression(terms, columns, lists))
    }

    /// Does for the tabulated functions what `segment` does for the others.
    pub fn tabulate(
        &self,
        first: u64,
        len: usize,
        control: &Control,
    ) -> Result<Factored, Interrupt> {
        let ((terms, hits), functions) = (self.hits(first, len, control)?, &self.wanted.tabulated);
        let at_runs: Vec<_> = functions.iter().map(|it| it.at_runs(&hits)).collect();
        let mut factored = Factored::of_progression(terms, Vec::new(), None);
        factored.tabulated =
            functions.iter().map(|it| (it.clone(), Vec::with_capacity(len))).collect();
        each_block(hits, control, |hits, cofactors| {
            for ((function, values), at_runs) in factored.tabulated.iter_mut().zip(&at_runs) {
                function.append(hits, at_runs, cofactors, values);
            }
        })?;
        Ok(factored)
    }

    fn hits(&self, first: u64, len: usize, control: &Control) -> Result<(Terms, Hits), Interrupt> {
        let terms = Terms { first, step: self.step, len };
        let span = (len as u64 - 1).checked_mul(self.step);
        assert!(first >= 1 && span.is_some_and(|span| first.saturating_add(span) <= self.greatest));
        Ok((terms, Hits::new(terms, &self.large_primes, control)?))
    }
}

/// Visits the hits of each block, with what they leave of each term: 1 or a prime.
fn each_block(
    mut hits: Hits,
    control: &Control,
    mut visit: impl FnMut(&Hits, &[i64]),
) -> Result<(), Interrupt> {
    let (smooth_parts, mut cofactors) = (Column::new(None, &hits), Vec::new());
    while hits.advance() {
        control.check()?;
        cofactors.clear();
        smooth_parts.append(&hits, &[], &mut cofactors);
        column::divide_terms(hits.block, &mut cofactors);
        visit(&hits, &cofactors);
    }
    Ok(())
}

/// A window has enough terms to repay finding each prime's first hit, if they fit in memory.
fn window(step: u64, greatest: u64, wanted: &Wanted) -> u64 {
    // The odd primes of the step may be in every list.
    let list = 24 + 4 * u64::from((step >> step.trailing_zeros()).ilog(3));
    let bytes = 8 * (wanted.functions.len() + wanted.tabulated.len()) as u64
        + if wanted.lists { list } else { 0 };
    let efficient = (4.0 * prime_count(greatest.isqrt() as f64)) as u64;
    efficient.max(1 << 17).min(WINDOW_BYTES / bytes.max(8)) / BLOCK as u64 * BLOCK as u64
}
