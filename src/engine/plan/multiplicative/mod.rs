//! Reads a loop's body as a combination of multiplicative functions of its variable n.
//!
//! The body is followed with n as a product of unknown prime powers. Every value is known by a table
//! of its factor at each p^e, so whatever is read is proved for every n, and cannot fail.
//! `docs/internals/multiplicative.md` defines the terms and shows how the parts fit.

mod arithmetic;
mod at_prime;
mod builtins;
mod comparison;
mod conditions;
mod folds;
mod function;
mod local;
mod loops;
mod nodes;
mod numbers;
mod periodic;
mod reader;
mod scope;
mod symbol;
mod terms;

use std::ops::RangeInclusive;

pub use terms::{Reading, Term};

use super::query::{Query, Speculator};
use crate::base::error::Result;
use crate::lang::value::Members;
use reader::{Reader, Stop};
use scope::Sites;

/// Reads what each n of a range, which starts at 1 or later, adds to the query's sum or count.
/// Returns None unless that is proved within `budget` nanoseconds. If the query has a modulus, the
/// reading may be only congruent to it.
pub fn read(
    query: &Query,
    range: RangeInclusive<u64>,
    budget: f64,
    speculator: &mut dyn Speculator,
) -> Result<Option<Reading>> {
    read_members(query, Members::Integers, range, budget, speculator)
}

/// Does what [`read`] does for a range of primes too. Any other n then adds nothing.
pub fn read_members(
    query: &Query,
    members: Members,
    range: RangeInclusive<u64>,
    budget: f64,
    speculator: &mut dyn Speculator,
) -> Result<Option<Reading>> {
    let (mut sites, mut modulus) = (Sites::new(*range.end()), None);
    let deadline = speculator.work().cost() + budget as u64;
    if *range.start() == 0 || members == Members::TwinPrimes || !query.goal.is_total() {
        return Ok(None);
    }
    loop {
        let mut reader = Reader::new(query, &sites, speculator, deadline);
        (reader.is_above_one, reader.modulus) = (*range.start() > 1, modulus);
        match reader.body(members).and_then(|function| reader.reading(function)) {
            Ok(reading) => return Ok(Some(reading)),
            Err(Stop::Interrupted(error)) => return Err(error),
            Err(Stop::Refine { modulus, primes }) => {
                if !sites.refine(modulus, primes) {
                    return Ok(None);
                }
            }
            // A remainder by the modulus need not be understood, since it can be dropped.
            Err(Stop::Declined) if modulus != query.modulus => modulus = query.modulus,
            Err(Stop::Declined) => return Ok(None),
        }
    }
}
