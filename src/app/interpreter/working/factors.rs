//! The working of `factor` and `totient`.

use dashu_int::IBig;

use super::wording::{TRIAL_LIMIT, brief, charge_step, product};
use crate::app::working::{Part, Steps, Working};
use crate::base::error::Result;
use crate::lang::builtins::factorize;
use crate::lang::value::{Factorization, Number, Product, Value};
use crate::lang::workspace::Workspace;
use crate::math::primality::{Test, test_for};

fn prime_power((prime, times): &(Number, u32)) -> String {
    if *times == 1 { prime.brief() } else { format!("{}^{times}", prime.brief()) }
}

/// Writes `360 = 2^3 * 3^2 * 5`, for a number above 1.
fn equation(n: &Number, factors: &Factorization) -> String {
    format!("{} = {}", n.brief(), product(&factors.0, prime_power))
}

/// Returns a caveat if one of the factors is only a probable prime.
fn caveat(factors: &Factorization) -> Option<Part> {
    let mut primes = factors.0.iter().map(|(prime, _)| prime);
    let unproven = primes.rfind(|prime| test_for(&prime.magnitude()) == Test::BailliePsw)?;
    Some(Part::plain(format!(
        "{} passes the Baillie-PSW test, so it is almost certainly prime, but that is not a proof.",
        unproven.brief()
    )))
}

pub fn factor(work: &mut Workspace, arguments: &[Number]) -> Result<Working> {
    let (n, mut parts) = (&arguments[0], Vec::new());
    let factors = factorize(work, n)?;
    let primes: Vec<_> = factors.primes().collect();
    match primes[..] {
        [] => parts.push(Part::plain("1 has no prime factors: it is the product of none.")),
        [_] => {
            parts.push(Part::plain(format!(
                "{} is its own only prime factor, as `explain isprime` shows.",
                n.brief()
            )));
            parts.extend(caveat(&factors));
        }
        [.., second_largest, _] => {
            parts.push(repeated_division(&n.floor(), &primes));
            if *second_largest > TRIAL_LIMIT.into() {
                parts.push(Part::plain("Trial division is slow to find factors this large, so primeplay uses methods such as Pollard's rho, elliptic curves and the quadratic sieve."));
            }
            parts.extend(caveat(&factors));
            parts.push(Part::plain(equation(n, &factors)));
        }
    }
    let value = work.list_of(primes.into_iter().cloned().map(Value::Number))?;
    Ok(Working { of: "factor", parts, value: Some(Value::List(value)) })
}

/// Shows the division by each prime factor in turn.
fn repeated_division(n: &IBig, primes: &[&Number]) -> Part {
    let multiplied = |primes: &[&Number]| primes.iter().map(|it| it.floor()).product::<IBig>();
    let text = "Divide by the least prime that leaves no remainder, until a prime is left.";
    Steps::from_iter(0..primes.len() - 1).under(text, |done| {
        // Only the first and last few steps are shown, so one side of the split has few primes to
        // multiply.
        let (before, after) = primes.split_at(done);
        let left =
            if before.len() < after.len() { n / multiplied(before) } else { multiplied(after) };
        format!("{} = {} * {}", brief(&left), after[0].brief(), brief(&(&left / after[0].floor())))
    })
}

pub fn totient(work: &mut Workspace, arguments: &[Number]) -> Result<Working> {
    let n = &arguments[0];
    let factors = factorize(work, n)?;
    let (mut steps, mut totients, mut total) = (Steps::default(), Vec::new(), Product::default());
    for factor @ (prime, times) in &factors.0 {
        let multiples = prime.floor().pow(*times as usize - 1);
        let power = &multiples * prime.floor();
        let totient = &power - &multiples;
        charge_step(work, &power)?;
        total.multiply(totient.clone())?;
        totients.push(totient.clone());
        steps.push((factor, [power, multiples, totient]));
    }
    let total = total.finish()?;
    let meaning = "The totient of n counts the numbers from 1 to n that share no factor with n.";
    let mut parts = vec![Part::plain(meaning)];
    if !totients.is_empty() {
        let factored = match factors.0[..] {
            [(_, 1)] => format!("{} is prime", n.brief()),
            _ => equation(n, &factors),
        };
        let text = format!("{factored}. For a power of a prime, take away that prime's multiples.");
        parts.push(steps.under(text, |(factor, numbers)| {
            let [power, multiples, totient] = numbers.each_ref().map(brief);
            format!("totient({}) = {power} - {multiples} = {totient}", prime_power(factor))
        }));
    }
    parts.extend(caveat(&factors));
    let mut result = brief(&total);
    if totients.len() > 1 {
        parts.push(Part::plain("These powers share no factor, so their totients multiply."));
        result = format!("{} = {result}", product(&totients, brief));
    }
    parts.push(Part::plain(format!("totient({}) = {result}", n.brief())));
    Ok(Working { of: "totient", parts, value: Some(total.into()) })
}
