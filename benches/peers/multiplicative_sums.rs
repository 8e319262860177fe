//! Sums and counts in one variable, typed as they are defined.

use crate::rows::{Row, peer, primeplay};

pub fn rows() -> Vec<Row> {
    let row = |ours, answer, target| {
        Row::new(ours, peer("primecount", "1e16"), target).known(answer).memory(300.0)
    };
    let against = |ours, answer, other, target| {
        Row::new(ours, primeplay(other), target).known(answer).memory(300.0)
    };
    let (mertens, totients) =
        ("sum [moebius(n) for n in 1..1e14]", "sum [totient(n) for n in 1..1e13]");
    let largest = against("sum [moebius(n) for n in 1..1e16]", "-3195437", mertens, 5.5 * 5.5);
    vec![
        row(mertens, "-875575", 0.5),
        row(totients, "30396355092702898919527444", 0.5),
        row("count [n for n in 1..1e18 if moebius(n) != 0]", "607927101854022750", 0.1),
        row("sum [count divisors n for n in 1..1e18]", "41600963003695964400", 0.1),
        row("sum [2^count(factor n) for n in 1..1e14]", "28874142998632109", 0.25),
        row("count [n for n in 1..1e14 if count factor n == 2]", "11715902308080", 0.4),
        row("count [n for n in 2..1e13 if min factor n >= 1000]", "809692470931", 0.04),
        row("sum [max factor k^3 + 1 for k in 1..2e6]", "269533451412884183", 0.5),
        against(mertens, "-875575", "sum [moebius(n) for n in 1..1e13]", 5.5),
        against(totients, "30396355092702898919527444", "sum [totient(n) for n in 1..1e12]", 5.5),
        // 512 MiB is 536.9 MB.
        Row { is_long: true, ..largest.memory(536.9) },
    ]
}
