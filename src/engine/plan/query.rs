//! The question that the evaluator puts to the planner, and what the planner may ask in return.

use super::tabulation::Tabulation;
use crate::base::error::{Result, Span};
use crate::lang::builtins::Fold;
use crate::lang::program::{Clause, Kind, Node, Program};
use crate::lang::value::Value;
use crate::lang::workspace::Workspace;

/// A `for` clause over a range, with the clauses and the item that follow it.
#[derive(Clone, Copy)]
pub struct Query<'q> {
    pub program: &'q Program<'q>,
    /// Where the loop's frame starts among the slots of the [`Speculator`].
    pub frame: usize,
    /// The slot that holds the loop's variable.
    pub slot: usize,
    pub clauses: &'q [Clause],
    pub item: &'q Node,
    /// The plain evaluator's cost for one pass through the clauses and the item.
    pub cost: usize,
    pub goal: Goal,
    /// For a sum, any total that is congruent modulo this will do.
    pub modulus: Option<u64>,
    /// Whether the total may be a fraction. That needs a sum with no items but this loop's, since the
    /// order of fractions shows once they meet a real.
    pub allows_fraction: bool,
    /// The parts of the body that the evaluator will take from their values at prime powers.
    pub tabulations: &'q [Tabulation],
}

impl<'q> Query<'q> {
    /// Asks for every item of a loop in the first frame.
    pub fn of(
        program: &'q Program<'q>,
        slot: usize,
        clauses: &'q [Clause],
        item: &'q Node,
        cost: usize,
    ) -> Self {
        let (frame, modulus, allows_fraction, tabulations) = Default::default();
        Self {
            program,
            frame,
            slot,
            clauses,
            item,
            cost,
            goal: Goal::Every,
            modulus,
            allows_fraction,
            tabulations,
        }
    }

    /// The expression of each clause, and then the item.
    pub fn nodes(&self) -> impl Iterator<Item = &'q Node> + use<'q> {
        self.clauses.iter().map(Clause::node).chain([self.item])
    }

    pub fn has_inner_for(&self) -> bool {
        self.clauses.iter().any(|it| matches!(it, Clause::For { .. }))
    }
}

/// What is wanted of a loop's items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Sum,
    Count,
    /// Every item is wanted, in order.
    Every,
    /// The items are wanted in order, until the sink has had enough.
    Search,
}

impl Goal {
    pub fn new(fold: Option<Fold>, needs_end: bool) -> Self {
        match fold {
            Some(Fold::Sum) => Self::Sum,
            Some(Fold::Count) => Self::Count,
            _ if needs_end => Self::Every,
            _ => Self::Search,
        }
    }

    pub fn is_total(self) -> bool {
        matches!(self, Self::Sum | Self::Count)
    }
}

/// What planning needs from the evaluator.
pub trait Speculator<'a> {
    fn work(&mut self) -> &mut Workspace<'a>;

    /// The value in a slot, if it is known.
    fn slot(&self, index: usize) -> Option<Value>;

    /// Whether the node is an invariant of an open loop, and so is worked out only once.
    fn is_invariant(&self, _node: &Node, _frame: usize) -> bool {
        false
    }

    /// Returns the value of such an invariant, if it has been worked out yet.
    fn settled(&self, _node: &Node, _frame: usize) -> Option<Value> {
        None
    }

    /// Evaluates an expression with no variable in it. Returns None if it fails or would take long.
    fn speculate(&mut self, node: &Node) -> Result<Option<Value>>;
}

impl dyn Speculator<'_> + '_ {
    /// Has the evaluator do an operation on constants. Returns None if an operand is not known, or
    /// if the operation fails or would take long.
    pub fn operate(
        &mut self,
        operands: impl IntoIterator<Item = Option<Value>>,
        operation: impl FnOnce(Vec<Node>) -> Kind,
    ) -> Result<Option<Value>> {
        const COST: usize = 500;
        let node = |kind| Node { span: Span::default(), kind };
        let constant = |value: Option<Value>| value.map(Kind::Constant).map(node);
        let Some(nodes) = operands.into_iter().map(constant).collect() else { return Ok(None) };
        self.work().charge(COST)?;
        self.speculate(&node(operation(nodes)))
    }
}
