//! Nothing is lost: not to a kill, a failed write, a second process or a wrong file name.

use super::live::Live;
use super::{FORMAT_1, Folder};

/// Files that must be left alone, and what is said of each.
pub fn unusable_files() -> Vec<(Vec<u8>, &'static str)> {
    let changed = |from, to| FORMAT_1.replacen(from, to, 1).into_bytes();
    let mut no_dice: serde_json::Value = FORMAT_1.parse().unwrap();
    no_dice["games"]["generator"] = ["0"; 4].into();
    vec![
        (b"sum primes <= 100\n".into(), "is not a primeplay session"),
        (br#"{"format": "notes", "version": 1}"#.into(), "is not a primeplay session"),
        (b"\x89PNG\r\n".into(), "it is not text"),
        (FORMAT_1.as_bytes()[..700].into(), "is damaged"),
        (changed(r#""version":1"#, r#""version":99"#), "from a newer primeplay"),
        (changed(r#""goal":60"#, r#""goal":600"#), "is damaged"),
        (changed(r#""small""#, r#""sum""#), "is damaged"),
        (changed(r#""games""#, r#""notes":1,"games""#), "is damaged"),
        (no_dice.to_string().into(), "is damaged"),
    ]
}

#[test]
fn a_damaged_newer_or_foreign_file_is_never_overwritten() {
    for (contents, message) in unusable_files() {
        let folder = Folder::new();
        folder.write("s.json", &contents);
        assert_eq!(folder.run(&["--session", "s.json", "-e", "1"]).failure(2, message), "");
        for word in ["save", "load"] {
            let script = format!("x = 1; {word} \"s.json\"\nx");
            assert_eq!(folder.run(&["-e", &script]).failure(1, message), "1\n");
        }
        assert_eq!((folder.read("s.json"), folder.names()), (contents, vec!["s.json".into()]));
    }
}

#[test]
fn a_file_in_use_is_never_overwritten_and_a_kill_frees_it() {
    let folder = Folder::new();
    let mut holder = Live::start(folder.command(&["--session", "s.json"]));
    assert_eq!(holder.ask("x = 1; print x\n"), "1");
    folder.run(&["--session", "./s.json", "-e", "x = 2"]).failure(2, "in use");
    folder.run(&["-e", "save \"s.json\""]).failure(1, "in use");
    assert_eq!(folder.run(&["-e", "load \"s.json\"; x"]).success(), "1\n");
    drop(holder);
    assert_eq!(folder.resume("x"), "1\n");
}

#[test]
fn a_file_that_turns_foreign_is_left_alone_until_it_is_gone() {
    let folder = Folder::new();
    let mut live = Live::start(folder.command(&["--session", "s.json"]));
    // A session this large is not rewritten in the background, which could race with the notes.
    assert_eq!(live.ask("ballast = sort(1..9999); 1\n"), "1");
    folder.write("s.json", "my notes");
    // The second answer shows that the save after the first has been tried.
    assert_eq!([live.ask("2\n"), live.ask("print ans\n")], ["2", "2"]);
    assert_eq!(folder.read("s.json"), b"my notes");
    std::fs::remove_file(folder.path("s.json")).unwrap();
    assert_eq!(live.finish(), Some(1));
    assert_eq!(folder.resume("ans"), "2\n");
}

#[cfg(unix)]
#[test]
fn a_failed_write_is_an_error_and_keeps_the_old_file() {
    for (flags, last) in [("--session s.json", ""), ("", "save \"s.json\"")] {
        let folder = Folder::new();
        folder.write("s.json", FORMAT_1);
        let mut limited = folder.shell(&format!("ulimit -f 8; exec \"$0\" {flags}"));
        let ran = crate::support::run(&mut limited, format!("xs = sort(1..9999); {last}"));
        ran.failure(1, "`s.json` cannot be written");
        assert_eq!(folder.read("s.json"), FORMAT_1.as_bytes());
        assert_eq!(folder.names(), ["s.json"]);
    }
}

#[test]
fn a_name_that_cannot_be_a_file_is_refused() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("folder")).unwrap();
    for (name, message) in [
        ("", "does not name a file"),
        ("new/", "does not name a file"),
        ("folder", "not a regular file"),
        ("gone/s.json", "cannot be used"),
    ] {
        folder.run(&["-e", &format!("save \"{name}\"")]).failure(1, message);
    }
    assert_eq!(folder.names(), ["folder"]);
}
