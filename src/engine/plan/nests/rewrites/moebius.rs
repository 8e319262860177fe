//! Möbius inversion: a gcd is g exactly if the sum of μ(d), over the d for which g·d divides every
//! operand, is 1. Otherwise that sum is 0.

use super::{Rewrite, Ways};
use crate::engine::plan::nests::algebra::{Atom, Expr, Interval, Operation, Sum};
use crate::math::arithmetic::functions::ArithmeticFunction;

pub struct Moebius;

impl Rewrite for Moebius {
    fn name(&self) -> &'static str {
        "moebius"
    }

    fn describe(&self) -> &'static str {
        "Replace the gcd by Möbius inversion"
    }

    fn apply<'s>(&self, sum: &'s Sum) -> Ways<'s> {
        let is_gcd = |it: &&Atom| *it.operation() == Operation::Gcd && it.varies();
        let gcds = sum.all_atoms().into_iter().filter(is_gcd);
        Box::new(gcds.filter_map(|gcd| {
            let values = Some(sum.bounds.of_atom(gcd)).filter(Interval::is_positive)?;
            let g = sum.new_variable('g')?;
            let sum = sum.with_interval(g, values.clone());
            let d = sum.new_variable('d')?;
            let sum = sum.with_interval(d, Interval::new(1, values.high)).replaced(gcd, &g.into());
            let (bounds, divisor) = (&sum.bounds, Expr::from(g) * Expr::from(d));
            let mu = bounds.function(ArithmeticFunction::Moebius, &d.into());
            let factor =
                gcd.operands().iter().fold(mu, |all, it| all * bounds.divides(&divisor, it));
            Some(vec![sum.times(&factor)])
        }))
    }

    fn is_decisive(&self) -> bool {
        true
    }
}
