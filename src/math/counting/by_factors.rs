//! Counts the almost primes up to x, which have exactly k prime factors, and the rough numbers,
//! which have no small prime factor. [`super::legendre`] does the work for both.

use super::Counter;
use super::dividend::MAX_QUOTIENT;
use super::legendre::{
    EASY_LEAF_COST, HARD_LEAF_COST, LeafTotal, NODE_COST, SIEVE_COST, crossing_cost,
};
use super::prime_table::TABLE_COST;
use crate::base::control::{Control, Interrupt, Meter};
use crate::math::arithmetic::estimate::prime_count;
use crate::math::sieve::wheel::wheel_primes;

/// The bytes that one node of the expansion takes, with room for its `Vec` to grow.
const NODE_BYTES: f64 = 16.0;

/// A request to count the numbers from 1 to `x` that have no prime factor below `least`.
#[derive(Clone, Copy, Debug)]
pub struct RoughNumbers {
    pub x: u64,
    pub least: u64,
}

/// A request to count the numbers up to `x` that are a product of `factors` primes, none of them
/// below `least`.
#[derive(Clone, Copy, Debug)]
pub struct AlmostPrimes {
    pub x: u64,
    pub factors: u32,
    pub least: u64,
    /// Whether the primes must all differ.
    pub are_distinct: bool,
}

/// Chooses the bound z at which expansion stops, and returns it with the cost in nanoseconds. The
/// work is taken to be `trees` times that of φ(x, `limit`). Returns None if the tables do not fit
/// in `memory` bytes.
fn plan(x: u64, limit: u64, trees: f64, memory: usize) -> Option<(u64, f64)> {
    let (size, most) = (x as f64, (limit as f64).max(7.0));
    let primes = prime_count(most);
    let room = 0.5 * memory as f64 - most / 12.0 - 4.0 * primes;
    let cost = |z: u64| {
        let (bound, sieved) = (z as f64, size / z as f64);
        // The share of the numbers that are smooth is about u^-u.
        let u = (bound.ln() / most.ln()).max(1.0);
        let subsets = (primes - 3.0).exp2();
        let nodes = trees * subsets.min(0.25 * bound * u.powf(-u) + 1.0);
        let hard = (0.3 * nodes * prime_count(bound.sqrt().min(most))).min(trees * subsets);
        let by_root =
            2.0 * (size * bound).sqrt() / ((bound + 2.0).ln() * (sieved + 4.0).sqrt().ln());
        let pairs = trees * (prime_count(bound.min(most)).powi(2) / 2.0).min(by_root);
        let crossed = sieved.sqrt().clamp(7.0, most);
        let (per_pair, per_integer) = match most.powi(2) > sieved {
            true => (EASY_LEAF_COST, SIEVE_COST),
            false => (HARD_LEAF_COST, 0.0),
        };
        let sieving = sieved * (per_integer + crossing_cost(crossed, prime_count(crossed)));
        let cost = sieving + nodes * NODE_COST + hard * HARD_LEAF_COST + pairs * per_pair;
        (nodes * NODE_BYTES <= room).then_some((z, 1e5 + 2.0 * most * TABLE_COST + cost))
    };
    let bounds = std::iter::successors(Some(x / MAX_QUOTIENT + 2), |z| Some(z + z / 2));
    bounds.take_while(|&z| z <= u32::MAX.into()).filter_map(cost).min_by(|a, b| a.1.total_cmp(&b.1))
}

impl RoughNumbers {
    /// Estimates the nanoseconds on one core. Returns None if the primes below `least` do not fit
    /// in `memory` bytes.
    pub fn cost(&self, memory: usize) -> Option<f64> {
        match self.least {
            ..=7 => Some(200.0),
            least if least > self.x.isqrt() => {
                Some(Counter::cost(least.into(), self.x.into(), false))
            }
            least => Some(plan(self.x, least - 1, 1.0, memory)?.1),
        }
    }

