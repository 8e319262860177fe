//! `X % M` where X is made of `+ - * ^`, `sum`, `product` and `factorial`: its integers are reduced
//! modulo M as they grow.
//!
//! Small numbers stay exact, so a real can meet them as usual. If one meets a reduced number, X is
//! worked out again in full.

use std::ops::ControlFlow::{Break, Continue};

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::into_number;
use crate::base::error::{Place, Result};
use crate::engine::eval::sink::Each;
use crate::engine::eval::{Evaluator, Operand, UNSET};
use crate::engine::sequence::Sequence;
use crate::lang::builtins::{FACTORIAL, Fold, power_modulo};
use crate::lang::column::Scalar;
use crate::lang::program::{Chain, Kind, Node};
use crate::lang::value::{Members, Number, Operator, Range, Value};

/// An integer of up to this many bits is not reduced.
const EXACT_BITS: usize = 128;

/// A part of X.
struct Term {
    number: Number,
    /// If not, the number is an integer that is congruent to the part.
    is_exact: bool,
}

impl Term {
    fn exact(number: Number) -> Self {
        Self { number, is_exact: true }
    }

    fn congruent(number: Number) -> Self {
        Self { number, is_exact: false }
    }

    fn reduced(integer: IBig, is_exact: bool, modulus: &Number) -> Self {
        match integer.bit_len() <= EXACT_BITS {
            true => Self { number: integer.into(), is_exact },
            false => Self::congruent((integer % modulus.floor()).into()),
        }
    }
}

/// None where the exact value of a reduced part turns out to be needed.
type Reduction = Result<Option<Term>>;

macro_rules! or_give_up {
    ($reduction:expr) => {
        match $reduction? {
            Some(term) => term,
            None => return Ok(None),
        }
    };
}

impl<'a> Evaluator<'a> {
    pub(super) fn modulo(
        &mut self,
        [dividend, modulus]: &[Node; 2],
        frame: usize,
    ) -> Result<Number> {
        let modulus = self.number(modulus, frame)?;
        self.holding(modulus.heap_bytes(), |it| {
            let reduces = !modulus.is_real() && !modulus.is_zero();
            let term = if reduces { it.term(dividend, frame, &modulus.abs())? } else { None };
            let dividend =
                term.map_or_else(|| it.number(dividend, frame), |term| Ok(term.number))?;
            Operator::Remainder.apply(&dividend, &modulus)
        })
    }

