//! Describes a route for `explain`: the statement after each rewrite, and then the methods.

use std::rc::Rc;

use dashu_int::IBig;

use super::algebra::{Bounds, Expr, Names, Printer};
use super::rewrites::REWRITES;
use super::route::{Parts, Route, Way, step_name};
use super::trial::Trial;
use super::whole::Whole;
use crate::lang::value::Number;

/// `explain` leaves out a longer statement, and shows at most this many statements and methods.
const MAX_LENGTH: usize = 700;
const MAX_STATEMENTS: usize = 12;
const MAX_METHODS: usize = 3;
/// A sentence quotes the sum that it is about if that fits a line.
const MAX_QUOTED: usize = 70;

/// The query after one more rewrite.
pub struct Rewritten {
    /// The rewrite's name in JSON, and its words.
    pub name: &'static str,
    pub words: &'static str,
    /// It has the same value as the query.
    pub statement: String,
}

type Terms = Vec<(Expr, Option<Rc<Route>>)>;

fn text(names: &Names, route: &Route) -> String {
    match &route.way {
        Way::Method(method) if let Some(text) = method.text() => text.into(),
        _ => Printer::sum(names, &route.sum, &route.sum.nesting()),
    }
}

fn statement(
    terms: &Terms,
    denominator: &IBig,
    names: &Names,
    modulus: Option<&Number>,
) -> Option<String> {
    let with_text = |(factor, route): &(Expr, Option<Rc<Route>>)| {
        (factor.clone(), route.as_ref().map_or("1".into(), |it| text(names, it)))
    };
    let parts: Vec<_> = terms.iter().map(with_text).collect();
    let total = Printer::new(names, &Bounds::default()).combination(&parts);
    let total = if denominator.is_one() { total } else { format!("({total}) / {denominator}") };
    let statement = modulus.map_or(total.clone(), |it| format!("({total}) % {}", it.floor()));
    Some(statement).filter(|it| it.len() <= MAX_LENGTH)
}

/// Replaces each route that starts with this step by its results.
fn expanded(terms: Terms, step: usize) -> Terms {
    let mut all = Terms::new();
    for (factor, route) in terms {
        let results = match route.as_deref() {
            Some(Route { step: own, way: Way::Rewrite(parts), .. }) if *own == step => {
                parts.terms.clone()
            }
            _ => vec![(Expr::constant(1), route)],
        };
        for (scale, route) in results {
            let address = route.as_ref().map(Rc::as_ptr);
            match all.iter_mut().find(|it| it.1.as_ref().map(Rc::as_ptr) == address) {
                Some(like) => like.0 = &like.0 + scale * &factor,
                None => all.push((scale * &factor, route)),
            }
        }
    }
    all
}

fn add_leaves<'p>(parts: &'p Parts, leaves: &mut Vec<&'p Route>) {
    for route in parts.routes() {
        match &route.way {
            Way::Rewrite(parts) => add_leaves(parts, leaves),
            Way::Method(_) if leaves.iter().any(|it| std::ptr::eq(*it, &**route)) => {}
            Way::Method(_) => leaves.push(route),
        }
    }
}

impl Whole {
    pub fn statements(&self, names: &Names, modulus: Option<&Number>) -> Vec<Rewritten> {
        let (mut terms, mut told) = (self.parts.terms.clone(), Vec::<Rewritten>::new());
        let first_step = |terms: &Terms| terms.iter().flat_map(|it| &it.1).map(|it| it.step).min();
        while let Some(step) = first_step(&terms).filter(|&it| it < REWRITES.len()) {
            terms = expanded(terms, step);
            let Some(statement) = statement(&terms, &self.denominator, names, modulus) else {
                continue;
            };
            let (name, words) = (step_name(step), REWRITES[step].describe());
            told.pop_if(|last| last.name == name);
            told.truncate(MAX_STATEMENTS - 1);
            told.push(Rewritten { name, words, statement });
        }
        if told.is_empty()
            && terms.iter().flat_map(|it| &it.1).any(|it| it.sum.variables().len() > 1)
        {
            let words = "Solve the conditions for the ends of the loops";
            told.extend(
                statement(&terms, &self.denominator, names, modulus).map(|statement| Rewritten {
                    name: "ends",
                    words,
                    statement,
                }),
            );
        }
        told
    }

    /// Returns the names of the methods, and sentences for the costliest.
    pub fn methods(&self, names: &Names) -> (Vec<&'static str>, Vec<String>) {
        let (mut leaves, mut methods, mut sentences) =
            (Vec::new(), Vec::new(), Vec::<String>::new());
        add_leaves(&self.parts, &mut leaves);
        let has_several_parts = leaves.len() > 1;
        // A part with no variable has no loop to describe.
        leaves.retain(|it| !it.sum.variables().is_empty());
        leaves.sort_by(|a, b| b.cost().total_cmp(&a.cost()));
        for route in &leaves {
            let Way::Method(method) = &route.way else { continue };
            let own = [step_name(route.step)];
            for name in if method.delegates().is_empty() { &own } else { method.delegates() } {
                methods.extend((!methods.contains(name)).then_some(name));
            }
            let (sentence, text) = (method.describe(), text(names, route));
            if sentences.len() < MAX_METHODS && sentences.iter().all(|it| !it.ends_with(&sentence))
            {
                let is_named = has_several_parts && text.len() <= MAX_QUOTED;
                sentences.push(if is_named {
                    format!("For `{text}`: {sentence}")
                } else {
                    sentence
                });
            }
        }
        if leaves.is_empty() {
            (methods, sentences) =
                (vec!["formula"], vec!["Formula: no loop is left to run.".into()]);
        }
        sentences.extend(self.trials.iter().take(MAX_METHODS).map(Trial::describe));
        (methods, sentences)
    }
}
