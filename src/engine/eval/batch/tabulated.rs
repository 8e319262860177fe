//! Evaluates a node from the values at prime powers that the planner has found for it.

use std::rc::Rc;

use super::{Batch, BatchEvaluator, Result};
use crate::engine::plan::{Technique, tabulation::Outcome};
use crate::lang::builtins::tabulated_column;
use crate::lang::column::{Column, Scalar};
use crate::lang::program::Node;
use crate::lang::value::{Comparison, Operator};

impl BatchEvaluator<'_, '_> {
    /// Returns None if the node has no tabulation, or if that does not serve every lane.
    #[inline(never)]
    pub(super) fn tabulated(&mut self, node: &Node, batch: &Batch) -> Result<Option<Rc<Column>>> {
        let Some(tabulation) = self.outer.tabulations.iter().rfind(|it| it.is_of(node)).cloned()
        else {
            return Ok(None);
        };
        let holds = |&(slot, value): &(usize, i64)| {
            let column = batch.slot(slot);
            (0..batch.lanes).all(|lane| column.scalar(lane) == Scalar::Int(value))
        };
        if !tabulation.assumed.iter().all(holds) {
            return Ok(None);
        }
        let n = self.deeper(batch.lanes, |it| it.evaluate(tabulation.argument(node), batch))?;
        let Some(values) = tabulated_column(&mut self.outer.work, &tabulation.function, &n)? else {
            return Ok(None);
        };
        self.outer.statistics.techniques[Technique::Tabulation as usize] += 1;
        Ok(Some(Rc::new(match tabulation.outcome {
            Outcome::Truth => {
                values.compare(Comparison::Equal, &Column::Same(Scalar::Int(1), batch.lanes))
            }
            Outcome::Over(power) => (0..power).fold(values, |it, _| it.apply(Operator::Divide, &n)),
        })))
    }
}
