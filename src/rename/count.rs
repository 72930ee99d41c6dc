//! Counting in names. A value is digits of any length with no zeros before them, or one letter.

use std::collections::HashMap;
use std::hash::Hash;

use crate::order::number::significant;

/// What is not given stays as each family has it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Style {
    pub start: Option<u64>,
    pub width: Option<usize>,
}

/// Orders values by size.
pub(crate) fn magnitude(value: &[u8]) -> (usize, &[u8]) {
    (value.len(), value)
}

/// The number or letter after `value`.
pub(crate) fn successor(value: &[u8]) -> Vec<u8> {
    let mut next = value.to_vec();
    for digit in next.iter_mut().rev() {
        if *digit != b'9' {
            *digit += 1;
            return next;
        }
        *digit = b'0';
    }
    [b"1", &next[..]].concat()
}

/// The number or letter before `value`, which is not zero.
pub(crate) fn predecessor(value: &[u8]) -> Vec<u8> {
    let mut previous = value.to_vec();
    for digit in previous.iter_mut().rev() {
        if *digit != b'0' {
            *digit -= 1;
            break;
        }
        *digit = b'9';
    }
    significant(&previous).to_vec()
}

/// `first`, and all the values after it.
pub(crate) fn values_from(first: Vec<u8>) -> impl Iterator<Item = Vec<u8>> {
    std::iter::successors(Some(first), |value| Some(successor(value)))
}

pub(crate) fn padded(value: &[u8], width: usize) -> Vec<u8> {
    [&b"0".repeat(width.saturating_sub(value.len())), value].concat()
}

/// The width that keeps the padding of these `spellings`, once their longest value has `longest`
/// digits. A count that outgrows its padding gets a wider one, and so stays in byte order.
pub(crate) fn kept_width<'a>(
    mut spellings: impl Iterator<Item = &'a [u8]> + Clone,
    longest: usize,
) -> usize {
    let with_zeros = spellings.clone().filter(|spelling| significant(spelling) != *spelling);
    match with_zeros.map(<[u8]>::len).min() {
        Some(width) if spellings.all(|spelling| spelling.len() <= width) => width.max(longest),
        width => width.unwrap_or(0),
    }
}

/// Items with equal keys together, in the order in which they are met.
pub(crate) fn partition<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let mut places = HashMap::new();
    let mut parts = Vec::<Vec<T>>::new();
    for item in items {
        let place = *places.entry(key(&item)).or_insert(parts.len());
        if place == parts.len() {
            parts.push(Vec::new());
        }
        parts[place].push(item);
    }
    parts
}
