//! Recurrences, towers, searches from one end and the like, at sizes that no plain loop would reach.
//! The values come from other methods: powers of matrices, periods and exact integers.

use super::check::{output, prints, refuses};

#[test]
fn a_linear_recurrence_is_read_from_its_definition() {
    prints(
        "fib(n) = n if n < 2 else fib(n - 1) + fib(n - 2); fib(1e18) % 1000000007 => 209783453
        f(n) = 0 if n == 0 else 1 if n in [1, 2] else (f(n - 2) + f(n - 1)) % 1000000007; f(1e18) => 209783453
        f(m, n) = n if n <= 1 else f(m, n - 1) % m + f(m, n - 2) % m; f(1e9 + 7, 1e18) % (1e9 + 7) => 209783453
        t(n) = n // 2 if n < 3 else sum [t(n - j) for j in 1..3]; t(1e18) % 1e12 => 383011856384
        h(n) = 2 * h(n - 1) + n if n > 0 else 0; h(1e18) % 1000000007 => 438952462
        s(n) = 0 if n == 0 else s(n - 1) + n^2; s(1e30) == sum [k^2 for k in 1..1e30] => true
        g(n) = 1 if n < 2000 else g(n - 2000) + g(n - 1999); g(1e18) % 20092010 => 12747994
        d(n) = 1 if n == 0 else 3 * d(n - 2); d(2e18) % 1009 == 3^1e18 % 1009 => true
        fib(n) = n if n < 2 else fib(n - 1) + fib(n - 2); [fib(4e5)][1] % 1e9 == fib(4e5) % 1e9 => true",
    );
    refuses(
        "fib(n) = n if n < 2 else fib(n - 1) + fib(n - 2)",
        "fib(1e18) => at most 1,000,000 digits",
    );
}

#[test]
fn a_series_of_recurrent_terms_is_summed_under_a_modulus() {
    let fib = "fib(n) = n if n < 2 else fib(n - 1) + fib(n - 2)";
    prints(&format!(
        "{fib}; sum [fib(k) for k in 1..1e18] % 1000000007 => 889840848
        {fib}; sum [fib(k)^2 for k in 0..1e18] % 1000000007 => 772414879
        {fib}; sum [k * fib(k) for k in 1..1e18] % 1000000007 => 32303064
        {fib}; sum [fib(2 * k - 1) for k in 1..1e18] % 1000000007 => 700290221
        {fib}; sum [sum [fib(i) * x^i for i in 0..1e15] for x in 0..100] % factorial(15) => 252541322550",
    ));
}

#[test]
fn a_recurrence_keeps_the_error_of_a_call_whose_value_is_not_used() {
    refuses(
        "one(x) = 1; q(n) = 6 / (n + 3) if n < 0 else one(q(n - 5)) + q(n - 1)",
        "q(3000) => division by zero",
    );
}

#[test]
fn trial_division_is_done_by_factoring() {
    prints(
        "N = 600851475143; max [p for p in 1..N if isprime p and N % p == 0] => 6857
        first [d for d in 2.. if 1000000016000000063 % d == 0] => 1000000007
        first [t for n in 1.. for t in [n * (n + 1) / 2] if count [d for d in 1..t if t % d == 0] > 500] => 76576500
        t(n) = n * (n + 1) / 2; first [t(n) for n in 1.. if count [d for d in 1..t(n) if t(n) % d == 0] > 500] => 76576500
        f(n) = n^2 + 1; [d for d in 1..1e18 if f(2^16) % d == 0] => 1 641 6700417 4294967297
        count [d for d in 1..1e5 if d > 2e5 and nth prime(1e18) % d == 0] => 0
        [n for n in 1..1e5 if sum [d for d in 1..n - 1 if n % d == 0] == n] => 6 28 496 8128
        count [n for n in 2..1e11 if all [n % d != 0 for d in 2..isqrt(n)]] => 4118054813
        count [n for n in 2..1e11 if not any [n % d == 0 for d in 2..sqrt(n) + 1]] => 4118054812
        count [n for n in 1..1e9 if count [d for d in 1..n if n % d == 0] == 2] => 50847534
        count [n for n in 2..1e10 if all [n % p > 0 for p in primes < 1000]] == count [n for n in 2..1e10 if min factor n > 1000] => true",
    );
    refuses("N = 1e12", "[d for d in 0..N if N % d == 0] => division by zero");
}

