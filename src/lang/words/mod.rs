//! Looks names up in the table of built-ins, for the grammar, help, completion and suggestions.

#[cfg(test)]
mod tests;

use crate::lang::builtins::{Entry, Role, entries};

/// Other spellings of a built-in's name.
const ALIASES: [(&str, &str); 3] = [("mobius", "moebius"), ("möbius", "moebius"), ("π", "pi")];

/// These names are reserved, as are those of the words and the commands.
pub const KEYWORDS: [&str; 9] = ["for", "in", "if", "and", "or", "not", "true", "false", "ans"];

pub const STRATEGIES: [&str; 4] = ["hold", "optimal", "best", "pace"];
pub const PIG_OPTIONS: [&str; 3] = ["vs", "to", "from"];
pub const CANNON_OPTIONS: [&str; 5] = ["at", "gravity", "air", "wind", "wall"];
pub const PLOT_OPTIONS: [&str; 5] = ["as", "title", "log", "square", "into"];
pub const PLOT_STYLES: [&str; 3] = ["bars", "dots", "line"];
/// The variables that a Pig rule is given.
pub const RULE_NAMES: [&str; 4] = ["me", "opp", "turn", "goal"];

pub fn find(name: &str) -> Option<&'static Entry> {
    let alias = ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name));
    let name = alias.map_or(name, |(_, known)| known);
    entries().find(|entry| entry.name.eq_ignore_ascii_case(name))
}

pub fn is_reserved(name: &str) -> bool {
    is_among(name, &KEYWORDS) || find(name).is_some_and(Entry::is_reserved)
}

pub fn is_among(name: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(name))
}

/// Lists every built-in name, apart from those that are only topics of `help`.
pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    entries().filter(|entry| !matches!(entry.role, Role::Topic)).map(|entry| entry.name)
}

/// The words and functions, which may have a bracket after them.
pub fn callable<'a>() -> impl Iterator<Item = &'a str> {
    let takes_operand = |role| matches!(role, Role::Word(_) | Role::Function(_) | Role::Primes(_));
    entries().filter(move |entry| takes_operand(entry.role)).map(|entry| entry.name)
}

/// The entry that explains `name`, which may be an option, a strategy or a short form.
pub fn entry_for(name: &str) -> Option<&'static Entry> {
    let among = |words: &[&str]| is_among(name, words);
    find(name).or_else(|| {
        find(match () {
            () if among(&["r"]) => "roll",
            () if among(&["h"]) => "hold",
            () if among(&["svg", "picture", "pictures", "chart", "graph"]) => "plot",
            () if among(&PLOT_OPTIONS) || among(&PLOT_STYLES) => "plot",
            () if among(&["maria", "ben", "second"]) => "take",
            () if among(&["prime"]) => "primes",
            () if among(&["if", "comprehension"]) => "for",
            () if among(&["fractions", "decimals", "reals"]) => "numbers",
            () if among(&["conditional"]) => "else",
            () if among(&["definition", "define", "function", "recursion"]) => "definitions",
            () if among(&["strategy", "when"]) || among(&STRATEGIES) || among(&RULE_NAMES) => {
                "strategies"
            }
            () if among(&PIG_OPTIONS) || among(&["human"]) => "pig",
            () if among(&CANNON_OPTIONS) => "cannon",
            () if among(&KEYWORDS) => "numbers",
            () => return None,
        })
    })
}

/// Returns "did you mean ...?" if a candidate is within a typing mistake or two of `typed`.
pub fn suggest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let allowed = match typed.len() {
        ..=2 => 0,
        3..=5 => 1,
        6..=40 => 2,
        _ => return None,
    };
    let typed = typed.to_lowercase();
    let alike = candidates.into_iter().filter(|name| name.len().abs_diff(typed.len()) <= allowed);
    let distances = alike.map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name));
    let (distance, name) = distances.min_by_key(|&(distance, _)| distance)?;
    (distance <= allowed).then(|| format!("did you mean `{name}`?"))
}
