//! The sieve behind the hard leaves, which can weigh its survivors between one prime and the next.
//!
//! A segment fits the first-level cache and keeps one tally for each block of words. A small prime
//! is removed by a repeating pattern, a vector at a time, and the blocks are weighed afresh; a
//! larger one subtracts each bit it clears, with no branch. A few leaves are answered from the
//! blocks. Many are worth a running tally for every word, which makes the segment a [`Window`].

use std::marker::PhantomData;
use std::ops::Range;

use super::bitmap::{number, quotient};
use super::lanes::{Lanes, MAX_WIDTH, with_lanes};
use super::weight::{MAX_WINDOW_WORDS, OFFSET_SHIFT, Total, Weight};
use super::window::{self, Aligned, LANE_INDICES, Leaves, Window};
use crate::primes::cpu::Cpu;
use crate::primes::sieve::wheel::{WORD_SPAN, bit_index};

const BLOCK_WORDS: usize = 16;
const SEGMENT_WORDS: usize = 3072;
const BLOCKS: usize = SEGMENT_WORDS / BLOCK_WORDS;
const _: () = assert!(SEGMENT_WORDS <= MAX_WINDOW_WORDS);

/// A leaf answered from the blocks costs as much extra as indexing this many words.
const WORDS_A_SPARSE_LEAF: usize = 24;

/// Segments start and end at multiples of this, which is a whole vector of blocks.
pub const GRAIN: u64 = (MAX_WIDTH * BLOCK_WORDS) as u64 * WORD_SPAN;
pub const SEGMENT_SPAN: u64 = SEGMENT_WORDS as u64 * WORD_SPAN;

/// For each small prime p, the p words after which its non-multiples repeat, and a block more.
pub struct Patterns(Vec<Vec<u64>>);

impl Patterns {
    /// `primes` rise from 7.
    pub fn new<W: Weight>(primes: &[u32]) -> Self {
        let limit = if W::SUMS { 130 } else { 300 };
        let pattern = |&p: &u32| {
            let mut bytes = vec![u8::MAX; p as usize];
            for bit in (0..8).map(|cofactor| bit_index(u64::from(p) * number(cofactor))) {
                bytes[bit / 8] &= !(1 << (bit % 8));
            }
            let bytes = bytes.repeat(8 + (8 * BLOCK_WORDS).div_ceil(bytes.len()));
            bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect()
        };
        Self(primes.iter().take_while(|&&p| p < limit).map(pattern).collect())
    }
}

/// Where a prime strikes next.
pub enum Multiples<'a> {
    Pattern {
        words: &'a [u64],
        period: usize,
        phase: usize,
    },
    /// For each bit of a byte, the next byte in which to clear it.
    Strides {
        prime: u32,
        next: [u32; 8],
    },
}

impl<'a> Multiples<'a> {
    /// The multiples from `low` on of `prime`, which is `index` primes after 7.
    pub fn new(patterns: &'a Patterns, index: usize, prime: u32, low: u64) -> Self {
        let p = u64::from(prime);
        if let Some(words) = patterns.0.get(index) {
            let phase = (low / WORD_SPAN % p) as usize;
            return Self::Pattern { words, period: prime as usize, phase };
        }
        let past = low / 30 - quotient(low / 30, p) * p;
        let mut next = [0; 8];
        for bit in (0..8).map(|cofactor| bit_index(p * number(cofactor))) {
            let byte = bit as u64 / 8;
            next[bit % 8] = (if byte < past { byte + p } else { byte } - past) as u32;
        }
        Self::Strides { prime, next }
    }
}

/// Which running tallies agree with the bitmap.
#[derive(PartialEq, PartialOrd)]
enum Indexed {
    Nothing,
    Blocks,
    Words,
}

pub struct Survivors<W> {
    cpu: Cpu,
    low: u64,
    len: usize,
    words: Box<Aligned<SEGMENT_WORDS>>,
    blocks: Box<Aligned<BLOCKS>>,
    before_word: Box<Aligned<SEGMENT_WORDS>>,
    before_block: Box<Aligned<BLOCKS>>,
    indexed: Indexed,
    weight: PhantomData<W>,
}

impl<W: Weight> Survivors<W> {
    pub fn new(cpu: Cpu) -> Self {
        Self {
            cpu,
            low: 0,
            len: 0,
            words: Aligned::zeroed(),
            blocks: Aligned::zeroed(),
            before_word: Aligned::zeroed(),
            before_block: Aligned::zeroed(),
            indexed: Indexed::Nothing,
            weight: PhantomData,
        }
    }

    /// Starts a segment with every number of the wheel in `span`.
    pub fn fill(&mut self, span: &Range<u64>) {
        (self.low, self.len) = (span.start, ((span.end - span.start) / WORD_SPAN) as usize);
        self.words.0[..self.len].fill(u64::MAX);
        self.remove(&mut Multiples::Pattern {
            words: &[u64::MAX; BLOCK_WORDS],
            period: 1,
            phase: 0,
        });
    }

    /// Removes a prime and its multiples, and readies `multiples` for the next segment.
    pub fn remove(&mut self, multiples: &mut Multiples) {
        self.indexed = Indexed::Nothing;
        match multiples {
            Multiples::Pattern { words, period, phase } => {
                *phase = with_lanes!(self.cpu, |l| self.mask(l, words, *period, *phase));
            }
            Multiples::Strides { prime, next } => {
                with_lanes!(self.cpu, |_l| self.strike(*prime as usize, next));
            }
        }
    }

