//! The greatest common divisor and the least common multiple, of integers of any size.

use foldhash::HashMap;

use crate::base::error::Result;
use crate::lang::value::{Number, Operator, Product, integer};
use crate::lang::workspace::Workspace;
use crate::math::arithmetic::euclid;
use crate::math::factoring::SmallFactors;

/// Past this size, factoring a machine word is quicker than dividing the total by it.
const LONG_TOTAL_BYTES: usize = 4096;

pub fn gcd(work: &mut Workspace, a: &Number, b: &Number) -> Result<Number> {
    work.charge(50 + 8 * (a.heap_bytes() + b.heap_bytes()))?;
    Ok(match (a, b) {
        (Number::Small(a), Number::Small(b)) => {
            euclid::gcd_u64(a.unsigned_abs(), b.unsigned_abs()).into()
        }
        _ => euclid::gcd(a.magnitude(), b.magnitude(), &mut || work.control.check())?.into(),
    })
}

fn lcm(work: &mut Workspace, a: &Number, b: &Number) -> Result<Number> {
    if a.is_zero() || b.is_zero() {
        return Ok(Number::Small(0));
    }
    let missing = Operator::FloorDivide.apply(&b.abs(), &gcd(work, a, b)?)?;
    Operator::Multiply.apply(a, &missing)
}

/// The least common multiple of the items so far. Once it is long, machine words are kept as prime
/// powers, so that the time is not quadratic and a result past the limit is refused early.
pub struct Lcm {
    total: Number,
    /// The greatest exponent of each prime, among the items that `total` leaves out.
    exponents: HashMap<u64, u32>,
    /// The binary logarithm of the product of those prime powers.
    bits: f64,
}

impl Default for Lcm {
    fn default() -> Self {
        Self { total: Number::Small(1), exponents: HashMap::default(), bits: 0.0 }
    }
}

impl Lcm {
    pub fn include(&mut self, work: &mut Workspace, item: &Number) -> Result<()> {
        let is_long = self.total.heap_bytes() > LONG_TOTAL_BYTES;
        let Some(word) = item.abs().as_u64().filter(|&word| is_long && word > 0) else {
            return lcm(work, &self.total, item).map(|total| self.total = total);
        };
        work.charge(if word >> 32 == 0 { 100 } else { 5000 })?;
        let mut factors = SmallFactors::default();
        work.engines.factorer.each_prime(word, |prime| factors.insert(prime));
        for &(prime, times) in factors.iter() {
            let most = self.exponents.entry(prime).or_default();
            self.bits += f64::from(times.saturating_sub(*most)) * (prime as f64).log2();
            *most = times.max(*most);
        }
        integer::check_estimate(self.bits)
    }

    pub fn bytes(&self) -> usize {
        self.total.heap_bytes() + 16 * self.exponents.capacity()
    }

    pub fn finish(self, work: &mut Workspace) -> Result<Number> {
        if self.exponents.is_empty() {
            return Ok(self.total);
        }
        let mut powers = Product::default();
        for (prime, times) in self.exponents {
            work.charge(500)?;
            powers.multiply(prime.pow(times).into())?;
        }
        lcm(work, &powers.finish()?.into(), &self.total)
    }
}
