//! The parts of a path: its folder, name, words and numbers.

use std::ops::Range;
use std::path::PathBuf;

use bstr::ByteSlice;

use crate::system::{self, Quoted};

pub(super) fn quoted(path: &[u8]) -> Quoted<'_> {
    Quoted::whole(path)
}

/// A path that this system cannot spell becomes one that names nothing.
pub(super) fn native(path: &[u8]) -> PathBuf {
    system::os_string(path.to_vec()).unwrap_or_default().into()
}

/// The folder, with its last slash, and the name.
pub(super) fn split(path: &[u8]) -> (&[u8], &[u8]) {
    path.split_at(path.rfind_byte(b'/').map_or(0, |slash| slash + 1))
}

pub(super) fn folder(path: &[u8]) -> &[u8] {
    split(path).0
}

pub(super) fn name(path: &[u8]) -> &[u8] {
    split(path).1
}

/// The path before its extension, and the extension. In `task.in.1a` there is none: it has a digit.
pub(super) fn split_extension(path: &[u8]) -> (&[u8], &[u8]) {
    match path.iter().rposition(|byte| !byte.is_ascii_alphabetic()) {
        Some(dot) if path[dot] == b'.' => (&path[..dot], &path[dot + 1..]),
        _ => (path, b""),
    }
}

pub(super) fn has_number(path: &[u8]) -> bool {
    path.iter().any(u8::is_ascii_digit)
}

pub(super) fn numbers(path: &[u8]) -> impl Iterator<Item = Range<usize>> {
    runs(path, |byte| byte.is_ascii_digit(), |_, _| false)
}

/// Runs of letters. A capital after a small letter starts a new word, as in `testInput`.
pub(super) fn words(path: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let is_letter = |byte: u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    runs(path, is_letter, |a, b| a.is_ascii_lowercase() && b.is_ascii_uppercase())
}

fn runs(
    path: &[u8],
    belongs: impl Fn(u8) -> bool,
    breaks: impl Fn(u8, u8) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = (end..path.len()).find(|&at| belongs(path[at]))?;
        end = (start + 1..path.len())
            .find(|&at| !belongs(path[at]) || breaks(path[at - 1], path[at]))
            .unwrap_or(path.len());
        Some(start..end)
    })
}

/// `path` with `spans`, which rise and do not overlap, each replaced.
pub(super) fn replace<T: AsRef<[u8]>>(
    path: &[u8],
    spans: impl IntoIterator<Item = (Range<usize>, T)>,
) -> Vec<u8> {
    let mut result = Vec::with_capacity(path.len());
    let mut copied = 0;
    for (span, replacement) in spans {
        result.extend_from_slice(&path[copied..span.start.max(copied)]);
        result.extend_from_slice(replacement.as_ref());
        copied = span.end;
    }
    result.extend_from_slice(&path[copied..]);
    result
}

/// `path` with `*` for each number.
pub(super) fn template(path: &[u8]) -> Vec<u8> {
    replace(path, numbers(path).map(|span| (span, "*")))
}