    /// [`RoughNumbers::cost`] must have accepted this `memory`.
    pub fn run(&self, memory: usize, control: &Control) -> Result<u64, Interrupt> {
        let Self { x, least } = *self;
        if least <= 7 {
            let is_rough =
                |n: &u64| wheel_primes(0, least.saturating_sub(1)).all(|p| !n.is_multiple_of(p));
            let up_to = |bound: u64| (1..=bound).filter(is_rough).count() as u64;
            return Ok(x / 30 * up_to(30) + up_to(x % 30));
        } else if least > x.isqrt() {
            return Ok(x.min(1) + Counter::default().count(least.into(), x.into(), control)? as u64);
        }
        let (z, cost) = plan(x, least - 1, 1.0, memory).expect("the count has a cost");
        let mut sum =
            LeafTotal::new(x, z, least - 1, memory / 2, Meter::open_ended(control, cost))?;
        sum.add_phi(1, least - 1, false)?;
        sum.finish()
    }
}

impl AlmostPrimes {
    /// Estimates the nanoseconds on one core. Returns None for fewer than two factors, or if the
    /// primes up to √x do not fit in `memory` bytes.
    pub fn cost(&self, memory: usize) -> Option<f64> {
        Some(self.plan(memory)?.1)
    }

    /// [`AlmostPrimes::cost`] must have accepted this `memory`.
    pub fn run(&self, memory: usize, control: &Control) -> Result<u64, Interrupt> {
        let ((z, cost), root) = (self.plan(memory).expect("the count has a cost"), self.x.isqrt());
        let mut sum =
            LeafTotal::new(self.x, z, root, memory / 2, Meter::open_ended(control, cost))?;
        let first = sum.pi.count(self.least.saturating_sub(1).min(root));
        self.add_multiples(&mut sum, 1, first, self.factors)?;
        sum.finish()
    }

    fn plan(&self, memory: usize) -> Option<(u64, f64)> {
        (self.factors >= 2).then_some(())?;
        let (z, cost) = plan(self.x, self.x.isqrt(), 2.5, memory)?;
        let (runs, leaves) = self.size();
        Some((z, cost + runs * 3.0 * NODE_COST + leaves * EASY_LEAF_COST))
    }

    /// Counts the products of m and `left` more primes, whose positions in the list of primes start
    /// at `first`.
    fn add_multiples(
        &self,
        sum: &mut LeafTotal,
        m: u64,
        first: usize,
        left: u32,
    ) -> Result<(), Interrupt> {
        sum.meter.charge(NODE_COST)?;
        let (v, step) = (self.x / m, usize::from(self.are_distinct));
        if left == 2 {
            // For each second-last prime q, the last prime runs from q to v / q. That is π(v / q),
            // less the primes too small to follow q, which are subtracted here.
            let end = sum.pi.count(v.isqrt()).max(first);
            sum.total -=
                (end - first) as u128 * (first + end + 2 * step).saturating_sub(1) as u128 / 2;
            return sum.add_counts(m, first..end);
        }
        for position in first..sum.primes.len() {
            let p = u64::from(sum.primes[position]);
            if p.checked_pow(left).is_none_or(|least| least > v) {
                break;
            }
            self.add_multiples(sum, m * p, position + step, left - 1)?;
        }
        Ok(())
    }

