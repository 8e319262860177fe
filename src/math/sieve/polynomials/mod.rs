//! Finds the n at which several polynomials are all prime.
//!
//! This is the sieve of Eratosthenes on the arguments: a prime q strikes the n that are roots of
//! some polynomial modulo q. It works only in the classes of a wheel that survive, and stops at the
//! *depth*, the largest sieving prime, beyond which testing the survivors is cheaper.
//! `docs/internals/planner-sieves.md` has the reasons.

mod plan;
mod polynomial;
mod tables;
#[cfg(test)]
mod tests;
mod zones;

use dashu_int::{IBig, UBig};

use crate::base::control::{Control, Interrupt, REPORTED_COST, Steps};
use crate::base::cpu::Cpu;
use crate::math::primality::{is_prime_big, is_rough_prime};
use crate::math::sieve::{self, Sieve, wheel::wheel_primes};
use plan::{Plan, Purpose, WINDOW_RESULTS};
pub(super) use polynomial::{each_root, value};
use tables::Tables;
use zones::{Ceiling, Zone};

/// Threads are limited because each holds a strip of up to 1 MiB.
const MOST_THREADS: usize = 32;
/// Above this cost, `count` makes a second plan that suits counting better than listing.
const REPLANNED_COST: f64 = 5e6;
/// `count` builds a second set of tables only if the first takes fewer bytes than this.
const REPLANNED_BYTES: usize = 16 << 20;
/// This factor converts the costs of the sieve for primes to the units of this one.
const PRIME_SIEVE_SCALE: f64 = 0.6;

#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// The time on one core, set-up included.
    pub nanoseconds: f64,
    /// The rough number of results.
    pub found: f64,
    /// The largest sieving prime, or 0 if each n is tested by itself.
    pub depth: u64,
    pub tests_survivors: bool,
}

/// Each polynomial is a list of coefficients, with the constant first and the last not 0, and has
/// degree 1 or more. A range includes both ends, which are below 2^62 in magnitude.
pub struct PolynomialSieve {
    polynomials: Vec<Vec<IBig>>,
    plan: Plan,
    method: Method,
    zones: Vec<Zone>,
    tables: Tables,
}

#[derive(Clone, Copy)]
enum Method {
    /// The only polynomial is n plus this shift, so the ordinary sieve lists its prime values.
    Primes(i128),
    Roots,
}

impl PolynomialSieve {
    pub fn cost(polynomials: &[Vec<IBig>], lo: i64, hi: i64) -> Cost {
        let Some((lo, hi)) = zones::clip(polynomials, lo, hi) else { return Self::few().cost };
        Self::choose(polynomials, lo, hi, Ceiling::find(polynomials).is_some()).0.cost
    }

    pub fn new(
        polynomials: &[Vec<IBig>],
        lo: i64,
        hi: i64,
        control: &Control,
    ) -> Result<Self, Interrupt> {
        let (lo, hi) = zones::clip(polynomials, lo, hi).unwrap_or((lo, lo));
        let ceiling = Ceiling::find(polynomials);
        let (plan, method) = Self::choose(polynomials, lo, hi, ceiling.is_some());
        if plan.cost.nanoseconds > REPLANNED_COST {
            // A nonlinear polynomial may be below 2 for most of the range, which then needs no
            // sieve.
            let zones = zones::zones(polynomials, (lo, hi), 0, None, control)?;
            let start = zones.first().map_or(hi, |zone| zone.lo);
            let end = zones.last().map_or(hi, |zone| zone.hi);
            if end - start < (hi - lo) / 2 {
                return Self::new(polynomials, start, end, control);
            }
        }
        Self::with_plan(polynomials, (lo, hi), plan, method, ceiling.as_ref(), control)
    }

    /// The plan for a range in which at most a few n need a test.
    fn few() -> Plan {
        Plan::plain(2000.0, 1.0)
    }

    fn choose(polynomials: &[Vec<IBig>], lo: i64, hi: i64, has_ceiling: bool) -> (Plan, Method) {
        if let [f] = polynomials
            && (f.len() == 2 && f[1].is_one())
            && let [Ok(least @ 2..), Ok(greatest)] = [lo, hi].map(|n| u64::try_from(value(f, n)))
        {
            let (ln, depth) = ((greatest as f64).ln().max(2.0), sieve::depth(least, greatest));
            let cost = Cost {
                nanoseconds: PRIME_SIEVE_SCALE * sieve::cost(least, greatest),
                found: ((hi - lo) as f64 + 1.0) / (ln - 1.0),
                depth,
                tests_survivors: depth < greatest.isqrt(),
            };
            let plan = Plan { list_rows: (WINDOW_RESULTS * ln) as u64, cost, ..Self::few() };
            (plan, Method::Primes(i128::from(least) - i128::from(lo)))
        } else if has_ceiling {
            (Self::few(), Method::Roots)
        } else {
            (Plan::choose(polynomials, lo, hi, Purpose::List), Method::Roots)
        }
    }

