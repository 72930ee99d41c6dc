//! Listing and planning in large folders.

use std::fs;

use anyhow::{Result, ensure};
use bstr::ByteSlice;

use crate::bench::{Bench, DIGITSORT, output_of, report, time};

pub fn run(bench: &mut Bench) -> Result<()> {
    let mut plans = Vec::new();
    for files in [10_000, 100_000] {
        let folder = bench.path(&format!("tests{files}"));
        fs::create_dir(&folder)?;
        for file in 0..files {
            fs::write(format!("{folder}/case{}.{}", file / 2 + 1, ["in", "out"][file % 2]), "")?;
        }
        let list = Bench::ours("cases list", &folder);
        ensure!(
            output_of(&list)?.contains_str(format!("{} tests, 0 problems", files / 2)),
            "tests were missed"
        );
        let find = format!("find '{folder}' -printf '%s %p\\n'");
        // Each of these gives every file a new name.
        let modes =
            [format!("--pad '{folder}' --width 9"), format!("--renumber '{folder}' --start 2")];
        let [pad, renumber] = modes.map(|mode| format!("'{DIGITSORT}' {mode}"));
        for plan in [&pad, &renumber] {
            ensure!(
                output_of(plan)?.contains_str(format!("would change {files} names")),
                "files were missed"
            );
        }
        let [ours, find, pad, renumber] = time([list, find, pad, renumber])?;
        report(&format!("list, {files} files"), ours, "find", find);
        report(&format!("--pad, {files} files"), pad, "cases list", ours);
        report(&format!("--renumber, {files} files"), renumber, "cases list", ours);
        plans.push(Bench::ours("cases renumber --start 2", &folder));
    }
    let [small, large] = time([plans[0].clone(), plans[1].clone()])?;
    report("plan, 10000 files", small, "10 times as many", large);
    Ok(())
}
