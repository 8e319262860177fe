//! `read`: the numbers in a file as people keep it, a line at a time.

mod cells;
mod commas;
mod field;
mod lines;
#[cfg(test)]
mod mutations;
mod table;

use std::collections::VecDeque;
use std::sync::Arc;

use commas::Commas;
use lines::{Line, Lines};
use table::Table;

use crate::base::error::{Error, Result, clip};
use crate::lang::value::{Allowance, Number};
use crate::lang::workspace::Workspace;

/// So many numbers with no comma that settles the matter make a file ambiguous.
const MOST_IN_DOUBT: usize = 1 << 20;

pub struct Request {
    pub name: Arc<String>,
    pub column: Option<Selector>,
}

pub enum Selector {
    /// From 1.
    Number(usize),
    Heading(Arc<String>),
}

pub struct Numbers<'r> {
    request: &'r Request,
    lines: Lines,
    table: Option<Table>,
    commas: Commas,
    /// Read, but held back while the commas are in doubt.
    ready: VecDeque<Number>,
    allowance: Allowance,
    has_begun: bool,
    /// The last line that was skipped though it has a digit.
    title: Option<usize>,
}

pub fn open<'r>(request: &'r Request, work: &Workspace) -> Result<Numbers<'r>> {
    let outside =
        work.outside.ok_or_else(|| Error::new("a worker thread leaves files to the leader"))?;
    outside.flush()?;
    Ok(Numbers {
        request,
        lines: Lines::new(outside.open(&request.name, work.control)?),
        table: None,
        commas: Commas::default(),
        ready: VecDeque::new(),
        allowance: work.allowance(),
        has_begun: false,
        title: None,
    })
}

impl Numbers<'_> {
    #[inline]
    pub fn next(&mut self, work: &mut Workspace) -> Result<Option<Number>> {
        if self.ready.is_empty() {
            self.allowance = work.allowance();
            self.refill(work).map_err(|error| match &**self.request.name {
                _ if !error.is_refusal() => error,
                "-" => error.after("stdin"),
                name => error.about(clip(name)),
            })?;
        }
        Ok(self.ready.pop_front())
    }

    /// A refusal's message goes on from the file's name.
    fn refill(&mut self, work: &mut Workspace) -> Result<()> {
        if let (Some(selector), None) = (&self.request.column, &self.table) {
            self.table = Some(Table::survey(selector, &mut self.lines, &mut self.commas, work)?);
        }
        while self.ready.is_empty() || self.commas.in_doubt() && self.ready.len() < MOST_IN_DOUBT {
            let Some(line) = self.lines.next(work)? else { break };
            let number = line.number;
            self.take(line, work).map_err(|error| at_line(error, number))?;
        }
        self.commas.verdict()?;
        if self.has_begun {
            return Ok(());
        }
        Err(match (&self.request.column, self.title) {
            (Some(Selector::Number(column)), _) => {
                Error::new(format!("has no numbers in column {column}"))
            }
            (Some(Selector::Heading(heading)), _) => {
                Error::new(format!("has no numbers under `{}`", clip(heading)))
            }
            (None, Some(line)) => {
                Error::new(format!("has no line of numbers alone: line {line} has words too"))
                    .help("to take one column, write `read(\"FILE\", COLUMN)`")
            }
            (None, None) => Error::new("has no numbers"),
        })
    }

    fn take(&mut self, line: Line, work: &mut Workspace) -> Result<()> {
        let Self { ready, allowance, commas, has_begun, .. } = self;
        let mut keep = |number: Number, work: &mut Workspace| {
            allowance.take(&number.clone().into())?;
            work.charge(50 + 8 * number.heap_bytes())?;
            ready.push_back(number);
            Ok::<_, Error>(())
        };
        if let Some(table) = &mut self.table {
            let number = table.cell(line, *has_begun, &mut self.lines, commas, work)?;
            *has_begun |= number.is_some();
            return number.map_or(Ok(()), |number| keep(number, work));
        }
        let text = field::uncommented(&line.text);
        if !*has_begun && (!field::has_digit(text) || field::is_title(text, work)?) {
            commas.note_heading(text);
            self.title = field::has_digit(text).then_some(line.number).or(self.title);
        } else if field::has_digit(text) {
            *has_begun = true;
            commas.note(text, line.number, work)?;
            field::split(text).try_for_each(|field| keep(field::number(field)?, work))?;
        }
        Ok(())
    }
}

fn at_line(error: Error, line: usize) -> Error {
    error.during(format_args!("at line {line}"))
}
