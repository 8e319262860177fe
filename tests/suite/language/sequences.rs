//! Lists, ranges, primes and comprehensions.

use super::check::{prints, refuses};

#[test]
fn ranges_include_both_ends_and_round_inward() {
    prints(
        "3..5; 3..=4; [6..7] => 3 4 5 3 4 6 7
        5..4 =>
        -2.5..0.5 => -2 -1 0
        2^63 - 1..2^63 => 9223372036854775807 9223372036854775808
        x = 1..1e30; count x => 1000000000000000000000000000000",
    );
}

#[test]
fn primes_take_a_range_or_one_bound() {
    prints(
        "primes 5..13 => 5 7 11 13
        primes < 7; primes <= 7 => 2 3 5 2 3 5 7
        first primes > 7; first primes >= 7 => 11 7
        primes < 7.5; first primes > 6.5 => 2 3 5 7 7
        primes -9..2; primes <= -9; first primes > -9 => 2 2
        [primes < 4] => 2 3
        x = 8..12; primes x => 11
        twin primes <= 17 => 3 5 11 17
        last 2 twin primes < 100 => 59 71
        x = primes > 20; first 2 x => 23 29",
    );
}

#[test]
fn comprehensions_are_lazy_and_nest() {
    prints(
        "[[a, b] for a in 1..3 if a != 2 for b in a..3] => 1|1 1|2 1|3 3|3
        [t for n in 1..4 for t in [n * n] if t > 4] => 9 16
        [sum t for n in 18..19 for t in [digits(n)]] => 9 10
        n = 5; [n for n in 1..2]; n => 1 2 5
        first 2 [p for p in primes if p % 10 == 9] => 19 29
        first 3 unique([p % 4 for p in primes]) => 2 3 1
        first [6 / n for n in [3, 0]] => 2
        [n^2 for n in 3037000499..3037000500] => 9223372030926249001 9223372037000250000
        k = 2; x = [k * n for n in 1..2]; k = 9; x => 2 4",
    );
}

#[test]
fn rows_order_from_the_left_and_sequences_compare_by_item() {
    prints(
        "sort([[2, 1], [1, 5], [1]]) => 1 1|5 2|1
        max [[1, 9], [2, 0]] => 2 0
        [1..2, factor 12] => 1|2 2|2|3
        sort([2, 0.5, -2^70, 1]) => -1180591620717411303424 0.5 1 2
        unique([2, 1, 0.5 * 4, 1]) => 2 1
        primes < 8 == [2, 3, 5, 7] => true
        1..3 != [1, 2]; 5..1 == [] => true true
        primes 8..1e15 == primes 10..1e15 => true",
    );
}

#[test]
fn whatever_needs_the_end_of_an_endless_sequence_is_refused() {
    refuses(
        "all = primes",
        "sum primes => endless
        count twin primes > 5 => endless
        min all => endless
        last 2 all => endless
        sort(all) => endless
        gcd(all) => endless
        product [p for n in 1..2 for p in all] => endless
        x = unique(all) => endless
        [all, 1] => endless
        all == all => endless
        winner all => endless
        dice all => endless",
    );
}

#[test]
fn a_sequence_of_the_wrong_shape_is_refused() {
    refuses(
        "",
        "[1] < [2] => only with `==` or `!=`
        [1] == 1 => cannot compare
        [[[1]]] => a row is flat
        sort([1, true]) => cannot compare
        sum [[1], [2]] => found a row
        max [] => empty
        [n for n in 5] => expected a sequence
        primes [4, 5] => needs a range",
    );
}

#[test]
fn a_sequence_knows_its_length_and_its_ends_where_it_can() {
    prints(
        "min first 1e17 primes; count first 1e30 primes => 2 1000000000000000000000000000000
        first last 1e8 primes <= 1e12; count last 1e8 primes <= 1e12 => 997237000457 100000000
        last 3 primes <= 1e18; count last 1e9 primes 1e18..1e18 + 100 => 999999999999999877 999999999999999967 999999999999999989 4
        first last 1000 primes <= 1e18; count first 1e17 primes <= 100 => 999999999999957613 25
        (primes <= 10) == (1..1e9); (primes <= 1e18) == (twin primes <= 1e18); (primes < 4) == (2..3) => false false true
        [n for n in 1..1e9] == [n for n in 1..3]; [n for n in 1..3000] == [n for n in 1..3000] => false true
        max divisors factorial(100) == factorial(100); min divisors factorial(100) => true 1",
    );
}
