//! Sums over several variables, typed as they are defined.

use crate::rows::{Row, peer, primeplay};

pub fn rows() -> Vec<Row> {
    let row = |ours, answer, target| {
        Row::new(ours, peer("primecount", "1e16"), target).known(answer).memory(300.0)
    };
    // A spelling with an inner loop should cost about as much as one without.
    let spelling = |ours, other| Row::new(ours, primeplay(other), 3.0);
    vec![
        row(
            "N = 1e12; count [1 for a in 1..N for b in 1..N if gcd(a, b) == 1]",
            "607927101854119608051819",
            0.15,
        ),
        row(
            "N = 1e10; sum [gcd(a, b) for a in 1..N for b in 1..N]",
            "1424238014356113107832",
            0.15,
        ),
        row(
            "N = 1e12; count [1 for a in 1..N for b in 1..N for c in 1..N if a*b*c <= N]",
            "402439152166882",
            0.5,
        ),
        row(
            "r = 1e9; count [1 for x in -r..r for y in -r..r if x^2 + y^2 <= r^2]",
            "3141592653589764829",
            0.05,
        ),
        row(
            "N = 1e14; count [1 for p in primes <= N for q in primes p..N if p*q <= N]",
            "11715902308080",
            1.5,
        ),
        row(
            "N = 1e11; sum [sum divisors (i*j) for i in 1..N for j in 1..N] % 1e9",
            "968697378",
            1.0,
        ),
        row(
            "sum [n for n in 1..64e6 - 1 for s in [sum [d^2 for d in divisors n]] if isqrt(s)^2 == s]",
            "1922364685",
            1.0,
        ),
        spelling(
            "count [n for n in 2..1e14 if all [n % d != 0 for d in 2..isqrt(n)]]",
            "count primes <= 1e14",
        ),
        spelling(
            "max [count [d for d in 1..n if n % d == 0] for n in 1..1e7]",
            "max [count [d for d in divisors n] for n in 1..1e7]",
        ),
        spelling("sum [a*b for a in 1..1e6 for b in 1..1e4]", "sum(1..1e6) * sum(1..1e4)"),
        spelling(
            "sum [sum [d for d in divisors n if d < n] for n in 1..1e7]",
            "sum [sum(divisors n) - n for n in 1..1e7]",
        ),
    ]
}
