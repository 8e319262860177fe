//! The contents of a chart. The text, JSON and SVG outputs all draw from this one model.

mod map;
mod scale;
mod svg;
mod table;
mod thinning;

pub use map::Map;
pub use scale::Scale;
#[cfg(target_arch = "wasm32")]
pub use svg::Format;
pub use svg::is_own_picture;
pub use table::{Labels, Table};

use crate::games::cannon::{Game, Wall};

/// Only this many of the latest shots are drawn, since more would clutter the picture.
const MAX_ARCS: usize = 20;
/// A series of up to this many points is always drawn as a line, if they come in order of x.
const FEW_POINTS: usize = 100;
/// A longer series is drawn as dots if its rises and falls total over this many times its height.
const MAX_VARIATION: f64 = 30.0;

pub type Point = (f64, f64);

pub enum Chart {
    Graph(Graph),
    Map(Map),
    Arcs(Arcs),
}

/// Series on shared axes. There is at least one, and each has a point.
pub struct Graph {
    pub title: String,
    pub x_label: String,
    pub y_label: String,
    pub series: Vec<Series>,
    /// How many points each series had before any thinning.
    pub count: u64,
}

pub struct Series {
    pub name: String,
    pub points: Vec<Point>,
}

/// The cannon's latest shots, in metres.
pub struct Arcs {
    pub title: String,
    pub target: f64,
    pub wall: Option<Wall>,
    /// The latest shot comes first.
    pub arcs: Vec<Series>,
}

/// Returns the least and the greatest of the values.
fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), it| (low.min(it), high.max(it)))
}

impl Graph {
    /// Returns a scale for x, with at most `intervals` intervals.
    pub fn across(&self, intervals: usize) -> Scale {
        Scale::covering(self.points().map(|point| point.0), intervals)
    }

    /// Returns a scale for y, with at most `intervals` intervals.
    pub fn up(&self, intervals: usize) -> Scale {
        Scale::covering(self.points().map(|point| point.1), intervals)
    }

    fn points(&self) -> impl Iterator<Item = &Point> + Clone {
        self.series.iter().flat_map(|series| &series.points)
    }

    pub fn is_thinned(&self) -> bool {
        self.series.iter().any(|series| (series.points.len() as u64) < self.count)
    }
}

impl Series {
    /// Whether to join the points by a line, or else draw them as dots.
    pub fn is_line(&self) -> bool {
        let steps = || self.points.array_windows().map(|[a, b]| (b.0 - a.0, b.1 - a.1));
        let is_ordered = steps().all(|step| step.0 > 0.0) || steps().all(|step| step.0 < 0.0);
        let (low, high) = extent(self.points.iter().map(|point| point.1));
        let variation: f64 = steps().map(|step| step.1.abs()).sum();
        is_ordered && (self.points.len() <= FEW_POINTS || variation <= MAX_VARIATION * (high - low))
    }
}

impl Arcs {
    pub fn of(game: &Game) -> Self {
        let conditions = game.conditions();
        let numbered = (1..=game.shot_count()).rev().zip(game.shots().rev());
        let arcs = numbered.take(MAX_ARCS).map(|(number, shot)| Series {
            name: format!("shot {number}: {}°, {} kg", shot.aim.angle(), shot.aim.powder()),
            points: game.arc(shot),
        });
        let weather = conditions.describe().map(|sentence| format!(". {sentence}"));
        let title = format!("The target at {} m{}", game.target(), weather.unwrap_or_default());
        Self { title, target: game.target(), wall: game.wall(), arcs: arcs.collect() }
    }
}
