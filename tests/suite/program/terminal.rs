//! The prompt when things go wrong: broken pastes, signals, and terminals that cannot edit.

use std::io::Write;

use super::live::signal;
use super::prompt::{CTRL_C, EDITING, RUNNING, Window};
use super::{FOREVER, Folder};

const PASTE: [&str; 2] = ["\x1b[200~", "\x1b[201~"];

impl Window {
    fn send_bytes(&mut self, bytes: &[u8]) {
        let mut terminal = self.terminal.process().get_file_handle().unwrap();
        terminal.write_all(bytes).unwrap();
    }
}

/// Starts the program in a shell script, and notes its process for [`send`].
const NOTED: &str = "sh -c 'echo $$ >pid; exec \"$0\"' \"$0\"";

fn send(folder: &Folder, name: &str) {
    signal(String::from_utf8(folder.read("pid")).unwrap().trim().parse().unwrap(), name);
}

#[test]
fn no_part_of_a_paste_with_a_bad_byte_runs() {
    for lines in [1, 150] {
        let folder = Folder::new();
        let mut window = Window::open(folder.shell(NOTED));
        window.enter("n = 0");
        // A pause would end the paste, so all of it is sent while the program is stopped.
        send(&folder, "STOP");
        let half = "n = n + 1\r".repeat(lines);
        let half = half.as_bytes();
        window.send_bytes(
            &[PASTE[0].as_bytes(), half, b"# caf\xe9\r", half, PASTE[1].as_bytes()].concat(),
        );
        send(&folder, "CONT");
        window.see("none of it has run");
        window.see(EDITING);
        assert_eq!(window.enter("n"), "0\n");
    }
}

#[test]
fn a_resize_during_a_paste_loses_nothing_and_runs_nothing_early() {
    let folder = Folder::new();
    let mut window = Window::open(folder.shell(NOTED));
    window.press(PASTE[0]).press("n = 0\r");
    for _ in 0..5 {
        window.press(&"n = n + 1\r".repeat(200));
        send(&folder, "WINCH");
    }
    assert_eq!(window.press(PASTE[1]).enter("n"), "1000\n");
}

#[test]
fn a_signal_at_the_prompt_restores_the_terminal() {
    for name in ["TERM", "HUP"] {
        let folder = Folder::new();
        let script = format!("stty -g; {NOTED}; stty -g >after; echo ended");
        let mut window = Window::open(folder.shell(&script));
        window.enter("n = 7");
        send(&folder, name);
        assert!(window.see("ended").contains(RUNNING));
        assert!(window.welcome.as_bytes().starts_with(&folder.read("after")));
        assert_eq!(folder.run(&["--session", "session.json", "-e", "n"]).success(), "7\n");
    }
}

#[test]
fn ctrl_c_cancels_an_open_bracket_and_a_question_on_a_dumb_terminal() {
    let folder = Folder::new();
    let mut window = Window::spawn(folder.command(&[]), &[("TERM", "dumb")]);
    window.see("primeplay> ");
    window.press("sum [1,\n").press(CTRL_C).see("primeplay> ");
    window.press("sum [2,\n3]\n").see("5\r\n");
    window.press("fire\n").see("Angle in degrees? ");
    window.press(CTRL_C).see("> ");
    window.press("6 * 7\n").see("42\r\n");
    window.quit();
}

/// A statement far longer than a terminal's line buffer. Its value is 10000.
fn long_line() -> String {
    format!("sum [1{}]\n", ",1".repeat(9999))
}

#[test]
fn a_dumb_terminal_takes_long_lines_and_its_erasing_keys() {
    let folder = Folder::new();
    let script = "stty echo; stty -g >before; \"$0\"; stty -g >after";
    let mut window = Window::spawn(folder.shell(script), &[("TERM", "dumb")]);
    window.see("primeplay> ");
    window.press(&long_line().repeat(2)).see("]\r\n");
    window.see("10000\r\n");
    window.see("10000\r\n");
    // The test's terminal shows each byte as a character, so `é` comes back as `Ã©`.
    window.press("oops\x156 * oops \x177é\x7f\x04\n").see("7Ã©\x08 \x08\r\n");
    assert!(!window.see("42\r\n").contains("error"));
    window.quit();
    assert_eq!(folder.read("after"), folder.read("before"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_line_that_is_typed_while_a_statement_runs_is_whole() {
    for term in ["xterm", "dumb"] {
        let folder = Folder::new();
        let mut window = Window::spawn(folder.shell("mkfifo gate; exec \"$0\""), &[("TERM", term)]);
        window.see("primeplay> ");
        window.press("read(\"gate\")\n");
        let gate = std::fs::File::create(folder.path("gate")).unwrap();
        window.press(&format!("sum [1{}] + 500\n", ",1".repeat(2099)));
        drop(gate);
        window.see("2600\r\n");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_line_that_the_terminal_has_cut_is_refused() {
    let folder = Folder::new();
    for (arguments, status) in [("-", 2), ("-e 'sum read(\"-\")'", 1)] {
        let mut window = Window::spawn(folder.shell(&format!("exec \"$0\" {arguments}")), &[]);
        window.press(&format!("{}\n", "1".repeat(5000))).see("the terminal cut a line");
        window.ends_with_status(status);
    }
    // The echo shows that the terminal has taken the line before the prompt opens.
    let script = "stty echo; mkfifo gate; exec \"$0\" -i gate";
    let mut window = Window::spawn(folder.shell(script), &[("TERM", "dumb")]);
    super::live::wait_until(|| folder.path("gate").exists());
    window.press(&format!("{}end", "1".repeat(5000))).see("end");
    folder.write("gate", "");
    window.see("primeplay> ");
    window.press("\n").see("the terminal cut a line");
    window.press("6 * 7\n").see("42\r\n");
}

#[test]
fn the_progress_line_leaves_room_for_the_echo_of_ctrl_c_and_is_cleared() {
    let folder = Folder::new();
    let mut window = Window::open(folder.command(&[]));
    window.press(&format!("{FOREVER}\r")).see("Ctrl-C cancels");
    let shown = window.press(CTRL_C).terminal.exp_string("Cancelled.").unwrap();
    let (before, _) = shown.rsplit_once("\r\x1b[2K").unwrap();
    assert!(before.trim_end_matches("^C").ends_with('\r') && !shown.contains('\n'), "{shown:?}");
}

#[test]
fn the_colour_flag_reaches_the_help_and_usage_errors() {
    for (flags, is_coloured) in [
        ("--help", true),
        ("--color never --help", false),
        ("-h --color=never", false),
        ("--oops --color never", false),
        ("-e --color=never --help", true),
        ("--color always --help | cat", true),
    ] {
        let folder = Folder::new();
        let mut window = Window::spawn(folder.shell(&format!("\"$0\" {flags}")), &[]);
        assert_eq!(window.terminal.exp_eof().unwrap().contains('\x1b'), is_coloured, "{flags}");
    }
}

#[test]
fn tab_completes_file_names_inside_quotes() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("my data")).unwrap();
    folder.write("my data/$ größe.txt", "3 4");
    let mut window = Window::open(folder.command(&[]));
    assert_eq!(window.enter("print \"a\", sum read(\"my\t\t\")"), "a 7\n");
}
