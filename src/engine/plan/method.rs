//! What a method is, and the tasks that the planner offers to methods.

use dashu_int::IBig;

use super::candidates::Candidates;
use super::normal::{Class, Leaf};
use super::sums::{Prefix, PrimeSums, Sum, Term};
use super::window_sieve::WindowSieve;
use super::wording::Wording;
use crate::base::control::{Control, Interrupt};
use crate::lang::workspace::Engines;

/// An algorithm that the planner can choose. A value of the type is its plan for one task.
pub trait Method {
    /// The method's name in JSON.
    fn name() -> &'static str
    where
        Self: Sized;

    /// Plans the task, or returns None if the method does not apply to it.
    fn plan(task: Task, limits: Limits) -> Option<Self>
    where
        Self: Sized;

    /// Estimates the nanoseconds that one core takes to run the plan.
    fn cost(&self) -> f64;

    /// Estimates the nanoseconds that the plan takes off the loop's body.
    fn saving(&self) -> f64 {
        0.0
    }

    /// The method's sentence in `explain`.
    fn describe(&self, wording: &Wording) -> String;

    /// Adds to the run's total, or gives it a sieve. Progress is reported to `control`.
    fn run(self: Box<Self>, run: &mut Run, control: &Control) -> Result<(), Interrupt>;
}

/// A part of a loop's normal form. The first four are totals. The others serve a loop whose
/// body still runs.
#[derive(Clone, Copy)]
pub enum Task<'t> {
    /// Add up polynomials over residue classes.
    Polynomials(&'t [Term]),
    /// Add up polynomials over the n at which other polynomials are prime. If those primes all
    /// come from one range, the second field is the same task as sums over that range.
    Primes(&'t [Term], Option<&'t PrimeSums>),
    /// Add up sums that depend on the factorisation of n. Each runs from 2 to a limit, over the n
    /// whose primes all lie in one range.
    Factorisations(&'t [Sum]),
    /// Add up one term of a multiplicative reading, from 1 to a limit.
    Multiplicative(Prefix<'t>),
    /// List the n that are in any of these sets.
    Candidates(&'t [Candidates]),
    /// Factor ahead what the body factors. Nearly every n that is visited is a member of `hull`,
    /// and all lie between its ends.
    Factorings { leaves: &'t [Leaf], hull: &'t Class },
    /// Do the same for the polynomials of a higher degree.
    PolynomialFactorings { leaves: &'t [Leaf], hull: &'t Class },
}

#[derive(Clone, Copy)]
pub struct Limits {
    /// The bytes that a plan may take.
    pub memory: usize,
    /// The nanoseconds that finding a plan may take.
    pub budget: f64,
    /// Tests name a method here to have it used wherever it applies, whatever it costs.
    pub forced: Option<&'static str>,
}

impl Limits {
    /// Sort key: a plan with the forced method first, then the lowest cost.
    pub fn rank(self, mut names: impl Iterator<Item = &'static str>, cost: f64) -> (bool, u64) {
        (!names.any(|name| Some(name) == self.forced), cost.abs().to_bits())
    }
}

/// What the methods of one plan share as they run.
pub struct Run<'r> {
    pub engines: &'r mut Engines,
    pub total: IBig,
    pub sieves: Vec<Box<dyn WindowSieve>>,
}
