//! A segment of a sieve. Between one sieving prime and the next, it can give the row of its
//! survivors up to any point.
//!
//! It is a wheel bitmap with two levels of sums over blocks, so crossing off a number costs two
//! subtractions.

use super::classes::{Classes, prime_divisors};
use super::wide::{Wide, divide};
use crate::math::sieve::wheel::{OFFSETS, RESIDUES, WORD_SPAN, bit_index};

/// Entry i has the bits of a word whose offsets are at most i.
const BITS_THROUGH: [u64; WORD_SPAN as usize] = {
    let (mut masks, mut offset, mut bits) = ([0; WORD_SPAN as usize], 1, 0);
    while offset < masks.len() {
        if bits < 64 && OFFSETS[bits] as usize == offset {
            bits += 1;
        }
        masks[offset] = u64::MAX >> (64 - bits);
        offset += 1;
    }
    masks
};

/// The sizes of a segment's parts.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The number of words, which is a power of two.
    pub words: usize,
    /// A block has 2^`block_shift` words, and a group 2^`group_shift` blocks.
    block_shift: u32,
    group_shift: u32,
    /// The finished segment keeps a row for every 2^`row_shift` primes.
    pub row_shift: u32,
}

impl Layout {
    /// Wide rows are kept sparsely, so that reading one costs about as much as the bits after it.
    pub fn new(words: usize, width: usize) -> Self {
        let block_shift = (width / 4).max(1).ilog2().min(words.ilog2());
        let group_shift = (words.ilog2() - block_shift).div_ceil(2);
        Self { words, block_shift, group_shift, row_shift: (width / 8).max(1).ilog2() }
    }

    pub fn blocks(self) -> usize {
        self.words >> self.block_shift
    }

    pub fn groups(self) -> usize {
        self.blocks() >> self.group_shift
    }
}

pub struct Segment<'a, const L: usize> {
    classes: &'a Classes,
    power: u32,
    layout: Layout,
    /// The start of the segment, which is a multiple of 30.
    low: u64,
    low_residue: u32,
    /// The last offset from `low`. Nothing survives past it.
    extent: u32,
    words: Vec<u64>,
    /// The sum of the survivors in each block, ordered by class and then by block.
    blocks: Vec<Wide<L>>,
    groups: Vec<Wide<L>>,
    /// These hold the offsets of the primes, how many precede each word, and their rows, once the
    /// segment is finished.
    primes: Vec<u32>,
    ranks: Vec<u32>,
    rows: Vec<Wide<L>>,
}

impl<'a, const L: usize> Segment<'a, L> {
    pub fn new(classes: &'a Classes, power: u32, layout: Layout) -> Self {
        let zeros = |places| vec![Wide::ZERO; places * classes.width()];
        Self {
            classes,
            power,
            layout,
            low: 0,
            low_residue: 0,
            extent: 0,
            words: Vec::new(),
            blocks: zeros(layout.blocks()),
            groups: zeros(layout.groups()),
            primes: Vec::new(),
            ranks: Vec::new(),
            rows: Vec::new(),
        }
    }

    /// Fills the segment with the integers above 1 in the range that are prime to 30 and to the
    /// modulus.
    pub fn fill(&mut self, low: u64, high: u64) {
        (self.low, self.extent) = (low, (high - low) as u32);
        self.low_residue = (low % self.classes.modulus) as u32;
        self.words.clear();
        self.words.resize(self.extent as usize / WORD_SPAN as usize, u64::MAX);
        self.words.push(BITS_THROUGH[self.extent as usize % WORD_SPAN as usize]);
        self.words[0] &= !u64::from(low == 0);
        for prime in prime_divisors(self.classes.modulus).filter(|&prime| prime > 5) {
            self.strike(prime, 1, |_, _| ());
        }
        self.blocks.fill(Wide::ZERO);
        let (blocks, block_shift) = (self.layout.blocks(), self.layout.block_shift);
        for word in 0..self.words.len() {
            for offset in offsets(word, self.words[word]) {
                let (class, weight) = self.weigh(offset);
                self.blocks[class * blocks + (word >> block_shift)] += weight;
            }
        }
        let groups = self.blocks.chunks(1 << self.layout.group_shift);
        self.groups.iter_mut().zip(groups).for_each(|(sum, blocks)| *sum = blocks.iter().sum());
    }

    /// The class and the weight of the integer at an offset.
    #[inline(always)]
    fn weigh(&self, offset: u32) -> (usize, Wide<L>) {
        let class = self.classes.of(self.low_residue + offset);
        (class, Wide::power(self.low + u64::from(offset), self.power))
    }

    /// Clears the multiples of `prime`, starting at `least` times it, and visits the offset of each
    /// that was still there.
    #[inline(always)]
    fn strike(&mut self, prime: u64, least: u64, mut visit: impl FnMut(&mut Self, u32)) {
        let before = (least - 1).max(divide(self.low.saturating_sub(1), prime));
        let mut turn = before / 30 * 8 + BITS_THROUGH[(before % 30) as usize].count_ones() as u64;
        let mut struck = [0; 64];
        loop {
            // The processor cannot predict which bits are set, so those are gathered first without
            // a branch.
            let (mut count, mut offset) = (0, 0);
            for _ in 0..struck.len() {
                let factor = turn / 8 * 30 + u64::from(RESIDUES[turn as usize % 8]);
                offset = prime * factor - self.low;
                if offset > self.extent.into() {
                    break;
                }
                let bit = bit_index(offset);
                let word = &mut self.words[bit / 64];
                struck[count % 64] = offset as u32;
                count += (*word >> (bit % 64)) as usize & 1;
                *word &= !(1 << (bit % 64));
                turn += 1;
            }
            struck[..count].iter().for_each(|&offset| visit(self, offset));
            if offset > self.extent.into() {
                return;
            }
        }
    }

