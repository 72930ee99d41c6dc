//! Spilling, merging and checking against a plain sort, with budgets of a few lines.

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::engine::tests::engines;
use crate::records::LineEnd;

/// Only the first three bytes count, so that it shows whether ties keep their order.
fn key_of(line: &[u8]) -> &[u8] {
    &line[..line.len().min(3)]
}

fn sorted(mut lines: Vec<String>, unique: bool) -> Vec<String> {
    lines.sort_by(|a, b| key_of(a.as_bytes()).cmp(key_of(b.as_bytes())));
    if unique {
        lines.dedup_by(|a, b| key_of(a.as_bytes()) == key_of(b.as_bytes()));
    }
    lines
}

fn joined(lines: &[String]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn with_job<R>(
    files: &[Vec<String>],
    engine: Engine,
    budget: usize,
    run: impl FnOnce(Job<fn(&[u8], &mut Vec<u8>) -> usize>, Sources) -> R,
) -> R {
    let folder = tempfile::tempdir().unwrap();
    let inputs: Vec<_> =
        (0..files.len()).map(|index| folder.path().join(index.to_string())).collect();
    for (path, lines) in inputs.iter().zip(files) {
        std::fs::write(path, joined(lines)).unwrap();
    }
    let sources = Sources::new(&inputs, Framing::Lines(LineEnd::Newline), 0, |_| {}).unwrap();
    let result = run(
        Job {
            encode: |line, key| {
                key.push(line.first().copied().unwrap_or(0));
                key_of(line).len()
            },
            compressor: None,
            fan_in: Some(2 + engine.tuning.block_lines % 8),
            engine,
            budget: Budget(Some(budget)),
            temporary_folders: &[folder.path().to_owned(), folder.path().to_owned()],
            progress: &(),
        },
        sources,
    );
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), files.len());
    result
}

fn collected(run: impl FnOnce(&mut dyn Sink) -> Result<()>) -> String {
    let mut output = Vec::new();
    run(&mut |piece: &[u8]| {
        output.extend_from_slice(piece);
        Ok(())
    })
    .unwrap();
    String::from_utf8(output).unwrap()
}

fn lines(most: usize) -> impl Strategy<Value = Vec<String>> {
    let rarely_huge = |start: String| if start == "abba" { start.repeat(17_000) } else { start };
    vec(
        prop_oneof![30 => "[a-c]{0,6}", 1 => "[ab]{200,1500}", 1 => "[ab]{4}".prop_map(rarely_huge)],
        0..most,
    )
}

proptest! {
    #![proptest_config(crate::seeded(60))]

    #[test]
    fn any_budget_gives_the_same_output(
        files in vec(lines(1000), 1..4),
        engine in engines(),
        bits in 10..18_usize,
    ) {
        let budget = 1_usize << bits;
        let output = with_job(&files, engine, budget, |job, sources| {
            collected(|sink| job.sort(sources, sink))
        });
        prop_assert_eq!(output, joined(&sorted(files.concat(), engine.unique)));
    }

    #[test]
    fn merging_in_several_passes_equals_sorting(
        files in vec(lines(10), 1..90),
        engine in engines(),
    ) {
        let files: Vec<_> = files.into_iter().map(|lines| sorted(lines, false)).collect();
        let output = with_job(&files, engine, 0, |job, sources| {
            collected(|sink| job.merge(sources, sink))
        });
        prop_assert_eq!(output, joined(&sorted(files.concat(), engine.unique)));
    }

    #[test]
    fn checking_finds_the_first_disorder(
        start in lines(20),
        rest in lines(3),
        engine in engines(),
    ) {
        let lines = [sorted(start, false), rest].concat();
        let is_disorder = |pair: &[String]| sorted(pair.to_vec(), engine.unique) != pair;
        let expected = lines.windows(2).position(is_disorder).map(|at| Disorder {
            number: at as u64 + 2,
            line: lines[at + 1].clone().into(),
        });
        let found = with_job(&[lines], engine, 0, |job, sources| job.check(sources).unwrap());
        prop_assert_eq!(found, expected);
    }
}

/// In bytes, the windows end near 64, 192 and 448 KiB, and the last is cut into stretches.
#[test]
fn a_disorder_is_found_where_blocks_stretches_and_windows_meet() {
    const PER_BLOCK: usize = Framing::BLOCK / 512;
    let letter = |index: usize| char::from(b'a' + (index % 26) as u8);
    let line =
        |index| format!("{}{}{:509}", letter(index / 26 / 26), letter(index / 26), letter(index));
    let lines: Vec<_> = (0..120 * PER_BLOCK).map(line).collect();
    let engine = Engine::default();
    let check =
        |lines| with_job(&[lines], engine, 1 << 20, |job, sources| job.check(sources).unwrap());
    assert_eq!(check(lines.clone()), None);
    for at in (PER_BLOCK..lines.len()).step_by(PER_BLOCK) {
        let mut lines = lines.clone();
        lines.swap(at - 1, at);
        lines.push("a".into());
        let expected = Disorder { number: at as u64 + 1, line: lines[at].clone().into() };
        assert_eq!(check(lines), Some(expected));
    }
}
