//! The plotting area of a picture, with its grid and its axes.

use super::sheet::{Anchor, FONT_SIZE, INK, Sheet, polyline, shortened, text_width};
use super::{BELOW_AXIS, FAINT, SOLID};
use crate::app::chart::scale::Tick;
use crate::app::chart::{Point, Scale};

/// The rectangle that the axes enclose.
pub struct Area {
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
}

impl Area {
    /// Returns the largest area below `top` that leaves room for the labels of the scales.
    pub fn below(sheet: &Sheet, top: f64, [across, up]: [&Scale; 2]) -> Self {
        let room = |scale: &Scale| text_width(&"0".repeat(scale.longest_label()), FONT_SIZE);
        let left = (76.0 + room(up)).max(room(across) / 2.0);
        let right = sheet.width - 30.0 - room(across) / 2.0;
        Self { left, right, top, bottom: sheet.height - BELOW_AXIS }
    }

    /// Shrinks the area about its middle, until it is `aspect` times as wide as it is high.
    pub fn shrink_to(&mut self, aspect: f64) {
        let (width, height) = (self.right - self.left, self.bottom - self.top);
        let (x, y) = ((width - height * aspect).max(0.0), (height - width / aspect).max(0.0));
        (self.left, self.right) = (self.left + x / 2.0, self.right - x / 2.0);
        (self.top, self.bottom) = (self.top + y / 2.0, self.bottom - y / 2.0);
    }

    pub fn grid(&self, sheet: &mut Sheet, [across, up]: [&Scale; 2], labels: [&str; 2]) {
        let upright = across.ticks.iter().map(|&(x, _)| [(x, 0.0), (x, 1.0)]);
        let level = up.ticks.iter().map(|&(y, _)| [(0.0, y), (1.0, y)]);
        let grid: String =
            upright.chain(level).map(|ends| polyline(ends.map(|end| self.at(end)))).collect();
        sheet.stroke(&grid, FAINT, 1.5, SOLID);
        self.axes(sheet, [&across.ticks, &up.ticks], labels);
    }

    /// Converts coordinates from 0 to 1 into a position on the sheet.
    pub fn at(&self, (x, y): Point) -> Point {
        (self.left + x * (self.right - self.left), self.bottom - y * (self.bottom - self.top))
    }

    pub fn place(&self, points: &[Point], [across, up]: [&Scale; 2]) -> Vec<Point> {
        points.iter().map(|&(x, y)| self.at((across.share(x), up.share(y)))).collect()
    }

    pub fn axes(
        &self,
        sheet: &mut Sheet,
        [across, up]: [&[Tick]; 2],
        [x_label, y_label]: [&str; 2],
    ) {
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
