//! The sieve of Eratosthenes for numbers of any size. It takes over at 2^64, where [`Sieve`] ends.
//!
//! Each block needs the remainder of its start by every sieving prime, and near 10^24 those primes
//! run to 10^12. So blocks are long, and all the threads work on the same one. A narrow range is
//! sieved only by the smaller primes, and the survivors are tested for primality.

use std::iter::successors;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::cursor::primes_up_to;
use super::eratosthenes::Sieve;
use super::wheel::{Segment, WORD_SPAN, bit_index, bits_below, number};
use crate::base::control::{Control, Interrupt, Meter, Steps};
use crate::math::arithmetic::bits::set_bits;
use crate::math::arithmetic::estimate::{prime_count, reciprocal_sum, surviving_share};
use crate::math::primality::is_prime_big;

/// A block is this long at most. With 32-bit addresses there is only 1 GB in all.
const LARGEST_BLOCK_BYTES: u64 = if usize::BITS < 64 { 1 << 27 } else { 1 << 30 };
/// The primes up to this one sieve the block in pieces of `PIECE_WORDS`, which fit the L2 cache.
const LARGEST_SMALL: u64 = 1 << 18;
const LEAST_DEPTH: u64 = 256;
const PIECE_WORDS: usize = 1 << 15;
/// A thread takes the larger primes from a range of at least this many integers at a time.
const PRIMES_SPAN: u64 = 1 << 24;
/// The multiples of the larger primes are cleared this many at a time.
const HITS: usize = 256;
/// A thread tests the survivors in this many words at a time.
const TESTED_WORDS: usize = 16;

// These costs are nanoseconds, on the same scale as those in `cost_model.rs`.
const SMALL_COST_PER_INTEGER: f64 = 1.5;
const PRIME_COST: f64 = 25.0;
const HIT_COST: f64 = 20.0;
const TEST_COST: f64 = 2800.0;
const REMAINDER_COST_PER_WORD: f64 = 2.0;

/// The most integers to sieve at once near `height`.
pub fn block_span(height: u128) -> u64 {
    WORD_SPAN * ((height.isqrt() as u64 / 64).min(LARGEST_BLOCK_BYTES) / 8 + 1)
}

/// The estimated nanoseconds that one thread takes for a non-empty range.
pub fn cost(lo: u128, hi: u128) -> f64 {
    let span = (hi - lo + 1).min(block_span(hi).into()) as u64;
    (hi - lo + 1) as f64 / span as f64 * block_cost(span, hi, depth(span, hi))
}

/// The largest prime worth sieving `span` integers with, the last of which is `hi`.
fn depth(span: u64, hi: u128) -> u64 {
    let full = hi.isqrt() as u64;
    let shallow = span.max(LEAST_DEPTH).min(full);
    if block_cost(span, hi, full) <= block_cost(span, hi, shallow) { full } else { shallow }
}

fn block_cost(span: u64, hi: u128, depth: u64) -> f64 {
    let tested = if depth < hi.isqrt() as u64 { surviving_share(depth as f64) } else { 0.0 };
    span as f64 * (SMALL_COST_PER_INTEGER + tested * TEST_COST)
        + large_cost(span, LARGEST_SMALL, depth.max(LARGEST_SMALL))
}

/// The nanoseconds to cross off the multiples of the primes in `(above, most]` from a block.
fn large_cost(span: u64, above: u64, most: u64) -> f64 {
    let (above, most) = (above as f64, most as f64);
    let hits = span as f64 * 8.0 / 30.0 * reciprocal_sum(above, most);
    hits * HIT_COST + (prime_count(most) - prime_count(above)) * PRIME_COST
}

/// Calls `visit` with the segments of a non-empty range in order. They hold its primes from 7 up,
/// as offsets from the multiple of 30 at or below `lo`.
pub fn for_each_segment(
    lo: u128,
    hi: u128,
    control: &Control,
    visit: &mut dyn FnMut(Segment),
) -> Result<(), Interrupt> {
    let (base, total) = (lo - lo % 30, cost(lo, hi));
    let blocks = (hi - base + 1).div_ceil(block_span(hi).into());
    let span = (hi - base + 1).div_ceil(blocks).next_multiple_of(WORD_SPAN.into());
    let (mut steps, mut low) = (Steps::new(control, total), base);
    while low <= hi {
        let control = steps.next(total / blocks as f64);
        let words = block(lo.max(low), hi.min(low + span - 1), &control)?;
        for piece in (Segment { low: (low - base) as u64, words: &words }).pieces(PIECE_WORDS) {
            control.check()?;
            visit(piece);
        }
        low += span;
    }
    Ok(())
}

