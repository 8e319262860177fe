//! Help while typing: completion, a usage hint, highlighting and continuation lines.

use std::borrow::Cow;
use std::path::{MAIN_SEPARATOR, Path, is_separator};

use rustyline::completion::Completer;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Context, Helper};

use super::screen::terminal_width;
use crate::builtins::{self, Entry};
use crate::render::theme::{Theme, Tone};
use crate::session::{GameKind, Names};
use crate::syntax::{Splitter, Zone, is_name_character};
use crate::words;

/// More variables or definitions than this are not offered, so that a vast session keeps a quick prompt.
const MAX_NAMES: usize = 10_000;
/// A longer text is a paste, and is not worth colouring at every key.
const MAX_HIGHLIGHTED: usize = 10_000;

pub struct Assistant {
    theme: Theme,
    variables: Vec<String>,
    functions: Vec<String>,
    prompt_width: usize,
}

impl Assistant {
    pub fn new(theme: Theme, names: &Names, prompt_width: usize) -> Self {
        Self {
            theme,
            variables: names.variables().take(MAX_NAMES).map(|(name, _)| name.into()).collect(),
            functions: names.definitions().take(MAX_NAMES).map(|it| it.name().into()).collect(),
            prompt_width,
        }
    }

    /// What may come after the names that a statement has so far.
    fn candidates(&self, earlier: &[&str]) -> Vec<&str> {
        let variables = self.variables.iter().map(String::as_str);
        let functions = self.functions.iter().map(String::as_str);
        let with_variables = |known: &[&'static str]| {
            known.iter().copied().chain(variables.clone()).collect::<Vec<_>>()
        };
        let in_rule = earlier.contains(&"when");
        match earlier {
            [] => words::names()
                .chain(["not", "true", "false"])
                .chain(variables)
                .chain(functions)
                .collect(),
            ["time", timed @ ..] => self.candidates(timed),
            ["help"] => builtins::entries().map(|entry| entry.name).chain(functions).collect(),
            ["play"] => GameKind::ALL.map(GameKind::word).into(),
            ["play", "primes", ..] => with_variables(&["to"]),
            ["aim"] => vec!["angle", "powder"],
            [.., "nth" | "next" | "prev"] => vec!["prime"],
            [.., "twin"] => vec!["primes"],
            [.., "hold"] => with_variables(&["when"]),
            ["play", "pig", .., "vs"] => with_variables(&["hold", "optimal", "pace", "human"]),
            ["odds"] => with_variables(&[&words::STRATEGIES[..], &["all"]].concat()),
            ["auto"] | ["simulate", _] | [.., "vs"] => with_variables(&words::STRATEGIES),
            ["play", "cannon", ..] => with_variables(&words::CANNON_OPTIONS),
            ["play", "pig", ..] if !in_rule => with_variables(&words::PIG_OPTIONS),
            ["odds" | "simulate", ..] if !in_rule => with_variables(&["vs", "to"]),
            _ => {
                let in_expressions = builtins::entries().filter(|entry| entry.is_operand());
                let mut all = with_variables(&words::KEYWORDS);
                all.extend(in_expressions.map(|entry| entry.name).chain(["else"]).chain(functions));
                if earlier[0] == "plot" {
                    all.extend(["into"].iter().chain(&words::STRATEGIES));
                }
                all.extend(if in_rule {
                    [&words::RULE_NAMES[..], &words::PIG_OPTIONS].concat()
                } else {
                    vec!["hold"]
                });
                all
            }
        }
    }
}

/// The statement that `before` ends in, in lower case; None inside a quote or a comment.
fn current_statement(before: &str) -> Option<String> {
    let in_code = before.chars().fold(Zone::Code, Zone::after) == Zone::Code;
    before.rsplit([';', '\n']).next().filter(|_| in_code).map(str::to_lowercase)
}

fn names(text: &str) -> Vec<&str> {
    text.split(|c| !is_name_character(c)).filter(|name| !name.is_empty()).collect()
}

/// The text since the opening quote, if `before` ends inside one.
fn open_quote(before: &str) -> Option<&str> {
    let (mut zone, mut start) = (Zone::Code, 0);
    for (at, c) in before.char_indices() {
        if zone != Zone::Quote {
            start = at + c.len_utf8();
        }
        zone = zone.after(c);
    }
    (zone == Zone::Quote).then(|| &before[start..])
}

