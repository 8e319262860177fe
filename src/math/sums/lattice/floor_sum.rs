//! Sums of polynomials in k and (a·k + b) // m, by the universal Euclidean algorithm.
//!
//! The staircase under the line is a word in two letters, a step up and a step to the right.
//! Euclid's reduction writes that word as a product of a logarithmic number of powers, and the
//! sums over a product follow from those over its factors.

use dashu_int::IBig;
use dashu_int::ops::{BitTest, DivRemEuclid, UnsignedAbs};

use crate::base::control::{Control, Interrupt, Meter};
use crate::math::sums::polynomial::Polynomial;
use crate::math::sums::word_ring::reduced;

/// The most sums of k^i·q^j, one for each pair (i, j), that are carried through the algorithm.
const MOST_MOMENTS: u64 = 1 << 12;

/// A request for a sum over k from `first` to `last`, where q is `(a*k + b) // m`.
#[derive(Clone, Debug)]
pub struct FloorSum {
    pub a: IBig,
    pub b: IBig,
    pub m: IBig,
    pub first: IBig,
    pub last: IBig,
    /// The summand is the sum of these terms, each a power of k times a polynomial in q.
    pub terms: Vec<(u32, Polynomial)>,
    /// A positive modulus for the result, or None for the exact sum.
    pub modulus: Option<u64>,
}

/// A part of the staircase, with the sums of x^i y^j over the points where it steps to the right.
#[derive(Clone)]
struct Stairs {
    dx: IBig,
    dy: IBig,
    sums: Vec<IBig>,
}

/// The monoid of parts of the staircase, whose product is concatenation.
struct Monoid<'a> {
    /// The number of powers of x, and of y.
    shape: (usize, usize),
    modulus: Option<u64>,
    step_cost: f64,
    meter: Meter<'a>,
}

impl FloorSum {
    /// Estimates the nanoseconds on one core. Returns None if `m` is 0 or the degrees are too high.
    pub fn cost(&self) -> Option<f64> {
        let (rows, columns) = self.shape();
        if self.m.is_zero() || rows.saturating_mul(columns) > MOST_MOMENTS {
            return None;
        }
        let products = 8.0 + 3.0 * bits(&(&self.last - &self.first)) + bits(&self.a).min(64.0);
        let steps = (rows * columns * (rows + columns)) as f64 / 2.0;
        let euclid = (bits(&self.m) / 64.0 + 1.0) * (bits(&self.last) / 64.0 + 1.0);
        Some(products * (200.0 + steps * self.step_cost() + euclid))
    }

    /// [`FloorSum::cost`] must have accepted this sum.
    pub fn run(&self, control: &Control) -> Result<IBig, Interrupt> {
        let meter = Meter::open_ended(control, self.cost().expect("the sum has a cost"));
        let (shape, step_cost) = (self.shape(), self.step_cost());
        let shape = (shape.0 as usize, shape.1 as usize);
        let monoid = &mut Monoid { shape, modulus: self.modulus, step_cost, meter };
        let before = &self.first - 1u8;
        let [a, b, m] = [&self.a, &self.b, &self.m].map(|it| it * self.m.signum());
        let (height, offset) = (&a * &before + b).div_rem_euclid(&m);
        let (rise, slope) = a.div_rem_euclid(&m);
        let mut origin = monoid.jump(0, 0);
        origin.sums[0] = IBig::ONE;
        let (up, right) = (monoid.jump(0, 1), monoid.product(&monoid.jump(1, rise), &origin)?);
        let count = (&self.last - &before).max(IBig::ZERO);
        let line = monoid.line([slope.into(), offset.into(), m, count], up, right)?;
        let sums = monoid.product(&monoid.jump(before, height), &line)?.sums;
        let terms = self.terms.iter().flat_map(|(power, polynomial)| {
            let row = &sums[*power as usize * shape.1..];
            polynomial.terms().map(|(power, coefficient)| coefficient * &row[power as usize])
        });
        Ok(reduced(terms.sum(), self.modulus))
    }

