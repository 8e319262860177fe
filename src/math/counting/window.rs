//! The kernel that answers nearly every leaf: the weight of a bitmap's numbers up to `n / m`, for
//! many `m`.
//!
//! Each word is stored with the tally (see [`OFFSET_SHIFT`]) of all the words before it. So a leaf
//! takes one division, two loads and a popcount. The leaves are independent of each other, so a
//! whole vector of them is answered at once.

use std::marker::PhantomData;
use std::num::Wrapping;
use std::ops::{AddAssign, Range, SubAssign};

use super::bitmap::word_and_bits_below;
use super::dividend::{Dividend, MAX_QUOTIENT};
use super::lanes::{Entries, EntryOffsets, Lanes, MAX_WIDTH, Portable, WINDOW_WORDS, with_lanes};
use super::weight::{OFFSET_SHIFT, Total, Weight};
use crate::base::cpu::Cpu;
use crate::math::sieve::wheel::WORD_SPAN;

/// The most leaves in a batch. This many products of a 22-bit and a 32-bit number can be added in
/// 64 bits.
pub const BATCH: usize = 1 << 10;

pub const WINDOW_SPAN: u64 = WINDOW_WORDS as u64 * WORD_SPAN;

/// The divisions run this many vectors ahead of the look-ups, so that neither waits for the other.
const LEAD: usize = 4;

/// The index of each lane.
pub const LANE_INDICES: [u64; MAX_WIDTH] = [0, 1, 2, 3, 4, 5, 6, 7];

/// A sum of leaves in which only the numbers from some starting point on have been weighed. The
/// full sum is `partial` plus `coefficient` times the weight of all the numbers before that point.
#[derive(Clone, Copy, Default, Debug, PartialEq)]
pub struct LeafSum {
    pub partial: Total,
    pub coefficient: Total,
}

impl LeafSum {
    /// Includes the earlier numbers, whose total weight is `before`, by moving the starting point
    /// back over them.
    pub fn after(self, before: Total) -> Self {
        Self { partial: self.partial + self.coefficient * before, ..self }
    }

    pub fn times(self, factor: Total) -> Self {
        Self { partial: self.partial * factor, coefficient: self.coefficient * factor }
    }
}

impl AddAssign for LeafSum {
    fn add_assign(&mut self, other: Self) {
        self.partial += other.partial;
        self.coefficient += other.coefficient;
    }
}

impl SubAssign for LeafSum {
    fn sub_assign(&mut self, other: Self) {
        self.partial -= other.partial;
        self.coefficient -= other.coefficient;
    }
}

/// The bounds `(above, most]` of the `m` whose leaves `n / m` belong to `span`. A leaf t weighs the
/// numbers below t + 1, so it belongs to the span that holds t + 1. The bounds are capped at
/// [`MAX_QUOTIENT`], which is above every divisor.
#[inline]
pub fn divisors_for(n: Dividend, span: &Range<u64>) -> (u64, u64) {
    let bound = |edge: u64| if edge == 0 { MAX_QUOTIENT } else { n.over(edge - 1) };
    (bound(span.end), bound(span.start))
}

/// A part of a bitmap that starts at `low`, with the running tally before each word.
pub struct Window<W> {
    cpu: Cpu,
    low: u64,
    len: usize,
    entries: Box<Entries>,
    weight: PhantomData<W>,
}

impl<W: Weight> Window<W> {
    pub fn new(cpu: Cpu) -> Self {
        let entries = Box::new(Entries([[0; 2]; WINDOW_WORDS]));
        Self { cpu, low: 0, len: 0, entries, weight: PhantomData }
    }

    /// Loads the window with `words`, which must fill whole vectors, and returns their weight.
    pub fn fill(&mut self, low: u64, words: &[u64]) -> Total {
        assert!(words.len() <= WINDOW_WORDS && words.len().is_multiple_of(MAX_WIDTH));
        (self.low, self.len) = (low, words.len());
        let entries = &mut self.entries.0;
        let tally = with_lanes!(self.cpu, |l| match W::is_scalar(l) {
            true => Self::index(Portable, words, entries),
            false => Self::index(l, words, entries),
        });
        W::value(tally, low)
    }

