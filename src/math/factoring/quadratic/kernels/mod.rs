//! The sieve's inner loops. Each has an AVX-512, an AVX2 and a portable form, and this file calls
//! the best one that the processor can run.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;

use crate::base::cpu::{Cpu, Level};
pub use portable::shift_roots;

/// The bytes that are sieved at a time. They fit every processor's L1 cache.
pub const BLOCK: usize = 1 << 15;
/// The 32-bit lanes of the widest vector. Arrays of primes are padded to whole vectors.
pub const LANES: usize = 16;
/// The 16-bit lanes of the widest vector.
pub const U16_LANES: usize = 32;
/// The hits of this many polynomials are listed in one pass over the roots, since the roots may be
/// too many to stay in the cache.
pub const GROUP: usize = 4;
/// A hit has its position in the interval in this many low bits, and its prime's index above them.
pub const POSITION_BITS: u32 = 20;
/// The bits of a hit that say which block it is in.
const BLOCK_MASK: u32 = (1 << POSITION_BITS) - BLOCK as u32;

/// How far the roots move, modulo their primes, from one polynomial to the next.
#[derive(Clone, Copy)]
pub struct Shift<'a> {
    pub moves: &'a [u32],
    pub is_forward: bool,
}

/// Some primes with their roots, and the shift of those roots for each polynomial of the next
/// group.
pub struct RootUpdate<'a> {
    pub primes: &'a [u32],
    pub roots: [&'a mut [u32]; 2],
    pub shifts: [Shift<'a>; GROUP],
}

#[cfg(target_arch = "x86_64")]
type Vectors<const WIDTH: usize> = [[u32; WIDTH]];

#[cfg(target_arch = "x86_64")]
impl<'a> RootUpdate<'a> {
    /// The primes, the roots and the moves as vectors. All have one length, so no index needs a
    /// check.
    #[inline(always)]
    fn into_vectors<const WIDTH: usize>(
        self,
    ) -> (&'a Vectors<WIDTH>, [&'a mut Vectors<WIDTH>; 2], [&'a Vectors<WIDTH>; GROUP]) {
        let primes = self.primes.as_chunks().0;
        let [first, second] = self.roots;
        let first = &mut first.as_chunks_mut().0[..primes.len()];
        let second = &mut second.as_chunks_mut().0[..primes.len()];
        let mut moves = [primes; GROUP];
        for (moves, shift) in moves.iter_mut().zip(self.shifts) {
            *moves = &shift.moves.as_chunks().0[..primes.len()];
        }
        (primes, [first, second], moves)
    }
}

/// Primes below the size of a block, ready for tests of divisibility: p divides x exactly when x
/// times the inverse of p modulo 2^16 is at most `u16::MAX / p`.
#[derive(Clone, Copy)]
pub struct Divisors<'a> {
    pub primes: &'a [u16],
    pub inverses: &'a [u16],
    pub max_quotients: &'a [u16],
    /// Each prime's first two hits in the block.
    pub roots: [&'a [u16]; 2],
}

impl<'a> Divisors<'a> {
    /// The primes, inverses, greatest quotients and both roots, cut into equally many vectors.
    #[inline(always)]
    fn vectors<const N: usize>(self) -> [&'a [[u16; N]]; 5] {
        let cut = |array: &'a [u16]| &array.as_chunks().0[..self.primes.len() / N];
        [
            cut(self.primes),
            cut(self.inverses),
            cut(self.max_quotients),
            cut(self.roots[0]),
            cut(self.roots[1]),
        ]
    }
}

/// Calls the kernel of this name for the processor's level.
macro_rules! dispatch {
    ($cpu:ident, $name:ident $arguments:tt) => {
        match $cpu.level() {
            Level::Portable | Level::Simd128 => portable::$name $arguments,
            // SAFETY: a `Cpu` of this level exists only where its features were detected.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { avx2::$name $arguments },
            // SAFETY: a `Cpu` of this level exists only where its features were detected.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { avx512::$name $arguments },
        }
    };
}

/// Moves the roots through a group of polynomials, and lists each polynomial's hits below `width`
/// in any order. Each list starts in `hits` at its entry of `starts`, and needs room for one vector
/// beyond its greatest possible length. Returns where the lists end.
pub fn list_hits(
    cpu: Cpu,
    update: RootUpdate,
    width: u32,
    hits: &mut [u32],
    starts: [usize; GROUP],
) -> [usize; GROUP] {
    let rounds = width.div_ceil(update.primes[0]);
    dispatch!(cpu, list_hits(update, width, rounds, hits, starts))
}

/// Appends each hit to its block's bucket in `buckets`, and advances that bucket's entry of `ends`.
/// Up to one vector after each end may be overwritten.
pub fn distribute(cpu: Cpu, hits: &[u32], buckets: &mut [u32], ends: &mut [usize]) {
    if let [end] = ends {
        buckets[*end..][..hits.len()].copy_from_slice(hits);
        *end += hits.len();
        return;
    }
    dispatch!(cpu, distribute(hits, buckets, ends))
}

/// Appends the indices of the hits whose low 16 bits are `position`.
pub fn find_hits(cpu: Cpu, hits: &[u32], position: u16, found: &mut Vec<u32>) {
    dispatch!(cpu, find_hits(hits, position, found))
}

/// Sets a bit in `marks` for each byte whose top bit is set.
pub fn top_bits(cpu: Cpu, bytes: &[u8], marks: &mut [u64]) {
    dispatch!(cpu, top_bits(bytes, marks))
}

/// Adds to each sum the logarithm of every prime that hits its offset, among the first `logs.len()`
/// primes. The offsets must fill whole vectors.
pub fn add_logs(cpu: Cpu, divisors: Divisors, logs: &[u8], offsets: &[u16], sums: &mut [u16]) {
    dispatch!(cpu, add_logs(divisors, logs, offsets, sums))
}

/// Appends the indices of the primes that hit an offset.
pub fn find_divisors(cpu: Cpu, divisors: Divisors, offset: u16, found: &mut Vec<u32>) {
    dispatch!(cpu, find_divisors(divisors, offset, found))
}

/// Appends the index of each lane that is set, counting from `first`.
#[cfg(target_arch = "x86_64")]
#[cold]
fn push_lanes(found: &mut Vec<u32>, first: usize, lanes: u64) {
    crate::math::arithmetic::bits::set_bits(lanes)
        .for_each(|lane| found.push((first + lane) as u32));
}
