//! The search of the Min_25 sieve for one function, in one ring.
//!
//! A value is a power series in ε that is cut off after K terms. So with K = 2 it carries a slope,
//! which a product passes on by Leibniz's rule.

use std::array::from_fn;

use super::rows::Rows;
use crate::base::control::{Interrupt, Meter};
use crate::math::sums::dirichlet::Values;
use crate::math::sums::power_sums::wide::divide;
use crate::math::sums::word_ring::WordRing;

/// The m up to here are visited first, by one thread. The subtrees below them are the jobs.
const SHARED: u64 = 48;

type Series<R, const K: usize> = [<R as WordRing>::E; K];

/// A number m, the index of the first prime that may follow its own, and its value.
type Node<R, const K: usize> = (u64, usize, Series<R, K>);

pub struct Walk<'w, R: WordRing, const K: usize> {
    ring: R,
    values: [Values<R>; K],
    /// These primes affect the function even where they do not divide n. The products of their
    /// powers are the roots of the search, and below the roots they have the value 0.
    absent: &'w [u64],
    rows: &'w Rows,
    /// The sum of the values at the primes, for each row.
    sums: Vec<Series<R, K>>,
    /// The sum of the values at the squares of the first j primes.
    squares: Vec<Series<R, K>>,
    /// The values at p, p² and so on, for each prime whose cube is within the limit.
    powers: Vec<Vec<Series<R, K>>>,
    /// The listed primes from this index on have only the value 0, as they do for smooth numbers.
    first_void: usize,
}

impl<'w, R: WordRing, const K: usize> Walk<'w, R, K> {
    pub fn new(
        ring: R,
        values: [Values<R>; K],
        absent: &'w [u64],
        rows: &'w Rows,
        meter: &mut Meter,
    ) -> Result<Self, Interrupt> {
        let with_zero = |rows| {
            let mut table = Vec::with_capacity(rows);
            table.push([R::E::default(); K]);
            table
        };
        let mut walk = Self {
            ring,
            values,
            absent,
            rows,
            sums: with_zero(rows.count()),
            squares: with_zero(rows.primes.len() + 1),
            powers: Vec::new(),
            first_void: 0,
        };
        for (index, &p) in rows.primes.iter().enumerate() {
            let mut powers = walk.at_powers(p.into());
            if absent.contains(&p.into()) {
                powers.fill(walk.sums[0]);
            }
            let at = |e: usize| powers.get(e - 1).copied().unwrap_or([R::E::default(); K]);
            walk.sums.push(walk.add(walk.sums[index], at(1)));
            walk.squares.push(walk.add(walk.squares[index], at(2)));
            if powers.iter().any(|&it| it != walk.sums[0]) {
                walk.first_void = index + 1;
            }
            walk.powers.extend((powers.len() > 2).then_some(powers));
            meter.charge(100.0)?;
        }
        walk.powers.truncate(walk.first_void);
        Ok(walk)
    }

    /// The values at the powers of a prime, up to the limit.
    fn at_powers(&self, p: u64) -> Vec<Series<R, K>> {
        let mut each = self.values.each_ref().map(|it| it.powers(p, self.rows.limit));
        let next = |_| each.each_mut().map(|it| it.next().unwrap_or_default().1);
        (0..self.rows.limit.ilog(p)).map(next).collect()
    }

    /// Appends the row for each m of the band. `ordinary` sums the primes of a row by the values of their
    /// classes. It may leave out some listed primes.
    pub fn add_quotients(
        &mut self,
        ordinary: impl Fn(usize) -> Series<R, K>,
        meter: &mut Meter,
    ) -> Result<(), Interrupt> {
        let (listed, zero) = (self.rows.primes.len(), self.sums[0]);
        let correction = |p: u64| {
            let own = if self.absent.contains(&p) { zero } else { self.at_powers(p)[0] };
            (p, self.sub(own, from_fn(|index| self.values[index].ordinary(p, 1))))
        };
        let unlisted = self.values[0]
            .exceptional_primes()
            .filter(|&p| p > self.rows.listed && p <= self.rows.limit);
        let corrections: Vec<_> = unlisted.map(correction).collect();
        let of_listed = self.sub(self.sums[listed], ordinary(listed));
        for (row, m) in (listed + 1..).zip(self.rows.band.clone()) {
            let within = corrections.iter().filter(|it| it.0 <= self.rows.limit / m);
            let sum =
                within.fold(self.add(of_listed, ordinary(row)), |sum, it| self.add(sum, it.1));
            self.sums.push(sum);
            meter.charge(20.0)?;
        }
        Ok(())
    }

    pub fn total(&self, meter: &Meter) -> Result<Series<R, K>, Interrupt> {
        let (mut total, mut jobs) = (self.sums[0], Vec::new());
        for root in self.roots() {
            let below = self.below(root, &mut Some(&mut jobs), &mut meter.clone())?;
            total = self.add(total, self.add(root.2, below));
        }
        let shares = meter.team(usize::MAX, 1.0).share(jobs.len(), |queue| {
            let (mut meter, mut total) = (meter.clone(), self.sums[0]);
            while let Some(job) = queue.take() {
                total = self.add(total, self.below(jobs[job], &mut None, &mut meter)?);
            }
            Ok(total)
        })?;
        Ok(shares.into_iter().fold(total, |total, share| self.add(total, share)))
    }

