//! Checks the counts of lattice points and the floor sums.

use dashu_int::IBig;
use dashu_int::ops::DivEuclid;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::math::sums::polynomial::Polynomial;
use crate::math::sums::word_ring::reduced;

/// A number from 1 to 2^`bits`, whose logarithm is uniform.
fn sized(rng: &mut SmallRng, bits: u32) -> u128 {
    let bits = rng.random_range(0..=bits);
    rng.random_range(1..=1 << bits)
}

fn check(curve: Curve, first: u128, last: u128, control: &Control) {
    let domain = curve.domain().unwrap();
    let expected = (first..=last).filter(|x| domain.contains(x)).map(|x| curve.height(x)).sum();
    assert_eq!(
        Columns::new(curve, first..=last).unwrap().run(control),
        Ok(expected),
        "{curve:?} {first} {last}"
    );
}

#[test]
fn columns_match_their_heights() {
    let (rng, control) = (&mut SmallRng::seed_from_u64(1), &Control::default().with_threads(2));
    for n in 0..150 {
        check(Curve::Hyperbola { n }, 0, n + 2, control);
        check(Curve::Ellipse { n, a: 1 + n as u64 % 3, b: 1 + n as u64 % 2 }, 0, n + 2, control);
    }
    for _ in 0..1500 {
        let (n, width) = (sized(rng, 89), sized(rng, 12));
        let first = if rng.random() {
            sized(rng, n.ilog2())
        } else {
            n.isqrt().saturating_sub(sized(rng, 40))
        };
        check(Curve::Hyperbola { n }, first, first + width - 1, control);
        let bits = if rng.random() { 3 } else { 63 };
        let curve = Curve::Ellipse {
            n: sized(rng, 99),
            a: sized(rng, bits) as u64,
            b: sized(rng, bits) as u64,
        };
        let end = *curve.domain().unwrap().end();
        let first =
            [0, end.saturating_sub(width / 2), rng.random_range(0..=end)][rng.random_range(0..3)];
        check(curve, first, first + width, control);
    }
}

#[test]
fn the_hull_gives_the_moments_of_a_hyperbola() {
    let (rng, control) = (&mut SmallRng::seed_from_u64(2), &Control::default());
    for _ in 0..300 {
        let n = u128::from(u64::MAX) / sized(rng, 44);
        let last = (n.isqrt() / sized(rng, 4)) as u64;
        let columns = last.saturating_sub(sized(rng, 13) as u64) + 1..last + 1;
        let terms = || columns.clone().map(|x| (u128::from(x), n / u128::from(x)));
        let expected = [
            terms().map(|it| it.1).sum(),
            terms().map(|(x, y)| x * y).sum(),
            terms().map(|(_, y)| y * (y + 1) / 2).sum(),
        ];
        assert_eq!(hyperbola_sums(n, columns.clone(), &mut Meter::silent(control)), Ok(expected));
    }
}

#[test]
fn large_curves_are_shared_or_cancelled_or_declined() {
    let whole = |curve| Columns::new(curve, 0..=u128::MAX);
    let (control, n) = (&Control::default().with_threads(3), 10u128.pow(14));
    assert_eq!(whole(Curve::Hyperbola { n }).unwrap().run(control), Ok(3_239_062_263_181_054));
    for curve in [Curve::Hyperbola { n: 1 << 89 }, Curve::Ellipse { n: 1 << 99, a: 1, b: 3 }] {
        assert_eq!(
            whole(curve).unwrap().run(&Control::cancelled_after(5)),
            Err(Interrupt::Cancelled)
        );
    }
    assert!(whole(Curve::Hyperbola { n: 1 << 90 }).is_none());
    assert!(whole(Curve::Ellipse { n, a: 0, b: 1 }).is_none());
}

#[test]
fn floor_sums_match_their_terms() {
    let rng = &mut SmallRng::seed_from_u64(3);
    for _ in 0..600 {
        let bits = [3, 12, 120][rng.random_range(0..3)];
        let [a, b, m, first] =
            [(); 4].map(|()| IBig::from(sized(rng, bits)) * [-1, 1][rng.random_range(0..2)]);
        let (a, count) = (a - 1, rng.random_range(-1..60));
        let mut term =
            || (rng.random_range(0..3), Polynomial::new([(rng.random_range(0..4), 3), (1, -2)]));
        let (terms, modulus) =
            (vec![term(), term()], rng.random_bool(0.3).then(|| sized(rng, 63) as u64));
        let sum = FloorSum { a, b, m, last: &first + count, first, terms, modulus };
        let at = |k: IBig| {
            let q = ((&sum.a * &k + &sum.b) * sum.m.signum()).div_euclid(&sum.m * sum.m.signum());
            let of_q =
                |it: &Polynomial| it.terms().map(|(j, c)| c * q.pow(j as usize)).sum::<IBig>();
            sum.terms.iter().map(|(i, it)| k.pow(*i as usize) * of_q(it)).sum::<IBig>()
        };
        let expected = reduced((0..=count).map(|step| at(&sum.first + step)).sum(), modulus);
        assert_eq!(sum.run(&Control::default()), Ok(expected), "{sum:?}");
    }
}
