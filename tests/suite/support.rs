//! Starts the binary and gathers what it does.

use std::io::Write;
use std::process::{Command, Stdio};
use std::thread;

/// The binary, out of reach of the user's own session and colour settings.
pub fn primeplay() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_primeplay"));
    command.env("PRIMEPLAY_HOME", env!("CARGO_TARGET_TMPDIR")).env_remove("NO_COLOR");
    command
}

#[derive(Debug, PartialEq, Eq)]
pub struct Run {
    /// None if a signal ended the process.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// Runs the command to its end with `stdin` piped in. Whatever the input, it must not panic.
pub fn run(command: &mut Command, stdin: impl AsRef<[u8]>) -> Run {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    let (mut pipe, stdin) = (child.stdin.take().unwrap(), stdin.as_ref());
    let output = thread::scope(|scope| {
        // The process may well stop reading early.
        scope.spawn(move || pipe.write_all(stdin).is_ok());
        child.wait_with_output().unwrap()
    });
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!stderr.contains("panicked"), "{stderr}");
    Run { status: output.status.code(), stdout, stderr }
}
