//! The files that `read` opens. A pipe is read on a thread of its own, so that a statement which
//! waits for one can still be cancelled.

use std::cell::RefCell;
use std::collections::hash_map::{Entry, HashMap};
use std::fs::{self, File};
use std::io::{self, Read};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::stdin::WholeLines;
use crate::base::control::Control;
use crate::base::error::{Error, Result};

/// This much of a pipe is kept, so that a later `read` of it can start from the beginning.
const KEPT_BYTES: usize = 64 << 20;
const PIECE: usize = 1 << 16;

pub struct Inputs {
    stdin_is_script: bool,
    /// Stdin, and each named pipe or device, by the name that it was opened with.
    pipes: HashMap<String, Rc<RefCell<Pipe>>>,
}

impl Inputs {
    pub fn new(stdin_is_script: bool) -> Self {
        Self { stdin_is_script, pipes: HashMap::new() }
    }

    pub fn open(&mut self, name: &str, control: &Control) -> Result<Box<dyn Read>> {
        let unreadable = |error| Error::unreadable(error).about(name);
        if matches!(name, "-" | "/dev/stdin") && self.stdin_is_script {
            return Err(Error::new("stdin holds the statements, so `read` cannot take numbers from it")
                .help("give the statements in a file or after `-e`, as in `primeplay -e 'sum read(\"-\")' < numbers.txt`"));
        }
        if name != "-" && fs::metadata(name).map_err(unreadable)?.is_file() {
            return Ok(Box::new(File::open(name).map_err(unreadable)?));
        }
        if let Entry::Vacant(entry) = self.pipes.entry(name.into()) {
            entry.insert(Rc::new(RefCell::new(Pipe::start(name.into()).map_err(unreadable)?)));
        }
        Ok(Box::new(Replay {
            pipe: self.pipes[name].clone(),
            position: 0,
            control: control.clone(),
        }))
    }
}

struct Pipe {
    pieces: Receiver<io::Result<Vec<u8>>>,
    /// The bytes that have arrived, from the offset `start` on.
    kept: Vec<u8>,
    start: u64,
    failure: Option<String>,
}

impl Pipe {
    fn start(name: String) -> io::Result<Self> {
        let (sender, pieces) = mpsc::sync_channel(2);
        thread::Builder::new().spawn(move || {
            let copy = || {
                let mut source: Box<dyn Read> =
                    if name == "-" { Box::new(WholeLines) } else { Box::new(File::open(&name)?) };
                let mut piece = vec![0; PIECE];
                while let length @ 1.. = source.read(&mut piece)?
                    && sender.send(Ok(piece[..length].to_vec())).is_ok()
                {}
                Ok(())
            };
            copy().or_else(|error| sender.send(Err(error)))
        })?;
        Ok(Self { pieces, kept: Vec::new(), start: 0, failure: None })
    }

    /// Waits for another piece, and says whether there was one.
    fn receive(&mut self, control: &Control) -> io::Result<bool> {
        while self.failure.is_none() && control.check().is_ok() {
            match self.pieces.recv_timeout(Duration::from_millis(20)) {
                Ok(Ok(piece)) => {
                    if self.start > 0 || self.kept.len() + piece.len() > KEPT_BYTES {
                        self.start += std::mem::take(&mut self.kept).len() as u64;
                    }
                    self.kept.extend(piece);
                    return Ok(true);
                }
                Ok(Err(error)) => self.failure = Some(error.to_string()),
                Err(RecvTimeoutError::Disconnected) => return Ok(false),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(io::Error::other(self.failure.as_deref().unwrap_or("it was cancelled")))
    }
}

/// A reader that goes through a pipe from its beginning.
struct Replay {
    pipe: Rc<RefCell<Pipe>>,
    position: u64,
    control: Control,
}

impl Read for Replay {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut pipe = self.pipe.borrow_mut();
        if self.position == pipe.start + pipe.kept.len() as u64 && !pipe.receive(&self.control)? {
            return Ok(0);
        }
        let offset = self.position.checked_sub(pipe.start);
        let offset = offset
            .ok_or_else(|| io::Error::other("a pipe of over 64 MiB can be read only once"))?;
        let length = (&pipe.kept[offset as usize..]).read(buffer)?;
        self.position += length as u64;
        Ok(length)
    }
}
