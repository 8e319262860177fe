//! Evaluation under a modulus. In `X % M`, the evaluator carries M through the parts of X that
//! respect congruence: `+ - * ^`, conditionals, calls, `sum` and `product`. It may replace an
//! integer there by a congruent one, so X never meets the limit on digits.
//!
//! A result is reduced only when it outgrows a machine integer, and `reductions` counts how often
//! that has happened. If a fraction or a real meets an integer that may have been reduced, the node
//! is evaluated again without the modulus.

use std::ops::ControlFlow::{Break, Continue};

use super::suspension::is_suspended;
use super::{into_number, small};
use crate::base::error::{Place, Result};
use crate::engine::eval::sink::Each;
use crate::engine::eval::{Evaluator, Operand};
use crate::engine::plan::Technique;
use crate::engine::sequence::Sequence;
use crate::lang::builtins::{Fold, POWMOD, power_modulo};
use crate::lang::program::{Kind, Node, Recursion};
use crate::lang::value::{Members, Number, Operator, Value};

/// Each division multiplies the modulus by its divisor, and recurses one level. These limit the
/// size of the widened modulus and the length of such a chain.
const MAX_WIDENED_BYTES: usize = 1 << 12;
const MAX_DIVIDED_LINKS: usize = 32;

impl<'a> Evaluator<'a> {
    pub(super) fn modulo(
        &mut self,
        [dividend, modulus]: &[Node; 2],
        frame: usize,
    ) -> Result<Number> {
        let (span, modulus) = (dividend.span.to(modulus.span), self.number(modulus, frame)?);
        let (_held, reductions) = (self.work.hold(modulus.heap_bytes()), self.reductions);
        let dividend = match !modulus.is_integer() || modulus.is_zero() {
            true => self.number(dividend, frame),
            false => self.residue(dividend, frame, &modulus.abs()),
        };
        // The remainder is exact, so the reductions inside the dividend do not count outside it.
        self.reductions = reductions;
        Operator::Remainder.apply(&dividend?, &modulus).at(span)
    }

    #[inline]
    fn residue(&mut self, node: &Node, frame: usize, modulus: &Number) -> Result<Number> {
        match self.small_leaf(node, frame) {
            Some(n) => Ok(n.into()),
            None => into_number(self.under_modulus(node, frame, modulus)?, node),
        }
    }

