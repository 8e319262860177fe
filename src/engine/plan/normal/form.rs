//! What symbolic execution finds out about a loop.

use std::sync::Arc;

use dashu_int::IBig;

use super::case::Case;
use super::combination::Combination;
use super::polynomial::Polynomial;
use crate::base::error::Span;
use crate::math::arithmetic::functions::ArithmeticFunction;
use crate::math::sieve::factors::Tabulated;

/// Which splits may be made, beside those on comparisons and on primality.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Detail {
    /// Whether a case may be split by the remainder of n.
    pub classes: bool,
    /// Whether a case may be split by the factorisation of n.
    pub factorisation: bool,
}

#[derive(Clone, Default)]
pub struct NormalForm {
    pub leaves: Vec<Leaf>,
    /// What the ordinary loop would spend on the cases that yield nothing.
    pub skipped_cost: f64,
    /// The kinds of split that were wanted and not allowed.
    pub missed: Detail,
    /// The first expression that symbolic execution could not follow.
    pub obstacle: Option<Span>,
    /// The slots of the frame that the body reads.
    pub reads: Vec<usize>,
}

/// A case that may yield an item, or fail.
#[derive(Clone)]
pub struct Leaf {
    pub case: Case,
    /// What each n adds to the sum or the count, if that is known and nothing can fail.
    pub weight: Option<Combination>,
    pub may_fail: bool,
    /// Bit i is set if clause i is true wherever the case's polynomials are prime.
    pub proven: u64,
    /// Bit i is set if clause i tests whether one of those polynomials is prime.
    pub tested: u64,
    pub costs: Costs,
    pub factorings: Vec<Factoring>,
}

/// The nanoseconds that the ordinary loop spends on one n.
#[derive(Clone, Copy, Default)]
pub struct Costs {
    /// The time in `isprime` of the polynomials that the case has assumptions about.
    pub testing: f64,
    pub other: f64,
}

impl Costs {
    pub fn total(self) -> f64 {
        self.testing + self.other
    }
}

/// A polynomial that the body factors.
#[derive(Clone)]
pub struct Factoring {
    pub of: Polynomial,
    pub need: Need,
    /// The cost of factoring one value without a sieve. It is a part of [`Costs::other`].
    pub cost: f64,
}

/// What the body wants of a number that it factors.
#[derive(Clone)]
pub enum Need {
    List,
    Function(ArithmeticFunction),
    Tabulated(Arc<Tabulated>),
}

impl NormalForm {
    /// The normal form for the part of the range from `low` to `high`, which is `share` of it.
    pub fn within(&self, low: &IBig, high: &IBig, share: f64) -> Self {
        let part = |leaf: &Leaf| {
            let (case, weight) = (leaf.case.within(low, high)?, leaf.weight.clone());
            Some(Leaf { case, weight, factorings: leaf.factorings.clone(), ..*leaf })
        };
        Self {
            leaves: self.leaves.iter().filter_map(part).collect(),
            skipped_cost: self.skipped_cost * share,
            reads: Vec::new(),
            ..*self
        }
    }

    /// Estimates how many n may yield an item.
    pub fn expected(&self) -> f64 {
        self.leaves.iter().map(|leaf| leaf.case.expected()).sum()
    }

    /// Estimates the cost of the ordinary loop, apart from listing the range's members.
    pub fn cost(&self) -> f64 {
        let costs = self.leaves.iter().map(|leaf| leaf.case.expected() * leaf.costs.total());
        self.skipped_cost + costs.sum::<f64>()
    }
}
