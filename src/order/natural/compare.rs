//! Comparing two names in the default order without building their keys.

use std::cmp::Ordering;

use super::{IGNORING_CASE, Natural};
use crate::order::number::{leading_digits, significant, split_digits};
use crate::order::prefix::common_prefix;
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
    compare_plain(a, b, 0).unwrap_or_else(|| compare_after_shared(a, b))
}

/// The order, if the bytes at `at` decide it by themselves.
#[inline]
fn compare_plain(a: &[u8], b: &[u8], at: usize) -> Option<Ordering> {
    let (x, y) = (PLAIN[usize::from(*a.get(at)?)], PLAIN[usize::from(*b.get(at)?)]);
    ((x != y) & (x != END) & (y != END)).then(|| x.cmp(&y))
}

#[inline]
fn compare_after_shared(a: &[u8], b: &[u8]) -> Ordering {
    let at = common_prefix(a, b);
    compare_digits(a, b, at)
        .or_else(|| compare_plain(a, b, at))
        .unwrap_or_else(|| compare_from(a, b, at))
}

/// The order of two numbers that first differ at `at`, if it is plain that neither is padded.
#[inline]
fn compare_digits(a: &[u8], b: &[u8], at: usize) -> Option<Ordering> {
    let (x, y) = (*a.get(at)?, *b.get(at)?);
    if !(x.is_ascii_digit() & y.is_ascii_digit()) {
        return None;
    }
    let previous = a[..at].last().copied().unwrap_or(END);
    let starts_here = previous.is_ascii() & (previous != b'0') & (x != b'0') & (y != b'0');
    if !(starts_here | matches!(previous, b'1'..=b'9')) {
        return None;
    }
    let rank = |name, digit| Some((digits_from(name, at)? as u64) << 8 | u64::from(digit));
    Some(rank(a, x)?.cmp(&rank(b, y)?))
}

/// How many digits `name` has from `at` on, unless those of another script may continue them.
#[inline]
fn digits_from(name: &[u8], mut at: usize) -> Option<usize> {
    let (start, last_word) = (at, name.len().checked_sub(8)?);
    loop {
        // Near the end, read the last whole word and shift off what is before `at`.
        let from = at.min(last_word);
        let word =
            u64::from_le_bytes(*name[from..].first_chunk()?).unbounded_shr(8 * (at - from) as u32);
        match leading_digits(word) {
            8 => at += 8,
            len => return ((word >> (8 * len)) as u8).is_ascii().then_some(at + len - start),
        }
    }
}

/// Compares names whose first `at` bytes are the same.
#[inline(never)]
fn compare_from(a: &[u8], b: &[u8], at: usize) -> Ordering {
    compare_ascii(a, b, at).map_or_else(
        || compare_keys(a, b, |text, key| Natural::new().encode(text, key)).then_with(|| a.cmp(b)),
        |order| order.then_with(|| a[at..].cmp(&b[at..])),
    )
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
