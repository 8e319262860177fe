//! The files and the clock, as the page gives them to the interpreter.

use std::io::{self, BufReader, Read};
use std::time::Duration;

use serde_json::json;

use crate::app::chart::is_own_picture;
use crate::app::interpreter::Environment;
use crate::base::browser::{self, Instant, send};
use crate::base::control::Control;
use crate::base::error::{Error, Result};

/// Reads are large, since each costs the browser about a millisecond however small it is.
const READ_BYTES: usize = 1 << 20;
/// This much of a file tells whether primeplay wrote it: a session's start, or a whole picture.
const HEAD_BYTES: u64 = 16 << 20;

pub struct Files {
    /// The names of the files that the user has picked, or that `save` has made.
    names: Vec<String>,
    started: Instant,
}

impl Files {
    pub fn new(names: Vec<String>) -> Self {
        Self { names, started: Instant::now() }
    }

    /// Fails if the name belongs to a file that is not `what`.
    fn check_replaceable(&self, name: &str, what: &str, is_it: fn(&str) -> bool) -> Result<()> {
        if !self.names.iter().any(|known| known == name) {
            return Ok(());
        }
        let mut head = Vec::new();
        let read = File { name: name.into(), offset: 0 }.take(HEAD_BYTES).read_to_end(&mut head);
        read.map_err(|error| Error::unreadable(error).about(name))?;
        if head.is_empty() || is_it(&String::from_utf8_lossy(&head)) {
            return Ok(());
        }
        let error = Error::new(format!("is not {what}, so it is not replaced"));
        Err(error.help("choose another name").about(name))
    }
}

fn is_session(text: &str) -> bool {
    let start: String = text.split_whitespace().take(8).collect();
    start.starts_with(r#"{"format":"primeplaysession""#)
}

impl Environment for Files {
    fn save(&mut self, name: &str, text: &str, _: &Control) -> Result<()> {
        self.check_replaceable(name, "a primeplay session", is_session)?;
        send(json!({ "kind": "file", "name": name }), text);
        self.names.push(name.into());
        Ok(())
    }

    fn load(&mut self, name: &str, control: &Control) -> Result<String> {
        let mut bytes = Vec::new();
        let read = self.open(name, control)?.read_to_end(&mut bytes);
        read.map_err(|error| Error::unreadable(error).about(name))?;
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }

    /// Writes nothing, since the transcript shows every picture and offers it as a download.
    fn save_picture(&mut self, name: &str, _: &str) -> Result<()> {
        self.check_replaceable(name, "a picture that primeplay drew", is_own_picture)
    }

    fn open(&mut self, name: &str, _: &Control) -> Result<Box<dyn Read>> {
        if name == "-" {
            let error = Error::new("this page has no stdin");
            return Err(error.help("put the numbers in a file, and add it with Files"));
        }
        if !self.names.iter().any(|known| known == name) {
            let error = Error::new("has not been given to this page").about(name);
            return Err(error.help("pick it with Files, then Add a data file"));
        }
        Ok(Box::new(BufReader::with_capacity(READ_BYTES, File { name: name.into(), offset: 0 })))
    }

    fn clock(&self) -> Duration {
        self.started.elapsed()
    }
}

struct File {
    name: String,
    offset: u64,
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (name, offset) = (&self.name, self.offset as f64);
        // SAFETY: both ranges are live, and the page writes at most the buffer's length.
        let read = unsafe {
            browser::read_file(name.as_ptr(), name.len(), offset, buffer.as_mut_ptr(), buffer.len())
        };
        let read = usize::try_from(read)
            .map_err(|_| io::Error::other("it has changed or gone; pick it again"))?;
        self.offset += read as u64;
        Ok(read)
    }
}
