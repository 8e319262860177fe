//! The self-initialising quadratic sieve, whose time depends on the size of `n` and not on that
//! of its factors. It takes over from the curves when a number has no small factor.
//!
//! It gathers squares that are, modulo `n`, products of a base of small primes. Some of these
//! relations multiply to a square on both sides, x² ≡ y², and then gcd(x - y, n) is a proper
//! divisor at least half the time.

mod base;
mod matrix;
mod polynomial;
mod sieve;

use std::collections::HashSet;
use std::collections::hash_map::{Entry, HashMap};
use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

use dashu_int::UBig;
use dashu_int::ops::Gcd;

use crate::control::{Control, Interrupt};
use base::Base;
use polynomial::Family;
use sieve::{Relation, Sieve};

/// The sizes served. Curves are faster below them, and above them the dense matrix is too large.
pub const BITS: RangeInclusive<usize> = 72..=256;
/// Relations beyond the size of the base; each halves the chance that all the squares are trivial.
const SURPLUS: usize = 24;
/// Far more than any number needs, so that running out of new polynomials cannot hang the search.
const MAX_FAMILIES: usize = 1 << 20;

#[derive(Default)]
struct Harvest {
    /// The leading coefficients used so far, since a repeat would only repeat its relations.
    families: HashSet<UBig>,
    /// Relations that wait for another with the same large prime.
    partial: HashMap<u64, Relation>,
    /// Relations in which `large` occurs squared.
    complete: Vec<Relation>,
}

impl Harvest {
    fn add(&mut self, mut relation: Relation) {
        if relation.large > 1 {
            match self.partial.entry(relation.large) {
                Entry::Vacant(entry) => {
                    entry.insert(relation);
                    return;
                }
                Entry::Occupied(entry) => {
                    relation.root *= &entry.get().root;
                    relation.factors.extend(&entry.get().factors);
                }
            }
        }
        self.complete.push(relation);
    }
}

/// A proper divisor of `n`, an odd composite that is no perfect power. `None` is very rare.
pub fn split(n: &UBig, control: &Control) -> Result<Option<UBig>, Interrupt> {
    let base = &Base::new(n, control)?;
    let relations = gather(base, control)?;
    let rows: Vec<_> = relations.iter().map(|relation| &relation.factors[..]).collect();
    let subsets = matrix::even_subsets(&rows, base.columns(), control)?;
    for subset in 0..u64::BITS {
        control.check()?;
        let members = relations.iter().zip(&subsets).filter(|(_, bits)| *bits >> subset & 1 == 1);
        let divisor = common_divisor(n, base, members.map(|(relation, _)| relation));
        if !divisor.is_one() && divisor != *n {
            return Ok(Some(divisor));
        }
    }
    Ok(None)
}

fn gather(base: &Base, control: &Control) -> Result<Vec<Relation>, Interrupt> {
    let wanted = base.columns() + SURPLUS;
    let shared = Mutex::new(Harvest::default());
    let harvest = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    control.share(MAX_FAMILIES, |jobs| {
        let mut sieve = Sieve::new(base);
        while let Some(job) = jobs.take() {
            let mut family = Family::new(base, job as u64);
            let mut has_polynomial = harvest().families.insert(family.a.clone());
            while has_polynomial {
                control.check()?;
                let relations = sieve.relations(&family);
                let mut harvest = harvest();
                relations.into_iter().for_each(|relation| harvest.add(relation));
                if harvest.complete.len() >= wanted {
                    return Ok(());
                }
                control.report(harvest.complete.len() as f64 / wanted as f64);
                drop(harvest);
                has_polynomial = family.advance();
            }
            control.check()?;
        }
        Ok(())
    })?;
    control.report(0.0);
    Ok(std::mem::take(&mut harvest().complete))
}

/// gcd(x + y, n), for relations whose product is x² ≡ y².
fn common_divisor<'a>(
    n: &UBig,
    base: &Base,
    relations: impl Iterator<Item = &'a Relation>,
) -> UBig {
    let (mut x, mut y) = (UBig::ONE, UBig::ONE);
    let mut unpaired = vec![false; base.columns()];
    for relation in relations {
        x = x * &relation.root % n;
        y *= relation.large;
        for &column in &relation.factors {
            unpaired[column as usize] ^= true;
            // The column after the primes stands for -1, whose square root may be left out.
            if let (false, Some(&prime)) =
                (unpaired[column as usize], base.primes.get(column as usize))
            {
                y *= prime;
            }
        }
        y %= n;
    }
    (x + y).gcd(n)
}
