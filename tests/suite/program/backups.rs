//! What `reset` and `load` keep of a lasting session.

use super::{FORMAT_1, Folder};

fn in_backup(folder: &Folder, number: u32, text: &str) -> String {
    folder.run(&["-e", &format!("load \"s.json.backup-{number}\"; {text}")]).success()
}

#[test]
fn reset_and_load_keep_the_session_that_they_replace_and_a_pipe_hears_nothing() {
    let folder = Folder::new();
    folder.write("other.json", FORMAT_1);
    assert_eq!(folder.resume("x = 1; reset; x = 2; load \"other.json\""), "");
    assert_eq!([1, 2].map(|number| in_backup(&folder, number, "x")), ["1\n", "2\n"]);
    assert_eq!(folder.resume("small"), "-7\n");
}

#[test]
fn a_second_reset_and_loading_the_backup_lose_nothing() {
    let folder = Folder::new();
    folder.resume("x = 1; reset; seed 3; reset");
    folder.resume("reset; load \"s.json.backup-1\"; load \"s.json.backup-1\"; reset");
    assert_eq!(folder.names(), ["s.json", "s.json.backup-1"]);
    assert_eq!(folder.resume("x = 2; load \"s.json.backup-1\"; print x"), "1\n");
    assert_eq!([1, 2].map(|number| in_backup(&folder, number, "x")), ["1\n", "2\n"]);
}

#[test]
fn a_game_alone_is_worth_a_backup() {
    let folder = Folder::new();
    folder.resume("dice [3, 4]; play pig; reset");
    assert_eq!(in_backup(&folder, 1, "r"), "You roll 4. Turn total 7.\n");
}

#[test]
fn the_ten_newest_backups_are_kept_and_no_other_file_is_removed() {
    let folder = Folder::new();
    folder.write("s.json.backup-1", "my notes");
    folder.resume(&(2..=14).map(|n| format!("x = {n}; reset\n")).collect::<String>());
    assert_eq!((folder.names().len(), folder.read("s.json.backup-1")), (12, b"my notes".into()));
    assert_eq!([5, 14].map(|number| in_backup(&folder, number, "x")), ["5\n", "14\n"]);
}

#[test]
fn a_failed_load_and_a_session_that_does_not_last_make_no_backup() {
    let folder = Folder::new();
    folder.run(&["--session", "s.json", "-e", "x = 1; load \"gone\""]).failure(1, "gone");
    folder.run(&["-e", "x = 2; load \"s.json\"; reset"]).success();
    assert_eq!(folder.names(), ["s.json"]);
}

#[cfg(unix)]
#[test]
fn a_backup_is_as_private_as_its_session_and_without_one_nothing_is_replaced() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new();
    folder.resume("xs = sort(1..9999)");
    std::fs::set_permissions(folder.path("s.json"), PermissionsExt::from_mode(0o640)).unwrap();
    let mut limited = folder.shell("ulimit -f 8; exec \"$0\" --session s.json");
    let ran = crate::support::run(&mut limited, "reset\nprint count xs");
    assert_eq!(ran.failure(1, "its backup failed"), "9999\n");
    assert_eq!(folder.resume("print count xs; reset"), "9999\n");
    let mode = folder.path("s.json.backup-1").metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o640);
}
