//! The natural order in key format 1. ICU4X stands in for the pinned Unicode tables, so this is
//! right only for characters that both know.

use icu_casemap::CaseMapper;
use icu_normalizer::DecomposingNormalizerBorrowed;
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup as Group};
use regex_lite::Regex;

use super::plain::{complement, groups, integer, pattern};

pub fn natural(text: &[u8], switches: &str) -> Vec<u8> {
    let is_on = |name: &str| switches.split(',').any(|switch| switch == name);
    let is_slash = |byte: &u8| is_on("dirs-first") && b"/\\".contains(byte);
    let mut key = Vec::new();
    for name in text.split_inclusive(is_slash) {
        if is_on("dirs-first") {
            key.push(if name.last().is_some_and(is_slash) { 1 } else { 2 });
        }
        for chunk in name.utf8_chunks() {
            let text = DecomposingNormalizerBorrowed::new_nfd().normalize(chunk.valid());
            for piece in if is_on("numerals") { with_digits(&text) } else { vec![text.into()] } {
                let folded = fold(&piece, is_on("case-sensitive"));
                key.extend(tokens(&folded, is_on("signed"), is_on("decimal")));
            }
            key.extend(chunk.invalid().iter().flat_map(|&byte| [0xF7, byte]));
        }
    }
    [key, vec![0]].concat()
}

fn is_in(group: Group, character: char) -> bool {
    group.contains(CodePointMapData::<GeneralCategory>::new().get(character))
}

fn is_digit(character: char) -> bool {
    is_in(Group::DecimalNumber, character)
}

fn is_letter(character: char) -> bool {
    let others = [Group::Control, Group::Separator, Group::Punctuation, Group::Symbol];
    !is_digit(character) && !others.into_iter().any(|group| is_in(group, character))
}

fn is_accent(character: char) -> bool {
    ('\u{300}'..='\u{36F}').contains(&character)
}

fn fold(text: &str, case_sensitive: bool) -> String {
    let text = if case_sensitive { text.into() } else { CaseMapper::new().fold_string(text) };
    let mut folded = String::new();
    for character in text.chars() {
        if is_digit(character) {
            let earlier = ('\0'..character).rev().take_while(|&other| is_digit(other)).count();
            folded += &(earlier % 10).to_string();
        } else if !(is_accent(character)
            && folded.ends_with(|last| last < '\u{400}' && is_in(Group::Letter, last)))
        {
            folded.push(character);
        }
    }
    folded
}

fn tokens(mut text: &str, signed: bool, decimal: bool) -> Vec<u8> {
    const PUNCTUATION: &str = r##"!"#$%&'()*+,-:;<=>?@[]^_`{|}~"##;
    let (mut key, mut after_number, mut after_letter) = (Vec::new(), false, false);
    while let Some(first) = text.chars().next() {
        let takes_sign = signed && !after_number && !after_letter;
        if let Some([sign, whole, fraction]) = groups(pattern!(r"^([-+]?)(\d+)(\.\d+)?"), text)
            && (sign.is_empty() || takes_sign)
        {
            let fraction = if decimal { fraction } else { "" };
            text = &text[sign.len() + whole.len() + fraction.len()..];
            let fraction = fraction.trim_start_matches('.').trim_end_matches('0');
            let end = if signed || decimal { format!("{fraction}\0") } else { String::new() };
            let number = [integer(0x44, whole), end.into_bytes()].concat();
            let is_negative = sign == "-" && number != b"\x450\0";
            key.extend(if is_negative {
                [vec![0x44], complement(number)].concat()
            } else {
                number
            });
            (after_number, after_letter) = (true, false);
            continue;
        }
        let utf8 = first.to_string().into_bytes();
        key.extend(match first {
            '\0'..' ' => vec![first as u8 + 1],
            '.' if pattern!(r"^\.\d").is_match(text) => {
                vec![if after_number { 0xF6 } else { 0x43 }]
            }
            '\x7F' | '/' | '\\' | '.' | ' ' => vec![0x21 + "\x7F/\\. ".find(first).unwrap() as u8],
            'A'..='Z' => vec![0x86 + (first as u8 - b'A')],
            'a'..='z' => vec![0xA0 + (first as u8 - b'a')],
            '!'..='~' => vec![0x26 + PUNCTUATION.find(first).unwrap() as u8],
            _ if is_accent(first) => [vec![0xF5], utf8].concat(),
            _ if is_letter(first) => utf8,
            _ if is_in(Group::Control, first) => [vec![0x21, 0xFF], utf8].concat(),
            _ if is_in(Group::Separator, first) => [vec![0x25, 0xFF], utf8].concat(),
            _ => [vec![0x42, 0xFF], utf8].concat(),
        });
        (text, after_number, after_letter) = (&text[first.len_utf8()..], false, is_letter(first));
    }
    key
}

