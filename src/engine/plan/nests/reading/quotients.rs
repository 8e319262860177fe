//! Proves that a division by an expression comes out whole.

use dashu_int::IBig;

use super::reader::{Meaning, Ratio, Reader};
use crate::engine::plan::nests::algebra::{Atom, Expr, Monomial, Operation, Sum, shared};

impl Reader<'_, '_> {
    /// Makes a ratio, and does the division if it is proved to come out whole.
    pub fn reduced(&self, top: Expr, bottom: Expr) -> Ratio {
        let common = self.bounds.positive_part(shared(&top.common(), &bottom.common()));
        match bottom.without(&common).as_constant().filter(|it| *it > IBig::ZERO) {
            Some(constant) => top.without(&common).over(&constant).into(),
            None if self.is_multiple(&top, &bottom) => self.bounds.floor(&top, &bottom).into(),
            None => Ratio { top, bottom },
        }
    }

    /// Whether `top` is proved to be a multiple of `bottom`, or of a known multiple of it.
    fn is_multiple(&self, top: &Expr, bottom: &Expr) -> bool {
        let of_gcd =
            bottom.as_atom().filter(|it| *it.operation() == Operation::Gcd).map(Atom::operands);
        let of_facts = self.facts.iter().filter_map(|fact| match fact.parts() {
            (Operation::Divides, [divisor, multiple]) if divisor == bottom => Some(multiple),
            _ => None,
        });
        let mut multiples = of_gcd.unwrap_or_default().iter().chain(of_facts).chain([bottom]);
        multiples.any(|it| {
            it == top || self.bounds.is_positive(it) && self.bounds.divides(it, top).is_one()
        })
    }

    /// Divides by a positive integer, if that divides each term of the dividend and of its inner sums.
    pub fn term_by_term(&mut self, dividend: &Meaning, divisor: &Meaning) -> Option<Expr> {
        let (Ratio { top, bottom }, divisor) =
            (dividend.as_ratio().ok()?, self.integer(divisor).ok()?);
        (divisor.variables() != 0 && self.bounds.is_positive(&divisor)).then_some(())?;
        self.terms_over(&top.over(&bottom.as_constant()?), &divisor)
    }

    fn terms_over(&mut self, dividend: &Expr, divisor: &Expr) -> Option<Expr> {
        let mut total = Expr::constant(0);
        for (monomial, coefficient) in dividend.terms() {
            // The term is 0 unless its tests hold, so they are facts here.
            let (tests, rest): (Monomial, Monomial) =
                monomial.clone().into_iter().partition(|it| it.0.is_test());
            let facts = self.facts.len();
            self.facts.extend(tests.keys().cloned());
            let quotient = self.term_over(&(Expr::from(rest) * coefficient), divisor);
            self.facts.truncate(facts);
            total = total + quotient? * Expr::from(tests);
        }
        Some(total.over(dividend.denominator()))
    }

    fn term_over(&mut self, term: &Expr, divisor: &Expr) -> Option<Expr> {
        if !term.atoms().into_iter().any(Atom::is_inner) && self.is_multiple(term, divisor) {
            return Some(self.bounds.floor(term, divisor));
        }
        term.atoms().into_iter().find_map(|atom| {
            let quotient = match atom.parts() {
                // This is how n divides lcm(n, k), which is n·k // gcd(n, k).
                (Operation::Floor, [a, b])
                    if self.is_multiple(a, divisor) && self.bounds.is_positive(b) =>
                {
                    let a = self.bounds.floor(a, divisor);
                    self.is_multiple(&a, b).then(|| self.bounds.floor(&a, b))?
                }
                (&Operation::Inner(index, _), _) => {
                    let sums =
                        self.inner[index].clone().into_iter().map(|it| self.sum_over(it, divisor));
                    let sums: Vec<_> = sums.collect::<Option<_>>()?;
                    let denominator = sums.iter().map(|it| it.weight.denominator()).product();
                    self.inner_sum(sums, &denominator).ok()?
                }
                _ if *divisor == atom.clone().into() => Expr::constant(1),
                _ => return None,
            };
            Some(term.without(&[(atom.clone(), 1)].into()) * quotient)
        })
    }

    fn sum_over(&mut self, sum: Sum, divisor: &Expr) -> Option<Sum> {
        let outer = self.bounds.clone();
        self.bounds.0.extend(sum.bounds.0.clone());
        let weight = self.terms_over(&sum.weight, divisor);
        self.bounds = outer;
        Some(sum.with_weight(weight?))
    }
}
