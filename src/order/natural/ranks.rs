//! The ranks of the natural order, as key codes.
//!
//! ASCII takes the codes below UTF-8's lead bytes, so any other letter is simply its own UTF-8.

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};

use crate::order::ascii::{Alphabet, AlphabetBuilder};

const FIRST_LEAD_BYTE: u8 = 0xC2;
const ACCENT: u8 = 0xF5;
const DOT_BETWEEN_NUMBERS: u8 = 0xF6;
pub(super) const INVALID: u8 = 0xF7;
/// Starts no token. After the last ASCII character of a rank, it opens the rest of that rank.
const BEYOND_ASCII: u8 = 0xFF;

pub(crate) static CAPITALS_FIRST: Alphabet = alphabet();

pub(crate) static IGNORING_CASE: Alphabet = {
    let mut alphabet = alphabet();
    let mut capital = b'A';
    while capital <= b'Z' {
        alphabet.codes[capital as usize] = alphabet.codes[capital.to_ascii_lowercase() as usize];
        capital += 1;
    }
    alphabet
};

const fn alphabet() -> Alphabet {
    let mut alphabet = AlphabetBuilder::new();
    alphabet.add_range(0, 0x1F);
    alphabet.add(b"\x7F/\\. ");
    alphabet.add(br##"!"#$%&'()*+,-:;<=>?@[]^_`{|}~"##);
    let dot_before_number = alphabet.reserve();
    alphabet.add_numbers();
    alphabet.add_range(b'A', b'Z');
    alphabet.add_range(b'a', b'z');
    assert!(alphabet.reserve() <= FIRST_LEAD_BYTE);
    Alphabet { dot_before_number, dot_between_numbers: DOT_BETWEEN_NUMBERS, ..alphabet.build() }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rank {
    Control,
    Space,
    Punctuation,
    Digit,
    Letter,
    Accent,
}

fn category(character: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(character)
}

pub(super) fn is_accent(character: char) -> bool {
    matches!(character, '\u{300}'..='\u{36F}')
}

/// Latin and Greek letters lose their accents. Cyrillic `й` is a letter of its own, and keeps it.
pub(super) fn sheds_accents(character: char) -> bool {
    character < '\u{400}' && GeneralCategoryGroup::Letter.contains(category(character))
}

pub(super) fn rank(character: char) -> Rank {
    use GeneralCategoryGroup as Group;
    match category(character) {
        GeneralCategory::Control => Rank::Control,
        GeneralCategory::DecimalNumber => Rank::Digit,
        category if Group::Separator.contains(category) => Rank::Space,
        category if Group::Punctuation.union(Group::Symbol).contains(category) => Rank::Punctuation,
        _ if is_accent(character) => Rank::Accent,
        _ => Rank::Letter,
    }
}

/// Appends the bytes that the ASCII encoder turns into the code of `character`.
pub(super) fn spell(character: char, folded: &mut Vec<u8>) {
    if !character.is_ascii() {
        match rank(character) {
            Rank::Control => folded.extend([0x7F, BEYOND_ASCII]),
            Rank::Space => folded.extend([b' ', BEYOND_ASCII]),
            Rank::Punctuation => folded.extend([b'~', BEYOND_ASCII]),
            Rank::Digit => return folded.push(b'0' + digit_value(character)),
            Rank::Letter => {}
            Rank::Accent => folded.push(ACCENT),
        }
    }
    folded.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
}

/// Unicode promises that decimal digits come in whole runs from zero to nine.
fn digit_value(digit: char) -> u8 {
    let earlier = ('\0'..digit).rev().take_while(|&other| rank(other) == Rank::Digit);
    (earlier.count() % 10) as u8
}

/// Whether spelled text ends in a letter, or `None` if it is empty.
pub(super) fn ends_in_letter(folded: &[u8]) -> Option<bool> {
    let is_continuation = |byte: &u8| (0x80..0xC0).contains(byte);
    let start = folded.iter().rposition(|byte| !is_continuation(byte))?;
    Some(match folded[..=start] {
        [.., last @ 0..0x80] => last.is_ascii_alphabetic(),
        // An invalid byte is spelled in two bytes, of which the second can be any.
        _ if start + 1 == folded.len() => false,
        [.., INVALID] => false,
        [.., 0..0x80, BEYOND_ASCII, _] => false,
        _ => true,
    })
}
