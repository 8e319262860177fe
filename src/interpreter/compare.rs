//! Comparisons, and `assert`.

use std::ops::ControlFlow::{Break, Continue};

use super::evaluate::Operand;
use super::evaluator::Evaluator;
use super::sequence::Sequence;
use crate::fault::{Fault, Result};
use crate::syntax::tree::{Comparison, End, Expr, Kind};
use crate::value::Value;

impl Evaluator<'_> {
    pub fn sides<'e>(
        &mut self,
        [left, right]: &'e [Expr; 2],
    ) -> Result<(Operand<'e>, Operand<'e>)> {
        let left = self.evaluate(left)?;
        let held =
            if let Operand::Sequence(sequence) = &left { sequence.unshared_bytes() } else { 0 };
        Ok((left, self.holding(held, |evaluator| evaluator.evaluate(right))?))
    }

    pub fn compare(&mut self, sign: Comparison, left: &Operand, right: &Operand) -> Result<bool> {
        let orders = !matches!(sign, Comparison::Equal | Comparison::NotEqual);
        match (left, right) {
            (Operand::Single(Value::Bool(_)), Operand::Single(Value::Bool(_))) if orders => {
                Err(Fault::new("true and false have no order")
                    .help("join comparisons with `and` or `or`"))
            }
            (Operand::Single(left), Operand::Single(right)) => Ok(sign.holds(left.compare(right)?)),
            _ if orders => Err(Fault::new("a sequence can be compared only with `==` or `!=`")
                .help("to keep some of its items, write `[n for n in SEQUENCE if n < 10]`")),
            (Operand::Sequence(left), Operand::Sequence(right)) => {
                Ok(self.same_items(left, right)? == (sign == Comparison::Equal))
            }
            _ => Err(Fault::new(format!(
                "cannot compare {} with {}",
                left.describe(),
                right.describe()
            ))),
        }
    }

    fn same_items(&mut self, left: &Sequence, right: &Sequence) -> Result<bool> {
        left.check_finite()?;
        right.check_finite()?;
        // One side has to be stored: a list already is, and a range may be vast.
        let (stored, walked) = match (left, right) {
            (Sequence::Range(a), Sequence::Range(b)) if a.members == b.members => {
                let mut ends = |side| {
                    Ok::<_, Fault>([
                        self.end_item(End::First, side)?,
                        self.end_item(End::Last, side)?,
                    ])
                };
                return Ok(ends(left)? == ends(right)?);
            }
            (Sequence::Range(_), _) | (_, Sequence::List(_)) => (right, left),
            _ => (left, right),
        };
        let stored = self.collect(stored)?;
        let mut expected = stored.items().iter();
        let walk = self.each(walked, &mut |_, item| {
            Ok(if expected.next() == Some(&item) { Continue(()) } else { Break(()) })
        })?;
        Ok(walk.is_continue() && expected.next().is_none())
    }

    pub fn assert(&mut self, condition: Expr) -> Result<()> {
        let condition = self.resolve(condition)?;
        let failed =
            |why: String| Err(Fault::new(format!("assertion failed: {why}")).at(condition.span));
        let Kind::Compare(sign, sides) = &condition.ungrouped().kind else {
            return if self.truth(&condition)? {
                Ok(())
            } else {
                failed("the condition is false".into())
            };
        };
        let (left, right) = self.sides(sides)?;
        if self.compare(*sign, &left, &right).map_err(|fault| fault.at(condition.span))? {
            return Ok(());
        }
        failed(format!(
            "the left side is {} and the right side is {}",
            self.preview(left)?,
            self.preview(right)?
        ))
    }

    fn preview(&mut self, side: Operand) -> Result<String> {
        const SHOWN: usize = 20;
        let sequence = match side {
            Operand::Single(value) => return Ok(value.brief()),
            Operand::Sequence(sequence) => Sequence::First(SHOWN as u64 + 1, Box::new(sequence)),
        };
        let start = self.collect(&sequence)?;
        let mut shown: Vec<_> = start.items().iter().map(Value::brief).collect();
        if let Some(more) = shown.get_mut(SHOWN) {
            *more = "...".into();
        }
        Ok(format!("[{}]", shown.join(", ")))
    }
}
