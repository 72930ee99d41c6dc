//! Words in a language's alphabet. All between the words keeps its natural rank.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use bstr::ByteSlice;
use icu_collator::options::{CollatorOptions, Strength};
use icu_collator::preferences::CollationCaseFirst;
use icu_collator::{Collator, CollatorBorrowed, CollatorPreferences};
use icu_locale_core::subtags::script;
use icu_normalizer::ComposingNormalizerBorrowed;

use super::fold::is_letter;
use super::ranks::SMALL_A;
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
    // `sv_SE.UTF-8`, as in `$LANG`, means `sv-SE`, and `sr_RS@latin` means `sr-Latn-RS`.
    let (name, modifier) = tag.split_once('@').unwrap_or((tag, ""));
    let language = name.split('.').next().unwrap_or(name).replace('_', "-");
    let language = if matches!(&*language, "C" | "POSIX") { "und" } else { &language };
    let mut locale: icu_locale_core::Locale =
        language.parse().map_err(|_| LocaleError { tag: tag.to_owned() })?;
    // The other modifiers, such as `euro`, do not bear on the alphabet.
    let script = match &*modifier.to_ascii_lowercase() {
        "latin" | "latn" | "iqtelif" => Some(script!("Latn")),
        "cyrillic" | "cyrl" => Some(script!("Cyrl")),
        "devanagari" => Some(script!("Deva")),
        _ => None,
    };
    locale.id.script = locale.id.script.or(script);
    Ok(locale)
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
        text: &[u8],
        case_sensitive: bool,
        key: &mut Vec<u8>,
        encode_gap: impl Fn(&[u8], bool, &mut Vec<u8>),
    ) {
        let collator = if case_sensitive { &self.capitals_first } else { &self.ignoring_case };
        let composed = compose(text);
        let (mut text, mut after_word) = (&*composed, false);
        while !text.is_empty() {
            let (gap, rest) = split_run(text, false);
            encode_gap(gap, after_word, key);
            let (word, rest) = split_run(rest, true);
            if !word.is_empty() {
                key.push(SMALL_A);
                let Ok(()) = collator.write_sort_key_utf8_to(word, key);
                key.push(END);
            }
            (text, after_word) = (rest, true);
        }
    }
}

/// `text` in normalisation form C, so that all its spellings split into the same words.
fn compose(text: &[u8]) -> Cow<'_, [u8]> {
    let normalizer = ComposingNormalizerBorrowed::new_nfc();
    if text.is_ascii() || str::from_utf8(text).is_ok_and(|text| normalizer.is_normalized(text)) {
        return text.into();
    }
    let mut composed = Vec::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        composed.extend_from_slice(normalizer.normalize(chunk.valid()).as_bytes());
        composed.extend_from_slice(chunk.invalid());
    }
    composed.into()
}

/// Splits off the letters that `text` starts with, or else all that comes before its first letter.
fn split_run(text: &[u8], letters: bool) -> (&[u8], &[u8]) {
    // An invalid byte arrives as U+FFFD, which is a symbol.
    let ends_run = |&(start, _, character): &_| {
        is_letter(character) != letters || (letters && start >= MAX_WORD)
    };
    let end = text.char_indices().find(ends_run);
    text.split_at(end.map_or(text.len(), |(start, _, _)| start))
}
