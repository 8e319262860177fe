//! The marks that a series is drawn with, and the legend that names them.

use super::sheet::{
    Anchor, FONT_SIZE, Format, INK, Sheet, dots, polyline, rectangle, shortened, text_width,
};
use super::{BELOW_TITLE, LINE_HEIGHT, SOLID};
use crate::app::chart::Point;

/// Each series' colour and dashes.
pub const PENS: [(&str, &str); 8] = [
    ("#0072b2", SOLID),
    ("#d55e00", "14 10"),
    ("#009e73", "1 8"),
    ("#cc79a7", "18 8 1 8"),
    ("#e69f00", SOLID),
    ("#56b4e9", "14 10"),
    ("#000000", "1 8"),
    ("#777777", "18 8 1 8"),
];

/// How a series is drawn, in the picture and in its legend.
#[derive(Clone, Copy)]
pub enum Mark {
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
    pub fn line(index: usize) -> Self {
        Self::Line { colour: PENS[index].0, dashes: PENS[index].1 }
    }

    pub fn draw(self, sheet: &mut Sheet, points: &[Point]) {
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
pub fn legend(sheet: &mut Sheet, entries: &[(Mark, &str)]) -> f64 {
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
