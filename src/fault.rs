//! Why a statement failed, and where in its text.

use std::borrow::Cow;
use std::fmt::Display;
use std::io;

use crate::control::Interrupt;

pub type Result<T> = std::result::Result<T, Fault>;

/// A range of bytes in a statement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// The limit on a statement's length keeps both ends within 32 bits.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    pub fn of(self, text: &str) -> &str {
        &text[self.start()..self.end()]
    }
}

/// Boxed, so that results stay small in the evaluator's inner loops.
#[derive(Debug)]
pub struct Fault(Box<Details>);

#[derive(Debug)]
struct Details {
    cause: Cause,
    message: String,
    hint: Option<String>,
    span: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The statement asks for something wrong or too large.
    Refused,
    TimedOut,
    Cancelled,
    /// The output cannot be written.
    Output(io::ErrorKind),
}

impl Fault {
    #[cold]
    pub fn new(message: impl Display) -> Self {
        Self::caused(Cause::Refused, message.to_string())
    }

    /// For a file, whose name [`Fault::about`] puts first.
    pub fn unreadable(error: io::Error) -> Self {
        Self::new(format!("cannot be read: {error}"))
    }

    /// For a file, whose name [`Fault::about`] puts first.
    pub fn unwritable(error: io::Error) -> Self {
        Self::new(format!("cannot be written: {error}"))
    }

    fn caused(cause: Cause, message: String) -> Self {
        Self(Box::new(Details { cause, message, hint: None, span: None }))
    }

    /// Adds the fix.
    pub fn help(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    pub fn maybe_help(self, hint: Option<String>) -> Self {
        hint.into_iter().fold(self, Self::help)
    }

    /// Places the fault, unless a narrower place is already known.
    pub fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    pub fn unplaced(mut self) -> Self {
        self.0.span = None;
        self
    }

    /// Carries the place over to another text.
    pub fn relocate(mut self, translate: impl FnOnce(Span) -> Span) -> Self {
        self.0.span = self.0.span.map(translate);
        self
    }

    /// Says what was being done when a refusal came.
    pub fn during(mut self, activity: impl Display) -> Self {
        if self.cause() == Cause::Refused {
            self.0.message = format!("{activity}: {}", self.0.message);
        }
        self
    }

    /// Completes a message that goes on from a file's name.
    pub fn about(mut self, file: impl Display) -> Self {
        self.0.message = format!("`{file}` {}", self.0.message);
        self
    }

    pub fn cause(&self) -> Cause {
        self.0.cause
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    pub fn span(&self) -> Option<Span> {
        self.0.span
    }
}

impl From<Interrupt> for Fault {
    fn from(interrupt: Interrupt) -> Self {
        match interrupt {
            Interrupt::Cancelled => Self::caused(Cause::Cancelled, "cancelled".into()),
            Interrupt::TimedOut(limit) => {
                let message =
                    format!("the statement passed the time limit of {} s", limit.as_secs_f64());
                Self::caused(Cause::TimedOut, message).help("allow more time with `--timeout`")
            }
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::caused(Cause::Output(error.kind()), format!("cannot write the output: {error}"))
    }
}

/// [`Fault::at`] for results.
pub trait Place<T> {
    fn at(self, span: Span) -> Result<T>;
}

impl<T, E: Into<Fault>> Place<T> for std::result::Result<T, E> {
    #[inline]
    fn at(self, span: Span) -> Result<T> {
        self.map_err(|error| error.into().at(span))
    }
}

/// The user's own text, with its middle left out if it is too long for a message.
pub fn clip(text: &str) -> Cow<'_, str> {
    const END: usize = 36;
    if text.len() <= 2 * END + 8 {
        return Cow::Borrowed(text);
    }
    let head = &text[..text.floor_char_boundary(END)];
    let tail = &text[text.ceil_char_boundary(text.len() - END)..];
    Cow::Owned(format!("{head} ... {tail}"))
}
