//! The *leaves* of a point v are the terms b(k)·A(v // k) in which v // k is small enough to sieve.
//! A is the prefix sum of a sieved function a, and the prefix sum B of b has a closed form.
//!
//! As in Deléglise and Rivat's "Computing the summation of the Möbius function", the k up to some K
//! near √v are taken one by one. For the larger k the order of summation is swapped, which gives
//! the sum of a(m)·(B(v // m) - B(K)). The sieve runs one block at a time, so it needs little
//! memory.

use std::ops::Range;

use super::formula::Formula;
use super::sieve::Sieve;
use super::wheel::Wheel::PrimeToSix;
use crate::base::control::{Interrupt, Meter};
use crate::math::sums::jobs::{each_item, in_batches};
use crate::math::sums::power_sums::wide::divide;
use crate::math::sums::word_ring::WordRing;

/// The nanoseconds to find which leaves of a point lie in a block.
pub const BLOCK_VISIT_COST: f64 = 20.0;
/// The nanoseconds for a leaf, apart from the formula.
pub const LEAF_COST: f64 = 2.0;

/// Most leaves lie in the first blocks, so this many blocks are kept short enough to fit the L2
/// cache.
const SHORT_BLOCKS: u64 = 96;
const SHORT_LEN: u64 = 1 << 16;

/// How the sieve for the leaves is cut into blocks.
#[derive(Clone, Copy, Debug)]
pub struct Blocks {
    /// A term is a leaf if v // k is at most this.
    pub bound: u64,
    /// The most ranks in a block.
    pub len: u64,
}

/// The leaves of one point that lie in one block. Both ranges hold ranks.
pub struct LeavesInBlock {
    pub ks: Range<u64>,
    pub ms: Range<u64>,
    /// The bound K: the k up to it are taken one by one, and the larger k by way of m.
    pub split: u64,
}

impl Blocks {
    /// The ranks of each block, for points up to `top`.
    pub fn up_to(self, top: u64) -> impl Iterator<Item = Range<u64>> {
        let end = PrimeToSix.count(self.bound.min(top));
        let from = move |start: u64| {
            let len =
                if start < SHORT_BLOCKS * SHORT_LEN { SHORT_LEN.min(self.len) } else { self.len };
            (start < end).then(|| start..end.min(start + len))
        };
        std::iter::successors(from(0), move |block| from(block.end))
    }

    /// About how many blocks there are.
    pub fn count(self) -> f64 {
        let ranks = self.bound as f64 / 3.0;
        1.0 + ranks / self.len as f64 + (ranks / SHORT_LEN as f64).min(SHORT_BLOCKS as f64)
    }

    /// Finds the leaves of v that lie in `block`. `balance` is the preferred ratio of K to √v.
    #[inline]
    pub fn leaves_in(self, block: &Range<u64>, v: u64, balance: f64) -> LeavesInBlock {
        let low = PrimeToSix.number(block.start);
        let high = PrimeToSix.number(block.end).min(self.bound + 1);
        let split = divide(v, self.bound + 1).max(((v as f64).sqrt() * balance) as u64);
        let ks = PrimeToSix.count(divide(v, high))..PrimeToSix.count(split.min(divide(v, low)));
        LeavesInBlock {
            ks,
            ms: block.start..block.end.min(PrimeToSix.count(v / (split + 1))),
            split,
        }
    }
}

/// Counts the leading `points`, which are in descending order, that may have leaves in `block`.
pub fn reaching(points: &[u64], block: &Range<u64>) -> usize {
    points.partition_point(|&v| v >= PrimeToSix.number(block.start))
}

/// Adds up the leaves of each of the `points`, which are in descending order.
pub fn leaves<R: WordRing>(
    a: &Sieve<R>,
    b: &Formula<R>,
    points: &[u64],
    blocks: Blocks,
    meter: &Meter,
) -> Result<Vec<R::E>, Interrupt> {
    let (ring, mut before) = (a.ring, R::E::default());
    let mut totals = vec![R::E::default(); points.len()];
    for block in blocks.up_to(points.first().copied().unwrap_or(0)) {
        let sums = a.running_sums(block.clone(), before, meter)?;
        before = sums[sums.len() - 1];
        let sum_before = |rank: u64| sums[(rank - block.start) as usize];
        each_item(meter, &mut totals[..reaching(points, &block)], |index, total, meter| {
            let (v, mut sum) = (points[index], *total);
            let LeavesInBlock { ks, ms, split } = blocks.leaves_in(&block, v, 1.0);
            in_batches(ks, LEAF_COST + b.cost / 2.0, meter, |ks| {
                for k in ks.map(|rank| PrimeToSix.number(rank)) {
                    sum = ring.add_product(
                        sum,
                        b.term(k),
                        sum_before(PrimeToSix.count(divide(v, k))),
                    );
                }
            })?;
            if !ms.is_empty() {
                sum = ring.sub(sum, ring.mul(b.sum(split), ring.sub(sum_before(ms.end), sums[0])));
            }
            in_batches(ms, LEAF_COST + b.cost / 2.0, meter, |ms| {
                for rank in ms {
                    let term = ring.sub(sum_before(rank + 1), sum_before(rank));
                    sum = ring.add_product(sum, term, b.sum(divide(v, PrimeToSix.number(rank))));
                }
            })?;
            *total = sum;
            meter.charge(BLOCK_VISIT_COST)
        })?;
    }
    Ok(totals)
}
