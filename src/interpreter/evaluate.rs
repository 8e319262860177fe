//! Evaluates an expression in general form, and checks that it is the kind of thing that is due.

use std::sync::Arc;

use dashu_int::IBig;

use super::evaluator::Evaluator;
use super::quick;
use super::sequence::Sequence;
use crate::fault::{Fault, Place, Result, clip};
use crate::syntax::tree::{Bounds, Chain, Comparison, Expr, Kind, Word};
use crate::value::integer::Product;
use crate::value::{Members, Number, Operator, Range, Value};

/// From this size, multiplying by each small factor in turn is slower than a balanced product.
const LONG_FACTOR_BYTES: usize = 1024;

/// A sequence stays lazy until something consumes it, so it borrows its expression.
pub enum Operand<'e> {
    /// A number or a boolean.
    Single(Value),
    Sequence(Sequence<'e>),
}

impl Operand<'_> {
    pub fn describe(&self) -> String {
        match self {
            Self::Single(value) => value.describe(),
            Self::Sequence(_) => "a sequence".into(),
        }
    }
}

impl From<Value> for Operand<'_> {
    #[inline]
    fn from(value: Value) -> Self {
        match value {
            Value::List(list) => Self::Sequence(Sequence::List(list)),
            Value::Range(range) => Self::Sequence(Sequence::Range(range)),
            single => Self::Single(single),
        }
    }
}

