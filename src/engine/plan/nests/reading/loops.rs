//! Reads ranges, clauses and inner sums. A sum of sums becomes one sum.

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::reader::{Items, MAX_BITS, Meaning, Ratio, Reader, Result, known, require, short};
use crate::engine::plan::nests::algebra::{Atom, Bounds, Expr, Interval, Operation, Sum};
use crate::engine::plan::query::{Goal, Query};
use crate::lang::builtins::{Fold, Rounding};
use crate::lang::program::{self, Clause, Kind, Node};
use crate::lang::value::{Comparison, Members, Value};

/// A loop over a longer list is not read.
const MAX_UNROLLED: usize = 8;
const MAX_SUMS: usize = 32;

/// What follows a `for`, and whether the items are added up or counted.
#[derive(Clone, Copy)]
struct Rest<'n> {
    clauses: &'n [Clause],
    item: &'n Node,
    fold: Fold,
}

/// Multiplies each sum by a truth. There are no sums if the truth never holds.
fn only_where(sums: Option<Vec<Sum>>, truth: &Expr) -> Vec<Sum> {
    sums.into_iter().flatten().map(|sum| sum.times(truth)).collect()
}

/// Whether the loop gives all the items of its `sum`. If not, a real may be among the others, and each
/// fraction would then be rounded by itself.
fn is_whole_sum(Query { program, clauses, item, .. }: &Query) -> bool {
    let is_it = |kind: &Kind| match kind {
        Kind::Fold(Fold::Sum, operand) if let Kind::Comprehension(code) = &operand.kind => {
            std::ptr::eq(&code.item, *item) && code.clauses.len() == clauses.len() + 1
        }
        _ => false,
    };
    program
        .roots
        .iter()
        .chain(program.functions.iter().map(|it| &it.body))
        .any(|it| it.contains(&is_it))
}

impl Reader<'_, '_> {
    pub fn whole_loop(&mut self, name: &str) -> Result<Vec<Sum>> {
        let (query, source) = (self.query, self.source()?);
        let fold = if query.goal == Goal::Sum { Fold::Sum } else { Fold::Count };
        let rest = Rest { clauses: query.clauses, item: query.item, fold };
        let mut pending = self.over(query.slot, name, &source, rest)?;
        let (mut sums, denominator) = (Vec::new(), &self.items.denominator);
        require(denominator.is_one() || is_whole_sum(query))?;
        while let Some(mut sum) = pending.pop() {
            sum.weight = self.modulus.map_or(sum.weight.clone(), |it| sum.weight.modulo(it));
            for (inner, factor) in sum.weight.collected(Atom::is_inner) {
                require(!factor.all_atoms().into_iter().any(Atom::is_inner))?;
                let Some((first, _)) = inner.first_key_value() else {
                    let mut whole = sum.with_weight(short(factor * denominator)?);
                    whole.bounds.0.extend(self.bounds.0.clone());
                    sums.push(whole);
                    continue;
                };
                let Operation::Inner(index, _) = first.operation() else {
                    unreachable!("it was chosen")
                };
                let others = Expr::from(inner.clone()).without(&[(first.clone(), 1)].into());
                for Sum { bounds, weight, .. } in &self.inner[*index] {
                    // A sum that is multiplied by itself would need a second set of variables.
                    require(bounds.0.keys().all(|it| !sum.bounds.0.contains_key(it)))?;
                    let bounds =
                        Bounds(sum.bounds.0.clone().into_iter().chain(bounds.0.clone()).collect());
                    pending.push(Sum::new(bounds, short(weight * &others * &factor)?));
                }
                require(sums.len() + pending.len() <= MAX_SUMS)?;
            }
        }
        Ok(sums)
    }

    fn clauses(&mut self, mut rest: Rest) -> Result<Vec<Sum>> {
        let Some(clause) = rest.clauses.split_off_first() else {
            return Ok(vec![Sum::new(Bounds::default(), self.item(rest)?)]);
        };
        self.deeper(|it| match clause {
            Clause::If(condition) => {
                let truth = it.truth(condition)?;
                let sums = only_where(it.assuming(&truth, |it| it.clauses(rest))?, &truth);
                sums.into_iter()
                    .map(|sum| Ok(sum.with_weight(short(sum.weight.clone())?)))
                    .collect()
            }
            Clause::Let { slot, value } => it.each(*slot, std::slice::from_ref(value), rest),
            Clause::For { slot, source: Node { kind: Kind::List(items), .. }, .. } => {
                it.each(*slot, &items.0, rest)
            }
            Clause::For { slot, name, source, .. } => {
                let source = it.read(source, |_, source| source.as_source())?;
                it.over(*slot, it.query.program.text_of(*name), &source, rest)
            }
        })
    }

