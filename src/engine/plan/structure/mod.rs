//! What the structure of an expression proves: that a definition is a linear recurrence, that an
//! item is monotone or a polynomial, or that a part of a loop does not change. Nothing is guessed
//! from samples, and whatever is not understood is declined.

mod ends;
mod invariants;
mod progression;
mod reader;
mod recurrence;
mod remainders;
mod remarks;
mod series_sum;
mod shape;

pub use ends::{as_a_search, check_countable, deciding_end};
pub use invariants::{invariants, may_be_long};
pub use progression::{Progression, progression};
pub use recurrence::Recurrence;
pub use remainders::without_remainders;
pub use remarks::{Remark, remark};
pub use series_sum::series_sum;

use crate::lang::value::Range;

/// No proof is tried on a range of fewer integers than this.
pub const LEAST_PROVED_WIDTH: f64 = 1024.0;

/// A way to save work that needs the evaluator, and so cannot be a [`super::method::Method`].
/// `docs/internals/planner-structure.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Technique {
    Invariant,
    Progression,
    Divisors,
    FromTheEnd,
    Interpolation,
    Geometric,
    Recurrence,
    Tower,
    InnerRemainder,
    Quotient,
    Tabulation,
}

impl Technique {
    pub const COUNT: usize = Self::Tabulation as usize + 1;

    /// Its name in JSON, by which a test can also force it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Invariant => "invariant",
            Self::Progression => "progression",
            Self::Divisors => "divisors",
            Self::FromTheEnd => "from_the_end",
            Self::Interpolation => "interpolation",
            Self::Geometric => "geometric",
            Self::Recurrence => "recurrence",
            Self::Tower => "tower",
            Self::InnerRemainder => "inner_remainder",
            Self::Quotient => "quotient",
            Self::Tabulation => "tabulation",
        }
    }
}

/// Whether a loop with this cost for each item is long enough to repay a proof about it.
#[inline]
pub fn is_long(range: &Range, cost: usize) -> bool {
    range.approximate_width() * cost as f64 >= 2e6
}
