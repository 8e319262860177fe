//! Parses `plot`, and the `into "FILE"` that may end it.

use nom::Parser;
use nom::combinator::{opt, peek};
use nom::sequence::preceded;

use super::grammar::Grammar;
use super::token::{Parsed, keyword, name, symbol};
use super::tree::{GameStatement, Subject};
use crate::lang::words;

/// Returns the text after `into`, if `into` and a quote come next. Otherwise `into` is a name.
pub fn destination(input: &str) -> Option<&str> {
    (keyword("into"), peek(symbol("\""))).parse(input).ok().map(|(rest, _)| rest)
}

fn starts_strategy(input: &str) -> bool {
    let has_option = |rest| keyword("vs").or(keyword("to")).parse(rest).is_ok();
    name(input).is_ok_and(|(rest, first)| {
        first.eq_ignore_ascii_case("hold") || !words::is_reserved(first) && has_option(rest)
    })
}

impl<'a> Grammar<'a> {
    /// `input` follows `plot`.
    pub fn plot(self, input: &'a str) -> Parsed<'a, GameStatement> {
        let (rest, subject) = if input.trim_ascii_start().is_empty() || destination(input).is_some()
        {
            (input, Subject::Cannon)
        } else if starts_strategy(input) {
            let (rest, strategy) = self.strategy(input)?;
            let (rest, against) =
                opt(preceded(keyword("vs"), |input| self.strategy(input))).parse(rest)?;
            let (rest, goal) = self.goal(rest)?;
            (rest, Subject::Strategy { strategy, against, goal })
        } else {
            self.expression(input).map(|(rest, sequence)| (rest, Subject::Sequence(sequence)))?
        };
        let (rest, into) = match keyword("into").parse(rest) {
            Ok((rest, _)) => {
                let (rest, file) =
                    self.expect(rest, "a file name in double quotes", |input| self.text(input))?;
                (rest, Some(file))
            }
            Err(_) => (rest, None),
        };
        Ok((rest, GameStatement::Plot { subject, into }))
    }
}
