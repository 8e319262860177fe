//! The session file: one JSON document, followed by a journal of changes while the file is in use.
//! The stored types are separate from the session's own, so that those can change while every
//! released format still opens.

use std::collections::BTreeMap;
use std::io::{self, BufReader, Write};

use serde::{Deserialize, Serialize};

use super::stored_definitions::StoredDefinitions;
use super::stored_games::StoredGames;
use super::stored_strategy::StoredStrategy;
use super::stored_value::StoredValue;
use super::{Bindings, Games, Names, Session, Variable};
use crate::base::control::{Control, Polled};
use crate::base::error::{Error, Result, clip};
use crate::lang::names::ANS;
use crate::lang::{syntax, words};

const FORMAT: &str = "primeplay session";
const VERSION: u64 = 3;
/// How each entry of the journal begins.
const ENTRY_START: &[u8] = br#"{"change":"#;

/// The fields that every version of the format has.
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

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    change: Change,
}

/// The names that were set, and the games if they changed.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Change {
    variables: BTreeMap<String, StoredValue>,
    definitions: StoredDefinitions,
    strategies: BTreeMap<String, StoredStrategy>,
    games: Option<StoredGames>,
}

/// How a file is laid out, which decides whether a journal entry may be appended to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Document,
    /// The document is followed by a journal of this many bytes.
    Journal(u64),
    /// The document has an older format, so no entry may be appended.
    OlderFormat,
    /// The last write was cut short, so no entry may be appended.
    Torn,
}

/// Writes the whole session as one document, with no journal.
pub fn write_document(session: &Session, out: impl Write) -> io::Result<()> {
    let Change { variables, definitions, strategies, .. } = Change::new(&session.names.all, None);
    let (format, version, games) = (FORMAT.into(), VERSION, (&session.games).into());
    write_line(&StoredSession { format, version, variables, definitions, strategies, games }, out)
}

/// Writes a journal entry with the names that were set, and with the games if they changed.
pub fn write_change(names: &Bindings, games: Option<&Games>, out: impl Write) -> io::Result<()> {
    write_line(&Entry { change: Change::new(names, games) }, out)
}

/// Returns the document as text, for `save`.
pub fn write(session: &Session, control: &Control) -> Result<String> {
    let mut text = Vec::new();
    let written = write_document(session, Polled::new(&mut text, || control.check().is_err()));
    control.check()?;
    written.map_err(Error::new)?;
    String::from_utf8(text).map_err(Error::new)
}

fn write_line(object: &impl Serialize, out: impl Write) -> io::Result<()> {
    let mut out = io::BufWriter::new(out);
    serde_json::to_writer(&mut out, object)?;
    writeln!(out)?;
    out.flush()
}

/// Reads a session. An error's message is written to follow the file's name: "... is damaged".
pub fn read(text: &str, control: &Control) -> Result<(Session, Layout)> {
    let read = read_session(text, control);
    control.check()?;
    read.map_err(|error| explain(text, &error))
}

/// Says why a file cannot be opened: it is from a newer release, damaged, or not a session at all.
fn explain(text: &str, error: &Error) -> Error {
    match Header::deserialize(&mut serde_json::Deserializer::from_str(text)) {
        Ok(Header { format, version }) if format == FORMAT && version > VERSION => {
            let error = Error::new(format!(
                "has format {version}, from a newer primeplay; this one reads formats up to {VERSION}"
            ));
            error.help("upgrade primeplay to open it")
        }
        header if header.as_ref().map_or(text.contains(FORMAT), |it| it.format == FORMAT) => {
            Error::new(format!("is damaged: {}", clip(error.message())))
        }
        _ => Error::new("is not a primeplay session"),
    }
}

