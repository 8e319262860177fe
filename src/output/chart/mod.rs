//! Charts as text and as JSON.

pub mod arcs;
mod canvas;
mod graph;

use canvas::{Canvas, Ink, MAX_WIDTH, SHADES};
use serde_json::{Value as Json, json};

use super::diagnostic::escape;
use super::theme::{Page, Tone};
use crate::app::chart::{Chart, Map, Series};

const MAP_ROWS: usize = 25;

pub fn tell(page: &mut Page, chart: &Chart, into: Option<&str>) {
    match (into, chart) {
        (Some(file), _) => page.coach(format!("Wrote {}.", escape(file))),
        (None, Chart::Graph(drawn)) => graph::draw(page, drawn),
        (None, Chart::Map(drawn)) => map(page, drawn),
        (None, Chart::Arcs(drawn)) => {
            page.text += &arcs::draw(drawn, arcs::Frame::AllShots, page.theme)
        }
    }
}

pub fn fields(chart: &Chart, into: Option<&str>) -> Json {
    let series = |all: &[Series]| {
        Json::from_iter(all.iter().map(|it| json!({ "name": it.name, "points": it.points })))
    };
    let mut fields = match chart {
        Chart::Graph(graph) => json!({
            "of": "sequence", "title": graph.title, "x": graph.x_label, "y": graph.y_label,
            "series": series(&graph.series), "count": graph.count, "thinned": graph.is_thinned(),
            "as": Json::from_iter(graph.styles.iter().map(|style| style.word())),
            "log_x": graph.is_log[0], "log_y": graph.is_log[1], "square": graph.is_square,
        }),
        Chart::Map(map) => {
            json!({ "of": "strategy", "title": map.title, "goal": map.goal(), "holds": map.totals })
        }
        Chart::Arcs(it) => {
            let mut fields = json!({ "of": "cannon", "title": it.title, "target": it.target, "series": series(&it.arcs) });
            if let Some(wall) = it.wall {
                fields["wall"] = arcs::wall_fields(wall);
            }
            fields
        }
    };
    fields["into"] = into.into();
    fields
}

/// A tick's distance from the corner, in cells, and its label.
type Tick = (usize, String);

/// Makes a canvas with axes that meet at `(left, rows)`. The x axis runs `columns` cells to the
/// right.
fn axes(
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
fn caption(page: &mut Page, label: &str, [left, columns, _]: [usize; 3]) {
    let label = escape(label);
    let indent = (left + columns.div_ceil(2)).saturating_sub(label.chars().count().div_ceil(2));
    let fits = indent + label.chars().count() <= page.theme.drawing_width();
    page.paragraph(format!("{:1$}{label}", "", if fits { indent } else { 0 }), 0);
}

/// Writes the legend, which gives each ink's meaning, in as few lines as fit.
fn key(page: &mut Page, entries: impl Iterator<Item = (Ink, String)>) {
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

fn map(page: &mut Page, map: &Map) {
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
    page.fold(Tone::Title, &escape(&map.title), 0, width);
    page.line(Tone::Plain, Map::Y_LABEL);
    page.text += &canvas.text(page.theme.colour);
    caption(page, Map::X_LABEL, layout);
    page.line(Tone::Plain, format!("It {}:", Map::KEY));
    let bands = map.bands.iter().enumerate().map(|(index, band)| (ink(Some(index)), band.label()));
    key(page, bands.chain([(Ink::Faint, Map::ONLY_TO_WIN.into())]));
}
