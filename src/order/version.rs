//! GNU's version order, as the chapter "Version sort ordering" of the coreutils manual gives it.
//!
//! Text and numbers alternate. Within text, `~` is lowest, then the end of the text, then letters,
//! then every other byte.

use super::ascii::{self, Alphabet, AlphabetBuilder};
use super::number;

/// Ends a name. Like a number it ends a stretch of text, so it too sorts between `~` and `A`.
const END_OF_NAME: u8 = ALPHABET.number;

const ALPHABET: Alphabet = {
    let mut alphabet = AlphabetBuilder::new();
    alphabet.add(b"~");
    alphabet.add_numbers();
    alphabet.add_range(b'A', b'Z');
    alphabet.add_range(b'a', b'z');
    alphabet.add_range(0, 0x7F);
    alphabet.build()
};

/// The names that come first, in this order.
#[repr(u8)]
enum Class {
    Empty,
    Dot,
    DotDot,
    Hidden,
    Ordinary,
}

/// Where two stems tie, the whole names are compared. The stems can then differ only in zeros, so
/// all that matters is the suffix, and whether a number (`a0.c`) or more text (`a.c`) leads to it.
#[repr(u8)]
enum Suffix {
    None,
    AfterNumber,
    AfterText,
}

#[inline(never)]
pub(super) fn encode(name: &[u8], key: &mut Vec<u8>) {
    key.push(match name {
        b"" => Class::Empty,
        b"." => Class::Dot,
        b".." => Class::DotDot,
        [b'.', ..] => Class::Hidden,
        _ => Class::Ordinary,
    } as u8);
    let (stem, suffix) = name.split_at(stem_len(name));
    encode_part(stem, key);
    if suffix.is_empty() {
        key.push(Suffix::None as u8);
    } else {
        key.push(if ends_in_digit(stem) { Suffix::AfterNumber } else { Suffix::AfterText } as u8);
        encode_part(suffix, key);
    }
}

/// The length of `name` without its longest suffix `(\.[A-Za-z~][A-Za-z0-9~]*)*`, which is never
/// the whole name.
fn stem_len(name: &[u8]) -> usize {
    let mut len = name.len();
    while let Some(dot) = name[..len].iter().rposition(|&byte| !IN_SUFFIX[usize::from(byte)])
        && let [b'.', b'A'..=b'Z' | b'a'..=b'z' | b'~', ..] = name[dot..]
        && dot > 0
    {
        len = dot;
    }
    len
}

/// One look-up in place of four range tests, whose branches are hard to predict.
static IN_SUFFIX: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0_u8;
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'~';
        byte += 1;
    }
    table
};

fn ends_in_digit(text: &[u8]) -> bool {
    text.last().is_some_and(u8::is_ascii_digit)
}

fn encode_part(part: &[u8], key: &mut Vec<u8>) {
    let start = key.len();
    if !ascii::encode(&ALPHABET, part, key) {
        key.truncate(start);
        ascii::encode(&ALPHABET, &lift_non_ascii(part), key);
    }
    // A missing number counts as zero.
    if !ends_in_digit(part) {
        number::encode_integer(ALPHABET.number, b"", key);
    }
    key.push(END_OF_NAME);
}

/// Puts every byte that is not ASCII above all those that are.
fn lift_non_ascii(part: &[u8]) -> Vec<u8> {
    let mut lifted = Vec::with_capacity(2 * part.len());
    for &byte in part {
        if !byte.is_ascii() {
            lifted.push(u8::MAX);
        }
        lifted.push(byte);
    }
    lifted
}
