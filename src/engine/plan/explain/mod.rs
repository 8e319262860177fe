//! `explain EXPR`: finds the loops of an expression, and reports the plans that a run would
//! make. No loop is run.

mod divisors;
mod loops;
mod nodes;
mod report;
mod stretches;

pub use report::Explained;

use super::normal;
use super::query::Speculator;
use super::tabulation::Tabulation;
use crate::base::error::{Result, Span};
use crate::lang::program::{Node, Program};
use crate::lang::value::{Number, Value};
use crate::lang::workspace::Workspace;
use report::settle;

struct Explainer<'x, 'a> {
    program: &'x Program<'x>,
    evaluator: &'x mut dyn Speculator<'a>,
    is_planning: bool,
    explained: Vec<Explained>,
    /// The slots whose values are known. A loop's variable is taken to have its middle value.
    frame: Vec<Option<Value>>,
    /// The definitions whose bodies are being explained.
    open_calls: Vec<usize>,
    calls: usize,
    open_loops: usize,
    open_nodes: usize,
    /// The modulus that the present node is evaluated under, with its sign.
    modulus: Option<Number>,
    /// The invariants that have been explained outside their loops.
    hoisted: Vec<Span>,
    /// The parts of the open loops that come from their values at prime powers.
    tabulations: Vec<Tabulation>,
    /// Whether a loop over a range is open. Its estimate includes any inner loop over factors.
    is_in_range: bool,
}

impl<'a> Speculator<'a> for Explainer<'_, 'a> {
    fn work(&mut self) -> &mut Workspace<'a> {
        self.evaluator.work()
    }

    fn slot(&self, index: usize) -> Option<Value> {
        self.frame[index].clone()
    }

    fn is_invariant(&self, node: &Node, _: usize) -> bool {
        self.hoisted.contains(&node.span)
    }

    fn speculate(&mut self, node: &Node) -> Result<Option<Value>> {
        self.evaluator.speculate(node)
    }
}

pub fn explain(
    program: &Program,
    is_planning: bool,
    evaluator: &mut dyn Speculator,
) -> Result<Vec<Explained>> {
    let (explained, open_calls, calls, open_loops, open_nodes) = Default::default();
    let frame = vec![None; program.slots];
    let mut explainer = Explainer {
        program,
        evaluator,
        is_planning,
        explained,
        frame,
        open_calls,
        calls,
        open_loops,
        open_nodes,
        modulus: None,
        hoisted: Vec::new(),
        tabulations: Vec::new(),
        is_in_range: false,
    };
    explainer.visit(&program.roots[0], None)?;
    settle(&mut explainer.explained);
    Ok(explainer.explained)
}

impl Explainer<'_, '_> {
    fn constant(&mut self, node: &Node) -> Result<Option<Value>> {
        normal::constant(self.program, node, self)
    }

    fn tell(&mut self, heading: String, explained: Explained) {
        self.explained.push(Explained { heading, depth: self.open_loops, ..explained });
    }
}
