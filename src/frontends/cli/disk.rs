//! The files and the clock, as the program gives them to the interpreter.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::autosave::Autosave;
use super::inputs::Inputs;
use super::replace::replace;
use super::store::{self, Store};
use super::{backups, files};
use crate::app::chart::is_own_picture;
use crate::app::interpreter::Environment;
use crate::app::session::Session;
use crate::base::control::Control;
use crate::base::error::{Error, Result};

/// No picture that `plot` draws is this long.
const LONGEST_PICTURE: u64 = 64 << 20;

pub struct Disk {
    /// This is None if no file keeps the session.
    pub autosave: Option<Autosave>,
    /// The backup that the running statement has made.
    pub new_backup: Option<PathBuf>,
    inputs: Inputs,
    started: Instant,
}

impl Disk {
    pub fn new(autosave: Option<Autosave>, inputs: Inputs) -> Self {
        Self { autosave, new_backup: None, inputs, started: Instant::now() }
    }
}

impl Environment for Disk {
    fn save(&mut self, name: &str, text: &str, control: &Control) -> Result<()> {
        let name = Path::new(name);
        let write = |store: &mut Store| {
            store.replace(|out| out.write_all(text.as_bytes()), || control.check().is_err())
        };
        let own = self.autosave.as_ref().and_then(|own| own.with_store_at(name, write));
        let saved = own.unwrap_or_else(|| write(&mut Store::open(name, control)?.0));
        saved.map_err(|error| error.unless_stopped(control))
    }

    fn load(&mut self, name: &str, control: &Control) -> Result<String> {
        match store::read_text(Path::new(name), control) {
            Ok((text, _)) => Ok(text),
            Err(error) => Err(Error::unreadable(error).about(name).unless_stopped(control)),
        }
    }

    fn back_up(&mut self, session: &Session, control: &Control) -> Result<()> {
        let Some(autosave) = &self.autosave else { return Ok(()) };
        self.new_backup = backups::keep(&autosave.path, session, control).map_err(|error| {
            error.during("the session is kept, since its backup failed").unless_stopped(control)
        })?;
        Ok(())
    }

    fn save_picture(&mut self, name: &str, svg: &str) -> Result<()> {
        let (path, unwritable) = (Path::new(name), |error| Error::unwritable(error).about(name));
        if !may_draw_over(path).map_err(unwritable)? {
            let error = Error::new("is not a picture as `plot` left it, so it is not replaced");
            return Err(error.help("choose another name, or delete the file first").about(name));
        }
        replace(path, None, |file| file.write_all(svg.as_bytes())).map(drop).map_err(unwritable)
    }

    fn open(&mut self, name: &str, control: &Control) -> Result<Box<dyn Read>> {
        self.inputs.open(name, control)
    }

    fn clock(&self) -> Duration {
        self.started.elapsed()
    }
}

/// Whether the file is missing, empty, or a picture of ours that nobody has edited.
fn may_draw_over(path: &Path) -> io::Result<bool> {
    files::check_regular(path)?;
    let mut bytes = Vec::new();
    match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(true),
        file => file?.take(LONGEST_PICTURE).read_to_end(&mut bytes)?,
    };
    Ok(bytes.is_empty() || str::from_utf8(&bytes).is_ok_and(is_own_picture))
}