    /// Removes the composites whose least prime is this one.
    #[inline(always)]
    pub fn cross_off(&mut self, prime: u64) {
        let Layout { block_shift, group_shift, .. } = self.layout;
        let blocks = self.layout.blocks();
        self.strike(prime, prime, |this, offset| {
            let (class, weight) = this.weigh(offset);
            let block = class * blocks + ((offset / WORD_SPAN as u32) >> block_shift) as usize;
            this.blocks[block] -= weight;
            this.groups[block >> group_shift] -= weight;
        });
    }

    /// Adds all the survivors to a row.
    #[inline(always)]
    pub fn add_total(&self, row: &mut [Wide<L>]) {
        let groups = self.groups.chunks_exact(self.layout.groups());
        row.iter_mut().zip(groups).for_each(|(sum, groups)| *sum += groups.iter().sum());
    }

    /// The word that `n` falls in, and its survivors up to `n`.
    #[inline(always)]
    fn locate(&self, n: u64) -> (usize, u64) {
        let offset = (n - self.low).min(self.extent.into()) as u32;
        let word = (offset / WORD_SPAN as u32) as usize;
        (word, self.words[word] & BITS_THROUGH[(offset % WORD_SPAN as u32) as usize])
    }

    /// Sets `row` to `before` plus the survivors up to `n`.
    #[inline(always)]
    pub fn survivors_through(&self, n: u64, before: &[Wide<L>], row: &mut [Wide<L>]) {
        let Layout { block_shift, group_shift, .. } = self.layout;
        let (last, bits) = self.locate(n);
        let block = last >> block_shift;
        let group = block >> group_shift;
        for (class, (sum, &before)) in row.iter_mut().zip(before).enumerate() {
            let groups = &self.groups[class * self.layout.groups()..][..group];
            let blocks = &self.blocks[class * self.layout.blocks()..][group << group_shift..block];
            *sum = before + groups.iter().sum() + blocks.iter().sum();
        }
        // A plain count has blocks of one word.
        if let ([sum], 0) = (&mut *row, self.power) {
            return *sum += Wide::of(bits.count_ones().into());
        }
        for word in block << block_shift..=last {
            for offset in offsets(word, if word == last { bits } else { self.words[word] }) {
                let (class, weight) = self.weigh(offset);
                row[class] += weight;
            }
        }
    }

    /// Tabulates the rows of the primes, once only primes are left. The rows start from `row`, and
    /// the last one is left in it.
    #[inline(always)]
    pub fn finish(&mut self, row: &mut [Wide<L>]) {
        self.primes.clear();
        self.ranks.clear();
        for (word, &bits) in self.words.iter().enumerate() {
            self.ranks.push(self.primes.len() as u32);
            self.primes.extend(offsets(word, bits));
        }
        let rows = (self.primes.len() >> self.layout.row_shift) + 1;
        self.rows.clear();
        self.rows.reserve_exact(rows * row.len());
        let mut runs = self.primes.chunks(1 << self.layout.row_shift);
        for _ in 0..rows {
            row.iter().for_each(|&sum| self.rows.push(sum));
            for &offset in runs.next().unwrap_or_default() {
                let (class, weight) = self.weigh(offset);
                row[class] += weight;
            }
        }
    }

    /// The number of primes up to `n` in a finished segment.
    #[inline(always)]
    fn rank(&self, n: u64) -> usize {
        let (word, bits) = self.locate(n);
        (self.ranks[word] + bits.count_ones()) as usize
    }

    /// For each of the `primes` p, adds the row of p times the primes up to `x / p`. The segment
    /// must be finished.
    #[inline(always)]
    pub fn convolve(&self, sums: &mut [Wide<L>], x: u64, primes: &[u32]) {
        let row_shift = self.layout.row_shift;
        self.classes.convolve(
            sums,
            primes,
            self.power,
            #[inline(always)]
            |j, width| {
                let rank = self.rank(divide(x, primes[j].into()));
                self.rows[(rank >> row_shift) * width..][..width].iter().copied()
            },
        );
        if row_shift == 0 {
            return;
        }
        for &p in primes {
            let rank = self.rank(divide(x, p.into()));
            let products = self.classes.times(self.classes.of(p));
            for &offset in &self.primes[rank >> row_shift << row_shift..rank] {
                let (class, weight) = self.weigh(offset);
                sums[usize::from(products[class])] += weight.times_power(p.into(), self.power);
            }
        }
    }
}

/// The offsets of the set bits of a word.
#[inline(always)]
fn offsets(word: usize, mut bits: u64) -> impl Iterator<Item = u32> {
    (0..bits.count_ones()).map(move |_| {
        let offset = OFFSETS[bits.trailing_zeros() as usize % 64];
        bits &= bits - 1;
        word as u32 * WORD_SPAN as u32 + u32::from(offset)
    })
}
