//! Cuts an inner loop that does trial division down to the divisors that it would find.

use super::sequences::is_listed_primes;
use super::{Batch, BatchEvaluator, Result};
use crate::engine::plan::{Divisibility, Technique, trials_worth_factoring};
use crate::lang::builtins::{Divisors, Fold};
use crate::lang::column::{Column, Rows, Scalar, Store};
use crate::lang::program::{Clause, Node};

impl BatchEvaluator<'_, '_> {
    /// Returns the rows that the loop over `slot` has to visit. They are all of `rows`, unless only
    /// divisors can affect the `fold` and it pays to find them by factoring.
    pub(super) fn without_trials(
        &mut self,
        rows: Rows,
        (slot, clauses, item): (usize, &[Clause], &Node),
        fold: Option<Fold>,
        batch: &Batch,
    ) -> Result<Rows> {
        let trials = match self.outer.is_forced(Technique::Divisors) {
            true => f64::INFINITY,
            false => rows.total_len() as f64,
        };
        let are_primes = is_listed_primes(&rows.store);
        let may_pay = (are_primes || matches!(rows.store, Store::Integers))
            && trials > trials_worth_factoring(1.0) * batch.lanes as f64;
        let reader = Divisibility::new(self.outer.program, slot);
        let Some(dividend) = may_pay.then(|| reader.dividend(clauses, item, fold)).flatten() else {
            return Ok(rows);
        };
        let dividends = self.evaluate(dividend, batch)?;
        let mut searches = Vec::with_capacity(batch.lanes);
        for (lane, extent) in rows.extents.iter().enumerate() {
            let value_at = |position| match &rows.store {
                Store::Column(primes) if let Column::Ints(all) = &**primes => {
                    all[position as usize]
                }
                _ => position,
            };
            searches.push(match dividends.scalar(lane) {
                _ if extent.len <= 0 => None,
                Scalar::Int(x @ 1..) if value_at(extent.start) >= 1 => {
                    let last = extent.start + (extent.len - 1);
                    Some((x as u64, value_at(extent.start)..=value_at(last)))
                }
                _ => return Ok(rows),
            });
        }
        let cost = searches.iter().flatten().map(|(x, _)| trials_worth_factoring(*x as f64));
        if cost.sum::<f64>() > trials {
            return Ok(rows);
        }
        self.outer.statistics.techniques[Technique::Divisors as usize] += 1;
        let work = &mut self.outer.work;
        Ok(Rows::of_ints(batch.lanes, |lane, cells| match &searches[lane] {
            Some((x, within)) => Divisors::append(work, *x, are_primes, within, cells),
            None => Ok(rows.extents[lane].fits()),
        })?)
    }
}
