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
//! that `1-A` is before `1a`. It overlooks one more for each letter with no accent weight that leads
//! up to the run. Those characters are left out of the accent level here too.

use std::ffi::CString;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::system::locale;

const LEVELS: usize = 4;
const ACCENTS: usize = 1;
const BETWEEN_LEVELS: u8 = 1;
/// The most bytes that the table holds for one character at one level.
const WIDTH: usize = 8;
/// Longer text takes `strxfrm`, since the table's way needs `LEVELS * WIDTH` bytes for each of its.
const LONG: usize = 1 << 14;
const PAGE: usize = 512;
const PAIR_BITS: u32 = 13;

pub(crate) struct Collation {
    is_utf8: bool,
    /// Characters by their codes, in pages that are made when they are first needed.
    pages: Box<[OnceLock<Box<[OnceLock<Character>; PAGE]>>]>,
    /// A cache of pairs of codes whose weights are known to follow each other unchanged.
    plain_pairs: Box<[AtomicU64]>,
}

#[derive(Clone, Copy, Default)]
struct Character {
    weights: [[u8; WIDTH]; LEVELS],
    lens: [u8; LEVELS],
    /// Whether the weights fit, and leave those of later characters alone.
    is_plain: bool,
    /// Whether it belongs to the runs in which `strcoll` overlooks a character.
    is_backward: bool,
    /// Whether it has several levels but no accent weight, as a Chinese character.
    is_weightless: bool,
    /// Whether the locale does not know it, and takes each of its bytes for a character.
    is_unknown: bool,
}

impl Collation {
    pub fn new() -> Self {
        Self {
            // The encoding is that of LC_COLLATE, which need not be that of LC_CTYPE.
            is_utf8: !weights_follow(b"\xC3", b"\xA9"),
            pages: (0..=char::MAX as usize / PAGE).map(|_| OnceLock::new()).collect(),
            plain_pairs: (0..1 << PAIR_BITS).map(|_| AtomicU64::new(0)).collect(),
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
        let mut previous: (u32, &[u8]) = (0, b"");
        while !text.is_empty() {
            let (code, character, bytes) = self.first(text);
            text = &text[bytes.len()..];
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

    /// `text` with controls for the characters whose accents `strcoll` overlooks, if it has any.
    /// If they were cut out, their neighbours could join into another character.
    fn without_overlooked(&self, text: &[u8]) -> Option<Vec<u8>> {
        const IGNORED: u8 = 1;
        let mut seen = None;
        let mut overlook = |run: &[usize], count: usize| {
            if let Some(last @ 1..) = run.len().checked_sub(1) {
                let seen = seen.get_or_insert_with(|| text.to_vec());
                seen[run[last.saturating_sub(count)]..run[last]].fill(IGNORED);
            }
        };
        // Where each character of the run starts, and how many weightless ones led up to it.
        let (mut run, mut weightless) = (Vec::new(), 0);
        let mut at = 0;
        while at < text.len() {
            let (_, character, bytes) = match self.first(&text[at..]) {
                (_, Character { is_unknown: true, .. }, _) => self.first(&text[at..=at]),
                known => known,
            };
            if character.is_backward {
                run.push(at);
            } else {
                overlook(&run, weightless + 1);
                let leads_on = character.is_weightless && run.is_empty();
                weightless = if leads_on { weightless + 1 } else { 0 };
                run.clear();
            }
            at += bytes.len();
        }
        overlook(&run, weightless);
        seen.filter(|seen| seen != text)
    }

    /// The code of the first character, what is known of it, and its bytes.
    #[inline]
    fn first<'a>(&self, text: &'a [u8]) -> (u32, &Character, &'a [u8]) {
        /// No character has a code from here on, so invalid bytes can.
        const SURROGATES: u32 = 0xD800;
        let (code, len) = match (text[0], self.is_utf8) {
            (byte @ ..0x80, _) | (byte, false) => (byte.into(), 1),
            (byte, true) => match bstr::decode_utf8(text) {
                (Some(character), len) => (character.into(), len),
                (None, _) => (SURROGATES + u32::from(byte), 1),
            },
        };
        let page = self.pages[code as usize / PAGE]
            .get_or_init(|| Box::new([const { OnceLock::new() }; PAGE]));
        let bytes = &text[..len];
        (code, page[code as usize % PAGE].get_or_init(|| Character::learn(bytes)), bytes)
    }

    #[inline]
    fn is_plain_pair(&self, first: (u32, &[u8]), second: (u32, &[u8])) -> bool {
        let pair = u64::from(first.0) << 32 | u64::from(second.0);
        let slot = &self.plain_pairs
            [(pair.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - PAIR_BITS)) as usize];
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
        let is_weightless = key.contains(&BETWEEN_LEVELS) && levels(&key)[ACCENTS].is_empty();
        let fits = levels(&key).iter().all(|level| level.len() <= WIDTH);
        // A digit is read backwards if anything is, and has a weight at every level.
        let is_plain =
            fits && !is_unknown && (is_backward || !is_weightless) && weights_follow(bytes, b"1");
        let mut character =
            Self { is_plain, is_backward, is_weightless, is_unknown, ..Self::default() };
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
