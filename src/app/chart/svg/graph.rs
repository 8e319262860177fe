//! Draws the series of a graph as lines, dots or bars.

use std::f64::consts::SQRT_2;

use super::SOLID;
use super::area::Area;
use super::mark::{Mark, PENS, legend};
use super::sheet::{Anchor, Format, INK, Sheet, polyline, rectangle};
use crate::app::chart::{Graph, Scale, Style};

/// A line through at most this many points also marks each of them.
const MARKED_POINTS: usize = 50;
const LARGE_DOT: f64 = 11.0;
/// No bar or dot is narrower than this, so that each can be seen.
const HAIRLINE: f64 = 1.2;
const INTERVALS_UP: usize = 8;

fn mark(graph: &Graph, index: usize) -> Mark {
    let colour = PENS[index].0;
    let size = match graph.series[index].points.len() {
        ..=200 => LARGE_DOT,
        201..=2000 => 6.0,
        2001..=20_000 => 3.5,
        _ => 2.0,
    };
    match graph.styles[index] {
        Style::Bars => Mark::Bar { colour },
        Style::Dots => Mark::Dots { colour, size },
        Style::Line => Mark::line(index),
    }
}

/// Returns the scales whose labels fit the format.
fn scales(graph: &Graph, format: Format) -> [Scale; 2] {
    let (characters, aspect) = if format == Format::Slide { (70, 2.0) } else { (26, 1.0) };
    let [across, _] = graph.scales([10, INTERVALS_UP], aspect);
    graph.scales([characters / (across.longest_label() + 2), INTERVALS_UP], aspect)
}

pub fn draw(graph: &Graph, format: Format) -> Sheet {
    let mut sheet = Sheet::new(&graph.title, format);
    let marks: Vec<_> =
        graph.series.iter().zip(0..).map(|(it, index)| (mark(graph, index), &*it.name)).collect();
    let top = legend(&mut sheet, if marks.len() > 1 { &marks } else { &[] });
    let ([across, up], [x_label, y_label]) = (scales(graph, format), graph.captions());
    let scales = [&across, &up];
    let mut area = Area::below(&sheet, top, scales);
    if graph.is_square {
        area.shrink_to(across.span() / up.span());
    }
    area.grid(&mut sheet, scales, [&x_label, &y_label]);
    if graph.shows_zero && up.share(0.0) > 0.0 {
        sheet.stroke(&polyline([0.0, 1.0].map(|x| area.at((x, up.share(0.0))))), INK, 1.5, SOLID);
    }
    // On a lattice, diagonal neighbours may just touch. Larger dots would hide its pattern.
    let pitch = SQRT_2 * (area.right - area.left) / across.span();
    let largest_dot = if graph.is_square && graph.is_lattice() { pitch } else { LARGE_DOT };
    for (index, (series, (mark, _))) in graph.series.iter().zip(marks).enumerate() {
        let points = area.place(&series.points, scales);
        match mark {
            Mark::Bar { colour } => sheet.fill(&bars(graph, index, &area, scales), colour),
            Mark::Dots { colour, size } if points.len() > 200 => {
                let size = (10.0 * size.min(largest_dot).max(HAIRLINE)).round() / 10.0;
                Mark::Dots { colour, size }.draw(&mut sheet, &points)
            }
            _ => mark.draw(&mut sheet, &points),
        }
        if let (Mark::Line { colour, .. }, ..=MARKED_POINTS) = (mark, points.len()) {
            Mark::Dots { colour, size: LARGE_DOT }.draw(&mut sheet, &points);
        }
    }
    if let Some(note) = graph.thinning_note() {
        sheet.footnote((sheet.width - 12.0, sheet.height - 5.0), Anchor::End, &note);
    }
    sheet
}

/// Returns SVG path data for the bars of one series.
fn bars(graph: &Graph, index: usize, area: &Area, [across, up]: [&Scale; 2]) -> String {
    let corner = |x, y| area.at((across.share(x), up.share(y)));
    let rectangles = graph.bars(index).map(|bar| {
        let (left, top) = corner(bar.sides[0], bar.height.max(0.0));
        let (right, bottom) = corner(bar.sides[1], bar.height.min(0.0));
        rectangle((left, top), ((right - left).max(HAIRLINE), bottom - top))
    });
    rectangles.collect()
}
