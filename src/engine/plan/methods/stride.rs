//! Steps through the intervals and residue classes that can yield, and skips the rest.

use crate::base::control::{Control, Interrupt};
use crate::engine::plan::candidates::{Candidates, Listing};
use crate::engine::plan::method::{Limits, Method, Run, Task};
use crate::engine::plan::wording::Wording;

pub struct Stride(Vec<Candidates>);

impl Method for Stride {
    fn name() -> &'static str {
        "stride"
    }

    fn plan(task: Task, _: Limits) -> Option<Self> {
        let Task::Candidates(sets) = task else { return None };
        sets.iter().all(|set| set.primes.is_empty()).then(|| Self(sets.to_vec()))
    }

    fn cost(&self) -> f64 {
        Listing::cost(&self.0)
    }

    fn describe(&self, wording: &Wording) -> String {
        let name = wording.0;
        format!(
            "Stride: it steps straight to the {name} whose size and remainder can pass the conditions."
        )
    }

    fn run(self: Box<Self>, run: &mut Run, control: &Control) -> Result<(), Interrupt> {
        run.sieves.push(Box::new(Listing::new(self.0, control)?));
        Ok(())
    }
}
