//! Polynomials in the loop's variable n and in other unknowns, such as `n - totient(n)`.

use super::polynomial::Polynomial;
use crate::math::arithmetic::functions::OfPower;

/// An unknown integer other than n.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atom {
    Function(OfPower),
    /// The variable d of an inner loop over the primes or the divisors of some X.
    Factor(FactorLoop),
    /// The quotient X / d in such a loop.
    Cofactor(FactorLoop),
}

/// Identifies an inner loop over the primes or the divisors of a number with at most `bits` bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FactorLoop {
    pub index: usize,
    pub bits: usize,
}

#[derive(Clone, Debug)]
pub struct Combination {
    /// The terms that have no atom.
    pub plain: Polynomial,
    /// Each product of atoms, sorted, with its coefficient, which is not zero.
    pub products: Vec<(Vec<Atom>, Polynomial)>,
}

impl From<Polynomial> for Combination {
    fn from(plain: Polynomial) -> Self {
        Self { plain, products: Vec::new() }
    }
}

impl Combination {
    pub fn term(atoms: &[Atom], coefficient: &Polynomial) -> Self {
        let mut term = Self::from(Polynomial::ZERO);
        term.add_term(atoms, coefficient);
        term
    }

    pub fn as_plain(&self) -> Option<&Polynomial> {
        self.products.is_empty().then_some(&self.plain)
    }

    pub fn terms(&self) -> impl Iterator<Item = (&[Atom], &Polynomial)> {
        let products = self.products.iter().map(|(atoms, it)| (&atoms[..], it));
        std::iter::once((&[][..], &self.plain)).chain(products)
    }

    pub fn degree(&self) -> usize {
        self.terms().map(|(atoms, it)| atoms.len() + it.degree()).max().unwrap_or(0)
    }

    /// A bound on the bits of the value.
    pub fn bits(&self, variable_bits: usize) -> usize {
        let of_atom = |atom: &Atom| match atom {
            Atom::Function(function) => function.growth().bits(variable_bits),
            Atom::Factor(of) | Atom::Cofactor(of) => of.bits,
        };
        let of_atoms = |atoms: &[Atom]| atoms.iter().map(of_atom).sum::<usize>();
        let bits = self.terms().map(|(atoms, it)| it.bits(variable_bits) + of_atoms(atoms));
        bits.max().unwrap_or(0) + self.products.len()
    }

    fn add_term(&mut self, atoms: &[Atom], coefficient: &Polynomial) {
        match self.products.iter_mut().find(|(known, _)| known == atoms) {
            _ if atoms.is_empty() => self.plain = self.plain.plus(coefficient),
            Some((_, sum)) => *sum = sum.plus(coefficient),
            None => self.products.push((atoms.into(), coefficient.clone())),
        }
        self.products.retain(|(_, coefficient)| !coefficient.is_zero());
    }

    pub fn plus(mut self, other: &Self) -> Self {
        other.terms().for_each(|(atoms, coefficient)| self.add_term(atoms, coefficient));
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
                let mut atoms = [left, right].concat();
                atoms.sort_unstable();
                product.add_term(&atoms, &a.times(b));
            }
        }
        product
    }
}
