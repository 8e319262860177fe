//! What a name stands for: a slot, a variable or a constant.

use super::Compiler;
use crate::base::error::{Error, Result, Span, clip};
use crate::lang::builtins::Role;
use crate::lang::names::{ANS, Found, Strategy};
use crate::lang::program::Kind;
use crate::lang::value::{Number, Value};
use crate::lang::words;

const RULE_HINT: &str = "a rule sees `me` and `opp`, the two scores, `turn`, the turn total, and `goal`, beside your variables";

/// The slots of one frame.
pub struct Scope<'a> {
    /// Inside a Pig rule, this is the first of the slots for `me`, `opp`, `turn` and `goal`.
    pub rule: Option<usize>,
    /// The parameters and loop variables in scope, with their slots. The innermost comes last.
    bound: Vec<(&'a str, usize)>,
    pub slots: usize,
}

impl<'a> Scope<'a> {
    pub fn new() -> Self {
        Self { rule: None, bound: Vec::new(), slots: 0 }
    }

    /// Binds the names that a Pig rule sees, and returns their first slot.
    pub fn enter_rule(&mut self) -> usize {
        let [first, ..] = words::RULE_NAMES.map(|name| self.bind(name));
        *self.rule.insert(first)
    }

    /// A slot is never used twice, since a lazy sequence may read it after its scope has ended.
    pub fn bind(&mut self, name: &'a str) -> usize {
        self.bound.push((name, self.slots));
        self.slots += 1;
        self.slots - 1
    }

    pub fn depth(&self) -> usize {
        self.bound.len()
    }

    pub fn leave(&mut self, depth: usize) {
        self.bound.truncate(depth);
    }

    pub fn slot(&self, name: &str) -> Option<usize> {
        self.bound.iter().rev().find(|(bound, _)| *bound == name).map(|&(_, slot)| slot)
    }
}

impl Compiler<'_, '_> {
    pub fn variable(&mut self, name: Span) -> Result<Kind> {
        self.look_up(name.of(self.text))?.ok_or_else(|| self.unknown(name))
    }

    pub fn look_up(&mut self, name: &str) -> Result<Option<Kind>> {
        let name = if name.eq_ignore_ascii_case(ANS) { ANS } else { name };
        if let Some(slot) = self.scope.slot(name) {
            return Ok(Some(Kind::Slot(slot)));
        }
        match self.shared.names.value(name) {
            Found::Value(value) => {
                if !self.shared.used.variables.contains_key(name) {
                    self.shared.used.variables.insert(name.into(), value.clone());
                }
                return Ok(Some(Kind::Constant(value.clone())));
            }
            Found::Strategy(_) => return Err(not_a_value(name)),
            Found::Nothing => {}
        }
        let place = words::RULE_NAMES.iter().position(|seen| seen.eq_ignore_ascii_case(name));
        Ok(self.scope.rule.zip(place).map(|(first, place)| Kind::Slot(first + place)).or_else(
            || match words::find(name)?.role {
                Role::Constant(real) => Some(Kind::Constant(Value::Number(Number::Real(real)))),
                _ => None,
            },
        ))
    }

    fn unknown(&self, span: Span) -> Error {
        let name = span.of(self.text);
        if name.eq_ignore_ascii_case(ANS) {
            return Error::new("`ans` has no value yet")
                .help("it is the last number that a statement showed");
        }
        if Strategy::built_in(name).is_some() {
            return not_a_value(name);
        }
        let known = self.scope.bound.iter().map(|&(name, _)| name);
        let mut known: Vec<_> = known.chain(self.shared.names.some_variables()).collect();
        // Only what could stand here is worth suggesting: `num + 1` is no slip for `sum`.
        known.extend(["primes", "true", "false"]);
        if self.text.trim_ascii() == name {
            known.extend(words::names());
        } else if self.text[span.end()..].starts_with('[') {
            known.extend(words::callable());
        }
        let definition = self.shared.names.definition(name);
        let name = clip(name);
        let hint = match words::find(&name) {
            _ if let Some(definition) = definition => {
                format!("it is a function: write `{}`", clip(definition.heading()))
            }
            Some(entry) => entry.usage_hint(),
            _ if words::is_among(&name, &words::RULE_NAMES) && self.function.is_some() => {
                format!("make `{name}` a parameter: a function does not see its caller's names")
            }
            _ if words::is_among(&name, &words::RULE_NAMES) => {
                format!("`{name}` has a value only in a `hold when` rule")
            }
            _ => words::suggest(&name, known).unwrap_or_else(|| match self.function {
                Some(_) => format!("make `{name}` a parameter, or give it a value first"),
                None if self.scope.rule.is_some() => RULE_HINT.into(),
                None => format!("give it a value first, as in `{name} = 5`"),
            }),
        };
        Error::new(format!("unknown name `{name}`")).help(hint)
    }
}

fn not_a_value(name: &str) -> Error {
    let name = clip(name);
    Error::new(format!("`{name}` is a Pig strategy, not a value"))
        .help(format!("try `odds {name} vs hold 20`"))
}
