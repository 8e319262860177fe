//! The sums of a power of the primes, in any ring, by Lucy's recurrence over all the quotients.
//!
//! It takes N^(3/4) / log N steps, so it serves only powers whose sums outgrow the prime tables.

use super::rows::Rows;
use crate::base::control::{Interrupt, Meter};
use crate::math::arithmetic::estimate::prime_count;
use crate::math::sums::dirichlet::{Formula, Terms};
use crate::math::sums::jobs::cut;
use crate::math::sums::polynomial::Polynomial;
use crate::math::sums::power_sums::classes::Classes;
use crate::math::sums::power_sums::wide::divide;
use crate::math::sums::word_ring::{Kind, WordRing};

/// The nanoseconds for one step, apart from its product.
const STEP_COST: f64 = 5.0;

/// The terms n^`power`, for the n in one class.
fn terms(power: u32, residue: u64, modulus: u64) -> Terms {
    let signs = (0..modulus).map(|it| i8::from(it == residue)).collect();
    Terms { signs, ..Terms::of(Polynomial::new([(power, 1)])) }
}

/// Estimates the nanoseconds on one core for each class.
pub fn cost(limit: u64, power: u32, modulus: u64, kind: Kind) -> f64 {
    let (root, terms) = ((limit as f64).sqrt(), terms(power, 0, modulus));
    let steps = 3.0 * root * prime_count(root.sqrt());
    terms.setup_cost(kind)
        + 2.0 * root * terms.cost(kind)
        + steps * (STEP_COST + kind.product_cost())
}

/// Returns each row's sums by class, given a band of all the quotients. The primes of the modulus are
/// left out.
pub fn power_sums<R: WordRing>(
    ring: R,
    power: u32,
    rows: &Rows,
    classes: &Classes,
    meter: &Meter,
) -> Result<Vec<R::E>, Interrupt> {
    let (limit, width, mut own_meter) = (rows.limit, classes.width(), meter.clone());
    // The points rise: each number up to `listed`, and then the greater quotients.
    let (small, points) = (rows.listed + 1, rows.listed + rows.band.end);
    let point = |index: u64| if index < small { index } else { divide(limit, points - index) };
    let mut sums = vec![R::E::default(); points as usize * width];
    for (class, &residue) in classes.residues.iter().enumerate() {
        let formula =
            Formula::new(ring, terms(power, residue.into(), classes.modulus), &mut own_meter)?;
        for index in 1..points {
            sums[index as usize * width + class] =
                ring.sub(formula.sum(point(index)), formula.sum(1));
            own_meter.charge(formula.cost)?;
        }
    }
    let cost = width as f64 * (STEP_COST + ring.kind().product_cost());
    let weights = Polynomial::new([(power, 1)]).in_ring(ring);
    for p in rows.primes.iter().map(|&p| u64::from(p)).take_while(|p| p * p <= limit) {
        if classes.modulus.is_multiple_of(p) {
            continue;
        }
        let first =
            if p * p < small { p * p } else { points - (limit / (p * p)).min(points - small) };
        let (weight, products) = (weights.at(ring, p), classes.times(classes.of(p as u32)));
        let pieces = cut(first..points, (points - first) as f64 * cost);
        let sieved = |piece: usize| {
            let indexes = pieces[piece].clone();
            let mut new =
                sums[indexes.start as usize * width..indexes.end as usize * width].to_vec();
            for (row, index) in new.chunks_mut(width).zip(indexes) {
                let from = match index < small || (points - index) * p > points - small {
                    true => width * divide(point(index), p) as usize,
                    false => width * (points - (points - index) * p) as usize,
                };
                for (class, &to) in products.iter().enumerate() {
                    let cofactors =
                        ring.sub(sums[from + class], sums[width * (p as usize - 1) + class]);
                    row[usize::from(to)] =
                        ring.sub(row[usize::from(to)], ring.mul(weight, cofactors));
                }
            }
            meter.control.check().map(|()| new)
        };
        let new =
            meter.control.for_cost((points - first) as f64 * cost).map(pieces.len(), sieved)?;
        sums.truncate(first as usize * width);
        new.iter().for_each(|piece| sums.extend_from_slice(piece));
        own_meter.charge((points - first) as f64 * cost)?;
    }
    let listed = [0].into_iter().chain(rows.primes.iter().map(|&p| u64::from(p)));
    let indexes = listed.chain(rows.band.clone().map(|m| points - m));
    Ok(indexes.flat_map(|index| &sums[index as usize * width..][..width]).copied().collect())
}