#[test]
fn a_modulus_reaches_exponents_quotients_and_binomials() {
    prints(
        "3^3^3^3^3 % 10^10 => 9660355387
        up(k) = 1 if k == 0 else 1777^up(k - 1); up(1855) % 1e8 => 95962097
        fib(n) = n if n < 2 else fib(n - 1) + fib(n - 2); 2^fib(1e18) % 1000000007 => 795920585
        ((10^(10^9) - 1) / 9) % 1000003 => 705141
        (10^(10^9) - 1) // 9 % 1000003 => 705141
        g(n) = 1 if n == 0 else n * g(n - 1) % 1009 + 7^(10^9 + n); g(90000) % 13 => 3
        last(digits(7^(10^18 + 3))) => 3
        binomial(1e18, 50) % 1e18 => 980000000000000000
        binomial(20000, 7000) % 1e30 => 717580812391667989930937158400
        binomial(40000, 20000) / 20001 % 1000000007 => 524673303
        binomial(2 * 7^20, 7^20) % 343 => 2
        factorial(1e10) % 1e12 + factorial(1e12) % (999999999989 * 1000003) => 0
        factorial(999999999987) % 999999999989 => 1
        sum [k^1000 for k in 1..1e18] % 79784 => 53032
        sum [(10^k - 1) / 9 for k in 1..1e18] % 1e9 => 123456790
        sum [k * 2^(1e18 - k) for k in 1..1e18] % 1000000007 => 438952462
        x = 1; sum [k * x^k for k in 1..1e18] % 1000000007 => 1225
        sum [2^k for k in 1..1e18] % 1e9 => 574218750
        sum [k * powmod(3, k, 1000000007) for k in 1..1e18] % 1000000007 => 920993570
        sum [(5^k - 1)^2 for k in 1..1e18 if k % 2 == 1] % 1000000007 => 570343744
        sum [n * (n + 1) / 2 % 1000000007 for n in 1..1e18] % 1000000007 => 20825
        sum [a * b % 1009 for a in 1..1e12 for b in 1..a] % 1009 == sum [a * b for a in 1..1e12 for b in 1..a] % 1009 => true
        all [k * powmod(k, -1, 1000000007) % 1000000007 == 1 for k in -5000..5000 if k != 0] => true",
    );
}

#[test]
fn a_search_starts_where_its_answer_is() {
    prints(
        "max [n for n in 1..1e15 if isprime n] => 999999999999989
        min [-n for n in 1..1e18 if isprime n] => -999999999999999989
        last [n for n in 1..1e18 if n * n < 1e20] => 9999999999
        min [p for p in primes <= 1e18 if p % 4 == 1] => 5
        any [p > 1e15 for p in primes] => true
        min factor 1000003 * next prime(1e99) * next prime(3e99) => 1000003
        f(q) = first [n for n in 1..1e13 if n % 100 == 19 and n % q == 0]; sum [f(10 * j + 1) for j in 100000..101999] => 109080318000
        count [p for p in primes <= 1e7 if next prime(p) == p + 2] => 58980
        count [n for n in 1..1e18 if last(digits(n)) == 7] => 100000000000000000
        count [n for n in 1..1e18 if n <= sum [totient(k) for k in 1..1e4]] => 30397486",
    );
    refuses(
        "",
        "count [p for p in primes <= 1e25] => serve the primes up to
        sum [n for n in 1..1e25 if isprime n] => serve the primes up to
        max [n for n in 1..1e15 if 1 // (n - 5) < 2] => division by zero",
    );
}

#[test]
fn explain_tells_of_them() {
    for (query, expected) in [
        (
            "f(n) = 1 if n < 2 else f(n - 1) + f(n - 2); explain f(1e18) % 7",
            "recurrence of order 2",
        ),
        ("explain max [n for n in 1..1e15 if isprime n]", "from the high end"),
        ("explain sum [k^1000 for k in 1..1e18] % 1009", "Interpolation"),
        ("explain sum [k * 3^k for k in 1..1e18] % 1009", "Series"),
        ("explain 3^3^3^3^3 % 1000", "Tower"),
        ("explain binomial(1e9, 1e8) % 1009", "Lucas"),
        ("explain [n for n in 1..1e5 if n <= sum [totient(k) for k in 1..1e4]]", "once"),
        ("explain sum [d for d in 1..1e18 if gcd(d, 720720) == d]", "about 240 items"),
        (
            "explain count [d for d in 1..factorial(23) if factorial(23) % d == 0]",
            "about 190,000 items",
        ),
        ("explain nth prime 1e15", "Work: about"),
        ("explain count twin primes <= 1e12", "Work: about"),
    ] {
        let told = output(query);
        assert!(told.contains(expected), "{query}: {told}");
    }
    assert!(!output("N = sqrt(2); explain sum [N for n in 1..1e9]").contains("covers `N`"));
}
