//! Reads a function of one variable as a combination of multiplicative ones.

use dashu_int::IBig;

use super::algebra::{Expr, Interval, Names, Printer, Sum};
use super::method::{Apart, Weight, compiled, query_of};
use crate::base::error::Result;
use crate::engine::plan::multiplicative;
use crate::engine::plan::query::Speculator;

/// The nanoseconds that the reading may take.
const BUDGET: f64 = 1e8;

/// Reads an operation's function from 1 to `limit`.
pub fn read(
    function: &Expr,
    limit: u64,
    speculator: &mut dyn Speculator,
) -> Result<Option<Weight>> {
    let sum = Sum::of_function(function, Interval::new(1, limit.max(2)));
    let text = Printer::as_one_item(&Names::default(), &sum);
    let program = compiled(&text, speculator.work().control)?;
    let Some(query) = query_of(&program) else { return Ok(None) };
    let reading = multiplicative::read(&query, 1..=limit.max(2), BUDGET, &mut Apart(speculator))?;
    Ok(reading.and_then(|reading| {
        let terms = reading
            .terms
            .into_iter()
            .map(|it| it.slopes.is_none().then_some((it.coefficient, it.function)));
        Some(Weight {
            terms: terms.collect::<Option<_>>()?,
            denominator: IBig::from(reading.denominator),
        })
    }))
}
