//! The sum of a multiplicative function f up to N, by the method of powerful numbers.
//!
//! A Dirichlet series g is chosen that agrees with f at the primes. Then f = g∗h, where h is 0
//! outside the powerful numbers, exceptional primes aside. The sum of f is the sum of
//! h(n)·G(N // n), where G is the prefix sum of g.
//!
//! If G has a closed form, those √N terms are the whole cost, so it pays to make h sparser. Let j
//! be the least exponent at which h is nonzero. A second series w, supported on the j-th powers, is
//! divided out of h. The sum of w(d)·G(x // d^j) then falls into about x^(1/(j+1)) blocks of equal
//! quotients.

use std::cmp::Reverse;

use dashu_int::IBig;

use super::function::Multiplicative;
use super::points::{Density, Points, floor_root};
use super::series::{Declined, Series};
use super::summatory::{Plan, Summatory};
use super::support::{Support, VISIT_COST, density};
use crate::base::control::{Control, Interrupt, Meter};
use crate::math::sums::jobs::in_batches;
use crate::math::sums::word_ring::{Kind, Rings, WordRing, with_word_ring};

/// The nanoseconds for one block, apart from the look-ups.
const BLOCK_COST: f64 = 5.0;

/// A plan for the sum of a multiplicative function from 1 to N.
#[derive(Clone, Debug)]
pub struct Sum {
    rings: Rings,
    /// The method for the first ring, and the one for all the others.
    methods: Vec<Method>,
}

#[derive(Clone, Debug)]
struct Method {
    g: Plan,
    /// The series w, and the j for which it is supported on the j-th powers.
    w: Option<(Plan, u32)>,
    h: Multiplicative,
    cost: f64,
}

impl Sum {
    /// Plans the sum up to `n`, within `memory` bytes. If a `modulus` above 0 is given, the result
    /// is the remainder by it.
    pub fn new(
        f: &Multiplicative,
        n: u64,
        modulus: Option<u64>,
        memory: usize,
    ) -> Result<Self, Declined> {
        if n > f.limit {
            return Err(Declined::OutOfRange);
        }
        let mut h = f.up_to(n);
        let rings = Rings::new(h.bits(), modulus).ok_or(Declined::TooLarge)?;
        let g = Series::take_from(&mut h, 1)?;
        let method = |&kind| Method::best(&g, &h, kind, memory as f64).ok_or(Declined::TooLarge);
        let planned = if n == 0 { 0 } else { 2 };
        Ok(Self {
            methods: rings.kinds.iter().take(planned).map(method).collect::<Result<_, _>>()?,
            rings,
        })
    }

    fn runs(&self) -> impl Iterator<Item = (Kind, &Method)> {
        let methods = self.methods.iter().chain(self.methods.last().into_iter().cycle());
        self.rings.kinds.iter().copied().zip(methods)
    }

    /// Estimates the nanoseconds on one core.
    pub fn cost(&self) -> f64 {
        self.runs().map(|(_, method)| method.cost).sum()
    }

    /// Names the series and the methods, in sentences.
    pub fn describe(&self) -> String {
        let Some(Method { g, w, h, .. }) = self.methods.first() else {
            return "The sum is empty.".into();
        };
        let mut text =
            format!("Dirichlet series: at the primes the function agrees with {}", g.series);
        text += match &g.series {
            series if series.is_closed() => ", whose sums have a formula.",
            series if series.needs_chain() => {
                ", whose sums come from a sieve and a recurrence on the quotients."
            }
            _ => ", whose sums come from the hyperbola method.",
        };
        if let Some((w, root)) = w {
            text += &format!(" The factor {} at {root}s is summed in blocks.", w.series);
        }
        if h.least_exponent().is_some() {
            text += " The rest is a sum over powerful numbers.";
        }
        text
    }

    pub fn run(&self, control: &Control) -> Result<IBig, Interrupt> {
        let meter = &Meter::open_ended(control, self.cost());
        let run = |(kind, method): (Kind, &Method)| {
            with_word_ring!(kind, |ring| method.run(ring, meter).map(|sum| ring.value(sum)))
        };
        Ok(self.rings.combine(self.runs().map(run).collect::<Result<Vec<_>, _>>()?))
    }
}

impl Method {
    fn best(g: &Series, h: &Multiplicative, kind: Kind, memory: f64) -> Option<Self> {
        let (points, support) = (Points::quotients(h.limit), density(h));
        let g = Plan::new(g.clone(), points, &support, kind, memory)?;
        let per_visit = VISIT_COST + kind.product_cost() + g.lookup_cost;
        let cost = g.cost + support.groups(points).map(|group| group.1 * per_visit).sum::<f64>();
        let plain = Self { g, w: None, h: h.clone(), cost };
        Some(plain.in_blocks(kind, memory).filter(|it| it.cost < plain.cost).unwrap_or(plain))
    }

