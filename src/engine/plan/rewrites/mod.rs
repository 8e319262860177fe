//! The list of rewrites, which turn a sum into sums that methods can take.

mod excluded_class;
mod large_prime;
mod not_prime;
mod split_range;

use super::sums::Sum;

/// A sum is given to the first rewrite here that applies.
const REWRITES: &[&dyn Rewrite] = &[
    &excluded_class::ExcludedClass,
    &not_prime::NotPrime,
    &large_prime::LargePrime,
    &split_range::SplitRange,
];

/// The budget for rewriting is kept between these bounds, in nanoseconds.
const LEAST_BUDGET: f64 = 2e5;
const MOST_BUDGET: f64 = 4e8;

pub trait Rewrite {
    /// Returns sums that add up to this one, or None if the rewrite does not apply. They are
    /// rewritten in turn, so the rewrite must not apply to its own results for ever.
    fn apply(&self, sum: &Sum) -> Option<Vec<Sum>>;

    /// The nanoseconds that one use takes from the budget. This stops a rewrite that doubles the
    /// number of sums again and again.
    fn cost(&self) -> f64 {
        3000.0
    }
}

/// Rewrites the sums until no rewrite applies. Returns None if the budget runs out first.
pub fn rewrite(mut pending: Vec<Sum>, budget: f64) -> Option<Vec<Sum>> {
    let (mut done, mut budget) = (Vec::new(), budget.clamp(LEAST_BUDGET, MOST_BUDGET));
    while let Some(sum) = pending.pop() {
        match REWRITES.iter().find_map(|it| Some((it.apply(&sum)?, it.cost()))) {
            Some((_, cost)) if cost > budget => return None,
            Some((sums, cost)) => {
                pending.extend(sums);
                budget -= cost;
            }
            None => done.push(sum),
        }
    }
    Some(done)
}
