//! Chooses a graph's style and axes when no option sets them, so that the graph does not mislead.

use super::graph::Graph;
use super::series::{Series, extent};
use crate::lang::syntax::plot_options::Style;

/// A series of up to this many points at integer x is taken to be discrete, so no line joins them.
const DISCRETE_POINTS: usize = 60;
/// A longer series at integer x is still drawn as dots if y changes direction at more than this
/// share of its points.
const MAX_TURNS: f64 = 0.25;
/// A series of up to this many points is judged by [`MAX_TURNS`], and a longer one by
/// [`MAX_VARIATION`].
const FEW_POINTS: usize = 100;
/// A long series is drawn as dots if its total variation is more than this many times its height.
const MAX_VARIATION: f64 = 30.0;
/// A scatter is taken for a figure in the plane if its width and height are within this ratio.
const MAX_STRETCH: f64 = 1.5;

fn is_discrete(series: &Series) -> bool {
    series.points.len() <= DISCRETE_POINTS && series.is_whole(0)
}

/// Counts how often y changes between rising and falling.
fn turns(series: &Series) -> usize {
    let rises = series.steps(1).filter(|&step| step != 0.0).map(|step| step > 0.0);
    rises.clone().zip(rises.skip(1)).filter(|(before, after)| before != after).count()
}

pub fn style(series: &Series) -> Style {
    let length = series.points.len();
    let (low, high) = extent(series.points.iter().map(|point| point.1));
    let variation: f64 = series.steps(1).map(f64::abs).sum();
    let is_smooth = match length {
        ..=FEW_POINTS => !series.is_whole(0) || turns(series) as f64 <= MAX_TURNS * length as f64,
        _ => variation <= MAX_VARIATION * (high - low),
    };
    let is_curve = length > 1 && series.is_ordered() && !is_discrete(series) && is_smooth;
    if is_curve { Style::Line } else { Style::Dots }
}

/// Whether the y axis should start at zero because the values look like counts, or like shares of a
/// whole. A long monotone series does not qualify, since its shape matters more than its heights.
pub fn are_amounts(graph: &Graph) -> bool {
    let is_amounts = |series: &Series| {
        let total: f64 = series.points.iter().map(|point| point.1).sum();
        let are_shares = [1.0, 100.0].iter().any(|whole| (total / whole - 1.0).abs() < 0.01);
        match is_discrete(series) {
            true => series.is_whole(1) || are_shares,
            false => series.is_whole(1) && series.is_ordered() && turns(series) > 0,
        }
    };
    graph.values(1).all(|y| y >= 0.0) && graph.series.iter().any(is_amounts)
}

/// Whether the points look like a figure, such as a spiral, that unequal scales would stretch.
pub fn is_figure(graph: &Graph) -> bool {
    let [width, height] = [0, 1].map(|axis| extent(graph.values(axis))).map(|ends| ends.1 - ends.0);
    let is_scatter = graph.count > DISCRETE_POINTS as u64 && !graph.series[0].is_ordered();
    is_scatter && graph.is_log == [false; 2] && width.max(height) <= MAX_STRETCH * width.min(height)
}
