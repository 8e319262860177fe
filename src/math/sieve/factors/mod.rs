//! Factors an arithmetic progression a segment at a time, keeping only what is asked for.
//!
//! The multiples of a prime power among the terms are evenly spaced, so each is reached without a
//! division. Once the primes up to the square root are out, what is left of a term is 1 or a prime.
//! `docs/planner-sieves.md` has the reasons.

mod column;
mod hits;
mod lists;
#[cfg(test)]
mod tests;

use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::bits::inverse;
use crate::math::arithmetic::functions::Feature;
use column::Column;
use hits::{BLOCK, Hits, LargePrimes, Terms};
use lists::Lists;

/// The primes up to this are stored, and larger ones are sieved again for each segment.
const LARGEST_STORED: u64 = 1 << 26;
const WINDOW_BYTES: u64 = 8 << 20;
/// σ(n) is less than this many times n, for any n below 2^63.
const GREATEST_ABUNDANCY: u64 = 7;

// Nanoseconds on one core.
const SEGMENT_COST: f64 = 500.0;
const SMALL_PRIME_COST: f64 = 50.0;
const SIEVED_PRIME_COST: f64 = 2.0;
const INVERSE_COST_A_BIT: f64 = 2.0;
const FIRST_HIT_COST: f64 = 5.0;
const LARGE_HIT_COST: f64 = 7.0;
const COLUMN_COST: f64 = 1.5;
const LISTS_COST: f64 = 4.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wanted {
    pub features: Vec<Feature>,
    /// Whole factorisations too.
    pub lists: bool,
}

/// Serves the progressions with one step whose terms are from 1 to `greatest`, below 2^63.
pub struct FactorSieve {
    step: u64,
    greatest: u64,
    wanted: Wanted,
    large_primes: LargePrimes,
}

/// The factorisations of a segment.
pub struct Factored {
    terms: Terms,
    /// The step is 2^`twos` times an odd number, which has this inverse modulo 2^64.
    twos: u32,
    inverse: u64,
    columns: Vec<(Feature, Vec<i64>)>,
    lists: Option<Lists>,
}

impl FactorSieve {
    /// The nanoseconds that one core takes for so many terms, set-up included. None for a step of
    /// 0, or terms that reach 2^63.
    pub fn cost(step: u64, greatest: u64, terms: u64, wanted: &Wanted) -> Option<f64> {
        if step == 0 || greatest >> 63 != 0 {
            return None;
        }
        let root = greatest.isqrt();
        let [small, stored, all] = [hits::SMALL_LIMIT, LARGEST_STORED, root]
            .map(|limit| rough_prime_count(limit.min(root)));
        let a_prime = SIEVED_PRIME_COST + INVERSE_COST_A_BIT * f64::from(step.ilog2().min(26));
        let columns = 1.0 + wanted.features.len() as f64;
        let a_segment = SEGMENT_COST
            + small * SMALL_PRIME_COST * columns
            + (all - small) * FIRST_HIT_COST * if step == 1 { 1.0 } else { 1.5 }
            + (all - stored) * a_prime;
        // By Mertens, the sum of 1/p grows as ln ln p.
        let large_hits = ((root as f64).ln() / (hits::SMALL_LIMIT as f64).ln()).max(1.0).ln();
        let a_term = columns * (COLUMN_COST + large_hits)
            + large_hits * LARGE_HIT_COST
            + if wanted.lists { LISTS_COST * (1.0 + 4.0 * large_hits) } else { 0.0 };
        let segments = terms.div_ceil(window(step, greatest, wanted)) as f64;
        Some((stored - small) * a_prime + segments * a_segment + terms as f64 * a_term)
    }

    /// `terms` is about how many will be asked for in all.
    pub fn new(
        step: u64,
        greatest: u64,
        terms: u64,
        mut wanted: Wanted,
        control: &Control,
    ) -> Result<Self, Interrupt> {
        assert!(step >= 1 && greatest >> 63 == 0);
        wanted.features.sort_unstable();
        wanted.features.dedup();
        if greatest > i64::MAX as u64 / GREATEST_ABUNDANCY {
            wanted.features.retain(|&feature| feature != Feature::DivisorSum);
        }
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
        let terms = Terms { first, step: self.step, len };
        let span = (len as u64 - 1).checked_mul(self.step);
        assert!(first >= 1 && span.is_some_and(|span| first.saturating_add(span) <= self.greatest));
        let mut hits = Hits::new(terms, &self.large_primes, control)?;
        let smooth_parts = Column::new(None, &hits);
        let new_column = |&feature| (Column::new(Some(feature), &hits), Vec::with_capacity(len));
        let mut columns: Vec<_> = self.wanted.features.iter().map(new_column).collect();
        let mut lists = self.wanted.lists.then(|| Lists::new(len));
        let mut cofactors = Vec::new();
        while hits.advance() {
            control.check()?;
            cofactors.clear();
            smooth_parts.append(&hits, &[], &mut cofactors);
            column::divide_terms(hits.block, &mut cofactors);
            for (column, values) in &mut columns {
                column.append(&hits, &cofactors, values);
            }
            if let Some(lists) = &mut lists {
                lists.append(&hits, &cofactors);
            }
        }
        let values = columns.into_iter().map(|(_, values)| values);
        let mut columns: Vec<_> = self.wanted.features.iter().copied().zip(values).collect();
        for (feature, values) in columns.iter_mut().filter(|_| first == 1) {
            values[0] = feature.of(&[]).unwrap_or(0) as i64;
        }
        let twos = self.step.trailing_zeros();
        Ok(Factored { terms, twos, inverse: inverse(self.step >> twos), columns, lists })
    }
}

impl Factored {
    /// None unless the value is one of the terms.
    #[inline]
    pub fn position(&self, value: u64) -> Option<usize> {
        // This is the quotient by the step if that is exact, and otherwise beyond any term.
        let distance = value.wrapping_sub(self.terms.first);
        let quotient = distance.wrapping_mul(self.inverse).rotate_right(self.twos);
        (quotient < self.terms.len as u64).then_some(quotient as usize)
    }

    /// The feature by position, unless it was not wanted or might not fit. The least and the
    /// greatest factor of 1 are stored as 0.
    pub fn column(&self, feature: Feature) -> Option<&[i64]> {
        self.columns.iter().find(|column| column.0 == feature).map(|column| &column.1[..])
    }

    pub fn has_lists(&self) -> bool {
        self.lists.is_some()
    }

    /// Visits a term's primes in rising order, each as often as it divides. It needs the lists.
    #[inline]
    pub fn each_prime(&self, position: usize, mut visit: impl FnMut(u64)) {
        let lists = self.lists.as_ref().expect("lists were wanted");
        (0..self.terms.at(position).trailing_zeros()).for_each(|_| visit(2));
        lists.each_odd_prime(position, visit);
    }
}

/// Enough terms to repay finding each prime's first hit, if they fit.
fn window(step: u64, greatest: u64, wanted: &Wanted) -> u64 {
    // The odd primes of the step may be in every list.
    let list = 24 + 4 * u64::from((step >> step.trailing_zeros()).ilog(3));
    let bytes = 8 * wanted.features.len() as u64 + if wanted.lists { list } else { 0 };
    let efficient = (4.0 * rough_prime_count(greatest.isqrt())) as u64;
    efficient.max(1 << 17).min(WINDOW_BYTES / bytes.max(8)) / BLOCK as u64 * BLOCK as u64
}

fn rough_prime_count(limit: u64) -> f64 {
    limit as f64 / ((limit as f64).ln() - 1.0).max(1.0)
}
