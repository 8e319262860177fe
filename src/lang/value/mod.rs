//! Numbers, text, lists and ranges: what an expression yields and a variable keeps.

mod arithmetic;
mod comparison;
mod decimal;
pub mod degrees;
pub mod double;
mod factorization;
pub mod fraction;
pub mod integer;
mod list;
mod list_index;
mod number;
pub mod power;
mod product;
mod range;
pub mod real;
mod set;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use dashu_int::IBig;

pub use arithmetic::{Operator, is_roundable, lost_digits};
pub use comparison::Comparison;
pub use factorization::Factorization;
pub use list::{
    Allowance, List, ListBuilder, MAX_BYTES, MAX_ITEMS, too_many_bytes, too_many_items,
};
pub use list_index::{ListIndexes, is_hashable};
pub use number::Number;
pub use product::{Product, ScaledReal};
pub use range::{End, Members, Range};
pub use set::{LargeNumbers, ValueSet};

use crate::base::control::{Control, Interrupt};
use crate::base::error::{Error, Result, clip};

/// The derived order is total, for sorting. The language's own is [`Value::compare`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Number(Number),
    Bool(bool),
    /// Text is one line, with no double quote in it.
    Text(Arc<String>),
    /// A list that is an item of another list is called a row.
    List(Arc<List>),
    Range(Arc<Range>),
}

impl Value {
    /// Estimates the memory that the value takes.
    #[inline]
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Number(number) => number.heap_bytes(),
                Self::Bool(_) => 0,
                Self::Text(text) => text.len(),
                Self::List(list) => list.bytes(),
                Self::Range(range) => range.bytes(),
            }
    }

    /// Returns the value's memory, or 0 if the value is shared and so is counted elsewhere.
    #[inline]
    pub fn unshared_bytes(&self) -> usize {
        match self {
            Self::Number(Number::Big(big)) if Arc::strong_count(big) == 1 => self.bytes(),
            Self::Number(Number::BigFraction(big)) if Arc::strong_count(big) == 1 => self.bytes(),
            Self::List(list) if Arc::strong_count(list) == 1 => self.bytes(),
            Self::Range(range) if Arc::strong_count(range) == 1 => self.bytes(),
            _ => 0,
        }
    }

    pub fn is_sequence(&self) -> bool {
        matches!(self, Self::List(_) | Self::Range(_))
    }

    /// Names the value for an error message.
    pub fn describe(&self) -> String {
        match self {
            Self::Number(number) => format!("the number {}", number.brief()),
            Self::Bool(truth) => format!("`{truth}`"),
            Self::Text(_) => format!("the text {}", self.brief()),
            Self::List(_) | Self::Range(_) => "a sequence".into(),
        }
    }

    /// Whether two items of sequences are equal. Items of different kinds are unequal.
    pub fn equals(&self, other: &Self) -> Result<bool> {
        match (self, other) {
            (Self::Number(_), Self::Number(_)) => Comparison::Equal.on_values(self, other),
            (Self::List(a), Self::List(b)) if a.items().len() == b.items().len() => {
                let mut pairs = a.items().iter().zip(b.items());
                pairs.try_fold(true, |so_far, (a, b)| Ok(so_far && a.equals(b)?))
            }
            _ => Ok(self == other),
        }
    }

    /// Orders two items of one kind; rows go left to right.
    pub fn compare(&self, other: &Self) -> Result<Ordering> {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => Ok(a.compare(b)),
            (Self::Bool(a), Self::Bool(b)) => Ok(a.cmp(b)),
            (Self::Text(_), Self::Text(_)) => {
                Err(Error::new("text has no order").help("compare it with `==` or `!=`"))
            }
            (Self::List(a), Self::List(b)) => {
                let (a, b) = (a.items(), b.items());
                let difference = a.iter().zip(b).find(|(x, y)| x != y);
                difference.map_or(Ok(a.len().cmp(&b.len())), |(x, y)| x.compare(y))
            }
            _ => Err(Error::new(format!(
                "cannot compare {} with {}",
                self.describe(),
                other.describe()
            ))),
        }
    }
}

/// Builds the error for a value of the wrong type.
pub fn mismatch(expected: &str, found: &str) -> Error {
    Error::new(format!("expected {expected}, found {found}"))
}

impl Value {
    /// Returns None unless the value is an integer.
    pub fn to_integer(&self) -> Option<IBig> {
        let Self::Number(number) = self else { return None };
        number.as_integer().map(|it| it.into_owned())
    }

    #[inline]
    pub fn into_integer(self) -> Result<Number> {
        match self {
            Self::Number(integer) if integer.is_integer() => Ok(integer),
            Self::Number(other) => {
                let found = match other.exact_form() {
                    _ if other.is_real() => format!("the real number {other}"),
                    Some(fraction) => format!("the fraction {fraction}"),
                    None => format!("the fraction {other}"),
                };
                Err(mismatch("an integer", &found)
                    .help("`round`, `floor`, `ceil` and `isqrt` give integers"))
            }
            other => Err(mismatch("an integer", &other.describe())),
        }
    }
}

impl<T: Into<Number>> From<T> for Value {
    #[inline]
    fn from(number: T) -> Self {
        Self::Number(number.into())
    }
}

/// Formats the value as `print` shows it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Bool(truth) => truth.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Range(range) => range.fmt(f),
            Self::List(list) => {
                f.write_str("[")?;
                for (index, item) in list.items().iter().enumerate() {
                    write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
                }
                f.write_str("]")
            }
        }
    }
}

impl Value {
    /// Formats the value as it would be typed, cut short for a message or a summary.
    pub fn brief(&self) -> String {
        self.brief_unless_stopped(&Control::default()).unwrap_or_default()
    }

    /// Does what [`Self::brief`] does, but can be cancelled: a list of huge numbers takes a while.
    pub fn brief_unless_stopped(&self, control: &Control) -> Result<String, Interrupt> {
        const SHOWN: usize = 6;
        control.check()?;
        Ok(match self {
            Self::Number(number) => number.brief(),
            Self::List(list) => {
                let shown =
                    list.items().iter().take(SHOWN).map(|it| it.brief_unless_stopped(control));
                let mut shown = shown.collect::<Result<Vec<_>, _>>()?;
                if list.items().len() > SHOWN {
                    shown.push(format!("... {} items", list.items().len()));
                }
                format!("[{}]", shown.join(", "))
            }
            Self::Text(text) => format!("\"{}\"", clip(text)),
            Self::Bool(truth) => truth.to_string(),
            Self::Range(range) => range.brief(),
        })
    }
}
