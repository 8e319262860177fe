//! A total over the n that the polynomial sieve leaves.

use dashu_int::IBig;

use super::Term;
use crate::base::control::{Control, Interrupt};
use crate::engine::plan::candidates::Candidates;
use crate::engine::plan::normal::Polynomial;
use crate::engine::plan::wording::Wording;

/// The nanoseconds for each degree of the weight of one n.
const COST_TO_WEIGH: f64 = 25.0;

pub struct Sieved {
    candidates: Candidates,
    /// Of a candidate's position in its class.
    weight: Polynomial,
    pub cost: f64,
}

impl Sieved {
    pub(super) fn new(Term { class, primes, weight }: Term) -> Option<Self> {
        let (weight, candidates) = (weight.of(&class.member()), Candidates::new(class, primes)?);
        let cost = candidates.cost + candidates.expected * COST_TO_WEIGH * weight.degree() as f64;
        Some(Self { candidates, weight, cost })
    }

    pub fn run(&self, control: &Control) -> Result<IBig, Interrupt> {
        let sieve =
            self.candidates.sieve(control)?.expect("a term with no polynomial has a formula");
        if self.weight.degree() == 0 {
            return Ok(sieve.count(control)? * self.weight.at(&IBig::ZERO));
        }
        let last = self.candidates.last_position;
        let width = sieve.window().min(last as u64 + 1) as i64;
        // More than 32 bits can count would never be finished anyway.
        let windows = usize::try_from(last / width + 1).unwrap_or(usize::MAX);
        let sums = control.share(windows, |jobs| {
            let mut sum = IBig::ZERO;
            while let Some(window) = jobs.take() {
                control.check()?;
                let low = window as i64 * width;
                let found = sieve.list(low, last.min(low + (width - 1)), control)?;
                for stretch in found.chunks(1 << 12) {
                    control.check()?;
                    sum +=
                        stretch.iter().map(|&k| self.weight.numerator_at(&k.into())).sum::<IBig>();
                }
                control.report(window as f64 / windows as f64);
            }
            Ok(sum)
        })?;
        Ok(sums.into_iter().sum::<IBig>() / self.weight.denominator())
    }

    pub fn describe(&self, wording: &Wording) -> String {
        self.candidates.describe(wording)
    }
}
