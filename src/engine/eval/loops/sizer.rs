//! What a loop has learnt about how well its items suit the fast evaluator.

/// The most lanes in a batch: a column of them fills a quarter of a small first-level cache.
pub const WIDEST: usize = 1024;
/// Fewer lanes than this do not repay a batch's allocations.
pub const NARROWEST: usize = 16;
/// A narrowed loop widens again after this many good batches.
const STREAK_TO_WIDEN: u32 = 16;
const LONGEST_REST: u32 = 1 << 16;

/// Each failure doubles the wait before the next try, so failures cost a small share of the time.
#[derive(Clone, Copy)]
pub struct BatchSizer {
    width: usize,
    streak: u32,
    /// The items to go through the plain evaluator before the next batch.
    rest: u32,
    next_rest: u32,
}

impl Default for BatchSizer {
    fn default() -> Self {
        Self { width: WIDEST, streak: 0, rest: 0, next_rest: NARROWEST as u32 }
    }
}

impl BatchSizer {
    /// The lanes for the next batch, out of `available`. None means one item, plainly.
    #[inline]
    pub fn next_width(&mut self, available: u64) -> Option<usize> {
        if self.rest > 0 {
            self.rest -= 1;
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

    /// A batch of `lanes` had too much work in it.
    pub fn narrow(&mut self, lanes: usize) {
        (self.width, self.streak) = ((lanes / 4).max(NARROWEST), 0);
        if lanes == NARROWEST {
            self.rest();
        }
    }

    /// Most of a batch did not fit.
    pub fn rest(&mut self) {
        (self.rest, self.streak) = (self.next_rest, 0);
        self.width = (self.width / 2).max(NARROWEST);
        self.next_rest = (2 * self.next_rest).min(LONGEST_REST);
    }
}
