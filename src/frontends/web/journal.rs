//! Sends the page each change of the session, as the next piece of a session file. The page stores
//! the pieces, and restores each new worker from them.

use std::io::{self, Write};

use serde_json::{Value as Json, json};

use crate::app::session::{Games, Session, file};
use crate::base::browser::send;

/// A file of this size can still be read back within the module's memory.
const MAX_BYTES: usize = 64_000_000;
/// The journal is compacted once it is larger than both the document and this size.
const SHORT_JOURNAL_BYTES: usize = 100_000;

#[derive(Default)]
pub struct Journal {
    document_bytes: usize,
    journal_bytes: usize,
    /// The games as they were last sent.
    games: Option<Games>,
}

impl Journal {
    /// Continues the journal of a session that the page already holds.
    pub fn resume(session: &mut Session, document_bytes: usize, journal_bytes: usize) -> Self {
        session.names.take_changed();
        Self { document_bytes, journal_bytes, games: Some(session.games.clone()) }
    }

    /// Sends what a statement has changed, and returns whether it replaced the whole session, as
    /// `reset` and `load` do. `before` lists what the session held, to label the page's backup.
    /// Fails, and sends nothing, if the session has grown too large.
    pub fn record(&mut self, session: &mut Session, before: &[String]) -> io::Result<bool> {
        let Some(changed) = session.names.take_changed() else {
            let header = json!({ "kind": "replacement", "before": before });
            return self.send_document(header, session).map(|()| true);
        };
        let games = Some(&session.games).filter(|&games| self.games.as_ref() != Some(games));
        let mut entry = Piece::default();
        file::write_change(&changed, games, &mut entry)?;
        self.journal_bytes += entry.0.len();
        let is_long = self.journal_bytes > self.document_bytes.max(SHORT_JOURNAL_BYTES)
            || self.document_bytes + self.journal_bytes > MAX_BYTES;
        if is_long {
            return self.compact(session).map(|()| false);
        }
        send(json!({ "kind": "change" }), entry.0);
        self.games = Some(session.games.clone());
        Ok(false)
    }

    /// Sends one document to take the place of all the pieces so far.
    pub fn compact(&mut self, session: &mut Session) -> io::Result<()> {
        self.send_document(json!({ "kind": "compacted" }), session)
    }

    fn send_document(&mut self, header: Json, session: &mut Session) -> io::Result<()> {
        let mut document = Piece::default();
        file::write_document(session, &mut document)?;
        *self = Self::resume(session, document.0.len(), 0);
        send(header, document.0);
        Ok(())
    }
}

/// A buffer that refuses to grow past [`MAX_BYTES`].
#[derive(Default)]
struct Piece(Vec<u8>);

impl Write for Piece {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > MAX_BYTES {
            return Err(io::Error::other("a session in the page may take at most 64 MB as a file"));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
