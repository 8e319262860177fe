//! What `explain` says of the work that no loop's plan describes.

use dashu_int::IBig;

use super::{Recurrence, Technique, deciding_end, series_sum};
use crate::base::error::Result;
use crate::engine::plan::normal;
use crate::engine::plan::query::{Query, Speculator};
use crate::engine::plan::ranges;
use crate::engine::plan::wording::several;
use crate::lang::builtins::{FACTORIAL, Facts, Fold, NTH_PRIME};
use crate::lang::program::{Clause, Kind, Node, Program, Recursion};
use crate::lang::value::{End, Members, Number, Operator, Range, Value};
use crate::math::counting::Counter;

pub struct Remark {
    /// The method's name in JSON.
    pub method: &'static str,
    pub sentence: String,
    /// The estimated nanoseconds on one core, where they can be told.
    pub cost: Option<f64>,
    /// Whether the remark covers the loops within the node too.
    pub is_whole: bool,
}

impl Remark {
    fn new(method: &'static str, sentence: impl Into<String>, cost: Option<f64>) -> Self {
        Self { method, sentence: sentence.into(), cost, is_whole: false }
    }
}

struct Observer<'o, 'a> {
    program: &'o Program<'o>,
    speculator: &'o mut dyn Speculator<'a>,
}

/// Says how the node is worked out, if that is worth a sentence. `modulus` is the one that the node
/// is evaluated under.
pub fn remark(
    program: &Program,
    node: &Node,
    modulus: Option<&Number>,
    speculator: &mut dyn Speculator,
) -> Result<Option<Remark>> {
    let mut observer = Observer { program, speculator };
    Ok(match &node.kind {
        Kind::Call(function, arguments) => {
            observer.recurrence(*function as usize, &arguments.0, modulus)?
        }
        Kind::Fold(fold, operand) => observer.fold(*fold, operand, modulus)?,
        Kind::Apply(apply) if apply.function.is(&NTH_PRIME) => {
            let position = observer.integer(&apply.arguments[0])?.and_then(|it| it.try_into().ok());
            let sentence = "Counting engine: it counts the primes up to a guess, and sieves the rest of the way.";
            position
                .map(|n| Remark::new("counting_engine", sentence, Some(Counter::cost_of_nth(0, n))))
        }
        Kind::Apply(apply) if modulus.is_some() && apply.function.facts == Facts::Binomial => {
            let sentence = "Lucas's theorem: a large binomial is found modulo each prime power of the modulus.";
            Some(Remark::new("lucas", sentence, None))
        }
        Kind::Apply(apply) if modulus.is_some() && apply.function.is(&FACTORIAL) => {
            let sentence = "Factorial: it is 0 modulo each prime power of the modulus that divides it, and is multiplied out modulo the others.";
            Some(Remark::new("factorial", sentence, None))
        }
        Kind::Chain(chain) if modulus.is_some() => {
            let is_tower = |(operator, exponent): &(Operator, Node)| {
                *operator == Operator::Power && exponent.contains(&Kind::may_grow_large)
            };
            let sentence = "Tower: an exponent that is too large to work out is reduced modulo the totient of the modulus.";
            chain
                .rest
                .iter()
                .any(is_tower)
                .then(|| Remark::new(Technique::Tower.name(), sentence, None))
        }
        _ => None,
    })
}

impl Observer<'_, '_> {
    fn constant(&mut self, node: &Node) -> Result<Option<Value>> {
        normal::constant(self.program, node, self.speculator)
    }

    fn integer(&mut self, node: &Node) -> Result<Option<IBig>> {
        Ok(self.constant(node)?.and_then(|it| it.to_integer()))
    }

    fn range(&mut self, node: &Node) -> Result<Option<Range>> {
        let Some(Value::Range(range)) = self.constant(node)? else { return Ok(None) };
        Ok(Some(Range::clone(&range)))
    }

    fn recurrence(
        &mut self,
        function: usize,
        arguments: &[Node],
        modulus: Option<&Number>,
    ) -> Result<Option<Remark>> {
        if self.program.functions[function].recursion == Recursion::None {
            return Ok(None);
        }
        let integers = arguments.iter().map(|it| self.integer(it));
        let Some(integers) = integers.collect::<Result<Option<Vec<_>>>>()? else { return Ok(None) };
        let values: Vec<_> = integers.iter().cloned().map(Value::from).collect();
        let Some(recurrence) = Recurrence::of(self.program, function, &values) else {
            return Ok(None);
        };
        let (n, order) = (&integers[recurrence.position], recurrence.order());
        let modulus = recurrence.divisor().cloned().or(modulus.map(Number::floor));
        let distance = (n - &recurrence.threshold).to_f64().value();
        let applies = recurrence.holds_modulo(modulus.as_ref())
            && recurrence.bases(n).is_some()
            && recurrence.pays(n, distance, 0.0);
        let sentence = format!(
            "Linear recurrence of order {order}: it halves the argument at each step (Bostan and Mori)."
        );
        let cost = modulus.map(|_| recurrence.cost(n));
        Ok(applies.then(|| Remark::new(Technique::Recurrence.name(), sentence, cost)))
    }

    fn fold(
        &mut self,
        fold: Fold,
        operand: &Node,
        modulus: Option<&Number>,
    ) -> Result<Option<Remark>> {
        let Kind::Comprehension(code) = &operand.kind else { return self.twins(fold, operand) };
        let [Clause::For { slot, source, .. }, clauses @ ..] = &code.clauses[..] else {
            return Ok(None);
        };
        let is_wanted = matches!(fold, Fold::Min | Fold::Max | Fold::Pick(End::Last))
            || fold == Fold::Sum && modulus.is_some();
        let Some(range) = (if is_wanted { self.range(source)? } else { None }) else {
            return Ok(None);
        };
        let query = &Query::of(self.program, *slot, clauses, &code.item, code.cost);
        let remark = match modulus {
            Some(modulus) if fold == Fold::Sum => {
                let sum = series_sum(query, &range, modulus, &|slot| self.speculator.slot(slot));
                sum.filter(|it| it.pays()).map(|sum| {
                    let needed = match sum.items_needed {
                        1 => "term".into(),
                        needed => several(needed as f64, "term"),
                    };
                    let proof = match sum.technique() {
                        Technique::Geometric => "Series: the terms and their partial sums obey a linear recurrence",
                        _ => "Interpolation: the summand is congruent to a polynomial",
                    };
                    let sentence = format!("{proof}, so the total follows from the first {needed}.");
                    Remark::new(sum.technique().name(), sentence, Some(sum.cost()))
                })
            }
            _ if !super::is_long(&range, code.cost) => None,
            _ => deciding_end(query, fold, &range, self.speculator)?.map(|(end, _)| {
                let side = if end == End::First { "low" } else { "high" };
                let sentence = format!(
                    "Search from the {side} end: the item nearest to it is the result, and no other can fail."
                );
                Remark::new(Technique::FromTheEnd.name(), sentence, None)
            }),
        };
        Ok(remark.map(|it| Remark { is_whole: true, ..it }))
    }

    fn twins(&mut self, fold: Fold, operand: &Node) -> Result<Option<Remark>> {
        if !matches!(fold, Fold::Sum | Fold::Count) {
            return Ok(None);
        }
        let range = self.range(operand)?.filter(|it| it.members == Members::TwinPrimes);
        let cost = range.and_then(|range| ranges::cost_of_twins(&range, fold == Fold::Sum));
        let sentence = "Sieve: it finds every prime in the range, and picks out the pairs.";
        Ok(cost.map(|cost| Remark::new("sieve", sentence, Some(cost))))
    }
}
