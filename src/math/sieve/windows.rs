//! Cuts a range into windows that grow, for a caller who may stop at any moment.
//!
//! Each window is four times the last, so the work done in advance stays in proportion to the work
//! that has been used. The windows stop growing at the size that sieves at full speed.

use super::cost_model::efficient_span;
use super::eratosthenes::Sieve;
use super::wheel::Segment;
use crate::base::control::{Control, Interrupt};

const FIRST_SPAN: u64 = 1 << 11;
const GROWTH: u64 = 4;

/// The part of a range that is still to come, as an iterator over `(lo, hi)`.
#[derive(Clone)]
pub struct Windows {
    rest: Option<(u64, u64)>,
    span: u64,
    pub descending: bool,
}

impl Windows {
    pub fn new(lo: u64, hi: u64, descending: bool) -> Self {
        Self { rest: (lo <= hi).then_some((lo, hi)), span: FIRST_SPAN, descending }
    }

    /// Takes the next `span` integers, or as many as are left. `span` is at least 1.
    #[inline]
    pub fn cut(&mut self, span: u64) -> Option<(u64, u64)> {
        let (lo, hi) = self.rest?;
        let (window, rest) = if hi - lo < span {
            ((lo, hi), None)
        } else if self.descending {
            ((hi - span + 1, hi), Some((lo, hi - span)))
        } else {
            ((lo, lo + span - 1), Some((lo + span, hi)))
        };
        self.rest = rest;
        Some(window)
    }
}

impl Iterator for Windows {
    type Item = (u64, u64);

    fn next(&mut self) -> Option<(u64, u64)> {
        let (lo, hi) = self.cut(self.span)?;
        self.span = (self.span * GROWTH).min(efficient_span(hi));
        Some((lo, hi))
    }
}

/// The bitmap of the primes in a whole window.
#[derive(Default)]
pub struct Bitmap {
    low: u64,
    words: Vec<u64>,
}

impl Bitmap {
    pub fn fill(&mut self, lo: u64, hi: u64, control: &Control) -> Result<(), Interrupt> {
        self.low = lo - lo % 30;
        self.words.clear();
        Sieve::new(lo, hi).for_each_segment(control, |it| self.words.extend_from_slice(it.words))
    }

    pub fn segment(&self) -> Segment<'_> {
        Segment { low: self.low, words: &self.words }
    }
}
