//! Finds terms, brackets and arithmetic among the tokens of a statement that may not parse.

use std::ops::Range;

use crate::base::error::Span;
use crate::lang::builtins::{Form, Role};
use crate::lang::syntax::{
    self, is_closer, is_name, is_name_character, is_opener, starts_with_number,
};
use crate::lang::words;

pub const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];
pub const JOINING_WORDS: [&str; 5] = ["for", "if", "else", "and", "or"];
pub const OPERATORS: [&str; 8] = ["+", "-", "*", "/", "//", "%", "^", "**"];

pub struct Tokens<'a> {
    text: &'a str,
    spans: Vec<Range<usize>>,
}

/// Whether the token could be a variable's name.
pub fn is_plain_name(token: &str) -> bool {
    is_name(token)
        && !words::is_among(token, &JOINING_WORDS)
        && (!words::is_reserved(token) || words::is_among(token, &["ans", "true", "false"]))
}

pub fn role(token: &str) -> Option<Role> {
    words::find(token).map(|entry| entry.role)
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, spans: syntax::lex(text).map(|it| it.span.start()..it.span.end()).collect() }
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// The token at an index, or "" past the end.
    pub fn get(&self, at: usize) -> &'a str {
        self.spans.get(at).map_or("", |span| &self.text[span.clone()])
    }

    /// The token before an index, or "" at the start.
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

    /// Whether the tokens and the span share a byte. The index after the last is the end of the text.
    pub fn overlap(&self, tokens: Range<usize>, span: Span) -> bool {
        let bytes = self.bytes(tokens);
        span.start() < bytes.end && span.end() > bytes.start
    }

    /// The text with `ours` in place of some tokens, and the bytes of it that `ours` takes.
    pub fn splice(&self, tokens: Range<usize>, ours: &str) -> (String, Range<usize>) {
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
        (text, bytes.start..end)
    }

    /// Whether the statement makes `name` a loop's variable, a function or a parameter.
    pub fn binds(&self, name: &str) -> bool {
        let heading = self.group_end(1).filter(|&end| self.get(1) == "(" && self.get(end) == "=");
        let is_loop_name = |at: usize| {
            let mut firsts = (0..=at).rev().step_by(2);
            firsts
                .find(|&it| self.before(it) != ",")
                .is_some_and(|it| self.before(it).eq_ignore_ascii_case("for"))
        };
        (0..self.len())
            .any(|at| self.get(at) == name && (at < heading.unwrap_or(0) || is_loop_name(at)))
    }

    /// The bracket that is open at a token.
    pub fn opener_around(&self, at: usize) -> Option<usize> {
        (0..at).rev().find(|&open| self.group_end(open).is_some_and(|end| end > at))
    }

    /// The index just past the bracket that closes the one at `at`.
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
            _ if starts_with_number(token) || token.starts_with('"') => return Some(at + 1),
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

    /// The end of arithmetic with no blank in it outside brackets, such as `p*q` or `2n`.
    pub fn unspaced_end(&self, at: usize) -> Option<usize> {
        let is_operand =
            |it| starts_with_number(it) || is_plain_name(it) || is_opener(it) || it == "!";
        let goes_on = |next| {
            let is_operator = OPERATORS.contains(&self.get(next)) && self.touches(next + 1);
            (next == at || self.touches(next)) && (is_operator || is_operand(self.get(next)))
        };
        self.run_end(at, |next| !goes_on(next)).max(self.term_end(at))
    }

    /// The end of arithmetic whose last operand may be a word that gives a number, as in
    /// `2 * sum primes < 10`. The word's operand ends before a token that `stops`.
    pub fn number_end(&self, at: usize, stops: impl Fn(usize) -> bool) -> Option<usize> {
        let arithmetic = self.arithmetic_end(at);
        let at = match arithmetic {
            Some(end) if OPERATORS.contains(&self.get(end)) => end + 1,
            Some(end) => return Some(end),
            None => at,
        };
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
            .then(|| self.run_end(at, ends))
            .flatten()
            .or(arithmetic)
    }

    /// The end of one or more tokens. They end at a closing bracket, or at a token that `stops`
    /// outside any bracket of their own.
    pub fn run_end(&self, at: usize, stops: impl Fn(usize) -> bool) -> Option<usize> {
        let mut end = at;
        while end < self.len() && !is_closer(self.get(end)) && !stops(end) {
            end = if is_opener(self.get(end)) { self.group_end(end)? } else { end + 1 };
        }
        (end > at).then_some(end)
    }
}
