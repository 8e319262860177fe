//! stdout and stderr, and the progress bar that has to keep out of their way.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anstream::AutoStream;
use clap::ColorChoice;
use indicatif::{ProgressBar, ProgressStyle};

use super::signals::Signals;
use crate::control::Control;
use crate::fault::Fault;
use crate::render::diagnostic;
use crate::render::theme::Theme;

const SILENCE_BEFORE_PROGRESS: Duration = Duration::from_secs(1);
const STEPS: u64 = 1000;

#[derive(Clone)]
pub struct Screen {
    /// Of stdout, then of stderr.
    pub themes: [Theme; 2],
    pub signals: Signals,
    progress: Arc<Mutex<Progress>>,
}

#[derive(Default)]
struct Progress {
    /// When the running statement began, or last wrote.
    silent_since: Option<Instant>,
    /// A bar would overwrite a line that the statement has begun.
    mid_line: bool,
    bar: Option<ProgressBar>,
}

impl Screen {
    pub fn new(colour: ColorChoice, control: &Control, signals: Signals) -> Self {
        let theme = |is_terminal: bool, detected: anstream::ColorChoice| Theme {
            colour: colour == ColorChoice::Always
                || colour == ColorChoice::Auto
                    && is_terminal
                    && detected != anstream::ColorChoice::Never,
            width: is_terminal.then(terminal_width),
        };
        let (out, err) = (io::stdout(), io::stderr());
        let themes = [
            theme(out.is_terminal(), AutoStream::choice(&out)),
            theme(err.is_terminal(), AutoStream::choice(&err)),
        ];
        let screen = Self { themes, signals, progress: Arc::default() };
        if err.is_terminal() {
            let (watcher, control) = (screen.clone(), control.clone());
            // Progress is a courtesy: without the thread, there is none.
            let _ = thread::Builder::new().spawn(move || {
                loop {
                    thread::sleep(Duration::from_millis(100));
                    watcher.progress().show(control.progress());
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
        self.progress().silent_since = Some(Instant::now());
        let result = work();
        let mut progress = self.progress();
        progress.hide();
        progress.silent_since = None;
        result
    }

    pub fn stdout(&self) -> Stream<io::Stdout> {
        Stream {
            inner: io::stdout(),
            screen: self.clone(),
            is_terminal: self.themes[0].width.is_some(),
            is_file: std::fs::metadata("/dev/stdout").is_ok_and(|stdout| stdout.is_file()),
        }
    }

    pub fn stderr(&self) -> Stream<io::Stderr> {
        Stream {
            inner: io::stderr(),
            screen: self.clone(),
            is_terminal: self.themes[1].width.is_some(),
            is_file: false,
        }
    }

    /// Writes what is meant only for a person at a terminal.
    pub fn greet(&self, text: &str) {
        if self.themes[1].width.is_some() {
            let _ = self.stderr().write_all(text.as_bytes());
        }
    }

    /// Reports a fault that belongs to no statement.
    pub fn notice(&self, label: &str, fault: &Fault) {
        let _ = writeln!(self.stderr(), "{}", diagnostic::notice(label, fault, self.themes[1]));
    }
}

pub fn terminal_width() -> usize {
    let size =
        console::Term::stdout().size_checked().or_else(|| console::Term::stderr().size_checked());
    size.map_or(80, |(_, columns)| columns.into())
}

impl Progress {
    fn show(&mut self, done: f32) {
        let Some(silence) = self.silent_since.map(|since| since.elapsed()) else { return };
        if silence < SILENCE_BEFORE_PROGRESS || self.mid_line {
            return;
        }
        let template = if done > 0.0 {
            "{spinner} {elapsed} [{wide_bar}] {percent}% Ctrl-C cancels "
        } else {
            "{spinner} {elapsed} Ctrl-C cancels"
        };
        let Ok(style) = ProgressStyle::with_template(template) else { return };
        let bar = self.bar.get_or_insert_with(|| ProgressBar::new(STEPS).with_elapsed(silence));
        bar.set_style(style.progress_chars("=> "));
        bar.set_position((done * STEPS as f32) as u64);
        bar.tick();
    }

    fn hide(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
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
        if self.is_file {
            return self
                .inner
                .write_all(bytes)
                .and_then(|()| self.inner.flush())
                .map(|()| bytes.len());
        }
        // Held throughout, so that no bar is drawn over a pager that has stopped reading.
        let mut progress = self.screen.progress();
        progress.hide();
        self.screen
            .signals
            .waiting(|| self.inner.write_all(bytes).and_then(|()| self.inner.flush()))?;
        progress.silent_since = progress.silent_since.map(|_| Instant::now());
        progress.mid_line = self.is_terminal && !bytes.ends_with(b"\n");
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
