//! The history file, in rustyline's format: a header, then an entry a line. Entries are only ever
//! appended, and the file is cut back to size by replacing it, so no failure costs an old one.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::files::{is_still_at, is_unsupported, sync};
use super::replace::replace;
use crate::base::error::{Error, Result};

pub const ENTRIES: usize = 10_000;
/// The file may hold this many entries too many, so that it is seldom replaced.
const SLACK: usize = 1000;
const HEADER: &str = "#V2";

pub struct History {
    path: PathBuf,
    /// How many entries the file holds, not counting those that other windows have added.
    saved: usize,
    /// The lines that could not be written yet.
    unsaved: String,
}

impl History {
    /// Opens the history, and gives its entries, oldest first. A missing file has none.
    pub fn open(path: PathBuf) -> (Self, Vec<String>) {
        let bytes = read(&path).unwrap_or_default();
        let entries: Vec<_> = lines(&bytes).map(unescape).collect();
        (Self { path, saved: entries.len(), unsaved: String::new() }, entries)
    }

    /// Saves the entry, with any that could not be saved before. Only the first failure in a row is
    /// reported.
    pub fn add(&mut self, entry: &str) -> Result<()> {
        let was_failing = !self.unsaved.is_empty();
        self.unsaved += &(entry.replace('\\', r"\\").replace('\n', r"\n") + "\n");
        match self.save() {
            Err(error) if !was_failing => {
                let error = Error::unwritable(error).about(self.path.display());
                Err(error.during("the history is not saved"))
            }
            _ => Ok(()),
        }
    }

    fn save(&mut self) -> io::Result<()> {
        let mut file = self.locked()?;
        let (length, mut last) = (file.metadata()?.len(), [0]);
        let start = if length == 0 {
            format!("{HEADER}\n")
        } else {
            file.seek(SeekFrom::End(-1))?;
            file.read_exact(&mut last)?;
            if last == *b"\n" { "" } else { "\n" }.into()
        };
        file.write_all((start + &self.unsaved).as_bytes())
            .inspect_err(|_| _ = file.set_len(length))?;
        self.saved += std::mem::take(&mut self.unsaved).lines().count();
        if self.saved > ENTRIES + SLACK {
            // If this fails, the file is whole and only too long.
            let _ = self.cut_back(file);
            self.saved = ENTRIES;
        }
        Ok(())
    }

    /// Opens the file, and locks it against other windows if the file system can.
    fn locked(&self) -> io::Result<File> {
        let mut options = File::options();
        // Windows would not cut back a file that was opened to append.
        options.read(true).write(true).create(true).truncate(false);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        loop {
            let file = options.open(&self.path)?;
            match file.lock() {
                Err(error) if !is_unsupported(&error) => return Err(error),
                // Another window has replaced the file meanwhile.
                Ok(()) if !is_still_at(&file, &self.path) => {}
                _ => return Ok(file),
            }
        }
    }

    fn cut_back(&self, mut file: File) -> io::Result<()> {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        let lines: Vec<_> = lines(&bytes).collect();
        let kept = lines[lines.len().saturating_sub(ENTRIES)..].join("\n");
        let mut held = Some(file);
        replace(&self.path, None, |draft| {
            writeln!(draft, "{HEADER}\n{kept}")?;
            if cfg!(windows) {
                // Some Windows file systems cannot replace an open file, so it is closed, and thus
                // unlocked, at the last moment.
                sync(draft)?;
                held = None;
            }
            Ok(())
        })
        .map(drop)
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    if cfg!(windows) {
        // On Windows, a read fails while another window holds the lock.
        let _ = file.lock_shared();
    }
    file.read_to_end(&mut bytes).map(|_| bytes)
}

/// Splits the file into entries, and skips any that is not UTF-8.
fn lines(bytes: &[u8]) -> impl Iterator<Item = &str> {
    let lines = bytes.split(|&byte| byte == b'\n').flat_map(str::from_utf8);
    lines.map(|line| line.trim_end_matches('\r')).filter(|line| !["", HEADER].contains(line))
}

fn unescape(line: &str) -> String {
    let pieces: Vec<_> = line.split(r"\\").map(|piece| piece.replace(r"\n", "\n")).collect();
    pieces.join(r"\")
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn numbered(range: std::ops::Range<usize>) -> Vec<String> {
        range.map(|n| n.to_string()).collect()
    }

    #[test]
    fn entries_come_back_as_they_were_typed_and_a_bad_line_costs_only_itself() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("history");
        fs::write(&path, b"#V2\nold\ncaf\xe9\nunfinished").unwrap();
        let entries = ["old", "unfinished", "[1,\n2]", "1 + \\\nn", r"\n \\n"];
        let mut history = History::open(path.clone()).0;
        entries[2..].iter().for_each(|entry| history.add(entry).unwrap());
        assert_eq!(History::open(path).1, entries);
    }

    #[test]
    fn a_full_history_is_appended_to_and_only_now_and_then_cut_back() {
        let folder = tempfile::tempdir().unwrap();
        let (path, full) = (folder.path().join("history"), ENTRIES + SLACK);
        fs::write(&path, numbered(0..full - 1).join("\n")).unwrap();
        let mut history = History::open(path.clone()).0;
        history.add(&(full - 1).to_string()).unwrap();
        assert_eq!(History::open(path.clone()).1, numbered(0..full));
        history.add(&full.to_string()).unwrap();
        assert_eq!(History::open(path).1, numbered(SLACK + 1..full + 1));
    }

    #[test]
    fn a_failure_names_the_file_once_and_saving_resumes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("history");
        fs::create_dir(&path).unwrap();
        let mut history = History::open(path.clone()).0;
        assert!(history.add("1").unwrap_err().message().contains(path.to_str().unwrap()));
        history.add("2").unwrap();
        fs::remove_dir(&path).unwrap();
        history.add("3").unwrap();
        assert_eq!(History::open(path).1, numbered(1..4));
    }
}
