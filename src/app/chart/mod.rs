//! The contents of a chart. The text, JSON and SVG outputs all draw from this one model.

mod defaults;
mod graph;
mod map;
mod scale;
mod series;
mod svg;
mod table;
mod thinning;

pub use graph::Graph;
pub use map::Map;
pub use scale::Scale;
pub use series::{Point, Series};
#[cfg(target_arch = "wasm32")]
pub use svg::Format;
pub use svg::is_own_picture;
pub use table::{Labels, Table};

use crate::games::cannon::{Game, Wall};
pub use crate::lang::syntax::plot_options::Style;

/// Only this many of the latest shots are drawn, since more would clutter the picture.
const MAX_ARCS: usize = 20;

pub enum Chart {
    Graph(Graph),
    Map(Map),
    Arcs(Arcs),
}

/// The cannon's latest shots, in metres.
pub struct Arcs {
    pub title: String,
    pub target: f64,
    pub wall: Option<Wall>,
    /// The latest shot comes first.
    pub arcs: Vec<Series>,
}

impl Chart {
    pub fn title(&self) -> &str {
        let (Self::Graph(Graph { title, .. })
        | Self::Map(Map { title, .. })
        | Self::Arcs(Arcs { title, .. })) = self;
        title
    }

    pub fn set_title(&mut self, title: &str) {
        match self {
            Self::Graph(graph) => (graph.title, graph.has_own_title) = (title.into(), true),
            Self::Map(map) => map.title = title.into(),
            Self::Arcs(arcs) => arcs.title = title.into(),
        }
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
