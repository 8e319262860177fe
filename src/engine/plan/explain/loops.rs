//! Explains each `for` of a comprehension: as a rewritten total, as a range, or item by item.

use dashu_int::IBig;

use super::divisors::{is_of_factors, of_factors};
use super::nodes::each_item;
use super::{Explained, Explainer};
use crate::base::error::{Result, Span, clip};
use crate::engine::plan::nests::{Nest, Verdict, decide};
use crate::engine::plan::query::{Goal, Query};
use crate::engine::plan::schedule::is_worth_narrowing;
use crate::engine::plan::steps::Plan;
use crate::engine::plan::structure::{Technique, invariants, may_be_long};
use crate::engine::plan::wording::{Wording, several};
use crate::lang::program::{Clause, Comprehension, Kind, Node};
use crate::lang::value::{End, Members, Number, Range, Value, integer};

impl Explainer<'_, '_> {
    pub fn clauses(
        &mut self,
        clauses: &[Clause],
        code: &Comprehension,
        goal: Option<Goal>,
    ) -> Result<()> {
        for (index, clause) in clauses.iter().enumerate() {
            let (slot, name, source) = match clause {
                Clause::If(condition) => {
                    self.visit(condition, Some(Goal::Every))?;
                    continue;
                }
                Clause::Let { slot, value } => {
                    self.visit(value, Some(Goal::Every))?;
                    self.frame[*slot] = self.constant(value)?;
                    continue;
                }
                Clause::For { slot, name, source, .. } => {
                    (*slot, self.program.text_of(*name), source)
                }
            };
            self.visit(source, each_item(goal))?;
            let (program, clauses, item, cost) =
                (self.program, &clauses[index + 1..], &code.item, code.cost);
            let (is_listing, goal_of_loop) = (goal.is_none(), goal.unwrap_or(Goal::Search));
            let query = Query {
                allows_fraction: std::ptr::eq(clause, &code.clauses[0]),
                goal: goal_of_loop,
                modulus: self
                    .modulus
                    .as_ref()
                    .and_then(|it| it.abs().as_u64())
                    .filter(|_| goal_of_loop == Goal::Sum && item.is_reducible()),
                ..Query::of(program, slot, clauses, item, cost)
            };
            let mut sequence = self.source(source, query.goal)?;
            let on_divisors = self.trial_division(&query, &mut sequence)?;
            let heading = format!("for {name} in {}", clip(program.text_of(source.span)));
            let unread = match self.rewritten(&query, name, sequence.as_ref())? {
                Ok(explained) => {
                    self.tell(heading, explained);
                    return Ok(());
                }
                Err(obstacle) => obstacle,
            };
            let once = self.hoist(&query)?;
            let (mut explained, plan) = match &sequence {
                _ if let Some(explained) = on_divisors => (explained, None),
                Some(Value::Range(range)) if range.high.is_some() || query.goal == Goal::Search => {
                    self.over_range(&query, range, is_listing, unread, &Wording(name))?
                }
                _ if self.is_in_range && is_of_factors(source) => {
                    (of_factors(source, sequence.as_ref()), None)
                }
                _ => (unplanned(&query, source, sequence.as_ref()), None),
            };
            explained.methods.extend(once.first().map(|_| Technique::Invariant.name()));
            explained.sentences.extend(once);
            self.tell(heading, explained);
            self.is_in_range |= matches!(sequence, Some(Value::Range(_)));
            self.frame[slot] = match sequence {
                Some(Value::Range(range)) => {
                    Some(((&range.low + range.high.as_ref().unwrap_or(&range.low)) >> 1).into())
                }
                Some(Value::List(list)) => list.items().get(list.items().len() / 2).cloned(),
                _ => None,
            };
            self.open_loops += 1;
            if let Some(Plan { windows, .. }) = plan {
                return windows.map_or(Ok(()), |it| self.clauses(&it.residual, code, goal));
            }
        }
        self.visit(&code.item, Some(Goal::Every))
    }

