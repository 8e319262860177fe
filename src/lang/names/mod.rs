//! What a name can stand for, and how the compiler looks one up.

mod strategy;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use strategy::{Player, Rule, Strategy};

use crate::lang::syntax::tree::Definition;
use crate::lang::value::Value;

/// The variable that holds the last number shown.
pub const ANS: &str = "ans";

/// Where a program finds the names that it does not bind itself.
pub trait Lookup {
    fn value(&self, name: &str) -> Found<'_>;
    fn definition(&self, name: &str) -> Option<&Arc<Definition>>;

    /// Names to suggest in place of an unknown one.
    fn some_variables(&self) -> Vec<&str> {
        Vec::new()
    }

    fn some_definitions(&self) -> Vec<&str> {
        Vec::new()
    }
}

pub enum Found<'a> {
    Value(&'a Value),
    Strategy(&'a Strategy),
    Nothing,
}

/// The names that a program or a Pig rule uses, as they were when it was written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Captured {
    pub variables: BTreeMap<String, Value>,
    pub definitions: BTreeMap<String, Arc<Definition>>,
}

impl Lookup for Captured {
    fn value(&self, name: &str) -> Found<'_> {
        self.variables.get(name).map_or(Found::Nothing, Found::Value)
    }

    fn definition(&self, name: &str) -> Option<&Arc<Definition>> {
        self.definitions.get(name)
    }
}