    pub(super) fn residue<'e>(
        &mut self,
        slot: usize,
        item: &'e Node,
        frame: usize,
    ) -> Result<Operand<'e>>
    where
        'a: 'e,
    {
        if let Value::Number(modulus) = self.stack[frame + slot].clone()
            && let Some(term) = self.term(item, frame, &modulus)?
        {
            return Ok(Operand::Value(term.number.into()));
        }
        self.evaluate(item, frame)
    }

    /// The modulus is above zero.
    fn term(&mut self, node: &Node, frame: usize, modulus: &Number) -> Reduction {
        match &node.kind {
            Kind::Negate(inner) => self
                .term(inner, frame, modulus)
                .map(|term| term.map(|term| Term { number: term.number.negate(), ..term })),
            Kind::Chain(chain) => self.chain_term(chain, frame, modulus),
            Kind::Apply(apply) if apply.function.is(&FACTORIAL) => {
                let n = self.argument(&apply.arguments[0], frame, FACTORIAL.parameters[0])?;
                let factors = Sequence::range(Range::integers(IBig::ONE, n.floor()));
                self.product_term(&factors, modulus)
            }
            Kind::Fold(fold @ (Fold::Sum | Fold::Product), operand) => {
                self.fold_term(*fold, operand, frame, modulus)
            }
            _ => self.number(node, frame).map(|number| Some(Term::exact(number))),
        }
        .at(node.span)
    }

    fn chain_term(
        &mut self,
        Chain { first, rest }: &Chain,
        frame: usize,
        modulus: &Number,
    ) -> Reduction {
        if let [(Operator::Power, exponent)] = &rest[..] {
            let base = or_give_up!(self.term(first, frame, modulus));
            let exponent =
                self.holding(base.number.heap_bytes(), |it| it.number(exponent, frame))?;
            return self.power_term(base, &exponent, modulus);
        }
        let divides = |(operator, _): &(Operator, Node)| {
            matches!(operator, Operator::Divide | Operator::FloorDivide | Operator::Remainder)
        };
        let (exact, rest) =
            rest.split_at(rest.iter().rposition(divides).map_or(0, |last| last + 1));
        let mut total = match exact {
            [] => or_give_up!(self.term(first, frame, modulus)),
            _ => Term::exact(into_number(self.chain(first, exact, frame)?, first)?),
        };
        for (operator, operand) in rest {
            let bytes = total.number.heap_bytes();
            let right = or_give_up!(self.holding(bytes, |it| it.term(operand, frame, modulus)));
            total = or_give_up!(
                self.combine(total, *operator, right, modulus).at(first.span.to(operand.span))
            );
        }
        Ok(Some(total))
    }

    /// Adds, subtracts or multiplies.
    fn combine(&mut self, a: Term, operator: Operator, b: Term, modulus: &Number) -> Reduction {
        let is_exact = a.is_exact && b.is_exact;
        match (&a.number, &b.number) {
            (Number::Small(_), Number::Small(_)) => {}
            (Number::Real(_), _) | (_, Number::Real(_)) if is_exact => {}
            (Number::Real(_), _) | (_, Number::Real(_)) => return Ok(None),
            _ => {
                self.work.charge(50 + 8 * (a.number.heap_bytes() + b.number.heap_bytes()))?;
                let [a, b] =
                    [a, b].map(|term| Term::reduced(term.number.floor(), is_exact, modulus));
                let (is_exact, a, b) =
                    (a.is_exact && b.is_exact, a.number.floor(), b.number.floor());
                let result = match operator {
                    Operator::Add => a + b,
                    Operator::Subtract => a - b,
                    _ => a * b,
                };
                return Ok(Some(Term::reduced(result, is_exact, modulus)));
            }
        }
        Ok(Some(Term { number: operator.apply(&a.number, &b.number)?, is_exact }))
    }

    fn power_term(&mut self, base: Term, exponent: &Number, modulus: &Number) -> Reduction {
        if base.number.is_real() || exponent.is_real() || exponent.is_negative() {
            let power = base.is_exact.then(|| Operator::Power.apply(&base.number, exponent));
            return Ok(power.transpose()?.map(Term::exact));
        }
        let scalar = |number: &Number| Scalar::of(&number.clone().into());
        Ok(Some(match scalar(&base.number).apply(Operator::Power, scalar(exponent)).number() {
            Some(number) => Term { number, ..base },
            None => Term::congruent(power_modulo(&mut self.work, &base.number, exponent, modulus)?),
        }))
    }

    fn fold_term(
        &mut self,
        fold: Fold,
        operand: &Node,
        frame: usize,
        modulus: &Number,
    ) -> Reduction {
        let slot = match &operand.kind {
            Kind::List(items) => return self.list_term(fold, &items.0, frame, modulus),
            Kind::Comprehension(code) if let Kind::Residue(slot, _) = code.item.kind => {
                Some(frame + slot as usize)
            }
            _ => None,
        };
        slot.inspect(|&slot| self.stack[slot] = modulus.clone().into());
        let term = match fold {
            Fold::Product => {
                self.finite(operand, frame).and_then(|factors| self.product_term(&factors, modulus))
            }
            _ => self.fold(fold, operand, frame).map(|sum| match sum {
                Value::Number(number) => Some(Term::exact(number)),
                _ => None,
            }),
        };
        let Some(slot) = slot else { return term };
        self.stack[slot] = UNSET;
        Ok(term?.filter(|term| !term.number.is_real()).map(|term| Term::congruent(term.number)))
    }

    /// A real among the items is left to the fold itself, which combines the reals apart.
    fn list_term(
        &mut self,
        fold: Fold,
        items: &[Node],
        frame: usize,
        modulus: &Number,
    ) -> Reduction {
        let (operator, unit) =
            if fold == Fold::Sum { (Operator::Add, 0) } else { (Operator::Multiply, 1) };
        let mut total = Term::exact(Number::Small(unit));
        for item in items {
            let term = or_give_up!(
                self.term(item, frame, modulus).map(|term| term.filter(|it| !it.number.is_real()))
            );
            total = or_give_up!(self.combine(total, operator, term, modulus));
        }
        Ok(Some(total))
    }

    fn product_term(&mut self, factors: &Sequence, modulus: &Number) -> Reduction {
        // So many integers in a row include a multiple of the modulus.
        if let Sequence::Range(range) = factors
            && range.members == Members::Integers
            && range.width() >= Some(modulus.floor())
        {
            return Ok(Some(Term::congruent(Number::Small(0))));
        }
        let mut total = Some(Term::exact(Number::Small(1)));
        let item = |evaluator: &mut Evaluator, item| {
            total = match (total.take(), item, modulus) {
                (
                    Some(Term { number: Number::Small(a), is_exact }),
                    Value::Number(Number::Small(b)),
                    Number::Small(m),
                ) => {
                    evaluator.work.charge(20)?;
                    Some(match a.checked_mul(b).filter(|_| is_exact) {
                        Some(product) => Term::exact(product.into()),
                        None => {
                            Term::congruent((i128::from(a) * i128::from(b) % i128::from(*m)).into())
                        }
                    })
                }
                (Some(so_far), Value::Number(factor), _) if !factor.is_real() => {
                    evaluator.combine(so_far, Operator::Multiply, Term::exact(factor), modulus)?
                }
                _ => None,
            };
            Ok(if total.is_some() { Continue(()) } else { Break(()) })
        };
        let _ = self.iterate(factors, &mut Each { needs_end: true, item })?;
        Ok(total)
    }
}
