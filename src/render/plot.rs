//! Draws a cannon game in text: the arcs, the target, and axes in metres.

use owo_colors::{OwoColorize, Style};

use crate::games::cannon::{Game, trajectory};

/// More arcs than this only fill the picture.
const MAX_ARCS: usize = 20;
const MAX_WIDTH: usize = 100;
/// In metres. It gives a shot that goes nowhere an axis to lie on.
const MIN_SPAN: f64 = 5.0;

/// What a character stands for. Where two meet, the later one shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ink {
    Plain,
    Earlier,
    Last,
    Target,
}

impl Ink {
    fn glyph(self) -> char {
        match self {
            Self::Plain => ' ',
            Self::Earlier => '·',
            Self::Last => '●',
            Self::Target => '▲',
        }
    }

    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Earlier => Style::new().dimmed(),
            Self::Last => Style::new().bright_yellow(),
            Self::Target => Style::new().bright_red().bold(),
        }
    }
}

/// The game's latest arcs and its target, as lines of at most `width` columns that each end in a
/// line feed. The two axes have their own scales.
pub(crate) fn plot(game: &Game, width: usize, colour: bool) -> String {
    let width = width.min(MAX_WIDTH);
    let shots = game.shots().rev().take(MAX_ARCS);
    let arcs: Vec<_> = shots.map(|shot| trajectory(shot.aim, game.conditions())).collect();
    let (across, up) = fit_axes(&arcs, game.target(), width);
    let (left, ground) = (margin(&up), up.cells());

    let mut canvas = Canvas { rows: vec![vec![(' ', Ink::Plain); width]; ground + 3] };
    draw_axes(&mut canvas, &across, &up);
    let cell = |&(x, y): &(f64, f64)| (left + across.cell(x), ground.saturating_sub(up.cell(y)));
    for (age, arc) in arcs.iter().enumerate() {
        let ink = if age == 0 { Ink::Last } else { Ink::Earlier };
        for place in thin_line(arc.iter().map(cell)) {
            canvas.put(place, ink.glyph(), ink);
        }
    }
    canvas.put(cell(&(game.target(), 0.0)), Ink::Target.glyph(), Ink::Target);

    let legend = [(Ink::Target, "target"), (Ink::Last, "last shot"), (Ink::Earlier, "earlier")];
    let mut column = left;
    for (ink, meaning) in legend.into_iter().take(1 + arcs.len()) {
        if column + 2 + meaning.len() <= width {
            canvas.put((column, ground + 2), ink.glyph(), ink);
            canvas.write((column + 2, ground + 2), meaning);
        }
        column += meaning.len() + 4;
    }
    canvas.text(colour)
}

/// The distance axis and the height axis.
fn fit_axes(arcs: &[Vec<(f64, f64)>], target: f64, width: usize) -> (Axis, Axis) {
    let (mut nearest, mut farthest, mut highest) = (0f64, target.max(MIN_SPAN), 0f64);
    for &(x, y) in arcs.iter().flatten() {
        (nearest, farthest, highest) = (nearest.min(x), farthest.max(x), highest.max(y));
    }
    // The scale leaves headroom, so that a flat shot looks flat, but empty rows are not drawn.
    let headroom = (farthest - nearest) / 10.0;
    let mut up = Axis::fit(0.0, highest.max(headroom), (width / 6).clamp(8, 12), |_| 2);
    up.intervals = (highest / up.step).ceil() as usize;
    let columns = width.saturating_sub(margin(&up) + 1);
    // The last label also carries the unit, and ends at its tick.
    let across = Axis::fit(nearest, farthest, columns, |label| label * 3 / 2 + 3);
    (across, up)
}

/// The column of the height axis, which has its labels to the left.
fn margin(up: &Axis) -> usize {
    up.longest_label() + " m ".len()
}

fn draw_axes(canvas: &mut Canvas, across: &Axis, up: &Axis) {
    let (left, ground) = (margin(up), up.cells());
    for row in 0..ground {
        canvas.write((left, row), "│");
    }
    for (rise, label) in up.ticks() {
        canvas.write((0, ground - rise), &format!("{:>left$}┤", label + " m "));
    }
    canvas.write((left, ground), &"─".repeat(across.cells()));
    let mut free = 0;
    for (offset, mut label) in across.ticks() {
        let column = left + offset;
        canvas.write((column, ground), if offset == 0 { "┼" } else { "┬" });
        let mut start = column.saturating_sub(label.len() / 2);
        if offset == across.cells() {
            label += " m";
            start = start.min(canvas.rows[0].len().saturating_sub(label.len()));
        }
        if start >= free {
            canvas.write((start, ground + 1), &label);
            free = start + label.len() + 1;
        }
    }
}

/// Evenly spaced ticks at round numbers of metres.
struct Axis {
    step: f64,
    /// The first tick, in steps from zero.
    first: f64,
    intervals: usize,
    cells_per_interval: usize,
}

impl Axis {
    /// Covers `low` to `high`, zero among them, as finely as `cells` allow. `spacing` gives the
    /// cells needed between ticks for labels of a given length.
    fn fit(low: f64, high: f64, cells: usize, spacing: impl Fn(usize) -> usize) -> Self {
        let mut power = 1.0;
        loop {
            for step in [1.0, 2.0, 2.5, 5.0].map(|digit| digit * power) {
                // A ball less than half a cell behind the gun does not earn a tick of its own.
                let first = ((low + (high - low) / 200.0).min(0.0) / step).floor();
                let intervals = ((high / step).ceil() - first) as usize;
                let cells_per_interval = (cells / intervals).max(1);
                let axis = Self { step, first, intervals, cells_per_interval };
                let fits =
                    intervals <= cells && cells_per_interval >= spacing(axis.longest_label());
                if step.fract() == 0.0 && (fits || step >= high.max(-low)) {
                    return axis;
                }
            }
            power *= 10.0;
        }
    }

