//! The axes, the caption and the legend that graphs and maps share.

use super::canvas::{Canvas, Ink};
use crate::output::diagnostic::escape;
use crate::output::page::Page;

/// A tick's distance from the corner, in cells, and its label.
type Tick = (usize, String);

/// Makes a canvas with axes that meet at `(left, rows)`. The x axis runs `columns` cells to the
/// right.
pub fn axes(
    width: usize,
    [left, columns, rows]: [usize; 3],
    across: Vec<Tick>,
    up: Vec<Tick>,
) -> Canvas {
    let mut canvas = Canvas::new(width, rows + 2);
    (0..rows).for_each(|row| canvas.write((left, row), "│"));
    canvas.write((left, rows), &format!("└{}", "─".repeat(columns)));
    for (rise, label) in up {
        let tick = if rise == 0 { '┴' } else { '┤' };
        canvas.write((0, rows - rise), &format!("{:>left$}{tick}", label + " "));
    }
    for &(run, _) in &across {
        canvas.write((left + run, rows), if run == 0 { "┼" } else { "┬" });
    }
    canvas.label(rows + 1, across.into_iter().map(|(run, label)| (left + run, label)));
    canvas
}

/// Writes the name of the x axis, centred under it.
pub fn caption(page: &mut Page, label: &str, [left, columns, _]: [usize; 3]) {
    let label = escape(label);
    let indent = (left + columns.div_ceil(2)).saturating_sub(label.chars().count().div_ceil(2));
    let fits = indent + label.chars().count() <= page.theme.drawing_width();
    page.paragraph(format!("{:1$}{label}", "", if fits { indent } else { 0 }), 0);
}

/// Writes the legend, which gives each ink's meaning, in as few lines as fit.
pub fn legend(page: &mut Page, entries: impl Iterator<Item = (Ink, String)>) {
    let (width, mut used) = (page.theme.drawing_width(), 0);
    for (ink, meaning) in entries {
        let meaning: String = escape(&meaning).chars().take(width.saturating_sub(2)).collect();
        let length = meaning.chars().count() + 2;
        if used > 0 {
            let wraps = used + 2 + length > width;
            page.text += if wraps { "\n" } else { "  " };
            used = if wraps { 0 } else { used + 2 };
        }
        page.text +=
            &format!("{} {meaning}", ink.paint(&ink.glyph().to_string(), page.theme.colour));
        used += length;
    }
    page.text.push('\n');
}
