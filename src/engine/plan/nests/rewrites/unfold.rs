//! Writes a polynomial in `N // (a*b)` as a sum over the m up to that quotient, and joins m with a
//! or b. What is left is a prefix sum at each quotient of N by the other.

use dashu_int::IBig;

use super::convolution::joined;
use super::{Rewrite, Ways};
use crate::engine::plan::nests::algebra::{Atom, Expr, Interval, Operation, Sum};

pub struct Unfold;

impl Rewrite for Unfold {
    fn name(&self) -> &'static str {
        "unfold"
    }

    fn describe(&self) -> &'static str {
        "Count the quotient's values, and sum over their product with a variable"
    }

    fn apply<'s>(&self, sum: &'s Sum) -> Ways<'s> {
        let is_wanted = |atom: &&Atom| {
            let is_quotient =
                *atom.operation() == Operation::Floor && atom.operands()[0].as_constant().is_some();
            is_quotient
                && atom.variables().count_ones() > 1
                && sum.bounds.of_atom(atom).low >= IBig::ZERO
        };
        Box::new(sum.weight.atoms().into_iter().filter(is_wanted).flat_map(move |quotient| {
            sum.variables().into_iter().filter(|&it| quotient.mentions(it)).filter_map(
                move |variable| {
                    let m = sum.new_variable('m')?;
                    let at = |value: Expr| {
                        sum.weight.map(|it| {
                            if it == quotient { value.clone() } else { it.clone().into() }
                        })
                    };
                    let steps =
                        sum.with_interval(m, Interval::new(1, sum.bounds.of_atom(quotient).high));
                    let is_reached =
                        steps.bounds.not_negative(&(Expr::from(quotient.clone()) - Expr::from(m)));
                    let rise = at(m.into()) - at(Expr::from(m) - 1);
                    let steps = steps.with_weight(rise * is_reached).simplified()?;
                    let has_both = [variable, m].iter().all(|it| steps.bounds.0.contains_key(it));
                    let steps = joined(has_both.then_some(&steps)?, variable, m, 1)?;
                    Some(vec![sum.with_weight(at(Expr::constant(0))), steps])
                },
            )
        }))
    }
}
