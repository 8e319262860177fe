//! An error as the user sees it: the message, the place, the line with a caret, and the fix.

use std::io::Write;
use std::time::Duration;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::page::Page;
use super::theme::{Theme, Tone};
use crate::base::error::{Cause, Error, Span};
use crate::lang::syntax::Source;

/// A long line is quoted with at most this many characters before, in and after the error's span.
const NEAR: usize = 60;
const HELP: &str = "  = help: ";

/// The line and the column, both from 1, at which an error begins.
pub fn position(error: &Error, source: &Source) -> (usize, usize) {
    let before = &source.text[..error.span().unwrap_or_default().start()];
    match before.rsplit_once('\n') {
        None => (source.line, source.column + before.chars().count()),
        Some((above, left)) => {
            (source.line + 1 + above.matches('\n').count(), 1 + left.chars().count())
        }
    }
}

/// Formats an error with its source line. `file` is empty at the prompt, where no position is
/// given.
pub fn render(error: &Error, file: &str, source: &Source, theme: Theme) -> String {
    if error.cause() == Cause::Cancelled && theme.is_terminal() {
        // The terminal has echoed ^C, and the user knows what was running.
        let cancelled = theme.paint(Tone::Advice, "Cancelled. The session is as it was.");
        return format!("\r{cancelled}{}", help_line(error, theme));
    }
    let (line, column) = position(error, source);
    let quoted = |span, source: &Source, line, label: Option<&'static str>| {
        let [left, marked, right] = excerpt(span, source);
        let caret =
            AnnotationKind::Primary.span(left.len()..left.len() + marked.len()).label(label);
        Snippet::source(left + &marked + &right).line_start(line).annotation(caret)
    };
    // The position goes in the label, as annotate-snippets would count columns from the excerpt's
    // start.
    let label = match file {
        "" => "error".into(),
        _ => format!("{}:{line}:{column}: error", escape(file)),
    };
    let message = wrapped(error.message(), &format!("{label}: "), theme);
    let call = error.origin().map(|_| "in this call");
    let snippet = quoted(error.span().unwrap_or_default(), source, line, call);
    let mut group = Level::ERROR.with_name(label).primary_title(message).element(snippet);
    if let Some((text, span)) = error.origin() {
        let definition = Source { text, before: "", after: "", line: 1, column: 1 };
        let line = 1 + text[..span.start()].matches('\n').count();
        group = group.element(quoted(span, &definition, line, Some("here in the definition")));
    }
    if let Some(hint) = error.hint() {
        group = group.element(Level::HELP.message(wrapped(hint, HELP, theme)));
    }
    let renderer = if theme.colour { Renderer::styled() } else { Renderer::plain() };
    renderer.term_width(theme.width.unwrap_or(4 * NEAR).max(30)).render(&[group])
}

/// Formats an error that belongs to no statement, and so has no source line.
pub fn notice(label: &str, error: &Error, theme: Theme) -> String {
    let message = beside(&format!("{label}: "), error.message(), theme);
    format!("{}: {message}{}", theme.paint(Tone::Bad, label), help_line(error, theme))
}

fn help_line(error: &Error, theme: Theme) -> String {
    error.hint().map(|hint| format!("\n{HELP}{}", beside(HELP, hint, theme))).unwrap_or_default()
}

/// The text that follows `label`, with its later lines indented past it.
fn beside(label: &str, text: &str, theme: Theme) -> String {
    wrapped(text, label, theme).replace('\n', &format!("\n{}", " ".repeat(label.len())))
}

/// Writes the time that a statement took. A failed write is ignored, as the statement has
/// succeeded.
pub fn elapsed(err: &mut impl Write, time: Duration, theme: Theme) {
    let _ = writeln!(err, "{}", theme.paint(Tone::Quiet, &format!("Time: {time:.2?}")));
}

/// Wraps the text to fit the terminal beside `label`.
fn wrapped(text: &str, label: &str, theme: Theme) -> String {
    let mut page = Page::new(Theme::default());
    let room = theme.width.map_or(usize::MAX, |width| width.saturating_sub(label.len()).max(20));
    page.wrap(Tone::Plain, &escape(text), 0, room);
    page.text.trim_end().to_owned()
}

/// Splits a span's line into the text before the span, the span itself, and the text after it.
fn excerpt(span: Span, source: &Source) -> [String; 3] {
    let in_line = |c: &char| *c != '\n';
    let leftwards =
        source.before.chars().chain(source.text[..span.start()].chars()).rev().take_while(in_line);
    let mut rightwards =
        source.text[span.start()..].chars().chain(source.after.chars()).take_while(in_line);
    let length = span.of(source.text).chars().take(NEAR).take_while(in_line).count();
    let marked: String = rightwards.by_ref().take(length).collect();
    let left: String = near(leftwards).chars().rev().collect();
    [left, marked, near(rightwards)].map(|part| escape(&part))
}

fn near(mut characters: impl Iterator<Item = char>) -> String {
    let kept: String = characters.by_ref().take(NEAR).collect();
    kept + if characters.next().is_some() { "..." } else { "" }
}

/// Makes control characters visible, so that no input can drive the terminal.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' | '\n' => escaped.push(' '),
            _ if c.is_control()
                || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') =>
            {
                escaped.extend(c.escape_unicode())
            }
            _ => escaped.push(c),
        }
    }
    escaped
}

pub fn escape_lines(text: &str) -> String {
    text.split('\n').map(escape).collect::<Vec<_>>().join("\n")
}
