//! Draws the map of a Pig strategy, with its key.

use super::area::Area;
use super::sheet::{Anchor, Format, Sheet, rectangle};
use super::{BELOW_AXIS, BELOW_TITLE, FAINT, LINE_HEIGHT};
use crate::app::chart::Map;

const VIRIDIS: [&str; 8] =
    ["#440154", "#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#fde725"];

pub fn draw(map: &Map, format: Format) -> Sheet {
    let (mut sheet, goal) = (Sheet::new(&map.title, format), map.goal());
    let (top, bottom) = (BELOW_TITLE, sheet.height - BELOW_AXIS);
    let side = bottom - top;
    // The key stands beside the map on a slide, and under it on a narrow sheet.
    let (left, (x, mut y), step) = match format {
        Format::Slide => (250.0, (300.0 + side, top + 20.0), 44.0),
        Format::Narrow => (120.0, (120.0, sheet.height + 24.0), LINE_HEIGHT),
    };
    let area = Area { left, right: left + side, top, bottom };
    let share = |score: usize| score as f64 / goal as f64;
    let bands =
        map.bands.iter().enumerate().map(|(index, band)| {
            (Some(index), VIRIDIS[map.shade(index, VIRIDIS.len())], band.label())
        });
    let key = bands.chain([(None, FAINT, Map::ONLY_TO_WIN.into())]).rev();
    sheet.text((x, y), Anchor::Start, Map::KEY);
    for (band, colour, label) in key {
        let mut path = String::new();
        for opp in 0..goal {
            let row: Vec<_> = (0..goal).collect();
            let runs = row.chunk_by(|&a, &b| map.band(a, opp) == map.band(b, opp));
            for run in runs.filter(|run| map.band(run[0], opp) == band) {
                // Each rectangle overlaps its neighbours a little, so that rounding leaves no gap.
                let size = (share(run.len()) * side + 0.05, share(1) * side + 0.05);
                path += &rectangle(area.at((share(run[0]), share(opp + 1))), size);
            }
        }
        sheet.tile(&path, colour);
        y += step;
        sheet.fill(&rectangle((x, y - 24.0), (44.0, 32.0)), colour);
        sheet.text((x + 58.0, y), Anchor::Start, &label);
    }
    sheet.height = sheet.height.max(y + LINE_HEIGHT);
    let ticks: Vec<_> = map.ticks(6).map(|score| (share(score), score.to_string())).collect();
    area.axes(&mut sheet, [&ticks, &ticks], [Map::X_LABEL, Map::Y_LABEL]);
    sheet
}
