//! A bucket sieve, after Oliveira e Silva, for the big primes, which hit a segment rarely or never.
//!
//! A hit is a multiple to be crossed off. Crossing each off at once would miss the cache nearly
//! every time. So it is filed in the bucket of its segment, and a full bucket is applied in one go,
//! while that segment is in the cache.
//!
//! The big primes are not stored. They are generated again for each block of many segments, so
//! memory is bounded however high the range is. A float division finds a prime's first multiple in
//! the block, and a wheel modulo 2310 steps to the others.

use std::hint::black_box;
use std::iter::zip;
use std::ops::Range;

use crate::base::cpu::Cpu;
use crate::math::arithmetic::bits::ROUNDER;

/// Big primes are above this, so that the float quotient of any `u64` by one is within 1/4 of the
/// true quotient.
pub const SMALLEST_PRIME: u64 = 1 << 14;

/// The wheel skips the multiples p · q where q has a factor up to 11, since the presieve removes
/// those. Its spokes are the residues of q that remain.
const WHEEL: usize = 2 * 3 * 5 * 7 * 11;
const SPOKES: usize = 2 * 4 * 6 * 10;

/// A bucket serves this many bits of the block.
const BUCKET_BITS: usize = 1 << 21;
/// The hits that a bucket holds. This is not a power of two, so that the ends of the buckets fall
/// in different cache sets.
const BUCKET_CAPACITY: usize = (1 << 15) + 16;

/// A prime below this fraction of the block's span has about six hits or more.
const MANY_HITS_SPAN: u64 = 30;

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
        let (mut gcd, mut rest) = (WHEEL, n);
        while rest > 0 {
            (gcd, rest) = (rest, gcd % rest);
        }
        if gcd == 1 {
            wheel.steps[index - 1] = ((spoke - n) as u16, (index % SPOKES) as u16);
            (spoke, index) = (n, index - 1);
        }
        wheel.next_spoke[n] = ((spoke - n) as u16, index as u16);
    }
    wheel
};

/// The multiple `prime` · q that lies `offset` past the start of the block. q is on `spoke`.
#[derive(Clone, Copy, Default)]
struct Multiple {
    prime: u32,
    offset: u32,
    spoke: u16,
}

/// The hits on one block that have been filed but not yet crossed off.
#[derive(Default)]
pub struct Buckets {
    /// The index of each hit's bit. Each bucket has `BUCKET_CAPACITY` slots here.
    hits: Vec<u32>,
    /// The free slots of each bucket.
    free: Vec<Range<u32>>,
    multiples: Vec<Multiple>,
}

impl Buckets {
    /// Crosses off or files the multiples of `primes`, which are between [`SMALLEST_PRIME`] and
    /// 2^32. The block starts at the integer `low` and spans less than 2^30. Call
    /// [`Buckets::flush`] after the last primes.
    pub fn cross_off(&mut self, cpu: Cpu, primes: &[u64], low: u64, block: &mut [u8]) {
        let span = 30 * block.len() as u64;
        if self.multiples.len() < primes.len() {
            self.multiples.resize(primes.len(), Multiple::default());
        }
        let live = first_multiples(cpu, primes, low, span, &mut self.multiples);
        let buckets = (8 * block.len()).div_ceil(BUCKET_BITS);
        if buckets <= 2 {
            return for_each_multiple(&mut self.multiples[..live], span, |bit| clear(block, bit));
        }
        if self.free.len() < buckets {
            self.hits = vec![0; buckets * BUCKET_CAPACITY];
            let start = |bucket| (bucket * BUCKET_CAPACITY) as u32;
            self.free = (0..buckets).map(|bucket| start(bucket)..start(bucket + 1)).collect();
        }
        let (hits, free) = (self.hits.as_mut_slice(), self.free.as_mut_slice());
        for_each_multiple(&mut self.multiples[..live], span, |bit| {
            let free = &mut free[bit as usize / BUCKET_BITS];
            let slot = free.start;
            hits[slot as usize] = bit;
            // There are more buckets than the hardware prefetcher can follow.
            prefetch(hits.as_ptr().wrapping_add(slot as usize + 24));
            free.start = slot + 1;
            if slot + 1 == free.end {
                apply_bucket(hits, free, block);
            }
        });
    }

    /// Crosses off every hit that is still in a bucket.
    pub fn flush(&mut self, block: &mut [u8]) {
        for free in &mut self.free {
            apply_bucket(&self.hits, free, block);
        }
    }
}

