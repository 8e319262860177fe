//! What the prompt needs of a Unix terminal that the line editor does not give.
//!
//! In its usual, canonical mode a terminal gathers each line itself, and silently drops what does
//! not fit its buffer. So the prompt keeps that mode off, even while a statement runs.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use nix::errno::Errno;
use nix::sys::select::{FdSet, select};
use nix::sys::termios::SpecialCharacterIndices::{VEOF, VERASE, VKILL, VMIN, VTIME, VWERASE};
use nix::sys::termios::{LocalFlags, SetArg, Termios, cfmakeraw, tcgetattr, tcsetattr};
use nix::sys::time::{TimeVal, TimeValLike};
use rustyline::error::ReadlineError;

use super::screen::is_basic_terminal;
use super::stdin::{LONGEST_TYPED_LINE, cut_line};
use crate::base::control::Control;
use crate::lang::syntax::Splitter;

const PASTE_END: &[u8] = b"\x1b[201~";
const BRACKETED_PASTE_OFF: &str = "\x1b[?2004l";
const CTRL_C: u8 = 3;
/// A broken paste is over if nothing follows its bad byte for this long.
const FIRST_SILENCE: Duration = Duration::from_millis(700);
/// Once more of a broken paste has come, its end mark is awaited for longer.
const LATER_SILENCE: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Modes(Termios);

impl Modes {
    pub fn current() -> io::Result<Self> {
        Ok(Self(tcgetattr(io::stdin())?))
    }

    fn set(&self) -> io::Result<()> {
        Ok(tcsetattr(io::stdin(), SetArg::TCSANOW, &self.0)?)
    }

    fn has(&self, flag: LocalFlags) -> bool {
        self.0.local_flags.contains(flag)
    }

    /// Undoes what the prompt has done to the terminal, which may be gone.
    pub fn restore_after_signal(&self) {
        // A job in the background would be stopped for touching a terminal that is not its own.
        let is_ours = nix::unistd::tcgetpgrp(io::stdin())
            .map_or(true, |foreground| foreground == nix::unistd::getpgrp());
        // Only the editor turns the signal keys off, and bracketed paste is on while it reads.
        let is_editing = Self::current().is_ok_and(|modes| !modes.has(LocalFlags::ISIG));
        if is_ours && self.set().is_ok() && is_editing {
            write_to_terminal(format!("{BRACKETED_PASTE_OFF}\n").as_bytes());
        }
    }
}

/// Keeps the terminal out of canonical mode until it is dropped.
pub struct Keyboard {
    usual: Modes,
    /// How many of the waiting bytes may have been typed in canonical mode.
    typed_ahead: usize,
}

impl Keyboard {
    pub fn take() -> io::Result<Self> {
        let mut keyboard = Self { usual: Modes::current()?, typed_ahead: 0 };
        keyboard.retake().map(|()| keyboard)
    }

    /// Leaves canonical mode, which a shell also puts back after Ctrl-Z.
    pub fn retake(&mut self) -> io::Result<()> {
        let mut modes = Modes::current()?;
        if modes.has(LocalFlags::ICANON) {
            modes.0.local_flags.remove(LocalFlags::ICANON);
            if is_basic_terminal() {
                modes.0.local_flags.remove(LocalFlags::ECHO);
            }
            // A read must not block, since Ctrl-C may flush the input that `select` has just seen.
            modes.0.control_chars[VMIN as usize] = 0;
            modes.0.control_chars[VTIME as usize] = 0;
            modes.set()?;
            self.typed_ahead = if has_input(Duration::ZERO)? { LONGEST_TYPED_LINE } else { 0 };
        }
        Ok(())
    }

    /// Reads a statement on a terminal that the editor cannot drive. The keys that erase and end
    /// the input work as they do in canonical mode.
    pub fn read_plainly(&mut self, control: &Control) -> rustyline::Result<String> {
        let mut statement = String::new();
        loop {
            statement += &String::from_utf8_lossy(&self.read_line(control)?);
            if !Splitter::is_unfinished(statement.trim_end_matches('\r')) {
                return Ok(statement);
            }
            statement.push('\n');
        }
    }

