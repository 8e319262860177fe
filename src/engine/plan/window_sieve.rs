//! How a method prepares one window of a range for the loop's body.

use std::ops::Range;
use std::sync::Arc;

use dashu_int::IBig;

use crate::base::control::{Control, Interrupt};
use crate::math::sieve::factors::Factored;

/// Threads fill their windows at the same time, and in any order.
pub trait WindowSieve: Sync {
    /// The greatest width of a window that suits the sieve.
    fn width(&self) -> u64;

    fn bytes(&self) -> usize;

    fn fill(&self, window: &mut Window, control: &Control) -> Result<(), Interrupt>;
}

/// The part of a loop from `low` to `high`.
pub struct Window<'w> {
    pub origin: &'w IBig,
    pub low: IBig,
    pub high: IBig,
    /// The n that the body runs on, as offsets from `origin`.
    pub items: Items,
    pub factored: Vec<Arc<Factored>>,
}

pub enum Items {
    All(Range<i64>),
    Some(Vec<i64>),
}
