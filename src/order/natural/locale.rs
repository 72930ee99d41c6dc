//! Words in a language's alphabet. All between the words keeps its natural rank.

use std::hash::{Hash, Hasher};

use bstr::ByteSlice;
use icu_collator::options::{CollatorOptions, Strength};
use icu_collator::preferences::CollationCaseFirst;
use icu_collator::{Collator, CollatorBorrowed, CollatorPreferences};

use super::ranks::{IGNORING_CASE, Rank, rank};
use crate::order::END;

/// A longer word counts as several, since the collator can take quadratic time on a run of marks.
const MAX_WORD: usize = 1024;

/// The error of [`Natural::locale`](super::Natural::locale).
#[derive(Clone, Debug, thiserror::Error)]
#[error("{tag:?} is not a language tag such as sv, pt-BR or zh-TW")]
pub struct LocaleError {
    tag: String,
}

#[derive(Debug)]
pub(super) struct Locale {
    pub tag: String,
    ignoring_case: CollatorBorrowed<'static>,
    capitals_first: CollatorBorrowed<'static>,
}

impl PartialEq for Locale {
    fn eq(&self, other: &Self) -> bool {
        self.tag == other.tag
    }
}

impl Eq for Locale {}

impl Hash for Locale {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.tag.hash(state);
    }
}

pub(in crate::order) fn parse_tag(tag: &str) -> Result<icu_locale_core::Locale, LocaleError> {
    // `sv_SE.UTF-8`, as in `$LANG`, means `sv-SE`.
    let language = tag.split(['.', '@']).next().unwrap_or(tag).replace('_', "-");
    let language = if matches!(&*language, "C" | "POSIX") { "und" } else { &language };
    language.parse().map_err(|_| LocaleError { tag: tag.to_owned() })
}

impl Locale {
    pub fn new(tag: &str) -> Result<Self, LocaleError> {
        let error = || LocaleError { tag: tag.to_owned() };
        let locale = parse_tag(tag)?;
        let mut preferences = CollatorPreferences::from(&locale);
        preferences.case_first = Some(CollationCaseFirst::Upper);
        let collator = |strength| {
            let mut options = CollatorOptions::default();
            options.strength = Some(strength);
            Collator::try_new(preferences, options).map_err(|_| error())
        };
        Ok(Self {
            tag: locale.to_string(),
            ignoring_case: collator(Strength::Primary)?,
            capitals_first: collator(Strength::Tertiary)?,
        })
    }

    /// Encodes the words of `text`. `encode_gap` gets each gap, and whether a word led to it.
    pub fn encode(
        &self,
        mut text: &[u8],
        case_sensitive: bool,
        key: &mut Vec<u8>,
        encode_gap: impl Fn(&[u8], bool, &mut Vec<u8>),
    ) {
        let collator = if case_sensitive { &self.capitals_first } else { &self.ignoring_case };
        let mut after_word = false;
        while !text.is_empty() {
            let (gap, rest) = split_run(text, false);
            encode_gap(gap, after_word, key);
            let (word, rest) = split_run(rest, true);
            if !word.is_empty() {
                key.push(IGNORING_CASE.code(b'a'));
                let Ok(()) = collator.write_sort_key_utf8_to(word, key);
                key.push(END);
            }
            (text, after_word) = (rest, true);
        }
    }
}

/// Splits off the letters that `text` starts with, or else all that comes before its first letter.
fn split_run(text: &[u8], letters: bool) -> (&[u8], &[u8]) {
    // An invalid byte arrives as U+FFFD, which is a symbol.
    let is_letter = |character| matches!(rank(character), Rank::Letter | Rank::Accent);
    let ends_run = |&(start, _, character): &_| {
        is_letter(character) != letters || (letters && start >= MAX_WORD)
    };
    let end = text.char_indices().find(ends_run);
    text.split_at(end.map_or(text.len(), |(start, _, _)| start))
}
