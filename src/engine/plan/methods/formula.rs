//! Sums a polynomial over a residue class in closed form, by Newton's forward differences.

use crate::base::control::{Control, Interrupt};
use crate::engine::plan::method::{Limits, Method, Run, Task};
use crate::engine::plan::sums::Term;
use crate::engine::plan::wording::Wording;

pub struct Formula(Vec<Term>);

impl Method for Formula {
    fn name() -> &'static str {
        "formula"
    }

    fn plan(task: Task, _: Limits) -> Option<Self> {
        let Task::Polynomials(terms) = task else { return None };
        Some(Self(terms.to_vec()))
    }

    fn cost(&self) -> f64 {
        self.0.iter().map(|term| 100.0 + 30.0 * (term.weight.degree() + 1).pow(2) as f64).sum()
    }

    fn describe(&self, wording: &Wording) -> String {
        let name = wording.0;
        let total = format!(
            "the total is that of a polynomial in {name}, which its first few terms give exactly"
        );
        match self.0.len() {
            0 => format!("Formula: no {name} in the range adds anything, so the total is 0."),
            1 => format!("Formula: {total}."),
            cases => format!(
                "Formula: the range splits into {cases} cases, by remainder or size. In each {total}."
            ),
        }
    }

    fn run(self: Box<Self>, run: &mut Run, control: &Control) -> Result<(), Interrupt> {
        for Term { class, weight, .. } in self.0 {
            control.check()?;
            run.total += weight.sum(&class.first(), class.modulus, &class.len());
        }
        Ok(())
    }
}