    /// Sets up the sieve. If there is a ceiling, the plan's depth must be 0.
    fn with_plan(
        polynomials: &[Vec<IBig>],
        range: (i64, i64),
        plan: Plan,
        method: Method,
        ceiling: Option<&Ceiling>,
        control: &Control,
    ) -> Result<Self, Interrupt> {
        let zones = zones::zones(polynomials, range, plan.depth, ceiling, control)?;
        let tables = match zones.iter().map(|zone| zone.depth).max() {
            Some(depth @ 1..) => Tables::new(polynomials, &Plan { depth, ..plan }, control)?,
            _ => Tables::default(),
        };
        Ok(Self { polynomials: polynomials.to_vec(), plan, method, zones, tables })
    }

    pub fn bytes(&self) -> usize {
        self.tables.bytes() + size_of_val(&self.zones[..])
    }

    /// The width at which `list` is efficient. It is at most 2^62.
    pub fn window(&self) -> u64 {
        match self.method {
            Method::Primes(_) => self.plan.list_rows,
            // With nothing to sieve there are few results, however wide the range.
            Method::Roots if self.tables.classes.is_empty() => 1 << 62,
            Method::Roots => self.plan.list_rows * self.tables.wheel as u64,
        }
    }

    /// Lists the results in a part of the range in rising order, on this thread.
    pub fn list(&self, lo: i64, hi: i64, control: &Control) -> Result<Vec<i64>, Interrupt> {
        let mut found = Vec::new();
        for zone in &self.zones {
            let (lo, hi) = (lo.max(zone.lo), hi.min(zone.hi));
            if lo > hi {
                continue;
            } else if let Method::Primes(shift) = self.method {
                let [least, greatest] = [lo, hi].map(|n| (i128::from(n) + shift) as u64);
                let argument = |p: u64| p.wrapping_sub(shift as u64) as i64;
                let gap = (greatest as f64).ln().max(1.0);
                found.reserve((1.1 * (hi - lo) as f64 / gap) as usize);
                found.extend(wheel_primes(least, greatest).map(argument));
                Sieve::new(least, greatest).for_each_batch(control, |batch| {
                    found.extend(batch.iter().map(|&p| argument(p)));
                    Ok(())
                })?;
            } else if zone.depth == 0 {
                self.keep_if_prime(lo..=hi, 0, &mut found, control)?;
            } else {
                let window = self.window() as i64;
                for lo in (lo..=hi).step_by(window as usize) {
                    let hi = hi.min(lo + window - 1);
                    self.list_window(Zone { lo, hi, ..*zone }, &mut found, control)?;
                }
            }
        }
        Ok(found)
    }

    /// Sieves class by class, and interleaves the survivors in one bitmap, which sorts them.
    fn list_window(
        &self,
        zone: Zone,
        found: &mut Vec<i64>,
        control: &Control,
    ) -> Result<(), Interrupt> {
        let Tables { wheel, ref classes, .. } = self.tables;
        let (depth, tests_survivors) = self.depth(zone);
        let first_row = zone.lo.div_euclid(wheel);
        let rows = (zone.hi.div_euclid(wheel) - first_row + 1) as usize;
        let (mut words, mut merged) = (Vec::new(), vec![0; (rows * classes.len()).div_ceil(64)]);
        for (index, &class) in classes.iter().enumerate() {
            let Some(strip) = self.tables.strip(class, zone.lo, zone.hi) else { continue };
            self.tables.sieve(strip, depth, &mut words, control)?;
            let start = (strip.first_row - first_row) as usize * classes.len() + index;
            for bit in set_bits(&words).map(|row| start + row * classes.len()) {
                merged[bit / 64] |= 1 << (bit % 64);
            }
        }
        let survivors = set_bits(&merged).map(|bit| {
            let (row, index) = (bit / classes.len(), bit % classes.len());
            (first_row + row as i64) * wheel + i64::from(classes[index])
        });
        if tests_survivors {
            return self.keep_if_prime(survivors, depth, found, control);
        }
        found.reserve(count_bits(&merged));
        found.extend(survivors);
        Ok(())
    }

    /// The number of results in the whole range, found on all threads.
    pub fn count(&self, control: &Control) -> Result<u64, Interrupt> {
        let (Some(first), Some(last)) = (self.zones.first(), self.zones.last()) else {
            return Ok(0);
        };
        let (polynomials, lo, hi) = (&self.polynomials, first.lo, last.hi);
        if let Method::Primes(shift) = self.method {
            let [least, greatest] = [lo, hi].map(|n| (i128::from(n) + shift) as u64);
            return sieve::count(least, greatest, control);
        }
        let remaining = self.plan.cost.nanoseconds - self.plan.set_up;
        if self.plan.depth > 0 && remaining > REPLANNED_COST && self.bytes() < REPLANNED_BYTES {
            let plan = Plan::choose(polynomials, lo, hi, Purpose::Count);
            let size = |plan: &Plan| (plan.wheel_primes, plan.depth);
            if size(&plan) > size(&self.plan) && plan.cost.nanoseconds < remaining {
                let sieve =
                    Self::with_plan(polynomials, (lo, hi), plan, self.method, None, control);
                return sieve?.count_zones(control);
            }
        }
        self.count_zones(control)
    }

