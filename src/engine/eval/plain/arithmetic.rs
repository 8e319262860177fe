//! Evaluates a chain of operators, such as `a + b - c`, from left to right.

use super::{into_number, small};
use crate::base::error::{Place, Result};
use crate::engine::eval::{Evaluator, Operand};
use crate::lang::program::Node;
use crate::lang::value::{Number, Operator, Product};

/// From this size, multiplying by each small factor in turn is slower than a balanced product.
const LONG_FACTOR_BYTES: usize = 1024;

type Link = (Operator, Node);

impl Evaluator<'_> {
    /// Evaluates a chain, on machine integers for as long as they suffice.
    pub(super) fn chain<'e>(
        &mut self,
        first: &Node,
        rest: &[Link],
        frame: usize,
    ) -> Result<Operand<'e>> {
        let mut total = match self.operand(first, frame) {
            Ok(small!(n)) => n,
            other => {
                return self.general_chain(first, into_number(other?, first)?, None, rest, frame);
            }
        };
        for (done, (operator, operand)) in rest.iter().enumerate() {
            match self.operand(operand, frame) {
                Ok(small!(n)) if let Some(next) = operator.on_small(total, n) => total = next,
                other => {
                    return self.general_chain(
                        first,
                        total.into(),
                        Some(other?),
                        &rest[done..],
                        frame,
                    );
                }
            }
        }
        Ok(small!(total))
    }

    /// Evaluates the rest of a chain on numbers of any kind. `next` is the next link's operand, if
    /// that has been evaluated already.
    #[inline(never)]
    fn general_chain<'e>(
        &mut self,
        first: &Node,
        mut total: Number,
        mut next: Option<Operand>,
        rest: &[Link],
        frame: usize,
    ) -> Result<Operand<'e>> {
        // A balanced product replaces the total during a run of integer factors, to avoid quadratic
        // time.
        let mut product: Option<Product> = None;
        for (operator, operand) in rest {
            let bytes = total.heap_bytes() + product.as_ref().map_or(0, Product::bytes);
            let right = next
                .take()
                .map_or_else(|| self.holding(bytes, |it| it.operand(operand, frame)), Ok);
            let right = into_number(right?, operand)?;
            let span = first.span.to(operand.span);
            let is_factor = *operator == Operator::Multiply && right.is_integer();
            let is_long = total.is_integer() && total.heap_bytes() > LONG_FACTOR_BYTES;
            if is_factor && product.is_none() && is_long {
                product.insert(Product::default()).multiply(total.floor())?;
            }
            if let Some(product) = product.as_mut().filter(|_| is_factor) {
                product.multiply(right.floor()).at(span)?;
                self.work.charge(500 + 8 * right.heap_bytes())?;
                continue;
            }
            if let Some(product) = product.take() {
                total = product.finish().at(span)?.into();
            }
            let least = if *operator == Operator::Power { 500 } else { 16 };
            self.work.charge(least + 8 * (total.heap_bytes() + right.heap_bytes()))?;
            total = operator.apply(&total, &right).at(span)?;
        }
        let whole = first.span.to(rest[rest.len() - 1].1.span);
        let total =
            product.map_or(Ok(total), |product| product.finish().map(Number::from)).at(whole)?;
        self.work.charge(8 * total.heap_bytes())?;
        Ok(Operand::Value(total.into()))
    }
}
