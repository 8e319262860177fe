//! A stretch of bitmap that answers leaves: the weight of its numbers up to `n / m`, for many `m`.
//!
//! With a running tally stored before each word, a leaf is a division, two loads and a population
//! count. Leaves do not depend on each other, so a whole vector of them is answered at once.

use std::num::Wrapping;
use std::ops::{AddAssign, Range, SubAssign};

use super::bitmap::quotient;
use super::lanes::{Lanes, MAX_WIDTH, with_lanes};
use super::weight::{OFFSET_SHIFT, Total, Weight};
use crate::primes::cpu::Cpu;
use crate::primes::sieve::wheel::WORD_SPAN;

/// An array that starts a cache line, so that no vector straddles two.
#[repr(align(64))]
pub struct Aligned<const N: usize>(pub [u64; N]);

impl<const N: usize> Aligned<N> {
    pub fn zeroed() -> Box<Self> {
        Box::new(Self([0; N]))
    }
}

/// The index of each lane.
pub const LANE_INDICES: [u64; MAX_WIDTH] = [0, 1, 2, 3, 4, 5, 6, 7];

/// A sum of leaves that is known only from some point on: each still lacks the weight of all the
/// numbers before that point, times its own coefficient.
#[derive(Clone, Copy, Default, Debug, PartialEq)]
pub struct Leaves {
    pub known: Total,
    pub coefficient: Total,
}

impl Leaves {
    /// Adds in the weight of the numbers that come `before`.
    pub fn after(self, before: Total) -> Self {
        Self { known: self.known + self.coefficient * before, ..self }
    }

    pub fn times(self, factor: Total) -> Self {
        Self { known: self.known * factor, coefficient: self.coefficient * factor }
    }
}

impl AddAssign for Leaves {
    fn add_assign(&mut self, other: Self) {
        self.known += other.known;
        self.coefficient += other.coefficient;
    }
}

impl SubAssign for Leaves {
    fn sub_assign(&mut self, other: Self) {
        self.known -= other.known;
        self.coefficient -= other.coefficient;
    }
}

/// The `m` whose leaves `n / m` belong to the numbers in `span`, as the bounds of `(above, most]`.
/// A leaf `t` weighs the numbers below `t + 1`, so it belongs where `t + 1` lies.
#[inline]
pub fn divisors_for(n: u64, span: &Range<u64>) -> (u64, u64) {
    let bound = |edge: u64| if edge == 0 { u64::MAX } else { quotient(n, edge - 1) };
    (bound(span.end), bound(span.start))
}

/// Words of the wheel from `low`, each with the tally of those before it.
#[derive(Clone, Copy)]
pub struct Window<'a> {
    pub cpu: Cpu,
    pub low: u64,
    pub words: &'a [u64],
    pub before: &'a [u64],
}

impl Window<'_> {
    pub fn span(&self) -> Range<u64> {
        self.low..self.low + self.words.len() as u64 * WORD_SPAN
    }

    /// The leaves `n / m` for each `m` of `divisors`, weighted by `m`. All must belong here.
    pub fn leaves<W: Weight>(&self, n: u64, divisors: &[u32]) -> Leaves {
        // A batch adds products of 22 and 32 bits without overflow.
        let mut leaves = Leaves::default();
        for batch in divisors.chunks(1 << 10) {
            leaves += with_lanes!(self.cpu, |l| self.batch::<W, _>(l, n, batch));
        }
        leaves
    }

    #[inline(always)]
    fn batch<W: Weight, L: Lanes>(&self, l: L, n: u64, divisors: &[u32]) -> Leaves {
        let mut sums = Products([l.splat(0); 4]);
        let mut vectors = divisors.chunks_exact(L::WIDTH);
        for divisors in &mut vectors {
            let m = l.widen(divisors);
            sums.add::<W>(l, m, self.tallies::<W, L>(l, n, m));
        }
        if !vectors.remainder().is_empty() {
            let m = l.widen(vectors.remainder());
            // The spare lanes hold a zero, which keeps no bit of their tallies.
            sums.add::<W>(l, m, l.low_bits(self.tallies::<W, L>(l, n, m), l.shl(m, 6)));
        }
        let [counts, low, high, weights] = sums.0;
        let counts = Wrapping(l.total(counts).into());
        if !W::SUMS {
            return Leaves { known: counts, coefficient: Wrapping(divisors.len() as u128) };
        }
        let offsets = W::of(l.total(low)) + (W::of(l.total(high)) << OFFSET_SHIFT as usize);
        Leaves { known: counts * W::of(self.low) + offsets, coefficient: W::of(l.total(weights)) }
    }

    #[inline(always)]
    fn tallies<W: Weight, L: Lanes>(&self, l: L, n: u64, m: L::Vector) -> L::Vector {
        let ranks = leaf_ranks(l, n, m, self.low);
        let indices = l.shr(ranks, 6);
        let [words, before] = l.gather([self.words, self.before], indices);
        l.add(before, W::tallies(l, l.low_bits(words, l.and(ranks, l.splat(63))), indices))
    }
}

/// How many bits of the bitmap that starts at `low` stand for numbers up to `n / m`.
#[inline(always)]
pub fn leaf_ranks<L: Lanes>(l: L, n: u64, m: L::Vector, low: u64) -> L::Vector {
    l.ranks(l.sub(l.quotients(n, m), l.splat(low.wrapping_sub(1))))
}

/// Sums of `m` times each third of a tally, and of `m`. A count needs only the first.
struct Products<L: Lanes>([L::Vector; 4]);

impl<L: Lanes> Products<L> {
    #[inline(always)]
    fn add<W: Weight>(&mut self, l: L, m: L::Vector, tallies: L::Vector) {
        let [counts, low, high, weights] = &mut self.0;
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
}

/// Stores the tally before each word, and returns that of them all. The lengths are equal, and a
/// multiple of [`MAX_WIDTH`].
pub fn index<W: Weight>(cpu: Cpu, words: &[u64], before: &mut [u64]) -> u64 {
    with_lanes!(cpu, |l| accumulate::<W, _, true>(l, words, before))
}

/// Stores the sum of the values before each one, and returns the sum of all; or with `WORDS`, the
/// same for the tallies of the values.
#[inline(always)]
pub fn accumulate<W: Weight, L: Lanes, const WORDS: bool>(
    l: L,
    values: &[u64],
    before: &mut [u64],
) -> u64 {
    let (mut carried, mut indices) = (l.splat(0), l.load(&LANE_INDICES));
    for (values, before) in values.chunks_exact(L::WIDTH).zip(before.chunks_exact_mut(L::WIDTH)) {
        let values = if WORDS { W::tallies(l, l.load(values), indices) } else { l.load(values) };
        let sums = l.running_sums(values);
        l.store(l.add(carried, l.sub(sums, values)), before);
        carried = l.add(carried, l.splat_last(sums));
        indices = l.add(indices, l.splat(L::WIDTH as u64));
    }
    let mut total = [0; MAX_WIDTH];
    l.store(carried, &mut total);
    total[0]
}
