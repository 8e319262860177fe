//! Matches a row of the table against a statement, and fills in our spelling.

use std::sync::LazyLock;

use super::Rewrite;
use super::fitting::fit;
use super::table::{Row, Scope, TABLE};
use super::tokens::{JOINING_WORDS, Tokens, is_plain_name};
use crate::lang::builtins::Entry;
use crate::lang::readings::with_inverses;
use crate::lang::syntax::{self, Binding, is_closer, is_name, is_opener, starts_with_number};
use crate::lang::words;

enum Part {
    /// Any one of these tokens.
    Literal(Vec<&'static str>),
    Hole(&'static str),
}

pub struct Pattern {
    row: &'static Row,
    parts: Vec<Part>,
}

fn is_hole(token: &str) -> bool {
    matches!(token.as_bytes(), [b'A'..=b'Z'])
}

/// `EulerPhi` and `euler_phi` are both spellings of `eulerphi`, and `**` is one of `^`.
fn is_spelling_of(typed: &str, literal: &str) -> bool {
    let bare = typed.bytes().filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase());
    typed.eq_ignore_ascii_case(literal)
        || bare.eq(literal.bytes())
        || (typed, literal) == ("**", "^")
}

impl Part {
    fn accepts(&self, typed: &str) -> bool {
        let Self::Literal(literals) = self else { return false };
        literals.iter().any(|it| is_spelling_of(typed, it))
    }

    fn opens(&self) -> bool {
        self.accepts("(") || self.accepts("[")
    }
}

impl Pattern {
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Pattern>> =
            LazyLock::new(|| TABLE.iter().copied().flatten().map(Pattern::new).collect());
        &ALL
    }

    fn new(row: &'static Row) -> Self {
        let (tokens, mut parts) = (Tokens::new(row.theirs), Vec::new());
        let is_bar = |at| {
            tokens.get(at) == "|"
                && tokens.touches(at)
                && !is_hole(tokens.get(at + 1))
                && is_name(tokens.get(at + 1))
        };
        for (at, token) in tokens.iter().enumerate() {
            match parts.last_mut() {
                _ if is_bar(at) => {}
                Some(Part::Literal(literals)) if is_bar(at - 1) => literals.push(token),
                _ if is_hole(token) => parts.push(Part::Hole(token)),
                _ => parts.push(Part::Literal(vec![token])),
            }
        }
        Self { row, parts }
    }

    /// A quick test that rules out most rows: the game, and whether their words occur at all.
    pub fn may_match(&self, tokens: &Tokens, game: Option<&str>) -> bool {
        let occurs = |part: &Part| match part {
            Part::Literal(_) if !part.opens() && !part.accepts(")") => {
                tokens.iter().any(|it| part.accepts(it))
            }
            _ => true,
        };
        !matches!(self.row.scope, Scope::During(kind) if Some(kind) != game)
            && self.parts.iter().all(occurs)
    }

    /// Whether any row is about a foreign function of this name.
    pub fn is_function(name: &str) -> bool {
        Self::all().iter().any(|pattern| pattern.is_call_of(name))
    }

    fn is_call_of(&self, name: &str) -> bool {
        matches!(&self.parts[..], [head, bracket, ..] if head.accepts(name) && bracket.opens())
            && is_name(name)
            && !is_ours(name)
    }

    /// The row in general terms, if it is about a foreign function of this name.
    pub fn describe(&self, name: &str) -> Option<String> {
        let Row { theirs, ours, note, .. } = self.row;
        let arguments = &theirs[theirs.find('(').filter(|_| {
            theirs.ends_with(')') && self.is_call_of(name) && !self.row.is_special_case
        })?..];
        match ours {
            Some(ours) => Some(format!("in place of `{name}{arguments}`, write `{ours}`")),
            None => note.map(|note| note.replace('$', name)),
        }
    }

    /// What the row makes of the tokens from `start` on, if it matches them.
    pub fn rewrite(
        &self,
        tokens: &Tokens,
        start: usize,
        is_free: &dyn Fn(&str) -> bool,
    ) -> Option<Rewrite> {
        let is_whole = self.row.scope != Scope::Anywhere;
        if is_whole && start > 0 {
            return None;
        }
        let (mut at, mut holes, mut is_foreign) = (start, Vec::new(), false);
        // Mathematica's brackets and braces pass for parentheses, once a name has begun a call.
        let mut in_call = false;
        for (index, part) in self.parts.iter().enumerate() {
            let (token, next) = (tokens.get(at), self.parts.get(index + 1));
            if let Part::Hole(hole) = part {
                let end = hole_end(hole, tokens, at, next, is_whole)?;
                holes.extend((end > at).then(|| (*hole, tokens.text_of(at..end).to_owned())));
                at = end;
                continue;
            }
            let is_any_bracket =
                part.accepts("(") && is_opener(token) || part.accepts(")") && is_closer(token);
            if !(part.accepts(token) || in_call && is_any_bracket) {
                return None;
            }
            let calls = is_name(token) && next.is_some_and(Part::opens);
            let is_lone_word = match is_whole {
                true => next.is_none() && holes.is_empty(),
                false => self.parts.len() == 1 && self.row.ours.is_none(),
            };
            if calls && !tokens.touches(at + 1) && tokens.get(at + 1) != "(" {
                return None;
            }
            if (calls || is_lone_word) && is_name(token) {
                // With an argument, `phi` is no constant.
                (calls || tokens.term_end(at + 1).is_none()).then_some(())?;
                is_free(token).then_some(())?;
                // Mathematica's `Log[2, 8]` has a name of ours, but its arguments in another order.
                is_foreign |= !is_ours(token) || next.is_some_and(|next| next.accepts("["));
            }
            in_call |= calls;
            at += 1;
        }
        if is_whole && at < tokens.len() {
            return None;
        }
        self.check_values(&mut holes)?;
        let mut note = self.row.note.map(|note| note.replace('$', tokens.get(start)));
        let ours = self.row.ours.map(|ours| {
            let mut filled = fill(ours, &holes, tokens);
            if self.row.is_modular {
                (filled, note) = modular(filled);
            }
            let stands_as_it_is = is_whole || holes.is_empty() || syntax::rule(ours).is_err();
            if stands_as_it_is {
                filled
            } else {
                fit(&filled, tokens.before(start), tokens.get(at))
            }
        });
        Some(Rewrite { tokens: start..at, ours: Vec::from_iter(ours), note, is_foreign })
    }

