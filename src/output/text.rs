//! Events as text, for a terminal or a pipe.

use std::io::{self, Write};

use super::columns::Columns;
use super::page::Page;
use super::row::RowBuffer;
use super::theme::{Theme, Tone};
use super::{Output, diagnostic, report, terminal_note};
use crate::app::event::{Event, Listing, Sink};
use crate::base::control::Control;
use crate::base::error::Error;
use crate::lang::syntax::Source;
use crate::lang::value::Value;

const TERMINAL_ITEMS: usize = 1000;

pub struct TextOutput<O, E> {
    pub(super) out: O,
    pub(super) err: E,
    /// The themes of `out` and of `err`, in that order.
    themes: [Theme; 2],
    /// Whether `out` also gets the statements, questions and errors, to make a transcript.
    echo: bool,
    columns: Option<Columns>,
    in_print: bool,
    row: RowBuffer,
}

impl<O: Write, E: Write> TextOutput<O, E> {
    pub fn new(out: O, err: E, themes: [Theme; 2], echo: bool) -> Self {
        Self { out, err, themes, echo, columns: None, in_print: false, row: RowBuffer::default() }
    }

    fn line(&mut self, tone: Tone, line: &str) -> io::Result<()> {
        let mut page = Page::new(self.themes[0]);
        page.line(tone, line);
        self.out.write_all(page.text.as_bytes())
    }

    fn item(&mut self, item: &Value) -> io::Result<()> {
        if let Some(width) = self.themes[0].width {
            let columns = self.columns.get_or_insert_with(|| Columns::new(width));
            return columns.push(item, &self.row.control);
        }
        let Value::List(row) = item else { return writeln!(self.out, "{item}") };
        let cells = self.row.render(|out| {
            for (index, cell) in row.items().iter().enumerate() {
                write!(out, "{}{cell}", if index == 0 { "" } else { "\t" })?;
            }
            writeln!(out)
        })?;
        self.out.write_all(cells)
    }

    /// Ends an open `print` line, and writes any items that are held back for alignment.
    fn finish_lines(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.in_print) {
            writeln!(self.out)?;
        }
        self.columns.take().map_or(Ok(()), |mut columns| columns.write(&mut self.out))
    }
}

impl<O: Write, E: Write> Sink for TextOutput<O, E> {
    fn emit(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::Value(Value::Text(text)) if self.themes[0].is_terminal() => {
                writeln!(self.out, "{}", diagnostic::escape(text))
            }
            Event::Value(Value::Number(number))
                if self.themes[0].is_terminal()
                    && let Some(exact) = number.exact_form() =>
            {
                let exact = format!(" = {exact}");
                writeln!(self.out, "{number}{}", self.themes[0].paint(Tone::Quiet, &exact))
            }
            Event::Value(value) => writeln!(self.out, "{value}"),
            Event::Factors(factors) => writeln!(self.out, "{factors}"),
            Event::Item(item) => self.item(item),
            Event::Lines(lines) => self.out.write_all(lines),
            Event::EndOfItems { cut_short: true } => {
                self.finish_lines()?;
                self.line(
                    Tone::Quiet,
                    "Stopped after 1,000 items. Put `print` first to show them all.",
                )
            }
            Event::EndOfItems { .. } if self.themes[0].is_terminal() && self.columns.is_none() => {
                self.line(Tone::Quiet, "(no items)")
            }
            Event::EndOfItems { .. } => self.finish_lines(),
            Event::Printed(piece) => {
                let gap = if self.in_print { " " } else { "" };
                let piece = self.row.render(|out| write!(out, "{gap}{piece}"))?;
                self.in_print = true;
                self.out.write_all(piece)
            }
            Event::EndOfPrint => {
                self.in_print = false;
                writeln!(self.out)
            }
            Event::Assertion { .. } => Ok(()),
            Event::Elapsed(time) => {
                self.out.flush()?;
                diagnostic::elapsed(&mut self.err, time, self.themes[1]);
                Ok(())
            }
            Event::TerminalNote(it) => {
                self.out.write_all(terminal_note::render(it, self.themes[0]).text.as_bytes())
            }
            Event::Report(report) => {
                self.out.write_all(report::render(report, self.themes[0]).text.as_bytes())
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Some(columns) = self.columns.as_mut().filter(|columns| columns.is_due()) {
            columns.write(&mut self.out)?;
        }
        self.out.flush()
    }

    fn watch(&mut self, control: &Control) {
        self.row.control = control.clone();
    }

    fn listing(&self) -> Listing {
        if self.themes[0].is_terminal() { Listing::AtMost(TERMINAL_ITEMS) } else { Listing::Lines }
    }
}

impl<O: Write, E: Write> Output for TextOutput<O, E> {
    fn begin(&mut self, _: &str, source: &Source) -> io::Result<()> {
        if !self.echo {
            return Ok(());
        }
        let (theme, text) = (self.themes[0], diagnostic::escape_lines(&source.echoed()));
        writeln!(self.out, "{}{}", theme.paint(Tone::Quiet, "> "), theme.paint(Tone::Title, &text))
    }

    fn ask(&mut self, question: &str) -> io::Result<()> {
        if self.echo { self.line(Tone::Advice, question) } else { Ok(()) }
    }

    fn fail(&mut self, error: &Error, file: &str, source: &Source) -> io::Result<()> {
        self.finish_lines()?;
        let shown = |theme| diagnostic::render(error, file, source, theme) + "\n";
        if self.echo {
            return self.out.write_all(shown(self.themes[0]).as_bytes());
        }
        // Flushing stdout first keeps the order. If that fails, the error must still be shown.
        let flushed = self.out.flush();
        let _ = self.err.write_all(shown(self.themes[1]).as_bytes());
        flushed
    }

    fn resize(&mut self, width: usize) {
        for theme in &mut self.themes {
            theme.width = theme.width.and(Some(width));
        }
    }
}
