//! A grid of characters to draw on.

use owo_colors::{AnsiColors, OwoColorize, Style, XtermColors};

/// A wider picture is no easier to read.
pub const MAX_WIDTH: usize = 100;

const SERIES: [(char, AnsiColors); 8] = [
    ('●', AnsiColors::BrightBlue),
    ('+', AnsiColors::BrightYellow),
    ('×', AnsiColors::BrightMagenta),
    ('○', AnsiColors::BrightCyan),
    ('■', AnsiColors::BrightRed),
    ('*', AnsiColors::BrightGreen),
    ('◆', AnsiColors::Default),
    ('□', AnsiColors::Default),
];
/// The glyph and the xterm colour of each shade of a map. The colours follow viridis, but are
/// lighter at the dark end.
pub const SHADES: [(char, u8); 8] =
    [('▁', 97), ('▂', 61), ('▃', 31), ('▄', 37), ('▅', 36), ('▆', 78), ('▇', 149), ('█', 226)];

/// What a character stands for. If two are drawn in one cell, the variant that is listed later
/// shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ink {
    Plain,
    Faint,
    Wall,
    Last,
    Target,
    Series(usize),
    Shade(usize),
}

impl Ink {
    pub fn glyph(self) -> char {
        match self {
            Self::Plain => ' ',
            Self::Faint => '·',
            Self::Wall => '█',
            Self::Last => '●',
            Self::Target => '▲',
            Self::Series(index) => SERIES[index].0,
            Self::Shade(index) => SHADES[index].0,
        }
    }

    fn style(self) -> Style {
        match self {
            Self::Plain | Self::Wall => Style::new(),
            Self::Faint => Style::new().dimmed(),
            Self::Last => Style::new().bright_yellow(),
            Self::Target => Style::new().bright_red().bold(),
            Self::Series(index) => Style::new().color(SERIES[index].1),
            Self::Shade(index) => Style::new().color(XtermColors::from(SHADES[index].1)),
        }
    }

    pub fn paint(self, glyphs: &str, colour: bool) -> String {
        glyphs.style(if colour { self.style() } else { Style::new() }).to_string()
    }
}

/// A column and a row.
pub type Place = (usize, usize);

/// Joins `places` without gaps, and without the corner cells that would thicken a slope.
pub fn thin_line(places: impl Iterator<Item = Place>) -> Vec<Place> {
    let towards = |from: usize, to: usize| to.clamp(from.saturating_sub(1), from + 1);
    let mut line: Vec<Place> = Vec::new();
    for place in places {
        while line.last() != Some(&place) {
            let last = line.last().unwrap_or(&place);
            let next = (towards(last.0, place.0), towards(last.1, place.1));
            if let [.., before, _] = line[..]
                && (before.0.abs_diff(next.0), before.1.abs_diff(next.1)) == (1, 1)
            {
                line.pop();
            }
            line.push(next);
        }
    }
    line
}

/// A grid of characters. Whatever is drawn past its right edge is ignored.
pub struct Canvas {
    rows: Vec<Vec<(char, Ink)>>,
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Self {
        Self { rows: vec![vec![(' ', Ink::Plain); width]; height] }
    }

    pub fn width(&self) -> usize {
        self.rows[0].len()
    }

    pub fn put(&mut self, (column, row): Place, glyph: char, ink: Ink) {
        if let Some(cell) = self.rows[row].get_mut(column).filter(|cell| cell.1 <= ink) {
            *cell = (glyph, ink);
        }
    }

    pub fn write(&mut self, (column, row): Place, text: &str) {
        for (offset, glyph) in text.chars().enumerate() {
            self.put((column + offset, row), glyph, Ink::Plain);
        }
    }

    /// Writes labels along a row, each centred on its column, and skips any that would touch the
    /// one before.
    pub fn label(&mut self, row: usize, labels: impl Iterator<Item = (usize, String)>) {
        let mut free = 0;
        for (column, label) in labels {
            let start = column
                .saturating_sub(label.len() / 2)
                .min(self.width().saturating_sub(label.len()));
            if start >= free {
                self.write((start, row), &label);
                free = start + label.len() + 1;
            }
        }
    }

    pub fn text(&self, colour: bool) -> String {
        let mut text = String::new();
        for row in &self.rows {
            let end = row.iter().rposition(|cell| cell.0 != ' ').map_or(0, |last| last + 1);
            for run in row[..end].chunk_by(|a, b| a.1 == b.1) {
                let glyphs: String = run.iter().map(|cell| cell.0).collect();
                text += &run[0].1.paint(&glyphs, colour);
            }
            text.push('\n');
        }
        text
    }
}

/// A line through places that may lie far apart.
pub fn straight_line(places: &[Place]) -> Vec<Place> {
    let between = places.array_windows().flat_map(|&[a, b]| {
        let steps = a.0.abs_diff(b.0).max(a.1.abs_diff(b.1));
        let mix = move |from: usize, to: usize, step| {
            (from * (steps - step) + to * step + steps / 2) / steps
        };
        (0..steps).map(move |step| (mix(a.0, b.0, step), mix(a.1, b.1, step)))
    });
    thin_line(between.chain(places.last().copied()))
}
