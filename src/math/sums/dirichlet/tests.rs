//! Checks the sums by Dirichlet series against direct sums and known values.

use dashu_int::IBig;
use dashu_int::ops::UnsignedAbs;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use super::series::Declined;
use super::*;
use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::modular::jacobi;
use crate::math::sums::polynomial::Polynomial;
use crate::math::sums::word_ring::reduced;

const MEMORY: usize = 256 << 20;

/// A function's name, its modulus, and its terms at p^e given p's remainder.
type Definition = (&'static str, u64, fn(u64, u32) -> Vec<(u32, i64)>);

fn constant(value: impl TryInto<i64>) -> Vec<(u32, i64)> {
    vec![(0, value.try_into().ok().unwrap())]
}

fn chi4(p: u64) -> i64 {
    [0, 1, 0, -1][p as usize % 4]
}

const FUNCTIONS: [Definition; 26] = [
    ("moebius", 1, |_, e| constant(-i64::from(e == 1))),
    ("totient", 1, |_, e| vec![(e, 1), (e - 1, -1)]),
    ("tau", 1, |_, e| constant(e + 1)),
    ("squarefree", 1, |_, e| constant(e < 2)),
    ("two to omega", 1, |_, _| constant(2)),
    ("one", 1, |_, _| constant(1)),
    ("identity", 1, |_, _| constant(0)),
    ("sigma", 1, |_, e| (0..=e).map(|j| (j, 1)).collect()),
    ("sigma 7", 1, |_, e| (0..=e).map(|j| (7 * j, 1)).collect()),
    ("cubefree", 1, |_, e| constant(e < 3)),
    ("powerful", 1, |_, e| constant(e > 1)),
    ("cubefull", 1, |_, e| constant(e > 2)),
    ("moebius of the root", 1, |_, e| constant(-i64::from(e == 2))),
    ("square part", 1, |_, e| vec![(e / 2 * 2, 1)]),
    ("exponents", 1, |_, e| constant(e * e)),
    ("liouville", 1, |_, e| constant((-1i64).pow(e))),
    ("radical", 1, |_, _| vec![(1, 1)]),
    ("tau 3", 1, |_, e| constant((e + 1) * (e + 2) / 2)),
    ("tau squared", 1, |_, e| constant((e + 1) * (e + 1))),
    ("totient squared", 1, |_, e| vec![(2 * e, 1), (2 * e - 1, -2), (2 * e - 2, 1)]),
    ("moebius times n^9", 1, |_, e| vec![(9, -i64::from(e == 1))]),
    ("pillai", 1, |_, e| vec![(e, i64::from(e) + 1), (e - 1, -i64::from(e))]),
    ("circle", 4, |p, e| constant((0..=e).map(|j| chi4(p).pow(j)).sum::<i64>())),
    ("twisted moebius", 4, |p, e| constant(-chi4(p) * i64::from(e == 1))),
    ("twisted power", 15, |p, e| vec![(3 * e, i64::from(jacobi(p, 15)).pow(e))]),
    ("split primes", 8, |p, e| {
        vec![(e, 1), (0, if p % 2 == 0 { 5 } else { -i64::from(jacobi(2, p)) })]
    }),
];

fn function((_, modulus, value): Definition, limit: u64) -> Multiplicative {
    Multiplicative::new(limit, modulus, &[], |p, e| Polynomial::new(value(p.representative(), e)))
}

/// The values from 0 to the limit, each from that of a smaller number.
fn values(f: &Multiplicative) -> Vec<IBig> {
    let mut values = vec![IBig::ZERO, IBig::ONE];
    for n in 2..=f.limit {
        let p = (2..=n.isqrt()).find(|&p| n % p == 0).unwrap_or(n);
        let e = (1..).take_while(|&e| n % p.pow(e) == 0).count();
        let row = f.exceptions.get(&p).unwrap_or_else(|| &f.classes[&(p % f.modulus)]);
        values.push(row[e].at(p) * &values[(n / p.pow(e as u32)) as usize]);
    }
    for (&p, row) in &f.exceptions {
        let absent = (0..).zip(&mut values).filter(|(n, _)| n % p != 0);
        absent.for_each(|(_, value)| *value *= row[0].at(p));
    }
    values
}

fn prefix_sums(values: &[IBig]) -> Vec<IBig> {
    let add = |sum: &mut IBig, value| {
        *sum += value;
        Some(sum.clone())
    };
    values.iter().scan(IBig::ZERO, add).collect()
}

/// A modulus or none, a limit on memory, and a number of threads.
fn setting(rng: &mut SmallRng) -> (Option<u64>, usize, Control) {
    let moduli = [1, 2, 720_720, 1_000_000_000, 1_000_000_007, 1 << 63, u64::MAX];
    let modulus = moduli.get(rng.random_range(0..2 * moduli.len())).copied();
    let memory = if rng.random() { MEMORY } else { 1 << rng.random_range(13..17) };
    (modulus, memory, Control::default().with_threads(rng.random_range(1..4)))
}

/// A function from the list, perhaps times a power of n, and perhaps changed at some primes.
fn variant(definition: Definition, limit: u64, rng: &mut SmallRng) -> Multiplicative {
    let exceptional: Vec<_> =
        [2, 3, 5, 7, 101, 997].into_iter().filter(|_| rng.random_bool(0.3)).collect();
    let f = Multiplicative::new(limit, definition.1, &exceptional, |p, e| match p {
        Prime::Exactly(_) if rng.random() => Polynomial::constant(rng.random_range(-3..4)),
        _ => Polynomial::new(definition.2(p.representative(), e)),
    });
    let absent = exceptional.iter().filter(|_| rng.random_bool(0.3));
    let f = absent.fold(f, |f, &p| f.with_absent(p, Polynomial::constant(p as i64 % 11 - 3)));
    f.times_power([0, 0, 1, 4, 13][rng.random_range(0..5)])
}

#[test]
fn sums_and_tables_match_the_terms() {
    let (rng, limit) = (&mut SmallRng::seed_from_u64(1), 20_000);
    for definition in FUNCTIONS {
        for f in [function(definition, limit), variant(definition, limit, rng)] {
            let terms = values(&f);
            let sizes: IBig = terms.iter().map(|it| IBig::from(it.unsigned_abs())).sum();
            assert!(sizes.to_f64().value().log2() <= f.bits() + 1e-9, "{}", definition.0);
            let sums = prefix_sums(&terms);
            for round in 0..16 {
                let n = if round < 4 {
                    round
                } else {
                    (limit as f64).powf(rng.random::<f64>().sqrt()) as u64
                };
                let (modulus, memory, control) = setting(rng);
                let expected = |bound: u64| reduced(sums[bound as usize].clone(), modulus);
                let case = format!("{} {n} {modulus:?} {memory}", definition.0);
                assert_eq!(
                    Sum::new(&f, n, modulus, memory).unwrap().run(&control),
                    Ok(expected(n)),
                    "{case}"
                );
                if round % 2 == 1 {
                    let table =
                        Table::new(&f, n, modulus, 8 * memory).unwrap().run(&control).unwrap();
                    for bound in (1..=n.isqrt()).flat_map(|i| [i - 1, n / i]) {
                        assert_eq!(table.sum_to(bound), expected(bound), "{case} {bound}");
                    }
                }
            }
        }
    }
}

/// The sieve is tested against the terms above. Here it checks bounds at which the other methods
/// do most of the work.
#[test]
fn larger_sums_and_tables_match_a_sieve() {
    use crate::base::control::Meter;
    use crate::math::sums::word_ring::{Residues, WordRing};
    let (rng, modulus) = (&mut SmallRng::seed_from_u64(2), 999_999_999_989);
    for definition in FUNCTIONS {
        let n = rng.random_range(200_000..1_500_000);
        let f = if rng.random() { function(definition, n) } else { variant(definition, n, rng) };
        let (ring, (_, memory, control)) = (Residues::new(modulus), setting(rng));
        let meter = &Meter::silent(&control);
        let sieve = sieve::Sieve::of_function(ring, &f, wheel::Wheel::All, n, meter).unwrap();
        let sums = sieve.running_sums(0..n, 0, meter).unwrap();
        let expected = |bound: u64| IBig::from(ring.value(sums[bound as usize]));
        for bound in [n, n - 1, n / 3] {
            let sum = Sum::new(&f, bound, Some(modulus), 4 * memory).unwrap().run(&control);
            assert_eq!(sum, Ok(expected(bound)), "{} {bound}", definition.0);
        }
        let table = Table::new(&f, n, Some(modulus), MEMORY).unwrap().run(&control).unwrap();
        assert!((1..2000).all(|i| table.sum_to(n / i) == expected(n / i)), "{} {n}", definition.0);
    }
}

#[test]
fn quotient_sums_match_the_terms() {
    let rng = &mut SmallRng::seed_from_u64(3);
    for round in 0..400 {
        let n = 3000f64.powf(rng.random()) as u64;
        let mut end =
            |usual| if rng.random() { usual } else { (n as f64).powf(rng.random()) as u64 };
        let ks = end(1)..=end(n);
        let weight =
            (round % 2 == 0).then(|| variant(FUNCTIONS[round / 2 % FUNCTIONS.len()], n, rng));
        let weights = weight.as_ref().map_or_else(|| vec![IBig::ONE; n as usize + 1], values);
        let mut degree = || [0, 0, 1, 1, 2, 3, 21][rng.random_range(0..7)];
        let terms =
            [3, -1].map(|it| (degree(), Polynomial::new([(degree(), it), (degree(), 2)]))).to_vec();
        let (modulus, _, control) = setting(rng);
        let at = |k: u64| {
            terms.iter().map(|(j, it)| IBig::from(k).pow(*j as usize) * it.at(n / k)).sum::<IBig>()
        };
        let expected = reduced(ks.clone().map(|k| at(k) * &weights[k as usize]).sum(), modulus);
        let query = QuotientQuery { n, ks, terms, weight, modulus };
        assert_eq!(
            QuotientSum::new(&query, MEMORY).unwrap().run(&control),
            Ok(expected),
            "{query:?}"
        );
    }
}

#[test]
fn large_sums_have_their_published_values_in_any_memory() {
    let control = &Control::default().with_threads(3);
    let known: [(usize, u32, i128); 5] = [
        (0, 10, -33_722),
        (1, 10, 30_396_355_092_886_216_366),
        (2, 12, 27_785_452_449_086),
        (3, 14, 60_792_710_185_947),
        (10, 18, 2_171_766_332),
    ];
    for (at, digits, expected) in known {
        let n = 10u64.pow(digits);
        for memory in [MEMORY, 1 << 18] {
            let sum = Sum::new(&function(FUNCTIONS[at], n), n, None, memory).unwrap();
            assert_eq!(sum.run(control), Ok(expected.into()), "{}", FUNCTIONS[at].0);
        }
    }
}

#[test]
fn the_largest_bound_is_summed_or_cancelled() {
    for definition in FUNCTIONS {
        let sum = Sum::new(&function(definition, u64::MAX), u64::MAX, None, 4 * MEMORY).unwrap();
        let expected = match definition.0 {
            "one" => Ok(u64::MAX.into()),
            "identity" => Ok(IBig::ONE),
            _ if sum.cost() > 1e9 => Err(Interrupt::Cancelled),
            _ => continue,
        };
        assert_eq!(sum.run(&Control::cancelled_after(12)), expected, "{}", definition.0);
    }
}

#[test]
fn a_sum_names_its_series_or_says_why_it_is_declined() {
    let plan = |definition, memory| Sum::new(&function(definition, 1 << 40), 1 << 40, None, memory);
    assert!(
        plan(FUNCTIONS[19], MEMORY).unwrap().describe().contains("ζ(s)·ζ(s - 2) / ζ(s - 1)^2,")
    );
    assert!(plan(FUNCTIONS[22], MEMORY).unwrap().describe().contains("ζ(s)·L(s, χ[-4]),"));
    assert!(plan(FUNCTIONS[3], MEMORY).unwrap().describe().contains("1 / ζ(s) at 2s"));
    let near_misses: [Definition; 3] = [
        ("half of the primes", 4, |p, _| constant(p % 4 == 1)),
        ("a complex character's part", 5, |p, _| constant([0, 2, 0, 0, -2][p as usize % 5])),
        ("too many factors", 1, |_, _| constant(100)),
    ];
    for definition in near_misses {
        assert_eq!(plan(definition, MEMORY).err(), Some(Declined::NoSeries), "{}", definition.0);
    }
    assert_eq!(plan(FUNCTIONS[15], 100).err(), Some(Declined::TooLarge));
    assert_eq!(
        Sum::new(&function(FUNCTIONS[0], 9), 10, None, MEMORY).err(),
        Some(Declined::OutOfRange)
    );
}
