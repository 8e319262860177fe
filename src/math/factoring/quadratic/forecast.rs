//! Predicts how many relations the sieve will need, for the progress line. Relations arrive at a
//! steady rate while cycles arrive ever faster, so only the relations measure the time.
//!
//! The model is a random graph, in which all large primes within one band of sizes are equally
//! likely. Nearly all the cycles lie in the component of the vertex 1, so their number is about
//! that component's edges minus its vertices.

use super::factor_base::FactorBase;

const BANDS: usize = 16;
/// The model is corrected by the cycles seen, once there are about this many.
const TRUSTED_CYCLES: f64 = 200.0;

#[derive(Clone, Copy, Default)]
struct Band {
    /// The number of primes in this band that can divide a value.
    primes: f64,
    /// How often one of them has been a relation's only large prime.
    singles: f64,
    /// How often one of them has been one of a relation's two large primes.
    paired: f64,
}

pub struct Forecast {
    /// The natural logarithm of the base's largest prime, where the first band starts.
    start: f64,
    /// The width of a band, on the same scale.
    step: f64,
    bands: Vec<Band>,
    /// The number of relations with no large prime.
    full: f64,
}

impl Forecast {
    pub fn new(base: &FactorBase) -> Self {
        let start = f64::from(base.largest()).ln();
        let step = (f64::from(base.large_limit()).ln() - start) / BANDS as f64;
        let bands = (0..BANDS).map(|band| {
            let middle = start + (band as f64 + 0.5) * step;
            Band { primes: middle.exp() * step / middle / 2.0, ..Band::default() }
        });
        Self { start, step, bands: bands.collect(), full: 0.0 }
    }

    pub fn add(&mut self, large_primes: [u32; 2]) {
        let band =
            |p: u32| (((f64::from(p).ln() - self.start) / self.step) as usize).min(BANDS - 1);
        match large_primes {
            [1, 1] => self.full += 1.0,
            [1, p] => self.bands[band(p)].singles += 1.0,
            pair => pair.map(band).into_iter().for_each(|band| self.bands[band].paired += 1.0),
        }
    }

    /// The factor by which the relations must grow for the cycles to go from `seen` to `wanted`.
    pub fn growth(&self, seen: usize, wanted: usize) -> f64 {
        let correction =
            (seen as f64 - self.full + TRUSTED_CYCLES) / (self.cycles(1.0) + TRUSTED_CYCLES);
        let (mut low, mut high) = (1.0f64, 1e7);
        for _ in 0..16 {
            let growth = (low * high).sqrt();
            if self.full * growth + correction * self.cycles(growth) < wanted as f64 {
                low = growth;
            } else {
                high = growth;
            }
        }
        high
    }

    /// The expected number of cycles through large primes, with `growth` times the relations so
    /// far.
    #[inline(never)]
    fn cycles(&self, growth: f64) -> f64 {
        let singles: f64 = self.bands.iter().map(|band| band.singles).sum();
        let paired: f64 = self.bands.iter().map(|band| band.paired).sum();
        // This is the chance that a prime is connected to 1. It depends on `far`, the same chance
        // for the other prime of a pair, so the loop below iterates to a fixed point.
        let joined = |band: &Band, far: f64| {
            -(-growth * (band.singles + band.paired * far) / band.primes).exp_m1()
        };
        let mut far = 0.0;
        for _ in 0..if paired > 0.0 { 24 } else { 0 } {
            far =
                self.bands.iter().map(|band| band.paired * joined(band, far)).sum::<f64>() / paired;
        }
        let edges = growth * (singles + paired / 2.0 * far * (2.0 - far));
        let vertices: f64 = self.bands.iter().map(|band| band.primes * joined(band, far)).sum();
        (edges - vertices).max(0.0)
    }
}
