//! Draws a chart as SVG, in a size for a slide or for a phone.
//!
//! Series use the Okabe-Ito palette, and maps use viridis. Colour-blind readers can tell the
//! colours of both apart. Lines also differ in their dashes, for printing in black and white.

mod graph;
mod sheet;
mod signature;

pub use sheet::Format;
use sheet::{Anchor, FONT_SIZE, INK, Sheet, dots, polyline, rectangle, shortened, text_width};

pub use signature::is_own_picture;

use super::scale::Tick;
use super::{Arcs, Chart, Map, Point, Scale};

const SOLID: &str = "none";
/// Each series' colour and dashes.
const PENS: [(&str, &str); 8] = [
    ("#0072b2", SOLID),
    ("#d55e00", "14 10"),
    ("#009e73", "1 8"),
    ("#cc79a7", "18 8 1 8"),
    ("#e69f00", SOLID),
    ("#56b4e9", "14 10"),
    ("#000000", "1 8"),
    ("#777777", "18 8 1 8"),
];
const VIRIDIS: [&str; 8] =
    ["#440154", "#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#fde725"];
const FAINT: &str = "#e4e4e4";
const FADED: &str = "#b0b0b0";
/// This many of the latest arcs have a colour and a name; earlier ones are grey.
const NAMED_ARCS: usize = 6;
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
            Self::Map(map) => draw_map(map, format),
            Self::Arcs(arcs) => draw_arcs(arcs, format),
        }
        .finish()
    }
}

/// How a series is drawn, in the picture and in its legend.
#[derive(Clone, Copy)]
enum Mark {
    Line {
        colour: &'static str,
        dashes: &'static str,
    },
    Dots {
        colour: &'static str,
        size: f64,
    },
    Bar {
        colour: &'static str,
    },
    Target,
    /// Its two points are its foot and its top.
    Wall,
}

impl Mark {
    fn line(index: usize) -> Self {
        Self::Line { colour: PENS[index].0, dashes: PENS[index].1 }
    }

    fn draw(self, sheet: &mut Sheet, points: &[Point]) {
        let all = points.iter().copied();
        match self {
            Self::Line { colour, dashes } => sheet.stroke(&polyline(all), colour, 4.0, dashes),
            Self::Dots { colour, size } => sheet.stroke(&dots(all), colour, size, SOLID),
            Self::Wall => {
                let ((x, foot), (_, top)) = (points[0], points[1]);
                sheet.fill(&rectangle((x - 4.0, top), (8.0, foot - top)), INK);
            }
            Self::Bar { colour } => sheet.fill(&rectangle(points[0], (20.0, 20.0)), colour),
            Self::Target => {
                let (x, y) = points[0];
                sheet.fill(
                    &polyline([(x, y - 14.0), (x + 12.0, y + 8.0), (x - 12.0, y + 8.0)]),
                    INK,
                );
            }
        }
    }
}

