//! A single value that fits the machine, and the operators on it.

use std::cmp::Ordering;

use crate::lang::value::real::{EXACT_INTEGERS, PLAIN_DIVISION};
use crate::lang::value::{Comparison, Number, Operator, Value, is_roundable};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Int(i64),
    /// This is never a value that `Int` can hold.
    Wide(i128),
    /// A real is finite, and never minus zero.
    Real(f64),
    Truth(bool),
    /// This stands for any other value, or for an error. Like a NaN, it spreads to whatever uses
    /// it.
    Fallback,
}

use Scalar::{Fallback, Int, Real, Truth, Wide};

impl Scalar {
    #[inline(always)]
    pub fn real(real: f64) -> Self {
        if real.is_finite() { Real(real + 0.0) } else { Fallback }
    }

    #[inline(always)]
    pub fn wide(integer: i128) -> Self {
        i64::try_from(integer).map_or(Wide(integer), Int)
    }

    #[inline]
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Number(Number::Small(small)) => Int(*small),
            Value::Number(Number::Real(real)) => Real(*real),
            Value::Number(Number::Big(big)) => i128::try_from(&**big).map_or(Fallback, Wide),
            Value::Bool(truth) => Truth(*truth),
            Value::Text(_) | Value::List(_) | Value::Range(_) => Fallback,
        }
    }

    #[inline]
    pub fn number(self) -> Option<Number> {
        match self {
            Int(small) => Some(Number::Small(small)),
            Wide(wide) => Some(wide.into()),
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
            Real(_) | Truth(_) | Fallback => None,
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
            Real(real) => Some(real),
            Truth(_) | Fallback => None,
        }
    }

    /// Returns the number as a real, if that is exact.
    #[inline(always)]
    pub fn as_exact_f64(self) -> Option<f64> {
        match self {
            Int(small) if small.unsigned_abs() <= EXACT_INTEGERS => Some(small as f64),
            Real(real) => Some(real),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn apply(self, operator: Operator, other: Self) -> Self {
        match (self, other) {
            (Int(a), Int(b)) if operator == Operator::Divide && is_plain(a) && is_plain(b) => {
                whole_or_real(a as f64 / b as f64)
            }
            (Int(a), Int(b)) if let Some(small) = operator.on_small(a, b) => Int(small),
            (Real(_), _) | (_, Real(_)) => match (self.to_f64(), other.to_f64()) {
                (Some(a), Some(b)) => Self::real(operator.on_reals(a, b)),
                _ => Fallback,
            },
            _ => match (self.as_i128(), other.as_i128()) {
                (Some(a), Some(b)) => on_wide(operator, a, b).unwrap_or(Fallback),
                _ => Fallback,
            },
        }
    }

    /// The exact order of two numbers.
    #[inline(always)]
    pub fn order(self, other: Self) -> Option<Ordering> {
        if let (Some(a), Some(b)) = (self.as_i128(), other.as_i128()) {
            return Some(a.cmp(&b));
        }
        match (self.as_exact_f64(), other.as_exact_f64()) {
            (Some(a), Some(b)) => a.partial_cmp(&b),
            _ => order_in_general(self, other),
        }
    }

    #[inline(always)]
    pub fn compare(self, sign: Comparison, other: Self) -> Self {
        match (self, other) {
            (Truth(a), Truth(b)) if !sign.needs_order() => Truth(sign.holds(a.cmp(&b))),
            (Real(real), Int(_) | Wide(_)) | (Int(_) | Wide(_), Real(real))
                if !is_roundable(real)
                    && (!sign.needs_order() || self.order(other) == Some(Ordering::Equal)) =>
            {
                Fallback
            }
            _ => self.order(other).map_or(Fallback, |order| Truth(sign.holds(order))),
        }
    }
}

#[inline(always)]
fn is_plain(integer: i64) -> bool {
    integer.unsigned_abs() < PLAIN_DIVISION
}

/// Makes a whole real an integer. The real must be one that is whole only if it is exact.
#[inline(always)]
pub fn whole_or_real(real: f64) -> Scalar {
    if real as i64 as f64 == real { Int(real as i64) } else { Scalar::real(real) }
}

fn order_in_general(a: Scalar, b: Scalar) -> Option<Ordering> {
    Some(a.number()?.cmp(&b.number()?))
}

#[inline]
fn on_wide(operator: Operator, a: i128, b: i128) -> Option<Scalar> {
    match operator.on_wide(a, b) {
        // These two give a number of another kind, where the others have overflowed.
        None if operator == Operator::Divide || operator == Operator::Power && b < 0 => {
            Some(Scalar::of(&operator.apply(&a.into(), &b.into()).ok()?.into()))
        }
        result => result.map(Scalar::wide),
    }
}
