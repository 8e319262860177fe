//! Chooses how to answer a question about a sequence without visiting every item. This is the only
//! place that looks for shapes; whatever it declines, the evaluator walks.

mod ranges;
mod shortcuts;

pub use ranges::item_of_range;
pub use shortcuts::{Answer, equality, fold, narrow, take};
