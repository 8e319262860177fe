//! Walks an expression and the definitions that it calls, in search of work to explain.

use super::{Explained, Explainer};
use crate::base::error::{Result, Span, clip};
use crate::engine::plan::IS_COMPLETE;
use crate::engine::plan::method::Method;
use crate::engine::plan::methods::CountingEngine;
use crate::engine::plan::query::{Goal, Query, Speculator};
use crate::engine::plan::ranges::counted_bounds;
use crate::engine::plan::structure::{Remark, as_a_search, remark, without_remainders};
use crate::engine::plan::sums::PrimeSums;
use crate::engine::plan::wording::Wording;
use crate::lang::builtins::Fold;
use crate::lang::program::{Comprehension, Kind, Node};
use crate::lang::value::{End, Number, Value};

/// More loops and calls than this are left out.
const MAX_LOOPS: usize = 100;
const MAX_CALLS: usize = 10_000;
/// Expressions are followed this deep, counting those in the definitions that they call.
const MAX_DEPTH: usize = 400;

/// What is wanted of a sequence whose items are passed on one by one.
pub fn each_item(goal: Option<Goal>) -> Option<Goal> {
    goal.map(|goal| if goal.is_total() { Goal::Every } else { goal })
}

impl Explainer<'_, '_> {
    /// Explains the loops in a node. If the node is a sequence, `goal` is what is wanted of it, and
    /// None means that it is printed.
    pub fn visit(&mut self, node: &Node, goal: Option<Goal>) -> Result<()> {
        self.work().charge(50)?;
        if self.explained.len() >= MAX_LOOPS
            || self.open_nodes == MAX_DEPTH
            || self.hoisted.contains(&node.span)
        {
            return Ok(());
        }
        if IS_COMPLETE && let Some(tabulation) = self.tabulations.iter().find(|it| it.is_of(node)) {
            return self.visit(tabulation.argument(node), Some(Goal::Every));
        }
        let modulus = self.modulus.clone();
        self.modulus
            .take_if(|_| !node.is_reducible() && !matches!(node.kind, Kind::Comprehension(_)));
        // The remark on a recurrence covers the calls in its own body.
        let is_open_call =
            matches!(node.kind, Kind::Call(it, _) if self.open_calls.contains(&(it as usize)));
        if self.is_planning && !is_open_call && !self.folds_trials(node)? && self.remark(node)? {
            self.modulus = modulus;
            return Ok(());
        }
        let outer = (self.open_loops, self.is_in_range, self.tabulations.len());
        self.open_nodes += 1;
        match &node.kind {
            Kind::Comprehension(code) => self.clauses(&code.clauses, code, goal)?,
            Kind::Modulo(operands) => {
                self.visit(&operands[1], Some(Goal::Every))?;
                if let Some(Value::Number(modulus)) = self.constant(&operands[1])? {
                    self.modulus = Some(modulus).filter(|it| it.is_integer() && !it.is_zero());
                }
                self.visit(&operands[0], Some(Goal::Every))?
            }
            Kind::Fold(fold, operand)
                if let Kind::Comprehension(code) = &operand.kind
                    && let Some((clauses, item)) =
                        as_a_search(self.program, *fold, &code.clauses, &code.item) =>
            {
                let code = Comprehension { clauses, item, cost: code.cost };
                self.clauses(&code.clauses, &code, Some(Goal::Search))?
            }
            Kind::Fold(Fold::Sum, operand) if let Some(code) = self.unreduced(operand) => {
                self.clauses(&code.clauses, &code, Some(Goal::Sum))?
            }
            Kind::Fold(fold, operand) => {
                self.range_total(*fold, node.span, operand)?;
                self.visit(operand, Some(Goal::new(Some(*fold), fold.needs_end())))?
            }
            Kind::Call(function, arguments) => self.call(*function as usize, &arguments.0, goal)?,
            kind => {
                let goal = match kind {
                    Kind::Conditional(_) => goal,
                    Kind::Take(End::First, _) | Kind::Index(_) | Kind::Member(_) => {
                        Some(Goal::Search)
                    }
                    Kind::Unique(_) | Kind::Join(_) => each_item(goal),
                    _ => Some(Goal::Every),
                };
                kind.operands().into_iter().try_for_each(|operand| self.visit(operand, goal))?
            }
        }
        (self.open_nodes, self.open_loops, self.is_in_range) =
            (self.open_nodes - 1, outer.0, outer.1);
        self.tabulations.truncate(outer.2);
        self.modulus = modulus;
        Ok(())
    }

    /// Explains a technique that is not the plan of a loop, such as a recurrence. Returns whether
    /// that explains the whole node.
    fn remark(&mut self, node: &Node) -> Result<bool> {
        let modulus = self.modulus.as_ref().map(Number::abs);
        let Some(Remark { method, sentence, cost, is_whole }) =
            remark(self.program, node, modulus.as_ref(), self)?
        else {
            return Ok(false);
        };
        let (methods, sentences, seconds) = (vec![method], vec![sentence], cost.map(|it| it / 1e9));
        let heading = clip(self.program.text_of(node.span)).into();
        self.tell(heading, Explained { methods, sentences, seconds, ..Explained::default() });
        Ok(is_whole)
    }

    /// The comprehension of a sum under a modulus, if its item has a `%` that the planner drops.
    fn unreduced(&self, operand: &Node) -> Option<Comprehension> {
        let (Kind::Comprehension(code), true) = (&operand.kind, self.is_planning) else {
            return None;
        };
        let query = Query::of(self.program, usize::MAX, &code.clauses, &code.item, code.cost);
        let item = without_remainders(&query, &self.modulus.as_ref()?.abs().floor(), &|slot| {
            self.slot(slot)
        })?;
        Some(Comprehension { item, ..Comprehension::clone(code) })
    }

    fn call(&mut self, index: usize, arguments: &[Node], goal: Option<Goal>) -> Result<()> {
        arguments.iter().try_for_each(|argument| self.visit(argument, Some(Goal::Every)))?;
        self.calls += 1;
        if self.calls > MAX_CALLS || self.open_calls.contains(&index) {
            return Ok(());
        }
        let function = &self.program.functions[index];
        let mut frame = arguments.iter().map(|it| self.constant(it)).collect::<Result<Vec<_>>>()?;
        frame.resize(function.slots, None);
        let outer = std::mem::replace(&mut self.frame, frame);
        let hoisted = std::mem::take(&mut self.hoisted);
        self.open_calls.push(index);
        self.visit(&function.body, goal)?;
        self.hoisted = hoisted;
        self.open_calls.pop();
        self.frame = outer;
        Ok(())
    }

    /// Explains `sum` or `count` of a range of primes, which goes straight to the counting engine.
    fn range_total(&mut self, fold: Fold, span: Span, operand: &Node) -> Result<()> {
        if matches!(fold, Fold::Sum | Fold::Count)
            && let Some(Value::Range(range)) = self.constant(operand)?
            && let Some(bounds) = counted_bounds(&range)
        {
            let engine = CountingEngine(PrimeSums::plain(bounds, (fold == Fold::Sum).into()));
            let explained = Explained {
                methods: vec![CountingEngine::name()],
                sentences: vec![engine.describe(&Wording(""))],
                seconds: Some(engine.cost() / 1e9),
                ..Explained::default()
            };
            self.tell(clip(self.program.text_of(span)).into(), explained);
        }
        Ok(())
    }
}