    /// Stores each word with the tally before it, and returns the tally of them all.
    #[inline(always)]
    fn index<L: Lanes>(l: L, words: &[u64], entries: &mut [[u64; 2]]) -> u64 {
        let (mut running, mut indices) = (PrefixSum::new(l), l.load(&LANE_INDICES));
        for (words, entries) in words.chunks_exact(L::WIDTH).zip(entries.chunks_exact_mut(L::WIDTH))
        {
            let words = l.load(words);
            l.store_entries([words, running.before(W::tallies(l, words, indices))], entries);
            indices = l.add(indices, l.splat(L::WIDTH as u64));
        }
        running.total()
    }

    pub fn span(&self) -> Range<u64> {
        self.low..self.low + self.len as u64 * WORD_SPAN
    }

    /// The sum of the leaves `n / m` for the `m` in `divisors`, each times the weight of `m`. They
    /// must all belong to this window.
    #[inline]
    pub fn leaves(&self, n: Dividend, divisors: &[u32]) -> LeafSum {
        let mut leaves = LeafSum::default();
        for batch in divisors.chunks(BATCH) {
            leaves += with_lanes!(self.cpu, |l| self.batch(l, n, batch));
        }
        leaves
    }

    /// As [`Window::leaves`], but one at a time, for divisors of more than 32 bits.
    pub fn large_leaves(&self, n: Dividend, divisors: &[u64]) -> LeafSum {
        let mut leaves = LeafSum::default();
        for &m in divisors {
            let (word, below) = word_and_bits_below(n.over(m) + 1 - self.low);
            let [bits, before] = self.entries.0[word];
            let tally = before + W::tallies(Portable, bits & below, word as u64);
            leaves +=
                LeafSum { partial: W::of(m) * W::value(tally, self.low), coefficient: W::of(m) };
        }
        leaves
    }

    #[inline(always)]
    fn batch<L: Lanes>(&self, l: L, n: Dividend, divisors: &[u32]) -> LeafSum {
        if W::is_scalar(l) {
            return scalar_counts(l, n, divisors, self.low, |word, below| {
                let [bits, before] = self.entries.0[word % WINDOW_WORDS];
                before + u64::from((bits & below).count_ones())
            });
        }
        let mut accumulator = LeafAccumulator::<W, L>::new(l);
        let mut pending = [(l.splat(0), EntryOffsets::default()); LEAD];
        let (vectors, whole) = (divisors.len().div_ceil(L::WIDTH), divisors.len() / L::WIDTH);
        for (pending, m) in pending.iter_mut().zip(divisors.chunks(L::WIDTH)) {
            self.locate(l, n, m, pending);
        }
        let ahead = divisors.get(LEAD * L::WIDTH..).unwrap_or_default().chunks_exact(L::WIDTH);
        for (at, (m, next)) in divisors.chunks_exact(L::WIDTH).zip(ahead).enumerate() {
            accumulator.add(l.widen(m), self.tallies(l, &pending[at % LEAD]));
            self.locate(l, n, next, &mut pending[at % LEAD]);
        }
        for at in whole.saturating_sub(LEAD)..vectors {
            accumulator.add_some(&divisors[at * L::WIDTH..], self.tallies(l, &pending[at % LEAD]));
            if at + LEAD < vectors {
                self.locate(l, n, &divisors[whole * L::WIDTH..], &mut pending[at % LEAD]);
            }
        }
        accumulator.leaves(self.low, divisors.len())
    }

    /// Does the first stage for a vector of leaves: it divides, and finds the bit and the entry at
    /// which each leaf ends.
    #[inline(always)]
    fn locate<L: Lanes>(
        &self,
        l: L,
        n: Dividend,
        m: &[u32],
        (ranks, offsets): &mut (L::Vector, EntryOffsets),
    ) {
        *ranks = leaf_ranks(l, n, l.widen(m), self.low);
        offsets.set(l, l.shr(*ranks, 6));
    }

    /// Does the second stage for a vector of leaves: it looks up the tally of each.
    #[inline(always)]
    fn tallies<L: Lanes>(&self, l: L, (ranks, offsets): &(L::Vector, EntryOffsets)) -> L::Vector {
        let [words, before] = l.gather(&self.entries, offsets);
        let words = l.low_bits(words, l.and(*ranks, l.splat(63)));
        l.add(before, W::tallies(l, words, l.shr(*ranks, 6)))
    }
}

/// How many bits of the bitmap that starts at `low` stand for numbers up to `n / m`.
#[inline(always)]
pub fn leaf_ranks<L: Lanes>(l: L, n: Dividend, m: L::Vector, low: u64) -> L::Vector {
    l.ranks(l.sub(l.quotients(n, m), l.splat(low.wrapping_sub(1))))
}

