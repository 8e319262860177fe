//! A number: an exact integer of any size, or a finite real.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use dashu_int::{IBig, UBig};

use super::integer;
use crate::base::error::{Error, Result};

#[derive(Clone, Debug)]
pub enum Number {
    Small(i64),
    /// This is never a value that `Small` can hold.
    Big(Arc<IBig>),
    /// A real is finite, and never minus zero.
    Real(f64),
}

impl Number {
    pub fn real(value: f64) -> Result<Self> {
        if value.is_nan() {
            Err(Error::new("the result is not a real number"))
        } else if value.is_infinite() {
            Err(too_large_for_a_real())
        } else {
            Ok(Self::Real(value + 0.0))
        }
    }

    /// Converts an integer, and fails if it is past the limit on digits.
    pub fn checked(value: IBig) -> Result<Self> {
        integer::check_digits(&value)?;
        Ok(value.into())
    }

    /// The number with these decimal digits: an exact integer if it is whole, or else a real.
    pub fn from_digits(whole: &str, fraction: &str, exponent: Option<&str>) -> Result<Self> {
        if let ("", None, Ok(small)) = (fraction, exponent, whole.parse()) {
            return Ok(Self::Small(small));
        }
        let fraction = fraction.replace('_', "");
        let all = whole.replace(['_', ','], "") + &fraction;
        let significant = all.trim_matches('0');
        if significant.is_empty() {
            return Ok(Self::Small(0));
        }
        // An exponent too long for 32 bits is past every limit anyway.
        let saturated = |text: &str| {
            text.parse().unwrap_or(if text.starts_with('-') { i32::MIN } else { i32::MAX })
        };
        let trailing_zeros = all.len() - all.trim_end_matches('0').len();
        let scale = i64::from(exponent.map_or(0, saturated)) + trailing_zeros as i64
            - fraction.len() as i64;
        match usize::try_from(scale) {
            Ok(zeros) if significant.len().saturating_add(zeros) > integer::MAX_DIGITS => {
                Err(integer::too_many_digits())
            }
            Ok(zeros) => Ok((significant.parse::<IBig>().map_err(Error::new)?
                * IBig::from(10).pow(zeros))
            .into()),
            Err(_) => Self::real(format!("{significant}e{scale}").parse().map_err(Error::new)?),
        }
    }

    pub fn as_integer(&self) -> Option<Cow<'_, IBig>> {
        match self {
            Self::Small(small) => Some(Cow::Owned(IBig::from(*small))),
            Self::Big(big) => Some(Cow::Borrowed(big)),
            Self::Real(_) => None,
        }
    }

    #[inline]
    pub fn as_u64(&self) -> Option<u64> {
        match self {
            Self::Small(small) => u64::try_from(*small).ok(),
            Self::Big(big) => u64::try_from(&**big).ok(),
            Self::Real(_) => None,
        }
    }

    #[inline]
    pub fn as_u128(&self) -> Option<u128> {
        match self {
            Self::Big(big) => u128::try_from(&**big).ok(),
            _ => self.as_u64().map(u128::from),
        }
    }

    pub fn to_f64(&self) -> Result<f64> {
        match self {
            Self::Small(small) => Ok(*small as f64),
            Self::Real(real) => Ok(*real),
            Self::Big(big) => Some(big.to_f64().value())
                .filter(|real| real.is_finite())
                .ok_or_else(too_large_for_a_real),
        }
    }

    /// Returns the greatest integer that is not above the number.
    pub fn floor(&self) -> IBig {
        match self {
            Self::Small(small) => IBig::from(*small),
            Self::Big(big) => IBig::clone(big),
            Self::Real(real) => IBig::try_from(real.floor()).unwrap_or_default(),
        }
    }

    /// Returns the least integer that is not below the number.
    pub fn ceil(&self) -> IBig {
        self.floor() + u8::from(self.has_fraction())
    }

    /// Returns the absolute value of an integer.
    pub fn magnitude(&self) -> UBig {
        self.floor().into_parts().1
    }

    fn has_fraction(&self) -> bool {
        matches!(self, Self::Real(real) if real.fract() != 0.0)
    }

    pub fn is_real(&self) -> bool {
        matches!(self, Self::Real(_))
    }

    pub fn is_negative(&self) -> bool {
        *self < Self::Small(0)
    }

    pub fn is_zero(&self) -> bool {
        *self == Self::Small(0)
    }

    #[inline]
    pub fn heap_bytes(&self) -> usize {
        match self {
            Self::Big(big) => integer::bytes(big),
            _ => 0,
        }
    }

    /// Formats the number for a message, with the middle of a long integer left out.
    pub fn brief(&self) -> String {
        if let Self::Big(big) = self { integer::brief(big) } else { self.to_string() }
    }
}

fn too_large_for_a_real() -> Error {
    Error::new("too large for a real number, which ends near 1.8e308")
        .help("integers have room: use `//` and `isqrt` to stay exact")
}

impl From<i64> for Number {
    #[inline]
    fn from(value: i64) -> Self {
        Self::Small(value)
    }
}

impl From<IBig> for Number {
    fn from(value: IBig) -> Self {
        i64::try_from(&value).map_or_else(|_| Self::Big(Arc::new(value)), Self::Small)
    }
}

impl From<UBig> for Number {
    fn from(value: UBig) -> Self {
        IBig::from(value).into()
    }
}

macro_rules! from_wide {
    ($($wide:ty),*) => {$(
        impl From<$wide> for Number {
            #[inline]
            fn from(value: $wide) -> Self {
                i64::try_from(value).map_or_else(|_| Self::Big(Arc::new(value.into())), Self::Small)
            }
        }
    )*};
}
from_wide!(u64, u128, i128);

/// Exact, even between an integer and a real.
impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Small(a), Self::Small(b)) => a.cmp(b),
            (Self::Big(a), Self::Big(b)) => a.cmp(b),
            (Self::Real(a), Self::Real(b)) => a.total_cmp(b),
            (Self::Big(a), Self::Small(_)) => (**a).cmp(&IBig::ZERO),
            (Self::Small(_), Self::Big(b)) => IBig::ZERO.cmp(b),
            // A 32-bit integer is a real exactly.
            (Self::Small(a), Self::Real(b)) if i32::try_from(*a).is_ok() => {
                (*a as f64).total_cmp(b)
            }
            (Self::Real(a), Self::Small(b)) if i32::try_from(*b).is_ok() => {
                a.total_cmp(&(*b as f64))
            }
            (a, b) => (a.floor(), a.has_fraction()).cmp(&(b.floor(), b.has_fraction())),
        }
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Small(small) => small.hash(state),
            Self::Big(big) => big.hash(state),
            Self::Real(real) if self.has_fraction() => real.to_bits().hash(state),
            Self::Real(_) => Self::from(self.floor()).hash(state),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Small(small) => small.fmt(f),
            Self::Big(big) => big.fmt(f),
            Self::Real(real) => {
                // `Debug` gives the shortest form that reads back, but writes 1e300 with no point.
                let text = format!("{real:?}");
                f.pad(&if text.contains('.') { text } else { text.replace('e', ".0e") })
            }
        }
    }
}
