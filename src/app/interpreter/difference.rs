//! Finds where two long sequences first differ, for a failed `assert`.

use std::ops::ControlFlow::{Break, Continue};

use crate::base::error::Result;
use crate::engine::eval::{Evaluator, Operand};
use crate::engine::sequence::Sequence;
use crate::lang::value::{MAX_ITEMS, Value};

/// Sequences of up to this many items are short enough to show whole.
pub const SHOWN: usize = 20;

/// Describes the first difference between two sides that are known to differ. Returns None unless
/// both are sequences, and one of them is long.
pub fn describe(evaluator: &mut Evaluator, sides: [&Operand; 2]) -> Result<Option<String>> {
    let [Ok(left), Ok(right)] = sides.map(|side| side.clone().into_sequence()) else {
        return Ok(None);
    };
    // Doubling keeps the work in proportion to the position, however long the sequences are.
    let (mut length, mut agreed) = (SHOWN + 1, 0);
    while agreed < MAX_ITEMS {
        let (a, a_ends) = start(evaluator, &left, length)?;
        let held = a.iter().map(Value::bytes).sum();
        let (b, b_ends) = evaluator.holding(held, |it| start(it, &right, length))?;
        if a_ends && b_ends && a.len().max(b.len()) <= SHOWN {
            return Ok(None);
        }
        agreed = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
        let has = |items: &[Value], ends: bool| match items.get(agreed) {
            Some(item) => Some(format!("has {}", item.brief())),
            None => ends.then(|| "has ended".into()),
        };
        if let (Some(left), Some(right)) = (has(&a, a_ends), has(&b, b_ends)) {
            return Ok(Some(format!(
                "the sides first differ at position {}, where the left {left} and the right {right}",
                agreed + 1
            )));
        }
        if agreed < length {
            break;
        }
        length = MAX_ITEMS.min(2 * length);
    }
    Ok(Some(format!("the sides differ, but only after their first {agreed} items")))
}

/// Returns up to `length` items, and whether the sequence ends there. If an item fails, this
/// returns the items before it. They include the first difference, or the comparison itself would
/// have failed.
fn start(evaluator: &mut Evaluator, side: &Sequence, length: usize) -> Result<(Vec<Value>, bool)> {
    let (mut items, mut allowance) = (Vec::new(), evaluator.work.allowance());
    let flow = evaluator.each(side, |evaluator, item| {
        evaluator.work.charge(item.bytes())?;
        allowance.take(&item)?;
        items.push(item);
        Ok(if items.len() == length { Break(()) } else { Continue(()) })
    });
    match flow {
        Err(error) if !error.is_refusal() => Err(error),
        flow => Ok((items, matches!(flow, Ok(Continue(()))))),
    }
}