    fn cells(&self) -> usize {
        self.intervals * self.cells_per_interval
    }

    fn cell(&self, metres: f64) -> usize {
        ((metres / self.step - self.first) * self.cells_per_interval as f64).round() as usize
    }

    /// Each tick's cell and label.
    fn ticks(&self) -> impl Iterator<Item = (usize, String)> {
        (0..=self.intervals).map(|tick| {
            let metres = (self.first + tick as f64) * self.step;
            let short = self.step < 1e5 || metres == 0.0;
            let label = if short { metres.to_string() } else { format!("{metres:e}") };
            (tick * self.cells_per_interval, label)
        })
    }

    fn longest_label(&self) -> usize {
        self.ticks().map(|(_, label)| label.len()).max().unwrap_or(0)
    }
}

/// A column and a row.
type Place = (usize, usize);

/// Joins `places` without gaps, and without the corner cells that would thicken a slope.
fn thin_line(places: impl Iterator<Item = Place>) -> Vec<Place> {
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

/// A grid of characters that ignores whatever falls outside it.
struct Canvas {
    rows: Vec<Vec<(char, Ink)>>,
}

impl Canvas {
    fn put(&mut self, (column, row): Place, glyph: char, ink: Ink) {
        if let Some(cell) = self.rows[row].get_mut(column).filter(|cell| cell.1 <= ink) {
            *cell = (glyph, ink);
        }
    }

    fn write(&mut self, (column, row): Place, text: &str) {
        for (offset, glyph) in text.chars().enumerate() {
            self.put((column + offset, row), glyph, Ink::Plain);
        }
    }

    fn text(&self, colour: bool) -> String {
        let mut text = String::new();
        for row in &self.rows {
            let end = row.iter().rposition(|cell| cell.0 != ' ').map_or(0, |last| last + 1);
            for run in row[..end].chunk_by(|a, b| a.1 == b.1) {
                let glyphs: String = run.iter().map(|cell| cell.0).collect();
                let style = if colour { run[0].1.style() } else { Style::new() };
                text += &glyphs.style(style).to_string();
            }
            text.push('\n');
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::cannon::{Aim, Conditions};

    fn game(target: f64, gravity: f64, wind: f64, shots: &[(f64, f64)]) -> Game {
        let aims = shots.iter().map(|&(angle, powder)| Aim::new(angle, powder).unwrap());
        Game::restore(target, Conditions::new(gravity, false, wind).unwrap(), aims, false).unwrap()
    }

    fn games() -> [Game; 8] {
        [
            game(500.0, 9.81, 0.0, &[(45.0, 3.2), (30.0, 2.0), (45.0, 2.3345)]),
            game(731.0, 9.81, 0.0, &[]),
            game(300.0, 9.81, -40.0, &[(45.0, 3.0), (85.0, 4.0)]),
            game(1e9, 9.81, 0.0, &[(45.0, 3.2)]),
            game(500.0, 9.81, 0.0, &[(90.0, 3.2), (0.0, 1.0)]),
            game(0.0, 9.81, 0.0, &[(0.0, 1.0)]),
            game(5.0, 0.01, 0.0, &[(45.0, 1000.0)]),
            game(5.0, 0.01, -200.0, &[(45.0, 1000.0)]),
        ]
    }

    #[test]
    fn arcs_and_the_target_lie_on_the_axes() {
        let [three_shots, _, behind_the_gun, ..] = games();
        let expected = "\
300 m ┤
      │           ······
200 m ┤       ····      ·····
      │    ···               ··
100 m ┤  ●●●●●●●●●●            ···
      │●●······    ●●             ·
  0 m ●·───────··────●▲────────────··─┬
      0              500          1000 m
      ▲ target  ● last shot  · earlier
600 m ┤
      │          ●
400 m ┤         ● ●
      │        ●  ●
200 m ┤       ●   ●       ······
      │      ●   ● ·······      ····
  0 m ┼──────●───●·─────────┬─▲─────··─┬
    -250         0         250     500 m
      ▲ target  ● last shot  · earlier
";
        assert_eq!(plot(&three_shots, 40, false) + &plot(&behind_the_gun, 40, false), expected);
    }

    #[test]
    fn every_line_fits_and_the_target_shows() {
        for game in games() {
            for width in (0..=45).chain([80, usize::MAX]) {
                let text = plot(&game, width, false);
                for line in text.lines() {
                    assert!(line.chars().count() <= width && !line.ends_with(' '), "{text}");
                }
                assert!(width < 20 || text.matches('▲').count() == 2, "{text}");
            }
        }
    }

    #[test]
    fn colour_adds_nothing_but_escapes() {
        let [game, ..] = games();
        let coloured = plot(&game, 80, true);
        assert!(coloured.contains("\x1b[2m·") && coloured.contains("\x1b[93m●"));
        let unescaped = coloured
            .split('\x1b')
            .enumerate()
            .map(|(index, part)| if index == 0 { part } else { part.split_once('m').unwrap().1 });
        assert_eq!(unescaped.collect::<String>(), plot(&game, 80, false));
    }
}
