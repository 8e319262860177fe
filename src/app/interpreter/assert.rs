//! `assert`, which says what it found on each side of a comparison.

use super::context::Context;
use super::difference::{self, SHOWN};
use crate::app::event::Event;
use crate::base::error::{Error, Result, Span, clip};
use crate::engine::eval::{Evaluator, Operand};
use crate::lang::program::Kind;
use crate::lang::syntax::tree::Expr;
use crate::lang::value::{Comparison, Operator, Value};

impl Context<'_, '_> {
    /// Reports whether the condition held. A condition whose evaluation fails is reported as not
    /// having held.
    pub fn assert(&mut self, condition: &Expr, label: Option<Span>) -> Result<()> {
        let label = label.map(|label| label.of(self.text));
        let verdict = self.why_false(condition);
        let held = matches!(verdict, Ok(None));
        self.world.stream(Event::Assertion {
            label,
            condition: condition.span.of(self.text),
            held,
        })?;
        let labelled = |error: Error| label.map(clip).into_iter().fold(error, Error::during);
        match verdict.map_err(labelled)? {
            Some(why) => {
                Err(labelled(Error::new(why)).during("assertion failed").at(condition.span))
            }
            None => Ok(()),
        }
    }

    /// Says why the condition is false, or returns None if it is true.
    fn why_false(&mut self, condition: &Expr) -> Result<Option<String>> {
        self.evaluate(condition, |evaluator, node| {
            let Kind::Compare(sign, sides) = &node.kind else {
                return Ok((!evaluator.truth(node, 0)?).then(|| "the condition is false".into()));
            };
            let left = evaluator.evaluate(&sides[0], 0)?;
            let right = evaluator.holding(left.unshared_bytes(), |it| it.evaluate(&sides[1], 0))?;
            if evaluator.compare(*sign, left.clone(), right.clone())? {
                return Ok(None);
            }
            if *sign == Comparison::Equal
                && let Some(difference) = difference::describe(evaluator, [&left, &right])?
            {
                return Ok(Some(difference));
            }
            let excess = excess(&left, &right);
            let (left, right) = (preview(evaluator, left)?, preview(evaluator, right)?);
            let excess = excess.filter(|_| left == right).unwrap_or_default();
            Ok(Some(format!("the left side is {left} and the right side is {right}{excess}")))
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
