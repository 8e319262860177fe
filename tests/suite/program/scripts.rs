//! Scripts as people save them, and how errors in them are shown.

use super::{Folder, piped};

const SCRIPT: &str = "# größe\nn = 10\n\nsum [1,\n  n]\nprint \"é\", n\n  oops\n";

fn utf16(to_bytes: fn(u16) -> [u8; 2], text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn a_backslash_joins_a_line_to_the_next_outside_a_comment() {
    let script = "factor 1000\\\r\n000\n1 + \\  \n2 # \\\nprint \"a\\\nb\"\n4\\";
    assert_eq!(piped(&[], script).success(), "2^6 * 5^6\n3\nab\n4\n");
    piped(&[], "1\\\n0 + x").failure(1, "<stdin>:2:5: error: unknown name");
}

#[test]
fn line_ends_and_encodings_change_neither_output_nor_positions() {
    let windows = SCRIPT.replace('\n', "\r\n");
    let folder = Folder::new();
    for bytes in [
        SCRIPT.into(),
        SCRIPT.trim_end().into(),
        SCRIPT.replace('\n', "\r").into(),
        SCRIPT.replace("# größe", "#!/usr/bin/env primeplay").into(),
        format!("\u{feff}{windows}").into(),
        utf16(u16::to_le_bytes, &windows),
        utf16(u16::to_be_bytes, SCRIPT),
        [b"# gr\xf6\xdfe \xe2", SCRIPT.trim_start_matches("# größe").as_bytes()].concat(),
        windows.into(),
    ] {
        folder.write("job.play", &bytes);
        assert_eq!(folder.run(&["job.play"]).failure(1, "job.play:7:3: error"), "11\né 10\n");
        assert_eq!(piped(&[], &bytes).failure(1, "<stdin>:7:3: error"), "11\né 10\n");
    }
}

#[test]
fn characters_and_line_ends_may_straddle_two_reads() {
    let folder = Folder::new();
    // Seven bytes a line, so that reads of any even size end at every place in one.
    folder.write("long.play", "#≤ \r\n".repeat(70_000) + "2 × 3\r\noops");
    assert_eq!(folder.run(&["long.play"]).failure(1, "long.play:70002:1: error"), "6\n");
}

#[test]
fn text_pasted_from_a_pdf_reads_as_plain() {
    let pasted = "print\u{a0}“Q1:”,\tcount primes ≤ 10\n\u{c}6 × 7 − 8 ÷ 2\n3 ≥ 2 and 3 ≠ 2\n";
    assert_eq!(piped(&[], pasted).success(), "Q1: 4\n38\ntrue\n");
}

#[test]
fn bytes_that_are_not_utf8_fail_their_own_statement() {
    for (script, place) in
        [(&b"1 +\xa0 2\n5"[..], "1:4"), (b"print \"caf\xe9\"\n5", "1:11"), (b"5\n7\xe2\x89", "2:2")]
    {
        let message = format!("<stdin>:{place}: error: these bytes are not UTF-8");
        assert_eq!(piped(&[], script).failure(1, &message), "5\n");
    }
}

#[test]
fn an_error_shows_its_place_its_line_a_caret_and_the_fix() {
    let expected = "\
<stdin>:2:14: error: unknown name `totl`
  |
2 |   2 × 3, 4 + totl]
  |              ^^^^
  |
  = help: did you mean `total`?
";
    let ran = piped(&[], "total = 1; [1,\n  2 × 3, 4 + totl]");
    assert_eq!(ran.stderr, expected);
}

#[test]
fn an_error_on_a_huge_line_quotes_only_the_near_part() {
    for half in ["1 + ", "x=1;"].map(|piece| piece.repeat(50_000)) {
        let ran = piped(&[], format!("{half}oops + 1;{half}1"));
        let lines: Vec<_> = ran.stderr.lines().collect();
        assert_eq!(lines[0], "<stdin>:1:200001: error: unknown name `oops`");
        assert_eq!(lines[2].find("oops"), lines[3].find("^^^^"));
        assert!(ran.stderr.len() < 500, "{}", ran.stderr);
    }
}

#[test]
fn control_characters_are_shown_escaped() {
    for flags in [&[][..], &["--echo"]] {
        let ran = piped(flags, "1 + \x1b]0 # \x07\0\u{202e}\nload \"\x1b\"");
        let shown = ran.stdout + &ran.stderr;
        assert!(shown.contains(r"1 + \u{1b}]0 # \u{7}\u{0}\u{202e}"), "{shown}");
        assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{shown}");
    }
}

#[test]
fn a_statement_past_16_mib_is_refused_and_the_script_goes_on() {
    let script = format!("1{}+ 1\n2", " ".repeat(16 << 20));
    assert_eq!(piped(&[], script).failure(1, "16 MiB"), "2\n");
}

#[test]
fn rows_of_literals_are_what_any_other_rows_are() {
    for table in [
        "[[_, -2.5], [], [true, \"a\"]]",
        "[[_], [2]][2][1]",
        "[5, 6][[_], [2]]",
        "[[[_], [2]], [3]]",
        "[[_], 2]",
        "max([_, 2], [1, 3])",
        "[[_, 2] for n in [[_], [2]]]",
        "winner [[_], [2]]",
    ] {
        let [folded, computed] = ["1", "(1)"].map(|one| piped(&[], table.replace('_', one)));
        let message = |ran: &crate::support::Run| {
            ran.stderr.lines().next().map(|line| line.split("error").skip(1).collect::<String>())
        };
        assert_eq!((&folded.stdout, message(&folded)), (&computed.stdout, message(&computed)));
    }
}
