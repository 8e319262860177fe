//! No proof from a program's structure changes an outcome. Each technique is forced on random queries
//! in its shape, and on near misses.

use super::equivalence::{outcome, plain_outcome};
use super::generator::{Generator, Rule, cases};
use crate::engine::eval::{Settings, Statistics};
use crate::engine::plan::{METHODS, Technique};

const SETUP: &str = "seed 7; xs = [3, 1, 4, 1, 5, 9]; big = 10^25; M = 1000003
    square(x) = x * x; divides(d, x) = x % d == 0; gap(x) = next prime(x) - x; above(x, y) = x > y
    die(x) = random(1..6) + x; twice(x) = die(x) + die(x); upto(x) = [j * j for j in 1..x]
    capped(x) = min(x, sum [j % 7 for j in 1..2000]); grown(x) = 7^x; half(x) = x / 2
    fib(x) = x if x < 2 else fib(x - 1) + fib(x - 2); tower(x) = 3 if x == 0 else 5^tower(x - 1)
    nest(x) = 0 if x == 0 else sum [j + count(upto(x)) + nest(x - 1) for j in 1..20]\n";

const QUERIES: &[Rule] = &[
    ("small", "1 | 2 | 3 | 5 | 7 | 12 | (-1) | (-2) | (-6) | 0", ""),
    ("modulus", "7 | 1 | 2 | 360 | 1024 | M | M | (-11) | 10^10 | 2^64 | big | 3^20 * 7 | 0 | 2.5", ""),
    ("sign", "== | != | < | <= | > | >=", ""),
    ("outer", "for k in [3] | for k in 2..4 | for k in [2, 5, 2] | for k in [3, 2.0, 1 / 2]", ""),
    ("range", "1..300 | -70..130 | 2..1000 | 5..4 | 97..97 | 2^63 - 60..2^63 + 60 | primes <= 900 | twin primes <= 900", ""),
    (
        "constant",
        "sum [totient(j) for j in 1..40 * k] | sum [j * j for j in 1..1700] | count(primes <= 50 * k) | isqrt(big + k)
        | fib(9 * k) | grown(40 * k) | factorial(30) | (3^(50 * k)) | sort(xs)[k] | max(upto(k)) | nest(k) | sqrt(k)
        | (grown(90) % 1000) | first [j for j in 1.. if j > 100 * k] | binomial(300, 40 * k) | half(k)
        | sum [j // (j - 9) for j in 1..3 * k] | die(k) | twice(1) | sum [random(1..3) for j in 1..3]",
        "",
    ),
    (
        "mixed",
        "(n + {constant}) | (n * {constant} % {modulus}) | ({constant} % (abs(n) + 1)) | capped(n) | sum [j + {constant} for j in 1..n % 4]",
        "({mixed} + {mixed}) | ({mixed} if n % 50 == 7 else n) | sum [{constant} * t for t in [n % 3]] | sum [{mixed} for k in 1..n % 3]
        | count [j for j in upto(k) if j < {mixed}] | (1 // (n - 101) + {mixed})",
    ),
    (
        "invariant",
        "[{mixed} {outer} for n in {range}] | sum [{mixed} {outer} for n in {range} if n {sign} {constant}]
        | sum [{mixed} {outer} for n in {range}] % {modulus} | first 9 [{mixed} {outer} for n in {range} if n % 9 == 2]
        | [sum [{mixed} for n in unique([m // 2 for m in 1..90 + {constant} % 3])] for k in 1..3 for n in [k]]",
        "",
    ),
    ("line", "n | n | (n + {small}) | ({small} * n + {small}) | (k * n - big) | (100 - n) | (-n) | (n * n) | (n / 2)", ""),
    (
        "congruence",
        "{line} % 6 == {small} | {line} % k == 0 | {small} == {line} % 10 | divides({small}, {line}) | {line} {sign} 40 * k
        | {line} % 7 == 3 | above({line}, {line}) | {line} % 5 != 1 | {line} % 9 < 2 | {line} % big == 5",
        "{congruence} and {congruence} | {congruence} if {congruence} | ({congruence} or {congruence}) | {congruence} and isprime n
        | {congruence} and 9 // (n - 60) < 5 | 9 // (n - 60) < 5 and {congruence} | {congruence} and die(0) > 2",
    ),
    (
        "progression",
        "[n {outer} for n in {range} if {congruence}] | [first [n for n in {range} if {congruence}] {outer}]
        | sum [t * n {outer} for n in {range} for t in [{line}] if t % 4 == 1 if {congruence}]
        | first 12 [[n, j] {outer} for n in {range} if {congruence} for j in 1..n % 3]",
        "",
    ),
    (
        "tried",
        "n | n | n | n | (n + {small}) | (2 * n + 1) | n * n | 360 | k | (n / 2) | (12 // (n - 9)) | square(n) | half(n)
        | abs(n) | totient(n) | gcd(n, 60) | (n if n > 9 else 12) | gap(n) | square(d) | gcd(n, d) | die(n) | grown(n) | fib(n)",
        "",
    ),
    (
        "trial",
        "{tried} % d == 0 | {tried} % d != 0 | 0 {sign} {tried} % d | {tried} % d {sign} 0 | divides(d, {tried})
        | n % d == 0 | n % d == 0 | n % d^2 == 0 | n % (d * d) != 0",
        "not {trial} | {aside} and {trial} | {trial} and {aside} | ({aside} or {trial}) | ({trial} or {trial}) | {trial}
        | divides({tried}, d) | n % d == 1 | (n + d) % d == 0 | n % (d + 1) == 0 | {trial}",
    ),
    ("aside", "d < n | isprime d | d % 2 == 1 | d * d <= n | 9 // (d - 7) < 5 | d > xs[d] | die(0) > 2 | d != half(n)", ""),
    ("trials", "1..n | 2..n - 1 | 2..isqrt(abs(n)) | primes <= n | 1..60 | 0..9 | -3..n | k..40 | twin primes <= n | [2, 3]", ""),
    (
        "divisors",
        "[{end}(join([0], [d for d in {trials} if {trial}])) {outer} for n in 1..70] | [sum [d for d in {trials} if {trial}] {outer} for n in -2..50]
        | [all [{trial} for d in {trials}] {outer} for n in 1..70] | [any [{trial} for d in {trials} if {aside}] {outer} for n in 1..70]
        | [[n, d] {outer} for n in [12, 97, 360, 1] for d in {trials} if {trial}] | [d {outer} for n in 1..40 for d in {trials} if {trial}]
        | [first [d for d in k.. if n % d == 0 and d > 1] for k in 1..2 for n in 2..60] | [all [{trial} for d in {trials}] {outer} for n in [35, 61]]",
        "",
    ),
    (
        "trend",
        "n | n | (n + {small}) | ({small} * n) | n^2 | n^3 | square(n - 50) | (k * n) | (n % 7) | (n // 10) | {small} | t",
        "({trend} + {trend}) | ({trend} - {trend}) | ({trend} * {trend}) | ({trend} // {small}) | (-{trend}) | ({trend} / 3)
        | isqrt({trend}) | floor({trend} / 4) | abs({trend}) | (n * (200 - n)) | ({trend} if n < 90 else {trend}) | {trend}",
    ),
    (
        "filter",
        "isprime n | n % 4 == 1 | n * n < 5000 | sum(digits(abs(n))) == 9 | n > 10^30 | true | 50 // (n - 20) < 9 | die(0) > 3",
        "{filter} and {filter} | ({filter} or {filter}) | not {filter} | {filter}",
    ),
    ("end", "min | max | max | last", ""),
    (
        "from_the_end",
        "{end} [{trend} {outer} for n in {range} for t in [3 - n] if {filter}] | {end} [[{trend}, n % 5] {outer} for n in {range} for t in [n] if {filter}]
        | [{end} [{trend} for n in {range} if {filter} for t in 1..n % 3] {outer}]
        | {end}(join(xs, [{trend} for k in [2] for t in [4] for n in {range} if {filter}]))",
        "",
    ),
    (
        "gap",
        "next prime(n) == n + {distance} | next prime(n) - n != {distance} | gap(n) == {distance} | n - {distance} == prev prime(n)
        | next prime(2 * n + 1) == 2 * n + {distance} | gap(n) {sign} {distance} | next prime(n) == 2 * n | q - n == {distance}
        | last(digits(n)) {sign} {small} | digits(n + 5, 4)[-1] == 1 | first(digits(n)) == 1 | next prime(n) + n == 24 | q == next prime(n)",
        "{gap} | {gap} and {gap} | ({gap} or n % 5 == 1)",
    ),
    ("distance", "2 | 2 | 4 | 6 | 8 | 14 | 1 | 3 | 0 | (-2) | k", ""),
    (
        "spelling",
        "count [n {outer} for n in {range} for q in [next prime(n)] if {gap}] | [n {outer} for q in [13] for n in {range} if {gap}]
        | sum [n {outer} for q in [5] for n in {range} if {gap}] | [any [{gap} for n in {range}] for q in [7] {outer}]
        | [all [{filter} for n in {range}] {outer}] | [any [{filter} for n in {range} if n % 3 == 1] {outer}]",
        "",
    ),
    (
        "summand",
        "n | n^3 | n^17 | (n + {small})^k | square(n) | (n^5 % M) | powmod(n, 9, 360 * M) | big | (n * (n + 1) / 2)",
        "({summand} + {summand}) | ({summand} - {summand}) | ({summand} * {summand}) | ({summand} % {modulus}) | (-{summand})
        | {summand}^2 | ({summand} / 2) | ({summand} // 2) | (2^abs(n % 9) * {summand}) | sum [{summand} * j for j in 1..3] | n^70",
    ),
    (
        "interpolation",
        "[sum [{summand} for n in {range}] % {modulus} {outer}] | sum [{summand} {outer} for n in -9..400] % M
        | sum [{summand} + t {outer} for n in 1..900 for t in [2 * n] if {congruence}] % {modulus}",
        "",
    ),
    ("index", "n | n | (2 * n + 1) | (k * n) | (n - 1) | n | (n + big) | (3 * (n + k)) | {odd_index}", ""),
    ("odd_index", "(n * 0) | (n - 9) | (400 - n) | (900 - 2 * n) | (130 - n) | (2000 * n) | (n * n) | (n // 2) | (n % M)", ""),
    (
        "growing",
        "{small}^{index} | {small}^{index} | 2^n | n * 3^n | grown(n) | powmod({small}, {index}, 360 * M) | n^2 | (M + 1)^n",
        "({growing} + {growing}) | ({growing} - n^3) | ({growing} * {growing}) | ({growing} % (2 * M)) | ({growing})^k | {growing}
        | ({growing} * (n + {small})) | ({growing} - {growing}) | (-{growing}) | {not_growing}",
    ),
    ("not_growing", "({growing} / 2) | ((10^n - 1) / 9) | (((M + 1)^n - 1) / M) | ({small}^n * n * (n + 1) / 2) | ({growing} % M / 2 * 2) | {growing} * n^{index} | ({growing} % {modulus}) | ({growing} * {summand})", ""),
    (
        "geometric",
        "[sum [{growing} for n in 1..200] % {modulus} {outer}] | sum [{growing} {outer} for n in 0..130] % M
        | sum [{growing} for k in [2] for n in -2..300 if n % 3 == 1] % {modulus} | sum [{growing} {outer} for n in 9..400 if {congruence}] % {modulus}",
        "",
    ),
    (
        "reduced",
        "n | (n^2 % M) | (n * k % M) | (totient(n) % (2 * M)) | (n * (n + 1) / 2 % M) | ((n - 70) % (-M)) | (n^3 % 7) | (big % M)",
        "({reduced} + {reduced}) | ({reduced} * {reduced} % M) | ({reduced} - {small} * {reduced}) | ({reduced} % M * n % M) | {reduced}^2
        | (2 * {reduced} % M / 2) | (2 * n % M * (1 / 2)) | ({reduced} // 2) | ({reduced} if n % 3 == 1 else {reduced}) | (sqrt(n) % M)
        | sum [{reduced} * j % M for j in 1..3] | (4 * n % M * 2^(-1)) | (({reduced} * big) % M * half(1) * 2) | (9 // (n - 99) % M)",
    ),
    ("inner_remainder", "[sum [{reduced} for n in {range}] % M {outer}] | sum [{reduced} for k in [10^9] for n in 1..500 if n % 3 != 1] % M", ""),
    ("earlier", "f(n - 1, k) | f(n - 2, k) | f(n - 3, k) | f(n - 2, k) | f(n - 4, k)", ""),
    (
        "linear",
        "{earlier} | {earlier} | {small} * {earlier} | {earlier} * k | sum [xs[j] * f(n - j, k) for j in 1..3]",
        "({linear} + {linear}) | ({linear} - {linear}) | ({linear} + n^2 - k) | ({linear} + n * (n + 1) / 2) | (-{linear})
        | ({linear} % {modulus}) | (({linear} + {linear}) % M) | (2 * {linear} + 1) | ({linear} + {linear}) | ({linear} + {miss})",
    ),
    (
        "miss",
        "n * {earlier} | {earlier} * {earlier} % 97 | {earlier} // 2 | n % 2 | n // 2 | n / 2 | f(n // 2 - 9, k) | f(n - 1, 1) | 2^n
        | abs({earlier}) | (1 if n == 40 else 0) | (1 if n % 9 == 0 else 0) | 1 // (n - 33) | (n if {earlier} > 9 else 0)",
        "",
    ),
    (
        "base",
        "n if n < 2 else | 1 if n <= 0 else | k if 2 * n < 9 else | big if n < -3 else | 0 if n < 0 else 1 if n in [0, 1, 7] else
        | 1 if n < 1 or n == 20 else | n / 2 if n < 3 else | 6 // n if not n > 2 else | 1 if n * n < 9 or n < 0 else",
        "",
    ),
    (
        "recurrence",
        "f(n, k) = {base} {linear}; f(60, 3); f(61, -2) % {modulus}; [f(n, 2) % {modulus} for n in [70, 3, 45, 46]]; [f(50, k) % (k + 5) for k in 1..3]",
        "",
    ),
    ("call", "f(n, k) | f(n, 2) | f(n + {small}, k) | f(2 * n + 1, k) | f(3 * n, 1) | fib(n) | fib(n + 1) | {odd_call}", ""),
    ("odd_call", "f(90 - n, k) | f(n, n) | f(7, n) | f(n // 2, k) | f(n * 0, k) | f((n + 6) % M, k) | f(9, k)", ""),
    (
        "of_calls",
        "{call} | {call} | {call} | {call} * {call} | {call} * {small}^n | n * {call}",
        "({of_calls} + {of_calls}) | ({of_calls} - n^2) | ({of_calls} % M) | ({of_calls} * 2 / 2) | ({of_calls} * n * (n - 1) / 2) | ({of_calls} / 2) | {of_calls} | {of_calls}",
    ),
    (
        "series_of_calls",
        "f(n, k) = {base} {linear}; sum [{of_calls} for k in [3] for n in 0..90] % M; sum [{of_calls} for k in [2] for n in -6..80 if n % 2 == 1] % {modulus}",
        "",
    ),
    (
        "exponent",
        "(2^70) | (3^(n + 40)) | (10^30 - n) | factorial(n + 21) | fib(150 + n) | tower(2) | binomial(2000, n + 9) | grown(30 + n) | n",
        "({exponent} + {exponent}) | ({exponent} * {exponent}) | ({exponent} - {exponent}) | ({exponent} // 3) | ({exponent} / 2)
        | ({exponent} if n % 2 == 0 else {exponent}) | ({exponent} * {small}) | ({exponent} + {small}) | ({exponent} + die(0))",
    ),
    ("tower", "[({small} * n)^{exponent} % {modulus} for n in 1..6] | [(n + 10^{exponent}) % {modulus} for n in 1..4]", ""),
    (
        "dividend",
        "7^(n + 60) | (10^(9 * n) - 1) | fib(99 + n) | factorial(20 + n) | binomial(9 * n + 200, 3 * n + 90) | (-3)^(n + 70) | factorial(1000 + n)",
        "({dividend} / {small}) | ({dividend} // {small}) | ({dividend} / 9 * n) | ({dividend} * n // (n + 1) // big) | ({dividend} + {dividend})
        | ({dividend} / 4 * 4) | half({dividend}) | ({dividend} // 2.5) | ({dividend} * die(n) // die(1))",
    ),
];

fn expanded(rule: &str, seed: u64) -> String {
    Generator::new(QUERIES, seed).expand(&format!("{{{rule}}}"), 2 + seed as u32 % 3)
}

/// Runs the query with something forced, and compares its outcome with the plain one of `oracle`.
fn compare(forced: &'static str, query: &str, oracle: &str, seed: u64) -> (Statistics, bool) {
    let expected = plain_outcome(&format!("{SETUP}{oracle}"));
    let settings =
        Settings { forced: Some(forced), job_cost: 300 << (seed % 9), ..Settings::default() };
    let (found, statistics) = outcome(&format!("{SETUP}{query}"), settings, 1 + seed as usize % 3);
    // Another text has its errors in other places.
    let first_line = |text: &str| text.lines().next().map(str::to_owned);
    let is_same = found == expected
        || query != oracle
            && found.starts_with("error")
            && first_line(&found) == first_line(&expected);
    assert!(is_same, "{forced}: {query}\n{found:.2000}\n{expected:.2000}");
    (statistics, expected.contains("error"))
}

/// Checks that the technique often ran, was often declined, and that some queries failed.
fn agrees(technique: Technique, queries: impl Fn(u64) -> [String; 2]) {
    let (count, mut ran, mut failed) = (cases(200), 0, 0);
    for seed in 0..count {
        let [query, oracle] = queries(seed);
        let (statistics, has_failed) = compare(technique.name(), &query, &oracle, seed);
        ran += u64::from(statistics.techniques[technique as usize] > 0);
        failed += u64::from(has_failed);
    }
    let shares = [ran, failed].map(|it| it as f64 / count as f64);
    assert!(
        (0.2..0.97).contains(&shares[0]) && (0.02..0.7).contains(&shares[1]),
        "ran, failed: {shares:?}"
    );
}

fn agrees_on_its_rule(technique: Technique) {
    agrees(technique, |seed| [(); 2].map(|()| expanded(technique.name(), seed)));
}

#[test]
fn an_invariant_has_the_value_of_every_pass() {
    agrees_on_its_rule(Technique::Invariant);
}

#[test]
fn a_progression_holds_every_item_that_passes() {
    agrees_on_its_rule(Technique::Progression);
}

#[test]
fn the_divisors_are_all_that_trial_division_finds() {
    agrees_on_its_rule(Technique::Divisors);
}

#[test]
fn a_search_from_one_end_finds_the_extreme() {
    agrees_on_its_rule(Technique::FromTheEnd);
}

#[test]
fn an_interpolated_sum_is_congruent() {
    agrees_on_its_rule(Technique::Interpolation);
}

#[test]
fn a_geometric_series_is_congruent() {
    agrees_on_its_rule(Technique::Geometric);
}

#[test]
fn a_series_of_recurrent_terms_is_congruent() {
    agrees(Technique::Geometric, |seed| [(); 2].map(|()| expanded("series_of_calls", seed)));
}

#[test]
fn an_inner_remainder_is_dropped_only_where_it_cannot_matter() {
    agrees_on_its_rule(Technique::InnerRemainder);
}

#[test]
fn a_recurrence_gives_what_its_calls_do() {
    let drawn = "f(n) = die(0) if n == 0 else 2 * f(n - 1); [f(200) % M for j in 1..9]";
    compare(Technique::Recurrence.name(), drawn, drawn, 0);
    agrees_on_its_rule(Technique::Recurrence);
}

#[test]
fn a_reduced_exponent_gives_a_congruent_power() {
    agrees_on_its_rule(Technique::Tower);
}

#[test]
fn a_quotient_under_a_modulus_is_that_of_the_exact_dividend() {
    agrees(Technique::Quotient, |seed| {
        let (x, modulus) = (expanded("dividend", seed), expanded("modulus", seed));
        // A list's item is always exact.
        [format!("({x})"), format!("[{x}][1]")]
            .map(|x| format!("[{x} % ({modulus}) for n in 1..5]"))
    });
}

#[test]
fn gaps_digits_and_searches_are_planned_as_they_are_meant() {
    let (count, mut sieved) = (cases(300), 0);
    let sieve = METHODS.iter().position(|it| (it.name)() == "polynomial_sieve");
    for seed in 0..count {
        let query = expanded("spelling", seed);
        sieved += u64::from(
            compare("polynomial_sieve", &query, &query, seed).0.plans[sieve.unwrap()] > 0,
        );
    }
    assert!(sieved > count / 4, "{sieved}");
}
