//! `assert`, which says what it found on each side of a comparison.

use super::context::Context;
use super::difference::{self, SHOWN};
use crate::base::error::{Error, Result};
use crate::engine::eval::{Evaluator, Operand};
use crate::lang::program::Kind;
use crate::lang::syntax::tree::Expr;
use crate::lang::value::{Comparison, Operator, Value};

impl Context<'_, '_> {
    pub fn assert(&mut self, condition: &Expr) -> Result<()> {
        let failed = |why: &str| Err(Error::new(format!("assertion failed: {why}")));
        self.evaluate(condition, |evaluator, node| {
            let Kind::Compare(sign, sides) = &node.kind else {
                return if evaluator.truth(node, 0)? {
                    Ok(())
                } else {
                    failed("the condition is false")
                };
            };
            let left = evaluator.evaluate(&sides[0], 0)?;
            let right = evaluator.holding(left.unshared_bytes(), |it| it.evaluate(&sides[1], 0))?;
            if evaluator.compare(*sign, left.clone(), right.clone())? {
                return Ok(());
            }
            if *sign == Comparison::Equal
                && let Some(difference) = difference::describe(evaluator, [&left, &right])?
            {
                return failed(&difference);
            }
            let excess = excess(&left, &right);
            let (left, right) = (preview(evaluator, left)?, preview(evaluator, right)?);
            let excess = excess.filter(|_| left == right).unwrap_or_default();
            failed(&format!("the left side is {left} and the right side is {right}{excess}"))
        })
    }
}

/// Gives the difference of two numbers, since long ones may differ only where a preview is cut.
fn excess(left: &Operand, right: &Operand) -> Option<String> {
    let (Operand::Value(Value::Number(left)), Operand::Value(Value::Number(right))) = (left, right)
    else {
        return None;
    };
    let excess = Operator::Subtract.apply(left, right).ok().filter(|it| !it.is_zero())?;
    Some(format!("; left minus right is {}", excess.brief()))
}

fn preview(evaluator: &mut Evaluator, side: Operand) -> Result<String> {
    let start = match side.into_sequence() {
        Err(single) => return Ok(single.brief()),
        Ok(sequence) => evaluator.collect(&sequence.first((SHOWN as u64 + 1).into())?)?,
    };
    let brief = |item: &Value| Ok(item.brief_unless_stopped(evaluator.work.control)?);
    let mut shown = start.items().iter().map(brief).collect::<Result<Vec<_>>>()?;
    if let Some(more) = shown.get_mut(SHOWN) {
        *more = "...".into();
    }
    Ok(format!("[{}]", shown.join(", ")))
}
