//! Refuses input that parses but has two readings, and offers a spelling for each.
//!
//! These checks are not part of the grammar, because a saved session may hold an ambiguous
//! definition or Pig rule. Such a session must still open, and its text keeps the meaning that the
//! grammar gives it.

mod lists;
mod modular;
mod punctuation;
mod reach;
mod spacing;

use std::collections::HashSet;
use std::ops::Range;

pub use modular::with_inverses;
pub use punctuation::percentage;

use crate::base::control::Control;
use crate::base::error::{Error, Result, Span, clip};
use crate::lang::names::Lookup;
use crate::lang::syntax::tree::{Definition, Expr, Kind, Quantity, Statement};
use crate::lang::syntax::{self, Binding, Reply};

/// If a statement is longer than this, a hint shows only the part that changes.
pub const MAX_SHOWN: usize = 160;

/// The state of the session that affects how a statement is read.
pub struct Situation<'a> {
    pub names: &'a dyn Lookup,
    pub control: &'a Control,
    /// The game that the prompt shows, by its word after `play`.
    pub game: Option<&'static str>,
    /// The quantity that `fire` has asked for, if it is waiting for an answer.
    pub asked: Option<Quantity>,
}

/// Which of two readings to spell out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// What the writer probably meant.
    Likely,
    /// What the grammar makes of the text.
    Literal,
}

/// A place with two readings.
struct Ambiguity {
    message: String,
    /// Where the caret goes.
    mark: Span,
    /// The text that a spelling replaces.
    replaced: Span,
    /// An unambiguous spelling of each [`Reading`], in order. There is only one if the other
    /// reading could not run.
    spellings: Vec<String>,
}

impl Situation<'_> {
    /// Parses the text, without checking it for ambiguities.
    pub fn parse(&self, text: &str) -> Result<Reply> {
        match self.asked {
            None => syntax::statement(text, self.control).map(Reply::Statement),
            Some(quantity) => syntax::reply(text, quantity, self.control),
        }
    }

    /// Parses a statement that is about to run, and refuses it if it has two readings.
    pub fn accept(&self, text: &str) -> Result<Reply> {
        let parsed = self.parse(text);
        if let Some(ambiguity) = self.ambiguity(text, parsed.as_ref().ok(), 0..text.len()) {
            drop(parsed);
            return Err(self.refusal(text, ambiguity));
        }
        let reply = parsed?;
        if !matches!(reply, Reply::Statement(Statement::Define(..))) {
            self.check_called_definitions(text, &reply)?;
        }
        Ok(reply)
    }

    /// Spells out one reading of each ambiguity whose mark starts among the given bytes.
    pub fn resolve(&self, text: &str, mut bytes: Range<usize>, reading: Reading) -> String {
        let mut text = text.to_owned();
        // This bound is only a guard. Each ambiguity has an operator of its own, so there are fewer
        // of them than bytes.
        for _ in 0..text.len() {
            let Some(Ambiguity { replaced, spellings, .. }) =
                self.ambiguity(&text, self.parse(&text).ok().as_ref(), bytes.clone())
            else {
                break;
            };
            let spelling = spellings.get(reading as usize).unwrap_or(&spellings[0]);
            let end = bytes.end.max(replaced.end()) - replaced.of(&text).len() + spelling.len();
            bytes = bytes.start.min(replaced.start())..end;
            text.replace_range(replaced.start()..replaced.end(), spelling);
        }
        text
    }

    /// Spells out one reading of every ambiguity in the text.
    pub fn spelled_out(&self, text: &str, reading: Reading) -> String {
        self.resolve(text, 0..text.len(), reading)
    }

    fn ambiguity(
        &self,
        text: &str,
        tree: Option<&Reply>,
        bytes: Range<usize>,
    ) -> Option<Ambiguity> {
        let checker = Checker { text, names: self.names, bytes };
        checker.grouped_print().or_else(|| tree?.expressions().find_map(|it| checker.search(it)))
    }

    fn refusal(&self, text: &str, ambiguity: Ambiguity) -> Error {
        let hint = if text.len() <= MAX_SHOWN {
            offer([Reading::Likely, Reading::Literal].map(|it| self.spelled_out(text, it)))
        } else {
            let spellings = ambiguity.spellings.iter().map(|spelling| clip(spelling).into());
            format!("in place of `{}`, {}", clip(ambiguity.replaced.of(text)), offer(spellings))
        };
        Error::new(ambiguity.message).help(hint).at(ambiguity.mark)
    }

    /// Checks the definitions again when they are called, since `count [ok(n) for ...]` becomes
    /// ambiguous if `ok` is defined as a condition afterwards.
    fn check_called_definitions(&self, text: &str, reply: &Reply) -> Result<()> {
        let (mut pending, mut seen) = (Vec::new(), HashSet::new());
        for expr in reply.expressions() {
            self.each_call(text, expr, &mut |span, called| {
                pending.extend(seen.insert(called.name()).then_some((span, called)))
            });
        }
        while let Some((call, definition)) = pending.pop() {
            self.control.check()?;
            let Definition { text, body, is_typed, .. } = definition;
            let checker = Checker { text, names: self.names, bytes: 0..text.len() };
            if *is_typed && let Some(ambiguity) = checker.search(body) {
                let error = self.refusal(text, ambiguity).unplaced().at(call);
                return Err(error.during(format_args!("in `{}`", clip(definition.name()))));
            }
            self.each_call(text, body, &mut |_, called| {
                pending.extend(seen.insert(called.name()).then_some((call, called)))
            });
        }
        Ok(())
    }

    fn each_call<'s>(
        &'s self,
        text: &str,
        expr: &Expr,
        visit: &mut dyn FnMut(Span, &'s Definition),
    ) {
        if let Some(definition) = expr.callee(text).and_then(|name| self.names.definition(name)) {
            visit(expr.span, definition);
        }
        expr.each_part(|part| self.each_call(text, part, visit));
    }
}

