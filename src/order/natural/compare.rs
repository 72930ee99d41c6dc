//! Comparing two names in the default order without building their keys.

use std::cmp::Ordering;

use super::ranks::IGNORING_CASE;
use super::{Natural, fold};
use crate::order::number::{leading_digits, significant, split_digits};
use crate::order::prefix::{common_prefix, word_at};
use crate::order::{END, compare_keys};

/// The codes of the bytes whose rank does not depend on their neighbours, and `END` for the others.
static PLAIN: [u8; 256] = {
    let mut codes = [END; 256];
    let mut byte = 0_u8;
    while byte.is_ascii() {
        if !matches!(byte, b'0'..=b'9' | b'.') {
            codes[byte as usize] = IGNORING_CASE.codes[byte as usize];
        }
        byte += 1;
    }
    codes
};

#[inline]
pub(crate) fn compare(a: &[u8], b: &[u8]) -> Ordering {
    // Most pairs differ in their first eight bytes. Finding where takes no branch.
    if let (Some(&x), Some(&y)) = (a.first_chunk(), b.first_chunk::<8>())
        && x != y
    {
        let (x, y) = (u64::from_le_bytes(x), u64::from_le_bytes(y));
        let shift = (x ^ y).trailing_zeros() & 0b11_1000;
        if let Some(order) = compare_plain((x >> shift) as u8, (y >> shift) as u8) {
            return order;
        }
    }
    compare_after_shared(a, b)
}

/// The order, if the first bytes that differ decide it by themselves.
#[inline]
fn compare_plain(x: u8, y: u8) -> Option<Ordering> {
    let (x, y) = (PLAIN[usize::from(x)], PLAIN[usize::from(y)]);
    ((x != y) & (x != END) & (y != END)).then(|| x.cmp(&y))
}

#[inline]
fn compare_after_shared(a: &[u8], b: &[u8]) -> Ordering {
    let at = common_prefix(a, b);
    compare_digits(a, b, at)
        .or_else(|| compare_plain(*a.get(at)?, *b.get(at)?))
        .unwrap_or_else(|| compare_from(a, b, at))
}

/// The order of two numbers that first differ at `at`, unless padding leaves it in doubt.
#[inline]
fn compare_digits(a: &[u8], b: &[u8], at: usize) -> Option<Ordering> {
    let mut words = [word_at(a, at), word_at(b, at)];
    let [x, y] = words.map(|word| word as u8);
    if !(x.is_ascii_digit() | y.is_ascii_digit()) {
        return None;
    }
    // The longer number is the greater, so they are only read until one of them ends.
    let mut next = at;
    let [a_len, b_len] = loop {
        match words.map(leading_digits) {
            [8, 8] => next += 8,
            lens => break lens,
        }
        words = [word_at(a, next), word_at(b, next)];
    };
    // Digits of another script may continue a number.
    let is_whole = (((words[0] | words[1]) >> (8 * a_len.min(b_len))) as u8).is_ascii();
    let previous = a[..at].last().copied().unwrap_or(END);
    let is_significant = |byte| matches!(byte, b'1'..=b'9');
    let starts_here =
        previous.is_ascii() & (previous != b'0') & is_significant(x) & is_significant(y);
    let is_decided = is_whole & ((a_len == b_len) | is_significant(previous) | starts_here);
    let rank = |len: usize, digit| len << 8 | usize::from(digit);
    is_decided.then_some(rank(a_len, x).cmp(&rank(b_len, y)))
}

/// Compares names whose first `at` bytes are the same.
#[inline(never)]
fn compare_from(a: &[u8], b: &[u8], at: usize) -> Ordering {
    compare_ascii(a, b, at)
        .or_else(|| compare_letters(a, b, at))
        .unwrap_or_else(|| compare_keys(a, b, |text, key| Natural::new().encode(text, key)))
        .then_with(|| a[at..].cmp(&b[at..]))
}

/// The order, if the characters that differ at `at` are different letters, in any script.
fn compare_letters(a: &[u8], b: &[u8], at: usize) -> Option<Ordering> {
    let start = a.get(..=at)?.iter().rposition(|byte| !matches!(byte, 0x80..0xC0))?;
    let (x, y) = (fold::first_letter(&a[start..])?, fold::first_letter(&b[start..])?);
    (x != y).then(|| x.cmp(&y))
}

/// Compares token by token, and gives up where text that is not ASCII could matter.
fn compare_ascii(a: &[u8], b: &[u8], at: usize) -> Option<Ordering> {
    // Step back to the start of a number, and over a dot, whose rank depends on what follows it.
    let mut start =
        a[..at].iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |last| last + 1);
    if start == at && a[..at].ends_with(b".") {
        start -= 1;
    }
    let previous = a[..start].last().copied().unwrap_or(END);
    if !previous.is_ascii() {
        return None;
    }
    let mut after_number = previous.is_ascii_digit();
    let (mut a, mut b) = (&a[start..], &b[start..]);
    loop {
        let code = first_code(a, after_number)?;
        let order = code.cmp(&first_code(b, after_number)?);
        if order.is_ne() || code == END {
            return Some(order);
        }
        after_number = code == IGNORING_CASE.number;
        if after_number {
            let (x, y);
            ((x, a), (y, b)) = (split_ascii_number(a)?, split_ascii_number(b)?);
            let (x, y) = (significant(x), significant(y));
            let order = x.len().cmp(&y.len()).then_with(|| x.iter().cmp(y));
            if order.is_ne() {
                return Some(order);
            }
        } else {
            (a, b) = (&a[1..], &b[1..]);
        }
    }
}

/// The rank of the first token, where all numbers have the same.
#[inline]
fn first_code(text: &[u8], after_number: bool) -> Option<u8> {
    match *text {
        [] => Some(END),
        [0x80..=0xFF, ..] | [b'.', 0x80..=0xFF, ..] => None,
        [b'0'..=b'9', ..] => Some(IGNORING_CASE.number),
        [b'.', b'0'..=b'9', ..] => Some(IGNORING_CASE.dot_before_digit(after_number)),
        [byte, ..] => Some(IGNORING_CASE.code(byte)),
    }
}

/// Splits off a number, unless digits of another script may continue it.
#[inline]
fn split_ascii_number(text: &[u8]) -> Option<(&[u8], &[u8])> {
    Some(split_digits(text)).filter(|(_, rest)| rest.first().is_none_or(u8::is_ascii))
}
