//! The primes above the size of a block, most of which miss any one block. Their hits on the whole
//! interval are listed as their roots move, and sorted into a bucket for each block.

use std::ops::Range;

use super::factor_base::{FactorBase, rounded_log};
use super::kernels::{self, BLOCK, GROUP, LANES, POSITION_BITS};
use super::roots::Roots;
use super::storage::Aligned;
use crate::base::cpu::Cpu;

/// A slice has about this many hits, so that their list stays in the first cache.
const SLICE_HITS: usize = 1536;
/// A hit has room for this many indices.
const MAX_SLICE: usize = 1 << (u32::BITS - POSITION_BITS);

/// A run of primes that share a logarithm.
struct Slice {
    columns: Range<usize>,
    log: u8,
}

pub struct Buckets {
    slices: Vec<Slice>,
    /// A slice's hits, in an equal part for each polynomial of the group.
    unsorted: Aligned<u32>,
    /// A bucket for each block of each polynomial of the group. Each has room for the worst case,
    /// most of which is never touched.
    hits: Aligned<u32>,
    /// Rows with an entry for each bucket: where it starts, then where each slice's hits end in it.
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

    /// Goes on to a family's polynomial of this index. The first of a group fills the buckets.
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

    /// Where the hits of a slice start in a block's bucket, or those before it end.
    fn bound(&self, slice: usize, block: usize) -> usize {
        self.bounds[slice * GROUP * self.blocks + self.first + block]
    }

    /// Sieves a block, as its own half of an even block and the next: the low 16 bits of a hit
    /// then serve as an index without a mask.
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
