//! The remembered results of recursive routines.
//!
//! There are two generations. When the young one is full the old one is forgotten, so the latest
//! results, which a recursion needs next, are always there.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use foldhash::HashMap;

use super::Operand;
use crate::value::{MAX_BYTES, Number, Value};

/// The most that one generation takes, however much room there is.
const MAX_GENERATION_BYTES: usize = 192 << 20;
const MIN_GENERATION_BYTES: usize = 4 << 20;

pub struct Memo<'p> {
    /// Each has the tables of every routine.
    young: Vec<Tables<'p>>,
    old: Vec<Tables<'p>>,
    young_bytes: usize,
    /// The routines whose recursion has proved too long to run without remembering.
    long: Vec<bool>,
}

#[derive(Clone, Default)]
struct Tables<'p> {
    packed: HashMap<u64, Operand<'p>>,
    general: HashMap<Arguments, Operand<'p>>,
}

#[derive(Clone)]
pub enum Key {
    /// Integers that fit one word together.
    Packed(u64),
    /// With the memory that they alone hold.
    General(Arguments, usize),
}

impl Key {
    #[inline]
    pub fn new(arguments: &[Value]) -> Self {
        let small = |value: &Value| match value {
            Value::Number(Number::Small(small)) => Some(*small),
            _ => None,
        };
        Self::pack(arguments.iter().map(small)).unwrap_or_else(|| {
            let bytes =
                size_of_val(arguments) + arguments.iter().map(Value::unshared_bytes).sum::<usize>();
            Self::General(Arguments(arguments.into()), bytes)
        })
    }

    #[inline]
    pub fn pack(mut arguments: impl ExactSizeIterator<Item = Option<i64>>) -> Option<Self> {
        let bits = 64 / arguments.len().max(1) as u32;
        let spare = Some(64 - bits).filter(|&spare| spare < 64)?;
        let packed = arguments.try_fold(0u64, |packed, argument| {
            let n = argument.filter(|n| n << spare >> spare == *n)?;
            Some(packed.unbounded_shl(bits) | (n as u64) << spare >> spare)
        });
        packed.map(Self::Packed)
    }
}

/// Unlike `==` in the language, these tell 2 from 2.0.
#[derive(Clone)]
pub struct Arguments(Box<[Value]>);

impl PartialEq for Arguments {
    fn eq(&self, other: &Self) -> bool {
        identical(&self.0, &other.0)
    }
}

impl Eq for Arguments {}

impl Hash for Arguments {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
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

impl<'p> Tables<'p> {
    #[inline]
    fn get(&self, key: &Key) -> Option<&Operand<'p>> {
        match key {
            Key::Packed(packed) => self.packed.get(packed),
            Key::General(arguments, _) => self.general.get(arguments),
        }
    }
}

impl<'p> Memo<'p> {
    pub fn new(routines: usize) -> Self {
        Self {
            young: vec![Tables::default(); routines],
            old: Vec::new(),
            young_bytes: 0,
            long: vec![false; routines],
        }
    }

    pub fn is_long(&self, routine: usize) -> bool {
        self.long[routine]
    }

    pub fn mark_long(&mut self, routine: usize) {
        self.long[routine] = true;
    }

    #[inline]
    pub fn get(&self, routine: usize, key: &Key) -> Option<&Operand<'p>> {
        self.young[routine].get(key).or_else(|| self.old.get(routine)?.get(key))
    }

    /// `held` is the memory that values take, which leaves the rest for remembering.
    pub fn insert(
        &mut self,
        routine: usize,
        key: Key,
        result: Operand<'p>,
        bytes: usize,
        held: usize,
    ) {
        let room =
            (MAX_BYTES.saturating_sub(held) / 2).clamp(MIN_GENERATION_BYTES, MAX_GENERATION_BYTES);
        if self.young_bytes > room {
            self.old = vec![Tables::default(); self.young.len()];
            std::mem::swap(&mut self.old, &mut self.young);
            self.young_bytes = 0;
        }
        let tables = &mut self.young[routine];
        // A table is between half full and full.
        self.young_bytes += bytes
            + match key {
                Key::Packed(packed) => {
                    tables.packed.insert(packed, result);
                    2 * size_of::<(u64, Operand)>()
                }
                Key::General(arguments, bytes) => {
                    tables.general.insert(arguments, result);
                    2 * size_of::<(Arguments, Operand)>() + bytes
                }
            };
    }
}
