//! Sieves for the n at which some polynomials are all prime, and lists them or adds up their
//! weights.

use dashu_int::IBig;

use crate::base::control::{Control, Interrupt, Steps};
use crate::engine::plan::candidates::{Candidates, Listing};
use crate::engine::plan::method::{Limits, Method, Run, Task};
use crate::engine::plan::normal::Polynomial;
use crate::engine::plan::wording::{Wording, roughly};

/// Weighing one n takes this many nanoseconds for each degree of the weight.
const COST_TO_WEIGH: f64 = 25.0;

pub struct Sieved {
    sets: Vec<Candidates>,
    /// For a total, each set has a weight, which is a polynomial in the position in its class.
    weights: Option<Vec<Polynomial>>,
}

impl Method for Sieved {
    fn name() -> &'static str {
        "polynomial_sieve"
    }

    fn plan(task: Task, _: Limits) -> Option<Self> {
        match task {
            Task::Candidates(sets) if sets.iter().any(|set| !set.primes.is_empty()) => {
                Some(Self { sets: sets.to_vec(), weights: None })
            }
            Task::Primes(terms, _) => {
                let sets =
                    terms.iter().map(|it| Candidates::new(it.class.clone(), it.primes.clone()));
                let weights = terms.iter().map(|it| it.weight.of(&it.class.member()));
                Some(Self { sets: sets.collect::<Option<_>>()?, weights: Some(weights.collect()) })
            }
            _ => None,
        }
    }

    fn cost(&self) -> f64 {
        match &self.weights {
            None => Listing::cost(&self.sets),
            Some(weights) => self.sets.iter().zip(weights).map(cost_of_total).sum(),
        }
    }

    fn describe(&self, wording: &Wording) -> String {
        let sieved = self.sets.iter().filter(|set| !set.primes.is_empty());
        let set = sieved.max_by(|a, b| a.cost.nanoseconds.total_cmp(&b.cost.nanoseconds));
        let Candidates { primes, cost, .. } = set.expect("some set is sieved");
        let (name, depth) = (wording.0, roughly(cost.depth as f64));
        let [all, any] = ["and", "or"].map(|conjunction| wording.list(primes, conjunction));
        let rest = if cost.tests_survivors {
            "tests the few that are left"
        } else {
            "needs no other test"
        };
        match cost.depth {
            0 => format!(
                "Polynomial sieve: only a few {name} can make {all} prime, and it tests just those."
            ),
            _ => format!(
                "Polynomial sieve: it strikes out each {name} for which a prime up to about {depth} divides {any}, and {rest}."
            ),
        }
    }

    fn run(self: Box<Self>, run: &mut Run, control: &Control) -> Result<(), Interrupt> {
        let mut steps = Steps::new(control, self.cost());
        match self.weights {
            None => run.sieves.push(Box::new(Listing::new(self.sets, control)?)),
            Some(weights) => {
                for (set, weight) in self.sets.iter().zip(&weights) {
                    run.total += total(set, weight, &steps.next(cost_of_total((set, weight))))?;
                }
            }
        }
        Ok(())
    }
}

fn cost_of_total((set, weight): (&Candidates, &Polynomial)) -> f64 {
    set.cost.nanoseconds + set.cost.found * COST_TO_WEIGH * weight.degree() as f64
}

fn total(set: &Candidates, weight: &Polynomial, control: &Control) -> Result<IBig, Interrupt> {
    let sieve = set.sieve(control)?.expect("a term with no polynomial has a formula");
    if weight.degree() == 0 {
        return Ok(sieve.count(control)? * weight.at(&IBig::ZERO));
    }
    let last = set.last_position;
    let width = sieve.window().min(last as u64 + 1) as i64;
    // A sum with more windows than a `usize` can count would never finish anyway.
    let windows = usize::try_from(last / width + 1).unwrap_or(usize::MAX);
    let sums = control.share(windows, |jobs| {
        let mut sum = IBig::ZERO;
        while let Some(window) = jobs.take() {
            control.check()?;
            let low = window as i64 * width;
            let found = sieve.list(low, last.min(low + (width - 1)), control)?;
            for stretch in found.chunks(1 << 12) {
                control.check()?;
                sum += stretch.iter().map(|&k| weight.numerator_at(&k.into())).sum::<IBig>();
            }
            control.report(window as f64 / windows as f64);
        }
        Ok(sum)
    })?;
    Ok(sums.into_iter().sum::<IBig>() / weight.denominator())
}
