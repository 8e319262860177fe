//! A set of values, for `unique` and for `in`.

use foldhash::{HashMap, HashSet};

use super::{Number, Value, is_roundable, lost_digits};
use crate::base::error::Result;

#[derive(Default)]
pub struct ValueSet {
    /// Each run of 64 machine integers has a bitmap, so that neighbours share a cache line.
    integers: HashMap<i64, u64>,
    others: HashSet<Value>,
}

/// Returns the machine integer that the value equals, if there is one.
fn as_word(value: &Value) -> Option<i64> {
    match *value {
        Value::Number(Number::Small(n)) => Some(n),
        Value::Number(Number::Real(x)) => {
            Some(x as i64).filter(|&n| Number::Small(n) == Number::Real(x))
        }
        _ => None,
    }
}

impl ValueSet {
    /// Returns whether the value is new.
    #[inline]
    pub fn insert(&mut self, value: &Value) -> bool {
        match as_word(value) {
            Some(n) => self.insert_word(n),
            None => self.others.insert(value.clone()),
        }
    }

    #[inline]
    pub fn insert_word(&mut self, n: i64) -> bool {
        let (bits, bit) = (self.integers.entry(n >> 6).or_default(), 1 << (n & 63));
        std::mem::replace(bits, *bits | bit) & bit == 0
    }

    pub fn contains(&self, value: &Value) -> bool {
        as_word(value).map_or_else(|| self.others.contains(value), |n| self.contains_word(n))
    }

    #[inline]
    pub fn contains_word(&self, n: i64) -> bool {
        self.integers.get(&(n >> 6)).is_some_and(|bits| bits >> (n & 63) & 1 == 1)
    }
}

/// Refuses a collection in which a large real might be taken for an exact number.
#[derive(Default)]
pub struct LargeNumbers {
    has_real: bool,
    has_exact: bool,
}

impl LargeNumbers {
    #[inline]
    pub fn admit(&mut self, value: &Value) -> Result<()> {
        match value {
            Value::Number(number) if !is_roundable(number.nearest_real()) => {
                *(if number.is_real() { &mut self.has_real } else { &mut self.has_exact }) = true;
                if self.has_real && self.has_exact {
                    return Err(lost_digits("it cannot be told whether it equals an exact number"));
                }
                Ok(())
            }
            Value::List(row) => row.items().iter().try_for_each(|cell| self.admit(cell)),
            _ => Ok(()),
        }
    }

    /// Admits all the integers and returns true, or returns false if a large real has been seen, so
    /// that one of them might be refused.
    pub fn admits_all(&mut self, integers: &[i64]) -> bool {
        !self.has_real && integers.iter().all(|&n| self.admit(&n.into()).is_ok())
    }
}
