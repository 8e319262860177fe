//! The table behind a window, and positions in it that need no bounds check.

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
    /// Indices past the end wrap around.
    #[inline(always)]
    pub fn set<L: Lanes>(&mut self, l: L, indices: L::Vector) {
        l.store(l.shl(l.and(indices, l.splat(WINDOW_WORDS as u64 - 1)), 4), &mut self.0);
    }
}

impl Entries {
    #[inline(always)]
    pub(super) fn at(&self, offsets: &EntryOffsets, lane: usize) -> &[u64; 2] {
        // SAFETY: a place is always the offset of an entry.
        unsafe { &*self.0.as_ptr().byte_add(offsets.0[lane] as usize) }
    }
}
