//! Random statements from a grammar of templates.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

pub use crate::testing::cases;

/// A name, the forms that end the recursion, and the other forms. Forms are separated by `|`, and
/// `{NAME}` in one stands for a form of that rule.
pub type Rule = (&'static str, &'static str, &'static str);

pub struct Generator {
    random: Xoshiro256PlusPlus,
    rules: &'static [Rule],
}

impl Generator {
    pub fn new(rules: &'static [Rule], seed: u64) -> Self {
        Self { random: Xoshiro256PlusPlus::seed_from_u64(seed), rules }
    }

    pub fn expand(&mut self, template: &str, depth: u32) -> String {
        let mut pieces = template.split(['{', '}']);
        let mut text = String::from(pieces.next().unwrap());
        while let (Some(name), Some(literal)) = (pieces.next(), pieces.next()) {
            let (_, leaves, branches) = self.rules.iter().find(|rule| rule.0 == name).expect(name);
            let stops = branches.is_empty() || depth == 0 || self.random.random_bool(0.2);
            let forms: Vec<_> = if stops { leaves } else { branches }.split('|').collect();
            let form = forms.choose(&mut self.random).unwrap().trim();
            text += &self.expand(form, depth.saturating_sub(1));
            text += literal;
        }
        text
    }
}
