//! The session file. Its types are apart from the session's own, so that those can change while
//! every released format still opens.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::stored_definitions::StoredDefinitions;
use super::stored_games::{StoredGames, StoredStrategy};
use super::stored_value::StoredValue;
use super::{ANS, Names, Session, Variable};
use crate::fault::{Fault, Result, clip};
use crate::{syntax, words};

const FORMAT: &str = "primeplay session";
const VERSION: u64 = 2;

/// What every version has in common.
#[derive(Deserialize)]
struct Header {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredSession {
    format: String,
    version: u64,
    variables: BTreeMap<String, StoredValue>,
    #[serde(default)]
    definitions: StoredDefinitions,
    strategies: BTreeMap<String, StoredStrategy>,
    games: StoredGames,
}

pub fn write(session: &Session) -> Result<String> {
    let (mut variables, mut strategies) = (BTreeMap::new(), BTreeMap::new());
    for (name, variable) in session.names.variables() {
        match variable {
            Variable::Value(value) => {
                variables.extend([(name.to_owned(), StoredValue(value.clone()))])
            }
            Variable::Strategy(strategy) => strategies.extend([(name.to_owned(), strategy.into())]),
        }
    }
    let stored = StoredSession {
        format: FORMAT.into(),
        version: VERSION,
        variables,
        definitions: StoredDefinitions::new(session.names.definitions()),
        strategies,
        games: (&session.games).into(),
    };
    Ok(serde_json::to_string(&stored).map_err(Fault::new)? + "\n")
}

/// The fault's message goes on from the file's name: "... is damaged".
pub fn read(text: &str) -> Result<Session> {
    let damaged = |why: &str| Fault::new(format!("is damaged: {}", clip(why)));
    match serde_json::from_str(text) {
        Ok(Header { format, version }) if format == FORMAT && version > VERSION => {
            let fault = Fault::new(format!(
                "has format {version}, from a newer primeplay; this one reads formats up to {VERSION}"
            ));
            return Err(fault.help("upgrade primeplay to open it"));
        }
        Ok(Header { format, version }) if format == FORMAT && version > 0 => {}
        Ok(Header { format, version }) if format == FORMAT => {
            return Err(damaged(&format!("there is no format {version}")));
        }
        Err(error) if text.contains(FORMAT) => return Err(damaged(&error.to_string())),
        _ => return Err(Fault::new("is not a primeplay session")),
    }
    let stored = serde_json::from_str(text).map_err(|error| damaged(&error.to_string()))?;
    restore(stored).map_err(|fault| damaged(fault.message()))
}

fn restore(stored: StoredSession) -> Result<Session> {
    let (version, mut names) = (stored.version, Names::default());
    stored.definitions.restore(version)?.into_values().try_for_each(|it| names.define(it))?;
    let values =
        stored.variables.into_iter().map(|(name, value)| (name, Ok(Variable::Value(value.0))));
    let strategies = stored
        .strategies
        .into_iter()
        .map(|(name, strategy)| (name, strategy.restore(version).map(Variable::Strategy)));
    for (name, variable) in values.chain(strategies) {
        let usable = syntax::is_name(&name) && (name == ANS || !words::is_reserved(&name));
        if !usable || names.variable(&name).is_some() {
            return Err(Fault::new(format!("`{name}` cannot name a variable here")));
        }
        names.set(&name, variable?)?;
    }
    Ok(Session { names, games: stored.games.restore(version)? })
}