    /// Reads what the item adds to the total.
    fn item(&mut self, Rest { item, fold, .. }: Rest) -> Result<Expr> {
        let cells = match &item.kind {
            _ if fold == Fold::Sum => return self.addend(item),
            Kind::List(cells) => &cells.0,
            _ => std::slice::from_ref(item),
        };
        cells.iter().try_for_each(|cell| self.read(cell, |_, it| require(it.is_single())))?;
        Ok(Expr::constant(1))
    }

    /// Reads an item of a sum, which is an integer or a fraction with a constant denominator.
    fn addend(&mut self, item: &Node) -> Result<Expr> {
        let (value, denominator, is_congruent) =
            self.read(item, |it, meaning| match it.term(meaning) {
                Ok(integer) => Ok((integer, IBig::ONE, matches!(meaning, Meaning::Congruent(_)))),
                Err(_) => {
                    let Ratio { top, bottom } = meaning.as_ratio()?;
                    let bottom = known(bottom.as_constant())?;
                    Ok((top.over(&bottom), bottom, false))
                }
            })?;
        let items = &mut self.items;
        items.denominator *=
            Expr::constant(items.denominator.clone()).over(&denominator).denominator();
        items.are_congruent |= is_congruent;
        require(items.denominator.bit_len() <= MAX_BITS).map(|()| value)
    }

    /// Reads a loop over a few values, once for each.
    fn each(&mut self, slot: usize, values: &[Node], rest: Rest) -> Result<Vec<Sum>> {
        let values = self.meanings(values)?;
        self.unrolled(slot, values, rest)
    }

    fn unrolled(&mut self, slot: usize, values: Vec<Meaning>, rest: Rest) -> Result<Vec<Sum>> {
        require(values.len() <= MAX_UNROLLED && values.iter().all(Meaning::is_single))?;
        let mut sums = Vec::new();
        for value in values {
            self.slots.push((slot, value));
            sums.extend(self.clauses(rest)?);
            self.slots.pop();
        }
        require(sums.len() <= MAX_SUMS).map(|()| sums)
    }

    fn over(&mut self, slot: usize, name: &str, source: &Meaning, rest: Rest) -> Result<Vec<Sum>> {
        let interval = match source {
            Meaning::Known(Value::List(list)) => {
                let values =
                    list.items().iter().take(MAX_UNROLLED + 1).cloned().map(Meaning::Known);
                return self.unrolled(slot, values.collect(), rest);
            }
            Meaning::Range(_, low, high) => {
                Interval::new(self.bounds.of(low).low, self.bounds.of(high).high)
            }
            Meaning::Divisors(n) => Interval::new(1, self.bounds.of(n).high),
            _ => return known(None),
        };
        if interval.is_empty() {
            return Ok(Vec::new());
        }
        require(interval.bits() <= MAX_BITS / 4)?;
        let variable = known(self.reading.names.add(name))?;
        self.bounds.0.insert(variable, interval.clone());
        self.slots.push((slot, Expr::from(variable).into()));
        let is_member = self.is_member(&variable.into(), source)?;
        let sums = self.assuming(&is_member, |it| {
            let is_read = |test: &&Atom| !test.with_inner().into_iter().any(Atom::is_inner);
            let conditions = it.facts.iter().filter(is_read).cloned().collect();
            it.reading.visits.push(Sum {
                bounds: it.bounds.clone(),
                conditions,
                weight: Expr::constant(1),
            });
            it.clauses(rest)
        })?;
        self.slots.pop();
        self.bounds.0.remove(&variable);
        let sums = only_where(sums, &is_member).into_iter();
        Ok(sums.map(|sum| sum.with_interval(variable, interval.clone())).collect())
    }

    fn is_member(&self, n: &Expr, source: &Meaning) -> Result<Expr> {
        let bounds = &self.bounds;
        let (members, low, high) = match source {
            Meaning::Range(members, low, high) => (members, low, high),
            Meaning::Divisors(of) => {
                return Ok(bounds.not_negative(&(n - 1)) * bounds.divides(n, of));
            }
            _ => return known(None),
        };
        let is_within = bounds.not_negative(&(n - low)) * bounds.not_negative(&(high - n));
        Ok(match members {
            Members::Integers => is_within,
            Members::Primes => is_within * bounds.prime(n),
            Members::TwinPrimes => is_within * bounds.prime(n) * bounds.prime(&(n + 2)),
        })
    }

    pub fn membership(&mut self, [n, sequence]: &[Node; 2]) -> Result<Expr> {
        let n = self.read(n, Self::integer)?;
        self.read(sequence, |it, sequence| it.is_member(&n, &sequence.as_source()?))
    }

    fn end(&mut self, node: &Node, rounding: Rounding) -> Result<Expr> {
        self.read(node, |it, end| it.rounded(end, rounding))
    }

    pub fn range(&mut self, [low, high]: &[Node; 2]) -> Result<Meaning> {
        Ok(Meaning::Range(
            Members::Integers,
            self.end(low, Rounding::Up)?,
            self.end(high, Rounding::Down)?,
        ))
    }

