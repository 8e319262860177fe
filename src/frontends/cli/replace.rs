//! Replaces a file whole or not at all: a kill or a full disk leaves the old contents or the new.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf, is_separator};
use std::thread;
use std::time::Duration;

use same_file::Handle;

const DRAFT: &str = "draft-";
const RANDOM_CHARACTERS: usize = 6;

/// Makes `name` hold what `write` puts in a draft beside it. A link stays a link and permissions
/// are kept; a file that is read-only or not regular is refused.
pub fn replace(name: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let path = resolve(name)?;
    check_regular(&path)?;
    let directory = path.parent().unwrap_or(&path);
    // A new file gets the usual permissions, where `tempfile_in` would keep it to its owner.
    let mut draft = tempfile::Builder::new()
        .prefix(&hidden_name(&path, DRAFT))
        .rand_bytes(RANDOM_CHARACTERS)
        .make_in(directory, |draft| File::create_new(draft))?;
    if let Ok(old) = fs::metadata(&path) {
        if old.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    write(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    rename(draft.path(), &path)?;
    draft.disable_cleanup(true);
    // The file has been replaced by now, and not every system can sync a directory.
    let _ = File::open(directory).and_then(|directory| directory.sync_all());
    Ok(())
}

/// On NTFS, `fs::rename` can replace a file that is open, which `NamedTempFile::persist` cannot.
/// Windows still refuses while a virus scanner or an indexer holds either file, so it gets a second.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let retries = if cfg!(windows) { 20 } else { 0 };
    for _ in 0..retries {
        match fs::rename(from, to) {
            Err(error)
                if matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION)) =>
            {
                thread::sleep(Duration::from_millis(50));
            }
            outcome => return outcome,
        }
    }
    fs::rename(from, to)
}

/// Removes the drafts that kills have left beside `path`. Nobody else may be replacing it.
pub fn remove_drafts(path: &Path) {
    let prefix = hidden_name(path, DRAFT);
    for entry in path.parent().into_iter().flat_map(fs::read_dir).flatten().flatten() {
        let name = entry.file_name();
        let random = name.as_encoded_bytes().strip_prefix(prefix.as_encoded_bytes());
        if random.is_some_and(|random| random.len() == RANDOM_CHARACTERS) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// The name of a hidden file that belongs to `path`.
pub fn hidden_name(path: &Path, role: &str) -> OsString {
    let name = path.file_name().unwrap_or_default();
    OsString::from_iter([".".as_ref(), name, ".".as_ref(), role.as_ref()])
}

/// A device or a pipe might never end, and must not be replaced.
pub fn check_regular(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => Err(io::Error::other("it is not a regular file")),
        _ => Ok(()),
    }
}

/// The real place of a file that need not exist yet.
pub fn resolve(name: &Path) -> io::Result<PathBuf> {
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

/// Whether `path` still names this open file, which another process may have removed or replaced.
pub fn is_still_at(file: &File, path: &Path) -> bool {
    let held = file.try_clone().and_then(Handle::from_file);
    held.and_then(|held| Ok(held == Handle::from_path(path)?)).unwrap_or(false)
}
