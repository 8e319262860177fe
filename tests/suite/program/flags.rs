//! The flags and the exit status.

use super::{FOREVER, Folder, piped};
use crate::support::run;

#[test]
fn texts_files_and_stdin_run_in_the_order_given_in_one_session() {
    let folder = Folder::new();
    folder.write("double.play", "n = 2 * n; n");
    let arguments = ["-e", "n = 1", "double.play", "-", "-e", "-n", "double.play"];
    assert_eq!(run(&mut folder.command(&arguments), "n = n + 3").success(), "2\n-5\n10\n");
}

#[test]
fn stdin_is_read_only_when_no_script_is_given_or_with_i() {
    for (arguments, expected) in
        [(&[][..], "2\n"), (&["-e", "1"], "1\n"), (&["-i", "-e", "1"], "1\n2\n")]
    {
        assert_eq!(piped(arguments, "2").success(), expected);
    }
}

#[test]
fn the_seed_flag_is_the_seed_statement() {
    let games = "play pig; auto hold 9; play cannon";
    let seeded = |seed| piped(&["--seed", seed], games).success();
    for seed in ["0", "42", "18446744073709551615"] {
        assert_eq!(seeded(seed), piped(&[], format!("seed {seed}; {games}")).success());
    }
    assert_ne!(seeded("0"), seeded("42"));
}

#[test]
fn echo_puts_statements_questions_and_errors_in_place() {
    let ran = piped(&["--echo"], "x = 2; x # twice\nplay cannon at 500\nfire\n45\n-1\n2.3345\n");
    let transcript = "\
> x = 2
> x
2
> play cannon at 500
The target is 500.00 m away.
> fire
Angle in degrees?
> 45
Powder in kg?
> -1
<stdin>:5:1: error: the powder must be above 0 and at most 1000 kg
  |
5 | -1
  | ^^
Powder in kg?
> 2.3345
The ball lands at 499.99 m. Hit in 1 shot!
";
    assert_eq!((ran.status, &*ran.stdout, &*ran.stderr), (Some(1), transcript, ""));
}

#[test]
fn an_error_skips_the_rest_of_its_line_or_with_fail_fast_everything() {
    let texts = ["-e", "1; 1/0; 2\n3", "-e", "4"];
    assert_eq!(piped(&texts, "").failure(1, "-e:1:4: error"), "1\n3\n4\n");
    assert_eq!(piped(&[&texts[..], &["--fail-fast"]].concat(), "").failure(1, "-e:1:4"), "1\n");
}

#[test]
fn quit_ends_only_its_own_script_and_keeps_the_status() {
    let folder = Folder::new();
    folder.write("answers.play", "x = 1; x\nquit; x = 2\nx = 3");
    let ran = folder.run(&["answers.play", "-e", "assert x == 3", "answers.play"]);
    assert_eq!(ran.failure(1, "the left side is 1"), "1\n1\n");
    assert_eq!(piped(&["-e", "1; time quit; 2", "-e", "3"], "").stdout, "1\n3\n");
    assert_eq!(piped(&["-i", "-e", "1; quit"], "2").success(), "1\n2\n");
    assert_eq!(piped(&[], "1/0\nexit\n2").failure(1, "division by zero"), "");
}

#[test]
fn nothing_after_a_quit_on_stdin_runs_even_if_stdin_is_named_again() {
    let stdin = format!("1\nquit\n{}", "2\n".repeat(100_000));
    assert_eq!(piped(&["-i", "-", "-e", "3", "-"], stdin).success(), "1\n3\n");
}

#[test]
fn the_number_of_threads_changes_no_answer() {
    let work = "seed 1; count primes <= 1e10; simulate 50000 pace vs hold 20";
    let [one, five] = ["1", "5"].map(|threads| piped(&["--threads", threads], work).success());
    assert!(one.starts_with("455052511\n"));
    assert_eq!(one, five);
}

