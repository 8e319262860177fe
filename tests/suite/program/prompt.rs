//! The prompt, through a real pseudo-terminal.

use std::process::Command;

use nix::sys::signal::Signal::SIGINT;
use rexpect::process::WaitStatus;
use rexpect::session::{PtySession, spawn_command};

use super::live::{PATIENCE, heed_ctrl_c, wait_until};
use super::session_safety::unusable_files;
use super::{FOREVER, FORMAT_1, Folder};

/// The editor turns bracketed paste on when it awaits a line, and off when it has one.
pub const EDITING: &str = "\x1b[?2004h";
pub const RUNNING: &str = "\x1b[?2004l";
const ERASE_LINE: &str = "\x1b[2K";
pub const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";
const CTRL_R: &str = "\x12";
const UP: &str = "\x1b[A";

pub struct Window {
    pub terminal: PtySession,
    /// What was shown before the first prompt.
    pub welcome: String,
}

impl Window {
    pub fn spawn(mut command: Command, variables: &[(&str, &str)]) -> Self {
        command.env("TERM", "xterm").env_remove("CLICOLOR").envs(variables.iter().copied());
        heed_ctrl_c(&mut command);
        let terminal = spawn_command(command, Some(PATIENCE.as_millis() as u64)).unwrap();
        Self { terminal, welcome: String::new() }
    }

    pub fn open(command: Command) -> Self {
        let mut window = Self::spawn(command, &[("NO_COLOR", "1")]);
        window.welcome = window.see(EDITING);
        window
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.terminal.send(keys).unwrap();
        self.terminal.flush().unwrap();
        self
    }

    /// Waits for the text, and gives what came before it.
    #[track_caller]
    pub fn see(&mut self, text: &str) -> String {
        self.terminal.exp_string(text).unwrap().replace('\r', "")
    }

    /// What is shown between the end of this line and the next prompt.
    #[track_caller]
    fn answer(&mut self) -> String {
        self.see(RUNNING);
        // On a busy machine any statement may show a progress line, which is later erased.
        let shown = self.see(EDITING);
        let lines = shown.split_inclusive('\n').flat_map(|line| line.rsplit(ERASE_LINE).next());
        lines.collect::<String>().trim_start_matches('\n').into()
    }

    #[track_caller]
    pub fn enter(&mut self, keys: &str) -> String {
        self.press(keys).press("\r").answer()
    }

    #[track_caller]
    fn end(&mut self) -> WaitStatus {
        self.terminal.exp_eof().unwrap();
        self.terminal.process().wait().unwrap()
    }

    #[track_caller]
    pub fn ends_with_status(&mut self, status: i32) {
        assert!(matches!(self.end(), WaitStatus::Exited(_, code) if code == status));
    }

    #[track_caller]
    pub fn quit(&mut self) {
        self.press(CTRL_D).ends_with_status(0);
    }
}

#[test]
fn a_game_is_resumed_with_the_same_dice_to_come() {
    let folder = Folder::new();
    let start = "seed 5; dice [3, 4]; play pig";
    let mut first = Window::open(folder.command(&[]));
    assert!(first.welcome.contains("Try `primes 3..100`") && !first.welcome.contains("Resumed"));
    let mut game = first.enter(start);
    first.see("pig 0:0 +3> ");
    first.quit();
    let mut second = Window::open(folder.command(&[]));
    assert!(second.welcome.contains("Resumed Pig to 100"), "{}", second.welcome);
    game += &second.enter("r; h; r; h");
    // Only a terminal gets the die and the race, which are not ASCII, and the rules.
    game = game
        .split_inclusive('\n')
        .filter(|line| line.is_ascii() && !line.starts_with("Rolls add up"))
        .collect();
    assert_eq!(game, folder.run(&["-e", start, "-e", "r; h; r; h"]).success());
}

#[test]
fn fresh_and_i_leave_the_saved_session_alone() {
    for (arguments, x) in [(&["--fresh"][..], "unknown name"), (&["-i", "-e", "x = 4"], "4\n")] {
        let folder = Folder::new();
        folder.write("session.json", FORMAT_1);
        let mut window = Window::open(folder.command(arguments));
        assert!(window.enter("big").contains("unknown name"));
        assert!(window.enter("x").contains(x));
        window.enter("x = 5");
        window.quit();
        assert_eq!(folder.read("session.json"), FORMAT_1.as_bytes());
    }
}

