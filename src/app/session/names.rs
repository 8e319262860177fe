//! The variables and the definitions, which have separate namespaces and share one memory limit.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::error::Result;
use crate::lang::names::{Captured, Found, Lookup, Strategy};
use crate::lang::syntax::tree::Definition;
use crate::lang::value::{MAX_BYTES, Value, too_many_bytes};

/// Spelling suggestions look at this many names, so a script with a million still takes linear
/// time.
const SUGGESTED: usize = 1000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bindings {
    pub variables: BTreeMap<String, Variable>,
    pub definitions: BTreeMap<String, Arc<Definition>>,
}

#[derive(Clone, Debug, Default)]
pub struct Names {
    pub(super) all: Bindings,
    bytes: usize,
    /// Changes are tracked only after the first `take_changed`, so an unsaved session pays nothing.
    changed: Option<Bindings>,
}

impl PartialEq for Names {
    fn eq(&self, other: &Self) -> bool {
        self.all == other.all
    }
}

impl Names {
    /// Returns the names set since the last call. It returns None if the whole session must be
    /// saved: at the first call, and after `load` or `reset`, the only statements that remove
    /// names.
    pub fn take_changed(&mut self) -> Option<Bindings> {
        self.changed.replace(Bindings::default())
    }

    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.all.variables.get(name)
    }

    /// Iterates in the order of the names.
    pub fn variables(&self) -> impl Iterator<Item = (&str, &Variable)> {
        self.all.variables.iter().map(|(name, variable)| (name.as_str(), variable))
    }

    /// Iterates in the order of the names.
    pub fn definitions(&self) -> impl Iterator<Item = &Arc<Definition>> {
        self.all.definitions.values()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Fails, and changes nothing, if the session would pass the limit on memory.
    pub fn set(&mut self, name: &str, variable: Variable) -> Result<()> {
        let size = |variable: &Variable| name.len() + variable.bytes();
        self.account(self.variable(name).map_or(0, size), size(&variable))?;
        for bindings in self.changed.iter_mut().chain([&mut self.all]) {
            bindings.variables.insert(name.into(), variable.clone());
        }
        Ok(())
    }

    /// Fails, and changes nothing, if the session would pass the limit on memory.
    pub fn define(&mut self, definition: Arc<Definition>) -> Result<()> {
        let name = definition.name();
        self.account(self.definition(name).map_or(0, |old| old.bytes), definition.bytes)?;
        for bindings in self.changed.iter_mut().chain([&mut self.all]) {
            bindings.definitions.insert(name.into(), definition.clone());
        }
        Ok(())
    }

    /// Restores saved names, without marking them as changed. The order in which they were set is
    /// not known, so the limit on memory is checked only at the end.
    pub fn set_all(&mut self, saved: Bindings) -> Result<()> {
        for (name, variable) in saved.variables {
            let size = |variable: &Variable| name.len() + variable.bytes();
            self.bytes = self.bytes + size(&variable) - self.variable(&name).map_or(0, size);
            self.all.variables.insert(name, variable);
        }
        for (name, definition) in saved.definitions {
            self.bytes += definition.bytes;
            self.bytes -= self.all.definitions.insert(name, definition).map_or(0, |old| old.bytes);
        }
        self.account(0, 0)
    }

    fn account(&mut self, old_bytes: usize, new_bytes: usize) -> Result<()> {
        let bytes = self.bytes + new_bytes - old_bytes;
        if bytes > MAX_BYTES {
            return Err(too_many_bytes());
        }
        self.bytes = bytes;
        Ok(())
    }
}

impl Lookup for Names {
    fn value(&self, name: &str) -> Found<'_> {
        match self.variable(name) {
            Some(Variable::Value(value)) => Found::Value(value),
            Some(Variable::Strategy(strategy)) => Found::Strategy(strategy),
            None => Found::Nothing,
        }
    }

    fn definition(&self, name: &str) -> Option<&Arc<Definition>> {
        self.all.definitions.get(name)
    }

    fn some_variables(&self) -> Vec<&str> {
        self.all.variables.keys().take(SUGGESTED).map(String::as_str).collect()
    }

    fn some_definitions(&self) -> Vec<&str> {
        self.all.definitions.keys().take(SUGGESTED).map(String::as_str).collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Variable {
    Value(Value),
    Strategy(Strategy),
}

impl Variable {
    fn bytes(&self) -> usize {
        match self {
            Self::Value(value) => value.bytes(),
            Self::Strategy(Strategy::Rule(rule)) => {
                let Captured { variables, definitions } = &rule.captured;
                rule.condition.len()
                    + variables.values().map(Value::bytes).sum::<usize>()
                    + definitions.values().map(|definition| definition.bytes).sum::<usize>()
            }
            Self::Strategy(_) => size_of::<Self>(),
        }
    }
}
