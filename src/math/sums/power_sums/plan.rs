//! Chooses where the recurrence hands over to the sieve, and estimates the time and the memory.

use super::segment::Layout;
use crate::math::arithmetic::estimate::prime_count;
use crate::math::sieve::wheel::WORD_SPAN;

/// This limit keeps every product in the sieve below 2^64.
const LARGEST_LIMIT: u64 = 1 << 62;

/// What a row holds, which sets the nanoseconds that each step costs.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The number of classes.
    pub width: usize,
    /// The number of words in each sum.
    pub words: usize,
    pub power: u32,
}

impl Shape {
    pub fn row_bytes(self) -> f64 {
        (8 * self.words * self.width) as f64
    }

    /// The cost of adding a multiple of one row to another.
    pub fn row_cost(self) -> f64 {
        self.width as f64 * (0.7 + 0.3 * self.words.pow(2) as f64)
    }

    /// The cost of adding one number to a row.
    pub fn weight_cost(self) -> f64 {
        1.2 + self.words as f64 * (0.3 + 0.25 * f64::from(self.power))
    }

    /// The cost of sieving one integer.
    pub fn sieve_cost(self) -> f64 {
        1.2 + 0.55 * self.weight_cost() + 0.015 * self.words as f64 * self.width.min(12) as f64
    }

    pub fn hard_leaf_cost(self) -> f64 {
        55.0 + self.width as f64 * (4.0 * self.words as f64 + 3.0 * self.weight_cost())
    }

    pub fn easy_leaf_cost(self) -> f64 {
        2.5 + self.weight_cost() + self.row_cost()
    }

    pub fn node_cost(self) -> f64 {
        250.0 + self.row_cost() * (6.0 + 4.0 * f64::from(self.power))
    }
}

/// How to find the rows at `limit / t` for the targets t from `first` to `last`.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub limit: u64,
    pub first: u64,
    pub last: u64,
    /// The recurrence is unrolled at `limit / i` for each i up to this bound, which is from `last`
    /// to √`limit`.
    pub bound: u64,
    pub shape: Shape,
    pub layout: Layout,
    pub cost: f64,
    pub shared_bytes: f64,
    pub thread_bytes: f64,
}

impl Plan {
    /// The cheapest plan for the row at `limit`, which is at least 1.
    pub fn single(limit: u64, shape: Shape, memory: usize) -> Option<Self> {
        let plans = Self::bounds(limit).map(|bound| Self::new(limit, 1, 1, bound, shape));
        plans.filter(|plan| plan.fits(memory)).min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    /// The bounds that are worth comparing.
    pub fn bounds(limit: u64) -> impl Iterator<Item = u64> {
        let (cube_root, root) = ((limit as f64).cbrt(), limit.isqrt());
        [0.1, 0.3, 0.6, 1.0, 1.7, 3.0, 5.0, 9.0]
            .into_iter()
            .map(move |factor| ((factor * cube_root) as u64).clamp(1, root))
    }

    pub fn fits(&self, memory: usize) -> bool {
        self.limit <= LARGEST_LIMIT && self.shared_bytes + self.thread_bytes <= memory as f64
    }

    /// Estimates the time and the memory for a bound. `last` must be 1 or `bound`.
    pub fn new(limit: u64, first: u64, last: u64, bound: u64, shape: Shape) -> Self {
        let (n, i) = (limit as f64, bound as f64);
        let (height, log) = (n / (i + 1.0), (i + 8.0).ln());
        let (root_primes, sieving_primes) = (prime_count(n.sqrt()), prime_count(height.sqrt()));
        // This approximates Σ π(√(n / t)) over the t from a to b.
        let leaves_under = |a: f64, b: f64| {
            2.0 * n.sqrt() * (b.sqrt() - a.sqrt()).max(0.0) / (height + 20.0).sqrt().ln()
        };
        let targets = (last + 1 - first) as f64;
        let (nodes, hard_density, easy) = if last == 1 {
            let paired = prime_count(i.min(n.cbrt())).powi(2) / 2.0;
            (0.26 * i + 1.0, 1.3 * i / log, root_primes + paired + leaves_under(n.cbrt(), i) / log)
        } else {
            let nodes = targets * (1.0 + 0.26 * (i / first as f64).ln());
            (nodes, 2.0 * targets, 1.1 * leaves_under(first as f64, i + 1.0))
        };
        let hard = hard_density * prime_count(height.cbrt());

        // A segment must be long enough to repay a visit from every sieving prime.
        let words = ((height.sqrt() / 12.0) as usize).next_power_of_two().clamp(1 << 10, 1 << 13);
        let words = words.min(((height / WORD_SPAN as f64) as usize + 1).next_power_of_two());
        let layout = Layout::new(words, shape.width);
        let span = (words as u64 * WORD_SPAN) as f64;
        let visits = sieving_primes * (1.0 + 0.7 * height / span);
        let cost = 2e4
            + height * shape.sieve_cost()
            + visits * Self::visit_cost(shape, layout)
            + hard * shape.hard_leaf_cost()
            + easy * shape.easy_leaf_cost()
            + nodes * shape.node_cost()
            + root_primes * (5.0 + shape.row_cost());

        let (row, primes) = (shape.row_bytes(), prime_count(span));
        let starts = 8.0 * (shape.width as f64 * 16.0 + row * f64::from(shape.power + 1));
        let shared_bytes = 4.0 * root_primes + 96.0 * nodes + starts + row * targets;
        let kept_rows = primes / f64::from(1 << layout.row_shift) + 2.0 * layout.blocks() as f64;
        let thread_bytes = row * (targets + sieving_primes + kept_rows + 8.0) + 10.0 * primes;
        Self { limit, first, last, bound, shape, layout, cost, shared_bytes, thread_bytes }
    }

    /// The cost of one sieving prime in one segment, besides its crossings and its leaves.
    pub fn visit_cost(shape: Shape, layout: Layout) -> f64 {
        40.0 + (shape.width * shape.words) as f64 * (1.0 + 0.2 * layout.groups() as f64)
    }
}
