//! The keys of ASCII text without a call to the collator for each word.
//!
//! In any language most of the letters A to Z weigh one byte, and few pairs of them are read as one
//! letter. Both are learned from the collator, and then turn a text's natural key into the locale's.

use std::cell::Cell;
use std::hint::select_unpredictable;

use icu_collator::CollatorBorrowed;

use crate::order::ascii::{self, CAPITALS, SMALL_LETTERS};
use crate::order::natural::ranks::{CAPITALS_FIRST, LETTERS, SMALL_A};
use crate::order::{END, number, with_buffer};

#[derive(Debug)]
pub(super) struct AsciiWeights {
    /// What each code of a natural key becomes.
    weights: [u8; 256],
    /// For each letter, a bit for each that it joins, as Czech "c" does "h". Most languages have none.
    joins: Option<Box<[u128; 128]>>,
}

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
        let (mut weights, mut letters) = (std::array::from_fn(|code| code as u8), Vec::new());
        let code = |letter: u8| usize::from(CAPITALS_FIRST.code(letter));
        for &letter in CAPITALS.iter().chain(SMALL_LETTERS) {
            weights[code(letter)] =
                if let [weight] = key_of(&[letter])[..] { weight } else { Self::UNKNOWN };
            letters.extend((weights[code(letter)] != Self::UNKNOWN).then_some(letter));
        }
        // The count of a very long number could be taken for a letter.
        weights[usize::from(CAPITALS_FIRST.number + number::CODES - 1)] = Self::UNKNOWN;

        let has_join =
            |word: &[u8]| !word.iter().map(|&letter| weights[code(letter)]).eq(key_of(word));
        let mut joins = None;
        for &first in &letters {
            // One word of all its pairs clears most letters at once.
            let pairs: Vec<_> = letters.iter().map(|&second| [first, second]).collect();
            if has_join(pairs.as_flattened()) {
                for [_, second] in pairs.into_iter().filter(|pair| has_join(pair)) {
                    joins.get_or_insert_with(|| Box::new([0; _]))[usize::from(first)] |=
                        1 << second;
                }
            }
        }
        Self { weights, joins }
    }

    /// Appends the key of `text` if it is ASCII and all its letters are known, and tells whether so.
    pub fn try_encode(&self, text: &[u8], key: &mut Vec<u8>) -> bool {
        thread_local!(static CODES: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });
        !self.has_join(text)
            && with_buffer(&CODES, |codes| {
                ascii::try_encode(&CAPITALS_FIRST, text, codes) && self.try_weigh(codes, key)
            })
    }

    /// The same for one word, whose key is only its weights.
    pub fn try_encode_word(&self, word: &[u8], key: &mut Vec<u8>) -> bool {
        let weights = word.iter().map(|&it| self.weights[usize::from(CAPITALS_FIRST.code(it))]);
        let is_known = word.is_ascii()
            && weights.clone().all(|it| it != Self::UNKNOWN)
            && !self.has_join(word);
        if is_known {
            key.extend(weights);
        }
        is_known
    }

    fn has_join(&self, text: &[u8]) -> bool {
        self.joins.as_ref().is_some_and(|joins| {
            let is_join = |&[a, b]: &[u8; 2]| joins[usize::from(a % 128)] >> (b % 128) & 1 == 1;
            text.array_windows().any(is_join)
        })
    }

    /// Words are short, so a branch at their ends would cost more than all else. Instead, the byte
    /// that starts or ends a word is written before every code, and is kept only where one does.
    fn try_weigh(&self, codes: &[u8], key: &mut Vec<u8>) -> bool {
        let start = key.len();
        key.resize(start + 2 * codes.len() + 1, END);
        let room = &mut key[start..];
        let (mut len, mut in_word, mut least) = (0, false, u8::MAX);
        for &code in codes {
            let is_letter = code.wrapping_sub(LETTERS.start) < LETTERS.end - LETTERS.start;
            let weight = self.weights[usize::from(code)];
            room[len] = select_unpredictable(in_word, END, SMALL_A);
            len += usize::from(is_letter != in_word);
            room[len] = weight;
            (len, in_word, least) = (len + 1, is_letter, least.min(weight));
        }
        let is_known = least != Self::UNKNOWN;
        key.truncate(if is_known { start + len + usize::from(in_word) } else { start });
        is_known
    }
}
