//! A name, as text and numbers in turn.

use std::ops::Range;

use bstr::ByteSlice;

use super::hashes::Hashes;
use crate::order::number::significant;
use crate::rename::count::magnitude;
use crate::rename::path;
use crate::rename::walk::{Kind, Node};

/// Extensions with a digit that often have another after them, as in `IMG_7.CR2.xmp`.
const INNER_EXTENSIONS: [&str; 12] =
    ["3gp", "7z", "bz2", "cr2", "cr3", "jp2", "m2ts", "m4a", "m4v", "mp3", "mp4", "rw2"];

/// The path without its extensions. `ep2.mkv` and `ep2.en.srt` have one stem.
pub(super) fn stem(node: &Node) -> &[u8] {
    let name_start = path::folder(&node.path).len();
    let mut stem = &node.path[..];
    let mut is_last = node.kind != Kind::Folder;
    while let Some(dot) = stem[name_start..].rfind_byte(b'.').map(|at| name_start + at) {
        let part = &stem[dot + 1..];
        // The last of a file's may be any short word: `7z` and `r00` are, but `part10` counts.
        let is_extension = !part.iter().any(u8::is_ascii_digit)
            || INNER_EXTENSIONS.iter().any(|known| known.as_bytes().eq_ignore_ascii_case(part))
            || (is_last
                && part.len() <= 4
                && part.iter().all(u8::is_ascii_alphanumeric)
                && part.iter().any(u8::is_ascii_alphabetic));
        if !is_extension {
            break;
        }
        (stem, is_last) = (&stem[..dot], false);
    }
    stem
}

/// A file or folder with at least one number in its stem.
pub(super) struct Name<'a> {
    pub path: &'a [u8],
    stem: &'a [u8],
    /// Spans of the path.
    pub numbers: Vec<Range<usize>>,
}

impl<'a> Name<'a> {
    /// Reads those `chosen` of the things in one folder.
    pub fn read(folder: &[&'a Node], chosen: impl Fn(&Node) -> bool) -> Vec<Self> {
        let hashes = Hashes::among(folder.iter().map(|node| path::name(stem(node))));
        let read = |node: &'a Node| {
            let stem = stem(node);
            let (above, name) = path::split(stem);
            let mut numbers = hashes.numbers(name);
            for span in &mut numbers {
                *span = above.len() + span.start..above.len() + span.end;
            }
            (!numbers.is_empty()).then_some(Self { path: &node.path, stem, numbers })
        };
        folder.iter().copied().filter(|node| chosen(node)).filter_map(read).collect()
    }

    /// The text between the number at `position` and the one before it, if there is such a number.
    pub fn lead(&self, position: usize) -> Option<&'a [u8]> {
        let end = self.numbers.get(position)?.start;
        let start = position.checked_sub(1).map_or(0, |before| self.numbers[before].end);
        Some(&self.path[start..end])
    }

    pub fn spelling(&self, position: usize) -> &'a [u8] {
        &self.path[self.numbers[position].clone()]
    }

    pub fn value(&self, position: usize) -> &'a [u8] {
        significant(self.spelling(position))
    }

    /// The values before `position`, as they sort.
    pub fn values_before(&self, position: usize) -> impl Iterator<Item = (usize, &'a [u8])> {
        (0..position).map(|before| magnitude(self.value(before)))
    }

    /// The pieces of text after the number at `position`.
    pub fn text_after(&self, position: usize) -> impl Iterator<Item = &'a [u8]> {
        let end = self.numbers.last().map_or(0, |last| last.end);
        (position + 1..).map_while(|later| self.lead(later)).chain([&self.stem[end..]])
    }

    /// Whether its first number could be a Unix time, or a year before a title.
    pub fn may_be_time(&self) -> bool {
        match self.spelling(0) {
            digits @ [b'1', b'2'..=b'9', ..] if matches!(digits.len(), 10 | 13) => true,
            [b'1', b'9', _, _] | [b'2', b'0', _, _] => {
                self.stem.get(self.numbers[0].end) == Some(&b' ')
            }
            _ => false,
        }
    }

    /// Whether it starts as `2Pac` does.
    pub fn starts_with_word(&self) -> bool {
        let (before, rest) =
            (&self.stem[..self.numbers[0].start], &self.stem[self.numbers[0].end..]);
        path::name(before).is_empty() && matches!(rest, [b'A'..=b'Z', b'a'..=b'z', ..])
    }

    /// Whether it starts as `2024-01-05` and `20240105_1200` do.
    pub fn is_dated(&self) -> bool {
        let first = self.spelling(0);
        matches!(first.len(), 4 | 8)
            && matches!(first, [b'1', b'9', ..] | [b'2', b'0', ..])
            && self.lead(1).is_some_and(|lead| lead.len() == 1)
    }
}
