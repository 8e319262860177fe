//! No plan changes an outcome. Each method is forced on random queries in the shapes that it serves.

use std::sync::LazyLock;

use super::equivalence::{outcome, plain_outcome};
use super::generator::{Generator, Rule, cases};
use super::multiplicative;
use crate::engine::eval::Settings;
use crate::engine::plan::{METHODS, Technique};

const SETUP: &str = "xs = [3, 1, 4, 1, 5, 9]; offsets = [0, 2, 6]; big = 10^25
    square(x) = x * x; triangle(x) = x * (x + 1) / 2; divides(d, x) = x % d == 0
    paired(x) = isprime x and isprime x + 2; tau(x) = count divisors x; omega(x) = count unique(factor x)
    pick(c, a, b) = a if c else b; around(x) = [x - 1, x + 1]; squares(x) = [d^2 for d in divisors x]
    fib(x) = x if x < 2 else fib(x - 1) + fib(x - 2)\n";

const QUERIES: &[Rule] = &[
    ("small", "1 | 2 | 3 | 4 | 5 | 6 | 7 | 10 | 12 | 30 | (-1) | (-2) | (-6) | 0 | k", ""),
    ("modulus", "2 | 2 | 3 | 3 | 4 | 5 | 6 | 7 | 10 | 12 | (-3) | 1 | k", ""),
    ("threshold", "0 | 1 | 2 | 3 | 7 | 10 | 23 | 50 | 100 | 211 | 1000 | (-4) | 12.5 | sqrt(200) | big", ""),
    ("sign", "== | != | < | <= | > | >=", ""),
    (
        "polynomial",
        "n | n | n | (n + {small}) | ({small} * n + {small}) | n^2 | n^3 | square(n) | {small} | big",
        "({polynomial} + {polynomial}) | ({polynomial} - {polynomial}) | ({polynomial} * {polynomial})
        | (-{polynomial}) | square({polynomial}) | triangle({polynomial}) | ({polynomial})^2 | (n - 40) * (n - 90)
        | sum [{polynomial} * j for j in 1..3] | product({polynomial}, n) | around({polynomial})[-1] | fib(9) * n",
    ),
    (
        "piecewise",
        "{polynomial} | {polynomial} | (n % {modulus}) | (n // {modulus}) | (-1)^n | round((n - 50) / {modulus})",
        "({piecewise} + {piecewise}) | ({piecewise} * {piecewise}) | ({piecewise} % {modulus}) | abs({piecewise})
        | ({piecewise} // {modulus}) | ({piecewise} if {periodic} else {piecewise}) | floor({piecewise} / {modulus})
        | ceil({piecewise} / {modulus}) | round({piecewise} / {modulus}) | round({piecewise}) | ceil({piecewise})
        | min({piecewise}, {piecewise}) | max({piecewise}, {small}, n) | gcd({piecewise}, 12)
        | xs[{piecewise} % 6 + 1] | fib(n % 7) | binomial(abs(n), 3) | pick({periodic}, {piecewise}, {piecewise})
        | sum(n + {small}..n + 9) | count(n - 5..n + {piecewise} % 12) | sum [j for j in 3..n % 9]
        | count [j for j in 2..5 if {periodic} or n % j == 1] | {polynomial} | {rare}",
    ),
    (
        "rare",
        "(n / 2) | (1000 // (n - 97)) | (n * 0.5) | xs[n % 7] | sum(digits(n)) | isqrt(n) | (1001 % n) | 2^(n % 70)
        | (n % 3 == 0) | around(n) | (1..n % 4) | powmod(2, n, 7) | lcm(n, 6) | totient(n) | count(primes <= n % 50)",
        "",
    ),
    (
        "periodic",
        "n % {modulus} {sign} {small} | ({small} * n + {small}) % {modulus} == {small} | {small} != (n + big) % {modulus}
        | n % 101 == 7 | n {sign} {threshold} | divides({modulus}, n) | {polynomial} {sign} {threshold}",
        "{piecewise} {sign} {piecewise} | {piecewise} % {modulus} {sign} {small} | not {periodic} | {threshold} {sign} n / 3
        | ({periodic} and {periodic}) | ({periodic} or {periodic}) | ({periodic}) == ({periodic}) | gcd(n, 30) == 1
        | all [n % q != 0 for q in primes <= 6] | any [{periodic}, {periodic}] | any [n % j == 1 for j in xs if j > k]",
    ),
    (
        "form",
        "n | n + 2 | n + {small} | n - {threshold} // 1 | {small} * n + {small} | 2 * n + 1 | 1000 - n | 30 * n + 15
        | n^2 + 1 | n^2 + n + 41 | 2 * n * n - 1 | n^2 - 4 | n^3 + 2 | (n - 50)^2 + 2 | 3000 - n^2 | n * (n + 1) + 2
        | (n - 1) // 2 | (n + 1) / 2 | triangle(n) + 1 | n + 2^64 - 200 | big * n + 1 | abs(n - 60)",
        "",
    ),
    (
        "primal",
        "isprime({form}) | isprime({form}) | paired({form})",
        "{primal} and {primal} | {primal} and {primal} | {primal} and {periodic} | {periodic} and {primal}
        | all [isprime n + d for d in offsets] | ({primal} or {primal}) | {primal} and not isprime({form})
        | count [d for d in offsets if isprime({form} + d)] >= 2 | {rare} != 3 and {primal} | {primal} and {rare} != 3
        | ({primal} if {periodic} else {primal}) | not ({primal})",
    ),
    ("factored", "n | n | n + 1 | n - 1 | 2 * n + 1 | 6 * n | 2000 - n | n + 10^9 | (n + 1) // 2 | {small} * n + {small}", ""),
    (
        "factoring",
        "totient({factored}) | moebius({factored}) | tau({factored}) | sum(divisors({factored})) | omega({factored})
        | count(factor({factored})) | sum(factor({factored})) | max(factor({factored})) | min(factor({factored}))
        | product(unique(factor({factored}))) | sum(unique(factor({factored}))) | last(factor({factored}))
        | sum [d % 7 for d in divisors({factored})] | (factor({factored}))[1] | max [q * q for q in factor({factored})]",
        "({factoring} - {factoring}) | ({factoring} * {piecewise}) | totient(totient(n)) | ({factoring} / n)",
    ),
    (
        "signature",
        "moebius(n) | tau(n) | omega(n) | count(factor n) | tau(n^2) | count(factor n * n * n) | (-1)^count(factor n)",
        "({signature} + {signature}) | ({signature} * {signature}) | ({signature} % 3) | 2^omega(n) | abs({signature})
        | fib({signature}) | (12 // {signature}) | ({signature} if {shape} else {small})",
    ),
    (
        "feature",
        "n | {signature} | totient(n) | sum(divisors n) | max(factor n) | min(factor n) | sum(factor n) | totient(n^2)
        | product(unique(factor n)) | sum(unique(factor n)) | (factor n)[-1] | sum(factor n^2) | max(divisors n)
        | sum(squares(n)) | sum(divisors n^2)",
        "({feature} + {feature}) | ({feature} - {small} * {feature}) | ({signature} * {feature}) | (totient(n) * n)
        | ({feature} if {shape} else {feature}) | ({feature} * {feature}) | ({feature} * triangle(n))",
    ),
    (
        "shape",
        "{signature} {sign} {small} | max(factor n) {sign} {threshold} | {threshold} {sign} min(factor n) | isprime n
        | all [q {sign} {threshold} for q in factor n] | any [k {sign} q for q in unique(factor n)]",
        "({shape} and {shape}) | ({shape} or {shape}) | not {shape} | {signature} {sign} {signature} | n % 4 == 1
        | ({shape} and {periodic}) | isprime({signature}) | {feature} {sign} {feature} | 2 * max(factor n) {sign} 61",
    ),
    (
        "integers",
        "1..300 | 0..211 | -70..130 | 2..1000 | 97..97 | 5..4 | 2^63 - 60..2^63 + 60 | -big..-big + 99 | 10^9..10^9 + 200",
        "",
    ),
    ("naturals", "1..400 | 2..360 | 2..1024 | 2..2 | 1..4 | 49..841 | 3..961 | 10^6..10^6 + 300 | 0..50", ""),
    (
        "primes",
        "primes <= 1000 | primes 3..997 | primes < 3 | primes -9..49 | primes 10^6..10^6 + 900 | twin primes <= 900
        | primes 2^64 - 400..2^64 + 400",
        "",
    ),
    ("range", "{integers} | {naturals} | {primes}", ""),
    ("outer", "for k in [3] | for k in [3] | for k in 2..4 | for k in [2, 2.0, 2]", ""),
    ("total", "sum | sum | count", ""),
    ("sink", "sum | count | | | first 7 | max | last 3 | unique", ""),
    (
        "formula",
        "{total} [{piecewise} {outer} for n in {integers} if {periodic}] | sum [{piecewise} for k in [4] for n in {integers}]
        | sum [{polynomial}^2 {outer} for n in {integers} for t in [{piecewise}] if t % 2 == 0] % 1009
        | [{total} [{piecewise} for n in 7 - m..m * m if {periodic}] for k in [3] for m in 1..12]
        | sum [{piecewise} + 0 // (n - 3) for k in [4] for n in {integers}]
        | {total} [sum(n + {small}..n * n) - count(1..{small} * n) {outer} for n in -20..40 if {periodic}]",
        "",
    ),
    ("stride", "{sink} [{rare} {outer} for n in {integers} if {periodic} and {rare} != 2]", ""),
    (
        "polynomial_sieve",
        "{sink} [{piecewise} {outer} for n in {range} if {primal}] | {sink} [n {outer} for n in {range} if {primal}]
        | {total} [{piecewise} if {primal} else {small} {outer} for n in {range}]
        | {sink} [[n, t] {outer} for n in {range} for t in [{form}] if isprime t if {primal}]
        | [count [n for n in primes <= k / 2 if isprime k - n] for k in 90..110]",
        "",
    ),
    (
        "factor_sieve",
        "{sink} [{factoring} {outer} for n in {naturals}] | {sink} [{factoring} {outer} for n in {primes}]
        | {sink} [n {outer} for n in {naturals} if {periodic} and {factoring} {sign} {factoring}]
        | {sink} [f {outer} for n in {naturals} if {primal} for f in [factor({factored})] if count f > 1]",
        "",
    ),
    (
        "prime_tables",
        "{total} [{piecewise} {outer} for n in {primes} if {periodic}] | sum [{piecewise} for k in [5] for n in {primes}]
        | {total} [{polynomial} {outer} for n in {naturals} if isprime({small} * n + {small}) and {periodic}]
        | sum [{polynomial} {outer} for n in {range} if not isprime n or {periodic}]
        | {total} [{small} * n + {small} if {periodic} else {rare} {outer} for n in {primes}]",
        "",
    ),
    (
        "engine",
        "isprime n | not isprime n | isprime(2 * n + {small}) | isprime(500 - n) | isprime n and n {sign} {threshold}
        | n % 2 {sign} 1 and isprime n | isprime n and {rare} != 3",
        "",
    ),
    ("counting_engine", "{total} [{small} * n + 1 {outer} for n in {range} if {engine}]", ""),
    ("list", "divisors n | divisors n | divisors n | divisors n^2 | factor n | unique(factor n) | divisors({factored})", ""),
    (
        "of_divisor",
        "d^2 | d * d | square(d) | d | {small} | (n // d)^2 | (n / d) | (d - 1) * (d + 1) | n * d^2 | (n % d)",
        "({of_divisor} + {of_divisor}) | ({of_divisor} - {small} * {of_divisor}) | ({of_divisor} * {of_divisor})
        | ({of_divisor} * {feature}) | ({of_divisor} if {periodic} else {of_divisor}) | sum [d * e - e for e in {list}]
        | count [e for e in divisors n if e - d == 0] | (d % 3) | (2 * n // d) | (n // (2 * d)) | (12 // (d - 7))",
    ),
    ("quadratic", "d | d^2 | square(d) + {small} | (n // d)^2 - d | n * d | (d + {small}) * (d - 1) | {small} * (n // d)", ""),
    (
        "over_divisors",
        "sum [sum [{of_divisor} for d in {list}] {outer} for n in {naturals}]
        | sum [sum [{quadratic} for d in divisors n] {outer} for n in {naturals}]
        | sum [{quadratic} {outer} for n in {naturals} for d in divisors n]
        | sum [{quadratic} + {quadratic} {outer} for n in {naturals} if n % {modulus} == 1 for d in divisors n]
        | sum [sum [{quadratic} for d in divisors n] * {signature} {outer} for n in {naturals}]
        | {total} [{of_divisor} {outer} for n in {naturals} if {periodic} for d in {list}]
        | sum [{of_divisor} {outer} for n in {naturals} for d in {list} for j in 1..2]
        | sum [{total}(squares(n)) * {feature} {outer} for n in {naturals}]
        | sum [{total} [{of_divisor} for d in {list} if {periodic}] {outer} for n in {naturals} if {shape}]
        | sum [sum [{of_divisor} for d in {list} if d < n] {outer} for n in {naturals}]
        | sum [d * e {outer} for n in {naturals} for d in divisors n for e in divisors n]
        | sum [sum [{of_divisor} for d in {list}] {outer} for n in primes <= 500]",
        "",
    ),
    ("x", "n | n | n | n | (n + 2) | (2 * n + 1) | (n - 3)", ""),
    (
        "last_trial",
        "isqrt(n) | sqrt(n) | isqrt(n) + 1 | ceil(sqrt(n)) + 2 | n^0.5 | floor(sqrt(n)) | round(sqrt(n)) | isqrt({x}) | n - 1 | n | n
        | n // 2 | n / 2 | (n - 1) / 2 | n // 3 | {x} | n - 0.5 | 7 | 100 | {threshold} % 50 | isqrt(n) - 1 | n + 1",
        "",
    ),
    ("trials", "2..{last_trial} | 2..{last_trial} | 1..{last_trial} | primes <= {last_trial} | primes < {last_trial} | 3..n", ""),
    (
        "tried",
        "all [{x} % d != 0 for d in {trials}] | any [divides(d, {x}) for d in {trials}] | all [n % d > 0 for d in {trials}]
        | {total} [d for d in {trials} if {x} % d == 0] {sign} {small} | count [1 for d in {trials} if n % d == 0] == {small}
        | {pick} [d for d in {trials} if n % d == 0] {sign} 7 | any [n % d != 0 for d in {trials}] | all [n % d >= 0 for d in {trials}]",
        "",
    ),
    ("pick", "min | max | first | last", ""),
    (
        "trial_division",
        "{total} [n {outer} for n in {tried_range} if {tried}] | sum [{total} [d for d in {trials} if {x} % d == 0] {outer} for n in {tried_range}]
        | sum [{pick} [d for d in {trials} if n % d == 0] for k in [3] for n in {tried_range}] | sum [(divisors n)[2] for n in {tried_range}]",
        "",
    ),
    ("tried_range", "1..200 | 2..170 | 2..130 | 4..150 | 0..50", ""),
    (
        "with_root",
        "(max(factor n))^2 {sign} n | max(factor n) {sign} sqrt(n) | isqrt(n) {sign} max(factor n) | 2 * n {sign} 2 * square(max(factor n))
        | all [q {sign} sqrt(n) for q in factor n] | any [q * q {sign} n for q in unique(factor n)] | all [n {sign} q^2 for q in factor n]",
        "",
    ),
    (
        "near_root",
        "{with_root} or {periodic} | {with_root} and {shape} | (min(factor n))^2 {sign} n | (max(factor n))^2 {sign} n + 1 | max(factor n) {sign} sqrt(n - 9)
        | all [q {sign} 12 // (n - 7) for q in factor n] | 9 - n {sign} sqrt(n) | n % 9 {sign} isqrt(3 * n) | n {sign} sqrt(big * n)",
        "",
    ),
    ("against_root", "{with_root} | {with_root} | {with_root} and n % {modulus} == 1 | {near_root}", ""),
    ("around_squares", "2..120 | 2..121 | 2..360 | 49..169 | 50..289 | 3..48", ""),
    (
        "large_primes",
        "count [n for n in {around_squares} if {against_root}] | sum [{polynomial} for k in [3] for n in {around_squares} if {against_root}]
        | sum [n^2 - 7 for n in {around_squares} if {against_root}] % {modulus} | count [n {outer} for n in {naturals} if {against_root}]",
        "",
    ),
    ("factor_walk", "sum [{feature} {outer} for n in {naturals}] | {total} [{feature} {outer} for n in {naturals} if {shape}]
        | {total} [d {outer} for n in {naturals} if {periodic} for d in divisors n]", ""),
];

/// Forces a method on a query, and holds the outcome equal to the plain evaluator's. Says whether the
/// method ran, and whether the query failed. A name that no method has forces tabulation.
fn force(name: &'static str, query: &str, seed: u64) -> (bool, bool) {
    let index = METHODS.iter().position(|it| (it.name)() == name);
    let script = format!("{SETUP}{}{query}", multiplicative::setup(query));
    let expected = plain_outcome(&script);
    let settings =
        Settings { forced: Some(name), job_cost: 300 << (seed % 9), ..Settings::default() };
    let (found, statistics) = outcome(&script, settings, 1 + seed as usize % 3);
    assert!(found == expected, "{name}: {query}\n{found:.2000}\n{expected:.2000}");
    let tabulations = statistics.techniques[Technique::Tabulation as usize];
    (index.map_or(tabulations, |index| statistics.plans[index]) > 0, expected.contains("error"))
}

/// Forces a method on the queries of a rule, and checks that it often ran.
fn agrees(name: &'static str, rule: &str, count: u64) {
    static RULES: LazyLock<Vec<Rule>> =
        LazyLock::new(|| [QUERIES, multiplicative::QUERIES].concat());
    let (count, mut ran, mut failed) = (cases(count), 0, 0);
    for seed in 0..count {
        let query =
            Generator::new(&RULES, seed).expand(&format!("{{{rule}}}"), 2 + seed as u32 % 3);
        let (has_run, has_failed) = force(name, &query, seed);
        (ran, failed) = (ran + u64::from(has_run), failed + u64::from(has_failed));
    }
    let shares = [ran, failed].map(|it| it as f64 / count as f64);
    assert!(
        shares[0] >= 0.25 && (0.02..0.6).contains(&shares[1]),
        "{name} ran, failed: {shares:?}"
    );
}

/// Each method needs a rule in [`QUERIES`] that has its name.
#[test]
fn each_method_agrees_with_the_plain_evaluator() {
    std::thread::scope(|scope| {
        for name in METHODS.iter().map(|it| (it.name)()) {
            scope.spawn(move || agrees(name, name, 400));
        }
    });
}

#[test]
fn a_tabulated_function_agrees_with_its_definition() {
    agrees(Technique::Tabulation.name(), "tabulation", 100);
    agrees(Technique::Tabulation.name(), "far_arguments", 40);
}

#[test]
fn a_column_of_a_tabulated_function_agrees_with_its_definition() {
    agrees("factor_sieve", "tabulation", 100);
}

#[test]
fn sums_over_divisors_agree_with_the_plain_evaluator() {
    agrees("factor_walk", "over_divisors", 400);
}

#[test]
fn trial_division_agrees_with_the_plain_evaluator() {
    let (count, mut ran) = (cases(200), [0; 2]);
    for seed in 0..count {
        let query = Generator::new(QUERIES, seed).expand("{trial_division}", 3);
        for (name, ran) in ["polynomial_sieve", "factor_walk"].into_iter().zip(&mut ran) {
            *ran += u64::from(force(name, &query, seed).0);
        }
    }
    assert!(ran[0] > count / 100 && ran[1] > count / 10, "{ran:?}");
}

#[test]
fn a_greatest_prime_against_the_root_agrees_with_the_plain_evaluator() {
    agrees("factor_walk", "large_primes", 150);
}

#[test]
fn each_classic_definition_is_read_as_a_multiplicative_function() {
    let is_unread = |query: &String| force("min25_by_class", query, 1) != (true, false);
    assert_eq!(Vec::from_iter(multiplicative::classics().filter(is_unread)), [""; 0]);
}

#[test]
fn near_misses_of_multiplicative_functions_agree_with_the_plain_evaluator() {
    agrees("min25_by_class", "near_misses", 400);
}
