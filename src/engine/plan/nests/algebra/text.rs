//! Writes expressions and sums in the language. What `explain` shows is also what is run.

use std::sync::Arc;

use dashu_int::IBig;
use dashu_int::ops::Abs;

use super::bounds::{Bounds, least_argument};
use super::expr::{Atom, Expr, Monomial, Operation, Variable};
use super::interval::Interval;
use super::levels::{Level, Source};
use super::operation::MAX_EXPONENT;
use super::sum::Sum;
use crate::lang::builtins::{self, Facts, Form, Role};
use crate::lang::names::Captured;
use crate::math::arithmetic::functions::{ArithmeticFunction, Definition, Factors};

/// The names that the text of a sum may use.
#[derive(Clone, Default)]
pub struct Names {
    /// The user's loop variables, in the order of their numbers.
    pub loops: Vec<String>,
    /// The definitions that written functions call, with the variables that those use.
    pub captured: Arc<Captured>,
}

impl Names {
    /// Returns the variable for a new loop, unless there are too many.
    pub fn add(&mut self, name: &str) -> Option<Variable> {
        self.loops.push(self.unused(name.into()));
        u8::try_from(self.loops.len() - 1).ok().filter(|&it| it < Variable::FIRST_NEW).map(Variable)
    }

    fn unused(&self, mut name: String) -> String {
        while self.loops.contains(&name) {
            name.push('_');
        }
        name
    }

    pub fn of(&self, Variable(number): Variable) -> String {
        let letter = |index: u8| Variable::NEW_LETTERS.chars().nth(index.into());
        match number.checked_sub(Variable::FIRST_NEW).map(letter) {
            None => self.loops[usize::from(number)].clone(),
            Some(Some(letter)) => self.unused(letter.into()),
            Some(None) => self.unused(format!("x{number}")),
        }
    }
}

pub struct Printer<'n> {
    names: &'n Names,
    bounds: Bounds,
    /// The text of [`Variable::ARGUMENT`], and how many functions are open.
    argument: String,
    depth: usize,
}

fn number(value: &IBig) -> String {
    let digits = value.to_string();
    let leading = digits.trim_end_matches('0');
    match digits.len() - leading.len() {
        zeros @ 6.. if leading.len() <= 3 => format!("{leading}e{zeros}"),
        _ => digits,
    }
}

fn product(factors: impl IntoIterator<Item = String>) -> String {
    let factors: Vec<_> = factors.into_iter().filter(|it| it != "1").collect();
    if factors.is_empty() { "1".into() } else { factors.join(" * ") }
}

/// Adds up texts, each with its coefficient. A positive term comes first if there is one.
fn combination(mut terms: Vec<(String, &IBig)>) -> String {
    let first_positive = terms.iter().position(|it| *it.1 > IBig::ZERO).unwrap_or(0);
    if terms.is_empty() {
        return "0".into();
    }
    terms[..=first_positive].rotate_right(1);
    let mut text = String::new();
    for (term, coefficient) in terms {
        text += match (text.is_empty(), *coefficient < IBig::ZERO) {
            (true, true) => "-",
            (true, false) => "",
            (false, true) => " - ",
            (false, false) => " + ",
        };
        text += &product([number(&coefficient.abs()), term]);
    }
    text
}

fn function(function: ArithmeticFunction, argument: &str) -> String {
    let list = |list| match list {
        Factors::Primes => format!("factor({argument})"),
        Factors::DistinctPrimes => format!("unique(factor({argument}))"),
        Factors::Divisors => format!("divisors({argument})"),
    };
    match function.definition() {
        Definition::Named => {
            let is_it = |role| match role {
                Role::Function(Form::Numbers(it)) => it.facts == Facts::Arithmetic(function),
                _ => false,
            };
            let entry = builtins::entries().find(|it| is_it(it.role)).expect("it has a name");
            format!("{}({argument})", entry.name)
        }
        Definition::SumOf(of, 0) => format!("count({})", list(of)),
        Definition::SumOf(of, 1) => format!("sum({})", list(of)),
        Definition::SumOf(of, power) => format!("sum([d^{power} for d in {}])", list(of)),
        Definition::ProductOf(of) => format!("product({})", list(of)),
        Definition::LeastPrime => format!("min({})", list(Factors::Primes)),
        Definition::GreatestPrime => format!("max({})", list(Factors::Primes)),
    }
}

impl<'n> Printer<'n> {
    pub fn new(names: &'n Names, bounds: &Bounds) -> Self {
        Self { names, bounds: bounds.clone(), argument: String::new(), depth: 0 }
    }

    /// Writes a function that an operation holds, with this text as its argument.
    pub fn of_function(
        names: &'n Names,
        bounds: &Bounds,
        argument: &str,
        function: &Expr,
    ) -> String {
        Self { argument: argument.into(), ..Self::new(names, bounds) }.expr(function)
    }

    /// Writes an expression whose value is an integer.
    pub fn expr(&self, expr: &Expr) -> String {
        self.combination(&[(expr.clone(), "1".into())])
    }

