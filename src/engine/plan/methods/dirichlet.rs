//! Sums a multiplicative function by its Dirichlet series. `math::sums::dirichlet` has the
//! algorithm.

use dashu_int::IBig;

use crate::base::control::{Control, Interrupt};
use crate::engine::plan::method::{Limits, Method, Run, Task};
use crate::engine::plan::sums::Prefix;
use crate::engine::plan::wording::Wording;
use crate::math::sums::dirichlet::Sum;

pub struct DirichletSeries {
    coefficient: IBig,
    sum: Sum,
}

impl Method for DirichletSeries {
    fn name() -> &'static str {
        "dirichlet"
    }

    fn plan(task: Task, limits: Limits) -> Option<Self> {
        let Task::Multiplicative(Prefix { term, coefficient, limit, modulus }) = task else {
            return None;
        };
        term.slopes.is_none().then_some(())?;
        let sum = Sum::new(&term.function, limit, modulus, limits.memory).ok()?;
        Some(Self { coefficient: coefficient.clone(), sum })
    }

    fn cost(&self) -> f64 {
        self.sum.cost()
    }

    fn describe(&self, _: &Wording) -> String {
        self.sum.describe()
    }

    fn run(self: Box<Self>, run: &mut Run, control: &Control) -> Result<(), Interrupt> {
        run.total += self.coefficient * self.sum.run(control)?;
        Ok(())
    }
}
