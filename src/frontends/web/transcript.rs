//! Turns a statement's events into messages to the page: the program's own text, and pictures.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use serde_json::json;

use super::view;
use crate::app::chart::{Chart, Format};
use crate::app::event::{CannonReport, Event, Listing, PrimeReport, Report, Sink, TerminalNote};
use crate::app::interpreter::Question;
use crate::base::browser::send;
use crate::base::control::Control;
use crate::base::error::{Cause, Error};
use crate::lang::syntax::Source;
use crate::output::theme::{Theme, Tone};
use crate::output::{Output, TextOutput};

/// The most that one statement may print. This limit is what ends an endless sequence.
const MAX_BYTES: usize = 1_000_000;
const ESCAPE: u8 = 0x1b;

pub struct Transcript {
    text: TextOutput<Stream, Diagnostics>,
    stream: Stream,
    theme: Theme,
}

impl Transcript {
    pub fn new(width: Option<usize>) -> Self {
        let (stream, theme) = (Stream::default(), Theme { colour: true, width });
        let text = TextOutput::new(stream.clone(), Diagnostics, [theme; 2], false);
        Self { text, stream, theme }
    }

    /// The name that an error gives as its place. A statement at the prompt has none.
    fn file(&self) -> &'static str {
        if self.theme.is_terminal() { "" } else { "script" }
    }

    pub fn begin(&mut self, source: &Source) {
        send(json!({ "kind": "statement" }), &*source.echoed());
        // This cannot fail, since without echo it writes nothing.
        let _ = self.text.begin(self.file(), source);
    }

    pub fn fail(&mut self, mut error: Error, source: &Source) {
        if matches!(error.cause(), Cause::Output(_)) {
            error = Error::new("a statement may print at most 1 MB in the page")
                .help("take a part with `first 100`, or use `count` or `sum`")
                .at(error.span().unwrap_or_default());
        }
        send(json!({ "kind": "failure", "line": source.line, "reason": error.message() }), []);
        // The first call fails if finishing the statement's last line passes the limit.
        if self.text.fail(&error, self.file(), source).is_err() {
            let _ = self.text.fail(&error, self.file(), source);
        }
    }

    pub fn end(&mut self, question: Option<Question>) {
        self.stream.begin_afresh();
        if let Some(question) = question {
            let _ = writeln!(self.stream, "{}", self.theme.paint(Tone::Advice, question.text()));
            self.stream.begin_afresh();
        }
    }

    fn picture(&mut self, chart: &Chart, name: Option<&str>) -> io::Result<()> {
        self.stream.flush()?;
        // For `into`, the program prints no drawing and says that it wrote the file.
        let text = match name {
            Some(_) => Vec::new(),
            None => rendered(Report::Chart(chart, None), Theme { colour: false, ..self.theme })?,
        };
        let header = json!({
            "kind": "picture", "name": name, "title": chart.title(), "text": String::from_utf8_lossy(&text),
            "narrow": chart.svg_in(Format::Narrow),
        });
        send(header, chart.svg());
        Ok(())
    }
}

fn rendered(report: Report, theme: Theme) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    TextOutput::new(&mut text, io::sink(), [theme; 2], false).emit(Event::Report(report))?;
    Ok(text)
}

impl Sink for Transcript {
    fn emit(&mut self, event: Event) -> io::Result<()> {
        let is_data = matches!(event, Event::Value(_) | Event::Item(_) | Event::Printed(_));
        self.stream.set_literal(is_data);
        if let Event::Report(Report::Pig(report)) = event
            && let Some(dice) = view::dice(report)
        {
            send(dice, []);
        }
        // The game's panel takes the place of a terminal's drawings of the die, the shot and the board.
        match event {
            Event::TerminalNote(TerminalNote::Race { .. } | TerminalNote::Bust) => Ok(()),
            Event::Report(
                drawn @ (Report::Cannon(CannonReport::Shot(..))
                | Report::Primes(PrimeReport::Start(_) | PrimeReport::Moves(..))),
            ) => self.stream.write_all(&rendered(drawn, Theme { width: None, ..self.theme })?),
            Event::Report(Report::Chart(chart, name)) => self.picture(chart, name),
            _ => self.text.emit(event),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.text.flush()
    }

    fn listing(&self) -> Listing {
        self.text.listing()
    }

    fn watch(&mut self, control: &Control) {
        self.text.watch(control);
    }
}

/// The error stream. The page keeps its quoted lines from wrapping, so that a caret stays in place.
struct Diagnostics;

impl Write for Diagnostics {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        send(json!({ "kind": "diagnostic" }), bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The output stream, which is buffered and limited to [`MAX_BYTES`] for each statement.
#[derive(Clone, Default)]
struct Stream(Rc<RefCell<Pending>>);

#[derive(Default)]
struct Pending {
    bytes: Vec<u8>,
    /// Whether the user's own text is being written, which must not pass for a colour code.
    is_literal: bool,
    /// The bytes written since the statement began.
    written: usize,
}

impl Stream {
    fn set_literal(&self, is_literal: bool) {
        self.0.borrow_mut().is_literal = is_literal;
    }

    /// Sends what is pending, and counts towards the limit from zero again.
    fn begin_afresh(&self) {
        self.send();
        self.0.take();
    }

    fn send(&self) {
        let bytes = std::mem::take(&mut self.0.borrow_mut().bytes);
        if !bytes.is_empty() {
            send(json!({ "kind": "text" }), bytes);
        }
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let pending = &mut *self.0.borrow_mut();
        let Some(room) = MAX_BYTES.checked_sub(pending.written) else {
            return Err(io::ErrorKind::QuotaExceeded.into());
        };
        pending.written += bytes.len();
        for &byte in bytes.iter().take(room) {
            match byte {
                ESCAPE if pending.is_literal => pending.bytes.extend("␛".as_bytes()),
                _ => pending.bytes.push(byte),
            }
        }
        if bytes.len() <= room {
            return Ok(bytes.len());
        }
        // The last word is dropped, since part of a number would pass for a smaller one.
        let end = pending.bytes.iter().rposition(u8::is_ascii_whitespace);
        pending.bytes.truncate(end.unwrap_or(0));
        pending.bytes.push(b'\n');
        Err(io::ErrorKind::QuotaExceeded.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.send();
        Ok(())
    }
}
