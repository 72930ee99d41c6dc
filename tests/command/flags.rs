//! What the flags mean where GNU sort cannot be the judge.

use bstr::ByteSlice;

use crate::sandbox::{Sandbox, feed};

/// Sorts the lines of `input`, which has `|` between them.
#[track_caller]
fn assert_sorts(flags: &str, input: &str, expected: &str) {
    assert_eq!(feed(flags, input.replace('|', "\n")).ok(), expected.replace('|', "\n") + "\n");
}

#[test]
fn a_natural_key_breaks_its_own_ties() {
    assert_sorts("-u", "a1|a01|A1|a1", "A1|a01|a1");
    assert_sorts("-u -k1,1", "a1 x|a01 y|a1 z", "a01 y|a1 x");
    assert_sorts("-k1,1 -k2,2n", "a1 1|a01 2", "a01 2|a1 1");
    assert_sorts("-fu", "é1|É1|é01", "é01|é1");
}

#[test]
fn a_text_key_takes_the_order_flag_and_inherits_as_in_sort() {
    assert_sorts("-n -k1,1r -k2,2", "x9 10|x10 -1|x9 9", "x10 -1|x9 9|x9 10");
    assert_sorts("--order semver -k2,2r", "a 1.0.0-rc|b 1.0.0", "b 1.0.0|a 1.0.0-rc");
    assert_sorts("-t= -k2h", "a=1M|b=1500K|c=2K", "c=2K|a=1M|b=1500K");
    assert_sorts(r"-st '\t' -k2,2", "b\t1|c\t0|a\t1", "c\t0|b\t1|a\t1");
    assert_sorts("--sort=version --reverse --key=1.2", "a1|b10", "b10|a1");
}

#[test]
fn a_header_stays_on_top_once() {
    assert_sorts("--header", "name|b|a", "name|a|b");
    assert_sorts("--header=2 -r", "x|y|a|b", "x|y|b|a");
    assert_sorts("--header=9", "b|a", "b|a");
    let sandbox = Sandbox::new();
    sandbox.write("empty", "").write("x", "name\nb\n").write("y", "name\r\na\n").write("z", "c\n");
    assert_eq!(sandbox.run("--header empty x y z").ok(), "name\na\nb\nc\n");
    assert_eq!(sandbox.run("--header -m x y z").ok(), "name\na\nb\nc\n");
    sandbox.feed("--header -c", "name\nb\na\n").says(1, "-:3: disorder: a");
}

#[test]
fn checking_names_the_first_disorder() {
    assert_eq!(feed("-c", "a2\na10\na10\n").ok(), "");
    feed("-cu", "a2\na10\na10\n").says(1, "digitsort: -:3: disorder: a10\n");
    feed("--check", "b\na\x1B\n").says(1, r"disorder: a\x1b");
    assert_eq!(feed("-C", "b\na\n").says(1, "").stderr, "");
    assert_eq!(feed("--check=quiet", "b\na\n").says(1, "").stderr, "");
}

#[test]
fn file_names_can_come_from_a_list() {
    let sandbox = Sandbox::new();
    sandbox.write("x y", "b\n").write("z", "a\n");
    assert_eq!(sandbox.feed("--files0-from=-", "x y\0z").ok(), "a\nb\n");
    sandbox.feed("--files0-from=-", "z\0\0").refuses("name 2: '' cannot be read");
    sandbox.feed("--files0-from=-", "-\0").refuses("name 1");
    sandbox.feed("--files0-from=-", "").refuses("names no files");
}

#[test]
fn what_cannot_be_done_is_refused_with_a_reason() {
    for (flags, message) in [
        ("-g", "-g is not supported"),
        ("-rM", "-M is not supported"),
        ("--random-sort", "--random-sort is not supported"),
        ("-k2g", "the key letter 'g' is not supported"),
        ("-k0", "fields count from 1"),
        ("-k1.0", "characters count from 1"),
        ("-k1,", "expected a number after the comma"),
        ("-k1nV", "only one of"),
        ("-nV", "cannot be used with"),
        ("-V --order semver", "two different orders"),
        ("-V --decimal", "--decimal is a switch of the natural order"),
        ("--locale 'x y'", "is not a language tag"),
        ("-t ab", "-t takes one byte"),
        ("-S 1.5G", "expected a whole number"),
        ("--parallel 0", "invalid value"),
        ("-c -o x", "cannot be used with"),
        ("-c - -", "only one file"),
    ] {
        feed(flags, "a\n").refuses(message);
    }
}

#[test]
fn help_the_man_page_and_completions_cover_every_command() {
    assert!(feed("-h", "").ok().contains_str("Examples:"));
    feed("-rh", "").says(0, "nothing was sorted");
    assert_eq!(feed("--version", "").ok(), concat!("digitsort ", env!("CARGO_PKG_VERSION"), "\n"));
    for document in ["man", "bash", "zsh", "fish", "powershell"] {
        let text = feed(&format!("--generate {document}"), "").ok();
        assert!(
            ["locale", "renumber", "flatten", "protocol"]
                .iter()
                .all(|word| text.contains_str(word)),
            "{document}"
        );
    }
}

#[test]
fn fish_completes_the_value_of_a_flag() {
    assert!(feed("--generate fish", "").ok().contains_str("2>/dev/null\n    or return 0\n"));
}