/// The last part of a path, and the names that it may begin. rustyline's own completer would put
/// in a shell's backslashes, which a quote here does not have.
fn file_names(path: &str) -> (&str, Vec<String>) {
    let (directory, typed) = path.split_at(path.rfind(is_separator).map_or(0, |at| at + 1));
    let entries = Path::new(".").join(directory).read_dir().into_iter().flatten().flatten();
    let candidate = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|name| name.starts_with(typed))?;
        let is_hidden = name.starts_with('.') && typed.is_empty();
        let can_be_quoted =
            name.chars().all(|c| !c.is_control() && Zone::Quote.after(c) == Zone::Quote);
        let end = entry.path().is_dir().then_some(MAIN_SEPARATOR);
        (can_be_quoted && !is_hidden).then(|| name.chars().chain(end).collect())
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
        if let Some((typed, names)) = open_quote(&line[..position]).map(file_names) {
            return Ok((position - typed.len(), names));
        }
        let start = line[..position].trim_end_matches(is_name_character).len();
        let typed = &line[start..position];
        let mut found = Vec::new();
        for candidate in current_statement(&line[..start])
            .iter()
            .flat_map(|statement| self.candidates(&names(statement)))
        {
            let is_variable =
                self.variables.binary_search_by(|name| name.as_str().cmp(candidate)).is_ok();
            let is_defined =
                self.functions.binary_search_by(|name| name.as_str().cmp(candidate)).is_ok();
            if candidate.starts_with(typed)
                || !is_variable && !is_defined && candidate.starts_with(&typed.to_lowercase())
            {
                let is_function = !is_variable
                    && (is_defined || words::find(candidate).is_some_and(Entry::is_function));
                let asks_for_help = line.trim_start().starts_with("help");
                found.push(format!(
                    "{candidate}{}",
                    if is_function && !asks_for_help { "(" } else { "" }
                ));
            }
        }
        found.sort();
        found.dedup();
        Ok((start, found))
    }
}

/// Shown beside the cursor, but never typed in for the user.
pub struct Usage(String);

impl Hint for Usage {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

/// The entry for the word that the statement ends with, if it does end with one.
fn word_at_end(statement: &str) -> Option<&'static Entry> {
    let statement = statement.strip_suffix([' ', '(']).unwrap_or(statement);
    let entry = match names(statement)[..] {
        _ if !statement.ends_with(is_name_character) => None,
        ["help", _, ..] => None,
        ["play", "prime" | "primes"] => words::find("play"),
        [.., word, "prime"] | [.., word @ "twin", "primes"] => words::find(word),
        [_, .., "hold"] => words::find("strategies"),
        [.., word] => words::find(word),
        [] => None,
    };
    entry.filter(|entry| entry.usage != entry.name)
}

impl Hinter for Assistant {
    type Hint = Usage;

    fn hint(&self, line: &str, position: usize, _: &Context) -> Option<Usage> {
        let statement = current_statement(line).filter(|_| position == line.len())?;
        if line.ends_with('\n') && Splitter::is_unfinished(line) {
            return Some(Usage("  # close the bracket, or press Ctrl-C".into()));
        }
        let hint = format!("  # {}", word_at_end(&statement)?.usage);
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
        let (mut painted, mut rest) = (String::new(), line);
        while let Some(first) = rest.chars().next() {
            let zone = Zone::Code.after(first);
            let length = match zone {
                Zone::Code => {
                    rest.find(|c| !is_name_character(c)).unwrap_or(rest.len()).max(first.len_utf8())
                }
                _ => {
                    let end = rest.char_indices().skip(1).find(|&(_, c)| zone.after(c) != zone);
                    end.map_or(rest.len(), |(end, c)| end + c.len_utf8())
                }
            };
            let (token, after) = rest.split_at(length);
            let tone = match zone {
                Zone::Comment => Tone::Quiet,
                Zone::Quote => Tone::Advice,
                Zone::Code if first.is_ascii_digit() => Tone::Number,
                Zone::Code if words::is_reserved(token) || words::find(token).is_some() => {
                    Tone::Word
                }
                Zone::Code => Tone::Plain,
            };
            painted += &self.theme.paint(tone, token);
            rest = after;
        }
        painted.into()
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
