//! The working of `isprime`: a factor or a witness, or the test that a prime has passed.

use dashu_int::IBig;

use super::wording::{TRIAL_LIMIT, brief, charge_step, trial_primes};
use crate::app::working::{Part, Steps, Working};
use crate::base::error::Result;
use crate::lang::builtins::power_modulo;
use crate::lang::value::{Number, Value};
use crate::lang::workspace::Workspace;
use crate::math::primality::{Test, is_prime_big, test_for};

pub fn isprime(work: &mut Workspace, arguments: &[Number]) -> Result<Working> {
    let (n, mut parts) = (&arguments[0], Vec::new());
    let is_prime = decide(work, n, &mut parts)?;
    Ok(Working { of: "isprime", parts, value: Some(Value::Bool(is_prime)) })
}

fn decide(work: &mut Workspace, number: &Number, parts: &mut Vec<Part>) -> Result<bool> {
    let (n, shown) = (&number.floor(), number.brief());
    let verdict = if *n < IBig::from(2) {
        (false, format!("The least prime is 2, so {shown} is not prime."))
    } else if let Some(factor) = trial_division(work, n, parts)? {
        (false, format!("{shown} = {factor} * {}, so it is not prime.", brief(&(n / factor))))
    } else if *n <= IBig::from(TRIAL_LIMIT.pow(2)) {
        let reason = "A number that is not prime has a prime factor no larger than its square root";
        (true, format!("{reason}, so {shown} is prime. This is a proof."))
    } else if is_prime_big(&number.magnitude(), work.control)? {
        (true, passed_test(test_for(&number.magnitude()), &shown))
    } else {
        let base = witness(work, n, parts)?;
        (
            false,
            format!(
                "So {base} is a witness that {shown} is not prime. This is a proof, though it gives no factor."
            ),
        )
    };
    parts.push(Part::plain(verdict.1));
    Ok(verdict.0)
}

/// Returns the least prime factor, if it is small and is not `n` itself.
fn trial_division(work: &mut Workspace, n: &IBig, parts: &mut Vec<Part>) -> Result<Option<u64>> {
    let (mut steps, mut factor) = (Steps::default(), None);
    for prime in trial_primes().take_while(|prime| IBig::from(prime * prime) <= *n) {
        charge_step(work, n)?;
        let remainder = n % IBig::from(prime);
        factor = remainder.is_zero().then_some(prime);
        steps.push((prime, remainder));
        if factor.is_some() {
            break;
        }
    }
    let shown = brief(n);
    let word =
        |(prime, remainder)| format!("{shown} = {} * {prime} + {remainder}", brief(&(n / prime)));
    parts.push(match u64::try_from(n).map(u64::isqrt) {
        Ok(1) => Part::plain(format!("There is no prime up to the square root of {shown}.")),
        Ok(root @ ..=TRIAL_LIMIT) => steps.under(
            format!("Trial division, by each prime up to {root}, the square root rounded down."),
            word,
        ),
        _ if factor.is_some() => steps.under("Trial division, by each prime in turn.", word),
        _ => Part::plain(format!("No prime up to {TRIAL_LIMIT} divides {shown}.")),
    });
    Ok(factor)
}

fn passed_test(test: Test, n: &str) -> String {
    let baillie_psw =
        "It passes the Baillie-PSW test: a Miller-Rabin test to base 2, and then a Lucas test.";
    match test {
        Test::ThreeBases => format!(
            "It passes the Miller-Rabin test to the bases 2, 7 and 61. No composite number below 2^32 does, so {n} is prime. This is a proof."
        ),
        Test::CheckedBailliePsw => format!(
            "{baillie_psw} No composite number below 2^64 does, so {n} is prime. This is a proof."
        ),
        Test::LucasLehmer => format!(
            "It has the form 2^p - 1, and passes the Lucas-Lehmer test: starting from 4, square and subtract 2, p - 2 times, and it divides the result. So {n} is prime. This is a proof."
        ),
        Test::BailliePsw => format!(
            "{baillie_psw} No composite number is known to pass, so {n} is almost certainly prime. This is not a proof."
        ),
    }
}

/// Finds the least base for which an odd composite fails the Miller-Rabin test. At least three
/// bases in four are such witnesses.
fn witness(work: &mut Workspace, n: &IBig, parts: &mut Vec<Part>) -> Result<u64> {
    let minus_one: IBig = n - 1;
    let twos = minus_one.trailing_zeros().unwrap_or(0);
    let odd = &minus_one >> twos;
    let mut base = 1u64;
    let steps = 'bases: loop {
        base += 1;
        let mut power =
            power_modulo(work, &base.into(), &odd.clone().into(), &n.clone().into())?.floor();
        let mut steps = Steps::default();
        for doublings in 0..twos {
            if power == minus_one || doublings == 0 && power.is_one() {
                continue 'bases;
            }
            charge_step(work, n)?;
            let square = &power * &power % n;
            steps.push((doublings, std::mem::replace(&mut power, square)));
        }
        break steps;
    };
    let text = format!(
        "The Miller-Rabin test. Call the number n, and write n - 1 = 2^{twos} * d, with d = {}. If n were prime, then modulo n the first power below would be 1, or one of them would be n - 1.",
        brief(&odd)
    );
    parts.push(steps.under(text, |(doublings, power)| match doublings {
        0 => format!("{base}^d ≡ {}", brief(&power)),
        _ => format!("{base}^(2^{doublings} * d) ≡ {}", brief(&power)),
    }));
    Ok(base)
}
