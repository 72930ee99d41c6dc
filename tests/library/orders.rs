//! The other orders, each against an independent rule.

use std::cmp::Ordering;

use digitsort::{Natural, Order, Sorter};
use num_bigint::BigInt;
use proptest::prelude::*;

use crate::seeded;

#[track_caller]
fn assert_sorted(order: impl Into<Order>, expected: &[&str]) {
    let mut names: Vec<_> = expected.iter().rev().copied().collect();
    Sorter::new(order).sort(&mut names);
    assert_eq!(names, expected);
}

/// Checks `compare` and the keys, where the bytes break the ties of `by_rule`.
fn assert_agrees(order: Order, a: &str, b: &str, by_rule: Ordering) {
    let (sorter, expected) = (Sorter::new(order), by_rule.then(a.cmp(b)));
    assert_eq!(
        (sorter.compare(a, b), sorter.key(a).cmp(&sorter.key(b))),
        (expected, expected),
        "{a:?} {b:?}"
    );
}

/// The version order as the coreutils manual words it.
fn version_rule(a: &str, b: &str) -> Ordering {
    let class = |name: &str| {
        ["", ".", ".."]
            .iter()
            .position(|&special| special == name)
            .unwrap_or(4 - usize::from(name.starts_with('.')))
    };
    let stem = |name: &str| {
        let is_extension = |part: &str| {
            !part.is_empty()
                && !part.starts_with(char::is_numeric)
                && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '~')
        };
        let dots = name.match_indices('.').map(|(at, _)| at).filter(|&at| at > 0);
        name[..dots
            .into_iter()
            .find(|&at| name[at + 1..].split('.').all(is_extension))
            .unwrap_or(name.len())]
            .to_owned()
    };
    let parts = |name: &str| {
        let mut bytes = name.bytes().peekable();
        let weight = |byte: u8| {
            if byte == b'~' {
                -1
            } else {
                i32::from(byte) + 256 * i32::from(!byte.is_ascii_alphabetic())
            }
        };
        let mut part = || {
            let text: Vec<_> = std::iter::from_fn(|| bytes.next_if(|byte| !byte.is_ascii_digit()))
                .map(weight)
                .chain([0])
                .collect();
            let digits = std::iter::from_fn(|| bytes.next_if(u8::is_ascii_digit));
            (text, digits.fold(0_u64, |value, digit| 10 * value + u64::from(digit - b'0')))
        };
        (0..12).map(|_| part()).collect::<Vec<_>>()
    };
    let key = |name: &str| (class(name), parts(&stem(name)), parts(name));
    key(a).cmp(&key(b))
}

/// In units of 10^-100.
fn scaled(sign: &str, whole: &str, fraction: &str) -> BigInt {
    format!("{sign}0{whole}{fraction:0<100}").parse().unwrap()
}

fn decimals() -> impl Strategy<Value = (String, BigInt)> {
    ("-?", "0?[019]{0,2}|[0-9]{63,66}", "[05]{0,3}").prop_map(|(sign, whole, fraction)| {
        (format!("{sign}{whole}.{fraction}"), scaled(&sign, &whole, &fraction))
    })
}

fn sizes() -> impl Strategy<Value = (String, BigInt)> {
    let units = [
        ("", 1),
        ("B", 1),
        ("K", 1 << 10),
        ("kB", 1000),
        ("MiB", 1 << 20),
        ("MB", 1_000_000),
        ("Gi", 1 << 30),
        ("Y", 1_u128 << 80),
    ];
    (decimals(), " ?", prop::sample::select(units.to_vec())).prop_map(
        |((text, value), space, (unit, bytes))| {
            (format!("{text}{space}{unit}\tname"), value * bytes)
        },
    )
}

const SEMVER: &str = r"[01]\.(2|10)\.0(-(0|2|10|a|rc|B|1a|-)(\.(0|2|10|a|B)){0,2})?(\+b[12])?";

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn version(start in "[.a0]{0,3}", a in "[..001a~Z_é]{0,6}", b in "[..001a~Z_é]{0,6}") {
        let (a, b) = (format!("{start}{a}"), format!("{start}{b}"));
        assert_agrees(Order::Version, &a, &b, version_rule(&a, &b));
    }

    #[test]
    fn semver(prefix in "|v|app2-|refs/tags/v", a in SEMVER, b in SEMVER) {
        let rule = semver::Version::parse(&a).unwrap().cmp_precedence(&b.parse().unwrap());
        assert_agrees(Order::Semver, &format!("{prefix}{a}"), &format!("{prefix}{b}"), rule);
    }

    #[test]
    fn numeric((a, x) in decimals(), (b, y) in decimals()) {
        assert_agrees(Order::Numeric, &format!(" {a}x"), &format!("{b} 7"), x.cmp(&y));
    }

    #[test]
    fn size((a, x) in sizes(), (b, y) in sizes()) {
        assert_agrees(Order::Size, &a, &b, x.cmp(&y));
    }

    #[test]
    fn bytes(a in "[\\x00\\x01a]{0,4}", b in "[\\x00\\x01a]{0,4}") {
        assert_agrees(Order::Bytes, &a, &b, Ordering::Equal);
    }
}

#[test]
fn lines_with_no_version_come_first() {
    assert_sorted(
        Order::Semver,
        &["latest", "v2", "v10.1", "app-9.0.0", "lib-1.0.0-rc.1", "lib-1.0.0"],
    );
}

#[test]
fn sizes_are_read_as_people_spell_them() {
    assert_sorted(Order::Size, &["5 minutes", "900 bytes", "1,5K", "2K", "1,234 KB", "2m", "1,5G"]);
    assert_sorted(Order::Size, &["1 t", "2 Tables", "3Kbps", "900Kbps", "2Mbps", "1GHz"]);
}

#[test]
fn a_locale_keeps_numbers_of_any_length_and_the_other_switches() {
    let (shorter, longer) = (format!("ö{}", "9".repeat(300)), format!("ö{}", "1".repeat(301)));
    let swedish = || Natural::new().locale("sv_SE.UTF-8").unwrap();
    assert_sorted(swedish(), &["z.txt", "z 1", "z1", "Z2", "za", "ö2", &shorter, &longer]);
    assert_sorted(swedish().case_sensitive(true), &["A2", "A10", "a1", "Å1"]);
    assert_sorted(swedish().signed(true).decimal(true), &["ö -2.5", "ö -2.25", "ö-1", "ö-2"]);
    assert_sorted(swedish(), &["z", &"\u{F71}".repeat(100_000), &"\u{F71}".repeat(100_001)]);
    assert_sorted(Natural::new().locale("C.UTF-8").unwrap(), &["å", "z"]);
    assert!(Natural::new().locale("not a tag").is_err());
}
