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

#[test]
fn values_of_every_length_are_read_exactly() {
    let values: Vec<_> = (1..=20).map(|len| &"12345678901234567890"[..len]).collect();
    let expected = digitsort::chains::solve(
        values.iter().cycle().take(40_000).map(|value| value.parse().unwrap()),
    );
    let expected: Vec<_> = expected.values().iter().map(u64::to_string).collect();
    assert!(
        feed("solve chains", format!("40000\n{}", (values.join(" ") + " ").repeat(2000))).ok()
            == expected.join(" ") + "\n"
    );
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
