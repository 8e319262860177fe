//! Sends the page each change of the session, as the next piece of a session file. The page stores
//! the pieces, and restores a worker from them when it has had to end one.

use std::io::{self, Write};

use serde_json::json;

use crate::app::session::{Games, Session, file};
use crate::base::browser::send;

/// A file of this size can still be read back within the module's memory.
const MAX_BYTES: usize = 64_000_000;
/// The document is written afresh once the journal outgrows both it and this.
const SHORT_JOURNAL_BYTES: usize = 100_000;

#[derive(Default)]
pub struct Journal {
    document_bytes: usize,
    journal_bytes: usize,
    /// As they were last sent.
    games: Option<Games>,
}

impl Journal {
    /// For a session that the page holds already, in a file of this size.
    pub fn resume(session: &mut Session, document_bytes: usize, journal_bytes: usize) -> Self {
        session.names.take_changed();
        Self { document_bytes, journal_bytes, games: Some(session.games.clone()) }
    }

    /// Fails, and sends nothing, if the session has grown too large.
    pub fn record(&mut self, session: &mut Session) -> io::Result<()> {
        let Some(changed) = session.names.take_changed() else {
            let document = document(session)?;
            self.replace("document", session, &document);
            return Ok(());
        };
        let (with_games, mut entry) =
            (self.games.as_ref() != Some(&session.games), Piece::default());
        file::write_change(session, &changed, with_games, &mut entry)?;
        self.journal_bytes += entry.0.len();
        let is_long = self.journal_bytes > self.document_bytes.max(SHORT_JOURNAL_BYTES)
            || self.document_bytes + self.journal_bytes > MAX_BYTES;
        let compacted = is_long.then(|| document(session)).transpose()?;
        // The page needs the entry too: it will not compact a file that another tab has added to.
        send(json!({ "kind": "change" }), entry.0);
        self.games = Some(session.games.clone());
        if let Some(document) = compacted {
            self.replace("compacted", session, &document);
        }
        Ok(())
    }

    fn replace(&mut self, kind: &str, session: &mut Session, document: &[u8]) {
        send(json!({ "kind": kind }), document);
        *self = Self::resume(session, document.len(), 0);
    }
}

fn document(session: &Session) -> io::Result<Vec<u8>> {
    let mut document = Piece::default();
    file::write_document(session, &mut document)?;
    Ok(document.0)
}

/// A buffer that refuses to grow past the limit.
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
