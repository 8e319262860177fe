//! The sessions that `reset` and `load` have replaced, kept as `FILE.backup-1`, `FILE.backup-2` and
//! so on beside the session's file. No backup is ever overwritten.

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::files::{open_to_change, siblings};
use super::replace::replace;
use super::store::read_text;
use crate::app::session::{Games, Names, Session, file};
use crate::base::control::{Control, Polled};
use crate::base::error::{Error, Result};

const KEPT: usize = 10;

fn prefix(path: &Path) -> OsString {
    OsString::from_iter([path.file_name().unwrap_or_default(), ".backup-".as_ref()])
}

/// The backups of the session file at `path`, with their numbers, oldest first.
fn list(path: &Path) -> Vec<(u64, PathBuf)> {
    let numbered = |(number, backup): (String, _)| Some((number.parse().ok()?, backup));
    let mut backups: Vec<_> = siblings(path, prefix(path)).filter_map(numbered).collect();
    backups.sort();
    backups
}

/// Backs up `session`, and gives the file that holds it. An empty session needs none.
pub fn keep(path: &Path, session: &Session, control: &Control) -> Result<Option<PathBuf>> {
    let no_games = Games { dice: session.games.dice.clone(), ..Games::default() };
    if session.names == Names::default() && session.games == no_games {
        return Ok(None);
    }
    let text = file::write(session, control)?;
    let (number, newest) = list(path).pop().unwrap_or_default();
    if read_text(&newest, control).is_ok_and(|(newest, _)| newest == text) {
        return Ok(Some(newest));
    }
    let mut name = prefix(path);
    name.push((u128::from(number) + 1).to_string());
    let backup = path.with_file_name(name);
    replace(&backup, Some(path), |draft| {
        Polled::new(draft, || control.check().is_err()).write_all(text.as_bytes())
    })
    .map_err(|error| Error::unwritable(error).about(backup.display()))?;
    Ok(Some(backup))
}

/// Removes all but the newest backups. A file that is read-only, or is no session, stays.
pub fn prune(path: &Path) {
    let control = &Control::default();
    for (_, old) in list(path).iter().rev().skip(KEPT) {
        let is_session = |(text, _): (String, _)| file::read(&text, control).is_ok();
        if read_text(old, control).is_ok_and(is_session) && open_to_change(old).is_ok() {
            let _ = fs::remove_file(old);
        }
    }
}
