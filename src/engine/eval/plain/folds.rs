//! `sum`, `count`, `min` and the other folds.

use std::ops::ControlFlow::Continue;

use dashu_int::IBig;

use crate::base::error::{Error, Place, Result};
use crate::engine::eval::sink::Best;
use crate::engine::eval::{Evaluator, Flow, Operand, Sink, or_break};
use crate::engine::plan::{self, Answer};
use crate::engine::sequence::Sequence;
use crate::lang::builtins::{Accumulator, FACTOR, Fold, least_prime};
use crate::lang::column::Column;
use crate::lang::program::{Kind, Node};
use crate::lang::value::{End, Number, Value};
use crate::lang::workspace::Held;

/// An accumulator whose memory is accounted for, since the next item may come from a deep recursion.
struct FoldSink {
    accumulator: Accumulator,
    held: Held,
    awaits_comprehension: bool,
}

impl Sink for FoldSink {
    fn item(&mut self, evaluator: &mut Evaluator, item: Value) -> Flow {
        self.awaits_comprehension = false;
        if let Value::Number(Number::Small(n)) = item
            && self.accumulator.takes_word(n)
        {
            return evaluator.work.charge(4).map(Continue);
        }
        let is_light = matches!(item, Value::Number(Number::Small(_) | Number::Real(_)));
        evaluator.work.charge(if is_light { 4 } else { item.bytes() / 4 })?;
        let flow = self.accumulator.push(&mut evaluator.work, item);
        self.held.resize(self.accumulator.bytes());
        flow
    }

    fn column(&mut self, evaluator: &mut Evaluator, items: &Column) -> Flow {
        self.awaits_comprehension = false;
        self.accumulator.push_column(&mut evaluator.work, items)
    }

    fn needs_end(&self) -> bool {
        self.accumulator.fold.needs_end()
    }

    fn fold(&self) -> Option<Fold> {
        Some(self.accumulator.fold)
    }

    fn best(&self) -> Best {
        match self.accumulator.item() {
            None => Best::None,
            Some(Value::Number(_)) => Best::Number,
            Some(_) => Best::Other,
        }
    }

    fn rounds_fractions(&self) -> bool {
        self.accumulator.is_inexact()
    }

    fn awaits_comprehension(&self) -> bool {
        self.awaits_comprehension
    }

    fn total(&mut self, total: IBig) -> Result<()> {
        self.accumulator.add(total);
        Ok(())
    }
}

impl<'a> Evaluator<'a> {
    #[inline(never)]
    pub(super) fn fold(&mut self, fold: Fold, operand: &Node, frame: usize) -> Result<Value> {
        let result = match &operand.kind {
            // `any [a, b]` stops at the item that decides.
            Kind::List(items) if matches!(fold, Fold::All | Fold::Any) => {
                self.accumulate(Accumulator::new(fold), |it, sink| {
                    for item in &items.0 {
                        let value = it.item(item, frame)?;
                        or_break!(sink.item(it, value).at(item.span));
                    }
                    Ok(Continue(()))
                })?
            }
            _ => match self.evaluate_for(fold, operand, frame)?.into_sequence() {
                Ok(sequence) => self.fold_sequence(fold, &sequence).at(operand.span)?,
                Err(single) if matches!(fold, Fold::Gcd | Fold::Lcm) => self
                    .accumulate(Accumulator::new(fold), |it, sink| {
                        sink.item(it, single).at(operand.span)
                    })?,
                Err(single) => return Err(self.not_a_sequence(&single, operand)),
            },
        };
        result.ok_or_else(|| Error::new("this sequence is empty").at(operand.span))
    }

    /// Evaluates a sequence that is to be folded. For `min` or `first` of `factor N`, with N past
    /// 64 bits, it finds only the least prime factor.
    #[inline]
    pub(super) fn evaluate_for<'e>(
        &mut self,
        fold: Fold,
        node: &'e Node,
        frame: usize,
    ) -> Result<Operand<'e>>
    where
        'a: 'e,
    {
        match (&node.kind, fold) {
            (Kind::Apply(apply), Fold::Min | Fold::Pick(End::First))
                if self.settings.optimise && apply.function.is(&FACTOR) =>
            {
                let primes = self.apply(apply, frame, |work, n| match n[0].as_u64() {
                    Some(_) => (FACTOR.general)(work, n),
                    None => {
                        let least = Number::from(least_prime(work, n[0].magnitude())?);
                        work.list_of([least.into()]).map(Value::List)
                    }
                });
                primes.map(Operand::Value).at(node.span)
            }
            _ => self.evaluate(node, frame),
        }
    }

    /// Folds a sequence. Returns None if the fold picks an item, as `min` does, and the sequence is
    /// empty.
    pub fn fold_sequence(&mut self, fold: Fold, sequence: &Sequence) -> Result<Option<Value>> {
        self.fold_modulo(fold, sequence, None)
    }

    /// With a modulus, the items of a comprehension may be reduced before they are folded.
    pub(super) fn fold_modulo(
        &mut self,
        fold: Fold,
        sequence: &Sequence,
        modulus: Option<&Number>,
    ) -> Result<Option<Value>> {
        if fold.needs_end() {
            sequence.check_finite()?;
        }
        match self.shortcut(|work| plan::fold(work, fold, sequence).map(Some))? {
            Some(Answer::Known(value)) => return Ok(Some(value)),
            Some(Answer::Empty) => return Ok(None),
            Some(Answer::Unknown) | None => {}
        }
        let mut accumulator = Accumulator::new(fold);
        if let (Fold::Product, Sequence::List(list, part)) = (fold, sequence)
            && list.items()[part.clone()]
                .iter()
                .any(|item| matches!(item, Value::Number(Number::Real(_))))
        {
            accumulator.expect_a_real();
        }
        self.accumulate(accumulator, |it, sink| {
            sink.awaits_comprehension = matches!(sequence, Sequence::Comprehension(..));
            it.iterate_modulo(sequence, modulus, sink)
        })
    }

    /// Finds the first or the last item, if there is one.
    pub fn end_item(&mut self, end: End, sequence: &Sequence) -> Result<Option<Value>> {
        self.fold_sequence(Fold::Pick(end), sequence)
    }

    #[inline]
    fn accumulate(
        &mut self,
        accumulator: Accumulator,
        push_items: impl FnOnce(&mut Self, &mut FoldSink) -> Flow,
    ) -> Result<Option<Value>> {
        let mut sink =
            FoldSink { accumulator, held: self.work.hold(0), awaits_comprehension: false };
        let _ = push_items(self, &mut sink)?;
        sink.accumulator.finish(&mut self.work)
    }
}
