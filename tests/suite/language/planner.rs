//! Planned loops at sizes that no plain loop would reach, against published values; and `explain`.

use serde_json::Value as Json;

use super::check::{output, prints, refuses, transcript};
use crate::support::{primeplay, run};

#[test]
fn a_formula_serves_any_bound_and_any_spelling() {
    prints(
        "sum [n for n in 1..1e30] => 500000000000000000000000000000500000000000000000000000000000
        count [n for n in 1..1e30 if n % 7 == 3] => 142857142857142857142857142857
        count [n for n in 1..3e18 if gcd(n, 30) == 1] => 800000000000000000
        count [n for n in -1e18..1e18 if n * n < 1e20] => 19999999999
        sum [(-1)^n * n for n in 1..1e18] => 500000000000000000
        t(n) = n * (n + 1) / 2; sum [t(n) for n in 1..1e18] == 1e18 * (1e18 + 1) * (1e18 + 2) / 6 => true
        sum [n // 3 for n in 0..3e15 - 1] == 3 * (1e15 - 1) * 1e15 / 2 => true
        sum [t for n in 1..1e18 for t in [n * n]] % (1e9 + 7) => 40425
        sum [x for x in [2 * n for n in 1..1e18] if x % 3 == 0] == 6 * sum(1..1e18 // 3) => true
        sum [n for n in 1..1e400] == sum(1..1e400) => true
        count [n for n in 1..1e18 if n % 1e6 == 7] => 1000000000000
        count [n for n in 1..9699690e9 if all [n % p != 0 for p in primes < 20]] => 1658880000000000
        sum [sum(1..n) for n in 1..1e18] == binomial(1e18 + 2, 3) => true
        sum [(-1)^(n - 1) * n for n in 0..1e12] => -500000000000
        first [n for n in 1..1e40 if n > 1e30] - 1e30 => 1
        sum [a * b for a in 1..100 for b in 1..1e15] == 5050 * sum(1..1e15) => true
        sum [sum [k for k in 1..n * 1e9] for n in 1..1000] => 166916750000250250000000000",
    );
}

#[test]
fn the_polynomial_sieve_serves_every_sink() {
    prints(
        "count [p for p in primes <= 1e8 if isprime 2*p + 1] => 423140
        count [n for n in 1..1e8 if all [isprime n + d for d in [0, 2, 6, 8]]] => 4768
        count [p for p in primes <= 1e8 / 2 if isprime 1e8 - p] => 291400
        count [n for n in 1..1e6 if isprime 1 + n * n] => 54110
        count [p for p in primes <= 1e8 if isprime (p - 1) // 2 and p > 2] => 229568
        sum [p for p in primes <= 1e7 if isprime p + 2] == sum twin primes <= 1e7 => true
        [n for n in -9..1e18 if isprime n and isprime n + 2 and isprime n + 4] => 3
        first 3 [n for n in 1e15..2e15 if isprime n^2 + 1] => 1000000000000134 1000000000000200 1000000000000250
        first [p for p in primes > 1e30 if isprime p + 2] - 1e30 => 1681",
    );
}

#[test]
fn the_factor_sieve_serves_any_body() {
    prints(
        "count [n for n in 1e12..1e12 + 2e6 if count factor n == 2] => 255239
        last max [[n / totient(n), n] for n in 2..1e6] => 510510
        first [n for n in 2..1e9 if all [count unique(factor n + k) == 4 for k in 0..3]] => 134043",
    );
}

#[test]
fn prime_tables_and_the_min25_sieve_match_the_published_totals() {
    prints(
        "count [p for p in primes <= 1e10 if p % 4 == 1] => 227523275
        count [n for n in 1..25e8 - 1 if isprime 4*n + 1] => 227523275
        count [n for n in 1..1e10 if not isprime n] => 9544947489
        sum [totient(n) for n in 1..1e9] => 303963551173008414
        sum [moebius(n) for n in 1..1e9] => -222
        count [n for n in 1..1e9 if moebius(n) != 0] => 607927124
        sum [count divisors n for n in 1..1e9] => 20877697634
        count [n for n in 1..1e10 if count factor n == 2] => 1493776443
        sum [(-1)^count(factor n) for n in 1..906150257] => 1
        count [n for n in 1..1e11 if all [p <= 7 for p in factor n]] => 10688
        count [d for n in 1..1e9 for d in divisors n] => 20877697634
        count [n for n in 2..1e11 if max factor n <= 7] => 10687",
    );
}

#[test]
fn a_polynomial_in_the_divisors_is_summed_in_any_spelling() {
    prints(
        "sum [sum [d^2 for d in divisors n] for n in 1..1e9] => 400685635084923815073475174
        sum [d * d for n in 1..1e9 for d in divisors n] => 400685635084923815073475174
        sum [sum [(n // d)^2 for d in divisors n] for n in 1..1e9] => 400685635084923815073475174
        sigma(k, n) = sum [d^k for d in divisors n]; sum [sigma(2, n) for n in 1..1e9] => 400685635084923815073475174",
    );
}

#[test]
fn a_multiplicative_function_is_summed_from_its_definition() {
    prints(
        "count [n for n in 1..1e12 if all [n % p^2 != 0 for p in factor n]] => 607927102274
        count [n for n in 1..1e12 if product unique(factor n) == n] => 607927102274
        count [n for n in 1..1e18 if all [e >= 2 for p, e in tally(factor n)]] => 2171766332
        sum [max [e for p, e in tally(factor n)] for n in 2..1e12] => 1705211139706
        count [n for n in 1..1e18 if isqrt(n)^2 == n] => 1000000000
        sum [n * product [1 - 1/p for p in unique(factor n)] for n in 1..1e9] => 303963551173008414
        sum [count [k for k in 1..n if gcd(k, n) == 1] for n in 1..1e9] => 303963551173008414
        sum [totient(2*n) for n in 1..1e8] => 4052847375605381
        sum [totient(2*n - 1) for n in 1..2.5e8] => 50660591862310323
        sum [sum [n // p for p in factor n] for n in 1..1e7] => 38657862140521
        count [n for n in 1..3e8 if all [p % 4 == 1 for p in factor n]] => 22204457
        sum [p^100 for p in primes 1000..3e7] % 1000000007 => 193671451
        count [n for n in 1..1e9 if count factor n == 3] => 229924367
        sum [max factor k^3 + 1 for k in 1..1e5] => 42661285391615",
    );
}

#[test]
fn a_total_may_depend_on_the_pattern_of_the_factors() {
    prints(
        "count [n for n in 1..1e12 if factor n == unique(factor n)] => 607927102274
        count [n for n in 1..1e7 if count [p for p, e in tally(factor n) if e >= 2] == 3] => 32777
        count [n for n in 2..1e10 if factor n == [n]] => 455052511
        count [n for n in 1..1e10 if gcd(n, product primes < 60) == 1] == 1 + count [n for n in 2..1e10 if min factor n > 60] => true
        count [n for n in 1..1e6 if all [p < sqrt(n) for p in factor n]] => 268172
        sum [(count(divisors(n^2)) + 1) / 2 for n in 1..1e6] => 37429395
        f(N) = count [n for n in 2..N if max factor n <= isqrt(N)]; f(1e9) == count [n for n in 2..1e9 if max factor n < 31623] => true
        sum [n for n in 1..38e6 if product [2*e + 1 for p, e in tally(factor n) if p % 4 == 1] == 105] => 30875234922",
    );
}

#[test]
fn every_kind_of_rounding_has_a_formula() {
    prints(
        "sum [round(n) + ceil(n) + floor(n) for n in 1..1e15] => 1500000000000001500000000000000
        sum [round(n / 2) for n in 1..1e14] => 2500000000000050000000000000
        sum [round(n / 2) for n in -1e14..0] => -2500000000000050000000000000
        sum [ceil(n / 3) - round(n / 3) for n in 1..3e13] => 10000000000000",
    );
}

#[test]
fn a_plan_hides_no_error() {
    refuses(
        "",
        "count [p for p in primes <= 1e12 if p % 4 == 1 and 1 // (p - 5) >= -9] => division by zero
        count [n for n in 1..1e12 if 1 // (n - 8) < 9 and isprime n and isprime n + 2] => division by zero
        count [1 // (n - 8) for n in 1..1e18] => division by zero
        sum [max factor n for n in 1..1e11] => this sequence is empty
        sum [totient(n) for n in 0..1e11] => must be 1 or more
        sum [12 // moebius(n) for n in 1..1e11] => division by zero
        count [p for p in primes <= 1e11 if isprime (p - 1) / 2] => expected an integer
        sum [p for p in primes if p % 4 == 1] => endless",
    );
}

fn methods(expression: &str) -> String {
    let plan: Json = serde_json::from_str(&transcript(
        &["--json"],
        &format!("f(x) = x * x + 1\nexplain {expression}\n"),
    ))
    .unwrap();
    assert_eq!(plan["kind"], "plan");
    let of_loop = |it: &Json| {
        let names: Vec<_> =
            it["methods"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect();
        assert!(it["loop"].is_string() && it["text"].is_string() && it["depth"].is_u64());
        names.join("+")
    };
    plan["loops"].as_array().unwrap().iter().map(of_loop).collect::<Vec<_>>().join(" ")
}

#[test]
fn explain_names_the_method_of_each_loop_and_runs_none() {
    for (expression, expected) in super::check::rows(
        "1 + 1 =>
        sum primes <= 1e19 => counting_engine
        count primes 1e20..1e24 => counting_engine
        sum [2 * p + 1 for p in primes <= 1e24] => counting_engine
        count [n for n in 1..1e22 if isprime n] => counting_engine
        sum [f(n) for n in 1..1e50] => formula
        sum [n for n in 1..10] => loop
        sum [sqrt(n) for n in 1..1e18] => loop
        [sqrt(n) for n in 1..1e18 if n % 1000 == 1] => stride
        first 5 [n for n in primes if isprime f(n) + 1] => polynomial_sieve
        count [n for n in 1..1e9 if isprime n^2 + n + 41] => polynomial_sieve
        first [p for p in primes if p > 1e12 and isprime p + 2] => polynomial_sieve
        sum [1 / p for p in primes <= 1e9] => polynomial_sieve
        max [totient(n) / n for n in 1..1e10] => factor_sieve
        max [totient(p - 1) for p in primes 1e12..2e12] => polynomial_sieve+factor_sieve
        sum [f(p) for p in primes <= 1e13] => prime_tables
        sum [max factor n for n in 2..1e12] => factor_walk
        sum [totient(n) for n in 1..1e13] => dirichlet
        count [n for n in 1..1e12 if all [p % 4 == 1 for p in factor n]] => min25_by_class
        count [n for n in 1..1e14 if count factor n == 2] => almost_primes
        count [n for n in 2..1e13 if min factor n >= 1000] => rough_numbers
        sum [max factor k^3 + 1 for k in 1..2e6] => value_sieve
        sum [sum [d^2 for d in divisors n] for n in 2..1e12] => dirichlet+min25_by_class
        max [p for p in primes <= 600851475143 if 600851475143 % p == 0] => divisors
        [d for d in 1..1e18 if 1e18 % d^2 == 0] => divisors
        first [d for d in 2.. if 1000000016000000063 % d == 0] => divisors
        all [1000000016000000063 % d != 0 for d in 2..1e9] => divisors
        max [sum [d % 7 for d in 1..n if n % d == 0] for n in 1..1e6] => loop divisors
        [d for d in 1..100 if 1e18 % d == 0] => loop
        [d for d in 1..1e9 if 1e30 % d == 0] => loop
        [d for d in 1..1e9 if 1e18 % d == 1] => loop
        sum [totient(n) for n in 2..1e6] => dirichlet+min25_by_class
        [n for n in 1..1e8 if sum [d^2 for d in divisors n] % n == 1] => factor_sieve+tabulation
        sum [p^2 for p in first 1e9 primes] => prime_tables
        [p for p in first 1e9 primes if isprime p + 2] => loop
        max [sum [k for k in 1..n] for n in 1..1e18] => loop formula
        sum [n for n in 1..count primes <= 1e19] => counting_engine loop",
    ) {
        assert_eq!(methods(expression), expected, "{expression}");
    }
    assert!(output("explain sum [ln(n) for n in 1..1e13]").contains("`ln(n)`"));
    assert!(output("explain winner [4, 5, 1]").ends_with("Winner: Ben"));
}

#[test]
fn explain_counts_the_work_that_a_run_would_do() {
    for (expression, expected) in super::check::rows(
        "[d for d in 1..600851475143 if 600851475143 % d == 0] => less than a millisecond
        max [sum [d % 7 for d in 1..n if n % d == 0] for n in 1..1e5] => milliseconds
        sum [(-1)^i * gcd(n, i^2) for n in 1..3e7 for i in 1..n] => minutes
        sum [n for n in 1..64e6 for s in [sum [d^2 for d in divisors n]] if isqrt(s)^2 == s] => seconds
        sum [sum [(1e12 + 1 - i) * i^10000 for i in 1..1e12] % p for p in primes 2e9..2e9 + 500] => milliseconds",
    ) {
        let told = output(&format!("explain {expression}"));
        let work = told.lines().find(|line| line.contains("Work:")).unwrap();
        assert!(work.contains(&format!(" {expected} ")), "{expression}: {told}");
    }
}

#[test]
fn planning_can_be_switched_off() {
    let script = "explain sum [n for n in 1..1e5]; sum [n for n in 1..1e5]";
    let ran = run(primeplay().env("PRIMEPLAY_PLAN", "off"), script);
    assert!(ran.stdout.contains("switched off") && ran.stdout.ends_with("5000050000\n"), "{ran:?}");
}

#[test]
fn every_method_stops_at_the_time_limit() {
    for query in [
        "count [p for p in primes <= 1e15 if isprime p + 2 and isprime p + 6]",
        "max [n % 1e9 for n in 1..1e12 if isprime n^2 + 1]",
        "max [totient(n) for n in 1..1e14]",
        "count [p for p in primes <= 1e14 if p % 4 == 1]",
        "sum [totient(n) for n in 1..1e15]",
        "sum [max factor n for n in 2..1e13]",
        "sum [n^20 for n in 1..1e12 if all [p % 4 == 1 for p in factor n]] % 1009",
        "count [n for n in 1..1e16 if count factor n == 3]",
        "max [max factor n^2 + 1 for n in 1..1e9]",
    ] {
        let ran = run(primeplay().args(["--timeout", "0.2"]), query);
        assert!(ran.stderr.contains("time limit") && ran.stdout.is_empty(), "{query}: {ran:?}");
    }
}
