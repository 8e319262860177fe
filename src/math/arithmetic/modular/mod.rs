//! Arithmetic modulo `n` behind one trait, [`Ring`], so that each algorithm is written once and
//! compiled for every size of modulus.

mod jacobi;
mod long_division;
mod montgomery;
mod montgomery64;
mod power;
mod square_root;

use dashu_int::UBig;

use super::bits::bits_downward;
pub use jacobi::jacobi;
pub use long_division::LongDivision;
pub use montgomery::Montgomery;
pub use montgomery64::Montgomery64;
pub(crate) use power::{powmod, powmod_u64};
pub use square_root::square_root;

/// The integers modulo some `n`.
pub trait Ring: Sync {
    /// A residue is always fully reduced, so equal values compare equal.
    type Residue: Clone + PartialEq;

    fn modulus(&self) -> UBig;
    /// Converts an integer to this ring's form.
    fn residue(&self, value: &UBig) -> Self::Residue;
    /// Converts a residue back to an integer below the modulus.
    fn value(&self, residue: &Self::Residue) -> UBig;
    fn one(&self) -> Self::Residue;
    fn add(&self, a: &Self::Residue, b: &Self::Residue) -> Self::Residue;
    fn sub(&self, a: &Self::Residue, b: &Self::Residue) -> Self::Residue;
    fn mul(&self, a: &Self::Residue, b: &Self::Residue) -> Self::Residue;

    #[inline]
    fn square(&self, a: &Self::Residue) -> Self::Residue {
        self.mul(a, a)
    }

    /// The residue of a small integer. Doubling and adding avoids a division.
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
            // Each number of limbs compiles another copy of `$work`, so the web page has fewer.
            target_arch = "wasm32" => with_ring!($n, |$ring| $work, 2 3 4 6),
            _ => with_ring!($n, |$ring| $work, 2 3 4 5 6 8 12 16),
        }
    };
    ($n:expr, |$ring:ident| $work:expr, $($limbs:literal)*) => {{
        use $crate::{base::cpu::Cpu, math::arithmetic::modular::{LongDivision, Montgomery}};
        match $n {
            $(n if Montgomery::<$limbs>::suits(n) => {
                let $ring = &Montgomery::<$limbs>::new(n, Cpu::best());
                $work
            })*
            n => {
                let $ring = &LongDivision::new(n);
                $work
            }
        }
    }};
}
pub(crate) use with_ring;
