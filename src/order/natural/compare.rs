//! Comparing two names in the default order without building their keys.

use std::cmp::Ordering;

use super::IGNORING_CASE;
use crate::Order;
use crate::engine::common_prefix;
use crate::order::END;
use crate::order::number::{significant, split_digits};

#[inline]
pub(crate) fn compare(a: &[u8], b: &[u8]) -> Ordering {
    let at = common_prefix(a, b);
    if let (Some(&x), Some(&y)) = (a.get(at), b.get(at)) {
        if x.is_ascii_alphabetic() && y.is_ascii_alphabetic() && !x.eq_ignore_ascii_case(&y) {
            return x.to_ascii_lowercase().cmp(&y.to_ascii_lowercase());
        }
        if x.is_ascii_digit()
            && y.is_ascii_digit()
            && let Some(by_length) = compare_digit_counts(a, b, at)
        {
            return by_length.then(x.cmp(&y));
        }
    }
    compare_from(a, b, at)
}

/// Compares the lengths of two numbers that first differ at `at`, if neither has leading zeros.
#[inline]
fn compare_digit_counts(a: &[u8], b: &[u8], at: usize) -> Option<Ordering> {
    let mut shared_digits = a[..at].iter().rev().take_while(|byte| byte.is_ascii_digit());
    let starts_here = || a[at] != b'0' && b[at] != b'0' && a[..at].last().is_none_or(u8::is_ascii);
    if !shared_digits.any(|&digit| digit != b'0')
        && !(starts_here() && a[..at].last() != Some(&b'0'))
    {
        return None;
    }
    let (x, y) = (split_ascii_number(&a[at..])?.0, split_ascii_number(&b[at..])?.0);
    Some(x.len().cmp(&y.len()))
}

/// Compares names whose first `at` bytes are the same.
fn compare_from(a: &[u8], b: &[u8], at: usize) -> Ordering {
    compare_ascii(a, b, at).map_or_else(
        || Order::default().compare(a, b),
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
