//! Draws a chart as SVG, in a size for a slide or for a phone.
//!
//! Series use the Okabe-Ito palette, and maps use viridis. Colour-blind readers can tell the
//! colours of both apart. Lines also differ in their dashes, for printing in black and white.

mod arcs;
mod area;
mod graph;
mod map;
mod mark;
mod sheet;
mod signature;

pub use sheet::Format;

pub use signature::is_own_picture;

use super::Chart;

const SOLID: &str = "none";
const FAINT: &str = "#e4e4e4";
const LINE_HEIGHT: f64 = 34.0;
const BELOW_TITLE: f64 = 84.0;
const BELOW_AXIS: f64 = 92.0;

impl Chart {
    pub fn svg(&self) -> String {
        self.svg_in(Format::Slide)
    }

    pub fn svg_in(&self, format: Format) -> String {
        match self {
            Self::Graph(drawn) => graph::draw(drawn, format),
            Self::Map(map) => map::draw(map, format),
            Self::Arcs(arcs) => arcs::draw(arcs, format),
        }
        .finish()
    }
}
