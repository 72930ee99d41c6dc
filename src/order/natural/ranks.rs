//! The ranks of the natural order, as the codes of key format 1. They never change.
//!
//! ASCII takes the codes below UTF-8's lead bytes, so any other letter is simply its own UTF-8.
//!
//! ```text
//! name   É   .   0 7    .   1 0       я
//! key    A4  43  45 37  F6  46 31 30  D1 8F  00
//!        |   |   |      |   |                the end
//!        |   |   |      |   two digits: 10
//!        |   |   |      a dot between numbers
//!        |   |   one digit: 7
//!        |   a dot before a number
//!        e
//! ```

use crate::order::ascii::{Alphabet, CAPITALS, CONTROLS, SMALL_LETTERS};

// With folders first, one of these starts each name in a path.
pub(super) const FOLDER: u8 = 0x01;
pub(super) const FILE: u8 = 0x02;

const DOT_BEFORE_NUMBER: u8 = 0x43;
const NUMBER: u8 = 0x44;
const CAPITAL_A: u8 = 0x86;
pub(super) const SMALL_A: u8 = 0xA0;
/// Stands before an accent that is kept.
pub(super) const ACCENT: u8 = 0xF5;
const DOT_BETWEEN_NUMBERS: u8 = 0xF6;
/// Stands before a byte that is not UTF-8.
pub(super) const INVALID: u8 = 0xF7;
/// Starts no token. After the last ASCII character of a rank, it opens the rest of that rank.
pub(super) const BEYOND_ASCII: u8 = 0xFF;

pub(super) static CAPITALS_FIRST: Alphabet = alphabet(CAPITAL_A);
pub(super) static IGNORING_CASE: Alphabet = alphabet(SMALL_A);

const fn alphabet(capital_a: u8) -> Alphabet {
    let runs: [(u8, &[u8]); _] = [
        (0x01, CONTROLS),
        (0x21, b"\x7F/\\. "),
        (0x26, br##"!"#$%&'()*+,-:;<=>?@[]^_`{|}~"##),
        (capital_a, CAPITALS),
        (SMALL_A, SMALL_LETTERS),
    ];
    Alphabet {
        dot_before_number: DOT_BEFORE_NUMBER,
        dot_between_numbers: DOT_BETWEEN_NUMBERS,
        ..Alphabet::new(NUMBER, &runs)
    }
}

/// Whether spelled text ends in a letter, or `None` if it is empty.
pub(super) fn ends_in_letter(spelled: &[u8]) -> Option<bool> {
    let is_continuation = |byte: &u8| (0x80..0xC0).contains(byte);
    let start = spelled.iter().rposition(|byte| !is_continuation(byte))?;
    Some(match spelled[..=start] {
        [.., last @ 0..0x80] => last.is_ascii_alphabetic(),
        // An invalid byte is spelled in two bytes, of which the second can be any.
        _ if start + 1 == spelled.len() => false,
        [.., INVALID] => false,
        [.., 0..0x80, BEYOND_ASCII, _] => false,
        _ => true,
    })
}
