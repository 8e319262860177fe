//! The primes above the size of a block, most of which miss any one block. Their hits on the whole
//! interval are listed as their roots move, and sorted into a bucket for each block.

use std::ops::Range;

use super::base::{Base, rounded_log};
use super::kernels::{self, BLOCK, LANES, MAX_BLOCKS, PLACE_BITS};
use super::polynomial::Flip;
use super::roots::Roots;
use super::storage::Aligned;
use crate::cpu::Cpu;

/// A slice has about this many hits, so that their list stays in the first cache.
const SLICE_HITS: usize = 2048;
/// A hit has room for this many indices.
const MAX_SLICE: usize = 1 << (u32::BITS - PLACE_BITS);

/// A run of primes that share a logarithm.
struct Slice {
    columns: Range<usize>,
    log: u8,
    /// Where its hits end in each bucket.
    ends: [usize; MAX_BLOCKS],
}

pub struct Buckets {
    slices: Vec<Slice>,
    unsorted: Aligned<u32>,
    /// The buckets, `stride` apart. That allows for the worst case, and most is never touched.
    hits: Aligned<u32>,
    stride: usize,
}

impl Buckets {
    pub fn new(base: &Base) -> Self {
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
            slices.push(Slice { columns: start..start + len, log, ends: [0; MAX_BLOCKS] });
            start += len;
        }
        let longest = slices.iter().map(|slice| most_hits(&slice.columns, width)).max();
        let stride =
            slices.iter().map(|slice| most_hits(&slice.columns, BLOCK)).sum::<usize>() + LANES;
        let unsorted = Aligned::zeroed(longest.unwrap_or(0) + LANES);
        Self { slices, unsorted, hits: Aligned::zeroed(stride * width.div_ceil(BLOCK)), stride }
    }

    /// Moves the roots of these primes to the next polynomial, and records its hits.
    pub fn fill(&mut self, cpu: Cpu, base: &Base, roots: &mut Roots, flip: Option<Flip>) {
        let width = base.parameters.width;
        let mut ends = std::array::from_fn(|block| block * self.stride);
        for slice in &mut self.slices {
            let shift = roots.shift(base, flip, slice.columns.clone());
            let len = kernels::shift_and_list(cpu, shift, width as u32, &mut self.unsorted);
            let ends_in_use = &mut (&mut ends as &mut [usize; MAX_BLOCKS])[..width.div_ceil(BLOCK)];
            kernels::distribute(cpu, &self.unsorted[..len], &mut self.hits, ends_in_use);
            slice.ends = ends;
        }
    }

    #[inline(never)]
    pub fn sieve(&self, block: usize, bytes: &mut [u8; BLOCK]) {
        let mut start = block * self.stride;
        for &Slice { log, ref ends, .. } in &self.slices {
            let mut add = |&hit: &u32| {
                let byte = &mut bytes[hit as usize % BLOCK];
                *byte = byte.wrapping_add(log);
            };
            let (runs, rest) = self.hits[start..ends[block]].as_chunks::<8>();
            runs.iter().for_each(|run| run.iter().for_each(&mut add));
            rest.iter().for_each(add);
            start = ends[block];
        }
    }

    /// Appends the columns of the primes that hit an offset of a block.
    pub fn find_divisors(&self, cpu: Cpu, block: usize, offset: u16, columns: &mut Vec<u32>) {
        let Some(last) = self.slices.last() else { return };
        let (start, known) = (block * self.stride, columns.len());
        kernels::find_hits(cpu, &self.hits[start..last.ends[block]], offset, columns);
        for found in &mut columns[known..] {
            let index = start + *found as usize;
            let slice =
                &self.slices[self.slices.partition_point(|slice| slice.ends[block] <= index)];
            *found = slice.columns.start as u32 + (self.hits[index] >> PLACE_BITS);
        }
    }
}
