//! Searches for a factor in rounds of growing cost. It uses the methods whose time depends on the
//! size of the factor: rho, p - 1 and elliptic curves.

use std::sync::OnceLock;

use dashu_int::UBig;

use super::ecm::Ecm;
use super::p_minus_one;
use super::rho::rho;
use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::modular::with_ring;
use crate::math::arithmetic::poll::poller;

/// The ratios of B2 to B1. With these, the second stage takes somewhat less time than the first.
const CURVE_RATIO: u64 = 100;
const P_MINUS_ONE_RATIO: u64 = 30;

/// A round's B1 and its number of curves. B1 doubles every second round. The number of curves keeps
/// B1 near the best for the smallest factors that have not been ruled out.
fn bound_and_curves(round: u32) -> (u64, usize) {
    let b1 = 200.0 * 2f64.powf(f64::from(round.min(28)) / 2.0);
    (b1 as u64, (b1.powf(0.66) / 28.0) as usize * 2 + 2)
}

/// The B1 of p - 1, which runs in rounds 2, 6, 10, 14 and 18. It costs about as much as the curves.
fn p_minus_one_bound(round: u32) -> Option<u64> {
    (round % 4 == 2 && round < 20).then(|| 10u64.pow(4 + round / 4))
}

/// A proper divisor of the odd composite `n`, if this round finds one. Rho runs first, with a new
/// constant, for about the time of one curve. Then p - 1 and the curves share the threads.
pub fn round(n: &UBig, round: u32, control: &Control) -> Result<Option<UBig>, Interrupt> {
    let (b1, curves) = bound_and_curves(round);
    let (constant, rho_poll) = (u64::from(round) + 1, &mut poller(n, None, control));
    if let Some(divisor) = with_ring!(n, |ring| rho(ring, constant, 2 * b1, rho_poll))? {
        return Ok(Some(divisor));
    }
    let ecm = Ecm::new(b1, b1 * CURVE_RATIO, control)?;
    let first_curve: usize = (0..round).map(|round| bound_and_curves(round).1).sum();
    let bound = p_minus_one_bound(round);
    let (found, racer) = (OnceLock::new(), control.child());
    let race = control.share(curves + usize::from(bound.is_some()), |jobs| {
        let poll = &mut poller(n, None, &racer);
        while let Some(job) = jobs.take() {
            let divisor = match bound {
                Some(b1) if job == 0 => p_minus_one::split(n, b1, b1 * P_MINUS_ONE_RATIO, &racer)?,
                _ => {
                    let curve = first_curve + job - usize::from(bound.is_some());
                    with_ring!(n, |ring| ecm.try_curve(ring, curve, poll))?
                }
            };
            if let Some(divisor) = divisor {
                _ = found.set(divisor);
                racer.cancel();
            }
            racer.check()?;
        }
        Ok(())
    });
    found.into_inner().map_or(race.map(|_| None), |divisor| Ok(Some(divisor)))
}
