//! Unicode folding: case, canonical equivalence, accents and the digits of other scripts.
//!
//! The result is spelled for the ASCII encoder, which folds ASCII's own case.

use std::borrow::Cow;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use bytemuck::cast;
use icu_casemap::CaseMapper;
use icu_normalizer::DecomposingNormalizerBorrowed as Normalizer;
use icu_normalizer::properties::CanonicalCombiningClassMapBorrowed as CombiningClasses;

use super::ranks::{self, INVALID, is_accent};

/// Folds to a letter, unlike the other accents.
const IOTA_SUBSCRIPT: char = '\u{345}';

pub(super) fn fold(text: &[u8], case_sensitive: bool) -> Cow<'_, [u8]> {
    if text.is_ascii() {
        return text.into();
    }
    let mut folded = Vec::with_capacity(text.len() + 16);
    match str::from_utf8(text) {
        Ok(text) => fold_valid(text, case_sensitive, &mut folded),
        Err(_) => {
            for chunk in text.utf8_chunks() {
                fold_valid(chunk.valid(), case_sensitive, &mut folded);
                folded.extend(chunk.invalid().iter().flat_map(|&byte| [INVALID, byte]));
            }
        }
    }
    folded.into()
}

/// `text` with its case folded and nothing else changed.
pub(crate) fn without_case(text: &[u8]) -> Vec<u8> {
    let mut folded = Vec::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        folded.extend_from_slice(CaseMapper::new().fold_string(chunk.valid()).as_bytes());
        folded.extend_from_slice(chunk.invalid());
    }
    folded
}

/// Most characters fold alone, from a table. Only one with marks after it needs the whole method.
fn fold_valid(text: &str, case_sensitive: bool, folded: &mut Vec<u8>) {
    let mut characters = text.char_indices();
    // Where the last character starts, in `text` and in `folded`.
    let mut base = (0, folded.len());
    while let Some((at, character)) = characters.next() {
        if character.is_ascii() {
            base = (at, folded.len());
            folded.push(character as u8);
            continue;
        }
        let entry = Entry::of(character, case_sensitive);
        if !entry.is_mark() {
            base = (at, folded.len());
            if entry.append_to(folded) {
                continue;
            }
        }
        let is_mark = |next: char| !next.is_ascii() && Entry::of(next, case_sensitive).is_mark();
        while characters.as_str().starts_with(is_mark) {
            characters.next();
        }
        folded.truncate(base.1);
        fold_cluster(&text[base.0..characters.offset()], case_sensitive, folded);
    }
}

/// The definition of folding, which holds for any text.
fn fold_cluster(cluster: &str, case_sensitive: bool, folded: &mut Vec<u8>) {
    // Decomposed Latin, as in file names from macOS, is common enough for a short cut.
    if let [letter @ (b'A'..=b'Z' | b'a'..=b'z'), ..] = cluster.as_bytes()
        && cluster[1..].chars().all(|mark| is_accent(mark) && mark != IOTA_SUBSCRIPT)
    {
        return folded.push(*letter);
    }
    let decomposed = Normalizer::new_nfd().normalize(cluster);
    let cased = if case_sensitive {
        decomposed.as_ref().into()
    } else {
        CaseMapper::new().fold_string(&decomposed)
    };
    let mut shedding = false;
    for character in Normalizer::new_nfd().normalize_iter(cased.chars()) {
        if !is_accent(character) {
            shedding = ranks::sheds_accents(character);
        } else if shedding {
            continue;
        }
        ranks::spell(character, folded);
    }
}

/// What a character folds to: its bytes, padded, and last their count or a reason to have none.
#[derive(Clone, Copy)]
struct Entry([u8; Entry::CAPACITY + 1]);

impl Entry {
    /// Three Korean letters make a syllable, and take nine bytes.
    const CAPACITY: usize = 15;
    const TOO_LONG: u8 = 0xFE;
    const MARK: u8 = 0xFF;

    /// The table fills as characters are met, so a page of it costs nothing until a script is used.
    #[inline]
    fn of(character: char, case_sensitive: bool) -> Self {
        const CACHED: usize = 0x2_0000;
        static TABLES: [[[AtomicU64; 2]; CACHED]; 2] =
            [const { [const { [const { AtomicU64::new(0) }; 2] }; CACHED] }; 2];

        let Some([first, last]) = TABLES[usize::from(case_sensitive)].get(character as usize)
        else {
            return Self::compute(character, case_sensitive);
        };
        // A count is never zero, and is stored last. Threads that race store the same value.
        match last.load(Acquire) {
            0 => {
                let entry = Self::compute(character, case_sensitive);
                let words: [u64; 2] = cast(entry.0);
                first.store(words[0], Relaxed);
                last.store(words[1], Release);
                entry
            }
            known => Self(cast([first.load(Relaxed), known])),
        }
    }

    #[cold]
    fn compute(character: char, case_sensitive: bool) -> Self {
        let mut entry = [0; Self::CAPACITY + 1];
        let mut folded = Vec::new();
        fold_cluster(character.encode_utf8(&mut [0; 4]), case_sensitive, &mut folded);
        let first = Normalizer::new_nfd().normalize_iter([character].into_iter()).next();
        let is_mark = |first| is_accent(first) || CombiningClasses::new().get_u8(first) != 0;
        entry[Self::CAPACITY] = if first.is_some_and(is_mark) {
            Self::MARK
        } else if folded.len() > Self::CAPACITY {
            Self::TOO_LONG
        } else {
            entry[..folded.len()].copy_from_slice(&folded);
            folded.len() as u8
        };
        Self(entry)
    }

    /// Whether the character can change places with, or be dropped by, the one before it.
    fn is_mark(self) -> bool {
        self.0[Self::CAPACITY] == Self::MARK
    }

    /// Appends the folded bytes, if the entry holds them.
    #[inline]
    fn append_to(self, folded: &mut Vec<u8>) -> bool {
        let len = usize::from(self.0[Self::CAPACITY]);
        if len <= Self::CAPACITY {
            let end = folded.len() + len;
            folded.extend_from_slice(&self.0);
            folded.truncate(end);
        }
        len <= Self::CAPACITY
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Folds `text` both ways, where capitals of ASCII do not count.
    fn assert_table_agrees_with_definition(text: &str) {
        let (mut by_table, mut by_definition) = (Vec::new(), Vec::new());
        fold_valid(text, false, &mut by_table);
        fold_cluster(text, false, &mut by_definition);
        assert!(by_table.eq_ignore_ascii_case(&by_definition), "{text:?}");
    }

    #[test]
    fn every_character_folds_alike_from_the_table_beside_any_kind_of_mark() {
        for character in
            ('\u{80}'..'\u{3400}').chain('\u{A000}'..'\u{B000}').chain('\u{F900}'..'\u{20100}')
        {
            assert_table_agrees_with_definition(&format!("é{character}и\u{306}{character}\u{323}"));
        }
    }
}
