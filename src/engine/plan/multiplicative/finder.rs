//! Finds the parts of a loop's body that are multiplicative or additive functions of one integer, such
//! as a user's own totient.

use std::sync::Arc;

use super::parts::Part;
use super::tabulate;
use crate::base::error::Result;
use crate::engine::plan::query::{Query, Speculator};
use crate::engine::plan::tabulation::Tabulation;
use crate::lang::builtins::Facts;
use crate::lang::program::{Kind, Node};
use crate::lang::value::{Number, Operator, Value};

/// The evaluator searches the tabulations at each node, so a loop has at most this many.
const MAX_TABULATIONS: usize = 8;
const MAX_DEFINITIONS: usize = 32;
const MAX_DEPTH: usize = 100;
/// The tables reach this many bits further than the loop is expected to need, as `f(f(n))` may.
const SPARE_BITS: usize = 5;

/// Searches the body and the definitions that it calls, for up to `budget` nanoseconds. The numbers
/// that the body factors are expected to have at most so many `bits`.
pub fn tabulations(
    query: &Query,
    bits: usize,
    budget: f64,
    speculator: &mut dyn Speculator,
) -> Result<Vec<Tabulation>> {
    let deadline = speculator.work().cost() + budget as u64;
    let (found, called) = Default::default();
    let mut finder = Finder { query, speculator, bits, deadline, found, called };
    for node in query.nodes() {
        finder.visit(node, query.slot, 0)?;
    }
    let mut done = 0;
    while let Some(&function) = finder.called.get(done) {
        finder.visit(&query.program.functions[function as usize].body, 0, 0)?;
        done += 1;
    }
    Ok(finder.found)
}

struct Finder<'f, 'a> {
    query: &'f Query<'f>,
    speculator: &'f mut dyn Speculator<'a>,
    bits: usize,
    deadline: u64,
    found: Vec<Tabulation>,
    called: Vec<u32>,
}

/// Whether the node is worth reading as a whole. A product is, since `n * product [1 - 1/p ...]`
/// is an integer though its second factor is not.
fn is_candidate(node: &Node) -> bool {
    let has_loop = |kind: &Kind| matches!(kind, Kind::Comprehension(_) | Kind::Call(..));
    let is_fold = |node: &Node| matches!(node.kind, Kind::Fold(..)) && node.contains(&has_loop);
    match &node.kind {
        Kind::Call(..) => true,
        Kind::Chain(chain) => {
            chain.rest.iter().all(|link| link.0 == Operator::Multiply)
                && node.parts().into_iter().any(is_fold)
        }
        _ => is_fold(node),
    }
}

fn slots(node: &Node) -> impl Iterator<Item = usize> {
    let slot = |it: &Node| if let Kind::Slot(slot) = it.kind { Some(slot) } else { None };
    node.descendants().into_iter().filter_map(slot)
}

/// The slots that a node reads and does not bind, sorted.
fn free_slots(node: &Node) -> Vec<usize> {
    let mut free: Vec<_> = slots(node).collect();
    for inner in node.descendants() {
        let Kind::Comprehension(code) = &inner.kind else { continue };
        free.retain(|&slot| code.clauses.iter().all(|it| it.slot() != Some(slot)));
    }
    free.sort_unstable();
    free.dedup();
    free
}

impl<'f> Finder<'f, '_> {
    /// The slots below `first_varying` belong to the loops around this one.
    fn visit(&mut self, node: &'f Node, first_varying: usize, depth: usize) -> Result<()> {
        self.speculator.work().charge(50)?;
        if self.found.len() == MAX_TABULATIONS || depth == MAX_DEPTH {
            return Ok(());
        }
        if is_candidate(node)
            && let Some(tabulation) = self.tabulate(node, first_varying)?
        {
            let argument = tabulation.argument(node);
            self.found.push(tabulation);
            return self.visit(argument, first_varying, depth + 1);
        }
        if let Kind::Call(function, _) = node.kind
            && self.called.len() < MAX_DEFINITIONS
            && !self.called.contains(&function)
        {
            self.called.push(function);
        }
        node.parts().into_iter().try_for_each(|it| self.visit(it, first_varying, depth + 1))
    }

    /// Tries two arguments: the only variable that changes, and the first expression that the node
    /// factors or passes to a definition.
    fn tabulate(&mut self, node: &'f Node, first_varying: usize) -> Result<Option<Tabulation>> {
        if self.speculator.work().cost() >= self.deadline {
            return Ok(None);
        }
        let (free, nodes) = (free_slots(node), node.descendants());
        self.speculator.work().charge(100 * nodes.len())?;
        let (outer, varying) = free.split_at(free.partition_point(|&it| it < first_varying));
        let word = |&slot: &usize| match self.speculator.slot(self.query.frame + slot)? {
            Value::Number(Number::Small(value)) => Some((slot, value)),
            _ => None,
        };
        let assumed: Vec<_> = outer.iter().filter_map(word).collect();
        let is_variable = |it: &&Node| matches!(it.kind, Kind::Slot(slot) if varying == [slot]);
        let variable = nodes.iter().copied().find(is_variable);
        let is_factored = |it: &&&Node| match &it.kind {
            Kind::Apply(apply) => apply.function.facts == Facts::PrimeFactors,
            kind => matches!(kind, Kind::Divisors(_) | Kind::Call(..)),
        };
        let can_be_argument = |it: &&Node| {
            let reads = free_slots(it);
            reads.iter().all(|it| free.contains(it)) && reads.iter().any(|it| varying.contains(it))
        };
        let operand =
            nodes.iter().filter(is_factored).flat_map(|it| it.parts()).find(can_be_argument);
        let limit = u64::MAX >> (64 - (self.bits + SPARE_BITS).min(63));
        for argument in variable.into_iter().chain(operand.filter(|it| !is_variable(it))) {
            // A reading that fails must leave time for the others.
            let budget = self.deadline.saturating_sub(self.speculator.work().cost()) / 2;
            let part = Part { program: self.query.program, node, argument, assumed: &assumed };
            let Some((function, outcome)) = tabulate(&part, limit, budget as f64, self.speculator)?
            else {
                continue;
            };
            if function.degree() * self.bits.min(63) >= i128::BITS as usize {
                return Ok(None);
            }
            // Equal functions share a column of the sieve.
            let mut known = self.found.iter().map(|it| &it.function);
            let function =
                known.find(|it| ***it == function).cloned().unwrap_or(Arc::new(function));
            let argument = nodes.iter().position(|it| std::ptr::eq(*it, argument));
            return Ok(argument.map(|argument| Tabulation {
                address: std::ptr::from_ref(node).addr(),
                span: node.span,
                argument,
                assumed,
                function,
                outcome,
            }));
        }
        Ok(None)
    }
}
