//! The remembered results of recursive functions.
//!
//! There are two generations. When the young one is full the old one is forgotten, so the latest
//! results, which a recursion needs next, are always there.

mod arguments;
mod words;

pub use arguments::Arguments;
use foldhash::HashMap;
use words::{NO_RESULT, WordTable};

use super::Operand;
use crate::lang::column::Scalar;
use crate::lang::value::{MAX_BYTES, Number, Value};

/// A generation ends once it passes this size, even if more memory is free. It may end at twice
/// this, since a table doubles as it grows.
const MAX_GENERATION_BYTES: usize = 160 << 20;
const MIN_GENERATION_BYTES: usize = 4 << 20;
/// The plain evaluator uses a [`WordTable`] only for calls with at most this many arguments.
pub const MAX_WORDS: usize = 6;

/// Encodes a boolean as a *word*, which is a result held in an `i64`. The three least values stand
/// for no result, false and true, so those three integers cannot be encoded.
pub fn truth_word(truth: bool) -> i64 {
    NO_RESULT + 1 + i64::from(truth)
}

#[inline(always)]
pub fn is_truth_word(word: i64) -> bool {
    word <= truth_word(true)
}

#[inline(always)]
pub fn to_word(result: Scalar) -> Option<i64> {
    match result {
        Scalar::Int(n) if !is_truth_word(n) => Some(n),
        Scalar::Truth(truth) => Some(truth_word(truth)),
        _ => None,
    }
}

#[inline(always)]
pub fn from_word(word: i64) -> Scalar {
    if is_truth_word(word) { Scalar::Truth(word == truth_word(true)) } else { Scalar::Int(word) }
}

pub struct Memo<'p> {
    /// Each generation has the tables of every function.
    young: Vec<Tables<'p>>,
    old: Vec<Tables<'p>>,
    young_bytes: usize,
}

#[derive(Clone, Default)]
struct Tables<'p> {
    /// This table serves the calls whose arguments and result are all machine integers or truths.
    words: WordTable,
    general: HashMap<Arguments, Operand<'p>>,
}

/// Copies the arguments of a call to `buffer`, if they are a few machine integers.
#[inline(always)]
pub fn as_words<'b>(arguments: &[Value], buffer: &'b mut [i64; MAX_WORDS]) -> Option<&'b [i64]> {
    let words = buffer.get_mut(..arguments.len())?;
    for (word, argument) in words.iter_mut().zip(arguments) {
        let Value::Number(Number::Small(small)) = argument else { return None };
        *word = *small;
    }
    Some(words)
}

impl<'p> Memo<'p> {
    pub fn new(functions: usize) -> Self {
        Self { young: vec![Tables::default(); functions], old: Vec::new(), young_bytes: 0 }
    }

    /// Looks up a call whose arguments and result are words.
    #[inline(always)]
    pub fn word(&self, function: usize, key: &[i64]) -> Option<i64> {
        match self.young[function].words.get(key) {
            None => self.old.get(function)?.words.get(key),
            found => found,
        }
    }

    /// Looks up any call that [`Self::word`] does not cover.
    #[inline(always)]
    pub fn general(
        &self,
        function: usize,
        arguments: &[Value],
        modulus: Option<&Number>,
    ) -> Option<&Operand<'p>> {
        if self.young[function].general.is_empty() && self.old.is_empty() {
            return None;
        }
        let tables = [&self.young, &self.old].into_iter().filter_map(|tables| tables.get(function));
        let mut filled = tables.map(|tables| &tables.general).filter(|table| !table.is_empty());
        filled.find_map(|table| table.get(&Arguments::new(arguments, modulus)))
    }

    /// `held` is the memory that values take, which leaves the rest for remembering.
    #[inline(always)]
    pub fn insert_word(&mut self, function: usize, key: &[i64], word: i64, held: usize) {
        let table = &mut self.young[function].words;
        let before = table.bytes();
        table.insert(key, word);
        if let growth @ 1.. = table.bytes() - before {
            self.account(growth, held);
        }
    }

    pub fn insert(&mut self, function: usize, key: Arguments, result: &Operand<'p>, held: usize) {
        // The entry counts twice, since the hash table may be half empty.
        let bytes = 2 * size_of::<(Arguments, Operand)>() + key.bytes + result.unshared_bytes();
        self.young[function].general.insert(key, result.clone());
        self.account(bytes, held);
    }

    fn account(&mut self, bytes: usize, held: usize) {
        let room =
            (MAX_BYTES.saturating_sub(held) / 3).clamp(MIN_GENERATION_BYTES, MAX_GENERATION_BYTES);
        self.young_bytes += bytes;
        if self.young_bytes > room {
            self.old = vec![Tables::default(); self.young.len()];
            std::mem::swap(&mut self.old, &mut self.young);
            self.young_bytes = 0;
        }
    }
}