    /// Fails if the row does not hold for the literals in its holes.
    fn check_values(&self, holes: &mut [(&str, String)]) -> Option<()> {
        let estimate = |text: &str| syntax::rule(text).map_or(f64::NAN, |it| it.estimate(text));
        let mut values: Vec<_> = holes.iter().map(|(_, text)| estimate(text)).collect();
        if self.row.ignores_sign && values[0] < 0.0 {
            (holes[0].1, values[0]) = (format!("abs({})", holes[0].1), -values[0]);
        }
        (self.row.holds)(&values).then_some(())
    }
}

/// The remainder with inverses in place of its fractions, and a note if a `/` has gone.
pub fn modular(remainder: String) -> (String, Option<String>) {
    let divisions = remainder.matches('/').count();
    let ours = with_inverses(remainder);
    let note = "that divides by way of the modular inverse; for an ordinary quotient, keep the `/`";
    let note = (ours.matches('/').count() < divisions).then(|| note.into());
    (ours, note)
}

/// Whether the language itself has a use for the name before a bracket.
fn is_ours(name: &str) -> bool {
    words::is_reserved(name) || words::find(name).is_some_and(Entry::is_function)
}

/// Where a hole that starts at `at` ends. The header of `table` says what each letter stands for.
fn hole_end(
    hole: &str,
    tokens: &Tokens,
    at: usize,
    next: Option<&Part>,
    is_whole: bool,
) -> Option<usize> {
    let is_next = |at| next.is_some_and(|next| next.accepts(tokens.get(at)));
    let leaves_phrase =
        |at| next.is_none() && !is_whole && words::is_among(tokens.get(at), &JOINING_WORDS);
    match hole {
        "M" | "N" => is_plain_name(tokens.get(at)).then_some(at + 1),
        "K" | "L" => starts_with_number(tokens.get(at)).then_some(at + 1),
        "E" => tokens
            .run_end(at, |at| tokens.get(at) == "," || leaves_phrase(at))
            .is_none()
            .then_some(at),
        "T" => tokens.term_end(at),
        "U" | "V" => tokens.unspaced_end(at),
        "A" | "B" | "C" => tokens.arithmetic_end(at),
        "W" => tokens.number_end(at, is_next),
        "S" => tokens.run_end(at, is_next),
        _ => tokens.run_end(at, |at| is_next(at) || tokens.get(at) == "," || leaves_phrase(at)),
    }
}

/// Our spelling with the user's own text in its holes.
fn fill(ours: &str, holes: &[(&str, String)], statement: &Tokens) -> String {
    let variable = syntax::unused_name(statement.text_of(0..statement.len()));
    let (template, mut filled, mut at) = (Tokens::new(ours), String::new(), 0);
    while at < template.len() {
        let (token, before) = (template.get(at), template.before(at));
        filled += template.gap(at);
        at += 1;
        match holes.iter().find(|(hole, _)| *hole == token).map(|(_, typed)| typed) {
            None => filled += if token == "k" { variable } else { token },
            Some(items) if token == "S" => filled += items,
            Some(typed) => match (before, template.get(at), template.get(at + 1)) {
                (".." | "(", "-", "1") if let Some(less) = one_less(typed) => {
                    at += 2;
                    filled += &fit(&less, before, template.get(at));
                }
                (_, after, _) => filled += &fit(typed, before, after),
            },
        }
    }
    filled + template.gap(at)
}

/// Subtracts 1 where that is simple, so that `range(1, 101)` ends at `100` and `range(n + 1)` at `n`.
fn one_less(typed: &str) -> Option<String> {
    if let Ok(number) = typed.parse::<u64>() {
        return number.checked_sub(1).map(|less| less.to_string());
    }
    let head = typed.strip_suffix('1')?.trim_end().strip_suffix('+')?.trim_end();
    syntax::rule(head).is_ok_and(|it| it.binding() >= Binding::Sum).then(|| head.into())
}
