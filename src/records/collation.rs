//! The order of the C library's `strcoll`, as keys.
//!
//! `strxfrm` makes such keys, but it is slow, and in glibc it disagrees with `strcoll`, which is
//! what `comm` and `join` call. Both are mended with facts that are learnt from the library itself,
//! a character at a time. Where its keys have another shape than glibc's, they are used as they are.
//!
//! A key of glibc has up to four levels, with the byte 1 between them:
//!
//! ```text
//!        letters    accents    case       every character
//! "a-B"  51 5e   01 02 02   01 02 07   01 01 e2 94 92  01 c7 9c  01 e2 ac aa
//! ```
//!
//! **Speed.** Each level is mostly the characters' own weights in a row, and then comes from a
//! table. Text with a pair of characters for which that fails, as `cs` in Hungarian, takes `strxfrm`.
//!
//! **The disagreement.** Digits, punctuation and combining marks have their accent weights read
//! backwards. Where a run of them stands before a letter, `strcoll` overlooks the last but one, so
//! that `1-A` is before `1a`. That character is left out of the accent level here too.

use std::ffi::CString;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::system::locale;

const LEVELS: usize = 4;
const ACCENTS: usize = 1;
const BETWEEN_LEVELS: u8 = 1;
/// The most bytes that the table holds for one character at one level.
const WIDTH: usize = 8;
/// Longer text takes `strxfrm`, since the table's way needs `LEVELS * WIDTH` bytes for each of its.
const LONG: usize = 1 << 14;
const PAGE: usize = 128;
const PAIR_BITS: u32 = 14;

pub(crate) struct Collation {
    is_utf8: bool,
    /// Characters below U+10000 by their codes, in pages that are made when they are first needed.
    pages: Box<[OnceLock<Box<[OnceLock<Character>; PAGE]>>]>,
    /// A cache of pairs of codes whose weights are known to follow each other unchanged.
    plain_pairs: Box<[AtomicU32]>,
}

#[derive(Clone, Copy, Default)]
struct Character {
    weights: [[u8; WIDTH]; LEVELS],
    lens: [u8; LEVELS],
    /// Whether the weights fit, and leave those of later characters alone.
    is_plain: bool,
    /// Whether it belongs to the runs in which `strcoll` overlooks a character.
    is_backward: bool,
    /// Whether the locale does not know it, and takes each of its bytes for a character.
    is_unknown: bool,
}

impl Collation {
    pub fn new() -> Self {
        Self {
            // The encoding is that of LC_COLLATE, which need not be that of LC_CTYPE.
            is_utf8: !weights_follow(b"\xC3", b"\xA9"),
            pages: (0..0x1_0000 / PAGE).map(|_| OnceLock::new()).collect(),
            plain_pairs: (0..1 << PAIR_BITS).map(|_| AtomicU32::new(0)).collect(),
        }
    }

    /// Appends the key of `text`. The parts between NULs are compared one after another.
    pub fn encode(&self, text: &[u8], key: &mut Vec<u8>) {
        for (index, part) in bstr::ByteSlice::split_str(text, "\0").enumerate() {
            if index > 0 {
                key.push(1);
            }
            let start = key.len();
            if !part.is_empty() && self.encode_by_table(part, key).is_none() {
                key.truncate(start);
                self.encode_by_library(part, key);
            }
            key.push(0);
        }
        key.push(0);
    }

    /// Writes each level in a stretch of its own, and then closes the gaps.
    fn encode_by_table(&self, mut text: &[u8], key: &mut Vec<u8>) -> Option<()> {
        let stretch = (text.len() <= LONG).then(|| WIDTH * text.len() + 1)?;
        let starts: [_; LEVELS] = std::array::from_fn(|level| key.len() + level * stretch);
        key.resize(key.len() + LEVELS * stretch, 0);
        let room = key.as_mut_slice();
        let mut ends = starts;
        // Where the accents of the last two characters start, and how long their backward run is.
        let (mut accents, mut run) = ([0; 2], 0);
        let mut previous: (u16, &[u8]) = (0, b"");
        while !text.is_empty() {
            let (code, len) = self.first(text);
            let (code, bytes) = (code?, text.split_off(..len)?);
            let character = self.character(code, bytes);
            if !(character.is_plain && self.is_plain_pair(previous, (code, bytes))) {
                return None;
            }
            if !character.is_backward && run >= 2 {
                room.copy_within(accents[1]..ends[ACCENTS], accents[0]);
                ends[ACCENTS] -= accents[1] - accents[0];
            }
            run = if character.is_backward { run + 1 } else { 0 };
            (accents, previous) = ([accents[1], ends[ACCENTS]], (code, bytes));
            for (level, end) in ends.iter_mut().enumerate() {
                room[*end..][..WIDTH].copy_from_slice(&character.weights[level]);
                *end += usize::from(character.lens[level]);
            }
        }
        let mut end = ends[0];
        for level in 1..LEVELS {
            room[end] = BETWEEN_LEVELS;
            room.copy_within(starts[level]..ends[level], end + 1);
            end += 1 + ends[level] - starts[level];
        }
        key.truncate(end);
        Some(())
    }

