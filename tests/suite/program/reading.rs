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
        ("\"\"#5\n7\n", "", "7"),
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
        ("26 101\n27 103#odd\n", "2", "101 103"),
        ("n,p,\n1,2,\n", "", "1 2"),
        ("(1, 2),\n(2, 3),\n", "2", "2 3"),
        ("Name,Score\nAda Byron,3\n\"B, C\",\"1,009\"\nRoom #4,7\n,,\n", "2", "3 1009 7"),
        ("Scores 2024,,\nName,Note,SCORE\nA,,3\nB,\"two\nlines\",4\n", "\"score\"", "3 4"),
        ("Name;Share;Total points\nA;1,5;3\nB;2,5;4\n", "\"total points\"", "3 4"),
        ("List of primes\nn\tprimes\tgap\n1\t2\t\n2\t3\t1\n", "\"primes\"", "2 3"),
        ("# n p\n1 2\n2 3\n", "\"p\"", "2 3"),
        ("Prime numbers\n2\n3\n", "\"prime numbers\"", "2 3"),
        ("n,p\n1,2\n2,3\n", "1", "1 2"),
        ("123\\\r\n45\\\n6\n7\n", "", "123456 7"),
        ("Spring term\n\nPupil Score\n\"Ben Gunn\" 12\nAda 17\n", "2", "12 17"),
    ] {
        assert_eq!(read(contents, column).success().trim_end(), numbers, "{contents}");
    }
    let utf_16: Vec<_> =
        "\u{feff}Größe\r\n2\r\n3".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(utf_16, "\"GRÖßE\"").success(), "2 3\n");
    assert_eq!(read(b"Gr\xf6\xdfe bis 9\n2 # \xe9\n", "").success(), "2\n");
}

const SCORE: &str = "\"Score\"";

#[test]
fn a_table_gives_the_same_column_by_heading_and_by_number() {
    for (contents, number, numbers) in [
        ("Rank,Score\n#1,17\n#2,15\n3,12", "2", "17 15 12"),
        ("#,Score\n#N/A,17\n#REF!,15\n# a note\n# Total,32\nBlue,12", "2", "17 15 12"),
        ("Id, Team, Age, Score\n2, \"Red, Dark\", 12, 41", "4", "41"),
        ("Team;Score\nRed;17,5\nBlue;1.009\nGreen;1.299,25", "2", "17.5 1009 1299.25"),
        ("Team;Score\nRed;1.009\nBlue;17.5", "2", "1.009 17.5"),
        ("Team,Score\nRed,\"17,5\"\nBlue,\"1,125\"", "2", "17.5 1.125"),
        ("Team,Score\nRed,997\nBlue,1.009", "2", "997 1.009"),
        ("Team\tScore\nRed\t1 009\nBlue\t1'013\nGrey\t1\u{202f}019", "2", "1009 1013 1019"),
        ("Score\n997\n\"1,009\"", "1", "997 1009"),
        ("\u{feff}sep=;\rTeam;Score\rA, B, C;17\r\r;\rD, E;12\r", "2", "17 12"),
        ("sep=|\nTeam|Score\nRed|17", "2", "17"),
        ("Score\n\nSpring 2024,\nTeam,Score\nRed,17\nBlue,12\n...", "2", "17 12"),
        ("Team,Score,\nRed,17,\nBlue,12,", "2", "17 12"),
        ("Team,Tags,Score\nRed,a;b,17\n5\" nail,c;d,12", "3", "17 12"),
        (
            "The Score table\nTeam  Score\n----  -----\nRed   17\nBlue  12\n-----------",
            "2",
            "17 12",
        ),
        ("Film,Score\nMax,17\nTotal Recall,12\nMean Girls,29.5", "2", "17 12 29.5"),
        ("Pupil,Score\nAda,10\nBen,20\nCy,30", "2", "10 20 30"),
        ("Score,Note\n17,\"good,\n\nvery\"\n12,", "1", "17 12"),
    ] {
        for column in [SCORE, number] {
            assert_eq!(read(contents, column).success().trim_end(), numbers, "{contents}");
        }
    }
    let b_file = "# A remark, with 1 comma\n".repeat(300) + "1 2\n2 3 # odd, too\n";
    assert_eq!(read(b_file, "2").success(), "2 3\n");
    assert_eq!(read("Team,2024\nRed,2024\nBlue,17", "\"2024\"").success(), "2024 17\n");
    assert_eq!(read("Red,17\nBlue,12", "2").success(), "17 12\n");
}

