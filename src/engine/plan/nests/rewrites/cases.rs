//! Splits a sum on a test or a `min` that is not one of its conditions.

use super::{Rewrite, Ways};
use crate::engine::plan::nests::algebra::{Atom, Expr, Operation, Sum};

pub struct Cases;

impl Rewrite for Cases {
    fn name(&self) -> &'static str {
        "cases"
    }

    fn describe(&self) -> &'static str {
        "Split into cases"
    }

    fn apply<'s>(&self, sum: &'s Sum) -> Ways<'s> {
        let operands = sum.conditions.iter().flat_map(Atom::operands).chain([&sum.weight]);
        let atoms = operands.flat_map(Expr::all_atoms).filter(|it| it.varies());
        Box::new(atoms.filter_map(|atom| {
            let case = |value: &Expr, truth: &Expr| sum.replaced(atom, value).times(truth);
            let (yes, no, test) = (&Expr::constant(1), &Expr::constant(0), &atom.clone().into());
            Some(match atom.parts() {
                (Operation::Min, [a, b]) => {
                    let [is_first, is_second] =
                        [b - a, a - b - 1].map(|it| sum.bounds.not_negative(&it));
                    vec![case(a, &is_first), case(b, &is_second)]
                }
                (Operation::NotNegative, _) => {
                    vec![case(yes, test), case(no, &sum.bounds.not(test))]
                }
                // The points that fail any other test are all the points, less those that pass.
                _ if atom.is_test() => vec![case(yes, test), case(no, yes), case(no, &-test)],
                _ => return None,
            })
        }))
    }

    fn is_decisive(&self) -> bool {
        true
    }
}