/// The bitmap of a range's primes from 7 up. It starts at the multiple of 30 at or below `lo`. The
/// range must not be empty, nor much longer than [`block_span`].
pub fn block(lo: u128, hi: u128, control: &Control) -> Result<Vec<u64>, Interrupt> {
    block_to_depth(lo, hi, depth((hi - lo + 1) as u64, hi), control)
}

/// As [`block`], but it sieves with the primes up to `depth`.
pub fn block_to_depth(
    lo: u128,
    hi: u128,
    depth: u64,
    control: &Control,
) -> Result<Vec<u64>, Interrupt> {
    let cost = block_cost((hi - lo + lo % 30 + 1) as u64, hi, depth);
    let control = &control.for_cost(cost);
    let block = Block::sieved(&lo.into(), (hi - lo + 1) as u64, depth, Meter::new(control, cost))?;
    if depth < hi.isqrt() as u64 {
        block.test_survivors()?;
    }
    Ok(block.into_words())
}

/// A bitmap in the layout of [`Segment`], which several threads may clear at once.
pub(super) struct Block<'a> {
    /// The integer at which the bitmap starts, a multiple of 30.
    pub low: UBig,
    /// The same integer if it fits, for quicker remainders.
    short_low: Option<u128>,
    words: Vec<AtomicU64>,
    meter: Meter<'a>,
}

impl<'a> Block<'a> {
    /// The `count` integers from `lo` on, without the multiples of the primes up to `depth`.
    pub fn sieved(lo: &UBig, count: u64, depth: u64, meter: Meter<'a>) -> Result<Self, Interrupt> {
        let skipped = lo % 30u64;
        let (low, span) = (lo - skipped, skipped + count);
        let len = span.div_ceil(WORD_SPAN) as usize;
        let mut words = Vec::with_capacity(len);
        while words.len() < len {
            meter.control.check()?;
            words.resize_with(len.min(words.len() + PIECE_WORDS), || AtomicU64::new(u64::MAX));
        }
        *words[0].get_mut() &= !bits_below(skipped);
        *words[len - 1].get_mut() &= bits_below(span - (len as u64 - 1) * WORD_SPAN);
        let block = Self { short_low: u128::try_from(&low).ok(), low, words, meter };
        block.cross_off_small(depth.min(LARGEST_SMALL))?;
        block.cross_off_large(depth)?;
        Ok(block)
    }

    pub fn into_words(self) -> Vec<u64> {
        self.words.into_iter().map(AtomicU64::into_inner).collect()
    }

    /// The offsets, from `start` in the block and below `span`, of the odd multiples of `p` from p²
    /// on. `start` is even.
    #[inline]
    fn odd_multiples(&self, p: u64, start: u64, span: u64) -> impl Iterator<Item = u64> {
        let wide = u128::from(p);
        let first = match self.short_low.and_then(|low| low.checked_add((start + p).into())) {
            Some(past) if past - wide <= wide * wide => {
                (wide * wide - (past - wide)).min(span.into()) as u64
            }
            Some(past) => 2 * p - 1 - ((past - 1) % (2 * wide)) as u64,
            None => 2 * p - 1 - (&self.low % (2 * p) + start + p - 1) % (2 * p),
        };
        successors(Some(first), move |offset| Some(offset + 2 * p)).take_while(move |&it| it < span)
    }

    /// The nanoseconds that a remainder of `low` takes beyond that of a 128-bit number.
    fn remainder_cost(&self) -> f64 {
        (self.low.bit_len().saturating_sub(128) / 64) as f64 * REMAINDER_COST_PER_WORD
    }

    /// Runs `work` for each job on all threads, each of which has its own meter.
    fn share(
        &self,
        jobs: usize,
        work: &(dyn Fn(usize, &mut Meter) -> Result<(), Interrupt> + Sync),
    ) -> Result<(), Interrupt> {
        let done = self.meter.control.share(jobs, |queue| {
            let meter = &mut self.meter.clone();
            std::iter::from_fn(|| queue.take()).try_for_each(|job| work(job, meter))
        });
        done.map(drop)
    }

