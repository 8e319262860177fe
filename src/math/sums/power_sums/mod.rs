//! Sums of powers of the primes in a range, by residue class, without listing the primes.
//! `docs/internals/planner-sums.md` shows how the parts fit.

pub(super) mod classes;
mod integers;
pub(super) mod plan;
pub(super) mod recurrence;
mod segment;
#[cfg(test)]
mod tests;
pub(super) mod wide;

use dashu_int::UBig;

use crate::base::control::{Control, Interrupt, Meter};
use classes::{Classes, prime_divisors};
use plan::{Plan, Shape};
use wide::{to_big, words_for};

/// Asks for the sum of each of the `powers` of the primes from `lo` to `hi`, for each residue.
#[derive(Clone, Debug)]
pub struct Query {
    pub lo: u64,
    pub hi: u64,
    pub modulus: u64,
    pub powers: Vec<u32>,
}

/// A plan for each power and each end of the range, and the memory that is left for them.
struct Plans {
    ends: Vec<[Plan; 2]>,
    memory: usize,
    cost: f64,
}

impl Query {
    /// Estimates the nanoseconds on one core. Returns None if the sums are too large, or need more
    /// than `memory` bytes.
    pub fn cost(&self, memory: usize) -> Option<f64> {
        Some(self.plans(memory)?.cost)
    }

    /// Returns the sums by power, then by residue. [`Query::cost`] must have accepted this
    /// `memory`.
    pub fn run(&self, memory: usize, control: &Control) -> Result<Vec<Vec<UBig>>, Interrupt> {
        control.check()?;
        let plans = self.plans(memory).expect("the query has a cost");
        self.follow(&plans, &Meter::open_ended(control, plans.cost))
    }

    fn plans(&self, memory: usize) -> Option<Plans> {
        let width = Classes::count(self.modulus)?;
        let results = self.powers.len() * self.modulus as usize;
        let memory = memory.checked_sub(2 * width * width + 64 * results)?;
        let hi = self.hi.max(2) as f64;
        // This is Rosser and Schoenfeld's upper bound on π(x).
        let count = 1.26 * hi / hi.ln();
        let ends = self.powers.iter().map(|&power| {
            let words = words_for(count.log2() + f64::from(power) * hi.log2())?;
            let plan = |end: u64| Plan::single(end.max(1), Shape { width, words, power }, memory);
            Some([plan(self.lo.saturating_sub(1).min(self.hi))?, plan(self.hi)?])
        });
        let ends: Vec<_> = ends.collect::<Option<_>>()?;
        let sums: f64 = ends.iter().flatten().map(|plan| plan.cost).sum();
        Some(Plans { ends, memory, cost: sums + (width * width + 30 * results) as f64 })
    }

    fn follow(&self, plans: &Plans, progress: &Meter) -> Result<Vec<Vec<UBig>>, Interrupt> {
        let classes = Classes::new(self.modulus, &mut progress.clone())?;
        let row = |plan: &Plan| match plan.shape.words {
            1 => big_row::<1>(plan, &classes, plans.memory, progress),
            2 => big_row::<2>(plan, &classes, plans.memory, progress),
            _ => big_row::<4>(plan, &classes, plans.memory, progress),
        };
        let by_residue = |[below, through]: &[Plan; 2]| {
            let mut sums = vec![UBig::ZERO; self.modulus as usize];
            let ends = row(below)?.into_iter().zip(row(through)?);
            for (&residue, (below, through)) in classes.residues.iter().zip(ends) {
                sums[residue as usize] = through - below;
            }
            for p in prime_divisors(30 * self.modulus).filter(|p| (self.lo..=self.hi).contains(p)) {
                sums[(p % self.modulus) as usize] += UBig::from(p).pow(below.shape.power as usize);
            }
            Ok(sums)
        };
        plans.ends.iter().map(by_residue).collect()
    }
}

fn big_row<const L: usize>(
    plan: &Plan,
    classes: &Classes,
    memory: usize,
    progress: &Meter,
) -> Result<Vec<UBig>, Interrupt> {
    let row = recurrence::rows::<L>(plan, classes, memory, progress)?;
    Ok(row.iter().map(|sum| to_big(&sum.0)).collect())
}
