//! Arithmetic on machine integers for a whole block of a loop's values at once, so that the tree is
//! walked once a block and each operator is a tight loop.
//!
//! If anything in the block does not fit, the answer is None and the block goes item by item. That
//! covers a division which `and` or `or` would have skipped, since nothing here has an effect.

use super::quick;
use crate::syntax::tree::{Expr, Kind};
use crate::value::Value;

pub struct Block<'a> {
    /// The loop's own slot, and the values that it takes.
    pub slot: usize,
    pub values: &'a [i64],
    /// The other slots stay as they are throughout.
    pub slots: &'a [Value],
}

impl Block<'_> {
    pub fn integers(&self, expr: &Expr) -> Option<Vec<i64>> {
        match &expr.kind {
            Kind::Slot(slot) if *slot == self.slot => Some(self.values.to_vec()),
            Kind::Slot(_) | Kind::Constant(_) => {
                Some(vec![quick::integer(expr, self.slots)?; self.values.len()])
            }
            Kind::Group(inner) => self.integers(inner),
            Kind::Negate(inner) => {
                self.integers(inner)?.into_iter().map(i64::checked_neg).collect()
            }
            Kind::Chain(chain) => {
                let mut totals = self.integers(&chain.first)?;
                for &(operator, ref operand) in &chain.rest {
                    for (total, operand) in totals.iter_mut().zip(self.integers(operand)?) {
                        *total = operator.on_small(*total, operand)?;
                    }
                }
                Some(totals)
            }
            _ => None,
        }
    }

    pub fn truths(&self, expr: &Expr) -> Option<Vec<bool>> {
        match &expr.kind {
            Kind::Compare(sign, sides) => {
                let pairs = self.integers(&sides[0])?.into_iter().zip(self.integers(&sides[1])?);
                let [less, equal, greater] =
                    [-1, 0, 1].map(|difference| sign.holds(difference.cmp(&0)));
                Some(
                    pairs
                        .map(|(a, b)| less & (a < b) | equal & (a == b) | greater & (a > b))
                        .collect(),
                )
            }
            Kind::Logic(logic) => {
                let mut all = vec![!logic.decisive; self.values.len()];
                for operand in &logic.operands {
                    for (so_far, truth) in all.iter_mut().zip(self.truths(operand)?) {
                        *so_far = if truth == logic.decisive { truth } else { *so_far };
                    }
                }
                Some(all)
            }
            Kind::Group(inner) => self.truths(inner),
            Kind::Not(inner) => Some(self.truths(inner)?.into_iter().map(|truth| !truth).collect()),
            _ => None,
        }
    }
}
