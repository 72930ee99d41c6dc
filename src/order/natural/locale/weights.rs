//! The keys of ASCII text without a call to the collator for each word.
//!
//! In most languages each of the letters A to Z weighs one byte, whatever stands beside it. A table
//! of those bytes is learned from the collator, and turns a text's natural key into the locale's.

use std::cell::Cell;

use icu_collator::CollatorBorrowed;

use crate::order::ascii::{self, CAPITALS, SMALL_LETTERS};
use crate::order::natural::ranks::{CAPITALS_FIRST, LETTERS, SMALL_A};
use crate::order::{END, number, with_buffer};

/// What each code of a natural key becomes.
#[derive(Debug)]
pub(super) struct AsciiWeights([u8; 256]);

impl AsciiWeights {
    /// The weight of a code that leaves its text to the collator.
    const UNKNOWN: u8 = 0;

    /// Takes a collator that compares only the letters themselves, and not their case.
    pub fn learn(collator: &CollatorBorrowed) -> Self {
        let key_of = |word: &[u8]| {
            let mut key = Vec::new();
            let Ok(()) = collator.write_sort_key_utf8_to(word, &mut key);
            key
        };
        let letters = [CAPITALS, SMALL_LETTERS].concat();
        let keys: Vec<_> = letters.chunks(1).map(key_of).collect();
        let mut weights = std::array::from_fn(|code| code as u8);
        for (&letter, key) in letters.iter().zip(&keys) {
            // A letter that joins another, as in Czech "ch", changes the key of a word of all its pairs.
            let pairs: Vec<_> = letters.iter().flat_map(|&other| [letter, other]).collect();
            let apart = keys.iter().flat_map(|other| key.iter().chain(other));
            weights[usize::from(CAPITALS_FIRST.code(letter))] = match key[..] {
                [weight] if key_of(&pairs).iter().eq(apart) => weight,
                _ => Self::UNKNOWN,
            };
        }
        // The count of a very long number could be taken for a letter.
        weights[usize::from(CAPITALS_FIRST.number + number::CODES - 1)] = Self::UNKNOWN;
        Self(weights)
    }

    /// Appends the key of `text` if it is ASCII and all its letters are known, and tells whether so.
    pub fn try_encode(&self, text: &[u8], key: &mut Vec<u8>) -> bool {
        thread_local!(static CODES: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });
        with_buffer(&CODES, |codes| {
            ascii::try_encode(&CAPITALS_FIRST, text, codes) && self.try_weigh(codes, key)
        })
    }

    /// Words are short, so a branch at their ends would cost more than all else. Instead, the byte
    /// that starts or ends a word is written before every code, and is kept only where one does.
    fn try_weigh(&self, codes: &[u8], key: &mut Vec<u8>) -> bool {
        let start = key.len();
        key.resize(start + 2 * codes.len() + 1, END);
        let room = &mut key[start..];
        let (mut len, mut in_word, mut is_known) = (0, false, true);
        for &code in codes {
            let (is_letter, weight) = (LETTERS.contains(&code), self.0[usize::from(code)]);
            room[len] = if in_word { END } else { SMALL_A };
            len += usize::from(is_letter != in_word);
            room[len] = weight;
            (len, in_word, is_known) = (len + 1, is_letter, is_known & (weight != Self::UNKNOWN));
        }
        key.truncate(if is_known { start + len + usize::from(in_word) } else { start });
        is_known
    }
}
