//! Chains of operators: folding their constants, and finding the `%` that may reduce as it goes.

use super::Compiler;
use crate::base::error::Result;
use crate::lang::builtins::{FACTORIAL, Facts, LN, LOG};
use crate::lang::column::Scalar;
use crate::lang::program::{Apply, Chain, Kind, Node};
use crate::lang::syntax::tree;
use crate::lang::value::{Operator, Value};

/// Each `%` that reduces its left side adds a level to the tree, so only this many in a chain do.
const MAX_REDUCTIONS: usize = 16;

pub fn negation(operand: Node) -> Kind {
    match &operand.kind {
        Kind::Constant(Value::Number(number)) if number.heap_bytes() < 1024 => {
            Kind::Constant(number.negate().into())
        }
        _ => Kind::Negate(Box::new(operand)),
    }
}

/// Applies the operator to two constants, unless that is slow or fails.
fn folded(a: &Node, operator: Operator, b: &Node) -> Option<Value> {
    let (Kind::Constant(a), Kind::Constant(b)) = (&a.kind, &b.kind) else { return None };
    Scalar::of(a).apply(operator, Scalar::of(b)).value()
}

/// `ln(X) / ln(BASE)` means `log(X, BASE)`, which never lands on the wrong side of a whole number.
fn logarithm(a: &Node, operator: Operator, b: &Node) -> Option<Kind> {
    let argument = |node: &Node| match &node.kind {
        Kind::Apply(apply) if operator == Operator::Divide && apply.function.is(&LN) => {
            Some(apply.arguments[0].clone())
        }
        _ => None,
    };
    let arguments = Box::new([argument(a)?, argument(b)?]);
    Some(Kind::Apply(Box::new(Apply { function: &LOG, arguments })))
}

/// Whether the node is sure to be an integer that is not negative, unless it fails.
fn is_natural(node: &Node) -> bool {
    match &node.kind {
        Kind::Constant(Value::Number(number)) => number.is_integer() && !number.is_negative(),
        Kind::Chain(chain) => {
            let keeps = |it| matches!(it, Operator::Add | Operator::Multiply | Operator::Power);
            is_natural(&chain.first) && chain.rest.iter().all(|it| keeps(it.0) && is_natural(&it.1))
        }
        Kind::Apply(apply) => {
            apply.function.is(&FACTORIAL) || apply.function.facts == Facts::Binomial
        }
        _ => false,
    }
}

/// The last digit of a natural number is a remainder, so the number itself may be too large to hold.
pub fn last_digit(kind: &Kind) -> Option<Kind> {
    let (n, base) = kind.as_last_digit().filter(|(n, _)| n.is_reducible() && is_natural(n))?;
    let base = Node { span: n.span, kind: Kind::Constant(base.into()) };
    Some(Kind::Modulo(Box::new([n.clone(), base])))
}

/// Whether a `%` after this chain may reduce it as it goes. Plain arithmetic is quicker for a quotient
/// such as `n // 10`, whose dividend is short.
fn reduces(first: &Node, rest: &[(Operator, Node)]) -> bool {
    match rest {
        [] => first.is_reducible(),
        [.., (Operator::Multiply, _)] => true,
        [dividend @ .., (Operator::Divide | Operator::FloorDivide, _)]
            if rest.len() < MAX_REDUCTIONS =>
        {
            let mut factors = dividend.iter().map(|link| &link.1).chain([first]);
            factors.any(|factor| factor.contains(&Kind::may_grow_large))
        }
        _ => false,
    }
}

fn joined(first: Node, rest: Vec<(Operator, Node)>) -> Node {
    let Some((_, last)) = rest.last() else { return first };
    Node { span: first.span.to(last.span), kind: Kind::Chain(Box::new(Chain { first, rest })) }
}

impl Compiler<'_, '_> {
    pub fn chain(&mut self, chain: &tree::Chain) -> Result<Kind> {
        let (mut first, mut rest, mut reductions) = (self.node(&chain.first)?, Vec::new(), 0);
        let folds = self.shared.options.folds_constants;
        for &(operator, ref operand) in &chain.rest {
            let operand = self.node(operand)?;
            let span = first.span.to(operand.span);
            if let Some(value) =
                folded(&first, operator, &operand).filter(|_| folds && rest.is_empty())
            {
                first = Node { span, kind: Kind::Constant(value) };
            } else if rest.is_empty()
                && let Some(kind) = logarithm(&first, operator, &operand)
            {
                first = Node { span, kind };
            } else if operator == Operator::Remainder
                && reductions < MAX_REDUCTIONS
                && reduces(&first, &rest)
            {
                let dividend = joined(first, std::mem::take(&mut rest));
                first = Node { span, kind: Kind::Modulo(Box::new([dividend, operand])) };
                reductions += 1;
            } else {
                rest.push((operator, operand));
            }
        }
        Ok(joined(first, rest).kind)
    }
}