    /// The indices of the words in one piece, when the block is cut into pieces of `words`.
    fn piece(&self, index: usize, words: usize) -> Range<usize> {
        index * words..self.words.len().min((index + 1) * words)
    }

    fn cross_off_small(&self, depth: u64) -> Result<(), Interrupt> {
        let primes = primes_up_to(depth as u32, self.meter.control)?;
        let remainder_cost = self.remainder_cost();
        self.share(self.words.len().div_ceil(PIECE_WORDS), &|job, meter| {
            let piece = self.piece(job, PIECE_WORDS);
            let (start, words) = (piece.start as u64 * WORD_SPAN, &self.words[piece]);
            let span = words.len() as u64 * WORD_SPAN;
            for p in primes.iter().map(|&p| u64::from(p)).skip_while(|&p| p < 7) {
                meter.charge(remainder_cost)?;
                // Each multiple in one turn of the wheel recurs `p` bytes later.
                let turn = self.odd_multiples(p, start, span).take(15);
                for first in turn.filter(|&offset| is_on_wheel(offset)) {
                    for bit in (bit_index(first)..64 * words.len()).step_by(8 * p as usize) {
                        // No other thread has this piece, so the update need not be atomic.
                        let word = &words[bit / 64];
                        word.store(word.load(Relaxed) & !(1 << (bit % 64)), Relaxed);
                    }
                }
            }
            meter.charge(span as f64 * SMALL_COST_PER_INTEGER)
        })
    }

    fn cross_off_large(&self, depth: u64) -> Result<(), Interrupt> {
        let (span, each) = (self.words.len() as u64 * WORD_SPAN, PRIMES_SPAN.max(depth >> 12));
        let prime_cost = PRIME_COST + self.remainder_cost();
        self.share(depth.saturating_sub(LARGEST_SMALL).div_ceil(each) as usize, &|job, meter| {
            let above = LARGEST_SMALL + job as u64 * each;
            let (sieve, control) = (Sieve::new(above + 1, depth.min(above + each)), meter.control);
            let (mut bits, mut len) = ([0; HITS], 0);
            sieve.for_each_batch(control, |primes| {
                for offset in primes.iter().flat_map(|&p| self.odd_multiples(p, 0, span)) {
                    bits[len] = bit_index(offset);
                    len += usize::from(is_on_wheel(offset));
                    if len == HITS {
                        self.clear(&mut bits[..std::mem::take(&mut len)]);
                        meter.charge(HITS as f64 * HIT_COST)?;
                    }
                }
                meter.charge(primes.len() as f64 * prime_cost)
            })?;
            self.clear(&mut bits[..len]);
            Ok(())
        })
    }

    /// Clears these bits. Most are clear already, so plain loads first pick out those that are set.
    /// The cache misses of plain loads overlap, while those of atomic updates do not.
    fn clear(&self, bits: &mut [usize]) {
        let mut set = 0;
        for at in 0..bits.len() {
            let bit = bits[at];
            bits[set] = bit;
            set += (self.words[bit / 64].load(Relaxed) >> (bit % 64)) as usize & 1;
        }
        for bit in &bits[..set] {
            self.words[bit / 64].fetch_and(!(1 << (bit % 64)), Relaxed);
        }
    }

    fn test_survivors(&self) -> Result<(), Interrupt> {
        self.share(self.words.len().div_ceil(TESTED_WORDS), &|job, meter| {
            for index in self.piece(job, TESTED_WORDS) {
                let (word, low) = (&self.words[index], index as u64 * WORD_SPAN);
                for bit in set_bits(word.load(Relaxed)) {
                    if !is_prime_big(&(&self.low + (low + number(bit))), meter.control)? {
                        word.fetch_xor(1 << bit, Relaxed);
                    }
                    meter.charge(TEST_COST)?;
                }
            }
            Ok(())
        })
    }
}

/// Whether an odd number is coprime to 30, and so has a bit.
#[inline]
fn is_on_wheel(odd: u64) -> bool {
    !odd.is_multiple_of(3) & !odd.is_multiple_of(5)
}
