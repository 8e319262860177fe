//! Chooses how to answer a question about a sequence without visiting every item. Whatever the
//! planner declines, the evaluator iterates over. `docs/internals/planner.md` shows how the parts fit.

mod candidates;
mod choice;
mod divisibility;
mod explain;
mod method;
mod methods;
mod multiplicative;
mod nests;
mod normal;
mod query;
mod ranges;
mod rewrites;
mod schedule;
mod shortcuts;
mod steps;
mod structure;
mod sums;
pub mod tabulation;
mod totals;
mod window_sieve;
mod windows;
mod wording;

/// The page leaves out the rewrites over several variables and the methods for multiplicative
/// functions, which would take its download far past its budget.
pub const IS_COMPLETE: bool = !cfg!(target_arch = "wasm32");

pub use choice::{Choice, Planner};
pub use divisibility::{
    Divisibility, divisors_within, has_listed_divisors, pays_to_factor, trials_worth_factoring,
};
pub use explain::{Explained, explain};
pub use methods::METHODS;
pub use nests::{Nest, Rewriter, Rewritten, Runner, STEPS, Total, step_name};
pub use normal::arithmetic_function;
pub use query::{Goal, Query, Speculator};
pub use ranges::item_of_range;
pub use schedule::{Schedule, Stretch, is_worth_narrowing};
pub use shortcuts::{Answer, equality, fold, narrow, take};
pub use steps::{Outcome, Plan};
pub use structure::{
    LEAST_PROVED_WIDTH, Progression, Recurrence, Technique, as_a_search, check_countable,
    deciding_end, invariants, is_long, may_be_long, progression, series_sum, without_remainders,
};
pub use window_sieve::Items;
pub use windows::Windows;
