//! The functions of an integer that its prime factors decide.

/// The sieve for factorisations and the walk over them both work in these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Feature {
    Totient,
    Moebius,
    /// τ(n).
    DivisorCount,
    /// σ(n).
    DivisorSum,
    /// Ω(n): each prime as often as it divides.
    FactorCount,
    /// ω(n).
    DistinctCount,
    FactorSum,
    DistinctSum,
    /// The product of the distinct primes.
    Radical,
    LeastFactor,
    GreatestFactor,
}

impl Feature {
    /// Of the number below 2^64 that has these rising primes and their exponents. None for the
    /// least or the greatest factor of 1.
    #[inline]
    pub fn of(self, factors: &[(u64, u32)]) -> Option<i128> {
        let powers = factors.iter().map(|&(prime, times)| (i128::from(prime), times));
        let (primes, exponents) =
            (powers.clone().map(|(p, _)| p), powers.clone().map(|(_, times)| i128::from(times)));
        Some(match self {
            Self::Totient => powers.map(|(p, times)| p.pow(times - 1) * (p - 1)).product(),
            Self::Moebius => exponents.map(|times| if times == 1 { -1 } else { 0 }).product(),
            Self::DivisorCount => exponents.map(|times| times + 1).product(),
            Self::DivisorSum => {
                powers.map(|(p, times)| (0..times).fold(1, |sum, _| sum * p + 1)).product()
            }
            Self::FactorCount => exponents.sum(),
            Self::DistinctCount => factors.len() as i128,
            Self::FactorSum => powers.map(|(p, times)| p * i128::from(times)).sum(),
            Self::DistinctSum => primes.sum(),
            Self::Radical => primes.product(),
            Self::LeastFactor => factors.first()?.0.into(),
            Self::GreatestFactor => factors.last()?.0.into(),
        })
    }
}
