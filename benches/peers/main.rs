//! Times the release binary against its peers: `cargo bench [-- [--long] FILTER]`.
//!
//! Each row runs the two programs in turn as whole processes, checks their answers, and prints
//! the medians as a line of a Markdown table. A wrong answer fails the run. A missed target is
//! only marked, since times depend on the machine.

mod multiplicative_sums;
mod nested_sums;
mod process;
mod rows;

use std::collections::HashMap;
use std::io;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use process::{Keep, Program, Run};
use rows::{Check, Row};

const MIN_RUNS: usize = 3;
const MAX_RUNS: usize = 101;
/// A short row repeats until it has taken this long.
const TIME_PER_ROW: Duration = Duration::from_secs(2);

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` starts this too, on an unoptimised binary and without the flag.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let filter = arguments.iter().find(|argument| !argument.starts_with("--"));
    let is_long = arguments.iter().any(|argument| argument == "--long");
    let wanted = |row: &Row| {
        let mentions = |text| row.ours.label.contains(text) || row.peer.label.contains(text);
        row.is_long == is_long && filter.is_none_or(mentions)
    };

    println!("| Work | Peer | Ours | Peer's | Ratio | Target | Our memory | Peer's memory |");
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    let mut notes = Vec::new();
    let mut long_peers = HashMap::new();
    let mut status = ExitCode::SUCCESS;
    for row in rows::all()
        .into_iter()
        .chain(multiplicative_sums::rows())
        .chain(nested_sums::rows())
        .filter(wanted)
    {
        let work = &row.ours.label;
        if !row.peer.is_installed() {
            notes.push(format!("Skipped `{work}`: {} is not on PATH.", row.peer.name));
            continue;
        }
        match if is_long { measure_once(&row, &mut long_peers) } else { measure(&row) } {
            Ok(runs) => {
                println!("{}", table_line(&row, runs));
                notes.extend(row.note.map(|note| format!("`{work}`: {note}")));
            }
            Err(error) => {
                notes.push(format!("FAILED `{work}`: {error}"));
                status = ExitCode::FAILURE;
            }
        }
    }
    println!();
    notes.iter().for_each(|note| println!("- {note}"));
    status
}

/// Our runs and the peer's, alternating so that both meet the same noise.
fn measure(row: &Row) -> io::Result<[Vec<Run>; 2]> {
    let both = |keep| io::Result::Ok([row.ours.run(keep)?, row.peer.run(keep)?]);
    let listing = matches!(row.check, Check::SameListing);
    if listing {
        compare(row, &both(Keep::Checksum)?)?;
    }
    let (mut ours, mut peers) = (Vec::new(), Vec::new());
    let start = Instant::now();
    while ours.len() < MIN_RUNS || (ours.len() < MAX_RUNS && start.elapsed() < TIME_PER_ROW) {
        let runs = both(if listing { Keep::Length } else { Keep::Text })?;
        compare(row, &runs)?;
        // Text that piles up here would count towards the peak memory of the next child.
        let [our_run, peer_run] = runs.map(|run| Run { output: String::new(), ..run });
        ours.push(our_run);
        peers.push(peer_run);
    }
    Ok([ours, peers])
}

/// Long rows that have the same peer share its run.
fn measure_once(row: &Row, peers: &mut HashMap<String, Run>) -> io::Result<[Vec<Run>; 2]> {
    let peer = match peers.remove(&row.peer.label) {
        Some(run) => run,
        None => row.peer.run(Keep::Text)?,
    };
    peers.insert(row.peer.label.clone(), peer.clone());
    let runs = [row.ours.run(Keep::Text)?, peer];
    compare(row, &runs)?;
    Ok(runs.map(|run| vec![run]))
}

fn compare(row: &Row, [ours, peer]: &[Run; 2]) -> io::Result<()> {
    if row.check.passes(ours.output.trim(), peer.output.trim()) {
        return Ok(());
    }
    let [ours, peer] = [ours, peer].map(|run| run.output.lines().next().unwrap_or_default());
    Err(io::Error::other(format!("wrong answer: we print `{ours:.200}`, the peer `{peer:.200}`")))
}

fn table_line(row: &Row, runs: [Vec<Run>; 2]) -> String {
    let [our_time, peer_time] = runs.each_ref().map(|runs| median_seconds(runs));
    let [our_peak, peer_peak] = runs.map(|runs| runs.iter().filter_map(|run| run.peak).max());
    let ratio = our_time / peer_time;
    let cells = [
        code(&row.ours),
        code(&row.peer),
        time_cell(our_time),
        time_cell(peer_time),
        format!("{ratio:.3}"),
        format!("{}{}", row.target, verdict(ratio <= row.target)),
        memory_cell(our_peak, row.memory_limit),
        memory_cell(peer_peak, None),
    ];
    format!("| {} |", cells.join(" | "))
}

fn median_seconds(runs: &[Run]) -> f64 {
    let mut times: Vec<_> = runs.iter().map(|run| run.time).collect();
    times.sort_unstable();
    times[times.len() / 2].as_secs_f64()
}

fn code(program: &Program) -> String {
    format!("`{}`", program.label)
}

fn time_cell(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.1} ms", seconds * 1e3) } else { format!("{seconds:.2} s") }
}

fn memory_cell(bytes: Option<u64>, limit: Option<f64>) -> String {
    match (bytes.map(|bytes| bytes as f64 / 1e6), limit) {
        (None, _) => "unknown".into(),
        (Some(used), None) => format!("{used:.1} MB"),
        (Some(used), Some(limit)) => format!("{used:.1} MB of {limit}{}", verdict(used < limit)),
    }
}

fn verdict(met: bool) -> &'static str {
    if met { "" } else { " **missed**" }
}
