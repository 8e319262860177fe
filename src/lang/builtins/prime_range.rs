//! Ranges of primes with any bounds. To list one, the sieve serves the part below 2^64, and the
//! part above is tested one number at a time.

use dashu_int::{IBig, UBig};

use crate::base::error::{Error, Result};
use crate::lang::value::{End, Members, Number, Range, Value};
use crate::lang::workspace::Workspace;
use crate::math::counting::{IS_SHORT_OF_MEMORY, LIMIT, LIMIT_NAME, PRIMES_TO_LIMIT};
use crate::math::primality::{is_prime, is_prime_big};
use crate::math::sieve::{BigCursor, Cursor};

/// Returns the bounds of the range's part from 0 to `most`, if it has one.
fn part_up_to(range: &Range, most: u128) -> Option<(u128, u128)> {
    let low = if range.low < IBig::ZERO { 0 } else { u128::try_from(&range.low).ok()? };
    let high = match &range.high {
        Some(high) if *high < IBig::ZERO => return None,
        Some(high) => u128::try_from(high).unwrap_or(most).min(most),
        None => most,
    };
    (low <= high).then_some((low, high))
}

/// Returns the bounds of the range's part below 2^64, if it has one.
pub fn lower_part(range: &Range) -> Option<(u64, u64)> {
    part_up_to(range, u64::MAX.into()).map(|(low, high)| (low as u64, high as u64))
}

/// Returns the bounds of the part that is within the limit on counting, if there is one.
pub fn counted_part(range: &Range) -> Option<(u128, u128)> {
    part_up_to(range, LIMIT)
}

/// Whether the range ends by the counter's limit.
pub fn is_counted(range: &Range) -> bool {
    range
        .high
        .as_ref()
        .is_some_and(|high| u128::try_from(high).map_or(*high < IBig::ZERO, |high| high <= LIMIT))
}

/// Returns the range's part from 2^64 on, if it has one.
pub fn upper_part(range: &Range) -> Option<Range> {
    let low = (&range.low).max(&IBig::from(1u128 << 64)).clone();
    range.high.as_ref().is_none_or(|high| *high >= low).then(|| Range { low, ..range.clone() })
}

/// Builds the error for passing the limit on counting, which is lower on a 32-bit machine.
pub fn at_the_limit(message: String) -> Error {
    match IS_SHORT_OF_MEMORY {
        true => Error::new(message).help("with 64-bit addresses, the limit is 1e24"),
        false => Error::new(message),
    }
}

pub fn beyond_the_counter() -> Error {
    at_the_limit(format!(
        "primes are counted only up to {LIMIT_NAME}, where there are {PRIMES_TO_LIMIT}"
    ))
}

/// Finds the first or the last prime of the range.
pub fn end_prime(work: &mut Workspace, range: &Range, end: End) -> Result<Option<Value>> {
    Ok(PrimeCursor::new(range, end).next(work)?.map(|found| match found {
        Found::Words(words) => words[0].into(),
        Found::Big(prime) => prime.into(),
    }))
}

/// The primes or the twin primes of a range, from one of its ends.
pub struct PrimeCursor {
    twins: bool,
    from: End,
    lower: Option<Cursor>,
    upper: Option<BigCursor>,
}

/// The next members of a range. There is at least one.
pub enum Found {
    Words(Vec<u64>),
    Big(Number),
}

impl PrimeCursor {
    /// Only a finite range can be iterated from its last end.
    pub fn new(range: &Range, from: End) -> Self {
        let lower = lower_part(range).map(|(low, high)| match from {
            End::First => Cursor::new(low, high),
            End::Last => Cursor::descending(low, high),
        });
        let magnitude = |bound: IBig| -> UBig { bound.into_parts().1 };
        let upper = upper_part(range).map(|part| match (from, part.high.map(magnitude)) {
            (End::Last, Some(high)) => BigCursor::descending(magnitude(part.low), high),
            (_, high) => BigCursor::new(magnitude(part.low), high),
        });
        Self { twins: range.members == Members::TwinPrimes, from, lower, upper }
    }

    /// Whether only members above 2^64 are left, each of which takes a search.
    pub fn is_testing(&self) -> bool {
        self.lower.is_none() && self.upper.is_some()
    }

    pub fn next(&mut self, work: &mut Workspace) -> Result<Option<Found>> {
        let mut found = None;
        if self.from == End::Last {
            found = self.next_big(work)?;
        }
        if found.is_none() {
            found = self.next_words(work)?;
        }
        if found.is_none() { self.next_big(work) } else { Ok(found) }
    }

    fn next_words(&mut self, work: &mut Workspace) -> Result<Option<Found>> {
        while let Some(cursor) = &mut self.lower {
            let Some(batch) = cursor.next_batch(work.control)? else { break };
            work.charge(1000 + 4 * batch.len())?;
            let is_kept = |&index: &usize| !self.twins || has_twin(batch, index, self.from);
            let words: Vec<_> =
                (0..batch.len()).filter(is_kept).map(|index| batch[index]).collect();
            if !words.is_empty() {
                return Ok(Some(Found::Words(words)));
            }
        }
        self.lower = None;
        Ok(None)
    }

    fn next_big(&mut self, work: &mut Workspace) -> Result<Option<Found>> {
        while let Some(cursor) = &mut self.upper {
            work.poll()?;
            let Some(prime) = cursor.next(work.control)? else { break };
            if !self.twins || is_prime_big(&(&prime + 2u8), work.control)? {
                return Ok(Some(Found::Big(Number::checked(prime.into())?)));
            }
        }
        self.upper = None;
        Ok(None)
    }
}

/// Tests whether p + 2 is prime, for the prime p at `index`. Its neighbour in the batch usually
/// tells.
fn has_twin(batch: &[u64], index: usize, from: End) -> bool {
    let next = if from == End::First { batch.get(index + 1) } else { batch[..index].last() };
    let twin = batch[index] + 2;
    next.map_or_else(|| is_prime(twin), |&next| next == twin)
}
