//! Ranges of primes with any bounds: the sieve and the counter serve the part below 2^64, and the
//! part above is tested one number at a time.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use dashu_int::{IBig, UBig};

use super::evaluator::Evaluator;
use super::sequence::{Consumer, Sequence, Walk, pass};
use crate::fault::{Fault, Result};
use crate::primes::counting::PRIMES_BELOW_2_64;
use crate::primes::primality::{BigCursor, is_prime, is_prime_big};
use crate::primes::sieve::{self, Cursor};
use crate::syntax::tree::End;
use crate::value::{Members, Number, Range, Value};

const TWO_TO_THE_64: UBig = UBig::from_dword(1 << 64);
/// The widest range above 2^64 that `count` and `sum` take on.
const MAX_TESTED: u64 = 1_000_000_000;

/// The bounds of the part below 2^64, if there is one.
pub fn lower_part(range: &Range) -> Option<(u64, u64)> {
    let low = if range.low < IBig::ZERO { 0 } else { u64::try_from(&range.low).ok()? };
    let high = match &range.high {
        Some(high) if *high < IBig::ZERO => return None,
        Some(high) => u64::try_from(high).unwrap_or(u64::MAX),
        None => u64::MAX,
    };
    (low <= high).then_some((low, high))
}

/// The part from 2^64 on, if there is one.
pub fn upper_part(range: &Range) -> Option<Range> {
    let low = (&range.low).max(TWO_TO_THE_64.as_ibig()).clone();
    range.high.as_ref().is_none_or(|high| *high >= low).then(|| Range { low, ..range.clone() })
}

pub fn beyond_the_counter() -> Fault {
    Fault::new(format!("primes are counted only below 2^64, where there are {PRIMES_BELOW_2_64}"))
}

impl<'a> Evaluator<'a> {
    /// Walks up from the first end or down from the last, which must exist.
    pub fn each_prime(&mut self, range: &Range, from: End, consumer: Consumer<'_, 'a>) -> Walk {
        if from == End::Last {
            pass!(self.each_big_prime(range, from, consumer));
        }
        if let Some((low, high)) = lower_part(range) {
            let mut cursor = if from == End::First {
                Cursor::new(low, high)
            } else {
                Cursor::descending(low, high)
            };
            while let Some(batch) = cursor.next_batch(self.control)? {
                for (index, &prime) in batch.iter().enumerate() {
                    self.spend(32)?;
                    if range.members == Members::Primes || has_twin(batch, index, from) {
                        pass!(consumer(self, prime.into()));
                    }
                }
                self.spend(1000)?;
            }
        }
        if from == End::First {
            self.each_big_prime(range, from, consumer)
        } else {
            Ok(Continue(()))
        }
    }

    fn each_big_prime(&mut self, range: &Range, from: End, consumer: Consumer<'_, 'a>) -> Walk {
        let Some(Range { members, low, high }) = upper_part(range) else { return Ok(Continue(())) };
        let mut cursor = match (from, low.into_parts().1, high.map(|high| high.into_parts().1)) {
            (End::Last, low, Some(high)) => BigCursor::descending(low, high),
            (_, low, high) => BigCursor::new(low, high),
        };
        loop {
            self.poll()?;
            let Some(prime) = cursor.next(self.control)? else { return Ok(Continue(())) };
            if members == Members::Primes || is_prime_big(&(&prime + 2u8), self.control)? {
                pass!(consumer(self, Number::checked(prime.into())?.into()));
            }
        }
    }

    /// The prime at one end of the range.
    pub fn end_prime(&mut self, range: &Range, end: End) -> Result<Option<Value>> {
        let mut found = None;
        let _ = self.each_prime(range, end, &mut |_, prime| {
            found = Some(prime);
            Ok(Break(()))
        })?;
        Ok(found)
    }

    /// The count of a finite range's primes, or their sum.
    pub fn prime_total(&mut self, range: &Range, summing: bool) -> Result<Number> {
        let mut total = IBig::ZERO;
        let mut tested = upper_part(range);
        if tested
            .as_ref()
            .and_then(Range::width)
            .is_some_and(|width| width > IBig::from(MAX_TESTED))
        {
            return Err(Fault::new(
                "`count` and `sum` serve the primes below 2^64, and above it only a range at most 1e9 wide",
            ));
        }
        if let Some((low, high)) = lower_part(range) {
            self.spend(100 + ((high - low) >> 8).min(1 << 30) as usize)?;
            let counter = &mut self.caches.counter;
            match (range.members, summing) {
                (Members::TwinPrimes, true) => tested = Some(range.clone()),
                (Members::TwinPrimes, false) => {
                    total = sieve::count_twins(low, high, self.control)?.into()
                }
                (_, true) => total = counter.sum(low, high, self.control)?.into(),
                (_, false) => total = counter.count(low, high, self.control)?.into(),
            }
        }
        if let Some(tested) = tested {
            self.all(&Sequence::Range(Arc::new(tested)), |_, prime| {
                total += match prime {
                    Value::Number(prime) if summing => prime.floor(),
                    _ => IBig::ONE,
                };
                Ok(())
            })?;
        }
        Number::checked(total)
    }

    /// Turns `first N primes ...` into a plain range, which can be counted and summed without
    /// walking it. Any other sequence stays as it is.
    pub fn narrow<'e>(&mut self, sequence: Sequence<'e>) -> Result<Sequence<'e>> {
        let Sequence::First(n @ 1.., inner) = &sequence else { return Ok(sequence) };
        let Sequence::Range(range) = &**inner else { return Ok(sequence) };
        let (Members::Primes, Some((low, high))) = (range.members, lower_part(range)) else {
            return Ok(sequence);
        };
        let ends_below = upper_part(range).is_none();
        self.spend(100 + (*n).min(1 << 30) as usize)?;
        // A range may end long before its Nth prime, which then need not be found.
        if ends_below
            && *n > (high - low) / 64
            && *n >= self.caches.counter.count(low, high, self.control)?
        {
            return Ok(Sequence::Range(Arc::clone(range)));
        }
        let last = match self.caches.counter.nth(low, *n, self.control)? {
            Some(nth) => nth.min(high),
            None if ends_below => high,
            None if *n <= MAX_TESTED / 64 => return Ok(sequence),
            None => return Err(beyond_the_counter()),
        };
        Ok(Sequence::Range(Arc::new(Range {
            members: Members::Primes,
            low: low.into(),
            high: Some(last.into()),
        })))
    }
}

/// Whether two more than the prime at `index` is prime; its neighbour in the batch usually tells.
fn has_twin(batch: &[u64], index: usize, from: End) -> bool {
    let next = if from == End::First { batch.get(index + 1) } else { batch[..index].last() };
    let twin = batch[index] + 2;
    next.map_or_else(|| is_prime(twin), |&next| next == twin)
}