    /// The sum over the n = m·p whose m is in the band, and whose p is not listed.
    pub fn total_of_band(&self, meter: &mut Meter) -> Result<Series<R, K>, Interrupt> {
        let mut roots = self.roots().into_iter();
        roots.try_fold(self.sums[0], |total, root| Ok(self.add(total, self.in_band(root, meter)?)))
    }

    /// What m, and its multiples by primes from the index `next` on, add to the band's total.
    fn in_band(
        &self,
        (m, next, value): Node<R, K>,
        meter: &mut Meter,
    ) -> Result<Series<R, K>, Interrupt> {
        let (Rows { limit, band, primes, .. }, zero) = (self.rows, self.sums[0]);
        let row = if band.contains(&m) { self.rows.of(limit / m, m) } else { primes.len() };
        let mut total = self.mul(value, self.sub(self.sums[row], self.sums[primes.len()]));
        let room = band.end / m;
        for (index, &p) in
            primes.iter().enumerate().skip(next).take_while(|it| u64::from(*it.1) <= room)
        {
            // A prime with no list of powers is so large that its square is past every band.
            let at_p = [self.sub(self.sums[index + 1], self.sums[index])];
            let mut multiple = m;
            for &factor in self.powers.get(index).map_or(&at_p[..], |it| it) {
                multiple *= u64::from(p);
                if multiple >= band.end {
                    break;
                } else if factor != zero {
                    let child = (multiple, index + 1, self.mul(value, factor));
                    total = self.add(total, self.in_band(child, meter)?);
                }
            }
        }
        meter.charge(10.0)?;
        Ok(total)
    }

    /// Every product of powers of the absent primes.
    fn roots(&self) -> Vec<Node<R, K>> {
        let one = from_fn(|index| self.ring.of((index == 0).into()));
        self.absent.iter().fold(vec![(1, 0, one)], |roots, &p| {
            let at_one = from_fn(|index| self.values[index].at_one(p));
            let powers = std::iter::successors(Some(1u64), |power| power.checked_mul(p));
            let powers: Vec<_> =
                powers.zip([at_one].into_iter().chain(self.at_powers(p))).collect();
            let multiples = |&(m, _, value): &Node<R, K>| {
                let within = powers.iter().take_while(move |it| it.0 <= self.rows.limit / m);
                within.map(move |&(power, factor)| (m * power, 0, self.mul(value, factor)))
            };
            roots.iter().flat_map(multiples).filter(|it| it.2 != self.sums[0]).collect()
        })
    }

    /// The sum over the multiples of m by one or more primes from the index `next` on. If there is a
    /// list of jobs, the subtrees of the larger m are left out and put on it.
    fn below(
        &self,
        node @ (m, next, value): Node<R, K>,
        jobs: &mut Option<&mut Vec<Node<R, K>>>,
        meter: &mut Meter,
    ) -> Result<Series<R, K>, Interrupt> {
        let (rows, zero, room) = (self.rows, self.sums[0], divide(self.rows.limit, m));
        if room < 2 {
            return Ok(zero);
        } else if let Some(jobs) = jobs.as_mut().filter(|_| m > SHARED) {
            jobs.push(node);
            return Ok(zero);
        }
        let (mut total, mut index) = (zero, next);
        let mut sum = self.sub(self.sums[rows.of(room, m).max(next)], self.sums[next]);
        while let Some(powers) = self.powers.get(index)
            && let p = u64::from(rows.primes[index])
            && p * p * p <= room
        {
            let (mut multiple, mut left) = (m * p, divide(room, p));
            for pair in powers.windows(2) {
                if left < p {
                    break;
                }
                let child = (multiple, index + 1, self.mul(value, pair[0]));
                if child.2 != zero {
                    total = self.add(total, self.below(child, jobs, meter)?);
                }
                (sum, multiple, left) = (self.add(sum, pair[1]), multiple * p, divide(left, p));
            }
            index += 1;
        }
        // From here on, only p² and p times one greater prime fit.
        let end =
            if room < 4 { index } else { rows.rank(room.isqrt()).min(self.first_void).max(index) };
        sum = self.add(sum, self.sub(self.squares[end], self.squares[index]));
        for (&p, sums) in rows.primes[index..end].iter().zip(self.sums[index..].windows(2)) {
            let greater =
                self.sub(self.sums[rows.of(divide(room, p.into()), m * u64::from(p))], sums[1]);
            sum = self.add(sum, self.mul(self.sub(sums[1], sums[0]), greater));
        }
        meter.charge(30.0 + 4.0 * (end - index) as f64)?;
        Ok(self.add(total, self.mul(value, sum)))
    }

    #[inline(always)]
    fn add(&self, a: Series<R, K>, b: Series<R, K>) -> Series<R, K> {
        from_fn(|index| self.ring.add(a[index], b[index]))
    }

    #[inline(always)]
    fn sub(&self, a: Series<R, K>, b: Series<R, K>) -> Series<R, K> {
        from_fn(|index| self.ring.sub(a[index], b[index]))
    }

    #[inline(always)]
    fn mul(&self, a: Series<R, K>, b: Series<R, K>) -> Series<R, K> {
        let term = |k: usize| {
            (1..=k).fold(self.ring.mul(a[0], b[k]), |sum, i| {
                self.ring.add_product(sum, a[i], b[k - i])
            })
        };
        from_fn(term)
    }
}