/// Writes numerals as digits, and cuts the text where they would join other digits.
fn with_digits(text: &str) -> Vec<String> {
    let kind = |c: char| match han(c) {
        Some(_) => 'h',
        None if is_digit(c) || ('Ⅰ'..='Ⅿ').contains(&c) || (c < '\u{1100}' && is_letter(c)) => {
            'w'
        }
        None => ' ',
    };
    let characters: Vec<_> = text.chars().collect();
    let mut pieces = vec![String::new()];
    for run in characters.chunk_by(|&a, &b| kind(a) == kind(b)) {
        let digits = if kind(run[0]) == 'h' { han_digits(run) } else { roman_digits(run) };
        let run = digits.unwrap_or(run.iter().collect());
        if pieces.last().unwrap().ends_with(is_digit) && run.starts_with(is_digit) {
            pieces.push(String::new());
        }
        *pieces.last_mut().unwrap() += &run;
    }
    pieces
}

fn roman_digits(run: &[char]) -> Option<String> {
    let spelled = "I II III IV V VI VII VIII IX X XI XII L C D M".split(' ').zip('Ⅰ'..='Ⅿ');
    let word: String = run.iter().collect();
    let word = spelled.fold(word, |word, (letters, sign)| word.replace(sign, letters));
    let places = pattern!("^(M{{0,3}})(CM|CD|D?C{{0,3}})(XC|XL|L?X{{0,3}})(IX|IV|V?I{{0,3}})$");
    let digit = |(place, [one, five, ten]): (&str, [&str; 3])| {
        let shapes = ["", "1", "11", "111", "15", "5", "51", "511", "5111", "1X"];
        let spell = |shape: &str| shape.replace('X', ten).replace('1', one).replace('5', five);
        shapes.iter().position(|shape| spell(shape) == place).unwrap().to_string()
    };
    let letters = [["M", "?", "?"], ["C", "D", "M"], ["X", "L", "C"], ["I", "V", "X"]];
    let digits: String = groups::<4>(places, &word)?.into_iter().zip(letters).map(digit).collect();
    Some(digits.trim_start_matches('0').into())
}

fn han(character: char) -> Option<u64> {
    let signs = "〇零 一壹壱 二两兩贰貳弐 三叁參参 四肆 五伍 六陆陸 七柒 八捌 九玖 十拾 廿 卅 百佰 千仟 万萬 亿億 兆";
    let values = (0..=10).chain([20, 30, 100, 1000, 10_000, 100_000_000, 1_000_000_000_000]);
    signs
        .split(' ')
        .zip(values)
        .find(|(signs, _)| signs.contains(character))
        .map(|(_, value)| value)
}

fn han_digits(run: &[char]) -> Option<String> {
    fn value(signs: &[u64]) -> Option<u64> {
        let unit = signs.iter().copied().max().unwrap_or(0);
        if unit < 10 {
            return signs
                .iter()
                .try_fold(0_u64, |sum, &digit| sum.checked_mul(10)?.checked_add(digit));
        }
        let at = signs.iter().rposition(|&sign| sign == unit)?;
        let count = if at == 0 { 1 } else { value(&signs[..at])? };
        count.checked_mul(unit)?.checked_add(value(&signs[at + 1..])?)
    }
    let signs: Vec<_> = run.iter().copied().filter_map(han).collect();
    if signs.iter().all(|&sign| sign < 10) {
        return Some(signs.iter().map(u64::to_string).collect());
    }
    value(&signs).filter(|_| signs.len() <= 40).map(|value| value.to_string())
}
