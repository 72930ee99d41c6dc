//! `solve chains` against the usual contest solution.

use std::env;

use anyhow::Result;

use crate::bench::{Bench, DIGITSORT, check_same, output_of, report, time};
use crate::inputs;

pub fn run(bench: &mut Bench) -> Result<()> {
    let usual_source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/compare/chains.cpp");
    let source = env::var("DIGITSORT_CHAINS_CPP").unwrap_or_else(|_| usual_source.to_owned());
    let baseline = bench.path("baseline");
    if let Err(error) = output_of(&format!("c++ -O2 -o '{baseline}' '{source}'")) {
        println!("skipped: {error}");
        return Ok(());
    }
    for count in [200_000, 10_000_000] {
        for name in ["integers", "short-chains"] {
            let file = bench.save(format!("{count}\n{}", inputs::lines(name, count).join(" ")))?;
            let commands = [format!("'{DIGITSORT}' solve chains"), format!("'{baseline}'")]
                .map(|program| format!("sh -c \"exec {program} < '{file}'\""));
            check_same(&commands[0], &commands[1])?;
            let [ours, usual] = time(commands)?;
            report(&format!("{name}, {count}"), ours, "segment tree", usual);
        }
    }
    Ok(())
}
