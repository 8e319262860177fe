//! The second stage of the p - 1 and elliptic curve methods: baby steps and giant steps, with
//! Montgomery's prime pairing (1987).
//!
//! The first stage leaves a group element Q. If Q's order modulo a factor is a prime q between B1
//! and B2, write q = g ± b. The giant step g is a multiple of a fixed stride, and the baby step b
//! is at most half the stride. Then gQ and bQ have the same coordinate modulo that factor. So a
//! prime costs one subtraction and one product, and g + b and g - b are tested together.

use std::mem::{replace, swap};

use dashu_int::UBig;

use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::euclid::{gcd, gcd_u64};
use crate::math::arithmetic::modular::Ring;
use crate::math::arithmetic::poll::Poll;
use crate::math::sieve::Sieve;

/// This many giant steps share a gcd.
const GIANT_BATCH: usize = 256;
/// The strides to choose from. Each is twice an odd number with many small factors.
const STRIDES: [u64; 8] = [30, 90, 150, 210, 630, 1050, 2310, 6930];

/// Why a stage ends early.
pub enum Exit<Stop> {
    /// It has found a divisor above 1, which may be the modulus itself.
    Divisor(UBig),
    Stopped(Stop),
}

impl<Stop> From<Stop> for Exit<Stop> {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl<Stop> Exit<Stop> {
    /// The divisor that was found, unless it is the whole modulus.
    pub fn proper_divisor(self, modulus: &UBig) -> Result<Option<UBig>, Stop> {
        match self {
            Self::Divisor(divisor) => Ok((divisor != *modulus).then_some(divisor)),
            Self::Stopped(stop) => Err(stop),
        }
    }
}

/// A group modulo the number to be factored, in which an element is known only up to its sign.
pub trait Group<R: Ring> {
    type Element: Clone;

    fn double(&self, p: &Self::Element) -> Self::Element;

    /// p + q, given p - q.
    fn add(&self, p: &Self::Element, q: &Self::Element, p_less_q: &Self::Element) -> Self::Element;

    /// A residue for each element, which it shares only with its negation.
    fn coordinates<Stop>(
        &self,
        elements: &[Self::Element],
        poll: &mut impl Poll<Stop>,
    ) -> Result<Vec<R::Residue>, Exit<Stop>>;
}

/// The pairs of a giant step and a baby step that make the primes between B1 and B2.
#[derive(Clone)]
pub struct SecondStage {
    /// The baby steps are the odd b up to half the stride that are coprime to it. The entry at
    /// `b / 2` is the index of b among them, if it is one.
    babies: Vec<Option<usize>>,
    /// Each giant step has a row of `row_len` words, with a bit for each baby step paired with it.
    rows: Vec<u64>,
    row_len: usize,
}

impl SecondStage {
    /// `b1` is at least 15.
    pub fn new(b1: u64, b2: u64, control: &Control) -> Result<Self, Interrupt> {
        // The baby steps cost about two products for each unit of the stride, and a giant step ten.
        let strides = STRIDES.into_iter().filter(|stride| stride / 2 <= b1);
        let stride =
            strides.min_by_key(|stride| 2 * stride + 10 * b2 / stride).unwrap_or(STRIDES[0]);
        let mut indices = 0usize..;
        let index = |b| if gcd_u64(b, stride) == 1 { indices.next() } else { None };
        let babies: Vec<_> = (1..=stride / 2).step_by(2).map(index).collect();
        let row_len = indices.start.div_ceil(64);
        let mut rows = vec![0; ((b2 + stride / 2) / stride) as usize * row_len];
        Sieve::new(b1 + 1, b2).for_each_batch(control, |primes| {
            for prime in primes {
                let giant = (prime + stride / 2) / stride;
                if let Some(baby) = babies[prime.abs_diff(giant * stride) as usize / 2] {
                    rows[(giant as usize - 1) * row_len + baby / 64] |= 1 << (baby % 64);
                }
            }
            Ok(())
        })?;
        Ok(Self { babies, rows, row_len })
    }

    /// Runs the stage on the element that the first stage left. `Ok` means that it found nothing.
    pub fn run<R: Ring, G: Group<R>, Stop>(
        &self,
        ring: &R,
        group: &G,
        start: G::Element,
        poll: &mut impl Poll<Stop>,
    ) -> Result<(), Exit<Stop>> {
        let twice = group.double(&start);
        let mut elements = vec![start.clone()];
        // The odd multiple before 1 is -1, which is the same up to its sign.
        let (mut previous, mut baby) = (start.clone(), start);
        for index in &self.babies[1..] {
            poll()?;
            let next = group.add(&baby, &twice, &previous);
            previous = replace(&mut baby, next);
            if index.is_some() {
                elements.push(baby.clone());
            }
        }
        let baby_count = elements.len();
        let stride = group.double(&baby);
        let (mut giant, mut ahead) = (stride.clone(), group.double(&stride));

        let mut babies = Vec::new();
        for rows in self.rows.chunks(GIANT_BATCH * self.row_len) {
            for _ in 0..rows.len() / self.row_len {
                poll()?;
                let next = group.add(&ahead, &stride, &giant);
                elements.push(replace(&mut giant, replace(&mut ahead, next)));
            }
            // The baby steps go with the first batch, which saves a curve one inversion.
            let mut giants = group.coordinates(&elements, poll)?;
            elements.clear();
            if babies.is_empty() {
                babies.extend(giants.drain(..baby_count));
            }
            let divisor = self.common_divisor(ring, rows, &giants, &babies, poll)?;
            if !divisor.is_one() {
                return Err(Exit::Divisor(divisor));
            }
        }
        Ok(())
    }

    /// The gcd of the modulus and the product of the differences of the paired coordinates.
    fn common_divisor<R: Ring, Stop>(
        &self,
        ring: &R,
        rows: &[u64],
        giants: &[R::Residue],
        babies: &[R::Residue],
        poll: &mut impl Poll<Stop>,
    ) -> Result<UBig, Stop> {
        // Two products take turns, so that the processor need not wait for the last result.
        let (mut product, mut other) = (ring.one(), ring.one());
        for (row, giant) in rows.chunks(self.row_len).zip(giants) {
            for (mut bits, babies) in row.iter().copied().zip(babies.chunks(64)) {
                while bits != 0 {
                    poll()?;
                    let baby = &babies[bits.trailing_zeros() as usize];
                    product = ring.mul(&product, &ring.sub(giant, baby));
                    swap(&mut product, &mut other);
                    bits &= bits - 1;
                }
            }
        }
        gcd(ring.value(&ring.mul(&product, &other)), ring.modulus(), poll)
    }
}
