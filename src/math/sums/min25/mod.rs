//! Sums over all the integers up to a limit, grouped by prime signature, without listing them.
//!
//! Write n = m·p, where the prime p is above those of m. Every feature of n is constant or linear
//! in p, so tables of prime sums give all the p at once, and only the m are walked: the second
//! half of the sieve known as min_25's. `docs/planner-sums.md` shows how the parts fit.

mod census;
mod expansion;
mod outline;
mod signatures;
mod tables;
#[cfg(test)]
mod tests;
mod walker;

use std::ops::RangeInclusive;

use dashu_int::UBig;

use super::power_sums::progress::Progress;
use super::power_sums::wide::{add_each, to_big};
use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::functions::Feature;
use outline::Outline;
use signatures::Automaton;
pub use signatures::{Signature, signatures};
use tables::Tables;
use walker::Walker;

/// A power of n times a product of its features. Those that the signature decides are not served.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Monomial {
    pub power: u32,
    pub features: Vec<Feature>,
}

/// The sum of each monomial over the n from 2 to `limit`, for each signature and residue.
#[derive(Clone, Debug)]
pub struct Query {
    pub limit: u64,
    /// Only the n whose primes all lie in here count.
    pub primes: RangeInclusive<u64>,
    pub modulus: u64,
    /// Distinct.
    pub signatures: Vec<Signature>,
    pub monomials: Vec<Monomial>,
}

#[derive(Debug)]
pub struct Totals {
    modulus: usize,
    monomials: usize,
    words_each: usize,
    words: Vec<u64>,
}

impl Totals {
    /// `signature` and `monomial` are places in the query.
    pub fn get(&self, signature: usize, residue: u64, monomial: usize) -> UBig {
        let cell = (signature * self.modulus + residue as usize) * self.monomials + monomial;
        to_big(&self.words[cell * self.words_each..][..self.words_each])
    }
}

impl Query {
    /// In nanoseconds on one core. None if the sums are too large, or need more `memory` bytes.
    pub fn cost(&self, memory: usize) -> Option<f64> {
        Some(Outline::new(self, 1, memory)?.cost)
    }

    /// [`Query::cost`] must have accepted this `memory`.
    pub fn run(&self, memory: usize, control: &Control) -> Result<Totals, Interrupt> {
        control.check()?;
        let outline = Outline::new(self, 1, memory).expect("the query has a cost");
        self.follow(&outline, &Progress::new(control, outline.cost))
    }

    fn follow(&self, outline: &Outline, progress: &Progress) -> Result<Totals, Interrupt> {
        let words = match outline.words {
            1 => self.walk::<1>(outline, progress),
            2 => self.walk::<2>(outline, progress),
            _ => self.walk::<4>(outline, progress),
        }?;
        let (modulus, monomials) = (self.modulus as usize, self.monomials.len());
        Ok(Totals { modulus, monomials, words_each: outline.words, words })
    }

    fn walk<const L: usize>(
        &self,
        outline: &Outline,
        progress: &Progress,
    ) -> Result<Vec<u64>, Interrupt> {
        let automaton = Automaton::new(&self.signatures, self.limit, &mut progress.meter())?;
        let tables = Tables::<L>::new(outline, progress)?;
        let cells = self.signatures.len() * self.modulus as usize * self.monomials.len();
        let team = progress.team(outline.spare_memory, outline.totals_bytes);
        // Only the walk itself finds out how many jobs there are.
        let mut shares = team.share(usize::MAX, |jobs| {
            Walker::walk(outline, &tables, &automaton, cells, jobs, progress.meter())
        })?;
        let mut totals = shares.swap_remove(0);
        shares.into_iter().for_each(|share| add_each(&mut totals, &share));
        Ok(totals.into_iter().map(|total| total.0).collect::<Vec<_>>().into_flattened())
    }
}
