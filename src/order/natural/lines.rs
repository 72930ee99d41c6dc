//! The keys of many lines in one pass, in which every vector is full however short the lines are.

use memchr::{memchr, memrchr};

use super::fold::BulkSpeller;
use super::{Natural, numerals};
use crate::order::END;
use crate::order::ascii::{self, Alphabet};

/// A terminator is a control character. So it ends a number, a dot and a run of marks, as the end
/// of a text does, and only its code has to change.
#[derive(Clone)]
pub(crate) struct LinesEncoder {
    order: Natural,
    terminator: u8,
    alphabet: Alphabet,
    /// The last byte of each key, which is seldom anywhere else in one.
    pub end_code: u8,
    speller: BulkSpeller,
}

impl LinesEncoder {
    /// A real number ends in `END` too, so then this code, which no token starts with, ends the keys.
    const SPARE_CODE: u8 = 0xFE;

    /// `None` if a switch makes the order read more than characters and numbers.
    pub fn new(order: &Natural, terminator: u8) -> Option<Self> {
        debug_assert!(terminator.is_ascii_control());
        let end_code = if order.has_real_numbers() { Self::SPARE_CODE } else { END };
        (!order.reads_words()).then(|| Self {
            order: order.clone(),
            terminator,
            alphabet: order.alphabet().with_code(terminator, end_code),
            end_code,
            speller: BulkSpeller::default(),
        })
    }

    /// Appends the keys of lines that each have their terminator, or else refuses.
    pub fn encode(&mut self, mut text: &[u8], keys: &mut Vec<u8>) -> bool {
        if text.len() > BulkSpeller::LONGEST {
            return false;
        }
        // Few lines have a numeral, and those are encoded alone.
        while self.order.numerals
            && let Some(at) = numerals::find_candidate(text).map(|span| span.start)
            && let Some(end) = memchr(self.terminator, &text[at..]).map(|end| at + end)
        {
            let start = memrchr(self.terminator, &text[..at]).map_or(0, |before| before + 1);
            if !self.encode_without_numerals(&text[..start], keys) {
                return false;
            }
            self.order.encode_name(&text[start..end], keys);
            keys.push(self.end_code);
            text = &text[end + 1..];
        }
        self.encode_without_numerals(text, keys)
    }

    fn encode_without_numerals(&mut self, text: &[u8], keys: &mut Vec<u8>) -> bool {
        let Self { order, alphabet, speller, .. } = self;
        if order.has_real_numbers() {
            let spelled = if text.is_ascii() {
                Some(text)
            } else {
                speller.spell(text, order.case_sensitive)
            };
            return spelled
                .map(|it| order.encode_real_numbers(alphabet, it, false, keys))
                .is_some();
        }
        ascii::try_encode(alphabet, text, keys)
            || speller
                .spell(text, order.case_sensitive)
                .map(|spelled| ascii::encode(alphabet, spelled, keys))
                .is_some()
    }

    /// Gives the keys their usual last byte, once their `ends` have been found.
    pub fn finish(&self, keys: &mut [u8], ends: &[usize]) {
        if self.end_code != END {
            ends.iter().for_each(|&end| keys[end - 1] = END);
        }
    }
}