/// Crosses off the hits in one bucket, and empties it. `free` is the bucket's free slots.
#[cold]
fn apply_bucket(hits: &[u32], free: &mut Range<u32>, block: &mut [u8]) {
    let start = free.end as usize - BUCKET_CAPACITY;
    // Reading the segment in order first is much faster than missing each cache line at random.
    if let Some(segment) = block.chunks(BUCKET_BITS / 8).nth(start / BUCKET_CAPACITY) {
        segment.chunks(64).for_each(|line| _ = black_box(line[0]));
    }
    for &bit in &hits[start..free.start as usize] {
        clear(block, bit);
    }
    free.start = start as u32;
}

#[inline(always)]
fn prefetch(_address: *const u32) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch of any address is only a hint.
    unsafe {
        std::arch::x86_64::_mm_prefetch(_address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
}

#[inline(always)]
fn clear(block: &mut [u8], bit: u32) {
    block[bit as usize / 8] &= 0xfe_u8.rotate_left(bit % 8);
}

for_each_level! {
    /// Lists the first multiple of each prime that has one in the block, and returns how many.
    fn first_multiples(primes: &[u64], low: u64, span: u64, multiples: &mut [Multiple]) -> usize {
        let mut live = 0;
        for primes in primes.chunks(64) {
            // The divisions are in a loop of their own so that they vectorise.
            let (mut offsets, mut residues) = ([0; 64], [0; 64]);
            for (&p, (offset, residue)) in zip(primes, zip(&mut offsets, &mut residues)) {
                (*offset, *residue) = least_multiple(p, low);
            }
            for (&p, (&offset, &residue)) in zip(primes, zip(&offsets, &residues)) {
                let (distance, spoke) = COFACTORS.next_spoke[residue as usize];
                let offset = offset + p * u64::from(distance);
                multiples[live] = Multiple { prime: p as u32, offset: offset as u32, spoke };
                live += usize::from(offset < span);
            }
        }
        live
    }
}

/// Finds the least multiple p · q that is at least `low` and at least p². Returns its distance from
/// `low`, and q modulo `WHEEL`.
#[inline(always)]
fn least_multiple(p: u64, low: u64) -> (u64, u64) {
    let integer = |rounded: f64| rounded.to_bits().wrapping_sub(ROUNDER.to_bits());
    let divisor = f64::from_bits(ROUNDER.to_bits() + p) - ROUNDER;
    let quotient = low as f64 / divisor;
    // This is the floor or the ceiling of the true quotient. The sign of `offset` says which.
    let near = if quotient > divisor { quotient } else { divisor } + ROUNDER;
    let offset = integer(near).wrapping_mul(u64::from(p as u32)).wrapping_sub(low);
    let short = offset >> 63;
    let turns = (near - ROUNDER) * (1.0 / WHEEL as f64) + ROUNDER - ROUNDER;
    let residue = integer(near - turns * WHEEL as f64).wrapping_add(short);
    let lift = |n: u64, modulus: u64| n.wrapping_add(if (n as i64) < 0 { modulus } else { 0 });
    (lift(offset, p), lift(residue, WHEEL as u64))
}

/// Calls `hit` with the bit of each of `multiples`, and of each later multiple below `span`.
#[inline(always)]
fn for_each_multiple(mut multiples: &mut [Multiple], span: u64, mut hit: impl FnMut(u32)) {
    let mut step = |Multiple { prime, offset, spoke }| {
        // This is `wheel::bit_index` in 32 bits, which saves a wide multiplication.
        hit(offset * 4 / 15);
        let (distance, spoke) = COFACTORS.steps[usize::from(spoke)];
        let offset = u64::from(offset) + u64::from(prime) * u64::from(distance);
        (Multiple { prime, offset: offset as u32, spoke }, offset < span)
    };
    if multiples.first().is_some_and(|first| u64::from(first.prime) < span / MANY_HITS_SPAN) {
        for &mut mut multiple in multiples {
            while let (next, true) = step(multiple) {
                multiple = next;
            }
        }
        return;
    }
    // When each prime has few hits, the processor would often mispredict the end of the loop above.
    // So each round here steps every prime once, and drops those that leave the block without a
    // branch.
    while !multiples.is_empty() {
        let mut live = 0;
        for i in 0..multiples.len() {
            let inside;
            (multiples[live], inside) = step(multiples[i]);
            live += usize::from(inside);
        }
        multiples = &mut multiples[..live];
    }
}
