//! Relations: squares that are, modulo the number, products of base primes and a small cofactor.

use dashu_int::UBig;

use super::cofactor::may_split;
use super::factor_base::FactorBase;
use super::polynomial::Family;
use super::storage::Lists;
use crate::math::arithmetic::bits::wide_inverse;

/// A root is about √(2kn), which has at most 172 bits.
pub type Root = [u8; 24];

/// Each root, squared, less kn, is the product of its columns' entries and of its cofactor.
#[derive(Default)]
pub struct Relations {
    pub roots: Vec<Root>,
    pub columns: Lists,
}

/// The relations that one thread has found since it last handed them in.
#[derive(Default)]
pub struct Batch {
    pub relations: Relations,
    pub cofactors: Vec<u64>,
}

impl Batch {
    pub fn clear(&mut self) {
        self.relations.roots.clear();
        self.relations.columns.clear();
        self.cofactors.clear();
    }

    /// Keeps the value at `x` if its cofactor may be of use. `columns` has the odd primes known to
    /// divide it, ascending.
    ///
    /// The sieve has shown that those primes leave far less than 128 bits, so the exact quotient
    /// and its sign can be had from arithmetic modulo 2^128, however long the value is.
    #[inline(never)]
    pub fn divide_out(
        &mut self,
        base: &FactorBase,
        family: &Family,
        x: i32,
        columns: &mut Vec<u32>,
    ) {
        let prime = |column: u32| u128::from(base.primes[column as usize]);
        let (numerator, a) = family.wrapped_value(x);
        let divisor =
            columns.iter().fold(a, |product, &column| product.wrapping_mul(prime(column)));
        let quotient = numerator.wrapping_mul(wide_inverse(divisor)) as i128;
        if quotient == 0 {
            return;
        }
        let twos = quotient.trailing_zeros() as usize;
        let mut rest = quotient.unsigned_abs() >> twos;

        // Only small primes are likely to divide twice. One that is missed stays in the cofactor.
        for index in 0..columns.partition_point(|&column| (column as usize) < base.medium) {
            let column = columns[index];
            while rest.is_multiple_of(prime(column)) {
                rest /= prime(column);
                columns.push(column);
            }
        }
        let Some(cofactor) = u64::try_from(rest).ok().filter(|&rest| may_split(base, rest)) else {
            return;
        };
        columns.extend(&family.a_columns);
        columns.extend(std::iter::repeat_n(0, twos + 2));
        columns.extend((quotient < 0).then_some(base.primes.len() as u32));
        self.relations.columns.push(columns.iter().copied());
        self.relations.roots.push(pack(&family.root(x)));
        self.cofactors.push(cofactor);
    }
}

fn pack(root: &UBig) -> Root {
    let (mut packed, bytes) = (Root::default(), root.to_le_bytes());
    packed[..bytes.len()].copy_from_slice(&bytes);
    packed
}