/// Lays the entries out in centred rows under the title, and returns where they end.
fn legend(sheet: &mut Sheet, entries: &[(Mark, &str)]) -> f64 {
    const SAMPLE: f64 = 56.0;
    const GAP: f64 = 24.0;
    let width = |name: &str| SAMPLE + text_width(name, FONT_SIZE) + GAP;
    let (mut rows, mut used): (Vec<Vec<(Mark, String)>>, f64) = (Vec::new(), sheet.width);
    let widest_entry = if sheet.format == Format::Slide { sheet.width / 2.0 } else { sheet.width };
    for &(mark, name) in entries {
        let name = shortened(name, FONT_SIZE, widest_entry - SAMPLE - 2.0 * GAP);
        used += width(&name);
        match rows.last_mut() {
            Some(row) if used <= sheet.width - 2.0 * GAP => row.push((mark, name)),
            _ => {
                used = width(&name);
                rows.push(vec![(mark, name)]);
            }
        }
    }
    let mut y = BELOW_TITLE;
    for row in rows {
        let mut x =
            (sheet.width + GAP - row.iter().map(|(_, name)| width(name)).sum::<f64>()) / 2.0;
        for (mark, name) in row {
            match mark {
                Mark::Line { .. } => {
                    mark.draw(sheet, &[(x, y + 8.0), (x + SAMPLE - 12.0, y + 8.0)])
                }
                Mark::Dots { colour, .. } => {
                    Mark::Dots { colour, size: 12.0 }.draw(sheet, &[(x + 36.0, y + 8.0)])
                }
                Mark::Wall => mark.draw(sheet, &[(x + 38.0, y + 18.0), (x + 38.0, y - 4.0)]),
                Mark::Bar { .. } => mark.draw(sheet, &[(x + 26.0, y - 2.0)]),
                Mark::Target => mark.draw(sheet, &[(x + 32.0, y + 10.0)]),
            }
            sheet.text((x + SAMPLE, y + 15.0), Anchor::Start, &name);
            x += width(&name);
        }
        y += LINE_HEIGHT;
    }
    if sheet.format == Format::Narrow {
        sheet.height += y - BELOW_TITLE;
    }
    y + 8.0
}

/// The rectangle that the axes enclose.
struct Area {
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
}

impl Area {
    /// Makes an area of the sheet below `top`, and draws a grid and the axes in it.
    fn gridded(sheet: &mut Sheet, top: f64, scales: [&Scale; 2], labels: [&str; 2]) -> Self {
        let area = Self::below(sheet, top, scales);
        area.grid(sheet, scales, labels);
        area
    }

    /// Returns the largest area below `top` that leaves room for the labels of the scales.
    fn below(sheet: &Sheet, top: f64, [across, up]: [&Scale; 2]) -> Self {
        let room = |scale: &Scale| text_width(&"0".repeat(scale.longest_label()), FONT_SIZE);
        let left = (76.0 + room(up)).max(room(across) / 2.0);
        let right = sheet.width - 30.0 - room(across) / 2.0;
        Self { left, right, top, bottom: sheet.height - BELOW_AXIS }
    }

    /// Shrinks the area about its middle, until it is `aspect` times as wide as it is high.
    fn shrink_to(&mut self, aspect: f64) {
        let (width, height) = (self.right - self.left, self.bottom - self.top);
        let (x, y) = ((width - height * aspect).max(0.0), (height - width / aspect).max(0.0));
        (self.left, self.right) = (self.left + x / 2.0, self.right - x / 2.0);
        (self.top, self.bottom) = (self.top + y / 2.0, self.bottom - y / 2.0);
    }

    fn grid(&self, sheet: &mut Sheet, [across, up]: [&Scale; 2], labels: [&str; 2]) {
        let upright = across.ticks.iter().map(|&(x, _)| [(x, 0.0), (x, 1.0)]);
        let level = up.ticks.iter().map(|&(y, _)| [(0.0, y), (1.0, y)]);
        let grid: String =
            upright.chain(level).map(|ends| polyline(ends.map(|end| self.at(end)))).collect();
        sheet.stroke(&grid, FAINT, 1.5, SOLID);
        self.axes(sheet, [&across.ticks, &up.ticks], labels);
    }

    /// Converts coordinates from 0 to 1 into a position on the sheet.
    fn at(&self, (x, y): Point) -> Point {
        (self.left + x * (self.right - self.left), self.bottom - y * (self.bottom - self.top))
    }

    fn place(&self, points: &[Point], [across, up]: [&Scale; 2]) -> Vec<Point> {
        points.iter().map(|&(x, y)| self.at((across.share(x), up.share(y)))).collect()
    }

