//! Definitions in the session file, each as its text.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::lang::syntax::tree::Definition;
use crate::lang::syntax::{self, MAX_STATEMENT_BYTES};

type Definitions = BTreeMap<String, Arc<Definition>>;

/// The definitions' texts, or None if the file lacks the field.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct StoredDefinitions(Option<Vec<String>>);

impl StoredDefinitions {
    pub fn new(definitions: &Definitions) -> Self {
        Self(Some(definitions.values().map(|definition| definition.text.clone()).collect()))
    }

    pub fn parse(self, version: u64, control: &Control) -> Result<Definitions> {
        let mut definitions = BTreeMap::new();
        for text in since_format(2, "definitions", self.0, version)? {
            if text.len() > MAX_STATEMENT_BYTES {
                return Err(Error::new("a definition is longer than a statement may be"));
            }
            control.check()?;
            let parsed = syntax::definition(&text, control);
            let definition = Arc::new(parsed.map_err(|error| error.during("in a definition"))?);
            if let Some(twin) = definitions.insert(definition.name().to_owned(), definition) {
                return Err(Error::new(format!("`{}` is defined twice", twin.name())));
            }
        }
        Ok(definitions)
    }
}

/// The value of a field that came with format `first`. Earlier formats must lack it, and the others
/// must have it.
pub fn since_format<T: Default>(
    first: u64,
    field: &str,
    value: Option<T>,
    version: u64,
) -> Result<T> {
    match (value, version < first) {
        (Some(_), true) => Err(Error::new(format!("format {version} has no field `{field}`"))),
        (None, true) => Ok(T::default()),
        (value, false) => value.ok_or_else(|| Error::new(format!("missing field `{field}`"))),
    }
}
