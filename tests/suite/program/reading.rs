//! `read`, on files as people keep them.

use super::{Folder, piped};
use crate::support::Run;
#[cfg(unix)]
use crate::support::run;

fn read(contents: impl AsRef<[u8]>, column: &str) -> Run {
    let folder = Folder::new();
    folder.write("f.txt", contents);
    let arguments = if column.is_empty() { String::new() } else { format!(", {column}") };
    folder.run(&["-e", &format!("print read(\"f.txt\"{arguments})")])
}

#[test]
fn every_usual_layout_gives_its_numbers() {
    for (contents, column, numbers) in [
        ("2\n3\n5\n", "", "2 3 5"),
        ("\u{feff}2\r\n\r\n3\r5", "", "2 3 5"),
        ("# A000040, 10 terms\n1 2\n2 3 # odd\n", "", "1 2 2 3"),
        (
            "   The First 1,000 Primes\n (the 1,000th is 7919)\n\n  2  3\n  5\t7\nend.\n",
            "",
            "2 3 5 7",
        ),
        ("[2, 3,\n 5]", "", "2 3 5"),
        ("[[2,3],[5,7]]", "", "2 3 5 7"),
        ("2,3,5,7\n", "", "2 3 5 7"),
        ("n,p\n1,2\n2,3\n", "", "1 2 2 3"),
        ("1;2;\n;;\n2;3", "", "1 2 2 3"),
        ("Primes\n\"997\"\n\"1,009\"\n\"1,299,709\"", "", "997 1009 1299709"),
        ("-1.5 +2 −3 1e3 2.0 .5 08 1_000 0x1f 1.5E+03", "", "-1.5 2 -3 1000 2 0.5 8 1000 31 1500"),
        ("123456789012345678901234567890", "", "123456789012345678901234567890"),
        ("# b-file\n1 2\n2 3\n", "2", "2 3"),
        ("Top 10 primes\n1 2\n2 3\n", "2", "2 3"),
        ("1,2\n2,3\n", "2", "2 3"),
        ("(1, 2),\n(2, 3),\n", "2", "2 3"),
        ("Name,Score\nAda Byron,3\n\"B, C\",\"1,009\"\nRoom #4,7\n,,\n", "2", "3 1009 7"),
        ("Scores 2024,,\nName,Note,SCORE\nA,,3\nB,\"two\nlines\",4\n", "\"score\"", "3 4"),
        ("Name;Share;Total points\nA;1,5;3\nB;2,5;4\n", "\"total points\"", "3 4"),
        ("List of primes\nn\tprimes\tgap\n1\t2\t\n2\t3\t1\n", "\"primes\"", "2 3"),
        ("# n p\n1 2\n2 3\n", "\"p\"", "2 3"),
        ("Prime numbers\n2\n3\n", "\"prime numbers\"", "2 3"),
        ("n,p\n1,2\n2,3\n", "1", "1 2"),
        ("x,5\n3,7\n", "2", "5 7"),
        ("123\\\r\n45\\\n6\n7\n", "", "123456 7"),
        ("Results, spring\nName,Test 1\nAda,17\n", "2", "17"),
        ("Pupil Score\nAda 17 good work\nBen 12\n", "2", "17 12"),
        ("Spring term\nPupil Score\n\"Ben Gunn\" 12\nAda 17 good work\n", "2", "12 17"),
        ("3\n7 4\n2 4 6\n", "1", "3 7 2"),
    ] {
        assert_eq!(read(contents, column).success().trim_end(), numbers, "{contents}");
    }
    let utf_16: Vec<_> =
        "\u{feff}Größe\r\n2\r\n3".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(utf_16, "\"GRÖßE\"").success(), "2 3\n");
    assert_eq!(read(b"Gr\xf6\xdfe 1\n2 # \xe9\n", "").success(), "2\n");
}

