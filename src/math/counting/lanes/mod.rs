//! Vectors of 64-bit lanes, so that each kernel is written once for all instruction sets.
//!
//! A value of a type that implements [`Lanes`] can be made only on a processor that has its
//! instructions, so every operation is safe to call. [`Portable`] has one lane, and is the easiest
//! place to read what each operation means.

#[cfg(target_arch = "x86_64")]
pub mod avx2;
#[cfg(target_arch = "x86_64")]
pub mod avx512;
#[cfg(any(target_arch = "x86_64", target_feature = "neon", target_feature = "simd128"))]
mod bytes;
mod entries;
#[cfg(target_feature = "neon")]
mod neon;
mod portable;
#[cfg(any(target_feature = "neon", target_feature = "simd128"))]
pub mod simd128;
#[cfg(target_feature = "simd128")]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

use super::dividend::Dividend;
pub use entries::{Entries, EntryOffsets, WINDOW_WORDS};
pub use portable::Portable;

/// Every vector's width divides this.
pub const MAX_WIDTH: usize = 8;

/// The cofactor keys of 16 of the wheel's numbers, which span 60 integers.
pub type KeyGroup = [i16; 16];

pub trait Lanes: Copy {
    type Vector: Copy;
    const WIDTH: usize;
    /// Whether a scalar population count is faster than the vector one.
    const SCALAR_COUNTS: bool = false;

    /// Runs `kernel`, which must be inlined, in a function compiled for these instructions.
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R;

    fn splat(self, value: u64) -> Self::Vector;
    fn load(self, values: &[u64]) -> Self::Vector;
    fn store(self, vector: Self::Vector, values: &mut [u64]);
    /// Loads the first `WIDTH` values into 64-bit lanes. If there are fewer, the other lanes are
    /// zero.
    fn widen(self, values: &[u32]) -> Self::Vector;
    /// Loads the entries at `offsets`, as a vector of their words and one of their tallies. It uses
    /// plain loads, since gather instructions are several times slower on many processors.
    fn gather(self, entries: &Entries, offsets: &EntryOffsets) -> [Self::Vector; 2];
    /// Stores consecutive entries, from a vector of their words and one of their tallies.
    fn store_entries(self, halves: [Self::Vector; 2], entries: &mut [[u64; 2]]);

    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn shl(self, a: Self::Vector, bits: u32) -> Self::Vector;
    fn shr(self, a: Self::Vector, bits: u32) -> Self::Vector;
    /// Multiplies the low 32 bits of each lane of `a` by those of `b`.
    fn mul(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Subtracts, but stops at zero. The values must be below 2^16.
    fn saturating_sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Keeps the lowest `counts` bits of each word, or all from 64 on. The counts are below 2^16.
    fn low_bits(self, words: Self::Vector, counts: Self::Vector) -> Self::Vector;
    /// `n / divisor`, which is exact below 2^50. A zero divisor gives an unspecified value.
    fn quotients(self, n: Dividend, divisors: Self::Vector) -> Self::Vector;

    fn popcounts(self, words: Self::Vector) -> Self::Vector;
    /// The sum of the offsets, from 1 to 239, of the set bits of each word.
    fn offset_sums(self, words: Self::Vector) -> Self::Vector;
    /// How many numbers of the wheel lie below each bound, for bounds below 2^25.
    fn ranks(self, bounds: Self::Vector) -> Self::Vector;

    /// Each lane plus all the lanes before it.
    fn prefix_sums(self, vector: Self::Vector) -> Self::Vector;
    fn splat_last(self, vector: Self::Vector) -> Self::Vector;
    fn total(self, vector: Self::Vector) -> u64;
    /// Lane i of the result is the sum of the lanes of `vectors[i]`.
    fn totals(self, vectors: &[Self::Vector; MAX_WIDTH]) -> Self::Vector;

    /// Bit masks of the keys below `-bound` and of those above `bound`.
    fn compare_keys(self, keys: &KeyGroup, bound: i16) -> [u16; 2];
    /// Writes the numbers of the set `bits` to the start of `out`. The bits are two bytes of a
    /// bitmap that starts at `low`.
    fn unpack(self, bits: u16, low: u32, out: &mut [u32; 16]);
}

/// Evaluates `$kernel` with `$lanes` bound to the vectors of `$cpu`.
macro_rules! with_lanes {
    ($cpu:expr, |$lanes:ident| $kernel:expr) => {{
        use $crate::math::counting::lanes;
        match $cpu {
            #[cfg(target_arch = "x86_64")]
            cpu if let Some($lanes) = lanes::avx512::Avx512::new(cpu) => $lanes.enter(
                #[inline(always)]
                || $kernel,
            ),
            #[cfg(target_arch = "x86_64")]
            cpu if let Some($lanes) = lanes::avx2::Avx2::new(cpu) => $lanes.enter(
                #[inline(always)]
                || $kernel,
            ),
            #[cfg(any(target_feature = "neon", target_feature = "simd128"))]
            cpu if let Some($lanes) = lanes::simd128::Simd128::new(cpu) => $lanes.enter(
                #[inline(always)]
                || $kernel,
            ),
            _ => {
                let $lanes = lanes::Portable;
                $lanes.enter(
                    #[inline(always)]
                    || $kernel,
                )
            }
        }
    }};
}
pub(super) use with_lanes;