    /// Adds up texts, each times an expression. The total must be an integer.
    pub fn combination(&self, parts: &[(Expr, String)]) -> String {
        let scale = |all: IBig, it: &(Expr, _)| (&it.0 * &all).denominator() * all;
        let denominator = parts.iter().fold(IBig::ONE, scale);
        let parts: Vec<_> =
            parts.iter().map(|(factor, text)| (factor * &denominator, text)).collect();
        if let [(factor, text)] = &parts[..]
            && let (Some(atom), "1", true) = (factor.as_atom(), text.as_str(), denominator.is_one())
        {
            return self.atom(atom);
        }
        let terms = parts.iter().flat_map(|(factor, text)| {
            let terms = factor.terms().rev();
            terms
                .map(|(monomial, it)| (product([self.monomial(monomial), String::clone(text)]), it))
        });
        let text = combination(terms.collect());
        if denominator.is_one() { text } else { format!("({text}) // {denominator}") }
    }

    fn monomial(&self, monomial: &Monomial) -> String {
        product(monomial.iter().map(|(atom, &power)| match self.operand(&atom.clone().into()) {
            base if power == 1 => base,
            base => format!("{base}^{power}"),
        }))
    }

    /// Writes an expression so that any operator may stand beside it, except `^` after a power.
    fn operand(&self, expr: &Expr) -> String {
        let is_closed = |it: &Atom| {
            !it.is_test() && !matches!(it.operation(), Operation::Floor | Operation::Power(_))
        };
        let is_power = |(monomial, coefficient): (&Monomial, &IBig)| {
            coefficient.is_one() && monomial.len() == 1 && monomial.keys().all(Atom::is_variable)
        };
        match self.expr(expr) {
            text if expr.as_atom().is_some_and(is_closed) => text,
            text if expr.as_term().is_some_and(is_power) => text,
            text if expr.as_constant() >= Some(IBig::ZERO) => text,
            text => format!("({text})"),
        }
    }

    /// Writes `max(expr, least)`, or just what `write` gives if that is proved to be the same.
    fn at_least(&self, expr: &Expr, least: u8, write: fn(&Self, &Expr) -> String) -> String {
        match self.bounds.of(expr).low >= least.into() {
            true => write(self, expr),
            false => format!("max({}, {least})", self.expr(expr)),
        }
    }

    fn call(&self, name: &str, operands: &[Expr]) -> String {
        let operands: Vec<_> = operands.iter().map(|it| self.expr(it)).collect();
        format!("{name}({})", operands.join(", "))
    }

    /// Makes a printer for a function that an operation holds, whose argument has a new name.
    fn within(&self, arguments: Interval) -> Self {
        let depth = self.depth + 1;
        let argument = self.names.unused(if depth == 1 { "i".into() } else { format!("i{depth}") });
        let bounds = Bounds::default().with(Variable::ARGUMENT, arguments);
        Self { names: self.names, bounds, argument, depth }
    }

    fn atom(&self, atom: &Atom) -> String {
        match atom.parts() {
            (&Operation::Variable(Variable::ARGUMENT), _) => self.argument.clone(),
            (&Operation::Variable(variable), _) => self.names.of(variable),
            (Operation::Floor, [a, b]) => {
                format!("{} // {}", self.operand(a), self.at_least(b, 1, Self::operand))
            }
            (Operation::Root(2), [a]) => format!("isqrt({})", self.at_least(a, 0, Self::expr)),
            (Operation::Root(k), [a]) => format!("iroot({}, {k})", self.at_least(a, 0, Self::expr)),
            (Operation::Min, both) => self.call("min", both),
            (Operation::Gcd, all) => self.call("gcd", all),
            (&Operation::Function(it), [a]) => {
                function(it, &self.at_least(a, least_argument(it), Self::expr))
            }
            (Operation::Written(function), [a]) => {
                let (Interval { low, high }, values) = (&function.domain, self.bounds.of(a));
                let mut argument = self.expr(a);
                for (name, end, is_beyond) in
                    [("max", low, values.low < *low), ("min", high, values.high > *high)]
                {
                    if is_beyond {
                        argument = format!("{name}({argument}, {})", number(end));
                    }
                }
                function.at(&argument)
            }
            (Operation::Power(base), [a]) => {
                let base = if *base < IBig::ZERO { format!("({base})") } else { base.to_string() };
                match (self.at_least(a, 0, Self::operand), self.bounds.of(a).high) {
                    (exponent, most) if most <= MAX_EXPONENT.into() => format!("{base}^{exponent}"),
                    (exponent, _) => format!("{base}^min({exponent}, {MAX_EXPONENT})"),
                }
            }
            (Operation::Total(function), [low, high]) => self.total(function, low, high),
            (Operation::Convolution(f, g, power), [a]) => {
                let n = self.at_least(a, 1, Self::operand);
                let first = self.within(Interval::new(1, self.bounds.of(a).at_least(1).high));
                let (d, divisor) =
                    (&first.argument, first.expr(&Expr::from(Variable::ARGUMENT).power(*power)));
                let filter =
                    if *power > 1 { format!(" if {n} % {divisor} == 0") } else { String::new() };
                let second = Self {
                    argument: format!("({n} // {divisor})"),
                    bounds: first.bounds.clone(),
                    ..first
                };
                let item = product([first.factor(f), second.factor(g)]);
                format!("sum([{item} for {d} in divisors({n}){filter}])")
            }
            _ => format!("1 if {} else 0", self.test(atom)),
        }
    }

