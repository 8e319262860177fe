//! Draws the series of a graph in text, as lines, dots or bars.

use std::collections::HashMap;

use super::axes::{axes, caption, legend};
use super::canvas::{Canvas, Ink, MAX_WIDTH, Place, SHADES, straight_line};
use crate::app::chart::{Graph, Point, Scale, Style};
use crate::output::diagnostic::escape;
use crate::output::page::Page;
use crate::output::theme::Tone;

const ROWS: usize = 16;
/// A graph with equal scales has up to this many rows. It needs more than [`ROWS`], since its
/// height limits its width.
const SQUARE_ROWS: usize = 28;
/// A Braille character has this many dots across and up. They are about evenly spaced, since a
/// cell is twice as high as it is wide.
const BRAILLE: [f64; 2] = [2.0, 4.0];
/// A square scatter of more points than this is drawn in Braille dots, as whole cells would merge.
const CROWD: usize = 200;

/// Where the axes lie on the canvas.
struct Frame {
    /// The column of the y axis.
    left: usize,
    scales: [Scale; 2],
    /// The length of each axis, in cells.
    lengths: [f64; 2],
    /// Whether each point with whole coordinates has a cell to itself.
    has_cell_for_each: bool,
}

impl Frame {
    fn new(graph: &Graph, width: usize) -> Self {
        let aspect = width.max(20) as f64 / (2 * SQUARE_ROWS) as f64;
        let [across, up] = graph.scales([10, ROWS / 2], aspect);
        let left = up.longest_label() + 1;
        let room = width.saturating_sub(left + 1).max(1);
        let scales = graph.scales([room / (across.longest_label() + 3), ROWS / 2], aspect);
        if !graph.is_square {
            let lengths = [scales[0].even_length(room), scales[1].even_length(ROWS)];
            return Self {
                left,
                scales,
                lengths: lengths.map(|it| it as f64),
                has_cell_for_each: false,
            };
        }
        let fitting = |axis: usize, cells| cells as f64 * BRAILLE[axis] / scales[axis].span();
        let mut dots_per_unit = fitting(0, room).min(fitting(1, SQUARE_ROWS));
        // A lattice gets a whole number of rows or dots to each unit, so that it stays regular.
        let grain =
            [BRAILLE[1], 1.0].into_iter().find(|&it| it <= dots_per_unit && graph.is_lattice());
        if let Some(grain) = grain {
            dots_per_unit -= dots_per_unit % grain;
        }
        let lengths = [0, 1].map(|axis| scales[axis].span() * dots_per_unit / BRAILLE[axis]);
        Self { left, scales, lengths, has_cell_for_each: grain == Some(BRAILLE[1]) }
    }

    /// The distance of a value from the corner, in cells.
    fn offset(&self, axis: usize, value: f64) -> f64 {
        self.scales[axis].share(value) * self.lengths[axis]
    }

    fn layout(&self) -> [usize; 3] {
        [self.left, nearest(self.lengths[0]), nearest(self.lengths[1])]
    }

    fn place(&self, [run, rise]: [usize; 2]) -> Place {
        (self.left + run, self.layout()[2].saturating_sub(rise))
    }

    fn cell(&self, &(x, y): &Point) -> Place {
        self.place([self.offset(0, x), self.offset(1, y)].map(nearest))
    }

    fn canvas(&self, width: usize) -> Canvas {
        let [across, up] = [0, 1].map(|axis| {
            let ticks = self.scales[axis].ticks.iter();
            ticks
                .map(|(share, label)| (nearest(share * self.lengths[axis]), label.clone()))
                .collect()
        });
        axes(width, self.layout(), across, up)
    }
}

/// Rounds an offset, with halves going up. The tolerance catches a half that rounding errors have
/// left a little short.
fn nearest(offset: f64) -> usize {
    (offset + 1e-9).round() as usize
}

