//! The text of one report, wrapped to fit a terminal.

use std::fmt::Write;

use super::theme::{Theme, Tone};

/// Lines of text for one report.
pub struct Page {
    pub theme: Theme,
    pub text: String,
}

impl Page {
    pub fn new(theme: Theme) -> Self {
        Self { theme, text: String::new() }
    }

    /// Adds a line, which is wrapped between words on a terminal.
    pub fn line(&mut self, tone: Tone, line: impl AsRef<str>) {
        let line = line.as_ref();
        let indent = line.len() - line.trim_start_matches(' ').len();
        self.wrap(tone, line, indent + 2, self.theme.width.unwrap_or(usize::MAX));
    }

    /// Adds a tip on what to type next, which only a terminal shows.
    pub fn tip(&mut self, line: impl AsRef<str>) {
        if self.theme.is_terminal() {
            self.line(Tone::Quiet, line);
        }
    }

    /// Adds a line that is wrapped even in a pipe, with a hanging indent of `hang` columns.
    pub fn paragraph(&mut self, line: String, hang: usize) {
        self.wrap(Tone::Plain, &line, hang, self.theme.drawing_width());
    }

    /// Adds a line wrapped at `width`, with a hanging indent of `hang` columns.
    pub fn wrap(&mut self, tone: Tone, mut line: &str, hang: usize, width: usize) {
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

/// Chooses where to break a line that should end by `limit`. It prefers the end of a sentence past
/// the middle, then a space between phrases, then any space. A word that is too long is left whole.
fn break_before(line: &str, limit: usize) -> Option<usize> {
    let room = &line[..line.ceil_char_boundary(limit + 1)];
    let indent = line.len() - line.trim_start().len();
    let spaces = || room.rmatch_indices(' ').map(|(at, _)| at).filter(|&at| at > indent);
    let ends_sentence = |&at: &usize| {
        line[..at].ends_with(['.', ':']) && at >= limit / 2 && line.len() - at < limit
    };
    spaces()
        .find(ends_sentence)
        .or_else(|| spaces().find(|&at| is_between_phrases(line.split_at(at))))
        .or_else(|| spaces().next())
        .or_else(|| line[room.len()..].find(' ').map(|at| room.len() + at))
}

/// Whether a break here leaves backquoted code, parentheses, and a number with its unit whole.
fn is_between_phrases((before, after): (&str, &str)) -> bool {
    let next_word = after.trim_start().split([' ', '.', ',', ':', '/']).next();
    before.matches('`').count() % 2 == 0
        && before.rfind('(') <= before.rfind(')')
        && !matches!(next_word, Some("m" | "kg" | "s"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_wraps_where_it_reads_best() {
        let cases = [
            ("It fits in twenty-4 cols", "It fits in twenty-4 cols\n"),
            ("You hold nine. You 9, me 0.", "You hold nine.\n  You 9, me 0.\n"),
            ("Now you try `fire 45 3.2` too", "Now you try\n  `fire 45 3.2` too\n"),
            ("Against the one (hold 20)", "Against the one\n  (hold 20)\n"),
            ("The ball flies for 12.5 m on", "The ball flies for\n  12.5 m on\n"),
            ("`code that is too long to keep whole`", "`code that is too long\n  to keep whole`\n"),
            ("1234567890123456789012345678 is long", "1234567890123456789012345678\n  is long\n"),
        ];
        for (line, wrapped) in cases {
            let mut page = Page::new(Theme { colour: false, width: Some(24) });
            page.line(Tone::Plain, line);
            assert_eq!(page.text, wrapped);
        }
    }
}
