//! Puts one expression inside another, with parentheses only where the meaning needs them.

use super::tokens::{COMPARISONS, Tokens, role};
use crate::lang::builtins::{Command, Fold, Form, GameCommand, Role};
use crate::lang::syntax::tree::Kind;
use crate::lang::syntax::{self, Binding, as_argument, is_name};

/// `piece` as it has to be written between two tokens, either of which may be empty.
pub fn fit(piece: &str, before: &str, after: &str) -> String {
    let (tokens, needed) = (Tokens::new(piece), needed_after(before).max(needed_before(after)));
    let Ok(expr) = syntax::rule(piece) else {
        let is_term = tokens.term_end(0) == Some(tokens.len());
        return if is_term || needed == Binding::Conditional {
            piece.into()
        } else {
            format!("({piece})")
        };
    };
    let piece = as_argument(piece);
    match &expr.kind {
        _ if expr.binding() >= needed => piece.into(),
        Kind::Word(word) if word.is_open => {
            let operand = match word.operand.ungrouped() {
                inner if inner.span.end() < piece.len() => as_argument(inner.span.of(&piece)),
                _ => word.operand.span.of(&piece).into(),
            };
            format!("{}({operand})", word.name.of(&piece))
        }
        _ => format!("({piece})"),
    }
}

fn needed_after(token: &str) -> Binding {
    match (&*token.to_lowercase(), role(token)) {
        ("" | "(" | "[" | "," | "=" | "twin" | "when", _) => Binding::Conditional,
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
        ) => Binding::Conditional,
        ("in" | "if" | "else" | "and" | "or" | "not", _) => Binding::Comparison,
        (_, Some(Role::Word(Form::Fold(Fold::Pick(_))))) => Binding::Term,
        (_, Some(Role::Word(_) | Role::Primes(_) | Role::Command(Command::Winner))) => {
            Binding::Range
        }
        (sign, _) if COMPARISONS.contains(&sign) || sign.starts_with("..") => Binding::Sum,
        ("+" | "prime", _) => Binding::Remainder,
        ("-", _) => Binding::Product,
        ("*" | "/" | "//" | "%", _) => Binding::Power,
        _ => Binding::Term,
    }
}

fn needed_before(token: &str) -> Binding {
    match &*token.to_lowercase() {
        "" | ")" | "]" | "," | "for" => Binding::Conditional,
        "if" | "else" | "and" | "or" => Binding::Comparison,
        sign if COMPARISONS.contains(&sign) || matches!(sign, ".." | "..=" | "+" | "-") => {
            Binding::Sum
        }
        "*" | "/" | "//" | "%" => Binding::Remainder,
        // The name is a foreign word, such as `step`, that is still to be rewritten.
        word if is_name(word) => Binding::Range,
        _ => Binding::Term,
    }
}
