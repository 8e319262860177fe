//! Other programs at the ends of the pipes, and Ctrl-C in a script.

use std::io::{BufRead, BufReader, pipe};
use std::process::Stdio;

#[cfg(unix)]
use super::Folder;
use super::live::Live;
use crate::support::primeplay;

#[test]
fn each_statement_is_answered_before_the_next_is_sent() {
    let mut live = Live::start(primeplay());
    assert_eq!(live.ask("1\n"), "1");
    assert_eq!(live.ask("ans + 1\r"), "2");
    assert_eq!(live.ask("\n3;"), "3");
    assert_eq!(live.ask("sum [1,\n3]\n"), "4");
    assert_eq!(live.ask("play cannon at 500\n"), "The target is 500.00 m away.");
    assert_eq!(live.ask("fire\n30\n2\n"), "The ball lands at 317.81 m: 182.19 m short.");
}

#[test]
fn a_reader_that_leaves_ends_the_run_quietly_with_the_status_so_far() {
    for (arguments, status, errors) in [
        (&["-e", "primes", "-e", "1/0"][..], 0, 0),
        (&["-e", "1/0", "-e", "primes"], 1, 1),
        (&["-e", "[p + 1 for p in primes]"], 0, 0),
        (&["-e", "primes", "--json"], 0, 0),
    ] {
        let mut command = primeplay();
        command.args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let output = child.wait_with_output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), stderr.matches("error").count()), (Some(status), errors));
    }
}

#[test]
fn a_closed_stderr_stops_nothing() {
    let (_, closed) = pipe().unwrap();
    let output = primeplay().args(["-e", "time 1\n1/0\n2"]).stderr(closed).output().unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(1), &b"1\n2\n"[..]));
}

#[cfg(unix)]
#[test]
fn output_that_cannot_be_written_is_an_error() {
    let folder = Folder::new();
    let ran = crate::support::run(&mut folder.shell("ulimit -f 0; exec \"$0\" >out"), "1");
    ran.failure(1, "cannot write the output");
}

#[cfg(unix)]
#[test]
fn a_script_that_works_or_waits_dies_by_ctrl_c_and_keeps_its_session() {
    use std::os::unix::process::ExitStatusExt;
    for rest in [format!("x = {}\nx = 3; x\n", super::FOREVER), String::new()] {
        let folder = Folder::new();
        for flags in [&[][..], &["--session", "s.json"]] {
            let mut live = Live::start(folder.command(flags));
            assert_eq!(live.ask(&format!("x = 1; print x\n{rest}")), "1");
            let (status, unread) = live.end_by("INT");
            assert_eq!((status.signal(), unread), (Some(2), vec![]));
        }
        assert_eq!(folder.names(), ["s.json"]);
        assert_eq!(folder.resume("x"), "1\n");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    for flags in ["", "--session s.json"] {
        let folder = Folder::new();
        let script = format!("trap '' INT HUP TERM; exec \"$0\" {flags}");
        let mut live = Live::start(folder.shell(&script));
        assert_eq!(live.ask("1\n"), "1");
        for name in ["INT", "HUP", "TERM"] {
            super::live::signal(live.id(), name);
        }
        assert_eq!((live.ask("2\n"), live.finish()), ("2".into(), Some(0)));
    }
}
