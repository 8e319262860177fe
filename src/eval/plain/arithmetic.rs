//! A chain of operators, from left to right.

use crate::eval::Evaluator;
use crate::fault::{Place, Result};
use crate::program::Node;
use crate::value::{Number, Operator, Product};

/// From this size, multiplying by each small factor in turn is slower than a balanced product.
const LONG_FACTOR_BYTES: usize = 1024;

type Link = (Operator, Node);

impl Evaluator<'_> {
    pub(super) fn chain(
        &mut self,
        first: &Node,
        mut rest: &[Link],
        frame: usize,
    ) -> Result<Number> {
        let mut total = self.number(first, frame)?;
        while let [(operator, operand), after @ ..] = rest {
            if let Number::Big(_) = total {
                return self.big_chain(first, total, rest, frame);
            }
            let right = self.number(operand, frame)?;
            if let Number::Big(_) = right {
                self.work.spend(8 * right.heap_bytes())?;
            }
            total = operator
                .apply(&total, &right)
                .map_err(|fault| fault.at(first.span.to(operand.span)))?;
            rest = after;
        }
        if let Number::Big(_) = total {
            self.work.spend(16 + 8 * total.heap_bytes())?;
        }
        Ok(total)
    }

    /// The rest of a chain whose total has to be accounted for.
    #[inline(never)]
    fn big_chain(
        &mut self,
        first: &Node,
        mut total: Number,
        rest: &[Link],
        frame: usize,
    ) -> Result<Number> {
        // Stands in for the total during a run of integer factors, which would be quadratic.
        let mut product: Option<Product> = None;
        for (operator, operand) in rest {
            let bytes = total.heap_bytes() + product.as_ref().map_or(0, Product::bytes);
            let right = self.holding(bytes, |it| it.number(operand, frame))?;
            let span = first.span.to(operand.span);
            let is_factor = *operator == Operator::Multiply && !right.is_real();
            if is_factor && product.is_none() && total.heap_bytes() > LONG_FACTOR_BYTES {
                product.insert(Product::default()).multiply(total.floor())?;
            }
            if let Some(product) = product.as_mut().filter(|_| is_factor) {
                product.multiply(right.floor()).at(span)?;
                self.work.spend(500 + 8 * right.heap_bytes())?;
                continue;
            }
            if let Some(product) = product.take() {
                total = product.finish()?.into();
            }
            self.work.spend(16 + 8 * (total.heap_bytes() + right.heap_bytes()))?;
            total = operator.apply(&total, &right).at(span)?;
        }
        let total = product.map_or(Ok(total), |product| product.finish().map(Number::from))?;
        self.work.spend(8 * total.heap_bytes())?;
        Ok(total)
    }
}