    fn read_line(&mut self, control: &Control) -> rustyline::Result<Vec<u8>> {
        let [end, erase, erase_word, erase_line] =
            [VEOF, VERASE, VWERASE, VKILL].map(|key| self.usual.0.control_chars[key as usize]);
        let (mut line, mut may_be_cut) = (Vec::new(), false);
        loop {
            // This fails only if the terminal has hung up.
            self.retake().or(Err(ReadlineError::Eof))?;
            if control.is_cancelled() {
                return Err(ReadlineError::Interrupted);
            }
            let Some(key) = receive(Duration::from_millis(100))? else {
                self.typed_ahead = 0;
                continue;
            };
            // Linux turns a Ctrl-D that was typed in canonical mode into a zero.
            let key = if key == 0 && self.typed_ahead > 0 { end } else { key };
            may_be_cut |= self.typed_ahead == 1 && line.len() + 1 >= LONGEST_TYPED_LINE;
            self.typed_ahead = self.typed_ahead.saturating_sub(1);
            let kept = match key {
                _ if key == end && line.is_empty() => return Err(ReadlineError::Eof),
                _ if key == end => continue,
                _ if key == erase => line.iter().rposition(|byte| !is_continuation(byte)),
                _ if key == erase_word => {
                    line.trim_ascii_end().iter().rposition(u8::is_ascii_whitespace).map(|at| at + 1)
                }
                _ if key == erase_line => None,
                _ => {
                    self.echo(&[key]);
                    match key {
                        b'\n' if may_be_cut => return Err(cut_line().into()),
                        b'\n' => return Ok(line),
                        _ => line.push(key),
                    }
                    continue;
                }
            };
            let erased = line.drain(kept.unwrap_or(0)..).filter(|byte| !is_continuation(byte));
            self.echo(&b"\x08 \x08".repeat(erased.count()));
        }
    }

    fn echo(&self, bytes: &[u8]) {
        if self.usual.has(LocalFlags::ECHO) {
            write_to_terminal(bytes);
        }
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        let _ = self.usual.set();
    }
}

/// Whether the byte continues a UTF-8 character.
fn is_continuation(byte: &u8) -> bool {
    byte & 0xc0 == 0x80
}

/// Writes to the terminal through stdin, since stdout and stderr may both be redirected.
fn write_to_terminal(bytes: &[u8]) {
    let terminal = io::stdin().as_fd().try_clone_to_owned().map(File::from);
    // After `< /dev/tty`, stdin is open only for reading.
    let _ = terminal
        .and_then(|mut terminal| terminal.write_all(bytes))
        .or_else(|_| std::fs::write("/dev/tty", bytes));
}

/// Whether input comes within `patience`, and before any signal. This uses `select` because, on
/// macOS, `poll` does not work with every terminal.
fn has_input(patience: Duration) -> io::Result<bool> {
    let (stdin, mut patience) = (io::stdin(), TimeVal::microseconds(patience.as_micros() as i64));
    let mut readable = FdSet::new();
    readable.insert(stdin.as_fd());
    match select(None, &mut readable, None, None, &mut patience) {
        Ok(0) | Err(Errno::EINTR) => Ok(false),
        ready => Ok(ready? > 0),
    }
}

/// Reads one byte, if it comes in time. `Stdin` would buffer more, and hide it from the next reader.
fn receive(patience: Duration) -> io::Result<Option<u8>> {
    let mut byte = [0];
    Ok((has_input(patience)? && nix::unistd::read(io::stdin(), &mut byte)? > 0).then_some(byte[0]))
}

/// The editor gives up at a byte that is not UTF-8, and would take the rest of a paste for keys.
/// The paste's end mark may be among what the editor has dropped, so silence ends it too.
pub fn discard_paste() -> io::Result<()> {
    let usual = Modes::current()?;
    let mut raw = usual.clone();
    cfmakeraw(&mut raw.0);
    raw.set()?;
    let (mut deadline, mut last) = (Instant::now() + FIRST_SILENCE, [0; PASTE_END.len()]);
    while last != PASTE_END {
        match receive(deadline.saturating_duration_since(Instant::now())) {
            Ok(Some(byte)) if byte != CTRL_C => {
                last.rotate_left(1);
                last[PASTE_END.len() - 1] = byte;
                deadline = Instant::now() + LATER_SILENCE;
            }
            Ok(None) if Instant::now() < deadline => {}
            _ => break,
        }
    }
    usual.set()
}
