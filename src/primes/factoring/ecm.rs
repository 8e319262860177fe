//! One curve of Lenstra's elliptic curve method, with Montgomery's second stage.
//!
//! Stage 1 multiplies a point by every prime power up to B1. If the curve's order modulo a factor
//! is that smooth, the point vanishes there and an inversion fails, which shows the factor.
//! Stage 2 allows the order one more prime up to B2. It writes that prime as a giant step plus or
//! minus a baby step; the two multiples then share their x, so one product tests both signs.

use std::mem::{replace, swap};

use dashu_int::UBig;
use dashu_int::ops::{BitTest, Gcd};

use super::curve::{Curve, Point};
use crate::primes::euclid::{gcd, invert};
use crate::primes::primality::ring::{Pace, Ring};

/// Stage 1 looks for a factor after a scalar of this many bits.
const SCALAR_BITS: usize = 1 << 13;
/// This many giant steps share an inversion.
const GIANT_BATCH: usize = 256;
/// The choices of giant step. Each is twice an odd number with many small factors.
const STRIDES: [u64; 8] = [30, 90, 150, 210, 630, 1050, 2310, 6930];

/// What every curve with the same bounds shares.
#[derive(Clone)]
pub struct Plan {
    b1: u64,
    /// Their product is that of the prime powers up to B1.
    scalars: Vec<UBig>,
    stride: u64,
    /// At `j / 2`, for each odd j up to half the stride: its rank among those coprime to it.
    babies: Vec<Option<usize>>,
    /// For each giant step from the first, a row of bits: the babies that it meets in a prime.
    pairs: Vec<u64>,
    row_len: usize,
}

/// Why a curve ends early.
enum Exit<Stop> {
    Divisor(UBig),
    Stopped(Stop),
}

impl<Stop> From<Stop> for Exit<Stop> {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// A plan takes the primes up to B2 in ascending order.
impl Extend<u64> for Plan {
    fn extend<I: IntoIterator<Item = u64>>(&mut self, primes: I) {
        for prime in primes {
            if prime <= self.b1 {
                let power = prime.pow(self.b1.ilog(prime));
                match self.scalars.last_mut() {
                    Some(scalar) if scalar.bit_len() < SCALAR_BITS => *scalar *= power,
                    _ => self.scalars.push(power.into()),
                }
                continue;
            }
            let giant = (prime + self.stride / 2) / self.stride;
            if let Some(rank) = self.babies[prime.abs_diff(giant * self.stride) as usize / 2] {
                self.pairs[(giant as usize - 1) * self.row_len + rank / 64] |= 1 << (rank % 64);
            }
        }
    }
}

impl Plan {
    /// An empty plan. `b1` is at least 15.
    pub fn new(b1: u64, b2: u64) -> Self {
        // A baby step costs about two products for each unit of the stride, a giant step ten.
        let strides = STRIDES.into_iter().filter(|stride| stride / 2 <= b1);
        let stride =
            strides.min_by_key(|stride| 2 * stride + 10 * b2 / stride).unwrap_or(STRIDES[0]);
        let mut ranks = 0usize..;
        let babies = (1..=stride / 2).step_by(2);
        let babies = babies.map(|j| if j.gcd(stride) == 1 { ranks.next() } else { None }).collect();
        let row_len = ranks.start.div_ceil(64);
        let pairs = vec![0; ((b2 + stride / 2) / stride) as usize * row_len];
        Self { b1, scalars: Vec::new(), stride, babies, pairs, row_len }
    }

    /// A proper divisor of the modulus, if the curve numbered `curve` finds one.
    pub fn try_curve<R: Ring, Stop>(
        &self,
        ring: &R,
        curve: usize,
        pace: &mut impl Pace<Stop>,
    ) -> Result<Option<UBig>, Stop> {
        match self.run_stages(ring, curve as u64 + 6, pace) {
            Ok(()) => Ok(None),
            Err(Exit::Divisor(divisor)) => Ok((divisor != ring.modulus()).then_some(divisor)),
            Err(Exit::Stopped(stop)) => Err(stop),
        }
    }

