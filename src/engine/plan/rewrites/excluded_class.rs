//! Inclusion and exclusion: the sum over the n outside a residue class is the sum over all the n,
//! less the sum over that class.

use super::Rewrite;
use crate::engine::plan::sums::Sum;

pub struct ExcludedClass;

impl Rewrite for ExcludedClass {
    fn apply(&self, sum: &Sum) -> Option<Vec<Sum>> {
        let class = sum.case.class.narrowed(*sum.case.excluded.last()?)?;
        let mut all = sum.clone();
        all.case.excluded.pop();
        let inside = all.case.with(|part| part.class = class);
        let inside = inside.map(|case| Sum { case, weight: sum.weight.negated() });
        Some(inside.into_iter().chain([all]).collect())
    }
}