    fn axes(&self, sheet: &mut Sheet, [across, up]: [&[Tick]; 2], [x_label, y_label]: [&str; 2]) {
        let mut lines =
            polyline([(0.0, 1.0), (0.0, 0.0), (1.0, 0.0)].map(|corner| self.at(corner)));
        for (share, label) in across {
            let (x, y) = self.at((*share, 0.0));
            lines += &polyline([(x, y), (x, y + 7.0)]);
            sheet.text((x, y + 32.0), Anchor::Middle, label);
        }
        let mut widest: f64 = 0.0;
        for (share, label) in up {
            let (x, y) = self.at((0.0, *share));
            lines += &polyline([(x, y), (x - 7.0, y)]);
            sheet.text((x - 14.0, y + 8.0), Anchor::End, label);
            widest = widest.max(text_width(label, FONT_SIZE));
        }
        sheet.stroke(&lines, INK, 2.0, SOLID);
        let (x, y) = self.at((0.5, 0.5));
        sheet.text(
            (x, self.bottom + 70.0),
            Anchor::Middle,
            &shortened(x_label, FONT_SIZE, self.right - self.left),
        );
        sheet.upright_text(
            (self.left - widest - 36.0, y),
            &shortened(y_label, FONT_SIZE, self.bottom - self.top),
        );
    }
}

fn draw_arcs(Arcs { title, target, wall, arcs }: &Arcs, format: Format) -> Sheet {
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
    let area = Area::gridded(&mut sheet, top, [&across, &up], ["distance (m)", "height (m)"]);
    for (age, arc) in arcs.iter().enumerate().rev() {
        mark(age).draw(&mut sheet, &area.place(&arc.points, [&across, &up]));
    }
    if let Some(ends) = wall {
        Mark::Wall.draw(&mut sheet, &area.place(&ends, [&across, &up]));
    }
    Mark::Target.draw(&mut sheet, &area.place(&[(*target, 0.0)], [&across, &up]));
    sheet
}

fn draw_map(map: &Map, format: Format) -> Sheet {
    let (mut sheet, goal) = (Sheet::new(&map.title, format), map.goal());
    let (top, bottom) = (BELOW_TITLE, sheet.height - BELOW_AXIS);
    let side = bottom - top;
    // The key stands beside the map on a slide, and under it on a narrow sheet.
    let (left, (x, mut y), step) = match format {
        Format::Slide => (250.0, (300.0 + side, top + 20.0), 44.0),
        Format::Narrow => (120.0, (120.0, sheet.height + 24.0), LINE_HEIGHT),
    };
    let area = Area { left, right: left + side, top, bottom };
    let share = |score: usize| score as f64 / goal as f64;
    let bands =
        map.bands.iter().enumerate().map(|(index, band)| {
            (Some(index), VIRIDIS[map.shade(index, VIRIDIS.len())], band.label())
        });
    let key = bands.chain([(None, FAINT, Map::ONLY_TO_WIN.into())]).rev();
    sheet.text((x, y), Anchor::Start, Map::KEY);
    for (band, colour, label) in key {
        let mut path = String::new();
        for opp in 0..goal {
            let row: Vec<_> = (0..goal).collect();
            let runs = row.chunk_by(|&a, &b| map.band(a, opp) == map.band(b, opp));
            for run in runs.filter(|run| map.band(run[0], opp) == band) {
                // Each rectangle overlaps its neighbours a little, so that rounding leaves no gap.
                let size = (share(run.len()) * side + 0.05, share(1) * side + 0.05);
                path += &rectangle(area.at((share(run[0]), share(opp + 1))), size);
            }
        }
        sheet.tile(&path, colour);
        y += step;
        sheet.fill(&rectangle((x, y - 24.0), (44.0, 32.0)), colour);
        sheet.text((x + 58.0, y), Anchor::Start, &label);
    }
    sheet.height = sheet.height.max(y + LINE_HEIGHT);
    let ticks: Vec<_> = map.ticks(6).map(|score| (share(score), score.to_string())).collect();
    area.axes(&mut sheet, [&ticks, &ticks], [Map::X_LABEL, Map::Y_LABEL]);
    sheet
}
