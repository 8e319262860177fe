//! Which names have been set, so that saving costs only as much as what has changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Names, Variable};
use crate::lang::names::Lookup;
use crate::lang::syntax::tree::Definition;

/// The names that were set. Removals need no record, since only `load` and `reset` remove names.
#[derive(Clone, Debug, Default)]
pub struct Changed {
    pub(super) variables: BTreeSet<String>,
    pub(super) definitions: BTreeSet<String>,
}

impl Changed {
    pub fn is_empty(&self) -> bool {
        self.variables.is_empty() && self.definitions.is_empty()
    }

    pub fn add(&mut self, later: Self) {
        self.variables.extend(later.variables);
        self.definitions.extend(later.definitions);
    }

    pub fn variables<'n>(
        &'n self,
        names: &'n Names,
    ) -> impl Iterator<Item = (&'n str, &'n Variable)> {
        self.variables.iter().filter_map(|name| Some((name.as_str(), names.variable(name)?)))
    }

    pub fn definitions<'n>(
        &'n self,
        names: &'n Names,
    ) -> impl Iterator<Item = &'n Arc<Definition>> {
        self.definitions.iter().filter_map(|name| names.definition(name))
    }
}
