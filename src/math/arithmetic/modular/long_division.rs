//! Modular arithmetic for even moduli and very long ones: multiply, then divide.

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;

use super::Ring;

/// The integers modulo any number, held as they are. dashu's products and divisions take less than
/// quadratic time.
pub struct LongDivision {
    n: UBig,
    divisor: ConstDivisor,
}

impl LongDivision {
    pub fn new(n: &UBig) -> Self {
        Self { n: n.clone(), divisor: ConstDivisor::new_with_reciprocal(n.clone()) }
    }
}

impl Ring for LongDivision {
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
