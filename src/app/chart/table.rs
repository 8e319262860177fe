//! Makes a graph of a sequence's items, which are numbers or rows.

use super::defaults;
use super::graph::Graph;
use super::series::Series;
use super::thinning::{Thinner, thin_curve};
use crate::base::error::{Error, Result, clip, counted};
use crate::lang::syntax::plot_options::{GraphOptions, Style};
use crate::lang::value::{Value, mismatch};

/// The palette for colour-blind readers has only this many colours.
const MAX_SERIES: usize = 8;
const MAX_ITEMS: u64 = 100_000_000;
/// Beyond this, the difference of two values might overflow.
const MAX_VALUE: f64 = 1e300;

/// Labels taken from the statement's text, which are used if there is no row of headings.
pub struct Labels {
    pub sequence: String,
    /// How each cell of an item is written, if a comprehension makes them.
    pub cells: Vec<String>,
}

#[derive(Default)]
pub struct Table {
    options: GraphOptions,
    /// Whether the items are the members of a range, which are never taken for amounts that need a
    /// zero on the y axis.
    is_range: bool,
    headings: Option<Vec<String>>,
    /// The number of cells in the first item. A number counts as one cell.
    width: Option<usize>,
    series: Vec<Thinner>,
    count: u64,
}

fn coordinate(cell: &Value, is_log: bool) -> Result<f64> {
    let Value::Number(number) = cell else {
        let hint = match cell {
            Value::Text(_) => "only the first row may be text, and then all of it",
            _ => "to plot a condition, write `1 if CONDITION else 0`",
        };
        return Err(mismatch("a number to plot", &cell.describe()).help(hint));
    };
    let real = number.to_f64().ok().filter(|real| real.abs() <= MAX_VALUE).ok_or_else(|| {
        Error::new(format!("a number in a plot may be at most {MAX_VALUE:e} in size"))
            .help("plot its logarithm, `ln(X)`")
    })?;
    if is_log && real <= 0.0 {
        return Err(Error::new(format!("a log axis has no place for {}", number.brief()))
            .help("it shows only numbers above zero: leave the others out with `if`"));
    }
    Ok(real)
}

impl Table {
    pub fn new(options: GraphOptions, is_range: bool) -> Self {
        Self { options, is_range, ..Self::default() }
    }

    pub fn check_length(items: u64) -> Result<()> {
        if items > MAX_ITEMS {
            return Err(Error::new("a plot may have at most 100,000,000 items")
                .help("take a sample, as in `[[x, count(primes <= x)] for k in 1..100 for x in [k * 1e9]]`"));
        }
        Ok(())
    }

    pub fn push(&mut self, item: &Value) -> Result<()> {
        let cells =
            if let Value::List(row) = item { row.items() } else { std::slice::from_ref(item) };
        let Some(width) = self.width else { return self.begin(item, cells) };
        let place = self.count + 1 + u64::from(self.headings.is_some());
        if cells.len() != width {
            let (found, wanted) =
                (counted(cells.len() as u64, "cell"), counted(width as u64, "cell"));
            return Err(Error::new(format!(
                "the rows are ragged: row {place} has {found}, but the first has {wanted}"
            ))
            .help("each row of a plot is an x, and then a y for each series"));
        }
        self.count += 1;
        Self::check_length(self.count)?;
        let is_log = self.options.is_log;
        let coordinate = |cell, axis: usize| {
            coordinate(cell, is_log[axis])
                .map_err(|error| error.during(format_args!("item {place}")))
        };
        let (x, ys) = match cells {
            [x, ys @ ..] if !ys.is_empty() => (coordinate(x, 0)?, ys),
            _ => (self.count as f64, cells),
        };
        self.series
            .iter_mut()
            .zip(ys)
            .try_for_each(|(series, y)| coordinate(y, 1).map(|y| series.push((x, y))))
    }