    fn count_zones(&self, control: &Control) -> Result<u64, Interrupt> {
        let width = |zone: &Zone| (zone.hi - zone.lo) as u64 + 1;
        let total = self.zones.iter().map(width).sum::<u64>() as f64;
        let mut steps = Steps::new(control, self.plan.cost.nanoseconds);
        let count = |&zone: &Zone| {
            let cost = width(&zone) as f64 / total * self.plan.cost.nanoseconds;
            match (zone.depth, steps.next(cost)) {
                (0, _) => Ok(self.list(zone.lo, zone.hi, control)?.len() as u64),
                (_, control) => self.count_zone(zone, cost, &control),
            }
        };
        self.zones.iter().map(count).sum()
    }

    /// Counts the results in a zone, which is estimated to take `cost` nanoseconds.
    fn count_zone(&self, zone: Zone, cost: f64, control: &Control) -> Result<u64, Interrupt> {
        let Tables { wheel, ref classes, .. } = self.tables;
        let (team, width) = (team(cost, control), (zone.hi - zone.lo) as u64 + 1);
        // The number of jobs must fit a `usize`, even one of 32 bits.
        let most_parts = (usize::MAX / 2 / classes.len().max(1)) as u64;
        let mut parts =
            width.div_ceil(self.plan.count_rows * wheel as u64).min(most_parts) as usize;
        if classes.len() < 4 * team.threads() {
            parts = parts.next_multiple_of(team.threads());
        }
        let border = |part| zone.lo + (u128::from(width) * part as u128 / parts as u128) as i64;
        let jobs = parts * classes.len();
        let counts = team.share(jobs, |queue| {
            let (mut count, mut words, mut found) = (0, Vec::new(), Vec::new());
            while let Some(job) = queue.take() {
                let (part, class) = (job / classes.len(), classes[job % classes.len()]);
                let (lo, hi) = (border(part), border(part + 1) - 1);
                let Some(strip) = self.tables.strip(class, lo, hi) else { continue };
                // Short work leaves its caller's progress alone.
                if cost > REPORTED_COST {
                    control.report(job as f64 / jobs as f64);
                }
                let (depth, tests_survivors) = self.depth(Zone { lo, hi, ..zone });
                self.tables.sieve(strip, depth, &mut words, control)?;
                if tests_survivors {
                    let argument = |row| (strip.first_row + row as i64) * wheel + i64::from(class);
                    self.keep_if_prime(set_bits(&words).map(argument), depth, &mut found, control)?;
                    count += found.drain(..).len() as u64;
                } else {
                    count += count_bits(&words) as u64;
                }
            }
            Ok(count)
        })?;
        Ok(counts.into_iter().sum())
    }

    /// The depth for a part of a zone, and whether its survivors may be composite.
    fn depth(&self, part: Zone) -> (u64, bool) {
        let ends = self.polynomials.iter().flat_map(|f| [value(f, part.lo), value(f, part.hi)]);
        let root = ends.map(|end| u64::try_from(end).map_or(u64::MAX, u64::isqrt)).max();
        let root = root.unwrap_or(0);
        (root.min(part.depth), root > part.depth)
    }

    /// Appends the candidates at which all values are prime. No value may have a prime factor up to
    /// `depth`.
    fn keep_if_prime(
        &self,
        candidates: impl Iterator<Item = i64>,
        depth: u64,
        found: &mut Vec<i64>,
        control: &Control,
    ) -> Result<(), Interrupt> {
        'candidates: for (tested, n) in candidates.enumerate() {
            if tested % 32 == 0 {
                control.check()?;
            }
            for f in &self.polynomials {
                let value = UBig::try_from(value(f, n)).unwrap_or_default();
                let is_prime = match u64::try_from(&value) {
                    Ok(word) if depth > 0 => word <= depth * depth || is_rough_prime(word),
                    _ => is_prime_big(&value, control)?,
                };
                if !is_prime {
                    continue 'candidates;
                }
            }
            found.push(n);
        }
        Ok(())
    }
}

/// Returns a control with as many threads as work of this cost is worth.
fn team(cost: f64, control: &Control) -> Control {
    control.clone().with_threads(control.threads_for(cost).min(MOST_THREADS))
}

fn set_bits(words: &[u64]) -> impl Iterator<Item = usize> {
    let (mut next, mut word) = (0, 0u64);
    std::iter::from_fn(move || {
        while word == 0 {
            word = *words.get(next)?;
            next += 1;
        }
        let bit = 64 * (next - 1) + word.trailing_zeros() as usize;
        word &= word - 1;
        Some(bit)
    })
}

fn count_bits(words: &[u64]) -> usize {
    Cpu::best().vectorised(
        #[inline(always)]
        || words.iter().map(|word| word.count_ones() as usize).sum(),
    )
}
