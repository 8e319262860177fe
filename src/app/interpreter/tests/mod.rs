//! Properties of the interpreter as a whole.

mod equivalence;
mod generator;
mod multiplicative;
mod nested_sums;
mod planning;
mod robustness;
mod structure;

use std::io::Read;

use super::Environment;
use crate::base::control::Control;
use crate::base::error::{Error, Result};

pub struct NoFiles;

impl Environment for NoFiles {
    fn save(&mut self, name: &str, _: &str, control: &Control) -> Result<()> {
        self.load(name, control).map(drop)
    }

    fn save_picture(&mut self, _: &str, _: &str) -> Result<()> {
        Err(Error::new("no files"))
    }

    fn load(&mut self, _: &str, _: &Control) -> Result<String> {
        Err(Error::new("no files"))
    }

    fn open(&mut self, _: &str, _: &Control) -> Result<Box<dyn Read>> {
        Err(Error::new("no files"))
    }
}
