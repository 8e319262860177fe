//! The time limit while output is written or a file is read, and the limits on memory.

use super::Folder;

/// This list is quick to make, but takes many seconds to put into decimal.
const HUGE: &str = "[x for x in [2^3000000] for n in 1..300]";

#[test]
fn a_row_of_huge_numbers_meets_the_time_limit_and_is_left_out_whole() {
    for statement in [format!("[[1], {HUGE}]"), format!("print 1, [{HUGE}]")] {
        for format in ["--color=never", "--json"] {
            let ran = Folder::new().run(&[format, "--timeout", "1", "-e", &statement]);
            assert!(ran.stdout.len() < 400 && ran.status == Some(1), "{statement}");
            if format == "--json" {
                assert!(ran.stdout.lines().all(|line| line.parse::<serde_json::Value>().is_ok()));
            }
            assert!((ran.stdout + &ran.stderr).contains("time limit"), "{statement}");
        }
    }
}

#[test]
fn status_assert_and_save_meet_the_time_limit() {
    let names: String = (0..150).map(|n| format!("v{n} = row;")).collect();
    for (setup, statement) in [
        (format!("row = [x, x, x, x, x, x]; {names}"), "status"),
        ("rows = [[x, x, x, x, x, x] for n in 1..20]".into(), "assert rows != rows"),
        ("y = 2^65000; ys = [y for n in 1..50000]".into(), "save \"s.json\""),
    ] {
        let (folder, script) = (Folder::new(), format!("x = 2^3000000; {setup}\n{statement}"));
        let ran = folder.run_out_of_time(&["--fail-fast", "-e", &script], "-e:2:");
        assert_eq!((ran.failure(1, "time limit"), folder.names()), (String::new(), vec![]));
    }
}

#[test]
fn a_long_line_of_a_file_meets_a_limit() {
    let folder = Folder::new();
    folder.write("line.txt", "1e999999 ".repeat(100_000));
    folder.run(&["--timeout", "0.1", "-e", "read(\"line.txt\")"]).failure(1, "time limit");
    for first_rows in [0, 200] {
        folder.write("row.csv", "1,2\n".repeat(first_rows) + &"1,".repeat(2 << 20));
        folder.run(&["-e", "sum read(\"row.csv\", 2)"]).failure(1, "at most 2 MiB");
    }
}

#[cfg(target_os = "linux")]
mod memory {
    use super::super::Folder;
    use super::super::live::Live;

    fn peak_mebibytes(live: &Live) -> usize {
        let status = std::fs::read_to_string(format!("/proc/{}/status", live.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        peak.trim_end_matches("kB").trim().parse::<usize>().unwrap() >> 10
    }

    #[test]
    fn many_threads_share_one_budget() {
        let flags = ["--threads", "64", "--timeout", "2", "--json"];
        let folder = Folder::new();
        let mut live = Live::start(folder.command(&flags));
        assert!(live.ask("count twin primes 1e18..1e18+1e12\n").contains("time limit"));
        assert!(peak_mebibytes(&live) < 350);
    }

    #[test]
    fn a_table_of_literals_is_held_once() {
        let folder = Folder::new();
        let mut live = Live::start(folder.command(&[]));
        assert_eq!(live.ask(&format!("count [{}]\n", "[1],".repeat(1 << 18))), "262144");
        assert!(peak_mebibytes(&live) < 55);
    }
}
