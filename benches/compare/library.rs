//! The library beside other crates, on one thread.

use std::cmp::Ordering;
use std::hint::black_box;
use std::time::Instant;

use anyhow::{Result, ensure};
use digitsort::Sorter;

use crate::inputs::{self, WORKLOADS};
use crate::measure::median;

const PEERS: [&str; 3] = ["natord", "alphanumeric-sort", "numeric-sort"];

pub fn run() -> Result<()> {
    for name in WORKLOADS {
        // Few enough to stay in the cache, so that it is the comparison that is timed.
        let few = inputs::lines(name, 2000);
        let seconds = race(
            9,
            [
                &|| compare_pairs(&few, digitsort::compare),
                &|| compare_pairs(&few, natord::compare),
                &|| compare_pairs(&few, |a, b| alphanumeric_sort::compare_str(a, b)),
                &|| compare_pairs(&few, numeric_sort::cmp),
            ],
        );
        report(&format!("compare, {name}"), seconds.map(|seconds| 1e9 * seconds), "ns");

        let many = inputs::lines(name, 1_000_000);
        let mut sorted = many.clone();
        Sorter::default().threads(1).sort(&mut sorted);
        ensure!(
            sorted.is_sorted_by(|a, b| digitsort::compare(a, b).is_le()),
            "{name} came out unsorted"
        );
        let seconds = race(
            1,
            [
                &|| sort_copy(&many, |names| Sorter::default().threads(1).sort(names)),
                &|| sort_copy(&many, |names| names.sort_unstable_by(|a, b| natord::compare(a, b))),
                &|| {
                    sort_copy(&many, |names| {
                        names.sort_unstable_by(|a, b| alphanumeric_sort::compare_str(a, b))
                    })
                },
                &|| sort_copy(&many, numeric_sort::sort_unstable),
            ],
        );
        report(&format!("sort, {name}"), seconds.map(|seconds| 1e3 * seconds), "ms");
    }
    Ok(())
}

/// The median seconds of each runner, over rounds in which they take turns.
fn race(rounds: usize, runners: [&dyn Fn() -> f64; 4]) -> [f64; 4] {
    let results: Vec<_> = (0..rounds).map(|_| runners.map(|run| run())).collect();
    std::array::from_fn(|runner| median(results.iter().map(|round| round[runner]).collect()))
}

/// The seconds that one comparison takes, over more pairs than a branch predictor can learn.
fn compare_pairs(names: &[String], compare: impl Fn(&str, &str) -> Ordering) -> f64 {
    const DISTANCES: usize = 500;
    let start = Instant::now();
    for distance in 1..=DISTANCES {
        for (a, b) in names.iter().zip(names[distance..].iter().chain(names)) {
            black_box(compare(black_box(a), black_box(b)));
        }
    }
    start.elapsed().as_secs_f64() / (DISTANCES * names.len()) as f64
}

fn sort_copy(names: &[String], sort: impl Fn(&mut [String])) -> f64 {
    let mut copy = names.to_vec();
    let start = Instant::now();
    sort(black_box(&mut copy));
    start.elapsed().as_secs_f64()
}

fn report(label: &str, [ours, peers @ ..]: [f64; 4], unit: &str) {
    let (best, name) =
        peers.into_iter().zip(PEERS).min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are peers");
    println!(
        "{label:<26}{ours:>9.1} {unit}   fastest: {name:<18}{best:>9.1} {unit}  {:>6.2}x",
        best / ours
    );
}
