//! Thins a stream of points to what a picture can show, in bounded memory.
//!
//! Each cell of a grid over the points keeps its first point, so a scatter plot keeps its shape.
//! Each column also keeps its highest and lowest point, as in M4 aggregation, so no extreme is lost.

use super::scale::position;
use super::series::{Point, extent};

/// A series of up to this many points is not thinned.
const UNTHINNED: usize = 100_000;
/// A line of up to this many points is not thinned. The limit is lower, since thinning does not
/// change how a line looks.
const UNTHINNED_CURVE: usize = 10_000;
const COLUMNS: usize = 400;
const ROWS: usize = 200;
/// The buffer holds far more than one thinning leaves, so each point is examined about once.
const BUFFER: usize = 4 * COLUMNS * ROWS;

pub struct Thinner {
    /// Whether the x axis and the y axis are logarithmic. The grid is uniform in the picture, not
    /// in the values.
    is_log: [bool; 2],
    points: Vec<Point>,
    count: usize,
}

/// Thins the points of a line that goes in order of x.
pub fn thin_curve(points: &mut Vec<Point>, is_log: [bool; 2]) {
    if points.len() > UNTHINNED_CURVE {
        thin(points, is_log);
    }
}

impl Thinner {
    pub fn new(is_log: [bool; 2]) -> Self {
        Self { is_log, points: Vec::new(), count: 0 }
    }

    #[inline]
    pub fn push(&mut self, point: Point) {
        self.points.push(point);
        self.count += 1;
        if self.points.len() == BUFFER {
            thin(&mut self.points, self.is_log);
        }
    }

    /// Returns the points that are kept, in their original order.
    pub fn finish(mut self) -> Vec<Point> {
        if self.count > UNTHINNED {
            thin(&mut self.points, self.is_log);
        }
        self.points
    }
}

fn thin(all: &mut Vec<Point>, [log_x, log_y]: [bool; 2]) {
    let points = Vec::from_iter(all.iter().map(|&(x, y)| (position(x, log_x), position(y, log_y))));
    let (left, right) = extent(points.iter().map(|point| point.0));
    let (bottom, top) = extent(points.iter().map(|point| point.1));
    // If the coordinates are all equal, the share is NaN, which the cast turns into cell 0.
    let cell = |share: f64, cells: usize| ((share * cells as f64) as usize).min(cells - 1);
    let (mut is_kept, mut is_filled) = (vec![false; points.len()], vec![false; COLUMNS * ROWS]);
    let mut extremes: Vec<Option<[usize; 2]>> = vec![None; COLUMNS];
    let mut ends = [0, 0, points.len() - 1];
    for (index, &(x, y)) in points.iter().enumerate() {
        let (column, row) =
            (cell((x - left) / (right - left), COLUMNS), cell((y - bottom) / (top - bottom), ROWS));
        is_kept[index] = !std::mem::replace(&mut is_filled[column * ROWS + row], true);
        let [lowest, highest] = extremes[column].get_or_insert([index; 2]);
        if y < points[*lowest].1 {
            *lowest = index;
        } else if y > points[*highest].1 {
            *highest = index;
        }
        if x == left || x == right {
            ends[usize::from(x == right)] = index;
        }
    }
    extremes.into_iter().flatten().flatten().chain(ends).for_each(|index| is_kept[index] = true);
    let mut is_kept = is_kept.into_iter();
    all.retain(|_| is_kept.next() == Some(true));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn thinned(count: u32, point: impl Fn(f64) -> Point) -> Vec<Point> {
        let mut thinner = Thinner::new([false; 2]);
        (1..=count).for_each(|n| thinner.push(point(n.into())));
        thinner.finish()
    }

    #[test]
    fn a_line_keeps_its_ends_and_its_spikes() {
        let height = |n: f64| match n {
            123_457.0 => 1.000_001,
            654_321.0 => -0.000_001,
            _ => n / 1e6,
        };
        let points = thinned(1_000_000, |n| (n, height(n)));
        assert!(points.len() < 2000 && points.is_sorted());
        for n in [1.0, 123_457.0, 654_321.0, 1e6] {
            assert!(points.contains(&(n, height(n))), "{n}");
        }
    }

    #[test]
    fn a_cloud_keeps_its_inside_and_few_points_are_all_kept() {
        let points = thinned(500_000, |n| (n * 7919.0 % 10_007.0, n % 3.0));
        assert!(points.iter().filter(|point| point.1 == 1.0).count() >= COLUMNS);
        assert_eq!(extent(points.iter().map(|point| point.0)), (0.0, 10_006.0));
        assert_eq!(thinned(100_000, |n| (n, 1.0)).len(), 100_000);
    }
}
