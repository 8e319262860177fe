//! Evaluates a loop's invariants in a batch. An invariant is the same in every lane, so one lane
//! works it out.

use std::rc::Rc;

use super::{Batch, BatchEvaluator, Halt, Result, sequences};
use crate::engine::plan::Technique;
use crate::lang::column::{Column, Scalar};
use crate::lang::program::Node;

impl BatchEvaluator<'_, '_> {
    /// Gives the value of the invariant at `index`. If that is not known yet, one lane tries to
    /// work it out, and leaves it to the plain evaluator if that is too much work for a batch.
    #[inline(never)]
    pub(super) fn invariant(
        &mut self,
        index: usize,
        node: &Node,
        batch: &Batch,
    ) -> Result<Rc<Column>> {
        let kept = self.outer.invariants.kept(index).clone();
        self.outer.statistics.techniques[Technique::Invariant as usize] += 1;
        if let Some(Some(value)) = kept.exact.get() {
            return Ok(Rc::new(sequences::constant(value, batch.lanes)));
        }
        let one = match self.deeper(1, |it| it.operation(node, &batch.picked(&[0]))) {
            Err(Halt::TooMuch) => return Ok(Rc::new(Column::fallbacks(batch.lanes))),
            one => one?,
        };
        if let Column::Rows(_) = *one {
            return Ok(Rc::new(one.gather(std::iter::repeat_n(0, batch.lanes))));
        }
        Ok(Rc::new(match one.scalar(0).value() {
            Some(value) => {
                _ = kept.exact.set(Some(value));
                Column::Same(one.scalar(0), batch.lanes)
            }
            None => Column::fallbacks(batch.lanes),
        }))
    }

    /// A column of integers that are congruent to an invariant, if one is known for this modulus.
    pub(super) fn invariant_residue(&self, node: &Node, modulus: &Column) -> Option<Rc<Column>> {
        let invariants = &self.outer.invariants;
        let (first, value) = invariants.kept(invariants.find(node, self.frame)?).residue.get()?;
        let first = Scalar::Int(first.as_u64()?.try_into().ok()?);
        let is_same = (0..modulus.lanes()).all(|lane| modulus.scalar(lane) == first);
        is_same.then(|| Rc::new(sequences::constant(value, modulus.lanes())))
    }
}
