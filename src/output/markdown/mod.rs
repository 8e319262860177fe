//! A handout in Markdown: comments as prose, statements with their output, and plots as images.

mod document;
mod escaping;

use std::collections::HashSet;
use std::io::{self, Write};

use document::Document;

use super::theme::Theme;
use super::{Output, TextOutput, diagnostic};
use crate::app::event::{Event, Listing, Report, Sink};
use crate::base::control::Control;
use crate::base::error::{Error, Result, clip};
use crate::lang::syntax::{Comment, Source};

pub struct MarkdownOutput<O, E> {
    /// The writer of the transcript, which the document formats as a code block.
    transcript: TextOutput<Document<O>, E>,
    error_theme: Theme,
    /// The names of the numbered pictures begin with this.
    name: String,
    numbered: usize,
    /// The [`identity`] of each picture that the handout shows.
    pictures: HashSet<String>,
    /// A comment on this line would continue the last paragraph.
    next_line: usize,
}

/// Normalises a file's name, so that `./A.svg` and `a.svg`, which may be the same file, compare
/// equal.
fn identity(file: &str) -> String {
    file.trim_start_matches("./").to_lowercase()
}

impl<O: Write, E: Write> MarkdownOutput<O, E> {
    pub fn new(out: O, err: E, error_theme: Theme, name: &str) -> Self {
        let themes = [Theme::default(), error_theme];
        Self {
            transcript: TextOutput::new(Document::new(out), err, themes, true),
            error_theme,
            name: name.into(),
            numbered: 0,
            pictures: HashSet::new(),
            next_line: 0,
        }
    }
}

impl<O: Write, E: Write> Sink for MarkdownOutput<O, E> {
    fn emit(&mut self, event: Event) -> io::Result<()> {
        let Event::Report(Report::Chart(chart, Some(file))) = event else {
            return self.transcript.emit(event);
        };
        self.pictures.insert(identity(file));
        let (title, address) = (escaping::literal(chart.title()), escaping::address(file));
        self.transcript.out.block(&format!("![{title}]({address})"))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.transcript.flush()
    }

    fn listing(&self) -> Listing {
        self.transcript.listing()
    }

    fn watch(&mut self, control: &Control) {
        self.transcript.watch(control);
    }

    /// Every plot gets a file of its own, so that none replaces a picture that is shown above it.
    fn picture_file(&mut self, into: Option<&str>) -> Result<Option<String>> {
        match into {
            Some(file) if self.pictures.contains(&identity(file)) => {
                let error =
                    Error::new("is an earlier picture of this handout, so it is not replaced");
                Err(error.help("choose another name, or leave out `into`").about(clip(file)))
            }
            Some(file) => Ok(Some(file.into())),
            None => loop {
                self.numbered += 1;
                let file = format!("{}-{}.svg", self.name, self.numbered);
                if !self.pictures.contains(&identity(&file)) {
                    return Ok(Some(file));
                }
            },
        }
    }
}

impl<O: Write, E: Write> Output for MarkdownOutput<O, E> {
    /// Echoes the statement, with any comment at the end of its line.
    fn begin(&mut self, _: &str, source: &Source) -> io::Result<()> {
        let rest = source.after.trim_start_matches([' ', '\t']);
        let comment = rest.starts_with('#').then(|| source.after.lines().next()).flatten();
        let line = source.echoed() + comment.unwrap_or_default().trim_end();
        writeln!(self.transcript.out, "> {}", diagnostic::escape_lines(&line))
    }

    fn comment(&mut self, Comment { text, line }: Comment) -> io::Result<()> {
        let words = text.trim_start_matches('#');
        let (level, document) = (text.len() - words.len(), &mut self.transcript.out);
        if words.trim().is_empty() || line == 1 && text.starts_with("#!") {
            return Ok(());
        }
        let prose = escaping::prose(words.trim());
        if (2..=6).contains(&level) && words.starts_with(' ') {
            return document.block(&format!("{} {prose}", &text[..level]));
        }
        // Each item of a list gets a paragraph, since as text it would run on from the line above.
        let continues = line == self.next_line && escaping::list_marker(words.trim()).is_none();
        self.next_line = line + 1;
        document.prose(&prose, continues)
    }

    fn ask(&mut self, question: &str) -> io::Result<()> {
        self.transcript.ask(question)
    }

    /// The error also goes to stderr, since the handout is usually sent to a file.
    fn fail(&mut self, error: &Error, file: &str, source: &Source) -> io::Result<()> {
        let written = self.transcript.fail(error, file, source).and_then(|()| self.flush());
        let shown = diagnostic::render(error, file, source, self.error_theme);
        let _ = writeln!(self.transcript.err, "{shown}");
        written
    }
}
