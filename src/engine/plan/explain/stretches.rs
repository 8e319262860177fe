//! Explains a loop over a range, by taking it through the same [`Schedule`] as a run.

use indexmap::IndexSet;

use super::{Explained, Explainer};
use crate::base::error::{Result, Span, clip};
use crate::engine::plan::IS_COMPLETE;
use crate::engine::plan::choice::{Choice, Planner};
use crate::engine::plan::normal::Case;
use crate::engine::plan::query::{Goal, Query, Speculator};
use crate::engine::plan::schedule::{Schedule, Stretch};
use crate::engine::plan::steps::Plan;
use crate::engine::plan::structure::Technique;
use crate::engine::plan::wording::{Wording, roughly, several};
use crate::lang::program::{Clause, Kind};
use crate::lang::value::Range;

/// A search, or a listing of a vast range, is explained up to a stretch of this many integers.
const SEARCHED_STRETCH: f64 = (1 << 24) as f64;
const LONGEST_LISTING: f64 = (1u64 << 60) as f64;
/// This many stretches are explained at most, since a search may skip gaps for ever.
const MAX_STRETCHES: usize = 1000;

impl Explainer<'_, '_> {
    /// Follows the loop's schedule as a run would. Adds up the work of its stretches, and describes
    /// the plan of the widest.
    pub fn over_range(
        &mut self,
        query: &Query,
        range: &Range,
        is_listing: bool,
        unread: Option<Span>,
        wording: &Wording,
    ) -> Result<(Explained, Option<Plan>)> {
        let (mut planner, is_search) = (Planner::default(), query.goal == Goal::Search);
        let mut schedule = Schedule::new(&mut planner, range, !is_search, query.cost, None);
        let is_whole = !is_search || is_listing && range.approximate_width() <= LONGEST_LISTING;
        let [mut cost, mut covered, mut members, mut passing, mut candidates] = [0.0; 5];
        let (mut widest, mut is_over) = ((0.0, Choice::default()), false);
        for _ in 0..MAX_STRETCHES {
            let start = self.work().cost();
            let Stretch { range, choice, .. } = match &mut schedule {
                Some(schedule) => schedule.next(&mut planner, query, self)?,
                None => Stretch { range: range.clone(), progress: (0.0, 1.0), choice: None },
            };
            let may_plan = choice.is_some() && self.is_planning;
            // An inner loop keeps much of its planning for its next run, so only an outer one's counts.
            if may_plan && self.open_loops == 0 {
                cost += (self.work().cost() - start) as f64;
            }
            // A stretch that is not planned still needs the planner's estimate of its cost.
            let estimate = || Planner::default().choose(query, &range, None, self);
            let mut choice = choice.map_or_else(estimate, Ok)?;
            if !may_plan {
                (choice.plan, choice.tabulations) = Default::default();
            }
            let (width, windows) =
                (range.approximate_width(), choice.plan.as_ref().map(|it| &it.windows));
            cost += choice.plan.as_ref().map_or(choice.cost_of_loop, Plan::cost);
            passing += if let Some(None) = windows { 0.0 } else { choice.items_that_pass };
            candidates += windows.and_then(Option::as_ref).map_or(0.0, |it| it.candidates);
            members +=
                Case::new(range.members, range.low, range.high.unwrap_or_default()).expected();
            covered += width;
            if width >= widest.0 {
                widest = (width, choice);
            }
            is_over = schedule.as_ref().is_none_or(Schedule::is_over);
            if is_over || !is_whole && width >= SEARCHED_STRETCH {
                break;
            }
        }
        let Choice { plan, obstacle, tabulations, .. } = widest.1;
        let reason = match obstacle.map(|span| clip(self.program.text_of(span))) {
            _ if !self.is_planning => "Planning is switched off.".into(),
            _ if schedule.is_none() => "That is too few to need a plan.".into(),
            _ if is_search && !is_listing && query.clauses.is_empty() => {
                "It stops as soon as it has enough.".into()
            }
            _ if query.has_inner_for() => {
                let unread = unread.map(|span| clip(self.program.text_of(span)));
                let cause = unread.map(|it| {
                    format!(
                        ", since `{it}` is not proved to give an integer or a truth at every point"
                    )
                });
                format!("Each `for` is planned by itself{}.", cause.unwrap_or_default())
            }
            Some(_) if let Some(reason) = self.unchanging(query, obstacle) => reason,
            Some(obstacle) => format!("No quicker method covers `{obstacle}`."),
            None => "No method both reaches so far and would be quicker.".into(),
        };
        let mut told = match &plan {
            Some(plan) => Explained::planned(plan, wording),
            None => Explained::item_by_item(format!(
                "Item by item, over about {}. {reason}",
                several(members, "item")
            )),
        };
        if let Some(Plan { windows: Some(windows), .. }) = &plan {
            let filters = windows.residual.iter().any(|clause| matches!(clause, Clause::If(_)));
            let filter = if filters { " and the remaining conditions" } else { "" };
            let items = several(candidates, "item");
            told.sentences.push(format!("That leaves about {items} for the loop{filter}."));
        }
        if IS_COMPLETE && !tabulations.is_empty() {
            let texts =
                tabulations.iter().map(|it| format!("`{}`", clip(self.program.text_of(it.span))));
            let texts = Vec::from_iter(IndexSet::<_>::from_iter(texts)).join(" and ");
            told.methods.push(Technique::Tabulation.name());
            told.sentences.push(format!(
                "Tabulation: the values at prime powers give {texts}, with no inner loop."
            ));
            self.tabulations.extend(tabulations);
        }
        if !is_over {
            let covered = roughly(covered);
            told.sentences.push(format!("It takes the range in growing windows, until it has enough; the figures are for the first {covered} integers that it looks at."));
        }
        let may_stop = is_search && !is_listing && is_over;
        Ok((Explained { seconds: Some(cost / 1e9), items: passing, may_stop, ..told }, plan))
    }

    /// Says why there is no plan, if the expression that stopped the planner has the same value for
    /// every item.
    fn unchanging(&self, query: &Query, obstacle: Option<Span>) -> Option<String> {
        let node = query.nodes().find_map(|it| it.at(obstacle?))?;
        let is_bound =
            |slot| slot == query.slot || query.clauses.iter().any(|it| it.slot() == Some(slot));
        let varies = |kind: &Kind| {
            matches!(*kind, Kind::Slot(slot) if is_bound(slot)) || self.program.has_own_effect(kind)
        };
        let text = clip(self.program.text_of(node.span));
        (!node.contains(&varies)).then(|| match node.kind {
            Kind::Constant(_) => {
                "The quicker methods need exact numbers of a moderate size.".into()
            }
            Kind::Range(_) | Kind::From(_) | Kind::Primes(..) => {
                "The loop inside it is planned by itself.".into()
            }
            _ => format!(
                "The value of `{text}` is known only as it runs, and a plan may be found then."
            ),
        })
    }
}
