//! Crosses off the multiples of big primes, which hit a segment rarely or never.
//!
//! These primes are not stored. They stream past once for each block of many segments, so memory
//! is bounded at any height. A float division finds a prime's first multiple, and a wheel of 2310
//! steps to the others. Each hit is filed in the bucket of its segment, and a full bucket is
//! emptied in one go, which turns misses all over the block into hits on one cached segment.

use super::wheel::bit_index;
use crate::primes::cpu::Cpu;

/// Above this, a float quotient of any `u64` is within a quarter of the truth.
pub const SMALLEST: u64 = 1 << 14;

/// Cofactors with a factor up to 11 are skipped: the patterns remove those multiples.
const WHEEL: usize = 2 * 3 * 5 * 7 * 11;
const SPOKES: usize = 2 * 4 * 6 * 10;

/// A bucket serves this many bits of the block.
const BUCKET_BITS: usize = 1 << 21;
/// Not a power of two, so that the ends of the buckets fall in different cache sets.
const BUCKET_CAPACITY: usize = (1 << 14) + 16;

struct Wheel {
    /// For each residue, the distance to the first spoke at or after it, and that spoke's index.
    next_spoke: [(u16, u16); WHEEL],
    /// For each spoke, the distance to the next one, and that one's index.
    steps: [(u16, u16); SPOKES],
}

static COFACTORS: Wheel = {
    let mut wheel = Wheel { next_spoke: [(0, 0); _], steps: [(0, 0); _] };
    let (mut spoke, mut index) = (WHEEL + 1, SPOKES);
    let mut n = WHEEL;
    while n > 0 {
        n -= 1;
        if n % 2 != 0 && n % 3 != 0 && n % 5 != 0 && n % 7 != 0 && n % 11 != 0 {
            wheel.steps[index - 1] = ((spoke - n) as u16, (index % SPOKES) as u16);
            (spoke, index) = (n, index - 1);
        }
        wheel.next_spoke[n] = ((spoke - n) as u16, index as u16);
    }
    wheel
};

/// A multiple of `prime`, `offset` past the start of the block, with its cofactor on `spoke`.
#[derive(Clone, Copy, Default)]
struct Multiple {
    prime: u32,
    offset: u32,
    spoke: u16,
}

/// The hits on one block that have yet to be made.
#[derive(Default)]
pub struct Buckets {
    /// Bit indices, in `BUCKET_CAPACITY` slots for each bucket.
    hits: Vec<u32>,
    /// The first free slot of each bucket.
    ends: Vec<u32>,
    multiples: Vec<Multiple>,
}

impl Buckets {
    /// Files the hits of primes between `SMALLEST` and 2^32 on the block that starts at the
    /// integer `low` and spans under 2^32. The hits are complete only after [`Buckets::flush`].
    pub fn cross_off(&mut self, cpu: Cpu, primes: &[u64], low: u64, block: &mut [u8]) {
        let span = 30 * block.len() as u64;
        if self.multiples.len() < primes.len() {
            self.multiples.resize(primes.len(), Multiple::default());
        }
        let live = first_multiples(cpu, primes, low, span, &mut self.multiples);
        let buckets = (8 * block.len()).div_ceil(BUCKET_BITS);
        if buckets <= 2 {
            return walk(&mut self.multiples[..live], span, |bit| clear(block, bit));
        }
        if self.ends.len() < buckets {
            self.hits = vec![0; buckets * BUCKET_CAPACITY];
            self.ends = (0..buckets).map(|bucket| (bucket * BUCKET_CAPACITY) as u32).collect();
        }
        let (hits, ends) = (self.hits.as_mut_slice(), self.ends.as_mut_slice());
        walk(&mut self.multiples[..live], span, |bit| {
            let bucket = bit as usize / BUCKET_BITS;
            let end = &mut ends[bucket];
            hits[*end as usize] = bit;
            *end += 1;
            if *end as usize == (bucket + 1) * BUCKET_CAPACITY {
                empty(hits, bucket, end, block);
            }
        });
    }

    pub fn flush(&mut self, block: &mut [u8]) {
        for (bucket, end) in self.ends.iter_mut().enumerate() {
            empty(&self.hits, bucket, end, block);
        }
    }
}

#[inline(never)]
fn empty(hits: &[u32], bucket: usize, end: &mut u32, block: &mut [u8]) {
    let start = bucket * BUCKET_CAPACITY;
    for &bit in &hits[start..*end as usize] {
        clear(block, bit);
    }
    *end = start as u32;
}

#[inline(always)]
fn clear(block: &mut [u8], bit: u32) {
    block[bit as usize / 8] &= 0xfe_u8.rotate_left(bit % 8);
}

for_each_level! {
    /// Lists the first multiple of each prime that has one in the block, and returns how many.
    fn first_multiples(primes: &[u64], low: u64, span: u64, multiples: &mut [Multiple]) -> usize {
        /// Adding this leaves the nearest integer in the low bits of a float.
        const ROUND: f64 = (1u64 << 52) as f64;
        let mut live = 0;
        for &p in primes {
            let near = (low as f64 / f64::from(p as u32) + ROUND).to_bits() - ROUND.to_bits();
            let short = near.wrapping_mul(p).wrapping_sub(low) >> 63;
            let least = (near + short).max(p);
            let (distance, spoke) = COFACTORS.next_spoke[(least % WHEEL as u64) as usize];
            let offset = (least + u64::from(distance)).wrapping_mul(p).wrapping_sub(low);
            multiples[live] = Multiple { prime: p as u32, offset: offset as u32, spoke };
            live += usize::from(offset < span);
        }
        live
    }
}

/// Passes on the bit of every multiple below `span`. Each round steps all the primes once and
/// drops those that leave the block, so no branch depends on how many hits a prime has.
#[inline(always)]
fn walk(mut multiples: &mut [Multiple], span: u64, mut hit: impl FnMut(u32)) {
    while !multiples.is_empty() {
        let mut live = 0;
        for i in 0..multiples.len() {
            let Multiple { prime, offset, spoke } = multiples[i];
            hit(bit_index(offset.into()) as u32);
            let (distance, spoke) = COFACTORS.steps[usize::from(spoke)];
            let offset = u64::from(offset) + u64::from(prime) * u64::from(distance);
            multiples[live] = Multiple { prime, offset: offset as u32, spoke };
            live += usize::from(offset < span);
        }
        multiples = &mut multiples[..live];
    }
}
