//! A file that is replaced keeps its owner, group, mode and links, and a read-only one is left alone.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::{FORMAT_2, Folder};
use crate::support::{primeplay, run};

/// Each way of replacing a file: the file, and the arguments that write it.
const WRITERS: [(&str, &[&str]); 3] = [
    ("s.json", &["-e", "x = 1; save \"s.json\""]),
    ("s.json", &["--session", "s.json", "-e", "x = 1"]),
    ("p.svg", &["-e", "plot [1, 2] into \"p.svg\""]),
];
const OTHER_USER: u32 = 12345;

fn set_mode(folder: &Folder, name: &str, mode: u32) {
    fs::set_permissions(folder.path(name), Permissions::from_mode(mode)).unwrap();
}

fn identity(folder: &Folder, name: &str) -> [u32; 3] {
    let metadata = folder.path(name).metadata().unwrap();
    [metadata.uid(), metadata.gid(), metadata.mode()]
}

#[test]
fn the_owner_the_group_the_mode_and_a_symbolic_link_are_kept() {
    for (name, arguments) in WRITERS {
        let folder = Folder::new();
        folder.write("real", "");
        symlink("real", folder.path(name)).unwrap();
        // Only the superuser can give a file away.
        let _ = chown(folder.path("real"), Some(OTHER_USER), Some(OTHER_USER));
        set_mode(&folder, "real", 0o660);
        let before = identity(&folder, "real");
        folder.run(arguments).success();
        assert!(folder.path(name).is_symlink() && !folder.read("real").is_empty());
        assert_eq!(identity(&folder, "real"), before);
    }
}

#[test]
fn a_hard_link_sees_the_new_contents_whether_they_are_longer_or_shorter() {
    for (name, arguments) in WRITERS {
        let folder = Folder::new();
        folder.write(name, "");
        fs::hard_link(folder.path(name), folder.path("link")).unwrap();
        let longer = "xs = sort(1..999); save \"s.json\"; plot xs into \"p.svg\"";
        for arguments in [arguments, &["-e", longer], arguments] {
            let before = folder.read(name);
            folder.run(arguments).success();
            assert!(folder.read("link") == folder.read(name) && folder.read(name) != before);
        }
        assert_eq!(folder.names(), ["link", "p.svg", "s.json"]);
    }
}

#[test]
fn a_read_only_file_is_left_alone() {
    for (name, arguments) in WRITERS {
        let folder = Folder::new();
        let contents = if name == "s.json" { FORMAT_2 } else { "" };
        folder.write(name, contents);
        set_mode(&folder, name, 0o444);
        folder.run(arguments).failure(1, "read-only");
        assert_eq!((folder.read(name), folder.names()), (contents.into(), vec![name.into()]));
    }
}

#[test]
fn another_users_file_is_written_only_if_it_allows_that_and_stays_theirs() {
    // Only the superuser can run the program as another user.
    if !nix::unistd::geteuid().is_root() {
        return;
    }
    // The other user may not be able to reach the build directory. `cp` makes the copy, since a
    // file that this process has written may still be open in a child that another test has forked.
    let programs = Folder::new();
    set_mode(&programs, ".", 0o755);
    let mut copy = Command::new("cp");
    run(copy.arg(primeplay().get_program()).arg(programs.path("primeplay")), "").success();
    for (name, arguments) in WRITERS {
        for (mode, status) in [(0o644, 1), (0o666, 0)] {
            let folder = Folder::new();
            set_mode(&folder, ".", 0o777);
            folder.write(name, "");
            set_mode(&folder, name, mode);
            let before = identity(&folder, name);
            let mut command = folder.move_in(Command::new(programs.path("primeplay")));
            let ran = run(command.args(arguments).uid(OTHER_USER).gid(OTHER_USER), "");
            assert_eq!((ran.status, folder.read(name).is_empty()), (Some(status), status == 1));
            assert_eq!((identity(&folder, name), folder.names()), (before, vec![name.into()]));
        }
    }
}

#[test]
fn a_copy_that_a_kill_cut_short_is_finished_at_the_next_start() {
    let folder = Folder::new();
    folder.write(".s.json.primeplay-pending", FORMAT_2);
    folder.write("s.json", &FORMAT_2.as_bytes()[..700]);
    assert_eq!(folder.resume("print small"), "-7\n");
    assert_eq!((folder.read("s.json"), folder.names()), (FORMAT_2.into(), vec!["s.json".into()]));
}
