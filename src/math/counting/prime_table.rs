//! A table that gives the count or the sum of the primes up to a bound in constant time.
//!
//! It is the sieve's bitmap, with the count and the sum of all earlier primes stored for each word.
//! That takes 20 bytes for every 240 integers.

use std::num::Wrapping;

use super::bitmap::offset_sum;
use super::weight::{Total, Weight};
use crate::base::control::{Interrupt, Meter};
use crate::math::sieve::wheel::{WHEEL_PRIMES, WORD_SPAN, number, rank, wheel_primes};
use crate::math::sieve::{Segment, Sieve};

/// The nanoseconds that building the table takes for each integer.
pub const TABLE_COST: f64 = 0.25;

#[derive(Clone, Default)]
pub struct PrimeTable {
    words: Vec<u64>,
    counts: Vec<u32>,
    sums: Vec<u64>,
    /// The count and the sum of the primes in all the words.
    totals: (u32, u64),
}

impl PrimeTable {
    pub fn covers(&self, bound: u128) -> bool {
        bound < u128::from(self.end() - 1)
    }

    fn end(&self) -> u64 {
        (self.words.len() as u64 * WORD_SPAN).max(1)
    }

    /// Extends the table to cover `bound`. An interrupt leaves a shorter table that is still
    /// correct.
    pub fn extend(&mut self, bound: u32, meter: &mut Meter) -> Result<(), Interrupt> {
        let (old, len) = (self.words.len(), (u64::from(bound) + 1) / WORD_SPAN + 1);
        let more = (len as usize).saturating_sub(old);
        self.words.reserve_exact(more);
        self.counts.reserve_exact(more);
        self.sums.reserve_exact(more);
        if old == 0 {
            self.totals = (WHEEL_PRIMES.len() as u32, WHEEL_PRIMES.iter().sum());
        }
        let mut sieve = Sieve::new(old as u64 * WORD_SPAN, len * WORD_SPAN - 1);
        while let Some(segment) = sieve.next_segment(meter.control)? {
            self.words.extend_from_slice(segment.words);
            let (count, sum) = &mut self.totals;
            for (&word, low) in
                segment.words.iter().zip((segment.low..).step_by(WORD_SPAN as usize))
            {
                self.counts.push(*count);
                self.sums.push(*sum);
                *count += word.count_ones();
                *sum += word_sum(word, low);
            }
            meter.charge(segment.words.len() as f64 * WORD_SPAN as f64 * TABLE_COST)?;
        }
        Ok(())
    }

    /// The primes up to `bound`.
    pub fn primes(&self, bound: u64, meter: &mut Meter) -> Result<Vec<u32>, Interrupt> {
        let (len, mut batch) = (self.count(bound), WHEEL_PRIMES.to_vec());
        let mut primes = Vec::with_capacity(len);
        for piece in (Segment { low: 0, words: &self.words }).pieces(64) {
            piece.append_to(&mut batch);
            primes.extend(batch.drain(..).take(len - primes.len()).map(|p| p as u32));
            meter.charge(piece.words.len() as f64 * WORD_SPAN as f64 * TABLE_COST)?;
        }
        Ok(primes)
    }

    /// The index of the word in which the primes up to `bound` end, and their bits in it.
    #[inline]
    fn last_word(&self, bound: u64) -> (usize, u64) {
        let bits = rank(bound + 1);
        (bits / 64, self.words[bits / 64] & ((1 << (bits % 64)) - 1))
    }

    /// The number of primes up to `bound`.
    #[inline]
    pub fn count(&self, bound: u64) -> usize {
        if bound < 5 {
            return wheel_primes(0, bound).count();
        }
        let (index, word) = self.last_word(bound);
        (self.counts[index] + word.count_ones()) as usize
    }

    /// The weight of the primes up to `bound`.
    #[inline]
    pub fn total<W: Weight>(&self, bound: u64) -> Total {
        Wrapping(u128::from(if !W::SUMS {
            self.count(bound) as u64
        } else if bound < 5 {
            wheel_primes(0, bound).sum()
        } else {
            let (index, word) = self.last_word(bound);
            self.sums[index] + word_sum(word, index as u64 * WORD_SPAN)
        }))
    }

    /// The `n`th prime, counting from 1, if the table holds it.
    pub fn nth(&self, n: u64) -> Option<u64> {
        if n > self.totals.0.into() {
            return None;
        }
        let Some(index) = self.counts.partition_point(|&count| u64::from(count) < n).checked_sub(1)
        else {
            return WHEEL_PRIMES.get(n.checked_sub(1)? as usize).copied();
        };
        let skipped = u64::from(self.counts[index]) + 1..n;
        let word = skipped.fold(self.words[index], |word, _| word & (word - 1));
        Some(number(64 * index + word.trailing_zeros() as usize))
    }
}

/// The sum of the numbers in a word that starts at `low`.
fn word_sum(word: u64, low: u64) -> u64 {
    u64::from(word.count_ones()) * low + offset_sum(word)
}
