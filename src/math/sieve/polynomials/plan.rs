//! The cost model, which chooses the depth, the wheel and the length of a strip.
//!
//! On average a polynomial has one root modulo each prime, so Mertens's theorems give the hits and
//! the survivors, once the smallest primes are counted exactly. Costs are nanoseconds on one core.

use dashu_int::IBig;
use dashu_int::ops::{BitTest, UnsignedAbs};

use super::Cost;
use super::polynomial::{LARGEST_TRIED, free_residues, value};
use super::zones::SHALLOWEST;
use crate::math::arithmetic::estimate::MERTENS;

/// A wheel is made of the first few of these primes, except any modulo which there is no root.
pub const WHEEL_PRIMES: [u64; 9] = [2, 3, 5, 7, 11, 13, 17, 19, 23];
/// The most results that a window should have.
pub const WINDOW_RESULTS: f64 = 400_000.0;

/// The rows of a slice fit the L1 cache, and those of the longest strip fit the L2 cache.
const SLICE: usize = 1 << 18;
const LONGEST_STRIP: f64 = (1 << 23) as f64;
/// `list` merges the classes of a window into a bitmap of at most this many bits.
const WINDOW_BITS: f64 = (1 << 25) as f64;
/// The roots are limited because each takes 12 bytes.
const MOST_ROOTS: f64 = 8e6;
const MOST_CLASSES: f64 = 1e6;
/// Testing each n uses neither windows nor threads, so it is chosen only for ranges up to this
/// wide.
const WIDEST_PLAIN: i64 = 4096;
const LARGEST_PATTERN: f64 = 1024.0;
/// A window should cost about `WINDOW_COST`. A larger wheel may raise that to `LONG_WINDOW_COST`.
const WINDOW_COST: f64 = 3e6;
const LONG_WINDOW_COST: f64 = 2e7;

const START_COST: f64 = 1500.0;
const CLASS_COST: f64 = 8.0;
const PRIME_COST: f64 = 15.0;
const LINEAR_ROOT_COST: f64 = 10.0;
const QUADRATIC_ROOTS_COST: f64 = 95.0;
const TRIAL_STEP_COST: f64 = 0.15;
const PATTERN_COST: f64 = 40.0;
const PATTERN_COST_A_ROW: f64 = 0.001;
const STRIP_COST: f64 = 100.0;
const FIRST_HIT_COST: f64 = 1.2;
const HIT_COST: f64 = 0.45;
const RESULT_COST: f64 = 4.0;
/// A prime takes this many times as long to test as a composite.
const PRIME_TEST_RATIO: f64 = 2.5;

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// The depth is 0 if each n is tested by itself, and otherwise at least [`SHALLOWEST`].
    pub depth: u64,
    /// How many of [`WHEEL_PRIMES`] the wheel covers: at least one.
    pub wheel_primes: usize,
    pub pattern_limit: u64,
    pub slice: usize,
    /// The rows of a strip when counting, and when listing.
    pub count_rows: u64,
    pub list_rows: u64,
    pub set_up: f64,
    pub cost: Cost,
}

/// What a plan is chosen for. Counting goes class by class, so it can afford a larger wheel.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    List,
    Count,
}

impl Plan {
    /// The plan that tests each n, with no sieve.
    pub fn plain(nanoseconds: f64, found: f64) -> Self {
        Self {
            depth: 0,
            wheel_primes: 1,
            pattern_limit: 0,
            slice: SLICE,
            count_rows: 64,
            list_rows: 64,
            set_up: 0.0,
            cost: Cost { nanoseconds, found, depth: 0, tests_survivors: true },
        }
    }