pub fn draw(page: &mut Page, graph: &Graph) {
    let width = page.theme.drawing_width().min(MAX_WIDTH);
    let frame = Frame::new(graph, width);
    let mut canvas = frame.canvas(width);
    let is_alone = graph.series.len() == 1;
    for (index, (series, style)) in graph.series.iter().zip(&graph.styles).enumerate() {
        let is_crowded = graph.is_square && series.points.len() > CROWD && !frame.has_cell_for_each;
        match style {
            Style::Bars => bars(&mut canvas, &frame, graph, index),
            Style::Dots if is_alone && is_crowded => braille(&mut canvas, &frame, &series.points),
            _ => {
                let ink = Ink::Series(index);
                let points = Vec::from_iter(series.points.iter().map(|point| frame.cell(point)));
                // If the points are few, the line between them is faint, so that they stand out
                // from it.
                let joint = if points.len() > frame.layout()[1] / 2 { ink } else { Ink::Faint };
                let joints =
                    if *style == Style::Line { straight_line(&points) } else { Vec::new() };
                joints.into_iter().for_each(|place| canvas.put(place, joint.glyph(), joint));
                points.into_iter().for_each(|place| canvas.put(place, ink.glyph(), ink));
            }
        }
    }
    let [x_label, y_label] = graph.captions();
    page.wrap(Tone::Title, &escape(&graph.title), 0, width);
    if (graph.has_own_title || graph.is_log[1]) && !y_label.is_empty() {
        page.wrap(Tone::Plain, &escape(&y_label), 0, width);
    }
    page.text += &canvas.text(page.theme.colour);
    caption(page, &x_label, frame.layout());
    if !is_alone {
        legend(page, (0..).map(Ink::Series).zip(graph.series.iter().map(|it| it.name.clone())));
    }
    if let Some(note) = graph.thinning_note() {
        page.line(Tone::Quiet, format!("({note})"));
    }
}

fn braille(canvas: &mut Canvas, frame: &Frame, points: &[Point]) {
    /// The bit of each dot in a character, by its column and then upwards.
    const BITS: [[u32; 4]; 2] = [[0x40, 0x04, 0x02, 0x01], [0x80, 0x20, 0x10, 0x08]];
    let mut cells: HashMap<Place, u32> = HashMap::new();
    for &(x, y) in points {
        // An axis runs through the middle of its cells.
        let dot =
            |axis: usize, value| nearest((frame.offset(axis, value) + 0.5) * BRAILLE[axis] - 0.5);
        let (run, rise) = (dot(0, x), dot(1, y));
        *cells.entry(frame.place([run / 2, rise / 4])).or_default() |= BITS[run % 2][rise % 4];
    }
    for (place, bits) in cells {
        let glyph = char::from_u32(0x2800 + bits).expect("Braille has a character for each byte");
        canvas.put(place, glyph, Ink::Series(0));
    }
}

fn bars(canvas: &mut Canvas, frame: &Frame, graph: &Graph, index: usize) {
    let (ink, zero) = (Ink::Series(index), frame.offset(1, 0.0));
    let mut bars: Vec<_> = graph.bars(index).filter(|bar| bar.height != 0.0).collect();
    // Where bars share a column, the longest is drawn last.
    bars.sort_by(|a, b| a.height.abs().total_cmp(&b.height.abs()));
    for bar in bars {
        let [left, right] = bar.sides.map(|x| frame.offset(0, x));
        // Every bar is rounded to the same width, so that none looks larger than it is.
        let columns = ((right - left) as usize).max(1);
        let first = nearest((left + right - (columns - 1) as f64) / 2.0);
        let end = frame.offset(1, bar.height);
        let (low, high) = (zero.min(end), zero.max(end));
        for rise in nearest(low)..=nearest(high) {
            let [from, to] = [low, high].map(|it| (it - rise as f64 + 0.5).clamp(0.0, 1.0));
            let Some(block) = block(from, to, rise == nearest(zero)) else { continue };
            let glyph = if graph.series.len() > 1 { ink.glyph() } else { block };
            (first..first + columns)
                .for_each(|run| canvas.put(frame.place([run, rise]), glyph, ink));
        }
    }
}

/// Returns the character that best fills a cell between two heights, from 0 to 1. A bar always
/// shows in the cell that it starts from.
fn block(from: f64, to: f64, is_start: bool) -> Option<char> {
    match nearest(8.0 * (to - from)) {
        0 | 1 if is_start => Some('━'),
        0 => None,
        eighths if from == 0.0 => Some(SHADES[eighths - 1].0),
        1 => Some('▔'),
        7 | 8 => Some('█'),
        _ if to < 1.0 && from < 0.4 => Some('▄'),
        _ => Some('▀'),
    }
}
