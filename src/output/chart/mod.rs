//! Charts as text.

pub mod arcs;
mod axes;
mod canvas;
mod graph;
mod map;

use super::diagnostic::escape;
use super::page::Page;
use crate::app::chart::Chart;

pub fn render(page: &mut Page, chart: &Chart, into: Option<&str>) {
    match (into, chart) {
        (Some(file), _) => page.tip(format!("Wrote {}.", escape(file))),
        (None, Chart::Graph(drawn)) => graph::draw(page, drawn),
        (None, Chart::Map(drawn)) => map::draw(page, drawn),
        (None, Chart::Arcs(drawn)) => {
            page.text += &arcs::draw(drawn, arcs::Frame::AllShots, page.theme)
        }
    }
}
