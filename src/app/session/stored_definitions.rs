//! Definitions in the session file, each as its text.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::lang::syntax::tree::Definition;
use crate::lang::syntax::{self, MAX_STATEMENT_BYTES};

/// The definitions' texts, or None if the file lacks the field.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct StoredDefinitions(Option<Vec<String>>);

impl StoredDefinitions {
    pub fn new<'d>(definitions: impl Iterator<Item = &'d Arc<Definition>>) -> Self {
        Self(Some(definitions.map(|definition| definition.text.clone()).collect()))
    }

    pub fn restore(self, version: u64) -> Result<BTreeMap<String, Arc<Definition>>> {
        self.parse(version, &Control::default())
    }

    /// Parses the texts. A file in format 1 has no definitions, and so must lack the field.
    pub fn parse(
        self,
        version: u64,
        control: &Control,
    ) -> Result<BTreeMap<String, Arc<Definition>>> {
        let texts = match (self.0, version) {
            (None, 1) => Vec::new(),
            (Some(_), 1) => return Err(Error::new("format 1 has no field `definitions`")),
            (None, _) => return Err(Error::new("missing field `definitions`")),
            (Some(texts), _) => texts,
        };
        let mut definitions = BTreeMap::new();
        for text in texts {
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
