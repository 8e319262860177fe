//! Exact fractions: lowest terms, and the limit past which a result becomes a real.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use dashu_int::ops::{BitTest, DivRemEuclid, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::{Number, integer, real};
use crate::base::error::Result;
use crate::math::arithmetic::euclid::gcd_u64;

pub const MAX_DENOMINATOR_DIGITS: usize = 1000;
/// A denominator within the limit has at most this many bits.
pub const MAX_DENOMINATOR_BITS: usize = 3322;

/// A numerator and a positive denominator that are machine words. An integer's denominator is 1.
pub type Words = (i64, i64);

pub fn is_within_limit(denominator: &UBig) -> bool {
    static LIMIT: LazyLock<UBig> = LazyLock::new(|| UBig::from(10u8).pow(MAX_DENOMINATOR_DIGITS));
    denominator.bit_len() < MAX_DENOMINATOR_BITS || *denominator < *LIMIT
}

#[inline]
pub fn lowest_terms((a, b): Words) -> Words {
    // The binary gcd is slow on numbers of very different sizes, so one division comes first.
    let (less, more) = (a.unsigned_abs().min(b as u64), a.unsigned_abs().max(b as u64));
    match less {
        0 => (0, 1),
        1 => (a, b),
        _ => match gcd_u64(less, more % less) as i64 {
            1 => (a, b),
            common => (a / common, b / common),
        },
    }
}

/// Puts a / b in lowest terms. Returns None if b is zero, or if the result does not fit in words.
#[inline]
pub fn narrowed(a: i128, b: i128) -> Option<Words> {
    let (a, b) = if b < 0 { (a.checked_neg()?, b.checked_neg()?) } else { (a, b) };
    let words = |a: i128, b: i128| Some((a.try_into().ok()?, b.try_into().ok()?));
    match words(a, b) {
        _ if b == 0 => None,
        Some(words) => Some(lowest_terms(words)),
        None => {
            let common = a.unsigned_abs().gcd(b as u128) as i128;
            words(a / common, b / common)
        }
    }
}

impl Number {
    /// Converts a numerator and a denominator, which must be in lowest terms.
    #[inline]
    pub fn of_words((a, b): Words) -> Self {
        match u32::try_from(b) {
            Ok(1) => Self::Small(a),
            Ok(b) => Self::SmallFraction(a, b),
            Err(_) => Self::BigFraction(Arc::new(RBig::from_parts_signed(a.into(), b.into()))),
        }
    }

    /// Converts an exact result. One whose denominator is past the limit becomes a real.
    pub fn of_ratio(ratio: RBig) -> Result<Self> {
        let (a, b) = (ratio.numerator(), ratio.denominator());
        if !is_within_limit(b) {
            return Self::real(real::quotient(a, b.as_ibig()));
        }
        integer::check_digits(a)?;
        Ok(match (i64::try_from(a), u32::try_from(b)) {
            (_, Ok(1)) => ratio.into_parts().0.into(),
            (Ok(a), Ok(b)) => Self::SmallFraction(a, b),
            _ => Self::BigFraction(Arc::new(ratio)),
        })
    }

    /// Divides two integers. The divisor must not be zero.
    pub fn quotient(a: &IBig, b: &IBig) -> Result<Self> {
        const PLACES: usize = 2 * MAX_DENOMINATOR_BITS + 4;
        if b.bit_len() < 8 * PLACES {
            return Self::of_ratio(RBig::from_parts_signed(a.clone(), b.clone()));
        }
        // The gcd of two huge integers takes seconds. But at most one fraction within the limit
        // agrees with a / b to this many binary places, and it is the simplest one that does. So
        // find that candidate, and check it by cross-multiplying.
        let (a, b) = (a * b.signum(), IBig::from(b.unsigned_abs()));
        let (whole, rest) = (&a).div_rem_euclid(&b);
        if rest.is_zero() {
            return Self::checked(whole);
        }
        let scaled = (rest.as_ibig() << PLACES) / &b;
        let near = |step: u8| RBig::from_parts(&scaled + step, UBig::ONE << PLACES);
        let candidate = match scaled.trailing_zeros() {
            Some(zeros) if zeros + MAX_DENOMINATOR_BITS >= PLACES => near(0),
            _ => RBig::simplest_in(near(0), near(1)),
        };
        match candidate.numerator() * &b == IBig::from(candidate.denominator() * rest) {
            true => Self::of_ratio(candidate + whole),
            false => Self::real(real::quotient(&a, &b)),
        }
    }

    /// Returns an exact number as words, if its numerator and denominator fit.
    #[inline]
    pub fn as_words(&self) -> Option<Words> {
        match self {
            Self::Small(n) => Some((*n, 1)),
            Self::SmallFraction(a, b) => Some((*a, (*b).into())),
            Self::BigFraction(ratio) => {
                Some((ratio.numerator().try_into().ok()?, ratio.denominator().try_into().ok()?))
            }
            Self::Big(_) | Self::Real(_) => None,
        }
    }

    /// Returns the exact value of any number. For a real, the denominator is a power of two.
    pub fn to_ratio(&self) -> Cow<'_, RBig> {
        Cow::Owned(match self {
            Self::Small(_) | Self::Big(_) => self.floor().into(),
            Self::SmallFraction(a, b) => RBig::from_parts((*a).into(), (*b).into()),
            Self::BigFraction(ratio) => return Cow::Borrowed(ratio),
            Self::Real(real) => RBig::try_from(*real).expect("a real is finite"),
        })
    }
}
