//! A session file: locked while it is in use, added to or replaced but never left in pieces, and
//! never written unless what it holds is a session that this release can read.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use encoding_rs::{Encoding, UTF_8};

use super::files::{self, check_regular, hidden_name, is_still_at, is_unsupported, resolve, sync};
use super::replace::{finish_copy, remove_drafts, replace};
use crate::app::session::Session;
use crate::app::session::file::{self, Layout};
use crate::base::control::{Control, Polled};
use crate::base::error::{Error, Result};

/// A file's size and time of change, which show whether another program has written it.
type Stamp = (u64, SystemTime);

pub struct Store {
    /// The file's name as the user wrote it.
    name: PathBuf,
    /// The name with symbolic links followed, so that two names for a file share one lock.
    pub path: PathBuf,
    /// The file's stamp when it was last known to be a session.
    checked: Option<Stamp>,
    /// This is None if the file does not hold our session in UTF-8, and so must be replaced.
    layout: Option<Layout>,
    _lock: Lock,
}

impl Store {
    /// Locks and reads a session file. A missing or empty file is a new session.
    pub fn open(name: &Path, control: &Control) -> Result<(Self, Session)> {
        let open = || {
            let path =
                resolve(name).map_err(|error| Error::new(format!("cannot be used: {error}")))?;
            check_regular(&path).map_err(Error::unreadable)?;
            let lock = path.with_file_name(hidden_name(&path, "primeplay-lock"));
            let follows_a_kill = lock.exists();
            let _lock = Lock::take(lock)?;
            let mut store = Self { name: name.into(), path, checked: None, layout: None, _lock };
            let mut read = store.read(control);
            if read.as_ref().is_err_and(Error::is_refusal) && finish_copy(&store.path).is_ok() {
                read = store.read(control);
            }
            let session;
            (session, store.layout) = read?;
            if follows_a_kill {
                remove_drafts(&store.path);
            }
            Ok((store, session))
        };
        open().map_err(|error: Error| error.about(name.display()))
    }

    /// Whether the file is as we left it. The lock keeps out other primeplays, but not an editor.
    fn is_untouched(&self) -> bool {
        stamp(fs::metadata(&self.path)) == self.checked
    }

    /// Gives the file's layout, or None if the file must be replaced to hold our session again.
    pub fn layout(&self) -> Option<Layout> {
        self.layout.filter(|_| self.is_untouched())
    }

    pub fn journal_bytes(&self) -> u64 {
        if let Some(Layout::Journal(bytes)) = self.layout { bytes } else { 0 }
    }

    fn read(&mut self, control: &Control) -> Result<(Session, Option<Layout>)> {
        let stamp = stamp(fs::metadata(&self.path));
        let read = match read_text(&self.path, control) {
            Ok((text, encoding)) if !text.is_empty() => {
                let (session, layout) = file::read(&text, control)?;
                (session, Some(layout).filter(|_| encoding == UTF_8))
            }
            Err(error) if error.kind() != ErrorKind::NotFound => {
                return Err(Error::unreadable(error));
            }
            _ => (Session::default(), None),
        };
        self.checked = stamp;
        Ok(read)
    }

    /// Replaces the file with the document that `write` writes.
    pub fn replace(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
        must_stop: impl FnMut() -> bool,
    ) -> Result<()> {
        if !self.is_untouched() {
            self.layout = None;
            self.read(&Control::default()).map_err(|error| error.about(self.name.display()))?;
        }
        let replaced = replace(&self.path, None, |draft| {
            write(&mut Polled::new(SyncedAsItGrows { file: draft, unsynced: 0 }, must_stop))?;
            // Syncing is the slow part, so an editor has next to no time after the check below.
            sync(draft)?;
            let changed = || io::Error::other("another program changed it meanwhile");
            self.is_untouched().then_some(()).ok_or_else(changed)
        });
        let written = replaced.map_err(|error| self.unwritable(error))?;
        (self.checked, self.layout) = (stamp(Ok(written)), Some(Layout::Document));
        Ok(())
    }

    /// Adds an entry to the journal, and gives its length. The caller checks that the layout allows
    /// one. The entry survives a kill at once, and a power cut once the file has been synced.
    pub fn append(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
        must_stop: impl FnMut() -> bool,
    ) -> Result<u64> {
        let length = |stamp: Option<Stamp>| stamp.map_or(0, |(length, _)| length);
        let before = length(self.checked);
        // Windows would not cut back a file that was opened to append.
        let file = files::open_to_change(&self.path);
        let file = file.and_then(|mut file| file.seek(SeekFrom::End(0)).map(|_| file));
        let file = file.map_err(|error| self.unwritable(error))?;
        let written = write(&mut Polled::new(&file, must_stop));
        if written.is_err() && file.set_len(before).is_err() {
            self.layout = Some(Layout::Torn);
        }
        self.checked = stamp(files::final_metadata(&file));
        written.map_err(|error| self.unwritable(error))?;
        let added = length(self.checked).saturating_sub(before);
        self.layout = Some(Layout::Journal(self.journal_bytes() + added));
        Ok(added)
    }

    fn unwritable(&self, error: io::Error) -> Error {
        Error::unwritable(error).about(self.name.display())
    }
}

fn stamp(metadata: io::Result<Metadata>) -> Option<Stamp> {
    let metadata = metadata.ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// A sync cannot be cancelled, so a long file is synced in pieces.
struct SyncedAsItGrows<'f> {
    file: &'f File,
    unsynced: usize,
}

impl Write for SyncedAsItGrows<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.unsynced > 16 << 20 {
            sync(self.file)?;
            self.unsynced = 0;
        }
        self.file.write(bytes).inspect(|length| self.unsynced += length)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Reads a file that may be a session. An editor may have added a byte-order mark.
pub fn read_text(path: &Path, control: &Control) -> io::Result<(String, &'static Encoding)> {
    check_regular(path)?;
    let mut bytes = Vec::new();
    Polled::new(File::open(path)?, || control.check().is_err()).read_to_end(&mut bytes)?;
    // A kill may have cut the journal in the middle of a character.
    if let Err(error) = str::from_utf8(&bytes)
        && let (None, whole @ 1..) = (error.error_len(), error.valid_up_to())
    {
        bytes.truncate(whole);
    }
    match UTF_8.decode(&bytes) {
        (text, encoding, false) => Ok((text.into_owned(), encoding)),
        _ => Err(io::Error::other("it is not text, so it is damaged or not a primeplay session")),
    }
}

/// A lock on the session file itself would be lost when a save replaces it, so this one is on a
/// file beside it.
struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    fn take(path: PathBuf) -> Result<Self> {
        let mut options = File::options();
        // Windows cannot lock a file that was opened only to append.
        options.read(true).write(true).create(true).truncate(false);
        #[cfg(windows)]
        {
            const HIDDEN: u32 = 2;
            std::os::windows::fs::OpenOptionsExt::attributes(&mut options, HIDDEN);
        }
        loop {
            let file = options.open(&path).map_err(Error::unwritable)?;
            match file.try_lock() {
                Ok(()) if is_still_at(&file, &path) => return Ok(Self { path, _file: file }),
                // The last holder removed the lock file after we had opened it.
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => {
                    return Err(Error::new("is in use by another primeplay"));
                }
                Err(TryLockError::Error(error)) if is_unsupported(&error) => {
                    return Ok(Self { path, _file: file });
                }
                Err(TryLockError::Error(error)) => return Err(Error::unwritable(error)),
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
