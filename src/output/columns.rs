//! A sequence laid out for a terminal: numbers side by side, rows one under another.

use std::io::{self, Write};
use std::time::Duration;
#[cfg(not(target_arch = "wasm32"))]
use std::time::Instant;

use super::diagnostic::escape;
#[cfg(target_arch = "wasm32")]
use crate::base::browser::Instant;
use crate::base::control::Control;
use crate::lang::value::Value;

/// Items are held back for up to this long, so that they can be aligned with later ones.
const PATIENCE: Duration = Duration::from_millis(300);
const GAP: usize = 2;

pub struct Columns {
    width: usize,
    /// The cells of each item that is not yet shown, and whether it is a row.
    held: Vec<(Vec<String>, bool)>,
    held_bytes: usize,
    since: Instant,
}

impl Columns {
    pub fn new(width: usize) -> Self {
        Self { width, held: Vec::new(), held_bytes: 0, since: Instant::now() }
    }

    /// Holds an item for later. If `control` interrupts a row, none of that row is kept.
    pub fn push(&mut self, item: &Value, control: &Control) -> io::Result<()> {
        let polled =
            |value| control.check().map(|()| cell(value)).map_err(|_| io::ErrorKind::Other);
        self.held.push(match item {
            Value::List(row) => (row.items().iter().map(polled).collect::<Result<_, _>>()?, true),
            single => (vec![cell(single)], false),
        });
        self.held_bytes += item.bytes();
        Ok(())
    }

    pub fn is_due(&self) -> bool {
        self.since.elapsed() > PATIENCE || self.held_bytes > 1 << 20
    }

    /// Writes the items that are held.
    pub fn write(&mut self, out: &mut impl Write) -> io::Result<()> {
        let mut widths: Vec<usize> = Vec::new();
        for (cells, _) in &self.held {
            widths.resize(widths.len().max(cells.len()), 0);
            // A number that is wider than the terminal does not widen its column.
            let fitting = widths.iter_mut().zip(cells).filter(|(_, cell)| cell.len() <= self.width);
            fitting.for_each(|(width, cell)| *width = cell.chars().count().max(*width));
        }
        let stacked =
            self.held.iter().any(|(cells, is_row)| *is_row || cells[0].len() > self.width);
        let across = match widths.first() {
            Some(width) if !stacked => ((self.width + GAP) / (width + GAP)).max(1),
            _ => 1,
        };
        // A line has a multiple of ten items where it can, which makes them easy to count.
        for line in self.held.chunks(if across > 10 { across / 10 * 10 } else { across }) {
            let cells = line.iter().flat_map(|(cells, _)| cells.iter().zip(&widths));
            let padded: Vec<_> = cells.map(|(cell, &width)| format!("{cell:>width$}")).collect();
            writeln!(out, "{}", padded.join(&" ".repeat(GAP)))?;
        }
        *self = Self::new(self.width);
        Ok(())
    }
}

fn cell(value: &Value) -> String {
    if let Value::Text(text) = value { escape(text) } else { value.to_string() }
}