impl Evaluator<'_> {
    pub fn evaluate<'e>(&mut self, expr: &'e Expr) -> Result<Operand<'e>> {
        self.operation(expr).at(expr.span)
    }

    fn operation<'e>(&mut self, expr: &'e Expr) -> Result<Operand<'e>> {
        let value = match &expr.kind {
            Kind::Constant(value) => value.clone(),
            Kind::Slot(slot) => self.slots[*slot].clone(),
            Kind::Name => unreachable!("names are resolved before evaluation"),
            Kind::Group(inner) => return self.evaluate(inner),
            Kind::Negate(inner) => self.number(inner)?.negate().into(),
            Kind::Not(inner) => Value::Bool(!self.truth(inner)?),
            Kind::Chain(chain) => self.chain(chain)?.into(),
            Kind::Logic(logic) => {
                let mut truths = logic.operands.iter().map(|operand| self.truth(operand));
                let decided =
                    truths.find(|truth| !matches!(truth, Ok(truth) if *truth != logic.decisive));
                Value::Bool(decided.transpose()?.unwrap_or(!logic.decisive))
            }
            Kind::Compare(sign, sides) => {
                let (left, right) = self.sides(sides)?;
                Value::Bool(self.compare(*sign, &left, &right)?)
            }
            Kind::Range(ends) => {
                let (low, high) = (self.bound(&ends[0])?.ceil(), self.bound(&ends[1])?.floor());
                Value::Range(Arc::new(Range { members: Members::Integers, low, high: Some(high) }))
            }
            Kind::Primes(members, bounds) => {
                Value::Range(Arc::new(self.prime_range(*members, bounds)?))
            }
            Kind::List(items) => {
                let mut list = self.list_builder();
                for item in &items.0 {
                    let value = self.holding(list.bytes(), |evaluator| evaluator.item(item))?;
                    list.push(value)?;
                }
                Value::List(list.finish())
            }
            Kind::Comprehension(comprehension) => {
                return Ok(Operand::Sequence(Sequence::Comprehension(comprehension)));
            }
            Kind::Word(word, operand) => self.word(*word, operand)?,
            Kind::Take(end, operands) => return self.take(*end, operands).map(Operand::Sequence),
            Kind::Call(function, arguments) => return self.call(*function, &arguments.0),
        };
        // Whatever is done with a huge number next takes time. A list is charged as it is walked.
        match &value {
            Value::Number(number) => self.spend(8 * number.heap_bytes())?,
            Value::Range(range) => self.spend(8 * range.bytes())?,
            _ => {}
        }
        Ok(value.into())
    }

    fn word(&mut self, word: Word, operand: &Expr) -> Result<Value> {
        Ok(match word {
            Word::Sum => self.sum(operand)?.into(),
            Word::Count => self.count(operand)?.into(),
            Word::Product => self.product(operand)?.into(),
            Word::Min | Word::Max => self.extreme(operand, word == Word::Max)?,
            Word::Pick(end) => self.pick(end, operand)?,
            Word::NthPrime => self.nth_prime(operand)?.into(),
            Word::NextPrime | Word::PrevPrime => {
                self.neighbouring_prime(operand, word == Word::NextPrime)?
            }
            Word::IsPrime => Value::Bool(self.is_prime(operand)?),
            Word::Factor => self.factor_list(operand)?,
            Word::Divisors => self.divisors(operand)?,
        })
    }

    fn chain(&mut self, chain: &Chain) -> Result<Number> {
        let mut total = self.number(&chain.first)?;
        // Stands in for a big total during a run of integer factors, which would be quadratic.
        let mut product: Option<Product> = None;
        for (operator, operand) in &chain.rest {
            let (right, span) = (self.number(operand)?, chain.first.span.to(operand.span));
            let is_factor = *operator == Operator::Multiply && !matches!(right, Number::Real(_));
            if is_factor && product.is_none() && total.heap_bytes() > LONG_FACTOR_BYTES {
                product.insert(Product::default()).multiply(total.floor())?;
            }
            if let Some(product) = product.as_mut().filter(|_| is_factor) {
                product.multiply(right.floor()).at(span)?;
                self.spend(500)?;
                continue;
            }
            if let Some(product) = product.take() {
                total = product.finish()?.into();
            }
            total = operator.apply(&total, &right).at(span)?;
            self.spend(16 + 8 * total.heap_bytes())?;
        }
        product.map_or(Ok(total), |product| Ok(product.finish()?.into()))
    }

    fn prime_range(&mut self, members: Members, bounds: &Bounds) -> Result<Range> {
        let two = IBig::from(2);
        let (low, high) = match bounds {
            Bounds::None => (two, None),
            Bounds::One(sign, bound) => {
                let bound = self.bound(bound)?;
                match sign {
                    Comparison::Less => (two, Some(bound.ceil() - 1)),
                    Comparison::Greater => (bound.floor() + 1, None),
                    Comparison::GreaterOrEqual => (bound.ceil(), None),
                    _ => (two, Some(bound.floor())),
                }
            }
            Bounds::Within(within) => match self.evaluate(within)? {
                Operand::Sequence(Sequence::Range(range)) if range.members == Members::Integers => {
                    (range.low.clone(), range.high.clone())
                }
                Operand::Single(Value::Number(_)) => {
                    let words = if members == Members::Primes { "primes" } else { "twin primes" };
                    let n = clip(within.span.of(self.text));
                    let term = if matches!(within.kind, Kind::Chain(_) | Kind::Word(..)) {
                        format!("({n})")
                    } else {
                        n.to_string()
                    };
                    let fault = Fault::new(format!(
                        "`{words} {n}` could mean those up to {n}, or that many of them"
                    ));
                    return Err(
                        fault.help(format!("write `{words} <= {n}` or `first {term} {words}`"))
                    );
                }
                other => {
                    let fault = Fault::new(format!(
                        "`primes` needs a range such as `3..100`, found {}",
                        other.describe()
                    ));
                    return Err(fault.help("to pick the primes from a list, write `[n for n in LIST if isprime n]`").at(within.span));
                }
            },
        };
        Ok(Range { members, low, high })
    }

    /// Something that a list can hold. A sequence becomes a row.
    #[inline]
    pub fn item(&mut self, expr: &Expr) -> Result<Value> {
        self.spend(effort_of(expr))?;
        match quick::integer(expr, &self.slots) {
            Some(small) => Ok(small.into()),
            None => self.general_item(expr),
        }
    }

    fn general_item(&mut self, expr: &Expr) -> Result<Value> {
        match self.evaluate(expr)? {
            Operand::Single(value) => Ok(value),
            Operand::Sequence(sequence) => {
                let row = self.collect(&sequence).at(expr.span)?;
                self.spend(row.bytes())?;
                row.check_row().at(expr.span)?;
                Ok(Value::List(row))
            }
        }
    }

    /// [`Self::truth`] for an inner loop.
    #[inline]
    pub fn condition(&mut self, expr: &Expr) -> Result<bool> {
        self.spend(effort_of(expr))?;
        quick::truth(expr, &self.slots).map_or_else(|| self.truth(expr), Ok)
    }

    pub fn truth(&mut self, expr: &Expr) -> Result<bool> {
        match self.evaluate(expr)? {
            Operand::Single(Value::Bool(truth)) => Ok(truth),
            other => Err(mismatch("true or false", &other)
                .help("write a comparison, such as `n % 2 == 0`")
                .at(expr.span)),
        }
    }

    pub fn number(&mut self, expr: &Expr) -> Result<Number> {
        match self.evaluate(expr)? {
            Operand::Single(Value::Number(number)) => Ok(number),
            other @ Operand::Single(_) => Err(mismatch("a number", &other).at(expr.span)),
            other => {
                let hint = "a word takes all the arithmetic after it, unless it touches a parenthesis, as in `sum(xs) + 1`";
                Err(mismatch("a number", &other).help(hint).at(expr.span))
            }
        }
    }

    pub fn bound(&mut self, expr: &Expr) -> Result<Number> {
        self.number(expr)?.into_bound().at(expr.span)
    }

    pub fn integer(&mut self, expr: &Expr) -> Result<Number> {
        integer(self.number(expr)?.into()).at(expr.span)
    }

    /// An integer of at least `least`; `what` names it in the refusal.
    pub fn integer_from(&mut self, expr: &Expr, least: i64, what: &str) -> Result<Number> {
        let number = self.integer(expr)?;
        if number < Number::Small(least) {
            return Err(Fault::new(format!(
                "{what} must be {least} or more, found {}",
                number.brief()
            ))
            .at(expr.span));
        }
        Ok(number)
    }

    pub fn real(&mut self, expr: &Expr) -> Result<f64> {
        self.number(expr)?.to_f64().at(expr.span)
    }

    pub fn sequence<'e>(&mut self, expr: &'e Expr) -> Result<Sequence<'e>> {
        match self.evaluate(expr)? {
            Operand::Sequence(sequence) => Ok(sequence),
            other => {
                let text = clip(expr.span.of(self.text));
                let is_number = matches!(other, Operand::Single(Value::Number(_)));
                let hint = is_number.then(|| {
                    format!("write a list such as `[{text}]`, or a range such as `1..{text}`")
                });
                Err(mismatch("a sequence", &other).maybe_help(hint).at(expr.span))
            }
        }
    }

    /// A sequence that has an end.
    pub fn finite<'e>(&mut self, expr: &'e Expr) -> Result<Sequence<'e>> {
        let sequence = self.sequence(expr)?;
        sequence.check_finite().at(expr.span)?;
        Ok(sequence)
    }
}

/// The length of an expression's text bounds the steps that its arithmetic takes.
#[inline]
pub fn effort_of(expr: &Expr) -> usize {
    4 * (expr.span.end() - expr.span.start())
}

fn mismatch(expected: &str, found: &Operand) -> Fault {
    Fault::new(format!("expected {expected}, found {}", found.describe()))
}

/// Checks that an item is an integer.
#[inline]
pub fn integer(item: Value) -> Result<Number> {
    match item {
        Value::Number(real @ Number::Real(_)) => {
            Err(Fault::new(format!("expected an integer, found the real number {real}"))
                .help("`round`, `floor`, `ceil` and `isqrt` give integers"))
        }
        Value::Number(integer) => Ok(integer),
        other => Err(mismatch("an integer", &other.into())),
    }
}
