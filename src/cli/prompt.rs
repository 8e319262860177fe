//! The interactive prompt.

use std::path::PathBuf;

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Behavior, ColorMode, CompletionType, Config, Editor};

use super::assist::Assistant;
use super::runner::{Runner, Stop};
use super::screen::terminal_width;
use crate::fault::Fault;
use crate::render::status::{games_in_play, prompt_label};
use crate::render::theme::{Page, Tone};
use crate::syntax::Splitter;

const HISTORY_LINES: usize = 10_000;

/// `home` is the directory of the history.
pub fn run(runner: &mut Runner, home: Option<PathBuf>) -> Result<(), Stop> {
    runner.screen.signals.enter_prompt();
    runner.interpreter.question = None;
    converse(runner, home.map(|home| home.join("history"))).unwrap_or_else(|error| {
        runner.screen.notice("error", &Fault::new(format!("cannot read the terminal: {error}")));
        Err(Stop::Unreadable)
    })
}

fn converse(
    runner: &mut Runner,
    mut history: Option<PathBuf>,
) -> rustyline::Result<Result<(), Stop>> {
    let stdout_is_terminal = runner.screen.themes[0].width.is_some();
    let theme = runner.screen.themes[usize::from(!stdout_is_terminal)];
    let config = Config::builder()
        .max_history_size(HISTORY_LINES)?
        .completion_type(CompletionType::List)
        .color_mode(if theme.colour { ColorMode::Forced } else { ColorMode::Disabled })
        .behavior(if stdout_is_terminal { Behavior::Stdio } else { Behavior::PreferTerm });
    let mut editor = Editor::<Assistant, FileHistory>::with_config(config.build())?;
    if let Some(path) = &history {
        // There is none before the first run.
        let _ = editor.load_history(path);
    }
    // On a terminal that it cannot edit in, rustyline writes the prompt to stdout, even a pipe.
    let is_basic = std::env::var("TERM")
        .is_ok_and(|term| crate::words::is_among(&term, &["dumb", "cons25", "emacs"]));
    let prompt_on_stderr = is_basic && !stdout_is_terminal;
    welcome(runner);
    loop {
        let interpreter = &mut runner.interpreter;
        let prompt = match interpreter.question {
            Some(question) => format!("{} ", question.text()),
            None => format!("{}> ", prompt_label(&interpreter.session.games)),
        };
        editor.set_helper(Some(Assistant::new(
            theme,
            &interpreter.session.names,
            prompt.chars().count(),
        )));
        let line = if prompt_on_stderr {
            runner.screen.greet(&prompt);
            editor.readline("")
        } else {
            editor.readline(&(&prompt, theme.paint(Tone::Title, &prompt)))
        };
        let line = match line {
            Ok(line) => line,
            Err(ReadlineError::Interrupted) => {
                interpreter.question = None;
                continue;
            }
            Err(ReadlineError::Eof) => {
                // Only the editor ends the prompt's line by itself.
                runner.screen.greet(if is_basic { "\n" } else { "" });
                return Ok(Ok(()));
            }
            Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => {
                runner.screen.notice("error", &Fault::new("what was typed is not UTF-8"));
                continue;
            }
            Err(error) => return Err(error),
        };
        interpreter.control.resume();
        // Appending merges with other windows' lines, where saving would overwrite them.
        if !line.trim().is_empty()
            && editor.add_history_entry(line.trim_end())?
            && let Some(Err(error)) = history.as_ref().map(|path| editor.append_history(path))
        {
            runner
                .screen
                .notice("warning", &Fault::new(format!("the history is not saved: {error}")));
            history = None;
        }
        runner.output.resize(terminal_width());
        // A slip at the prompt is seen and mended there, so it does not count in the exit status.
        let failed_before = runner.failed;
        let outcome = runner.run("", &mut Splitter::whole(&line));
        runner.failed = failed_before;
        runner.save();
        match outcome {
            Err(Stop::Finished | Stop::Unwritable) => return Ok(outcome),
            Err(Stop::Interrupted) => runner.interpreter.question = None,
            _ => {}
        }
    }
}

fn welcome(runner: &Runner) {
    let mut page = Page::new(runner.screen.themes[1]);
    page.line(Tone::Title, concat!("primeplay ", env!("CARGO_PKG_VERSION")));
    page.line(Tone::Plain, "Try `primes 3..100`, `play pig` or `fire 45 3.2`.");
    page.line(Tone::Plain, "`help` lists the rest; Ctrl-D quits.");
    for game in games_in_play(&runner.interpreter.session.games) {
        page.line(Tone::Advice, format!("Resumed {game}"));
    }
    runner.screen.greet(&page.text);
}
