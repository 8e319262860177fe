//! Parses `plot` and its options.

use std::mem::replace;

use nom::Parser;
use nom::combinator::opt;
use nom::sequence::preceded;

use super::grammar::Grammar;
use super::plot_options::{GraphOptions, PlotOptions, Style, axis, starts_option, style};
use super::token::{Parsed, keyword, name};
use super::tree::{GameStatement, Subject};
use crate::base::error::Error;
use crate::lang::words;

const LONGEST_TITLE: usize = 200;

fn starts_strategy(input: &str) -> bool {
    let has_option = |rest| keyword("vs").or(keyword("to")).parse(rest).is_ok();
    name(input).is_ok_and(|(rest, first)| {
        first.eq_ignore_ascii_case("hold") || !words::is_reserved(first) && has_option(rest)
    })
}

/// Says why these options cannot be used together, if they cannot.
fn conflict(GraphOptions { style, is_log, is_square }: GraphOptions) -> Option<Error> {
    match is_log {
        [true, _] | [_, true] if style == Some(Style::Bars) => {
            let error =
                Error::new("bars start at zero and are equally wide, so no axis can be `log`");
            Some(error.help("draw them `as dots`"))
        }
        [x, y] if is_square && x != y => {
            let error = Error::new("`square` cannot make a log scale equal to a linear one");
            Some(error.help("give both `log x` and `log y`, or neither"))
        }
        _ => None,
    }
}

impl<'a> Grammar<'a> {
    /// `input` follows `plot`.
    pub fn plot(self, input: &'a str) -> Parsed<'a, GameStatement> {
        let (mut rest, subject) = Self { in_plot: true, ..self }.subject(input)?;
        let mut options = PlotOptions::default();
        while let Ok((after, word)) = name(rest)
            && words::is_among(word, &words::PLOT_OPTIONS)
        {
            let (after, is_repeated) = self.plot_option(word, after, &mut options)?;
            let repeated = is_repeated.then(|| Error::new("this option has been given already"));
            if let Some(error) = repeated.or_else(|| conflict(options.graph)) {
                return Err(error.at(self.span(rest, after)).into());
            }
            rest = after;
        }
        Ok((rest, GameStatement::Plot { subject, options }))
    }

    fn subject(self, input: &'a str) -> Parsed<'a, Subject> {
        if input.trim_ascii_start().is_empty() || starts_option(input) {
            Ok((input, Subject::Cannon))
        } else if starts_strategy(input) {
            let (rest, strategy) = self.strategy(input)?;
            let (rest, against) =
                opt(preceded(keyword("vs"), |input| self.strategy(input))).parse(rest)?;
            let (rest, goal) = self.goal(rest)?;
            Ok((rest, Subject::Strategy { strategy, against, goal }))
        } else {
            self.expression(input).map(|(rest, sequence)| (rest, Subject::Sequence(sequence)))
        }
    }

    /// Sets the option that `word` begins, and returns whether it was set before.
    fn plot_option(self, word: &str, input: &'a str, set: &mut PlotOptions) -> Parsed<'a, bool> {
        let quoted = |what| self.expect(input, what, |input| self.text(input));
        match &*word.to_ascii_lowercase() {
            "as" => {
                let (rest, style) = self.expect(input, "`bars`, `dots` or `line`", style)?;
                Ok((rest, set.graph.style.replace(style).is_some()))
            }
            "log" => {
                let (rest, axis) = axis(input).map_err(|_| {
                    Error::new("`log` is followed by the axis, `x` or `y`")
                        .at(self.next_token(input))
                })?;
                Ok((rest, replace(&mut set.graph.is_log[axis], true)))
            }
            "square" => Ok((input, replace(&mut set.graph.is_square, true))),
            "title" => {
                let (rest, title) = quoted("a title in double quotes")?;
                if title.of(self.text).chars().count() > LONGEST_TITLE {
                    let message = format!("a title may have at most {LONGEST_TITLE} characters");
                    return Err(Error::new(message).at(title).into());
                }
                Ok((rest, set.title.replace(title).is_some()))
            }
            _ => {
                let (rest, file) = quoted("a file name in double quotes")?;
                Ok((rest, set.into.replace(file).is_some()))
            }
        }
    }
}
