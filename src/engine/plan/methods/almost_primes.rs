//! Counts the numbers by how many prime factors they have, as a sum of counts of primes.

use std::collections::{BTreeMap, HashSet};

use dashu_int::IBig;

use crate::base::control::{Control, Interrupt, Steps};
use crate::engine::plan::method::{Limits, Method, Run, Task};
use crate::engine::plan::wording::Wording;
use crate::math::counting::Counter;
use crate::math::counting::by_factors::AlmostPrimes;
use crate::math::sums::min25::{Signature, signatures};

/// The Min_25 sieve serves any number of counts in one run, so it is quicker if more counts than
/// this are needed.
const MOST_COUNTS: usize = 12;

pub struct ByFactorCount {
    /// Each count has a multiplier and a cost.
    counts: Vec<(AlmostPrimes, IBig, f64)>,
    memory: usize,
}

/// Writes the wanted signatures as a signed sum of *kinds*. A kind is a number of prime factors,
/// and whether they must be distinct. Returns None if some kind is only partly wanted.
fn kinds(wanted: &[Signature], limit: u64) -> Option<Vec<((u32, bool), i8)>> {
    let kind = |it: &Signature| (it.iter().map(|&e| u32::from(e)).sum::<u32>(), it[0] == 1);
    let factors: HashSet<_> = wanted.iter().map(|it| kind(it).0).collect();
    (factors.len() <= MOST_COUNTS).then_some(())?;
    let (wanted, mut are_wanted) = (HashSet::<_>::from_iter(wanted), BTreeMap::new());
    for signature in signatures(limit) {
        let is_wanted = wanted.contains(&signature);
        (*are_wanted.entry(kind(&signature)).or_insert(is_wanted) == is_wanted).then_some(())?;
    }
    let times = |(&kind @ (factors, are_distinct), &is_wanted): (&(u32, bool), &bool)| {
        // The count of all the numbers with so many factors includes the squarefree ones.
        let is_counted = are_distinct && are_wanted.get(&(factors, false)) == Some(&true);
        Some((kind, i8::from(is_wanted) - i8::from(is_counted))).filter(|it| it.1 != 0)
    };
    Some(are_wanted.iter().filter_map(times).collect())
}

impl Method for ByFactorCount {
    fn name() -> &'static str {
        "almost_primes"
    }

    fn plan(task: Task, Limits { memory, .. }: Limits) -> Option<Self> {
        let Task::Factorisations(sums) = task else { return None };
        let mut counts = Vec::new();
        for sum in sums {
            let (times, x, least) = sum.as_count()?;
            for ((factors, are_distinct), sign) in kinds(sum.case.shape.signatures.as_ref()?, x)? {
                let count = AlmostPrimes { x, factors, least, are_distinct };
                let cost = if factors == 1 {
                    Counter::cost(least.into(), x.into(), false)
                } else {
                    count.cost(memory)?
                };
                counts.push((count, &times * sign, cost));
            }
            (counts.len() <= 2 * MOST_COUNTS).then_some(())?;
        }
        Some(Self { counts, memory })
    }

    fn cost(&self) -> f64 {
        self.counts.iter().map(|count| count.2).sum()
    }

    fn describe(&self, wording: &Wording) -> String {
        let name = wording.0;
        format!(
            "Almost primes: for each choice of all but the largest prime of {name}, it counts the primes that can follow. One run of the counting engine's sieves gives all those counts."
        )
    }

    fn run(self: Box<Self>, run: &mut Run, control: &Control) -> Result<(), Interrupt> {
        let mut steps = Steps::new(control, self.cost());
        for (count, times, cost) in self.counts {
            let control = &steps.next(cost);
            let count = match count.factors {
                1 => run.engines.counter.count(count.least.into(), count.x.into(), control)?.into(),
                _ => IBig::from(count.run(self.memory, control)?),
            };
            run.total += times * count;
        }
        Ok(())
    }
}
