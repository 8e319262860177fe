//! Turns what people bring from other systems into our spelling, as the hint of a failed statement.
//!
//! The statement is rewritten where it fails, by the rows of `table` and the rules of `slips`,
//! until it parses and calls no foreign function. What cannot be mended keeps the hint that it had.

mod fitting;
mod pattern;
mod slips;
mod table;
#[cfg(test)]
mod tests;
mod tokens;

use std::ops::Range;

use pattern::Pattern;
use tokens::Tokens;

use crate::app::session::{GameKind, Names};
use crate::base::control::Control;
use crate::base::error::{Error, Result, Span, clip};
use crate::lang::names::Lookup;

/// A longer statement was not typed by hand.
const MAX_BYTES: usize = 600;
/// Of a longer statement, only the part that changes is shown.
const MAX_SHOWN: usize = 160;
const MAX_REWRITES: usize = 48;

/// The surroundings of the statement that failed.
pub struct Situation<'a> {
    pub names: &'a Names,
    pub control: &'a Control,
    /// The game that the prompt shows.
    pub game: Option<GameKind>,
    /// Whether a text would be understood in the statement's place.
    pub parse: &'a dyn Fn(&str) -> Result<()>,
}

/// One change to a statement.
struct Rewrite {
    /// The tokens that go.
    tokens: Range<usize>,
    /// None if there is only the note to offer.
    ours: Option<String>,
    note: Option<String>,
    /// Whether what goes is wrong even in a statement that parses, as a foreign function is.
    is_foreign: bool,
}

/// Gives the error of the statement `text` a better hint, if one is known.
#[cold]
pub fn advise(error: Error, text: &str, situation: &Situation) -> Error {
    let place = error.origin().or(error.span().map(|span| (text, span)));
    let hint = place
        .filter(|(text, _)| error.is_refusal() && text.len() <= MAX_BYTES)
        .and_then(|(text, span)| Adviser::new(situation).hint(text, span));
    // A search that was cut short may have left the statement half mended.
    error.maybe_help(hint.filter(|_| situation.control.check().is_ok()))
}

/// What to write in place of a foreign function, for someone who gives only its name.
pub fn about(name: &str) -> Option<String> {
    Pattern::all().iter().find_map(|pattern| pattern.describe(name))
}

struct Adviser<'a> {
    situation: &'a Situation<'a>,
    rewrites_left: usize,
}

impl<'a> Adviser<'a> {
    fn new(situation: &'a Situation) -> Self {
        Self { situation, rewrites_left: MAX_REWRITES }
    }

    fn hint(&mut self, text: &str, error: Span) -> Option<String> {
        let (tokens, parses) = (Tokens::new(text), self.parse_error(text).is_none());
        let mut partial = None;
        for rewrite in self.rewrites(&tokens, Some(error), parses) {
            let Some(ours) = &rewrite.ours else { return partial.or(rewrite.note) };
            let theirs = clip(tokens.text_of(rewrite.tokens.clone()));
            let local = format!("in place of `{theirs}`, write `{}`", clip(ours.trim()));
            let (changed, end) = tokens.splice(rewrite.tokens.clone(), ours);
            let mut notes = Vec::from_iter(rewrite.note.clone());
            if let Some(whole) = self.mend(&changed, &mut notes) {
                let whole = whole.trim().lines().map(str::trim).collect::<Vec<_>>().join(" ");
                let offer =
                    if whole.len() <= MAX_SHOWN { format!("write `{whole}`") } else { local };
                notes.dedup();
                return Some([vec![offer], notes].concat().join("; "));
            }
            // The change is right if the statement now fails well after it, for another reason.
            if self.parse_error(&changed).is_some_and(|error| error.start() > end + 1) {
                partial = partial.or(Some(local).filter(|_| !ours.is_empty()));
            }
        }
        let is_call = text[error.end()..].starts_with(['(', '[']);
        let name = error.of(text);
        partial.or_else(|| about(name).filter(|_| is_call && self.is_free(&tokens, name)))
    }

    /// The statement with all that is foreign rewritten, if it then parses.
    fn mend(&mut self, text: &str, notes: &mut Vec<String>) -> Option<String> {
        self.rewrites_left = self.rewrites_left.checked_sub(1)?;
        let (tokens, error) = (Tokens::new(text), self.parse_error(text));
        for rewrite in self.rewrites(&tokens, error, error.is_none()) {
            let Some(ours) = &rewrite.ours else { continue };
            if let Some(mended) = self.mend(&tokens.splice(rewrite.tokens, ours).0, notes) {
                notes.extend(rewrite.note);
                return Some(mended);
            }
        }
        error.is_none().then(|| text.into())
    }

    fn parse_error(&self, text: &str) -> Option<Span> {
        (self.situation.parse)(text).err().map(|error| error.span().unwrap_or_default())
    }

    /// The changes that bear on the error, or all of them; the leftmost first.
    fn rewrites(&self, tokens: &Tokens, error: Option<Span>, parses: bool) -> Vec<Rewrite> {
        let is_free = |name: &str| self.is_free(tokens, name);
        let is_call_head = |name: &str| Pattern::all().iter().any(|it| it.is_call_of(name));
        let rows: Vec<_> =
            Pattern::all().iter().filter(|it| it.may_match(tokens, self.situation.game)).collect();
        let mut found = Vec::new();
        for start in (0..tokens.len()).take_while(|_| self.situation.control.check().is_ok()) {
            found
                .extend(rows.iter().filter_map(|pattern| pattern.rewrite(tokens, start, &is_free)));
            found.extend(slips::rewrite(tokens, start, &is_free, &is_call_head));
        }
        found.retain(|Rewrite { tokens: range, is_foreign, .. }| {
            // A parser often notices a foreign word only at the token after it.
            let reach = if parses { range.clone() } else { range.start..range.end + 1 };
            (*is_foreign || !parses) && error.is_none_or(|error| tokens.overlap(reach, error))
        });
        found
    }

    /// Whether the user has given the name no meaning, in the session or in this statement.
    fn is_free(&self, tokens: &Tokens, name: &str) -> bool {
        let names = self.situation.names;
        names.variable(name).is_none() && names.definition(name).is_none() && !tokens.binds(name)
    }
}
