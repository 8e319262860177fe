//! A route is how a sum is worked out: by a method, or by a rewrite and routes for its results.

use std::collections::HashMap;
use std::rc::Rc;

use dashu_int::IBig;

use super::algebra::{Atom, Expr, Sum};
use super::method::{Method, Runner};
use super::methods::METHODS;
use super::rewrites::REWRITES;
use crate::base::control::{Control, Steps};
use crate::base::error::Result;

/// The steps that a plan may use are the rewrites, then the methods, and then a formula that is
/// kept for later runs of an inner loop.
pub const STEPS: usize = REWRITES.len() + METHODS.len() + 1;
const _: () = assert!(STEPS <= u32::BITS as usize, "a set of steps is a `u32`");

pub fn step_name(step: usize) -> &'static str {
    match step.checked_sub(REWRITES.len()).map(|index| METHODS.get(index)) {
        None => REWRITES[step].name(),
        Some(Some(method)) => (method.name)(),
        Some(None) => "kept_formula",
    }
}

pub struct Route {
    pub sum: Sum,
    pub step: usize,
    pub way: Way,
}

pub enum Way {
    Method(Box<dyn Method>),
    Rewrite(Parts),
}

/// What a rewrite gives: a sum of terms, each with a route of its own.
#[derive(Default)]
pub struct Parts {
    /// Each term is a factor, which depends on no summed variable, times a sum or 1.
    pub terms: Vec<(Expr, Option<Rc<Route>>)>,
    /// The routes to the atoms of the factors.
    pub constants: Vec<(Atom, Rc<Route>)>,
    pub cost: f64,
    /// Bit i is set if step i is used anywhere within.
    pub steps: u32,
}

impl Route {
    pub fn cost(&self) -> f64 {
        match &self.way {
            Way::Method(method) => method.cost(),
            Way::Rewrite(parts) => parts.cost,
        }
    }

    pub fn steps(&self) -> u32 {
        1 << self.step | if let Way::Rewrite(parts) = &self.way { parts.steps } else { 0 }
    }
}

impl Parts {
    pub fn routes(&self) -> impl Iterator<Item = &Rc<Route>> {
        self.terms.iter().flat_map(|it| &it.1).chain(self.constants.iter().map(|it| &it.1))
    }

    /// With a modulus, the result need only be congruent to the total.
    pub fn run(
        &self,
        runner: &mut dyn Runner,
        modulus: Option<u64>,
        control: &Control,
    ) -> Result<IBig> {
        Running { runner, progress: Steps::new(control, self.cost), done: HashMap::new() }
            .parts(self, modulus)
    }
}

struct Running<'r, 'a> {
    runner: &'r mut dyn Runner<'a>,
    progress: Steps<'r>,
    /// Several rewrites may lead to one route, which is run once.
    done: HashMap<(*const Route, Option<u64>), IBig>,
}

impl Running<'_, '_> {
    fn route(&mut self, route: &Rc<Route>, modulus: Option<u64>) -> Result<IBig> {
        let key = (Rc::as_ptr(route), modulus);
        if let Some(value) = self.done.get(&key) {
            return Ok(value.clone());
        }
        let value = match &route.way {
            Way::Rewrite(parts) => self.parts(parts, modulus)?,
            Way::Method(method) => {
                self.runner.work().charge(method.cost().min(1e9) as usize)?;
                method.run(self.runner, modulus, &self.progress.next(method.cost()))?
            }
        };
        self.done.insert(key, value.clone());
        Ok(value)
    }

    fn parts(&mut self, parts: &Parts, modulus: Option<u64>) -> Result<IBig> {
        let scale = |all: IBig, it: &(Expr, _)| (&it.0 * &all).denominator() * all;
        let denominator = parts.terms.iter().fold(IBig::ONE, scale);
        // A number that is known modulo d·M gives its quotient by d modulo M.
        let modulus = modulus.and_then(|it| u64::try_from(&denominator * it).ok());
        let mut constants = Vec::new();
        for (atom, route) in &parts.constants {
            constants.push((atom, Expr::constant(self.route(route, modulus)?)));
        }
        let value_of = |atom: &Atom| {
            constants.iter().find(|it| it.0 == atom).expect("it has a route").1.clone()
        };
        let mut total = IBig::ZERO;
        for (factor, route) in &parts.terms {
            let sum = route.as_ref().map_or(Ok(IBig::ONE), |it| self.route(it, modulus))?;
            total += (factor * &denominator).map(value_of).offset() * sum;
        }
        debug_assert!((&total % &denominator).is_zero());
        Ok(total / denominator)
    }
}