    fn begin(&mut self, item: &Value, cells: &[Value]) -> Result<()> {
        if !(1..=MAX_SERIES + 1).contains(&cells.len()) {
            let found = counted(cells.len() as u64, "cell");
            return Err(Error::new(format!(
                "a row of a plot is an x and up to {MAX_SERIES} series, but the first has {found}"
            ))
            .help("give each point a row, as in `[[n, n^2, 2^n] for n in 1..9]`"));
        }
        self.width = Some(cells.len());
        self.series.resize_with((cells.len() - 1).max(1), || Thinner::new(self.options.is_log));
        let text = |cell: &Value| {
            if let Value::Text(text) = cell { Some(clip(text).into()) } else { None }
        };
        self.headings = cells.iter().map(text).collect();
        if self.headings.is_some() { Ok(()) } else { self.push(item) }
    }

    pub fn finish(self, Labels { sequence, cells }: Labels) -> Result<Graph> {
        let Some(width) = self.width.filter(|_| self.count > 0) else {
            return Err(Error::new("there is nothing to plot: this sequence has no numbers"));
        };
        let has_headings = self.headings.is_some();
        let written = self.headings.or(Some(cells).filter(|cells| cells.len() == width));
        let is_named = written.is_some();
        let mut names = written.unwrap_or_else(|| match width {
            1 => vec!["value".into()],
            2 => vec!["x".into(), "y".into()],
            _ => ["x".into()]
                .into_iter()
                .chain((2..=width).map(|it| format!("column {it}")))
                .collect(),
        });
        let x_label = if width == 1 { "position".into() } else { names.remove(0) };
        let y_label = match &names[..] {
            [alone] => alone.clone(),
            several => shared_unit(several).unwrap_or_default().into(),
        };
        let title = match &names[..] {
            [.., last] if has_headings || is_named && width > 1 => {
                let others = names[..names.len() - 1].join(", ");
                format!(
                    "{others}{}{last} against {x_label}",
                    if others.is_empty() { "" } else { " and " }
                )
            }
            _ => sequence,
        };
        let series = names
            .into_iter()
            .zip(self.series)
            .map(|(name, it)| Series { name, points: it.finish() });
        let GraphOptions { style, is_log, is_square } = self.options;
        let mut series: Vec<_> = series.collect();
        let styles =
            Vec::from_iter(series.iter().map(|it| style.unwrap_or_else(|| defaults::style(it))));
        for (series, style) in series.iter_mut().zip(&styles) {
            match style {
                Style::Bars => check_bars(series)?,
                Style::Line if series.is_ordered() => thin_curve(&mut series.points, is_log),
                _ => {}
            }
        }
        let (count, has_own_title, shows_zero) = (self.count, false, style == Some(Style::Bars));
        let mut graph = Graph {
            title,
            has_own_title,
            x_label,
            y_label,
            series,
            styles,
            count,
            is_log,
            is_square,
            shows_zero,
        };
        graph.is_square |= !shows_zero && defaults::is_figure(&graph);
        let is_free = style.is_none() && !(self.is_range || is_log[1] || graph.is_square);
        graph.shows_zero |= is_free && defaults::are_amounts(&graph);
        Ok(graph)
    }
}

/// Refuses two bars in one place, since one would hide the other.
fn check_bars(series: &Series) -> Result<()> {
    match series.sorted_xs().array_windows().find(|[a, b]| a == b) {
        Some([x, _]) => {
            Err(Error::new(format!("two bars would stand at {}", clip(&x.to_string())))
                .help("give each x one row; `tally` counts how often each item comes"))
        }
        None => Ok(()),
    }
}

/// Returns the unit that all the names end in, such as `m` for `vacuum (m)` and `air (m)`.
fn shared_unit(names: &[String]) -> Option<&str> {
    let mut units = names.iter().map(|name| Some(name.strip_suffix(')')?.rsplit_once(" (")?.1));
    let first = units.next()??;
    units.all(|unit| unit == Some(first)).then_some(first)
}
