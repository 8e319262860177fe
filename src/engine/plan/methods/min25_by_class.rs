//! Sums any multiplicative or additive function with the Min_25 sieve, from its values at prime powers.

use dashu_int::IBig;

use crate::base::control::{Control, Interrupt};
use crate::engine::plan::method::{Limits, Method, Run, Task};
use crate::engine::plan::sums::Prefix;
use crate::engine::plan::wording::Wording;
use crate::math::sums::dirichlet::Prime;
use crate::math::sums::min25::ByClass;

pub struct Min25ByClass {
    coefficient: IBig,
    /// The primes are told apart by their remainder modulo this.
    classes: u64,
    /// Whether only the primes and their powers add anything.
    is_over_primes: bool,
    sum: ByClass,
}

impl Method for Min25ByClass {
    fn name() -> &'static str {
        "min25_by_class"
    }

    fn plan(task: Task, limits: Limits) -> Option<Self> {
        let Task::Multiplicative(Prefix { term, coefficient, limit, modulus }) = task else {
            return None;
        };
        let sum =
            ByClass::new(&term.function, term.slopes.as_ref(), limit, modulus, limits.memory)?;
        let mut classes = term.function.rows().filter(|it| matches!(it.0, Prime::Class(_)));
        let is_over_primes =
            term.slopes.is_some() && classes.all(|it| it.1[1..].iter().all(|it| it.is_zero()));
        Some(Self {
            is_over_primes,
            coefficient: coefficient.clone(),
            classes: term.function.modulus(),
            sum,
        })
    }

    fn cost(&self) -> f64 {
        self.sum.cost
    }

    fn describe(&self, wording: &Wording) -> String {
        let classes = match self.classes {
            1 => String::new(),
            modulus => format!(" by their remainder modulo {modulus}"),
        };
        if self.is_over_primes {
            return format!(
                "Min_25 sieve: its tables add up the primes' values{classes} without listing them. They start from the totals of all the integers, and take away the multiples of each small prime."
            );
        }
        let name = wording.0;
        format!(
            "Min_25 sieve: the item follows from its values at the prime powers of {name}. It writes {name} as m times its largest prime, visits each m, and takes all the primes for that m at once from tables{classes}."
        )
    }

    fn run(self: Box<Self>, run: &mut Run, control: &Control) -> Result<(), Interrupt> {
        run.total += self.coefficient * self.sum.run(control)?;
        Ok(())
    }
}
