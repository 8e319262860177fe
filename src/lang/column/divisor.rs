//! Floor division by one positive integer, as a multiplication (Granlund and Montgomery, 1994).

#[derive(Clone, Copy)]
pub struct Divisor {
    /// This is 2^(63 + shift) divided by the divisor, rounded up.
    reciprocal: u64,
    shift: u32,
}

impl Divisor {
    pub fn new(divisor: i64) -> Self {
        assert!(divisor > 0);
        let shift = (divisor as u64).next_power_of_two().trailing_zeros();
        Self { reciprocal: (1u128 << (63 + shift)).div_ceil(divisor as u128) as u64, shift }
    }

    #[inline(always)]
    pub fn quotient(self, n: i64) -> i64 {
        // For a negative n, the floor of n / d is the complement of !n / d.
        let sign = n >> 63;
        let high = (((n ^ sign) as u64) << 1).carrying_mul(self.reciprocal, 0).1;
        (high >> self.shift) as i64 ^ sign
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(5000))]

        #[test]
        fn it_is_floor_division(n: i64, d in 1..=i64::MAX, shorter in 0..63u32, step in -1i64..=1) {
            let d = i64::max(d >> shorter, 1);
            for n in [n, (n / d * d).saturating_add(step), i64::MAX, i64::MIN] {
                prop_assert_eq!(Divisor::new(d).quotient(n), n.div_euclid(d));
            }
        }
    }
}
