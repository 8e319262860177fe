//! The list of methods. `docs/internals/adding-a-method.md` says how to add one.

mod almost_primes;
mod counting_engine;
mod dirichlet;
mod factor_sieve;
mod formula;
mod min25;
mod min25_by_class;
mod polynomial_sieve;
mod prime_tables;
mod rough_numbers;
mod stride;
mod value_sieve;

use super::method::{Limits, Method, Task};
pub use counting_engine::CountingEngine;

/// Every method, in the order in which JSON names them.
pub const METHODS: &[Entry] = &[
    entry::<stride::Stride>(),
    entry::<formula::Formula>(),
    entry::<polynomial_sieve::Sieved>(),
    entry::<factor_sieve::FactorAhead>(),
    entry::<counting_engine::CountingEngine>(),
    entry::<prime_tables::PrimeTables>(),
    entry::<min25::Min25>(),
    native::<dirichlet::DirichletSeries>(),
    native::<min25_by_class::Min25ByClass>(),
    native::<almost_primes::ByFactorCount>(),
    native::<rough_numbers::Legendre>(),
    native::<value_sieve::FactorValues>(),
];

pub struct Entry {
    pub name: fn() -> &'static str,
    plan: fn(Task, Limits) -> Option<Box<dyn Method>>,
}

const fn entry<M: Method + 'static>() -> Entry {
    Entry { name: M::name, plan: |task, limits| Some(Box::new(M::plan(task, limits)?)) }
}

/// Registers a method that the page leaves out.
const fn native<M: Method + 'static>() -> Entry {
    if super::IS_COMPLETE { entry::<M>() } else { Entry { name: M::name, plan: |_, _| None } }
}

/// One task of a plan, and the method that was chosen for it.
pub struct Step {
    /// The method's index in [`METHODS`].
    pub index: usize,
    pub method: Box<dyn Method>,
    /// Whether `explain` leaves the step's sentence out, unless the plan has no other.
    pub is_minor: bool,
}

impl Step {
    /// Offers the task to every method, and takes the cheapest plan.
    pub fn cheapest(task: Task, limits: Limits) -> Option<Self> {
        let steps = METHODS.iter().enumerate().filter_map(|(index, entry)| {
            Some(Self { index, method: (entry.plan)(task, limits)?, is_minor: false })
        });
        steps.min_by_key(|step| limits.rank([step.name()].into_iter(), step.method.cost()))
    }

    pub fn name(&self) -> &'static str {
        (METHODS[self.index].name)()
    }
}
