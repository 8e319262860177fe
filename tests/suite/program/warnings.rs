//! Input that runs, but seldom means what was meant.

use super::piped;

#[test]
fn a_warning_offers_two_spellings_and_changes_no_outcome() {
    for (text, meant, kept, [as_typed, as_meant]) in [
        (
            "sum primes < 2e6 % 1000",
            "sum(primes < 2e6) % 1000",
            "sum(primes < 2e6 % 1000)",
            ["0", "922"],
        ),
        ("nth prime 10 % 4", "nth prime(10) % 4", "nth prime(10 % 4)", ["3", "1"]),
        (
            "sum first 3 primes > 12 % 10",
            "sum(first 3 primes > 12) % 10",
            "sum(first 3 primes > 12 % 10)",
            ["15", "9"],
        ),
        (
            "count primes <= 10^2 / 10^2",
            "count(primes <= 10^2) / 10^2",
            "count(primes <= 10^2 / 10^2)",
            ["0", "0.25"],
        ),
        ("5!=120", "factorial(5) == 120", "5 != 120", ["true", "true"]),
        ("[1,3..5]", "[n for n in 1..5 if n % 2 == 1]", "[1, (3..5)]", ["1\n3\t4\t5", "1\n3\n5"]),
    ] {
        let ran = piped(&[], text);
        assert_eq!((ran.status, ran.stdout.trim_end()), (Some(0), as_typed));
        assert_eq!(ran.stderr.matches("warning: ").count(), 1, "{ran:?}");
        assert!(
            ran.stderr.contains(&format!("`{meant}`")) && ran.stderr.contains(&format!("`{kept}`")),
            "{ran:?}"
        );
        assert_eq!(piped(&[], kept).success().trim_end(), as_typed);
        assert_eq!(piped(&[], meant).success().trim_end(), as_meant);
    }
    let ran = piped(&[], "print isprime 1,299,709");
    assert!(ran.stderr.contains("`1_299_709`") && ran.stdout == "false 299 709\n", "{ran:?}");
}

#[test]
fn a_place_warns_once_and_on_stderr_in_every_mode() {
    let script = "f(n) = n * (nth prime 9 % 4)\n[f(1) for n in 1..3]\nf(1)";
    for flags in [&[][..], &["--json"], &["--echo"]] {
        let ran = piped(flags, script);
        assert!(
            ran.stderr.starts_with("<stdin>:1:25: warning: ") && !ran.stdout.contains("warning"),
            "{ran:?}"
        );
        assert_eq!(ran.stderr.matches("warning").count(), 1);
    }
}

#[test]
fn what_reads_as_it_runs_gets_no_warning() {
    piped(
        &[],
        "n = 7; xs = [1]; isprime 17 % 10; factor 17 % 10; sum [1, 2] % 2; sum(1..9 % 4); sum [1..9 % 4]
        count primes <= n / 2; n%2!=0; 5≠120; 5 != 120; print 1, 299; print 1000,299; print 0.5,299
        [xs, 1..2]; [1..2, 3..4]; [1, 2, 3..4]; first 1 primes > 9 % 4",
    )
    .success();
}
