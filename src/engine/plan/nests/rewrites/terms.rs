//! Sums the terms of a weight apart, where they have different functions in them.

use super::{Rewrite, Ways};
use crate::engine::plan::nests::algebra::Sum;

pub struct Terms;

impl Rewrite for Terms {
    fn name(&self) -> &'static str {
        "terms"
    }

    fn describe(&self) -> &'static str {
        "Sum the terms apart"
    }

    fn apply<'s>(&self, sum: &'s Sum) -> Ways<'s> {
        let groups = sum.weight.grouped(|monomial| {
            let functions = monomial.keys().filter(|it| !it.is_variable()).cloned();
            (functions.collect::<Vec<_>>(), monomial.clone())
        });
        let sums: Vec<_> = groups.into_values().map(|weight| sum.with_weight(weight)).collect();
        Box::new((sums.len() > 1).then_some(sums).into_iter())
    }

    fn keeps_apart(&self) -> bool {
        true
    }
}