    /// Gives the node's value or, if that is an integer, perhaps a congruent one. The modulus is
    /// an integer above zero.
    pub fn under_modulus<'e>(
        &mut self,
        node: &'e Node,
        frame: usize,
        modulus: &Number,
    ) -> Result<Operand<'e>>
    where
        'a: 'e,
    {
        match self.invariants.find(node, frame) {
            Some(index) => self.invariant(index, node, frame, Some(modulus)),
            None => self.under_modulus_afresh(node, frame, modulus),
        }
    }

    /// Does [`Self::under_modulus`], even if the node is an invariant.
    pub fn under_modulus_afresh<'e>(
        &mut self,
        node: &'e Node,
        frame: usize,
        modulus: &Number,
    ) -> Result<Operand<'e>>
    where
        'a: 'e,
    {
        let before = (self.reductions, self.work.draws);
        let residue = match &node.kind {
            Kind::Conditional(conditional) => {
                let branch = self.branch(conditional, frame)?;
                return self.under_modulus(branch, frame, modulus);
            }
            Kind::Call(function, arguments) => {
                let function = *function as usize;
                return self.call(function, &arguments.0, node.span, frame, Some(modulus));
            }
            Kind::Negate(inner) => self.residue(inner, frame, modulus).map(|it| Some(it.negate())),
            Kind::Chain(chain) => self.chain_residue(&chain.first, &chain.rest, frame, modulus),
            Kind::Apply(apply) if let Some(modular) = apply.function.modular => {
                self.reductions += 1;
                self.apply(apply, frame, |work, arguments| {
                    modular(work, arguments, modulus).map(Some)
                })
            }
            Kind::Fold(fold @ (Fold::Sum | Fold::Product), operand) => {
                self.fold_residue(*fold, operand, frame, modulus)
            }
            _ => Ok(None),
        };
        match residue.at(node.span)? {
            Some(Number::Small(n)) => Ok(small!(n)),
            Some(number) => Ok(Operand::Value(number.into())),
            None => {
                (self.reductions, self.work.draws) = before;
                self.evaluate_afresh(node, frame)
            }
        }
    }

    /// Gives a number that is congruent to the chain's value. Like `fold_residue`, it returns None
    /// if the node has to be evaluated exactly.
    fn chain_residue(
        &mut self,
        first: &Node,
        rest: &[(Operator, Node)],
        frame: usize,
        modulus: &Number,
    ) -> Result<Option<Number>> {
        let before = self.reductions;
        let divides = |(operator, _): &(Operator, Node)| {
            !operator.respects_congruence() && *operator != Operator::Power
        };
        let (exact, rest) =
            rest.split_at(rest.iter().rposition(divides).map_or(0, |last| last + 1));
        let mut total = match exact {
            [] => self.residue(first, frame, modulus)?,
            [dividend @ .., link]
                if let Some(divisor) = self.divisor(first, exact, frame, modulus)? =>
            {
                let wider = Operator::Multiply.apply(&divisor.abs(), modulus)?;
                let Some(dividend) = self.chain_residue(first, dividend, frame, &wider)? else {
                    return Ok(None);
                };
                let quotient = link.0.apply(&dividend, &divisor).at(first.span.to(link.1.span))?;
                if self.reductions != before && !(dividend.is_integer() && quotient.is_integer()) {
                    return Ok(None);
                }
                self.statistics.techniques[Technique::Quotient as usize] +=
                    u64::from(self.reductions != before);
                quotient
            }
            _ => into_number(self.chain(first, exact, frame)?, first)?,
        };
        for &(operator, ref operand) in rest {
            let right = self.holding(total.heap_bytes(), |it| match operator {
                Operator::Power if total.is_integer() => it.exponent(operand, frame, modulus),
                Operator::Power => it.number(operand, frame),
                _ => it.residue(operand, frame, modulus),
            })?;
            let gives_integer = total.is_integer()
                && right.is_integer()
                && !(operator == Operator::Power && right.is_negative());
            total = match gives_integer {
                true => self.combine(&total, operator, &right, modulus),
                false if self.reductions == before => operator.apply(&total, &right),
                false => return Ok(None),
            }
            .at(first.span.to(operand.span))?;
        }
        Ok(Some(total))
    }

    /// Returns c, if the links end in a division by c that can be done on residues: X modulo c * M
    /// determines X // c modulo M, and X / c too if that is whole. The divisor is evaluated before
    /// the dividend, so it has to be plain arithmetic.
    fn divisor(
        &mut self,
        first: &Node,
        links: &[(Operator, Node)],
        frame: usize,
        modulus: &Number,
    ) -> Result<Option<Number>> {
        let [dividend @ .., (Operator::Divide | Operator::FloorDivide, divisor)] = links else {
            return Ok(None);
        };
        let is_other = |kind: &Kind| {
            !matches!(kind, Kind::Constant(_) | Kind::Slot(_) | Kind::Chain(_) | Kind::Negate(_))
        };
        if !self.settings.optimise
            || links.len() > MAX_DIVIDED_LINKS
            || dividend.is_empty() && !first.is_reducible()
            || self.small_leaf(divisor, frame).is_none() && divisor.contains(&is_other)
        {
            return Ok(None);
        }
        match self.number(divisor, frame) {
            Err(error) if !error.is_refusal() => Err(error),
            divisor => Ok(divisor.ok().filter(|it| {
                it.is_integer()
                    && !it.is_zero()
                    && it.heap_bytes() + modulus.heap_bytes() < MAX_WIDENED_BYTES
            })),
        }
    }

    /// Applies `+ - *` or `^` to two integers, and reduces a result that outgrows a machine word.
    #[inline]
    fn combine(
        &mut self,
        a: &Number,
        operator: Operator,
        b: &Number,
        modulus: &Number,
    ) -> Result<Number> {
        if let (Number::Small(a), Number::Small(b)) = (a, b)
            && let Some(exact) = operator.on_small(*a, *b)
        {
            return Ok(exact.into());
        }
        self.reductions += 1;
        if operator == Operator::Power {
            return power_modulo(&mut self.work, a, b, modulus);
        }
        self.work.charge(20 + 8 * (a.heap_bytes() + b.heap_bytes()))?;
        Ok(operator.modulo(a, b, modulus))
    }

    fn fold_residue(
        &mut self,
        fold: Fold,
        operand: &Node,
        frame: usize,
        modulus: &Number,
    ) -> Result<Option<Number>> {
        let (operator, mut total) = match fold {
            Fold::Sum => (Operator::Add, Number::Small(0)),
            _ => (Operator::Multiply, Number::Small(1)),
        };
        let mut include = |evaluator: &mut Evaluator, item| match item {
            Value::Number(item) if item.is_integer() => {
                evaluator.work.charge(10)?;
                total = evaluator.combine(&total, operator, &item, modulus)?;
                Ok(Continue(()))
            }
            _ => Ok(Break(())),
        };
        if let Kind::List(items) = &operand.kind {
            for item in &items.0 {
                let Operand::Value(value) = self.under_modulus(item, frame, modulus)? else {
                    return Ok(None);
                };
                if include(self, value)?.is_break() {
                    return Ok(None);
                }
            }
            return Ok(Some(total));
        }
        let sequence = self.finite(operand, frame)?;
        // Batches and worker threads do not count their reductions, so assume one if the items can
        // be reduced.
        let is_remainder = |kind: &Kind| match kind {
            Kind::Apply(apply) => apply.function.is(&POWMOD),
            _ => matches!(kind, Kind::Modulo(_)),
        };
        let reduces_items = matches!(&sequence, Sequence::Comprehension(code, _)
            if code.item.is_reducible() || is_remainder(&code.item.kind));
        self.reductions += u64::from(reduces_items);
        let for_items = Some(modulus).filter(|_| reduces_items);
        if fold == Fold::Sum {
            return Ok(match self.fold_modulo(fold, &sequence, for_items).at(operand.span)? {
                Some(Value::Number(sum)) if sum.is_integer() || !reduces_items => Some(sum),
                _ => None,
            });
        }
        // Any M consecutive integers include a multiple of M.
        if let Sequence::Range(range) = &sequence
            && range.members == Members::Integers
            && range.width() >= Some(modulus.floor())
        {
            self.reductions += 1;
            return Ok(Some(Number::Small(0)));
        }
        let sink = &mut Each { needs_end: true, item: include };
        let flow = self.iterate_modulo(&sequence, for_items, sink)?;
        Ok(flow.is_continue().then_some(total))
    }

    /// Calls a function under a modulus. A remembered residue is valid for one modulus, but an
    /// exact result is valid for all. So once a recursive function meets a second modulus, as in
    /// `[fib(p) % p for p in ...]`, it is evaluated exactly, until an exact call fails.
    pub(super) fn enter_under_modulus(
        &mut self,
        function: usize,
        base: usize,
        modulus: &Number,
    ) -> Result<Operand<'a>> {
        let profile = &mut self.profiles[function];
        if self.program.functions[function].recursion != Recursion::None
            && !profile.is_too_large
            && profile.modulus.get_or_insert_with(|| modulus.clone()) != modulus
        {
            // Only the outermost exact call falls back. If an inner one did, the calls around it
            // would not find their results when they were restarted, and each would recurse anew.
            let depth = self.calls.depth;
            if profile.exact_from.is_some_and(|outermost| outermost < depth) {
                return self.enter(function, base, None);
            }
            profile.exact_from = Some(depth);
            let (arguments, draws) = (self.stack[base..].to_vec(), self.work.draws);
            let exact = self.enter(function, base, None);
            let profile = &mut self.profiles[function];
            profile.exact_from.take_if(|_| !is_suspended(&exact));
            if !exact.as_ref().is_err_and(|error| error.is_refusal()) {
                return exact;
            }
            profile.is_too_large = true;
            self.stack.splice(base.., arguments);
            self.work.draws = draws;
        }
        self.enter(function, base, Some(modulus))
    }
}
