//! Input with two readings, and the fixes offered for common slips.

use super::check::{Session, refuses, rows};

#[test]
fn ambiguous_input_is_refused_with_spellings_that_run() {
    let table = "
        3,2 => `3.2` or `[3, 2]`
        1,500 => `1500` or `1.5`
        1000,000 => `1000000` or `1000`
        1,5e10 => `1.5e10` or `[1, 5e10]`
        1.000.000 => `1000000`
        007 => `7`
        primes <= 10.000 => `10000` or `10`
        1..31.623 => `31623` or `31.6230`
        1 < 2 < 3 => `1 < 2 and 2 < 3`
        primes 30 => `primes <= 30` or `first 30 primes`
        twin primes 2 + 3 => `twin primes <= 2 + 3` or `first (2 + 3) twin primes`
        primes > 10 < 30 => `primes 11..29`
        primes > 1.5 < 7.5 => `primes 2..7`
        next prime 7 - 7 => `next prime(7) - 7` or `next prime(7 - 7)`
        nth prime 5 + 1 => `nth prime(5) + 1` or `nth prime(5 + 1)`
        sum 1..9 - sum 1..2 => `sum(1..9) - sum(1..2)` or `sum(1..9 - sum(1..2))`
        sum digits(12) / count digits(12) => `sum(digits(12)) / count(digits(12))`
        sum 1..2 + sum 1..3 + sum 1..4 => `sum(1..3) + sum(1..4)` or `sum(1..3 + sum(1..4))`
        next prime 10,000 + 1 => `next prime(10_000) + 1` or `next prime(10_000 + 1)`
        1 < 2 < 3 < 4 => `1 < 2 and 2 < 3 and 3 < 4`
        primes > 13 / 2 < 9 => `primes floor(13 / 2) + 1..8`
        first 3 -5..5 => `first 3 (-5..5)` or `first 3 - 5..5`";
    let mut session = Session::default();
    for (text, spellings) in rows(table) {
        let error = session.error(text);
        assert!(error.ends_with(&format!("help: write {spellings}")), "{error}");
        for spelling in spellings.split('`').skip(1).step_by(2) {
            session.output(spelling);
        }
    }
}

#[test]
fn a_slip_gets_its_fix() {
    refuses(
        "total = 1",
        "[1,000] => write `1000` for one number, or `0` for another item
        2 000 000 => write `2000000`
        prmes 3..100 => did you mean `primes`?
        totl + 1 => did you mean `total`?
        sqrt 4 => touches its name
        len([1]) => write `count([1])`
        5! => write `factorial(5)`
        2total => write `2 * total`
        total += 1 => write `total = total + 1`
        1 = 1 => write `==`
        true && true => write `true and true`
        {1, 2} => write `[1, 2]`
        3..= => both ends included
        3..<5 => both ends included
        1..9..2 => no step
        [n if n > 1 for n in 1..3] => `if` comes after `for`
        sum (1..2) + 1 => `sum(xs) + 1`
        (1 + 2 => never closed
        print \"a => never closed
        print 'a' => double quotes
        1 + status => is a command
        fire(45, 2) => `fire 45 2`",
    );
}

#[test]
fn a_failed_assertion_on_long_sequences_names_the_first_difference() {
    refuses(
        "",
        "assert primes 3..100 == sort([n for n in 3..100 if isprime n or n == 91]) => position 24, where the left has 97 and the right has 91
        assert 1..1000 == 1..999 => position 1000, where the left has 1000 and the right has ended
        assert [2] == 1..1e18 => position 1, where the left has 2 and the right has 1
        assert [n + n // 30 + 0 // (35 - n) for n in 1..99] == 1..99 => position 30, where the left has 31
        assert [1, 2] == [1, 3] => the left side is [1, 2] and the right side is [1, 3]",
    );
}
