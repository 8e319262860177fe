//! A range of integers or primes, kept as its bounds.

use std::fmt;
use std::ops::RangeInclusive;

use dashu_int::IBig;

use super::integer;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Members {
    Integers,
    Primes,
    /// Each prime p for which p + 2 is prime too.
    TwinPrimes,
}

/// Both ends are included.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Range {
    pub members: Members,
    pub low: IBig,
    /// None if the range is endless.
    pub high: Option<IBig>,
}

impl Range {
    /// How many integers lie between the bounds.
    pub fn width(&self) -> Option<IBig> {
        self.high.as_ref().map(|high| (high - &self.low + IBig::ONE).max(IBig::ZERO))
    }

    /// The range as machine integers, if it is one of integers and its ends fit.
    pub fn machine_integers(&self) -> Option<RangeInclusive<i64>> {
        let high = self.high.as_ref().filter(|_| self.members == Members::Integers)?;
        Some(i64::try_from(&self.low).ok()?..=i64::try_from(high).ok()?)
    }

    pub fn bytes(&self) -> usize {
        integer::bytes(&self.low) + self.high.as_ref().map_or(0, integer::bytes)
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self.members {
            Members::Integers => "",
            Members::Primes => "primes ",
            Members::TwinPrimes => "twin primes ",
        })?;
        match &self.high {
            Some(high) => write!(f, "{}..{high}", self.low),
            None => write!(f, ">= {}", self.low),
        }
    }
}
