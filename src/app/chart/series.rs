//! A named list of points.

pub type Point = (f64, f64);

pub struct Series {
    pub name: String,
    pub points: Vec<Point>,
}

/// Returns x for axis 0, and y for axis 1.
pub fn coordinate((x, y): Point, axis: usize) -> f64 {
    [x, y][axis]
}

/// Returns the least and the greatest of the values.
pub fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), it| (low.min(it), high.max(it)))
}

impl Series {
    /// Yields the change along an axis from each point to the next.
    pub fn steps(&self, axis: usize) -> impl Iterator<Item = f64> + Clone {
        self.points.array_windows().map(move |&[a, b]| coordinate(b, axis) - coordinate(a, axis))
    }

    /// Whether x rises throughout, or falls throughout.
    pub fn is_ordered(&self) -> bool {
        self.steps(0).all(|step| step > 0.0) || self.steps(0).all(|step| step < 0.0)
    }

    pub fn is_whole(&self, axis: usize) -> bool {
        self.points.iter().all(|&point| coordinate(point, axis).fract() == 0.0)
    }

    pub fn sorted_xs(&self) -> Vec<f64> {
        let mut xs: Vec<_> = self.points.iter().map(|point| point.0).collect();
        xs.sort_by(f64::total_cmp);
        xs
    }
}