    /// Finds the cheapest plan. No prime may divide a value at every n.
    pub fn choose(polynomials: &[Vec<IBig>], lo: i64, hi: i64, purpose: Purpose) -> Self {
        let model = Model::new(polynomials, lo, hi);
        // `is_prime` itself divides by the primes up to about e^5.
        let each = model.testing_in_turn(5.0);
        let mut best = Self::plain(START_COST / 3.0 + model.width * each, model.found);
        let most_primes = MOST_ROOTS / polynomials.len() as f64;
        let is_tried = polynomials.iter().any(|f| f.len() > 3);
        let limit = if is_tried { LARGEST_TRIED } else { u64::MAX };
        let deepest = model.full_depth.min(limit).min((most_primes * most_primes.ln()) as u64);
        let mut depth = SHALLOWEST;
        loop {
            let plan = model.at_depth(depth, purpose);
            let must_sieve = best.depth == 0 && hi - lo > WIDEST_PLAIN;
            if must_sieve || plan.cost.nanoseconds < best.cost.nanoseconds {
                best = plan;
            }
            if depth >= deepest || plan.set_up > best.cost.nanoseconds {
                return best;
            }
            depth = deepest.min(4 * depth);
        }
    }
}

struct Model {
    width: f64,
    /// The logarithm of each polynomial's largest value, estimated from three samples.
    logarithms: Vec<f64>,
    full_depth: u64,
    /// Each wheel has the number of primes that it covers, its size, and its number of classes.
    wheels: Vec<(usize, f64, f64)>,
    /// The share of n that survive the primes up to x is this times (MERTENS / ln x)^polynomials.
    singular_series: f64,
    found: f64,
    /// Finding the roots modulo q costs the first of these, plus q times the second.
    root_costs: (f64, f64),
}

impl Model {
    fn new(polynomials: &[Vec<IBig>], lo: i64, hi: i64) -> Self {
        let width = (hi - lo) as f64 + 1.0;
        let (mut full_depth, mut root_costs) = (SHALLOWEST, (PRIME_COST, 0.0));
        let mut logarithms = Vec::with_capacity(polynomials.len());
        for f in polynomials {
            let largest = value(f, lo).max(value(f, lo.midpoint(hi))).max(value(f, hi));
            let largest = largest.unsigned_abs();
            let word = u64::try_from(&largest).ok();
            full_depth = full_depth.max(word.map_or(u64::MAX, u64::isqrt));
            let of_bits = || largest.bit_len() as f64 * std::f64::consts::LN_2;
            logarithms.push(word.map_or_else(of_bits, |word| (word.max(8) as f64).ln()));
            let bits: usize = f.iter().map(BitTest::bit_len).sum();
            root_costs.0 += bits as f64 / 32.0 + 1.5 * f[1].bit_len().min(24) as f64;
            root_costs.0 += if f.len() == 2 { LINEAR_ROOT_COST } else { QUADRATIC_ROOTS_COST };
            root_costs.1 += if f.len() > 3 { TRIAL_STEP_COST * f.len() as f64 } else { 0.0 };
        }
        let (mut wheel, mut classes, mut singular_series) = (1.0, 1.0, 1.0);
        let mut wheels = Vec::with_capacity(WHEEL_PRIMES.len());
        for (index, &q) in WHEEL_PRIMES.iter().enumerate() {
            if q > 7 && wheel > width {
                break;
            }
            let (free, q) = (f64::from(free_residues(polynomials, q).count_ones()), q as f64);
            singular_series *= free / q * (q / (q - 1.0)).powi(polynomials.len() as i32);
            if free < q {
                (wheel, classes) = (wheel * q, classes * free);
            }
            if index == 0 || (free < q && classes <= MOST_CLASSES && 64.0 * wheel <= width) {
                wheels.push((index + 1, wheel, classes));
            }
        }
        let share = logarithms.iter().fold(singular_series, |share, ln| share / (ln - 1.0));
        let found = width * share.min(1.0);
        Self { width, logarithms, full_depth, wheels, singular_series, found, root_costs }
    }

    /// The cost of testing what survives the primes up to e^`ln_depth`, for each n of the range.
    fn testing(&self, ln_depth: f64) -> f64 {
        let rough = (MERTENS / ln_depth).powi(self.logarithms.len() as i32);
        let (mut share, mut cost) = (self.singular_series * rough, 0.0);
        for &ln in self.logarithms.iter().filter(|&&ln| ln > 2.0 * ln_depth) {
            let prime = ln_depth / MERTENS / ln;
            cost += share * test_cost(ln, prime);
            share *= prime;
        }
        cost
    }

