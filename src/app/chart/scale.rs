//! An axis whose ticks are round numbers: 1, 2 or 5 times a power of ten apart, or on a logarithmic
//! axis, powers of ten.

use super::series::extent;

/// The least step, relative to the values. Labels of closer ticks would differ only by rounding.
const FINEST: f64 = 2e-15;
/// A narrower range is drawn as if it were this wide, so that no step underflows.
const NARROWEST: f64 = 1e-290;

/// A tick's place along its axis, from 0 to 1, and its label.
pub type Tick = (f64, String);

pub struct Scale {
    /// The positions of the two ends.
    low: f64,
    high: f64,
    is_log: bool,
    pub ticks: Vec<Tick>,
    /// Whether the ticks divide the whole axis into equal intervals.
    is_even: bool,
}

/// Returns a value's position on an axis: the value itself, or its logarithm.
pub fn position(value: f64, is_log: bool) -> f64 {
    if is_log { pxfm::f_log10(value) } else { value }
}

/// Whether an axis whose values are up to this size gets labels without an exponent.
fn is_plain(size: f64) -> bool {
    (1e-4..1e7).contains(&size)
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
                (digit, exponent, first..=last)
            });
        let (digit, exponent, steps) = scales
            .find(|(.., steps)| steps.end() - steps.start() <= intervals as i64)
            .expect("a wide step needs two intervals");
        let values: Vec<_> = steps.map(|steps| decimal(steps * digit, exponent)).collect();
        let (low, high, last) = (values[0], values[values.len() - 1], values.len() - 1);
        let label = |value: f64| match value {
            _ if is_plain(low.abs().max(high.abs())) || value == 0.0 => value.to_string(),
            _ => format!("{value:e}"),
        };
        let ticks = (0..=last).map(|tick| (tick as f64 / last as f64, label(values[tick])));
        Self { low, high, is_log: false, ticks: ticks.collect(), is_even: true }
    }

    /// Returns a scale that covers the values from 10^`low` to 10^`high`.
    pub fn logarithmic(low: f64, high: f64, intervals: usize) -> Self {
        let (first, last) = (low.floor(), high.ceil().max(low.floor() + 1.0));
        let mut scale = Self::covering([first, last].into_iter(), intervals);
        let is_plain = scale.low >= -4.0 && scale.high < 7.0;
        let label = |digit, exponent| match is_plain {
            true => decimal(digit, exponent).to_string(),
            false => format!("{digit}e{exponent}"),
        };
        // If there is room, each power of ten is followed by twice and five times as much.
        let digits: &[i64] = if 3.0 * scale.span() <= intervals as f64 { &[1, 2, 5] } else { &[1] };
        let mut ticks = Vec::new();
        for (share, _) in &scale.ticks {
            let exponent = (scale.low + share * scale.span()).round();
            ticks.extend(digits.iter().map(|&digit| {
                let place = exponent + position(digit as f64, true);
                ((place - scale.low) / scale.span(), label(digit, exponent as i32))
            }));
        }
        ticks.retain(|tick| tick.0 <= 1.0);
        (scale.ticks, scale.is_log, scale.is_even) = (ticks, true, digits.len() == 1);
        scale
    }

    /// Moves the ends to these positions, and keeps the ticks that lie between them.
    pub fn between(mut self, low: f64, high: f64) -> Self {
        let (shift, span) = (self.low - low, self.span());
        self.ticks.iter_mut().for_each(|tick| tick.0 = (shift + tick.0 * span) / (high - low));
        self.ticks.retain(|tick| (0.0..=1.0).contains(&tick.0));
        Self { low, high, is_even: false, ..self }
    }

    pub fn with_ticks_at(self, values: &[f64]) -> Self {
        let ticks = values.iter().map(|&value| (self.share(value), value.to_string())).collect();
        Self { ticks, is_even: false, ..self }
    }

    /// Where a value lies, from 0 at one end to 1 at the other.
    pub fn share(&self, value: f64) -> f64 {
        (position(value, self.is_log) - self.low) / self.span()
    }

    /// The distance between the ends, which on a logarithmic axis is in powers of ten.
    pub fn span(&self) -> f64 {
        self.high - self.low
    }

    /// Shortens a length in cells, so that evenly spaced ticks are a whole number of cells apart.
    pub fn even_length(&self, cells: usize) -> usize {
        let intervals = if self.is_even { self.ticks.len() - 1 } else { 1 };
        (cells / intervals).max(1) * intervals
    }

    pub fn longest_label(&self) -> usize {
        self.ticks.iter().map(|(_, label)| label.len()).max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn joined(scale: Scale) -> String {
        Vec::from_iter(scale.ticks.into_iter().map(|tick| tick.1)).join(" ")
    }

    fn labels(low: f64, high: f64) -> String {
        joined(Scale::covering([low, high].into_iter(), 5))
    }

    #[test]
    fn a_log_axis_has_ticks_at_powers_of_ten() {
        assert_eq!(joined(Scale::logarithmic(0.3, 3.0, 5)), "1 10 100 1000");
        assert_eq!(joined(Scale::logarithmic(-0.5, 0.5, 8)), "0.1 0.2 0.5 1 2 5 10");
        assert_eq!(joined(Scale::logarithmic(1.0, 12.0, 4)), "1e0 1e5 1e10 1e15");
        assert_eq!(Scale::logarithmic(0.0, 4.0, 5).share(1000.0), 0.75);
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
            assert!(scale.ticks.len() <= most + 1);
            assert!(scale.ticks.array_windows().all(|[a, b]| a.1 != b.1));
        }
    }
}
