//! Ctrl-C sets a flag that running work polls. A flag does not wake a blocked read or write, so
//! while a script waits on one, Ctrl-C ends the process, as SIGTERM and SIGHUP always do.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use signal_hook::consts::SIGINT;
use signal_hook::{flag, low_level};

use super::INTERRUPTED;
use super::autosave::Autosave;
use super::screen::Screen;
use crate::control::Control;

#[derive(Clone, Default)]
pub struct Signals {
    waiting: Arc<AtomicBool>,
    at_prompt: Arc<AtomicBool>,
}

impl Signals {
    /// From now on Ctrl-C only ever cancels a statement.
    pub fn enter_prompt(&self) {
        self.at_prompt.store(true, SeqCst);
    }

    /// Runs a read or a write that may block.
    pub fn waiting<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.waiting.store(!self.at_prompt.load(SeqCst), SeqCst);
        let result = wait();
        self.waiting.store(false, SeqCst);
        result
    }

    fn ends_the_process(&self, signal: i32) -> bool {
        signal != SIGINT || self.waiting.load(SeqCst)
    }
}

/// Without a handler a signal still ends the program, so a failure here needs no word.
#[cfg(unix)]
pub fn install(control: &Control, screen: &Screen, autosave: Option<&Autosave>, has_prompt: bool) {
    let _ = flag::register(SIGINT, control.cancel_flag());
    // Caught, a limit on file size is an error from the write rather than the end of the process.
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    let has_affairs = autosave.is_some() || has_prompt || screen.themes[1].width.is_some();
    if !has_affairs || watch(screen.clone(), autosave.cloned(), has_prompt).is_err() {
        let waiting = Arc::clone(&screen.signals.waiting);
        let _ = flag::register_conditional_shutdown(SIGINT, INTERRUPTED.into(), waiting);
    }
}

/// The C library raises SIGBREAK for Ctrl-Break, and when the console's window is closed.
#[cfg(windows)]
pub fn install(control: &Control, screen: &Screen, autosave: Option<&Autosave>, _: bool) {
    let _ = flag::register(SIGINT, control.cancel_flag());
    for signal in [SIGINT, signal_hook::consts::SIGBREAK] {
        let (screen, autosave) = (screen.clone(), autosave.cloned());
        let handler = move || {
            if screen.signals.ends_the_process(signal) {
                close_and(autosave.as_ref(), &screen, || low_level::exit(INTERRUPTED.into()));
            }
        };
        // SAFETY: Windows runs these handlers on a thread of their own, where any code is safe.
        let _ = unsafe { low_level::register(signal, handler) };
    }
}

/// Closes the session and clears the progress line. Nothing more is written while `leave` runs.
fn close_and(autosave: Option<&Autosave>, screen: &Screen, leave: impl FnOnce()) {
    let leave = || {
        let _last_word = screen.freeze();
        leave();
    };
    match autosave {
        Some(autosave) => autosave.close_and(leave),
        None => leave(),
    }
}

/// Starts a thread that closes the session and restores the terminal before a signal ends the
/// process. It needs nothing of the main thread, which may be blocked.
#[cfg(unix)]
fn watch(screen: Screen, autosave: Option<Autosave>, has_prompt: bool) -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGTERM};

    let modes = has_prompt.then(super::terminal::Modes::current).and_then(Result::ok);
    let endings = [SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(endings.chain([SIGINT]))?;
    std::thread::Builder::new().spawn(move || {
        let ending = signals.forever().find(|&signal| screen.signals.ends_the_process(signal));
        let Some(signal) = ending else { return };
        close_and(autosave.as_ref(), &screen, || {
            if let Some(modes) = modes.filter(|_| screen.signals.at_prompt.load(SeqCst)) {
                modes.take_back_from_editor();
            }
            if signal != SIGINT {
                let _ = low_level::emulate_default_handler(signal);
            }
            low_level::exit(INTERRUPTED.into())
        });
    })?;
    Ok(())
}

/// `nohup` asks for SIGHUP to stay ignored.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    use nix::libc::{SIG_IGN, sigaction};
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: sigaction = std::mem::zeroed();
        sigaction(signal, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == SIG_IGN
    }
}
