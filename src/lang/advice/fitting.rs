//! Puts one expression inside another, with parentheses only where the meaning needs them.

use super::tokens::{COMPARISONS, Tokens, role};
use crate::lang::builtins::{Command, Fold, Form, GameCommand, Role};
use crate::lang::syntax::tree::{Expr, Kind};
use crate::lang::syntax::{self, is_name};
use crate::lang::value::Operator;

/// How tightly an expression holds together, the loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Any,
    Comparison,
    /// Or something that ends in a word, which takes the arithmetic after it.
    Range,
    Sum,
    Product,
    Power,
    Term,
}

/// `piece` as it has to be written between two tokens, either of which may be empty.
pub fn fit(piece: &str, before: &str, after: &str) -> String {
    let tokens = Tokens::new(piece);
    if tokens.term_end(0) == Some(tokens.len()) {
        return piece.into();
    }
    let expr = syntax::rule(piece).ok();
    if expr.as_ref().map_or(Binding::Any, binding) >= needed_after(before).max(needed_before(after))
    {
        return piece.into();
    }
    match expr.map(|expr| expr.kind) {
        Some(Kind::Word(word)) if word.is_open => {
            format!("{}({})", word.name.of(piece), piece[word.name.end()..].trim_start())
        }
        _ => format!("({piece})"),
    }
}

fn binding(expr: &Expr) -> Binding {
    let own = match &expr.kind {
        Kind::Conditional(_) | Kind::Logic(_) | Kind::Not(_) => Binding::Any,
        Kind::Compare(..) => Binding::Comparison,
        Kind::Range(_) | Kind::Primes(..) | Kind::Take(..) => Binding::Range,
        Kind::Word(word) if word.is_open => Binding::Range,
        // A group that is not a term has a `+` sign.
        Kind::Negate(_) => Binding::Sum,
        Kind::Group(inner) if inner.span.end() == expr.span.end() => Binding::Sum,
        Kind::Chain(chain) => match chain.rest[0].0 {
            Operator::Add | Operator::Subtract => Binding::Sum,
            Operator::Power => Binding::Power,
            _ => Binding::Product,
        },
        _ => Binding::Term,
    };
    let mut ends_in_word = false;
    expr.each_part(|part| {
        ends_in_word |= part.span.end() == expr.span.end() && binding(part) <= Binding::Range
    });
    if ends_in_word { own.min(Binding::Range) } else { own }
}

fn needed_after(token: &str) -> Binding {
    match (&*token.to_lowercase(), role(token)) {
        ("" | "(" | "[" | "," | "=" | "twin" | "when", _) => Binding::Any,
        (
            _,
            Some(
                Role::Command(
                    Command::Print
                    | Command::Assert
                    | Command::Time
                    | Command::Game(GameCommand::Plot),
                )
                | Role::Move,
            ),
        ) => Binding::Any,
        ("in" | "if" | "else" | "and" | "or" | "not", _) => Binding::Comparison,
        (_, Some(Role::Word(Form::Fold(Fold::Pick(_))))) => Binding::Term,
        (_, Some(Role::Word(_) | Role::Primes(_) | Role::Command(Command::Winner))) => {
            Binding::Range
        }
        (sign, _) if COMPARISONS.contains(&sign) || sign.starts_with("..") => Binding::Sum,
        ("+" | "-" | "prime", _) => Binding::Product,
        ("*" | "/" | "//" | "%", _) => Binding::Power,
        _ => Binding::Term,
    }
}

fn needed_before(token: &str) -> Binding {
    match &*token.to_lowercase() {
        "" | ")" | "]" | "," | "for" => Binding::Any,
        "if" | "else" | "and" | "or" => Binding::Comparison,
        sign if COMPARISONS.contains(&sign) || matches!(sign, ".." | "..=" | "+" | "-") => {
            Binding::Sum
        }
        "*" | "/" | "//" | "%" => Binding::Product,
        // A foreign word, such as `step`, that is still to be rewritten.
        word if is_name(word) => Binding::Range,
        _ => Binding::Term,
    }
}
