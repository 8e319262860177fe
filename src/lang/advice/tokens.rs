//! A statement as tokens, which unlike the grammar takes any text at all.

use std::ops::Range;

use crate::base::error::Span;
use crate::lang::builtins::{Form, Role};
use crate::lang::syntax::{is_name, is_name_character};
use crate::lang::words;

/// The longer come first.
const SYMBOLS: [&str; 25] = [
    "..=", "...", "===", "..", "**", "//", "<=", ">=", "==", "!=", "&&", "||", "<>", "=<", "=>",
    ":=", "+=", "-=", "*=", "/=", "<<", ">>", "++", "!!", "~=",
];
pub const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];
pub const JOINING_WORDS: [&str; 5] = ["for", "if", "else", "and", "or"];
const OPERATORS: [&str; 8] = ["+", "-", "*", "/", "//", "%", "^", "**"];

pub struct Tokens<'a> {
    text: &'a str,
    spans: Vec<Range<usize>>,
}

pub fn is_opener(token: &str) -> bool {
    matches!(token, "(" | "[" | "{")
}

pub fn is_closer(token: &str) -> bool {
    matches!(token, ")" | "]" | "}")
}

pub fn is_number(token: &str) -> bool {
    token.strip_prefix('.').unwrap_or(token).starts_with(|c: char| c.is_ascii_digit())
}

/// A name that could be a variable's.
pub fn is_plain_name(token: &str) -> bool {
    is_name(token)
        && !words::is_among(token, &JOINING_WORDS)
        && (!words::is_reserved(token) || words::is_among(token, &["ans", "true", "false"]))
}

pub fn role(token: &str) -> Option<Role> {
    words::find(token).map(|entry| entry.role)
}

