//! Checks the Min_25 sieve against direct sums and known values.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::math::arithmetic::functions::ArithmeticFunction::{self, *};
use crate::math::arithmetic::functions::OfPower;
use crate::math::sums::power_sums::plan::Plan;
use crate::testing::seeded;

const MEMORY: usize = 480 << 20;

type Factors = [(u64, u32)];

/// Visits the integers from 2 to `limit` that are `n` times some of the `primes`.
fn each_product(
    limit: u64,
    primes: &[u64],
    n: u64,
    factors: &mut Vec<(u64, u32)>,
    visit: &mut dyn FnMut(u64, &Factors),
) {
    for (place, &p) in primes.iter().enumerate().take_while(|&(_, &p)| p <= limit / n) {
        for exponent in 1..=(limit / n).ilog(p) {
            factors.push((p, exponent));
            visit(n * p.pow(exponent), factors);
            each_product(limit, &primes[place + 1..], n * p.pow(exponent), factors, visit);
            factors.pop();
        }
    }
}

fn signature_of(factors: &Factors) -> Signature {
    let mut signature: Signature = factors.iter().map(|&(_, times)| times as u8).collect();
    signature.sort_by(|a, b| b.cmp(a));
    signature
}

fn primes_in(range: &RangeInclusive<u64>, limit: u64) -> Vec<u64> {
    let greatest = limit.min(*range.end()) as u32;
    let primes = crate::math::sieve::primes_up_to(greatest, &Control::default()).unwrap();
    primes.into_iter().map(u64::from).filter(|p| range.contains(p)).collect()
}

/// Checks the totals against the definitions of the functions.
fn check(query: &Query, totals: &Totals) {
    let places: HashMap<_, _> = query.signatures.iter().zip(0..).collect();
    let mut expected = HashMap::<_, IBig>::new();
    let primes = primes_in(&query.primes, query.limit);
    each_product(query.limit, &primes, 1, &mut Vec::new(), &mut |n, factors| {
        let Some(&place) = places.get(&signature_of(factors)) else { return };
        for (index, Monomial { power, functions }) in query.monomials.iter().enumerate() {
            let functions = functions.iter().map(|it| {
                let of_power: Vec<_> = factors.iter().map(|&(p, e)| (p, e * it.power)).collect();
                it.function.of::<IBig>(&of_power).unwrap()
            });
            let value = functions.fold(IBig::from(n).pow(*power as usize), |all, it| all * it);
            *expected.entry((place, n % query.modulus, index)).or_default() += value;
        }
    });
    for place in 0..query.signatures.len() {
        for residue in 0..query.modulus {
            for index in 0..query.monomials.len() {
                let expected = expected.remove(&(place, residue, index)).unwrap_or_default();
                assert_eq!(
                    totals.get(place, residue, index),
                    expected,
                    "{place} {residue} {index}"
                );
            }
        }
    }
}

fn monomial(power: u32, functions: &[ArithmeticFunction]) -> Monomial {
    Monomial { power, functions: functions.iter().map(|&it| it.into()).collect() }
}

fn everything(limit: u64, monomials: Vec<Monomial>) -> Query {
    Query { limit, primes: 2..=u64::MAX, modulus: 1, signatures: signatures(limit), monomials }
}

/// Sums, from 2 on, a product of arithmetic functions and a function of the signature.
fn sum(limit: u64, functions: &[ArithmeticFunction], weight: fn(&[u8]) -> i8) -> String {
    let mut query = everything(limit, vec![monomial(0, functions)]);
    query.signatures.retain(|it| weight(it) != 0);
    let totals = query.run(MEMORY, &Control::default()).unwrap();
    let groups = query.signatures.iter().enumerate();
    groups.map(|(i, it)| totals.get(i, 0, 0) * weight(it)).sum::<IBig>().to_string()
}

fn moebius(signature: &[u8]) -> i8 {
    signature.iter().map(|&exponent| if exponent == 1 { -1 } else { 0 }).product()
}

