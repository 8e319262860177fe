//! The comparison operators.

use std::cmp::Ordering;

use super::Value;
use super::arithmetic::lost_digits;
use crate::base::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    #[inline]
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
        }
    }

    /// Compares two single values. A real of 2^51 or more has lost its last digits, so it is an
    /// error to test one for equality with an exact number, or to order the two if they look equal.
    pub fn on_values(self, a: &Value, b: &Value) -> Result<bool> {
        let order = a.compare(b)?;
        if let (Value::Number(a), Value::Number(b)) = (a, b)
            && a.is_real() != b.is_real()
            && (a.is_large_real() || b.is_large_real())
            && (order.is_eq() || !self.needs_order())
        {
            return Err(lost_digits("it cannot be told whether it equals an exact number"));
        }
        Ok(self.holds(order))
    }

    pub fn is_upper_bound(self) -> bool {
        matches!(self, Self::Less | Self::LessOrEqual)
    }

    pub fn is_lower_bound(self) -> bool {
        matches!(self, Self::Greater | Self::GreaterOrEqual)
    }

    /// The comparison that means the same once its sides are swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            symmetric => symmetric,
        }
    }

    pub fn needs_order(self) -> bool {
        self.is_upper_bound() || self.is_lower_bound()
    }
}
