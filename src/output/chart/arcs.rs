//! Draws a cannon game in text: the arcs, the target, the wall, and axes in metres.

use super::canvas::{Canvas, Ink, MAX_WIDTH, straight_line, thin_line};
use crate::app::chart::{Arcs, Point, Series};
use crate::games::cannon::Wall;
use crate::output::theme::Theme;

/// The least length of the distance axis, in metres, so that even a shot that goes nowhere has an
/// axis.
const MIN_SPAN: f64 = 5.0;

/// Which shots the axes must cover, as well as the target.
#[derive(Clone, Copy)]
pub enum Frame {
    AllShots,
    /// Earlier arcs are clipped, so that one wild shot does not shrink all that follow it.
    LastShot,
}

/// The arcs and the target, as lines that fit the theme's width and each end in a line feed. The two
/// axes have their own scales.
pub fn draw(&Arcs { target, wall, ref arcs, .. }: &Arcs, frame: Frame, theme: Theme) -> String {
    let width = theme.drawing_width().min(MAX_WIDTH);
    let framed = match frame {
        Frame::AllShots => &arcs[..],
        Frame::LastShot => &arcs[..arcs.len().min(1)],
    };
    let (across, up) = fit_axes(framed, (target, wall.map_or(0.0, Wall::height)), width);
    let (left, ground) = (margin(&up), up.cells());

    let mut canvas = Canvas::new(width, ground + 3);
    draw_axes(&mut canvas, &across, &up);
    let cell = |&(x, y): &(f64, f64)| (left + across.cell(x), ground.saturating_sub(up.cell(y)));
    for (age, arc) in arcs.iter().enumerate() {
        let ink = if age == 0 { Ink::Last } else { Ink::Faint };
        let line = if age < framed.len() {
            thin_line(arc.points.iter().map(cell))
        } else {
            let parts = visible_parts(&arc.points, [across.ends(), (-1.0, up.ends().1)]);
            parts
                .iter()
                .flat_map(|part| straight_line(&Vec::from_iter(part.iter().map(cell))))
                .collect()
        };
        line.into_iter().for_each(|place| canvas.put(place, ink.glyph(), ink));
    }
    if let Some(wall) = wall {
        let (column, top) = cell(&(wall.distance(), wall.height()));
        (top..=ground).for_each(|row| canvas.put((column, row), Ink::Wall.glyph(), Ink::Wall));
    }
    canvas.put(cell(&(target, 0.0)), Ink::Target.glyph(), Ink::Target);

    let shots = [(Ink::Last, "last shot"), (Ink::Faint, "earlier")].into_iter().take(arcs.len());
    let legend = [(Ink::Target, "target")].into_iter().chain(wall.map(|_| (Ink::Wall, "wall")));
    let mut column = left;
    for (ink, meaning) in legend.chain(shots) {
        if column + 2 + meaning.len() <= width {
            canvas.put((column, ground + 2), ink.glyph(), ink);
            canvas.write((column + 2, ground + 2), meaning);
        }
        column += meaning.len() + 4;
    }
    canvas.text(theme.colour)
}

/// The stretches of a line that lie within the ranges of x and of y, by Liang-Barsky clipping.
fn visible_parts(points: &[Point], [xs, ys]: [(f64, f64); 2]) -> Vec<Vec<Point>> {
    let mut parts: Vec<Vec<Point>> = Vec::new();
    for &[a, b] in points.array_windows() {
        let (mut enters, mut leaves) = (0f64, 1f64);
        for (from, to, (low, high)) in [(a.0, b.0, xs), (a.1, b.1, ys)] {
            let crossings = [low, high].map(|edge| (edge - from) / (to - from));
            if from != to {
                enters = enters.max(crossings[0].min(crossings[1]));
                leaves = leaves.min(crossings[0].max(crossings[1]));
            } else if !(low..=high).contains(&from) {
                leaves = -1.0;
            }
        }
        let at = |share: f64| (a.0 + share * (b.0 - a.0), a.1 + share * (b.1 - a.1));
        match parts.last_mut() {
            _ if enters > leaves => {}
            Some(part) if enters == 0.0 => part.push(at(leaves)),
            _ => parts.push(vec![at(enters), at(leaves)]),
        }
    }
    parts
}

/// Returns the distance axis and the height axis, which cover the arcs and `corner`.
fn fit_axes(arcs: &[Series], corner: Point, width: usize) -> (Axis, Axis) {
    let (mut nearest, mut farthest, mut highest) = (0f64, corner.0.max(MIN_SPAN), corner.1);
    for &(x, y) in arcs.iter().flat_map(|arc| &arc.points) {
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
            start = start.min(canvas.width().saturating_sub(label.len()));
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
                // A ball that lands less than about half a cell behind the gun does not extend the
                // axis below zero.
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

    /// The first tick and the last, in metres.
    fn ends(&self) -> (f64, f64) {
        (self.first * self.step, (self.first + self.intervals as f64) * self.step)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::cannon::{Aim, Conditions, Game};

    fn plot(game: &Game, width: usize, colour: bool) -> String {
        draw(&Arcs::of(game), Frame::AllShots, Theme { colour, width: Some(width) })
    }

    fn game(target: f64, gravity: f64, wind: f64, shots: &[(f64, f64)]) -> Game {
        let aims = shots.iter().map(|&(angle, powder)| Aim::new(angle, powder).unwrap());
        let conditions = Conditions::new(gravity, false, wind).unwrap();
        Game::start(target, conditions).unwrap().restore(aims, false).unwrap()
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
    fn a_wall_is_as_high_as_the_axis_says_and_ends_the_arc() {
        let walled = game(500.0, 9.81, 0.0, &[]).with_wall(Wall::new(200.0, 250.0).unwrap());
        let text = plot(
            &walled.unwrap().restore([Aim::new(45.0, 2.3345).unwrap()], false).unwrap(),
            60,
            false,
        );
        let column = |line: &str, glyph| line.chars().position(|c| c == glyph);
        let top = text.lines().find(|line| line.contains('█')).unwrap();
        assert!(top.starts_with("200 m") && text.contains("█ wall"), "{text}");
        let beyond =
            |line: &str| line.chars().skip(column(top, '█').unwrap() + 1).any(|c| c == '●');
        assert!(!text.lines().rev().skip(1).any(beyond), "{text}");
    }

    #[test]
    fn a_wild_shot_does_not_shrink_the_next() {
        let after = |shots| {
            let theme = Theme { colour: false, width: Some(40) };
            draw(&Arcs::of(&game(500.0, 9.81, 0.0, shots)), Frame::LastShot, theme)
        };
        let bright = |text: &str| text.match_indices('●').count();
        let (alone, second) = (after(&[(30.0, 2.0)]), after(&[(45.0, 1000.0), (30.0, 2.0)]));
        assert!(bright(&alone) > 15 && bright(&second) == bright(&alone), "{second}");
        assert!((3..20).contains(&second.matches('·').count()), "{second}");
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
