//! The sieve that answers the hard leaves. After each prime is crossed off, it can give the weight
//! of the survivors up to any point.
//!
//! A segment fits the L1 cache, and keeps a tally (see [`OFFSET_SHIFT`]) for each block of 16
//! words. That is cheaper to update than the binary tree of Lagarias, Miller and Odlyzko. A small
//! prime is crossed off by a repeating pattern, a vector at a time, and the tallies are recomputed.
//! A larger prime subtracts each bit that it clears from the block's tally, without a branch.
//!
//! If a prime has few leaves in the segment, they are answered from the blocks' tallies. If it has
//! many, the segment is first copied to a [`Window`], which has a running tally for every word.

use std::ops::Range;

use super::dividend::Dividend;
use super::lanes::{Lanes, MAX_WIDTH, Portable, WINDOW_WORDS, with_lanes};
use super::weight::{OFFSET_SHIFT, Total, Weight};
use super::window::{
    BATCH, LANE_INDICES, LeafAccumulator, LeafSum, PrefixSum, Window, leaf_ranks, scalar_counts,
};
use crate::base::cpu::{Cpu, Level};
use crate::math::sieve::wheel::{WORD_SPAN, bit_index, number};

const BLOCK_WORDS: usize = 16;
const SEGMENT_WORDS: usize = WINDOW_WORDS;
const BLOCKS: usize = SEGMENT_WORDS / BLOCK_WORDS;

/// Answering a leaf from the blocks, not from a window, costs as much as putting this many words in
/// the window.
const WORDS_PER_SPARSE_LEAF: usize = 16;

/// Segments start and end at multiples of this, so the tallies of their blocks fill whole vectors.
pub const SPAN_UNIT: u64 = (MAX_WIDTH * BLOCK_WORDS) as u64 * WORD_SPAN;

/// For each small prime p, a bitmap with its multiples cleared. It repeats after p words, and is
/// stored for one block more so that a read never wraps.
pub struct Patterns(Vec<Vec<u64>>);

impl Patterns {
    /// `primes` must be the primes from 7 on, in order.
    pub fn new<W: Weight>(primes: &[u32], cpu: Cpu) -> Self {
        // Above the limit, crossing off single multiples costs less than recomputing the tallies.
        let is_wide = cpu.level() > Level::Simd128;
        let limit = match (W::SUMS, is_wide) {
            (true, true) => 200,
            (true, false) => 60,
            (false, true) => 330,
            (false, false) => 160,
        };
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

    /// The nanoseconds for each integer to cross off `prime`. `index` is its position, with 0 for
    /// 7.
    pub fn removal_cost<W: Weight>(&self, index: usize, prime: u64) -> f64 {
        let (word, cross_off) = if W::SUMS { (0.9, 1.9) } else { (0.35, 1.4) };
        let cost = if index < self.0.len() { word } else { cross_off * 64.0 / prime as f64 };
        cost / WORD_SPAN as f64
    }
}

/// Where a prime's next multiples lie.
pub enum Multiples<'a> {
    Pattern {
        words: &'a [u64],
        period: usize,
        phase: usize,
    },
    /// `next` has, for each of the eight bits of a byte, the next byte in which to clear that bit.
    Strides {
        prime: u32,
        next: [u32; 8],
    },
}

impl<'a> Multiples<'a> {
    /// The multiples of `prime` from `low` on. `index` is the prime's position, with 0 for 7.
    pub fn new(patterns: &'a Patterns, index: usize, prime: u32, low: u64) -> Self {
        let p = u64::from(prime);
        if let Some(words) = patterns.0.get(index) {
            let phase = (low / WORD_SPAN % p) as usize;
            return Self::Pattern { words, period: prime as usize, phase };
        }
        let past = low / 30 % p;
        let mut next = [0; 8];
        for bit in (0..8).map(|cofactor| bit_index(p * number(cofactor))) {
            let byte = bit as u64 / 8;
            next[bit % 8] = (if byte < past { byte + p } else { byte } - past) as u32;
        }
        Self::Strides { prime, next }
    }
}

/// Which running tallies are up to date with the bitmap.
#[derive(PartialEq, PartialOrd)]
enum Indexed {
    Nothing,
    Blocks,
    Words,
}

/// The segment's bits and the tallies of its blocks. Both arrays end in a spare zero, which absorbs
/// the multiples that fall past the end.
#[repr(C, align(64))]
struct Bits {
    words: [u64; SEGMENT_WORDS + MAX_WIDTH],
    blocks: [u64; BLOCKS + MAX_WIDTH],
    before_block: [u64; BLOCKS],
}

pub struct PhiSieve<W> {
    cpu: Cpu,
    low: u64,
    len: usize,
    bits: Box<Bits>,
    window: Window<W>,
    indexed: Indexed,
}

