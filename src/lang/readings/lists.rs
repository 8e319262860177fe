//! Square brackets that could be read two ways: a range with a step, and a count of conditions.

use std::collections::HashSet;

use super::reach::gives_a_number;
use super::{Ambiguity, Checker};
use crate::lang::builtins::{Facts, Fold, Form};
use crate::lang::names::Found;
use crate::lang::syntax::tree::{Clause, Comprehension, Expr, Kind};
use crate::lang::syntax::{self, Binding};
use crate::lang::value::Value;
use crate::lang::words;

impl Checker<'_> {
    /// Detects a list that looks like a range with a step, such as `[1,3..11]` or `[1, 3, 5..11]`.
    pub fn stepped_list(&self, list: &Expr, items: &[Expr]) -> Option<Ambiguity> {
        let (range, leading @ [first, ..]) = items.split_last()? else { return None };
        let Kind::Range(ends) = &range.kind else { return None };
        let [start, end] = &**ends;
        let is_bare =
            list.span.of(self.text).starts_with('[') && range.span.start() == start.span.start();
        if !is_bare || !leading.iter().all(|item| self.may_be_a_number(item, start)) {
            return None;
        }
        let second = leading.get(1).unwrap_or(start);
        let values = || leading.iter().chain([start]).map(|item| item.estimate(self.text));
        let step = second.estimate(self.text) - first.estimate(self.text);
        let is_even = values().zip(values().skip(1)).all(|(a, b)| (b - a - step).abs() < 1e-9);
        if leading.len() > 1 && !is_even {
            return None;
        }
        let before = &self.text[list.span.start()..range.span.start()];
        let space = if before.ends_with(',') { " " } else { "" };
        let mut spellings = vec![format!("{before}{space}({})]", range.span.of(self.text))];
        if step != 0.0 {
            spellings.insert(0, self.progression([first, second, end], step));
        }
        let message = "this could be a range with a step, or a list that ends in a row".into();
        Some(Ambiguity { message, mark: list.span, replaced: list.span, spellings })
    }

    fn may_be_a_number(&self, item: &Expr, range_start: &Expr) -> bool {
        let text = item.span.of(self.text);
        match &item.ungrouped().kind {
            Kind::Constant(value) => matches!(value, Value::Number(_)),
            Kind::Name => {
                matches!(self.names.value(text), Found::Value(Value::Number(_)) | Found::Nothing)
            }
            Kind::Negate(_) | Kind::Chain(_) => true,
            Kind::Word(word) => gives_a_number(word.form),
            _ => range_start.first_operand().span.of(self.text) == text,
        }
    }

    /// A comprehension that steps from `first` through `second` to `end`.
    fn progression(&self, [first, second, end]: [&Expr; 3], step: f64) -> String {
        let k = syntax::unused_name(self.text);
        let from = self.operand(first, Binding::Product);
        let (to, limit) = (self.operand(second, Binding::Sum), self.operand(end, Binding::Sum));
        let is_real =
            [first, second, end].iter().any(|it| it.estimate(self.text).fract().abs() > 0.0);
        let step = match !is_real
            && [first, second].iter().all(|it| it.estimate(self.text).abs() < 1e15)
        {
            true if step > 0.0 => step.to_string(),
            true => format!("({step})"),
            false => format!("({to} - {from})"),
        };
        // A quotient of reals may fall just short of the whole number that it stands for.
        let (over, slack) = if is_real { ("/", " + 1e-9") } else { ("//", "") };
        format!("[{from} + {step} * {k} for {k} in 0..({limit} - {from}) {over} {step}{slack}]")
    }

    /// Detects `count [isprime n for n in xs]`, which counts all the items and not just the true
    /// ones.
    pub fn counted_condition(&self, expr: &Expr) -> Option<Ambiguity> {
        let Kind::Word(word) = &expr.kind else { return None };
        let list = word.operand.ungrouped();
        let (Form::Fold(Fold::Count), Kind::Comprehension(comprehension)) = (word.form, &list.kind)
        else {
            return None;
        };
        let Comprehension { item, clauses } = &**comprehension;
        let [Clause::For { name, cells, source }, others @ ..] = &clauses[..] else { return None };
        let (text, name) = (self.text, cells.first().unwrap_or(name).of(self.text));
        let typed = item.ungrouped().span.of(text);
        let mut value = item.ungrouped();
        for clause in clauses {
            match clause {
                // The readings agree if the condition is also a filter.
                Clause::If(filter) if filter.ungrouped().span.of(text) == typed => return None,
                Clause::For { name, source: Expr { kind: Kind::List(items), .. }, .. }
                    if let ([named], true) = (&*items.0, name.of(text) == typed) =>
                {
                    value = named
                }
                _ => {}
            }
        }
        if matches!(value.kind, Kind::Constant(_)) || !self.is_condition(value) {
            return None;
        }
        let before = &text[expr.span.start()..list.span.start()];
        let after = &text[list.span.end()..expr.span.end()];
        let loops = self.between(item.span.end(), list.span.end() - 1);
        let condition = self.operand(item, Binding::Logic);
        let (count, sequence) = (word.name.of(text), source.span.of(text));
        let all = match (others, &source.kind) {
            ([], Kind::Name | Kind::Range(_)) if word.is_open => format!("{count} {sequence}"),
            ([], _) => format!("{count}({sequence})"),
            _ => format!("{before}[{name} {loops}]{after}"),
        };
        Some(Ambiguity {
            message: format!(
                "`{count}` could count the items for which this condition holds, or all of them"
            ),
            mark: item.span,
            replaced: expr.span,
            spellings: vec![format!("{before}[{name} {loops} if {condition}]{after}"), all],
        })
    }

    /// Whether the expression gives `true` or `false`, by itself or through the definitions it calls.
    fn is_condition(&self, expr: &Expr) -> bool {
        let (mut pending, mut seen) = (vec![(self.text, expr)], HashSet::new());
        while let Some((text, expr)) = pending.pop() {
            match &expr.ungrouped().kind {
                Kind::Compare(..)
                | Kind::Member(_)
                | Kind::Logic(_)
                | Kind::Not(_)
                | Kind::Constant(Value::Bool(_)) => return true,
                Kind::Word(word)
                    if let Form::Numbers(function) = word.form
                        && function.facts == Facts::Primality =>
                {
                    return true;
                }
                Kind::Conditional(conditional) => {
                    pending.extend(conditional.values().map(|it| (text, it)))
                }
                _ => {}
            }
            let Some(name) = expr.ungrouped().callee(text) else { continue };
            match self.names.definition(name) {
                Some(called) => {
                    pending.extend(seen.insert(name).then_some((&*called.text, &called.body)))
                }
                None if words::is_among(name, &["all", "any"]) => return true,
                None => {}
            }
        }
        false
    }
}
