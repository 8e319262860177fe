//! The Min_25 sieve: sums of arithmetic functions up to a limit, in about N^(3/4) steps.
//!
//! Write n = m·p, where the prime p is above those of m. An arithmetic function of n is then a
//! polynomial in p, so tables of the sums of powers of primes cover all the p at once, and only the
//! m are visited. `docs/internals/planner-sums.md` shows how the parts fit.

mod by_class;
mod expansion;
mod lucy;
mod outline;
mod query;
mod rows;
mod search;
mod signatures;
mod size;
mod tables;
#[cfg(test)]
mod tests;
mod walk;

use dashu_int::IBig;

use super::power_sums::wide::{Wide, add_each, to_big};
use crate::base::control::{Control, Interrupt, Meter};
pub use by_class::ByClass;
use outline::Outline;
pub use query::{Monomial, Query};
use search::Search;
use signatures::Automaton;
pub use signatures::{Signature, signatures};
use tables::Tables;

/// The sums of a query, by signature, residue and monomial.
#[derive(Debug)]
pub struct Totals {
    modulus: usize,
    monomials: usize,
    words_each: usize,
    words: Vec<u64>,
}

impl Totals {
    /// `signature` and `monomial` are indexes into the query's lists.
    pub fn get(&self, signature: usize, residue: u64, monomial: usize) -> IBig {
        let cell = (signature * self.modulus + residue as usize) * self.monomials + monomial;
        let words = &self.words[cell * self.words_each..][..self.words_each];
        // The words are in two's complement.
        to_big(words) - (IBig::from(words[words.len() - 1] >> 63) << (64 * words.len()))
    }
}

impl Query {
    /// Estimates the nanoseconds on one core. Returns None if the sums are too large, or need more
    /// than `memory` bytes.
    pub fn cost(&self, memory: usize) -> Option<f64> {
        Some(Outline::new(self, 1, memory, 0.0)?.cost)
    }

    /// [`Query::cost`] must have accepted this `memory`.
    pub fn run(&self, memory: usize, control: &Control) -> Result<Totals, Interrupt> {
        control.check()?;
        let outline = Outline::new(self, 1, memory, 0.0).expect("the query has a cost");
        self.follow(&outline, &Meter::open_ended(control, outline.cost))
    }

    fn follow(&self, outline: &Outline, progress: &Meter) -> Result<Totals, Interrupt> {
        let words = match outline.words {
            1 => self.sum::<1>(outline, progress),
            2 => self.sum::<2>(outline, progress),
            _ => self.sum::<4>(outline, progress),
        }?;
        let (modulus, monomials) = (self.modulus as usize, self.monomials.len());
        Ok(Totals { modulus, monomials, words_each: outline.words, words })
    }

    fn sum<const L: usize>(
        &self,
        outline: &Outline,
        progress: &Meter,
    ) -> Result<Vec<u64>, Interrupt> {
        let automaton = Automaton::new(&self.signatures, self.limit, &mut progress.clone())?;
        let mut tables = Tables::<L>::new(outline, progress)?;
        let cells = self.signatures.len() * self.modulus as usize * self.monomials.len();
        let team = progress.team(outline.spare_memory, outline.totals_bytes);
        let mut totals = vec![Wide::ZERO; cells];
        for band in outline.bands() {
            tables.load(band, progress)?;
            // The number of jobs is not known until the search has met them all.
            let shares = team.share(usize::MAX, |jobs| {
                Search::run(outline, &tables, &automaton, cells, jobs, progress.clone())
            })?;
            shares.iter().for_each(|share| add_each(&mut totals, share));
        }
        Ok(totals.into_iter().map(|total| total.0).collect::<Vec<_>>().into_flattened())
    }
}
