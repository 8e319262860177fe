//! Bucket sieving for the primes larger than a block, most of which miss any one block.
//!
//! A *hit* is a position in the interval where a prime divides the polynomial's value. The hits are
//! listed in the same pass that moves the roots to the next polynomials, and are then sorted into a
//! bucket for each block. So a block costs time only for the primes that hit it.

use std::ops::Range;

use super::factor_base::{FactorBase, rounded_log};
use super::kernels::{self, BLOCK, GROUP, LANES, POSITION_BITS};
use super::roots::Roots;
use super::storage::Aligned;
use crate::base::cpu::Cpu;

/// A slice has about this many hits, so that their list stays in the L1 cache.
const SLICE_HITS: usize = 1536;
/// A slice has at most this many primes, as a hit stores its prime's index within the slice.
const MAX_SLICE: usize = 1 << (u32::BITS - POSITION_BITS);

/// Consecutive primes of the base that have the same rounded logarithm.
struct Slice {
    columns: Range<usize>,
    log: u8,
}

pub struct Buckets {
    slices: Vec<Slice>,
    /// The hits of the current slice. Each polynomial of the group has an equal part of this array.
    unsorted: Aligned<u32>,
    /// The buckets, one for each block of each polynomial of the group. Each has room for the worst
    /// case, most of which is never touched.
    hits: Aligned<u32>,
    /// A table with a column for each bucket. Row 0 has where each bucket starts in `hits`, and row
    /// s + 1 has where the hits of slice s end.
    bounds: Vec<usize>,
    blocks: usize,
    /// The current polynomial's first bucket.
    first: usize,
}

impl Buckets {
    pub fn new(base: &FactorBase) -> Self {
        let (primes, width) = (&base.primes, base.parameters.width);
        let most_hits = |columns: &Range<usize>, len: usize| {
            2 * columns.len() * len.div_ceil(primes[columns.start] as usize)
        };
        let (mut slices, mut start) = (Vec::new(), base.medium);
        while start < primes.len() {
            let log = rounded_log(primes[start + LANES / 2]);
            let alike = primes[start..].partition_point(|&p| rounded_log(p) <= log);
            let fitting = primes[start] as usize / 2 * (SLICE_HITS / LANES) / width * LANES;
            let len = alike.min(fitting).clamp(1, MAX_SLICE).next_multiple_of(LANES);
            slices.push(Slice { columns: start..start + len, log });
            start += len;
        }
        let longest = slices.iter().map(|slice| most_hits(&slice.columns, width)).max();
        let stride =
            slices.iter().map(|slice| most_hits(&slice.columns, BLOCK)).sum::<usize>() + LANES;
        let blocks = width.div_ceil(BLOCK);
        let mut bounds: Vec<_> = (0..GROUP * blocks).map(|bucket| bucket * stride).collect();
        bounds.resize(GROUP * blocks * (slices.len() + 1), 0);
        Self {
            slices,
            unsorted: Aligned::zeroed(GROUP * (longest.unwrap_or(0) + LANES)),
            hits: Aligned::zeroed(GROUP * blocks * stride),
            bounds,
            blocks,
            first: 0,
        }
    }

    /// Moves to the family's polynomial with this index. The first polynomial of each [`GROUP`]
    /// fills the buckets for the whole group.
    pub fn advance(&mut self, cpu: Cpu, base: &FactorBase, roots: &mut Roots, index: usize) {
        self.first = index % GROUP * self.blocks;
        if self.first != 0 {
            return;
        }
        let starts = std::array::from_fn(|member| member * self.unsorted.len() / GROUP);
        let (width, row) = (base.parameters.width as u32, GROUP * self.blocks);
        for (number, slice) in self.slices.iter().enumerate() {
            let update = roots.update(base, index, slice.columns.clone());
            let ends = kernels::list_hits(cpu, update, width, &mut self.unsorted, starts);
            self.bounds.copy_within(number * row..(number + 1) * row, (number + 1) * row);
            let bounds = self.bounds[(number + 1) * row..].chunks_mut(self.blocks);
            for ((start, end), bounds) in starts.into_iter().zip(ends).zip(bounds) {
                kernels::distribute(cpu, &self.unsorted[start..end], &mut self.hits, bounds);
            }
        }
    }

    /// Where the hits of a slice start in a block's bucket, which is where those of the last slice
    /// end.
    fn bound(&self, slice: usize, block: usize) -> usize {
        self.bounds[slice * GROUP * self.blocks + self.first + block]
    }

    /// Adds the logarithms of a block's hits. An even block is the first half of `pair` and an odd
    /// block the second, so the low 16 bits of a hit are its index with no further masking.
    #[inline(never)]
    pub fn sieve(&self, block: usize, pair: &mut [u8; 2 * BLOCK]) {
        for (slice, &Slice { log, .. }) in self.slices.iter().enumerate() {
            let mut add = |&hit: &u32| {
                let byte = &mut pair[usize::from(hit as u16)];
                *byte = byte.wrapping_add(log);
            };
            let (runs, rest) =
                self.hits[self.bound(slice, block)..self.bound(slice + 1, block)].as_chunks::<16>();
            runs.iter().for_each(|run| run.iter().for_each(&mut add));
            rest.iter().for_each(add);
        }
    }

    /// Appends the columns of the primes that hit an offset of a block.
    pub fn find_divisors(&self, cpu: Cpu, block: usize, offset: u16, columns: &mut Vec<u32>) {
        let (start, end) = (self.bound(0, block), self.bound(self.slices.len(), block));
        let (known, mut slice) = (columns.len(), 0);
        kernels::find_hits(cpu, &self.hits[start..end], (block * BLOCK) as u16 + offset, columns);
        for found in &mut columns[known..] {
            let index = start + *found as usize;
            while self.bound(slice + 1, block) <= index {
                slice += 1;
            }
            *found = self.slices[slice].columns.start as u32 + (self.hits[index] >> POSITION_BITS);
        }
    }
}
