//! Turns what people bring from other systems into our spelling, as the hint of a failed statement.
//!
//! The statement is rewritten where it fails, by the rules of `slips` and the rows of `table`,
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
use tokens::{Tokens, role};

use crate::base::error::{Error, Span, clip};
use crate::lang::builtins::Role;
use crate::lang::names::Found;
use crate::lang::readings::{MAX_SHOWN, Reading, Situation, offer};

/// A longer statement was not typed by hand, and gets no advice.
const MAX_BYTES: usize = 600;
const MAX_REWRITES: usize = 48;

const FROM_ONE: &str = "positions count from 1, so Python's `xs[i]` is `xs[i + 1]`";

/// One change to a statement.
struct Rewrite {
    /// The tokens to replace.
    tokens: Range<usize>,
    /// Our spelling for each [`Reading`], or one for both, or none if there is only a note.
    ours: Vec<String>,
    note: Option<String>,
    /// Whether the tokens are wrong even in a statement that parses, as a foreign function is.
    is_foreign: bool,
}

/// Gives the error of the statement `text` a better hint, if one is known.
#[cold]
pub fn advise(error: Error, text: &str, situation: &Situation) -> Error {
    let place = error.origin().or(error.span().map(|span| (text, span)));
    let hint = place
        .filter(|(text, _)| error.is_refusal() && text.len() <= MAX_BYTES)
        .and_then(|(text, span)| situation.hint(text, span));
    // A search that was cut short may have left the statement half mended.
    error.maybe_help(hint.filter(|_| situation.control.check().is_ok()))
}

/// What to write in place of a foreign function, for someone who gives only its name.
pub fn about(name: &str) -> Option<String> {
    Pattern::all().iter().find_map(|pattern| pattern.describe(name))
}

/// The state of the search for one reading of a statement.
struct Search {
    reading: Reading,
    rewrites_left: usize,
    notes: Vec<String>,
}

impl Situation<'_> {
    fn hint(&self, text: &str, error: Span) -> Option<String> {
        let (tokens, parses) = (Tokens::new(text), self.parse_error(text).is_none());
        let mut searches = [Reading::Likely, Reading::Literal].map(|reading| Search {
            reading,
            rewrites_left: MAX_REWRITES,
            notes: Vec::new(),
        });
        // A statement that was refused for its two readings may hold foreign words as well.
        if parses && text.len() <= MAX_SHOWN && self.spelled_out(text, Reading::Likely) != text {
            let [a, b] =
                searches.each_mut().map(|it| self.mend(&self.spelled_out(text, it.reading), it));
            return Some(offer([a?, b?]));
        }
        let name = error.of(text);
        let general = about(name)
            .filter(|_| text[error.end()..].starts_with(['(', '[']) && self.is_free(&tokens, name));
        if general.is_some() && slips::indexes_from_zero(&tokens) {
            return general.map(|general| format!("{general}; {FROM_ONE}"));
        }
        let mut partial = None;
        for rewrite in self.rewrites(&tokens, Some(error), parses) {
            let Some(ours) = rewrite.ours.first() else { return partial.or(rewrite.note) };
            let theirs = clip(tokens.text_of(rewrite.tokens.clone()));
            let spellings = rewrite.ours.iter().map(|ours| clip(ours.trim()).into());
            let local = format!("in place of `{theirs}`, {}", offer(spellings));
            if let [Some(a), Some(b)] =
                searches.each_mut().map(|it| self.apply(&tokens, &rewrite, it))
            {
                let offer = if a.len() <= MAX_SHOWN { offer([a, b]) } else { local };
                let mut parts = vec![offer];
                for note in searches[0].notes.drain(..).rev() {
                    parts.extend((!parts.contains(&note)).then_some(note));
                }
                return Some(parts.join("; "));
            }
            // The change is right if the statement then parses, or fails well after it.
            let (changed, bytes) = tokens.splice(rewrite.tokens.clone(), ours);
            if self.parse_error(&changed).is_none_or(|error| error.start() > bytes.end + 1) {
                partial = partial.or(Some(local).filter(|_| !ours.is_empty()));
            }
        }
        partial.or(general)
    }

    /// Makes one change, and mends the rest of the statement.
    fn apply(&self, tokens: &Tokens, rewrite: &Rewrite, search: &mut Search) -> Option<String> {
        search.rewrites_left = search.rewrites_left.checked_sub(1)?;
        let ours = rewrite.ours.get(search.reading as usize).or(rewrite.ours.first())?;
        let (changed, bytes) = tokens.splice(rewrite.tokens.clone(), ours);
        // Our own operators mean what the grammar says, whatever they have landed next to.
        let mended = self.mend(&self.resolve(&changed, bytes, Reading::Literal), search)?;
        search.notes.extend(rewrite.note.clone());
        Some(mended)
    }

    /// The statement with all that is foreign rewritten, if it then parses.
    fn mend(&self, text: &str, search: &mut Search) -> Option<String> {
        let (tokens, error) = (Tokens::new(text), self.parse_error(text));
        let rewrites = self.rewrites(&tokens, error, error.is_none());
        rewrites.iter().find_map(|rewrite| self.apply(&tokens, rewrite, search)).or_else(|| {
            let is_foreign_call = |at| {
                let (name, is_step) =
                    (tokens.get(at), matches!(role(tokens.before(at)), Some(Role::Step(_))));
                tokens.get(at + 1) == "("
                    && !is_step
                    && Pattern::is_function(name)
                    && self.is_free(&tokens, name)
            };
            let is_ours = error.is_none() && !(0..tokens.len()).any(is_foreign_call);
            is_ours.then(|| self.spelled_out(text, search.reading))
        })
    }

    fn parse_error(&self, text: &str) -> Option<Span> {
        self.parse(text).err().map(|error| error.span().unwrap_or_default())
    }

    /// The changes that bear on the error, or all of them if there is none; the leftmost first.
    fn rewrites(&self, tokens: &Tokens, error: Option<Span>, parses: bool) -> Vec<Rewrite> {
        let is_free = |name: &str| self.is_free(tokens, name);
        let rows: Vec<_> =
            Pattern::all().iter().filter(|it| it.may_match(tokens, self.game)).collect();
        let mut found = Vec::new();
        for start in (0..tokens.len()).take_while(|_| self.control.check().is_ok()) {
            found.extend(slips::residues(tokens, start, &is_free));
            found.extend(rows.iter().filter_map(|row| row.rewrite(tokens, start, &is_free)));
            found.extend(slips::rewrite(tokens, start, &is_free));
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
        let names = self.names;
        matches!(names.value(name), Found::Nothing)
            && names.definition(name).is_none()
            && !tokens.binds(name)
    }
}
