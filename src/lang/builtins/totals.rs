//! The running state of `sum` and `product`.
//!
//! Integers are combined exactly, and all other items as reals, in order. The fractions are also
//! combined exactly, until a real comes or their denominators pass the limit. If neither has
//! happened by the end, the result is exact.

use dashu_int::ops::Gcd;
use dashu_int::{IBig, UBig};
use foldhash::HashMap;

use crate::base::error::Result;
use crate::lang::column::Fractions;
use crate::lang::value::fraction::{Words, is_within_limit, lowest_terms};
use crate::lang::value::{Number, Operator, Product, ScaledReal, integer};

/// The most denominators that have a subtotal at one time.
const MAX_SUBTOTALS: usize = 1 << 12;

#[derive(Default)]
pub struct Sum {
    /// 128 bits cannot overflow in fewer than 2^64 steps.
    small: i128,
    pub big: IBig,
    reals: f64,
    fractions: Option<Box<FractionSum>>,
    pub is_inexact: bool,
}

impl Sum {
    #[inline]
    pub fn add(&mut self, number: &Number) {
        match number {
            Number::Small(n) => self.add_word(*n),
            Number::Big(n) => self.big += &**n,
            Number::Real(x) => self.add_reals(&[*x]),
            fraction => {
                self.reals += fraction.nearest_real();
                self.add_exactly(|sum| sum.add(fraction));
            }
        }
    }

    #[inline]
    pub fn add_word(&mut self, n: i64) {
        self.small += i128::from(n);
    }

    #[inline]
    pub fn add_reals(&mut self, reals: &[f64]) {
        self.reals = reals.iter().fold(self.reals, |sum, x| sum + x);
        self.is_inexact |= !reals.is_empty();
    }

    /// `reals` are the fractions' nearest reals.
    pub fn add_fractions(&mut self, fractions: &Fractions, reals: &[f64]) {
        for (lane, &real) in reals.iter().enumerate() {
            if real as i64 as f64 == real {
                self.add_word(real as i64);
            } else {
                self.reals += real;
                self.add_exactly(|sum| sum.add_words(fractions.terms(lane)));
            }
        }
    }

    #[inline]
    fn add_exactly(&mut self, add: impl FnOnce(&mut FractionSum)) {
        if !self.is_inexact {
            let sum = self.fractions.get_or_insert_with(FractionSum::new);
            add(sum);
            self.is_inexact = !is_within_limit(&sum.denominator);
        }
    }

    pub fn bytes(&self) -> usize {
        integer::bytes(&self.big) + self.fractions.as_ref().map_or(0, |it| it.bytes())
    }

    pub fn finish(self) -> Result<Number> {
        let Self { small, big, reals, fractions, is_inexact } = self;
        let integers = if big.is_zero() { small.into() } else { Number::checked(big + small)? };
        match fractions {
            _ if is_inexact => Operator::Add.apply(&integers, &Number::real(reals)?),
            Some(fractions) => Operator::Add.apply(&integers, &fractions.finish()?),
            None => Ok(integers),
        }
    }
}

/// An exact sum of fractions, over the least common multiple of their denominators.
struct FractionSum {
    numerator: IBig,
    denominator: UBig,
    /// Like fractions are first added on machine words, which saves a long division for each.
    subtotals: HashMap<i64, i128>,
}

impl FractionSum {
    fn new() -> Box<Self> {
        Box::new(Self {
            numerator: IBig::ZERO,
            denominator: UBig::ONE,
            subtotals: HashMap::default(),
        })
    }

    fn add(&mut self, fraction: &Number) {
        if let Some(words) = fraction.as_words() {
            return self.add_words(words);
        }
        let ratio = fraction.to_ratio();
        self.admit(ratio.denominator());
        self.numerator += ratio.numerator() * (&self.denominator / ratio.denominator());
    }

    /// The terms need not be the lowest.
    #[inline]
    fn add_words(&mut self, (a, b): Words) {
        if let Some(subtotal) = self.subtotals.get_mut(&b) {
            *subtotal += i128::from(a);
            return;
        }
        let (a, b) = lowest_terms((a, b));
        if !self.subtotals.contains_key(&b) {
            if self.subtotals.len() == MAX_SUBTOTALS {
                self.flush();
            }
            self.admit(&(b as u64).into());
        }
        *self.subtotals.entry(b).or_default() += i128::from(a);
    }

    /// Makes the common denominator a multiple of this one.
    fn admit(&mut self, denominator: &UBig) {
        let missing = denominator / (&self.denominator).gcd(denominator);
        self.numerator *= &missing;
        self.denominator *= missing;
    }

    fn flush(&mut self) {
        for (b, a) in self.subtotals.drain() {
            self.numerator += IBig::from(&self.denominator / b as u64) * a;
        }
    }

    fn bytes(&self) -> usize {
        integer::bytes(&self.numerator) + 32 * self.subtotals.capacity()
    }

    fn finish(mut self) -> Result<Number> {
        self.flush();
        Number::quotient(&self.numerator, self.denominator.as_ibig())
    }
}

#[derive(Default)]
pub struct Multiplication {
    integers: Product,
    reals: Option<ScaledReal>,
    /// The products of the fractions' numerators and of their denominators.
    fractions: Option<Box<(Product, UBig)>>,
    pub is_inexact: bool,
}

impl Multiplication {
    pub fn multiply(&mut self, factor: &Number) -> Result<()> {
        match factor {
            Number::Real(real) => {
                self.multiply_reals(ScaledReal::new(*real));
                self.is_inexact = true;
            }
            _ if factor.is_fraction() => {
                self.multiply_reals(ScaledReal::of_fraction(factor));
                if !self.is_inexact {
                    let ratio = factor.to_ratio();
                    let (above, below) = &mut **self
                        .fractions
                        .get_or_insert_with(|| Box::new((Product::default(), UBig::ONE)));
                    *below *= ratio.denominator();
                    self.is_inexact = !is_within_limit(below);
                    above.multiply(ratio.numerator().clone())?;
                }
            }
            _ => match self.integers.multiply(factor.floor()) {
                // The result will be a real, so the integers so far may as well be one.
                Err(_) if self.is_inexact => {
                    let so_far = std::mem::take(&mut self.integers).unchecked();
                    self.multiply_reals(ScaledReal::of_integer(&so_far));
                    self.integers.multiply(factor.floor())?;
                }
                outcome => outcome?,
            },
        }
        Ok(())
    }

    #[inline]
    fn multiply_reals(&mut self, factor: ScaledReal) {
        self.reals = Some(self.reals.unwrap_or(ScaledReal::ONE).times(factor));
    }

    pub fn bytes(&self) -> usize {
        self.integers.bytes() + self.fractions.as_ref().map_or(0, |it| it.0.bytes())
    }

    pub fn finish(self) -> Result<Number> {
        let integers = self.integers.unchecked();
        match self.fractions.map(|it| *it) {
            _ if self.is_inexact => {
                let reals = self.reals.unwrap_or(ScaledReal::ONE);
                ScaledReal::of_integer(&integers).times(reals).finish()
            }
            Some((above, below)) => {
                Number::quotient(&(integers * above.unchecked()), below.as_ibig())
            }
            None => Number::checked(integers),
        }
    }
}
