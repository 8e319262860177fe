//! Sums polynomials over the primes in residue classes, from the sums of their powers.

use crate::base::control::{Control, Interrupt};
use crate::engine::plan::method::{Limits, Method, Run, Task};
use crate::engine::plan::sums::PrimeSums;
use crate::engine::plan::wording::Wording;
use crate::math::sums::power_sums::Query;

pub struct PrimeTables {
    sums: PrimeSums,
    query: Query,
    memory: usize,
    cost: f64,
}

impl Method for PrimeTables {
    fn name() -> &'static str {
        "prime_tables"
    }

    fn plan(task: Task, limits: Limits) -> Option<Self> {
        let Task::Primes(_, Some(sums)) = task else { return None };
        // The counting engine is always quicker where it applies.
        (!sums.is_plain()).then_some(())?;
        let (lo, hi) = (sums.low.try_into().ok()?, sums.high.try_into().ok()?);
        let query = Query { lo, hi, modulus: sums.modulus, powers: sums.powers.clone() };
        let memory = limits.memory;
        Some(Self { cost: query.cost(memory)?, sums: sums.clone(), query, memory })
    }

    fn cost(&self) -> f64 {
        self.cost
    }

    fn describe(&self, _: &Wording) -> String {
        let what = match self.query.powers[..] {
            [0] => "counts the primes",
            [1] | [0, 1] => "adds up the primes",
            _ => "adds up powers of the primes",
        };
        let classes = match self.query.modulus {
            1 => String::new(),
            modulus => format!(" by their remainder modulo {modulus}"),
        };
        format!(
            "Prime tables: it {what}{classes} without listing them. It starts from the totals of all the integers, and takes away the multiples of each small prime."
        )
    }

    fn run(self: Box<Self>, run: &mut Run, control: &Control) -> Result<(), Interrupt> {
        run.total += self.sums.total(&self.query.run(self.memory, control)?);
        Ok(())
    }
}