    /// Estimates how many ways there are to choose all but the last two primes, and all but the
    /// last one. It keeps a histogram of the partial products by their logarithms, in steps of half
    /// a bit.
    fn size(&self) -> (f64, f64) {
        let (most, factors) =
            ((2.0 * (self.x as f64).log2()) as usize, self.factors.min(65) as usize);
        let mut counts = vec![vec![0.0; most + 1]; factors];
        counts[0][0] = 1.0;
        let primes_through = |size: usize| {
            let bound = ((size as f64 + 0.5) / 2.0).exp2().max(self.least as f64 - 1.0);
            if bound < 7.0 {
                wheel_primes(0, bound as u64).count() as f64
            } else {
                prime_count(bound)
            }
        };
        for size in 2..=most / 2 {
            let primes = (primes_through(size) - primes_through(size - 1)).max(0.0);
            // A product may have several primes from one bin, so the bin's primes are added in up
            // to three rounds.
            let rounds = primes.ceil().min(3.0);
            for _ in 0..rounds as usize {
                for len in 1..factors {
                    for log in 0..(most + 1).saturating_sub(size * (factors - len + 1)) {
                        counts[len][log + size] += counts[len - 1][log] * primes / rounds;
                    }
                }
            }
        }
        (counts[factors - 2].iter().sum(), counts[factors - 1].iter().sum())
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::SmallRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    const LIMIT: usize = 3_000_000;

    #[test]
    fn the_counts_match_a_table_of_factors() {
        // Each number has its least prime, its count of primes, and whether they are distinct.
        let mut table = vec![(u64::MAX, 0, true); LIMIT + 1];
        for n in 2..=LIMIT {
            if table[n].0 == u64::MAX {
                table[n..].iter_mut().step_by(n).for_each(|it| it.0 = it.0.min(n as u64));
            }
            let (p, rest) = (table[n].0, table[n / table[n].0 as usize]);
            table[n] = (p, rest.1 + 1, rest.2 && rest.0 != p);
        }
        let mut rng = SmallRng::seed_from_u64(1);
        for round in 0..300 {
            let x = if round < 100 { round } else { (LIMIT as f64).powf(rng.random()) as u64 };
            let (memory, numbers) = (1 << rng.random_range(13..24), &table[1..=x as usize]);
            let control = Control::default().with_threads(rng.random_range(1..4));
            let least = (x as f64 + 9.0).powf(rng.random_range(0.0..0.6)) as u64;
            let rough = RoughNumbers { x, least };
            let expected = numbers.iter().filter(|it| it.0 >= least).count() as u64;
            assert_eq!(rough.run(memory, &control), Ok(expected), "{rough:?}");
            let (factors, least) =
                (rng.random_range(2..6), if rng.random() { 0 } else { least / 4 });
            let almost = AlmostPrimes { x, factors, least, are_distinct: rng.random() };
            let is_counted = |it: &&(u64, u32, bool)| {
                it.0 >= least && it.1 == factors && (it.2 || !almost.are_distinct)
            };
            assert_eq!(
                almost.run(memory, &control),
                Ok(numbers.iter().filter(is_counted).count() as u64),
                "{almost:?}"
            );
        }
    }

    #[test]
    fn larger_counts_match_the_prime_counter_and_can_be_cancelled() {
        let (x, control) = (3_000_000_019, &Control::default().with_threads(3));
        let mut counter = Counter::default();
        let mut count =
            |lo: u64, hi: u64| counter.count(lo.into(), hi.into(), control).unwrap() as u64;
        let primes = crate::math::sieve::primes_up_to(54_772, control).unwrap();
        let pairs: Vec<_> = primes.iter().map(|&p| count(p.into(), x / u64::from(p))).collect();
        // From the 300th prime on, no three primes have a product within x.
        let rough = 1 + count(primes[300].into(), x) + pairs[300..].iter().sum::<u64>();
        let semiprimes = AlmostPrimes { x, factors: 2, least: 0, are_distinct: false };
        for memory in [1 << 16, 1 << 26] {
            assert_eq!(semiprimes.run(memory, control), Ok(pairs.iter().sum()));
            assert_eq!(
                RoughNumbers { x, least: primes[300].into() }.run(memory, control),
                Ok(rough)
            );
        }
        let long = AlmostPrimes { x: 10u64.pow(15), ..semiprimes };
        assert_eq!(long.run(1 << 28, &Control::cancelled_after(20)), Err(Interrupt::Cancelled));
    }
}
