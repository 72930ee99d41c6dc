//! The other orders, each against an independent rule.

mod peers;
mod table;

use std::cmp::Ordering;

use digitsort::{Natural, Number, Order, Sorter};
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

/// Checks that only their bytes tell texts apart: each key is the same but for the text at its end.
#[track_caller]
fn assert_tied(order: impl Into<Order>, texts: &[&str]) {
    let sorter = Sorter::new(order);
    let body =
        |text: &str| sorter.key(text).as_bytes().strip_suffix(text.as_bytes()).map(Vec::from);
    for text in texts {
        assert_eq!(body(text).unwrap(), body(texts[0]).unwrap(), "{text:?} {:?}", texts[0]);
    }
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

/// A number as people write it, and its value in units of 10^-100.
fn written(decimal_comma: bool) -> impl Strategy<Value = (String, BigInt)> {
    let (mark, other) = if decimal_comma { (",", ".") } else { (".", ",") };
    let separators = prop::sample::select(vec!["", other, " ", "\u{202F}", "'"]);
    let parts = ("[-−+]?", "[$€]?", "0|[19][019]{0,24}", "[05]{0,3}", prop::option::of(-70..70));
    ("|price |x=|\\(", parts, separators, "| kg|%|, 7").prop_map(
        move |(before, (sign, currency, whole, fraction, exponent), separator, after)| {
            let groups = whole.as_bytes().rchunks(3).rev().map(|it| str::from_utf8(it).unwrap());
            let number = [
                groups.collect::<Vec<_>>().join(separator),
                if fraction.is_empty() { String::new() } else { format!("{mark}{fraction}") },
                exponent.map(|exponent| format!("e{exponent}")).unwrap_or_default(),
            ];
            let value =
                scaled(if matches!(&*sign, "-" | "−") { "-" } else { "" }, &whole, &fraction);
            let ten = |power: i32| BigInt::from(10).pow(power as u32);
            let value = value * ten(70 + exponent.unwrap_or(0)) / ten(70);
            (format!("{before}{sign}{currency}{}{after}", number.concat()), value)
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
    fn number((a, x) in written(false), (b, y) in written(false)) {
        assert_agrees(Number::new().into(), &a, &b, x.cmp(&y));
    }

    #[test]
    fn number_with_a_decimal_comma((a, x) in written(true), (b, y) in written(true)) {
        assert_agrees(Number::new().decimal_comma(true).into(), &a, &b, x.cmp(&y));
    }

    #[test]
    fn general_agrees_with_doubles(x in prop::num::f64::NORMAL, steps in 0..3_u64) {
        let y = f64::from_bits(x.to_bits() - steps);
        let (a, b) = (format!("{x:.18e}"), format!(" {y:.18E} z"));
        assert_agrees(Order::General, &a, &b, x.total_cmp(&y));
    }

    #[test]
    fn general_rounds_a_tie_to_even(low in 1_u64 << 63.., power in -1500..1500_i32, nudge in -1..=1) {
        // Halfway between two floats, and then one more digit that is just below, at or above it.
        let twice = BigInt::from(low) * 2 + 1;
        let (base, tens) = if power < 0 { (5, power) } else { (2, 0) };
        let digits = twice * BigInt::from(base).pow(power.unsigned_abs()) * 10 + nudge;
        let nearest = u128::from(low) + u128::from(nudge > 0 || (nudge == 0 && low % 2 == 1));
        assert_tied(Order::General, &[&format!("{digits}e{}", tens - 1), &format!("0x{nearest:x}p{}", power + 1)]);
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
fn numbers_are_read_as_people_write_them() {
    let (point, comma) = (Number::new(), Number::new().decimal_comma(true));
    assert_tied(
        point,
        &["-1200.5", "−$1,200.50", "$-1 200.5", "-R$ 1.200,5", "t=–1’200.5", "-.12005E+4"],
    );
    assert_tied(
        point,
        &["5", "run-5", "No.5", "...5", "файл-5", "- 5", "5.", "5e", "5,6,7", "5 67", "5..9"],
    );
    assert_tied(point, &["1234567", "12,34,567", "1.234.567", "1,234,567,89", "₹12,34,567/-"]);
    assert_tied(point, &["0.125", "0,125", ".125", "125e−3"]);
    assert_tied(point, &["1234.567", "1234,567", "1,234.567"]);
    assert_tied(comma, &["1500", "1.500", "1 500,0", "1,500.0", "1.5e3", "1,5e3"]);
    assert_tied(comma, &["0,5", ",5", ".5", "0.5", "0.500"]);
    assert_tied(point, &["0", "-0.0", "0e999999999999999999999999"]);
    assert_tied(point, &["NA", "", "-", "inf"]);
}

#[test]
fn exponents_of_any_length_are_exact() {
    let nines = "9".repeat(100_000);
    let power = format!("1{}", "0".repeat(100_000));
    for (nines, power) in
        [(&nines[..17], &power[..18]), (&nines[..19], &power[..20]), (&nines, &power)]
    {
        let [a, b, c, d] = [("9e", nines), ("10e", nines), ("1e", power), ("11e", nines)]
            .map(|(start, exponent)| format!("{start}{exponent}"));
        let [tiny, same] = [format!("10e-{power}"), format!("1e-{nines}")];
        assert_tied(Number::new(), &[&b, &c]);
        assert_tied(Number::new(), &[&tiny, &same]);
        let negative = format!("-{a}");
        assert_sorted(
            Number::new(),
            &[&negative, "-1e61", "0", &tiny, "1e-70", "1e70", &a, &c, &d],
        );
    }
    // The first of these exponents is the greatest that is added up in a word.
    assert_tied(Number::new(), &["10e72057594037927935", "1e72057594037927936"]);
}

#[test]
fn a_locale_gives_its_decimal_mark() {
    for (tags, has_comma) in
        [("de fr_FR.UTF-8 pt-BR sv ru es", true), ("en C de-CH es-MX ja", false)]
    {
        for tag in tags.split(' ') {
            assert_eq!(Number::new().locale(tag).unwrap(), Number::new().decimal_comma(has_comma));
        }
    }
}

#[test]
fn releases_of_any_scheme_are_in_order() {
    let sorted =
        |versions: &str| assert_sorted(Order::Release, &Vec::from_iter(versions.split(' ')));
    sorted("latest 1.0.dev1 1.0-alpha 1.0a1.dev2 1.0a1 1.0.Beta2 1.0-M3 1.0-RC1 1.0.CR2 1.0~rc10");
    sorted("1.0rc10 1.0-SNAPSHOT 1.0 1.0+a 1.0+1 1.0-linux 1.0-1 1.0.post2 1.0.0.0.1 v1.1 2 1!0.1");
    sorted("7zip-9.20 7zip-23.01rc1 7zip-23.01 go1.21rc2 go1.21 log4j-2-rc1 log4j-2 log4j-2.0.1");
    sorted("x-1.0rc1.tar.gz x-1.0.7z x-1.0.0.tar.gz x-1.0.zip x-1.0.post1.tar.gz x-1_0_1.zip");
    sorted("1.0.0-rc.1 1.0.0-rc.1.2 1.0.0-rc.1.10 1.0.0-rc.2 1.99999999999999999999999");
    assert_tied(Order::Release, &["2", "v2.0", " 2.00.0 ", "0!2", "2.0.Final", "2-GA"]);
    assert_tied(Order::Release, &["1.0rc0.post0.dev1", "1.0rcpostdev1", "1-pre_r-DEV.1"]);
}

#[test]
fn debian_versions_are_in_order() {
    let versions = "~ 0 1~~ 1~~a 1~ 1-~ 1 1-1 1-1+b1 1-10 1A 1a 1+ 1-1-1 1. 1.1 9 1:0 10:0";
    assert_sorted(Order::Debian, &Vec::from_iter(versions.split(' ')));
    assert_tied(Order::Debian, &["1.0a", "0:01.0a0-0", " 1.00a-"]);
}

#[test]
fn addresses_come_before_other_lines() {
    let addresses = "9.0.0.0|10.0.0.0|10.0.0.0/8|10.0.0.0/16|10.0.0.0:80|10.0.0.0:443| 10.0.0.2 host|\
        ::|[::1]|::1/128|[::1]:22|::ffff:1.2.3.4|2001:DB8::9|2001:db8::1f|fe80::1%eth0|\
        1.2.3|1.2.3.4/33|1.2.3.4:65536|1.2.3.256|host2|host10";
    assert_sorted(Order::Ip, &Vec::from_iter(addresses.split('|')));
}

#[test]
fn general_has_the_range_and_precision_of_a_long_double() {
    let numbers =
        "x -nan nan -inf -1e4932 -0x1p-16445 0 4e-4951 1 1.0000000000000000001 0x10 1e4932 inf";
    assert_sorted(Order::General, &Vec::from_iter(numbers.split(' ')));
    assert_tied(
        Order::General,
        &["1", "1.00000000000000000005", "\x0B+.1e1e1", "0x.8P1", "1e", "1,5"],
    );
    assert_tied(
        Order::General,
        &["0", "-0", "1.8e-4951", "0x1p-16446", "0x", "1e-99999999999999999999"],
    );
    assert_tied(Order::General, &["inf", "INFINITY", "1.2e4932", "0x1p16384", &"9".repeat(20_000)]);
    assert_tied(Order::General, &["nan", "NaN(7)"]);
    let just_above_a_tie = format!("18446744073709551617.{}1", "0".repeat(20_000));
    assert_tied(Order::General, &["18446744073709551618", &just_above_a_tie]);
}

#[test]
fn months_follow_other_text() {
    assert_sorted(Order::Month, &["ju", "x jan", " JANUARY", "feb", "Marble", "Sept", "dec"]);
}

#[test]
fn a_seed_repeats_a_shuffle_that_keeps_equal_names_together() {
    let shuffled = |seed| {
        let mut names: Vec<_> = (0..200).map(|index| format!("{:02}", index % 100)).collect();
        Sorter::new(Order::Random(seed)).sort(&mut names);
        names
    };
    let names = shuffled(1);
    assert!(names.chunks(2).all(|pair| pair[0] == pair[1]));
    assert!((35..65).contains(&names.array_windows().filter(|[a, b]| a < b).count()));
    assert_eq!(names, shuffled(1));
    assert_ne!(names, shuffled(2));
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
