//! Pig strategies in the session file, whether a variable holds them or the computer plays them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::stored_definitions::StoredDefinitions;
use super::stored_value::StoredValue;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::lang::names::{Captured, Rule, Strategy};
use crate::lang::syntax;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum StoredStrategy {
    Hold(u32),
    Optimal,
    Best,
    Pace,
    Rule {
        condition: String,
        captured: BTreeMap<String, StoredValue>,
        #[serde(default)]
        definitions: StoredDefinitions,
    },
}

impl From<&Strategy> for StoredStrategy {
    fn from(strategy: &Strategy) -> Self {
        match strategy {
            Strategy::Hold(limit) => Self::Hold(*limit),
            Strategy::Optimal => Self::Optimal,
            Strategy::Best => Self::Best,
            Strategy::Pace => Self::Pace,
            Strategy::Rule(rule) => Self::Rule {
                condition: rule.condition.clone(),
                captured: rule
                    .captured
                    .variables
                    .iter()
                    .map(|(name, value)| (name.clone(), StoredValue(value.clone())))
                    .collect(),
                definitions: StoredDefinitions::new(&rule.captured.definitions),
            },
        }
    }
}

impl StoredStrategy {
    pub fn restore(self, version: u64) -> Result<Strategy> {
        Ok(match self {
            Self::Hold(limit) => Strategy::Hold(limit),
            Self::Optimal => Strategy::Optimal,
            Self::Best => Strategy::Best,
            Self::Pace => Strategy::Pace,
            Self::Rule { condition, captured, definitions } => {
                syntax::rule(&condition).map_err(|error| error.during("in a rule"))?;
                let variables = captured.into_iter().map(|(name, value)| (name, value.0)).collect();
                let definitions = definitions.parse(version, &Control::default())?;
                let captured = Captured { variables, definitions };
                Strategy::Rule(Arc::new(Rule { condition, captured }))
            }
        })
    }
}
