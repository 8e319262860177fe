//! What `explain` reports of each loop, and how the work of nested loops adds up.

use crate::engine::plan::methods::METHODS;
use crate::engine::plan::nests::Rewritten;
use crate::engine::plan::steps::Plan;
use crate::engine::plan::wording::{Wording, duration};

/// How one loop will run.
#[derive(Default)]
pub struct Explained {
    /// The text of the loop's `for` clause.
    pub heading: String,
    /// The number of loops around this one.
    pub depth: usize,
    pub rewrites: Vec<Rewritten>,
    pub methods: Vec<&'static str>,
    pub sentences: Vec<String>,
    /// An estimate of one run on one core, where there is one.
    pub seconds: Option<f64>,
    /// How often the loop's body runs.
    pub(super) items: f64,
    /// Whether this loop, or one inside it, may stop long before its end.
    pub(super) may_stop: bool,
}

impl Explained {
    pub(super) fn item_by_item(sentence: impl Into<String>) -> Self {
        Self { methods: vec!["loop"], sentences: vec![sentence.into()], ..Self::default() }
    }

    /// Gives a sentence to each method. Those of a total come with the costliest first.
    pub(super) fn planned(plan: &Plan, wording: &Wording) -> Self {
        let mut steps: Vec<_> = plan.steps.iter().collect();
        if plan.windows.is_none() {
            steps.sort_by(|a, b| b.method.cost().total_cmp(&a.method.cost()));
        }
        let (mut told, is_alone) = (Vec::new(), steps.len() == 1);
        steps.retain(|step| {
            let is_new = !told.contains(&step.index);
            told.push(step.index);
            is_new && (is_alone || !step.is_minor)
        });
        Self {
            methods: plan.methods().into_iter().map(|index| (METHODS[index].name)()).collect(),
            sentences: steps.into_iter().map(|step| step.method.describe(wording)).collect(),
            ..Self::default()
        }
    }
}

/// Adds the work of each loop's inner loops to its own, and appends a sentence that says how much
/// that is.
pub fn settle(explained: &mut [Explained]) {
    for index in (0..explained.len()).rev() {
        let [outer, rest @ ..] = &mut explained[index..] else {
            unreachable!("the index is within")
        };
        let inside = rest.iter().take_while(|it| it.depth > outer.depth);
        outer.may_stop |= inside.clone().any(|it| it.may_stop);
        let inner: f64 =
            inside.filter(|it| it.depth == outer.depth + 1).filter_map(|it| it.seconds).sum();
        let Some(seconds) = &mut outer.seconds else { continue };
        *seconds = (*seconds + outer.items * inner).min(1e300);
        let each = if outer.depth > 0 { ", for the middle item of the loop around it" } else { "" };
        let bound = if outer.may_stop { " It takes less if a search stops early." } else { "" };
        outer
            .sentences
            .push(format!("Work: {} on one core{each}.{bound}", duration(1e9 * *seconds)));
    }
}
