//! A range of integers or primes, kept as its bounds.

use std::fmt;

use dashu_int::IBig;

use super::{Comparison, Number, integer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Members {
    Integers,
    Primes,
    /// Each prime p for which p + 2 is prime too.
    TwinPrimes,
}

impl Members {
    /// The words that stand before the bounds when a range is written.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Integers => "",
            Self::Primes => "primes ",
            Self::TwinPrimes => "twin primes ",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    First,
    Last,
}

impl End {
    pub fn opposite(self) -> Self {
        if self == Self::First { Self::Last } else { Self::First }
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Self::First { "first" } else { "last" })
    }
}

/// The integers, primes or twin primes from `low` to `high`, both included.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Range {
    pub members: Members,
    pub low: IBig,
    /// An endless range has no upper bound.
    pub high: Option<IBig>,
}

impl Range {
    pub fn integers(low: IBig, high: IBig) -> Self {
        Self { members: Members::Integers, low, high: Some(high) }
    }

    pub fn integers_from(low: IBig) -> Self {
        Self { members: Members::Integers, low, high: None }
    }

    /// Returns the range of all the primes, or of all the twin primes.
    pub fn primes(members: Members) -> Self {
        Self { members, low: 2.into(), high: None }
    }

    /// Restricts all the primes to those that satisfy the comparison, as in `primes < bound`.
    pub fn bounded(self, sign: Comparison, bound: &Number) -> Self {
        match sign {
            Comparison::Less => Self { high: Some(bound.ceil() - 1), ..self },
            Comparison::Greater => Self { low: bound.floor() + 1, ..self },
            Comparison::GreaterOrEqual => Self { low: bound.ceil(), ..self },
            _ => Self { high: Some(bound.floor()), ..self },
        }
    }

    /// Returns [`Self::width`] as a real, which is infinite for an endless range.
    #[inline]
    pub fn approximate_width(&self) -> f64 {
        match self.machine_bounds() {
            Some((low, high)) => (i128::from(high) - i128::from(low) + 1).max(0) as f64,
            None => self.width().map_or(f64::INFINITY, |width| width.to_f64().value()),
        }
    }

    /// Counts the integers between the bounds.
    pub fn width(&self) -> Option<IBig> {
        self.high.as_ref().map(|high| (high - &self.low + IBig::ONE).max(IBig::ZERO))
    }

    /// Returns the bounds as machine integers, if both fit.
    pub fn machine_bounds(&self) -> Option<(i64, i64)> {
        Some((i64::try_from(&self.low).ok()?, i64::try_from(self.high.as_ref()?).ok()?))
    }

    pub fn bytes(&self) -> usize {
        integer::bytes(&self.low) + self.high.as_ref().map_or(0, integer::bytes)
    }

    /// Formats the range for a message, with huge bounds cut short.
    pub fn brief(&self) -> String {
        self.spelled(integer::brief)
    }

    fn spelled(&self, bound: impl Fn(&IBig) -> String) -> String {
        let members = self.members.prefix();
        match &self.high {
            Some(high) => format!("{members}{}..{}", bound(&self.low), bound(high)),
            None if self.members == Members::Integers => format!("{}..", bound(&self.low)),
            None => format!("{members}>= {}", bound(&self.low)),
        }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.spelled(IBig::to_string))
    }
}
