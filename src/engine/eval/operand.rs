//! The result of an expression: a value, or a sequence that has not been evaluated yet.

use crate::engine::sequence::Sequence;
use crate::lang::value::Value;

/// An operand is two words long. The speed of the plain evaluator depends on that.
#[derive(Clone)]
pub enum Operand<'p> {
    Value(Value),
    /// A sequence stays lazy until something consumes it, so it borrows its part of the program.
    Lazy(Box<Sequence<'p>>),
}

impl<'p> Operand<'p> {
    pub fn describe(&self) -> String {
        match self {
            Self::Value(value) => value.describe(),
            Self::Lazy(_) => "a sequence".into(),
        }
    }

    /// Returns the sequence, or else the single value as the error.
    #[inline]
    pub fn into_sequence(self) -> Result<Sequence<'p>, Value> {
        match self {
            Self::Value(Value::List(list)) => Ok(Sequence::list(list)),
            Self::Value(Value::Range(range)) => Ok(Sequence::Range(range)),
            Self::Value(single) => Err(single),
            Self::Lazy(sequence) => Ok(*sequence),
        }
    }

    /// Returns the memory that is not already counted as a variable's.
    #[inline]
    pub fn unshared_bytes(&self) -> usize {
        match self {
            Self::Value(value) => value.unshared_bytes(),
            Self::Lazy(sequence) => sequence.unshared_bytes(),
        }
    }
}

impl<'p> From<Sequence<'p>> for Operand<'p> {
    fn from(sequence: Sequence<'p>) -> Self {
        match sequence {
            Sequence::Range(range) => Self::Value(Value::Range(range)),
            Sequence::List(list, part) if part.len() == list.items().len() => {
                Self::Value(Value::List(list))
            }
            lazy => Self::Lazy(Box::new(lazy)),
        }
    }
}
