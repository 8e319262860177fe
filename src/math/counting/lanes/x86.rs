//! The helpers that the AVX2 and AVX-512 lanes share.

use std::arch::x86_64::__m128i;

use super::{Entries, EntryOffsets};

/// The entries at the first `N` offsets.
#[inline(always)]
pub fn fetch<const N: usize>(entries: &Entries, offsets: &EntryOffsets) -> [__m128i; N] {
    std::array::from_fn(|lane| bytemuck::cast(*entries.at(offsets, lane)))
}

/// Defines methods whose bodies call intrinsics. None of those may take a pointer.
macro_rules! register_operations {
    ($($(#[$doc:meta])* fn $name:ident $parameters:tt $(-> $result:ty)? $body:block)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        fn $name $parameters $(-> $result)? {
            // SAFETY: `self` exists only on a processor that has the instructions, and the body
            // touches no memory through them.
            unsafe { $body }
        }
    )*};
}
pub(super) use register_operations;

/// Implements operations that are one intrinsic on two vectors.
macro_rules! binary_operations {
    ($($name:ident = $intrinsic:ident),*) => {$(
        #[inline(always)]
        fn $name(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
            // SAFETY: `self` exists only on a processor that has this instruction.
            unsafe { $intrinsic(a, b) }
        }
    )*};
}
pub(super) use binary_operations;