/// Outside brackets, a comma between digits is part of the number.
fn number_length(text: &str, has_commas: bool) -> usize {
    let digits = |from: usize| {
        text.len() - text[from..].trim_start_matches(|c: char| c.is_ascii_digit() || c == '_').len()
    };
    let mut end = digits(0);
    let marks: &[&str] = &[",", ".", "e", "E", "e-", "e+", "E-", "E+"];
    while let Some(mark) = marks[usize::from(!has_commas)..].iter().find(|mark| {
        text[end..]
            .strip_prefix(**mark)
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    }) {
        end = digits(end + mark.len());
    }
    end
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut spans, mut depth) = (Vec::new(), 0usize);
        let mut rest = text.trim_start();
        while let Some(first) = rest.chars().next() {
            let length = match first {
                _ if is_number(rest) && !rest.starts_with("0x") => number_length(rest, depth == 0),
                _ if is_name_character(first) => {
                    rest.len() - rest.trim_start_matches(is_name_character).len()
                }
                '"' => rest[1..].find('"').map_or(rest.len(), |end| end + 2),
                _ => (SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)))
                    .map_or(first.len_utf8(), |symbol| symbol.len()),
            };
            let (token, start) = (&rest[..length], text.len() - rest.len());
            depth = (depth + usize::from(is_opener(token))).saturating_sub(is_closer(token).into());
            spans.push(start..start + length);
            rest = rest[length..].trim_start();
        }
        Self { text, spans }
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// Empty past the end.
    pub fn get(&self, at: usize) -> &'a str {
        self.spans.get(at).map_or("", |span| &self.text[span.clone()])
    }

    /// Empty at the start.
    pub fn before(&self, at: usize) -> &'a str {
        at.checked_sub(1).map_or("", |before| self.get(before))
    }

    pub fn iter(&self) -> impl Iterator<Item = &'a str> {
        (0..self.len()).map(|at| self.get(at))
    }

    /// The blanks before a token.
    pub fn gap(&self, at: usize) -> &'a str {
        let start = at.checked_sub(1).map_or(0, |before| self.spans[before].end);
        &self.text[start..self.spans.get(at).map_or(self.text.len(), |span| span.start)]
    }

    /// Whether there is a token at `at`, with no blank between it and the one before.
    pub fn touches(&self, at: usize) -> bool {
        (1..self.len()).contains(&at) && self.gap(at).is_empty()
    }

    fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        let end = self.spans.get(tokens.end - 1).map_or(self.text.len() + 1, |last| last.end);
        self.spans[tokens.start].start..end
    }

    pub fn text_of(&self, tokens: Range<usize>) -> &'a str {
        &self.text[self.bytes(tokens)]
    }

    /// The token after the last stands for the end of the text.
    pub fn overlap(&self, tokens: Range<usize>, span: Span) -> bool {
        let bytes = self.bytes(tokens);
        span.start() < bytes.end && span.end() > bytes.start
    }

    /// The text with `ours` in place of some tokens, and where `ours` ends in it.
    pub fn splice(&self, tokens: Range<usize>, ours: &str) -> (String, usize) {
        let bytes = self.bytes(tokens);
        let mut text = self.text[..bytes.start].to_owned();
        let append = |text: &mut String, piece: &str| {
            if text.ends_with(is_name_character) && piece.starts_with(is_name_character) {
                text.push(' ');
            }
            let is_spaced = text.is_empty() || text.ends_with(' ');
            text.push_str(if is_spaced { piece.trim_start_matches(' ') } else { piece });
        };
        append(&mut text, ours);
        let end = text.len();
        append(&mut text, &self.text[bytes.end..]);
        (text, end)
    }

    /// Whether the statement makes `name` a loop's variable, a function or a parameter.
    pub fn binds(&self, name: &str) -> bool {
        let heading = self.group_end(1).filter(|&end| self.get(1) == "(" && self.get(end) == "=");
        (0..self.len()).any(|at| {
            self.get(at) == name
                && (at < heading.unwrap_or(0) || self.before(at).eq_ignore_ascii_case("for"))
        })
    }

    /// The bracket that is open at a token.
    pub fn opener_around(&self, at: usize) -> Option<usize> {
        (0..at).rev().find(|&open| self.group_end(open).is_some_and(|end| end > at))
    }

    /// Just past the bracket that closes the one at `at`.
    pub fn group_end(&self, at: usize) -> Option<usize> {
        let mut depth = 0;
        let closes = |&next: &usize| {
            depth += i32::from(is_opener(self.get(next))) - i32::from(is_closer(self.get(next)));
            depth == 0
        };
        is_opener(self.get(at)).then(|| (at..self.len()).find(closes))?.map(|close| close + 1)
    }

    /// The end of a number, a name, a call or a bracket, with the brackets that touch it.
    pub fn term_end(&self, at: usize) -> Option<usize> {
        let token = self.get(at);
        let word_end = |end| Some(end).filter(|_| self.get(end) == "(" && self.touches(end));
        let mut end = match role(token) {
            Some(Role::Word(_)) => word_end(at + 1)?,
            Some(Role::Step(_)) => word_end(at + 2)?,
            _ if is_number(token) || token.starts_with('"') => return Some(at + 1),
            _ if is_plain_name(token) => at + 1,
            _ => self.group_end(at)?,
        };
        while self.touches(end) && matches!(self.get(end), "(" | "[") {
            end = self.group_end(end)?;
        }
        Some(end)
    }

    /// The end of terms with signs, joined by arithmetic operators.
    pub fn arithmetic_end(&self, at: usize) -> Option<usize> {
        let signed_end =
            |at: usize| self.term_end((at..).find(|&at| !matches!(self.get(at), "+" | "-"))?);
        let mut end = signed_end(at)?;
        while let Some(next) =
            OPERATORS.contains(&self.get(end)).then(|| signed_end(end + 1)).flatten()
        {
            end = next;
        }
        Some(end)
    }

    /// The end of a word that gives a number, such as `sum primes < 10`, before a token that `stops`.
    pub fn word_end(&self, at: usize, stops: impl Fn(usize) -> bool) -> Option<usize> {
        let compares = |at| {
            COMPARISONS.contains(&self.get(at)) && !self.before(at).eq_ignore_ascii_case("primes")
        };
        let ends = |at| {
            stops(at)
                || compares(at)
                || self.get(at) == ","
                || words::is_among(self.get(at), &JOINING_WORDS)
        };
        matches!(role(self.get(at)), Some(Role::Word(Form::Fold(_)) | Role::Step(_)))
            .then(|| self.run_end(at, ends))?
    }

    /// The end of at least one token: a closing bracket, or outside brackets a token that `stops`.
    pub fn run_end(&self, at: usize, stops: impl Fn(usize) -> bool) -> Option<usize> {
        let mut end = at;
        while end < self.len() && !is_closer(self.get(end)) && !stops(end) {
            end = if is_opener(self.get(end)) { self.group_end(end)? } else { end + 1 };
        }
        (end > at).then_some(end)
    }
}
