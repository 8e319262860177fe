//! Holds the arithmetic equal to that of the num crates.

use dashu_int::IBig;
use num_rational::BigRational;
use proptest::prelude::*;

use super::{Number, Operator, Value};
use crate::testing::seeded;

fn ours(ratio: &BigRational) -> Number {
    let [a, b] = [ratio.numer(), ratio.denom()].map(|it| it.to_string().parse::<IBig>().unwrap());
    Number::quotient(&a, &b).unwrap()
}

fn theirs(number: &Number) -> BigRational {
    number.to_ratio().to_string().parse().unwrap()
}

fn ratio(text: &str) -> BigRational {
    text.parse().unwrap()
}

fn integers() -> impl Strategy<Value = String> {
    let near_an_edge = (-3i128..3, prop::sample::select(vec![2, 31, 32, 53, 63, 64]))
        .prop_map(|(step, bits)| ((1 << bits) + step).to_string());
    prop_oneof![3 => "[1-9][0-9]?", 2 => "[1-9][0-9]{0,40}", 2 => near_an_edge]
}

/// Two of the long denominators together often pass the limit.
fn ratios() -> impl Strategy<Value = BigRational> {
    let below = prop_oneof![2 => Just("1".into()), 5 => integers(), 2 => "[1-9][0-9]{495,505}"];
    let above = prop_oneof![1 => Just("0".into()), 9 => integers(), 2 => "[1-9][0-9]{495,505}"];
    ("-?", above, below).prop_map(|(sign, a, b)| ratio(&format!("{sign}{a}/{b}")))
}

/// An exact result must be equal. One past the limit must be a real next to it, on the same side of
/// every whole number.
fn check(found: Option<Number>, expected: &BigRational) -> Result<(), TestCaseError> {
    if expected.denom().to_string().len() <= 1000 {
        let found = found.unwrap();
        prop_assert!(!found.is_real() && found.is_integer() == expected.is_integer());
        prop_assert_eq!(&theirs(&found), expected);
        prop_assert_eq!(format!("{found:?}"), format!("{:?}", ours(expected)));
        return Ok(());
    }
    let Some(found) = found else {
        prop_assert!(expected * expected > ratio("10").pow(616));
        return Ok(());
    };
    let Number::Real(real) = found else { panic!("{found:?} is no real") };
    let [below, above] = [real.next_down(), real.next_up()].map(|it| theirs(&Number::Real(it)));
    prop_assert!(below <= *expected && *expected <= above);
    if real != 0.0 && !found.is_large_real() {
        prop_assert_eq!(theirs(&found).floor(), expected.floor());
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn fractions_agree_with_another_library(x in ratios(), y in ratios(), k in -4i32..40) {
        let (a, b) = (ours(&x), ours(&y));
        let found = |operator: Operator| operator.apply(&a, &b).ok();
        check(found(Operator::Add), &(&x + &y))?;
        check(found(Operator::Subtract), &(&x - &y))?;
        check(found(Operator::Multiply), &(&x * &y))?;
        check(Some(a.negate()), &-&x)?;
        if b.is_zero() {
            prop_assert!(found(Operator::Divide).is_none() && found(Operator::Remainder).is_none());
        } else {
            let floor = (&x / &y).floor();
            check(found(Operator::Divide), &(&x / &y))?;
            check(found(Operator::Remainder), &(&x - &floor * &y))?;
            check(found(Operator::FloorDivide), &floor)?;
            check(Operator::Power.apply(&b, &i64::from(k).into()).ok(), &y.pow(k))?;
        }
        prop_assert_eq!(a.cmp(&b), x.cmp(&y));
        prop_assert_eq!(a.ceil().to_string(), x.ceil().to_string());
    }

    #[test]
    fn a_fraction_rounds_to_the_nearest_real(x in ratios()) {
        let real = ours(&x).nearest_real();
        let distance = |real: f64| (theirs(&Number::Real(real)) - &x).pow(2);
        prop_assume!(real.is_finite());
        prop_assert!(distance(real) <= distance(real.next_up()).min(distance(real.next_down())));
    }

    #[test]
    fn a_root_is_exact_or_on_the_true_side(root in 2i64..1 << 40, q in 2i64..8, below in 1i64..4) {
        let apply = |operator: Operator, a: &Number, b: i64| operator.apply(a, &b.into()).unwrap();
        let x = apply(Operator::Divide, &root.into(), below);
        let exponent = apply(Operator::Divide, &1i64.into(), q);
        let near = |step| {
            let power = apply(Operator::Add, &apply(Operator::Power, &x, q), step);
            Operator::Power.apply(&power, &exponent).unwrap()
        };
        prop_assert!(!near(0).is_real() && near(0) == x);
        prop_assert!(below == 3 || root < 4 || near(-1) < x && x < near(1));
        let error = near(1).nearest_real() / x.nearest_real() - 1.0;
        prop_assert!(root < 1 << 30 || error.abs() < 1e-14);
    }

    #[test]
    fn a_real_reads_back(real in prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL) {
        let text = Number::Real(real).to_string();
        prop_assert!(text.contains('.'));
        prop_assert_eq!(text.parse::<f64>().unwrap(), real);
    }
}

#[test]
fn a_huge_common_factor_cancels() {
    let common = IBig::from(7).pow(30_000);
    let last = "9".repeat(1000);
    for text in ["5", "-3/8", "22/7", &format!("-1/{last}"), &format!("{last}7/{last}"), "1/1024"] {
        let x = ratio(text);
        let [a, b] = [x.numer(), x.denom()].map(|it| it.to_string().parse::<IBig>().unwrap());
        check(Number::quotient(&-(a * &common), &-(b * &common)).ok(), &x).unwrap();
    }
    assert!(Number::quotient(&(&common + 1), &common).unwrap().is_real());
}

#[test]
fn a_value_is_two_words() {
    assert_eq!(size_of::<Value>(), 16);
}
