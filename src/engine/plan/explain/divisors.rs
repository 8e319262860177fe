//! Explains a loop over the divisors or the primes of a number, whether it names them or finds them by
//! trial division.

use dashu_int::ops::BitTest;

use super::{Explained, Explainer};
use crate::base::error::{Result, clip};
use crate::engine::plan::divisibility::{
    Divisibility, divisors_within, has_listed_divisors, pays_to_factor,
};
use crate::engine::plan::normal::cost_to_factor;
use crate::engine::plan::query::{Goal, Query, Speculator};
use crate::engine::plan::structure::{LEAST_PROVED_WIDTH, Technique};
use crate::lang::builtins::{Divisors, Facts};
use crate::lang::program::{Clause, Comprehension, Kind, Node};
use crate::lang::value::{Number, Range, Value, integer};

/// The nanoseconds for listing and sorting one divisor, in a batch and by itself.
const COSTS_OF_DIVISOR: [f64; 2] = [10.0, 150.0];

/// The middle of a range is often a round number, so an inner loop is given the number of divisors
/// that is usual at that size.
fn usual_divisors(x: &Number) -> f64 {
    1.0 + 0.69 * integer::log2(&x.floor())
}

impl Explainer<'_, '_> {
    /// Returns X and its value, if the loop will run on only the divisors of X.
    fn dividend<'q>(
        &mut self,
        query: &Query<'q>,
        range: &Range,
    ) -> Result<Option<(&'q Node, Number)>> {
        // A batch cuts down an inner loop of any length.
        let is_tried = self.is_planning
            && (self.open_loops > 0 || range.approximate_width() >= LEAST_PROVED_WIDTH)
            && (range.high.is_some() || query.goal == Goal::Search);
        let reader = Divisibility::new(self.program, query.slot);
        let Some(node) = reader.dividend(query.clauses, query.item, None).filter(|_| is_tried)
        else {
            return Ok(None);
        };
        let Some(Value::Number(x)) = self.constant(node)? else { return Ok(None) };
        Ok((has_listed_divisors(&x, range) && pays_to_factor(&x, range)).then_some((node, x)))
    }

    /// Whether the node folds a loop that will run on divisors. A run tries that before anything else.
    pub fn folds_trials(&mut self, node: &Node) -> Result<bool> {
        if let Kind::Fold(_, operand) = &node.kind
            && let Kind::Comprehension(code) = &operand.kind
            && let Comprehension { clauses, item, cost } = &**code
            && let [Clause::For { slot, source, .. }, clauses @ ..] = &clauses[..]
            && let Some(Value::Range(range)) = self.constant(source)?
        {
            let query = Query::of(self.program, *slot, clauses, item, *cost);
            return Ok(self.dividend(&query, &range)?.is_some());
        }
        Ok(false)
    }

    /// Explains a loop that does trial division, and cuts its sequence down to the divisors.
    pub fn trial_division(
        &mut self,
        query: &Query,
        sequence: &mut Option<Value>,
    ) -> Result<Option<Explained>> {
        let Some(Value::Range(range)) = sequence else { return Ok(None) };
        let Some((node, x)) = self.dividend(query, range)? else { return Ok(None) };
        let members = divisors_within(self.work(), &x, range)?;
        let (all, items) = match Divisors::new(self.work(), x.clone())?.count()? {
            Value::Number(all) if self.open_loops == 0 => {
                (all.nearest_real(), members.items().len() as f64)
            }
            _ => (usual_divisors(&x), usual_divisors(&x)),
        };
        let cost = cost_to_factor(x.floor().bit_len())
            + all * COSTS_OF_DIVISOR[usize::from(self.open_loops == 0)]
            + items * query.cost as f64;
        let text = clip(self.program.text_of(node.span));
        *sequence = Some(Value::List(members));
        Ok(Some(Explained {
            methods: vec![Technique::Divisors.name()],
            sentences: vec![format!(
                "Divisors: it factors `{text}`, and visits only the items that divide it."
            )],
            seconds: Some(cost / 1e9),
            items,
            ..Explained::default()
        }))
    }
}

/// Whether a sequence lists the primes or the divisors of a number.
pub fn is_of_factors(source: &Node) -> bool {
    match &source.kind {
        Kind::Unique(inner) | Kind::Tally(inner) => is_of_factors(inner),
        Kind::Apply(apply) => apply.function.facts == Facts::PrimeFactors,
        kind => matches!(kind, Kind::Divisors(_)),
    }
}

/// Explains a loop over such a sequence, whose own work the range around it has counted.
pub fn of_factors(source: &Node, sequence: Option<&Value>) -> Explained {
    let (what, items) = match (&source.kind, sequence) {
        (Kind::Divisors(_), Some(Value::List(list)))
            if let Some(Value::Number(last)) = list.items().last() =>
        {
            ("divisors", usual_divisors(last))
        }
        (Kind::Divisors(_), _) => ("divisors", 20.0),
        _ => ("prime factors", 3.0),
    };
    let sentence = format!("Item by item, over the {what} of each number.");
    Explained { seconds: Some(0.0), items, ..Explained::item_by_item(sentence) }
}