    pub fn primes(&mut self, members: Members, bounds: &program::Bounds) -> Result<Meaning> {
        let up_to = |high| Meaning::Range(members, Expr::constant(2), high);
        match bounds {
            program::Bounds::One(Comparison::Less, end) => {
                Ok(up_to(self.end(end, Rounding::Up)? - 1))
            }
            program::Bounds::One(Comparison::LessOrEqual, end) => {
                Ok(up_to(self.end(end, Rounding::Down)?))
            }
            program::Bounds::Within(range) => match self.meaning(range)?.as_source()? {
                Meaning::Range(Members::Integers, low, high) => {
                    Ok(Meaning::Range(members, low, high))
                }
                _ => known(None),
            },
            _ => known(None),
        }
    }

    /// The value of an inner sum, if that is a plain formula. It may then stand anywhere, as in
    /// `sum(1..n)^2`.
    fn formula(&self, sums: &[Sum]) -> Option<Expr> {
        let [sum] = sums else { return None };
        let variable = sum.only_variable()?;
        (!sum.weight.all_atoms().into_iter().any(Atom::is_inner)).then_some(())?;
        let bounds = self.bounds.with(variable, sum.bounds.0[&variable].clone());
        let [whole] = &sum.rebuilt(bounds, &|_| None).in_closed_form(variable)?[..] else {
            return None;
        };
        let formula = self.limited(whole.summand()).ok()?;
        self.summand(&formula.into()).ok()
    }

    /// Reads the `sum` or the `count` of a sequence.
    pub fn inner_total(&mut self, fold: Fold, operand: &Node) -> Result<Meaning> {
        let source = match &operand.kind {
            Kind::Comprehension(_) => None,
            Kind::Call(index, arguments) => {
                return self
                    .call(*index, &arguments.0, |it, body| it.deeper(|it| it.fold(fold, body)));
            }
            _ => match self.meaning(operand)? {
                list @ Meaning::Known(Value::List(_)) => {
                    return self.speculate(&[list], |mut nodes| {
                        Kind::Fold(fold, Box::new(nodes.remove(0)))
                    });
                }
                source => Some(source.as_source()?),
            },
        };
        let outer = std::mem::replace(
            &mut self.items,
            Items { denominator: IBig::ONE, are_congruent: false },
        );
        let sums = match (&operand.kind, source) {
            (Kind::Comprehension(code), _) => {
                self.clauses(Rest { clauses: &code.clauses, item: &code.item, fold })
            }
            (_, source) => {
                let item = &Node { span: operand.span, kind: Kind::Slot(usize::MAX) };
                known(source).and_then(|it| {
                    self.over(usize::MAX, "j", &it, Rest { clauses: &[], item, fold })
                })
            }
        };
        let Items { denominator, are_congruent } = std::mem::replace(&mut self.items, outer);
        let total = self.inner_sum(sums?, &denominator)?;
        match are_congruent {
            true => require(denominator.is_one()).map(|()| Meaning::Congruent(total)),
            false => Ok(total.into()),
        }
    }

    /// Makes an expression for the total of some sums, whose items are integers over the denominator.
    pub fn inner_sum(&mut self, sums: Vec<Sum>, denominator: &IBig) -> Result<Expr> {
        let sums: Vec<_> =
            sums.into_iter().map(|it| it.times(&Expr::constant(denominator.clone()))).collect();
        if let Some(formula) = self.formula(&sums) {
            return Ok(formula.over(denominator));
        }
        let magnitude = |Sum { bounds, weight, .. }: &Sum| {
            let all = Bounds(self.bounds.0.clone().into_iter().chain(bounds.0.clone()).collect());
            all.of(weight).magnitude() * bounds.0.values().map(Interval::width).product::<IBig>()
        };
        let operation = Operation::Inner(self.inner.len(), sums.iter().map(magnitude).sum());
        self.inner.push(sums);
        Ok(self.limited(self.bounds.apply(operation, Vec::new()))?.over(denominator))
    }
}

impl Meaning {
    /// Gives a constant range the form of any other.
    fn as_source(&self) -> Result<Self> {
        match self {
            Self::Known(Value::Range(range)) => {
                let ends = [range.low.clone(), known(range.high.clone())?];
                let [low, high] = ends.map(Expr::constant);
                Ok(Self::Range(range.members, low, high))
            }
            Self::Known(Value::List(_)) | Self::Range(..) | Self::Divisors(_) => Ok(self.clone()),
            _ => known(None),
        }
    }

    /// Whether this is no sequence. A sequence that is named or yielded has to be stored, which may
    /// fail.
    fn is_single(&self) -> bool {
        match self {
            Self::Known(value) => !value.is_sequence(),
            _ => !matches!(self, Self::Range(..) | Self::Divisors(_)),
        }
    }
}