    /// Explains the work in a loop's invariants ahead of the loop, since it is done once. Returns
    /// the sentences that say so.
    fn hoist(&mut self, query: &Query) -> Result<Vec<String>> {
        let mut sentences = Vec::new();
        for it in invariants(query.program, query.slot, query.clauses, query.item) {
            let told = self.explained.len();
            // A value that may be long is worked out again for each modulus that it stands under.
            let is_reduced = |kind: &Kind| match kind {
                Kind::Modulo(operands) => operands[0].at(it.node.span).is_some(),
                _ => false,
            };
            let is_repeated = may_be_long(it.node)
                && !matches!(it.node.kind, Kind::Modulo(_))
                && query.nodes().any(|node| node.contains(&is_reduced));
            if self.is_planning && !it.is_closed && !is_repeated {
                self.visit(it.node, Some(Goal::Every))?;
                self.hoisted.push(it.node.span);
            }
            if self.explained.len() > told {
                let text = clip(self.program.text_of(it.node.span));
                sentences.push(format!("`{text}` does not change, so it is worked out once."));
            }
        }
        Ok(sentences)
    }

    /// Explains a total that is rewritten together with its inner loops. Otherwise returns what
    /// could not be read, if that is the reason.
    fn rewritten(
        &mut self,
        query: &Query,
        name: &str,
        sequence: Option<&Value>,
    ) -> Result<std::result::Result<Explained, Option<Span>>> {
        let range = match sequence {
            Some(Value::Range(range))
                if range.high.is_some() && query.goal.is_total() && self.is_planning =>
            {
                range
            }
            _ => return Ok(Err(None)),
        };
        let nest =
            Nest { query, name, range, modulus: self.modulus.as_ref().map(Number::magnitude) };
        Ok(match decide(&nest, None, self) {
            Ok(Verdict::Rewritten(parts, names)) => {
                let (rewrites, (methods, sentences)) =
                    (parts.statements(&names, self.modulus.as_ref()), parts.methods(&names));
                Ok(Explained {
                    rewrites,
                    methods,
                    sentences,
                    seconds: Some(parts.cost / 1e9),
                    ..Explained::default()
                })
            }
            Ok(Verdict::Declined(obstacle)) => Err(obstacle),
            Err(error) if error.is_refusal() => Err(None),
            Err(error) => return Err(error.unplaced()),
        })
    }

    /// The loop's sequence, if it is known. A run finds where `first N primes` ends, which may take
    /// long, so here that end is estimated.
    fn source(&mut self, source: &Node, goal: Goal) -> Result<Option<Value>> {
        if let Kind::Take(End::First, operands) = &source.kind
            && let Some(Value::Number(count @ Number::Small(n @ 0..))) =
                self.constant(&operands[0])?
            && let Some(Value::Range(range)) = self.constant(&operands[1])?
        {
            let height = range.low.clone().max(IBig::ZERO) + IBig::from(n) * 20 + 2;
            let width = match range.members {
                Members::Integers => n.into(),
                _ if goal != Goal::Search && is_worth_narrowing(&count, &range) => {
                    (n as f64 * (0.69 * integer::log2(&height) - 1.0)) as i128
                }
                _ => return self.constant(source),
            };
            let reach: IBig = &range.low + width - 1;
            let high = Some(range.high.clone().map_or(reach.clone(), |high| high.min(reach)));
            return Ok(Some(Value::Range(Range { high, ..Range::clone(&range) }.into())));
        }
        self.constant(source)
    }
}

/// Says why a loop over anything but a finite range has no plan, and its work if that is known.
fn unplanned(query: &Query, source: &Node, sequence: Option<&Value>) -> Explained {
    Explained::item_by_item(match (sequence, &source.kind) {
        (Some(Value::List(list)), _) => {
            let items = list.items().len() as f64;
            let sentence = format!("Item by item, over a list of {}.", several(items, "item"));
            let seconds = Some(items * query.cost as f64 / 1e9);
            return Explained { seconds, items, ..Explained::item_by_item(sentence) };
        }
        (Some(Value::Range(_)), _) => {
            "The range is endless, and its end is needed here: that is an error."
        }
        (_, Kind::Range(_) | Kind::From(_) | Kind::Primes(..)) => {
            "Its range is known only as it runs, so it is planned then."
        }
        _ => "Item by item: only a loop over a range of integers or primes is planned.",
    })
}