#[test]
fn a_bad_file_is_refused_with_the_line_and_the_cause() {
    for (contents, column, message) in [
        ("", "", "`f.txt` has no numbers"),
        ("words\n# 5\n", "", "has no numbers"),
        ("A,3\nB,4\n", "", "line 2 has words too"),
        ("2\n3\n5x\n", "", "`f.txt` at line 3: `5x` is not a number"),
        ("1O1\n3\n", "", "at line 1: `1O1`"),
        ("2\nTotal 2\n", "", "at line 2: `Total`"),
        ("primes = [2, 3, 5,\n7]", "", "at line 1: `primes`"),
        (
            "1,5\n2,25\n3\n",
            "",
            "at line 1: the commas, as in `1,5`, could separate numbers or be decimal",
        ),
        ("1;2,5\n", "", "decimal marks"),
        ("997\n1,009\n1,299,709\n", "", "at line 2: the commas, as in `1,009`"),
        ("997, 1,009, 1,013\n", "", "marks between thousands"),
        ("\"1,5\"\n", "", "write decimals with a point"),
        ("1\u{a0}009\n", "", "is not a number"),
        ("1.299.709\n", "", "is not a number"),
        ("1e9999999\n", "", "1,000,000 digits"),
        ("2\0\n\0", "", "a binary file"),
        ("1,5\n2,5\n", "1", "decimal marks"),
        ("1 1,009\n2 1,013\n", "2", "the commas"),
        ("n;p\n1;2,5\n", "2", "at line 2: `2,5` is not a number"),
        ("n,p\n1,2\n2,\n", "2", "at line 3: there is nothing in column 2"),
        ("n,p\n1,2\n2,none\n", "\"p\"", "at line 3: `none` is not a number"),
        ("Id,Name,Score\n1,Ada,absent\n2,Ben,12\n", "3", "at line 2: `absent` is not a number"),
        ("Id,Name,Score\n1,Ada,\n2,Ben,12\n", "3", "at line 2: there is nothing in column 3"),
        ("Pupil Score\nAda Byron 17\nBen Gunn 12\nCy 14\n", "2", "at line 2: this row and"),
        ("Pupil Score Age\nAda Byron 17 9\nBen 12 10\n", "3", "different numbers of cells"),
        ("Name One Two\nAda 17 9\nBen    10\n", "\"One\"", "at line 3: this row and"),
        ("1\\\n2\n3x\n", "", "at line 3: `3x`"),
        ("n,p\n1,2\n", "\"q\"", "has no column headed `q`"),
        ("Name,n\nA,2\nB,3\nTotal,5\n", "2", "at line 4: this row is the total"),
        ("p,p\n1,2\n", "\"p\"", "several columns"),
        ("1 2\n", "3", "column 3"),
        ("a,1\n\"b,2\n", "2", "never closed"),
        ("1\n", "0", "1 or more"),
    ] {
        read(contents, column).failure(1, message);
    }
    let folder = Folder::new();
    folder.run(&["-e", "x = read(\"gone\")"]).failure(1, "`gone` cannot be read");
    folder.run(&["-e", "sum read(\".\")"]).failure(1, "`.` cannot be read");
}

#[test]
fn a_file_is_read_lazily() {
    let folder = Folder::new();
    folder.write("f.txt", "2\n3\noops 5\n");
    assert_eq!(folder.run(&["-e", "name = \"f.txt\"; read(name)[2]"]).success(), "3\n");
    #[cfg(unix)]
    assert_eq!(
        run(&mut folder.shell("yes 7 | \"$0\" -e 'first 2 read(\"-\")'"), "").stdout,
        "7\n7\n"
    );
}

#[test]
fn stdin_can_be_read_again_unless_it_is_the_script() {
    let text = "sum(read(\"-\")) / count(read(\"-\")); max read(\"-\")";
    assert_eq!(piped(&["-e", text], "1 2\n6").success(), "3\n6\n");
    piped(&[], text).failure(1, "stdin holds the statements");
    piped(&["-e", text, "-"], "1").failure(1, "stdin holds the statements");
}

#[cfg(unix)]
#[test]
fn waiting_for_a_pipe_meets_the_time_limit() {
    let script = "mkfifo p; \"$0\" --timeout 0.1 -e 'sum read(\"p\")'";
    run(&mut Folder::new().shell(script), "").failure(1, "time limit");
}
