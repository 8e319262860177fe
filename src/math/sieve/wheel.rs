//! The layout of a sieve's bitmap, a wheel modulo 30, and the functions that read one.
//!
//! A byte stands for 30 integers. It has a bit for each of the eight residues coprime to 30, so a
//! word spans 240 integers. The numbers that have a bit are called the wheel's numbers. Counts and
//! sums come from popcounts, without visiting the primes one by one.

use crate::base::cpu::Cpu;

/// The primes that divide 30, and so have no bit.
pub const WHEEL_PRIMES: [u64; 3] = [2, 3, 5];

/// The residue modulo 30 that each bit of a byte stands for.
pub const RESIDUES: [u8; 8] = [1, 7, 11, 13, 17, 19, 23, 29];

/// The bits of a byte that a twin prime can have: all but those of 7 and 23.
pub(super) const TWIN_BITS: u8 = 0b1011_1101;

/// The integers that a word spans.
pub const WORD_SPAN: u64 = 240;

/// How far the integer of each bit lies from the start of its word.
pub const OFFSETS: [u8; 64] = {
    let mut offsets = [0; 64];
    let mut bit = 0;
    while bit < 64 {
        offsets[bit] = number(bit) as u8;
        bit += 1;
    }
    offsets
};

/// The number that the bit with this index stands for.
#[inline(always)]
pub const fn number(rank: usize) -> u64 {
    (rank / 8) as u64 * 30 + RESIDUES[rank % 8] as u64
}

/// How many of the wheel's numbers are below `bound`. If `bound` has a bit, this is its index.
#[inline(always)]
pub const fn rank(bound: u64) -> usize {
    const IN_TURN: [u8; 30] = {
        let (mut table, mut residue) = ([0; 30], 1);
        while residue < 30 {
            let before = table[residue - 1];
            table[residue] = before + (RESIDUES[before as usize] as usize == residue - 1) as u8;
            residue += 1;
        }
        table
    };
    (bound / 30) as usize * 8 + IN_TURN[(bound % 30) as usize] as usize
}

/// The index of the bit for `n`, which must be coprime to 30. It is 8n / 30, because each residue
/// happens to lie in a different eighth of 30.
pub const fn bit_index(n: u64) -> usize {
    (n * 4 / 15) as usize
}

/// The bits of a word whose offsets are below `offset`.
pub fn bits_below(offset: u64) -> u64 {
    !u64::MAX.unbounded_shl(rank(offset.min(WORD_SPAN)) as u32)
}

/// Those of 2, 3 and 5 that lie in the range.
pub fn wheel_primes(lo: u64, hi: u64) -> impl Iterator<Item = u64> {
    WHEEL_PRIMES.into_iter().filter(move |p| (lo..=hi).contains(p))
}

/// A part of a sieve's bitmap. Bit `8 * b + j` stands for `low + 30 * b + RESIDUES[j]`.
#[derive(Clone, Copy, Debug)]
pub struct Segment<'a> {
    /// The integer at which the words start, a multiple of 30.
    pub low: u64,
    pub words: &'a [u64],
}

impl<'a> Segment<'a> {
    pub fn count(self) -> u64 {
        count_bits(Cpu::best(), self.words)
    }

    pub fn sum(self) -> u128 {
        sum_bits(Cpu::best(), self.low, self.words)
    }

    /// Appends the integers whose bits are set, in rising order.
    pub fn append_to(self, numbers: &mut Vec<u64>) {
        list_bits(Cpu::best(), self.low, self.words, numbers);
    }

    /// Splits the segment into pieces of at most `words` words.
    pub fn pieces(self, words: usize) -> impl Iterator<Item = Segment<'a>> {
        let span = words as u64 * WORD_SPAN;
        let pieces = self.words.chunks(words).enumerate();
        pieces.map(move |(i, words)| Segment { low: self.low + i as u64 * span, words })
    }
}

for_each_level! {
    pub(super) fn count_bits(words: &[u64]) -> u64 {
        words.iter().map(|word| u64::from(word.count_ones())).sum()
    }
}

/// `PLANES[k]` marks the bits whose offset has bit `k` set.
const PLANES: [u64; 8] = {
    let mut planes = [0; 8];
    let mut i = 0;
    while i < 8 * 64 {
        let (k, bit) = (i / 64, i % 64);
        planes[k] |= (OFFSETS[bit] as u64 >> k & 1) << bit;
        i += 1;
    }
    planes
};

for_each_level! {
    pub(super) fn sum_bits(low: u64, words: &[u64]) -> u128 {
        let mut sum = 0;
        // A piece is short enough for the sum of its offsets to fit 64 bits.
        for piece in (Segment { low, words }).pieces(1 << 16) {
            let (mut count, mut offsets) = (0, 0);
            for (i, &word) in piece.words.iter().enumerate() {
                let ones = u64::from(word.count_ones());
                count += ones;
                offsets += ones * u64::from(i as u32 * WORD_SPAN as u32);
                for (k, plane) in PLANES.iter().enumerate() {
                    offsets += u64::from((word & plane).count_ones()) << k;
                }
            }
            sum += u128::from(piece.low) * u128::from(count) + u128::from(offsets);
        }
        sum
    }
}

for_each_level! {
    /// Counts the pairs of set bits that differ by 2; `before` is the word before the first.
    pub(super) fn count_twin_bits(before: u64, words: &[u64]) -> u64 {
        /// These are the bits of the residues 1, 13 and 19, which the greater twin can have.
        const UPPER: u64 = u64::from_le_bytes([0b0010_1001; 8]);
        let twins = |before: u64, word: u64| {
            u64::from((word & (word << 1 | before >> 63) & UPPER).count_ones())
        };
        let Some((&first, rest)) = words.split_first() else { return 0 };
        let mut count = twins(before, first);
        for (&before, &word) in words.iter().zip(rest) {
            count += twins(before, word);
        }
        count
    }
}

for_each_level! {
    pub(super) fn list_bits(low: u64, words: &[u64], numbers: &mut Vec<u64>) {
        /// Numbers are written this many at a time, and any excess is overwritten later. That saves
        /// a branch for each prime.
        const GROUP: usize = 8;
        let mut len = numbers.len();
        let count: usize = words.iter().map(|word| word.count_ones() as usize).sum();
        numbers.resize(len + count + GROUP, 0);
        let slots = numbers.as_mut_slice();
        let mut base = low;
        for &word in words {
            let (mut rest, mut at) = (word, len);
            len += word.count_ones() as usize;
            while at < len {
                for slot in &mut slots[at..at + GROUP] {
                    let offset = OFFSETS[rest.trailing_zeros() as usize % 64];
                    *slot = base.wrapping_add(offset.into());
                    rest &= rest.wrapping_sub(1);
                }
                at += GROUP;
            }
            base = base.wrapping_add(WORD_SPAN);
        }
        numbers.truncate(len);
    }
}
