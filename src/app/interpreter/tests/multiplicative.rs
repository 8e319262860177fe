//! Queries about multiplicative functions, and near misses. `planning.rs` runs them.

use super::generator::Rule;

const DEFINITIONS: [&str; 10] = [
    "sigma(j, x) = sum [d^j for d in divisors x]",
    "rad(x) = product unique(factor x)",
    "phi(x) = x * product [1 - 1/p for p in unique(factor x)]",
    "chi(x) = [0, 1, 0, -1][x % 4 + 1]",
    "legendre(x) = 1 if x % 5 in [1, 4] else 0 if x % 5 == 0 else -1",
    "proper(x) = [d for d in divisors x if d < x]",
    "squarefree(x) = all [x % p^2 != 0 for p in factor x]",
    "issquare(x) = isqrt(x)^2 == x",
    "times(x, p) = 0 if x % p != 0 else 1 + times(x // p, p)",
    "pillai(x) = sum [gcd(j, x) for j in 1..x]",
];

/// The definitions that a query calls.
pub fn setup(query: &str) -> String {
    let is_called = |it: &&str| query.contains(&it[..=it.find('(').unwrap()]);
    DEFINITIONS.into_iter().filter(is_called).map(|it| format!("{it}\n")).collect()
}

/// A rule whose name ends in `_of_d` is for the body of a loop over divisors, and one that ends in
/// `_of_p` for that of a loop over primes, which have the exponents e.
pub const QUERIES: &[Rule] = &[
    ("whole", "n | n | n | n | n | 2 * n | 12 * n | n^2 | k * n | gcd(n, 12) | lcm(n, 6) | rad(n) | n // rad(n)", ""),
    ("whole_of_d", "d | d | d | n // d | n / d | d^2 | 2 * d | gcd(d, n // d) | lcm(d, n / d) | n * d | n", ""),
    ("known", "totient | moebius | tau | rad | phi | chi | legendre | square", ""),
    (
        "truth_of_p",
        "e {sign} 2 | p % 4 == 1 | p % 3 {sign} 1 | p {sign} 7 | n % p^2 == 0 | n % p^3 != 0 | n // p % p == 0
        | e % 2 == 0 | p^e <= 30 | p in [2, 5] | 30 % p == 0 | gcd(p, n / p) == 1 | p % 5 == 2 | p {sign} e | isprime e",
        "({truth_of_p} and {truth_of_p}) | ({truth_of_p} or {truth_of_p}) | not {truth_of_p} | {of_p} {sign} {of_p}",
    ),
    (
        "of_p",
        "p | e | p^e | (e + 1) | (p - 1) | (p^(e + 1) - 1) / (p - 1) | valuation(n, p) | times(n, p) | {small} | fib(e)
        | count [q for q in factor n if q == p] | sum [p^j for j in 0..e] | totient(p^e) | p^(e // 2) | (p % 4) | (-1)^e
        | sigma(2, p^e) | max [j for j in 1..12 if n % p^j == 0] | gcd(p - 1, 4) | abs(p - 5) | min(p, 6) | (-1)^(p // 2)",
        "({of_p} + {of_p}) | ({of_p} - {of_p}) | ({of_p} * {of_p}) | ({of_p} if {truth_of_p} else {of_p}) | ({of_p})^2
        | ({of_p} // {of_p}) | ({of_p} % {modulus}) | max({of_p}, {of_p}) | ({of_p} / {of_p})",
    ),
    (
        "over_p",
        "for p, e in tally(factor n) | for p, e in tally(factor({whole})) | for p in factor n for e in [valuation(n, p)]
        | for p in unique(factor n) for e in [times(n, p)] | for p, e in tally(factor n) if {truth_of_p}
        | for p in primes <= n if n % p == 0 for e in [valuation(n, p)]",
        "",
    ),
    (
        "additive",
        "omega({whole}) | count(factor({whole})) | valuation({whole}, 2) | valuation(n, 3) | count [p {over_p}]
        | sum [e {over_p}] | sum [{of_p} {over_p}]",
        "",
    ),
    (
        "truth_of_d",
        "gcd(d, n // d) == 1 | d < n | d != n | d > 1 | d % 2 == 1 | n % d^2 == 0 | d % 4 == 1 | d % 3 != 0 | isprime d
        | squarefree({whole_of_d}) | issquare({whole_of_d}) | moebius(d) {sign} 0 | d <= n - 1 | d * d == n | 6 % d == 0",
        "",
    ),
    (
        "of_d",
        "{whole_of_d} | {known}({whole_of_d}) | {known}({whole_of_d}) | 1 | d^3 | (-1)^d | 2^omega(d) | (n / d)^2",
        "({of_d} * {of_d}) | ({of_d} * {of_d}) | ({of_d} - {of_d}) | ({of_d} if {truth_of_d} else {small})
        | sum [c * moebius(d // c) for c in divisors d] | omega(d) | (-1)^((d - 1) // 2)",
    ),
    (
        "over_d",
        "for d in divisors n | for d in divisors n if {truth_of_d} | for d in divisors n if {truth_of_d} if {truth_of_d}
        | for d in proper(n) | for d in 1..n if n % d == 0 | for d in 2..n // 2 if n % d == 0 | for d in 1..n - 1 if divides(d, n)
        | for d in 1..isqrt(n) if n % (d * d) == 0 | for d in divisors(2 * n) | for j in 1..n for d in [gcd(j, n)]",
        "",
    ),
    (
        "condition",
        "all [{truth_of_p} {over_p}] | any [{truth_of_p} {over_p}] | squarefree({whole}) | issquare({whole}) | rad(n) == n
        | iroot(n, 3)^3 {sign} n | gcd(n, 6) == 1 | n % 2 == 1 | n % 12 == 0 | n % 8 {sign} 3 | (n + 1) % 3 == 0 | n > 1
        | moebius({whole}) {sign} 0 | moebius(n) == 1 | tau(n) % 2 == 1 | totient(n) % 3 != 0 | {additive} % 2 == 0
        | {additive} {sign} 0 | omega(n) == count(factor n) | all [n % d^2 != 0 for d in 2..isqrt(n)] | isprime n
        | n > 1 and max [e {over_p}] {sign} 2 | all [{truth_of_d} {over_d}] | {whole} {sign} {whole} | min(factor n) {sign} 5
        | tau({whole}) {sign} {target} | product [2 * e + 1 for p, e in tally(factor n) if p % 4 == {small}] == {target}
        | product [{of_p} {over_p}] != {target} | {target} == {multiplicative}
        | {additive} {sign} {small} | factor({whole}) == unique(factor({whole})) | unique(factor n) {sign} factor({whole})
        | factor({whole}) == [{whole}] | unique(factor n) != [{whole}] | factor n == [{small}] | gcd(n, 30^20 * {far_factor}) {sign} {small}",
        "({condition} and {condition}) | ({condition} or {condition}) | not {condition} | {multiplicative} {sign} 0
        | all [{truth_of_p} {over_p}] | squarefree(n) | n % 2 == 1",
    ),
    (
        "multiplicative",
        "{known}({whole}) | {known}({whole}) | ({whole}) | sigma(3, {whole}) | {small}^{additive} | product [{of_p} {over_p}]
        | sum [{of_d} {over_d}] | count [d {over_d}] | max [{whole_of_d} {over_d}] | pillai(n) | sum(proper(n)) | {extreme}",
        "({multiplicative} * {multiplicative}) | ({multiplicative} - {small} * {multiplicative}) | ({multiplicative})^2
        | ({multiplicative} if {condition} else {multiplicative}) | abs({multiplicative}) | product [{of_p} {over_p}]
        | sum [{of_d} {over_d}] | sum [{of_d} {over_d}] | product [{of_p} {over_p}] | {known}({whole})",
    ),
    (
        "extreme",
        "(max [e {over_p}] if n > 1 else 0) | (min [e {over_p}] if n > 1 else 2) | (max [e % 3 - p % 4 {over_p}] if n > 1 else 1)
        | (min [{of_p} {over_p}] if n > 1 else 1) | max [e for p, e in tally(factor n)] | min [1 / e for p, e in tally(factor(12 * n))]",
        "",
    ),
    (
        "positives",
        "1..150 | 1..130 | 1..100 | 2..128 | 1..81 | 1..1 | 1..3 | 2..2 | 49..125 | 0..20 | 1..64 | 510..530 | 2..60",
        "",
    ),
    (
        "dirichlet",
        "sum [{multiplicative} for k in [3] for n in {positives}] | count [n for k in [4] for n in {positives} if {condition}]
        | sum [{multiplicative} for k in [6] for n in {positives} if {condition}] | sum [{of_d} for n in {positives} {over_d}]
        | sum [n^40 * {multiplicative} for k in [5] for n in {positives}] % {divisor}
        | sum [({multiplicative} + 1) / {modulus} for n in {positives} for k in [3] if {condition}]
        | sum [{multiplicative} * powmod(n, 9, 1009) % 1009 for k in [2] for n in {positives} if {condition}] % {divisor}",
        "",
    ),
    ("divisor", "1009 | 1009 | 1009 | 1000 | 2^63 | 2^64 - 1 | 2^70 | (-7) | 1", ""),
    (
        "min25_by_class",
        "{dirichlet} | {dirichlet} | sum [{additive} * {multiplicative} for k in [3] for n in {positives}]
        | sum [{additive} for k in [3] for n in {positives} if {condition}] | sum [{of_p} for k in [2] for n in {positives} {over_p}]
        | sum [n^50 * {multiplicative} for k in [3] for n in primes <= 300 if {condition}] % {divisor}
        | sum [sum [n // p * {of_p} {over_p}] for k in [2] for n in {positives}]",
        "",
    ),
    (
        "miss_of_p",
        "n | n % 4 | n // p | (n + 1) % p | n % (p + 1) | n % p^2 | omega(n) | first(factor n) | (factor n)[-1] | p / 2 | 1 // (p - 3)
        | count [q for q in factor n if q <= p] | count [q for q in factor n if q != p] | valuation(n, 2) | gcd(n, p + 1) | 2^p
        | (1 if n % (2 * p) == 0 else 2) | (1 if isprime p + 2 else 0) | (1 if p * p > n else 0) | sqrt(p) | 12 // (e - 2) | n // p^2
        | (2 if n % p^2 == p else 1) | random(1..2) | 1.0 | p^-1 | (1 if all [q == p for q in factor n] else 0) | xs[e + 3] | {of_p}",
        "",
    ),
    (
        "miss_of_d",
        "(d + n // d) | totient(d + 1) | (n // (2 * d)) | min(d, n // d) | (1 if d * d <= n else 0) | (d % 5) | (n % (d + 1)) | (n // d^2)
        | 1 / d | n // (d - 1) | tau(n - d) | gcd(d + 1, n) | max(factor d) | (1 if d < n // 2 else 0) | tau(totient(d)) | {of_d}",
        "",
    ),
    (
        "miss",
        "product [{miss_of_p} {over_p}] | sum [{miss_of_p} {over_p}] | sum [{miss_of_d} {over_d}] | max [{of_d} {over_d}]
        | product [{of_d} {over_d}] | min [d {over_d}] | sum [d for d in 1..isqrt(n) if n % d == 0] | max [{of_p} {over_p}]
        | sum [d for d in 1..n if gcd(d, n) == 1] | count [d for d in 3..n if n % d == 0] | count [d for d in 1..n // 3 if n % d == 0]
        | count [d for d in 1..n if 2 * n % d == 0] | count [p for p in primes <= isqrt(n) if n % p == 0] | {known}(n + 1)
        | {known}({multiplicative}) | ({multiplicative} // {multiplicative}) | ({multiplicative} % {modulus}) | 2^{multiplicative}
        | ({additive} * {additive}) | (1 if {multiplicative} {sign} {multiplicative} else 0) | (1 if {additive} {sign} {small} else 0)
        | ({multiplicative} / {multiplicative}) | isqrt({whole}) | (1 if n % 5 == {small} else 0) | 2^({additive} - 1) | valuation(n, 6)
        | (1 if isqrt(n)^2 == n - 1 else 0) | (1 if max [{of_p} {over_p}] {sign} {small} else 0) | n^900 * product [p^-900 {over_p}]",
        "",
    ),
    (
        "near_misses",
        "seed 1; sum [{miss} for k in [3] for n in {positives}] | seed 1; sum [{miss} for k in [2] for n in {positives} if {condition}]
        | seed 1; sum [{miss} % 14 * {multiplicative} for k in [3] for n in {positives}] % 7 | {min25_by_class}
        | sum [({multiplicative} % 7 + 1) / 3 for n in {positives} for k in [3]] % 7 | sum [n / 3 + (d - n / d) / n^90 for n in 1..70 for d in divisors n]
        | sum [tau(n) / 3 * k for k in [0.1, 1] for n in {positives}] | sum(join([tau(n) / 3 for n in {positives}], [0.1]))
        | sum [(n + 1) / {modulus} for n in {positives} for k in [3]] % {divisor} | {min25_by_class} | {min25_by_class}",
        "",
    ),
    ("argument", "n | n | n + 1 | n + 1 | 2 * n + 1 | n - 1 | n // 2 | n / 2 | 2.0 * n | sigma(1, n) - n | k", ""),
    ("far", "n^2 + 1 | n + 10^6 | 2^40 * n | 2^(n % 66) | sigma(2, n) | 4214809 * n", ""),
    ("far_factor", "1 | 7 | 1000003 | (2^89 - 1)", ""),
    ("target", "1 | 2 | 3 | 4 | 6 | 9 | 12 | 15 | -2 | 3 / 2", ""),
    // A forced plan has seven windows, and each must be wide enough for a batch.
    ("batched", "1..121 | 1..128 | 2..125 | 2..120 | 49..169 | 0..120", ""),
    (
        "own",
        "{multiplicative} | {multiplicative} | product [{of_p} {over_p}] | sum [{of_d} {over_d}] | sum [{of_p} {over_p}] | {additive}
        | {miss} | n * product [1 - 1/p {over_p}] | sum [1 / d {over_d}] | sigma(13, n) | sigma(25, n) | (1 if {condition} else 0)",
        "",
    ),
    (
        "in_place",
        "sum [d^k for d in divisors(n + 1) if gcd(d, (n + 1) // d) == 1] | product [p + k for p in factor(n^2 + 1)]
        | count [p for p in factor(n + 1) if (n + 2) % p^2 == 0] | count [p for p in factor(n + 1) if (n + 1) % p^2 == 0]
        | sum [n for d in divisors(n + 1)] | sum [sum [n^k for n in divisors n] for k in 1..2] | (1 if squarefree(n + k) else 0)",
        "",
    ),
    ("defined", "f(n) = sum [{of_d} {over_d}] | f(n) = product [{of_p} {over_p}] | f(n) = sum [{of_p} {over_p}]", ""),
    ("whole_sink", "last 300 | last 300 | max | count", ""),
    (
        "tabulation",
        "{defined}; seed 1; {whole_sink} [[n, f({argument})] for k in [3] for n in {batched}]
        | {defined}; {whole_sink} [n {outer} for n in {batched} if f(n) {sign} f({argument})]
        | {defined}; g(x) = f(x) % 7 == 1 or x < 0; {whole_sink} [n for k in [2] for n in primes <= 900 if g(n + 1)]
        | {defined}; any [f(n) == 2 * n + 1 for k in [2] for n in 1..200]
        | {defined}; last 300 [f(n + 1) for k in [2] for n in 1..250 if n % 2 == 1 if f(n + 2) != k]
        | seed 1; last 300 [{own} for k in 2..3 for n in {batched}] | seed 1; last 300 [{own} % 1009 for k in [3] for n in {batched} if {condition}]
        | last 300 [{in_place} {outer} for n in {batched}]",
        "",
    ),
    (
        "far_arguments",
        "f(n) = product [{of_p} for p, e in tally(factor n)]; last 300 [f({far}) for k in [3] for n in {batched}]
        | f(n) = sum [{of_p} for p, e in tally(factor n)]; last 300 [f({far}) for k in [3] for n in {batched}]",
        "",
    ),
    (
        "counted",
        "count(factor n) == {small} | count(factor n) {sign} 3 | count(factor n) == 2 and min(factor n) {sign} {threshold}
        | count(factor n) == 3 and moebius(n) != 0 | count(factor n) == 2 and tau(n) == 3 | tau(n) == 4 | omega(n) == 2
        | count(factor n) == 2 and n % 2 == 1 | count(factor n) == 3 and max(factor n) < 20",
        "",
    ),
    ("almost_primes", "{total} [{small} {outer} for n in {naturals} if {counted}]", ""),
    (
        "rough_numbers",
        "{total} [{small} {outer} for n in {naturals} if min(factor n) {sign} {threshold}]
        | count [n for n in {naturals} if all [q > {threshold} for q in factor n]]
        | count [n for n in {naturals} if min(factor n) >= 7] | sum [3 for n in 2..2000 if min(factor n) > {threshold}]
        | {total} [n {outer} for n in {naturals} if min(factor n) > 7 and {shape}]",
        "",
    ),
    (
        "curved",
        "n^2 + 1 | n^3 + 1 | n^2 | n * (n + 1) | triangle(n) | 6 * n^2 + 6 | n^2 - 1 | n^3 + 2 | (2 * n + 1) * (n^2 + n + 1)
        | 40000 - n^2 | (n - 50)^2 + {small} | 4 * n^2 + 4 * n + 1 | (n^2 + n + 2) // 2 | n^4 + 4 | {small} * n^2 + {small} * n + 9",
        "",
    ),
    ("arguments", "1..300 | 2..200 | 0..50 | -70..130 | 97..97 | 190..260 | 30000..30100 | primes <= 500", ""),
    (
        "value_sieve",
        "{sink} [max(factor({curved})) {outer} for n in {arguments}] | {sink} [{known}({curved}) {outer} for n in {arguments}]
        | {sink} [factor({curved}) {outer} for n in {arguments} if {periodic}] | sum [tau({curved}) + tau(n) {outer} for n in {arguments}]",
        "",
    ),
];

/// Spellings that have to be read, and not merely left to the loop.
pub fn classics() -> impl Iterator<Item = String> {
    let items = "totient(2 * n); sum(proper(n)); sigma(2, n) - n; phi(n); pillai(n); chi(n) * tau(n^2); legendre(n)
        2^count(factor n); (-1)^omega(n); 3^valuation(n, 2); n // 2^valuation(n, 2); abs(moebius(n)); gcd(n, 12)
        product [e + 1 for p, e in tally(factor n)]; product [times(n, p) for p in unique(factor n)]
        product [(p^(e + 1) - 1) / (p - 1) for p, e in tally(factor n)]; sum [n // p for p in factor n]
        product [count [q for q in factor n if q == p] for p in unique(factor n)]
        count [p for p in unique(factor n) if p % 4 == 1]; sum [p^2 for p in divisors n if isprime p]
        sum [moebius(d) * (n // d)^2 for d in divisors n]; sum [d for d in divisors n if gcd(d, n // d) == 1]
        sum [gcd(d, n / d) for d in divisors n]; max [d for d in divisors n if issquare(d)]
        max [d for d in divisors n if n % d^2 == 0]; max [d for d in divisors n if d % 2 == 1]
        sum [(-1)^((d - 1) // 2) for d in divisors n if d % 2 == 1]; sum [d for d in 1..n // 2 if n % d == 0]
        count [j for j in 1..n if gcd(j, n) == 1]; sum [moebius(d) * tau(n // d^2) for d in divisors n if n % d^2 == 0]
        sum [sum [c for c in divisors d] for d in divisors n]; n * sum [moebius(d) / d for d in divisors n]
        (tau(n^2) + 1) / 2; totient(n) / 6";
    let conditions = "squarefree(n); issquare(n); rad(n) == n; gcd(n, 6) == 1 and moebius(n) == 1; tau(n) % 2 == 1
        n % 4 == 1 and squarefree(n); all [e >= 2 for p, e in tally(factor n)]; all [p % 4 == 1 for p in factor n]
        all [n % (d * d) != 0 for d in 2..isqrt(n)]; n > 1 and max [e for p, e in tally(factor n)] <= 2
        count(factor n) % 2 == 0; omega(n) == count(factor n); any [p % 3 == 2 and e % 2 == 1 for p, e in tally(factor n)]
        all [n % p^2 != 0 for p in primes <= isqrt(n)]; sigma(1, n) % 3 == 0; iroot(n, 3)^3 == n
        factor n == unique(factor n); count [p for p, e in tally(factor n) if e >= 2] == 2
        count [p for p in primes < 12 if n % p == 0] >= 2; tau(n) == 6; factor n == [n]; gcd(n, 210^9) == 1; tau(2 * n) != 12
        product [2 * e + 1 for p, e in tally(factor n) if p % 3 == 2] == 15";
    let queries =
        |texts: &'static str, query: fn(&str) -> String| texts.split([';', '\n']).map(query);
    let sums = queries(items, |item| format!("sum [{item} for n in 1..200]"));
    sums.chain(queries(conditions, |it| format!("sum [n for n in 1..200 if {it}]")))
}