fn queries() -> impl Strategy<Value = Query> {
    let near_power = (1..28u64, 2..4u32, 0..3u64).prop_map(|(n, k, step)| n.pow(k) + step - 1);
    let limits = prop_oneof![0..60u64, 0..3000u64, 0..30_000u64, near_power];
    let end = || prop_oneof![0..14u64, 0..200u64, 0..20_000u64];
    let primes = (prop_oneof![Just(2), end()], prop_oneof![Just(u64::MAX), end()]);
    let moduli = prop_oneof![Just(1), 1..15u64, select(vec![30, 49, 77])];
    let function = (select(ArithmeticFunction::ALL), select(vec![1, 1, 1, 2]))
        .prop_map(|(function, power)| OfPower { function, power });
    let monomial = (0..3u32, prop::collection::vec(function, 0..4))
        .prop_map(|(power, functions)| Monomial { power, functions });
    let monomials = prop::collection::vec(monomial, 1..3);
    // Every signature is kept, or about one in 2, 4 or 16.
    let choice = (select(vec![0, 1, 3, 15]), any::<[u8; 32]>());
    (limits, primes, moduli, monomials, choice).prop_map(
        |(limit, (least, greatest), modulus, monomials, (mask, dice))| {
            let all = signatures(limit + 20).into_iter().zip(dice.iter().cycle());
            let signatures = all.filter(|&(_, die)| die & mask == 0).map(|(it, _)| it).collect();
            Query { limit, primes: least..=greatest, modulus, signatures, monomials }
        },
    )
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_sieve_agrees_with_the_definitions(
        query in queries(),
        least_words in select(vec![1, 2, 4]),
        bound in 0..60u64,
        band_rows in prop_oneof![Just(u64::MAX / 2), 1..50u64],
        threads in 1..4usize,
    ) {
        let mut outline = Outline::new(&query, least_words, MEMORY, 0.0).unwrap();
        outline.band_rows = band_rows;
        // So small a query would take all its rows from the plain sieve.
        if outline.bands().last().unwrap().contains(&bound) {
            for source in &mut outline.sources {
                let first = outline.quotients.start;
                source.highest = Some(Plan::new(query.limit, first, bound, bound, source.shape));
            }
        }
        // So high a cost starts every thread.
        let control = Control::default().with_threads(threads);
        check(&query, &query.follow(&outline, &Meter::open_ended(&control, 1e12)).unwrap());
    }

    #[test]
    fn signatures_are_those_that_occur(limit in 0..1100u64) {
        let mut seen = BTreeSet::new();
        each_product(limit, &[2, 3, 5, 7, 11], 1, &mut Vec::new(), &mut |_, factors| {
            seen.insert(signature_of(factors));
        });
        let mut listed = signatures(limit);
        listed.sort();
        prop_assert_eq!(listed, Vec::from_iter(seen));
    }
}

#[test]
fn smooth_numbers_reach_the_largest_limit() {
    let monomials = vec![monomial(1, &[DivisorSum]), monomial(0, &[Totient, FactorSum])];
    let query = Query { primes: 2..=5, modulus: 4, ..everything(u64::MAX, monomials) };
    check(&query, &query.run(MEMORY, &Control::default()).unwrap());
}

#[test]
fn each_signature_can_be_wanted_alone() {
    for signature in signatures(500) {
        let all = everything(20_000, vec![monomial(0, &[LeastFactor, Totient])]);
        let query = Query { signatures: vec![signature], ..all };
        check(&query, &query.run(MEMORY, &Control::default()).unwrap());
    }
}

#[test]
fn published_values() {
    assert_eq!(sum(1_000_000_000, &[], moebius), "-223");
    assert_eq!(sum(10_000_000, &[Totient], |_| 1), "30396356427241");
    assert_eq!(sum(100_000_000, &[], |it| (it.iter().sum::<u8>() == 2).into()), "17427258");
    assert_eq!(sum(1_000_000, &[Moebius], |_| 1), "211");
    // The fourth powers of the primes below 31623.
    assert_eq!(sum(10u64.pow(18), &[], |it| (it == [4]).into()), "3401");
}

#[test]
#[ignore = "takes seconds"]
fn large_values() {
    let limit = 10u64.pow(11);
    assert_eq!(sum(limit, &[Totient], |_| 1), "3039635509283386211139");
    assert_eq!(sum(limit, &[DivisorSum], |_| 1), "8224670334323560419028");
    assert_eq!(sum(limit, &[GreatestFactor], |_| 1), "339760245382396733607");
    assert_eq!(sum(limit, &[], moebius), "-87857");
    assert_eq!(sum(limit, &[], |it| (it.len() == 3).into()), "30542141806");
}

#[test]
#[ignore = "lists millions of factorisations"]
fn long_searches_agree_with_the_definitions() {
    let all = everything(3_000_017, vec![monomial(0, &[Totient, DistinctSum])]);
    for (primes, modulus) in [(2..=u64::MAX, 10), (11..=200_000, 21), (2..=1700, 1)] {
        let query = Query { primes, modulus, ..all.clone() };
        check(&query, &query.run(MEMORY, &Control::default().with_threads(3)).unwrap());
    }
}

#[test]
fn what_does_not_fit_is_declined() {
    let cost = |limit, monomial| everything(limit, vec![monomial]).cost(MEMORY);
    assert!(cost(10u64.pow(11), monomial(1, &[Totient, DivisorSum])).is_some());
    assert_eq!(cost(10u64.pow(11), monomial(u32::MAX, &[])), None);
    assert_eq!(cost(10u64.pow(11), monomial(0, &[DivisorSquareSum; 3])), None);
    assert_eq!(cost(u64::MAX, monomial(0, &[])), None);
}

#[test]
fn a_lack_of_memory_raises_the_cost_by_degrees() {
    let cost =
        |power| everything(10u64.pow(power), vec![Monomial::default()]).cost(MEMORY).unwrap();
    assert!(cost(16) < 8.0 * cost(15) && cost(15) < 8.0 * cost(14));
}

#[test]
fn bounds_on_primes_and_signatures_lower_the_cost() {
    let all = everything(10u64.pow(12), vec![Monomial::default()]);
    let cost = |query: &Query| query.cost(MEMORY).unwrap();
    assert!(cost(&Query { primes: 2..=7, ..all.clone() }) < cost(&all) / 20.0);
    assert!(cost(&Query { signatures: vec![vec![1, 1]], ..all.clone() }) < cost(&all) / 2.0);
}
