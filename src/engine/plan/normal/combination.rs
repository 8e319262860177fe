//! Polynomials in the loop's variable n and in the features of n, such as `n - totient(n)`.

use super::Polynomial;
use crate::math::arithmetic::functions::Feature;

#[derive(Clone, Debug)]
pub struct Combination {
    /// The terms that have no feature.
    pub plain: Polynomial,
    /// Each product of features, sorted, with its coefficient, which is not zero.
    pub featured: Vec<(Vec<Feature>, Polynomial)>,
}

impl From<Polynomial> for Combination {
    fn from(plain: Polynomial) -> Self {
        Self { plain, featured: Vec::new() }
    }
}

impl Combination {
    pub fn term(feature: Feature, coefficient: Polynomial) -> Self {
        Self { plain: Polynomial::ZERO, featured: vec![(vec![feature], coefficient)] }
    }

    pub fn as_plain(&self) -> Option<&Polynomial> {
        self.featured.is_empty().then_some(&self.plain)
    }

    pub fn terms(&self) -> impl Iterator<Item = (&[Feature], &Polynomial)> {
        let featured = self.featured.iter().map(|(features, it)| (&features[..], it));
        std::iter::once((&[][..], &self.plain)).chain(featured)
    }

    pub fn degree(&self) -> usize {
        self.terms().map(|(features, it)| features.len() + it.degree()).max().unwrap_or(0)
    }

    /// A bound on the bits of the value. No feature of n has twice the bits of n.
    pub fn bits(&self, variable_bits: usize) -> usize {
        let bits =
            self.terms().map(|(of, it)| it.bits(variable_bits) + 2 * of.len() * variable_bits);
        bits.max().unwrap_or(0) + self.featured.len()
    }

    fn add_term(&mut self, features: &[Feature], coefficient: &Polynomial) {
        match self.featured.iter_mut().find(|(known, _)| known == features) {
            _ if features.is_empty() => self.plain = self.plain.plus(coefficient),
            Some((_, sum)) => *sum = sum.plus(coefficient),
            None => self.featured.push((features.into(), coefficient.clone())),
        }
        self.featured.retain(|(_, coefficient)| !coefficient.is_zero());
    }

    pub fn plus(mut self, other: &Self) -> Self {
        other.terms().for_each(|(features, coefficient)| self.add_term(features, coefficient));
        self
    }

    pub fn minus(self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    pub fn negated(&self) -> Self {
        self.times(&Polynomial::constant(-1).into())
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut product = Self::from(Polynomial::ZERO);
        for (left, a) in self.terms() {
            for (right, b) in other.terms() {
                let mut features = [left, right].concat();
                features.sort_unstable();
                product.add_term(&features, &a.times(b));
            }
        }
        product
    }
}
