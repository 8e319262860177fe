//! Replaces a file's contents, and keeps its owner, group, mode and links.
//!
//! The new contents go into a draft beside the file, which is then renamed over it, so a kill or a
//! full disk leaves the old contents or the new. If a rename would change the owner, group or mode,
//! or break a hard link, the draft is copied into the file, and is kept until the copy is complete.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use super::files::{self, hidden_name, open_to_change, sync};

const DRAFT: &str = "draft-";
const RANDOM_CHARACTERS: usize = 6;

/// Makes `name` hold what `write` writes, and gives its new metadata. A file that is read-only or
/// not regular is refused. A new file takes the owner, group and mode of `model`, if that exists.
pub fn replace(
    name: &Path,
    model: Option<&Path>,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<Metadata> {
    let path = files::resolve(name)?;
    files::check_regular(&path)?;
    let old = match open_to_change(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        file => Some(file?.metadata()?),
    };
    let model = old.clone().or_else(|| fs::metadata(model?).ok());
    let directory = path.parent().unwrap_or(&path);
    let mut options = File::options();
    #[cfg(unix)]
    if model.is_some() {
        // The draft is private until it has the model's mode.
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let mut draft = tempfile::Builder::new()
        .prefix(&hidden_name(&path, DRAFT))
        .rand_bytes(RANDOM_CHARACTERS)
        .make_in(directory, |draft| options.write(true).create_new(true).open(draft))?;
    let can_stand_in = model.is_some_and(|model| imitate(draft.as_file(), &model));
    write(draft.as_file_mut())?;
    sync(draft.as_file())?;
    let mut metadata = files::final_metadata(draft.as_file())?;
    let must_copy = old.is_some() && !can_stand_in;
    rename(draft.path(), &if must_copy { pending(&path) } else { path.clone() })?;
    draft.disable_cleanup(true);
    // The rename has been made by now, and not every system can sync a directory.
    let _ = File::open(directory).and_then(|directory| directory.sync_all());
    if must_copy {
        metadata = finish_copy(&path)?;
    }
    Ok(metadata)
}

/// Gives the draft the owner, group and mode of `model` where that is allowed. Says whether
/// renaming the draft over the model would keep those and every link.
#[cfg(unix)]
fn imitate(draft: &File, model: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    let agrees = |of: fn(&Metadata) -> u32| draft.metadata().is_ok_and(|it| of(&it) == of(model));
    let _ = fchown(draft, Some(model.uid()), Some(model.gid()))
        .or_else(|_| fchown(draft, None, Some(model.gid())));
    // The mode must not open the draft to another group than the model's.
    if agrees(Metadata::gid) {
        let _ = draft.set_permissions(model.permissions());
    }
    [Metadata::uid, Metadata::gid, Metadata::mode].into_iter().all(agrees) && model.nlink() == 1
}

/// On Windows a draft inherits its permissions from the folder.
#[cfg(windows)]
fn imitate(_: &File, _: &Metadata) -> bool {
    true
}

/// Where a complete draft waits while it is copied into `path`.
fn pending(path: &Path) -> PathBuf {
    path.with_file_name(hidden_name(path, "primeplay-pending"))
}

/// Copies the pending draft into `path`, and removes it. This also mends a file whose copy was cut
/// short by a kill.
pub fn finish_copy(path: &Path) -> io::Result<Metadata> {
    let (mut draft, mut file) = (File::open(pending(path))?, open_to_change(path)?);
    // The file grows first, so a full disk is met before any old byte is overwritten.
    let old_length = file.seek(SeekFrom::End(0))?;
    draft.seek(SeekFrom::Start(old_length))?;
    if let Err(error) = io::copy(&mut draft, &mut file) {
        file.set_len(old_length)?;
        return fs::remove_file(pending(path)).and(Err(error));
    }
    draft.rewind().and(file.rewind())?;
    io::copy(&mut (&draft).take(old_length), &mut file)?;
    file.set_len(draft.metadata()?.len())?;
    sync(&file)?;
    fs::remove_file(pending(path))?;
    files::final_metadata(&file)
}

/// On NTFS, `fs::rename` can replace a file that is open, which `NamedTempFile::persist` cannot.
/// Windows still refuses while a virus scanner or an indexer holds either file, so this retries for
/// a second.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let is_held =
        |it: &io::Error| matches!(it.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION));
    let mut retries = if cfg!(windows) { 20 } else { 0 };
    loop {
        match fs::rename(from, to) {
            Err(error) if retries > 0 && is_held(&error) => retries -= 1,
            outcome => return outcome,
        }
        thread::sleep(Duration::from_millis(50));
    }
}

/// Removes the drafts that kills have left beside `path`. The caller must hold the file's lock.
pub fn remove_drafts(path: &Path) {
    let drafts = files::siblings(path, hidden_name(path, DRAFT));
    let drafts = drafts.filter(|(random, _)| random.len() == RANDOM_CHARACTERS);
    for draft in drafts.map(|(_, draft)| draft).chain([pending(path)]) {
        let _ = fs::remove_file(draft);
    }
}
