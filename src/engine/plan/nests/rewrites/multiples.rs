//! Where another variable has to divide a variable, sums over the quotient in its place. So
//! `for n in 1..N for d in divisors n` becomes all the d·m up to N.

use super::{Rewrite, Ways};
use crate::engine::plan::nests::algebra::{Change, Expr, Interval, Sum};

pub struct Multiples;

impl Rewrite for Multiples {
    fn name(&self) -> &'static str {
        "multiples"
    }

    fn describe(&self) -> &'static str {
        "Write each multiple as its divisor times a quotient"
    }

    fn apply<'s>(&self, sum: &'s Sum) -> Ways<'s> {
        let (bounds, mut changes) = (&sum.bounds, Vec::<Change>::new());
        for variable in sum.variables() {
            let is_apart = |value: &Expr| {
                changes
                    .iter()
                    .all(|it| !value.mentions(it.variable) && !it.value.mentions(variable))
            };
            let classes =
                sum.conditions.iter().filter_map(|test| bounds.congruence(test, variable));
            let change =
                classes.filter(|it| it.0.as_constant().is_none()).find_map(|(step, start)| {
                    let own = Expr::from(variable);
                    let (offset, value) = (&own - &start, &step * own + start);
                    let [least, most] = [bounds.ceil(&offset, &step), bounds.floor(&offset, &step)]
                        .map(|it| bounds.of(&it));
                    let interval = Some(Interval::new(least.low, most.high));
                    is_apart(&value).then_some(Change { variable, value, interval })
                });
            changes.extend(change);
        }
        let is_empty = changes.iter().flat_map(|it| &it.interval).any(Interval::is_empty);
        let sums =
            if is_empty { Some(Vec::new()) } else { sum.changed(&changes).map(|it| vec![it]) };
        Box::new(sums.filter(|_| !changes.is_empty()).into_iter())
    }

    fn is_decisive(&self) -> bool {
        true
    }
}