    fn in_blocks(&self, kind: Kind, memory: f64) -> Option<Self> {
        let (g, mut h) = (self.g.clone(), self.h.clone());
        let root = h.least_exponent().filter(|_| g.series.is_closed())?;
        let w = Series::take_from(&mut h, root).ok()?;
        let w = Plan::new(w, Points { n: h.limit, root }, &Density::new(|t| t), kind, memory)?;
        let per_block = BLOCK_COST + g.lookup_cost + w.lookup_cost;
        let blocks = |x: u64| match g.series.numerator.is_empty() {
            true => 1.0,
            false => {
                let split = split_point(x, root, w.tabled) as f64;
                split + x as f64 / split.powi(root as i32)
            }
        };
        let support = density(&h);
        let visits = support.groups(Points::quotients(h.limit));
        let visits: f64 =
            visits.map(|(x, count)| count * (4.0 * VISIT_COST + blocks(x) * per_block)).sum();
        Some(Self { cost: g.cost + w.cost + visits, g, w: Some((w, root)), h })
    }

    fn run<R: WordRing>(&self, ring: R, meter: &Meter) -> Result<R::E, Interrupt> {
        let (n, support) = (self.h.limit, Support::new(ring, &self.h, meter.control)?);
        let threads = (&meter.team(usize::MAX, 1.0), meter);
        let list = |terms: &mut Vec<(u64, R::E)>, x, value, _: &mut Meter| {
            terms.push((x, value));
            Ok(())
        };
        let listed =
            support.visit(Points::quotients(n).above(self.g.tabled), threads, Vec::new, list)?;
        let mut listed: Vec<_> = listed.into_iter().flatten().collect();
        listed.sort_unstable_by_key(|term| Reverse(term.0));
        let merged = listed
            .chunk_by(|a, b| a.0 == b.0)
            .map(|equal| (equal[0].0, ring.total(equal.iter().map(|term| term.1))));
        let (points, weights): (Vec<_>, Vec<_>) = merged.unzip();
        drop(listed);
        let high = self.g.weighted_total(ring, &points, &weights, meter)?;
        drop((points, weights));
        let g = self.g.with_table(ring, Vec::new(), meter)?;
        let sums = match &self.w {
            None => support.visit(
                n,
                threads,
                R::E::default,
                |sum: &mut R::E, x, value, _: &mut Meter| {
                    if x <= self.g.tabled {
                        *sum = ring.add_product(*sum, value, g.at(x));
                    }
                    Ok(())
                },
            ),
            Some((plan, root)) => {
                let w = plan.everywhere(ring, meter)?;
                support.visit(
                    n,
                    threads,
                    R::E::default,
                    |sum: &mut R::E, x, value, meter: &mut Meter| {
                        let blocks = self.blocks(ring, &g, (&w, plan, *root), x, meter)?;
                        *sum = ring.add_product(*sum, value, blocks);
                        Ok(())
                    },
                )
            }
        };
        Ok(ring.add(high, ring.total(sums?)))
    }

    /// The sum of g(m)·w(d) over m·d^`root` ≤ x.
    fn blocks<R: WordRing>(
        &self,
        ring: R,
        g: &Summatory<R>,
        (w, plan, root): (&Summatory<R>, &Plan, u32),
        x: u64,
        meter: &mut Meter,
    ) -> Result<R::E, Interrupt> {
        if let Summatory::One(_) = g {
            return Ok(w.at(floor_root(x, root)));
        }
        let (points, wheel, split) =
            (Points { n: x, root }, plan.series.wheel, split_point(x, root, plan.tabled));
        let (cost, last) =
            (BLOCK_COST + self.g.lookup_cost + plan.lookup_cost, points.above(split));
        let mut sum = ring.sub(R::E::default(), ring.mul(w.at(split), g.at(last)));
        in_batches(0..wheel.count(split), cost, meter, |ranks| {
            for d in ranks.map(|rank| wheel.number(rank)) {
                sum = ring.add_product(sum, w.term(d), g.at(points.index(d)));
            }
        })?;
        in_batches(1..last + 1, cost, meter, |ms| {
            ms.for_each(|m| sum = ring.add_product(sum, g.term(m), w.at(points.at(m))));
        })?;
        Ok(sum)
    }
}

/// The bound up to which [`Method::blocks`] takes the d one by one. It is from 1 to the `root`-th
/// root of x, and at most `tabled`.
fn split_point(x: u64, root: u32, tabled: u64) -> u64 {
    let balanced = (4.0 * x as f32).powf(1.0 / (root + 1) as f32) as u64;
    balanced.min(tabled).min(floor_root(x, root)).max(1)
}
