//! The orders of key format 1 that read one number.

use num_bigint::BigInt;
use regex_lite::Regex;

use super::plain::{exact, groups, pattern};

fn big(text: &str) -> BigInt {
    format!(
        "{}0{}",
        if text.starts_with('-') { "-" } else { "" },
        text.trim_start_matches(['-', '+'])
    )
    .parse()
    .unwrap()
}

/// The digits as an integer, its power of ten, and what follows.
fn leading_decimal(text: &str) -> (BigInt, BigInt, &str) {
    let decimal = pattern!(r"(?s)^[ \t\n]*(-?\d*)(?:\.(\d*))?(.*)$");
    let [whole, fraction, rest] = groups(decimal, text).unwrap();
    (big(&format!("{whole}{fraction}")), -BigInt::from(fraction.len()), rest)
}

pub fn numeric(text: &str) -> Vec<u8> {
    let (value, power, _) = leading_decimal(text);
    exact(value, power)
}

fn unit(text: &str) -> Option<BigInt> {
    let [space, word] = groups(pattern!(r"^([ \xA0\x{{202F}}]?)([0-9A-Za-z]*)"), text)?;
    let step = match word {
        "B" | "bytes" => return Some(1.into()),
        _ if pattern!("^.[Bb]$").is_match(word) => 1000,
        _ if pattern!("^([A-Zk]|.i|.[iI][Bb])$").is_match(word) => 1024,
        _ if space.is_empty() && pattern!("^([mgt]$|[A-Zk])").is_match(word) => 1024,
        _ => return None,
    };
    Some(BigInt::from(step).pow("KMGTPEZYRQ".find(&word[..1].to_uppercase())? as u32 + 1))
}

pub fn size(text: &str) -> Vec<u8> {
    let [number, rest] = groups(pattern!(r"(?s)^[ \t\n]*([-\d,.]*)(.*)$"), text).unwrap();
    let respelled = pattern!(r",(\d*)").replace_all(number, |found: &regex_lite::Captures| {
        format!("{}{}", if found[1].len() == 3 { "" } else { "." }, &found[1])
    });
    let text = if unit(rest).is_some() { &format!("{respelled}{rest}") } else { text };
    let (value, power, rest) = leading_decimal(text);
    exact(value * unit(rest).unwrap_or(1.into()), power)
}

pub fn general(text: &str) -> Vec<u8> {
    let [sign, text] = groups(pattern!(r"(?s)^[ \t-\r]*([-+]?)(.*)$"), text).unwrap();
    let finite = |pattern: &Regex, radix: u32, base: u32, digit_power: i64| {
        let [whole, fraction, exponent] = groups(pattern, text)?;
        let value = BigInt::parse_bytes(format!("{whole}{fraction}").as_bytes(), radix)?;
        let power = big(exponent) - digit_power * fraction.len() as i64;
        let power = i64::try_from(power.clamp((-40_000).into(), 40_000.into())).unwrap();
        let scale = |power: i64| BigInt::from(base).pow(power.max(0) as u32);
        Some(nearest_float(value * scale(power), scale(-power)))
    };
    let place = finite(pattern!(r"(?i)^0x([\da-f]*)(?:\.([\da-f]*))?(?:p([-+]?\d+))?"), 16, 2, 4)
        .or_else(|| finite(pattern!(r"(?i)^(\d*)(?:\.(\d*))?(?:e([-+]?\d+))?"), 10, 10, 1))
        .or(pattern!("(?i)^inf").is_match(text).then_some(0x7FFF << 63));
    match place {
        Some(place) => {
            ((1 << 79) + if sign == "-" { -place } else { place }).to_be_bytes()[6..].to_vec()
        }
        None if pattern!("(?i)^nan").is_match(text) => vec![if sign == "-" { 1 } else { 2 }],
        None => vec![0],
    }
}

/// The place of `above / below` among the 80-bit floats.
fn nearest_float(above: BigInt, below: BigInt) -> i128 {
    // In units of the least float. Each doubling past 64 bits halves the precision.
    let above = above << 16_445;
    let doublings = BigInt::bits(&(&above / &below)).saturating_sub(64);
    let below: BigInt = below << doublings;
    let (floor, twice_rest): (BigInt, BigInt) = (&above / &below, &above % &below * 2);
    let rounds_up = twice_rest > below || (twice_rest == below && floor.bit(0));
    let place =
        (i128::from(doublings) << 63) + i128::try_from(floor).unwrap() + i128::from(rounds_up);
    place.min(0x7FFF << 63)
}

const CURRENCY: &str = r"$¢-¥֏\x{60B}৳฿៛\x{20A0}-\x{20CF}\x{FDFC}＄￠￡￥￦";
const NO_LETTER: &str = r"\x00-@\[-`{-¿\x{2000}-\x{2BFF}\x{3000}-\x{3003}（，：";

/// The pattern of a number whose runs of digits stand in `⟨⟩`.
fn body(mark: &str, separator: &str) -> String {
    let separators = [separator, " ", "\u{A0}", "\u{2009}", "\u{202F}", "'", "’"];
    let grouped = separators.map(|by| format!(r"⟨[1-9]\d{{0,2}}⟩(?:[{by}]⟨\d{{3}}⟩)+")).join("|");
    let indian =
        if separator == "," { r"⟨[1-9]\d?⟩(?:,⟨\d\d⟩)+(?:,⟨\d{3}⟩)+|" } else { "" };
    format!(r"(?s)^({indian}{grouped}|⟨\d+⟩|)(?:[{mark}](⟨\d+⟩)?)?(?:[eE]([-+−–]?)(⟨\d+⟩))?(.*)$")
}

pub fn number(text: &str, decimal_comma: bool) -> Vec<u8> {
    let text = pattern!(r"\d+").replace_all(text, "⟨$0⟩");
    let Some(mut start) = text.find('⟨') else { return vec![0xFF] };
    let marks: &[char] = if decimal_comma { &['.', ','] } else { &['.'] };
    if let Some(before) = text[..start].strip_suffix(marks)
        && pattern!("(^|[{NO_LETTER}{CURRENCY}])$").is_match(before)
        && !before.ends_with(marks)
    {
        start -= 1;
    }
    let (before, text) = text.split_at(start);
    let minus = pattern!(
        r"(^|[{NO_LETTER}{CURRENCY}])[-−–](([A-Z]{{0,3}}\$|[{CURRENCY}])[ \xA0\x{{2009}}\x{{202F}}]?)?$"
    );
    let point: [&str; 5] = groups(pattern!("{}", body(".", ",")), text).unwrap();
    let comma: [&str; 5] = groups(pattern!("{}", body(",", ".")), text).unwrap();
    let (own, other) = if decimal_comma { (comma, point) } else { (point, comma) };
    let stops_short = |rest: &str| rest.starts_with(".⟨") || rest.starts_with(",⟨");
    let takes_other = own[4] == text && other[4] != text
        || stops_short(own[4]) && !stops_short(other[4]) && other[4].len() < own[4].len();
    let [whole, fraction, sign, exponent, _] = if takes_other { other } else { own };

    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    let signed = |negative, text: &str| big(&digits(text)) * if negative { -1 } else { 1 };
    let power = signed(!matches!(sign, "" | "+"), exponent) - digits(fraction).len();
    exact(signed(minus.is_match(before), &format!("{whole}{fraction}")), power)
}
