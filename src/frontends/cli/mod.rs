//! The command line: the only part that touches the terminal, the disk and signals.

mod arguments;
mod assist;
mod autosave;
mod backups;
mod disk;
mod files;
mod history;
mod inputs;
mod progress;
mod prompt;
mod replace;
mod runner;
mod screen;
mod script;
mod signals;
mod stdin;
mod store;
#[cfg(unix)]
mod terminal;
mod waiting;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::panic::resume_unwind;
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread;

use arguments::{Arguments, Input};
use autosave::Autosave;
use disk::Disk;
use etcetera::BaseStrategy;
use inputs::Inputs;
use runner::{Runner, Stop};
use screen::Screen;
use store::Store;

use crate::app::interpreter::Interpreter;
use crate::app::session::Session;
use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::games::dice::Dice;
use crate::output::{JsonOutput, MarkdownOutput, Output, TextOutput};

const FAILED: u8 = 1;
const BAD_USAGE: u8 = 2;

/// The `primeplay` program. It is public only because the binary is a crate of its own.
#[doc(hidden)]
pub fn main() -> ExitCode {
    if !cfg!(windows) {
        return run();
    }
    // The main thread has only 1 MiB of stack on Windows, and 8 MiB elsewhere.
    match thread::Builder::new().stack_size(8 << 20).spawn(run) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
        Err(_) => run(),
    }
}

fn run() -> ExitCode {
    let (arguments, mut inputs) = Arguments::read();
    if let Some(document) = arguments.document() {
        // A reader that has closed the pipe wants no more.
        let _ = io::stdout().write_all(&document);
        return ExitCode::SUCCESS;
    }
    let wants_prompt = inputs.is_empty() || arguments.interactive;
    let has_prompt = wants_prompt && io::stdin().is_terminal();
    if wants_prompt && !has_prompt {
        inputs.push(Input::Stdin);
    }
    let mut control = Control::default();
    if let Some(threads) = arguments.threads {
        control = control.with_threads(threads.into());
    }
    if let Some(limit) = arguments.timeout {
        control = control.with_time_limit(limit);
    }
    let screen = Screen::new(arguments.color, &control);
    let opened =
        script::check(&inputs).and_then(|()| open_session(&arguments, has_prompt, &screen));
    let (store, mut session) = match opened {
        Ok(opened) => opened,
        Err(error) => {
            screen.notice("error", &error);
            return BAD_USAGE.into();
        }
    };
    let autosave = store.map(|store| Autosave::start(store, &mut session, &control));
    signals::install(&control, &screen, autosave.as_ref(), has_prompt);
    let (out, err) = (BufWriter::with_capacity(1 << 16, screen.stdout()), screen.stderr());
    let output: Box<dyn Output> = if arguments.json {
        Box::new(JsonOutput::new(out, err, arguments.echo))
    } else if arguments.markdown {
        Box::new(MarkdownOutput::new(out, err, screen.themes[1], &arguments.handout_name()))
    } else {
        Box::new(TextOutput::new(out, err, screen.themes, arguments.echo))
    };
    let mut interpreter = Interpreter::new(session, control);
    interpreter.settings.optimise =
        !std::env::var("PRIMEPLAY_PLAN").is_ok_and(|plan| plan.eq_ignore_ascii_case("off"));
    let stdin_is_script = has_prompt || inputs.iter().any(|input| matches!(input, Input::Stdin));
    let mut runner = Runner {
        interpreter,
        output,
        disk: Disk::new(autosave, Inputs::new(stdin_is_script)),
        screen,
        fail_fast: arguments.fail_fast,
        failed: false,
    };
    if let Some(seed) = arguments.seed {
        runner.interpreter.session.games.dice = Dice::seeded(seed);
        runner.record();
    }
    let mut outcome = script::run_all(&mut runner, &inputs);
    let opens_prompt = has_prompt && outcome.is_ok();
    if opens_prompt {
        outcome = prompt::run(&mut runner, home().ok());
    }
    if let Err(Stop::Unreadable(error) | Stop::Unwritable(error)) = &outcome {
        runner.screen.notice("error", error);
    }
    runner.close();
    match outcome {
        // Ctrl-C counts even if it came too late to cancel a statement.
        _ if !opens_prompt && runner.interpreter.control.is_cancelled() => {
            signals::exit_interrupted()
        }
        Err(Stop::Unreadable(_)) => BAD_USAGE.into(),
        Err(Stop::Unwritable(_)) => FAILED.into(),
        _ if runner.failed => FAILED.into(),
        _ => ExitCode::SUCCESS,
    }
}

/// The session to start from, and the file that keeps it, if any does.
fn open_session(
    arguments: &Arguments,
    has_prompt: bool,
    screen: &Screen,
) -> Result<(Option<Store>, Session)> {
    let kept = |(store, session)| (Some(store), session);
    if let Some(path) = &arguments.session {
        return Store::open(path, &Control::default()).map(kept);
    }
    if has_prompt && !arguments.fresh && !arguments.interactive {
        match home().and_then(|home| Store::open(&home.join("session.json"), &Control::default())) {
            Ok(opened) => return Ok(kept(opened)),
            Err(error) => screen.notice(
                "warning",
                &error.help("this session will not be saved, unless you `save` it to another file"),
            ),
        }
    }
    Ok((None, Session::default()))
}

/// Gives the directory of the prompt's session and history, and makes it if it is missing.
fn home() -> Result<PathBuf> {
    let home = match std::env::var_os("PRIMEPLAY_HOME").filter(|home| !home.is_empty()) {
        Some(home) => home.into(),
        None => {
            let base = etcetera::choose_base_strategy().map_err(Error::new)?;
            base.state_dir().unwrap_or_else(|| base.data_dir()).join("primeplay")
        }
    };
    std::fs::create_dir_all(&home)
        .map_err(|error| Error::new(format!("cannot be made: {error}")).about(home.display()))?;
    Ok(home)
}
