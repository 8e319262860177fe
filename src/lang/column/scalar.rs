//! A single value that fits the machine, and the operators on it.

use std::cmp::Ordering;

use crate::lang::value::fraction::Words;
use crate::lang::value::power::power_of_words;
use crate::lang::value::real::{EXACT_INTEGERS, nearest_to_words};
use crate::lang::value::{Comparison, Number, Operator, Value, is_roundable};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Int(i64),
    /// An integer that does not fit in `Int`.
    Wide(i128),
    /// A fraction in lowest terms, whose denominator is above 1.
    Fraction(i64, i64),
    /// A real is finite, and never minus zero.
    Real(f64),
    Truth(bool),
    /// Any other value, or an error, which the plain evaluator must work out. Like a NaN, it
    /// spreads to whatever uses it.
    Fallback,
}

use Scalar::{Fallback, Fraction, Int, Real, Truth, Wide};

impl Scalar {
    #[inline(always)]
    pub fn real(real: f64) -> Self {
        if real.is_finite() { Real(real + 0.0) } else { Fallback }
    }

    #[inline(always)]
    pub fn wide(integer: i128) -> Self {
        i64::try_from(integer).map_or(Wide(integer), Int)
    }

    /// Converts a numerator and a denominator, which must be in lowest terms.
    #[inline(always)]
    pub fn of_words((a, b): Words) -> Self {
        if b == 1 { Int(a) } else { Fraction(a, b) }
    }

    #[inline]
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Number(Number::Small(small)) => Int(*small),
            Value::Number(Number::Real(real)) => Real(*real),
            Value::Number(Number::Big(big)) => i128::try_from(&**big).map_or(Fallback, Wide),
            Value::Number(fraction) => fraction.as_words().map_or(Fallback, Self::of_words),
            Value::Bool(truth) => Truth(*truth),
            Value::Text(_) | Value::List(_) | Value::Range(_) => Fallback,
        }
    }

    #[inline]
    pub fn number(self) -> Option<Number> {
        match self {
            Int(small) => Some(Number::Small(small)),
            Wide(wide) => Some(wide.into()),
            Fraction(a, b) => Some(Number::of_words((a, b))),
            Real(real) => Some(Number::Real(real)),
            Truth(_) | Fallback => None,
        }
    }

    #[inline]
    pub fn value(self) -> Option<Value> {
        if let Truth(truth) = self {
            Some(Value::Bool(truth))
        } else {
            self.number().map(Value::from)
        }
    }

    #[inline(always)]
    pub fn as_i128(self) -> Option<i128> {
        match self {
            Int(small) => Some(small.into()),
            Wide(wide) => Some(wide),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn as_words(self) -> Option<Words> {
        match self {
            Int(small) => Some((small, 1)),
            Fraction(a, b) => Some((a, b)),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn as_u64(self) -> Option<u64> {
        self.as_i128()?.try_into().ok()
    }

    /// Returns the real that is nearest to the number.
    #[inline(always)]
    pub fn to_f64(self) -> Option<f64> {
        match self {
            Int(small) => Some(small as f64),
            Wide(wide) => Some(wide as f64),
            Fraction(a, b) => Some(nearest_to_words(a, b)),
            Real(real) => Some(real),
            Truth(_) | Fallback => None,
        }
    }

    /// Returns the nearest real, unless the number is so large that rounding could change its
    /// integer part.
    #[inline(always)]
    pub fn as_real(self) -> Option<f64> {
        match self {
            Int(small) if small.unsigned_abs() <= EXACT_INTEGERS => Some(small as f64),
            Fraction(a, b) => Some(nearest_to_words(a, b)).filter(|&real| is_roundable(real)),
            Real(real) => Some(real),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn apply(self, operator: Operator, other: Self) -> Self {
        match (self, other) {
            (Int(a), Int(b)) if let Some(small) = operator.on_small(a, b) => Int(small),
            (Real(_), _) | (_, Real(_)) => match (self.to_f64(), other.to_f64()) {
                (Some(a), Some(b)) => Self::real(operator.on_reals(a, b)),
                _ => Fallback,
            },
            _ => match (self.as_i128(), other.as_i128()) {
                (Some(a), Some(b)) if let Some(wide) = operator.on_wide(a, b) => Self::wide(wide),
                // Only `/` and a negative power give a fraction. The others have overflowed.
                (Some(_), Some(b))
                    if operator != Operator::Divide && (operator != Operator::Power || b >= 0) =>
                {
                    Fallback
                }
                _ => on_fractions(self, operator, other).unwrap_or(Fallback),
            },
        }
    }

    /// Orders two numbers as [`Number::compare`] does.
    #[inline(always)]
    pub fn order(self, other: Self) -> Option<Ordering> {
        if let (Some(a), Some(b)) = (self.as_i128(), other.as_i128()) {
            return Some(a.cmp(&b));
        }
        if let (Some((a, b)), Some((c, d))) = (self.as_words(), other.as_words()) {
            return Some((i128::from(a) * i128::from(d)).cmp(&(i128::from(c) * i128::from(b))));
        }
        match (self.as_real(), other.as_real()) {
            (Some(a), Some(b)) => a.partial_cmp(&b),
            _ => order_in_general(self, other),
        }
    }

    #[inline(always)]
    pub fn compare(self, sign: Comparison, other: Self) -> Self {
        match (self, other) {
            (Truth(a), Truth(b)) if !sign.needs_order() => Truth(sign.holds(a.cmp(&b))),
            (Real(real), Int(_) | Wide(_) | Fraction(..))
            | (Int(_) | Wide(_) | Fraction(..), Real(real))
                if !is_roundable(real)
                    && (!sign.needs_order() || self.order(other) == Some(Ordering::Equal)) =>
            {
                Fallback
            }
            _ => self.order(other).map_or(Fallback, |order| Truth(sign.holds(order))),
        }
    }
}

/// Converts a whole real to an integer, and keeps any other. The caller must know that a whole real
/// is exact.
#[inline(always)]
pub fn whole_or_real(real: f64) -> Scalar {
    if real as i64 as f64 == real { Int(real as i64) } else { Scalar::real(real) }
}

fn order_in_general(a: Scalar, b: Scalar) -> Option<Ordering> {
    Some(a.number()?.compare(&b.number()?))
}

#[inline(never)]
fn on_fractions(a: Scalar, operator: Operator, b: Scalar) -> Option<Scalar> {
    if let (Some(x), Some(y)) = (a.as_words(), b.as_words()) {
        match operator.on_words(x, y) {
            Some(words) => return Some(Scalar::of_words(words)),
            None if operator != Operator::Power => {}
            None if let Some(real) = power_of_words(x, y) => {
                return Some(Real(real));
            }
            // A large exponent may make a huge number, which is slow and would not fit.
            None if (y.0 / y.1).unsigned_abs() > 128 => return None,
            None => {}
        }
    } else if operator == Operator::Power && b.to_f64()?.abs() > 128.0 {
        return None;
    }
    Some(Scalar::of(&operator.apply(&a.number()?, &b.number()?).ok()?.into()))
}
