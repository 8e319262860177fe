//! No rewrite over several variables changes an outcome. Each rewrite and each method is forced on
//! random queries in the shapes that it serves, and in near misses of them.

use super::equivalence::{outcome, plain_outcome};
use super::generator::{Generator, Rule, cases};
use crate::engine::eval::Settings;
use crate::engine::plan::{STEPS, step_name};

const SETUP: &str = "square(x) = x * x; triangle(x) = x * (x + 1) / 2; coprime(x, y) = gcd(x, y) == 1
    sigma(j, x) = sum [d^j for d in divisors x]; upto(x) = [j * j for j in 1..x]; pick(c, x, y) = x if c else y
    fib(x) = x if x < 2 else fib(x - 1) + fib(x - 2); squarefree(d) = all [d % p^2 != 0 for p in factor d]
    steps(x, t) = t if x <= 1 else steps(x / 2 if x % 2 == 0 else 3 * x + 1, t + 1); k = 3; xs = [3, 1, 4]
    powers(x) = product [e + k for p, e in tally(factor x)]; liouville(x) = (-1)^count(factor x)\n";

const QUERIES: &[Rule] = &[
    ("small", "1 | 2 | 2 | 3 | 4 | 5 | 7 | (-1) | (-2) | (-3) | 0", ""),
    ("positive", "1 | 2 | 2 | 3 | 4 | 6 | 7", ""),
    ("bound", "0 | 1 | 2 | 9 | 17 | 24 | 25 | 36 | 50 | 97 | 100 | 144 | (-5) | 30.5 | sqrt(500) | (61 / 3)", ""),
    ("large", "48 | 49 | 100 | 121 | 210 | 255 | 360 | 401", ""),
    ("sign", "<= | <= | <= | < | < | >= | > | == | !=", ""),
    ("total", "sum | sum | sum | count", ""),
    ("after", " | | | | % 7 | % 1000003 | % 12", ""),
    ("natural", "1..20 | 1..20 | 1..13 | 1..25 | 2..18 | 5..24 | 1..2 | primes <= 30 | 0..12", ""),
    ("range", "{natural} | {natural} | 0..15 | -7..7 | -9..4 | -12..-3 | 5..4 | 3..3 | twin primes <= 30", ""),
    (
        "inner",
        "{range} | {range} | 1..a | a..20 | a + 1..2 * a | -a..a | 1..40 // a | 1..40 / a | a / 2..a^2 / 9 | divisors a
        | 1..isqrt(abs(a)) | 0..sqrt(625 - a^2) | 1..min(a, 9) | max(a - 5, 1)..14 | primes a..30 | primes < a | [1, a, -2]",
        "",
    ),
    (
        "polynomial",
        "1 | a | b | a * b | (a + b) | (a - b) | a^2 | b^3 | {small} | triangle(b) | (a * (a + 1) // 2) | 10^20 * a",
        "({polynomial} + {polynomial}) | ({polynomial} - {small} * {polynomial}) | {polynomial} * {polynomial}
        | square({polynomial}) | {polynomial}",
    ),
    (
        "item",
        "{polynomial} | {polynomial} | {polynomial} | {polynomial} | {piecewise} | {piecewise} | {weight} * {polynomial} | {rare}",
        "",
    ),
    (
        "piecewise",
        "min(a, b) | max(a, 2 * b, 7) | abs(a - b) | (a if {condition} else b) | pick(a < b, a, 1) | (a + b) % {positive}
        | (a - 2 * b) // {small} | (-1)^(a + b) | (-1)^b * b | ceil(b / 3) | round((a + b) / 4) | round(b / (a^2 + 1)) | binomial(abs(b), 2)
        | a * b % 7 | sum(1..b) | sum(upto(a)) | count [j for j in 1..a if j < b] | 2^abs(b)",
        "",
    ),
    (
        "rare",
        "a / b | a // b | b % a | 60 // (a - b) | a * 0.5 | sqrt(a * b) | a / 2 | [a, b] | (a < b) | isqrt(a - b) | totient(b)
        | (a + b) / 6 | sum([j / 4 for j in 1..a if j % 3 != b]) | sum([lcm(a, j) for j in 1..b]) / a | a^b | sum(1..a)^2 | (a * b) / gcd(a, b) | b / a * a | max(factor(b)) | floor(sqrt(a + b)) | lcm(a, b) | (1..b)",
        "",
    ),
    (
        "weight",
        "moebius(a) | totient(a) | count(divisors a) | sum(divisors a) | moebius(a)^2 | abs(moebius(a)) | a * moebius(a)
        | 2^count(unique(factor a)) | (-1)^count(factor a) | count(factor a) | (totient(a) + 1) | (a % 2)
        | totient(2 * a) | (1 if a % 4 == 1 else 0) | gcd(a, 6) | {written} | {written} | {written} | {written}",
        "",
    ),
    (
        "written",
        "powers(a) | product([e + 2 for p, e in tally(factor a)]) | (1 if squarefree(a) else 0) | powers(a + 1) | powers(a - 1)
        | max([d for d in divisors a if a % d^2 == 0]) | count([g for g in factor a if g % 4 == 1]) | 3^count([i for i in factor a if i > 2])
        | (a * product([1 + 1 / p for p in unique(factor a)])) | sum([d for d in divisors a if gcd(d, a // d) == 1])^2
        | product([1 + 1 / p for p in factor a]) | product([p + a for p in factor a]) | product([6 // (p - 7) for p in factor a])
        | min([d for d in divisors a if d > 1]) | (powers(a) % 5) | (60 // (powers(a) - 4)) | product([-2 for a in factor(2 * a)])",
        "",
    ),
    ("quotient", "(360 // a) | (360 // a) | (401 // a) | (360 // a + 1) | ceil(360 / a) | (720 // (2 * a)) | (360 // a^2) | (360 // a - 3) | round(360 / a)", ""),
    (
        "tried",
        "3^{quotient} | (3^{quotient} // 2) | (2^{quotient} % 7) | powmod(5, {quotient}, 1000003) | fib({quotient}) | steps({quotient}, 0)
        | binomial(400, {quotient}) | sum(digits({quotient})) | xs[{quotient} % 3 + 1] | xs[{quotient}] | floor(ln({quotient}))
        | (fib({quotient}) / 2) | (2^{quotient} // ({quotient} - 5)) | sqrt({quotient}) | digits({quotient}) | next prime({quotient})
        | (1 if digits(360 // a) == reverse(digits(360 // a)) else 0) | first([j for j in 360 // a.. if j % 7 == 3]) | (360 // a)^30
        | powers({quotient}) | totient({quotient}) | fib(isqrt(abs(a))) | (fib({quotient}) + a)^2 | sum(first 2 sort(digits({quotient}, 3)))",
        "{tried} | {tried} | {tried} | {tried} * {tried} | ({tried} - {small}) | ({tried} % 12) | ({tried} if a % 3 == 1 else a) | min({tried}, 2^40)",
    ),
    (
        "remainder",
        "(37 * a) % 101 | (37 * a + {small}) % 101 | (5 - 44 * a) % 70 | (6 * a + 1) % 94 | (a^2 + 3) % 11 | (360 // a) % {positive}
        | (361 // a + {small}) % 3 | (37 * a) % -101 | isqrt(abs(a)) % 4 | (37 * a) % 101 + a | 37 * a - 100 * (37 * a // 101)",
        "",
    ),
    (
        "remainders",
        "{total} [a^{positive} for a in {divisor} if {remainder} {sign} {bound}] {after} | count [a for a in {divisor} if {remainder} {sign} {small}]
        | sum [{weight} for a in {divisor} for t in [{remainder}] if t >= {small} and {positive} * t < {bound}] {after}
        | count [a for a in -70..90 if {remainder} < {bound} and {remainder} > {small}]",
        "",
    ),
    (
        "rounded",
        "round(360 / a) | round({large} / a) | round(-{large} / a) | round(401 / (2 * a)) | round(360 / a^2) | round((a - 30) / (a + 2))
        | round(sqrt(a + {bound})) | round(sqrt(90000 - a^2)) | (360 // a + {small}) // 2 | (iroot(a^2, 3) - 1) // 2 | round(360.5 / a)
        | ({large} + {small} * a) // ({positive} * a) | (a^2 - {large}) // ({small} * a^2)",
        "",
    ),
    (
        "halves",
        "sum [{rounded} for a in {divisor}] {after} | sum [{rounded} * {weight} for a in {divisor}] | sum [({rounded})^2 for a in {divisor} if {rounded} {sign} {small}]
        | sum [{rounded} * {polynomial} for a in {natural} for b in {inner}] | sum [{polynomial} for a in {natural} for b in 1..round(50 / a)]",
        "",
    ),
    (
        "of_product",
        "count(divisors(a * b)) | sum(divisors(a * b)) | sigma(2, a * b) | sigma(3, b * a) | liouville(a * b) | (1 if isqrt(a * b)^2 == a * b else 0)
        | count([d for d in divisors(a * b) if d % 2 == 1]) | product([e + 1 for p, e in tally(factor(a * b)) if p % 4 == 1])
        | product([(e + 1) * 2^e for p, e in tally(factor(a * b))]) | product([e + 1 if e < 5 else 1 for p, e in tally(factor(a * b))])
        | count(divisors(a * b)) | sum(divisors(a * b)) | totient(a * b) | moebius(a * b) | count(divisors(a * b))^2 | powers(a * b)
        | count(divisors(2 * a * b)) | count(divisors(a * b^2)) | (1 if iroot(a * b, 3)^3 == a * b else 0) | count(factor(a * b))",
        "",
    ),
    (
        "product",
        "sum [{of_product} for a in {natural} for b in {natural}] {after} | sum [{of_product} * {polynomial} {pairs} if {condition}]
        | sum [{of_product} * {weight} for a in 1..32 for b in 1..a] {after} | sum [{of_product} + {of_product} for a in 1..16 for b in 1..18]",
        "",
    ),
    (
        "condition",
        "a * b {sign} {bound} | a^2 + b^2 {sign} {bound} | a {sign} b | {small} * a + {small} * b {sign} {bound}
        | a * b^2 {sign} {bound} | a^2 + a * b + b^2 {sign} {bound} | b^2 - 7 * b {sign} a | (a - 3) * (b - 4) {sign} {small}
        | (a + b) % {positive} {sign} 1 | b % 3 == 1 | {bound} / 2 {sign} b | b^3 {sign} 20 * a | abs(a) + abs(b) {sign} 9
        | sqrt(a^2 + b^2) {sign} 11 | b {sign} 50 // (abs(a) + 1) | isprime b | (b - 5)^2 + a^2 {sign} {bound} | b in 2..a",
        "({condition} and {condition}) | ({condition} or {condition}) | not {condition} | {condition} | {condition}
        | {condition} and {rare} != 3 | {condition}",
    ),
    ("pairs", "for a in {range} for b in {inner} | for a in {natural} for b in {natural}", ""),
    (
        "closed_form",
        "{total} [{item} {pairs} if {condition}] {after} | sum [{item} {pairs}] {after}
        | sum [a * {total} [{item} for b in {inner} if {condition}] for a in {range}] {after}
        | sum [t for a in 1..7 for b in {inner} for c in -2..b for t in [{polynomial} * c] if a * b * c {sign} {bound}]",
        "",
    ),
    (
        "cases",
        "sum [{piecewise} {pairs}] | sum [{piecewise} {pairs} if {condition} or {condition}]
        | sum [{item} if {condition} else {item} {pairs}]",
        "",
    ),
    (
        "equation",
        "{total} [{item} {pairs} if {small} * a + {small} * b == {bound}] | sum [{item} {pairs} if a * b == {large} // 2]
        | sum [c * {item} for a in 1..9 for b in {inner} for c in -3..9 if a + b + c == {bound} if {condition}]",
        "",
    ),
    (
        "signs",
        "{total} [{item} for a in -9..9 for b in {range} if {small} * a^2 + {positive} * b^2 {sign} {bound}]
        | {total} [{item} for a in -6..11 for b in -8..8 if a * b {sign} {small} * 5 and {condition}]
        | count [1 for a in -4..4 for b in -4..3 for c in 0..5 if a^2 + b^2 + c^2 {sign} {bound}]
        | sum [c * {item} for a in -5..4 for b in -3..6 for c in -4..4 if abs(a) + {positive} * abs(b) + abs(c) <= {small} + 4]",
        "",
    ),
    (
        "of_gcd",
        "gcd(a, b) | lcm(a, b) | gcd(a, b)^2 | a // gcd(a, b) | a * b / gcd(a, b) | totient(gcd(a, b)) | gcd(a, b, 12)
        | gcd(a + b, 2 * a) | gcd(b, 360) | count(divisors gcd(a, b)) | a / gcd(a + 1, b) | 30 // (gcd(a, b) - 3)
        | powers(gcd(a, b)) | (1 if squarefree(gcd(a, b)) else 0) | fib(gcd(a, b)) | 2^(300 // gcd(a, b)) | gcd(a, 90 - a) | gcd(a + b, a - b)
        | lcm(a, b) / a | (a + b) / gcd(a + b, b) | lcm(a, b) / 4",
        "",
    ),
    (
        "moebius",
        "sum [{of_gcd} * {polynomial} {pairs}] {after} | sum [{of_gcd} {pairs} if {condition}]
        | {total} [{item} {pairs} if coprime(a, b)] | {total} [{polynomial} {pairs} if {condition} and gcd(a, b) {sign} {small}]
        | count [1 {pairs} if isprime gcd(a, b)] | count [1 {pairs} if lcm(a, b) <= {bound}]
        | sum [gcd(a, b, c) for a in 1..8 for b in 1..9 for c in a..10]
        | sum [sum [{of_gcd} for b in {inner}] / a for a in {natural}] {after} | sum [sum [lcm(a, b) * {polynomial} for b in {inner}] // a for a in {range}]
        | sum [sum [lcm(a, b) * triangle(b) for b in 1..a if {condition}] / (a * {positive}) for a in {natural}] {after}",
        "",
    ),
    (
        "multiples",
        "sum [{item} for a in 1..60 for b in divisors a] {after} | sum [sum [{item} for b in divisors a if {condition}] for a in {range}]
        | {total} [{item} {pairs} if b % a {sign} {small}] | sum [a / b * sigma(2, b) for a in 3..40 for b in divisors a]
        | sum [{item} {pairs} if (b + {small}) % a == 0]",
        "",
    ),
    (
        "convolution",
        "sum [{weight} * {polynomial} for a in 1..{large} // 8 for b in 1..50 if a * b {sign} {bound}]
        | sum [{weight} * b * (40 // (a * b)) for a in 1..40 for b in {natural}] | sum [{of_gcd} for a in 1..24 for b in 1..{large} // 9]
        | sum [{weight} * {polynomial} for a in 1..{positive} + 2 for b in 1..50 if a^{positive} * b <= {bound}]
        | sum [{item} for a in 1..40 for b in 1..40 // a] | count [1 for a in 1..12 for b in 1..12 for c in 1..12 if a * b * c <= {small} + 9]",
        "",
    ),
    (
        "shift",
        "sum [totient(a + {small}) * a for a in {natural}] | sum [{large} // (a + {positive}) for a in {range}]
        | sum [moebius(a + b) * {polynomial} {pairs}] | count [1 {pairs} if isprime({large} - a - b)]
        | sum [a^2 * totient({positive} * a + {small}) for a in {natural}] | sum [{polynomial} * moebius(3 * a + 2) {pairs} if {condition}]
        | sum [(a + 1) * ({large} // (9999 - 4 * a)) for a in {range}] | sum [a // 2 * count divisors (2 * a + 1) for a in {natural}]",
        "",
    ),
    ("gap", "{total} [{item} for a in {natural} for b in 1..a - {small} if a^2 - b^2 {sign} {bound}] | sum [{item} {pairs} if a < b and b^2 - a^2 <= {bound} and {condition}]", ""),
    (
        "unfold",
        "sum [{weight} * (30 // (a * b))^{positive} for a in {natural} for b in 1..30]
        | sum [(30 // (a * b)) * {item} for a in primes <= 30 for b in 1..{large} // 5] | count [1 for a in 1..24 for b in 1..24 if isprime gcd(a, b)]",
        "",
    ),
    ("terms", "sum [{of_quotient} + {small} * {weight} + 100 // a for a in {divisor}] {after} | sum [{item} + {weight} {pairs}]", ""),
    (
        "totals",
        "sum [{weight} * {item} {pairs} if {condition}] {after} | sum [{weight} * totient(b) {pairs}]
        | {total} [{item} for a in primes <= 60 for b in primes a..90 if a * b {sign} {large}]",
        "",
    ),
    (
        "residues",
        "sum [{piecewise} * (a % 3) {pairs} if (a + {small} * b) % {positive} == 1] | sum [(a * b // 4) * {item} {pairs}]
        | count [1 {pairs} if (a^2 + b^2) % 4 == 1 and {condition}]",
        "",
    ),
    ("divisor", "1..{large} | 1..{large} | 1..{large} | 3..{large} | 7..30 | 30..{large} | 1..9 | 0..20 | -20..-2", ""),
    (
        "of_quotient",
        "(360 // a) | (360 // a)^2 | (360 % a) | a^2 * (401 // a) | triangle(255 // a) | floor(401 / a) | ceil(360 / a)
        | (401 // (2 * a)) | (401 // a * a % 7) | (-360 // a) | (360 / a) | (401 // a - 360 // a)",
        "",
    ),
    (
        "blocks",
        "sum [{of_quotient} * {weight} for a in {divisor}] | sum [totient(1 + 360 // a) * a for a in {divisor} if a % 3 != 1]
        | sum [a * isqrt({small} * a + {bound} // 1) for a in 0..300] | sum [{weight} * (4000 // a^2) for a in 1..90]
        | sum [{item} for a in 1..70 for b in 1..50 // a^{positive}] | sum [iroot(a, 3)^2 for a in {divisor}]
        | sum [{tried} * a for a in {divisor}] {after} | sum [(b + {small}) % a * {polynomial} for a in {natural} for b in {inner}]",
        "",
    ),
    (
        "floor_sum",
        "sum [(({small} * a + {small}) // {small})^{positive} * a^{positive} for a in {range}] {after}
        | sum [(10^20 * a + {large}) % 1009 * a for a in {divisor}] | count [1 {pairs} if 7 * a + 5 * b {sign} {bound}]",
        "",
    ),
    (
        "hull",
        "sum [{large} // a for a in {divisor}] | sum [isqrt(({large} * 9 - {positive} * a^2) // {positive}) for a in {range}]
        | count [1 for a in -20..20 for b in -20..20 if {positive} * a^2 + {positive} * b^2 {sign} {large}]",
        "",
    ),
    (
        "quotient_blocks",
        "sum [{of_quotient} for a in {divisor}] {after} | sum [{of_quotient} * {weight} for a in {divisor}] {after}",
        "",
    ),
    (
        "quotient_tables",
        "sum [{of_quotient} * {of_quotient} * {weight} for a in {divisor}] | sum [{of_quotient} * (97 // a) for a in {divisor}]
        | sum [{of_quotient} for a in primes <= {large}] | sum [isqrt(360 // a) for a in {divisor}] {after}
        | {total} [a * b for a in primes <= 60 for b in primes a..{large} if a * b <= 360]
        | sum [a * sum [totient(b) for b in 1..120 // a] for a in {divisor}]
        | sum [{weight} * {tried} for a in {divisor}] {after} | sum [{tried} * moebius(a) % 12 for a in {divisor}] {after}
        | sum [{tried} for a in primes <= 400 if {tried} != 1] {after} | sum [sum [a * {tried} for a in 1..200] * b / 2 for b in 1..3] {after}",
        "",
    ),
    ("loop", "{total} [{item} * {rare} {pairs} if {condition}] {after} | sum [{item} * totient(a * a + b * b + 1) {pairs} if {condition}] {after}", ""),
    (
        "kept_formula",
        "[{total} [{item} for b in {inner} if {condition}] for a in first 9 sort({range})] | [sum [{item} for b in a..30] % 7 for a in {range}]
        | [sum [{polynomial} * c for b in 1..a for c in 1..b] for a in [3, 4, 9, -2, 0, 4.5, 2.0, 7]]
        | [sum [{polynomial} for b in 1..9] for a in [1, 2, 3, 2^40, -5, 1 / 2, 2, sqrt(2), true]]",
        "",
    ),
];

/// Forces a step on the queries of the rule that has its name, and checks that it often ran.
fn agrees(step: usize) {
    let (name, count, mut ran, mut failed) = (step_name(step), cases(60), 0, 0);
    for seed in 0..count {
        let query =
            Generator::new(QUERIES, seed).expand(&format!("{{{name}}}"), 3 + seed as u32 % 2);
        let script = format!("{SETUP}{query}");
        let expected = plain_outcome(&script);
        let settings = Settings { forced: Some(name), ..Settings::default() };
        let (found, statistics) = outcome(&script, settings, 1 + seed as usize % 2);
        assert!(found == expected, "{name}: {query}\n{found:.2000}\n{expected:.2000}");
        ran += u64::from(statistics.steps[step] > 0);
        failed += u64::from(expected.contains("error"));
    }
    let shares = [ran, failed].map(|it| it as f64 / count as f64);
    assert!(shares[0] >= 0.2 && shares[1] < 0.5, "{name} ran, failed: {shares:?}");
}

#[test]
fn each_rewrite_and_method_agrees_with_the_plain_evaluator() {
    std::thread::scope(|scope| (0..STEPS).for_each(|step| _ = scope.spawn(move || agrees(step))));
}

fn assert_agrees_when_forced(step: &'static str, query: &str) {
    let settings = Settings { forced: Some(step), ..Settings::default() };
    let (found, expected) = (outcome(query, settings, 1).0, plain_outcome(query));
    assert!(found == expected, "{query}\n{found}\n{expected}");
}

#[test]
fn a_weight_that_is_zero_up_to_the_dividend_still_counts_beyond_it() {
    assert_agrees_when_forced("quotient_blocks", "sum [(k // 100) * (10 % k) for k in 1..300]");
}

#[test]
fn a_division_in_an_unreachable_branch_changes_nothing() {
    for division in ["6 * a / -3", "a // (b - b)"] {
        let item = format!("a + ({division} if a <= 5 and b >= 10 else 0)");
        let query = format!("sum [{item} for a in 1..20 for b in 1..a - 1]");
        assert_agrees_when_forced("closed_form", &query);
    }
}

#[test]
fn explain_has_no_sentence_for_a_part_without_a_loop() {
    let query = "explain sum [2^gcd(a, b) for a in 1..1e7 for b in 1..1e7] % 1000000007";
    let told = outcome(query, Settings::default(), 1).0;
    assert!(told.contains("Nested loops") && !told.contains("about 0 items"), "{told}");
}
