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
mod finder;
mod folds;
mod function;
mod interpolation;
mod local;
mod loops;
mod nodes;
mod numbers;
mod parts;
mod periodic;
mod reader;
mod scope;
mod symbol;
mod terms;

use std::ops::RangeInclusive;

pub use finder::tabulations;
pub use terms::{Reading, Term};

use super::query::{Query, Speculator};
use super::tabulation::Outcome;
use crate::base::error::Result;
use crate::lang::value::Members;
use crate::math::sieve::factors::Tabulated;
use parts::Part;
use reader::{Reader, Stop, attempt};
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
    if *range.start() == 0 || members == Members::TwinPrimes || !query.goal.is_total() {
        return Ok(None);
    }
    let deadline = speculator.work().cost() + budget as u64;
    let mut modulus = None;
    refining(*range.end(), |sites| {
        loop {
            let mut reader = Reader::new(query, sites, speculator, deadline);
            (reader.is_above_one, reader.modulus) = (*range.start() > 1, modulus);
            match attempt(reader.body(members))? {
                // A remainder by the modulus need not be understood, since it can be dropped.
                None if modulus != query.modulus => modulus = query.modulus,
                reading => return reading.ok_or(Stop::Declined),
            }
        }
    })
}

/// Reads a part of a body as a function of its argument, from 1 to `limit`. Returns None unless that
/// is proved within `budget` nanoseconds, and the part loops over primes or divisors.
fn tabulate(
    part: &Part,
    limit: u64,
    budget: f64,
    speculator: &mut dyn Speculator,
) -> Result<Option<(Tabulated, Outcome)>> {
    let query = Query::of(part.program, usize::MAX, &[], part.node, 0);
    let deadline = speculator.work().cost() + budget as u64;
    refining(limit, |sites| Reader::new(&query, sites, speculator, deadline).part(part))
}

/// Starts a reading again for as long as it asks for finer sites.
fn refining<T>(limit: u64, mut read: impl FnMut(&Sites) -> reader::Result<T>) -> Result<Option<T>> {
    let mut sites = Sites::new(limit);
    loop {
        match read(&sites) {
            Ok(reading) => return Ok(Some(reading)),
            Err(Stop::Interrupted(error)) => return Err(error),
            Err(Stop::Refine { modulus, primes }) => {
                if !sites.refine(modulus, primes) {
                    return Ok(None);
                }
            }
            Err(Stop::Declined) => return Ok(None),
        }
    }
}
