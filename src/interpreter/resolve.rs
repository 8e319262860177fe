//! Looks every name up once, before anything is evaluated.

use std::collections::BTreeMap;

use super::evaluator::Evaluator;
use crate::fault::{Fault, Place, Result, clip};
use crate::session::{ANS, Strategy, Variable, Variables};
use crate::syntax::tree::{Bounds, Clause, Expr, Kind};
use crate::value::Value;
use crate::words::{self, Role};

impl Evaluator<'_> {
    /// Makes `expr` ready to evaluate.
    pub fn resolve(&mut self, mut expr: Expr) -> Result<Expr> {
        let mut resolver =
            Resolver::new(self.text, Outer::Variables(self.variables), &[], self.slots.len());
        resolver.resolve(&mut expr)?;
        self.slots.resize(resolver.slots, Value::Bool(false));
        Ok(expr)
    }
}

/// Where the names that no `for` binds are found.
#[derive(Clone, Copy)]
pub enum Outer<'a> {
    Variables(&'a Variables),
    Captured(&'a BTreeMap<String, Value>),
}

pub struct Resolver<'a> {
    text: &'a str,
    outer: Outer<'a>,
    /// Names that take the first slots, whatever their letter case.
    given: &'a [&'a str],
    /// The names bound here and their slots, the innermost last.
    bound: Vec<(&'a str, usize)>,
    pub slots: usize,
    /// The outer names that were met.
    pub used: BTreeMap<&'a str, Value>,
}

impl<'a> Resolver<'a> {
    pub fn new(text: &'a str, outer: Outer<'a>, given: &'a [&'a str], slots_taken: usize) -> Self {
        Self {
            text,
            outer,
            given,
            bound: Vec::new(),
            slots: slots_taken + given.len(),
            used: BTreeMap::new(),
        }
    }

    pub fn resolve(&mut self, expr: &mut Expr) -> Result<()> {
        match &mut expr.kind {
            Kind::Constant(_) | Kind::Slot(_) => {}
            Kind::Name => expr.kind = self.look_up(expr.span.of(self.text)).at(expr.span)?,
            Kind::Group(inner) | Kind::Negate(inner) | Kind::Not(inner) | Kind::Word(_, inner) => {
                self.resolve(inner)?
            }
            Kind::Chain(chain) => {
                self.resolve(&mut chain.first)?;
                self.resolve_all(chain.rest.iter_mut().map(|(_, operand)| operand))?;
            }
            Kind::Logic(logic) => self.resolve_all(&mut logic.operands)?,
            Kind::Compare(_, pair) | Kind::Range(pair) | Kind::Take(_, pair) => {
                self.resolve_all(pair.iter_mut())?
            }
            Kind::List(items) | Kind::Call(_, items) => self.resolve_all(&mut items.0)?,
            Kind::Primes(_, bounds) => match &mut **bounds {
                Bounds::None => {}
                Bounds::One(_, bound) | Bounds::Within(bound) => self.resolve(bound)?,
            },
            Kind::Comprehension(comprehension) => {
                let outside = self.bound.len();
                for clause in &mut comprehension.clauses {
                    match clause {
                        Clause::If(condition) => self.resolve(condition)?,
                        Clause::For { name, slot, source } => {
                            self.resolve(source)?;
                            *slot = self.slots;
                            self.slots += 1;
                            self.bound.push((name.of(self.text), *slot));
                        }
                    }
                }
                self.resolve(&mut comprehension.item)?;
                self.bound.truncate(outside);
            }
        }
        Ok(())
    }

    fn resolve_all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e mut Expr>) -> Result<()> {
        exprs.into_iter().try_for_each(|expr| self.resolve(expr))
    }

    fn look_up(&mut self, name: &'a str) -> Result<Kind> {
        let name = if name.eq_ignore_ascii_case(ANS) { ANS } else { name };
        let bound =
            self.bound.iter().rev().find(|(bound, _)| *bound == name).map(|&(_, slot)| slot);
        if let Some(slot) = bound.or_else(|| self.given.iter().position(|given| *given == name)) {
            return Ok(Kind::Slot(slot));
        }
        let value = match self.outer {
            Outer::Captured(captured) => captured.get(name),
            Outer::Variables(variables) => match variables.get(name) {
                Some(Variable::Value(value)) => Some(value),
                Some(Variable::Strategy(_)) => return Err(not_a_value(name)),
                None => None,
            },
        };
        let Some(value) = value else {
            let given = self.given.iter().position(|given| given.eq_ignore_ascii_case(name));
            return given.map(Kind::Slot).ok_or_else(|| self.unknown(name));
        };
        self.used.entry(name).or_insert_with(|| value.clone());
        Ok(Kind::Constant(value.clone()))
    }

    fn unknown(&self, name: &str) -> Fault {
        if name == ANS {
            return Fault::new("`ans` has no value yet")
                .help("it is the last number that a statement showed");
        }
        if Strategy::built_in(name).is_some() {
            return not_a_value(name);
        }
        let mut known: Vec<_> =
            self.bound.iter().map(|&(name, _)| name).chain(self.given.iter().copied()).collect();
        if let Outer::Variables(variables) = self.outer {
            // Enough for any person, while a script with a million variables stays linear.
            known.extend(variables.names().take(1000));
        }
        let name = clip(name);
        let hint = match words::find(&name) {
            Some(entry) if matches!(entry.role, Role::Function | Role::Topic) => {
                format!("usage: {}", entry.usage)
            }
            _ if words::is_among(&name, &["inf", "infinity", "nan"]) => {
                "every number is finite; `primes` with no upper bound is endless".into()
            }
            _ if words::is_among(&name, &words::RULE_NAMES) => {
                format!("`{name}` has a value only in a `hold when` rule")
            }
            _ => words::suggest(
                &name,
                known.into_iter().chain(words::names()).chain(["true", "false"]),
            )
            .unwrap_or_else(|| format!("give it a value first, as in `{name} = 5`")),
        };
        Fault::new(format!("unknown name `{name}`")).help(hint)
    }
}

fn not_a_value(name: &str) -> Fault {
    let name = clip(name);
    Fault::new(format!("`{name}` is a Pig strategy, not a value"))
        .help(format!("try `odds {name} vs hold 20`"))
}
