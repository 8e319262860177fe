//! The working that `explain` shows, and the labels of `assert`.

use serde_json::{Value, json};

use super::check::{Session, output, refuses, rows, transcript};

fn objects(script: &str) -> Vec<Value> {
    transcript(&["--json"], script).lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn working_says_what_a_textbook_would() {
    let cases = "
        gcd(252, 198) => 252 = 1 * 198 + 54 198 = 3 * 54 + 36
        gcd(252, 198) => gcd(252, 198) = 18 = 4 * 252 - 5 * 198
        gcd([-12, 18]) => = 6 = 1 * (-12) + 1 * 18
        gcd(0, 5) => = 5 = 0 * 0 + 1 * 5
        gcd(12, 18, 27) => gcd(6, 27) = 3
        powmod(65, 17, 3233) => 65^16 ≡ 1547 * 1547 ≡ 789 65^17 ≡ 789 * 65 ≡ 2790
        powmod(17, -1, 3120) => the inverse is -367 + 3120 = 2753
        isprime 1 => 1 is not prime
        isprime 91 => 91 = 7 * 13, so it is not prime
        (isprime 97) => 97 is prime. This is a proof
        isprime 2^32 + 1 => ... 100 more steps ...
        isprime 2^67 - 1 => 3 is a witness
        isprime 3825123056546413051 => 37 is a witness
        isprime 2^31 - 1 => the bases 2, 7 and 61
        isprime 2^61 - 1 => below 2^64 does, so 2305843009213693951 is prime. This is a proof
        isprime 2^127 - 1 => Lucas-Lehmer
        isprime 10^30 + 57 => This is not a proof
        isprime product [p for p in primes <= 13] + 1 => 30031 = 59 * 509
        factor 360 => 15 = 3 * 5 360 = 2^3 * 3^2 * 5
        factor 2^100000 => 8 = 2 * 4 4 = 2 * 2
        factor 2 * (10^30 + 57) => that is not a proof
        totient(360) => totient(360) = 4 * 6 * 4 = 96
        primes <= 100 => 7 crosses out 49, 56, 63, ..., 98
        primes 90..100 => 7 crosses out 91, 98
        primes 2^64 - 1..10 => from p^2 on. No other prime has such a multiple
        primes > 1e30 => sieve of Eratosthenes
        gcd(4, 6) + 1 => no loop here
        factor sum [powmod(2, n, n) for n in 1..1e13] => for n in 1..1e13";
    for (expression, expected) in rows(cases) {
        let working = output(&format!("explain {expression}"));
        let words = working.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(words.contains(expected) && working.lines().count() < 30, "{working}");
    }
    assert!(output("gcd(a, b) = a; explain gcd(4, 6)").contains("no loop here"));
}

/// Each step is an equation in the language itself, so the evaluator can check it.
#[test]
fn every_step_is_true_and_the_result_is_that_of_the_function() {
    let mut expressions = Vec::new();
    for a in [-35, -1, 0, 1, 2, 12, 89, 144, 561, 9973 * 9973, 10007 * 10009_i64] {
        expressions.push(format!("isprime({a})"));
        expressions.extend([-21, 0, 1, 55, 1 << 40].map(|b: i64| format!("gcd({a}, {b})")));
        expressions.extend(
            [-6, -1, 0, 1, 13, 1000]
                .map(|e| format!("powmod({a}, {e}, 101)"))
                .into_iter()
                .filter(|_| a != 0),
        );
        expressions.extend((a > 0).then(|| format!("totient({a})")));
    }
    let script: String = expressions.iter().map(|it| format!("explain {it}\n{it}\n")).collect();
    let (objects, mut session, mut checked) = (objects(&script), Session::default(), 0);
    assert_eq!(objects.len(), 2 * expressions.len());
    for [plan, value] in objects.as_chunks().0 {
        assert_eq!((&plan["kind"], &plan["loops"]), (&json!("plan"), &json!([])));
        assert_eq!(plan["working"]["value"], value["value"], "{plan}");
        for part in plan["working"]["parts"].as_array().unwrap() {
            let steps = part["steps"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
            let result = part["text"].as_str().filter(|text| text.starts_with("gcd("));
            // A witness's steps name d, and so are no equations.
            for step in steps
                .chain(result)
                .filter(|it| !it.starts_with("...") && !it.contains("d ") && !it.contains("d)"))
            {
                let reduce = if step.contains('≡') { " % 101" } else { "" };
                let sides = step.split(['=', '≡']).map(|side| format!("({side}){reduce}"));
                let sides = sides.collect::<Vec<_>>().join(", ");
                assert_eq!(session.output(&format!("count unique([{sides}])")), "1", "{step}");
                checked += 1;
            }
        }
    }
    assert!(checked > 500, "{checked}");
}

#[test]
fn working_refuses_what_the_function_does() {
    refuses(
        "",
        "explain gcd(1.5, 2) => expected an integer
        explain powmod(2, -1, 4) => share the factor 2
        explain powmod(2, 1, 0) => 1 or more
        explain factor 0 => 1 or more",
    );
}

#[test]
fn an_error_gives_the_label_of_its_check() {
    assert_eq!(output(r#"assert 10,000 == 1e4, "Question 1""#), "");
    refuses(
        "",
        r#"assert 1 + 1 == 3, "Question 4" => assertion failed: Question 4: the left side is 2
        assert answer == 3, "Question 5" => Question 5: unknown name
        assert true, 5 => a label in double quotes"#,
    );
}

#[test]
fn json_reports_every_check_and_still_has_the_errors() {
    let objects = objects("assert 1 < 2\nassert 2 < 1, \"b\"\nassert answer, \"c\"");
    let found = objects.iter().map(|it| json!([it["kind"], it["label"], it["held"]]));
    let error = json!(["error", null, null]);
    let expected = json!([
        ["assert", null, true],
        ["assert", "b", false],
        error,
        ["assert", "c", false],
        error
    ]);
    assert_eq!((Value::from_iter(found), &objects[0]["condition"]), (expected, &json!("1 < 2")));
}
