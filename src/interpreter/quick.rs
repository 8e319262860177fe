//! Arithmetic on machine integers alone, for the inner loop of a comprehension or a Pig rule.
//!
//! Nothing here allocates or builds an error. Whatever does not fit gives None, and that one item
//! is worked out again in general form.

use crate::syntax::tree::{Expr, Kind};
use crate::value::{Number, Value};

/// Leaves are read in place, which halves the calls.
#[inline(always)]
pub fn integer(expr: &Expr, slots: &[Value]) -> Option<i64> {
    let leaf = match &expr.kind {
        Kind::Constant(value) => value,
        Kind::Slot(slot) => &slots[*slot],
        branch => return operation(branch, slots),
    };
    if let Value::Number(Number::Small(small)) = leaf { Some(*small) } else { None }
}

fn operation(kind: &Kind, slots: &[Value]) -> Option<i64> {
    match kind {
        Kind::Chain(chain) => {
            let mut total = integer(&chain.first, slots)?;
            for (operator, operand) in &chain.rest {
                total = operator.on_small(total, integer(operand, slots)?)?;
            }
            Some(total)
        }
        Kind::Group(inner) => integer(inner, slots),
        Kind::Negate(inner) => integer(inner, slots)?.checked_neg(),
        _ => None,
    }
}

pub fn truth(expr: &Expr, slots: &[Value]) -> Option<bool> {
    match &expr.kind {
        Kind::Compare(sign, sides) => {
            Some(sign.holds(integer(&sides[0], slots)?.cmp(&integer(&sides[1], slots)?)))
        }
        Kind::Logic(logic) => {
            for operand in &logic.operands {
                if truth(operand, slots)? == logic.decisive {
                    return Some(logic.decisive);
                }
            }
            Some(!logic.decisive)
        }
        Kind::Group(inner) => truth(inner, slots),
        Kind::Not(inner) => Some(!truth(inner, slots)?),
        _ => None,
    }
}
