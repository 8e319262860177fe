//! What a method for a rewritten sum is, and what it may ask of the search and of the evaluator.

use std::rc::Rc;

use dashu_int::IBig;

use super::algebra::{Expr, Names, Sum};
use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::engine::plan::query::{Goal, Query, Speculator};
use crate::lang::compile::{Options, compile};
use crate::lang::program::{Clause, Kind, Node, Program};
use crate::lang::syntax;
use crate::lang::value::Value;
use crate::lang::workspace::Workspace;
use crate::math::sums::dirichlet::Multiplicative;

/// An algorithm for a whole sum. A value of the type is its plan for one sum.
pub trait Method {
    /// The method's name in JSON.
    fn name() -> &'static str
    where
        Self: Sized;

    /// The sum is simplified, and its weight has integer coefficients.
    fn plan(sum: &Sum, planning: &mut dyn Planning) -> Result<Option<Self>>
    where
        Self: Sized;

    /// Estimates the nanoseconds on one core.
    fn cost(&self) -> f64;

    /// The method's sentence in `explain`.
    fn describe(&self) -> String;

    /// The sum in the language, if the method has an order for its loops.
    fn text(&self) -> Option<&str> {
        None
    }

    /// If the method hands its sum to the one-variable planner, JSON names that planner's methods
    /// instead.
    fn delegates(&self) -> &[&'static str] {
        &[]
    }

    /// With a modulus, any number that is congruent to the sum will do.
    fn run(&self, runner: &mut dyn Runner, modulus: Option<u64>, control: &Control)
    -> Result<IBig>;
}

pub trait Planning<'a> {
    fn speculator(&mut self) -> &mut dyn Speculator<'a>;

    fn names(&self) -> &Names;

    /// The bytes that a plan may take.
    fn memory(&self) -> usize;

    /// The cost of the best plan so far for this sum. A costlier one need not be worked out.
    fn ceiling(&self) -> f64;

    /// The cost of the best plan for another sum.
    fn cost_of(&mut self, sum: Sum) -> Result<f64>;

    /// Reads an operation's function from 1 to `limit`.
    fn weight(&mut self, function: &Expr, limit: u64) -> Result<Option<Rc<Weight>>>;
}

/// A function that is the sum of multiples of multiplicative ones, over a denominator.
pub struct Weight {
    pub terms: Vec<(IBig, Multiplicative)>,
    pub denominator: IBig,
}

/// What running a rewritten sum needs from the evaluator.
pub trait Runner<'a>: Speculator<'a> {
    /// Evaluates a program of its own. Its outermost loop is not rewritten again.
    fn run(&mut self, program: &Program, control: &Control) -> Result<Value>;

    /// Evaluates an expression with no loop in it, in a frame that holds these values.
    fn call(&mut self, node: &Node, frame: Vec<Value>) -> Result<Value>;
}

pub fn compiled<'t>(text: &'t str, names: &Names, control: &Control) -> Result<Program<'t>> {
    let options = Options { folds_constants: true, ..Options::default() };
    compile(text, &[&syntax::rule(text)?], options, &*names.captured, control)
}

/// The first loop of a compiled `sum([...])`.
pub fn query_of<'p>(program: &'p Program) -> Option<Query<'p>> {
    let Kind::Fold(_, operand) = &program.roots[0].kind else { return None };
    let Kind::Comprehension(code) = &operand.kind else { return None };
    let [Clause::For { slot, .. }, clauses @ ..] = &code.clauses[..] else { return None };
    Some(Query { goal: Goal::Sum, ..Query::of(program, *slot, clauses, &code.item, code.cost) })
}

/// A speculator with no slots, for a sum that was compiled from its own text.
pub struct Apart<'s, 'a>(pub &'s mut dyn Speculator<'a>);

impl<'a> Speculator<'a> for Apart<'_, 'a> {
    fn work(&mut self) -> &mut Workspace<'a> {
        self.0.work()
    }

    fn slot(&self, _: usize) -> Option<Value> {
        None
    }

    fn speculate(&mut self, node: &Node) -> Result<Option<Value>> {
        self.0.speculate(node)
    }
}

/// Only a written function that is not proved can give another value. The refusal then makes the
/// loop run as it is.
pub fn into_integer(value: &Value) -> Result<IBig> {
    value.to_integer().ok_or_else(|| Error::new("a rewritten sum is not an integer"))
}
