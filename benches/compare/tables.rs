//! A table, against the tools that analysts use.

use std::{env, fs};

use anyhow::{Result, ensure};
use bstr::ByteSlice;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;

use crate::bench::{Bench, output_of, report, time, words};
use crate::{inputs, measure};

const ROWS: usize = 1_000_000;

/// Some cells have commas or quotes in them, and one note in 200 has a line break.
fn table() -> String {
    let random = &mut ChaCha8Rng::seed_from_u64(inputs::SEED);
    let sites = ["Dock", "Quay 2", "\"Mill, North\"", "Quay 10"];
    let notes = ["", "ok", "fine", "\"said \"\"redo\"\"\""];
    let row = |_| {
        let [sample, repeat, depth] = [5000, 12, 90_000].map(|end| random.random_range(0..end));
        let [site, note] = [sites, notes].map(|cells| *cells.choose(random).unwrap_or(&""));
        let note = if random.random_ratio(1, 200) { "\"two\nlines\"" } else { note };
        format!("\nS{sample}_rep{repeat},{site},{},{note}", f64::from(depth) / 100.0)
    };
    "sample,site,depth,note".to_owned() + &(0..ROWS).map(row).collect::<String>()
}

/// Checks the output against a stable sort of what an independent reader finds.
fn check(file: &str, ours: &str) -> Result<()> {
    let rows = |text: &[u8]| -> Result<Vec<_>, _> {
        csv::Reader::from_reader(text).into_byte_records().collect()
    };
    let mut expected = rows(&fs::read(file)?)?;
    expected.sort_by(|a, b| digitsort::compare(&a[0], &b[0]));
    ensure!(rows(&output_of(ours)?)? == expected, "{ours} gave other rows, or another order");
    Ok(())
}

pub fn run(bench: &mut Bench) -> Result<()> {
    // qsv tells the format by the name.
    let file = bench.path("table.csv");
    fs::rename(bench.save(table())?, &file)?;
    let ours = Bench::ours("--by sample", &file);
    check(&file, &ours)?;

    let query = format!(
        "COPY (FROM read_csv('{file}', all_varchar = true) ORDER BY sample) TO '/dev/stdout' (HEADER)"
    );
    let peers = [
        ("qsv", "--version", format!("sort --natural --select sample '{file}'")),
        ("mlr", "--version", format!("--csv sort -t sample '{file}'")),
        ("csvtk", "version", format!("sort -k sample:N '{file}'")),
        ("duckdb", "--version", format!("-c \"{query}\"")),
    ];
    for (peer, version_flag, arguments) in peers {
        let variable = format!("DIGITSORT_{}", peer.to_uppercase());
        let program = env::var(variable).unwrap_or_else(|_| peer.to_owned());
        let Ok(version) = output_of(&format!("'{program}' {version_flag}")) else {
            println!("{peer} is not installed");
            continue;
        };
        println!(
            "{}",
            version
                .fields_with(char::is_whitespace)
                .take(2)
                .collect::<Vec<_>>()
                .join(&b' ')
                .as_bstr()
        );
        let theirs = format!("'{program}' {arguments}");
        // Two of them take many seconds, and so run once.
        let first = measure::once(&words(&theirs))?;
        let [ours, theirs] = match first.seconds {
            ..3.0 => time([ours.clone(), theirs])?,
            _ => [time([ours.clone()])?[0], first],
        };
        report("table by sample", ours, peer, theirs);
    }
    Ok(())
}
