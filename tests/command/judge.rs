//! `digitsort judge`.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use crate::sandbox::{Outcome, Sandbox, feed};

/// A solution, from the words of the input to those of the output.
type Program = fn(Vec<String>) -> Vec<String>;

fn words(text: &[u8]) -> Vec<String> {
    text.to_str().unwrap().split_whitespace().map(str::to_owned).collect()
}

fn check(sandbox: &Sandbox, task: &str, input: &str, output: &[String]) -> Outcome {
    sandbox.write("output", output.join(" ")).run(&format!("judge check {task} {input} output"))
}

/// Checks every test of a suite, and that each wrong solution fails one. `checksum` pins the bytes.
fn assert_suite(task: &str, checksum: u64, wrong_solutions: &[Program]) {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("judge generate {task} --suite suite")).ok();
    let inputs: Vec<_> = sandbox
        .names("suite")
        .iter()
        .filter(|name| name.ends_with(".in"))
        .map(|name| format!("suite/{name}"))
        .collect();
    for input in &inputs {
        sandbox.run(&format!("judge validate {task} {input}")).ok();
        let answer = words(&sandbox.read(&input.replace(".in", ".ans")));
        check(&sandbox, task, input, &answer).says(0, "ok ");
        if answer.len() <= 500 {
            for damaged in damage(&answer, task) {
                assert!(
                    matches!(check(&sandbox, task, input, &damaged).status, 1 | 2),
                    "{input}: {damaged:?}"
                );
            }
        }
    }
    for (index, solution) in wrong_solutions.iter().enumerate() {
        let is_caught = |input: &String| {
            matches!(
                check(&sandbox, task, input, &solution(words(&sandbox.read(input)))).status,
                1 | 2
            )
        };
        assert!(inputs.iter().any(is_caught), "wrong solution {index} passes");
    }

    let bytes = inputs.iter().flat_map(|input| Vec::from(sandbox.read(input)));
    assert_eq!(
        bytes.fold(0_u64, |sum, byte| sum.wrapping_mul(1_000_003).wrapping_add(byte.into())),
        checksum
    );
    sandbox
        .write("suite/01.in", "mine")
        .run(&format!("judge generate {task} --suite suite"))
        .refuses("exists already");
    assert_eq!(sandbox.read("suite/01.in"), "mine");
}

/// The answer with an item swapped, dropped, repeated, changed or appended.
fn damage(answer: &[String], task: &str) -> Vec<Vec<String>> {
    let (last, middle) = (answer.len() - 1, answer.len() / 2);
    type Edit<'a> = &'a dyn Fn(&mut Vec<String>);
    let edits: [Edit; 5] = [
        &|items| items.swap(0, last),
        &|items| drop(items.remove(middle)),
        &|items| items.insert(middle, items[middle].clone()),
        &|items| items[middle].insert(0, '1'),
        &|items| items.push(if task == "files" { "a1.in" } else { "1" }.to_owned()),
    ];
    let edited = edits.iter().map(|edit| {
        let mut items = answer.to_vec();
        edit(&mut items);
        items
    });
    edited.filter(|items| items != answer).collect()
}

fn numbers(words: &[String]) -> impl Iterator<Item = u64> {
    words.iter().map(|word| word.parse().unwrap())
}

