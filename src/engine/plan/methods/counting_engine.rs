//! Counts or adds up the primes of a range with the engine behind `count primes` and `sum primes`.

use dashu_int::UBig;

use crate::base::control::{Control, Interrupt, Steps};
use crate::engine::plan::method::{Limits, Method, Run, Task};
use crate::engine::plan::sums::PrimeSums;
use crate::engine::plan::wording::Wording;
use crate::math::counting::Counter;

pub struct CountingEngine(pub PrimeSums);

impl Method for CountingEngine {
    fn name() -> &'static str {
        "counting_engine"
    }

    fn plan(task: Task, _: Limits) -> Option<Self> {
        let Task::Primes(_, Some(sums)) = task else { return None };
        sums.is_plain().then(|| Self(sums.clone()))
    }

    fn cost(&self) -> f64 {
        let PrimeSums { low, high, ref powers, .. } = self.0;
        powers.iter().map(|&power| Counter::cost(low, high, power == 1)).sum()
    }

    fn describe(&self, _: &Wording) -> String {
        "Counting engine: it counts or adds up the primes without listing them.".into()
    }

    fn run(self: Box<Self>, run: &mut Run, control: &Control) -> Result<(), Interrupt> {
        let PrimeSums { low, high, modulus, ref powers, .. } = self.0;
        let (mut steps, mut sums) = (Steps::new(control, self.cost()), Vec::new());
        for &power in powers {
            let control = &steps.next(Counter::cost(low, high, power == 1));
            let all = match power {
                0 => run.engines.counter.count(low, high, control)?.into(),
                _ => run.engines.counter.sum(low, high, control)?,
            };
            // Modulo 2, the prime 2 is in one class and all the others are in the other.
            let even = UBig::from((low..=high).contains(&2)) << power as usize;
            sums.push(if modulus == 1 { vec![all] } else { vec![even.clone(), all - even] });
        }
        run.total += self.0.total(&sums);
        Ok(())
    }
}
