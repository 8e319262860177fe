//! Ctrl-C sets a flag that running work polls. A flag does not wake a blocked read or write, so
//! while a script waits on one, Ctrl-C ends the process, as SIGTERM and SIGHUP always do.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

#[cfg(unix)]
pub use unix::{exit_interrupted, install};
#[cfg(windows)]
pub use windows::{exit_interrupted, install};

use super::autosave::Autosave;
use super::screen::Screen;
use crate::base::control::Control;

/// Closes the session and clears the progress line. Nothing more is written while `leave` runs.
fn close_and(autosave: Option<&Autosave>, screen: &Screen, leave: impl FnOnce()) {
    let leave = || {
        let _frozen = screen.freeze();
        leave();
    };
    match autosave {
        Some(autosave) => autosave.close_and(leave),
        None => leave(),
    }
}

#[cfg(unix)]
mod unix {
    use nix::libc::{SIG_IGN, sigaction};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    use signal_hook::{flag, low_level};

    use super::*;
    use crate::frontends::cli::terminal::Modes;

    /// A handler that cannot be installed is not reported: its signal still ends the program.
    pub fn install(control: &Control, screen: &Screen, autosave: Option<&Autosave>, prompt: bool) {
        // With a handler, a limit on file size fails the write and does not end the process.
        let _ = flag::register(SIGXFSZ, Arc::default());
        if !is_ignored(SIGINT) {
            let _ = flag::register(SIGINT, control.cancel_flag());
        }
        let must_tidy_up = autosave.is_some() || prompt || screen.themes[1].is_terminal();
        let is_watched =
            (must_tidy_up || is_init()) && watch(screen.clone(), autosave.cloned(), prompt).is_ok();
        if !is_watched && !is_ignored(SIGINT) {
            let _ = flag::register_conditional_default(SIGINT, screen.waiting.is_blocked.clone());
        }
    }

    /// A shell stops a loop only if the program died by SIGINT, and not if it exited with 130.
    pub fn exit_interrupted() -> ! {
        die_by(SIGINT)
    }

    fn die_by(signal: i32) -> ! {
        if !is_init() {
            let _ = low_level::emulate_default_handler(signal);
        }
        low_level::exit(128 + signal)
    }

    /// The first process of a container cannot die by a signal of its own.
    fn is_init() -> bool {
        std::process::id() == 1
    }

    /// Starts a thread that closes the session and restores the terminal before a signal ends the
    /// process. It needs nothing of the main thread, which may be blocked.
    fn watch(screen: Screen, autosave: Option<Autosave>, prompt: bool) -> std::io::Result<()> {
        let modes = prompt.then(Modes::current).and_then(Result::ok);
        let heeded = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
        let mut signals = signal_hook::iterator::Signals::new(heeded)?;
        std::thread::Builder::new().spawn(move || {
            let ends = |&signal: &i32| signal != SIGINT || screen.waiting.is_blocked.load(SeqCst);
            let Some(signal) = signals.forever().find(ends) else { return };
            close_and(autosave.as_ref(), &screen, || {
                if let Some(modes) = modes.filter(|_| screen.waiting.is_at_prompt.load(SeqCst)) {
                    modes.restore_after_signal();
                }
                die_by(signal)
            });
        })?;
        Ok(())
    }

    /// `nohup` ignores SIGHUP, and a shell script ignores SIGINT for the jobs that it starts with
    /// `&`. Such a signal must stay ignored.
    fn is_ignored(signal: i32) -> bool {
        // SAFETY: All zeros are a valid `sigaction`. Given no new action, the call only fills it in.
        unsafe {
            let mut old: sigaction = std::mem::zeroed();
            sigaction(signal, std::ptr::null(), &raw mut old) == 0 && old.sa_sigaction == SIG_IGN
        }
    }
}

#[cfg(windows)]
mod windows {
    use std::sync::OnceLock;
    use std::sync::atomic::AtomicBool;

    use super::*;

    const CTRL_C_EVENT: u32 = 0;
    const TRUE: i32 = 1;
    static SHARED: OnceLock<(Arc<AtomicBool>, Screen, Option<Autosave>)> = OnceLock::new();

    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn SetConsoleCtrlHandler(handler: extern "system" fn(u32) -> i32, add: i32) -> i32;
    }

    /// The C library's `signal` is not used, since it drops its handler for a moment at each Ctrl-C.
    pub fn install(control: &Control, screen: &Screen, autosave: Option<&Autosave>, _: bool) {
        let _ = SHARED.set((control.cancel_flag(), screen.clone(), autosave.cloned()));
        SetConsoleCtrlHandler(handle, TRUE);
    }

    pub fn exit_interrupted() -> ! {
        std::process::exit(130)
    }

    /// Windows calls this on a thread of its own, so it may lock and write. Ctrl-Break and the
    /// closing of the window always end the process.
    extern "system" fn handle(event: u32) -> i32 {
        let Some((cancelled, screen, autosave)) = SHARED.get() else { return 0 };
        if event == CTRL_C_EVENT {
            cancelled.store(true, SeqCst);
        }
        if event != CTRL_C_EVENT || screen.waiting.is_blocked.load(SeqCst) {
            close_and(autosave.as_ref(), screen, || exit_interrupted());
        }
        TRUE
    }
}
