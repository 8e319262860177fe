//! The storage of a window, and offsets into it that need no bounds check.

use super::{Lanes, MAX_WIDTH};

/// The most words in a window, a power of two.
pub const WINDOW_WORDS: usize = 4096;

/// Each word of a window, beside the tally of those before it.
#[repr(align(64))]
pub struct Entries(pub [[u64; 2]; WINDOW_WORDS]);

/// For each lane, the offset in bytes of an entry.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct EntryOffsets([u64; MAX_WIDTH]);

impl EntryOffsets {
    /// Points each lane at the entry with that index. The index is masked, so it is always in
    /// bounds.
    #[inline(always)]
    pub fn set<L: Lanes>(&mut self, l: L, indices: L::Vector) {
        l.store(l.shl(l.and(indices, l.splat(WINDOW_WORDS as u64 - 1)), 4), &mut self.0);
    }
}

impl Entries {
    #[inline(always)]
    pub(super) fn at(&self, offsets: &EntryOffsets, lane: usize) -> &[u64; 2] {
        // SAFETY: an offset is zero or comes from `EntryOffsets::set`, so it is that of an entry.
        unsafe { &*self.0.as_ptr().byte_add(offsets.0[lane] as usize) }
    }
}
