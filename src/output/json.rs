//! Events as JSON Lines: the contract for programs.

use std::fmt::Display;
use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

use super::row::RowBuffer;
use super::theme::Theme;
use super::{Output, diagnostic, json_report, report};
use crate::app::event::{Event, Listing, Sink};
use crate::app::session::stored_value::JsonValue;
use crate::base::control::Control;
use crate::base::error::Error;
use crate::lang::syntax::Source;
use crate::lang::value::{Factorization, Value};

pub struct JsonOutput<O, E> {
    out: O,
    err: E,
    echo: bool,
    /// The name of the running statement's file, as a JSON string.
    quoted_file: String,
    line: usize,
    /// Whether a `print` object has been started, and its `text` string is still open.
    in_print: bool,
    row: RowBuffer,
}

/// Serialises a factorisation as its primes, each as often as it divides the number.
struct Repeated<'a>(&'a Factorization);

impl Serialize for Repeated<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.primes().map(|prime| prime.to_string()))
    }
}

impl<O: Write, E: Write> JsonOutput<O, E> {
    pub fn new(out: O, err: E, echo: bool) -> Self {
        Self {
            out,
            err,
            echo,
            quoted_file: String::new(),
            line: 0,
            in_print: false,
            row: RowBuffer::default(),
        }
    }

    fn open(&mut self, kind: &str) -> io::Result<()> {
        write!(self.out, r#"{{"file":{},"line":{},"kind":"{kind}""#, self.quoted_file, self.line)
    }

    fn field(&mut self, name: &str, value: &impl Serialize) -> io::Result<()> {
        write!(self.out, r#","{name}":"#)?;
        Ok(serde_json::to_writer(&mut self.out, value)?)
    }

    fn object(&mut self, kind: &str, fields: &Json) -> io::Result<()> {
        self.open(kind)?;
        for (name, value) in fields.as_object().into_iter().flatten() {
            self.field(name, value)?;
        }
        writeln!(self.out, "}}")
    }

    fn value(&mut self, kind: &str, value: &Value) -> io::Result<()> {
        let json = JsonValue::decimal(value);
        if value.is_sequence() {
            let row = self.row.render(|out| Ok(serde_json::to_writer(out, &json)?))?.to_vec();
            self.open(kind)?;
            write!(self.out, r#","value":"#)?;
            self.out.write_all(&row)?;
        } else {
            self.open(kind)?;
            self.field("value", &json)?;
        }
        writeln!(self.out, "}}")
    }

    fn print(&mut self, piece: &dyn Display) -> io::Result<()> {
        let quoted = self
            .row
            .render(|out| Ok(serde_json::to_writer(out, &format_args!("{piece}"))?))?
            .to_vec();
        if std::mem::replace(&mut self.in_print, true) {
            write!(self.out, " ")?;
        } else {
            self.open("print")?;
            write!(self.out, r#","text":""#)?;
        }
        self.out.write_all(&quoted[1..quoted.len() - 1])
    }

    fn end_print(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.in_print) { writeln!(self.out, "\"}}") } else { Ok(()) }
    }
}

impl<O: Write, E: Write> Sink for JsonOutput<O, E> {
    fn emit(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::Value(value) => self.value("value", value),
            Event::Item(item) => self.value("item", item),
            Event::Lines(_) | Event::EndOfItems { .. } | Event::TerminalNote(_) => Ok(()),
            Event::Factors(factors) => {
                self.open("factors")?;
                self.field("value", &Repeated(factors))?;
                self.field("text", &factors.to_string())?;
                writeln!(self.out, "}}")
            }
            Event::Printed(piece) => self.print(piece),
            Event::EndOfPrint if self.in_print => self.end_print(),
            Event::EndOfPrint => self.object("print", &json!({ "text": "" })),
            Event::Assertion { label, condition, held } => self
                .object("assert", &json!({ "label": label, "condition": condition, "held": held })),
            Event::Elapsed(time) => {
                self.out.flush()?;
                diagnostic::elapsed(&mut self.err, time, Theme::default());
                Ok(())
            }
            Event::Report(report) => {
                let (kind, mut fields) = json_report::to_json(report);
                fields["text"] = report::render(report, Theme::default()).text.trim_end().into();
                self.object(kind, &fields)
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    fn watch(&mut self, control: &Control) {
        self.row.control = control.clone();
    }

    fn listing(&self) -> Listing {
        Listing::Items
    }
}

impl<O: Write, E: Write> Output for JsonOutput<O, E> {
    fn begin(&mut self, file: &str, source: &Source) -> io::Result<()> {
        (self.quoted_file, self.line) = (json!(file).to_string(), source.line);
        if !self.echo {
            return Ok(());
        }
        let text = source.echoed();
        self.object("statement", &json!({ "text": text }))
    }

    fn ask(&mut self, question: &str) -> io::Result<()> {
        if self.echo { self.object("question", &json!({ "text": question })) } else { Ok(()) }
    }

    fn fail(&mut self, error: &Error, _: &str, source: &Source) -> io::Result<()> {
        self.end_print()?;
        let (line, column) = diagnostic::position(error, source);
        self.line = line;
        let mut fields =
            json!({ "message": error.message(), "column": column, "help": error.hint() });
        if let Some((text, span)) = error.origin() {
            let column = 1 + text[..span.start()].chars().count();
            fields["definition"] = json!({ "text": text, "column": column });
        }
        self.object("error", &fields)
    }
}
