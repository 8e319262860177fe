//! Answers about the length, the ends and the sum of ranges, lists and divisors, without iterating.

use dashu_int::IBig;

use super::ranges::{item_of_range, total};
use crate::base::error::{Error, Result};
use crate::engine::sequence::Sequence;
use crate::lang::builtins::Fold;
use crate::lang::value::{End, Members, Number, Range, Value};
use crate::lang::workspace::Workspace;

const ONE: Number = Number::Small(1);

pub enum Answer {
    Known(Value),
    /// The result is one of the items, and there are none.
    Empty,
    /// There is no shortcut, so the evaluator has to iterate over the items.
    Unknown,
}

impl From<Option<Value>> for Answer {
    fn from(item: Option<Value>) -> Self {
        item.map_or(Self::Empty, Self::Known)
    }
}

/// Folds a sequence by a shortcut. The sequence must be finite if the fold needs its end.
pub fn fold(work: &mut Workspace, fold: Fold, sequence: &Sequence) -> Result<Answer> {
    let rising_end = match fold {
        Fold::Min => Some(End::First),
        Fold::Max => Some(End::Last),
        Fold::Pick(end) => Some(end),
        _ => None,
    };
    let known = |number: Number| Answer::Known(number.into());
    Ok(match (sequence, fold, rising_end) {
        (Sequence::List(_, part), Fold::Count, _) => known((part.len() as u64).into()),
        (Sequence::List(list, part), Fold::Pick(end), _) => {
            let mut items = list.items()[part.clone()].iter().cloned();
            if end == End::First { items.next() } else { items.next_back() }.into()
        }
        (Sequence::Range(range), Fold::Sum | Fold::Count, _) => {
            known(total(work, range, fold == Fold::Sum)?)
        }
        (Sequence::Range(range), _, Some(end)) => {
            item_of_range(work, range, end, &ONE)?.map(Value::from).into()
        }
        // Multiplying in order might pass the limit on digits before it came to the zero.
        (Sequence::Range(range), Fold::Product, _) if holds_zero(range) => known(Number::Small(0)),
        (Sequence::Reversed(range), Fold::Pick(end), _) => {
            self::fold(work, Fold::Pick(end.opposite()), &Sequence::Range(range.clone()))?
        }
        (Sequence::Reversed(range), Fold::Sum | Fold::Count | Fold::Min | Fold::Max, _) => {
            self::fold(work, fold, &Sequence::Range(range.clone()))?
        }
        (Sequence::Divisors(divisors), Fold::Count, _) => Answer::Known(divisors.count()?),
        (Sequence::Divisors(divisors), Fold::Sum, _) => Answer::Known(divisors.sum()?),
        (Sequence::Divisors(_), _, Some(End::First)) => known(ONE),
        (Sequence::Divisors(divisors), _, Some(End::Last)) => known(divisors.of.clone()),
        (Sequence::First(n, inner), ..) if let Sequence::Range(range) = &**inner => match fold {
            Fold::Count if range.members == Members::Primes && range.high.is_none() => {
                known(n.clone())
            }
            _ if rising_end == Some(End::First) && !n.is_zero() => self::fold(work, fold, inner)?,
            _ if rising_end.is_none() && !matches!(fold, Fold::Sum | Fold::Count) => {
                Answer::Unknown
            }
            _ => match narrow(work, sequence, None)? {
                Some(range) => self::fold(work, fold, &range)?,
                None => Answer::Unknown,
            },
        },
        _ => Answer::Unknown,
    })
}

fn holds_zero(range: &Range) -> bool {
    range.members == Members::Integers && range.low <= IBig::ZERO && range.high >= Some(IBig::ZERO)
}

/// Turns `first N primes ...` into a plain range, which can be counted and summed without
/// iterating. If `reach` is given, only that many items are wanted.
pub fn narrow<'p>(
    work: &mut Workspace,
    sequence: &Sequence<'p>,
    reach: Option<&Number>,
) -> Result<Option<Sequence<'p>>> {
    let Sequence::First(n, inner) = sequence else { return Ok(None) };
    let n = reach.map_or(n, |reach| reach.min(n));
    Ok(match &**inner {
        Sequence::Range(range) if range.members == Members::Primes && !n.is_zero() => {
            let last = item_of_range(work, range, End::First, n)?;
            let high = last.map(|last| last.floor()).or_else(|| range.high.clone());
            let low = range.low.clone().max(IBig::ZERO);
            Some(Sequence::range(Range { members: Members::Primes, low, high }))
        }
        _ => None,
    })
}

/// Takes `first N` or `last N` of a sequence, which must be finite for `last`. Returns None if the
/// evaluator has to iterate.
pub fn take<'p>(
    work: &mut Workspace,
    end: End,
    n: &Number,
    sequence: &Sequence<'p>,
) -> Result<Option<Sequence<'p>>> {
    Ok(Some(match (sequence, end) {
        (Sequence::Range(range), _)
            if let (Members::Integers, Some(high)) = (range.members, &range.high) =>
        {
            let (low, high, n) = (range.low.clone(), high.clone(), n.floor());
            Sequence::range(match end {
                End::First => Range::integers(low.clone(), (low + n - IBig::ONE).min(high)),
                End::Last => Range::integers((&high - n + IBig::ONE).max(low), high),
            })
        }
        (Sequence::Range(range), End::First) if range.members == Members::Integers => {
            Sequence::range(Range::integers(range.low.clone(), &range.low + n.floor() - IBig::ONE))
        }
        (Sequence::List(list, part), _) => {
            let n = n.as_u64().unwrap_or(u64::MAX).min(part.len() as u64) as usize;
            let start = if end == End::First { part.start } else { part.end - n };
            Sequence::List(list.clone(), start..start + n)
        }
        (Sequence::First(limit, inner), End::First) => {
            Sequence::First(n.min(limit).clone(), inner.clone())
        }
        _ if end == End::First || n.is_zero() => sequence.first(n.clone())?,
        (Sequence::Range(range), _) => {
            let is_short = range.width().is_some_and(|width| width <= n.floor());
            let first = if is_short { None } else { item_of_range(work, range, End::Last, n)? };
            let low = first.map_or_else(|| range.low.clone(), |first| first.floor());
            Sequence::range(Range { low, ..Range::clone(range) })
        }
        _ => match narrow(work, sequence, None)? {
            Some(range) => return take(work, end, n, &range),
            None => return Ok(None),
        },
    }))
}

/// Whether two finite sequences have the same items, if their ends or their lengths tell.
pub fn equality(work: &mut Workspace, left: &Sequence, right: &Sequence) -> Result<Option<bool>> {
    let (Sequence::Range(a), Sequence::Range(b)) = (left, right) else { return Ok(None) };
    let mut agree = |end| {
        Ok::<_, Error>(item_of_range(work, a, end, &ONE)? == item_of_range(work, b, end, &ONE)?)
    };
    let same_ends = agree(End::First)? && agree(End::Last)?;
    Ok((!same_ends || a.members == b.members).then_some(same_ends))
}