fn read_session(text: &str, control: &Control) -> Result<(Session, Layout)> {
    // After a loss of power, some file systems leave zeros where the last write should be.
    let bytes = text.trim_end_matches('\0').as_bytes();
    let stream = |from: usize| {
        let polled = Polled::new(&bytes[from..], || control.check().is_err());
        serde_json::Deserializer::from_reader(BufReader::new(polled))
    };
    let mut documents = stream(0).into_iter::<StoredSession>();
    let stored = documents.next().ok_or_else(|| Error::new("it is empty"))?.map_err(Error::new)?;
    let StoredSession { format, version, variables, definitions, strategies, games } = stored;
    if format != FORMAT || !(1..=VERSION).contains(&version) {
        return Err(Error::new(format!("there is no format {version}")));
    }
    let mut session = Session { names: Names::default(), games: games.restore(version)? };
    let names = Change { variables, definitions, strategies, games: None };
    names.apply(version, &mut session, control)?;

    let start = bytes.len() - bytes[documents.byte_offset()..].trim_ascii_start().len();
    let mut layout = if version == VERSION { Layout::Document } else { Layout::OlderFormat };
    let mut entries = stream(start).into_iter::<Entry>();
    loop {
        let rest = bytes[start + entries.byte_offset()..].trim_ascii_start();
        // Format 1 had no journal.
        if version == 1 && !rest.is_empty()
            || !ENTRY_START.starts_with(&rest[..rest.len().min(ENTRY_START.len())])
        {
            return Err(Error::new("other text follows the session"));
        }
        match entries.next() {
            None if bytes.len() == text.len() => return Ok((session, layout)),
            Some(Ok(Entry { change })) => change.apply(version, &mut session, control)?,
            Some(Err(error)) if !error.is_eof() => {
                return Err(Error::new(error).during("in the journal"));
            }
            _ => return Ok((session, Layout::Torn)),
        }
        if version == VERSION {
            layout = Layout::Journal((bytes.len() - start) as u64);
        }
    }
}

impl Change {
    fn new(names: &Bindings, games: Option<&Games>) -> Self {
        let (mut variables, mut strategies) = (BTreeMap::new(), BTreeMap::new());
        for (name, variable) in &names.variables {
            match variable {
                Variable::Value(it) => _ = variables.insert(name.clone(), StoredValue(it.clone())),
                Variable::Strategy(it) => _ = strategies.insert(name.clone(), it.into()),
            }
        }
        let definitions = StoredDefinitions::new(&names.definitions);
        Self { variables, definitions, strategies, games: games.map(Into::into) }
    }

    fn apply(self, version: u64, session: &mut Session, control: &Control) -> Result<()> {
        let mut variables = BTreeMap::new();
        let values =
            self.variables.into_iter().map(|(name, value)| (name, Ok(Variable::Value(value.0))));
        let strategies = self
            .strategies
            .into_iter()
            .map(|(name, strategy)| (name, strategy.restore(version).map(Variable::Strategy)));
        for (name, variable) in values.chain(strategies) {
            let usable = syntax::is_name(&name) && (name == ANS || !words::is_reserved(&name));
            if !usable || variables.contains_key(&name) {
                return Err(Error::new(format!("`{name}` cannot name a variable here")));
            }
            variables.insert(name, variable?);
        }
        let definitions = self.definitions.parse(version, control)?;
        session.names.set_all(Bindings { variables, definitions })?;
        if let Some(games) = self.games {
            session.games = games.restore(version)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::session::fuzz_tests::{ORIGINAL, journalled};

    fn opened(text: &str) -> Result<(Session, Layout)> {
        read(text, &Control::default())
    }

    #[test]
    fn a_journal_cut_anywhere_gives_the_session_after_its_whole_entries() {
        let (text, stages) = journalled();
        for end in (ORIGINAL.len()..=text.len()).filter(|&end| text.is_char_boundary(end)) {
            let (whole, expected) = stages.iter().rfind(|(length, _)| *length <= end + 1).unwrap();
            let (session, layout) = opened(&text[..end]).unwrap();
            assert_eq!((&session, layout == Layout::Torn), (expected, end > *whole), "{end}");
        }
        let (session, layout) = opened(&format!("{text}\0\0\0")).unwrap();
        assert_eq!((&session, layout), (&stages.last().unwrap().1, Layout::Torn));
    }

    #[test]
    fn only_a_journal_may_follow_the_document() {
        for rest in ["notes", "[", "{\"notes", "{\"change\":{}}", ORIGINAL] {
            let error = opened(&format!("{ORIGINAL}{rest}")).unwrap_err();
            assert!(error.message().starts_with("is damaged"), "{rest}");
        }
    }

    #[test]
    fn a_cancelled_statement_neither_writes_nor_reads_a_file() {
        let (control, session) = (Control::default(), opened(ORIGINAL).unwrap().0);
        control.cancel();
        assert!(!write(&session, &control).unwrap_err().is_refusal());
        assert!(!read(ORIGINAL, &control).unwrap_err().is_refusal());
    }
}
