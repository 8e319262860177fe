//! Operators that could be inside the operand of a prefix word, such as `sum`, or could apply to
//! its result.

use super::{Ambiguity, Checker};
use crate::base::error::{Span, clip};
use crate::lang::builtins::{Facts, Fold, Form};
use crate::lang::syntax::tree::{Bounds, Expr, Kind, Word};
use crate::lang::syntax::{Link, as_argument};
use crate::lang::value::Operator;

impl Checker<'_> {
    /// Detects an operator that may be meant for the word's result, as in `sum primes < 2e6 % 1000`
    /// or `count primes <= x / x`.
    pub fn operator_after_word(&self, word: &Word) -> Option<Ambiguity> {
        if !word.is_open || !gives_a_number(word.form) {
            return None;
        }
        let (last, is_sequence) = last_arithmetic(&word.operand, takes_a_sequence(word.form))?;
        let is_remainder = |link: &Link| link.operator == Operator::Remainder;
        let link = last.links().find(|link| is_remainder(link) || self.cancels(last, link))?;
        let (name, mark) = (word.name.of(self.text), link.sign(self.text));
        let sign = mark.of(self.text);
        let replaced = word.name.to(word.operand.span);
        let head = match &link.left.kind {
            Kind::Group(inner) if link.left.span.start() == word.operand.span.start() => inner.span,
            _ => Span::new(word.operand.span.start(), link.left.span.end()),
        };
        let tail = &self.text[link.left.span.end()..replaced.end()];
        let mut spellings = vec![format!("{name}({}){tail}", as_argument(head.of(self.text)))];
        let message = if is_sequence {
            format!("`{}` reaches over this `{sign}`, which cannot take a sequence", clip(name))
        } else {
            spellings.push(format!("{name}({})", as_argument(word.operand.span.of(self.text))));
            format!("this `{sign}` could apply before or after `{}`", clip(name))
        };
        Some(Ambiguity { message, mark, replaced, spellings })
    }

    /// Whether the link divides the bound by itself, as in `x / x` and `x / (x / ln(x))`.
    fn cancels(&self, bound: &Expr, link: &Link) -> bool {
        if !matches!(link.operator, Operator::Divide | Operator::FloorDivide) {
            return false;
        }
        let (first, divisor) = (link.chain.first.ungrouped(), link.right.ungrouped());
        let is_divisor = |span: Span| {
            let visible = |span: Span| span.of(self.text).bytes().filter(|&byte| byte != b' ');
            visible(span).eq(visible(divisor.span))
        };
        let is_first = |expr: &Expr| {
            expr.span.of(self.text) == first.span.of(self.text)
                || expr.estimate(self.text) == first.estimate(self.text)
        };
        is_first(divisor)
            || is_divisor(bound.span.to(link.left.span))
            || is_divisor(first.span.to(link.left.span))
            || link.chain.rest[0].0 == Operator::Multiply && is_divisor(link.chain.rest[0].1.span)
            || matches!(&divisor.kind, Kind::Chain(chain)
                if chain.rest[0].0 == Operator::Divide && is_first(&chain.first))
    }
}

pub fn gives_a_number(form: Form) -> bool {
    match form {
        Form::Fold(fold) => !matches!(fold, Fold::All | Fold::Any),
        Form::Numbers(function) => {
            !matches!(function.facts, Facts::Primality | Facts::PrimeFactors)
        }
        _ => false,
    }
}

fn takes_a_sequence(form: Form) -> bool {
    !matches!(form, Form::Numbers(_) | Form::Divisors)
}

/// Finds the chain of operators at the end of an operand, outside any brackets. It also returns
/// whether a sequence is expected in that place.
fn last_arithmetic(operand: &Expr, is_sequence: bool) -> Option<(&Expr, bool)> {
    let (last, is_sequence) = match &operand.kind {
        Kind::Chain(_) => return Some((operand, is_sequence)),
        Kind::Range(ends) => (&ends[1], false),
        Kind::Take(_, parts) => (&parts[1], true),
        Kind::Primes(_, bounds) => match &**bounds {
            Bounds::One(_, bound) => (bound, false),
            Bounds::Within(range) => (range, true),
            Bounds::None => return None,
        },
        Kind::Word(word) if word.is_open => (&word.operand, takes_a_sequence(word.form)),
        _ => return None,
    };
    last_arithmetic(last, is_sequence).filter(|_| last.span.end() == operand.span.end())
}
