//! What the prompt needs of a Unix terminal that the line editor does not give.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use nix::errno::Errno;
use nix::sys::select::{FdSet, select};
use nix::sys::termios::{LocalFlags, SetArg, Termios, cfmakeraw, tcgetattr, tcsetattr};
use nix::sys::time::{TimeVal, TimeValLike};
use rustyline::error::ReadlineError;

use crate::base::control::Control;
use crate::lang::syntax::Splitter;

const PASTE_END: &[u8] = b"\x1b[201~";
const BRACKETED_PASTE_OFF: &str = "\x1b[?2004l";
const CTRL_C: u8 = 3;
/// The silence that ends a broken paste. Once more of it has come, so will its end mark.
const FIRST_SILENCE: Duration = Duration::from_millis(700);
const LATER_SILENCE: Duration = Duration::from_secs(3);

pub struct Modes(Termios);

impl Modes {
    pub fn current() -> io::Result<Self> {
        Ok(Self(tcgetattr(io::stdin())?))
    }

    fn set(&self) -> io::Result<()> {
        Ok(tcsetattr(io::stdin(), SetArg::TCSANOW, &self.0)?)
    }

    /// Undoes what the editor has done to the terminal, if it is reading a line. The terminal may
    /// be gone.
    pub fn take_back_from_editor(&self) {
        let is_raw = |modes: Self| !modes.0.local_flags.contains(LocalFlags::ICANON);
        // A job in the background would be stopped for touching a terminal that is not its own.
        let is_ours = nix::unistd::tcgetpgrp(io::stdin())
            .map_or(true, |foreground| foreground == nix::unistd::getpgrp());
        if is_ours && Self::current().is_ok_and(is_raw) && self.set().is_ok() {
            let terminal = io::stdin().as_fd().try_clone_to_owned().map(File::from);
            let _ = terminal.and_then(|mut terminal| writeln!(terminal, "{BRACKETED_PASTE_OFF}"));
        }
    }
}

/// Whether input comes within `patience`, and before any signal. On macOS, `poll` does not work
/// with every terminal.
fn has_input(patience: Duration) -> io::Result<bool> {
    let (stdin, mut patience) = (io::stdin(), TimeVal::microseconds(patience.as_micros() as i64));
    let mut readable = FdSet::new();
    readable.insert(stdin.as_fd());
    match select(None, &mut readable, None, None, &mut patience) {
        Ok(0) | Err(Errno::EINTR) => Ok(false),
        ready => Ok(ready? > 0),
    }
}

/// Unlike `Stdin`, this takes no more than it is asked for.
fn receive(buffer: &mut [u8]) -> io::Result<&[u8]> {
    let length = nix::unistd::read(io::stdin(), buffer)?;
    Ok(&buffer[..length])
}

/// The editor gives up at a byte that is not UTF-8, and would take the rest of a paste for keys.
/// The paste's end mark may be among what the editor has dropped, so silence ends it too.
pub fn discard_paste() -> io::Result<()> {
    let usual = Modes::current()?;
    let mut raw = Modes(usual.0.clone());
    cfmakeraw(&mut raw.0);
    raw.set()?;
    let (mut deadline, mut last) = (Instant::now() + FIRST_SILENCE, [0; PASTE_END.len()]);
    while last != PASTE_END
        && let Some(patience) = deadline.checked_duration_since(Instant::now())
    {
        // A byte at a time, to leave what is typed after the paste.
        let mut byte = [0];
        match has_input(patience).and_then(|has| has.then(|| receive(&mut byte)).transpose()) {
            Ok(Some(&[CTRL_C])) => break,
            Ok(Some(&[byte])) => {
                last.rotate_left(1);
                last[PASTE_END.len() - 1] = byte;
                deadline = Instant::now() + LATER_SILENCE;
            }
            Ok(None) => {}
            _ => break,
        }
    }
    usual.set()
}

/// Reads a statement's lines on a terminal that cannot be edited in, where the editor would sleep
/// through Ctrl-C.
pub fn read_plainly(control: &Control) -> rustyline::Result<String> {
    let (mut typed, mut buffer) = (Vec::new(), [0; 4096]);
    loop {
        let has_input = has_input(Duration::from_millis(100))?;
        if control.is_cancelled() {
            return Err(ReadlineError::Interrupted);
        }
        match has_input.then(|| receive(&mut buffer)).transpose()? {
            Some([]) => return Err(ReadlineError::Eof),
            Some(bytes) => typed.extend(bytes),
            None => continue,
        }
        if let Some(line) = typed.strip_suffix(b"\n").map(String::from_utf8_lossy)
            && !Splitter::is_unfinished(line.trim_end_matches('\r'))
        {
            return Ok(line.into_owned());
        }
    }
}
