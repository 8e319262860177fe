//! `sort`, `unique`, `reverse`, `tally` and `join`, on the short sequences that lanes hold.

use std::rc::Rc;
use std::sync::Arc;

use super::sequences::LONGEST_MEAN_ROW;
use super::{Batch, BatchEvaluator, Halt, Result};
use crate::lang::column::{Column, Extent, Rows, Scalar, Store};
use crate::lang::program::Node;

pub fn unique(row: &mut Vec<i64>) {
    if row.is_sorted() {
        return row.dedup();
    }
    let mut kept = 0;
    for at in 0..row.len() {
        row[kept] = row[at];
        kept += usize::from(!row[..kept].contains(&row[at]));
    }
    row.truncate(kept);
}

impl BatchEvaluator<'_, '_> {
    /// Rearranges each row of machine integers. Any other row is a fallback.
    pub(super) fn rearranged(
        &mut self,
        operand: &Node,
        batch: &Batch,
        rearrange: fn(&mut Vec<i64>),
    ) -> Result<Column> {
        let rows = self.rows(operand, batch)?;
        let (rows, mut row) = (self.packed(&rows)?, Vec::new());
        self.charge(5 * rows.total_len())?;
        let rearranged = Rows::of_ints(batch.lanes, |lane, cells| {
            row.clear();
            row.extend(
                rows.cells(lane)
                    .map_while(|cell| if let Scalar::Int(n) = cell { Some(n) } else { None }),
            );
            let fits =
                row.len() as i64 == rows.extents[lane].len && row.len() <= 2 * LONGEST_MEAN_ROW;
            if fits {
                rearrange(&mut row);
                cells.extend(&row);
            }
            Ok::<_, Halt>(fits)
        });
        rearranged.map(Column::Rows)
    }

    pub(super) fn tally(&mut self, operand: &Node, batch: &Batch) -> Result<Column> {
        let in_pairs = |row: &mut Vec<i64>| {
            row.sort_unstable();
            *row = row.chunk_by(i64::eq).flat_map(|run| [run[0], run.len() as i64]).collect();
        };
        let Column::Rows(flat) = self.rearranged(operand, batch, in_pairs)? else {
            unreachable!("rearranging gives rows")
        };
        let halved =
            flat.cut(|_, Extent { start, len }| Some(Extent { start: start / 2, len: len / 2 }));
        let extents = (0..halved.total_len()).map(|pair| Extent::new(2 * pair, 2)).collect();
        let pairs = Column::Rows(Rows { extents, store: flat.store });
        Ok(Column::Rows(Rows { store: Store::Column(Arc::new(pairs)), ..halved }))
    }

    pub(super) fn joined(&mut self, parts: &[Node], batch: &Batch) -> Result<Column> {
        let mut rows = Vec::new();
        for part in self.each(parts, batch)? {
            rows.push(match &*part {
                Column::Rows(part) => self.packed(part)?,
                _ => self.list(&[Rc::clone(&part)], batch.lanes)?,
            });
        }
        let mut cells = Vec::new();
        let extents = (0..batch.lanes).map(|lane| {
            let start = cells.len();
            cells.extend(rows.iter().flat_map(|part| part.cells(lane)));
            let fits = rows.iter().all(|part| part.extents[lane].fits());
            if fits { Extent::new(start, cells.len() - start) } else { Extent::FALLBACK }
        });
        let extents = extents.collect();
        Ok(Column::Rows(Rows::new(extents, Column::from_dyn(cells.len(), &mut |at| cells[at]))))
    }
}
