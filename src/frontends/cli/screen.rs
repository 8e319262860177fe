//! The output streams, and the progress line that must not get mixed up with them.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anstream::AutoStream;
use clap::ColorChoice;
use console::Term;

use super::progress::{Forecast, Status};
use super::waiting::Waiting;
use crate::base::control::Control;
use crate::base::error::Error;
use crate::lang::words;
use crate::output::diagnostic;
use crate::output::theme::Theme;

const SILENCE_BEFORE_PROGRESS: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Screen {
    /// The themes of stdout and of stderr.
    pub themes: [Theme; 2],
    pub waiting: Waiting,
    progress: Arc<Mutex<Progress>>,
}

#[derive(Default)]
struct Progress {
    /// When the running statement began, and when it began or last wrote.
    running: Option<(Instant, Instant)>,
    /// Whether the statement has left a line unfinished, which a bar would overwrite.
    mid_line: bool,
    is_shown: bool,
    forecast: Forecast,
}

impl Screen {
    pub fn new(colour: ColorChoice, control: &Control) -> Self {
        let theme = |term: Term, is_terminal: bool, detected: anstream::ColorChoice| {
            // On Windows, this query also turns on the console's processing of ANSI escapes.
            let takes_ansi = is_terminal && (!cfg!(windows) || term.features().colors_supported());
            let is_wanted = colour == ColorChoice::Auto && detected != anstream::ColorChoice::Never;
            Theme {
                colour: colour == ColorChoice::Always || is_wanted && takes_ansi,
                width: is_terminal.then(terminal_width),
            }
        };
        let (out, err) = (io::stdout(), io::stderr());
        let themes = [
            theme(Term::stdout(), out.is_terminal(), AutoStream::choice(&out)),
            theme(Term::stderr(), err.is_terminal(), AutoStream::choice(&err)),
        ];
        let screen = Self { themes, waiting: Waiting::default(), progress: Arc::default() };
        if err.is_terminal() && !is_basic_terminal() {
            let (watcher, control) = (screen.clone(), control.clone());
            // If the thread cannot start, the program runs without a progress line.
            let _ = thread::Builder::new().spawn(move || {
                loop {
                    thread::sleep(Duration::from_millis(100));
                    watcher.progress().show(&control);
                }
            });
        }
        screen
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs a statement, showing progress if it takes long.
    pub fn working<T>(&self, work: impl FnOnce() -> T) -> T {
        let mut progress = self.progress();
        let now = Instant::now();
        (progress.running, progress.forecast) = (Some((now, now)), Forecast::default());
        drop(progress);
        let result = work();
        let mut progress = self.progress();
        progress.hide();
        progress.running = None;
        result
    }

    /// Clears the progress line, and holds back all output until the guard is dropped. If a blocked
    /// write has the lock, that write has cleared the line already.
    pub fn freeze(&self) -> Option<impl Sized> {
        let mut progress = self.progress.try_lock().ok()?;
        progress.hide();
        Some(progress)
    }

    pub fn stdout(&self) -> Stream<io::Stdout> {
        let is_file = cfg!(unix) && std::fs::metadata("/dev/stdout").is_ok_and(|it| it.is_file());
        Stream { is_file, ..self.stream(io::stdout(), self.themes[0]) }
    }

    pub fn stderr(&self) -> Stream<io::Stderr> {
        self.stream(io::stderr(), self.themes[1])
    }

    fn stream<W>(&self, inner: W, theme: Theme) -> Stream<W> {
        Stream { inner, screen: self.clone(), is_terminal: theme.is_terminal(), is_file: false }
    }

    /// Writes what is meant only for a person at a terminal.
    pub fn greet(&self, text: &str) {
        if self.themes[1].is_terminal() {
            let _ = self.stderr().write_all(text.as_bytes());
        }
    }

    /// Writes a prompt on whichever stream is the terminal.
    pub fn ask(&self, prompt: &str) {
        match self.themes[0].width {
            Some(_) => _ = write!(io::stdout(), "{prompt}").and_then(|()| io::stdout().flush()),
            None => self.greet(prompt),
        }
    }

    /// Reports an error that belongs to no statement.
    pub fn notice(&self, label: &str, error: &Error) {
        let _ = writeln!(self.stderr(), "{}", diagnostic::notice(label, error, self.themes[1]));
    }
}

pub fn terminal_width() -> usize {
    let size = Term::stdout().size_checked().or_else(|| Term::stderr().size_checked());
    size.map_or(80, |(_, columns)| columns.into())
}

/// Whether the terminal is one of those that rustyline cannot edit in.
pub fn is_basic_terminal() -> bool {
    std::env::var("TERM").is_ok_and(|term| words::is_among(&term, &["dumb", "cons25", "emacs"]))
}

impl Progress {
    fn show(&mut self, control: &Control) {
        let Some((began, silent_since)) = self.running else { return };
        if silent_since.elapsed() < SILENCE_BEFORE_PROGRESS || self.mid_line {
            return;
        }
        let (elapsed, width) = (began.elapsed(), terminal_width());
        let (stage, done) = (control.stage().clone(), control.progress().into());
        let (seconds_left, is_looping) =
            (self.forecast.observe(elapsed, done), control.is_looping());
        let line = Status { elapsed, done, seconds_left, is_looping, stage }.line(width);
        // The cursor waits at the start, where the echo of Ctrl-C cannot wrap and strand the line.
        let line = format!("\r{line:0$}\r", width.saturating_sub(1));
        let _ = io::stderr().write_all(line.as_bytes());
        self.is_shown = true;
    }

    fn hide(&mut self) {
        if std::mem::take(&mut self.is_shown) {
            let _ = Term::stderr().clear_line();
        }
    }
}

pub struct Stream<W> {
    inner: W,
    screen: Screen,
    is_terminal: bool,
    /// What goes down a pipe may reach the terminal; what goes to a file cannot disturb the bar.
    is_file: bool,
}

impl<W: Write> Write for Stream<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut write = || self.inner.write_all(bytes).and_then(|()| self.inner.flush());
        if self.is_file {
            return write().map(|()| bytes.len());
        }
        // The lock is held throughout, so that no bar is drawn over a pager that has stopped reading.
        let mut progress = self.screen.progress();
        progress.hide();
        self.screen.waiting.on(write)?;
        progress.running = progress.running.map(|(began, _)| (began, Instant::now()));
        progress.mid_line = self.is_terminal && !bytes.ends_with(b"\n");
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
