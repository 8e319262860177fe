//! Colours, and text fitted to a terminal.

use std::borrow::Cow;
use std::fmt::Write;

use owo_colors::{OwoColorize, Style};

#[derive(Clone, Copy, Debug, Default)]
pub struct Theme {
    pub colour: bool,
    /// The terminal's; None for a pipe, whose lines are never folded.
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

    /// The width for a drawing, which a pipe needs too.
    pub fn drawing_width(self) -> usize {
        self.width.unwrap_or(80)
    }
}

/// Lines of text for one report.
pub struct Page {
    pub theme: Theme,
    pub text: String,
}

impl Page {
    pub fn new(theme: Theme) -> Self {
        Self { theme, text: String::new() }
    }

    /// Adds a line, which a terminal gets folded between words.
    pub fn line(&mut self, tone: Tone, line: impl AsRef<str>) {
        let line = line.as_ref();
        let indent = line.len() - line.trim_start_matches(' ').len();
        self.fold(tone, line, indent + 2, self.theme.width.unwrap_or(usize::MAX));
    }

    /// Adds a line folded at `width`, each later part indented by `hang`.
    pub fn fold(&mut self, tone: Tone, mut line: &str, hang: usize, width: usize) {
        let mut indent = 0;
        loop {
            let limit =
                line.char_indices().nth(width.saturating_sub(indent)).map(|(limit, _)| limit);
            let (head, tail) = line
                .split_at(limit.and_then(|limit| break_before(line, limit)).unwrap_or(line.len()));
            let _ =
                writeln!(self.text, "{:indent$}{}", "", self.theme.paint(tone, head.trim_end()));
            (line, indent) = (tail.trim_start(), hang);
            if line.is_empty() {
                return;
            }
        }
    }
}

/// Where to break a line that has to end by `limit`: after a sentence if that fills half the room,
/// or else after a word.
fn break_before(line: &str, limit: usize) -> Option<usize> {
    let room = &line[..line.ceil_char_boundary(limit + 1)];
    let sentence = [". ", ": "].iter().filter_map(|end| room.rfind(end)).max().map(|end| end + 1);
    let rest_fits = |&end: &usize| end >= limit / 2 && line.len() - end < limit;
    sentence
        .filter(rest_fits)
        .or_else(|| room.rfind(' ').filter(|&space| !room[..space].trim().is_empty()))
}
