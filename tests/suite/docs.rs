//! Every example in the README, the manual, `help` and `--help` is run.

use std::fs;
use std::path::{Path, PathBuf};

use snapbox::{IntoData, assert_data_eq};
use tempfile::tempdir;

use crate::support::{Run, primeplay, run};

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let entries = ["docs", "docs/internals"].map(|folder| fs::read_dir(root.join(folder)).unwrap());
    let manual = entries.into_iter().flatten().map(|entry| entry.unwrap().path());
    let manual = manual.filter(|path| path.is_file());
    let paths = manual.chain(["README.md", "CHANGELOG.md"].map(|name| root.join(name)));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The fenced blocks of one kind, from all the pages.
fn blocks(kind: &str) -> Vec<String> {
    let mut blocks = Vec::new();
    for (_, page) in pages() {
        let fenced =
            page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
        blocks.extend(fenced.filter(|(label, _)| *label == kind).map(|(_, body)| body.to_owned()));
    }
    assert!(!blocks.is_empty(), "no `{kind}` block");
    blocks
}

fn after<'a>(prefix: &str, text: &'a str) -> Vec<&'a str> {
    text.lines().filter_map(|line| line.strip_prefix(prefix)).collect()
}

fn succeeds(ran: Run) -> String {
    assert_eq!(ran.status, Some(0), "{ran:?}");
    ran.stdout
}

#[test]
fn transcripts_are_what_the_program_prints() {
    for transcript in blocks("primeplay") {
        let ran = run(primeplay().arg("--echo"), after("> ", &transcript).join("\n"));
        assert_data_eq!(ran.stdout, transcript.raw());
    }
}

#[test]
fn the_documented_session_file_opens() {
    for session in blocks("json") {
        let directory = tempdir().unwrap();
        fs::write(directory.path().join("s.json"), session).unwrap();
        let ran = run(primeplay().current_dir(&directory), "load \"s.json\"; first big; r");
        assert_eq!(succeeds(ran), "101\nYou roll 6. Turn total 15.\n");
    }
}

#[test]
fn every_help_entry_has_an_example_that_runs() {
    let overview = succeeds(run(&mut primeplay(), "help"));
    let [first_things, groups, _] = overview.split("\n\n").collect::<Vec<_>>()[..] else {
        panic!("{overview}")
    };
    succeeds(run(&mut primeplay(), after("  ", first_things).join("\n")));
    let words: Vec<_> =
        groups.split_whitespace().filter(|word| !word.starts_with(char::is_uppercase)).collect();
    assert!(words.contains(&"primes") && words.contains(&"exit"));
    for word in words {
        let entry = succeeds(run(&mut primeplay(), format!("help {word}")));
        let [example] = after("Example: ", &entry)[..] else { panic!("{entry}") };
        let directory = tempdir().unwrap();
        succeeds(run(primeplay().current_dir(&directory), example));
    }
}

#[test]
fn links_lead_to_files() {
    for (path, page) in pages() {
        let prose: String = page.split("```").step_by(2).collect();
        let targets = prose.split("](").skip(1).filter_map(|link| link.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(path.with_file_name(target).exists(), "{target} in {path:?}");
        }
    }
}

#[cfg(unix)]
mod shell {
    use std::process::Command;

    use super::*;

    /// Runs a command line with the binary on PATH and stderr merged into stdout.
    fn shell(line: &str, directory: &Path) -> Run {
        let script = format!("exec 2>&1; PATH=\"$0:$PATH\"; {line}");
        let binaries = Path::new(env!("CARGO_BIN_EXE_primeplay")).parent().unwrap();
        run(Command::new("sh").args(["-c", &script]).arg(binaries).current_dir(directory), "")
    }

    #[test]
    fn shell_sessions_are_what_the_program_prints() {
        for session in blocks("console") {
            let directory = tempdir().unwrap();
            let replay = |line| format!("$ {line}\n{}", shell(line, directory.path()).stdout);
            let replayed: String = after("$ ", &session).into_iter().map(replay).collect();
            assert_data_eq!(replayed, session.raw());
        }
    }

    /// Writes the script of the recipe for several machines, and gives the command that adds up.
    fn recipe(directory: &Path) -> String {
        fs::write(directory.join("part.sh"), sh_block("#SBATCH")).unwrap();
        sh_block("cat parts/")
    }

    fn sh_block(holding: &str) -> String {
        blocks("sh").into_iter().find(|block| block.contains(holding)).unwrap()
    }

    #[test]
    fn the_slurm_array_adds_up_only_when_every_part_is_done() {
        let directory = tempdir().unwrap();
        let (total, shell) = (recipe(directory.path()), |line: &str| shell(line, directory.path()));
        succeeds(shell("for k in $(seq 9); do SLURM_ARRAY_TASK_ID=$k sh part.sh; done"));
        let early = shell(&total);
        assert!(early.status == Some(1) && early.stdout.contains("All parts"), "{early:?}");
        succeeds(shell("SLURM_ARRAY_TASK_ID=10 SLURM_CPUS_PER_TASK=2 sh part.sh"));
        assert_eq!(succeeds(shell(&total)), "58980\n");
    }

    #[test]
    #[ignore = "needs GNU parallel, which .ci/run installs"]
    fn gnu_parallel_resumes_from_its_job_log() {
        let directory = tempdir().unwrap();
        let (total, shell) = (recipe(directory.path()), |line: &str| shell(line, directory.path()));
        let parallel = format!("export PARALLEL_HOME=$PWD; {}", sh_block("--joblog"));
        // A directory in the place of its file makes one part fail.
        succeeds(shell("mkdir -p parts/4.tmp"));
        assert_eq!(shell(&parallel).status, Some(1));
        succeeds(shell(&format!("rmdir parts/4.tmp; {parallel}")));
        assert_eq!(succeeds(shell(&total)), "58980\n");
        let log = fs::read_to_string(directory.path().join("parts.log")).unwrap();
        assert_eq!(log.matches("sh part.sh").count(), 11, "{log}");
    }

    #[test]
    fn the_examples_of_the_help_flag_run() {
        let directory = tempdir().unwrap();
        fs::write(directory.path().join("job.play"), "play pig").unwrap();
        let help = succeeds(run(primeplay().arg("--help"), ""));
        let examples = after("  primeplay", &help);
        assert!(examples.len() > 2, "{help}");
        for example in examples {
            // Two spaces come before what an example is for.
            let (flags, _) = example.split_once("  ").unwrap();
            succeeds(shell(&format!("primeplay{flags}"), directory.path()));
        }
    }
}
