//! `solve chains` against the usual contest solution.

use std::env;
use std::fmt::Write;

use anyhow::{Result, ensure};

use crate::bench::{Bench, DIGITSORT, check_same, output_of, report, time, words};
use crate::{inputs, measure};

pub fn run(bench: &mut Bench) -> Result<()> {
    let usual_source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/compare/chains.cpp");
    let source = env::var("DIGITSORT_CHAINS_CPP").unwrap_or_else(|_| usual_source.to_owned());
    let baseline = bench.path("baseline");
    if let Err(error) = output_of(&format!("c++ -O2 -o '{baseline}' '{source}'")) {
        println!("skipped: {error}");
        return Ok(());
    }
    for count in [200_000, 10_000_000] {
        let numbers = |name| inputs::lines(name, count).into_iter().flat_map(|line| line.parse());
        let random: Vec<u64> = numbers("integers").collect();
        let mut outlier: Vec<_> = random.iter().map(|value| 1 + value % 10_u64.pow(12)).collect();
        outlier[count / 2] = 10_u64.pow(18);
        for (label, values, gap) in [
            ("random", &random, " "),
            ("one a line", &random, "\n"),
            ("one outlier", &outlier, " "),
            ("one digit sum", &numbers("short-chains").collect(), " "),
        ] {
            let file = bench.save(format!("{count}\n{}", spelled(values, gap)))?;
            let [ours, usual] = [format!("'{DIGITSORT}' solve chains"), format!("'{baseline}'")]
                .map(|program| format!("sh -c \"exec {program} < '{file}'\""));
            let [ours, usual] = if count <= 200_000 {
                check_same(&ours, &usual)?;
                time([ours, usual])?
            } else {
                // The baseline now takes so long that it runs only once, to be timed.
                let due = spelled(digitsort::chains::solve(values.clone()).values(), " ") + "\n";
                ensure!(output_of(&ours)? == due.as_bytes(), "the answer is not the library's");
                [time([ours])?[0], measure::once(&words(&usual))?]
            };
            report(&format!("{label}, {count}"), ours, "segment tree", usual);
        }
    }
    Ok(())
}

fn spelled(values: &[u64], gap: &str) -> String {
    let mut text = String::new();
    for value in values {
        let _ = write!(text, "{value}{gap}");
    }
    text.truncate(text.len() - gap.len());
    text
}
