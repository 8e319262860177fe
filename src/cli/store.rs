//! A session file: locked while it is in use, replaced whole or not at all, and never replaced
//! unless what it holds is a session that this release can read.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf, is_separator};
use std::time::SystemTime;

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
            let lock = Lock::take(beside(&path, "lock"))?;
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
        let draft = beside(&self.path, "new");
        let written = self.write(&draft, text);
        if written.is_err() {
            let _ = fs::remove_file(draft);
        }
        written.map_err(|error| Fault::unwritable(error).about(self.name.display()))?;
        self.checked = self.stamp();
        Ok(())
    }

    fn write(&self, draft: &Path, text: &str) -> io::Result<()> {
        // A process that was killed may have left its draft.
        let _ = fs::remove_file(draft);
        let mut file = File::create_new(draft)?;
        if let Ok(old) = fs::metadata(&self.path) {
            if old.permissions().readonly() {
                return Err(io::Error::other("it is read-only"));
            }
            file.set_permissions(old.permissions())?;
        }
        file.write_all(text.as_bytes())?;
        file.sync_all()?;
        fs::rename(draft, &self.path)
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

/// A device or a pipe might never end, and must not be replaced.
fn check_regular(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => Err(io::Error::other("it is not a regular file")),
        _ => Ok(()),
    }
}

/// The real place of a file that need not exist yet.
fn resolve(name: &Path) -> io::Result<PathBuf> {
    match fs::canonicalize(name) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            if name.as_os_str().is_empty() || name.to_string_lossy().ends_with(is_separator) {
                return Err(io::Error::other("it does not name a file"));
            }
            let name = std::path::absolute(name)?;
            let (Some(directory), Some(file)) = (name.parent(), name.file_name()) else {
                return Err(error);
            };
            match fs::read_link(&name) {
                Ok(target) => resolve(&directory.join(target)),
                Err(_) => Ok(directory.canonicalize()?.join(file)),
            }
        }
        resolved => resolved,
    }
}

fn beside(path: &Path, role: &str) -> PathBuf {
    let parts =
        [".".as_ref(), path.file_name().unwrap_or_default(), ".primeplay-".as_ref(), role.as_ref()];
    path.with_file_name(OsString::from_iter(parts))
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

#[cfg(unix)]
fn is_still_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.metadata().and_then(|held| Ok(held.ino() == fs::metadata(path)?.ino())).unwrap_or(false)
}

#[cfg(not(unix))]
fn is_still_at(_: &File, _: &Path) -> bool {
    true
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Only where a later taker can tell that its file has been removed.
        if cfg!(unix) {
            let _ = fs::remove_file(&self.path);
        }
    }
}
