//! File operations that have to work on every system, and on network shares too.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf, is_separator};
use std::time::SystemTime;

use same_file::Handle;

/// The name of a hidden file that belongs to `path`.
pub fn hidden_name(path: &Path, role: &str) -> OsString {
    let name = path.file_name().unwrap_or_default();
    OsString::from_iter([".".as_ref(), name, ".".as_ref(), role.as_ref()])
}

/// The files beside `path` whose names begin with `prefix`, each with the rest of its name.
pub fn siblings(path: &Path, prefix: OsString) -> impl Iterator<Item = (String, PathBuf)> {
    let entries = path.parent().into_iter().flat_map(fs::read_dir).flatten().flatten();
    entries.filter_map(move |entry| {
        let name = entry.file_name();
        let rest = name.as_encoded_bytes().strip_prefix(prefix.as_encoded_bytes())?;
        Some((String::from_utf8_lossy(rest).into(), entry.path()))
    })
}

/// Refuses a device or a pipe, which might never end and must not be replaced.
pub fn check_regular(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => Err(io::Error::other("it is not a regular file")),
        _ => Ok(()),
    }
}

/// Follows symbolic links to the real place of a file, which need not exist yet.
pub fn resolve(name: &Path) -> io::Result<PathBuf> {
    match fs::canonicalize(name) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            if name.as_os_str().is_empty() || name.to_string_lossy().ends_with(is_separator) {
                return Err(io::Error::other("it does not name a file"));
            }
            let name = std::path::absolute(name)?;
            let (directory, file) = name.parent().zip(name.file_name()).ok_or(error)?;
            match fs::read_link(&name) {
                Ok(target) => resolve(&directory.join(target)),
                Err(_) => Ok(directory.canonicalize()?.join(file)),
            }
        }
        resolved => resolved,
    }
}

/// Opens a file to change it in place. A read-only file is refused even to the superuser.
pub fn open_to_change(path: &Path) -> io::Result<File> {
    if fs::metadata(path)?.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    File::options().write(true).open(path)
}

/// Whether `path` still names this open file, which another process may have removed or replaced.
pub fn is_still_at(file: &File, path: &Path) -> bool {
    let held = file.try_clone().and_then(Handle::from_file);
    held.and_then(|held| Ok(held == Handle::from_path(path)?)).unwrap_or(false)
}

/// The metadata that a file which has just been written will keep once it is closed.
pub fn final_metadata(file: &File) -> io::Result<Metadata> {
    if cfg!(windows) {
        // Windows may change the time again on closing, unless it has been set.
        let _ = file.set_modified(SystemTime::now());
    }
    file.metadata()
}

/// Syncs a file as far as its file system can.
pub fn sync(file: &File) -> io::Result<()> {
    let synced = file.sync_all();
    // On macOS `sync_all` is F_FULLFSYNC, which a share may lack even if it has `fsync`.
    #[cfg(target_vendor = "apple")]
    let synced = synced.or_else(|error| match is_unsupported(&error) {
        true => Ok(nix::unistd::fsync(file)?),
        false => Err(error),
    });
    synced.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// Whether a sync or a lock failed only because the file system does not offer it.
pub fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    const CODES: [i32; 3] = [nix::libc::ENOTSUP, nix::libc::ENOTTY, nix::libc::ENOLCK];
    /// These are ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
    #[cfg(windows)]
    const CODES: [i32; 2] = [1, 50];
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
        || error.raw_os_error().is_some_and(|code| CODES.contains(&code))
}

#[cfg(all(test, unix))]
mod tests {
    use nix::libc::*;

    use super::is_unsupported;

    #[test]
    fn a_missing_feature_is_told_from_a_failure_that_may_lose_data() {
        let classify = |code| is_unsupported(&std::io::Error::from_raw_os_error(code));
        assert_eq!([ENOTSUP, EOPNOTSUPP, ENOSYS, EINVAL, ENOTTY, ENOLCK].map(classify), [true; 6]);
        assert_eq!([EIO, ENOSPC, EDQUOT, EROFS, EWOULDBLOCK, ESTALE].map(classify), [false; 6]);
    }
}
