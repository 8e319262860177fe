//! The interactive prompt.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::atomic::Ordering::SeqCst;

use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{Behavior, ColorMode, CompletionType, Config, Editor};

use super::assist::Assistant;
use super::history::{self, History};
use super::runner::{Runner, Stop};
use super::screen::{is_basic_terminal, terminal_width};
#[cfg(unix)]
use super::terminal;
use crate::base::error::Error;
use crate::lang::syntax::Splitter;
use crate::output::page::Page;
use crate::output::status::{games_in_play, prompt_label};
use crate::output::theme::Tone;

/// Runs the prompt until the user leaves. The history is kept in the directory `home`.
pub fn run(runner: &mut Runner, home: Option<PathBuf>) -> Result<(), Stop> {
    runner.screen.waiting.is_at_prompt.store(true, SeqCst);
    runner.interpreter.question = None;
    converse(runner, home.map(|home| home.join("history"))).map_err(|error| {
        Stop::Unreadable(Error::new(format!("cannot read the terminal: {error}")))
    })?
}

fn converse(runner: &mut Runner, history: Option<PathBuf>) -> rustyline::Result<Result<(), Stop>> {
    let stdout_is_terminal = runner.screen.themes[0].is_terminal();
    let theme = runner.screen.themes[usize::from(!stdout_is_terminal)];
    let config = Config::builder()
        .max_history_size(history::ENTRIES)?
        .completion_type(CompletionType::List)
        .color_mode(if theme.colour { ColorMode::Forced } else { ColorMode::Disabled })
        .behavior(if stdout_is_terminal { Behavior::Stdio } else { Behavior::PreferTerm });
    let config = config.build();
    let entries = MemHistory::with_config(&config);
    let mut editor = Editor::<Assistant, _>::with_history(config, entries)?;
    let (mut history, entries) = history.map(History::open).unzip();
    for entry in entries.into_iter().flatten() {
        editor.add_history_entry(entry)?;
    }
    let is_basic = is_basic_terminal();
    #[cfg(unix)]
    let mut keyboard = terminal::Keyboard::take()?;
    welcome(runner);
    loop {
        let interpreter = &mut runner.interpreter;
        let prompt = match interpreter.question {
            Some(question) => format!("{} ", question.text()),
            None => format!("{}> ", prompt_label(&interpreter.session.games)),
        };
        let names = &interpreter.session.names;
        editor.set_helper(Some(Assistant::new(theme, names, prompt.chars().count())));
        interpreter.control.resume();
        let line = match is_basic {
            #[cfg(unix)]
            true => {
                runner.screen.ask(&prompt);
                keyboard.read_plainly(&interpreter.control)
            }
            _ => editor.readline(&(&prompt, theme.paint(Tone::Title, &prompt))),
        };
        interpreter.control.resume();
        if is_basic && matches!(line, Err(ReadlineError::Interrupted | ReadlineError::Eof)) {
            // The editor ends the prompt's line after Ctrl-C and Ctrl-D, but the plain reader does not.
            runner.screen.ask("\n");
        }
        let line = match line {
            Ok(line) => line,
            Err(ReadlineError::Interrupted) => {
                interpreter.question = None;
                continue;
            }
            Err(ReadlineError::Eof) => return Ok(Ok(())),
            Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::InvalidData => {
                #[cfg(unix)]
                terminal::discard_paste()?;
                let error =
                    Error::new("what was typed or pasted is not UTF-8, so none of it has run");
                runner.screen.notice("error", &error);
                continue;
            }
            Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::FileTooLarge => {
                runner.screen.notice("error", &Error::new(error).help("enter it again"));
                continue;
            }
            Err(error) => return Err(error),
        };
        #[cfg(unix)]
        keyboard.retake()?;
        if !line.trim().is_empty()
            && editor.add_history_entry(line.trim_end())?
            && let Some(Err(error)) = history.as_mut().map(|history| history.add(line.trim_end()))
        {
            runner.screen.notice("warning", &error);
        }
        runner.output.resize(terminal_width());
        match runner.interpreter.remind(&line, &mut *runner.output) {
            Ok(true) => continue,
            Ok(false) => {}
            Err(error) => return Ok(Err(Stop::lost_output(error))),
        }
        // The user sees an error at the prompt at once, so it does not count in the exit status.
        let failed_before = runner.failed;
        let outcome = runner.run("", &mut Splitter::whole(&line));
        runner.failed = failed_before;
        runner.save();
        match outcome {
            Err(Stop::Quit | Stop::PipeClosed | Stop::Unwritable(_)) => return Ok(outcome),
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
