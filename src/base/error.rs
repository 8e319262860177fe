//! Why a statement failed, and where in its text.

use std::borrow::Cow;
use std::fmt::Display;
use std::io;

use crate::base::control::{Control, Interrupt};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A range of bytes in the running statement, or in a definition that it calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    start: u32,
    end: u32,
    /// The text that the span is in: 0 for the statement, or 1 plus a definition's index.
    source: u32,
}

impl Span {
    /// The limit on a statement's length keeps both ends within 32 bits.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32, source: 0 }
    }

    /// Moves the span into the program's definition number `index`, or with None into the
    /// statement.
    pub fn within(self, index: Option<usize>) -> Self {
        Self { source: index.map_or(0, |index| index as u32 + 1), ..self }
    }

    pub fn definition(self) -> Option<usize> {
        (self.source as usize).checked_sub(1)
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    pub fn of(self, text: &str) -> &str {
        &text[self.start()..self.end()]
    }
}

/// An error is boxed, so that results stay small in the evaluator's inner loops.
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq)]
struct Details {
    cause: Cause,
    message: String,
    hint: Option<String>,
    /// The error's place in the statement.
    span: Option<Span>,
    /// The error's place in a definition, if it arose there. `span` is then the call that led to
    /// it.
    origin: Option<Span>,
    origin_text: Option<String>,
    /// The loop variables whose values the message gives.
    variables: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The statement asks for something wrong or too large.
    Refused,
    /// A refusal to hold a sequence that is endless or has too many items.
    TooLong,
    TimedOut,
    Cancelled,
    /// The evaluator is moving its open calls to the heap. No statement ends with this.
    Suspended,
    /// The output cannot be written.
    Output(io::ErrorKind),
}

impl Error {
    #[cold]
    pub fn new(message: impl Display) -> Self {
        Self::caused(Cause::Refused, message.to_string())
    }

    pub fn too_long(message: &str) -> Self {
        Self::caused(Cause::TooLong, message.into())
    }

    /// An error about a file, whose name [`Error::about`] puts before the message.
    pub fn unreadable(error: io::Error) -> Self {
        Self::new(format!("cannot be read: {error}"))
    }

    /// An error about a file, whose name [`Error::about`] puts before the message.
    pub fn unwritable(error: io::Error) -> Self {
        Self::new(format!("cannot be written: {error}"))
    }

    pub fn caused(cause: Cause, message: String) -> Self {
        let (hint, span, origin, origin_text, variables) = Default::default();
        Self(Box::new(Details { cause, message, hint, span, origin, origin_text, variables }))
    }

    /// Adds a hint that says how to fix the error.
    pub fn help(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    pub fn maybe_help(self, hint: Option<String>) -> Self {
        hint.into_iter().fold(self, Self::help)
    }

    /// Sets the error's span, unless it already has one, which is narrower.
    #[cold]
    pub fn at(mut self, span: Span) -> Self {
        match span.definition() {
            _ if self.0.span.is_some() => {}
            Some(_) => self.0.origin = self.0.origin.or(Some(span)),
            None => self.0.span = Some(span),
        }
        self
    }

    /// Stores the text of the definition that the error arose in. `text_of` finds it by its index.
    pub fn quoting<'a>(mut self, text_of: impl FnOnce(usize) -> &'a str) -> Self {
        if let (true, None) = (self.is_refusal(), &self.0.origin_text) {
            self.0.origin_text =
                self.0.origin.and_then(Span::definition).map(text_of).map(Into::into);
        }
        self
    }

    /// Adds the value of a loop variable to a refusal. Of two with one name, the inner one stands.
    pub fn with_variable(mut self, name: &str, value: impl FnOnce() -> String) -> Self {
        const MOST_NAMED: usize = 4;
        let is_wanted = self.cause() == Cause::Refused;
        let Details { message, variables, .. } = &mut *self.0;
        if is_wanted && variables.len() < MOST_NAMED && !variables.iter().any(|it| it == name) {
            let opening = if variables.is_empty() {
                " ("
            } else {
                message.pop();
                ", "
            };
            *message += &format!("{opening}{} is {})", clip(name), value());
            variables.push(name.into());
        }
        self
    }

    pub fn unplaced(mut self) -> Self {
        self.0.span = None;
        self
    }

    /// Translates the error's span into the positions of another text.
    pub fn relocate(mut self, translate: impl FnOnce(Span) -> Span) -> Self {
        self.0.span = self.0.span.map(translate);
        self
    }

    /// Starts the message with what was being done, unless the statement was stopped from outside.
    pub fn during(self, activity: impl Display) -> Self {
        if self.is_refusal() { self.after(format_args!("{activity}:")) } else { self }
    }

    /// Puts a file's name before a message such as "cannot be read".
    pub fn about(self, file: impl Display) -> Self {
        self.after(format_args!("`{file}`"))
    }

    /// Puts words before the message.
    pub fn after(mut self, words: impl Display) -> Self {
        self.0.message = format!("{words} {}", self.0.message);
        self
    }

    /// Prefers a pending interrupt to this error, since a cancelled stream fails with an I/O error.
    #[cold]
    pub fn unless_stopped(self, control: &Control) -> Self {
        control.check().map_or_else(Self::from, |()| self)
    }

    pub fn cause(&self) -> Cause {
        self.0.cause
    }

    /// Whether the statement itself is to blame, and was not stopped from outside.
    pub fn is_refusal(&self) -> bool {
        matches!(self.cause(), Cause::Refused | Cause::TooLong)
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

    /// The definition in which the error arose, and the place in it.
    pub fn origin(&self) -> Option<(&str, Span)> {
        self.0.origin_text.as_deref().zip(self.0.origin)
    }
}

impl From<Interrupt> for Error {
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

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::caused(Cause::Output(error.kind()), format!("cannot write the output: {error}"))
    }
}

/// [`Error::at`] for results.
pub trait Place<T> {
    fn at(self, span: Span) -> Result<T>;
}

impl<T, E: Into<Error>> Place<T> for Result<T, E> {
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

/// Joins a count and its noun, as in "1 shot" and "2 shots".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
