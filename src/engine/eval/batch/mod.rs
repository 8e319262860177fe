//! The batch evaluator: vectorised execution, as in MonetDB/X100 and DuckDB.
//!
//! The tree is traversed once for a batch of up to 1,024 items, and each node is a tight loop over a
//! column of machine numbers. Filters and conditionals narrow the batch; short inner loops widen it.
//!
//! Nothing here has an effect or reports an error, and a batch's cost is bounded. So it is safe
//! to evaluate what the plain evaluator might never reach: a lane that goes wrong is a fallback, and
//! the plain evaluator does that one item again.

mod branches;
mod calls;
mod comprehension;
mod invariants;
mod lanes;
mod membership;
mod modular;
mod rearranging;
mod sequences;
mod tabulated;
mod trial_division;

use std::rc::Rc;

pub use comprehension::{Item, Yield};
use lanes::Batch;

use super::{Evaluator, MAX_CALLS};
use crate::base::error::{self, Error};
use crate::base::pages;
use crate::engine::plan;
use crate::lang::builtins::Divisors;
use crate::lang::builtins::digits::undigits_of_rows;
use crate::lang::column::{Column, Scalar};
use crate::lang::program::{Clause, Kind, Node};
use crate::lang::value::{Comparison, Operator, Value};

/// A batch is abandoned past this cost, which is about 30 ms.
const MAX_BATCH_COST: u64 = 1 << 25;
/// A node costs this much, plus one for each lane.
const COST_PER_NODE: usize = 50;
/// Nodes and clauses may nest this deep, which keeps a batch within the stack's red zone.
const MAX_DEPTH: usize = 200;

enum Halt {
    /// The batch has too much work in it, though a narrower one may not.
    TooMuch,
    Interrupted(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Interrupted(error)
    }
}

type Result<T> = std::result::Result<T, Halt>;

struct BatchEvaluator<'e, 'a> {
    outer: &'e mut Evaluator<'a>,
    /// The cost at which to give up.
    deadline: u64,
    /// The frame of the loop that the batch belongs to. There is none within a recursive call, which
    /// may reach the same loop with other variables.
    frame: Option<usize>,
    depth: usize,
}

impl Evaluator<'_> {
    /// Runs a loop's body on a batch. `variable` is the slot of the loop's variable, and its value
    /// in each lane. Returns None if that is too much work for one batch.
    pub(super) fn run_batch(
        &mut self,
        clauses: &[Clause],
        item: Item,
        frame: usize,
        (slot, values): (usize, Column),
    ) -> error::Result<Option<Yield>> {
        // Only the plain evaluator counts calls, so it makes those that are near the limit.
        if self.calls.depth + MAX_DEPTH > MAX_CALLS {
            return Ok(None);
        }
        pages::keep_freed_memory();
        self.with_stack(|outer| {
            let (stack, deadline) =
                (std::mem::take(&mut outer.stack), outer.work.cost() + MAX_BATCH_COST);
            let batch = Batch::over(&stack[frame..], values.lanes(), vec![(slot, Rc::new(values))]);
            let result = BatchEvaluator { outer, deadline, frame: Some(frame), depth: 0 }
                .body(clauses, item, &batch);
            drop(batch);
            outer.stack = stack;
            match result {
                Ok(items) => Ok(Some(items)),
                Err(Halt::TooMuch) => Ok(None),
                Err(Halt::Interrupted(error)) => Err(error),
            }
        })
    }

    /// Evaluates an expression with no variable in it. Returns None if it fails or would take long.
    pub(super) fn try_quickly(&mut self, node: &Node) -> error::Result<Option<Value>> {
        let (item, frame) = (Item { node, modulus: None }, self.stack.len());
        let found = self.run_batch(&[], item, frame, (0, Column::fallbacks(1)))?;
        Ok(found.filter(|it| it.fallbacks.is_empty()).map(|it| it.items.item(0)))
    }
}

impl BatchEvaluator<'_, '_> {
    /// Accounts for one pass over so many lanes.
    fn charge(&mut self, lanes: usize) -> Result<()> {
        self.outer.work.charge(COST_PER_NODE + lanes)?;
        if self.outer.work.cost() > self.deadline { Err(Halt::TooMuch) } else { Ok(()) }
    }

