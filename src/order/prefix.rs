//! Reading text eight bytes at a time.

/// One in each byte of a word.
pub(super) const ONES: u64 = u64::MAX / 0xFF;

/// The top bit of each byte of a word.
pub(super) const TOPS: u64 = ONES * 0x80;

/// The eight bytes from `at` on, the first lowest, with zeros for those past the end of `text`.
#[inline(always)]
pub(super) fn word_at(text: &[u8], at: usize) -> u64 {
    debug_assert!(at <= text.len());
    let Some(last_word) = text.len().checked_sub(8) else {
        return text[at..].iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
    };
    // Near the end, read the last whole word and shift off what is before `at`. It takes no branch.
    let from = at.min(last_word);
    let word = text[from..].first_chunk().map_or(0, |&word| u64::from_le_bytes(word));
    word.unbounded_shr(8 * (at - from) as u32)
}

/// How many bytes `a` and `b` share at their start.
#[inline]
pub(crate) fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let len = a.len().min(b.len());
    let (a, b) = (&a[..len], &b[..len]);
    let same_bytes = |x: &[u8; 8], y: &[u8; 8]| {
        (u64::from_le_bytes(*x) ^ u64::from_le_bytes(*y)).trailing_zeros() as usize / 8
    };
    for (word, (x, y)) in a.as_chunks().0.iter().zip(b.as_chunks().0).enumerate() {
        if x != y {
            return 8 * word + same_bytes(x, y);
        }
    }
    match (a.last_chunk(), b.last_chunk()) {
        (Some(x), Some(y)) => len - 8 + same_bytes(x, y),
        _ => a.iter().zip(b).take_while(|(x, y)| x == y).count(),
    }
}
