//! The flags, the completion scripts and the man page.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::{
    ColorChoice, CommandFactory, FromArgMatches, Parser, ValueEnum, ValueHint, value_parser,
};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

const EXAMPLES: &str = "\
Examples:
  primeplay                           open the prompt, and resume the last session
  primeplay -e 'sum primes <= 2e6'    run one statement
  primeplay -e 'n = 5' job.play       run texts and files in order, in one session
  primeplay --echo --seed 1 job.play  write a repeatable transcript
  primeplay --markdown job.play       write a handout, with the comments as its prose
  primeplay --json -e 'odds pace'     write JSON Lines for another program

Type `help` at the prompt, or run `primeplay -e help`, for the language.";

const DESCRIPTION: &str = "\
primeplay lists, counts, sums, tests and factors primes exactly, and plays Pig, a cannon game and \
the prime game. Type `help` at the prompt for the language, and `help WORD` for any word of it.";

const ENVIRONMENT: [(&str, &str); 2] = [
    ("PRIMEPLAY_HOME", "the directory of the prompt's session and history"),
    ("NO_COLOR", "if set, no colour is used without --color always"),
];

const STATUSES: [(&str, &str); 4] = [
    ("0", "all went well"),
    ("1", "a statement in a script failed, or the output or the session could not be written"),
    ("2", "bad usage, a script that cannot be read, or a session file that cannot be used"),
    ("130", "Ctrl-C ended a script: the program dies by SIGINT, which a shell reports as 130"),
];

/// A prompt and script interpreter for primes and three classic games
#[derive(Parser)]
#[command(name = "primeplay", version, after_help = EXAMPLES, args_override_self = true)]
pub struct Arguments {
    /// Scripts to run; `-` is stdin. With none, a terminal gets the prompt and a pipe is the script
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,

    /// Run TEXT as a script
    #[arg(short = 'e', value_name = "TEXT", allow_hyphen_values = true)]
    texts: Vec<OsString>,

    /// Open the prompt after the scripts; implies --fresh unless --session is given
    #[arg(short = 'i')]
    pub interactive: bool,

    /// Make the dice and the targets repeatable, as if `seed N` came first
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<u64>,

    /// Write a transcript: each statement, then its output, questions and errors
    #[arg(long)]
    pub echo: bool,

    /// Write one JSON object a line for each result, item, game event and error
    #[arg(long)]
    pub json: bool,

    /// Write a handout in Markdown, and its plots as SVG files in the current directory
    #[arg(long, conflicts_with_all = ["json", "interactive"])]
    pub markdown: bool,

    /// Stop at the first error
    #[arg(long)]
    pub fail_fast: bool,

    /// Resume the session in FILE, and keep it there
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub session: Option<PathBuf>,

    /// Neither resume nor save the prompt's session
    #[arg(long, conflicts_with = "session")]
    pub fresh: bool,

    /// Use at most N threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    #[arg(allow_negative_numbers = true)]
    pub threads: Option<u16>,

    /// Fail any statement that runs longer than this
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub timeout: Option<Duration>,

    /// When to use colour; `auto` honours NO_COLOR
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,

    /// Print a completion script for SHELL
    #[arg(long, value_name = "SHELL")]
    completions: Option<Shell>,

    /// Print the man page
    #[arg(long, conflicts_with = "completions")]
    man: bool,
}

pub enum Input {
    Text(OsString),
    File(PathBuf),
    Stdin,
}

impl Arguments {
    /// The flags, and the scripts in the order given. Bad usage ends the process.
    pub fn read() -> (Self, Vec<Input>) {
        let matches = Self::command().color(colour_asked_for()).get_matches();
        let arguments = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let texts = arguments.texts.iter().cloned().map(Input::Text);
        let files = arguments
            .files
            .iter()
            .map(|path| if path == "-" { Input::Stdin } else { Input::File(path.clone()) });
        let mut inputs: Vec<_> =
            places("texts").zip(texts).chain(places("files").zip(files)).collect();
        inputs.sort_by_key(|&(place, _)| place);
        (arguments, inputs.into_iter().map(|(_, input)| input).collect())
    }

    /// The name that a handout's pictures begin with, which is that of its first script.
    pub fn handout_name(&self) -> Cow<'_, str> {
        let stem = self.files.iter().find(|path| *path != "-").and_then(|path| path.file_stem());
        stem.map_or("handout".into(), OsStr::to_string_lossy)
    }

    /// The completion script or the man page, if one is asked for.
    pub fn document(&self) -> Option<Vec<u8>> {
        let mut document = Vec::new();
        match self.completions {
            Some(shell) => {
                clap_complete::generate(shell, &mut Self::command(), "primeplay", &mut document);
            }
            None if self.man => write_man_page(&mut document).expect("a vector takes any write"),
            None => return None,
        }
        Some(document)
    }
}

fn write_man_page(out: &mut dyn Write) -> io::Result<()> {
    let man = Man::new(Arguments::command());
    man.render_title(out)?;
    man.render_name_section(out)?;
    man.render_synopsis_section(out)?;
    let mut description = Roff::new();
    description.control("SH", ["DESCRIPTION"]).text([roman(DESCRIPTION)]).to_writer(out)?;
    man.render_options_section(out)?;
    let mut rest = Roff::new();
    let examples = EXAMPLES.lines().filter_map(|line| line.strip_prefix("  ")?.split_once("  "));
    let sections = [
        ("EXAMPLES", examples.collect()),
        ("ENVIRONMENT", ENVIRONMENT.to_vec()),
        ("EXIT STATUS", STATUSES.to_vec()),
    ];
    for (heading, entries) in sections {
        rest.control("SH", [heading]);
        for (term, meaning) in entries {
            rest.control("TP", []).text([bold(term)]).text([roman(meaning.trim_start())]);
        }
    }
    rest.to_writer(out)
}

/// Finds `--color` ahead of clap, which may print the help or an error before it reaches that flag.
fn colour_asked_for() -> ColorChoice {
    let (mut words, mut choice) = (std::env::args_os().skip(1), ColorChoice::Auto);
    while let Some(word) = words.next().filter(|word| word != "--") {
        let value = match word.to_str() {
            Some("-e") => words.next().and(None),
            Some("--color") => words.next().and_then(|value| value.into_string().ok()),
            word => word.and_then(|word| word.strip_prefix("--color=")).map(String::from),
        };
        choice =
            value.and_then(|value| ColorChoice::from_str(&value, false).ok()).unwrap_or(choice);
    }
    choice
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let limit = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limit
        .filter(|limit| !limit.is_zero())
        .ok_or("expected a number of seconds above 0, such as 2.5")
}
