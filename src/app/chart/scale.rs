//! An axis whose ticks are round numbers: 1, 2 or 5 times a power of ten apart.

use super::extent;

/// The least step, relative to the values. Labels of closer ticks would differ only by rounding.
const FINEST: f64 = 2e-15;
/// A narrower range is drawn as if it were this wide, so that no step underflows.
const NARROWEST: f64 = 1e-290;

pub struct Scale {
    /// The step is `digit` × 10^`exponent`.
    digit: i64,
    exponent: i32,
    /// The first tick, in steps from zero.
    first: i64,
    pub intervals: usize,
    low: f64,
    high: f64,
}

/// Returns `digits` × 10^`exponent`, correctly rounded. Multiplying 3 by 0.1 would not give 0.3.
fn decimal(digits: i64, exponent: i32) -> f64 {
    format!("{digits}e{exponent}").parse().expect("digits and an exponent are a real")
}

impl Scale {
    /// Returns the finest scale that covers the values in `intervals` intervals, or in two if that
    /// is more. There must be at least one value, and all must lie within ±1e300.
    pub fn covering(values: impl Iterator<Item = f64> + Clone, intervals: usize) -> Self {
        let (mut low, mut high) = extent(values.clone());
        let size = low.abs().max(high.abs());
        if low == high {
            let room = if size == 0.0 { 1.0 } else { size / 10.0 };
            (low, high) = (low - room, high + room);
        }
        let intervals = intervals.max(2);
        let is_whole = values.into_iter().all(|value| value.fract() == 0.0);
        let least = ((high - low) / intervals as f64).max(size * FINEST).max(if is_whole {
            1.0
        } else {
            NARROWEST
        });
        let start = pxfm::f_log10(least).floor() as i32;
        let steps = (start..).flat_map(|exponent| [1, 2, 5].map(|digit| (digit, exponent)));
        let mut scales = steps
            .filter(|&(digit, exponent)| decimal(digit, exponent) >= 0.999 * least)
            .map(|(digit, exponent)| {
                let (step, tick) =
                    (decimal(digit, exponent), |steps| decimal(steps * digit, exponent));
                let [near_low, near_high] = [low, high].map(|end| (end / step).round() as i64);
                let first = near_low - i64::from(tick(near_low) > low);
                let last = (near_high + i64::from(tick(near_high) < high)).max(first + 1);
                Self {
                    digit,
                    exponent,
                    first,
                    intervals: (last - first) as usize,
                    low: tick(first),
                    high: tick(last),
                }
            });
        scales.find(|scale| scale.intervals <= intervals).expect("a wide step needs two intervals")
    }

    /// Where a value lies, from 0 at the first tick to 1 at the last.
    pub fn share(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    /// Returns the label of each tick, from the first to the last.
    pub fn labels(&self) -> Vec<String> {
        let is_plain = (1e-4..1e7).contains(&self.low.abs().max(self.high.abs()));
        let label =
            |tick: usize| match decimal((self.first + tick as i64) * self.digit, self.exponent) {
                value if is_plain || value == 0.0 => value.to_string(),
                value => format!("{value:e}"),
            };
        (0..=self.intervals).map(label).collect()
    }

    pub fn longest_label(&self) -> usize {
        self.labels().iter().map(String::len).max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(low: f64, high: f64) -> String {
        Scale::covering([low, high].into_iter(), 5).labels().join(" ")
    }

    #[test]
    fn ticks_are_round_and_whole_for_whole_numbers() {
        assert_eq!(labels(1.0, 100.0), "0 20 40 60 80 100");
        assert_eq!(labels(0.1, 0.3), "0.1 0.15 0.2 0.25 0.3");
        assert_eq!(labels(1.0, 2.0), "1 2");
        assert_eq!(labels(0.0, 0.0), "-1 0 1");
        assert_eq!(labels(-1e9, 3e9), "-1e9 0 1e9 2e9 3e9");
    }

    #[test]
    fn any_range_is_covered_by_distinct_ticks() {
        let ends =
            [-1e300, -1e18, -1.0, 0.0, 5e-324, 1e-200, 0.1, 0.1 + 1e-17, 1e18, 1e18 + 128.0, 1e300];
        for (low, high, most) in
            ends.into_iter().flat_map(|a| ends.map(|b| (a, b, 2 + (a < 0.0) as usize * 7)))
        {
            let scale = Scale::covering([low, high].into_iter(), most);
            assert!(
                [low, high].iter().all(|&end| (0.0..=1.0).contains(&scale.share(end))),
                "{low} {high}"
            );
            assert!(scale.intervals <= most && scale.labels().array_windows().all(|[a, b]| a != b));
        }
    }
}
