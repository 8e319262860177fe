//! The totals of a range, and the item at any position in it.

use dashu_int::IBig;

use crate::base::error::{Error, Result};
use crate::lang::builtins::prime_range::{
    Found, PrimeCursor, at_the_limit, beyond_the_counter, counted_part, is_counted, lower_part,
    upper_part,
};
use crate::lang::value::{End, Members, Number, Range};
use crate::lang::workspace::Workspace;
use crate::math::counting::LIMIT_NAME;
use crate::math::sieve;

/// Above 2^64, a range of primes that cannot be counted is listed if it is at most this wide.
const MAX_TESTED: u128 = 1_000_000_000;
/// Up to the counter's limit, at least about one integer in this many is prime.
const WIDEST_MEAN_GAP: u128 = 64;

/// The bounds of a range of primes, if the counting engine serves the whole of it.
pub fn counted_bounds(range: &Range) -> Option<(u128, u128)> {
    counted_part(range).filter(|_| range.members == Members::Primes && is_counted(range))
}

/// Refuses a finite range of primes if the part that would have to be tested is too wide.
pub fn check_countable(range: &Range) -> Result<()> {
    let is_twins = range.members == Members::TwinPrimes;
    let tested = (is_twins || !is_counted(range)).then(|| upper_part(range)?.width()).flatten();
    if tested.is_none_or(|width| width <= IBig::from(MAX_TESTED + 1)) {
        return Ok(());
    }
    let above = "and above it only a range at most 1e9 wide";
    Err(if is_twins {
        Error::new(format!("`count` and `sum` serve the twin primes below 2^64, {above}"))
    } else {
        at_the_limit(format!("`count` and `sum` serve the primes up to {LIMIT_NAME}, {above}"))
    })
}

/// Estimates the nanoseconds of the [`total`] of a range of twin primes below 2^64.
pub fn cost_of_twins(range: &Range, summing: bool) -> Option<f64> {
    let (low, high) = lower_part(range).filter(|_| upper_part(range).is_none())?;
    // A sum lists every prime, while a count only looks at the sieve's bits.
    let listing = if summing { 0.25 * (high - low) as f64 } else { 0.0 };
    Some(1.1 * sieve::cost(low, high) + listing)
}

/// The count of a finite range's members, or their sum if `summing` is set.
pub fn total(work: &mut Workspace, range: &Range, summing: bool) -> Result<Number> {
    if let (Members::Integers, Some(width)) = (range.members, range.width()) {
        work.charge(8 * range.bytes())?;
        return Number::checked(if summing {
            (&range.low * 2 + &width - 1) * width / 2
        } else {
            width
        });
    }
    check_countable(range)?;
    let is_twins = range.members == Members::TwinPrimes;
    let (mut total, mut listed) = (IBig::ZERO, None);
    let mut counted = counted_bounds(range);
    if is_twins || !is_counted(range) {
        listed = upper_part(range);
        counted = lower_part(range).map(|(low, high)| (low.into(), high.into()));
    }
    if let Some((low, high)) = counted {
        work.charge(100 + ((high - low) >> 12).min(1 << 30) as usize)?;
        let counter = &mut work.engines.counter;
        match (is_twins, summing) {
            (true, true) => listed = Some(range.clone()),
            (true, false) => {
                total = sieve::count_twins(low as u64, high as u64, work.control)?.into()
            }
            (false, true) => total = counter.sum(low, high, work.control)?.into(),
            (false, false) => total = counter.count(low, high, work.control)?.into(),
        }
    }
    if let Some(mut cursor) = listed.map(|range| PrimeCursor::new(&range, End::First)) {
        while let Some(found) = cursor.next(work)? {
            total += match found {
                Found::Words(words) if summing => {
                    words.into_iter().map(u128::from).sum::<u128>().into()
                }
                Found::Words(words) => words.len().into(),
                Found::Big(prime) if summing => prime.floor(),
                Found::Big(_) => IBig::ONE,
            };
        }
    }
    Number::checked(total)
}

/// The `n`th member from one end, counting from 1, if there are that many. The range must have that
/// end.
pub fn item_of_range(
    work: &mut Workspace,
    range: &Range,
    from: End,
    n: &Number,
) -> Result<Option<Number>> {
    let n = n.floor();
    if range.width().is_some_and(|width| width < n) {
        return Ok(None);
    }
    match (range.members, from, &range.high) {
        (Members::Integers, End::Last, Some(high)) => {
            return Ok(Some((high - n + IBig::ONE).into()));
        }
        (Members::Integers, ..) => return Ok(Some((&range.low + n - IBig::ONE).into())),
        _ => {}
    }
    let (n, ends_below) = (u128::try_from(n).unwrap_or(u128::MAX), is_counted(range));
    if let (Members::Primes, Some((low, high))) = (range.members, counted_part(range))
        && n > 1
        && (ends_below || from == End::First)
    {
        work.charge(100 + (n >> 8).min(1 << 30) as usize)?;
        let (counter, control) = (&mut work.engines.counter, work.control);
        // A range may end long before its Nth prime, which then need not be found.
        if ends_below
            && n > (high - low) / WIDEST_MEAN_GAP
            && n > counter.count(low, high, control)?
        {
            return Ok(None);
        }
        let prime = match from {
            End::First => counter.nth(low, n, control)?,
            End::Last => counter.nth_down(high, n, control)?,
        };
        if prime.is_some() || ends_below {
            return Ok(prime.filter(|prime| (low..=high).contains(prime)).map(Number::from));
        }
        if n > MAX_TESTED / WIDEST_MEAN_GAP {
            return Err(beyond_the_counter());
        }
    }
    if range.members == Members::Primes && n > MAX_TESTED {
        return Err(beyond_the_counter());
    }
    nth_item(work, PrimeCursor::new(range, from), n)
}

fn nth_item(work: &mut Workspace, mut cursor: PrimeCursor, mut n: u128) -> Result<Option<Number>> {
    while let Some(found) = cursor.next(work)? {
        match found {
            Found::Words(words) if n > words.len() as u128 => n -= words.len() as u128,
            Found::Words(words) => return Ok(Some(words[n as usize - 1].into())),
            Found::Big(_) if n > 1 => n -= 1,
            Found::Big(prime) => return Ok(Some(prime)),
        }
    }
    Ok(None)
}
