//! Hermite's identity: floor(x + 1/2) is floor(2x) - floor(x). It turns a rounded quotient or root
//! into two that are rounded down.

use super::{Rewrite, Ways};
use crate::engine::plan::nests::algebra::{Atom, Bounds, Expr, Operation, Sum};

pub struct Halves;

impl Rewrite for Halves {
    fn name(&self) -> &'static str {
        "halves"
    }

    fn describe(&self) -> &'static str {
        "Write the rounding as two floors, by Hermite's identity"
    }

    fn apply<'s>(&self, sum: &'s Sum) -> Ways<'s> {
        let weight = sum.weight.map(|it| as_floors(it, &sum.bounds).unwrap_or(it.clone().into()));
        Box::new((weight != sum.weight).then(|| vec![sum.with_weight(weight)]).into_iter())
    }
}

/// Rewrites `(q + r) // 2`, where q is a quotient or a root and r is odd.
fn as_floors(atom: &Atom, bounds: &Bounds) -> Option<Expr> {
    let (Operation::Floor, [dividend, two]) = atom.parts() else { return None };
    (*two == Expr::constant(2) && dividend.offset() % 2 != 0).then_some(())?;
    let q = dividend.varying();
    let half = match q.as_atom()?.parts() {
        (Operation::Floor, _) => bounds.floor(&q, two),
        (&Operation::Root(k), [operand]) => bounds.root(&bounds.floor(operand, &two.power(k)), k),
        _ => return None,
    };
    Some(q - half + &((dividend.offset() - 1) / 2))
}
