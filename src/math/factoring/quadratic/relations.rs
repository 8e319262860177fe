//! Relations, and the trial division that turns a sieve's candidate into one.

use dashu_int::UBig;

use super::cofactor::may_split;
use super::factor_base::FactorBase;
use super::polynomial::Family;
use super::storage::Lists;
use crate::math::arithmetic::bits::wide_inverse;

/// The root of a relation, in little-endian bytes. It is about √(2kn), so it has at most 172 bits.
pub type Root = [u8; 24];

/// For each relation, root² - kn is the product of the primes in its columns and of its cofactor.
#[derive(Default)]
pub struct Relations {
    pub roots: Vec<Root>,
    pub columns: Lists,
}

/// The relations that one thread has found and not yet added to the shared ones.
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

    /// Divides the base's primes out of the value at `x`, and keeps the relation if the cofactor
    /// may split into large primes. `columns` lists the odd primes known to divide the value, in
    /// order.
    ///
    /// The sieve has shown that the quotient has far fewer than 128 bits. So arithmetic modulo
    /// 2^128 gives it exactly, with its sign, however long the value is.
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
