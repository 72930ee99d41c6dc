//! The parts of a POSIX path under `ns.PATH`, as `path_parts` in `_key.py` finds them.

use super::Stop;
use crate::memory;

const MAX_SUFFIXES: usize = 2;
/// The dot counts.
const MAX_SUFFIX_CHARACTERS: usize = 5;

/// Visits the root, each folder, the stem and its suffixes.
pub fn split(
    path: &[u8],
    bare_suffixes: bool,
    mut visit: impl FnMut(&[u8]) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let root: Option<&[u8]> = match path.iter().take_while(|&&byte| byte == b'/').count() {
        0 => None,
        2 => Some(b"//"),
        _ => Some(b"/"),
    };
    let names = path.split(|&byte| byte == b'/').filter(|name| !matches!(name, [] | [b'.']));
    let mut parts = root.into_iter().chain(names);
    let Some(mut name) = parts.next() else { return visit(b".") };
    for next in parts {
        visit(std::mem::replace(&mut name, next))?;
    }

    let (stem, suffixes) = name.split_at(stem_len(name, bare_suffixes)?);
    if suffixes.is_empty() {
        return visit(stem);
    } else if name.windows(suffixes.len()).take(stem.len()).any(|window| window == suffixes) {
        // natsort drops the suffixes wherever they occur, even if that leaves no stem.
        let stem = without(name, suffixes)?;
        if !stem.is_empty() {
            visit(&stem)?;
        }
    } else {
        visit(stem)?;
    }
    suffixes.chunk_by(|_, &next| next != b'.').try_for_each(visit)
}

fn stem_len(name: &[u8], bare_suffixes: bool) -> Result<usize, Stop> {
    let leading_dots = name.iter().take_while(|&&byte| byte == b'.').count();
    let mut len = name.len();
    if name.ends_with(b".") && !bare_suffixes {
        return Ok(len);
    }
    for _ in 0..MAX_SUFFIXES {
        let Some(dot) = name[leading_dots..len].iter().rposition(|&byte| byte == b'.') else {
            break;
        };
        let suffix = &name[leading_dots + dot..len];
        let characters = suffix.iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
        if characters > MAX_SUFFIX_CHARACTERS || starts_with_digit(&suffix[1..])? {
            break;
        }
        len -= suffix.len();
    }
    Ok(len)
}

fn starts_with_digit(text: &[u8]) -> Result<bool, Stop> {
    match text.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next()) {
        // Only Python's tables can tell whether this is a digit.
        Some(first) if !first.is_ascii() && first.is_numeric() => Err(Stop::Unusual),
        first => Ok(first.is_some_and(|first| first.is_ascii_digit())),
    }
}

fn without(mut text: &[u8], unwanted: &[u8]) -> Result<Vec<u8>, Stop> {
    let mut kept = memory::reserved(text.len())?;
    while let [first, rest @ ..] = text {
        text = text.strip_prefix(unwanted).unwrap_or_else(|| {
            kept.push(*first);
            rest
        });
    }
    Ok(kept)
}
