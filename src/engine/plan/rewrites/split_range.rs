//! Writes a sum over factorisations as differences of sums with one-sided bounds.
//!
//! Such a sum has an interval for n, one for its least prime and one for its greatest. Each is the
//! difference of two longer ones, so that makes up to eight sums. Each of them runs from 2 to a
//! limit, over the n whose primes all lie in one range.

use super::Rewrite;
use crate::engine::plan::sums::Sum;
use crate::lang::value::End;

pub struct SplitRange;

impl Rewrite for SplitRange {
    fn apply(&self, sum: &Sum) -> Option<Vec<Sum>> {
        let (class, shape) = (&sum.case.class, &sum.case.shape);
        (sum.needs_factorisation() && !sum.is_one_sided()).then_some(())?;
        let (low, high) = (u64::try_from(&class.low).ok()?, u64::try_from(&class.high).ok()?);
        let (least, greatest) = (shape.factor(End::First), shape.factor(End::Last));
        let mut sums = Vec::new();
        for (limit, a) in [(high, 1), (low - 1, -1)] {
            for (from, b) in [(*least.start(), 1), (least.end().saturating_add(1), -1)] {
                for (to, c) in [(*greatest.end(), 1), (greatest.start() - 1, -1)] {
                    if from <= to.min(limit) {
                        let mut case = sum.case.clone();
                        (case.class.low, case.class.high) = (2.into(), limit.into());
                        case.shape.least = Some(from..=u64::MAX);
                        case.shape.greatest = Some(2..=to);
                        let weight = &sum.weight;
                        let weight = if a * b * c > 0 { weight.clone() } else { weight.negated() };
                        sums.push(Sum { case, weight });
                    }
                }
            }
        }
        Some(sums)
    }

    /// This rewrite never applies to its own results, so it needs no limit.
    fn cost(&self) -> f64 {
        0.0
    }
}
