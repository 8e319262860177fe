//! A positive integer as a product of prime powers.

use std::fmt;

use super::{Number, Value};

/// Primes in rising order, with their exponents.
pub struct Factorization(pub Vec<(Number, u32)>);

impl Factorization {
    /// The primes are in rising order, and each comes as often as it divides the number.
    pub fn of_primes(primes: &[Value]) -> Self {
        let power = |run: &[Value]| Some((run[0].clone().into_integer().ok()?, run.len() as u32));
        Self(primes.chunk_by(Value::eq).filter_map(power).collect())
    }

    /// Yields each prime as often as it divides the number.
    pub fn primes(&self) -> impl Iterator<Item = &Number> {
        self.0.iter().flat_map(|(prime, times)| std::iter::repeat_n(prime, *times as usize))
    }
}

impl fmt::Display for Factorization {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.0.is_empty() {
            return f.write_str("1");
        }
        for (index, (prime, times)) in self.0.iter().enumerate() {
            write!(f, "{}{prime}", if index == 0 { "" } else { " * " })?;
            if *times > 1 {
                write!(f, "^{times}")?;
            }
        }
        Ok(())
    }
}
