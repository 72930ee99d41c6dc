//! Random inputs and flags against GNU sort 9.2 or later, which `DIGITSORT_GNU_SORT` names.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;

use crate::sandbox::{Sandbox, finish};

const CASES: u64 = 4000;

fn pick<T: Copy>(random: &mut ChaCha8Rng, items: &[T]) -> T {
    *items.choose(random).unwrap()
}

fn input(random: &mut ChaCha8Rng, terminator: u8) -> Vec<u8> {
    const PIECES: &[&[u8]] = &[
        b"0",
        b"00",
        b"1",
        b"2",
        b"9",
        b"10",
        b".",
        b".",
        b"..",
        b"-",
        b"+",
        b"~",
        b"a",
        b"b",
        b"A",
        b"Z",
        b"_",
        b" ",
        b" ",
        b"\t",
        b":",
        b",",
        b".tar",
        b".a1",
        b"rc",
        b"\0",
        b"\n",
        b"\x01",
        b"\x7F",
        b"\xC3\xA9",
        b"\x80",
        b"-0.50",
        b"123456789012345678901234567890123456789012345678901234567890123456789",
    ];
    let pieces: Vec<_> = PIECES
        .iter()
        .copied()
        .filter(|&piece| piece != [terminator] && random.random_bool(0.6))
        .chain([&b"1"[..]])
        .collect();
    let lines = pick(random, &[0, 3, 40, 40, 40, 40, 40, 40, 40, 300, 7000]);
    let mut line = |_| {
        (0..random.random_range(0..9))
            .flat_map(|_| pick(random, &pieces))
            .copied()
            .collect::<Vec<_>>()
    };
    (0..lines).map(&mut line).collect::<Vec<_>>().join(&terminator)
}

fn position(random: &mut ChaCha8Rng, first_character: usize) -> String {
    let field = random.random_range(1..4);
    if random.random_bool(0.3) {
        format!("{field}.{}", random.random_range(first_character..5))
    } else {
        field.to_string()
    }
}

fn some_of(random: &mut ChaCha8Rng, choices: &[&str]) -> String {
    choices.iter().copied().filter(|_| random.random_bool(0.25)).collect()
}

fn flags(random: &mut ChaCha8Rng) -> String {
    let mut flags = pick(random, &["-V", "-V", "-n", ""]).to_owned();
    flags += &some_of(random, &[" -r", " -u", " -s", " -b", " -f", " -z"]);
    flags += pick(random, &["", "", " -t:", " -t.", " -t' '"]);
    for _ in 0..random.random_range(0..4) {
        flags += &format!(" -k{}{}", position(random, 1), some_of(random, &["b", "f"]));
        if random.random_bool(0.7) {
            flags += &format!(",{}{}", position(random, 0), some_of(random, &["b", "r"]));
        }
        flags += pick(random, &["V", "n", ""]);
    }
    flags
}

#[test]
#[ignore = "needs a current GNU sort"]
fn output_is_that_of_gnu_sort() {
    let gnu_sort =
        std::env::var("DIGITSORT_GNU_SORT").expect("DIGITSORT_GNU_SORT names a current GNU sort");
    let sandbox = Sandbox::new();
    for seed in 0..CASES {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let flags = flags(random);
        let gnu = |rest: &str| finish(sandbox.spawn(&gnu_sort, &format!("{flags} {rest}")), b"");
        let mode = pick(random, &["x", "x", "x y", "-S 8K x y", "-m x y x", "-c x"]);
        for name in ["x", "y"] {
            sandbox.write(name, input(random, if flags.contains("-z") { 0 } else { b'\n' }));
            if mode.starts_with("-m") || mode.starts_with("-c") && random.random() {
                sandbox.write(name, gnu(name).ok());
            }
        }
        // Where GNU sort compares a key as plain text, the byte order does the same.
        let order =
            if flags.contains("-k") || !flags.starts_with('-') { "--order bytes" } else { "" };
        let mut ours = sandbox.run(&format!("{order} {flags} {mode}"));
        if ours.stderr.contains("two different orders") {
            ours = sandbox.run(&format!("{flags} {mode}"));
        }
        let theirs = gnu(mode);
        let disorder = |message: &str| message.split(':').nth(2).map(str::to_owned);
        assert_eq!(
            (ours.status, disorder(&ours.stderr)),
            (theirs.status, disorder(&theirs.stderr)),
            "seed {seed}: {flags} {mode}"
        );
        assert!(ours.stdout == theirs.stdout, "seed {seed}: {flags} {mode}");
    }
}
