//! The points at which prefix sums are needed, and estimates of how many there are.

/// The points (n / i)^(1 / `root`), rounded down, for the *indexes* i from 1 on. They are closed
/// under division: the point of i, divided by k, is the point of i·k^`root`.
#[derive(Clone, Copy, Debug)]
pub struct Points {
    pub n: u64,
    pub root: u32,
}

impl Points {
    pub fn quotients(n: u64) -> Self {
        Self { n, root: 1 }
    }

    #[inline(always)]
    pub fn at(self, index: u64) -> u64 {
        floor_root(self.n / index, self.root)
    }

    /// The greatest index whose point is at least `point`.
    #[inline(always)]
    pub fn index(self, point: u64) -> u64 {
        point.checked_pow(self.root).map_or(0, |power| self.n / power)
    }

    /// The number of indexes whose points are above `bound`.
    pub fn above(self, bound: u64) -> u64 {
        bound.checked_add(1).map_or(0, |least| self.index(least))
    }
}

#[inline(always)]
pub fn floor_root(n: u64, root: u32) -> u64 {
    let nearest = match root {
        1 => return n,
        2 => (n as f64).sqrt(),
        _ => (n as f64).powf(1.0 / f64::from(root)),
    };
    let nearest = (nearest + 0.5) as u64;
    nearest - u64::from(nearest.checked_pow(root).is_none_or(|power| power > n))
}

/// A histogram of a set of indexes, for cost estimates. Bin b estimates how many members have a
/// log₂ that rounds to b.
#[derive(Clone, Debug)]
pub struct Density(pub [f64; 65]);

impl Density {
    /// A set that has `up_to(t)` members up to each t.
    pub fn new(up_to: impl Fn(f64) -> f64) -> Self {
        let through = |bin: usize| up_to((bin as f64 + 0.5).exp2());
        Self(std::array::from_fn(
            |bin| if bin == 0 { 1.0 } else { through(bin) - through(bin - 1) },
        ))
    }

    /// The set of the products of a member and a factor. The factors are given by their logarithms.
    pub fn times(&self, factors: impl Iterator<Item = f64>) -> Self {
        let mut products = [0.0; 65];
        for shift in factors.map(|bits| bits.round() as usize) {
            products.iter_mut().skip(shift).zip(self.0).for_each(|(sum, count)| *sum += count);
        }
        Self(products)
    }

    /// Yields a typical point for each bin, in descending order, with the number of members in the
    /// bin.
    pub fn groups(&self, points: Points) -> impl Iterator<Item = (u64, f64)> {
        let bins =
            (0..64).take_while(move |bin| points.n >> bin > 0).filter(|&bin| self.0[bin] > 0.0);
        bins.map(move |bin| (floor_root(points.n >> bin, points.root), self.0[bin]))
    }
}
