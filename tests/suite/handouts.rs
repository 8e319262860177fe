//! `--markdown`, and the library's handouts.

use std::path::Path;
use std::{fs, io};

use primeplay::{Host, Interpreter};
use tempfile::tempdir;

use crate::support::{Run, primeplay, run};

fn handout(folder: impl AsRef<Path>, script: &str) -> Run {
    fs::write(folder.as_ref().join("my lesson.play"), script).unwrap();
    run(
        primeplay().current_dir(&folder).args(["--markdown", "--color=always", "my lesson.play"]),
        "",
    )
}

#[test]
fn comments_are_prose_and_statements_are_code() {
    let script = "#!/usr/bin/env primeplay\n## Title\n# One\n# two.\n#\n# Three:\n# 1. `a*b`\n\n\
        n = 2; n + 1  # why\nsum [1, # inner\n  2]\r\n# The end";
    let expected = "## Title\n\nOne\ntwo.\n\nThree:\n\n1\\. `a*b`\n\n    > n = 2\n    > n + 1  # why\n    3\n    \
        > sum [1, # inner\n      2]\n    3\n\nThe end\n";
    let ran = handout(tempdir().unwrap(), script);
    assert_eq!((ran.status, &*ran.stdout, &*ran.stderr), (Some(0), expected, ""));
}

#[test]
fn the_users_text_stays_text() {
    for (script, expected) in [
        ("# <b>2*3*5</b> &amp; [a](b)", "&lt;b>2\\*3\\*5&lt;/b> &amp;amp; \\[a\\](b)\n"),
        ("# ```sh", "\\`\\`\\`sh\n"),
        ("# \\`<i>` `", "\\\\\\`&lt;i>\\` \\`\n"),
        ("# a\n# ===\n# > b\n# # c", "a\n\\===\n\\> b\n\\# c\n"),
        ("#     deep\u{1b}", "deep\\\\u\\{1b}\n"),
        ("print \"```\u{1b}<i>\"", "    ```\\u{1b}<i>\n"),
        (
            "plot [1] title \"](x) <i>\" into \"a) <b>.svg\"",
            "\n![\\](x) &lt;i>](a%29%20%3Cb%3E.svg)\n",
        ),
    ] {
        let text = handout(tempdir().unwrap(), script).stdout;
        assert!(text.ends_with(expected), "{text}");
    }
}

#[test]
fn each_plot_gets_a_file_and_replaces_only_our_own() {
    let folder = tempdir().unwrap();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    let script = "plot [1]\nplot [2] into \"my lesson-2.svg\"\nplot [3]";
    for _ in 0..2 {
        let ran = handout(&folder, script);
        assert_eq!(ran.status, Some(0), "{ran:?}");
        assert!(
            (1..=3).all(|n| ran.stdout.contains(&format!("![\\[{n}\\]](my%20lesson-{n}.svg)")))
        );
    }
    fs::write(folder.path().join("my lesson-1.svg"), "<svg/>").unwrap();
    let ran = handout(&folder, "plot [4]\nplot [5]\nplot [6] into \"./my lesson-2.svg\"");
    assert!(ran.status == Some(1) && ran.stdout.matches("is not replaced").count() == 2, "{ran:?}");
    assert_eq!((&*read("my lesson-1.svg"), ran.stdout.matches("![").count()), ("<svg/>", 1));
    assert!(read("my lesson-2.svg").contains("<title>[5]"));
}

#[test]
fn an_error_is_shown_in_place_and_on_stderr() {
    let ran = handout(tempdir().unwrap(), "1 / 0\n# Then\n6 * 7");
    assert!(ran.stdout.starts_with("    > 1 / 0\n    my lesson.play:1:"), "{ran:?}");
    assert!(
        ran.stdout.ends_with("\n\nThen\n\n    > 6 * 7\n    42\n") && !ran.stdout.contains("1b")
    );
    assert!(ran.status == Some(1) && ran.stderr.contains("division by zero"));
    assert_eq!(run(primeplay().args(["--markdown", "--json"]), "").status, Some(2));
}

#[derive(Default)]
struct Binder {
    text: Vec<u8>,
    pictures: Vec<String>,
}

impl Host for Binder {
    fn write(&mut self, output: &[u8]) -> io::Result<()> {
        Host::write(&mut self.text, output)
    }

    fn save_picture(&mut self, name: &str, _: &str) -> io::Result<()> {
        self.pictures.push(name.into());
        Ok(())
    }
}

#[test]
fn the_library_writes_the_same_handout() {
    let (script, mut binder) = ("# Look.\nplot [1]\n1 / 0\n2", Binder::default());
    let error = Interpreter::new().write_handout(script, "my lesson", &mut binder).unwrap_err();
    let program = handout(tempdir().unwrap(), script).stdout.replace("lesson.play", "lesson");
    assert_eq!(String::from_utf8(binder.text).unwrap(), program);
    assert!(
        error.to_string().contains("division by zero") && binder.pictures == ["my lesson-1.svg"]
    );
}