#[test]
fn a_row_without_a_plain_number_is_refused_with_its_line() {
    let summary = "this row looks like a total";
    for (row, cause) in [
        ("Green,absent", "`absent` is not a number"),
        ("Green,#DIV/0!", "`#DIV/0!` is not a number"),
        ("Green,(500)", "`(500)` is not a number"),
        ("Green,500-", "`500-` is not a number"),
        ("Green,50%", "`50%` is not a number"),
        ("Green,$5", "`$5` is not a number"),
        ("Green,1.23457E+15", "`1.23457E+15` looks rounded"),
        ("Green,1E+15", "`1E+15` looks rounded"),
        ("Green,", "there is nothing in column 2"),
        ("Green", "the table is 2 wide, but this row is 1 wide"),
        ("Green,1,250", "the table is 2 wide, but this row is 3 wide"),
        ("Green, Dark,7", "the table is 2 wide"),
        ("...", "the table is 2 wide"),
        ("# of teams,2", "this line could be a comment or a row"),
        ("\"Green,5\n\"Grey\",6", "a quote is never closed"),
        (",29", summary),
        (",14.5", summary),
        ("Subtotal,29", summary),
        ("Average,14.5", summary),
        ("GRAND TOTAL:,40", summary),
        ("Both teams,29", summary),
        ("Max,17", summary),
        ("Std dev,3.5", summary),
        ("Summe,29", summary),
        ("Итого,29", summary),
        ("合計,29", summary),
    ] {
        for (below, column) in [("", SCORE), ("Pink,3\n", SCORE), ("Pink,3\n", "2")] {
            if !(row == "..." && below.is_empty()) {
                read(format!("Team,Score\nRed,17\nBlue,12\n{row}\n{below}"), column)
                    .failure(1, &format!("at line 4: {cause}"));
            }
        }
    }
}

#[test]
fn a_list_may_have_a_name_and_end_in_dots() {
    for (contents, numbers) in [
        ("primes = [2,\n3,\n5]", "2 3 5"),
        ("2, 3, 5, ...", "2 3 5"),
        ("2\n3\n5…\n", "2 3 5"),
        ("Primes below 100\nMade on May 5, 2024\n2 3 5", "2 3 5"),
        ("Table 1\nPrimes < 100\n2 3 5", "2 3 5"),
        ("100 200 300", "100 200 300"),
        ("26 101\n27 103\n1 2", "26 101 27 103 1 2"),
        ("1,2\n2,3,5", "1 2 2 3 5"),
        ("[(1,2), (26,101)]", "1 2 26 101"),
        ("1\n1.414\n1.732\n2", "1 1.414 1.732 2"),
        ("2.000000000000000000e+00 2.5e9 1e+06", "2 2500000000 1000000"),
    ] {
        assert_eq!(read(contents, "").success().trim_end(), numbers, "{contents}");
    }
}

