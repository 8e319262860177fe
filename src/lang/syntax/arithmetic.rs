//! Inspects arithmetic without running it: its operators, its precedence and its rough value.

use std::iter;

use super::tree::{Chain, Expr, Kind};
use crate::base::error::Span;
use crate::lang::value::{Operator, Value};

/// Longer arithmetic gets no estimate, so that estimating inside a loop over a tree stays linear.
const MAX_ESTIMATED_BYTES: usize = 100;

/// The precedence of an expression's outermost operator, from the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    Conditional,
    Logic,
    Comparison,
    /// A range, or anything that ends in a word, which would take the arithmetic after it.
    Range,
    Sum,
    /// A product with a `%` or a `//` in it, whose value a sign in front would change.
    Remainder,
    Product,
    Power,
    Term,
}

impl Binding {
    /// The operator's level of precedence.
    pub fn of(operator: Operator) -> Self {
        match operator {
            Operator::Add | Operator::Subtract => Self::Sum,
            Operator::Power => Self::Power,
            _ => Self::Product,
        }
    }
}

/// One operator of a chain, with the operands next to it.
#[derive(Clone, Copy)]
pub struct Link<'e> {
    pub chain: &'e Chain,
    pub index: usize,
    pub left: &'e Expr,
    pub operator: Operator,
    pub right: &'e Expr,
}

impl Chain {
    pub fn link(&self, index: usize) -> Link<'_> {
        let left = index.checked_sub(1).map_or(&self.first, |before| &self.rest[before].1);
        let (operator, right) = &self.rest[index];
        Link { chain: self, index, left, operator: *operator, right }
    }
}

impl Link<'_> {
    /// The span of the operator and both of its whole operands.
    pub fn span(&self) -> Span {
        self.chain.first.span.to(self.right.span)
    }

    /// The span of the operator's symbol.
    pub fn sign(&self, text: &str) -> Span {
        let gap = &text[self.left.span.end()..self.right.span.start()];
        let start = self.right.span.start() - gap.trim_ascii_start().len();
        Span::new(start, start + gap.trim_ascii().len())
    }

    /// Whether the operator touches both of its operands.
    pub fn is_tight(&self, text: &str) -> bool {
        self.sign(text) == Span::new(self.left.span.end(), self.right.span.start())
    }
}

impl Expr {
    /// The arithmetic operators outside brackets, from left to right.
    pub fn links(&self) -> Box<dyn Iterator<Item = Link<'_>> + '_> {
        let Kind::Chain(chain) = &self.kind else { return Box::new(iter::empty()) };
        let own = (0..chain.rest.len()).map(|index| chain.link(index));
        Box::new(
            chain.first.links().chain(own.flat_map(|it| iter::once(it).chain(it.right.links()))),
        )
    }

    pub fn first_operand(&self) -> &Self {
        if let Kind::Chain(chain) = &self.kind { chain.first.first_operand() } else { self }
    }

    pub fn last_operand(&self) -> &Self {
        match &self.kind {
            Kind::Chain(chain) if let Some((_, last)) = chain.rest.last() => last.last_operand(),
            _ => self,
        }
    }

    pub fn binding(&self) -> Binding {
        let rounds = |(operator, _): &(_, _)| {
            matches!(operator, Operator::Remainder | Operator::FloorDivide)
        };
        let own = match &self.kind {
            Kind::Conditional(_) => Binding::Conditional,
            Kind::Logic(_) | Kind::Not(_) => Binding::Logic,
            Kind::Compare(..) | Kind::Member(_) => Binding::Comparison,
            Kind::Range(_) | Kind::From(_) | Kind::Primes(..) | Kind::Take(..) => Binding::Range,
            Kind::Word(word) if word.is_open => Binding::Range,
            Kind::Negate(_) => Binding::Sum,
            // A unary `+` is parsed as a group, which then has no closing parenthesis.
            Kind::Group(inner) if inner.span.end() == self.span.end() => Binding::Sum,
            Kind::Chain(chain) if chain.rest.iter().any(rounds) => Binding::Remainder,
            Kind::Chain(chain) => Binding::of(chain.rest[0].0),
            _ => Binding::Term,
        };
        let mut ends_in_word = false;
        self.each_part(|part| {
            ends_in_word |= part.span.end() == self.span.end() && part.binding() <= Binding::Range
        });
        if ends_in_word { own.min(Binding::Range) } else { own }
    }

    /// The value of short arithmetic on literals, and NaN for anything else.
    pub fn estimate(&self, text: &str) -> f64 {
        match &self.kind {
            _ if self.span.of(text).len() > MAX_ESTIMATED_BYTES => f64::NAN,
            Kind::Constant(Value::Number(number)) => number.to_f64().unwrap_or(f64::INFINITY),
            Kind::Group(inner) => inner.estimate(text),
            Kind::Negate(inner) => -inner.estimate(text),
            Kind::Chain(chain) => chain.rest.iter().fold(
                chain.first.estimate(text),
                |a, (operator, operand)| match (operator, operand.estimate(text)) {
                    (_, b) if a.is_nan() || b.is_nan() => f64::NAN,
                    (Operator::Add, b) => a + b,
                    (Operator::Subtract, b) => a - b,
                    (Operator::Multiply, b) => a * b,
                    (Operator::Divide, b) => a / b,
                    (Operator::FloorDivide, b) => (a / b).floor(),
                    (Operator::Remainder, b) => a - b * (a / b).floor(),
                    (Operator::Power, b) => a.powf(b),
                },
            ),
            _ => f64::NAN,
        }
    }
}
