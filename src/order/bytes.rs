//! Plain byte order, as a key that other keys can follow.

use std::ops::Range;

use super::END;
use super::search::try_append_short;

/// Stands before a byte that would be taken for `END`, or for this one.
const ESCAPE: u8 = 1;

#[inline]
pub(crate) fn encode(text: &[u8], key: &mut Vec<u8>) {
    if has_low_byte(text) {
        escape(text, key);
    } else {
        key.extend_from_slice(text);
    }
    key.push(END);
}

/// The same for `span` of `text`, which is faster if that is short.
#[inline(always)]
pub(super) fn encode_span(text: &[u8], span: Range<usize>, key: &mut Vec<u8>) {
    if try_append_short(text, span.clone(), ESCAPE + 1..=u8::MAX, key) {
        key.push(END);
    } else {
        encode(&text[span], key);
    }
}

/// The last word overlaps the others, so that a line has no tail to be read byte by byte.
#[inline]
fn has_low_byte(text: &[u8]) -> bool {
    const BYTES: u64 = u64::MAX / 0xFF;
    let Some(last) = text.last_chunk() else { return text.iter().any(|&byte| byte <= ESCAPE) };
    // A byte's top bit is newly set only by a borrow, which only a low byte can start.
    let borrows = |word: &[u8; 8]| {
        let word = u64::from_ne_bytes(*word);
        word.wrapping_sub(BYTES * u64::from(ESCAPE + 1)) & !word
    };
    text.as_chunks().0.iter().fold(borrows(last), |all, word| all | borrows(word)) & (BYTES << 7)
        != 0
}

#[cold]
fn escape(text: &[u8], key: &mut Vec<u8>) {
    for &byte in text {
        if byte <= ESCAPE {
            key.push(ESCAPE);
        }
        key.push(byte);
    }
}
