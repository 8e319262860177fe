//! The primes p in (y, √x], whose leaves F(x / p) make Gourdon's term B. They are generated from
//! the largest down, so that x / p rises along with the sieve that answers the leaves.

use super::dividend::Dividend;
use super::weight::{Total, Weight, ZERO};
use super::window::{LeafSum, Window};
use crate::base::control::{Control, Interrupt};
use crate::math::sieve::Cursor;

pub struct LargePrimes {
    cursor: Cursor,
    largest_in_lanes: u64,
    batch: Vec<u64>,
    taken: usize,
    narrowed: Vec<u32>,
}

impl LargePrimes {
    /// The primes in `(above, most]`.
    pub fn new((above, most): (u64, u64), largest_in_lanes: u32) -> Self {
        Self {
            cursor: Cursor::descending(above + 1, most),
            largest_in_lanes: largest_in_lanes.into(),
            batch: Vec::new(),
            taken: 0,
            narrowed: Vec::new(),
        }
    }

    /// Consumes the primes p above `bound`, whose leaves `x / p` must belong to `window`. Returns
    /// the sum of those leaves, and the sum of the squares of the primes' weights.
    pub fn leaves_above<W: Weight>(
        &mut self,
        bound: u64,
        x: Dividend,
        window: &Window<W>,
        control: &Control,
    ) -> Result<(LeafSum, Total), Interrupt> {
        let (mut leaves, mut squares) = (LeafSum::default(), ZERO);
        loop {
            let rest = &self.batch[self.taken..];
            let primes = &rest[..rest.partition_point(|&p| p > bound)];
            let (wide, narrow) =
                primes.split_at(primes.partition_point(|&p| p > self.largest_in_lanes));
            self.narrowed.clear();
            self.narrowed.extend(narrow.iter().map(|&p| p as u32));
            leaves += window.large_leaves(x, wide);
            leaves += window.leaves(x, &self.narrowed);
            squares += primes.iter().map(|&p| W::of(p) * W::of(p)).sum::<Total>();
            self.taken += primes.len();
            if primes.len() < rest.len() {
                break;
            }
            let Some(primes) = self.cursor.next_batch(control)? else { break };
            primes.clone_into(&mut self.batch);
            self.taken = 0;
        }
        Ok((leaves, squares))
    }
}
