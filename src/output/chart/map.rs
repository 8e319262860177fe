//! Draws the map of a Pig strategy in text.

use super::axes::{axes, caption, legend};
use super::canvas::{Ink, MAX_WIDTH, SHADES};
use crate::app::chart::Map;
use crate::output::diagnostic::escape;
use crate::output::page::Page;
use crate::output::theme::Tone;

const MAP_ROWS: usize = 25;

pub fn draw(page: &mut Page, map: &Map) {
    let (width, goal) = (page.theme.drawing_width().min(MAX_WIDTH), map.goal());
    let left = goal.to_string().len() + 1;
    let rows = goal.div_ceil(goal.div_ceil(MAP_ROWS));
    let columns = (2 * rows).min(width.saturating_sub(left + 2)).max(1);
    let ticks = |cells: usize, most| {
        map.ticks(most).map(|score| (score * cells / goal, score.to_string())).collect()
    };
    let layout = [left, columns, rows];
    let mut canvas = axes(width, layout, ticks(columns, 5), ticks(rows, 5));
    let ink = |band: Option<usize>| {
        band.map_or(Ink::Faint, |band| Ink::Shade(map.shade(band, SHADES.len())))
    };
    // A cell shows the score in its middle.
    let score = |cell: usize, cells: usize| (2 * cell + 1) * goal / (2 * cells);
    for (column, row) in (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row))) {
        let ink = ink(map.band(score(column, columns), score(row, rows)));
        canvas.put((left + 1 + column, rows - 1 - row), ink.glyph(), ink);
    }
    page.wrap(Tone::Title, &escape(&map.title), 0, width);
    page.line(Tone::Plain, Map::Y_LABEL);
    page.text += &canvas.text(page.theme.colour);
    caption(page, Map::X_LABEL, layout);
    page.line(Tone::Plain, format!("It {}:", Map::KEY));
    let bands = map.bands.iter().enumerate().map(|(index, band)| (ink(Some(index)), band.label()));
    legend(page, bands.chain([(Ink::Faint, Map::ONLY_TO_WIN.into())]));
}
