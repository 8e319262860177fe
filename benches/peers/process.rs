//! Runs one program to its end, and measures its time and peak memory.

use std::env;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

pub struct Program {
    pub name: &'static str,
    /// What the table calls this run.
    pub label: String,
    pub path: Option<PathBuf>,
    pub arguments: Vec<String>,
    pub input: String,
}

/// What to keep of a program's output.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Text,
    Length,
    Checksum,
}

#[derive(Clone)]
pub struct Run {
    pub output: String,
    pub time: Duration,
    /// In bytes. The kernel counts from the harness's own few megabytes, so that is the floor.
    pub peak: Option<u64>,
}

impl Program {
    /// A program on PATH, labelled with its command line.
    pub fn new(name: &'static str, arguments: &[&str]) -> Self {
        let file = Path::new(name).with_extension(env::consts::EXE_EXTENSION);
        let folders = env::var_os("PATH").unwrap_or_default();
        Self {
            name,
            label: format!("{name} {}", arguments.join(" ")),
            path: env::split_paths(&folders).map(|dir| dir.join(&file)).find(|path| path.is_file()),
            arguments: arguments.iter().map(|&argument| argument.into()).collect(),
            input: String::new(),
        }
    }

    pub fn is_installed(&self) -> bool {
        self.path.is_some()
    }

    pub fn run(&self, keep: Keep) -> io::Result<Run> {
        let mut command = Command::new(self.path.as_ref().ok_or(io::ErrorKind::NotFound)?);
        let stdin = if self.input.is_empty() { Stdio::null() } else { Stdio::piped() };
        command.args(&self.arguments).stdin(stdin).stdout(Stdio::piped());
        let start = Instant::now();
        let mut child = command.spawn()?;
        let stdout = child.stdout.take().expect("stdout is piped");
        let output = thread::scope(|scope| {
            if let Some(mut stdin) = child.stdin.take() {
                // A failed write shows as a wrong answer or a failed exit.
                scope.spawn(move || stdin.write_all(self.input.as_bytes()));
            }
            drain(stdout, keep)
        });
        let (status, peak) = wait(child)?;
        let time = start.elapsed();
        if !status.success() {
            return Err(io::Error::other(format!("`{}` ended with {status}", self.label)));
        }
        Ok(Run { output: output?, time, peak })
    }
}

fn drain(mut stdout: ChildStdout, keep: Keep) -> io::Result<String> {
    if keep == Keep::Text {
        return io::read_to_string(stdout);
    }
    let mut buffer = vec![0; 1 << 18];
    let (mut length, mut checksum) = (0, DefaultHasher::new());
    while let read @ 1.. = stdout.read(&mut buffer)? {
        length += read as u64;
        if keep == Keep::Checksum {
            checksum.write(&buffer[..read]);
        }
    }
    Ok(format!("{length} bytes, checksum {:x}", checksum.finish()))
}

/// The child's exit status and peak memory.
#[cfg(all(unix, target_pointer_width = "64"))]
fn wait(child: Child) -> io::Result<(ExitStatus, Option<u64>)> {
    use std::os::unix::process::ExitStatusExt;

    /// `struct rusage`.
    #[derive(Default)]
    #[repr(C)]
    struct Usage {
        times: [i64; 4],
        max_resident: i64,
        counters: [i64; 13],
    }
    unsafe extern "C" {
        fn wait4(pid: i32, status: *mut i32, options: i32, usage: *mut Usage) -> i32;
    }
    let (mut status, mut usage) = (0, Usage::default());
    // SAFETY: both pointers are to live values of the layout that wait4 writes.
    if unsafe { wait4(child.id() as i32, &mut status, 0, &mut usage) } < 0 {
        return Err(io::Error::last_os_error());
    }
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    Ok((ExitStatus::from_raw(status), Some(usage.max_resident as u64 * unit)))
}

#[cfg(not(all(unix, target_pointer_width = "64")))]
fn wait(mut child: Child) -> io::Result<(ExitStatus, Option<u64>)> {
    Ok((child.wait()?, None))
}
