//! The working that `explain` shows for a result, as a textbook would.

use std::collections::VecDeque;

use crate::lang::value::Value;

/// Long working keeps this many steps at each end.
const KEPT: usize = 8;

pub struct Working {
    /// The word or function whose result is worked out.
    pub of: &'static str,
    pub parts: Vec<Part>,
    /// A range of primes is not listed, so it has no value here.
    pub value: Option<Value>,
}

/// Some sentences, and the steps that they introduce.
pub struct Part {
    pub text: String,
    pub steps: Vec<String>,
}

impl Part {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), steps: Vec::new() }
    }
}

/// Keeps the first and the last of any number of steps, so that only those are put into words.
pub struct Steps<T> {
    kept: VecDeque<T>,
    left_out: usize,
}

impl<T> Default for Steps<T> {
    fn default() -> Self {
        Self { kept: VecDeque::new(), left_out: 0 }
    }
}

impl<T> FromIterator<T> for Steps<T> {
    fn from_iter<I: IntoIterator<Item = T>>(all: I) -> Self {
        let mut steps = Self::default();
        all.into_iter().for_each(|step| steps.push(step));
        steps
    }
}

impl<T> Steps<T> {
    pub fn push(&mut self, step: T) {
        // One extra step is kept, since replacing a single step by a line about it would save
        // nothing.
        if self.kept.len() > 2 * KEPT {
            self.kept.remove(KEPT);
            self.left_out += 1;
        }
        self.kept.push_back(step);
    }

    /// Turns each step into a line with `word`. `gap` writes the line that stands for the steps
    /// left out, given their number.
    pub fn lines(self, word: impl FnMut(T) -> String, gap: fn(usize) -> String) -> Vec<String> {
        let mut lines: Vec<_> = self.kept.into_iter().map(word).collect();
        if self.left_out > 0 {
            lines[KEPT] = gap(self.left_out + 1);
        }
        lines
    }

    pub fn under(self, text: impl Into<String>, word: impl FnMut(T) -> String) -> Part {
        let steps = self.lines(word, |count| format!("... {count} more steps ..."));
        Part { text: text.into(), steps }
    }
}
