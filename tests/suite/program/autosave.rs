//! When finished work reaches the session file, and what it costs.

use std::fs;

use serde_json::Value as Json;

use super::live::Live;
use super::{FOREVER, FORMAT_3, Folder};

/// Too large to be tidied while the program waits.
const BALLAST: &str = "ballast = sort(1..9999)";

fn start(folder: &Folder) -> Live {
    Live::start(folder.command(&["--session", "s.json"]))
}

#[track_caller]
fn document(folder: &Folder) -> Json {
    serde_json::from_slice(&folder.read("s.json")).unwrap()
}

#[test]
fn a_statement_writes_only_what_it_changed_and_the_end_leaves_one_document() {
    let folder = Folder::new();
    folder.resume(BALLAST);
    let (before, mut live) = (folder.read("s.json"), start(&folder));
    assert_eq!(live.ask("1 + 1\n"), "2");
    assert_eq!(
        live.ask("f(x) = x; s = hold 9; dice [4]; play pig vs s; n = 1; n = 2\n").get(..3),
        Some("Pig")
    );
    assert_eq!([live.ask(""), live.ask("print n\n")], ["You roll 4. Turn total 4.", "2"]);
    let during = folder.read("s.json");
    assert!(during.starts_with(&before) && during.len() < before.len() + 2000);
    let status = folder.run(&["-e", "load \"s.json\"; status"]).success();
    assert!(status.contains("Turn total 4") && status.ends_with("n = 2\ns = hold 9\nf(x) = x\n"));
    assert_eq!(live.finish(), Some(0));
    assert_eq!(document(&folder)["variables"]["n"], "2");
    assert_eq!((folder.resume("status"), folder.names()), (status, vec!["s.json".into()]));
}

#[test]
fn a_journal_does_not_grow_without_end() {
    let folder = Folder::new();
    let mut live = start(&folder);
    let script = format!("x = 2^2000000; {} print 1\n", "y = x;".repeat(60));
    assert_eq!(live.ask(&script), "1");
    assert!(folder.read("s.json").len() < 8 << 20);
}

#[test]
fn finished_work_outlasts_a_kill_during_a_long_statement() {
    let folder = Folder::new();
    let mut live = start(&folder);
    let script = format!("n = 0\n{}print n\n{FOREVER}\n", "n = n + 1\n".repeat(3000));
    assert_eq!(live.ask(&script), "3000");
    drop(live);
    assert_eq!(folder.resume("print n"), "3000\n");
    assert_eq!(document(&folder)["variables"]["n"], "3000");
}

#[cfg(unix)]
#[test]
fn a_signal_closes_the_session_whether_the_script_works_or_waits() {
    use std::os::unix::process::ExitStatusExt;
    for (name, number) in [("TERM", 15), ("HUP", 1)] {
        for rest in [FOREVER, ""] {
            let folder = Folder::new();
            let mut live = start(&folder);
            assert_eq!(live.ask(&format!("n = 1; n = 2; print n\n{rest}\n")), "2");
            assert_eq!(live.end_by(name).0.signal(), Some(number));
            assert_eq!(document(&folder)["variables"]["n"], "2");
            assert_eq!(folder.names(), ["s.json"]);
        }
    }
}

#[test]
fn a_file_that_is_replaced_after_a_kill_owes_nothing_to_the_old_one() {
    let folder = Folder::new();
    let mut live = start(&folder);
    assert_eq!(live.ask(&format!("{BALLAST}; small = 1; print small\n")), "1");
    drop(live);
    folder.write("s.json", FORMAT_3);
    assert_eq!(folder.resume("print small"), "-7\n");
}

#[test]
fn an_entry_cut_within_a_character_is_dropped_and_saving_goes_on() {
    let folder = Folder::new();
    folder.write("s.json", [FORMAT_3.as_bytes(), b"{\"change\":{\"variables\":{\"gr\xc3"].concat());
    let mut live = start(&folder);
    assert_eq!(live.ask("größe = größe + 1; print größe\n"), "4");
    drop(live);
    assert_eq!(folder.resume("größe"), "4\n");
}

