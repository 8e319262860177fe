//! `X % M`, reduced as it goes in the lanes where X itself does not fit.

use std::rc::Rc;

use super::{Batch, BatchEvaluator, Result};
use crate::lang::builtins::powers_modulo;
use crate::lang::column::{Column, Scalar};
use crate::lang::program::{Kind, Node};
use crate::lang::value::Operator;

impl BatchEvaluator<'_, '_> {
    pub(super) fn modulo(
        &mut self,
        [dividend, modulus]: &[Node; 2],
        batch: &Batch,
    ) -> Result<Column> {
        let modulus = self.evaluate(modulus, batch)?;
        Ok(self.reduced_if_need_be(dividend, &modulus, batch)?.apply(Operator::Remainder, &modulus))
    }

    /// Gives the node's values or, in the lanes where those do not fit, congruent integers.
    pub(super) fn reduced_if_need_be(
        &mut self,
        node: &Node,
        modulus: &Column,
        batch: &Batch,
    ) -> Result<Rc<Column>> {
        let exact = self.evaluate(node, batch)?;
        if exact.fallback_lanes().is_empty() || matches!(*exact, Column::Rows(_)) {
            return Ok(exact);
        }
        let modulus =
            modulus.map(|it| if let Scalar::Int(1..) = it { it } else { Scalar::Fallback });
        let reduced = self.reduced(node, &modulus, batch)?;
        Ok(Rc::new(Column::from_dyn(batch.lanes, &mut |lane| match exact.scalar(lane) {
            Scalar::Fallback => reduced.scalar(lane),
            exact => exact,
        })))
    }

    /// Gives the node's values modulo the modulus. A lane that is no integer falls back.
    pub(super) fn reduced(
        &mut self,
        node: &Node,
        modulus: &Column,
        batch: &Batch,
    ) -> Result<Rc<Column>> {
        let residues = |values: Rc<Column>| {
            let integer = |value: Scalar| value.as_i128().map_or(Scalar::Fallback, |_| value);
            Rc::new(values.map(integer).apply(Operator::Remainder, modulus))
        };
        self.deeper(10 * batch.lanes, |it| match &node.kind {
            _ if let Some(values) = it.invariant_residue(node, modulus) => Ok(residues(values)),
            Kind::Chain(chain) if let [(Operator::Power, exponent)] = &chain.rest[..] => {
                let (base, exponent) =
                    (it.reduced(&chain.first, modulus, batch)?, it.evaluate(exponent, batch)?);
                Ok(Rc::new(powers_modulo(&mut it.outer.work, &base, &exponent, modulus)?))
            }
            Kind::Chain(chain) if chain.rest.iter().all(|link| link.0.respects_congruence()) => {
                let mut total = it.reduced(&chain.first, modulus, batch)?;
                for (operator, operand) in &chain.rest {
                    let right = it.reduced(operand, modulus, batch)?;
                    total =
                        Rc::new(total.apply(*operator, &right).apply(Operator::Remainder, modulus));
                }
                Ok(total)
            }
            Kind::Conditional(conditional) => {
                it.conditional(conditional, batch, &|it, side, lanes, batch| {
                    it.reduced(
                        side,
                        &modulus.gather(lanes.iter().map(|&lane| lane as usize)),
                        batch,
                    )
                })
            }
            Kind::Call(function, arguments) => {
                it.call(*function as usize, &arguments.0, batch, Some(modulus)).map(residues)
            }
            _ => it.evaluate(node, batch).map(residues),
        })
    }
}