    fn shape(&self) -> (u64, u64) {
        let degrees = self.terms.iter().map(|(power, it)| (u64::from(*power), it.degree()));
        degrees.fold((1, 1), |(rows, columns), (i, j)| (rows.max(i + 1), columns.max(j + 1)))
    }

    /// The nanoseconds for one product of a sum and a coordinate.
    fn step_cost(&self) -> f64 {
        let of_k = bits(&self.first).max(bits(&self.last));
        let of_quotient = ((of_k + bits(&self.a)).max(bits(&self.b)) - bits(&self.m)).max(0.0);
        let (rows, columns) = self.shape();
        let of_sum = rows as f64 * of_k + (columns - 1) as f64 * of_quotient;
        let of_sum = if self.modulus.is_some() { 64.0 * (rows + columns) as f64 } else { of_sum };
        30.0 + of_sum * (of_k.max(of_quotient) + 64.0) / 16384.0
    }
}

fn bits(n: &IBig) -> f64 {
    n.unsigned_abs().bit_len() as f64
}

impl Monoid<'_> {
    /// A move that visits no point.
    fn jump(&self, dx: impl Into<IBig>, dy: impl Into<IBig>) -> Stairs {
        Stairs { dx: dx.into(), dy: dy.into(), sums: vec![IBig::ZERO; self.shape.0 * self.shape.1] }
    }

    fn product(&mut self, first: &Stairs, second: &Stairs) -> Result<Stairs, Interrupt> {
        let (mut sums, (rows, columns)) = (second.sums.clone(), self.shape);
        // The passes shift the second part's sums from x to x + dx, as in Pascal's triangle. The
        // next loop does the same for y.
        for pass in 1..rows {
            for at in (pass * columns..sums.len()).rev() {
                sums[at] = &sums[at] + &sums[at - columns] * &first.dx;
                self.meter.charge(self.step_cost)?;
            }
        }
        for pass in 1..columns {
            for at in (0..sums.len()).rev().filter(|at| at % columns >= pass) {
                sums[at] = &sums[at] + &sums[at - 1] * &first.dy;
                self.meter.charge(self.step_cost)?;
            }
        }
        self.meter.charge(self.step_cost)?;
        let add = |a: &IBig, b: &IBig| reduced(a + b, self.modulus);
        let sums = first.sums.iter().zip(&sums).map(|(a, b)| add(a, b)).collect();
        Ok(Stairs { dx: add(&first.dx, &second.dx), dy: add(&first.dy, &second.dy), sums })
    }

    fn power(&mut self, base: &Stairs, exponent: &IBig) -> Result<Stairs, Interrupt> {
        let Some(top) = exponent.bit_len().checked_sub(1) else { return Ok(self.jump(0, 0)) };
        (0..top).rev().try_fold(base.clone(), |power, bit| {
            let square = self.product(&power, &power)?;
            if exponent.bit(bit) { self.product(&square, base) } else { Ok(square) }
        })
    }

    /// The staircase of `(a*x + b) // m` for x from 1 to `count`, where a and b are below m.
    fn line(
        &mut self,
        [mut a, mut b, mut m, mut count]: [IBig; 4],
        mut up: Stairs,
        mut right: Stairs,
    ) -> Result<Stairs, Interrupt> {
        let (mut head, mut tail) = (self.jump(0, 0), self.jump(0, 0));
        loop {
            let height = (&a * &count + &b) / &m;
            if height.is_zero() {
                let middle = self.power(&right, &count)?;
                let start = self.product(&head, &middle)?;
                return self.product(&start, &tail);
            }
            // Between the first step up and the last lies the staircase of the transposed line.
            let last_run = self.power(&right, &(count - (&m * &height - &b - 1u8) / &a))?;
            tail = self.product(&last_run, &tail)?;
            let (first_run, offset) = (&m - b - 1u8).div_rem_euclid(&a);
            let first_run = self.power(&right, &first_run)?;
            head = self.product(&head, &first_run)?;
            head = self.product(&head, &up)?;
            let (run, slope) = m.div_rem_euclid(&a);
            let run = self.power(&right, &run)?;
            (right, up) = (self.product(&run, &up)?, right);
            (m, a, b, count) = (a, slope.into(), offset.into(), height - 1u8);
        }
    }
}