    #[inline(always)]
    fn mask<L: Lanes>(&mut self, l: L, pattern: &[u64], period: usize, mut phase: usize) -> usize {
        let step = BLOCK_WORDS % period;
        let mut indices = l.load(&LANE_INDICES);
        let blocks = self.words.0[..self.len].as_chunks_mut::<BLOCK_WORDS>().0;
        for (block, tally) in blocks.iter_mut().zip(&mut self.blocks.0) {
            let masks = &pattern[phase..][..BLOCK_WORDS];
            let mut tallies = l.splat(0);
            for at in 0..BLOCK_WORDS / L::WIDTH {
                let at = at * L::WIDTH;
                let words = l.and(l.load(&block[at..]), l.load(&masks[at..]));
                l.store(words, &mut block[at..]);
                tallies = l.add(tallies, W::tallies(l, words, indices));
                indices = l.add(indices, l.splat(L::WIDTH as u64));
            }
            *tally = l.total(tallies);
            phase += step;
            phase = phase.min(phase.wrapping_sub(period));
        }
        phase
    }

    #[inline(always)]
    fn strike(&mut self, prime: usize, next: &mut [u32; 8]) {
        let end = self.len.min(SEGMENT_WORDS) * 8;
        // SAFETY: words are plain bytes, and this borrows exactly those of the array.
        let bytes = unsafe { &mut *self.words.0.as_mut_ptr().cast::<[u8; SEGMENT_WORDS * 8]>() };
        let blocks = &mut self.blocks.0;
        let byte_order = if cfg!(target_endian = "big") { 7 } else { 0 };
        let step = if W::SUMS { (30 * prime as u64) << OFFSET_SHIFT } else { 0 };
        for (bit, next) in next.iter_mut().enumerate() {
            let mut at = *next as usize;
            let mut tally = W::tally(number(at * 8 + bit));
            while at < end {
                let byte = bytes[at ^ byte_order];
                bytes[at ^ byte_order] = byte & !(1 << bit);
                blocks[at / (8 * BLOCK_WORDS)] -= u64::from(byte >> bit & 1) * tally;
                tally += step;
                at += prime;
            }
            *next = (at - end) as u32;
        }
    }

    /// The weight of all the survivors.
    pub fn total(&self) -> Total {
        let blocks = &self.blocks.0[..self.len / BLOCK_WORDS];
        W::value(with_lanes!(self.cpu, |_l| blocks.iter().sum()), self.low)
    }

    /// Readies the segment for about this many leaves.
    pub fn expect(&mut self, leaves: usize) {
        if self.indexed < Indexed::Words && leaves * WORDS_A_SPARSE_LEAF > self.len {
            let before = &mut self.before_word.0[..self.len];
            window::index::<W>(self.cpu, &self.words.0[..self.len], before);
            self.indexed = Indexed::Words;
        }
    }

    /// The leaves `n / m` for each `m` of `divisors`, weighted by `m`. All must belong here.
    pub fn leaves(&mut self, n: u64, divisors: &[u32]) -> Leaves {
        if divisors.is_empty() {
            Leaves::default()
        } else if self.indexed == Indexed::Words {
            let (words, before) = (&self.words.0[..self.len], &self.before_word.0[..self.len]);
            Window { cpu: self.cpu, low: self.low, words, before }.leaves::<W>(n, divisors)
        } else {
            with_lanes!(self.cpu, |l| self.sparse_leaves(l, n, divisors))
        }
    }

    #[inline(always)]
    fn sparse_leaves<L: Lanes>(&mut self, l: L, n: u64, divisors: &[u32]) -> Leaves {
        if self.indexed == Indexed::Nothing {
            let blocks = &self.blocks.0[..self.len / BLOCK_WORDS];
            window::accumulate::<W, L, false>(l, blocks, &mut self.before_block.0);
            self.indexed = Indexed::Blocks;
        }
        let blocks = self.words.0.as_chunks::<BLOCK_WORDS>().0;
        let mut leaves = Leaves::default();
        for divisors in divisors.chunks(L::WIDTH) {
            let mut ranks = [0; MAX_WIDTH];
            l.store(window::leaf_ranks(l, n, l.widen(divisors), self.low), &mut ranks);
            for (&m, rank) in divisors.iter().zip(ranks) {
                let (block, bits) =
                    (rank as usize / (64 * BLOCK_WORDS), rank % (64 * BLOCK_WORDS as u64));
                let mut tallies = l.splat(0);
                for at in 0..BLOCK_WORDS / L::WIDTH {
                    let at = at * L::WIDTH;
                    let in_block = l.add(l.load(&LANE_INDICES), l.splat(at as u64));
                    let kept = l.saturating_sub(l.splat(bits), l.shl(in_block, 6));
                    let words = l.low_bits(l.load(&blocks[block][at..]), kept);
                    let indices = l.add(in_block, l.splat((block * BLOCK_WORDS) as u64));
                    tallies = l.add(tallies, W::tallies(l, words, indices));
                }
                let known = W::value(self.before_block.0[block] + l.total(tallies), self.low);
                leaves += Leaves { known: known * W::of(m.into()), coefficient: W::of(m.into()) };
            }
        }
        leaves
    }
}