#[test]
fn a_statement_past_the_time_limit_fails_alone() {
    // The last statement reports its time only if neither it nor the first has met the limit.
    let script = format!("x = 1\nx = {FOREVER}\ntime x");
    let ran = Folder::new().run_out_of_time(&["-e", &script], "Time: ");
    assert_eq!(ran.failure(1, "-e:2:9: error: the statement passed the time limit of "), "1\n");
}

#[test]
fn a_pipe_gets_colour_only_on_demand() {
    for (when, coloured) in [("auto", false), ("never", false), ("always", true)] {
        let ran = piped(&["--color", when], "play pig; 1/0");
        assert_eq!([ran.stdout, ran.stderr].map(|text| text.contains('\x1b')), [coloured; 2]);
    }
}

#[test]
fn time_goes_to_stderr() {
    let ran = piped(&[], "time x = 6 * 7; x");
    assert_eq!((ran.status, &*ran.stdout), (Some(0), "42\n"));
    assert!(ran.stderr.starts_with("Time: ") && ran.stderr.ends_with("s\n"), "{ran:?}");
}

#[test]
fn help_and_completions_know_the_flags() {
    let shells = ["bash", "zsh", "fish"].map(|shell| vec!["--completions", shell]);
    for arguments in shells.into_iter().chain([vec!["--help"]]) {
        let text = piped(&arguments, "").success();
        for flag in "seed echo json fail-fast session fresh threads timeout color".split(' ') {
            assert!(text.contains(flag), "{arguments:?} lacks {flag}");
        }
    }
    assert!(piped(&["--help"], "").success().contains("Examples:\n  primeplay"));
}

#[test]
fn the_man_page_has_every_flag_and_runs_nothing() {
    let page = piped(&["--man", "-e", "1/0"], "").success().replace("\\-", "-");
    assert!(page.contains("\n.TH primeplay 1 "), "{page}");
    let headings: Vec<_> = page.lines().filter_map(|line| line.strip_prefix(".SH ")).collect();
    let expected = "NAME SYNOPSIS DESCRIPTION OPTIONS EXAMPLES ENVIRONMENT \"EXIT STATUS\"";
    assert_eq!(headings.join(" "), expected);
    let help = piped(&["--help"], "").success();
    let flags: Vec<_> = help.split_whitespace().filter(|word| word.starts_with("--")).collect();
    assert!(flags.contains(&"--man") && flags.iter().all(|flag| page.contains(flag)), "{page}");
    assert!(page.contains("\\fBprimeplay --echo --seed 1 job.play\\fR\nwrite a repeatable"));
}

#[test]
fn bad_usage_runs_nothing_and_has_status_2() {
    let cases = [
        ("--sead 1", "--seed"),
        ("--seed -1", "invalid value '-1'"),
        ("--threads 0", "invalid value '0'"),
        ("--timeout 0", "seconds above 0"),
        ("--timeout -1", "seconds above 0"),
        ("--timeout nan", "seconds above 0"),
        ("--color red", "always"),
        ("--completions dos", "bash"),
        ("--fresh --session s.json", "cannot be used with"),
        ("-e", "a value is required"),
    ];
    for (flags, message) in cases {
        let arguments: Vec<_> = ["-e", "1"].into_iter().chain(flags.split(' ')).collect();
        assert_eq!(Folder::new().run(&arguments).failure(2, message), "");
    }
}

#[test]
fn an_unreadable_file_is_found_before_anything_runs() {
    for (file, message) in [
        ("gone.play", "`gone.play` cannot be read"),
        (".", "`.` cannot be read"),
        ("sum 1..3", "in quotes after `-e`"),
        ("100", "-e 'n = 100'"),
        ("limit=1e6", "-e 'limit=1e6'"),
    ] {
        let folder = Folder::new();
        folder.write("job.play", "1");
        assert_eq!(folder.run(&["--session", "s.json", "job.play", file]).failure(2, message), "");
        assert_eq!(folder.names(), ["job.play"]);
    }
}
