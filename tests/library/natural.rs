//! The natural order's numerals and locales.

use digitsort::{Natural, Sorter};

#[track_caller]
fn assert_sorted(natural: &Natural, expected: &[&str]) {
    let mut names: Vec<_> = expected.iter().rev().copied().collect();
    Sorter::new(natural.clone()).sort(&mut names);
    assert_eq!(names, expected);
}

/// Asserts that the two have the same tokens, so that only what follows them decides.
#[track_caller]
fn assert_alike(natural: &Natural, a: &str, b: &str) {
    let sorter = Sorter::new(natural.clone());
    for (x, y) in [(a, b), (b, a)] {
        assert!(sorter.compare(&format!("{x}/a"), &format!("{y}/b")).is_lt(), "{a} is not {b}");
    }
}

fn numerals() -> Natural {
    Natural::new().numerals(true)
}

fn roman(mut value: usize) -> String {
    let values = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let mut numeral = String::new();
    for (letters, worth) in "M CM D CD C XC L XL X IX V IV I".split(' ').zip(values) {
        numeral += &letters.repeat(value / worth);
        value %= worth;
    }
    numeral
}

/// Chinese marks a skipped place with 零, and Japanese leaves out 一 before a small unit.
fn han(value: usize, chinese: bool) -> String {
    let digit = |digit| "零一二三四五六七八九".chars().nth(digit).unwrap();
    let (mut numeral, mut skipped) = (String::new(), false);
    for (unit, worth) in [("万", 10_000), ("千", 1000), ("百", 100), ("十", 10), ("", 1)] {
        let count = value / worth % 10;
        if count == 0 && value > 0 || value == 0 && worth > 1 {
            skipped = !numeral.is_empty();
            continue;
        }
        numeral.extend((chinese && skipped).then_some('零'));
        let is_implied =
            if chinese { worth == 10 && value < 20 } else { worth % 10 == 0 && worth < 10_000 };
        numeral.extend((count != 1 || !is_implied).then(|| digit(count)));
        numeral += unit;
        skipped = false;
    }
    numeral
}

#[test]
fn every_roman_numeral_has_its_value() {
    assert_eq!(roman(1994), "MCMXCIV");
    for value in 1..4000 {
        assert_alike(&numerals(), &format!("Act {}", roman(value)), &format!("act {value}"));
    }
}

#[test]
fn every_chinese_and_japanese_numeral_has_its_value() {
    assert_eq!([han(10_105, true), han(10_105, false)], ["一万零一百零五", "一万百五"]);
    // The first zero byte of a key ends its tokens.
    let tokens = |sorter: &Sorter, name: String| {
        let key = sorter.key(&name);
        key.as_bytes().split(|&byte| byte == 0).next().map(<[u8]>::to_vec)
    };
    let (with_numerals, plain) = (Sorter::new(numerals()), Sorter::default());
    for value in 0..100_000 {
        let numerals = format!("{} {}", han(value, true), han(value, false));
        assert_eq!(
            tokens(&with_numerals, numerals),
            tokens(&plain, format!("{value} {value}")),
            "{value}"
        );
    }
}

#[test]
fn numerals_have_other_spellings() {
    for (numeral, digits) in [
        ("二〇二四年", "2024年"),
        ("两百", "200"),
        ("第弐拾壱話", "第21話"),
        ("廿三", "23"),
        ("三億五千萬", "350000000"),
        ("一万亿", "1000000000000"),
        ("\u{F9D1}", "6"),
        ("ファンタジーVII", "ファンタジー7"),
        ("ⅩⅣ_Ⅻ", "14_12"),
        ("II.IV", "2.4"),
        (&"九".repeat(100), &"9".repeat(100)),
    ] {
        assert_alike(&numerals(), numeral, digits);
    }
}

#[test]
fn other_words_stay_text() {
    let words = "iv Iv IIII VX IC MMMM XM V2 2V VIa ÍV I\u{301}V IVé IVи V٢".split(' ');
    for word in words {
        assert_alike(&numerals(), word, &word.to_lowercase());
    }
    assert_sorted(&numerals(), &["一兆", "a", &"十".repeat(100_000), "千万兆兆"]);
    assert_sorted(&Natural::new(), &["IX", "V", "三", "二"]);
}

#[test]
fn a_numeral_joins_no_digits_beside_it() {
    assert_sorted(&numerals(), &["1二", "1十", "2一", "二1", "II三", "3", "12"]);
}

#[test]
fn numerals_work_with_the_other_switches() {
    assert_sorted(&numerals().signed(true), &["x -X", "x -9", "x V"]);
    assert_sorted(&numerals().dirs_first(true), &["V/a", "IX/a", "I"]);
    assert_sorted(&numerals().locale("sv").unwrap(), &["z V", "z IX", "ö I"]);
}

#[test]
fn a_locale_finds_canonically_equal_spellings_alike() {
    let english = Natural::new().locale("en").unwrap();
    for natural in [english.clone(), english.case_sensitive(true)] {
        for (a, b) in [
            ("a≠a", "a=\u{338}a"),
            ("a\u{385}b", "a¨\u{301}b"),
            ("\u{2ADC}", "\u{2ADD}\u{338}"),
            ("a\u{37E}", "a;"),
            ("q\u{301}\u{323}", "q\u{323}\u{301}"),
            (&"é".repeat(600), &"e\u{301}".repeat(600)),
        ] {
            assert_alike(&natural, a, b);
        }
    }
}

#[test]
fn the_modifier_of_a_locale_chooses_its_script() {
    let locale = |tag| Natural::new().locale(tag).unwrap();
    assert_sorted(&locale("sr_RS@latin"), &["cvet", "čaj", "ćup", "жир"]);
    assert_sorted(&locale("sr_RS"), &["жир", "čaj", "ćup", "cvet"]);
    assert_eq!(locale("sr_RS.UTF-8@latin"), locale("sr-Latn-RS"));
    assert_eq!(locale("uz_UZ@cyrillic"), locale("uz-Cyrl-UZ"));
    assert_eq!(locale("de_DE@euro"), locale("de-DE"));
}