    fn deeper<T>(&mut self, lanes: usize, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.charge(lanes)?;
        if self.depth == MAX_DEPTH {
            return Err(Halt::TooMuch);
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    fn evaluate(&mut self, node: &Node, batch: &Batch) -> Result<Rc<Column>> {
        match &node.kind {
            _ if batch.lanes == 0 => Ok(Rc::new(Column::Ints(Vec::new()))),
            Kind::Constant(value) => Ok(Rc::new(sequences::constant(value, batch.lanes))),
            Kind::Slot(slot) => Ok(batch.slot(*slot)),
            _ if let Some(index) = self.outer.invariants.find(node, self.frame) => {
                self.invariant(index, node, batch)
            }
            _ if plan::IS_COMPLETE
                && !self.outer.tabulations.is_empty()
                && let Some(values) = self.tabulated(node, batch)? =>
            {
                Ok(values)
            }
            _ => self.deeper(batch.lanes, |it| it.operation(node, batch)),
        }
    }

    fn operation(&mut self, node: &Node, batch: &Batch) -> Result<Rc<Column>> {
        let lanes = batch.lanes;
        Ok(Rc::new(match &node.kind {
            Kind::Constant(_) | Kind::Slot(_) => return self.evaluate(node, batch),
            Kind::Negate(inner) => Column::Same(Scalar::Int(0), lanes)
                .apply(Operator::Subtract, &*self.evaluate(inner, batch)?),
            Kind::Not(inner) => match &*self.evaluate(inner, batch)? {
                Column::Truths(truths) => {
                    Column::Truths(truths.iter().map(|truth| !truth).collect())
                }
                other => {
                    other.compare(Comparison::Equal, &Column::Same(Scalar::Truth(false), lanes))
                }
            },
            Kind::Chain(chain) => {
                let mut total = self.evaluate(&chain.first, batch)?;
                for (operator, operand) in &chain.rest {
                    self.charge(lanes)?;
                    total = Rc::new(total.apply(*operator, &*self.evaluate(operand, batch)?));
                }
                return Ok(total);
            }
            Kind::Modulo(operands) => self.modulo(operands, batch)?,
            Kind::Logic(decisive, operands) => self.logic(*decisive, &operands.0, batch)?,
            Kind::Compare(sign, sides) => {
                match (&*self.evaluate(&sides[0], batch)?, &*self.evaluate(&sides[1], batch)?) {
                    (Column::Rows(left), Column::Rows(right)) => {
                        self.compare_rows(*sign, left, right)?
                    }
                    (left, right) => left.compare(*sign, right),
                }
            }
            Kind::Conditional(conditional) => {
                return self.conditional(conditional, batch, &|it, side, _, batch| {
                    it.evaluate(side, batch)
                });
            }
            Kind::Range(ends) => self.range(ends, batch)?,
            Kind::Primes(members, bounds) => self.primes(*members, bounds, batch)?,
            Kind::List(items) => {
                let items = self.each(&items.0, batch)?;
                Column::Rows(self.list(&items, lanes)?)
            }
            Kind::Comprehension(code) => self.comprehension(code, batch)?,
            Kind::Apply(apply) => {
                let arguments = self.each(&apply.arguments, batch)?;
                let arguments: Vec<_> = arguments.iter().map(Rc::as_ref).collect();
                apply.function.on_columns(&mut self.outer.work, &arguments)?
            }
            Kind::Fold(fold, operand) => self.fold(*fold, operand, batch)?,
            Kind::Take(end, operands) => self.take(*end, operands, batch)?,
            Kind::Divisors(n) => {
                let n = self.evaluate(n, batch)?;
                Column::Rows(Divisors::lists(&mut self.outer.work, &n)?)
            }
            Kind::Sort(operand) => self.rearranged(operand, batch, |row| row.sort_unstable())?,
            Kind::Unique(operand) => self.rearranged(operand, batch, rearranging::unique)?,
            Kind::Reverse(operand) => self.rearranged(operand, batch, |row| row.reverse())?,
            Kind::Tally(operand) => self.tally(operand, batch)?,
            Kind::Join(parts) => self.joined(&parts.0, batch)?,
            Kind::Undigits(operands) => {
                let rows = self.rows(&operands[0], batch)?;
                undigits_of_rows(&self.packed(&rows)?, &*self.evaluate(&operands[1], batch)?)
            }
            Kind::Cell(cell) => self
                .rows(&cell.row, batch)?
                .pick(|_, len| (len == cell.width as i64).then_some(cell.index as i64)),
            Kind::Member(operands) => {
                let items = self.evaluate(&operands[0], batch)?;
                self.are_members(&items, &operands[1], batch)?
            }
            Kind::Index(parts) => return self.indexed(&parts.0, batch),
            Kind::Call(function, arguments) => {
                return self.call(*function as usize, &arguments.0, batch, None);
            }
            Kind::From(_)
            | Kind::Random(_)
            | Kind::Read(_)
            | Kind::Rows(_)
            | Kind::Special(_)
            | Kind::Fail(_) => Column::fallbacks(lanes),
        }))
    }

    fn each(&mut self, nodes: &[Node], batch: &Batch) -> Result<Vec<Rc<Column>>> {
        nodes
            .iter()
            .map(|node| self.charge(batch.lanes / 4).and_then(|()| self.evaluate(node, batch)))
            .collect()
    }
}

/// Translates lanes of a child batch into lanes of its parent. `outer` gives the parent's lane for
/// each of the child's.
fn composed(outer: &[u32], mut inner: Vec<u32>) -> Vec<u32> {
    inner.iter_mut().for_each(|lane| *lane = outer[*lane as usize]);
    inner
}
