//! Arithmetic modulo `n` behind one trait, so that each algorithm is written once and compiled
//! for every width of modulus.

use std::convert::Infallible;

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::BitTest;

use crate::base::control::{Control, Interrupt};

pub trait Ring: Sync {
    /// Fully reduced, so that equal residues compare equal.
    type Residue: Clone + PartialEq;

    fn modulus(&self) -> UBig;
    fn residue(&self, value: &UBig) -> Self::Residue;
    fn value(&self, residue: &Self::Residue) -> UBig;
    fn one(&self) -> Self::Residue;
    fn add(&self, a: &Self::Residue, b: &Self::Residue) -> Self::Residue;
    fn sub(&self, a: &Self::Residue, b: &Self::Residue) -> Self::Residue;
    fn mul(&self, a: &Self::Residue, b: &Self::Residue) -> Self::Residue;

    #[inline]
    fn square(&self, a: &Self::Residue) -> Self::Residue {
        self.mul(a, a)
    }

    /// The residue of a small integer, by doubling and adding, which spares a division.
    fn small(&self, value: u64) -> Self::Residue {
        let one = self.one();
        bits_downward(&value).fold(self.sub(&one, &one), |x, set| {
            let doubled = self.add(&x, &x);
            if set { self.add(&doubled, &one) } else { doubled }
        })
    }
}

/// Evaluates `$work` with `$ring` bound to the fastest ring modulo `$n`, which is above zero.
macro_rules! with_ring {
    ($n:expr, |$ring:ident| $work:expr) => {
        cfg_select! {
            // Each width is another copy of the work, and the web page has a limit on its size.
            target_arch = "wasm32" => with_ring!($n, |$ring| $work, 2 3 4 6),
            _ => with_ring!($n, |$ring| $work, 2 3 4 5 6 8 12 16),
        }
    };
    ($n:expr, |$ring:ident| $work:expr, $($limbs:literal)*) => {{
        use $crate::{base::cpu::Cpu, math::primality::{limbs::Limbs, ring::Long}};
        match $n {
            $(n if Limbs::<$limbs>::suits(n) => {
                let $ring = &Limbs::<$limbs>::new(n, Cpu::best());
                $work
            })*
            n => {
                let $ring = &Long::new(n);
                $work
            }
        }
    }};
}
pub(crate) use with_ring;

/// Plain residues modulo any number, on dashu's subquadratic products and divisions.
pub struct Long {
    n: UBig,
    divisor: ConstDivisor,
}

impl Long {
    pub fn new(n: &UBig) -> Self {
        Self { n: n.clone(), divisor: ConstDivisor::new_with_reciprocal(n.clone()) }
    }
}

impl Ring for Long {
    type Residue = UBig;

    fn modulus(&self) -> UBig {
        self.n.clone()
    }

    fn residue(&self, value: &UBig) -> UBig {
        value % &self.divisor
    }

    fn value(&self, residue: &UBig) -> UBig {
        residue.clone()
    }

    fn one(&self) -> UBig {
        self.residue(&UBig::ONE)
    }

    fn add(&self, a: &UBig, b: &UBig) -> UBig {
        let sum = a + b;
        if sum < self.n { sum } else { sum - &self.n }
    }

    fn sub(&self, a: &UBig, b: &UBig) -> UBig {
        if a < b { a + &self.n - b } else { a - b }
    }

    fn mul(&self, a: &UBig, b: &UBig) -> UBig {
        a * b % &self.divisor
    }

    fn square(&self, a: &UBig) -> UBig {
        a.sqr() % &self.divisor
    }
}

/// The bits of a number from its highest set bit down.
#[inline]
pub fn bits_downward(n: &impl BitTest) -> impl Iterator<Item = bool> {
    (0..n.bit_len()).rev().map(|index| n.bit(index))
}

/// Called after every product or few, and fails when the work must stop.
pub trait Pace<Stop>: FnMut() -> Result<(), Stop> {}

impl<Stop, F: FnMut() -> Result<(), Stop>> Pace<Stop> for F {}

/// The pace of work on one word, which is too short to interrupt.
pub fn unchecked() -> Result<(), Infallible> {
    Ok(())
}

/// Consults `control` about once a millisecond of products modulo `n`, and reports progress if
/// the number of `steps` is known.
pub(crate) fn pace<'a>(
    n: &UBig,
    steps: Option<usize>,
    control: &'a Control,
) -> impl Pace<Interrupt> + use<'a> {
    let period = 1 + (1 << 16) / (n.bit_len() / 64 + 2).saturating_pow(2);
    let (mut left, mut done) = (period, 0.0);
    move || {
        left -= 1;
        if left > 0 {
            return Ok(());
        }
        left = period;
        done += steps.map_or(0.0, |steps| period as f64 / steps as f64);
        control.report(f64::min(done, 1.0));
        control.check()
    }
}
