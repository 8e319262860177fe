//! A running program that a test talks to over pipes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

/// Only a program that hangs takes this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Live {
    child: Child,
    lines: Receiver<String>,
}

impl Live {
    pub fn start(mut command: Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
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

    /// Presses Ctrl-C with stdin still open, and gives the exit status and the unread lines.
    #[cfg(unix)]
    pub fn interrupt(mut self) -> (Option<i32>, Vec<String>) {
        use std::sync::mpsc::RecvTimeoutError::Timeout;
        let kill = format!("kill -INT {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let unread = std::iter::from_fn(|| {
            self.lines.recv_timeout(PATIENCE).inspect_err(|&end| assert_ne!(end, Timeout)).ok()
        });
        let unread = unread.collect();
        (self.child.wait().unwrap().code(), unread)
    }
}

/// Kills the program without warning.
impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
