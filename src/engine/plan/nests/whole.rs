//! The plan for a whole loop: the trials that must pass first, and then the route.

use dashu_int::{IBig, UBig};

use super::algebra::Names;
use super::method::Runner;
use super::route::Parts;
use super::trial::{Finding, Trial};
use crate::base::control::{Control, Steps};
use crate::base::error::Result;
use crate::lang::value::Number;

pub struct Whole {
    pub trials: Vec<Trial>,
    /// The parts add up to the loop's total times the denominator.
    pub parts: Parts,
    pub denominator: IBig,
    pub has_memo: bool,
    pub cost: f64,
}

pub enum Total {
    /// Bit i of the second field is set if step i was used.
    Found(Number, u32),
    /// The loop is to run as it is.
    Declined,
    /// The loop cannot fail while its variable is below this, but is likely to fail there.
    FailsFrom(u64),
}

impl Whole {
    pub fn run(
        &self,
        names: &Names,
        modulus: Option<&UBig>,
        runner: &mut dyn Runner,
        control: &Control,
    ) -> Result<Total> {
        let (mut steps, mut failures) = (Steps::new(control, self.cost), Vec::new());
        for trial in &self.trials {
            if let Finding::Failed(from) =
                trial.run(modulus, names, runner, &steps.next(trial.cost()))?
            {
                failures.push(from);
            }
        }
        if let Some(first) = failures.into_iter().min() {
            return Ok(first.map_or(Total::Declined, Total::FailsFrom));
        }
        let modulus = modulus.and_then(|it| u64::try_from(&self.denominator * it).ok());
        let total = self.parts.run(runner, modulus, &steps.next(self.parts.cost))?;
        Ok(Total::Found(Number::quotient(&total, &self.denominator)?, self.parts.steps))
    }
}