    /// Writes an expression so that `*` may stand beside it.
    fn factor(&self, expr: &Expr) -> String {
        match expr.as_term() {
            Some((monomial, one)) if one.is_one() => self.monomial(monomial),
            _ => self.operand(expr),
        }
    }

    /// Writes an item of a comprehension.
    fn item(&self, expr: &Expr) -> String {
        if expr.as_atom().is_some_and(Atom::is_test) { self.operand(expr) } else { self.expr(expr) }
    }

    fn total(&self, function: &Expr, low: &Expr, high: &Expr) -> String {
        let range = format!("{}..{}", self.item(low), self.item(high));
        if let Some(power) = function.as_prime_power().filter(|&it| it <= 1) {
            return format!("{}(primes {range})", ["count", "sum"][power as usize]);
        }
        let inner =
            self.within(Interval::around([self.bounds.of(low).low, self.bounds.of(high).high]));
        let mut tests = function.common();
        tests.retain(|atom, _| atom.is_test());
        let filters: String = tests.keys().map(|it| format!(" if {}", inner.test(it))).collect();
        let (item, name) = (inner.item(&function.without(&tests)), &inner.argument);
        format!("sum([{item} for {name} in {range}{filters}])")
    }

    fn test(&self, test: &Atom) -> String {
        let sides = |expr: &Expr, sign| {
            let side = |is_positive: bool| {
                let terms = expr.terms().filter(|it| (*it.1 > IBig::ZERO) == is_positive);
                self.item(&Expr::new(terms.map(|it| (it.0.clone(), it.1.abs())), IBig::ONE))
            };
            format!("{} {sign} {}", side(false), side(true))
        };
        match test.parts() {
            (Operation::NotNegative, [a]) => sides(a, "<="),
            (Operation::Zero, [a]) => sides(&-a, "=="),
            (Operation::Divides, [a, b]) => {
                format!("{} % {} == 0", self.operand(b), self.at_least(a, 1, Self::operand))
            }
            (Operation::Prime, operand) => self.call("isprime", operand),
            _ => unreachable!("an inner sum is expanded before it is written"),
        }
    }

    fn clauses(&self, Level { variable, source, lows, highs, filters, .. }: &Level) -> String {
        let [low, high] = [("max", lows), ("min", highs)].map(|(name, ends)| match &ends[..] {
            [only] => self.item(only),
            all => self.call(name, all),
        });
        let name = self.names.of(*variable);
        let source = match source {
            Source::Integers => format!("{low}..{high}"),
            Source::Primes => format!("primes {low}..{high}"),
            Source::Divisors(of) => {
                format!("divisors({}) if {low} <= {name} and {name} <= {high}", self.expr(of))
            }
        };
        let filters: String = filters.iter().map(|it| format!(" if {}", self.test(it))).collect();
        format!(" for {name} in {source}{filters}")
    }

    /// Whether the function is written without a comprehension.
    pub fn has_word_for(function: ArithmeticFunction) -> bool {
        !matches!(function.definition(), Definition::SumOf(_, 2..))
    }

    /// Writes a sum over one variable as a loop with no conditions.
    pub fn as_one_item(names: &'n Names, sum: &Sum) -> String {
        let (it, variable) = (Self::new(names, &sum.bounds), sum.variables()[0]);
        format!("sum([{} for {} in 1..2])", it.item(&sum.summand()), names.of(variable))
    }

    /// Writes a sum as loops over its variables, the outermost first.
    pub fn sum(names: &'n Names, sum: &Sum, order: &[Variable]) -> String {
        let it = Self::new(names, &sum.bounds);
        let levels = sum.levels(order);
        let [outer @ .., innermost] = &levels[..] else { return it.operand(&sum.summand()) };
        let (mut item, mut clauses) = (it.item(&innermost.factor), it.clauses(innermost));
        for level in outer.iter().rev() {
            if level.factor.is_one() {
                clauses = it.clauses(level) + &clauses;
                continue;
            }
            item = format!("{} * sum([{item}{clauses}])", it.factor(&level.factor));
            clauses = it.clauses(level);
            for atom in level.factor.atoms() {
                if *atom.operation() == Operation::Function(ArithmeticFunction::Moebius) {
                    clauses += &format!(" if {} != 0", it.atom(atom));
                }
            }
        }
        format!("sum([{item}{clauses}])")
    }
}

impl Expr {
    /// If this function is a power of its argument at the primes and 0 elsewhere, returns the power.
    pub fn as_prime_power(&self) -> Option<u32> {
        let is_prime = Atom::new(Operation::Prime, vec![Variable::ARGUMENT.into()]);
        let power = self.degree().checked_sub(1)?;
        (*self == Self::from(Variable::ARGUMENT).power(power) * Self::from(is_prime))
            .then_some(power)
    }
}
