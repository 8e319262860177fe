//! Ctrl-C sets a flag that running work polls. A flag does not wake a blocked read or write, so
//! while a script waits on one, Ctrl-C ends the process, as SIGTERM and SIGHUP always do.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

#[cfg(unix)]
use signal_hook::{consts::SIGINT, flag, low_level};

use super::INTERRUPTED;
use super::autosave::Autosave;
use super::screen::Screen;
use crate::base::control::Control;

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

/// Ctrl-Break and the closing of the window always end the process. The C library's `signal` is not
/// used, since it drops its handler for a moment at each Ctrl-C.
#[cfg(windows)]
pub fn install(control: &Control, screen: &Screen, autosave: Option<&Autosave>, _: bool) {
    use std::sync::OnceLock;

    const CTRL_C_EVENT: u32 = 0;
    const TRUE: i32 = 1;
    static AFFAIRS: OnceLock<(Arc<AtomicBool>, Screen, Option<Autosave>)> = OnceLock::new();

    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn SetConsoleCtrlHandler(handler: extern "system" fn(u32) -> i32, add: i32) -> i32;
    }

    /// Windows calls this on a thread of its own, so it may lock and write.
    extern "system" fn handle(event: u32) -> i32 {
        let Some((cancelled, screen, autosave)) = AFFAIRS.get() else { return 0 };
        if event == CTRL_C_EVENT {
            cancelled.store(true, SeqCst);
        }
        if event != CTRL_C_EVENT || screen.signals.waiting.load(SeqCst) {
            close_and(autosave.as_ref(), screen, || std::process::exit(INTERRUPTED.into()));
        }
        TRUE
    }

    let _ = AFFAIRS.set((control.cancel_flag(), screen.clone(), autosave.cloned()));
    SetConsoleCtrlHandler(handle, TRUE);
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
        let Signals { waiting, at_prompt } = &screen.signals;
        let ending = signals.forever().find(|&signal| signal != SIGINT || waiting.load(SeqCst));
        let Some(signal) = ending else { return };
        close_and(autosave.as_ref(), &screen, || {
            if let Some(modes) = modes.filter(|_| at_prompt.load(SeqCst)) {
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
