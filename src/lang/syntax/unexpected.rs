//! Says what does not fit the grammar, and guesses what was meant.

use super::grammar::Grammar;
use super::token::{is_name_character, name, starts_with_digit};
use crate::base::error::{Error, Span, clip};
use crate::lang::builtins::{Entry, Role};
use crate::lang::words;

const RANGE_HINT: &str = "a range is `3..100`, with both ends included; `3..` is endless";

impl<'a> Grammar<'a> {
    /// The next token for an error to mark: a run of letters and digits, or else one character.
    pub fn next_token(self, input: &str) -> Span {
        let start = input.trim_ascii_start();
        let run = start.len() - start.trim_start_matches(is_name_character).len();
        let length = run.max(start.chars().next().map_or(0, char::len_utf8));
        Span::new(self.offset(start), self.offset(start) + length)
    }

    #[cold]
    pub fn unexpected(self, input: &'a str, expected: &str) -> Error {
        let span = self.next_token(input);
        let token = span.of(self.text);
        if let Some(error) = self.misused_name(span) {
            return error;
        }
        let found = if token.is_empty() {
            "but the statement ends here".into()
        } else {
            format!("found `{}`", clip(token))
        };
        let hint = self
            .habit(span)
            .or_else(|| words::suggest(token, expected.split('`').skip(1).step_by(2)))
            .or_else(|| self.usage(span));
        Error::new(format!("expected {expected}, {found}")).maybe_help(hint).at(span)
    }

    /// The run of letters and digits that comes before `span`.
    fn previous_token(self, span: Span) -> Span {
        let before = self.text[..span.start()].trim_ascii_end();
        Span::new(before.trim_end_matches(is_name_character).len(), before.len())
    }

    /// Explains a name that an operand follows, as in `prmes 3..100` or `sqrt 4`.
    fn misused_name(self, next: Span) -> Option<Error> {
        let rest = &self.text[next.start()..];
        if !self.starts_operand(rest) && !rest.starts_with('"') {
            return None;
        }
        let first = self.next_token(self.text);
        [self.previous_token(next), first]
            .into_iter()
            .filter(|span| span.end() <= next.start())
            .find_map(|span| {
                let (_, typed) = name(span.of(self.text))
                    .ok()
                    .filter(|(_, typed)| !words::is_reserved(typed))?;
                let error = match words::find(typed) {
                    Some(entry)
                        if entry.is_function() && !self.text[span.end()..].starts_with('(') =>
                    {
                        Error::new(format!("`{typed}` is a function, whose `(` touches its name"))
                            .help(entry.usage_hint())
                    }
                    Some(_) => return None,
                    None if self.text[span.end()..].trim_ascii_start().starts_with('=')
                        || self.text[span.end()..].starts_with('(') =>
                    {
                        return None;
                    }
                    None => {
                        let suggestion = words::suggest(typed, words::names());
                        // In `n mod 3`, the name to blame is the second one.
                        let begins_statement = span == first
                            && span == self.previous_token(next)
                            && !name(rest).is_ok_and(|(_, next)| words::find(next).is_none());
                        let hint = suggestion.or_else(|| {
                            begins_statement.then(|| "`help` lists the words".into())
                        })?;
                        Error::new(format!("`{}` is not a word of the language", clip(typed)))
                            .help(hint)
                    }
                };
                Some(error.at(span))
            })
    }

    /// Returns a hint for a spelling that is usual in another language, or on paper.
    fn habit(self, span: Span) -> Option<String> {
        let rest = &self.text[span.start()..];
        let before = &self.text[..span.start()];
        if let Some(joined) = [rest, rest.trim_start_matches('\'')]
            .into_iter()
            .filter(|rest| starts_with_digit(rest))
            .find_map(|rest| self.grouped_digits(rest))
        {
            let or_items =
                if before.contains(['[', '(']) { ", or put commas between items" } else { "" };
            return Some(format!("write `{joined}` for one number{or_items}"));
        }
        let follows_number = before.ends_with(|c: char| c.is_ascii_digit() || c == ')');
        let starts = |forms: &[&str]| forms.iter().any(|form| rest.starts_with(form));
        let Some(next) = rest.chars().next() else {
            return before.ends_with("..=").then(|| RANGE_HINT.into());
        };
        let hint = match next {
            _ if starts(&["...", "…"]) => "a range has two dots, as in `3..100`",
            _ if starts(&[".."]) || before.trim_ascii_end().ends_with("..") => RANGE_HINT,
            '=' if !before.ends_with(['+', '-', '*', '/', '%', '^']) => "write `==` to compare",
            '\'' | '‘' | '’' => "text goes in double quotes",
            '"' if keyword_at_start(self.text, "print") => {
                "put a comma between the things to print"
            }
            '°' => "`°` ends the argument of `sin`, `cos` or `tan`, or a cannon's angle",
            '\\' => "a backslash joins two lines only at the very end of the first",
            '/' if before.trim_ascii().is_empty() => "a comment starts with `#`",
            '>' if before.trim_ascii().is_empty() => "leave out the prompt's `>`",
            '\0' => {
                "this looks like a binary file, or UTF-16 without a byte-order mark: save the script as UTF-8"
            }
            ')' | ']' if !before.contains(['(', '[']) => "no bracket is open here",
            '[' if before.trim_ascii_end().ends_with([')', ']']) => {
                "an index touches what it indexes, as in `xs[1][2]`"
            }
            ',' if keyword_at_start(self.text, "fire") => "write a shot as in `fire 45 3.2`",
            ',' if before.contains('(') && !before.contains(')') => {
                "a list has square brackets, and the `(` of `max(3, 5)` touches its name"
            }
            _ if keyword_at_start(rest, "for") => {
                "a comprehension has square brackets and one item, as in `[n^2 for n in 1..5]`"
            }
            _ if keyword_at_start(rest, "if") => {
                "a conditional begins with its value, as in `1 if n < 2 else n`"
            }
            _ if keyword_at_start(rest, "else") && before.contains('[') => {
                "after `for`, a conditional needs parentheses"
            }
            '(' | 'a'..='z'
                if follows_number && span.of(self.text).len() == 1 && self.command().is_none() =>
            {
                "to multiply, write `*`"
            }
            _ => return None,
        };
        Some(hint.into())
    }

    fn command(self) -> Option<&'static Entry> {
        let (rest, first) = name(self.text).ok()?;
        let entry = words::find(first).filter(|entry| matches!(entry.role, Role::Command(_)))?;
        let game = name(rest)
            .ok()
            .filter(|_| entry.name == "play")
            .and_then(|(_, game)| words::find(game))
            .filter(|game| matches!(game.role, Role::Topic));
        game.or(Some(entry))
    }

    /// Returns the usage of the word just before `span`, or else of the statement's first word.
    fn usage(self, span: Span) -> Option<String> {
        let previous = words::find(self.previous_token(span).of(self.text))
            .filter(|entry| entry.is_reserved() && entry.is_operand());
        let first = || words::find(self.next_token(self.text).of(self.text));
        previous.or(self.command()).or_else(first).map(Entry::usage_hint)
    }
}

fn keyword_at_start(text: &str, word: &str) -> bool {
    name(text).is_ok_and(|(_, found)| found.eq_ignore_ascii_case(word))
}
