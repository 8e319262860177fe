//! The progress line of a long statement, and the estimate of its time left.

use std::time::Duration;

use crate::base::error::counted;

/// The rate is measured over at least this long.
const SHORTEST_SAMPLE: Duration = Duration::from_millis(900);
const HOUR: f64 = 3600.0;
const YEAR: f64 = 365.25 * 24.0 * HOUR;
const MILLENNIUM: f64 = 1000.0 * YEAR;
const NARROWEST_BAR: usize = 10;

/// Estimates the time left from the rate at which the work has advanced.
#[derive(Default)]
pub struct Forecast {
    /// The first and the latest sample, each a time and the share that was done by then.
    samples: Option<[(Duration, f64); 2]>,
}

impl Forecast {
    /// The seconds left, once there is a rate to go by.
    pub fn observe(&mut self, now: Duration, done: f64) -> Option<f64> {
        let [first, latest] = match self.samples {
            _ if done <= 0.0 => return self.samples.take().and(None),
            Some([first, latest]) if done > latest.1 => [first, (now, done)],
            // Threads report a little out of order; a real fall is the start of other work.
            Some(samples @ [_, latest]) if done > 0.9 * latest.1 => samples,
            _ => [(now, done); 2],
        };
        self.samples = Some([first, latest]);
        let sample = latest.0 - first.0;
        (sample >= SHORTEST_SAMPLE && done < 1.0)
            .then(|| sample.as_secs_f64() * (1.0 - latest.1) / (latest.1 - first.1))
    }
}

pub struct Status {
    pub elapsed: Duration,
    /// The share of the work that is done, from 0 to 1. It is 0 while it is unknown.
    pub done: f64,
    pub seconds_left: Option<f64>,
    /// Whether the work is a loop that goes item by item.
    pub is_looping: bool,
    pub stage: Option<String>,
}

impl Status {
    /// The fullest wording that leaves the last column free, so that the line never wraps.
    pub fn line(&self, width: usize) -> String {
        let room = width.saturating_sub(1);
        let mut wordings = self.wordings(room).into_iter();
        wordings.find(|line| line.len() <= room).unwrap_or_default()
    }

    /// Lists the possible wordings, longest first.
    fn wordings(&self, room: usize) -> Vec<String> {
        const CANCEL: &str = "Ctrl-C cancels";
        let (seconds, percent) = (self.elapsed.as_secs(), (100.0 * self.done) as u32);
        let elapsed = format!("{}:{:02}", seconds / 60, seconds % 60);
        let left = self.seconds_left.map(time_left);
        if let Some(left) = &left
            && self.is_looping
            && self.seconds_left > Some(HOUR)
        {
            let why = format!("{left}, item by item; `explain` before the expression says why");
            return vec![
                format!("{elapsed} {why}. {CANCEL}"),
                why,
                format!("{left}, item by item; try `explain` before it"),
                format!("{left}; try `explain`"),
                left.clone(),
            ];
        }
        let advice = left.as_ref().map_or(CANCEL.into(), |left| format!("{left}. {CANCEL}"));
        let mut wordings = Vec::new();
        if let Some(stage) = &self.stage {
            let share = if self.done > 0.0 { format!(", {percent}%") } else { String::new() };
            let [left, brief] = [left.clone(), self.seconds_left.map(time_span)]
                .map(|time| time.map(|time| format!(", {time}")).unwrap_or_default());
            wordings.extend([
                format!("{elapsed} {stage}{share}{left}. {CANCEL}"),
                format!("{elapsed} {stage}{left}"),
                format!("{stage}{brief}"),
            ]);
        }
        if self.done > 0.0 {
            let with_bar = |bar: &str| format!("{elapsed} [{bar}] {percent:2}% {advice}");
            let cells = room.saturating_sub(with_bar("").len()).max(NARROWEST_BAR);
            let filled = "=".repeat((self.done.min(1.0) * cells as f64) as usize);
            wordings.push(with_bar(&format!("{filled:cells$}")));
            wordings.push(format!("{elapsed} {percent}% {advice}"));
        }
        wordings.extend([format!("{elapsed} {advice}"), advice]);
        wordings.extend(left.into_iter().chain([elapsed]));
        wordings
    }
}

fn time_left(seconds: f64) -> String {
    let how = if seconds < MILLENNIUM { "about" } else { "over" };
    format!("{how} {} left", time_span(seconds))
}

fn time_span(seconds: f64) -> String {
    let seconds = seconds.min(MILLENNIUM);
    let units = [(YEAR, "year"), (24.0 * HOUR, "day"), (HOUR, "hour"), (60.0, "minute")];
    let (unit, name) =
        units.into_iter().find(|(unit, _)| seconds >= 1.5 * unit).unwrap_or((1.0, "second"));
    counted((seconds / unit).round().max(1.0) as u64, name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn status(seconds_left: Option<f64>, is_looping: bool) -> Status {
        let elapsed = Duration::from_secs(65);
        Status { elapsed, done: 0.25, seconds_left, is_looping, stage: None }
    }

    fn line(seconds_left: Option<f64>, is_looping: bool, width: usize) -> String {
        status(seconds_left, is_looping).line(width)
    }

    #[test]
    fn a_stage_is_named_with_its_time_left() {
        let stage = Some("quadratic sieve, 100 digits".into());
        let status = Status { stage, ..status(Some(600.0), false) };
        assert_eq!(
            [80, 60, 40].map(|width| status.line(width)),
            [
                "1:05 quadratic sieve, 100 digits, 25%, about 10 minutes left. Ctrl-C cancels",
                "1:05 quadratic sieve, 100 digits, about 10 minutes left",
                "quadratic sieve, 100 digits, 10 minutes",
            ]
        );
    }

    #[test]
    fn the_time_left_follows_the_rate_of_the_present_work() {
        let mut forecast = Forecast::default();
        let mut observe =
            |second, done| forecast.observe(Duration::from_secs(second), done).map(f64::round);
        assert_eq!([observe(1, 0.0), observe(2, 1e-9)], [None, None]);
        assert_eq!([observe(3, 2e-9), observe(4, 2e-9)], [Some(999_999_998.0); 2]);
        assert_eq!([observe(5, 0.0), observe(6, 0.5), observe(7, 0.1)], [None; 3]);
        assert_eq!(observe(9, 0.2), Some(16.0));
    }

    #[test]
    fn a_loop_of_over_an_hour_names_explain() {
        assert_eq!(
            line(Some(9.0 * HOUR), true, 80),
            "about 9 hours left, item by item; `explain` before the expression says why"
        );
        assert_eq!(line(Some(1e30), true, 40), "over 1000 years left; try `explain`");
        assert_eq!(line(Some(9.0 * HOUR), false, 40), "1:05 about 9 hours left. Ctrl-C cancels");
        assert_eq!(
            line(Some(600.0), true, 62),
            "1:05 [===         ] 25% about 10 minutes left. Ctrl-C cancels"
        );
    }

    #[test]
    fn no_line_wraps_and_a_usual_width_keeps_the_advice() {
        for width in 1..120 {
            for seconds in [0.1, 89.0, 5399.0, 1e5, 4e7, 3e10, 1e18] {
                assert!(line(None, true, width).len() < width);
                assert!(line(Some(seconds), false, width).len() < width);
                let looping = line(Some(seconds), true, width);
                assert!(looping.len() < width);
                assert!(width < 40 || looping.contains("explain") == (seconds > HOUR), "{looping}");
            }
        }
    }
}