#[test]
fn quit_in_a_script_leads_on_to_the_prompt_of_i() {
    let folder = Folder::new();
    let mut window = Window::open(folder.command(&["-i", "-e", "x = 4; quit; x = 5"]));
    assert_eq!(window.enter("x"), "4\n");
    window.press("quit\r").ends_with_status(0);
}

#[test]
fn the_prompt_says_how_to_undo_a_reset() {
    let folder = Folder::new();
    let mut window = Window::open(folder.shell("PRIMEPLAY_HOME='my state' exec \"$0\""));
    let note = window.enter("x = 7; reset");
    let undo = note.strip_prefix("To get the old session back: ").unwrap().trim_end();
    assert_eq!([window.enter("reset"), window.enter(undo), window.enter("x")], ["", "", "7\n"]);
}

#[test]
fn an_unusable_default_file_gives_a_warning_and_an_unsaved_session() {
    for (contents, _) in unusable_files() {
        let folder = Folder::new();
        folder.write("session.json", &contents);
        let mut window = Window::open(folder.command(&[]));
        assert!(window.welcome.starts_with("warning: "), "{}", window.welcome);
        assert_eq!(window.enter("x = 1; x"), "1\n");
        window.quit();
        assert_eq!(folder.read("session.json"), contents);
    }
}

#[test]
fn two_windows_keep_each_others_history_and_the_first_keeps_the_session() {
    let folder = Folder::new();
    let [mut first, mut second] = [(); 2].map(|()| Window::open(folder.command(&[])));
    assert!(second.welcome.contains("warning: "));
    first.enter("x = 1");
    second.enter("x = 2");
    first.enter("100 + x");
    second.enter("200 + x");
    first.quit();
    second.quit();
    let mut third = Window::open(folder.command(&[]));
    assert_eq!(third.enter(UP), "201\n");
    assert_eq!(third.press(CTRL_R).enter("100"), "101\n");
}

#[test]
fn the_history_is_long_and_its_directory_is_made() {
    let folder = Folder::new();
    let open = || Window::open(folder.shell("PRIMEPLAY_HOME=state/new exec \"$0\""));
    let lines: String = (1000..1150).map(|n| format!("print {n}\r")).collect();
    open().press(&lines).press("quit\r").ends_with_status(0);
    assert_eq!(open().press(CTRL_R).enter("1000"), "1000\n");
}

#[test]
fn tab_completes_words_options_and_variables() {
    let folder = Folder::new();
    let mut window = Window::open(folder.command(&[]));
    window.enter("Velocity = 9; Double(x) = 2 * x");
    for (keys, answer) in [
        ("ISPR\t 7", "true\n"),
        ("isq\tVel\t)", "3\n"),
        ("Dou\t4)", "8\n"),
        ("nth p\t 4", "7\n"),
        ("play ca\t at 5 gr\t 2", "The target is 5.00 m away.\nGravity is 2 m/s"),
        ("play primes to 3 sec\t", "The prime game on 1 to 3. You are Ben"),
        ("plot [1] as ba\t tit\t \"Ones\"", "Ones\n"),
        ("odds opt\t vs pa\t to 2", "optimal wins 85.7143%"),
    ] {
        assert!(window.enter(keys).starts_with(answer), "{keys}");
    }
}

#[test]
fn yes_no_and_a_bare_enter_are_answered_with_the_moves() {
    let folder = Folder::new();
    let mut window = Window::open(folder.command(&[]));
    assert_eq!(window.enter(""), "");
    window.enter("dice [4]; play pig");
    for line in ["y", "N", "yes", ""] {
        assert!(window.enter(line).starts_with("Type `r` to roll again and risk your 4"), "{line}");
    }
    window.enter("n = 7; play cannon");
    assert!(window.enter("").starts_with("Type `fire"));
    window.enter("stop");
    assert_eq!(window.enter("n"), "7\n");
}

#[test]
fn a_hint_shows_the_usage_and_an_open_bracket_continues_the_line() {
    let folder = Folder::new();
    let mut window = Window::open(folder.command(&[]));
    window.press("sum ").see("# sum SEQUENCE");
    window.press("[1,\r").see("# close the bracket");
    assert_eq!(window.enter("2]"), "3\n");
}

