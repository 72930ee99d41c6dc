//! `digitsort solve`.

use bstr::ByteSlice;

use crate::sandbox::{PROJECT, feed, utf16};

#[test]
fn every_sample_gives_its_answer() {
    for sample in ["chains1", "digits1", "digits2", "files1", "files2"] {
        let [input, answer] = ["in", "ans"].map(|end| {
            std::fs::read_to_string(format!("{PROJECT}/samples/{sample}.{end}")).unwrap()
        });
        let solve = format!("solve {}", sample.trim_end_matches(char::is_numeric));
        let saved = [
            input.clone().into(),
            input.trim_end().replace('\n', " \t\r\n\r\n").into(),
            input.replace(' ', ", ").into(),
            input.replace([' ', '\n'], ";").into(),
            format!("\u{FEFF}{input}").into(),
            utf16(&input, u16::to_le_bytes),
        ];
        for input in saved {
            assert_eq!(feed(&solve, &input).ok(), answer, "{:?}", input.as_bstr());
        }
    }
}

/// Each power of ten and the number before it, and every digit in every place.
fn values_of_every_length() -> impl Iterator<Item = u64> + Clone {
    let powers = (0..20).map(|exponent| 10_u64.pow(exponent));
    let others =
        (0..200).map(|index| 0x9E37_79B9_7F4A_7C15_u64.wrapping_mul(index) >> (index % 64));
    powers.flat_map(|power| [power - 1, power]).chain(others).chain([u64::MAX]).cycle()
}

#[test]
fn values_of_every_length_are_read_and_written_exactly() {
    // The first has more text than is read at a time.
    for (count, gap) in
        [(400_000, " "), (20_000, "\n"), (20_000, " \t\r\n"), (500, " 000"), (500, "; ")]
    {
        let values = values_of_every_length().take(count);
        let input: String = values.clone().map(|value| format!("{gap}{value}")).collect();
        let expected = digitsort::chains::solve(values);
        let expected: Vec<_> = expected.values().iter().map(u64::to_string).collect();
        let answer = feed("solve chains", format!("{count}{input}")).ok();
        assert!(answer == expected.join(" ") + "\n", "{gap:?}");
    }
}

#[test]
fn a_fault_deep_in_a_large_input_is_found_at_its_place() {
    let (before, after) = ("123 45\n".repeat(30_000) + &"6 ".repeat(70_000), " 7".repeat(40_000));
    for (count, word, message) in [
        (170_001, "8x", "found '8x'"),
        (170_001, "8-1", "found '8-1'"),
        (170_001, "1,234", "found '1,234', which is ambiguous"),
        (170_001, "18446744073709551616", "found '18446744073709551616', which is above"),
        (170_001, "100000000000000000000", "found '100000000000000000000', which is above"),
        (170_001, "9999999999999999999999999", "found '9999999999999999999999999', which is"),
        (130_000, "8", "found 170001 numbers, expected 130000 ('8' is the first one too many)"),
    ] {
        feed("solve chains", format!("{count}\n{before}{word}{after}"))
            .refuses(&format!("line 30002, column 140001: {message}"));
    }
}

#[test]
fn more_than_the_contests_limits_is_taken() {
    assert_eq!(
        feed("solve chains", "3\n18446744073709551615,0,007").ok(),
        "0 7 18446744073709551615\n"
    );
    assert_eq!(feed("solve chains", "4\n21,13,118,129").ok(), "13 118 129 21\n");
    assert_eq!(feed("solve chains", "0").ok(), "\n");
    assert!(
        feed("solve digits", "70000 0 0 0 0 0 0 0 0 1").ok()
            == format!("9{}\n", " 0".repeat(70_000))
    );
    assert_eq!(feed("solve files", "2 My_T10.in My_T9.in").ok(), "My_T9.in\nMy_T10.in\n");
}

