//! `and`, `or` and conditionals, each part of which is evaluated only in the lanes that reach it.

use std::rc::Rc;

use super::{Batch, BatchEvaluator, Result, composed};
use crate::lang::column::{Column, Scalar};
use crate::lang::program::{Conditional, Kind, Node};
use crate::lang::value::Operator;

/// The lanes that a condition takes, and those that it leaves open. A fallback is in neither list.
struct Split {
    taken: Vec<u32>,
    open: Vec<u32>,
}

impl BatchEvaluator<'_, '_> {
    /// Takes those of the `open` lanes in which the condition has the `wanted` truth.
    fn split(
        &mut self,
        condition: &Node,
        wanted: bool,
        open: &[u32],
        batch: &Batch,
    ) -> Result<Split> {
        self.charge(2 * open.len())?;
        let truths = self.evaluate(condition, &batch.filtered(open))?;
        let [taken, left] = [wanted, !wanted].map(|truth| match truths.lanes_where(truth) {
            lanes if open.len() == batch.lanes => lanes,
            lanes => composed(open, lanes),
        });
        Ok(Split { taken, open: left })
    }

    /// Evaluates `and` or `or`. `decisive` is the truth that stops it, so it is true for `or`.
    pub(super) fn logic(
        &mut self,
        decisive: bool,
        operands: &[Node],
        batch: &Batch,
    ) -> Result<Column> {
        if operands.iter().all(is_cheap)
            && let Some(truths) = self.in_every_lane(decisive, operands, batch)?
        {
            return Ok(Column::Truths(truths));
        }
        let (mut open, mut decided): (Vec<_>, Vec<_>) =
            ((0..batch.lanes as u32).collect(), Vec::new());
        let (last, others) = operands.split_last().expect("`and` and `or` have two operands");
        for operand in others {
            let split = self.split(operand, decisive, &open, batch)?;
            decided.extend(split.taken);
            open = split.open;
        }
        let rest = self.evaluate(last, &batch.filtered(&open))?.only_truths();
        let decision = Column::Same(Scalar::Truth(decisive), decided.len());
        Ok(Column::scatter(batch.lanes, &[(&decided, &decision), (&open, &rest)]))
    }

    /// Evaluates every operand in every lane, with no short circuit. Returns None if any result is
    /// not true or false.
    fn in_every_lane(
        &mut self,
        decisive: bool,
        operands: &[Node],
        batch: &Batch,
    ) -> Result<Option<Vec<bool>>> {
        let mut so_far = vec![!decisive; batch.lanes];
        for operand in operands {
            let Column::Truths(truths) = &*self.evaluate(operand, batch)? else { return Ok(None) };
            let pairs = so_far.iter_mut().zip(truths);
            match decisive {
                true => pairs.for_each(|(so_far, truth)| *so_far |= truth),
                false => pairs.for_each(|(so_far, truth)| *so_far &= truth),
            }
        }
        Ok(Some(so_far))
    }

    /// `evaluate` is given each side that some lane picks, with those lanes and a batch of them.
    pub(super) fn conditional(
        &mut self,
        conditional: &Conditional,
        batch: &Batch,
        evaluate: EvaluateSide<Self>,
    ) -> Result<Rc<Column>> {
        let (mut open, mut sides): (Vec<_>, Vec<_>) =
            ((0..batch.lanes as u32).collect(), Vec::new());
        for [condition, value] in &conditional.arms {
            let split = self.split(condition, true, &open, batch)?;
            sides.push((split.taken, value));
            open = split.open;
            if open.is_empty() {
                break;
            }
        }
        sides.push((open, &conditional.otherwise));
        let mut parts = Vec::new();
        for (lanes, side) in sides.iter().filter(|(lanes, _)| !lanes.is_empty()) {
            let values = evaluate(self, side, lanes, &batch.filtered(lanes))?;
            if lanes.len() == batch.lanes {
                return Ok(values);
            }
            parts.push((lanes, values));
        }
        let parts: Vec<_> = parts.iter().map(|(lanes, values)| (&lanes[..], &**values)).collect();
        Ok(Rc::new(Column::scatter(batch.lanes, &parts)))
    }
}

type EvaluateSide<'f, E> = &'f dyn Fn(&mut E, &Node, &[u32], &Batch) -> Result<Rc<Column>>;

/// Whether the node costs less in every lane than picking out the lanes that reach it would.
fn is_cheap(node: &Node) -> bool {
    let is_leaf = |node: &Node| matches!(node.kind, Kind::Constant(_) | Kind::Slot(_));
    let is_step = |node: &Node| match &node.kind {
        Kind::Chain(chain) => {
            let is_quick = |(operator, operand): &(Operator, Node)| {
                *operator != Operator::Power && is_leaf(operand)
            };
            chain.rest.len() <= 2 && is_leaf(&chain.first) && chain.rest.iter().all(is_quick)
        }
        _ => is_leaf(node),
    };
    matches!(&node.kind, Kind::Compare(_, sides) if sides.iter().all(is_step))
}