impl<W: Weight> PhiSieve<W> {
    pub fn new(cpu: Cpu) -> Self {
        let bits = Box::new(Bits { words: [0; _], blocks: [0; _], before_block: [0; _] });
        Self { cpu, low: 0, len: 0, bits, window: Window::new(cpu), indexed: Indexed::Nothing }
    }

    /// Starts a segment in which all the wheel's numbers in `span` survive.
    pub fn fill(&mut self, span: &Range<u64>) {
        (self.low, self.len) = (span.start, ((span.end - span.start) / WORD_SPAN) as usize);
        self.bits.words[..self.len].fill(u64::MAX);
        (self.bits.words[self.len], self.bits.blocks[self.len / BLOCK_WORDS]) = (0, 0);
        self.remove(&mut Multiples::Pattern {
            words: &[u64::MAX; BLOCK_WORDS],
            period: 1,
            phase: 0,
        });
    }

    /// Crosses off a prime and its multiples, and advances `multiples` to the next segment.
    pub fn remove(&mut self, multiples: &mut Multiples) {
        self.indexed = Indexed::Nothing;
        match multiples {
            Multiples::Pattern { words, period, phase } => {
                *phase = with_lanes!(self.cpu, |l| match W::is_scalar(l) {
                    true => self.mask(Portable, words, *period, *phase),
                    false => self.mask(l, words, *period, *phase),
                });
            }
            Multiples::Strides { prime, next } => {
                with_lanes!(self.cpu, |_l| self.cross_off(*prime, next));
            }
        }
    }

    /// Applies a pattern from word `phase` on, recomputes the blocks' tallies, and returns the next
    /// phase.
    #[inline(always)]
    fn mask<L: Lanes>(&mut self, l: L, pattern: &[u64], period: usize, mut phase: usize) -> usize {
        let step = BLOCK_WORDS % period;
        let mut indices = l.load(&LANE_INDICES);
        let groups = self.bits.words[..self.len].chunks_exact_mut(L::WIDTH * BLOCK_WORDS);
        for (group, blocks) in groups.zip(self.bits.blocks.chunks_exact_mut(L::WIDTH)) {
            let mut tallies = [l.splat(0); MAX_WIDTH];
            for (block, tally) in
                group.as_chunks_mut::<BLOCK_WORDS>().0.iter_mut().zip(&mut tallies)
            {
                let masks = &pattern[phase..phase + BLOCK_WORDS];
                for at in 0..BLOCK_WORDS / L::WIDTH {
                    let at = at * L::WIDTH;
                    let words = l.and(l.load(&block[at..]), l.load(&masks[at..]));
                    l.store(words, &mut block[at..]);
                    *tally = l.add(*tally, W::tallies(l, words, indices));
                    indices = l.add(indices, l.splat(L::WIDTH as u64));
                }
                phase += step;
                phase = phase.min(phase.wrapping_sub(period));
            }
            l.store(l.totals(&tallies), blocks);
        }
        phase
    }

    /// Clears the multiples of `prime` one by one, and updates the blocks' tallies.
    #[inline(always)]
    fn cross_off(&mut self, prime: u32, next: &mut [u32; 8]) {
        let (end, bits) = (self.len.min(SEGMENT_WORDS) as u32 * 8, &mut *self.bits);
        let mut at = next.map(|at| at.min(prime - 1) as usize);
        for _ in 0..end / prime {
            for (bit, at) in at.iter_mut().enumerate() {
                // SAFETY: `at` starts below `prime`, so it stays below `end` for this many turns.
                unsafe { bits.clear::<W>(*at, bit) };
                *at += prime as usize;
            }
        }
        for (bit, (at, next)) in at.into_iter().zip(next).enumerate() {
            // SAFETY: the index is at most `end`, which is at most the bytes in a whole segment.
            unsafe { bits.clear::<W>(at.min(end as usize), bit) };
            let past = (at as u32).wrapping_sub(end);
            *next = past.min(past.wrapping_add(prime));
        }
    }

    /// The weight of all the survivors.
    pub fn total(&self) -> Total {
        let blocks = &self.bits.blocks[..self.len / BLOCK_WORDS];
        W::value(with_lanes!(self.cpu, |_l| blocks.iter().sum()), self.low)
    }

    /// Fills the window, if that is worthwhile for this many leaves.
    pub fn prepare_for(&mut self, leaves: usize) {
        if self.indexed < Indexed::Words && leaves * WORDS_PER_SPARSE_LEAF > self.len {
            self.window.fill(self.low, &self.bits.words[..self.len]);
            self.indexed = Indexed::Words;
        }
    }

