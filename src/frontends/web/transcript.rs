//! A statement's events as messages to the page: the program's own text, and pictures.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use serde_json::json;

use super::view;
use crate::app::chart::Chart;
use crate::app::event::{CannonReport, Event, Listing, Report, Sink, TerminalNote};
use crate::app::interpreter::Question;
use crate::base::browser::send;
use crate::base::control::Control;
use crate::base::error::{Cause, Error};
use crate::lang::syntax::Source;
use crate::output::theme::{Theme, Tone};
use crate::output::{Output, TextOutput};

/// Of one statement. This is what ends an endless sequence.
const MAX_BYTES: usize = 1_000_000;
const ESCAPE: u8 = 0x1b;

pub struct Transcript {
    text: TextOutput<Stream, Stream>,
    stream: Stream,
    theme: Theme,
}

impl Transcript {
    pub fn new(width: Option<usize>) -> Self {
        let (stream, theme) = (Stream::default(), Theme { colour: true, width });
        let text = TextOutput::new(stream.clone(), stream.clone(), [theme; 2], false);
        Self { text, stream, theme }
    }

    /// What is typed at the prompt has no file.
    fn file(&self) -> &'static str {
        if self.theme.width.is_some() { "" } else { "script" }
    }

    pub fn begin(&mut self, source: &Source) {
        send(json!({ "kind": "statement" }), &*source.echoed());
        // With no echo, it writes nothing.
        let _ = self.text.begin(self.file(), source);
    }

    pub fn fail(&mut self, mut error: Error, source: &Source) {
        if matches!(error.cause(), Cause::Output(_)) {
            error = Error::new("a statement may print at most 1 MB in the page")
                .help("take a part with `first 100`, or use `count` or `sum`")
                .at(error.span().unwrap_or_default());
        }
        if self.stream.0.borrow().written == MAX_BYTES {
            self.stream.0.borrow_mut().bytes.push(b'\n');
        }
        self.stream.begin_afresh();
        // A row that was held back may pass the limit again; the error is still written.
        if self.text.fail(&error, self.file(), source).is_err() {
            self.stream.begin_afresh();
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
        let title = match chart {
            Chart::Graph(graph) => &graph.title,
            Chart::Map(map) => &map.title,
            Chart::Arcs(arcs) => &arcs.title,
        };
        let text = rendered(Report::Chart(chart, name), Theme { colour: false, ..self.theme })?;
        let text = String::from_utf8_lossy(&text);
        send(json!({ "kind": "picture", "name": name, "title": title, "text": text }), chart.svg());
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
        // The game's panel takes the place of a terminal's drawings of the die and the shot.
        match event {
            Event::TerminalNote(TerminalNote::Race { .. }) => Ok(()),
            Event::Report(shot @ Report::Cannon(CannonReport::Shot(..))) => {
                self.stream.write_all(&rendered(shot, Theme { width: None, ..self.theme })?)
            }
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

/// Both the output and the errors, in order.
#[derive(Clone, Default)]
struct Stream(Rc<RefCell<Pending>>);

#[derive(Default)]
struct Pending {
    bytes: Vec<u8>,
    /// Whether the user's own text is being written, which must not pass for a colour code.
    is_literal: bool,
    /// Since the statement began.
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
        let taken = &bytes[..bytes.len().min(MAX_BYTES - pending.written)];
        if taken.is_empty() && !bytes.is_empty() {
            return Err(io::ErrorKind::QuotaExceeded.into());
        }
        pending.written += taken.len();
        for &byte in taken {
            match byte {
                ESCAPE if pending.is_literal => pending.bytes.extend("␛".as_bytes()),
                _ => pending.bytes.push(byte),
            }
        }
        Ok(taken.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.send();
        Ok(())
    }
}
