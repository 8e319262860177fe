//! Sums over the gap between two variables in place of one of them, if that makes the conditions
//! linear in a variable. With a = b + d, the condition `a^2 - b^2 <= N` is linear in b.

use super::{Rewrite, Ways};
use crate::engine::plan::nests::algebra::{Change, Expr, Interval, Operation, Sum};

pub struct Gap;

impl Rewrite for Gap {
    fn name(&self) -> &'static str {
        "gap"
    }

    fn describe(&self) -> &'static str {
        "Sum over the gap between two variables"
    }

    fn apply<'s>(&self, sum: &'s Sum) -> Ways<'s> {
        let orders = sum.conditions.iter().filter(|it| *it.operation() == Operation::NotNegative);
        let orders = orders.map(|it| &it.operands()[0]).filter(|it| it.degree() == 1);
        Box::new(
            orders
                .filter(|it| it.variables().count_ones() == 2 && !has_linear_variable(sum))
                .flat_map(|order| {
                    sum.variables().into_iter().filter_map(|variable| {
                        let gap = order.varying();
                        let [rest, sign]: [Expr; 2] =
                            gap.polynomial_in(variable)?.try_into().ok()?;
                        let interval = Interval::new(-order.offset(), sum.bounds.of(&gap).high);
                        (sign.power(2).is_one() && !interval.is_empty()).then_some(())?;
                        let value = (Expr::from(variable) - rest) * sign;
                        let changed =
                            sum.changed(&[Change { variable, value, interval: Some(interval) }])?;
                        has_linear_variable(&changed).then(|| vec![changed])
                    })
                }),
        )
    }
}

fn has_linear_variable(sum: &Sum) -> bool {
    let operands = || sum.conditions.iter().flat_map(|it| it.operands());
    sum.variables().into_iter().any(|variable| {
        operands().all(|it| it.polynomial_in(variable).is_some_and(|it| it.len() <= 2))
    })
}
