//! A number: an exact integer of any size, an exact fraction, or a finite real.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::{integer, real};
use crate::base::error::{Error, Result};

/// Each exact number has one representation: the first variant that can hold it.
#[derive(Clone, Debug)]
pub enum Number {
    Small(i64),
    Big(Arc<IBig>),
    /// The numerator and the denominator are in lowest terms.
    SmallFraction(i64, u32),
    BigFraction(Arc<RBig>),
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

    pub fn as_integer(&self) -> Option<Cow<'_, IBig>> {
        match self {
            Self::Small(small) => Some(Cow::Owned(IBig::from(*small))),
            Self::Big(big) => Some(Cow::Borrowed(big)),
            _ => None,
        }
    }

    #[inline]
    pub fn as_u64(&self) -> Option<u64> {
        match self {
            Self::Small(small) => u64::try_from(*small).ok(),
            Self::Big(big) => u64::try_from(&**big).ok(),
            _ => None,
        }
    }

    #[inline]
    pub fn as_u128(&self) -> Option<u128> {
        match self {
            Self::Big(big) => u128::try_from(&**big).ok(),
            _ => self.as_u64().map(u128::from),
        }
    }

    /// Returns the nearest real, which is infinite if the number is too large.
    #[inline]
    pub fn nearest_real(&self) -> f64 {
        match self {
            Self::Small(small) => *small as f64,
            Self::Big(big) => big.to_f64().value(),
            Self::SmallFraction(a, b) => real::nearest_to_words(*a, (*b).into()),
            Self::BigFraction(ratio) => real::nearest_to_ratio(ratio),
            Self::Real(real) => *real,
        }
    }

    pub fn to_f64(&self) -> Result<f64> {
        Some(self.nearest_real()).filter(|real| real.is_finite()).ok_or_else(too_large_for_a_real)
    }

    /// Returns the greatest integer that is not above the number.
    pub fn floor(&self) -> IBig {
        match self {
            Self::Small(small) => IBig::from(*small),
            Self::Big(big) => IBig::clone(big),
            Self::SmallFraction(a, b) => a.div_euclid((*b).into()).into(),
            Self::BigFraction(ratio) => ratio.floor(),
            Self::Real(real) => IBig::try_from(real.floor()).unwrap_or_default(),
        }
    }

    /// Returns the least integer that is not below the number.
    pub fn ceil(&self) -> IBig {
        self.floor() + u8::from(!self.is_whole())
    }

    /// Returns the absolute value of an integer.
    pub fn magnitude(&self) -> UBig {
        self.floor().into_parts().1
    }

    /// Whether the number is an integer, or a real that equals one.
    pub fn is_whole(&self) -> bool {
        self.is_integer() || matches!(self, Self::Real(real) if real.fract() == 0.0)
    }

    #[inline]
    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Small(_) | Self::Big(_))
    }

    #[inline]
    pub fn is_fraction(&self) -> bool {
        matches!(self, Self::SmallFraction(..) | Self::BigFraction(_))
    }

    #[inline]
    pub fn is_real(&self) -> bool {
        matches!(self, Self::Real(_))
    }

    #[inline]
    pub fn is_negative(&self) -> bool {
        match self {
            Self::Small(n) | Self::SmallFraction(n, _) => *n < 0,
            Self::Big(big) => **big < IBig::ZERO,
            Self::BigFraction(ratio) => *ratio.numerator() < IBig::ZERO,
            Self::Real(real) => *real < 0.0,
        }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Small(0) | Self::Real(0.0))
    }

    #[inline]
    pub fn heap_bytes(&self) -> usize {
        match self {
            Self::Big(big) => integer::bytes(big),
            Self::BigFraction(ratio) => {
                integer::bytes(ratio.numerator()) + integer::bytes(ratio.denominator().as_ibig())
            }
            _ => 0,
        }
    }

    /// Orders two numbers as the language does. A fraction that meets a real is rounded to one, as
    /// it is in arithmetic, so that `round(sqrt(2), 2) == 1.41`.
    #[inline]
    pub fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Real(a), b) if let Some(b) = b.rounded_fraction() => a.total_cmp(&b),
            (a, Self::Real(b)) if let Some(a) = a.rounded_fraction() => a.total_cmp(b),
            _ => self.cmp(other),
        }
    }

    /// Returns the nearest real to a fraction, unless that is out of range.
    pub fn rounded_fraction(&self) -> Option<f64> {
        self.is_fraction().then(|| self.nearest_real()).filter(|real| real.is_normal())
    }

    fn cmp_in_general(&self, other: &Self) -> Ordering {
        if let (Some((a, b)), Some((c, d))) = (self.as_words(), other.as_words()) {
            return (i128::from(a) * i128::from(d)).cmp(&(i128::from(c) * i128::from(b)));
        }
        // Rounding keeps the order, so only a tie needs exact arithmetic.
        let rounded = self.nearest_real().partial_cmp(&other.nearest_real());
        rounded.filter(|it| it.is_ne()).unwrap_or_else(|| self.to_ratio().cmp(&other.to_ratio()))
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

/// This order is exact between numbers of any kind, so it is total, as sorting needs.
impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Small(a), Self::Small(b)) => a.cmp(b),
            (Self::Big(a), Self::Big(b)) => a.cmp(b),
            (Self::Real(a), Self::Real(b)) => a.total_cmp(b),
            (Self::Big(a), Self::Small(_)) => (**a).cmp(&IBig::ZERO),
            (Self::Small(_), Self::Big(b)) => IBig::ZERO.cmp(b),
            _ => self.cmp_in_general(other),
        }
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Equality is the language's, so that `unique` agrees with `==`.
impl PartialEq for Number {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.compare(other).is_eq()
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Small(small) => small.hash(state),
            Self::Big(big) => big.hash(state),
            _ => match self.nearest_real() {
                real if real.fract() == 0.0 => Self::from(Self::Real(real).floor()).hash(state),
                real => real.to_bits().hash(state),
            },
        }
    }
}