#[test]
fn bad_input_gets_one_message_with_its_place() {
    for (task, input, message) in [
        ("chains", "", "line 1, column 1: found empty input, expected the count of numbers"),
        (
            "chains",
            "3\n1 2\n",
            "line 2, column 4: found 2 numbers, expected 3; the first line must be the count of numbers",
        ),
        (
            "chains",
            "1\n1 2 3",
            "line 2, column 3: found 3 numbers, expected 1 ('2' is the first one too many); the first line must",
        ),
        ("chains", "2\n1 two", "line 2, column 3: found 'two', expected a whole number"),
        ("chains", "2\n1\n -5", "line 3, column 2: found '-5', a negative number"),
        ("chains", "1\n18446744073709551616", "above the limit of 18446744073709551615"),
        ("chains", "2\n1,234", "line 2, column 1: found '1,234', which is ambiguous"),
        ("chains", "3\n7;12,345", "found '12,345', which is ambiguous"),
        ("chains", "1000000000000\n1", "expected a count of at most 1000000000"),
        ("chains", "1000000000\n1", "found 1 number, expected 1000000000"),
        ("chains", "1\0\n\x002\0", "UTF-16 with no byte-order mark"),
        ("chains", "2\n1\u{A0}2", "no-break space"),
        ("digits", "1 2 3", "found 3 counts, expected 10"),
        ("digits", "999999999 2 0 0 0 0 0 0 0 0", "add up to at most 1000000000"),
        ("files", "a1.in\na2.in", "line 1, column 1: found 'a1.in', expected the count of names"),
        (
            "files",
            "2\na1.in\noops\x1B",
            r"line 3, column 1: found 'oops\x1b', expected a numbered name",
        ),
    ] {
        let outcome = feed(&format!("solve {task}"), input);
        outcome.refuses(message);
        assert_eq!(outcome.stderr.lines().count(), 1);
    }
}

#[test]
fn a_long_account_says_that_it_is_cut() {
    let account = feed("solve chains --explain", format!("150\n{}", "7 ".repeat(150))).ok();
    assert!(account.ends_with(b"chain 100: 7 (7)\n... cut here: 50 more chains not shown\n"));
    let account = feed("solve digits --explain", "0 1000000000 0 0 0 0 0 0 0 0").ok();
    assert!(account.ends_with(b"not shown\nThe best score is 5500000005500000000.\n"));
}

#[test]
fn names_with_several_stems_are_not_said_to_be_by_number() {
    assert!(
        feed("solve files --explain", "2 b1.in a2.in")
            .ok()
            .starts_with(b"2 names, in natural order")
    );
}

/// Whichever allocation is the one to fail. A checker's status 2 would blame the contestant.
#[cfg(target_os = "linux")]
#[test]
fn too_little_memory_is_an_error() {
    let sandbox = crate::sandbox::Sandbox::new();
    let names: String = (0..100_000).map(|number| format!("a{number}.in\n")).collect();
    sandbox.write("chains", format!("500000\n{}", "1 ".repeat(500_000)));
    sandbox.write("files", format!("100000\n{names}"));
    for task in ["chains", "files"] {
        let answer = sandbox.run(&format!("solve {task} {task}")).ok();
        sandbox.write("answer", &answer);
        for (command, failure) in [("solve", 2), ("judge check", 3)] {
            let rest = if command == "solve" { "" } else { "answer" };
            let mut refusals = 0;
            for limit in (10_000..200_000).step_by(3000) {
                let limited = |rest: &str| {
                    sandbox.shell(&format!("ulimit -v {limit}; digitsort {rest} || exit"))
                };
                // Below this, the program cannot even be loaded.
                if refusals == 0 && limited("solve chains --help").status != 0 {
                    continue;
                }
                let outcome = limited(&format!("{command} {task} {task} {rest}"));
                if outcome.status == 0 {
                    assert!(command != "solve" || outcome.stdout == answer);
                    break;
                }
                outcome.says(failure, "out of memory");
                refusals += 1;
            }
            assert!((1..50).contains(&refusals), "{command} {task}: {refusals}");
        }
    }
}
