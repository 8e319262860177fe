//! What AVX2 and AVX-512 do alike.

use std::arch::x86_64::{__m128i, _mm_loadu_si128};

use super::{Entries, EntryOffsets};

/// The entries at the first `N` places.
#[inline(always)]
pub fn fetch<const N: usize>(entries: &Entries, offsets: &EntryOffsets) -> [__m128i; N] {
    // SAFETY: an entry is 16 bytes, and every x86-64 processor has this instruction.
    std::array::from_fn(|lane| unsafe {
        _mm_loadu_si128(entries.at(offsets, lane).as_ptr().cast())
    })
}

/// Implements operations that are one intrinsic on two vectors.
macro_rules! binary_operations {
    ($($name:ident = $intrinsic:ident),*) => {$(
        #[inline(always)]
        fn $name(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
            // SAFETY: `self` proves that the processor runs this instruction.
            unsafe { $intrinsic(a, b) }
        }
    )*};
}
pub(super) use binary_operations;
