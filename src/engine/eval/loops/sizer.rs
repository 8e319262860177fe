//! Adapts the width of a loop's batches to how well they have worked so far.

/// The most lanes in a batch: a column of them fills a quarter of a small first-level cache.
pub const WIDEST: usize = 1024;
/// Fewer lanes than this do not repay a batch's allocations.
pub const NARROWEST: usize = 16;
/// A narrowed loop widens again after this many good batches.
const STREAK_TO_WIDEN: u32 = 16;
const LONGEST_BACK_OFF: u32 = 1 << 16;

/// Each failure doubles the wait before the next try, so failures cost a small share of the time.
#[derive(Clone, Copy)]
pub struct BatchSizer {
    width: usize,
    streak: u32,
    /// The back-off: this many items go through the plain evaluator before the next batch is tried.
    back_off: u32,
    next_back_off: u32,
}

impl Default for BatchSizer {
    fn default() -> Self {
        Self { width: WIDEST, streak: 0, back_off: 0, next_back_off: NARROWEST as u32 }
    }
}

impl BatchSizer {
    /// Returns the width of the next batch, or None if the plain evaluator is to take the next
    /// item.
    #[inline]
    pub fn next_width(&mut self, available: u64) -> Option<usize> {
        if self.back_off > 0 {
            self.back_off -= 1;
            return None;
        }
        (available >= NARROWEST as u64).then(|| available.min(self.width as u64) as usize)
    }

    pub fn succeed(&mut self) {
        self.streak += 1;
        if self.streak == STREAK_TO_WIDEN {
            *self = Self { width: (2 * self.width).min(WIDEST), ..Self::default() };
        }
    }

    /// Records that a batch of this width had too much work in it.
    pub fn narrow(&mut self, lanes: usize) {
        (self.width, self.streak) = ((lanes / 4).max(NARROWEST), 0);
        if lanes == NARROWEST {
            self.back_off();
        }
    }

    /// Records that most lanes of a batch fell back.
    pub fn back_off(&mut self) {
        (self.back_off, self.streak) = (self.next_back_off, 0);
        self.width = (self.width / 2).max(NARROWEST);
        self.next_back_off = (2 * self.next_back_off).min(LONGEST_BACK_OFF);
    }
}
