//! Sums over several variables at sizes that no plain loop would reach, and what `explain` says of
//! them.

use serde_json::Value as Json;

use super::check::{output, prints, refuses, transcript};
use crate::support::{primeplay, run};

#[test]
fn lattice_points_and_quotients_match_the_published_totals() {
    prints(
        "N = 1e14; sum [N // k for k in 1..N] => 3239062263181054
        N = 1e14; count [1 for a in 1..N for b in 1..N if a * b <= N] => 3239062263181054
        N = 1e14; count [[a, b] for a in 1..N for b in 1..N / a] => 3239062263181054
        r = 1e9; count [1 for x in -r..r for y in -r..r if x^2 + y^2 <= r^2] => 3141592653589764829
        r = 1e9; count [1 for x in -r..r for y in -r..r for z in -r..r if abs(x) + abs(y) + abs(z) <= r] => 1333333335333333336000000001
        r = 1e9; count [1 for x in -r..r for y in -r..r if sqrt(x*x + y*y) <= r] => 3141592653589764829
        sum [(314159265*k + 2718) // 1000000007 for k in 1..1e18] => 157079631400442579853984288522109980
        sum [a * b for a in 1..1e6 for b in 1..1e4] => 25002525002500000000
        count [1 for a in 1..1e9 for b in 1..1e9 for c in 1..1e9 if a + b + c == 1e9] == binomial(1e9 - 1, 2) => true
        N = 1e9; sum [sum [d^2 for d in divisors n] for n in 1..N] => 400685635084923815073475174
        N = 1e9; sum [N % k for k in 1..N] + sum [d for n in 1..N for d in divisors n] == N^2 => true
        N = 1e9; sum [k * k * (N // k) % 1009 for k in 1..N] % 1009 == 400685635084923815073475174 % 1009 => true
        count [1 for a in 1..1e6 for b in 1..a - 1 if a^2 - b^2 <= 1e6 and (a - b) % 2 == 0] => 1572729
        N = 1e6; sum [a % b for a in 1..N for b in 1..N] == sum [N // b * sum(1..b - 1) + sum(1..N % b) for b in 1..N] => true
        N = 1e10; count [1 for p in primes <= N for q in primes p..N if p*q <= N] => 1493776443",
    );
}

#[test]
fn a_gcd_is_summed_in_any_spelling() {
    prints(
        "N = 1e9; count [1 for a in 1..N for b in 1..N if gcd(a, b) == 1] == 2 * 303963551173008414 - 1 => true
        phi(n) = count [k for k in 1..n if gcd(k, n) == 1]; sum [phi(n) for n in 1..1e9] => 303963551173008414
        sum [1 if g < 2 else 0 for b in 1..1e9 for a in 1..b for g in [gcd(a, b)]] => 303963551173008414
        N = 1e9; sum [lcm(a, b) for a in 1..N for b in 1..N] => 182690742694480408842611456491069584
        N = 1e9; count [1 for a in 1..N for b in 1..N // a for c in 1..N if a*b*c <= N] == sum [count divisors d for n in 1..N for d in divisors n] => true",
    );
}

#[test]
fn a_function_that_is_written_out_serves_as_a_weight_or_as_a_function_of_a_quotient() {
    prints(
        "N = 1e11; sum [N // k for k in 1..N if all [k % p^2 != 0 for p in factor k]] == sum [2^count(unique(factor n)) for n in 1..N] => true
        N = 1e10; count [1 for a in 1..N for b in 1..N if all [e == 1 for p, e in tally(factor gcd(a, b))]] => 92393840292274566436
        sum [moebius(k) * (3^(1e8 // k + 1) // 2) for k in 1..1e8] % 1e9 => 962826265
        sum [sum(digits(ceil(1e9 / k))) for k in 1..1e9] => 3396979445",
    );
}

#[test]
fn a_total_may_be_divided_and_a_function_may_be_of_a_product() {
    prints(
        "sum [sum [lcm(n, i) for i in 1..n] / n for n in 1..1e6] => 121793884195970098
        sum [(a + b) / 4 for a in 1..1e9 + 1 for b in 1..1e9 + 1] * 4 == (1e9 + 1)^2 * (1e9 + 2) => true
        sum [sum divisors(i * j) for i in 1..1e5 for j in 1..1e5] => 56275467163215766508
        count [1 for a in 1..1e6 for b in 1..1e6 if isqrt(a * b)^2 == a * b] => 8540120",
    );
}

#[test]
fn rounding_and_remainders_become_floors() {
    prints(
        "sum [round(1e12 / k) for k in 1..1e12] => 28171746807659
        count [1 for k in 1..1e12 for j in 1..round(1e12 / k)] => 28171746807659
        sum [round(-1e12 / k) for k in 1..1e12] => -28171746807659
        count [k for k in 1..1e9 * 1000000007 if 314159265 * k % 1000000007 < 5e8] => 500000000000000000
        N = 6008819575; count [a for a in 1..N - 1 if gcd(a, N - a) == 1 and (2 * a - N) % 3 == 0] => 1209002624",
    );
}

#[test]
fn an_inner_loop_is_planned_once() {
    prints(
        "count([n for n in 1..1e5 if sum [k^3 for k in 1..n * 1e6] == sum(1..n * 1e6)^2]) => 100000
        max [sum [k^2 for k in 1..n * 1e6 if k % 2 == 1] % 7 for n in 1..2e4] => 6
        all [count [1 for a in 1..n for b in a..n] == n * (n + 1) / 2 for n in 1e6..1e6 + 2e4] => true",
    );
}

#[test]
fn a_rewrite_hides_no_error() {
    refuses(
        "",
        "sum [1e12 // k for k in 0..1e12] => division by zero
        sum [a // (b - 3) for a in 1..1e9 for b in 1..1e9] => division by zero
        count [1 for a in 1..1e9 for b in 1..1e9 if isqrt(5 - b) < a] => must be 0 or more
        sum [totient(a - b) for a in 1..1e9 for b in 1..a] => must be 1 or more
        sum [sum(digits(1e12 // k)) + 60 // (1e12 // k - 999983) for k in 1..1e12] => division by zero
        count [1 for a in 1..1e9 for b in 1.. if a * b <= 1e9] => endless",
    );
}

fn plan(query: &str) -> Json {
    let plan: Json =
        serde_json::from_str(&transcript(&["--json"], &format!("explain {query}\n"))).unwrap();
    plan["loops"][0].clone()
}

#[test]
fn each_statement_that_explain_shows_has_the_value_of_the_query() {
    for query in [
        "count [1 for x in -2000..2000 for y in -2000..2000 if x^2 + 2 * y^2 <= 4e6 and gcd(x, y) == 1]",
        "sum [lcm(a, b) for a in 1..3000 for b in 1..a - 1] % 1009",
        "sum [max(a, b) - (a - b) // 3 for a in 1..6000 for b in -40..4000 if (a + b) % 2 == 1]",
        "sum [totient(a + b) for a in 1..3000 for b in 1..2000]",
        "sum [p * q for p in primes <= 1e5 for q in primes <= 1e5 if p * q <= 1e6]",
        "sum [-d^2 for n in 1..3e6 for d in divisors n if d < n]",
        "sum [product [g + 2 for d, g in tally(factor gcd(a, b))] for a in 1..3000 for b in 1..3000]",
        "sum [sum(divisors(a * b)) / 3 for a in 1..2000 for b in 1..1500] % -1009",
        "sum [round(1e7 / k) for k in 1..1e7]",
    ] {
        let (plan, expected) = (plan(query), output(query));
        let rewrites = plan["rewrites"].as_array().unwrap();
        assert!(!rewrites.is_empty(), "{query}: {plan}");
        for rewrite in rewrites {
            assert_eq!(
                output(rewrite["statement"].as_str().unwrap()),
                expected,
                "{query}: {rewrite}"
            );
        }
    }
}

#[test]
fn explain_names_the_method_or_what_is_in_the_way() {
    for (query, method) in super::check::rows(
        "sum [a * b for a in 1..1e9 for b in a..1e9 if (a + b) % 3 == 0] => formula
        sum [k * (k * 314159 // 271828) for k in 1..1e18] => floor_sum
        sum [isqrt(1e18 - x^2) for x in 0..1e9] => hull
        sum [1e14 % k for k in 1..1e14] => quotient_blocks
        sum [1e12 // p for p in primes <= 1e12] => quotient_tables",
    ) {
        assert_eq!(plan(query)["methods"][0], method, "{query}");
    }
    assert!(output("explain sum [a / b for a in 1..1e9 for b in 1..1e9]").contains("`a / b`"));
}

#[test]
fn every_method_stops_at_the_time_limit() {
    for query in [
        "sum [1e26 // k for k in 1..1e26]",
        "sum [k^3 * (1e19 // k) for k in 1..1e19]",
        "sum [1e16 // p for p in primes <= 1e16]",
        "count [1 for a in 1..1e9 for b in 1..1e9 for c in 1..1e9 if a^3 + b^3 + c^3 <= 1e24]",
    ] {
        let ran = run(primeplay().args(["--timeout", "0.3"]), query);
        assert!(ran.stderr.contains("time limit") && ran.stdout.is_empty(), "{query}: {ran:?}");
    }
}