    /// The cost of testing for each n, if each polynomial is tested in full before the next one.
    fn testing_in_turn(&self, ln_depth: f64) -> f64 {
        self.logarithms.iter().rev().fold(0.0, |later, &ln| {
            let test =
                if ln > 2.0 * ln_depth { test_cost(ln, ln_depth / MERTENS / ln) } else { 0.0 };
            15.0 + MERTENS / ln_depth * test + later / ln
        })
    }

    /// The plan with the best wheel for a depth.
    fn at_depth(&self, depth: u64, purpose: Purpose) -> Plan {
        let (count, x) = (self.logarithms.len() as f64, depth as f64);
        // A pattern must repay both its making and its use.
        let patterned =
            (count * (self.width / 500.0).min(400.0)).clamp(8.0, LARGEST_PATTERN).min(x);
        let (ln, ln_patterned) = (x.ln(), patterned.ln());
        let (primes, patterns) = (x / (ln - 1.0), patterned / (ln_patterned - 1.0));
        let roots = primes * (self.root_costs.0 + self.root_costs.1 * x / 2.0);
        let set_up = START_COST + roots + patterns * PATTERN_COST;
        let a_strip = STRIP_COST + (count * (primes - patterns) + 3.0 * patterns) * FIRST_HIT_COST;
        let sieving =
            (patterns + 10.0) * PATTERN_COST_A_ROW + count * (ln / ln_patterned).ln() * HIT_COST;
        let tests_survivors = depth < self.full_depth;
        let testing = if tests_survivors { self.testing(ln) } else { 0.0 };
        let listing = if purpose == Purpose::List { self.found * RESULT_COST } else { 0.0 };

        let mut best = Plan::plain(f64::INFINITY, self.found);
        let mut long_window = f64::INFINITY;
        for &(wheel_primes, wheel, classes) in &self.wheels {
            let (all_rows, a_row) = (self.width / wheel, sieving + testing * wheel / classes);
            // A strip is long enough to repay its set-up, and longer while that is quick and stays
            // in cache.
            let rows_for = |cost: f64| {
                (10.0 * a_strip / a_row).max((cost / a_row).min(SLICE as f64)).min(LONGEST_STRIP)
            };
            let count_rows = rows_for(WINDOW_COST).max(1.0);
            let most_rows = (WINDOW_RESULTS / self.found * all_rows).min(WINDOW_BITS / classes);
            let list_rows = rows_for(WINDOW_COST / classes).min(most_rows).max(1.0);
            let rows = if purpose == Purpose::List { list_rows } else { count_rows };
            let strips = (all_rows / rows).max(1.0);
            let work = classes * (strips * a_strip + all_rows * a_row);
            let set_up = set_up + classes * CLASS_COST;
            let nanoseconds = set_up + work + listing;
            if nanoseconds > 0.97 * best.cost.nanoseconds
                || (purpose == Purpose::List && work / strips > long_window)
            {
                break;
            }
            long_window = LONG_WINDOW_COST.max(1.5 * work / strips);
            best = Plan {
                depth,
                wheel_primes,
                pattern_limit: patterned as u64,
                slice: SLICE,
                count_rows: count_rows as u64,
                list_rows: list_rows as u64,
                set_up,
                cost: Cost { nanoseconds, found: self.found, depth, tests_survivors },
            };
        }
        best
    }
}

/// The cost of testing a number near e^`ln`, which is prime with the given chance.
fn test_cost(ln: f64, prime: f64) -> f64 {
    let bits = ln / std::f64::consts::LN_2;
    let limbs = bits / 64.0 + 0.5;
    let composite = if bits <= 64.0 { 20.0 + 4.0 * bits } else { bits * (8.0 + limbs * limbs) };
    composite * (1.0 + prime * (PRIME_TEST_RATIO - 1.0))
}