#[cfg(unix)]
#[test]
fn an_entry_that_cannot_be_written_leaves_no_trace() {
    let folder = Folder::new();
    folder.write("s.json", FORMAT_3);
    let mut limited = folder.shell("ulimit -f 8; exec \"$0\" --session s.json");
    crate::support::run(&mut limited, BALLAST).failure(1, "`s.json` cannot be written");
    assert_eq!(folder.read("s.json"), FORMAT_3.as_bytes());
}

#[test]
fn a_file_that_another_tool_has_rewritten_opens_and_is_added_to() {
    let folder = Folder::new();
    folder.write("s.json", FORMAT_3);
    let script = "status; print whole, whole / 2";
    let expected = folder.resume(script);
    let pretty = serde_json::to_string_pretty(&document(&folder)).unwrap();
    let rewritten = pretty.replace(".0,", ",").replace(".0\n", "\n");
    assert!(rewritten.contains("\"whole\": 3,"));
    let utf16 = format!("\u{feff}{rewritten}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [rewritten.into_bytes(), utf16] {
        folder.write("s.json", bytes);
        assert_eq!(folder.resume(script), expected);
        let mut live = start(&folder);
        assert_eq!(live.ask(&format!("{BALLAST}; print 1\n")), "1");
        drop(live);
        assert_eq!(folder.resume("count ballast; whole"), "9999\n3.0\n");
    }
}

#[test]
fn huge_integers_are_hexadecimal_in_the_file_and_decimal_in_json() {
    let folder = Folder::new();
    folder.resume("x = 1 - 10^999999");
    folder.resume("span = x..2^65535");
    let variables = &document(&folder)["variables"];
    assert!(variables["x"].as_str().unwrap().starts_with("-0x"));
    assert!(variables["span"]["high"].as_str().unwrap().starts_with("1001764965"));
    assert_eq!(folder.resume("x + 10^999999; first(span) == x"), "1\ntrue\n");
    assert!(!folder.run(&["--json", "-e", "[[2^70000]]"]).success().contains("0x"));
}

/// Each round is killed at a random moment, and must have kept every step that it had printed.
fn survive_kills(rounds: u32, has_hard_link: bool) {
    use rand::{RngExt, SeedableRng};
    let (folder, mut random) = (Folder::new(), rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1));
    folder.resume(&format!("n = 0; row = [0, 0]; {BALLAST}"));
    if has_hard_link {
        fs::hard_link(folder.path("s.json"), folder.path("link")).unwrap();
    }
    let step = "row = [n + 1, 2^99999 + n + 1]; n = n + 1; seed n; print n\n";
    let mut kept = 0;
    for _ in 0..rounds {
        // Short scripts are killed as they fold the journal in, and `save` replaces the file midway.
        let half = step.repeat(1 << random.random_range(0..8));
        folder.write("job.play", format!("{half}save \"s.json\"\n{half}"));
        let mut live = Live::start(folder.command(&["--session", "s.json", "job.play"]));
        let first = random.random_bool(0.8).then(|| live.ask(""));
        std::thread::sleep(std::time::Duration::from_micros(random.random_range(0..60_000)));
        let printed = live.kill().pop().or(first).map_or(kept, |n| n.parse().unwrap());
        if has_hard_link {
            // Opening the session finishes a copy that the kill cut short.
            folder.resume("");
            assert!(folder.read("link") == folder.read("s.json"));
        }
        // `load` leaves the file as the kill left it, for the next round.
        let check = "load \"s.json\"; assert count ballast == 9999; print n, row[1] - n";
        let found = folder.run(&["-e", check]).success();
        let (n, ahead) = found.trim().split_once(' ').unwrap();
        kept = n.parse::<u64>().unwrap();
        assert!((printed..=printed + 1).contains(&kept) && ["0", "1"].contains(&ahead), "{found}");
    }
    folder.resume("n");
    fs::remove_file(folder.path("job.play")).unwrap();
    assert_eq!(document(&folder)["variables"]["n"], kept.to_string());
    assert_eq!(folder.names(), ["link", "s.json"][usize::from(!has_hard_link)..]);
}

#[test]
fn kills_at_random_moments_lose_nothing_acknowledged() {
    survive_kills(15, false);
    survive_kills(5, cfg!(unix));
}

#[test]
#[ignore = "takes minutes"]
fn a_thousand_kills_at_random_moments_lose_nothing_acknowledged() {
    survive_kills(500, false);
    survive_kills(500, cfg!(unix));
}
