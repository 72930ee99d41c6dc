//! Lines go in as people save them, and come out unchanged.

use bstr::B;

use crate::sandbox::{PROJECT, Sandbox, feed, numbered, scattered, utf16};

#[test]
fn every_order_example_holds() {
    let examples =
        std::fs::read_to_string(format!("{PROJECT}/tests/data/order-examples.jsonl")).unwrap();
    for example in examples.lines() {
        let example: serde_json::Value = serde_json::from_str(example).unwrap();
        let strings =
            |field: &str| serde_json::from_value::<Vec<String>>(example[field].clone()).unwrap();
        let (flags, sorted) = (strings("flags").join(" "), strings("sorted"));
        let reversed: Vec<_> = sorted.iter().rev().cloned().collect();
        for input in [&sorted, &reversed] {
            assert_eq!(feed(&flags, input.join("\n")).ok(), sorted.join("\n") + "\n", "{flags}");
        }
    }
}

#[test]
fn any_bytes_are_just_a_line() {
    assert_eq!(feed("", b"\xFF\nb\0c\n\na\rb\n").ok(), B(b"\na\rb\nb\0c\n\xFF\n"));
    assert_eq!(feed("", "").ok(), "");
}

#[test]
fn line_ends_are_kept_and_are_no_part_of_the_key() {
    assert_eq!(feed("", "a\t1\r\na\r\nA").ok(), "A\r\na\r\na\t1\r\n");
    assert_eq!(feed("-V", "1.0.a\r\n1.0\r\n1.0~\r\n").ok(), "1.0~\r\n1.0\r\n1.0.a\r\n");
    assert_eq!(feed("-u", "b\r\na\nb\n").ok(), "a\nb\r\n");
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.write("x", "c\na").write("y", "b").feed("x - y", "d").ok(), "a\nb\nc\nd\n");
}

#[test]
fn a_file_with_only_crs_is_one_line_and_gets_a_warning() {
    assert_eq!(feed("", "b\ra\r").says(0, "has CRs but no LF").stdout, "b\ra\r\n");
    feed("-c", "b\ra\r").says(0, "has CRs but no LF");
}

#[test]
fn marks_are_read_and_never_written() {
    let (mixed, sorted) =
        (numbered(scattered(20_000)) + "𝄞é\n", "𝄞é\n".to_owned() + &numbered(0..20_000));
    for input in [
        format!("\u{FEFF}{mixed}").into(),
        utf16(&mixed, u16::to_le_bytes),
        utf16(&mixed, u16::to_be_bytes),
    ] {
        assert!(feed("", &input).ok() == sorted);
        assert!(feed("-S 30K", &input).ok() == sorted);
    }
    assert_eq!(
        Sandbox::new().write("x", "\u{FEFF}b\n").write("y", "\u{FEFF}a\n").run("x y").ok(),
        "a\nb\n"
    );
    assert_eq!(feed("", "\u{FEFF}").ok(), "");
}

#[test]
fn text_that_cannot_be_decoded_is_refused() {
    feed("", b"\xFF\xFEa\0\x00\xD8b\0").refuses("not valid UTF-16 at byte 4");
    feed("", b"\xFF\xFEa\0b").refuses("not valid UTF-16 at byte 4");
    feed("", b"\xFF\xFE\0\0a\0\0\0").refuses("UTF-32");
}

#[test]
fn with_nul_ends_every_byte_is_data() {
    assert_eq!(feed("-z", b"\xFF\xFEb\0a\r\n\0a").ok(), B(b"a\0a\r\n\0\xFF\xFEb\0"));
}

#[test]
fn large_input_sorts_alike_from_a_file_a_pipe_and_the_disk() {
    const COUNT: usize = 600_000;
    let sandbox = Sandbox::new();
    let (mixed, sorted) = (numbered(scattered(COUNT)), numbered(0..COUNT));
    sandbox.write("mixed", &mixed).write("sorted", &sorted);
    for arguments in [
        "mixed",
        "",
        "mixed --parallel 1",
        "mixed --parallel 7",
        "-u sorted -",
        "-S 1M",
        "-S 100K mixed",
    ] {
        assert!(sandbox.feed(arguments, &mixed).ok() == sorted, "{arguments}");
    }
    assert!(sandbox.run("-r sorted").ok() == numbered((0..COUNT).rev()));
}

#[test]
fn equal_lines_and_long_shared_starts_are_sorted() {
    let equal = "the same line\n".repeat(200_000);
    assert!(feed("", &equal).ok() == equal);
    assert_eq!(feed("-u", &equal).ok(), "the same line\n");

    let start = "x1".repeat(600_000);
    let lines = |numbers: &mut dyn Iterator<Item = usize>| {
        numbers.map(|number| format!("{start}-{number}\n")).collect::<String>()
    };
    for flags in ["", "-S 3M"] {
        assert!(feed(flags, lines(&mut scattered(12))).ok() == lines(&mut (0..12)));
    }
}

/// Lines near a CR are encoded one by one, and the others many at a time.
#[test]
fn ties_are_broken_alike_with_a_few_crlf_among_the_line_ends() {
    const COUNT: usize = 200_000;
    let line = |rank: usize| {
        let end = if rank.is_multiple_of(997) { "\r\n" } else { "\n" };
        format!("{}{}{end}", ["AB", "Ab", "aB", "ab"][rank % 4], rank / 4)
    };
    let sorted: String = (0..COUNT).map(line).collect();
    assert!(feed("", scattered(COUNT).map(line).collect::<String>()).ok() == sorted);
}

#[test]
fn a_command_word_is_a_file_anywhere_but_first() {
    let sandbox = Sandbox::new();
    sandbox.write("solve", "b\na\n").write("help", "c\n");
    assert_eq!(sandbox.run("./solve").ok(), "a\nb\n");
    assert_eq!(sandbox.run("-r solve").ok(), "b\na\n");
    assert_eq!(sandbox.run("-- solve").ok(), "a\nb\n");
    assert_eq!(sandbox.run("help solve").ok(), "a\nb\nc\n");
}