#[test]
fn a_paste_and_lines_typed_ahead_all_run() {
    let folder = Folder::new();
    let mut window = Window::open(folder.command(&[]));
    let pasted = window.enter("\x1b[200~x = sum [1,\r\t2]\r1/0; 7\rx\r\x1b[201~");
    assert!(
        pasted.starts_with("error: division by zero") && pasted.ends_with("^\n3\n"),
        "{pasted}"
    );
    window.press("x + 1\rx + 2\rx + 3\r");
    assert_eq!([(); 3].map(|()| window.answer()), ["4\n", "5\n", "6\n"]);
    window.quit();
}

#[test]
fn ctrl_c_clears_a_line_and_ends_the_questions() {
    let folder = Folder::new();
    let mut window = Window::open(folder.command(&[]));
    window.press("x = 99").see("99");
    assert_eq!(window.press(CTRL_C).answer(), "");
    window.enter("play cannon at 500; fire");
    window.see("Angle in degrees? ");
    window.enter("45");
    window.see("Powder in kg? ");
    window.press(CTRL_C).see("cannon 500.00 m> ");
    assert_eq!(window.enter("2"), "2\n");
}

#[test]
fn long_work_shows_progress_and_ctrl_c_cancels_it() {
    let folder = Folder::new();
    let mut window = Window::open(folder.command(&[]));
    window.enter("x = 1");
    window.press(&format!("x = {FOREVER}; x = 3\r")).see("Ctrl-C cancels");
    window.press(CTRL_C).see("Cancelled.");
    window.see(EDITING);
    assert_eq!(window.enter("x"), "1\n");
    window.quit();
}

#[test]
fn a_script_that_fills_a_file_shows_progress() {
    let folder = Folder::new();
    let script = "exec \"$0\" -e '[p for p in primes if p % 1000 == 1]' >out";
    let mut window = Window::spawn(folder.shell(script), &[]);
    window.see("Ctrl-C cancels");
    wait_until(|| folder.read("out").starts_with(b"3001\n4001\n"));
    assert!(matches!(window.press(CTRL_C).end(), WaitStatus::Signaled(_, SIGINT, _)));
}

#[test]
fn a_terminal_gets_columns_charts_and_plots() {
    let folder = Folder::new();
    let mut window = Window::open(folder.command(&[]));
    // Items that come slowly are shown unaligned, so a busy machine may need another try.
    let mut shows = |keys, aligned| (0..100).any(|_| window.enter(keys) == aligned);
    assert!(shows("primes 5..13", " 5   7  11  13\n"));
    assert!(shows("[[n, n^2] for n in 9..10]", " 9   81\n10  100\n"));
    let endless = window.enter("primes");
    assert!(
        endless.ends_with("7919\nStopped after 1,000 items. Put `print` first to show them all.\n")
    );
    assert!(window.enter("1..1000").ends_with("1000\n"));
    assert!(window.enter("print 1..1001").ends_with(" 1000 1001\n"));
    assert!(window.enter("odds hold 20").contains("62.4541%  "));
    assert!(window.enter("fire 45 1").contains("last shot"));
}

#[test]
fn colour_is_on_unless_it_is_turned_off() {
    let cyan_word = "\x1b[36mcount\x1b[0m";
    for (flags, no_color, coloured) in [
        ("--color=auto", "", true),
        ("--color=auto", "1", false),
        ("--color=never", "", false),
        ("--color=always", "1", true),
    ] {
        let folder = Folder::new();
        let mut window = Window::spawn(folder.command(&[flags]), &[("NO_COLOR", no_color)]);
        window.see(EDITING);
        let shown = window.press("count oops\r").see("unknown name");
        assert_eq!([shown.contains(cyan_word), shown.contains("\x1b[91m")], [coloured; 2]);
    }
}

#[test]
fn no_prompt_reaches_a_redirected_stdout_on_any_terminal() {
    for term in ["xterm", "dumb"] {
        let folder = Folder::new();
        let mut window = Window::spawn(folder.shell("exec \"$0\" >out"), &[("TERM", term)]);
        window.see("primeplay> ");
        window.press("primes < 6\nquit\n").ends_with_status(0);
        assert_eq!(folder.read("out"), b"2\n3\n5\n");
    }
}

#[test]
fn output_that_cannot_be_written_ends_the_prompt_with_status_1() {
    let folder = Folder::new();
    let mut window = Window::open(folder.shell("ulimit -f 1; exec \"$0\" --fresh >out"));
    window.press("primes\r").see("cannot write the output");
    window.ends_with_status(1);
}
