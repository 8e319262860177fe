//! A map of a Pig strategy: for each pair of scores, the least turn total at which it holds.

use std::ops::RangeInclusive;

use crate::games::pig::{Goal, Policy};

const MAX_BANDS: usize = 8;

pub struct Map {
    pub title: String,
    /// The totals are indexed by the player's score and then the opponent's, each below the goal.
    pub totals: Vec<Vec<u32>>,
    /// The ranges of totals that share a colour, in rising order.
    pub bands: Vec<Band>,
}

pub struct Band(RangeInclusive<u32>);

impl Band {
    pub fn label(&self) -> String {
        let (low, high) = (self.0.start(), self.0.end());
        if low == high { low.to_string() } else { format!("{low}–{high}") }
    }
}

impl Map {
    pub const X_LABEL: &str = "own score (points)";
    pub const Y_LABEL: &str = "opponent's score (points)";
    pub const KEY: &str = "holds at a turn total of";
    pub const ONLY_TO_WIN: &str = "only to win";

    pub fn new(name: &str, policy: &Policy, goal: Goal) -> Self {
        let scores = || 0..goal.get();
        let row = |me| scores().map(|opp| policy.first_hold(goal, me, opp)).collect();
        let totals: Vec<Vec<u32>> = scores().map(row).collect();
        let short_of_goal = scores()
            .zip(&totals)
            .flat_map(|(me, row)| row.iter().copied().filter(move |total| me + total < goal.get()));
        let bands = bands(short_of_goal.collect());
        Self { title: format!("Where {name} holds, in Pig to {}", goal.get()), totals, bands }
    }

    pub fn goal(&self) -> usize {
        self.totals.len()
    }

    /// Returns the index of the band for these scores, or None if the strategy holds only to win.
    pub fn band(&self, me: usize, opp: usize) -> Option<usize> {
        let total = self.totals[me][opp];
        let is_short = me + (total as usize) < self.goal();
        self.bands.iter().position(|band| band.0.contains(&total)).filter(|_| is_short)
    }

    /// Picks one of `shades` colours for a band, so that the bands spread over all of them.
    pub fn shade(&self, band: usize, shades: usize) -> usize {
        (band * (shades - 1)).checked_div(self.bands.len() - 1).unwrap_or(shades / 2)
    }

    /// Returns the scores that get a label on an axis, starting at 0.
    pub fn ticks(&self, most: usize) -> impl Iterator<Item = usize> {
        let step =
            [1, 2, 5, 10, 20, 25, 50, 100].into_iter().find(|step| self.goal() / step <= most);
        (0..=self.goal()).step_by(step.unwrap_or(self.goal()))
    }
}

/// Divides the common totals into bands of equal width. The first and the last band also take the
/// outliers, which would otherwise use up most of the colours.
fn bands(mut totals: Vec<u32>) -> Vec<Band> {
    totals.sort_unstable();
    let (Some(&least), Some(&most)) = (totals.first(), totals.last()) else { return Vec::new() };
    let rare = if most - least < MAX_BANDS as u32 { 0 } else { totals.len() / 25 };
    let (low, high) = (totals[rare], totals[totals.len() - 1 - rare]);
    let fits = |width: &u32| high / width - low / width < MAX_BANDS as u32;
    let width = [1, 2, 3, 4, 5, 10, 20, 25].into_iter().find(fits).unwrap_or(50);
    let band_of = |total: &u32| total.clamp(&low, &high) / width;
    let runs = totals.chunk_by(|a, b| band_of(a) == band_of(b));
    runs.map(|run| Band(run[0]..=run[run.len() - 1])).collect()
}
