//! When the session reaches the disk: after each change, and on `save`.

use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use super::inputs::Inputs;
use super::store::{self, Store};
use crate::control::Control;
use crate::fault::{Fault, Result};
use crate::interpreter::Environment;
use crate::session::{Session, file};

pub struct Disk {
    /// The file that keeps this session.
    store: Option<Store>,
    inputs: Inputs,
    changed: bool,
    failed: bool,
    started: Instant,
    time_saving: Duration,
}

impl Disk {
    pub fn new(store: Option<Store>, inputs: Inputs) -> Self {
        Self {
            store,
            inputs,
            changed: false,
            failed: false,
            started: Instant::now(),
            time_saving: Duration::ZERO,
        }
    }

    pub fn note_change(&mut self) {
        self.changed = true;
    }

    /// Tries a failed save once more, and says whether the file is up to date. The failure has
    /// been reported already.
    pub fn close(mut self, session: &Session) -> bool {
        self.changed |= self.failed;
        self.catch_up(session).is_ok()
    }

    /// Whether the last save failed, so that the file is older than the session.
    pub fn has_failed(&self) -> bool {
        self.failed
    }

    /// A save costs as much as the whole session, so a long script that saved after every change
    /// would be quadratic. Saving gets half a second, and then a fifth of the time.
    pub fn has_time_to_save(&self) -> bool {
        self.store.is_some()
            && self.time_saving < Duration::from_millis(500) + self.started.elapsed() / 5
    }

    pub fn catch_up(&mut self, session: &Session) -> Result<()> {
        let Some(store) = self.store.as_mut().filter(|_| self.changed) else { return Ok(()) };
        let start = Instant::now();
        let saved = file::write(session).and_then(|text| store.replace(&text));
        self.time_saving += start.elapsed();
        (self.changed, self.failed) = (false, saved.is_err());
        saved.map_err(|fault| fault.during("the session is not saved"))
    }
}

impl Environment for Disk {
    fn save(&mut self, name: &str, text: &str) -> Result<()> {
        match self.store.as_mut().filter(|store| store.is_at(Path::new(name))) {
            Some(own) => own.replace(text),
            None => Store::open(Path::new(name))?.0.replace(text),
        }
    }

    fn load(&mut self, name: &str) -> Result<String> {
        store::read_text(Path::new(name)).map_err(|error| Fault::unreadable(error).about(name))
    }

    fn open(&mut self, name: &str, control: &Control) -> Result<Box<dyn Read>> {
        self.inputs.open(name, control)
    }

    fn clock(&self) -> Duration {
        self.started.elapsed()
    }
}