    /// The sum of the leaves `n / m` for the `m` in `divisors`, each times the weight of `m`. They
    /// must all belong to this segment.
    pub fn leaves(&mut self, n: Dividend, divisors: &[u32]) -> LeafSum {
        if self.indexed == Indexed::Words {
            return self.window.leaves(n, divisors);
        }
        let mut leaves = LeafSum::default();
        for batch in divisors.chunks(BATCH) {
            leaves += with_lanes!(self.cpu, |l| self.sparse_leaves(l, n, batch));
        }
        leaves
    }

    /// Answers each leaf from the tally before its block, plus the block's words up to the leaf.
    #[inline(always)]
    fn sparse_leaves<L: Lanes>(&mut self, l: L, n: Dividend, divisors: &[u32]) -> LeafSum {
        let Bits { words, blocks, before_block } = &mut *self.bits;
        if self.indexed == Indexed::Nothing {
            let mut running = PrefixSum::new(l);
            let blocks = blocks[..self.len / BLOCK_WORDS].chunks_exact(L::WIDTH);
            for (blocks, before) in blocks.zip(before_block.chunks_exact_mut(L::WIDTH)) {
                l.store(running.before(l.load(blocks)), before);
            }
            self.indexed = Indexed::Blocks;
        }
        if W::is_scalar(l) {
            return scalar_counts(l, n, divisors, self.low, |word, below| {
                let count = |bits: u64| u64::from(bits.count_ones());
                let (block, whole) = (word / BLOCK_WORDS, &words[word - word % BLOCK_WORDS..word]);
                before_block[block]
                    + whole.iter().copied().map(count).sum::<u64>()
                    + count(words[word] & below)
            });
        }
        let mut accumulator = LeafAccumulator::<W, L>::new(l);
        for divisors in divisors.chunks(L::WIDTH) {
            let (m, mut ranks) = (l.widen(divisors), [0; MAX_WIDTH]);
            l.store(leaf_ranks(l, n, m, self.low), &mut ranks);
            let mut tallies = [l.splat(0); MAX_WIDTH];
            for (tally, &rank) in tallies.iter_mut().zip(&ranks[..divisors.len()]) {
                let block = rank as usize / (64 * BLOCK_WORDS);
                let bits = l.splat(rank % (64 * BLOCK_WORDS as u64));
                let words = &words.as_chunks::<BLOCK_WORDS>().0[block];
                // The tally before the block goes in the first lane.
                *tally =
                    l.low_bits(l.splat(before_block[block]), l.load(&[64, 0, 0, 0, 0, 0, 0, 0]));
                for at in 0..BLOCK_WORDS / L::WIDTH {
                    let at = at * L::WIDTH;
                    let in_block = l.add(l.load(&LANE_INDICES), l.splat(at as u64));
                    let kept = l.saturating_sub(bits, l.shl(in_block, 6));
                    let indices = l.add(in_block, l.splat((block * BLOCK_WORDS) as u64));
                    *tally = l.add(
                        *tally,
                        W::tallies(l, l.low_bits(l.load(&words[at..]), kept), indices),
                    );
                }
            }
            accumulator.add(m, l.totals(&tallies));
        }
        accumulator.leaves(self.low, divisors.len())
    }
}

impl Bits {
    /// Clears a bit of the byte `at`, and if it was set takes it from the tally of its block.
    ///
    /// # Safety
    ///
    /// `at` is at most the number of bytes in a whole segment.
    #[inline(always)]
    unsafe fn clear<W: Weight>(&mut self, at: usize, bit: usize) {
        let byte_order = if cfg!(target_endian = "big") { 7 } else { 0 };
        // SAFETY: both arrays have a spare entry, and any bytes are valid as words.
        let (byte, block) = unsafe {
            let byte = &mut *self.words.as_mut_ptr().cast::<u8>().add(at ^ byte_order);
            (byte, self.blocks.get_unchecked_mut(at / (8 * BLOCK_WORDS)))
        };
        let if_set = i64::from(BIT_MASKS[bit][usize::from(*byte)]) as u64;
        *byte &= !(1 << bit);
        let tally = at as u64 * (30 << OFFSET_SHIFT) + (number(bit) << OFFSET_SHIFT | 1);
        let change = if W::SUMS { if_set & tally.wrapping_neg() } else { if_set };
        *block = block.wrapping_add(change);
    }
}

/// `BIT_MASKS[bit][byte]` is all ones if `byte` has that bit set. One load is cheaper than two
/// shifts.
static BIT_MASKS: [[i8; 256]; 8] = {
    let (mut table, mut at) = ([[0; 256]; 8], 0);
    while at < 8 * 256 {
        let (bit, byte) = (at / 256, at % 256);
        table[bit][byte] = -((byte >> bit & 1) as i8);
        at += 1;
    }
    table
};
