//! Help while typing, for the terminal and the web page: completion, usage and highlighting.

use std::collections::BTreeSet;

use crate::app::session::{GameKind, Names};
use crate::lang::builtins::{self, Entry};
use crate::lang::syntax::{Zone, is_name_character};
use crate::lang::words;
use crate::output::theme::Tone;

/// At most this many variables, and as many definitions, are offered, to keep the prompt quick.
const MAX_NAMES: usize = 10_000;

/// The user's own names. Both lists are sorted.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Vocabulary {
    variables: Vec<String>,
    functions: Vec<String>,
}

impl Vocabulary {
    pub fn of(names: &Names) -> Self {
        Self {
            variables: names.variables().take(MAX_NAMES).map(|(name, _)| name.into()).collect(),
            functions: names.definitions().take(MAX_NAMES).map(|it| it.name().into()).collect(),
        }
    }

    /// Returns the start of the name that `line` ends with, and the completions of that name.
    pub fn complete(&self, line: &str) -> (usize, Vec<String>) {
        let start = line.trim_end_matches(is_name_character).len();
        let typed = &line[start..];
        let has =
            |all: &[String], name: &str| all.binary_search_by(|it| it.as_str().cmp(name)).is_ok();
        let completion = |name: &str| {
            let (is_variable, is_defined) =
                (has(&self.variables, name), has(&self.functions, name));
            // Only the language's own words may be typed in any letter case.
            let matches = name.starts_with(typed)
                || !is_variable && !is_defined && name.starts_with(&typed.to_lowercase());
            let is_function = || is_defined || words::find(name).is_some_and(Entry::is_function);
            let is_called =
                || !is_variable && is_function() && !line.trim_start().starts_with("help");
            matches.then(|| format!("{name}{}", if is_called() { "(" } else { "" }))
        };
        let candidates = current_statement(&line[..start]).map(|it| self.candidates(&names(&it)));
        let found: BTreeSet<_> = candidates.into_iter().flatten().filter_map(completion).collect();
        (start, found.into_iter().collect())
    }

    /// The words that may follow the `earlier` names of a statement.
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
            ["play", "primes", ..] => with_variables(&["to", "second"]),
            ["aim"] => vec!["angle", "powder"],
            [.., "nth" | "next" | "prev"] => vec!["prime"],
            ["plot", .., "as"] => words::PLOT_STYLES.into(),
            [.., "twin"] => vec!["primes"],
            [.., "hold"] => with_variables(&["when"]),
            ["play", "pig", .., "vs"] => with_variables(&["hold", "optimal", "pace", "human"]),
            ["odds"] => with_variables(&[&words::STRATEGIES[..], &["all"]].concat()),
            ["auto"] | ["simulate", _] | [.., "vs" | "odds"] => with_variables(&words::STRATEGIES),
            [.., "turns"]
                if !self.variables.iter().chain(&self.functions).any(|it| it == "turns") =>
            {
                with_variables(&words::STRATEGIES)
            }
            ["play", "cannon", ..] => with_variables(&words::CANNON_OPTIONS),
            ["play", "pig", ..] if !in_rule => with_variables(&words::PIG_OPTIONS),
            ["odds", ..] if !in_rule => with_variables(&words::PIG_OPTIONS),
            ["simulate", ..] if !in_rule => with_variables(&["vs", "to"]),
            _ => {
                let in_expressions = builtins::entries().filter(|entry| entry.is_operand());
                let mut all = with_variables(&words::KEYWORDS);
                all.extend(in_expressions.map(|entry| entry.name).chain(["else"]).chain(functions));
                if earlier[0] == "plot" {
                    all.extend(words::PLOT_OPTIONS.iter().chain(&words::STRATEGIES));
                }
                if let ["plot", .., "log"] = earlier {
                    all.extend(["x", "y"]);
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
pub fn open_quote(before: &str) -> Option<&str> {
    let (mut zone, mut start) = (Zone::Code, 0);
    for (at, c) in before.char_indices() {
        if zone != Zone::Quote {
            start = at + c.len_utf8();
        }
        zone = zone.after(c);
    }
    (zone == Zone::Quote).then(|| &before[start..])
}

pub fn can_be_quoted(text: &str) -> bool {
    text.chars().all(|c| !c.is_control() && Zone::Quote.after(c) == Zone::Quote)
}

/// The usage line of the word that `line` ends with.
pub fn usage(line: &str) -> Option<&'static str> {
    Some(word_at_end(&current_statement(line)?)?.usage)
}

/// The entry for the word that the statement ends with, if it does end with one.
fn word_at_end(statement: &str) -> Option<&'static Entry> {
    let is_called = statement.ends_with('(');
    let statement = statement.strip_suffix([' ', '(']).unwrap_or(statement);
    let entry = match names(statement)[..] {
        _ if !statement.ends_with(is_name_character) => None,
        ["help", _, ..] => None,
        ["play", "prime" | "primes"] => words::find("play"),
        [.., word, "prime"] | [.., word @ "twin", "primes"] => words::find(word),
        ["plot", .., "log"] if !is_called => words::find("plot"),
        [_, .., "hold"] => words::find("strategies"),
        [.., word] => words::find(word),
        [] => None,
    };
    entry.filter(|entry| entry.usage != entry.name)
}

/// The whole text, cut into pieces that each have one colour.
pub fn highlight(mut rest: &str) -> impl Iterator<Item = (Tone, &str)> {
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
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
            Zone::Code if words::is_reserved(token) || words::find(token).is_some() => Tone::Word,
            Zone::Code => Tone::Plain,
        };
        rest = after;
        Some((tone, token))
    })
}
