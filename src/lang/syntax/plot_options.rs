//! The options of `plot`, and how their start is told from a name.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::value;

use super::token::{Parsed, keyword, symbol};
use crate::base::error::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Bars,
    Dots,
    Line,
}

impl Style {
    pub fn word(self) -> &'static str {
        ["bars", "dots", "line"][self as usize]
    }
}

/// The options that only a plot of a sequence takes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct GraphOptions {
    pub style: Option<Style>,
    /// Whether the x axis and the y axis are logarithmic.
    pub is_log: [bool; 2],
    pub is_square: bool,
}

#[derive(Clone, Copy, Default)]
pub struct PlotOptions {
    pub graph: GraphOptions,
    pub title: Option<Span>,
    /// The file's name.
    pub into: Option<Span>,
}

pub fn style(input: &str) -> Parsed<'_, Style> {
    let named = |style: Style| value(style, keyword(style.word()));
    alt((named(Style::Bars), named(Style::Dots), named(Style::Line))).parse(input)
}

/// Reads `x` or `y`, and gives its index in a point.
pub fn axis(input: &str) -> Parsed<'_, usize> {
    alt((value(0, keyword("x")), value(1, keyword("y")))).parse(input)
}

/// Whether an option of two tokens comes next. No option is reserved, so a lone word is a name.
pub fn starts_option(input: &str) -> bool {
    (keyword("into").or(keyword("title")), symbol("\"")).parse(input).is_ok()
        || (keyword("as"), style).parse(input).is_ok()
        || (keyword("log"), axis).parse(input).is_ok()
}
