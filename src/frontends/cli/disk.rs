//! The files and the clock, as the program gives them to the interpreter.

use std::io::{Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::autosave::Autosave;
use super::inputs::Inputs;
use super::store::{self, Store};
use crate::app::interpreter::Environment;
use crate::base::control::Control;
use crate::base::error::{Error, Result};

pub struct Disk {
    /// None if no file keeps this session.
    pub autosave: Option<Autosave>,
    inputs: Inputs,
    started: Instant,
}

impl Disk {
    pub fn new(autosave: Option<Autosave>, inputs: Inputs) -> Self {
        Self { autosave, inputs, started: Instant::now() }
    }
}

impl Environment for Disk {
    fn save(&mut self, name: &str, text: &str, control: &Control) -> Result<()> {
        let name = Path::new(name);
        let own = self.autosave.as_ref().and_then(|own| own.save_as(name, text, control));
        let saved = own.unwrap_or_else(|| {
            let write = |out: &mut dyn Write| out.write_all(text.as_bytes());
            Store::open(name, control)?.0.replace(write, || control.check().is_err())
        });
        saved.map_err(|error| error.unless_stopped(control))
    }

    fn load(&mut self, name: &str, control: &Control) -> Result<String> {
        match store::read_text(Path::new(name), control) {
            Ok((text, _)) => Ok(text),
            Err(error) => Err(Error::unreadable(error).about(name).unless_stopped(control)),
        }
    }

    fn save_picture(&mut self, name: &str, svg: &str) -> Result<()> {
        super::pictures::save(name, svg)
    }

    fn open(&mut self, name: &str, control: &Control) -> Result<Box<dyn Read>> {
        self.inputs.open(name, control)
    }

    fn clock(&self) -> Duration {
        self.started.elapsed()
    }
}