/// Formats the hint "write `a` or `b`". Each spelling is put on one line, and a repeated one is
/// dropped.
pub fn offer(spellings: impl IntoIterator<Item = String>) -> String {
    let one_line = |text: String| text.trim().lines().map(str::trim).collect::<Vec<_>>().join(" ");
    let mut spellings: Vec<_> = spellings.into_iter().map(one_line).collect();
    spellings.dedup();
    format!("write `{}`", spellings.join("` or `"))
}

/// Looks for ambiguities in one text. Each of the other files adds the checks of its kind.
struct Checker<'a> {
    text: &'a str,
    names: &'a dyn Lookup,
    /// An ambiguity is reported only if its mark starts within these bytes.
    bytes: Range<usize>,
}

impl<'a> Checker<'a> {
    /// The outermost ambiguity in the expression.
    fn search(&self, expr: &Expr) -> Option<Ambiguity> {
        let wanted = |found: Option<Ambiguity>| found.filter(|it| self.is_wanted(it.mark));
        let mut found = match &expr.kind {
            Kind::Word(word) => {
                wanted(self.operator_after_word(word).or_else(|| self.counted_condition(expr)))
            }
            Kind::Compare(sign, sides) => wanted(self.factorial(*sign, sides)),
            Kind::List(items) => wanted(self.stepped_list(expr, &items.0)),
            Kind::Chain(_) => wanted(self.percent_sign(expr))
                .or_else(|| self.misleading_spaces(expr))
                .or_else(|| wanted(self.negative_power(expr))),
            _ => None,
        };
        expr.each_part(|part| found = found.take().or_else(|| self.search(part)));
        found
    }

    fn is_wanted(&self, mark: Span) -> bool {
        self.bytes.contains(&mark.start())
    }

    fn between(&self, start: usize, end: usize) -> &'a str {
        self.text[start..end].trim_ascii()
    }

    /// The text of an expression, in parentheses if it binds less tightly than is needed.
    fn operand(&self, expr: &Expr, needed: Binding) -> String {
        let text = expr.span.of(self.text);
        if expr.binding() >= needed { text.into() } else { format!("({text})") }
    }
}