#[test]
fn a_bad_file_is_refused_with_the_line_and_the_cause() {
    let (several, headings) = ("could be one number or several", "could be headings or a row");
    for (contents, column, message) in [
        ("", "", "`f.txt` has no numbers"),
        ("words\n# 5\n", "", "has no numbers"),
        ("A,3\nB,4\n", "", "at line 1: `A` is not a number"),
        ("2\n3\n5x\n", "", "`f.txt` at line 3: `5x` is not a number"),
        ("1O1\n3\n", "", "at line 1: `1O1`"),
        ("2\nTotal 2\n", "", "at line 2: `Total`"),
        ("Primes: 2, 3\n5, 7", "", "at line 1: `Primes:`"),
        ("The first ones: 2\n3", "", "at line 1: `The`"),
        ("The first primes are 2 3\n5 7", "", "at line 1: `The`"),
        ("Primes:2\n3", "", "at line 1: `Primes:2`"),
        ("Primes 1,009\n1013", "", "at line 1: `1,009`"),
        ("n,p\n1,1,109", "", "at line 2: this row is wider"),
        ("Score\n17\n\"\"\n12", SCORE, "at line 3: the table is 1 wide"),
        ("2, 3, ..., 97", "", "numbers follow `...`"),
        ("17\n#DIV/0!\n12", "", "at line 2: `#DIV/0!`"),
        ("17\n(500)", "", "at line 2: `(500)`"),
        ("17\n(1,250)", "", "at line 2: `(1,250)`"),
        ("Rank,Score\n#1,17\n3,12", "", "at line 2: `#1,17`"),
        ("1,5\n2,25\n3\n", "", "at line 1: `1,5` could be one number or several"),
        ("1;2,5\n", "", several),
        ("997\n1,109\n1,299,709\n", "", "at line 2: `1,109`"),
        ("997, 1,109, 1,117\n", "", several),
        ("997\n1 009\n1 013", "", "at line 2: `1 009`"),
        ("997\n1 109", "", "at line 2: `1 109`"),
        ("991 997 1 009 1 013", "", "`1 009`"),
        ("104 729\n1 299 709", "", several),
        ("1\u{a0}109\n", "", several),
        ("997\n1.009", "", "at line 2: `1.009` could have decimals or thousands"),
        ("1.009\n997", "", "could have decimals or thousands"),
        ("1.23457E+15", "", "looks rounded"),
        ("1e9999999\n", "", "1,000,000 digits"),
        ("2\0\n\0", "", "a binary file"),
        ("1\\\n2\n3x\n", "", "at line 3: `3x`"),
        ("1,5\n2,5\n", "1", several),
        ("1 1,109\n2 1,117\n", "2", several),
        ("997\n1 009", "1", "at line 2: the table is 1 wide"),
        ("n;p\n168;997\n169;1.009", "2", "at line 3: `1.009` could have decimals or thousands"),
        ("n\tp\n169\t1.009\n168\t997", "2", "at line 2: `1.009` could have"),
        ("n;p\n169;1,009", "2", "at line 2: `1,009` could have"),
        ("n;p\n1;2,5\n2;3.5", "2", "at line 3: `3.5` is not a number"),
        ("Team,Score\nRed,ill\nBlue,12", "2", "at line 2: `ill` is not a number"),
        ("Team Score\nRed ill\nBlue 12", "2", "at line 2: `ill` is not a number"),
        ("Score\nill\n12", "1", "at line 2: `ill` is not a number"),
        ("1,ill\n2,12", "2", "at line 1: `ill` is not a number"),
        ("Red,\nBlue,12", "2", "at line 1: there is nothing in column 2"),
        ("Team,Score\nRed,1,250\nBlue,2,300", "2", "at line 2: the table is 2 wide"),
        ("Team,Year,Score\nRed, Dark,7,17\nBlue,8,12", SCORE, "at line 2: the table is 3 wide"),
        ("Team,Score,Age\nRed,17,9\nBlue,8", SCORE, "at line 3: the table is 3 wide"),
        ("Home\tAway\nRed\t3\tBlue\t2", "\"Away\"", "at line 2: the table is 2 wide"),
        ("Home\tAway\n1 2 3 4", "\"Away\"", "at line 2: the table is 2 wide"),
        ("Pupil Score Age\nAda Byron 17 9\nBen Gunn 12 10\n", "3", "at line 2: the table is"),
        ("Name One Two\nAda 17 9\nBen    10\n", "\"One\"", "at line 3: the table is 3 wide"),
        ("Rank Score\n#1 17\n2 12", SCORE, "at line 2: this line could be a comment or a row"),
        ("Team,2024\nRed,17", "2", headings),
        ("2023,2024\n12,17", "2", headings),
        ("Round,1,2,3\nRed,17,12,5", "2", headings),
        ("x,5\n3,7\n", "2", headings),
        ("Team,Score\nTotal,29\nRed,17\nBlue,12", SCORE, "at line 2: this row looks like"),
        ("Team,Score\nRed,17\nBlue,12\nGrey,5\nSamtals,34", SCORE, "at line 5: this row looks"),
        ("Team,Score\nRed,2024\nBlue,12", "\"2024\"", "has no column headed `2024`"),
        ("Team,Score\nRed,17\n\nId,Team,Score\n1,Blue,12", SCORE, "at line 4: the table is 2 wide"),
        ("n,p\n1,2\n", "\"q\"", "has no column headed `q`"),
        ("p,p\n1,2\n", "\"p\"", "several columns"),
        ("1 2\n", "3", "column 3"),
        ("a,1\nb,2\n\"c,3\n", "2", "never closed"),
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

#[test]
fn a_missing_heading_in_a_file_with_no_rows_says_so() {
    for contents in ["", "\n\n"] {
        let stderr = read(contents, "\"Score\"").stderr;
        assert!(stderr.contains("no column headed `Score`"), "{stderr}");
        assert!(stderr.contains("it holds no rows of numbers"), "{stderr}");
    }
}

#[test]
fn rows_keep_each_line_together() {
    let rows = |contents: &str| {
        let folder = Folder::new();
        folder.write("f.txt", contents);
        folder.run(&["-e", "print rows(\"f.txt\")"])
    };
    for (contents, expected) in [
        ("  3\r\n 07 4\r\n\r\n2 4 6", "[3] [7, 4] [2, 4, 6]"),
        ("131,673\n201,096\n", "[131, 673] [201, 96]"),
        ("131 009\n1\t2\n", "[131, 9] [1, 2]"),
        ("x,y\n1.250,-2\n3,,\n", "[1.25, -2] [3]"),
        ("[[1, 2],\n [3, 4]]", "[1, 2] [3, 4]"),
    ] {
        assert_eq!(rows(contents).success().trim_end(), expected, "{contents}");
    }
    rows("#DIV/0!,1,4\n2,3,5\n").failure(1, "`#DIV/0!` is not a number");
    read("2,#N/A,5\n", "").failure(1, "`#N/A` is not a number");
    rows("1,,3\n").failure(1, "cell 2 is empty");
    rows("1 (500)\n").failure(1, "is not a number");
}
