//! Draws the cannon's shots, with the wall and the target.

use super::SOLID;
use super::area::Area;
use super::mark::{Mark, legend};
use super::sheet::{Format, Sheet};
use crate::app::chart::{Arcs, Scale};

const FADED: &str = "#b0b0b0";
/// This many of the latest arcs have a colour and a name; earlier ones are grey.
const NAMED_ARCS: usize = 6;

pub fn draw(Arcs { title, target, wall, arcs }: &Arcs, format: Format) -> Sheet {
    let mut sheet = Sheet::new(title, format);
    let faded = Mark::Line { colour: FADED, dashes: SOLID };
    let mark = |age| if age < NAMED_ARCS { Mark::line(age) } else { faded };
    let mut entries: Vec<_> =
        arcs.iter().take(NAMED_ARCS).zip(0..).map(|(arc, age)| (mark(age), &*arc.name)).collect();
    entries.extend((arcs.len() > NAMED_ARCS).then_some((faded, "earlier")));
    entries.reverse();
    entries.extend(wall.map(|_| (Mark::Wall, "wall")));
    entries.push((Mark::Target, "target"));
    let top = legend(&mut sheet, &entries);
    // The y axis has a least height, so that a flat shot is not stretched to fill it.
    let corners = [(0.0, 0.0), (target.max(5.0), target.max(5.0) / 10.0)];
    let wall = wall.map(|wall| [(wall.distance(), 0.0), (wall.distance(), wall.height())]);
    let points =
        arcs.iter().flat_map(|arc| &arc.points).chain(&corners).chain(wall.iter().flatten());
    let intervals = if format == Format::Slide { 10 } else { 4 };
    let across = Scale::covering(points.clone().map(|point| point.0), intervals);
    let up = Scale::covering(points.map(|point| point.1.max(0.0)), 8);
    let area = Area::below(&sheet, top, [&across, &up]);
    area.grid(&mut sheet, [&across, &up], ["distance (m)", "height (m)"]);
    for (age, arc) in arcs.iter().enumerate().rev() {
        mark(age).draw(&mut sheet, &area.place(&arc.points, [&across, &up]));
    }
    if let Some(ends) = wall {
        Mark::Wall.draw(&mut sheet, &area.place(&ends, [&across, &up]));
    }
    Mark::Target.draw(&mut sheet, &area.place(&[(*target, 0.0)], [&across, &up]));
    sheet
}
