//! A running program that a test talks to over pipes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::RecvTimeoutError::Timeout;
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

/// Only a program that hangs takes this long.
pub const PATIENCE: Duration = Duration::from_secs(300);

pub struct Live {
    child: Child,
    lines: Receiver<String>,
}

impl Live {
    pub fn start(mut command: Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        #[cfg(unix)]
        heed_ctrl_c(&mut command);
        let mut child = command.spawn().unwrap();
        let (stdout, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { child, lines }
    }

    /// Sends the text as it is, and waits for one line.
    #[track_caller]
    pub fn ask(&mut self, text: &str) -> String {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
        self.lines.recv_timeout(PATIENCE).unwrap()
    }

    /// Closes stdin, and gives the exit status.
    pub fn finish(mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }

    #[cfg(unix)]
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Sends a signal with stdin still open, and gives the exit status and the unread lines.
    #[cfg(unix)]
    pub fn end_by(mut self, name: &str) -> (std::process::ExitStatus, Vec<String>) {
        signal(self.id(), name);
        let unread = self.unread();
        (self.child.wait().unwrap(), unread)
    }

    /// Gives the unread lines.
    pub fn kill(mut self) -> Vec<String> {
        self.child.kill().unwrap();
        self.unread()
    }

    fn unread(&self) -> Vec<String> {
        let next =
            || self.lines.recv_timeout(PATIENCE).inspect_err(|&end| assert_ne!(end, Timeout));
        std::iter::from_fn(|| next().ok()).collect()
    }
}

/// The program would inherit an ignored SIGINT if the tests were started in the background.
#[cfg(unix)]
pub fn heed_ctrl_c(command: &mut Command) {
    use std::os::unix::process::CommandExt;

    use nix::sys::signal::{SigHandler, Signal, signal};
    // SAFETY: `signal` may be called between fork and exec, and this call installs no handler.
    unsafe { command.pre_exec(|| Ok(signal(Signal::SIGINT, SigHandler::SigDfl).map(drop)?)) };
}

/// Polls for an event that gives no other sign.
#[cfg(unix)]
pub fn wait_until(has_happened: impl Fn() -> bool) {
    let start = std::time::Instant::now();
    while !has_happened() {
        assert!(start.elapsed() < PATIENCE, "the program hangs");
        thread::sleep(Duration::from_millis(10));
    }
}

#[cfg(unix)]
pub fn signal(process: u32, name: &str) {
    let kill = format!("kill -{name} {process}");
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// Kills the program without warning.
impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
