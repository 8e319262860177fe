//! The interpreter for other programs: text in, text out.

use std::cell::RefCell;
use std::{fmt, io};

use super::handout;
use crate::app::event::Sink;
use crate::app::interpreter::{self, Effect, Environment};
use crate::base::control::Control;
use crate::base::error;
use crate::lang::syntax::Splitter;
use crate::output::theme::Theme;
use crate::output::{Output, TextOutput, diagnostic};

/// What an [`Interpreter`] needs from the program around it. A `Vec<u8>` is a host that gathers
/// the output and has no files.
pub trait Host {
    /// Takes a piece of the output, which is what the `primeplay` program writes to a pipe.
    /// An error fails the statement.
    fn write(&mut self, output: &[u8]) -> io::Result<()>;

    /// Keeps a session under `name`, for `save`. By default that is refused.
    fn save(&mut self, name: &str, session: &str) -> io::Result<()> {
        let _ = (name, session);
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Gives back what was kept under `name`, for `load`. By default that is refused.
    fn load(&mut self, name: &str) -> io::Result<String> {
        let _ = name;
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Keeps a picture under `name`, for `plot ... into`. By default that is refused.
    fn save_picture(&mut self, name: &str, svg: &str) -> io::Result<()> {
        let _ = (name, svg);
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Opens the file `name` for `read`, afresh each time that its numbers are gone through. By
    /// default that is refused.
    fn open_file(&mut self, name: &str) -> io::Result<Box<dyn io::Read>> {
        let _ = name;
        Err(io::ErrorKind::Unsupported.into())
    }
}

impl Host for Vec<u8> {
    fn write(&mut self, output: &[u8]) -> io::Result<()> {
        self.extend_from_slice(output);
        Ok(())
    }
}

/// Runs primeplay statements against a session that lasts from one call to the next.
///
/// ```
/// let mut interpreter = primeplay::Interpreter::new();
/// let mut output = Vec::new();
/// interpreter.run("n = 10", &mut output)?;
/// interpreter.run("sum primes <= n; factor 360", &mut output)?;
/// assert_eq!(output, b"17\n2^3 * 3^2 * 5\n");
/// # Ok::<(), primeplay::Error>(())
/// ```
#[derive(Default)]
pub struct Interpreter(interpreter::Interpreter);

impl Interpreter {
    /// An interpreter with an empty session.
    pub fn new() -> Self {
        Self::default()
    }

    /// The handle that cancels this interpreter's statement: the one that is running, or else the
    /// next.
    ///
    /// ```
    /// let mut interpreter = primeplay::Interpreter::new();
    /// let control = interpreter.control();
    /// std::thread::spawn(move || control.cancel());
    /// assert!(interpreter.run("count primes <= 1e19", &mut Vec::new()).is_err());
    /// ```
    pub fn control(&self) -> Control {
        self.0.control.clone()
    }

    /// Runs the statements of `text` in order, up to a `quit` or the first that fails.
    ///
    /// A statement that fails changes nothing; those before it stand.
    pub fn run(&mut self, text: &str, host: &mut dyn Host) -> Result<(), Error> {
        let host = RefCell::new(host);
        // Each line is written at once, so a host's error fails a statement before it changes the
        // session.
        let (lines, theme) = (io::LineWriter::new(Shared(&host)), Theme::default());
        let mut output = TextOutput::new(lines, io::sink(), [theme; 2], false);
        let mut splitter = Splitter::whole(text);
        while let Some(source) = splitter.next() {
            let ran = self.0.run(&source, &mut output, &mut Shared(&host));
            match ran.and_then(|effect| Ok(output.flush().map(|()| effect)?)) {
                Ok(Effect::Quit) => break,
                Ok(_) => {}
                Err(error) => {
                    self.0.control.resume();
                    // This ends a half-printed line; the error itself goes to the caller.
                    let _ = output.fail(&error, "<text>", &source);
                    return Err(Error(diagnostic::render(&error, "<text>", &source, theme)));
                }
            }
        }
        Ok(())
    }

    /// Runs a script as `primeplay --markdown` does. The host is written the handout, and is asked
    /// to save its pictures as `NAME-1.svg`, `NAME-2.svg` and so on.
    ///
    /// An error is shown in the handout, and the script goes on. The first error is also returned.
    ///
    /// ```
    /// let mut handout = Vec::new();
    /// primeplay::Interpreter::new().write_handout("# Add.\n2 + 3", "sums", &mut handout)?;
    /// assert_eq!(handout, b"Add.\n\n    > 2 + 3\n    5\n");
    /// # Ok::<(), primeplay::Error>(())
    /// ```
    pub fn write_handout(
        &mut self,
        text: &str,
        name: &str,
        host: &mut dyn Host,
    ) -> Result<(), Error> {
        let (host, mut first) = (RefCell::new(host), None);
        let out = io::LineWriter::new(Shared(&host));
        let written =
            handout::write(&mut self.0, [text, name], out, &mut Shared(&host), |error, source| {
                first.get_or_insert_with(|| {
                    diagnostic::render(error, name, source, Theme::default())
                });
            });
        self.0.control.resume();
        let lost = written.err().map(|error| diagnostic::notice("error", &error, Theme::default()));
        first.or(lost).map_or(Ok(()), |message| Err(Error(message)))
    }
}

impl fmt::Debug for Interpreter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Interpreter").finish_non_exhaustive()
    }
}

/// Why a statement failed. It displays as the message, the place and the fix.
///
/// ```
/// let error = primeplay::Interpreter::new().run("1 / 0", &mut Vec::new()).unwrap_err();
/// assert!(error.to_string().contains("division by zero"));
/// ```
#[derive(Clone, Debug)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// Lets one host serve as both the output stream and the file system.
struct Shared<'a, 'h>(&'a RefCell<&'h mut dyn Host>);

impl io::Write for Shared<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Environment for Shared<'_, '_> {
    fn save(&mut self, name: &str, text: &str, _: &Control) -> error::Result<()> {
        let saved = self.0.borrow_mut().save(name, text);
        saved.map_err(|error| error::Error::unwritable(error).about(name))
    }

    fn load(&mut self, name: &str, _: &Control) -> error::Result<String> {
        self.0.borrow_mut().load(name).map_err(|error| error::Error::unreadable(error).about(name))
    }

    fn save_picture(&mut self, name: &str, svg: &str) -> error::Result<()> {
        let saved = self.0.borrow_mut().save_picture(name, svg);
        saved.map_err(|error| error::Error::unwritable(error).about(name))
    }

    fn open(&mut self, name: &str, _: &Control) -> error::Result<Box<dyn io::Read>> {
        let opened = self.0.borrow_mut().open_file(name);
        opened.map_err(|error| error::Error::unreadable(error).about(name))
    }
}