    #[cold]
    fn encode_by_library(&self, text: &[u8], key: &mut Vec<u8>) {
        let whole = transformed(text);
        let seen = self.without_overlooked(text).map(|seen| transformed(&seen));
        let mut weights = levels(&whole);
        if let Some(seen) = &seen {
            weights[ACCENTS] = levels(seen)[ACCENTS];
        }
        key.extend(weights.join(&BETWEEN_LEVELS));
    }

    /// `text` without the characters whose accents `strcoll` overlooks, if it has any.
    fn without_overlooked(&self, mut text: &[u8]) -> Option<Vec<u8>> {
        let (mut seen, total) = (Vec::with_capacity(text.len()), text.len());
        let (mut starts, mut run) = ([0; 2], 0);
        while !text.is_empty() {
            let character = |text: &[u8]| match self.first(text) {
                (Some(code), len) => (*self.character(code, &text[..len]), len),
                (None, len) => (Character::learn(&text[..len]), len),
            };
            let (character, len) = match character(text) {
                (Character { is_unknown: true, .. }, _) => character(&text[..1]),
                known => known,
            };
            if !character.is_backward && run >= 2 {
                seen.drain(starts[0]..starts[1]);
            }
            run = if character.is_backward { run + 1 } else { 0 };
            starts = [starts[1], seen.len()];
            seen.extend_from_slice(text.split_off(..len)?);
        }
        (seen.len() < total).then_some(seen)
    }

    /// The code of the first character, if the table has a place for it, and its length.
    #[inline]
    fn first(&self, text: &[u8]) -> (Option<u16>, usize) {
        /// No character has a code from here on, so invalid bytes can.
        const SURROGATES: u16 = 0xD800;
        if text[0].is_ascii() || !self.is_utf8 {
            return (Some(text[0].into()), 1);
        }
        match bstr::decode_utf8(text) {
            (Some(character), len) => (u16::try_from(character).ok(), len),
            (None, _) => (Some(SURROGATES + u16::from(text[0])), 1),
        }
    }

    #[inline]
    fn character(&self, code: u16, bytes: &[u8]) -> &Character {
        let page = self.pages[usize::from(code) / PAGE]
            .get_or_init(|| Box::new([const { OnceLock::new() }; PAGE]));
        page[usize::from(code) % PAGE].get_or_init(|| Character::learn(bytes))
    }

    #[inline]
    fn is_plain_pair(&self, first: (u16, &[u8]), second: (u16, &[u8])) -> bool {
        let pair = u32::from(first.0) << 16 | u32::from(second.0);
        let slot = &self.plain_pairs[(pair.wrapping_mul(0x9E37_79B1) >> (32 - PAIR_BITS)) as usize];
        slot.load(Relaxed) == pair || {
            let is_plain = weights_follow(first.1, second.1);
            if is_plain {
                slot.store(pair, Relaxed);
            }
            is_plain
        }
    }
}

impl Character {
    #[cold]
    fn learn(bytes: &[u8]) -> Self {
        let key = transformed(bytes);
        let is_unknown = bytes.len() > 1 && key == transformed(&vec![0xFF; bytes.len()]);
        // The first pair shows it if it has an accent weight, and the second if it has none.
        let is_backward = disagree(&[bytes, b"-A"].concat(), &[bytes, b"a"].concat())
            || disagree(&[b"1", bytes, b"A"].concat(), b"1a");
        let fits = levels(&key).iter().all(|level| level.len() <= WIDTH);
        // A digit is read backwards if anything is, and has a weight at every level.
        let is_plain = fits && !is_unknown && weights_follow(bytes, b"1");
        let mut character = Self { is_plain, is_backward, is_unknown, ..Self::default() };
        for (level, weights) in levels(&key).into_iter().enumerate().filter(|_| fits) {
            character.weights[level][..weights.len()].copy_from_slice(weights);
            character.lens[level] = weights.len() as u8;
        }
        character
    }
}

fn string(text: &[u8]) -> CString {
    CString::new(text).expect("text is split at its NULs")
}

fn transformed(text: &[u8]) -> Vec<u8> {
    let mut key = Vec::new();
    locale::transform(&string(text), &mut key);
    key
}

fn levels(key: &[u8]) -> [&[u8]; LEVELS] {
    let mut levels = key.splitn(LEVELS, |&byte| byte == BETWEEN_LEVELS);
    std::array::from_fn(|_| levels.next().unwrap_or_default())
}

/// Whether each level of the two texts together is that of the first and then that of the second.
#[cold]
fn weights_follow(first: &[u8], second: &[u8]) -> bool {
    let keys = [first, second, &[first, second].concat()].map(transformed);
    let [first, second, both] = keys.each_ref().map(|key| levels(key));
    (0..LEVELS).all(|level| both[level].strip_prefix(first[level]) == Some(second[level]))
}

fn disagree(a: &[u8], b: &[u8]) -> bool {
    locale::collate(&string(a), &string(b)) != transformed(a).cmp(&transformed(b))
}
