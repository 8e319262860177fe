//! The list of rewrites of a sum over several variables.

mod blocks;
mod cases;
mod closed_form;
mod convolution;
mod equation;
mod gap;
mod halves;
mod moebius;
mod multiples;
mod product;
mod remainders;
mod residues;
mod shift;
mod signs;
mod terms;
mod totals;
mod unfold;

use super::algebra::Sum;
use super::method::Planning;
use crate::base::error::Result;

/// The search tries these in order, so the likeliest to help come first.
pub const REWRITES: &[&dyn Rewrite] = &[
    &cases::Cases,
    &equation::Equation,
    &signs::Signs,
    &moebius::Moebius,
    &multiples::Multiples,
    &gap::Gap,
    &closed_form::ClosedForm,
    &convolution::Convolution,
    &product::Product,
    &remainders::Remainders,
    &halves::Halves,
    &shift::Shift,
    &unfold::Unfold,
    &terms::Terms,
    &totals::Totals,
    &residues::Residues,
    &blocks::Blocks,
];

/// The ways to rewrite a sum. Each is a list of sums that add up to it.
pub type Ways<'s> = Box<dyn Iterator<Item = Vec<Sum>> + 's>;

pub trait Rewrite: Sync {
    /// The rewrite's name in JSON.
    fn name(&self) -> &'static str;

    /// The words that lead to the rewritten statement in `explain`.
    fn describe(&self) -> &'static str;

    /// The sum is simplified, and has a variable. The results need not be simplified.
    fn apply<'s>(&self, _sum: &'s Sum) -> Ways<'s> {
        Box::new(std::iter::empty())
    }

    /// A rewrite that has to read a weight implements this in place of [`Self::apply`].
    fn ways<'s>(&self, sum: &'s Sum, _: &mut dyn Planning) -> Result<Ways<'s>> {
        Ok(self.apply(sum))
    }

    /// Whether applying the rewrite can never rule out a cheaper route. The search then takes its
    /// first way, and tries no other rewrite.
    fn is_decisive(&self) -> bool {
        false
    }

    /// Whether results that run over the same points must not be added up again.
    fn keeps_apart(&self) -> bool {
        false
    }
}
