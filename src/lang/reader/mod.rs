//! `read` and `rows`, which read the numbers in a file a line at a time. Anything that could be
//! read in two ways is an error.

#[cfg(test)]
mod fuzz_tests;
mod layout;
mod lines;
mod list;
mod number;
mod rows;
mod separators;
mod summary;
mod table;
mod text;

use std::sync::Arc;

use crate::base::error::{Error, Result, clip};
use crate::lang::value::Number;
use crate::lang::workspace::Workspace;

pub struct Request {
    pub name: Arc<String>,
    pub column: Option<Selector>,
    /// Whether each line is to be a row, as for `rows`.
    pub by_rows: bool,
}

pub enum Selector {
    /// Columns are counted from 1.
    Number(usize),
    Heading(Arc<String>),
}

pub struct Reader<'r> {
    request: &'r Request,
    lines: lines::Lines,
    list: list::List,
    table: Option<table::Table>,
    has_begun: bool,
}

pub fn open<'r>(request: &'r Request, work: &Workspace) -> Result<Reader<'r>> {
    let outside =
        work.outside.ok_or_else(|| Error::new("a worker thread leaves files to the leader"))?;
    outside.flush()?;
    let lines = lines::Lines::new(outside.open(&request.name, work.control)?);
    let list = list::List::new(request.by_rows);
    Ok(Reader { request, lines, list, table: None, has_begun: false })
}

impl Reader<'_> {
    /// The numbers of the next line that has any.
    pub fn next_line(&mut self, work: &mut Workspace) -> Result<Option<Vec<Number>>> {
        self.read(work).map_err(|error| match self.request.name.as_str() {
            _ if !error.is_refusal() => error,
            "-" => error.after("stdin"),
            name => error.about(clip(name)),
        })
    }

    /// Does [`Self::next_line`]. An error's message is written to follow the file's name, as in
    /// "... has no numbers".
    fn read(&mut self, work: &mut Workspace) -> Result<Option<Vec<Number>>> {
        if let (Some(column), None) = (&self.request.column, &self.table) {
            self.table = Some(table::Table::new(&mut self.lines, column, work)?);
        }
        while let (above, Some(line)) = (self.lines.number, self.lines.next(work)?) {
            let numbers = match &mut self.table {
                Some(table) => table.line(line, &mut self.lines, work),
                None => self.list.line(line.trim(), &mut self.lines, work),
            };
            let numbers = numbers.map_err(|it| it.during(format!("at line {}", above + 1)))?;
            if !numbers.is_empty() {
                self.has_begun = true;
                return Ok(Some(numbers));
            }
        }
        let hint = "lines of words are titles; to take one column, write `read(\"FILE\", COLUMN)`";
        if self.has_begun { Ok(None) } else { Err(Error::new("has no numbers").help(hint)) }
    }
}
