//! Counts the numbers that have no small prime factor, with Legendre's φ.

use dashu_int::IBig;

use crate::base::control::{Control, Interrupt, Steps};
use crate::engine::plan::method::{Limits, Method, Run, Task};
use crate::engine::plan::sums::Sum;
use crate::engine::plan::wording::Wording;
use crate::math::counting::by_factors::RoughNumbers;

pub struct Legendre {
    /// Each count has a multiplier and a cost.
    counts: Vec<(RoughNumbers, IBig, f64)>,
    memory: usize,
}

impl Method for Legendre {
    fn name() -> &'static str {
        "rough_numbers"
    }

    fn plan(task: Task, Limits { memory, .. }: Limits) -> Option<Self> {
        let Task::Factorisations(sums) = task else { return None };
        let count = |sum: &Sum| {
            let (times, x, least) =
                sum.as_count().filter(|_| sum.case.shape.signatures.is_none())?;
            let count = RoughNumbers { x, least };
            Some((count, times, count.cost(memory)?))
        };
        Some(Self { counts: sums.iter().map(count).collect::<Option<_>>()?, memory })
    }

    fn cost(&self) -> f64 {
        self.counts.iter().map(|count| count.2).sum()
    }

    fn describe(&self, wording: &Wording) -> String {
        let (name, least) = (wording.0, self.counts.iter().map(|it| it.0.least).max().unwrap_or(2));
        format!(
            "Legendre's formula: it counts the {name} with no prime factor below {least} by inclusion and exclusion, and reads the small terms from a sieve."
        )
    }

    fn run(self: Box<Self>, run: &mut Run, control: &Control) -> Result<(), Interrupt> {
        let mut steps = Steps::new(control, self.cost());
        for (count, times, cost) in self.counts {
            // The sums start at 2, so the number 1 is left out.
            run.total += times * (count.run(self.memory, &steps.next(cost))? - 1);
        }
        Ok(())
    }
}
