//! The variables and the definitions, which have separate namespaces and share one memory limit.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Changed;
use crate::base::error::Result;
use crate::lang::names::{Captured, Found, Lookup, Strategy};
use crate::lang::syntax::tree::Definition;
use crate::lang::value::{MAX_BYTES, Value, too_many_bytes};

/// Spelling suggestions look at this many names, so a script with a million still takes linear
/// time.
const SUGGESTED: usize = 1000;

#[derive(Clone, Debug, Default)]
pub struct Names {
    variables: BTreeMap<String, Variable>,
    definitions: BTreeMap<String, Arc<Definition>>,
    bytes: usize,
    /// Changes are tracked only after the first `take_changed`, so an unsaved session pays nothing.
    changed: Option<Changed>,
}

impl PartialEq for Names {
    fn eq(&self, other: &Self) -> bool {
        self.variables == other.variables && self.definitions == other.definitions
    }
}

impl Names {
    /// Returns the names set since the last call. None means that every name is new: at the first
    /// call, and after `load` or `reset`.
    pub fn take_changed(&mut self) -> Option<Changed> {
        self.changed.replace(Changed::default())
    }

    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.variables.get(name)
    }

    /// Iterates in the order of the names.
    pub fn variables(&self) -> impl Iterator<Item = (&str, &Variable)> {
        self.variables.iter().map(|(name, variable)| (name.as_str(), variable))
    }

    /// Iterates in the order of the names.
    pub fn definitions(&self) -> impl Iterator<Item = &Arc<Definition>> {
        self.definitions.values()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Fails, and changes nothing, if the session would pass the limit on memory.
    pub fn set(&mut self, name: &str, variable: Variable) -> Result<()> {
        let size = |variable: &Variable| name.len() + variable.bytes();
        self.exchange(self.variable(name).map_or(0, size), size(&variable))?;
        self.variables.insert(name.to_owned(), variable);
        self.changed.iter_mut().for_each(|changed| _ = changed.variables.insert(name.into()));
        Ok(())
    }

    /// Fails, and changes nothing, if the session would pass the limit on memory.
    pub fn define(&mut self, definition: Arc<Definition>) -> Result<()> {
        self.exchange(
            self.definition(definition.name()).map_or(0, |old| old.bytes),
            definition.bytes,
        )?;
        let name = definition.name().to_owned();
        self.changed.iter_mut().for_each(|changed| _ = changed.definitions.insert(name.clone()));
        self.definitions.insert(name, definition);
        Ok(())
    }

    /// Restores saved names, without marking them as changed. The order in which they were set is
    /// not known, so the limit on memory is checked only at the end.
    pub fn set_all(
        &mut self,
        variables: impl IntoIterator<Item = (String, Variable)>,
        definitions: impl IntoIterator<Item = Arc<Definition>>,
    ) -> Result<()> {
        for (name, variable) in variables {
            let length = name.len();
            self.bytes += length + variable.bytes();
            self.bytes -=
                self.variables.insert(name, variable).map_or(0, |old| length + old.bytes());
        }
        for definition in definitions {
            self.bytes += definition.bytes;
            let old = self.definitions.insert(definition.name().to_owned(), definition);
            self.bytes -= old.map_or(0, |old| old.bytes);
        }
        self.exchange(0, 0)
    }

    fn exchange(&mut self, old_bytes: usize, new_bytes: usize) -> Result<()> {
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
        self.definitions.get(name)
    }

    fn some_variables(&self) -> Vec<&str> {
        self.variables.keys().take(SUGGESTED).map(String::as_str).collect()
    }

    fn some_definitions(&self) -> Vec<&str> {
        self.definitions.keys().take(SUGGESTED).map(String::as_str).collect()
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
