//! The program around the language: flags, scripts, sessions, JSON and the prompt.

mod autosave;
mod backups;
mod factoring;
mod flags;
mod json;
mod library;
mod live;
mod pipes;
#[cfg(unix)]
mod prompt;
mod reading;
#[cfg(unix)]
mod replacing;
mod saved_spellings;
mod scripts;
mod session;
mod session_safety;
mod stopping;
#[cfg(unix)]
mod terminal;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::support::{Run, primeplay, run};

/// A statement that runs until it is stopped, in little memory.
const FOREVER: &str = "sum [powmod(2, n, n) for n in 1..1e18]";

const FORMAT_1: &str = include_str!("../../data/session-format-1.json");
const FORMAT_2: &str = include_str!("../../data/session-format-2.json");
const FORMAT_3: &str = include_str!("../../data/session-format-3.json");

/// An empty directory that is both the working directory and the home of the program.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn move_in(&self, mut command: Command) -> Command {
        command.current_dir(&self.0).env("PRIMEPLAY_HOME", self.0.path());
        command
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.move_in(primeplay());
        command.args(arguments);
        command
    }

    /// A shell script in which `$0` is the program.
    #[cfg(unix)]
    fn shell(&self, script: &str) -> Command {
        let mut command = self.move_in(Command::new("sh"));
        command.arg("-c").arg(script).arg(primeplay().get_program()).env_remove("NO_COLOR");
        command
    }

    fn run(&self, arguments: &[&str]) -> Run {
        run(&mut self.command(arguments), "")
    }

    /// Runs under a time limit. A busy machine may meet the limit too early in the script, so it is
    /// doubled until the run gets as far as printing `reached` on stderr.
    #[track_caller]
    fn run_out_of_time(&self, arguments: &[&str], reached: &str) -> Run {
        let mut seconds = 0.25;
        loop {
            let ran = self.run(&[&["--timeout", &*seconds.to_string()], arguments].concat());
            if ran.stderr.contains(reached) {
                return ran;
            }
            assert!(ran.stderr.contains("time limit") && seconds < 64.0, "{reached}: {ran:?}");
            seconds *= 2.0;
        }
    }

    /// The output of a text that succeeds against the session in `s.json`.
    #[track_caller]
    fn resume(&self, text: &str) -> String {
        self.run(&["--session", "s.json", "-e", text]).success()
    }
}

impl Run {
    /// The stdout of a run with status 0 and nothing on stderr.
    #[track_caller]
    fn success(self) -> String {
        assert_eq!((self.status, &*self.stderr), (Some(0), ""), "{}", self.stdout);
        self.stdout
    }

    /// The stdout of a run that ends with `status` and has `message` on stderr.
    #[track_caller]
    fn failure(self, status: i32, message: &str) -> String {
        assert!(
            self.status == Some(status) && self.stderr.contains(message),
            "{message}: {self:?}"
        );
        self.stdout
    }
}

fn piped(arguments: &[&str], stdin: impl AsRef<[u8]>) -> Run {
    run(primeplay().args(arguments), stdin)
}
