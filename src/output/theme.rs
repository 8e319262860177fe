//! The colours and the width of an output stream.

use std::borrow::Cow;

use owo_colors::{OwoColorize, Style};

#[derive(Clone, Copy, Debug, Default)]
pub struct Theme {
    pub colour: bool,
    /// The terminal's width. It is None for a pipe, whose lines are never wrapped.
    pub width: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Title,
    Quiet,
    Good,
    Bad,
    Advice,
    Word,
    Number,
}

impl Theme {
    pub fn paint(self, tone: Tone, text: &str) -> Cow<'_, str> {
        let style = match tone {
            _ if !self.colour || text.is_empty() => return text.into(),
            Tone::Plain => return text.into(),
            Tone::Title => Style::new().bold(),
            Tone::Quiet => Style::new().dimmed(),
            Tone::Good => Style::new().green().bold(),
            Tone::Bad => Style::new().red(),
            Tone::Advice => Style::new().yellow(),
            Tone::Word => Style::new().cyan(),
            Tone::Number => Style::new().magenta(),
        };
        text.style(style).to_string().into()
    }

    pub fn is_terminal(self) -> bool {
        self.width.is_some()
    }

    /// The width that a drawing may take: the terminal's, or 80 columns in a pipe.
    pub fn drawing_width(self) -> usize {
        self.width.unwrap_or(80)
    }
}
