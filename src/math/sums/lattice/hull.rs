//! Follows the convex hull of the lattice points under a curve, with a stack of Stern-Brocot
//! slopes (Sladkey, "A successive approximation algorithm for computing the divisor summatory
//! function").
//!
//! No lattice point lies between the hull and the curve, and each edge is summed at once. The hull
//! of a hyperbola or a circle of area N has only about N^(1/3) edges.

use crate::base::control::{Interrupt, Meter};

/// The nanoseconds for one test of a point, with its share of the other work.
const TEST_COST: f64 = 6.0;

/// A path that runs `dx` to the right and rises `dy`. `sums` holds the first K of the sums of y,
/// x·y and y(y + 1) / 2 modulo 2^128, over its columns x from 1 to `dx` with heights y.
#[derive(Clone, Copy)]
struct Path<const K: usize> {
    dx: i64,
    dy: i64,
    sums: [i128; K],
}

#[inline(always)]
fn triangle(n: i64) -> i128 {
    (i128::from(n) * i128::from(n + 1)) >> 1
}

impl<const K: usize> Path<K> {
    /// A path to (x, y) whose sums cover only that column.
    #[inline(always)]
    fn to(x: i64, y: i64) -> Self {
        let sums = [y.into(), i128::from(x) * i128::from(y), triangle(y)];
        Self { dx: x, dy: y, sums: std::array::from_fn(|k| sums[k]) }
    }

    #[inline(always)]
    fn then(&self, next: &Self) -> Self {
        let [x, y, width] = [self.dx, self.dy, next.dx].map(i128::from);
        let shifted = |k| match k {
            0 => y * width,
            1 => x.wrapping_mul(next.sums[0] + y * width).wrapping_add(y * triangle(next.dx)),
            _ => y.wrapping_mul(next.sums[0]).wrapping_add(width.wrapping_mul(triangle(self.dy))),
        };
        let sum = |k: usize| self.sums[k].wrapping_add(next.sums[k]).wrapping_add(shifted(k));
        Self { dx: self.dx + next.dx, dy: self.dy + next.dy, sums: std::array::from_fn(sum) }
    }
}

/// The sums of [`Path`] over the columns from `first` to `last` of a concave curve that rises.
///
/// `height` is the curve rounded down. `level` is negative just at the points above the curve, and
/// is concave along every line that rises.
#[inline(always)]
pub fn follow<const K: usize>(
    (first, last): (i64, i64),
    height: impl Fn(i64) -> i64,
    level: impl Fn(i64, i64) -> i128,
    meter: &mut Meter,
) -> Result<[i128; K], Interrupt> {
    let mut walked = Path::<K>::to(first, height(first));
    // The slopes rise towards the top of the stack, and adjacent ones are Farey neighbours.
    let mut stack: Vec<Path<K>> = Vec::new();
    while walked.dx < last {
        let (x, y) = (walked.dx, walked.dy);
        let fits = |edge: &Path<K>| x + edge.dx <= last && level(x + edge.dx, y + edge.dy) >= 0;
        let mut too_steep = stack.pop();
        while let Some(edge) = stack.pop_if(|edge| !fits(edge)) {
            too_steep = Some(edge);
        }
        let (mut edge, mut too_steep) = match (stack.last(), too_steep) {
            (Some(&edge), Some(too_steep)) => (edge, too_steep),
            _ => {
                let rise = height(x + 1) - y;
                stack.push(Path::to(1, rise));
                (Path::to(1, rise), Path::to(1, rise + 1))
            }
        };
        // Search the Stern-Brocot tree between `edge` and `too_steep` for the steepest edge that
        // stays under the curve. Once the mediants stop getting nearer to the curve, no later one
        // can fit.
        let mut nearest = i128::MIN;
        while x + edge.dx + too_steep.dx <= last {
            meter.charge(TEST_COST)?;
            let level = level(x + edge.dx + too_steep.dx, y + edge.dy + too_steep.dy);
            if level >= 0 {
                (edge, nearest) = (edge.then(&too_steep), i128::MIN);
                stack.push(edge);
            } else if level > nearest {
                (too_steep, nearest) = (edge.then(&too_steep), level);
            } else {
                break;
            }
        }
        loop {
            meter.charge(TEST_COST)?;
            walked = walked.then(&edge);
            let (x, y) = (walked.dx + edge.dx, walked.dy + edge.dy);
            if x > last || level(x, y) < 0 {
                break;
            }
        }
    }
    Ok(walked.sums)
}
