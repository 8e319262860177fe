//! Caches the decision tables of recent Pig rules, so that each move need not compute one again.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use crate::games::pig::{Goal, RuleTable};
use crate::lang::names::Rule;

/// The cache holds this many tables, each of up to 2 MB.
const KEPT: usize = 8;

/// The cache, keyed by a rule's address and the goal. The weak pointer stops another rule from
/// reusing that address.
#[derive(Default)]
pub struct RuleTables(VecDeque<(Weak<Rule>, Goal, RuleTable)>);

impl RuleTables {
    pub fn get(&self, rule: &Arc<Rule>, goal: Goal) -> Option<RuleTable> {
        let found =
            self.0.iter().find(|kept| kept.0.as_ptr() == Arc::as_ptr(rule) && kept.1 == goal);
        found.map(|(_, _, table)| table.clone())
    }

    pub fn keep(&mut self, rule: &Arc<Rule>, goal: Goal, table: RuleTable) {
        self.0.truncate(KEPT - 1);
        self.0.push_front((Arc::downgrade(rule), goal, table));
    }
}
