//! A formula for an inner loop. It is found once, with the values that change from run to run as
//! unknowns, and then serves every run.

use std::collections::BTreeMap;

use dashu_int::{IBig, UBig};

use super::algebra::{Atom, Bounds, Expr, Interval, Monomial, Operation, Printer, Variable};
use super::method::{Runner, compiled, into_integer};
use super::reading::{Effort, Input, Nest, Parameters, read};
use super::route::{Parts, Way};
use super::search::Search;
use crate::base::error::Result;
use crate::engine::plan::query::{Goal, Speculator};
use crate::lang::program::{Kind, Node};
use crate::lang::value::{Members, Value};

const MAX_SIZE: usize = 600;
/// The nanoseconds that the plain evaluator takes for one operation of a formula.
const COST_PER_OPERATION: usize = 10;

pub struct Formula {
    /// The parameters are in the first slots.
    node: Node,
    pub cost: usize,
    parameters: Parameters,
    /// The formula holds only for this kind of loop, and while the other inputs have these values.
    kind: (Goal, Members, Option<UBig>),
    inputs: BTreeMap<Input, Value>,
}

/// Whether two inputs are the same number or truth. Unlike `==`, it tells 2.0 from 2. It is false
/// for any other value, even with itself, since a list could take long to compare.
pub fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a == b && a.is_real() == b.is_real(),
        (Value::Bool(a), Value::Bool(b)) => a == b,
        _ => false,
    }
}

fn flattened(parts: &Parts) -> Option<Expr> {
    let terms = parts.terms.iter().map(|(factor, route)| match route.as_ref().map(|it| &it.way) {
        None => Some(factor.clone()),
        Some(Way::Rewrite(parts)) => Some(factor * flattened(parts)?),
        Some(Way::Method(_)) => None,
    });
    terms.sum::<Option<Expr>>().filter(|it| it.size() <= MAX_SIZE)
}

/// Makes each total of primes end at 0 where a test in its term fails. Every factor of a term is
/// evaluated, so the formula would otherwise count primes that the loop never reaches.
fn guarded(expr: &Expr) -> Expr {
    let of_group = |(tests, rest): (Monomial, Expr)| {
        let tests = Expr::from(tests);
        let rest = rest.map(|atom| match atom.parts() {
            (Operation::Total(_), [low, high]) => {
                Expr::from(Atom::new(atom.operation().clone(), vec![low.clone(), high * &tests]))
            }
            _ => Expr::from(atom.clone()),
        });
        rest * tests
    };
    expr.collected(Atom::is_test).into_iter().map(of_group).sum()
}

impl Formula {
    pub fn find(
        nest: &Nest,
        parameters: &Parameters,
        budget: f64,
        speculator: &mut dyn Speculator,
    ) -> Result<Option<Self>> {
        let reading = read(nest, parameters, Effort::default(), speculator)?.ok();
        let Some(reading) = reading.filter(|it| it.denominator.is_one()) else { return Ok(None) };
        let parts = Search::new(speculator, &reading.names, budget, None)
            .for_a_formula()
            .total(reading.sums)?;
        let Some(expr) = parts.as_ref().and_then(flattened) else { return Ok(None) };
        let variables = (Variable::FIRST_PARAMETER..).map(Variable).take(parameters.len());
        let bounds = Bounds(variables.clone().zip(parameters.values().cloned()).collect());
        // A total of primes is the only loop that may be left, since it is never slower than the loop.
        let has_loop = expr.all_atoms().iter().any(|atom| match atom.parts() {
            (Operation::Total(function), [_, high]) => {
                function.as_prime_power().is_none_or(|it| it > 1) || bounds.of(high).bits() > 64
            }
            (Operation::Function(function), _) => !Printer::has_word_for(*function),
            (operation, _) => matches!(operation, Operation::Convolution(..)),
        });
        if has_loop || !reading.inputs.values().all(|it| is_same(it, it)) {
            return Ok(None);
        }
        let clauses: String =
            variables.map(|it| format!(" for {} in [0]", reading.names.of(it))).collect();
        let text = format!(
            "[({}){clauses} for unused in [0]]",
            Printer::new(&reading.names, &bounds).expr(&guarded(&expr))
        );
        let root = compiled(&text, &reading.names, speculator.work().control)?.roots.remove(0);
        let Kind::Comprehension(code) = root.kind else { return Ok(None) };
        let (parameters, cost) = (parameters.clone(), COST_PER_OPERATION * (expr.size() + 20));
        let kind = (nest.query.goal, nest.range.members, nest.modulus.clone());
        Ok(Some(Self { node: code.item, cost, parameters, kind, inputs: reading.inputs }))
    }

    /// Returns None if the formula does not hold for this run.
    pub fn total(&self, nest: &Nest, runner: &mut dyn Runner) -> Result<Option<IBig>> {
        let value = |input: &Input| input.value(nest.query, nest.range, runner);
        let (goal, members, modulus) = &self.kind;
        let holds = (goal, members, modulus)
            == (&nest.query.goal, &nest.range.members, &nest.modulus)
            && self
                .inputs
                .iter()
                .all(|(input, then)| value(input).is_some_and(|now| is_same(&now, then)));
        let argument = |(input, interval): (_, &Interval)| {
            value(input).filter(|it| it.to_integer().is_some_and(|it| interval.contains(&it)))
        };
        let Some(frame) = holds.then(|| self.parameters.iter().map(argument).collect()).flatten()
        else {
            return Ok(None);
        };
        runner.work().charge(self.cost)?;
        into_integer(&runner.call(&self.node, frame)?).map(Some)
    }
}
