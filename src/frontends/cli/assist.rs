//! Gives the line editor its completion, usage hints and colours, and completes file names.

use std::borrow::Cow;
use std::path::{MAIN_SEPARATOR, Path, is_separator};

use rustyline::completion::Completer;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Context, Helper};

use super::screen::terminal_width;
use crate::app::session::Names;
use crate::frontends::assist::{self, Vocabulary};
use crate::lang::syntax::Splitter;
use crate::output::theme::{Theme, Tone};

/// A longer text is a paste, and is not worth colouring at every key.
const MAX_HIGHLIGHTED: usize = 10_000;

pub struct Assistant {
    theme: Theme,
    vocabulary: Vocabulary,
    prompt_width: usize,
}

impl Assistant {
    pub fn new(theme: Theme, names: &Names, prompt_width: usize) -> Self {
        Self { theme, vocabulary: Vocabulary::of(names), prompt_width }
    }
}

/// Gives the last part of a path, and the file names that begin with it. rustyline's own completer
/// escapes names with backslashes, which our quotes do not understand.
fn file_names(path: &str) -> (&str, Vec<String>) {
    let (directory, typed) = path.split_at(path.rfind(is_separator).map_or(0, |at| at + 1));
    let entries = Path::new(".").join(directory).read_dir().into_iter().flatten().flatten();
    let candidate = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|name| name.starts_with(typed))?;
        let is_hidden = name.starts_with('.') && typed.is_empty();
        let end = entry.path().is_dir().then_some(MAIN_SEPARATOR);
        (assist::can_be_quoted(&name) && !is_hidden).then(|| name.chars().chain(end).collect())
    };
    let mut names: Vec<_> = entries.filter_map(candidate).collect();
    names.sort();
    (typed, names)
}

impl Completer for Assistant {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        position: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        if let Some((typed, names)) = assist::open_quote(&line[..position]).map(file_names) {
            return Ok((position - typed.len(), names));
        }
        Ok(self.vocabulary.complete(&line[..position]))
    }
}

/// A hint that is shown beside the cursor, but never typed in for the user.
pub struct Usage(String);

impl Hint for Usage {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant {
    type Hint = Usage;

    fn hint(&self, line: &str, position: usize, _: &Context) -> Option<Usage> {
        if position < line.len() {
            return None;
        }
        if line.ends_with('\n') && Splitter::is_unfinished(line) {
            return Some(Usage("  # close the bracket, or press Ctrl-C".into()));
        }
        let hint = format!("  # {}", assist::usage(line)?);
        let typed = line.rsplit('\n').next().unwrap_or(line).chars().count();
        let room = terminal_width()
            .checked_sub(self.prompt_width + typed + 1)
            .filter(|&room| room > 12)?;
        Some(Usage(console::truncate_str(&hint, room, "...").into_owned()))
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        if line.len() > MAX_HIGHLIGHTED {
            return line.into();
        }
        let painted = assist::highlight(line).map(|(tone, token)| self.theme.paint(tone, token));
        painted.collect::<String>().into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        self.theme.paint(Tone::Quiet, hint)
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        self.theme.colour && kind != CmdKind::MoveCursor
    }
}

impl Validator for Assistant {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        Ok(if Splitter::is_unfinished(context.input()) {
            ValidationResult::Incomplete
        } else {
            ValidationResult::Valid(None)
        })
    }
}

impl Helper for Assistant {}