fn strings<T: ToString>(items: impl IntoIterator<Item = T>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

fn chains(values: impl IntoIterator<Item = u64>) -> Vec<String> {
    strings(digitsort::chains::solve(values).values())
}

#[test]
fn the_chains_suite_catches_the_usual_mistakes() {
    let sums_may_tie = |input: Vec<String>| {
        use digitsort::chains::digit_sum;
        let (mut left, mut order) = (Vec::from_iter(numbers(&input[1..])), Vec::new());
        left.sort_unstable();
        while !left.is_empty() {
            let follows = |&value: &u64| {
                order
                    .last()
                    .is_some_and(|&last| value > last && digit_sum(value) >= digit_sum(last))
            };
            let next = left.iter().position(follows).unwrap_or(0);
            order.push(left.remove(next));
        }
        strings(order)
    };
    let has_32_bits =
        |input: Vec<String>| chains(numbers(&input[1..]).map(|value| u64::from(value as u32)));
    let drops_repeats = |input: Vec<String>| chains(BTreeSet::from_iter(numbers(&input[1..])));
    assert_suite("chains", 17435715512164967721, &[sums_may_tie, has_32_bits, drops_repeats]);
}

#[test]
fn the_digits_suite_catches_the_usual_mistakes() {
    fn ascending(input: Vec<String>) -> Vec<String> {
        strings(
            numbers(&input)
                .enumerate()
                .flat_map(|(digit, count)| std::iter::repeat_n(digit, count as usize)),
        )
    }
    assert_suite(
        "digits",
        3071524547315524604,
        &[ascending, |input| {
            ascending(input).into_iter().rev().filter(|digit| digit != "0").collect()
        }],
    );
}

#[test]
fn the_files_suite_catches_the_usual_mistakes() {
    fn by<K: Ord>(mut input: Vec<String>, key: fn(&str) -> K) -> Vec<String> {
        input[1..].sort_by_cached_key(|name| key(name.trim_matches(|c: char| !c.is_ascii_digit())));
        input.split_off(1)
    }
    fn wrapped(digits: &str) -> u128 {
        digits
            .bytes()
            .fold(0, |value, digit| value.wrapping_mul(10).wrapping_add((digit - b'0').into()))
    }
    assert_suite(
        "files",
        17389316294044816418,
        &[
            |input| by(input, str::to_owned),
            |input| by(input, |digits| wrapped(digits) as u64),
            |input| by(input, wrapped),
            |input| by(input, |digits| digits.parse().unwrap_or(u128::MAX)),
            |input| by(input, |digits| digits.parse::<f64>().unwrap().to_bits()),
        ],
    );
}

#[test]
fn every_shape_is_valid_at_small_sizes() {
    for task in ["chains", "digits", "files"] {
        let refusal = feed(&format!("judge generate {task} --shape none"), "").stderr;
        for shape in refusal.split_once("only ").unwrap().1.trim().split(", ") {
            for size in [1, 2, 10, 11] {
                let input = feed(
                    &format!("judge generate {task} --shape {shape} --size {size} --seed {size}"),
                    "",
                )
                .ok();
                feed(&format!("judge validate {task}"), input).ok();
            }
        }
        feed(&format!("judge generate {task} --size 200001"), "")
            .refuses("--size must be from 1 to");
    }
}

#[test]
fn a_wrong_output_is_explained_in_the_tasks_terms() {
    let (chains, digits, files) = ("4\n5 7 13 19", "1 0 1 1 0 0 0 0 0 0", "3 a1.in a01.in a2.in");
    for (task, input, output, status, message) in [
        ("chains", chains, "5\r\n7\t19 13\n\n", 0, "ok 4 numbers in 2 chains"),
        ("chains", chains, "5 7 13 19", 1, "wrong answer position 3: found 13, but 19 was due"),
        ("chains", chains, "5 7 13 19", 1, "the digit sum of 13 is only 4"),
        ("chains", chains, "5 7 19 19", 1, "a new chain starts from the smallest; 19 is used up"),
        ("chains", chains, "5 7 19", 2, "wrong output format the output ends after 3 of 4 items"),
        ("chains", chains, "5 7 19 13 1", 2, "expected the end of the output"),
        ("chains", chains, "05 7 19 13", 2, "found '05', expected a plain integer"),
        ("chains", chains, "5,7,19,13", 2, "expected a plain integer"),
        (
            "digits",
            digits,
            "3 0 2",
            1,
            "position 2: found 0, but 2 was due; the score is 119, and the best is 137",
        ),
        ("digits", digits, "3 3 2", 1, "at position 2, every 3 is used up"),
        ("files", files, "a1.in a01.in a2.in", 0, "ok "),
        ("files", files, "a01.in a1.in a2.in", 0, "ok "),
        ("files", files, "a1.in a1.in a2.in", 1, "printed before, but 'a01.in' was due"),
        ("files", files, "a001.in", 1, "not in the input"),
        ("files", files, &"\x1B".repeat(1 << 20), 2, r"\x1b\x1b'..."),
    ] {
        let outcome = Sandbox::new()
            .write("in", input)
            .write("out", output)
            .run(&format!("judge check {task} in out"));
        assert!(outcome.says(status, message).stderr.len() < 600);
    }
}

#[test]
fn each_protocol_gives_its_own_verdicts() {
    let sandbox = Sandbox::new();
    sandbox
        .write("in", "2\n7 5\n")
        .write("right", "5 7\n")
        .write("wrong", "7 5\n")
        .write("odd", "¡é\u{85}");
    let check = |rest: &str| sandbox.feed(&format!("judge check chains {rest}"), "7 5");

    check("in missing").says(2, "wrong output format ");
    for rest in [
        "wrong right",
        "in right wrong",
        "in",
        "",
        "in right --protocol none",
        "in right right report more",
    ] {
        assert!(check(rest).says(3, "").stderr.starts_with("FAIL "), "{rest}");
    }
    check("in wrong right report").says(1, "wrong answer ");
    assert!(sandbox.read("report").starts_with(b"position 1"));

    check("--protocol kattis in right ./").says(43, "");
    assert!(sandbox.read("judgemessage.txt").starts_with(b"position 1"));
    sandbox.feed("judge check chains --protocol kattis in right .", "5 7").says(42, "");
    check("--protocol kattis in wrong .").says(3, "jury");

    assert_eq!(check("--protocol cms in right right").says(0, "2 numbers").stdout, "1.0\n");
    let outcome = check("--protocol cms in right odd");
    assert_eq!(outcome.says(0, r"\u{a1}").stdout, "0.0\n");
    assert!(outcome.stderr.trim_end().bytes().all(|byte| matches!(byte, b' '..=b'~')));
}

#[test]
fn validation_names_the_line_and_the_rule() {
    for (task, input, message) in [
        ("chains", "1\n5", "line 2, column 2: found the end of the file, expected a newline"),
        ("chains", "2\n5  6\n", "line 2, column 3: found a space, expected a number"),
        ("chains", "2\n5\n", "expected one space and then number 2 of 2"),
        ("chains", "1\r\n5\r\n", "line 1, column 2: found a carriage return"),
        ("chains", "\u{FEFF}1\n5\n", "byte-order mark"),
        ("chains", "1\n05\n", "no leading zero"),
        ("chains", "1\n+5\n", "in digits only"),
        ("chains", "1\n0\n", "from 1 to 1000000000000000000"),
        ("chains", "200001\n", "from 1 to 200000"),
        ("chains", "1\n5\n\n", "line 3, column 1: found a newline, expected the end of the file"),
        ("digits", "0 0 0 0 0 0 0 0 0 0\n", "sum is above zero"),
        ("digits", "51 0 0 0 0 0 0 0 0 0\n", "from 0 to 50"),
        ("files", "2\na1.in\na1.in\n", "line 3, column 1: found 'a1.in', expected distinct names"),
        ("files", "2\na1.in\nb2.in\n", "the stem of the first name"),
        ("files", "1\nA1.in\n", "lower-case letters"),
        ("files", &format!("1\n{}.in\n", "1".repeat(98)), "at most 100 characters"),
    ] {
        feed(&format!("judge validate {task}"), input).says(3, message);
        feed(&format!("judge validate {task} --protocol kattis"), input).says(43, message);
    }
    feed("judge validate files --protocol kattis", "2\n01.in\n1.in\n").says(42, "");
}
