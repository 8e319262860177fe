//! Holds each residue equal to that of the exact value.

use dashu_int::ops::RemEuclid;
use dashu_int::{IBig, UBig};
use proptest::prelude::*;

use super::binomial::{PrimePower, binomial, binomial_by_primes, factorial};
use super::{interpolation, inverses, recurrence};
use crate::base::control::Control;
use crate::math::arithmetic::euclid::gcd_u64;
use crate::math::factoring::Factorer;
use crate::testing::seeded;

fn moduli() -> impl Strategy<Value = u64> {
    let awkward = vec![256, 729, 1_000_000, 1_000_000_007, 10u64.pow(18), 1 << 62, (1 << 61) - 1];
    prop_oneof![3 => 1u64..400, 1 => prop::sample::select(awkward)]
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn binomials_and_factorials_match(n in 0u64..300, share in 0u64..=100, modulus in moduli()) {
        let (control, k) = (&Control::default(), n * share / 100);
        let factors = Factorer::default().factor_u64(modulus);
        let powers: Vec<_> = factors.iter().map(|&(p, e)| PrimePower::new(p, e).unwrap()).collect();
        let exact = (0..k).fold(UBig::ONE, |so_far, i| so_far * (n - i) / (i + 1));
        let expected = UBig::from(exact % modulus);
        prop_assert_eq!(&binomial(&n.into(), &k.into(), &powers, control).unwrap(), &expected);
        prop_assert_eq!(binomial_by_primes(n, k, &modulus.into(), control).unwrap(), expected);
        let exact: UBig = (1..=k).map(UBig::from).product();
        prop_assert_eq!(factorial(&k.into(), &powers, control).unwrap(), UBig::from(exact % modulus));
    }

    #[test]
    fn an_interpolated_sum_matches(degree in 0usize..30, more in 1u64..200, modulus in moduli()) {
        let value = |k: u64| UBig::from(3 * k + 2).pow(degree);
        let values: Vec<_> = (0..=degree as u64).map(value).collect();
        let count = values.len() as u64 + more;
        let found = interpolation::sum(&values, &count.into(), &modulus.into(), &Control::default());
        prop_assert_eq!(found.unwrap(), UBig::from((0..count).map(value).sum::<UBig>() % modulus));
    }

    #[test]
    fn a_term_of_a_recurrence_matches(
        pairs in prop::collection::vec((-4i64..5, -9i64..9), 1..25),
        (forcing, position, modulus) in (0usize..4, 0usize..120, prop::option::of(moduli())),
    ) {
        let lags: Vec<_> = (1..).zip(pairs.iter().map(|it| IBig::from(it.0))).collect();
        let mut terms: Vec<_> = pairs.iter().map(|it| IBig::from(it.1)).collect();
        for at in terms.len()..130 {
            let added: IBig = (0..forcing).map(|power| IBig::from(at).pow(power)).sum();
            terms.push(lags.iter().map(|(lag, c)| c * &terms[at - lag]).sum::<IBig>() + added);
        }
        let (q, modulus) = (recurrence::denominator(&lags, forcing), modulus.map(IBig::from));
        let first = &terms[..q.len() - 1];
        let found = recurrence::term(q, first, &position.into(), modulus.as_ref(), &Control::default());
        let error = found.unwrap().unwrap() - &terms[position];
        prop_assert!(modulus.map_or(error.is_zero(), |it| (&error).rem_euclid(it).is_zero()));
    }

    #[test]
    fn inverses_multiply_to_one(values in prop::collection::vec(any::<u64>(), 1..5), m in moduli()) {
        let one_by_one = |m| values.iter().map(move |&it| inverses::inverse(it % m, m));
        for (value, inverse) in values.iter().zip(one_by_one(m)) {
            let product = inverse.map(|it| u128::from(it) * u128::from(*value) % u128::from(m));
            prop_assert_eq!(product, (gcd_u64(*value, m) == 1).then_some((1 % m).into()));
        }
        let residues: Vec<_> = values.iter().map(|it| it % (m | 1)).collect();
        prop_assert_eq!(inverses::all_inverses(&residues, m | 1), one_by_one(m | 1).collect());
    }
}
