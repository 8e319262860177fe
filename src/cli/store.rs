//! A session file: locked while it is in use, replaced whole or not at all, and never replaced
//! unless what it holds is a session that this release can read.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::replace::{check_regular, hidden_name, is_still_at, remove_drafts, replace, resolve};
use crate::fault::{Fault, Result};
use crate::session::{Session, file};

pub struct Store {
    /// As the user wrote it.
    name: PathBuf,
    /// With links followed, so that a link stays a link and two names share one lock.
    path: PathBuf,
    /// The file's size and time when it was last known to be a session.
    checked: Option<(u64, SystemTime)>,
    _lock: Lock,
}

impl Store {
    /// A missing or empty file is a new session.
    pub fn open(name: &Path) -> Result<(Self, Session)> {
        let open = || {
            let path =
                resolve(name).map_err(|error| Fault::new(format!("cannot be used: {error}")))?;
            check_regular(&path).map_err(Fault::unreadable)?;
            let lock = path.with_file_name(hidden_name(&path, "primeplay-lock"));
            let follows_a_kill = lock.exists();
            let lock = Lock::take(lock)?;
            if follows_a_kill {
                remove_drafts(&path);
            }
            let mut store = Self { name: name.into(), path, checked: None, _lock: lock };
            let session = store.read()?;
            Ok((store, session))
        };
        open().map_err(|fault: Fault| fault.about(name.display()))
    }

    pub fn is_at(&self, name: &Path) -> bool {
        resolve(name).is_ok_and(|path| path == self.path)
    }

    fn stamp(&self) -> Option<(u64, SystemTime)> {
        fs::metadata(&self.path)
            .and_then(|metadata| Ok((metadata.len(), metadata.modified()?)))
            .ok()
    }

    fn read(&mut self) -> Result<Session> {
        let stamp = self.stamp();
        let session = match read_text(&self.path) {
            Ok(text) if text.is_empty() => Session::default(),
            Ok(text) => file::read(&text)?,
            Err(error) if error.kind() == ErrorKind::NotFound => Session::default(),
            Err(error) => return Err(Fault::unreadable(error)),
        };
        self.checked = stamp;
        Ok(session)
    }

    pub fn replace(&mut self, text: &str) -> Result<()> {
        // The lock keeps out other primeplays, but not an editor.
        if self.stamp() != self.checked {
            self.read().map_err(|fault| fault.about(self.name.display()))?;
        }
        replace(&self.path, |draft| draft.write_all(text.as_bytes()))
            .map_err(|error| Fault::unwritable(error).about(self.name.display()))?;
        self.checked = self.stamp();
        Ok(())
    }
}

/// Reads a file that may be a session. An editor may have added a byte-order mark.
pub fn read_text(path: &Path) -> io::Result<String> {
    check_regular(path)?;
    let bytes = fs::read(path)?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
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
        loop {
            let file =
                File::options().create(true).append(true).open(&path).map_err(Fault::unwritable)?;
            match file.try_lock() {
                Ok(()) if is_still_at(&file, &path) => return Ok(Self { path, _file: file }),
                // Its last holder removed it on leaving.
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => {
                    return Err(Fault::new("is in use by another primeplay"));
                }
                Err(TryLockError::Error(error)) => return Err(Fault::unwritable(error)),
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Only where a later taker can tell that its file has been removed.
        if cfg!(unix) {
            let _ = fs::remove_file(&self.path);
        }
    }
}
