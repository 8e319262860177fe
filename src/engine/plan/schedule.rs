//! Decides which parts of a loop's range are planned. Both a run and `explain` follow this.
//!
//! A loop that needs all its items is planned once. A search may stop at any item, so it takes its
//! range in *stretches* that grow, and each is planned by itself.

use dashu_int::IBig;

use super::choice::{Choice, Planner, next_candidate};
use super::query::{Goal, Query, Speculator};
use crate::base::error::Result;
use crate::lang::value::{Members, Number, Range};

/// A search takes this many integers with no plan.
const FIRST_STRETCH: u64 = 1 << 12;
/// A loop takes this many integers with no plan, if that may work out an invariant that a plan
/// needs.
const HEAD: u64 = 64;
const GROWTH: u64 = 8;
const LONGEST_STRETCH: u64 = 1 << 60;
/// Up to this N, finding where `first N primes` ends takes only a moment.
const MOST_NARROWED: i64 = 1 << 42;

/// Whether a loop over `first N` of this range should be turned into a loop over a range, which
/// can be planned.
pub fn is_worth_narrowing(n: &Number, range: &Range) -> bool {
    let sizes = Number::Small(FIRST_STRETCH as i64)..Number::Small(MOST_NARROWED);
    sizes.contains(n) && range.members == Members::Primes && range.low < IBig::from(1u64 << 62)
}

pub struct Schedule<'r> {
    range: &'r Range,
    forced: Option<&'static str>,
    /// Where the next stretch starts.
    low: IBig,
    /// The length of the last stretch, or 0 at the start and after a gap.
    length: u64,
}

pub struct Stretch {
    /// The range is finite. It is empty where the search has skipped a gap.
    pub range: Range,
    /// The share of the whole range that lies before the stretch, and the stretch's own share.
    pub progress: (f64, f64),
    /// The choice is None if the planner was not asked.
    pub choice: Option<Choice>,
}

impl<'r> Schedule<'r> {
    /// Returns None if the loop is too short to gain from a plan. `cost` is that of one item. A
    /// `forced` method is used wherever it applies, on a loop of any length.
    #[inline]
    pub fn new(
        planner: &mut Planner,
        range: &'r Range,
        needs_end: bool,
        cost: usize,
        forced: Option<&'static str>,
    ) -> Option<Self> {
        let is_worthwhile = match forced {
            _ if needs_end && range.high.is_none() => false,
            Some(_) => true,
            None if needs_end => planner.is_due(range.approximate_width(), cost),
            None => range.approximate_width() > 2.0 * FIRST_STRETCH as f64,
        };
        is_worthwhile.then(|| Self { range, forced, low: range.low.clone(), length: 0 })
    }

    pub fn is_over(&self) -> bool {
        self.range.high.as_ref().is_some_and(|high| self.low > *high)
    }

    /// Starts a loop that needs all its items over again, and takes its first integers off it.
    pub fn restart_after_head(&mut self) -> Range {
        self.low = &self.range.low + HEAD;
        Range { high: self.range.high.clone().min(Some(&self.low - 1)), ..self.range.clone() }
    }

    /// Takes the next stretch, and plans it if that is due.
    pub fn next(
        &mut self,
        planner: &mut Planner,
        query: &Query,
        speculator: &mut dyn Speculator,
    ) -> Result<Stretch> {
        let Self { range: whole, forced, .. } = *self;
        let (mut range, mut progress, mut is_due) = (whole.clone(), (0.0, 1.0), true);
        range.low = self.low.clone();
        if query.goal == Goal::Search {
            let shortest = if forced.is_some() { GROWTH } else { FIRST_STRETCH };
            self.length = self.length.saturating_mul(GROWTH).clamp(shortest, LONGEST_STRETCH);
            is_due = forced.is_some()
                || self.low > whole.low && planner.is_due(self.length as f64, query.cost);
            if is_due {
                let next = next_candidate(query, whole, &self.low, speculator)?;
                if next > &self.low + shortest {
                    // After a gap the stretches start small again, as a sieve is set up for each.
                    (self.low, self.length, is_due) = (next, 0, false);
                }
            }
            let end = &self.low + self.length - IBig::ONE;
            range.high = Some(whole.high.as_ref().map_or(&end, |high| high.min(&end)).clone());
            range.low = self.low.clone();
            let (before, width) = ((&self.low - &whole.low).to_f64(), whole.approximate_width());
            progress = (before.value() / width, range.approximate_width() / width);
        }
        self.low = range.high.as_ref().expect("the stretch is finite") + 1;
        let choice = is_due.then(|| planner.choose(query, &range, forced, speculator));
        Ok(Stretch { choice: choice.transpose()?, range, progress })
    }
}
