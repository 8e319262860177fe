//! Series on shared axes, and the scales that those axes get.

use super::scale::{Scale, position};
use super::series::{Point, Series, coordinate, extent};
use crate::lang::syntax::plot_options::Style;

/// An axis has at most this many intervals, unless each of its bars gets a label.
const MAX_INTERVALS: usize = 10;
/// The bars at one x fill this share of the distance to the nearest others.
const BAR_WIDTH: f64 = 0.8;
/// With equal scales, an axis is widened to at least this share of the picture's height.
const SHORTEST_SIDE: f64 = 0.4;

/// One or more series on shared axes. Before thinning, they all have points at the same values of
/// x.
pub struct Graph {
    pub title: String,
    /// Whether the user chose the title, which then may not say what the y axis shows.
    pub has_own_title: bool,
    pub x_label: String,
    pub y_label: String,
    pub series: Vec<Series>,
    /// How each series is drawn.
    pub styles: Vec<Style>,
    /// How many points each series had before any thinning.
    pub count: u64,
    /// Whether the x axis and the y axis are logarithmic.
    pub is_log: [bool; 2],
    /// Whether a unit is as long on one axis as on the other.
    pub is_square: bool,
    /// Whether the y axis has to include zero.
    pub shows_zero: bool,
}

/// A bar reaches from zero to `height`, between two values of x.
pub struct Bar {
    pub sides: [f64; 2],
    pub height: f64,
}

impl Graph {
    /// Returns the scales for x and y. There is room for `most` intervals on each, in an area that
    /// is `aspect` times as wide as it is high.
    pub fn scales(&self, most: [usize; 2], aspect: f64) -> [Scale; 2] {
        let ends = [0, 1].map(|axis| self.ends(axis));
        if self.is_square {
            return self.equal_scales(ends, most, aspect);
        }
        let across = if self.has_bars() {
            self.scale_of_bars(ends[0], most[0])
        } else {
            self.scale(0, ends[0], most[0])
        };
        [across, self.scale(1, ends[1], most[1])]
    }

    /// Returns the names of the two axes, which say if they are logarithmic.
    pub fn captions(&self) -> [String; 2] {
        [(&self.x_label, self.is_log[0]), (&self.y_label, self.is_log[1])].map(|axis| match axis {
            (label, false) => label.clone(),
            (label, true) if label.is_empty() => "log scale".into(),
            (label, true) => format!("{label} (log scale)"),
        })
    }

    /// Returns the bars of one series, which stand beside those of the others.
    pub fn bars(&self, index: usize) -> impl Iterator<Item = Bar> {
        let all = BAR_WIDTH * self.bar_spacing();
        let width = all / self.series.len() as f64;
        let offset = index as f64 * width - all / 2.0;
        let bar =
            move |&(x, height): &Point| Bar { sides: [x + offset, x + offset + width], height };
        self.series[index].points.iter().map(bar)
    }

    pub fn is_thinned(&self) -> bool {
        self.series.iter().any(|series| (series.points.len() as u64) < self.count)
    }

    /// Thinning leaves a curve as it looks, but it hides how dense dots are, so a picture says so.
    pub fn thinning_note(&self) -> Option<String> {
        let is_curve = |(series, &style): (&Series, _)| style == Style::Line && series.is_ordered();
        let is_visible = self.is_thinned() && !self.series.iter().zip(&self.styles).all(is_curve);
        is_visible.then(|| format!("thinned from {} points", self.count))
    }

    /// Whether all the points have whole coordinates, on linear axes.
    pub fn is_lattice(&self) -> bool {
        let is_whole = |axis: usize| self.values(axis).all(|value| value.fract() == 0.0);
        self.is_log == [false; 2] && is_whole(0) && is_whole(1)
    }

    pub(super) fn values(&self, axis: usize) -> impl Iterator<Item = f64> + Clone {
        self.series.iter().flat_map(|it| &it.points).map(move |&point| coordinate(point, axis))
    }

    fn has_bars(&self) -> bool {
        self.styles[0] == Style::Bars
    }

    /// The least distance between the bars of two values of x.
    fn bar_spacing(&self) -> f64 {
        let xs = self.series[0].sorted_xs();
        let least = xs.array_windows().map(|[a, b]| b - a).reduce(f64::min);
        least.unwrap_or((xs[0].abs() / 10.0).max(1.0))
    }

    /// The least and the greatest position that an axis has to show.
    fn ends(&self, axis: usize) -> (f64, f64) {
        let (low, high) = extent(self.values(axis));
        if axis == 0 && self.has_bars() {
            let margin = 0.6 * self.bar_spacing();
            (low - margin, high + margin)
        } else if axis == 1 && self.shows_zero {
            (low.min(0.0), if low == 0.0 && high == 0.0 { 1.0 } else { high.max(0.0) })
        } else {
            (position(low, self.is_log[axis]), position(high, self.is_log[axis]))
        }
    }

    fn scale(&self, axis: usize, (low, high): (f64, f64), most: usize) -> Scale {
        if self.is_log[axis] {
            return Scale::logarithmic(low, high, most.min(MAX_INTERVALS));
        }
        Scale::covering(self.values(axis).chain([low, high]), most.min(MAX_INTERVALS))
    }

    fn scale_of_bars(&self, (low, high): (f64, f64), most: usize) -> Scale {
        let scale = Scale::covering(self.values(0), most.min(MAX_INTERVALS)).between(low, high);
        let has_room = (high - low) / self.bar_spacing() <= most as f64 + 1.0;
        if has_room && self.values(0).all(|x| x.fract() == 0.0 && x.abs() < 1e7) {
            return scale.with_ticks_at(&self.series[0].sorted_xs());
        }
        scale
    }

    /// Returns scales on which a unit is equally long. They end just past the points instead of at
    /// a tick, since equal scales already leave the plot less room.
    fn equal_scales(&self, ends: [(f64, f64); 2], most: [usize; 2], aspect: f64) -> [Scale; 2] {
        let [width, height] = ends.map(|(low, high)| high - low);
        let size = ends.iter().fold(0f64, |size, (low, high)| size.max(-low).max(*high));
        let least = if self.is_log[0] || width + height == 0.0 { 2.5 } else { 1e-280 };
        // This many units fit in the area's height.
        let reach = (width / aspect).max(height).max(1e-9 * size).max(least);
        [0, 1].map(|axis| {
            let (low, high) = ends[axis];
            let missing = (SHORTEST_SIDE * reach - (high - low)).max(0.0);
            let below = if low == 0.0 { 0.0 } else { missing / 2.0 };
            let (low, high) = (low - below, high + missing - below);
            let per_reach = if axis == 0 { most[0] as f64 / aspect } else { f64::INFINITY };
            let intervals = (high - low) / reach * per_reach.min(most[1] as f64);
            let margin = reach / 50.0;
            self.scale(axis, (low, high), (intervals.round() as usize).max(3))
                .between(if low == 0.0 { low } else { low - margin }, high + margin)
        })
    }
}
