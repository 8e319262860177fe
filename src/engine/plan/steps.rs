//! A plan as the steps that were chosen for it, and how they are run.

use dashu_int::{IBig, UBig};

use super::method::{Limits, Run};
use super::methods::Step;
use super::windows::Windows;
use crate::base::control::{Control, Steps};
use crate::base::error::Result;
use crate::lang::value::Number;
use crate::lang::workspace::Workspace;

/// The methods that were chosen for one run of a loop.
pub struct Plan {
    pub(super) steps: Vec<Step>,
    /// A plan with no windows is a total, which never runs the loop's body.
    pub(super) windows: Option<Windows>,
    /// The total is what the steps add up to, divided by this.
    pub(super) denominator: UBig,
}

pub enum Outcome {
    Total(IBig),
    /// The total of a query that allows a fraction.
    Fraction(Number),
    /// The sieves are set up, and the evaluator is to run the windows.
    Windows(Windows),
}

impl Plan {
    pub(super) fn new(steps: Vec<Step>, windows: Option<Windows>) -> Self {
        Self { steps, windows, denominator: UBig::ONE }
    }

    pub(super) fn rank(&self, limits: Limits) -> (bool, u64) {
        limits.rank(self.steps.iter().map(Step::name), self.cost())
    }

    pub fn is_total(&self) -> bool {
        self.windows.is_none()
    }

    pub fn cost(&self) -> f64 {
        let of_steps = || self.steps.iter().map(|step| step.method.cost()).sum();
        self.windows.as_ref().map_or_else(of_steps, |windows| windows.cost)
    }

    /// Returns the indexes of the plan's methods in the list of methods, sorted and distinct. Every
    /// loop by windows has a step that lists its candidates. If that step sieves nothing, it is
    /// left out, unless it is the only one.
    pub fn methods(&self) -> Vec<usize> {
        let counts = |it: &&Step| !it.is_minor || self.windows.is_none() || self.steps.len() == 1;
        let mut methods: Vec<_> = self.steps.iter().filter(counts).map(|it| it.index).collect();
        methods.sort_unstable();
        methods.dedup();
        methods
    }

    /// Works out a total, whose progress goes to `control`, or sets up the sieves of the windows.
    pub fn run(self, work: &mut Workspace, control: &Control) -> Result<Outcome> {
        let (is_total, silent) = (self.windows.is_none(), control.part(0.0, 0.0));
        if is_total { work.charge(self.cost().min(1e9) as usize) } else { work.poll() }?;
        let mut progress = Steps::new(if is_total { control } else { &silent }, self.cost());
        let mut run = Run { engines: work.engines, total: IBig::ZERO, sieves: Vec::new() };
        for Step { method, .. } in self.steps {
            let control = progress.next(method.cost());
            method.run(&mut run, &control)?;
        }
        Ok(match self.windows {
            None if super::IS_COMPLETE && !(&run.total % self.denominator.as_ibig()).is_zero() => {
                Outcome::Fraction(Number::quotient(&run.total, self.denominator.as_ibig())?)
            }
            None => Outcome::Total(run.total / self.denominator),
            Some(windows) => Outcome::Windows(windows.start(run.sieves)),
        })
    }
}