/// Adds up the leaves `n / m` of a count with scalar popcounts, for a bitmap that starts at `low`.
/// `count` gives one leaf's value, from the word in which it ends and the mask of its bits there.
#[inline(always)]
pub fn scalar_counts<L: Lanes>(
    l: L,
    n: Dividend,
    divisors: &[u32],
    low: u64,
    count: impl Fn(usize, u64) -> u64,
) -> LeafSum {
    const GROUP: usize = 4;
    let start = l.splat(low.wrapping_sub(1));
    let count = |bound: u64| {
        let (word, below) = word_and_bits_below(bound);
        count(word, below)
    };
    let mut partial = 0;
    let (groups, rest) = divisors.as_chunks::<GROUP>();
    for group in groups {
        let mut bounds = [0; GROUP];
        for at in (0..GROUP).step_by(L::WIDTH) {
            l.store(l.sub(l.quotients(n, l.widen(&group[at..])), start), &mut bounds[at..]);
        }
        partial += bounds.into_iter().map(count).sum::<u64>();
    }
    for &m in rest {
        partial += count(n.over(m.into()) + 1 - low);
    }
    LeafSum { partial: Wrapping(partial.into()), coefficient: Wrapping(divisors.len() as u128) }
}

/// Adds up a [`BATCH`] of leaves from their divisors `m` and their tallies.
pub struct LeafAccumulator<W, L: Lanes> {
    l: L,
    /// A tally is cut into three parts so that its products fit 64 bits. These are the sums of `m`
    /// times each part, and the sum of `m`. A count uses only the first.
    sums: [L::Vector; 4],
    weight: PhantomData<W>,
}

impl<W: Weight, L: Lanes> LeafAccumulator<W, L> {
    #[inline(always)]
    pub fn new(l: L) -> Self {
        Self { l, sums: [l.splat(0); 4], weight: PhantomData }
    }

    #[inline(always)]
    pub fn add(&mut self, m: L::Vector, tallies: L::Vector) {
        let (l, [counts, low, high, weights]) = (self.l, &mut self.sums);
        if W::SUMS {
            let third = l.splat((1 << OFFSET_SHIFT) - 1);
            *counts = l.add(*counts, l.mul(m, l.and(tallies, third)));
            *low = l.add(*low, l.mul(m, l.and(l.shr(tallies, OFFSET_SHIFT), third)));
            *high = l.add(*high, l.mul(m, l.shr(tallies, 2 * OFFSET_SHIFT)));
            *weights = l.add(*weights, m);
        } else {
            *counts = l.add(*counts, tallies);
        }
    }

    /// Adds only as many lanes as there are `divisors`.
    #[inline(always)]
    fn add_some(&mut self, divisors: &[u32], tallies: L::Vector) {
        let l = self.l;
        let present = l.saturating_sub(l.splat(divisors.len() as u64), l.load(&LANE_INDICES));
        self.add(l.widen(divisors), l.low_bits(tallies, l.shl(present, 6)));
    }

    /// The sum of the `len` leaves that were added, whose tallies count from the integer `start`.
    #[inline(always)]
    pub fn leaves(&self, start: u64, len: usize) -> LeafSum {
        let (l, [counts, low, high, weights]) = (self.l, self.sums);
        let counts = Wrapping(l.total(counts).into());
        if !W::SUMS {
            return LeafSum { partial: counts, coefficient: Wrapping(len as u128) };
        }
        let offsets = W::of(l.total(low)) + (W::of(l.total(high)) << OFFSET_SHIFT as usize);
        LeafSum { partial: counts * W::of(start) + offsets, coefficient: W::of(l.total(weights)) }
    }
}

/// A running sum over the lanes of one vector after another.
pub struct PrefixSum<L: Lanes> {
    l: L,
    carried: L::Vector,
}

impl<L: Lanes> PrefixSum<L> {
    #[inline(always)]
    pub fn new(l: L) -> Self {
        Self { l, carried: l.splat(0) }
    }

    /// Adds `values`, and returns the sum before each.
    #[inline(always)]
    pub fn before(&mut self, values: L::Vector) -> L::Vector {
        let (l, carried) = (self.l, self.carried);
        let sums = l.prefix_sums(values);
        self.carried = l.add(carried, l.splat_last(sums));
        l.add(carried, l.sub(sums, values))
    }

    #[inline(always)]
    fn total(&self) -> u64 {
        let mut lanes = [0; MAX_WIDTH];
        self.l.store(self.carried, &mut lanes);
        lanes[0]
    }
}