    fn run_stages<R: Ring, Stop>(
        &self,
        ring: &R,
        sigma: u64,
        pace: &mut impl Pace<Stop>,
    ) -> Result<(), Exit<Stop>> {
        let mut both = normalize(ring, &suyama(ring, sigma), pace)?;
        let mut point = Point { x: both.swap_remove(1), z: ring.one() };
        let curve = Curve { ring, a24: both.swap_remove(0) };
        for (index, scalar) in self.scalars.iter().enumerate() {
            let x =
                if index == 0 { point.x } else { normalize(ring, &[point], pace)?.swap_remove(0) };
            point = curve.multiply(&x, scalar, pace)?;
        }
        self.second_stage(&curve, point, pace)
    }

    fn second_stage<R: Ring, Stop>(
        &self,
        curve: &Curve<R>,
        point: Point<R::Residue>,
        pace: &mut impl Pace<Stop>,
    ) -> Result<(), Exit<Stop>> {
        let ring = curve.ring;
        let twice = curve.double(&point);
        let mut points = Vec::with_capacity(self.babies.len());
        points.push(point.clone());
        // The multiples -1 and 1 have the same x.
        let (mut previous, mut baby) = (point.clone(), point);
        for rank in &self.babies[1..] {
            pace()?;
            let next = curve.add(&baby, &twice, &previous);
            previous = replace(&mut baby, next);
            if rank.is_some() {
                points.push(baby.clone());
            }
        }
        let baby_count = points.len();
        let stride = curve.double(&baby);
        let (mut giant, mut ahead) = (stride.clone(), curve.double(&stride));

        let mut babies = Vec::new();
        for rows in self.pairs.chunks(GIANT_BATCH * self.row_len) {
            let rows = rows.chunks(self.row_len);
            for _ in 0..rows.len() {
                pace()?;
                let next = curve.add(&ahead, &stride, &giant);
                points.push(replace(&mut giant, replace(&mut ahead, next)));
            }
            // The baby steps join the first batch, which saves an inversion.
            let mut giants = normalize(ring, &points, pace)?;
            points.clear();
            if babies.is_empty() {
                babies.extend(giants.drain(..baby_count));
            }
            // Two products take turns, so that neither waits for its last result.
            let (mut product, mut other) = (ring.one(), ring.one());
            for (row, giant) in rows.zip(&giants) {
                for (mut bits, babies) in row.iter().copied().zip(babies.chunks(64)) {
                    while bits != 0 {
                        pace()?;
                        let baby = &babies[bits.trailing_zeros() as usize];
                        product = ring.mul(&product, &ring.sub(giant, baby));
                        swap(&mut product, &mut other);
                        bits &= bits - 1;
                    }
                }
            }
            let divisor = gcd(ring.value(&ring.mul(&product, &other)), ring.modulus(), pace)?;
            if !divisor.is_one() {
                return Err(Exit::Divisor(divisor));
            }
        }
        Ok(())
    }
}

/// (A + 2) / 4 and a starting x, as fractions, for Suyama's curve, whose order 12 divides.
fn suyama<R: Ring>(ring: &R, sigma: u64) -> [Point<R::Residue>; 2] {
    let cube = |x: &R::Residue| ring.mul(&ring.square(x), x);
    let (u, v) = (ring.small(sigma * sigma - 5), ring.small(4 * sigma));
    let start = Point { x: cube(&u), z: cube(&v) };
    let x = ring.mul(&cube(&ring.sub(&v, &u)), &ring.small(3 * (sigma * sigma - 5) + 4 * sigma));
    [Point { x, z: ring.mul(&start.x, &ring.small(64 * sigma)) }, start]
}

/// Each `x / z`, by Montgomery's trick: one inversion for all and four products a point.
fn normalize<R: Ring, Stop>(
    ring: &R,
    points: &[Point<R::Residue>],
    pace: &mut impl Pace<Stop>,
) -> Result<Vec<R::Residue>, Exit<Stop>> {
    let (mut quotients, mut product) = (Vec::with_capacity(points.len()), ring.one());
    for point in points {
        pace()?;
        quotients.push(ring.mul(&point.x, &product));
        product = ring.mul(&product, &point.z);
    }
    let inverse = invert(ring.value(&product), ring.modulus(), pace)?.map_err(Exit::Divisor)?;
    let mut inverse = ring.residue(&inverse);
    for (quotient, point) in quotients.iter_mut().zip(points).rev() {
        pace()?;
        *quotient = ring.mul(quotient, &inverse);
        inverse = ring.mul(&inverse, &point.z);
    }
    Ok(quotients)
}
