//! The encoder for any processor.

use super::alphabet::Alphabet;
use crate::order::number::{encode_integer, split_digits};
use crate::order::split_while;

#[inline(never)]
pub(super) fn encode<const ASCII_ONLY: bool>(
    alphabet: &Alphabet,
    text: &[u8],
    key: &mut Vec<u8>,
) -> bool {
    if ASCII_ONLY && !text.is_ascii() {
        return false;
    }
    let mut rest = text;
    while !rest.is_empty() {
        let (plain, numbers) = split_while(rest, |byte| !matches!(byte, b'0'..=b'9' | b'.'));
        key.extend(plain.iter().map(|&byte| alphabet.code(byte)));
        rest = encode_digits_and_dots(alphabet, numbers, key);
    }
    true
}

/// Encodes the digits and dots that `text` starts with, and returns what follows them.
pub(super) fn encode_digits_and_dots<'a>(
    alphabet: &Alphabet,
    mut text: &'a [u8],
    key: &mut Vec<u8>,
) -> &'a [u8] {
    loop {
        let (digits, rest) = split_digits(text);
        if !digits.is_empty() {
            encode_integer(alphabet.number, digits, key);
        }
        match rest {
            [b'.', b'0'..=b'9', ..] => key.push(alphabet.dot_before_digit(!digits.is_empty())),
            [b'.', ..] => key.push(alphabet.code(b'.')),
            _ => return rest,
        }
        text = &rest[1..];
    }
}
