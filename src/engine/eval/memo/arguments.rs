//! The key under which a call with arguments of any kind is remembered.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::lang::value::{Number, Value};

/// The arguments of a call, as a key. Unlike `==` in the language, it tells 2 from 2.0.
#[derive(Clone)]
pub struct Arguments {
    pub values: Box<[Value]>,
    /// With a modulus, the call's result need only be congruent to the true one.
    pub modulus: Option<Number>,
    /// The key's memory, not counting values that are shared and so are counted elsewhere.
    pub bytes: usize,
}

impl Arguments {
    pub fn new(values: &[Value], modulus: Option<&Number>) -> Self {
        let bytes = size_of_val(values) + values.iter().map(Value::unshared_bytes).sum::<usize>();
        Self { values: values.into(), modulus: modulus.cloned(), bytes }
    }

    pub fn of_words(words: &[i64], modulus: Option<&Number>) -> Self {
        let values: Box<[Value]> = words.iter().map(|&word| word.into()).collect();
        Self { bytes: size_of_val(&*values), values, modulus: modulus.cloned() }
    }
}

impl PartialEq for Arguments {
    fn eq(&self, other: &Self) -> bool {
        identical(&self.values, &other.values) && self.modulus == other.modulus
    }
}

impl Eq for Arguments {}

impl Hash for Arguments {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.values, &self.modulus).hash(state);
    }
}

fn identical(a: &[Value], b: &[Value]) -> bool {
    let same = |pair: (&Value, &Value)| match pair {
        (Value::Number(a), Value::Number(b)) => a.is_real() == b.is_real() && a == b,
        (Value::List(a), Value::List(b)) => Arc::ptr_eq(a, b) || identical(a.items(), b.items()),
        (a, b) => a == b,
    };
    a.len() == b.len() && a.iter().zip(b).all(same)
}
